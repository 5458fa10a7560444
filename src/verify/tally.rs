//! Counts and findings. Tallies of separate pieces of work are merged in the order of the input.

use super::{Check, CheckResult, Counts, Finding, Gap, Status};
use crate::game::Bet;
use crate::verdict::Verdict;
use std::collections::{BTreeMap, BTreeSet};

/// The most findings, and the most gaps, that a result lists.
pub const LISTED: usize = 100;

#[derive(Debug, Clone, Default)]
struct Count {
    checked: u64,
    failed: u64,
    skipped: u64,
    worst: Verdict,
    reason: Option<String>,
}

#[derive(Debug, Clone, Default)]
pub struct Tally {
    checks: BTreeMap<Check, Count>,
    /// The first of each verdict, so that a flood of mild ones cannot hide a failure.
    findings: BTreeMap<Verdict, Vec<Finding>>,
    pub finding_count: u64,
    /// The verdict of each epoch that does not pass.
    pub epochs: BTreeMap<usize, Verdict>,
    pub counts: Counts,
    pub gaps: Vec<Gap>,
    /// Whether some epoch, by its own account, leaves out its first nonces.
    pub starts_late: bool,
    pub notes: Vec<String>,
    pub bets_seen: BTreeSet<Bet>,
    pub draws: u64,
    pub rejected_words: u64,
    /// What is wrong if shoes end with `c` cards out, and what if they end with `c + 1`.
    pub(super) by_boundary: Option<Box<[Tally; 2]>>,
}

impl Tally {
    pub fn pass(&mut self, check: Check) {
        self.pass_many(check, 1);
    }

    pub fn pass_many(&mut self, check: Check, count: u64) {
        self.checks.entry(check).or_default().checked += count;
    }

    /// Something went unchecked that the verdict does not depend on.
    pub fn skip(&mut self, check: Check, reason: &str) {
        let count = self.checks.entry(check).or_default();
        count.skipped += 1;
        count.reason.get_or_insert_with(|| reason.into());
    }

    pub fn skip_if_idle(&mut self, check: Check, reason: &str) {
        if self.checked(check) == 0 {
            self.skip(check, reason);
        }
    }

    pub fn find(&mut self, finding: impl Into<Finding>) {
        let finding = finding.into();
        let verdict = finding.fault.verdict;
        for check in [Some(finding.fault.check), finding.fault.rule].into_iter().flatten() {
            let count = self.checks.entry(check).or_default();
            if verdict != Verdict::Incomplete {
                (count.checked, count.failed) = (count.checked + 1, count.failed + 1);
            } else if count.worst < verdict {
                count.reason = Some(finding.fault.message.clone());
            }
            count.worst = count.worst.max(verdict);
        }
        self.finding_count += 1;
        finding.epoch_index.into_iter().for_each(|epoch| self.mark(epoch, verdict));
        self.keep(finding);
    }

    /// Counts failures against a check whose findings another check already lists.
    pub fn blame(&mut self, check: Check, failed: u64) {
        let count = self.checks.entry(check).or_default();
        (count.checked, count.failed) = (count.checked + failed, count.failed + failed);
        count.worst = count.worst.max(if failed > 0 { Verdict::Fail } else { Verdict::Pass });
    }

    pub fn mark(&mut self, epoch: usize, verdict: Verdict) {
        let worst = self.epochs.entry(epoch).or_default();
        *worst = verdict.max(*worst);
    }

    fn keep(&mut self, finding: Finding) {
        let kept = self.findings.entry(finding.fault.verdict).or_default();
        if kept.len() < LISTED {
            kept.push(finding);
        }
    }

    pub fn note(&mut self, note: String) {
        if self.notes.len() < LISTED && !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    pub fn gap(&mut self, gap: Gap) {
        if self.gaps.len() < LISTED {
            self.gaps.push(gap);
        }
    }

    pub fn merge(&mut self, other: Self) {
        for (check, theirs) in other.checks {
            let mine = self.checks.entry(check).or_default();
            if mine.reason.is_none()
                || (theirs.worst == Verdict::Incomplete && mine.worst < theirs.worst)
            {
                mine.reason = theirs.reason;
            }
            mine.checked += theirs.checked;
            mine.failed += theirs.failed;
            mine.skipped += theirs.skipped;
            mine.worst = mine.worst.max(theirs.worst);
        }
        other.findings.into_values().flatten().for_each(|finding| self.keep(finding));
        other.epochs.into_iter().for_each(|(epoch, verdict)| self.mark(epoch, verdict));
        other.gaps.into_iter().for_each(|gap| self.gap(gap));
        other.notes.into_iter().for_each(|note| self.note(note));
        self.finding_count += other.finding_count;
        self.counts += other.counts;
        self.bets_seen.extend(other.bets_seen);
        self.draws += other.draws;
        self.rejected_words += other.rejected_words;
        for (at, theirs) in other.by_boundary.into_iter().flat_map(|both| *both).enumerate() {
            self.by_boundary.get_or_insert_default()[at].merge(theirs);
        }
    }

    /// One reading of the cut card must explain every shoe, so the findings of the better one stand.
    pub(super) fn choose_boundary(&mut self) {
        if let Some([at, past]) = self.by_boundary.take().map(|both| *both) {
            self.merge(if at.finding_count < past.finding_count { at } else { past });
        }
    }

    /// Turns every failure into missing proof, because it rests on an assumption.
    pub fn withdraw_failures(&mut self, reason: &str) {
        for count in self.checks.values_mut().filter(|count| count.worst == Verdict::Fail) {
            (count.worst, count.reason) = (Verdict::Incomplete, Some(reason.into()));
        }
        self.epochs.values_mut().for_each(|verdict| *verdict = Verdict::Incomplete.min(*verdict));
        let mut withdrawn = self.findings.remove(&Verdict::Fail).unwrap_or_default();
        withdrawn.iter_mut().for_each(|finding| finding.fault.verdict = Verdict::Incomplete);
        let incomplete = self.findings.entry(Verdict::Incomplete).or_default();
        incomplete.splice(0..0, withdrawn);
    }

    pub fn verdict(&self) -> Verdict {
        self.checks.values().map(|count| count.worst).max().unwrap_or_default()
    }

    pub fn verdict_of(&self, check: Check) -> Verdict {
        self.checks.get(&check).map(|count| count.worst).unwrap_or_default()
    }

    pub fn checked(&self, check: Check) -> u64 {
        self.checks.get(&check).map_or(0, |count| count.checked)
    }

    pub fn skipped(&self, check: Check) -> u64 {
        self.checks.get(&check).map_or(0, |count| count.skipped)
    }

    /// The gravest first, and otherwise in the order found.
    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        self.findings.values().rev().flatten().take(LISTED)
    }

    /// `idle` is the reason if nothing bore on the check.
    pub fn result(&self, id: Check, idle: &str) -> CheckResult {
        let Count { checked, failed, worst, reason, .. } =
            self.checks.get(&id).cloned().unwrap_or_default();
        let status = match worst {
            Verdict::Fail | Verdict::Overstated => Status::Fail,
            Verdict::Flag => Status::Flag,
            Verdict::Pass if checked > 0 => Status::Pass,
            Verdict::Pass | Verdict::Incomplete => Status::Skipped,
        };
        let reason = match status {
            Status::Skipped => reason.or_else(|| Some(idle.into())),
            Status::Pass => reason.map(|reason| format!("not everywhere: {reason}")),
            Status::Fail | Status::Flag => None,
        };
        CheckResult { id, status, checked, failed, reason, steps: None, detail: None }
    }
}
