//! The checks that a review, an audit or a list of vectors makes beside a verification.
//! They are kept apart from its tally, so they can make a result worse but never better.

use crate::game::Bet;
use crate::verdict::{Check, Verdict};
use crate::verify::{Count, Whereabouts};
use std::collections::BTreeMap;

/// Something that an extra check found wrong, or could not check.
pub trait Problem {
    /// Programs match this, so a released code never changes. docs/findings.md lists them.
    fn code(&self) -> &'static str;

    /// `Pass` for an omission that still allows a pass.
    fn verdict(&self) -> Verdict;

    /// The specific rule that was broken, if there is one.
    fn rule(&self) -> Option<Check> {
        None
    }

    fn bet(&self) -> Option<Bet> {
        None
    }
}

pub struct ExtraChecks<P> {
    pub counts: BTreeMap<Check, Count>,
    /// In the order found. Of the omissions that allow a pass, only each check's first is kept.
    pub problems: Vec<(Check, P, Whereabouts)>,
}

impl<P> Default for ExtraChecks<P> {
    fn default() -> Self {
        Self { counts: BTreeMap::new(), problems: Vec::new() }
    }
}

impl<P: Problem> ExtraChecks<P> {
    pub fn pass_many(&mut self, check: Check, times: u64) {
        self.counts.entry(check).or_default().passed += times;
    }

    /// Counts failures whose findings another check lists.
    pub fn fail_many(&mut self, check: Check, failed: u64) {
        let worst = if failed > 0 { Verdict::Fail } else { Verdict::Pass };
        self.counts.entry(check).or_default().merge(&Count { failed, worst, ..Count::default() });
    }

    /// Counts one thing, which passed if there is no problem.
    pub fn record(
        &mut self,
        check: Check,
        problem: impl Into<Option<P>>,
        at: impl FnOnce() -> Whereabouts,
    ) {
        let Some(problem) = problem.into() else { return self.pass_many(check, 1) };
        let (count, verdict) = (self.counts.entry(check).or_default(), problem.verdict());
        if verdict != Verdict::Pass || count.not_checked == 0 {
            self.problems.push((check, problem, at()));
        }
        count.worst = count.worst.max(verdict);
        match verdict {
            Verdict::Pass | Verdict::Incomplete => count.not_checked += 1,
            Verdict::Flag | Verdict::Overstated | Verdict::Fail => count.failed += 1,
        }
    }

    /// Counts one thing about the input as a whole.
    pub fn record_overall(&mut self, check: Check, problem: impl Into<Option<P>>) {
        self.record(check, problem, Whereabouts::default);
    }

    pub fn merge(&mut self, later: Self) {
        for (check, count) in later.counts {
            self.counts.entry(check).or_default().merge(&count);
        }
        self.problems.extend(later.problems);
    }
}
