//! How far a long stage has got.

#[derive(Clone, Copy)]
pub enum Stage<'a> {
    /// Counted in bytes. The total is 0 if it is not known.
    Reading,
    /// Counted in rounds.
    Checking,
    /// Trying the schemes by which a casino may deal. Nothing is counted.
    Searching,
    /// Counted in these things, such as "rounds from real shoes".
    Playing(&'a str),
}

pub trait Progress: Send + Sync {
    fn begin(&self, _stage: Stage, _total: u64) {}
    fn advance(&self, _done: u64) {}
    /// For a log, which has no bar to watch.
    fn milestone(&self, _words: &str) {}
    fn warn(&self, _words: &str) {}
    fn end(&self) {}
}

impl Progress for () {}
