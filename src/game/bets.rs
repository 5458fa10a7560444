//! When each bet wins. A paytable says how much.

use super::baccarat::{self, Side};
use super::{Game, blackjack};
use crate::core::Card;
use std::cmp::Ordering;

keywords! {
    pub enum Bet {
        Insurance = "insurance",
        PerfectPairs = "perfect_pairs",
        TwentyOnePlusThree = "21+3",
        Player = "player",
        Banker = "banker",
        Tie = "tie",
        PlayerPair = "player_pair",
        BankerPair = "banker_pair",
        EitherPair = "either_pair",
        PerfectPair = "perfect_pair",
        PlayerBonus = "player_bonus",
        BankerBonus = "banker_bonus",
    }
}

keywords! {
    /// How a bet ended.
    pub enum Category {
        Lose = "lose",
        Win = "win",
        Push = "push",
        Perfect = "perfect",
        Colored = "colored",
        Mixed = "mixed",
        SuitedTrips = "suited_trips",
        StraightFlush = "straight_flush",
        Trips = "trips",
        Straight = "straight",
        Flush = "flush",
        Natural = "natural",
        By9 = "by_9",
        By8 = "by_8",
        By7 = "by_7",
        By6 = "by_6",
        By5 = "by_5",
        By4 = "by_4",
    }
}

impl Bet {
    pub fn game(self) -> Game {
        if self <= Self::TwentyOnePlusThree { Game::Blackjack } else { Game::Baccarat }
    }

    /// The categories that return something.
    pub fn categories(self) -> &'static [Category] {
        use Category::*;
        match self {
            Self::PerfectPairs => &[Perfect, Colored, Mixed],
            Self::TwentyOnePlusThree => &[SuitedTrips, StraightFlush, Trips, Straight, Flush],
            Self::Player | Self::Banker => &[Win, Push],
            Self::PlayerBonus | Self::BankerBonus => &[Natural, By9, By8, By7, By6, By5, By4, Push],
            _ => &[Win],
        }
    }

    pub fn needs_suits(self) -> bool {
        matches!(self, Self::PerfectPairs | Self::TwentyOnePlusThree | Self::PerfectPair)
    }

    /// A bet of the other game loses.
    pub fn at_blackjack(self, round: &blackjack::Round) -> Category {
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

    pub fn at_baccarat(self, round: &baccarat::Round) -> Category {
        let baccarat::Round { player, banker } = round;
        match self {
            Self::Player => main_bet(player, banker),
            Self::Banker => main_bet(banker, player),
            Self::Tie => won_if(player.total() == banker.total()),
            Self::PlayerPair => won_if(player.is_pair()),
            Self::BankerPair => won_if(banker.is_pair()),
            Self::EitherPair => won_if(player.is_pair() || banker.is_pair()),
            Self::PerfectPair => won_if(player.is_suited_pair() || banker.is_suited_pair()),
            Self::PlayerBonus => bonus(player, banker),
            Self::BankerBonus => bonus(banker, player),
            _ => Category::Lose,
        }
    }
}

fn won_if(won: bool) -> Category {
    if won { Category::Win } else { Category::Lose }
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

fn main_bet(backed: &Side, other: &Side) -> Category {
    match backed.total().cmp(&other.total()) {
        Ordering::Greater => Category::Win,
        Ordering::Equal => Category::Push,
        Ordering::Less => Category::Lose,
    }
}

fn bonus(backed: &Side, other: &Side) -> Category {
    use Category::*;
    match (backed.is_natural(), backed.total().checked_sub(other.total())) {
        (true, Some(0)) => Push,
        (true, Some(_)) => Natural,
        (false, Some(margin @ 4..)) => [By4, By5, By6, By7, By8, By9][usize::from(margin - 4)],
        _ => Lose,
    }
}
