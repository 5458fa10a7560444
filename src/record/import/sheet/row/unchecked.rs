//! A row that has money but no cards to check.

use super::Entry;
use crate::game::{Fraction, Game};
use crate::record::UncheckedBet;
use crate::record::schema::unchecked::game_label;

impl Entry {
    /// Whether the row is a bet of its own. A subtotal has amounts too, but names no game and no result.
    pub fn is_bet_without_nonce(&self) -> bool {
        let round = &self.flat.round;
        let is_described =
            self.other_game.is_some() || self.flat.header.game.is_some() || round.result.is_some();
        is_described
            && round.nonce.is_none()
            && round.stake.is_some()
            && round.bets.is_none()
            && self.faults.is_empty()
    }

    /// `game` is that of the row's table.
    pub fn unchecked_bet(&self, game: Option<Game>) -> UncheckedBet {
        let row = &self.flat.round;
        let own_game = self.flat.header.game.or(game).unwrap_or(Game::Blackjack);
        let wagered = row.wagered.clone().or(row.stake.clone());
        let by_profit = || Some(wagered.as_ref()?.plus(&row.net.as_ref()?.amount()));
        let payout = row.payout.clone().or_else(by_profit);
        UncheckedBet {
            account: self.flat.header.account.clone(),
            id: row.reference().cloned(),
            time: row.time.clone(),
            game: Some(game_label(self.other_game.as_deref().unwrap_or(own_game.word()))),
            live_dealer: None,
            currency: row.currency.clone(),
            payout: payout.filter(|payout| payout.value >= Fraction::ZERO),
            value: row.value.as_deref().cloned(),
            wagered,
        }
    }
}
