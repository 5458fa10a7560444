//! When insurance and the side bets win.

use super::BlackjackRound;
use crate::core::Card;
use crate::game::bets::won_if;
use crate::game::{Bet, Category};

impl Bet {
    /// A bet of the other game loses.
    pub fn at_blackjack(self, round: &BlackjackRound) -> Category {
        match self {
            Self::Insurance => won_if(round.dealer_natural()),
            _ => self.at_the_deal(round.opening, round.dealer.first()),
        }
    }

    /// A blackjack side bet, which the player's two cards and the up-card settle.
    pub fn at_the_deal(self, [first, second]: [Card; 2], up: Card) -> Category {
        match self {
            Self::PerfectPairs if first.rank() != second.rank() => Category::Lose,
            Self::PerfectPairs if first == second => Category::Perfect,
            Self::PerfectPairs if first.suit().is_red() == second.suit().is_red() => {
                Category::Colored
            }
            Self::PerfectPairs => Category::Mixed,
            Self::TwentyOnePlusThree => poker_hand([first, second, up]),
            _ => Category::Lose,
        }
    }
}

fn poker_hand(cards: [Card; 3]) -> Category {
    let mut ranks = cards.map(|card| card.rank().number());
    ranks.sort_unstable();
    let flush = cards.iter().all(|card| card.suit() == cards[0].suit());
    let straight = ranks == [ranks[0], ranks[0] + 1, ranks[0] + 2] || ranks == [1, 12, 13];
    match (ranks[0] == ranks[2], straight, flush) {
        (true, _, true) => Category::SuitedTrips,
        (true, _, false) => Category::Trips,
        (false, true, true) => Category::StraightFlush,
        (false, true, false) => Category::Straight,
        (false, false, true) => Category::Flush,
        (false, false, false) => Category::Lose,
    }
}
