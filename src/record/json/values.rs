//! How single values are read from JSON, written to it and described in its schema.

use super::errors::{NEEDS_QUOTES, over_limit};
use crate::core::{Card, ClientSeed, Commitment, Decks, ServerSeed};
use crate::game::baccarat::Winner;
use crate::game::blackjack::Action;
use crate::game::{Bet, Category, Game};
use crate::profile::Setting;
use crate::record::grammar::words::{Ending, Side, Truth};
use crate::record::limits::LABEL_BYTES;
use crate::text::{Invalid, quoted};
use crate::verdict::{Check, Severity, Verdict};
use serde::de::{self, Deserializer, Visitor};
use serde::{Deserialize, Serialize, Serializer};
use std::fmt::{self, Display};
use std::marker::PhantomData;
use std::str::FromStr;

/// A value read from a JSON string by its `FromStr`.
pub struct Text<T>(pub T);

pub struct Parsed<T> {
    /// Whether a JSON number or boolean is accepted as text. Not for a seed: `007` is not `7`.
    scalars: bool,
    value: PhantomData<T>,
}

impl<T: FromStr<Err: Display>> Parsed<T> {
    pub fn read<'de, D: Deserializer<'de>>(deserializer: D, scalars: bool) -> Result<T, D::Error> {
        deserializer.deserialize_any(Self { scalars, value: PhantomData })
    }

    fn scalar<E: de::Error>(self, text: &str) -> Result<T, E> {
        if self.scalars { self.visit_str(text) } else { Err(E::custom(NEEDS_QUOTES)) }
    }
}

impl<T: FromStr<Err: Display>> Visitor<'_> for Parsed<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if self.scalars { "a single value" } else { "text" })
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
        text.parse().map_err(E::custom)
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<T, E> {
        self.scalar(itoa::Buffer::new().format(value))
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<T, E> {
        self.scalar(&value.to_string())
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<T, E> {
        // Above 2⁵³ an f64 has lost digits, and two long ids would become one.
        if value.abs() >= 9e15 && self.scalars {
            return Err(E::custom(
                "this number has too many digits to be read exactly; put it in quotes",
            ));
        }
        self.scalar(&value.to_string())
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<T, E> {
        self.scalar(if value { "true" } else { "false" })
    }
}

impl<'de, T: FromStr<Err: Display>> Deserialize<'de> for Text<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Parsed::read(deserializer, true).map(Self)
    }
}

/// A setting's text as the JSON value that people would write for it.
pub fn typed(text: &str) -> serde_json::Value {
    match (text.parse::<bool>(), text.parse::<u64>()) {
        (Ok(truth), _) => truth.into(),
        (_, Ok(number)) => number.into(),
        _ => text.into(),
    }
}

pub fn settings_in_json(
    settings: impl Iterator<Item = Setting>,
) -> serde_json::Map<String, serde_json::Value> {
    settings.map(|setting| (setting.key.to_string(), typed(&setting.value))).collect()
}

/// Gives a type with `Display` and `FromStr` its JSON form and its schema.
macro_rules! in_json {
    (@read $type:ty, $scalars:expr) => {
        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                $crate::record::Parsed::read(deserializer, $scalars)
            }
        }
    };
    ($type:ty, scalars: $scalars:expr, $schema:tt) => {
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                if $scalars { $crate::record::typed(&self.to_string()).serialize(serializer) } else { serializer.collect_str(self) }
            }
        }

        $crate::record::in_json!(@read $type, $scalars);

        impl schemars::JsonSchema for $type {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($type).into()
            }

            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                schemars::json_schema!($schema)
            }
        }
    };
    ($($keywords:ty),+) => { $($crate::record::in_json!($keywords, scalars: false, { "enum": (<$keywords>::WORDS) });)+ };
}
pub(crate) use in_json;

in_json!(Game, Action, Winner, Bet, Category, Check, Severity, Verdict);
in_json!(ServerSeed, scalars: false, { "type": "string" });
in_json!(ClientSeed, scalars: false, { "type": "string" });
in_json!(Commitment, scalars: false, { "type": "string", "pattern": r"^\s*((0[xX])?([0-9a-fA-F]{64}){1,2}|([-+/_0-9A-Za-z]{43}){1,2}={0,2})\s*$", "description": "64 hex digits, or 128 for SHA-512, or the same in base64" });
in_json!(Decks, scalars: true, { "type": ["integer", "string"], "minimum": 1, "maximum": 8, "pattern": "^([1-8]|infinite)$" });

impl Serialize for Card {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// A whole number from 0 to 2⁶⁴ − 1, in quotes or not.
#[derive(Clone, Copy)]
pub struct Whole(pub u64);

impl From<Whole> for u64 {
    fn from(whole: Whole) -> Self {
        whole.0
    }
}

impl FromStr for Whole {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        if let Ok(number) = text.parse() {
            return Ok(Self(number));
        }
        // A spreadsheet may pad a number, or write it as `7.0`.
        let digits =
            text.trim().split_once('.').filter(|(_, part)| part.bytes().all(|digit| digit == b'0'));
        let number = digits.map_or(text.trim(), |(whole, _)| whole).parse().map(Self);
        number.or_else(|_| {
            invalid!(
                "{} is not a whole number, or is too large; write digits only, such as 12",
                quoted(text)
            )
        })
    }
}

in_json!(@read Whole, true);

in_json!(@read Truth, true);
in_json!(@read Ending, false);
in_json!(@read Side, false);

/// A short name, such as a currency or a phase. Its length is limited as each epoch keeps a copy.
pub struct Label(pub String);

impl From<Label> for String {
    fn from(label: Label) -> Self {
        label.0
    }
}

impl<'de> Deserialize<'de> for Label {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Text::<String>(text) = Text::deserialize(deserializer)?;
        if text.len() > LABEL_BYTES {
            return Err(over_limit("this name", LABEL_BYTES, "bytes"));
        }
        Ok(Self(text))
    }
}
