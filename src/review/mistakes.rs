//! The most expensive mistakes, one by one and as habits.

use super::decisions::ChartSpot;
use super::prices::WrongDecision;
use super::reference::RoundReference;
use super::{Purses, ReviewedRound};
use crate::game::blackjack::Action;

use crate::verify::{LISTED, ResolvedEpoch};
use anyhow::Result;
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Mistake {
    #[serde(flatten)]
    pub at: RoundReference,
    #[serde(flatten)]
    pub spot: ChartSpot,
    /// Where the record allows for several actions, the best of them.
    pub played: Action,
    pub best: Action,
    /// The expected value of the best action less that of the one played.
    pub cost: f64,
    pub currency: Option<String>,
}

/// One wrong action in one cell of the chart.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Habit {
    #[serde(flatten)]
    pub spot: ChartSpot,
    pub played: Action,
    /// It can depend on the exact cards. This is the one that would have saved most.
    pub best: Action,
    pub times: u64,
    pub cost: f64,
    pub currency: Option<String>,
}

pub(super) fn all(entries: &[ReviewedRound]) -> Vec<((usize, u32), WrongDecision)> {
    let mut all = Vec::new();
    for ReviewedRound { line, priced, .. } in entries {
        all.extend(priced.mistakes.iter().map(|&wrong| ((line.epoch, line.index), wrong)));
    }
    all
}

pub(super) fn most_expensive(
    entries: &[ReviewedRound],
    epochs: &[ResolvedEpoch],
) -> Result<Vec<Mistake>> {
    let mut all: Vec<(&ReviewedRound, &WrongDecision, f64)> = Vec::new();
    for entry in entries {
        let factor = entry.rate.factor();
        let mistakes = entry.priced.mistakes.iter();
        all.extend(mistakes.map(|mistake| (entry, mistake, factor * mistake.cost)));
    }
    all.sort_by(|one, other| other.2.total_cmp(&one.2));
    all.truncate(LISTED);
    let mut listed = Vec::new();
    for (ReviewedRound { line, .. }, &WrongDecision { spot, played, best, cost }, _) in all {
        listed.push(Mistake {
            at: RoundReference::of(line, epochs)?,
            spot,
            played,
            best,
            cost,
            currency: line.currency.clone(),
        });
    }
    Ok(listed)
}

/// Currency by currency, the most expensive first.
pub(super) fn habits(entries: &[ReviewedRound], purses: &Purses) -> Vec<Habit> {
    // How often each other action was the best, and what it would have saved.
    type Alternatives = BTreeMap<Action, (u64, f64)>;
    let mut grouped: BTreeMap<(usize, ChartSpot, Action), Alternatives> = BTreeMap::new();
    for entry in entries {
        for mistake in &entry.priced.mistakes {
            let alternatives =
                grouped.entry((entry.purse, mistake.spot, mistake.played)).or_default();
            let (times, cost) = alternatives.entry(mistake.best).or_default();
            *times += 1;
            *cost += entry.rate.factor() * mistake.cost;
        }
    }
    let mut habits = Vec::new();
    for ((purse, spot, played), alternatives) in grouped {
        let saves_most = alternatives.iter().max_by(|one, other| one.1.1.total_cmp(&other.1.1));
        let habit = Habit {
            spot,
            played,
            best: saves_most.map_or(played, |(&best, _)| best),
            times: alternatives.values().map(|(times, _)| times).sum(),
            cost: alternatives.values().map(|(_, cost)| cost).sum(),
            currency: purses.names[purse].clone(),
        };
        habits.push((purse, habit));
    }
    habits.sort_by(|(purse, one), (other_purse, other)| {
        let by_cost = other.cost.total_cmp(&one.cost);
        purse.cmp(other_purse).then(by_cost).then(other.times.cmp(&one.times))
    });
    habits.into_iter().map(|(_, habit)| habit).collect()
}
