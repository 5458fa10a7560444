//! Writes a file whole or not at all.

use super::interrupt::{catch_interrupts, open_draft};
use crate::destination::{Destination, folder_of};
use anyhow::Result;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};

pub fn write_whole(
    destination: &Destination,
    write: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    if destination.is_stream() {
        let mut stream = BufWriter::new(File::options().append(true).open(destination.path())?);
        write(&mut stream)?;
        return Ok(stream.flush()?);
    }
    let real = destination.real_path();
    catch_interrupts();
    let old_permissions = fs::metadata(real).ok().map(|metadata| metadata.permissions());
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut builder = tempfile::Builder::new();
    // A new file gets the permissions that the umask allows. A replaced file keeps its own.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(
        if old_permissions.is_some() { 0o600 } else { 0o666 },
    ));
    let mut noted = open_draft();
    let draft = builder.tempfile_in(folder_of(real))?;
    *noted = Some(draft.path().into());
    drop(noted);

    let mut buffered = BufWriter::new(draft);
    write(&mut buffered)?;
    let draft = buffered.into_inner().map_err(io::IntoInnerError::into_error)?;
    if let Some(permissions) = old_permissions {
        draft.as_file().set_permissions(permissions)?;
    }
    draft.as_file().sync_all()?;
    destination.check()?;
    draft.persist(real).map_err(|failure| failure.error)?;
    Ok(())
}
