//! A profit or a loss.

use crate::game::{Amount, Fraction, Printed};
use crate::record::json::amounts::read_spelling;
use crate::text::Invalid;
use borsh::{BorshDeserialize, BorshSerialize};
use serde::de::{self, Deserializer};
use serde::{Deserialize, Serialize, Serializer};

/// An amount that may be negative.
#[derive(Debug, Clone, PartialEq, Eq, Hash, BorshSerialize, BorshDeserialize)]
pub struct Net {
    is_loss: bool,
    size: Printed,
}

impl Net {
    pub fn of(amount: Amount) -> Self {
        let is_loss = amount.value < Fraction::ZERO;
        let amount = Amount { value: amount.value.abs(), ..amount };
        Self { is_loss, size: Printed { amount, decimals: 0 } }
    }

    /// Reads digits with an optional minus sign.
    pub fn parse(text: &str, is_number: bool) -> Result<Self, Invalid> {
        let digits = text.trim().strip_prefix('-');
        let mut size: Printed = digits.unwrap_or(text).parse()?;
        size.amount.is_number = is_number;
        Ok(Self { is_loss: digits.is_some(), size })
    }

    pub fn is_loss(&self) -> bool {
        self.is_loss && !self.size.amount.value.is_zero()
    }

    pub fn is_zero(&self) -> bool {
        self.size.amount.value.is_zero()
    }

    /// Without its sign.
    pub fn size(&self) -> Printed {
        self.size.clone()
    }

    pub fn plus(&self, other: &Self) -> Self {
        Self::of(self.amount().plus(&other.amount()))
    }

    pub fn into_loss(self) -> Self {
        Self { is_loss: true, ..self }
    }

    /// As written, trailing zeros included.
    pub fn decimals(&self) -> u8 {
        self.size.decimals
    }
    pub fn amount(&self) -> Amount {
        let Amount { value, is_number } = self.size.amount.clone();
        Amount { value: if self.is_loss { -value } else { value }, is_number }
    }

    /// Whether this is `payout - wagered`. Compared as a sum, because a difference of two floats
    /// carries the rounding error of the larger.
    pub fn is_between(&self, wagered: &Amount, payout: &Amount) -> bool {
        let (from, to) = if self.is_loss { (payout, wagered) } else { (wagered, payout) };
        let is_number = from.is_number || self.size.amount.is_number;
        Amount { value: &from.value + &self.size.amount.value, is_number }.is_same_as(to)
    }

    fn signed(&self) -> Printed {
        Printed { amount: self.amount(), decimals: self.size.decimals }
    }
}

impl Serialize for Net {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Serialize::serialize(&self.signed(), serializer)
    }
}

impl<'de> Deserialize<'de> for Net {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (text, is_number) = read_spelling(deserializer)?;
        Self::parse(&text, is_number).map_err(de::Error::custom)
    }
}
