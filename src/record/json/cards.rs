//! Cards and actions in JSON: a list, or one text. A card may also be an object with a rank and a suit.

use crate::game::blackjack::Action;
use serde::de::value::MapAccessDeserializer;
use std::str::FromStr;

use super::lists::at_most;
use super::values::{Label, Parsed};
use crate::core::RecordedCard;
use crate::record::grammar::actions::Decisions;
use crate::record::grammar::cards::{Cards, DealerCards, card_of};
use crate::record::limits;
use crate::text::{Invalid, quoted};
use serde::de::{self, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Serialize, Serializer};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CardObject {
    rank: Label,
    suit: Label,
    /// GraphQL adds this to every object.
    #[serde(rename = "__typename")]
    _type: Option<IgnoredAny>,
}

/// One card, in any form that a list of cards may have.
pub fn one_card(text: &str) -> Result<RecordedCard, Invalid> {
    match text.parse::<Cards>()?.0[..] {
        [card] => Ok(card),
        _ => invalid!("{} is not one card; give each card on its own", quoted(text)),
    }
}

struct OneCard;

impl<'de> Visitor<'de> for OneCard {
    expecting!("a card such as \"10C\"" => RecordedCard);

    fn visit_str<E: de::Error>(self, text: &str) -> Result<RecordedCard, E> {
        // Nearly every card has the usual form, which is read without making a list.
        text.parse().or_else(|_| one_card(text)).map_err(E::custom)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<RecordedCard, A::Error> {
        let CardObject { rank, suit, .. } =
            Deserialize::deserialize(MapAccessDeserializer::new(map))?;
        card_of(&rank.0, &suit.0).map_err(de::Error::custom)
    }
}

impl<'de> Deserialize<'de> for RecordedCard {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(OneCard)
    }
}

impl Serialize for RecordedCard {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// Reads a type from one text by its `FromStr`, or from a list by `$from_list`.
macro_rules! text_or_list {
    ($type:ty, |$list:ident| $from_list:expr) => {
        impl<'de> Visitor<'de> for $type {
            expecting!("a list" => Self);

            fn visit_str<E: de::Error>(self, text: &str) -> Result<Self, E> {
                text.parse().map_err(E::custom)
            }

            fn visit_seq<A: SeqAccess<'de>>(self, $list: A) -> Result<Self, A::Error> {
                Ok(Self($from_list))
            }
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.deserialize_any(Self(Vec::new()))
            }
        }
    };
}

text_or_list!(Cards, |list| at_most(limits::LIST_ITEMS, list)?);
text_or_list!(DealerCards, |list| at_most(limits::LIST_ITEMS, list)?);
text_or_list!(Decisions, |list| {
    let items = at_most(limits::LIST_ITEMS, list)?.into_iter();
    items.filter_map(|OneDecision(action)| action).collect()
});

/// `None` for a word such as "deal", which casinos list among the decisions.
struct OneDecision(Option<Action>);

impl FromStr for OneDecision {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        if let Some(at) = Action::WORDS.iter().position(|&word| word == text) {
            return Ok(Self(Some(Action::ALL[at])));
        }
        match text.parse::<Decisions>()?.0[..] {
            [] => Ok(Self(None)),
            [action] => Ok(Self(Some(action))),
            _ => invalid!("{} is not one action; give each on its own", quoted(text)),
        }
    }
}

impl<'de> Deserialize<'de> for OneDecision {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Parsed::read(deserializer, false)
    }
}
