//! Decides whether a file may be written. Every output needs a [`Destination`], and only a
//! [`Guard`] can give one.

mod kind;

pub use kind::{OutputKind, with_checksum};

use anyhow::{Result, bail};
use same_file::Handle;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

/// Tracks every file that one command reads or writes.
#[derive(Default)]
pub struct Guard {
    is_forced: bool,
    inputs: HashSet<PathBuf>,
    reads_stdin: bool,
    outputs: HashSet<PathBuf>,
}

/// Permission to write one kind of output to one file.
pub struct Destination {
    /// The path as the user gave it.
    path: PathBuf,
    /// The path with its symbolic links resolved.
    real: PathBuf,
    kind: OutputKind,
    is_forced: bool,
}

impl Guard {
    /// With `is_forced`, an output replaces any file but an input.
    pub fn new(is_forced: bool) -> Self {
        Self { is_forced, ..Self::default() }
    }

    pub fn note_input(&mut self, path: &Path) {
        self.inputs.insert(real_path(path));
    }

    /// Standard input may be redirected from a file, which is then an input too.
    pub fn note_stdin(&mut self) -> Result<()> {
        if std::mem::replace(&mut self.reads_stdin, true) {
            bail!("standard input can be read only once; put one of the inputs in a file");
        }
        Ok(())
    }

    pub fn is_input(&self, path: &Path) -> bool {
        self.inputs.contains(&real_path(path))
            || (self.reads_stdin && is_redirected(Handle::stdin(), path))
    }

    /// Call this after noting the inputs and before the work, so that a refusal wastes nothing.
    pub fn claim(&mut self, path: &Path, kind: OutputKind) -> Result<Destination> {
        let (real, name) = (real_path(path), path.display());
        if self.is_input(path) {
            bail!("{name} is also one of the files being read; give the output another name");
        } else if real.is_dir() || !folder_of(&real).is_dir() {
            bail!("cannot write {name}: name a file in a folder that exists");
        } else if !self.outputs.insert(real.clone()) {
            bail!("{name} is named for two outputs; give each its own name");
        }
        let destination = Destination { path: path.into(), real, kind, is_forced: self.is_forced };
        if kind.is_log() && destination.is_stream() {
            bail!("{name} is not a plain file, which {} needs in order to carry on", kind.name());
        }
        destination.check()?;
        Ok(destination)
    }
}

impl Destination {
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn real_path(&self) -> &Path {
        &self.real
    }

    pub fn kind(&self) -> OutputKind {
        self.kind
    }

    pub fn is_forced(&self) -> bool {
        self.is_forced
    }

    /// Whether this is a device, a pipe or an open descriptor, which is appended to, not replaced.
    pub fn is_stream(&self) -> bool {
        const DESCRIPTORS: [&str; 4] = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"];
        DESCRIPTORS.iter().any(|start| self.path.starts_with(start))
            || is_redirected(Handle::stdout(), &self.path)
            || is_redirected(Handle::stderr(), &self.path)
            || fs::metadata(&self.path).is_ok_and(|metadata| !metadata.is_file())
    }

    /// Whether the file has content that is not an earlier output of this kind.
    pub fn holds_something_else(&self) -> bool {
        let has_content = fs::metadata(&self.real).is_ok_and(|metadata| metadata.len() > 0);
        has_content && !self.is_stream() && OutputKind::of(&self.real) != Some(self.kind)
    }

    /// Refuses to overwrite other content. A file can appear during a long run, so this is called
    /// again just before the file is replaced.
    pub fn check(&self) -> Result<()> {
        if self.is_forced || self.kind == OutputKind::Generated || !self.holds_something_else() {
            return Ok(());
        }
        let what = match (OutputKind::of(&self.real), self.kind) {
            (Some(found), _) => format!("contains {}", found.name()),
            (None, OutputKind::ProbeRounds) => "exists".into(),
            (None, OutputKind::Profile) => "may contain your own work".into(),
            (None, wanted) => format!("is not {} that bjverify wrote", wanted.name()),
        };
        bail!(
            "{} {what}, so it was not overwritten; name a new file for {}, or add --force to replace this one",
            self.path.display(),
            self.kind.name()
        )
    }
}

/// Whether a standard stream is redirected to or from this file.
pub fn is_redirected(stream: io::Result<Handle>, path: &Path) -> bool {
    // The comparison opens the path, and opening a named pipe would block.
    path.is_file()
        && stream.is_ok_and(|stream| Handle::from_path(path).is_ok_and(|file| file == stream))
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The canonical path of a file, whether or not the file exists yet.
pub fn real_path(path: &Path) -> PathBuf {
    let in_real_folder = || Some(fs::canonicalize(folder_of(path)).ok()?.join(path.file_name()?));
    fs::canonicalize(path).ok().or_else(in_real_folder).unwrap_or_else(|| path.into())
}
