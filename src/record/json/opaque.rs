//! Values that nothing checks: `OpaqueJson` is kept, and `Unread` is skipped.

use super::errors::{cause, over_limit};
use super::fields::each_key;
use crate::record::limits::{FREE_TEXT_BYTES, NESTING};
use borsh::{BorshDeserialize, BorshSerialize};
use schemars::JsonSchema;
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::value::RawValue;
use std::fmt::{self, Display};

/// Any JSON value that nothing checks, kept as its text.
#[derive(Debug, Clone, PartialEq, Eq, Hash, BorshSerialize, BorshDeserialize, JsonSchema)]
#[schemars(with = "serde_json::Value", description = "Any value. Nothing checks it")]
pub struct OpaqueJson(Box<str>);

impl From<serde_json::Value> for OpaqueJson {
    fn from(value: serde_json::Value) -> Self {
        Self(value.to_string().into())
    }
}

impl OpaqueJson {
    pub fn value(&self) -> serde_json::Value {
        serde_json::from_str(&self.0).unwrap_or_default()
    }
}

impl Display for OpaqueJson {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&serde_json::from_str::<String>(&self.0).unwrap_or_else(|_| self.0.to_string()))
    }
}

impl Serialize for OpaqueJson {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let raw: &RawValue = serde_json::from_str(&self.0).map_err(serde::ser::Error::custom)?;
        raw.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for OpaqueJson {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let raw: Box<str> = Box::<RawValue>::deserialize(deserializer)?.into();
        if raw.len() > FREE_TEXT_BYTES {
            return Err(over_limit("this value", FREE_TEXT_BYTES, "bytes"));
        } else if !raw.starts_with(['{', '[']) {
            return Ok(Self(raw));
        }
        let checked = Unread::default().deserialize(&mut serde_json::Deserializer::from_str(&raw));
        checked.map_err(|error| de::Error::custom(cause(&error)))?;
        Ok(Self(raw.split(['\n', '\r']).map(|line| line.trim_matches([' ', '\t'])).collect()))
    }
}

/// A value that is skipped, but is still refused if it repeats a key or nests too deeply.
/// Readers name such a field `_user_id`, which serde's `camelCase` turns into `userId`.
#[derive(Clone, Copy, Default)]
pub struct Unread {
    depth: usize,
}

impl<'de> DeserializeSeed<'de> for Unread {
    type Value = Self;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self, D::Error> {
        if self.depth > NESTING {
            return Err(over_limit("this value", NESTING, "levels of nesting"));
        }
        deserializer.deserialize_any(Self { depth: self.depth + 1 })
    }
}

impl<'de> Deserialize<'de> for Unread {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        DeserializeSeed::deserialize(Self::default(), deserializer)
    }
}

macro_rules! ignore {
    ($($method:ident($($type:ty)?)),+) => { $(fn $method<E>(self $(, _: $type)?) -> Result<Self, E> { Ok(self) })+ };
}

impl<'de> Visitor<'de> for Unread {
    expecting!("any value" => Self);

    ignore!(
        visit_bool(bool),
        visit_u64(u64),
        visit_i64(i64),
        visit_f64(f64),
        visit_str(&str),
        visit_unit()
    );

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Self, A::Error> {
        while list.next_element_seed(self)?.is_some() {}
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self, A::Error> {
        each_key(map, |_, map| map.next_value_seed(self).map(drop)).map(|()| self)
    }
}
