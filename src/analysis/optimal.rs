//! The best play for each hand's exact cards, by one backward pass an up-card.

use super::hands::Node;
use super::upcard::{DEALER_NATURAL, Upcard};
use crate::game::blackjack::Action;
use crate::game::{Cell, Chart, Play, Surrender};
use std::collections::BTreeMap;

pub struct BestPlay {
    pub cells: Vec<Cell>,
    /// What each hand is worth under its best play, a split aside.
    pub values: Vec<f64>,
}

impl BestPlay {
    pub fn new(upcard: &mut Upcard) -> Self {
        let (hands, shoe, beside) = (upcard.hands, upcard.shoe, upcard.beside(1, 0));
        let asked: Vec<u32> =
            (0..hands.len()).map(|at| upcard.ask(upcard.gone(at, beside))).collect();
        upcard.evaluate();
        // A dealer's natural is charged here only if the dealer does not peek.
        let natural_costs = if upcard.rules.peeks() { 0.0 } else { 1.0 };
        let mut best =
            Self { cells: vec![Cell::default(); hands.len()], values: vec![0.0; hands.len()] };
        let mut standing = vec![0.0; hands.len()];
        for (at, hand) in hands.iter().enumerate().rev().filter(|(_, hand)| hand.size >= 2) {
            let gone = upcard.gone(at, beside);
            let natural = upcard.natural(gone);
            let odds = upcard.odds(asked[at], natural);
            let wins = upcard.payoffs[upcard.finish(at)][..DEALER_NATURAL]
                .iter()
                .zip(odds)
                .map(|(payoff, chance)| payoff * chance);
            standing[at] = wins.sum::<f64>() - natural_costs * natural;
            if hand.total < 21 && !upcard.plays_on(at) {
                // It has no decision, and so no cell.
                best.values[at] = standing[at];
                continue;
            }
            let after_a_card = |values: &[f64]| {
                let value_of = |value: u8| match hand.after(value) {
                    Some(next) => values[next],
                    None => {
                        (1.0 - natural_costs) * upcard.natural((gone.0.plus(value, 1), gone.1 + 1))
                            - 1.0
                    }
                };
                (1..=10).map(|value| shoe.left(value, gone.0) * value_of(value)).sum::<f64>()
                    * shoe.share(gone.1)
            };
            let hit = if hand.total < 21 { after_a_card(&best.values) } else { f64::MIN };
            let mut value = hit.max(standing[at]);
            let mut cell = Cell {
                otherwise: Some(if hit > standing[at] { Play::Hit } else { Play::Stand }),
                ..Cell::default()
            };
            if hand.size == 2 {
                let legal = upcard.legal(at, None);
                let mut prefers = |action, worth: f64| {
                    let is_better = legal.contains(action) && worth > value;
                    value = if is_better { worth } else { value };
                    is_better
                };
                cell.double = prefers(Action::Double, 2.0 * after_a_card(&standing));
                // Early surrender saves half of what a natural takes, whenever that is charged.
                let saved =
                    if upcard.rules.surrender == Surrender::Early { natural / 2.0 } else { 0.0 };
                let given_up = (natural - 1.0) / 2.0 - natural_costs * natural + saved;
                cell.surrender = prefers(Action::Surrender, given_up);
            }
            (best.cells[at], best.values[at]) = (cell, value);
        }
        best
    }
}

/// A chart that plays exactly as `cells` do: for each total its likeliest play, and the other hands
/// as exceptions.
pub fn chart_of(hands: &[Node], cells: &[(Vec<Cell>, [Cell; 10])]) -> Chart {
    let mut chart = Chart::blank();
    for (column, (cells, pairs)) in cells.iter().enumerate() {
        let decides =
            |&(at, hand): &(usize, &Node)| hand.total < 21 && cells[at].otherwise.is_some();
        let deciding = || hands.iter().enumerate().filter(decides);
        for (row, &cell) in chart.pairs.iter_mut().zip(pairs) {
            row[column] = cell;
        }
        let mut votes: BTreeMap<(bool, u8), BTreeMap<Cell, u64>> = BTreeMap::new();
        for (at, hand) in deciding() {
            let likelihood = 1 << (2 * hand.held.count(10) + 60_u8.saturating_sub(6 * hand.size));
            *votes.entry((hand.soft, hand.total)).or_default().entry(cells[at]).or_default() +=
                likelihood;
        }
        for ((soft, total), votes) in votes {
            let likeliest = votes.into_iter().max_by_key(|&(_, votes)| votes).map(|(cell, _)| cell);
            chart.totals[usize::from(soft)][usize::from(total)][column] =
                likeliest.unwrap_or_default();
        }
        for (at, hand) in deciding() {
            let general = chart.totals[usize::from(hand.soft)][usize::from(hand.total)][column];
            if cells[at].otherwise != general.otherwise || (hand.size == 2 && cells[at] != general)
            {
                chart.exceptions.entry(hand.held).or_default()[column] = cells[at];
            }
        }
    }
    chart
}
