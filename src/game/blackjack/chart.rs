//! Blackjack strategies, as charts.

use super::{Action, Actions, BlackjackRound, Rules, Surrender, Turn};
use borsh::{BorshDeserialize, BorshSerialize};
use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};

/// How many cards of each value a hand or a shoe contains, packed six bits to a value.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default, BorshSerialize, BorshDeserialize,
)]
pub struct Composition(u64);

impl Hash for Composition {
    /// Mixes the high bits (the tens) into the low, or a multiplying hash would hardly use them.
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64(self.0 ^ self.0 >> 27);
    }
}

impl Composition {
    pub fn of(values: impl IntoIterator<Item = u8>) -> Self {
        values.into_iter().fold(Self::default(), |counts, value| counts.plus(value, 1))
    }

    #[inline]
    pub fn plus(self, value: u8, copies: u8) -> Self {
        Self(self.0 + (u64::from(copies) << (6 * (value - 1))))
    }

    #[inline]
    pub fn with(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }

    #[inline]
    pub fn count(self, value: u8) -> u8 {
        (self.0 >> (6 * (value - 1)) & 63) as u8
    }

    pub fn size(self) -> u8 {
        (1..=10).map(|value| self.count(value)).sum()
    }

    /// Highest first.
    pub fn values(self) -> impl Iterator<Item = u8> {
        (1..=10).rev().flat_map(move |value| std::iter::repeat_n(value, self.count(value).into()))
    }
}

/// What to do where a cell's preferences are not allowed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Play {
    Hit,
    Stand,
}

/// A hand's preferences against one up-card, in the order of the fields. The first that is allowed
/// is taken.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub struct Cell {
    pub surrender: bool,
    pub split: bool,
    pub double: bool,
    /// `None` leaves the rest to the row of the hand's total.
    pub otherwise: Option<Play>,
}

impl Cell {
    #[inline]
    pub fn choose(self, legal: Actions) -> Action {
        let wanted = |action, preferred: bool| preferred & legal.contains(action);
        if wanted(Action::Surrender, self.surrender) {
            Action::Surrender
        } else if wanted(Action::Split, self.split) {
            Action::Split
        } else if wanted(Action::Double, self.double) {
            Action::Double
        } else if wanted(Action::Hit, self.otherwise == Some(Play::Hit)) {
            Action::Hit
        } else {
            Action::Stand
        }
    }

    /// This cell's preferences, then those of a more general one.
    #[inline]
    pub fn before(self, general: Self) -> Self {
        if self.otherwise.is_some() {
            return self;
        }
        // A hand that should be split does not surrender just because of its total.
        let surrender = self.surrender | (general.surrender & !self.split);
        Self { surrender, split: self.split, double: self.double | general.double, ..general }
    }
}

/// One cell for each up-card, ace first.
pub(super) type ChartRow = [Cell; 10];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Chart {
    /// Indexed by hard (0) or soft (1), then by total.
    pub totals: [[ChartRow; 22]; 2],
    /// Indexed by the paired card's value less one. These rows apply if the pair may be split.
    pub pairs: [ChartRow; 10],
    /// Exact hands, which take the place of their total's row.
    pub exceptions: BTreeMap<Composition, ChartRow>,
}

impl Chart {
    /// A chart that always stands.
    pub fn blank() -> Self {
        let stand = Cell { otherwise: Some(Play::Stand), ..Cell::default() };
        Self {
            totals: [[[stand; 10]; 22]; 2],
            pairs: Default::default(),
            exceptions: BTreeMap::new(),
        }
    }

    /// The usual multi-deck chart, adapted to the table's rules.
    pub fn basic(rules: &Rules) -> Self {
        let mut chart = Self::blank();
        for up in 1..=10 {
            // The ace is the strongest up-card, so it counts as 11 here.
            let (column, up) = (usize::from(up - 1), if up == 1 { 11 } else { up });
            for total in 4..=20 {
                chart.totals[0][usize::from(total)][column] = basic_hard(total, up, rules);
            }
            for total in 12..=20 {
                chart.totals[1][usize::from(total)][column] = basic_soft(total, up, rules);
            }
            for value in 1..=10 {
                chart.pairs[usize::from(value - 1)][column] = basic_pair(value, up, rules);
            }
        }
        chart
    }

