//! The hands that tests wait for.

use super::attempt::{Attempt, TrialResult, passed_if};
use crate::core::Rank;
use crate::game::blackjack::Action;
use crate::live::probe::client::TableClient;
use crate::live::state::{RoundState, hand_of};
use crate::profile::Key;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum HandNeeded {
    Open,
    /// A hand that a hit cannot bust.
    Low,
    /// A hand that a hit is likely to bust.
    Stiff,
    Double,
    /// A pair other than aces, since split aces allow no further decision.
    Pair,
    Insure,
}

impl HandNeeded {
    pub fn action(self) -> Action {
        match self {
            Self::Open | Self::Low | Self::Stiff => Action::Hit,
            Self::Double => Action::Double,
            Self::Pair => Action::Split,
            Self::Insure => Action::NoInsurance,
        }
    }

    /// The setting by which a table can lack the action altogether.
    pub fn rule(self) -> Option<Key> {
        match self {
            Self::Pair => Some(Key::MaxHands),
            Self::Insure => Some(Key::Insurance),
            Self::Open | Self::Low | Self::Stiff | Self::Double => None,
        }
    }

    pub fn is_met_by(self, state: &RoundState) -> bool {
        let Some(hand) = state.hands().first().and_then(hand_of) else { return false };
        let cards_fit = match self {
            Self::Open | Self::Double => state.offers(Action::Stand),
            Self::Low => hand.total() <= 11 || (hand.is_soft() && hand.total() <= 17),
            Self::Stiff => hand.total() >= 15 && !hand.is_soft() && state.offers(Action::Stand),
            Self::Pair => hand.first().rank != Rank::ACE,
            Self::Insure => true,
        };
        cards_fit && state.offers(self.action())
    }

    /// Whether any table that has the action would offer it here.
    pub fn is_due_to(self, state: &RoundState) -> bool {
        let Some(hand) = state.hands().first().and_then(hand_of) else { return false };
        let shows_ace = state.house().first().is_some_and(|up| up.rank == Rank::ACE);
        match (self, hand.cards()) {
            (Self::Insure, _) => shows_ace && !hand.is_two_card_21(),
            (Self::Pair, [one, other]) => {
                !shows_ace && one.rank == other.rank && one.rank != Rank::ACE
            }
            (Self::Double, _) => !shows_ace && (10..=11).contains(&hand.total()),
            _ => false,
        }
    }
}

/// Reaches the deepest state of a round, so that its answers can be searched for hidden cards.
pub fn double_after_split(client: &mut TableClient, hand: &RoundState, _: Attempt) -> TrialResult {
    let split = client.act(hand, Action::Split)?;
    if !split.offers(Action::Double) {
        return passed_if(split.is_open && !client.live.table.rules.double_after_split);
    }
    passed_if(client.act(&split, Action::Double)?.is_open)
}
