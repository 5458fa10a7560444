//! The most expensive mistakes, one by one and as habits.

use super::decisions::ChartSpot;
use super::diary::DiaryLine;
use super::prices::WrongDecision;
use super::reference::RoundReference;
use super::rounds::{ReviewedRound, Rounds};
use crate::game::blackjack::Action;
use std::rc::Rc;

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

/// Every mistake, after the index of its epoch and of its round there.
pub(super) fn all(rounds: &Rounds) -> Vec<((usize, u32), WrongDecision)> {
    let mut all = Vec::new();
    for ReviewedRound { line, priced, .. } in rounds.iter() {
        all.extend(priced.mistakes.iter().map(|&wrong| ((line.epoch as usize, line.index), wrong)));
    }
    all
}

/// How often each other action was the best, and what it would have saved.
type Alternatives = BTreeMap<Action, (u64, f64)>;

#[derive(Default)]
pub(super) struct Mistakes {
    /// The most expensive so far, each with its cost in the currency of its purse.
    worst: Vec<(Rc<DiaryLine>, WrongDecision, f64)>,
    grouped: BTreeMap<(usize, ChartSpot, Action), Alternatives>,
    /// The first round with each wrong action in each cell.
    pub examples: BTreeMap<(ChartSpot, Action), Rc<DiaryLine>>,
}

impl Mistakes {
    pub fn of(rounds: &Rounds) -> Self {
        let mut all = Self::default();
        for ReviewedRound { line, priced, purse, rate } in
            rounds.iter().filter(|it| !it.priced.mistakes.is_empty())
        {
            let line = Rc::new(line);
            for mistake in priced.mistakes {
                let cost = rate.factor() * mistake.cost;
                let alternatives =
                    all.grouped.entry((purse, mistake.spot, mistake.played)).or_default();
                let (times, in_all) = alternatives.entry(mistake.best).or_default();
                (*times, *in_all) = (*times + 1, *in_all + cost);
                all.examples.entry((mistake.spot, mistake.played)).or_insert_with(|| line.clone());
                let place = all.worst.partition_point(|&(.., other)| other >= cost);
                all.worst.insert(place, (line.clone(), mistake, cost));
                all.worst.truncate(LISTED);
            }
        }
        all
    }

    pub fn most_expensive(&self, epochs: &[ResolvedEpoch]) -> Result<Vec<Mistake>> {
        let mut listed = Vec::new();
        for &(ref line, WrongDecision { spot, played, best, cost }, _) in &self.worst {
            let (at, currency) = (RoundReference::of(line, epochs)?, line.currency.clone());
            listed.push(Mistake { at, spot, played, best, cost, currency });
        }
        Ok(listed)
    }

    /// Currency by currency, the most expensive first.
    pub fn habits(&self, purses: &[Option<String>]) -> Vec<Habit> {
        let mut habits = Vec::new();
        for (&(purse, spot, played), alternatives) in &self.grouped {
            let saves_most = alternatives.iter().max_by(|one, other| one.1.1.total_cmp(&other.1.1));
            let habit = Habit {
                spot,
                played,
                best: saves_most.map_or(played, |(&best, _)| best),
                times: alternatives.values().map(|(times, _)| times).sum(),
                cost: alternatives.values().map(|(_, cost)| cost).sum(),
                currency: purses[purse].clone(),
            };
            habits.push((purse, habit));
        }
        habits.sort_by(|(purse, one), (other_purse, other)| {
            let by_cost = other.cost.total_cmp(&one.cost);
            purse.cmp(other_purse).then(by_cost).then(other.times.cmp(&one.times))
        });
        habits.into_iter().map(|(_, habit)| habit).collect()
    }
}
