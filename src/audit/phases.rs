//! What was played in each phase of a capture.

use super::{Plan, Survey};
use crate::game::{Amount, Fraction};
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct PhaseRow {
    /// Null for the rounds that name no phase.
    pub phase: Option<String>,
    pub rounds: u64,
    pub planned_rounds: Option<u64>,
    pub epochs: u64,
    /// The different first bets, from the lowest.
    pub stakes: Vec<Amount>,
    pub with_side_bets: u64,
    /// The rounds whose cards match the seeds.
    pub matched: u64,
    /// Of the rounds that were paid rightly. Null if there are none, or they are in several currencies.
    pub wagered: Option<Amount>,
    pub returned: Option<Amount>,
}

/// Empty if no record names a phase.
pub(super) fn rows(survey: &Survey, plan: &Plan) -> Vec<PhaseRow> {
    if survey.phases.keys().all(Option::is_none) {
        return Vec::new();
    }
    let mut rows = Vec::new();
    for (name, seen) in &survey.phases {
        let has_one_sum = survey.by_currency.len() == 1 && !seen.wagered.is_zero();
        let sum = |sum: &Fraction| has_one_sum.then(|| Amount::of(sum.clone()));
        rows.push(PhaseRow {
            phase: name.clone(),
            rounds: seen.rounds,
            planned_rounds: name.as_ref().and_then(|name| plan.phases.get(name)?.rounds),
            epochs: seen.epochs.len() as u64,
            stakes: seen.stakes.keys().flatten().cloned().map(Amount::of).collect(),
            with_side_bets: seen.with_side_bets,
            matched: seen.matched,
            wagered: sum(&seen.wagered),
            returned: sum(&seen.returned),
        });
    }
    rows
}
