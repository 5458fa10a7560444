//! A replayed round of any game.

use super::blackjack::Turn;
use super::{BaccaratRound, Bet, BlackjackRound, Category, Hand, Unseen};
use crate::core::RecordedCard;

#[derive(Debug, Clone, Copy)]
#[expect(clippy::large_enum_variant, reason = "a box would cost an allocation for each replay")]
pub enum Played {
    /// The dealer's hand may stop at its last known card.
    Blackjack(BlackjackRound<RecordedCard>),
    Baccarat(BaccaratRound<RecordedCard>),
}

impl Played {
    pub fn category(&self, bet: Bet) -> Result<Category, Unseen> {
        match self {
            Self::Blackjack(round) => round.category(bet),
            Self::Baccarat(round) => round.category(bet),
        }
    }

    pub fn with_sides(&self) -> Option<&BaccaratRound<RecordedCard>> {
        match self {
            Self::Baccarat(round) => Some(round),
            Self::Blackjack(_) => None,
        }
    }

    pub fn cards_used(&self) -> Result<usize, Unseen> {
        match self {
            Self::Baccarat(round) => Ok(round.player.cards().len() + round.banker.cards().len()),
            Self::Blackjack(round) if round.turn != Turn::Over => Err(Unseen),
            Self::Blackjack(round) => {
                Ok(round.hands().iter().map(Hand::size).sum::<usize>() + round.dealer.size())
            }
        }
    }

    /// The round, if it is blackjack.
    pub fn with_hands(&self) -> Option<&BlackjackRound<RecordedCard>> {
        match self {
            Self::Blackjack(round) => Some(round),
            Self::Baccarat(_) => None,
        }
    }
}
