//! The exact return of blackjack, by enumeration. docs/rtp.md explains the method.

use super::hands::{ValueCounts, all_hands};
use super::optimal::{BestPlay, chart_of};
use super::splits::Split;
use super::upcard::{Upcard, Value, Winnings};
use crate::game::blackjack::Action;
use crate::game::{Cell, Chart, Composition, Rules, SplitBy, Surrender};
use crate::settings::Table;

#[derive(Debug, Clone)]
pub enum Strategy {
    Chart(Box<Chart>),
    /// The best play for the exact cards of each unsplit hand. Split hands are played the same way.
    Optimal,
}

impl Strategy {
    pub fn basic(rules: &Rules) -> Self {
        Self::Chart(Box::new(Chart::basic(rules)))
    }
}

/// Per initial bet.
#[derive(Debug, Clone, Default)]
pub struct Solution {
    pub edge: f64,
    pub average_wager: f64,
    /// The standard deviation of a round. Split hands count as independent given the dealer's
    /// result.
    pub deviation: f64,
    /// For each up-card, the optimal strategy's cell for each hand and for each pair.
    pub(super) cells: Vec<(Vec<Cell>, [Cell; 10])>,
}

impl Solution {
    /// Solves a full shoe at this table.
    pub fn of(table: &Table, strategy: &Strategy) -> Self {
        let shoe = ValueCounts::of(table.scheme.decks);
        solve(&shoe, &table.rules, Winnings::of(&table.pays), strategy)
    }

    /// The chart that was played.
    pub fn chart(&self, strategy: &Strategy) -> Chart {
        match strategy {
            Strategy::Chart(chart) => (**chart).clone(),
            Strategy::Optimal => chart_of(&all_hands(), &self.cells),
        }
    }
}

pub fn solve(
    shoe: &ValueCounts,
    rules: &Rules,
    winnings: Winnings,
    strategy: &Strategy,
) -> Solution {
    let hands = all_hands();
    let (mut upcard, mut total, mut cells) =
        (Upcard::new(&hands, shoe, rules, winnings), Value::default(), Vec::new());
    for up in 1..=10 {
        upcard.set_upcard(up);
        let value = match strategy {
            Strategy::Chart(chart) => {
                let cell = |at: usize, pair| {
                    chart.cell(hands[at].total, hands[at].soft, pair, up, || hands[at].cards)
                };
                let mut split = |upcard: &mut Upcard, at, pair, left| {
                    let action = cell(at, Some(pair))
                        .choose(upcard.legal(at, None).with(Action::Split, true));
                    if action != Action::Split {
                        return Err(action);
                    }
                    Ok(Split::first(pair, left, upcard).value(upcard, &|at| cell(at, None)))
                };
                against_upcard(&mut upcard, &|at| cell(at, None), &mut split)
            }
            Strategy::Optimal => {
                let (best, mut pairs) = (BestPlay::new(&mut upcard), [Cell::default(); 10]);
                let mut split = |upcard: &mut Upcard, at: usize, pair: u8, left| {
                    let value =
                        Split::first(pair, left, upcard).value(upcard, &|at| best.cells[at]);
                    let splits = value.mean > best.values[at];
                    pairs[usize::from(pair - 1)].split = splits;
                    splits.then_some(value).ok_or(best.cells[at].choose(upcard.legal(at, None)))
                };
                let value = against_upcard(&mut upcard, &|at| best.cells[at], &mut split);
                cells.push((best.cells, pairs));
                value
            }
        };
        total.add(shoe.left(up, Composition::default()) * shoe.share(0), value);
    }
    let deviation = (total.square - total.mean * total.mean).max(0.0).sqrt();
    Solution { edge: -total.mean, average_wager: total.wagered, deviation, cells }
}

/// The value of a round against this up-card. `split` takes a pair's hand, its card value and the
/// number of cards that could pair it again. It returns the value of splitting, or the action taken
/// instead.
fn against_upcard(
    upcard: &mut Upcard,
    cell: &impl Fn(usize) -> Cell,
    split: &mut impl FnMut(&mut Upcard, usize, u8, f64) -> Result<Value, Action>,
) -> Value {
    let (shoe, beside, mut total, mut openings) =
        (upcard.shoe, upcard.beside(1, 0), Value::default(), Vec::new());
    let hands = (1..=10).flat_map(|first| (first..=10).map(move |second| (first, second)));
    for (first, second) in hands {
        let orders = if first == second { 1.0 } else { 2.0 };
        let of_first = orders * shoe.left(first, beside.0) * shoe.share(1);
        let mut weight = of_first * shoe.left(second, beside.0.plus(first, 1)) * shoe.share(2);
        let at = upcard.hand_of([first, second]);
        let natural = upcard.natural(upcard.gone(at, beside));
        if weight == 0.0 {
            continue;
        } else if (first, second) == (1, 10) {
            let (against_natural, otherwise) = upcard.natural_wins();
            total.add(weight * natural, Value::of(against_natural));
            total.add(weight * (1.0 - natural), Value::of(otherwise));
            continue;
        }
        // The peek takes the stake of every hand that has not surrendered before it.
        let peeked = if upcard.rules.peeks() { natural } else { 0.0 };
        let surrenders_early = upcard.rules.surrender == Surrender::Early;
        let mut open = |action, weight: f64, total: &mut Value| {
            if !(surrenders_early && action == Action::Surrender) {
                total.add(weight * peeked, Value::of(-1.0));
            }
            openings.push((at, action, weight));
        };
        let whole = weight;
        let pairs = splittable(upcard, first).into_iter();
        for (share, left) in pairs.filter(|&(share, _)| first == second && share > 0.0) {
            weight -= whole * share;
            match split(upcard, at, first, left) {
                Ok(value) => {
                    total.add(whole * share * peeked, Value::of(-1.0));
                    total.add(whole * share, value);
                }
                Err(action) => open(action, whole * share, &mut total),
            }
        }
        open(cell(at).choose(upcard.legal(at, None)), weight, &mut total);
    }
    for (at, action, weight) in openings.into_iter().filter(|opening| opening.2 != 0.0) {
        upcard.act(at, action, weight, beside);
    }
    upcard.play_out(beside, cell);
    total.add(1.0, upcard.moments().value());
    total
}

/// The shares of pairs of this value that may be split, each with the number of cards left that
/// could pair it again.
fn splittable(upcard: &Upcard, pair: u8) -> [(f64, f64); 2] {
    let (shoe, step) = (upcard.shoe, upcard.shoe.step);
    if upcard.rules.max_hands < 2 {
        return Default::default();
    } else if pair != 10 || upcard.rules.split_by == SplitBy::Value {
        return [(1.0, shoe.left(pair, upcard.beside(pair, 2).0)), (0.0, 0.0)];
    }
    // Only tens of one rank may be split, and the up-card may be one of that rank.
    let (tens, of_rank) = (shoe.of_value[9], shoe.of_value[9] / 4.0);
    let same_rank = (of_rank - step) / (tens - step);
    let up_too = if upcard.up == 10 { (of_rank - 2.0 * step) / (tens - 2.0 * step) } else { 0.0 };
    [(same_rank * (1.0 - up_too), of_rank - 2.0 * step), (same_rank * up_too, of_rank - 3.0 * step)]
}
