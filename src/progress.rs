//! How far a long stage has got.

pub trait Progress: Sync {
    fn begin(&self, _stage: &str, _total: u64) {}
    fn advance(&self, _done: u64) {}
    /// For a log, which has no bar to watch.
    fn milestone(&self, _words: &str) {}
    fn warn(&self, _words: &str) {}
    fn end(&self) {}
}

impl Progress for () {}
