//! A finished round of either game.

use super::{BaccaratRound, Bet, BlackjackRound, Category};

#[derive(Debug, Clone, Copy)]
pub enum Played {
    Blackjack(BlackjackRound),
    Baccarat(BaccaratRound),
}

impl Played {
    pub fn category(&self, bet: Bet) -> Category {
        match self {
            Self::Blackjack(round) => bet.at_blackjack(round),
            Self::Baccarat(round) => bet.at_baccarat(round),
        }
    }

    pub fn blackjack(&self) -> Option<&BlackjackRound> {
        if let Self::Blackjack(round) = self { Some(round) } else { None }
    }
}
