//! The best play for each hand's exact cards, found by one backward pass for each up-card.

use super::hands::{Gone, Node};
use super::upcard::{DEALER_NATURAL, Upcard};
use crate::game::blackjack::Action;
use crate::game::{Cell, Chart, Play, Surrender};
use std::collections::BTreeMap;

pub struct BestPlay {
    pub cells: Vec<Cell>,
    /// What each hand is worth under its best play, not counting splits.
    pub values: Vec<f64>,
    standing: Vec<f64>,
    beside: Gone,
}

impl BestPlay {
    /// Solves every unsplit hand.
    pub fn new(upcard: &mut Upcard) -> Self {
        Self::onward_from(0, upcard.beside(1, 0), upcard)
    }

    /// Solves one hand and all that it can become. `beside` is the other cards that are out.
    pub fn onward_from(root: usize, beside: Gone, upcard: &mut Upcard) -> Self {
        let hands = upcard.hands;
        let onward = reachable_from(root, hands);
        let asked: Vec<u32> =
            onward.iter().map(|&at| upcard.ask(upcard.gone(at, beside))).collect();
        upcard.evaluate();
        let mut best = Self {
            cells: vec![Cell::default(); hands.len()],
            values: vec![0.0; hands.len()],
            standing: vec![0.0; hands.len()],
            beside,
        };
        for (&at, &asked) in onward.iter().zip(&asked).rev().filter(|(at, _)| hands[**at].size >= 2)
        {
            let natural = upcard.natural(upcard.gone(at, beside));
            let (payoffs, odds) = (upcard.payoffs[upcard.finish(at)], upcard.odds(asked, natural));
            let wins =
                payoffs[..DEALER_NATURAL].iter().zip(odds).map(|(payoff, chance)| payoff * chance);
            best.standing[at] =
                wins.sum::<f64>() + natural_costs(upcard) * natural * payoffs[DEALER_NATURAL];
            best.decide(at, upcard);
        }
        best
    }

    fn decide(&mut self, at: usize, upcard: &Upcard) {
        let (hand, standing) = (&upcard.hands[at], self.standing[at]);
        if hand.total < 21 && !upcard.plays_on(at) {
            // The hand has no decision to make, so it needs no cell.
            self.values[at] = standing;
            return;
        }
        let hit = if hand.total < 21 { self.worth(at, Action::Hit, upcard) } else { f64::MIN };
        let mut value = hit.max(standing);
        let otherwise = Some(if hit > standing { Play::Hit } else { Play::Stand });
        let mut cell = Cell { otherwise, ..Cell::default() };
        if hand.size == 2 {
            let legal = upcard.legal(at, None);
            let mut prefers = |action| {
                let worth = self.worth(at, action, upcard);
                let is_better = legal.contains(action) && worth > value;
                value = if is_better { worth } else { value };
                is_better
            };
            cell.double = prefers(Action::Double);
            cell.surrender = prefers(Action::Surrender);
        }
        (self.cells[at], self.values[at]) = (cell, value);
    }

    /// The value of a hit, a double, a surrender or else a stand, with the best play afterwards.
    #[inline]
    pub fn worth(&self, at: usize, action: Action, upcard: &Upcard) -> f64 {
        let (shoe, gone) = (upcard.shoe, upcard.gone(at, self.beside));
        // A natural found by the peek is charged elsewhere, so do not count it again as a bust.
        let may_be_peeked = upcard.rules.peeks() && matches!(upcard.up, 1 | 10);
        let peeked_after = |value: u8| {
            if may_be_peeked { upcard.natural((gone.0.plus(value, 1), gone.1 + 1)) } else { 0.0 }
        };
        let after_a_card = |values: &[f64]| {
            let (mut sum, mut busts) = (0.0, 0.0);
            for value in 1..11 {
                let left = shoe.left(value, gone.0);
                match upcard.hands[at].after(value) {
                    Some(next) => sum += left * values[next],
                    None => busts += left * (1.0 - peeked_after(value)),
                }
            }
            (sum - busts) * shoe.share(gone.1)
        };
        match action {
            Action::Hit => after_a_card(&self.values),
            Action::Double => 2.0 * after_a_card(&self.standing),
            Action::Surrender => {
                let natural = upcard.natural(gone);
                // Early surrender saves half of what a natural takes, whenever that is charged.
                let saved =
                    if upcard.rules.surrender == Surrender::Early { natural / 2.0 } else { 0.0 };
                (natural - 1.0) / 2.0 - natural_costs(upcard) * natural + saved
            }
            _ => self.standing[at],
        }
    }
}

/// A dealer's natural is charged here only if the dealer does not peek.
fn natural_costs(upcard: &Upcard) -> f64 {
    if upcard.rules.peeks() { 0.0 } else { 1.0 }
}

/// The hands that `root` can become, in the order of `hands`.
fn reachable_from(root: usize, hands: &[Node]) -> Vec<usize> {
    let mut is_reached = vec![false; hands.len()];
    is_reached[root] = true;
    let mut reached = Vec::new();
    for at in root..hands.len() {
        if is_reached[at] {
            reached.push(at);
            for next in (1..=10).map_while(|value| hands[at].after(value)) {
                is_reached[next] = true;
            }
        }
    }
    reached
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
            let likelihood = 1 << (2 * hand.cards.count(10) + 60_u8.saturating_sub(6 * hand.size));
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
                chart.exceptions.entry(hand.cards).or_default()[column] = cells[at];
            }
        }
    }
    chart
}
