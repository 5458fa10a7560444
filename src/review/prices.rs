//! What each bet and each decision is worth, worked out once for each table.

use super::decisions::ChartSpot;
use super::diary::{DiaryLine, PlayedRound};
use crate::analysis::{
    BetOdds, Judgement, Situation, Solution, Strategy, ValueCounts, Worths, worths,
};
use crate::game::blackjack::Action;
use crate::game::{Bet, Chart, Game, to_f64};
use crate::settings::Table;
use crate::verify::ResolvedEpoch;
use std::collections::{BTreeMap, BTreeSet};

/// A smaller cost is the solver's rounding, and no mistake.
const LEAST_COST: f64 = 1e-9;

/// Per unit staked.
#[derive(Debug, Clone, Copy)]
struct UnitExpectation {
    edge: f64,
    deviation: f64,
}

struct TablePrices {
    /// `None` at baccarat.
    best_play: Option<Solution>,
    bets: BTreeMap<Bet, UnitExpectation>,
    worths: BTreeMap<Situation, Worths>,
}

pub struct Expectations {
    /// For each epoch, its place in `tables`.
    of_epoch: Vec<usize>,
    tables: Vec<TablePrices>,
}

/// A round's expectations, in its own currency.
#[derive(Debug, Default)]
pub struct RoundExpectation {
    /// By bet. `None` is blackjack's hands.
    pub edges: Vec<(Option<Bet>, f64)>,
    pub variance: f64,
    pub mistakes: Vec<WrongDecision>,
}

#[derive(Debug, Clone, Copy)]
pub struct WrongDecision {
    pub spot: ChartSpot,
    pub played: Action,
    pub best: Action,
    pub cost: f64,
}

impl Expectations {
    pub fn of(lines: &[DiaryLine], epochs: &[ResolvedEpoch]) -> Self {
        let mut tables: Vec<&Table> = Vec::new();
        let mut of_epoch = Vec::new();
        for ResolvedEpoch { table, .. } in epochs {
            let has_same_odds = |other: &&Table| {
                (other.game, other.scheme.decks, other.rules, &other.pays)
                    == (table.game, table.scheme.decks, table.rules, &table.pays)
            };
            of_epoch.push(tables.iter().position(has_same_odds).unwrap_or_else(|| {
                tables.push(table);
                tables.len() - 1
            }));
        }
        let mut asked = vec![(BTreeSet::new(), BTreeSet::new()); tables.len()];
        for line in lines {
            let (bets, situations) = &mut asked[of_epoch[line.epoch]];
            for play in line.rivals.iter().chain([&line.play]) {
                bets.extend(play.account.bets.iter().map(|&(bet, _)| bet));
                situations.extend(play.decisions.iter().map(|decision| decision.situation));
            }
        }
        let price = |(table, (bets, situations))| TablePrices::of(table, bets, situations);
        Self { of_epoch, tables: tables.into_iter().zip(asked).map(price).collect() }
    }

    /// If a record allows for several plays, the player is credited with the best.
    pub fn give_benefit_of_doubt(&self, line: &mut DiaryLine) {
        let cost_and_count = |play: &PlayedRound| {
            let mistakes = self.of_play(line.epoch, play).mistakes;
            (mistakes.iter().map(|mistake| mistake.cost).sum::<f64>(), mistakes.len())
        };
        for rival in std::mem::take(&mut line.rivals) {
            if cost_and_count(&rival) < cost_and_count(&line.play) {
                line.play = rival;
            }
        }
    }

    pub fn of_play(&self, epoch: usize, play: &PlayedRound) -> RoundExpectation {
        let prices = &self.tables[self.of_epoch[epoch]];
        let mut priced = RoundExpectation::default();
        let mut stake = |bet, amount: f64, odds: UnitExpectation| {
            priced.edges.push((bet, amount * odds.edge));
            priced.variance += (amount * odds.deviation).powi(2);
        };
        let initial_bet = to_f64(&play.account.initial_bet);
        if let Some(Solution { edge, deviation, .. }) = prices.best_play {
            stake(None, initial_bet, UnitExpectation { edge, deviation });
        }
        let mut insured_bet = initial_bet;
        for (bet, amount) in &play.account.bets {
            match bet {
                // Insurance is a decision, so its cost is counted among the mistakes.
                Bet::Insurance => insured_bet = 2.0 * to_f64(amount),
                _ => stake(Some(*bet), to_f64(amount), prices.bets[bet]),
            }
        }
        for decision in &play.decisions {
            let Judgement { played, best, cost } =
                prices.worths[&decision.situation].judge(decision.played);
            if cost > LEAST_COST {
                let bet = if played == Action::Insurance { insured_bet } else { initial_bet };
                let (spot, cost) = (decision.spot, cost * bet);
                priced.mistakes.push(WrongDecision { spot, played, best, cost });
            }
        }
        priced
    }

    /// The best play at the table with the most decisions.
    pub fn chart(&self) -> Option<Chart> {
        let busiest = self.tables.iter().max_by_key(|table| table.worths.len())?;
        let solution = busiest.best_play.as_ref().filter(|_| !busiest.worths.is_empty())?;
        Some(solution.chart(&Strategy::Optimal))
    }
}

impl TablePrices {
    fn of(table: &Table, bets: BTreeSet<Bet>, situations: BTreeSet<Situation>) -> Self {
        let situations = Vec::from_iter(situations);
        let of_stakes = || {
            let is_blackjack = table.game == Game::Blackjack;
            let best_play = is_blackjack.then(|| Solution::of(table, &Strategy::Optimal));
            let odds_of = |bet| {
                let odds = BetOdds::of(bet, table);
                let edge = 1.0 - to_f64(&odds.rtp(&table.pays));
                (bet, UnitExpectation { edge, deviation: odds.deviation(&table.pays) })
            };
            let bets = bets.into_iter().filter(|&bet| bet != Bet::Insurance);
            (best_play, bets.map(odds_of).collect())
        };
        let shoe = ValueCounts::of(table.scheme.decks);
        let of_decisions = || worths(&situations, &shoe, &table.rules, &table.pays);
        let ((best_play, bets), worths) = rayon::join(of_stakes, of_decisions);
        Self { best_play, bets, worths: situations.into_iter().zip(worths).collect() }
    }
}
