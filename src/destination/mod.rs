//! Decides whether a file may be written. Every output needs a [`Destination`], and only a
//! [`Guard`] can give one.

mod kind;

pub use kind::OutputKind;

use anyhow::{Result, bail};
use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

/// Tracks every file that one command reads or writes.
#[derive(Default)]
pub struct Guard {
    is_forced: bool,
    inputs: HashSet<PathBuf>,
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

    pub fn is_input(&self, path: &Path) -> bool {
        self.inputs.contains(&real_path(path))
    }

    /// Call this after noting the inputs and before the work, so that a refusal wastes nothing.
    pub fn claim(&mut self, path: &Path, kind: OutputKind) -> Result<Destination> {
        let (real, name) = (real_path(path), path.display());
        if self.inputs.contains(&real) {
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
        let is_descriptor = self.path.starts_with("/dev/fd") || self.path.starts_with("/proc");
        let is_own = |stream| fs::canonicalize(stream).is_ok_and(|target| target == self.real);
        is_descriptor
            || is_own("/dev/stdout")
            || is_own("/dev/stderr")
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
            (None, wanted) => format!("is not {} that bjverify wrote", wanted.name()),
        };
        bail!(
            "{} {what}, so it was not overwritten; name a new file for {}, or add --force to replace this one",
            self.path.display(),
            self.kind.name()
        )
    }
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The canonical path of a file, whether or not the file exists yet.
pub fn real_path(path: &Path) -> PathBuf {
    let in_real_folder = || Some(fs::canonicalize(folder_of(path)).ok()?.join(path.file_name()?));
    fs::canonicalize(path).ok().or_else(in_real_folder).unwrap_or_else(|| path.into())
}
