//! The bets, and the ways in which they end. Each game says when they win, and a paytable how much.

use super::Game;
use crate::verdict::Check;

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
        match self {
            Self::Insurance | Self::PerfectPairs | Self::TwentyOnePlusThree => Game::Blackjack,
            Self::Player
            | Self::Banker
            | Self::Tie
            | Self::PlayerPair
            | Self::BankerPair
            | Self::EitherPair
            | Self::PerfectPair
            | Self::PlayerBonus
            | Self::BankerBonus => Game::Baccarat,
        }
    }

    /// The categories that pay something back.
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

    /// The rule under which an audit reports the bet.
    pub fn rule(self) -> Check {
        match (self.game(), self) {
            (Game::Blackjack, Self::Insurance) => Check::Insurance,
            (Game::Blackjack, Self::PerfectPairs) => Check::PerfectPairs,
            (Game::Blackjack, _) => Check::TwentyOnePlusThree,
            (Game::Baccarat, _) => Check::BaccaratBets,
        }
    }

    pub fn is_side_bet(self) -> bool {
        !matches!(self, Self::Insurance | Self::Player | Self::Banker)
    }

    pub fn needs_suits(self) -> bool {
        matches!(self, Self::PerfectPairs | Self::TwentyOnePlusThree | Self::PerfectPair)
    }
}

pub(super) fn won_if(won: bool) -> Category {
    if won { Category::Win } else { Category::Lose }
}
