//! A profit or a loss.

use super::amounts::spelling;
use crate::game::{Amount, Fraction, Printed};
use borsh::{BorshDeserialize, BorshSerialize};
use serde::de::{self, Deserializer};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::value::RawValue;

/// An amount that may be negative.
#[derive(Debug, Clone, PartialEq, Eq, Hash, BorshSerialize, BorshDeserialize)]
pub struct Net {
    is_loss: bool,
    size: Amount,
}

impl Net {
    pub fn amount(&self) -> Amount {
        let value = if self.is_loss { -&self.size.value } else { self.size.value.clone() };
        Amount { value, ..self.size }
    }

    /// A difference of doubles carries the noise of the larger of them.
    pub fn is_between(&self, wagered: &Amount, payout: &Amount) -> bool {
        let (from, to) = if self.is_loss { (payout, wagered) } else { (wagered, payout) };
        let is_number = from.is_number || self.size.is_number;
        Amount { value: &from.value + &self.size.value, is_number }.is_same_as(to)
    }

    /// A spreadsheet saves what it shows, which is two decimals or more.
    pub fn may_be_rounded_from(&self, exact: &Fraction) -> bool {
        let written = self.size.to_string().split_once('.').map_or(0, |(_, part)| part.len());
        let decimals = written.clamp(2, u8::MAX.into()) as u8;
        Printed { amount: self.amount(), decimals }.is_near(exact)
    }
}

impl Serialize for Net {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Serialize::serialize(&self.amount(), serializer)
    }
}

impl<'de> Deserialize<'de> for Net {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let raw = <&RawValue>::deserialize(deserializer)?;
        let (text, is_number) = spelling(raw).map_err(de::Error::custom)?;
        let digits = text.trim().strip_prefix('-');
        let size = digits.unwrap_or(&text).parse().map_err(de::Error::custom)?;
        Ok(Self { is_loss: digits.is_some(), size: Amount { is_number, ..size } })
    }
}
