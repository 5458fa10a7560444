//! When each of baccarat's bets wins.

use super::{BaccaratRound, Side};
use crate::game::bets::won_if;
use crate::game::{Bet, Category, Face};
use std::cmp::Ordering;

impl Bet {
    /// A bet of another game loses.
    pub fn at_baccarat<C: Face>(self, round: &BaccaratRound<C>) -> Category {
        let BaccaratRound { player, banker } = round;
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

fn main_bet<C: Face>(backed: &Side<C>, other: &Side<C>) -> Category {
    match backed.total().cmp(&other.total()) {
        Ordering::Greater => Category::Win,
        Ordering::Equal => Category::Push,
        Ordering::Less => Category::Lose,
    }
}

fn bonus<C: Face>(backed: &Side<C>, other: &Side<C>) -> Category {
    use Category::*;
    match (backed.is_natural(), backed.total().checked_sub(other.total())) {
        (true, Some(0)) => Push,
        (true, Some(_)) => Natural,
        (false, Some(margin @ 4..)) => [By4, By5, By6, By7, By8, By9][usize::from(margin - 4)],
        _ => Lose,
    }
}
