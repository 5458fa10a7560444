//! Shoes and hands as counts of values. Only about 3,000 hands total 21 or less.

use crate::core::Decks;
use crate::game::Composition;
use rustc_hash::FxHashMap;

/// The cards that are gone, and how many they are.
pub type Gone = (Composition, u8);

/// A shoe, as the number of cards of each value, ace first.
#[derive(Debug, Clone, Copy)]
pub struct ValueCounts {
    pub of_value: [f64; 10],
    pub total: f64,
    /// How much a drawn card reduces the counts: 1, or 0 with unlimited decks.
    pub step: f64,
}

impl ValueCounts {
    pub fn of(decks: Decks) -> Self {
        let each = 4 * u16::from(decks.count().unwrap_or(1));
        let shoe = Self::holding(std::array::from_fn(|at| if at == 9 { 4 * each } else { each }));
        Self { step: if decks == Decks::Infinite { 0.0 } else { 1.0 }, ..shoe }
    }

    pub fn holding(counts: [u16; 10]) -> Self {
        let of_value = counts.map(f64::from);
        Self { of_value, total: of_value.iter().sum(), step: 1.0 }
    }

    /// How many cards of a value are left once `gone` are out.
    #[inline]
    pub fn left(&self, value: u8, gone: Composition) -> f64 {
        (self.of_value[usize::from(value - 1)] - self.step * f64::from(gone.count(value))).max(0.0)
    }

    /// The chance that the hole card makes a natural with this up-card.
    #[inline]
    pub fn natural_under(&self, up: u8, gone: Gone) -> f64 {
        if matches!(up, 1 | 10) { self.left(11 - up, gone.0) * self.share(gone.1) } else { 0.0 }
    }

    /// The chance that the next card has one of these values.
    pub fn chance_of(&self, values: impl IntoIterator<Item = u8>, gone: Gone) -> f64 {
        values.into_iter().map(|value| self.left(value, gone.0)).sum::<f64>() * self.share(gone.1)
    }

    /// One over the number of cards left, or 0 if there are none.
    #[inline]
    pub fn share(&self, cards_gone: u8) -> f64 {
        let left = self.total - self.step * f64::from(cards_gone);
        if left > 0.0 { 1.0 / left } else { 0.0 }
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Node {
    pub cards: Composition,
    pub size: u8,
    pub total: u8,
    pub soft: bool,
    /// The index of the hand after one more card of each value, up to the value `room`.
    next: [u16; 10],
    room: u8,
}

impl Node {
    #[inline]
    pub fn after(&self, value: u8) -> Option<usize> {
        (value <= self.room).then(|| usize::from(self.next[usize::from(value - 1)]))
    }
}

/// Every hand, in order of hard total, so that a card always leads to a later one. The first is
/// empty.
pub fn all_hands() -> Vec<Node> {
    let mut by_total: [Vec<(Composition, u8, u8)>; 22] = Default::default();
    by_total[0].push((Composition::default(), 0, 10));
    for hard in 0..21 {
        for at in 0..by_total[hard].len() {
            // Cards are added in falling order, so that each hand is made once.
            let (cards, size, lowest) = by_total[hard][at];
            for value in 1..=lowest.min(21 - hard as u8) {
                by_total[hard + usize::from(value)].push((cards.plus(value, 1), size + 1, value));
            }
        }
    }
    let index: FxHashMap<Composition, u16> =
        by_total.iter().flatten().map(|hand| hand.0).zip(0..).collect();
    let node = |hard: u8, cards: Composition, size: u8| {
        let (soft, room) = (cards.count(1) > 0 && hard <= 11, 21 - hard);
        let next = std::array::from_fn(|at| {
            if at < usize::from(room) { index[&cards.plus(at as u8 + 1, 1)] } else { 0 }
        });
        Node { cards, size, total: hard + 10 * u8::from(soft), soft, next, room }
    };
    (0..)
        .zip(&by_total)
        .flat_map(|(hard, hands)| {
            hands.iter().map(move |&(cards, size, _)| node(hard, cards, size))
        })
        .collect()
}
