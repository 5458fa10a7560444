//! A file of lines that only grows, and that a crash can tear only in its last line.

use anyhow::{Context, Result};
use std::fs::File;
use std::io::{BufRead, BufReader, Seek, Write};
use std::path::{Path, PathBuf};

pub struct LogFile {
    pub file: File,
    pub path: PathBuf,
}

impl LogFile {
    /// A new file that `is_secret` can be read only by its owner.
    pub fn open(path: &Path, is_secret: bool) -> Result<Self> {
        let mut options = File::options();
        options.read(true).write(true).create(true).truncate(false);
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(
            &mut options,
            if is_secret { 0o600 } else { 0o666 },
        );
        #[cfg(not(unix))]
        let _ = is_secret;
        let file = options.open(path).with_context(|| format!("cannot open {}", path.display()))?;
        Ok(Self { file, path: path.into() })
    }

    /// Hands over each whole line. Only if all are taken is a torn last line cut off, and then only
    /// if it starts as `start` does, since otherwise the file is somebody else's.
    pub fn replay(&mut self, start: &str, mut take: impl FnMut(&str) -> Result<()>) -> Result<()> {
        let (mut reader, mut whole) = (BufReader::new(&self.file), 0);
        for number in 1.. {
            let place = || format!("{}, line {number}", self.path.display());
            let mut line = Vec::new();
            reader.read_until(b'\n', &mut line).with_context(place)?;
            if !line.ends_with(b"\n") {
                let is_ours =
                    number > 1 || line.iter().zip(start.bytes()).all(|(one, other)| *one == other);
                anyhow::ensure!(
                    is_ours,
                    "{} holds something else; name a new file",
                    self.path.display()
                );
                break;
            }
            whole += line.len() as u64;
            take(String::from_utf8_lossy(&line).trim()).with_context(place)?;
        }
        self.cut_to(whole)
    }

    pub fn cut_to(&mut self, length: u64) -> Result<()> {
        let cut =
            self.file.set_len(length).and_then(|()| self.file.seek(std::io::SeekFrom::End(0)));
        cut.map(drop).with_context(|| format!("cannot write {}", self.path.display()))
    }

    /// Once this returns, the line outlives the process.
    pub fn append(&mut self, line: &str) -> Result<()> {
        let written = self.file.write_all(format!("{line}\n").as_bytes());
        written.with_context(|| format!("cannot write {}", self.path.display()))
    }

    /// Once this returns, it outlives a power cut too.
    pub fn append_to_disk(&mut self, line: &str) -> Result<()> {
        self.append(line)?;
        self.file.sync_data().with_context(|| format!("cannot write {}", self.path.display()))
    }
}
