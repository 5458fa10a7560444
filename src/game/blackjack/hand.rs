//! A blackjack hand.

use crate::core::Card;
use crate::game::Face;

/// A hand takes no card once its hard total is 21, so it cannot outgrow this.
const MOST_CARDS: usize = 28;

#[derive(Debug, Clone, Copy)]
pub struct Hand<C = Card> {
    cards: [C; MOST_CARDS],
    len: u8,
    /// The total with every ace as 1.
    hard: u8,
    has_ace: bool,
    pub doubled: bool,
}

impl<C: Face> Hand<C> {
    pub const EMPTY: Self =
        Self { cards: [C::FILLER; MOST_CARDS], len: 0, hard: 0, has_ace: false, doubled: false };

    #[inline]
    pub fn of(cards: &[C]) -> Self {
        let mut hand = Self::EMPTY;
        for &card in cards {
            hand.take(card);
        }
        hand
    }

    #[inline]
    pub(super) fn take(&mut self, card: C) {
        self.cards[usize::from(self.len)] = card;
        self.len += 1;
        self.hard += card.value();
        self.has_ace |= card.value() == 1;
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
        self.has_ace & (self.hard <= 11)
    }

    #[inline]
    pub fn total(&self) -> u8 {
        self.hard + 10 * u8::from(self.is_soft())
    }

    #[inline]
    pub fn is_bust(&self) -> bool {
        self.hard > 21
    }

    #[inline]
    pub fn is_two_card_21(&self) -> bool {
        (self.len == 2) & self.has_ace & (self.hard == 11)
    }

    /// The value of both cards, if the hand is two of equal value.
    #[inline]
    pub fn pair_value(&self) -> Option<u8> {
        ((self.len == 2) & (self.first().value() == self.second().value()))
            .then_some(self.first().value())
    }
}
