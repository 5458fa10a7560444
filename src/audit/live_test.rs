//! One test of a live table: what `probe` reports, and what an audit reads back from its JSON.

use crate::verdict::{Severity, Verdict};
use serde::Deserialize;

#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct LiveTest {
    pub id: String,
    /// The test's number in the LIQD audit.
    pub tests: [String; 1],
    /// What the table must do.
    pub control: String,
    pub severity: Severity,
    pub verdict: Verdict,
    /// How many tries, rounds, seeds or answers were tested.
    pub checked: u64,
    pub failed: u64,
    /// `checked` in words.
    pub detail: String,
    /// What went wrong, or why the test was not run.
    pub reason: Option<String>,
}

impl LiveTest {
    /// A test that does not apply to the table also has the verdict `Pass`, but with a reason.
    pub fn has_passed(&self) -> bool {
        self.verdict == Verdict::Pass && self.reason.is_none()
    }

    pub fn code(&self) -> &'static str {
        match self.verdict {
            Verdict::Incomplete => "live-test-not-run",
            _ => "live-test-failed",
        }
    }
}
