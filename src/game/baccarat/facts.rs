//! What a record may say about a round besides its cards, and how to work out the true value.

use super::{BaccaratRound, Side, Winner};
use crate::core::RecordedCard;
use crate::game::Unseen;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fact {
    Winner(Winner),
    PlayerTotal(u64),
    BankerTotal(u64),
    Margin(u64),
    Natural(bool),
    PlayerNatural(bool),
    BankerNatural(bool),
    PlayerPair(bool),
    BankerPair(bool),
    PlayerPerfectPair(bool),
    BankerPerfectPair(bool),
}

impl Fact {
    /// The name of the record's field for this fact, and its value.
    pub fn spelt(self) -> (&'static str, String) {
        match self {
            Self::Winner(winner) => ("winner", winner.to_string()),
            Self::PlayerTotal(total) => ("player_total", total.to_string()),
            Self::BankerTotal(total) => ("banker_total", total.to_string()),
            Self::Margin(points) => ("margin", points.to_string()),
            Self::Natural(truth) => ("natural", truth.to_string()),
            Self::PlayerNatural(truth) => ("player_natural", truth.to_string()),
            Self::BankerNatural(truth) => ("banker_natural", truth.to_string()),
            Self::PlayerPair(truth) => ("player_pair", truth.to_string()),
            Self::BankerPair(truth) => ("banker_pair", truth.to_string()),
            Self::PlayerPerfectPair(truth) => ("player_perfect_pair", truth.to_string()),
            Self::BankerPerfectPair(truth) => ("banker_perfect_pair", truth.to_string()),
        }
    }

    /// The true value of this kind of fact in the round.
    pub fn as_in(self, round: &BaccaratRound<RecordedCard>) -> Result<Self, Unseen> {
        let BaccaratRound { player, banker } = round;
        Ok(match self {
            Self::Winner(_) => Self::Winner(round.winner()),
            Self::PlayerTotal(_) => Self::PlayerTotal(player.total().into()),
            Self::BankerTotal(_) => Self::BankerTotal(banker.total().into()),
            Self::Margin(_) => Self::Margin(player.total().abs_diff(banker.total()).into()),
            Self::Natural(_) => Self::Natural(player.is_natural() || banker.is_natural()),
            Self::PlayerNatural(_) => Self::PlayerNatural(player.is_natural()),
            Self::BankerNatural(_) => Self::BankerNatural(banker.is_natural()),
            Self::PlayerPair(_) => Self::PlayerPair(player.known_pair()?),
            Self::BankerPair(_) => Self::BankerPair(banker.known_pair()?),
            Self::PlayerPerfectPair(_) => Self::PlayerPerfectPair(is_perfect_pair(player)?),
            Self::BankerPerfectPair(_) => Self::BankerPerfectPair(is_perfect_pair(banker)?),
        })
    }
}

fn is_perfect_pair(side: &Side<RecordedCard>) -> Result<bool, Unseen> {
    let has_suits = side.cards()[..2].iter().all(|card| card.suit.is_some());
    if side.known_pair()? && !has_suits { Err(Unseen) } else { Ok(side.is_suited_pair()) }
}
