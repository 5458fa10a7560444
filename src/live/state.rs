//! A round as the table shows it, in play or settled.

use super::protocol::{Method, read};

use crate::core::{Commitment, Nonce, RecordedCard};
use crate::game::blackjack::Action;
use crate::game::{Amount, Fraction, Hand, decimal};
use crate::record::{HandRecord, Round, Whole};
use crate::settings::Table;
use crate::text::{Invalid, joined};
use serde::Deserialize;
use serde_json::Value;
use std::fmt::{self, Display};

#[derive(Debug, Clone)]
pub struct RoundState {
    pub is_open: bool,
    pub offers: Vec<Action>,
    /// The round's id exactly as the table gave it, to be sent back.
    pub id: Value,
    pub nonce: Option<Nonce>,
    /// A table that accepts a bad request may answer with an invalid round, such as a negative
    /// stake.
    pub round: Result<Round, Invalid>,
}

#[derive(Deserialize)]
struct Outline {
    open: bool,
    offers: Option<Vec<String>>,
    round: serde_json::Map<String, Value>,
}

impl RoundState {
    pub fn read(method: Method, result: &Value) -> Result<Self, Invalid> {
        let Outline { open, offers, round } = read(method, result)?;
        let Some(id) = round.get("id").filter(|id| !id.is_null()).cloned() else {
            invalid!("the adapter's answer to `{method}` gives a round with no id");
        };
        // Unknown actions can be dropped, since this program never takes them.
        let offers = offers.iter().flatten().filter_map(|offer| offer.parse().ok()).collect();
        let nonce =
            round.get("nonce").and_then(|nonce| read::<Whole>(method, nonce).ok()).map(u64::from);
        // Only the recorder can say what was asked for.
        let round = read(method, &round.into()).map(|round| Round { request: None, ..round });
        Ok(Self { is_open: open, offers, id, nonce, round })
    }

    /// For `current` and `last`, which may have no round to give.
    pub fn read_if_any(method: Method, result: &Value) -> Result<Option<Self>, Invalid> {
        if result.is_null() { Ok(None) } else { Self::read(method, result).map(Some) }
    }

    pub fn valid_round(&self) -> Option<&Round> {
        self.round.as_ref().ok()
    }

    pub fn offers(&self, action: Action) -> bool {
        self.is_open && self.offers.contains(&action)
    }

    /// Whether the round names a commitment, and it is not this one.
    pub fn names_other_commitment(&self, commitment: Option<&Commitment>) -> bool {
        let named = self.valid_round().and_then(|round| round.commitment.as_ref());
        named.is_some() && named != commitment
    }

    pub fn hands(&self) -> &[HandRecord] {
        self.round.as_ref().map_or(&[], Round::hands)
    }

    /// The dealer's cards, or the banker's.
    pub fn house(&self) -> &[RecordedCard] {
        self.round.as_ref().map_or(&[], Round::house)
    }

    /// Whether the round is settled but shows only one dealer card, though the dealer had a hand to
    /// beat. A table may hide its hole card when the player's own cards decide the round.
    pub fn hides_dealer(&self) -> bool {
        let has_stood =
            self.round.as_ref().is_ok_and(|round| !round.actions().contains(&Action::Surrender));
        let mut hands = self.hands().iter().filter_map(hand_of);
        let is_to_beat = hands.any(|hand| hand.total() < 21 && hand.size() < 5);
        !self.is_open && has_stood && is_to_beat && self.house().len() < 2
    }

    pub fn players_cards(&self) -> usize {
        self.hands().iter().map(|hand| hand.cards().len()).sum()
    }
}

/// `None` if there are more cards than any hand can have.
pub fn hand_of(record: &HandRecord) -> Option<Hand<RecordedCard>> {
    (record.cards().len() <= 22).then(|| Hand::of(record.cards()))
}

pub fn payout(round: &Round) -> Option<Fraction> {
    round.payout.as_ref().map(Amount::meant).or_else(|| round.sum_of_payouts())
}

/// The change to the wallet, according to a settled round.
pub fn net(round: &Round, table: &Table) -> Option<Fraction> {
    let lacks_stake = table.game.has_decisions() && round.stake.is_none();
    Some(payout(round).filter(|_| !lacks_stake)? - round.staked(table))
}

/// Such as `9H 2C against 6D, open`.
impl Display for RoundState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Ok(round) = &self.round else { return f.write_str("what is no valid round") };
        let hands = round.hands().iter().map(HandRecord::cards).chain(round.player.as_deref());
        let hands = joined(hands.map(|cards| joined(cards, " ")), " | ");
        write!(f, "{hands} against {}", joined(round.house(), " "))?;
        match payout(round) {
            _ if self.is_open => f.write_str(" (in play)"),
            Some(payout) => write!(f, " (paid {})", decimal(&payout)),
            None => f.write_str(" (over)"),
        }
    }
}
