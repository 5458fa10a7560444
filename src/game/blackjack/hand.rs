//! A blackjack hand.

use crate::core::{Card, Rank};
use crate::game::Face;

/// A hand takes no card once its hard total is 21, so it cannot outgrow this.
const MOST_CARDS: usize = 28;

#[derive(Debug, Clone, Copy)]
pub struct Hand<C = Card> {
    cards: [C; MOST_CARDS],
    len: u8,
    /// The total with every ace as 1.
    hard: u8,
    /// What one ace may add: 10, or 0 if there is none.
    ace_bonus: u8,
    total: u8,
    pub doubled: bool,
}

impl<C: Face> Hand<C> {
    pub const EMPTY: Self = Self {
        cards: [C::FILLER; MOST_CARDS],
        len: 0,
        hard: 0,
        ace_bonus: 0,
        total: 0,
        doubled: false,
    };

    #[inline]
    pub fn of(cards: &[C]) -> Self {
        let mut hand = Self::EMPTY;
        for &card in cards {
            hand.take(card);
        }
        hand
    }

    /// Resets the hand to one card, without the cost of clearing the array.
    #[inline]
    pub(super) fn start_with(&mut self, card: C) {
        (self.len, self.hard, self.ace_bonus, self.doubled) = (0, 0, 0, false);
        self.take(card);
    }

    #[inline]
    pub(super) fn take(&mut self, card: C) {
        self.cards[usize::from(self.len)] = card;
        self.len += 1;
        self.hard += card.value();
        self.ace_bonus |= if card.rank() == Rank::ACE { 10 } else { 0 };
        self.total = self.hard + if self.hard <= 11 { self.ace_bonus } else { 0 };
    }

    #[inline]
    pub fn cards(&self) -> &[C] {
        &self.cards[..usize::from(self.len)]
    }

    #[inline]
    pub fn size(&self) -> usize {
        usize::from(self.len)
    }

    #[inline]
    pub fn first(&self) -> C {
        self.cards[0]
    }

    #[inline]
    pub(super) fn second(&self) -> C {
        self.cards[1]
    }

    /// Whether an ace counts as 11.
    #[inline]
    pub fn is_soft(&self) -> bool {
        self.total != self.hard
    }

    #[inline]
    pub fn total(&self) -> u8 {
        self.total
    }

    #[inline]
    pub fn is_bust(&self) -> bool {
        self.hard > 21
    }

    #[inline]
    pub fn is_two_card_21(&self) -> bool {
        (self.len == 2) & (self.total == 21)
    }

    /// The value of both cards, if the hand is two of equal value.
    #[inline]
    pub fn pair_value(&self) -> Option<u8> {
        let value = self.first().value();
        ((self.len == 2) & (self.hard == 2 * value)).then_some(value)
    }
}
