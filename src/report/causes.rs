//! An audit's findings, grouped by their cause.

use super::FindingRow;
use super::build::finding_row;
use super::words::checks::name;
use super::words::table::bet_name;
use crate::audit::CauseStatus;
use crate::verdict::{Check, Severity, Verdict};
use crate::verify::{AuditMismatch, Finding, LiveTest, Mismatch, ResolvedEpoch, Tally};
use schemars::JsonSchema;
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::BTreeMap;

const EXAMPLES: usize = 3;

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Cause {
    /// What a plan calls it. Two causes under one check can share it.
    pub id: String,
    pub title: String,
    pub severity: Severity,
    pub verdict: Verdict,
    pub findings: u64,
    /// From the plan, or else open.
    pub status: String,
    pub note: Option<String>,
    #[serde(skip)]
    pub examples: Vec<FindingRow>,
}

/// The gravest first.
pub fn causes(
    tally: &Tally,
    epochs: &[ResolvedEpoch],
    standings: &BTreeMap<String, CauseStatus>,
) -> Vec<Cause> {
    let mut causes: Vec<Cause> = Vec::new();
    for (findings, total) in tally.findings.by_kind() {
        let Some(&first) = findings.first() else { continue };
        let id = id(first);
        let examples = findings.iter().take(EXAMPLES).map(|it| finding_row(it, epochs));
        let is_same = |cause: &&mut Cause| cause.id == id && cause.verdict == first.verdict();
        if let Some(cause) = causes.iter_mut().find(is_same).filter(|_| has_many_signs(first)) {
            cause.findings += total;
            cause.examples.truncate(EXAMPLES - 1);
            cause.examples.extend(examples.take(1));
            continue;
        }
        let CauseStatus { status, note } = standings.get(&id).cloned().unwrap_or_default();
        causes.push(Cause {
            id,
            title: title(first),
            severity: severity(first),
            verdict: first.verdict(),
            findings: total,
            status: status.unwrap_or("open".into()),
            note,
            examples: examples.collect(),
        });
    }
    causes.sort_by_key(|cause| (cause.severity, Reverse(cause.verdict)));
    causes
}

/// One lost round, say, shows in several counts.
fn has_many_signs(finding: &Finding) -> bool {
    finding.verdict() == Verdict::Incomplete || departs_from_plan(finding)
}

fn departs_from_plan(finding: &Finding) -> bool {
    use Check::{PlanEpochs, PlanPhases, PlanStakes};
    finding.checked.fails() && matches!(finding.check, PlanEpochs | PlanPhases | PlanStakes)
}

fn live_test(finding: &Finding) -> Option<&LiveTest> {
    match finding.checked.mismatch()? {
        Mismatch::Audit(AuditMismatch::LiveTest { test, .. }) => Some(test),
        _ => None,
    }
}

/// The single rule at stake, or else the check.
fn rule(finding: &Finding) -> Check {
    finding.rule().unwrap_or(finding.check)
}

/// Its bet, unless the rule is about that bet alone.
fn own_bet(finding: &Finding) -> Option<crate::game::Bet> {
    finding.bet().filter(|bet| bet.rule() != rule(finding) || bet.rule() == Check::BaccaratBets)
}

pub fn id(finding: &Finding) -> String {
    match (live_test(finding), own_bet(finding)) {
        (Some(test), _) => format!("{}.{}", finding.check, test.id),
        (_, Some(bet)) => format!("{}.{bet}", rule(finding)),
        _ if departs_from_plan(finding) => "plan".into(),
        _ if finding.verdict() == Verdict::Incomplete => format!("{}.unproven", rule(finding)),
        _ => rule(finding).to_string(),
    }
}

fn title(finding: &Finding) -> String {
    let name = name(rule(finding));
    match (live_test(finding), own_bet(finding)) {
        (Some(test), _) => format!("Live test {}", test.tests[0]),
        (_, Some(bet)) => format!("{name}: {}", bet_name(Some(bet))),
        _ if finding.verdict() == Verdict::Incomplete => format!("{name}: not proven"),
        _ if departs_from_plan(finding) => "Departure from the plan".into(),
        _ => name.into(),
    }
}

/// docs/audit.md gives the scale.
pub fn severity(finding: &Finding) -> Severity {
    use Check::*;
    if let Some(test) = live_test(finding) {
        return test.severity;
    }
    match (finding.verdict(), finding.check) {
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
