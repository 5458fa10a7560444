//! An audit's findings, grouped by their cause.

use super::findings::{ExtraRows, finding_row};
use super::parts::Cause;
use super::rows::{FindingRow, TestOfFinding};
use super::words::checks::name;
use super::words::table::bet_name;
use crate::audit::CauseStatus;
use crate::verdict::{Check, Severity, Verdict};
use crate::verify::{ResolvedEpoch, Tally};
use std::cmp::Reverse;
use std::collections::BTreeMap;

const EXAMPLES: usize = 3;

/// Groups the findings by cause, the worst first.
pub fn causes(
    tally: &Tally,
    extra: &ExtraRows,
    epochs: &[ResolvedEpoch],
    statuses: &BTreeMap<String, CauseStatus>,
) -> Vec<Cause> {
    // For each kind of finding, the first few and the total.
    let mut kinds: Vec<(Vec<FindingRow>, u64)> = Vec::new();
    for (findings, total) in tally.findings.by_kind() {
        let examples = findings.iter().take(EXAMPLES).map(|it| finding_row(it, epochs));
        kinds.push((examples.collect(), total));
    }
    for row in extra.findings() {
        let is_same_kind = |first: &FindingRow| first.kind() == row.kind();
        match kinds.iter_mut().find(|(rows, _)| rows.first().is_some_and(is_same_kind)) {
            Some((rows, total)) => {
                rows.extend((rows.len() < EXAMPLES).then(|| row.clone()));
                *total += 1;
            }
            None => kinds.push((vec![row.clone()], 1)),
        }
    }
    let mut causes: Vec<Cause> = Vec::new();
    for (examples, total) in kinds {
        let Some(first) = examples.first() else { continue };
        let id = id(first);
        let is_same = |cause: &&mut Cause| cause.id == id && cause.verdict == first.verdict;
        if let Some(cause) = causes.iter_mut().find(is_same).filter(|_| may_share_cause(first)) {
            cause.findings += total;
            cause.examples.truncate(EXAMPLES - 1);
            cause.examples.extend([first.clone()]);
            continue;
        }
        let CauseStatus { status, note } = statuses.get(&id).cloned().unwrap_or_default();
        causes.push(Cause {
            id,
            title: title(first),
            severity: severity(first),
            verdict: first.verdict,
            findings: total,
            status: status.unwrap_or("open".into()),
            note,
            examples,
        });
    }
    causes.sort_by_key(|cause| (cause.severity, Reverse(cause.verdict)));
    causes
}

pub fn in_order_of_causes(mut findings: Vec<FindingRow>) -> Vec<FindingRow> {
    findings.sort_by_cached_key(|row| {
        (
            severity(row),
            Reverse(row.verdict),
            id(row),
            row.account.clone(),
            row.epoch,
            row.nonce,
            row.round,
        )
    });
    findings
}

/// Whether findings of other kinds can have the same cause: one lost round upsets several counts.
fn may_share_cause(finding: &FindingRow) -> bool {
    finding.verdict == Verdict::Incomplete || departs_from_plan(finding)
}

fn departs_from_plan(finding: &FindingRow) -> bool {
    use Check::{PlanEpochs, PlanPhases, PlanStakes};
    finding.verdict == Verdict::Fail
        && matches!(finding.check.check(), PlanEpochs | PlanPhases | PlanStakes)
}

fn live_test(finding: &FindingRow) -> Option<&TestOfFinding> {
    finding.live.as_ref().filter(|_| finding.verdict != Verdict::Incomplete)
}

/// The rule that the finding is about, or else its check.
fn rule(finding: &FindingRow) -> Check {
    finding.rule.unwrap_or(finding.check.check())
}

/// The finding's bet, unless its rule is about that bet alone.
fn own_bet(finding: &FindingRow) -> Option<crate::game::Bet> {
    let bet = finding.bet.as_ref()?.known().filter(|_| finding.verdict != Verdict::Incomplete);
    bet.filter(|bet| bet.rule() != rule(finding) || bet.rule() == Check::BaccaratBets)
}

pub fn id(finding: &FindingRow) -> String {
    match (live_test(finding), own_bet(finding)) {
        (Some(test), _) => format!("{}.{}", finding.check, test.test),
        (_, Some(bet)) => format!("{}.{bet}", rule(finding)),
        _ if departs_from_plan(finding) => "plan".into(),
        _ if finding.verdict == Verdict::Incomplete => format!("{}.unproven", rule(finding)),
        _ => rule(finding).to_string(),
    }
}

fn title(finding: &FindingRow) -> String {
    let name = name(rule(finding));
    match (live_test(finding), own_bet(finding)) {
        (Some(test), _) => format!("Live test {}", test.tests[0]),
        (_, Some(bet)) => format!("{name}: {}", bet_name(Some(bet))),
        _ if finding.verdict == Verdict::Incomplete => format!("{name}: not proven"),
        _ if departs_from_plan(finding) => "Departure from the plan".into(),
        _ => name.into(),
    }
}

/// docs/audit.md gives the scale.
pub fn severity(finding: &FindingRow) -> Severity {
    use Check::*;
    if let Some(test) = live_test(finding) {
        return test.severity;
    }
    match (finding.verdict, finding.check.check()) {
        (Verdict::Incomplete, Commitment | Chain | Nonces | Cards) => Severity::Medium,
        (Verdict::Incomplete, _) => Severity::Low,
        (Verdict::Fail, Commitment | Chain | SeedPair | SeedSecret | Cards | Position) => {
            Severity::Critical
        }
        (Verdict::Fail, PlanEpochs | PlanPhases | PlanStakes | PlanHash | ClientSeeds) => {
            Severity::Medium
        }
        (Verdict::Fail, _) => Severity::High,
        (_, Shuffle | ClientSeedEffect | RealShoes | PickedSeeds | CardOdds) => Severity::High,
        _ => Severity::Medium,
    }
}
