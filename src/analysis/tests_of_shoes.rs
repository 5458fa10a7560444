//! Statistical tests of a sequence of shoes. The sums are integers, so the result does not depend
//! on how the work is divided.

use super::statistics::{add_each, chi_square_above, evenness, normal_below};
use crate::core::{Card, Decks};
use schemars::JsonSchema;
use serde::Serialize;

/// Cards are counted at the first eight places, and at up to eight more spread over the shoe.
const PLACES: usize = 16;
/// The first card is compared with this many cards after it.
const NEIGHBOURS: usize = 2;

#[derive(Debug, Clone, Copy, Serialize, JsonSchema)]
pub struct ChiSquare {
    pub chi_square: f64,
    pub df: usize,
    pub p: f64,
}

impl ChiSquare {
    pub fn new(chi_square: f64, df: usize) -> Self {
        Self { chi_square, df, p: chi_square_above(chi_square, df) }
    }
}

#[derive(Debug, Clone)]
pub struct ShoeTests {
    pub shoes: u64,
    card_by_place: Box<[[u64; 52]; PLACES]>,
    /// For each neighbour of the first card, how often it was 0 to 12 ranks higher, modulo 13.
    steps: [[u64; 13]; NEIGHBOURS],
    /// These describe the ranks of the shoes' first cards: the first rank, the last, the sum of the
    /// products of successive ranks, and the number of changes between low and high.
    first: u64,
    last: u64,
    products: u64,
    changes: u64,
}

impl Default for ShoeTests {
    fn default() -> Self {
        Self {
            shoes: 0,
            card_by_place: Box::new([[0; 52]; PLACES]),
            steps: [[0; 13]; NEIGHBOURS],
            first: 0,
            last: 0,
            products: 0,
            changes: 0,
        }
    }
}

impl ShoeTests {
    /// Every shoe of a run must be given to the same depth.
    #[inline]
    pub fn observe(&mut self, shoe: &[Card]) {
        let (top, rest) = shoe.split_at(shoe.len().min(PLACES / 2));
        let (at_top, below) = self.card_by_place.split_at_mut(PLACES / 2);
        for (counts, card) in at_top.iter_mut().zip(top) {
            counts[card.index()] += 1;
        }
        if !rest.is_empty() {
            let spread = rest.iter().rev().step_by((rest.len() / (PLACES / 2)).max(1));
            for (counts, card) in below.iter_mut().zip(spread) {
                counts[card.index()] += 1;
            }
        }
        // A scheme's only digest may give no card at all, and such a shoe still uses its nonce.
        let rank = shoe.first().map_or(0, |card| card.rank().number());
        for (counts, card) in self.steps.iter_mut().zip(shoe.get(1..).unwrap_or_default()) {
            counts[usize::from((13 + card.rank().number() - rank) % 13)] += 1;
        }
        self.append_ranks(rank.into(), rank.into(), 1);
    }

    #[inline]
    fn append_ranks(&mut self, first: u64, last: u64, shoes: u64) {
        if self.shoes == 0 {
            self.first = first;
        } else {
            self.products += self.last * first;
            self.changes += u64::from((self.last > 7) != (first > 7));
        }
        (self.last, self.shoes) = (last, self.shoes + shoes);
    }

    /// Appends the shoes that come next.
    pub fn merge(&mut self, next: &Self) {
        if next.shoes > 0 {
            self.append_ranks(next.first, next.last, next.shoes);
        }
        self.products += next.products;
        self.changes += next.changes;
        add_each(self.steps.as_flattened_mut(), next.steps.into_iter().flatten());
        add_each(self.card_by_place.as_flattened_mut(), next.card_by_place.into_iter().flatten());
    }

    /// How often each rank came first, ace to king.
    pub fn first_ranks(&self) -> [u64; 13] {
        std::array::from_fn(|rank| self.card_by_place[0][4 * rank..][..4].iter().sum())
    }

    pub fn first_card(&self) -> ChiSquare {
        ChiSquare::new(evenness(&self.first_ranks()), 12)
    }

    pub fn card_by_place(&self) -> ChiSquare {
        let seen =
            || self.card_by_place.iter().filter(|counts| counts.iter().any(|&count| count > 0));
        ChiSquare::new(seen().map(|counts| evenness(counts)).sum(), 51 * seen().count())
    }

    /// A shuffle can put every card in every place equally often, and still keep some together.
    /// `None` if only first cards were seen.
    pub fn neighbours(&self, decks: Decks) -> Option<ChiSquare> {
        let of_rank = decks.count().map(|decks| 4.0 * f64::from(decks));
        let same = of_rank.map_or(1.0 / 13.0, |cards| (cards - 1.0) / (13.0 * cards - 1.0));
        let mut chi_square = 0.0;
        for counts in &self.steps {
            let shoes = Some(counts.iter().sum::<u64>()).filter(|&shoes| shoes > 0)?;
            for (step, &count) in counts.iter().enumerate() {
                let expected = shoes as f64 * if step == 0 { same } else { (1.0 - same) / 12.0 };
                chi_square += (count as f64 - expected).powi(2) / expected;
            }
        }
        Some(ChiSquare::new(chi_square, 12 * NEIGHBOURS))
    }

    /// The correlation `r₁` of each first card's rank with the next, and its z.
    pub fn serial(&self) -> (f64, f64) {
        let ranks = (1_u64..).zip(self.first_ranks());
        let moment = |power| ranks.clone().map(|(rank, n)| rank.pow(power) * n).sum::<u64>() as f64;
        let (n, sum) = (self.shoes as f64, moment(1));
        let (mean, ends) = (sum / n, (self.first + self.last) as f64);
        let spread = moment(2) - sum * mean;
        let together = self.products as f64 - mean * (2.0 * sum - ends) + (n - 1.0) * mean * mean;
        let r1 = if spread > 0.0 { together / spread } else { 0.0 };
        (r1, r1 * n.sqrt())
    }

    /// The z and the two-sided p of the number of runs of first cards above 7, or not.
    pub fn runs(&self) -> (f64, f64) {
        let (n, high) = (self.shoes as f64, self.first_ranks()[7..].iter().sum::<u64>() as f64);
        let mixed = 2.0 * high * (n - high);
        let variance = mixed * (mixed - n) / (n * n * (n - 1.0));
        let z =
            if variance > 0.0 { (self.changes as f64 - mixed / n) / variance.sqrt() } else { 0.0 };
        (z, 2.0 * normal_below(-z.abs()))
    }
}
