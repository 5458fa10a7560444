//! Counts, for each rule, the rounds that tested it.

use super::Survey;
use super::problem::{AuditChecks, AuditProblem};
use crate::profile::Key;
use crate::settings::DrawBias;
use crate::verdict::{Check, Verdict};
use crate::verify::{Count, ResolvedEpoch};

pub fn check(
    epochs: &[ResolvedEpoch],
    survey: &mut Survey,
    cards: &Count,
    checks: &mut AuditChecks,
) {
    checks.merge(std::mem::take(&mut survey.checks));
    checks.merge(std::mem::take(&mut survey.times.checks));
    // Draws that are too uneven are flagged under `shuffle`.
    let bias = epochs.first().and_then(|epoch| DrawBias::of(&epoch.table.scheme));
    if bias.is_some_and(|bias| !bias.matters()) && cards.worst == Verdict::Pass {
        checks.pass_many(Check::DrawBias, cards.passed);
    }
    check_paytable(epochs, survey, checks);
    check_stakes(survey, cards, checks);
}

/// Checks that the declared paytable has every price of each bet placed. A price that contradicts
/// the profile has already failed the verification.
fn check_paytable(epochs: &[ResolvedEpoch], survey: &Survey, checks: &mut AuditChecks) {
    let mut first_missing = None;
    for epoch in epochs {
        let Some(prices) = &epoch.epoch.header.rest.paytable else { continue };
        let placed = epoch.table.pays.bets().filter(|&bet| survey.times_placed(bet) > 0);
        let mut keys = placed.flat_map(Key::prices_of_wins);
        match keys.find(|key| !prices.0.0.contains_key(key)) {
            Some(key) => first_missing = first_missing.or(Some((epoch, key))),
            None => checks.pass_many(Check::Paytable, epoch.epoch.rounds.len() as u64),
        }
    }
    if let Some((epoch, key)) = first_missing {
        checks.record(Check::Paytable, AuditProblem::PaytableLacks(key), || epoch.at());
    }
}

/// The stake is no input to the shuffle, so cards that match at every stake were dealt without
/// regard to it.
fn check_stakes(survey: &Survey, cards: &Count, checks: &mut AuditChecks) {
    if survey.stakes.len() < 2 {
        return;
    }
    let total = |column: usize| survey.stakes.values().map(|counts| counts[column]).sum();
    if cards.worst == Verdict::Fail {
        checks.fail_many(Check::Stakes, total(1));
    }
    checks.pass_many(Check::Stakes, total(0));
}
