//! Finds and opens a command's inputs, and checks that its outputs overwrite nothing of value.

use crate::core::{Commitment, Hash};
use crate::destination::{Destination, Guard, OutputKind, is_redirected, real_path};
use crate::record::{Input, limits, read_text};
use anyhow::{Context, Result, bail};
use same_file::Handle;
use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

const RECORD_EXTENSIONS: [&str; 5] = ["json", "jsonl", "ndjson", "csv", "tsv"];
const WORKBOOK_EXTENSIONS: [&str; 2] = ["xlsx", "ods"];
pub const STDIN_NAME: &str = "standard input";

pub struct Files {
    pub guard: Guard,
    /// The SHA-256 of each file that `parse` read, before any decoding.
    hashes: HashMap<PathBuf, Commitment>,
}

fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub fn name(path: &Path) -> String {
    if is_dash(path) { STDIN_NAME.into() } else { path.display().to_string() }
}

/// Returns a reader, and the file's size if that is known.
fn open(path: &Path) -> Result<(Box<dyn Read>, Option<u64>)> {
    if is_dash(path) {
        return Ok((Box::new(io::stdin().lock()), None));
    }
    // Windows shells do not expand `*`, and every shell splits a name at its spaces.
    let advice = if name(path).contains('*') {
        " (for many files, give their folder)"
    } else if path.extension().is_none() {
        " (if the name has a space in it, put quotes around it)"
    } else {
        ""
    };
    let file =
        File::open(path).with_context(|| format!("cannot open {}{advice}", path.display()))?;
    let size = file.metadata().ok().filter(fs::Metadata::is_file).map(|metadata| metadata.len());
    Ok((Box::new(file), size))
}

/// Excel marks an open workbook with a file whose name starts with `~$`.
fn is_workbook(path: &Path) -> bool {
    let is_lock = path.file_name().is_some_and(|name| name.to_string_lossy().starts_with("~$"));
    path.extension().is_some_and(|extension| {
        WORKBOOK_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
    }) && !is_lock
}

/// The files under the user's paths: those to read as records, and the rest.
#[derive(Default)]
struct Listing {
    records: Vec<PathBuf>,
    others: Vec<PathBuf>,
}

impl Files {
    pub fn new(guard: Guard) -> Self {
        Self { guard, hashes: HashMap::new() }
    }

    fn note_input(&mut self, path: &Path) -> Result<()> {
        if is_dash(path) {
            return self.guard.note_stdin();
        }
        self.guard.note_input(path);
        Ok(())
    }

    /// Reads a small file and parses it. An error starts with the file's name.
    pub fn parse<T, E: Into<anyhow::Error>>(
        &mut self,
        path: &Path,
        parse: impl FnOnce(&str) -> Result<T, E>,
    ) -> Result<T> {
        self.note_input(path)?;
        // Text takes up to twice its size as UTF-16, and `read_text` refuses what is over the limit.
        let mut bytes = Vec::new();
        let mut start = open(path)?.0.take(4 * limits::SMALL_FILE_BYTES);
        start.read_to_end(&mut bytes).with_context(|| name(path))?;
        self.hashes.insert(path.into(), Hash::Sha256.of(&bytes));
        let text = read_text(&bytes[..]).with_context(|| name(path))?;
        parse(&text).map_err(Into::into).with_context(|| name(path))
    }

    /// The SHA-256 of a file, if `parse` has read it.
    pub fn hash_of(&self, path: &Path) -> Option<Commitment> {
        self.hashes.get(path).cloned()
    }

    /// The records in these files and folders. Each file counts once, and is opened when its turn comes.
    pub fn records(
        &mut self,
        paths: &[PathBuf],
    ) -> Result<impl Iterator<Item = Result<Input<'static>>> + use<>> {
        let mut listing = Listing::default();
        for path in paths {
            let count = listing.records.len();
            if path.is_dir() {
                let others = listing.others.len();
                listing.add_folder(path)?;
                // Read workbooks only if the folder has no other records, which may be their exports.
                if listing.records.len() == count {
                    listing
                        .records
                        .extend(listing.others.extract_if(others.., |path| is_workbook(path)));
                }
            } else {
                listing.records.push(path.clone());
            }
            if listing.records.len() == count {
                bail!(
                    "the folder {} has no file that ends in {}, {}; name the folder that has your bet history, or the file itself",
                    path.display(),
                    RECORD_EXTENSIONS.join(", "),
                    WORKBOOK_EXTENSIONS.join(" or ")
                );
            }
        }
        let Listing { mut records, mut others } = listing;
        if records.iter().any(|path| is_dash(path)) {
            records.retain(|path| is_dash(path) || !is_redirected(Handle::stdin(), path));
        }
        let mut seen = HashSet::new();
        let mut is_new = |path: &Path| seen.insert(real_path(path));
        records.retain(|path| is_new(path));
        for path in &records {
            self.note_input(path)?;
        }
        // A seed list or a plan in a folder of records was read, so it is not reported as unread.
        others.retain(|path| is_new(path) && !self.guard.is_input(path));
        let opened = records.into_iter().map(|path| {
            let (bytes, size) = open(&path)?;
            Ok(Input::File { name: name(&path), bytes, size })
        });
        Ok(opened.chain(others.into_iter().map(|path| Ok(Input::Unread(name(&path))))))
    }

    /// Reserves the path of an extra output, such as that of `--html`, if its flag was given.
    pub fn claim_beside(
        &mut self,
        flag: &str,
        path: &Option<PathBuf>,
        kind: OutputKind,
    ) -> Result<Option<Destination>> {
        let Some(path) = path else { return Ok(None) };
        if is_dash(path) {
            bail!("{flag} needs a file name, since the result already goes to standard output");
        }
        self.guard.claim(path, kind).map(Some).context(flag.to_string())
    }

    /// Reserves the path of a command's main output. `None` means standard output.
    pub fn claim(
        &mut self,
        path: &Option<PathBuf>,
        kind: OutputKind,
    ) -> Result<Option<Destination>> {
        let file = path.as_ref().filter(|path| !is_dash(path));
        file.map(|path| self.guard.claim(path, kind)).transpose()
    }
}

/// Whether the file is the output of an earlier check, or the one that our output is redirected to.
fn is_own_output(path: &Path) -> bool {
    (path.is_file() && OutputKind::is_by_product(path)) || is_redirected(Handle::stdout(), path)
}

impl Listing {
    /// Adds files in order of name. Links to folders are not followed, since they can form a loop.
    fn add_folder(&mut self, folder: &Path) -> Result<()> {
        let entries = fs::read_dir(folder).and_then(Iterator::collect::<io::Result<Vec<_>>>);
        let mut entries = entries.with_context(|| format!("cannot read {}", folder.display()))?;
        entries.sort_by_key(fs::DirEntry::file_name);
        for entry in &entries {
            let path = entry.path();
            let is_hidden = entry.file_name().to_string_lossy().starts_with('.');
            let extension = path.extension().unwrap_or_default();
            let is_record =
                RECORD_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known));
            if (is_hidden && !is_record) || is_own_output(&path) {
                continue;
            }
            if entry.file_type()?.is_dir() {
                self.add_folder(&path)?;
            } else if is_record && !is_hidden && path.is_file() {
                self.records.push(path);
            } else {
                self.others.push(path);
            }
        }
        Ok(())
    }
}
