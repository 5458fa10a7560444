//! The result of checking one bet or claim of a record.

use crate::verdict::Verdict;
use crate::verify::{Mismatch, Question, Reason};

#[derive(Debug, Clone, PartialEq)]
pub enum Checked {
    Passed,
    Failed(Box<Mismatch>),
    NotChecked(Reason),
}

impl From<Mismatch> for Checked {
    fn from(mismatch: Mismatch) -> Self {
        Self::Failed(Box::new(mismatch))
    }
}

impl From<Reason> for Checked {
    fn from(reason: Reason) -> Self {
        Self::NotChecked(reason)
    }
}

impl Checked {
    /// The verdict if this were the only result.
    #[inline(always)]
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::Passed => Verdict::Pass,
            Self::Failed(mismatch) => mismatch.verdict(),
            Self::NotChecked(reason) => reason.verdict(),
        }
    }

    /// `None` if it passed.
    pub fn code(&self) -> Option<&'static str> {
        match self {
            Self::Passed => None,
            Self::Failed(mismatch) => Some(mismatch.code()),
            Self::NotChecked(reason) => Some(reason.code()),
        }
    }

    pub fn fails(&self) -> bool {
        self.verdict() == Verdict::Fail
    }

    pub fn is_unusual_settings(&self) -> bool {
        matches!(self, Self::NotChecked(Reason::UnusualSettings(_)))
    }

    pub fn question(&self) -> Option<&Question> {
        if let Self::NotChecked(Reason::Asks(question)) = self { Some(question) } else { None }
    }

    pub fn is_passed(&self) -> bool {
        matches!(self, Self::Passed)
    }

    pub fn mismatch(&self) -> Option<&Mismatch> {
        if let Self::Failed(mismatch) = self { Some(mismatch) } else { None }
    }

    /// Whether this prevents a pass, and is not just the consequence of another finding.
    pub fn is_a_finding(&self) -> bool {
        let is_consequence = matches!(self, Self::NotChecked(reason) if reason.is_consequence());
        self.verdict() != Verdict::Pass && !is_consequence
    }

    /// Orders results from a pass, through a harmless omission, to a failure.
    pub fn severity(&self) -> (Verdict, bool) {
        (self.verdict(), !self.is_passed())
    }

    /// Combines two results into the worse one. `self` wins a tie.
    #[inline]
    pub fn and(self, other: Self) -> Self {
        // Nearly everything passes, so skip the comparison in that case.
        if other.is_passed() { self } else { self.worse(other) }
    }

    #[cold]
    fn worse(self, other: Self) -> Self {
        if other.severity() > self.severity() { other } else { self }
    }
}
