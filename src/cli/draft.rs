//! Writes a file whole or not at all.

use super::interrupt::{catch_interrupts, open_draft};
use anyhow::Result;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Whether it is a device, a pipe or an open descriptor, which no new file may replace.
fn is_stream(path: &Path, real: &Path) -> bool {
    let is_descriptor = path.starts_with("/dev/fd") || path.starts_with("/proc");
    let is_own = |stream| fs::canonicalize(stream).is_ok_and(|target| target == real);
    is_descriptor
        || is_own("/dev/stdout")
        || is_own("/dev/stderr")
        || fs::metadata(path).is_ok_and(|metadata| !metadata.is_file())
}

/// `real` is `path` with its links resolved.
pub fn write_whole(
    path: &Path,
    real: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    if is_stream(path, real) {
        let mut stream = BufWriter::new(File::options().append(true).open(path)?);
        write(&mut stream)?;
        return Ok(stream.flush()?);
    }
    catch_interrupts();
    let kept = fs::metadata(real).ok().map(|metadata| metadata.permissions());
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut builder = tempfile::Builder::new();
    // A new file gets what the user's umask allows. One that is replaced keeps what it had.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(if kept.is_some() {
        0o600
    } else {
        0o666
    }));
    let mut noted = open_draft();
    let draft = builder.tempfile_in(folder_of(real))?;
    *noted = Some(draft.path().into());
    drop(noted);

    let mut buffered = BufWriter::new(draft);
    write(&mut buffered)?;
    let draft = buffered.into_inner().map_err(io::IntoInnerError::into_error)?;
    if let Some(permissions) = kept {
        draft.as_file().set_permissions(permissions)?;
    }
    draft.as_file().sync_all()?;
    draft.persist(real).map_err(|failure| failure.error)?;
    Ok(())
}
