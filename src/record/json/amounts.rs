//! Amounts in JSON. A number is read from its digits, and never through a float.

use crate::game::{Amount, Printed};
use serde::de::{self, Deserializer};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::value::RawValue;
use std::borrow::Cow;

/// The text of a JSON string or the digits of a JSON number, and whether it was a number.
pub fn read_spelling<'de, D: Deserializer<'de>>(
    json: D,
) -> Result<(Cow<'de, str>, bool), D::Error> {
    let raw = <&RawValue>::deserialize(json)?.get();
    Ok(match raw.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(text) if text.bytes().any(|byte| byte == b'\\') => {
            (Cow::Owned(serde_json::from_str(raw).map_err(de::Error::custom)?), false)
        }
        Some(text) => (Cow::Borrowed(text), false),
        None => (Cow::Borrowed(raw), true),
    })
}

impl<'de> Deserialize<'de> for Amount {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (text, is_number) = read_spelling(deserializer)?;
        Ok(Self { is_number, ..text.parse().map_err(de::Error::custom)? })
    }
}

impl<'de> Deserialize<'de> for Printed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (text, is_number) = read_spelling(deserializer)?;
        let Self { amount, decimals } = text.parse().map_err(de::Error::custom)?;
        Ok(Self { amount: Amount { is_number, ..amount }, decimals })
    }
}

fn write<S: Serializer>(digits: String, as_number: bool, serializer: S) -> Result<S::Ok, S::Error> {
    if as_number {
        RawValue::from_string(digits).map_err(serde::ser::Error::custom)?.serialize(serializer)
    } else {
        serializer.serialize_str(&digits)
    }
}

impl Serialize for Amount {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        write(self.to_string(), self.is_number, serializer)
    }
}

impl Serialize for Printed {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        write(self.to_string(), self.amount.is_number, serializer)
    }
}
