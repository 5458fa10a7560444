//! Amounts in JSON. A number is read from its digits, and never through a float.

use crate::game::{Amount, Printed};
use serde::de::{self, Deserializer};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::value::RawValue;
use std::borrow::Cow;

/// The text of a JSON string, or the digits of a JSON number, and whether it was the latter.
pub fn spelling(raw: &RawValue) -> Result<(Cow<'_, str>, bool), serde_json::Error> {
    Ok(match raw.get().strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(text) if text.bytes().any(|byte| byte == b'\\') => {
            (Cow::Owned(serde_json::from_str(raw.get())?), false)
        }
        Some(text) => (Cow::Borrowed(text), false),
        None => (Cow::Borrowed(raw.get()), true),
    })
}

impl<'de> Deserialize<'de> for Amount {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let raw = <&RawValue>::deserialize(deserializer)?;
        let (text, is_number) = spelling(raw).map_err(de::Error::custom)?;
        Ok(Self { is_number, ..text.parse().map_err(de::Error::custom)? })
    }
}

impl<'de> Deserialize<'de> for Printed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let raw = <&RawValue>::deserialize(deserializer)?;
        let (text, is_number) = spelling(raw).map_err(de::Error::custom)?;
        let mut printed: Self = text.parse().map_err(de::Error::custom)?;
        printed.amount.is_number = is_number;
        Ok(printed)
    }
}

fn write_digits<S: Serializer>(
    digits: String,
    as_number: bool,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    if as_number {
        RawValue::from_string(digits).map_err(serde::ser::Error::custom)?.serialize(serializer)
    } else {
        serializer.serialize_str(&digits)
    }
}

impl Serialize for Amount {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        write_digits(self.to_string(), self.is_number, serializer)
    }
}

impl Serialize for Printed {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        write_digits(self.to_string(), self.amount.is_number, serializer)
    }
}
