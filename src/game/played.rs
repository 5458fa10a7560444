//! A replayed round of any game.

use super::{BaccaratRound, Bet, BlackjackRound, Category};
use crate::core::Seen;

/// The answer turns on a card or a suit that nobody has shown.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Unseen;

#[derive(Debug, Clone, Copy)]
#[expect(clippy::large_enum_variant, reason = "a box would cost an allocation for each replay")]
pub enum Played {
    /// The dealer's hand may stop at its last known card.
    Blackjack(BlackjackRound<Seen>),
    Baccarat(BaccaratRound<Seen>),
}

impl Played {
    pub fn category(&self, bet: Bet) -> Result<Category, Unseen> {
        match self {
            Self::Blackjack(round) => round.category(bet),
            Self::Baccarat(round) => round.category(bet),
        }
    }

    /// The round, if its game has hands that are staked and played.
    pub fn with_hands(&self) -> Option<&BlackjackRound<Seen>> {
        match self {
            Self::Blackjack(round) => Some(round),
            Self::Baccarat(_) => None,
        }
    }
}