    /// `pair` is the value of a pair that may be split. `cards` is only called if the chart has
    /// exceptions.
    #[inline(always)]
    pub fn cell(
        &self,
        total: u8,
        soft: bool,
        pair: Option<u8>,
        up: u8,
        cards: impl FnOnce() -> Composition,
    ) -> Cell {
        let column = usize::from(up - 1);
        let mut cell = self.totals[usize::from(soft)][usize::from(total)][column];
        if !self.exceptions.is_empty()
            && let Some(row) = self.exceptions.get(&cards())
        {
            cell = row[column].before(cell);
        }
        pair.map_or(cell, |value| self.pairs[usize::from(value - 1)][column].before(cell))
    }

    /// The chart's decision in a round that is waiting for one. A chart never takes insurance.
    #[inline(always)]
    pub fn choose(&self, round: &BlackjackRound, rules: &Rules) -> Action {
        if round.turn == Turn::Insurance {
            return Action::NoInsurance;
        }
        let (hand, legal) = (round.hand(), round.legal(rules));
        let pair = legal.contains(Action::Split).then(|| hand.first().value());
        let cards = || Composition::of(hand.cards().iter().map(|card| card.value()));
        self.cell(hand.total(), hand.is_soft(), pair, round.dealer.first().value(), cards)
            .choose(legal)
    }
}

fn hit_unless(stand: bool) -> Option<Play> {
    Some(if stand { Play::Stand } else { Play::Hit })
}

fn basic_hard(total: u8, up: u8, rules: &Rules) -> Cell {
    let ace_hits = up == 11 && rules.dealer_hits_soft_17;
    let double = match total {
        9 => (3..=6).contains(&up),
        10 => up <= 9,
        11 => up <= 9 || (rules.peeks() && (up == 10 || ace_hits)),
        _ => false,
    };
    let surrender = matches!((total, up), (16, 9..) | (15, 10))
        || (ace_hits && matches!(total, 15 | 17))
        || (rules.surrender == Surrender::Early
            && matches!((total, up), (5..=7 | 12..=17, 11) | (14, 10)));
    let stand = matches!((total, up), (17.., _) | (13.., ..=6) | (12, 4..=6));
    Cell { surrender, split: false, double, otherwise: hit_unless(stand) }
}

fn basic_soft(total: u8, up: u8, rules: &Rules) -> Cell {
    let double = matches!((total, up), (13..=14, 5..=6) | (15..=16, 4..=6) | (17..=18, 3..=6))
        || (rules.dealer_hits_soft_17 && matches!((total, up), (18, 2) | (19, 6)));
    let stand = matches!((total, up), (19.., _) | (18, ..=8));
    Cell { double, otherwise: hit_unless(stand), ..Cell::default() }
}

fn basic_pair(value: u8, up: u8, rules: &Rules) -> Cell {
    let is_early_surrender =
        matches!((value, up), (8, 10..)) || (rules.dealer_hits_soft_17 && (value, up) == (2, 11));
    if rules.surrender == Surrender::Early && is_early_surrender {
        return Cell { surrender: true, ..Cell::default() };
    }
    if !rules.peeks() && matches!((value, up), (8, 10..) | (1, 11)) {
        return Cell { otherwise: Some(Play::Hit), ..Cell::default() };
    }
    let split = matches!(
        (value, up),
        (1 | 8, _) | (2 | 3, 4..=7) | (6, 3..=6) | (7, ..=7) | (9, ..=6 | 8 | 9)
    ) || (rules.double_after_split
        && matches!((value, up), (2 | 3, ..=3) | (4, 5..=6) | (6, 2)));
    let surrender = rules.dealer_hits_soft_17 && (value, up) == (8, 11);
    Cell { surrender, split, ..Cell::default() }
}
