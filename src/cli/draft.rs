//! Writes a file whole or not at all.

use anyhow::Result;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

/// What a shell reports for a program that Ctrl-C has ended.
const INTERRUPTED: i32 = 130;

/// The draft that is being written, for a signal to remove.
fn open_draft() -> MutexGuard<'static, Option<PathBuf>> {
    static DRAFT: Mutex<Option<PathBuf>> = Mutex::new(None);
    DRAFT.lock().unwrap_or_else(PoisonError::into_inner)
}

fn remove_draft_on_interrupt() {
    static HANDLER: Once = Once::new();
    HANDLER.call_once(|| {
        // Without a handler the file is still written, so its failure is no error.
        let _ = ctrlc::set_handler(|| {
            let draft = open_draft();
            if let Some(path) = &*draft {
                let _ = fs::remove_file(path);
            }
            std::process::exit(INTERRUPTED);
        });
    });
}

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
    remove_draft_on_interrupt();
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
