//! Blackjack hands in each form in which people write them.

use crate::core::RecordedCard;
use crate::game::Amount;
use crate::game::blackjack::Action;
use crate::record::grammar::cards::hands_in;
use crate::record::json::fields::ObjectOf;
use crate::record::json::lists::at_most;
use crate::record::{Cards, Decisions, Ending, Truth};
use crate::record::{Fields, Reported, Whole, limits};
use crate::text::Invalid;
use serde::Deserialize;
use serde::de::{self, Deserializer, MapAccess, SeqAccess, Visitor};
use std::str::FromStr;

packed_record! {
    /// One of the player's blackjack hands.
    pub struct HandRecord where validate_hand {
        cards: Vec<RecordedCard> as Cards,
        doubled: bool as Truth,
        /// All that the hand returned, its double included.
        payout: Amount,
        /// The hand's own decisions, after any split, for records that do not give the order of play.
        actions: Vec<Action> as Decisions,
        /// The hand's bet before any double.
        stake: Amount,
        /// What that bet alone returned.
        base_payout: Amount,
        total: u64 as Whole,
        result: Reported as Ending,
    }
}

impl HandRecord {
    pub fn cards(&self) -> &[RecordedCard] {
        self.cards.as_deref().unwrap_or_default()
    }
}

fn validate_hand(hand: &HandRecord) -> Result<(), Invalid> {
    if hand.cards().is_empty() {
        invalid!("a hand has no cards; add them, or remove the hand");
    }
    Ok(())
}

/// A list of hands, or one text with `|` or `/` between them. A hand is an object, or just its cards.
pub struct Hands(pub Vec<HandRecord>);

impl FromStr for Hands {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        if text.trim().is_empty() {
            invalid!(
                "the hands are blank; give their cards. If PowerShell saved this, use ConvertTo-Json -Depth 10"
            );
        }
        let hands = hands_in(text)?;
        if hands.len() > limits::HANDS {
            invalid!(
                "this round is over the limit of {} hands; separate hands only where you split",
                limits::HANDS
            );
        }
        let hand = |cards| Ok(AnyHand::of(Cards(cards))?.0);
        hands.into_iter().map(hand).collect::<Result<_, _>>().map(Self)
    }
}

struct AnyHand(HandRecord);

impl AnyHand {
    fn of(Cards(cards): Cards) -> Result<Self, Invalid> {
        let hand = HandRecord { cards: Some(cards), ..HandRecord::default() };
        hand.validate().map(|()| Self(hand))
    }
}

impl<'de> Deserialize<'de> for AnyHand {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self(HandRecord::default()))
    }
}

impl<'de> Visitor<'de> for AnyHand {
    expecting!("a hand such as {\"cards\": [\"7H\", \"9H\"]}" => Self);

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self, A::Error> {
        ObjectOf::default().visit_map(map).map(Self)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Self, A::Error> {
        Self::of(Cards(Vec::new()).visit_seq(list)?).map_err(de::Error::custom)
    }
}

impl<'de> Deserialize<'de> for Hands {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Hands {
    expecting!("a list of hands" => Self);

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self, E> {
        text.parse().map_err(E::custom)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Self, A::Error> {
        Ok(Self(at_most(limits::HANDS, list)?.into_iter().map(|AnyHand(hand)| hand).collect()))
    }
}
