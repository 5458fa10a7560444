//! Opens inputs, and writes outputs whole or not at all, and never over an input.

use super::Output;
use crate::record::{History, Reader, Supplied, read_text};
use crate::table::Given;
use crate::verify::put_in_order;
use anyhow::{Context, Result, bail};
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

const RECORD_ENDINGS: [&str; 5] = ["json", "jsonl", "ndjson", "csv", "tsv"];

#[derive(Default)]
pub struct Files {
    /// The real path of everything read so far.
    inputs: Vec<PathBuf>,
    has_read_stdin: bool,
}

fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub fn name(path: &Path) -> String {
    if is_dash(path) { "standard input".into() } else { path.display().to_string() }
}

impl Files {
    /// The bytes, and their number if that is known.
    fn open(&mut self, path: &Path) -> Result<(Box<dyn Read>, Option<u64>)> {
        self.inputs.extend(fs::canonicalize(if is_dash(path) {
            Path::new("/dev/stdin")
        } else {
            path
        }));
        if is_dash(path) {
            if std::mem::replace(&mut self.has_read_stdin, true) {
                bail!("standard input can be read only once; put one of the inputs in a file");
            }
            return Ok((Box::new(io::stdin().lock()), None));
        }
        // Windows' shells leave a pattern as it is.
        let cure =
            if name(path).contains('*') { " (for many files, give their folder)" } else { "" };
        let file =
            File::open(path).with_context(|| format!("cannot open {}{cure}", path.display()))?;
        let size =
            file.metadata().ok().filter(fs::Metadata::is_file).map(|metadata| metadata.len());
        Ok((Box::new(file), size))
    }

    /// Reads a small file and parses it. An error starts with the file's name.
    pub fn parse<T, E: Into<anyhow::Error>>(
        &mut self,
        path: &Path,
        parse: impl FnOnce(&str) -> Result<T, E>,
    ) -> Result<T> {
        let text = read_text(self.open(path)?.0).with_context(|| name(path))?;
        parse(&text).map_err(Into::into).with_context(|| name(path))
    }

    pub fn read_records(
        &mut self,
        paths: &[PathBuf],
        mut reader: Reader,
        out: &Output,
    ) -> Result<History> {
        for path in paths {
            let mut found = Vec::new();
            if path.is_dir() {
                list_records(path, &mut found, out)?
            } else {
                found.push(path.clone())
            }
            if found.is_empty() {
                bail!(
                    "{} holds no file that ends in {}",
                    path.display(),
                    RECORD_ENDINGS.join(", ")
                );
            }
            for path in found {
                let (bytes, size) = self.open(&path)?;
                reader.read(&name(&path), bytes, size)?;
            }
        }
        reader.finish()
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

    /// Writes to the file, or else to standard output.
    pub fn write(
        &self,
        path: Option<&Path>,
        out: &Output,
        write: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<()> {
        let Some(path) = path.filter(|path| !is_dash(path)) else { return out.raw(write) };
        let (real, trouble) =
            (self.check_output(path)?, || format!("cannot write {}", path.display()));
        // A device or a pipe must not be replaced by a file.
        if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
            return write(&mut File::create(path).with_context(trouble)?);
        }
        #[cfg_attr(not(unix), expect(unused_mut))]
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let mut draft =
            BufWriter::new(builder.tempfile_in(folder_of(&real)).with_context(trouble)?);
        write(&mut draft)?;
        let draft =
            draft.into_inner().map_err(io::IntoInnerError::into_error).with_context(trouble)?;
        draft.as_file().sync_all().with_context(trouble)?;
        draft.persist(&real).map(drop).map_err(|failure| failure.error).with_context(trouble)
    }
}

/// Reads whole histories, as against one round.
pub fn read_history(
    paths: &[PathBuf],
    supplied: Supplied,
    given: &Given,
    hashes_inputs: bool,
    context: &mut super::Context,
) -> Result<History> {
    let mut history =
        context.files.read_records(paths, Reader::new(supplied, hashes_inputs), &context.out)?;
    put_in_order(&mut history, given)?;
    Ok(history)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// In order of name. Links to folders are not followed, since they can form a loop.
fn list_records(folder: &Path, found: &mut Vec<PathBuf>, out: &Output) -> Result<()> {
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<io::Result<Vec<_>>>);
    let mut entries = entries.with_context(|| format!("cannot read {}", folder.display()))?;
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in &entries {
        let (path, is_hidden) =
            (entry.path(), entry.file_name().to_string_lossy().starts_with('.'));
        let is_record = path.extension().is_some_and(|ending| {
            RECORD_ENDINGS.iter().any(|known| ending.eq_ignore_ascii_case(known))
        });
        match () {
            () if is_hidden && !is_record => {}
            () if entry.file_type()?.is_dir() => list_records(&path, found, out)?,
            () if is_record && !is_hidden && path.is_file() => found.push(path),
            () => out.warn(&format!(
                "{} was not read; name it on its own if it is a record",
                path.display()
            )),
        }
    }
    Ok(())
}
