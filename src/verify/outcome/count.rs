//! How often one check passed, failed and went unchecked.

use super::checked::Checked;
use super::reason::Reason;
use crate::verdict::Verdict;

#[derive(Debug, Clone, Default)]
pub struct Count {
    pub passed: u64,
    pub failed: u64,
    pub not_checked: u64,
    pub worst: Verdict,
    /// Why something was not checked: the first reason among those with the worst verdict.
    pub reason: Option<Reason>,
    pub has_other_reasons: bool,
}

impl Count {
    /// The worst verdict of any check. If nothing at all was proved, there is no pass.
    pub fn verdict_of(counts: &[Self]) -> Verdict {
        let worst = counts.iter().map(|count| count.worst).max().unwrap_or_default();
        let has_proof = counts.iter().any(|count| count.passed > 0);
        if has_proof { worst } else { worst.max(Verdict::Incomplete) }
    }

    pub fn checked(&self) -> u64 {
        self.passed + self.failed
    }

    /// Whether the check had anything to check, or has a finding.
    pub fn is_reported(&self) -> bool {
        self.all() > 0 || self.worst != Verdict::Pass
    }

    pub fn all(&self) -> u64 {
        self.checked() + self.not_checked
    }

    pub fn add(&mut self, checked: &Checked, times: u64) {
        match checked {
            Checked::Passed => self.passed += times,
            Checked::Failed(_) => self.failed += times,
            Checked::NotChecked(_) => self.not_checked += times,
        }
        self.weigh(checked);
    }

    pub(super) fn weigh(&mut self, checked: &Checked) {
        self.worst = self.worst.max(checked.verdict());
        if let Checked::NotChecked(reason) = checked {
            self.explain(reason);
        }
    }

    fn explain(&mut self, reason: &Reason) {
        let is_other = |known: &Reason| known.code() != reason.code();
        self.has_other_reasons |= self.reason.as_ref().is_some_and(is_other);
        if self.reason.as_ref().is_none_or(|known| reason.verdict() > known.verdict()) {
            self.reason = Some(reason.clone());
        }
    }

    pub fn plus(&self, other: Option<&Self>) -> Self {
        let mut sum = self.clone();
        other.into_iter().for_each(|other| sum.merge(other));
        sum
    }

    pub fn merge(&mut self, other: &Self) {
        self.passed += other.passed;
        self.failed += other.failed;
        self.not_checked += other.not_checked;
        self.worst = self.worst.max(other.worst);
        self.has_other_reasons |= other.has_other_reasons;
        if let Some(reason) = &other.reason {
            self.explain(reason);
        }
    }

    pub(super) fn withdraw_failures(&mut self, reason: &Reason) {
        if self.worst == Verdict::Fail {
            self.not_checked += std::mem::take(&mut self.failed);
            self.worst = Verdict::Incomplete;
            self.reason = Some(reason.clone());
        } else if self.reason == Some(Reason::EarlierMismatch) {
            self.reason = Some(reason.clone());
        }
    }
}
