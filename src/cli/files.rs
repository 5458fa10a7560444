//! Opens inputs, and writes outputs whole or not at all, and never over an input.

use super::Output;
use super::draft::{folder_of, write_whole};
use crate::core::{Commitment, Hash};
use crate::record::{Input, limits, read_text};
use anyhow::{Context, Result, bail};
use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

const RECORD_ENDINGS: [&str; 5] = ["json", "jsonl", "ndjson", "csv", "tsv"];
const WORKBOOK_ENDING: &str = "xlsx";

#[derive(Default)]
pub struct Files {
    /// The real path of everything read so far.
    inputs: HashSet<PathBuf>,
    /// Of each file that was read whole, as it is on disk.
    hashes: HashMap<PathBuf, Commitment>,
    has_read_stdin: bool,
}

fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub fn name(path: &Path) -> String {
    if is_dash(path) { "standard input".into() } else { path.display().to_string() }
}

fn real_path(path: &Path) -> Option<PathBuf> {
    fs::canonicalize(if is_dash(path) { Path::new("/dev/stdin") } else { path }).ok()
}

/// The bytes, and their number if that is known.
fn open(path: &Path) -> Result<(Box<dyn Read>, Option<u64>)> {
    if is_dash(path) {
        return Ok((Box::new(io::stdin().lock()), None));
    }
    // Windows' shells leave a pattern as it is.
    let cure = if name(path).contains('*') { " (for many files, give their folder)" } else { "" };
    let file = File::open(path).with_context(|| format!("cannot open {}{cure}", path.display()))?;
    let size = file.metadata().ok().filter(fs::Metadata::is_file).map(|metadata| metadata.len());
    Ok((Box::new(file), size))
}

/// Excel marks an open workbook with a file whose name starts with `~$`.
fn is_workbook(path: &Path) -> bool {
    let is_lock = path.file_name().is_some_and(|name| name.to_string_lossy().starts_with("~$"));
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case(WORKBOOK_ENDING)) && !is_lock
}

/// The files that paths lead to.
#[derive(Default)]
struct Listing {
    records: Vec<PathBuf>,
    others: Vec<PathBuf>,
}

impl Files {
    fn note_input(&mut self, path: &Path) -> Result<()> {
        self.inputs.extend(real_path(path));
        if is_dash(path) && std::mem::replace(&mut self.has_read_stdin, true) {
            bail!("standard input can be read only once; put one of the inputs in a file");
        }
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

    /// Of a file that was parsed.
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
                // Beside other records, a workbook is likely what they were saved from.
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
                    "{} holds no file that ends in {} or {WORKBOOK_ENDING}",
                    path.display(),
                    RECORD_ENDINGS.join(", ")
                );
            }
        }
        let Listing { mut records, mut others } = listing;
        let mut seen = HashSet::new();
        let mut is_new = |path: &Path| seen.insert(real_path(path).unwrap_or_else(|| path.into()));
        records.retain(|path| is_new(path));
        for path in &records {
            self.note_input(path)?;
        }
        // A list of seeds or a plan may lie among the records.
        others.retain(|path| {
            is_new(path) && real_path(path).is_none_or(|real| !self.inputs.contains(&real))
        });
        let opened = records.into_iter().map(|path| {
            let (bytes, size) = open(&path)?;
            Ok(Input::File { name: name(&path), bytes, size })
        });
        Ok(opened.chain(others.into_iter().map(|path| Ok(Input::Unread(name(&path))))))
    }

    /// Refuses an output that would fail or do harm, so that a long run can find that out first.
    pub fn check_output(&self, path: &Path) -> Result<PathBuf> {
        let real = fs::canonicalize(path).unwrap_or_else(|_| path.into());
        if self.inputs.contains(&real) {
            bail!("{} is an input too; give the output another name", path.display());
        } else if real.is_dir() || !folder_of(&real).is_dir() {
            bail!("cannot write {}: name a file in a folder that exists", path.display());
        }
        Ok(real)
    }

    /// The same for files that are written beside a result, each with its flag.
    pub fn check_side_outputs(&self, outputs: &[(&str, &Option<PathBuf>)]) -> Result<()> {
        let mut seen = HashSet::new();
        for (flag, path) in outputs {
            let Some(path) = path else { continue };
            if is_dash(path) {
                bail!("{flag} needs a file, since the result goes to standard output");
            } else if !seen.insert(self.check_output(path)?) {
                bail!("{flag}: {} is another output too; give each its own name", path.display());
            }
        }
        Ok(())
    }

    /// Writes to the file, or else to standard output.
    pub fn write(
        &self,
        path: Option<&Path>,
        out: &Output,
        write: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<()> {
        let Some(path) = path.filter(|path| !is_dash(path)) else { return out.raw(write) };
        let real = self.check_output(path)?;
        write_whole(path, &real, write).with_context(|| format!("cannot write {}", path.display()))
    }
}

impl Listing {
    /// In order of name. Links to folders are not followed, since they can form a loop.
    fn add_folder(&mut self, folder: &Path) -> Result<()> {
        let entries = fs::read_dir(folder).and_then(Iterator::collect::<io::Result<Vec<_>>>);
        let mut entries = entries.with_context(|| format!("cannot read {}", folder.display()))?;
        entries.sort_by_key(fs::DirEntry::file_name);
        for entry in &entries {
            let path = entry.path();
            let is_hidden = entry.file_name().to_string_lossy().starts_with('.');
            let ending = path.extension().unwrap_or_default();
            let is_record = RECORD_ENDINGS.iter().any(|known| ending.eq_ignore_ascii_case(known));
            if is_hidden && !is_record {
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
