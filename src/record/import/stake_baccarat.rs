//! A round of Stake's baccarat, in the layout that its API describes.
//!
//! No real one has been seen. So whatever does not fit this layout in every way is left unread, and
//! is never held against the casino.

use super::stake::NumberedCard;
use crate::core::RecordedCard;
use crate::game::baccarat::Winner;
use crate::game::{Amount, Bet};
use crate::record::json::lists::Few;
use crate::record::json::opaque::Unread;
use crate::record::{BetName, Bets, Round, Wager};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct BaccaratState {
    player_cards: Few<AnyCard, 3>,
    banker_cards: Few<AnyCard, 3>,
    /// The stake on each bet.
    player: Option<Amount>,
    banker: Option<Amount>,
    tie: Option<Amount>,
    result: Option<Winner>,
    #[serde(rename = "__typename")]
    _type: Option<Unread>,
}

/// The archive numbers its cards, and the API gives their ranks and suits.
#[derive(Deserialize)]
#[serde(untagged)]
enum AnyCard {
    Numbered(NumberedCard),
    Named(RecordedCard),
}

fn cards(Few(cards): Few<AnyCard, 3>) -> Option<Vec<RecordedCard>> {
    let card = |card| match card {
        AnyCard::Numbered(card) => RecordedCard::from(card),
        AnyCard::Named(card) => card,
    };
    (cards.len() >= 2).then(|| cards.into_iter().map(card).collect())
}

impl BaccaratState {
    /// `None` unless the stakes add up to the bet's `amount`, since only that shows what they are.
    pub(super) fn into_round(self, amount: Option<&Amount>) -> Option<Round> {
        let stakes = [(Bet::Player, self.player), (Bet::Banker, self.banker), (Bet::Tie, self.tie)];
        let mut stakes: Vec<(Bet, Amount)> =
            stakes.into_iter().filter_map(|(bet, stake)| Some((bet, stake?))).collect();
        stakes
            .iter()
            .map(|(_, stake)| stake.clone())
            .reduce(|sum, stake| sum.plus(&stake))
            .filter(|sum| amount.is_some_and(|amount| amount.is_same_as(sum)))?;
        // A bet of nothing is a free round, and not three bets.
        if stakes.iter().any(|(_, stake)| !stake.value.is_zero()) {
            stakes.retain(|(_, stake)| !stake.value.is_zero());
        }
        let wager =
            |(bet, stake)| (BetName::Known(bet), Wager { stake: Some(stake), ..Wager::default() });
        Some(Round {
            player: Some(cards(self.player_cards)?),
            banker: Some(cards(self.banker_cards)?),
            bets: Bets::new(stakes.into_iter().map(wager).collect()).ok()?,
            winner: self.result,
            ..Round::default()
        })
    }
}
