//! An append-only file of lines, in which a crash can damage only the last line.

use crate::destination::{Destination, OutputKind};
use anyhow::{Context, Result, ensure};
use serde::de::IgnoredAny;
use std::fs::File;
use std::io::{BufRead, BufReader, Seek, SeekFrom, Write};
use std::path::PathBuf;

pub struct LogFile {
    pub file: File,
    pub path: PathBuf,
    /// The repair to make when the next line is written. Until then the file is left as it is.
    repair: Option<Repair>,
}

#[derive(Clone, Copy, PartialEq)]
enum Repair {
    CutTo(u64),
    /// The last line is whole, but has lost its line break.
    EndLine,
}

impl LogFile {
    pub fn open(destination: &Destination) -> Result<Self> {
        destination.check()?;
        let mut options = File::options();
        options.read(true).write(true).create(true).truncate(false);
        // A dealer's state contains the secret behind its seeds, so only the owner may read it.
        if destination.kind() == OutputKind::DealerState {
            #[cfg(unix)]
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        }
        let path = destination.path();
        let file = options.open(path).with_context(|| format!("cannot open {}", path.display()))?;
        let repair = destination.holds_something_else().then_some(Repair::CutTo(0));
        Ok(Self { file, path: path.into(), repair })
    }

    /// Makes the next line replace the file's whole content.
    pub fn start_over(&mut self) {
        self.repair = Some(Repair::CutTo(0));
    }

    /// Passes each whole line to `take`. A last line that is not JSON is dropped as torn by a
    /// crash, if it starts like `line_start`. Otherwise it is somebody else's text, and an error.
    pub fn replay(
        &mut self,
        line_start: &str,
        mut take: impl FnMut(&str) -> Result<()>,
    ) -> Result<()> {
        if self.repair == Some(Repair::CutTo(0)) {
            return Ok(());
        }
        self.file.rewind()?;
        let (mut reader, mut length) = (BufReader::new(&self.file), 0);
        for number in 1.. {
            let place = || format!("{}, line {number}", self.path.display());
            let mut line = Vec::new();
            if reader.read_until(b'\n', &mut line).with_context(place)? == 0 {
                break;
            }
            if !line.ends_with(b"\n") {
                if serde_json::from_slice::<IgnoredAny>(&line).is_err() {
                    ensure!(is_torn(&line, line_start), "{} is not bjverify's; remove it", place());
                    self.repair = Some(Repair::CutTo(length));
                    break;
                }
                self.repair = Some(Repair::EndLine);
            }
            length += line.len() as u64;
            if !line.trim_ascii().is_empty() {
                take(String::from_utf8_lossy(&line).trim()).with_context(place)?;
            }
        }
        Ok(())
    }

    pub fn clear(&mut self) -> Result<()> {
        self.start_over();
        self.make_repair()
    }

    /// Makes the repair that is due, and goes to the end of the file.
    fn make_repair(&mut self) -> Result<()> {
        let mut repair = || {
            if let Some(Repair::CutTo(length)) = self.repair {
                self.file.set_len(length)?;
            }
            self.file.seek(SeekFrom::End(0))?;
            if self.repair.take() == Some(Repair::EndLine) {
                self.file.write_all(b"\n")?;
            }
            std::io::Result::Ok(())
        };
        repair().with_context(|| self.cannot_write())
    }

    /// Once this returns, the line survives a crash of the process.
    pub fn append(&mut self, line: &str) -> Result<()> {
        self.make_repair()?;
        self.file.write_all(format!("{line}\n").as_bytes()).with_context(|| self.cannot_write())
    }

    /// Once this returns, the line survives a power cut too.
    pub fn append_to_disk(&mut self, line: &str) -> Result<()> {
        self.append(line)?;
        self.file.sync_data().with_context(|| self.cannot_write())
    }

    fn cannot_write(&self) -> String {
        format!("cannot write {}", self.path.display())
    }
}

/// A power cut can leave zeros in the place of a line's end.
fn is_torn(line: &[u8], line_start: &str) -> bool {
    let written = line.iter().take_while(|&&byte| byte != 0);
    written.zip(line_start.bytes()).all(|(found, due)| *found == due)
}
