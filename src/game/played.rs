//! A finished round of either game.

use super::{Bet, Category, baccarat, blackjack};

#[derive(Debug, Clone, Copy)]
pub enum Played {
    Blackjack(blackjack::Round),
    Baccarat(baccarat::Round),
}

impl Played {
    pub fn category(&self, bet: Bet) -> Category {
        match self {
            Self::Blackjack(round) => bet.at_blackjack(round),
            Self::Baccarat(round) => bet.at_baccarat(round),
        }
    }

    pub fn blackjack(&self) -> Option<&blackjack::Round> {
        if let Self::Blackjack(round) = self { Some(round) } else { None }
    }
}
