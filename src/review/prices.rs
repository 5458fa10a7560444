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
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use std::collections::{BTreeMap, BTreeSet};

/// A smaller cost is the solver's rounding, and no mistake.
const LEAST_COST: f64 = 1e-9;
/// Boxes face one dealer, so they win and lose together. docs/statistics.md says how this was measured.
const BOXES_CORRELATE: f64 = 0.37;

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
    worths: FxHashMap<Situation, Worths>,
}

pub struct Expectations {
    /// For each epoch, its place in `tables`.
    of_epoch: Vec<u32>,
    tables: Vec<TablePrices>,
}

/// A round's expectations, in its own currency.
#[derive(Debug, Default)]
pub struct RoundExpectation {
    /// By bet. `None` is blackjack's hands.
    pub edges: SmallVec<[(Option<Bet>, f64); 3]>,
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

/// The bets and the decisions that need a price, at each table that has odds of its own.
pub struct PriceRequests<'a> {
    of_epoch: Vec<u32>,
    tables: Vec<(&'a Table, BTreeSet<Bet>, FxHashSet<Situation>)>,
}

impl<'a> PriceRequests<'a> {
    pub fn at(epochs: &'a [ResolvedEpoch]) -> Self {
        let mut all = Self { of_epoch: Vec::with_capacity(epochs.len()), tables: Vec::new() };
        for table in epochs.iter().map(|epoch| &*epoch.table) {
            let has_same_odds = |other: &Table| {
                std::ptr::eq(table, other)
                    || (other.game, other.scheme.decks, other.rules, &other.pays)
                        == (table.game, table.scheme.decks, table.rules, &table.pays)
            };
            let known = all.tables.iter().position(|(other, ..)| has_same_odds(other));
            all.of_epoch.push(known.unwrap_or(all.tables.len()) as u32);
            all.tables
                .extend(known.is_none().then(|| (table, BTreeSet::new(), FxHashSet::default())));
        }
        all
    }

    pub fn add(&mut self, line: &DiaryLine) {
        let (_, bets, situations) = &mut self.tables[self.of_epoch[line.epoch as usize] as usize];
        for play in line.rivals.iter().chain([&line.play]) {
            bets.extend(play.account.bets.iter().map(|&(bet, _)| bet));
            situations.extend(play.decisions.iter().map(|decision| decision.situation));
        }
    }

    pub fn work_out(self) -> Expectations {
        let price = |(table, bets, situations)| TablePrices::of(table, bets, situations);
        Expectations {
            of_epoch: self.of_epoch,
            tables: self.tables.into_iter().map(price).collect(),
        }
    }
}

impl Expectations {
    /// If a record allows for several plays, the player is credited with the best.
    pub fn give_benefit_of_doubt(&self, line: &mut DiaryLine) {
        let cost_and_count = |line: &DiaryLine, play: &PlayedRound| {
            let mistakes = self.of_play(line, play).mistakes;
            (mistakes.iter().map(|mistake| mistake.cost).sum::<f64>(), mistakes.len())
        };
        for rival in std::mem::take(&mut line.rivals) {
            if cost_and_count(line, &rival) < cost_and_count(line, &line.play) {
                line.play = rival;
            }
        }
    }

    pub fn of_play(&self, line: &DiaryLine, play: &PlayedRound) -> RoundExpectation {
        let prices = &self.tables[self.of_epoch[line.epoch as usize] as usize];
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
        if let Some((earlier, best)) = line.on_earlier_boxes.as_ref().zip(prices.best_play.as_ref())
        {
            priced.variance +=
                2.0 * BOXES_CORRELATE * best.deviation.powi(2) * initial_bet * to_f64(earlier);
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
    fn of(table: &Table, bets: BTreeSet<Bet>, situations: FxHashSet<Situation>) -> Self {
        let mut situations = Vec::from_iter(situations);
        situations.sort_unstable();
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
