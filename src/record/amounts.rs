//! Amounts in JSON and in the store. A JSON number is read from its digits, and never through a
//! float.

use crate::game::{Amount, Printed, fraction};
use borsh::{BorshDeserialize, BorshSerialize};
use dashu_int::UBig;
use dashu_int::ops::UnsignedAbs;
use serde::de::{self, Deserializer};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::value::RawValue;
use std::borrow::Cow;
use std::io::{self, Read, Write};

/// The text of a JSON string, or the digits of a JSON number, and whether it was the latter.
pub fn spelling(raw: &RawValue) -> Result<(Cow<'_, str>, bool), serde_json::Error> {
    Ok(match raw.get().strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(text) if text.contains('\\') => (Cow::Owned(serde_json::from_str(raw.get())?), false),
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

impl BorshSerialize for Printed {
    fn serialize<W: Write>(&self, writer: &mut W) -> io::Result<()> {
        BorshSerialize::serialize(&(&self.amount, self.decimals), writer)
    }
}

impl BorshDeserialize for Printed {
    fn deserialize_reader<R: Read>(reader: &mut R) -> io::Result<Self> {
        let (amount, decimals) = BorshDeserialize::deserialize_reader(reader)?;
        Ok(Self { amount, decimals })
    }
}

impl BorshSerialize for Amount {
    fn serialize<W: Write>(&self, writer: &mut W) -> io::Result<()> {
        let (above, below) = (self.value.numerator().unsigned_abs(), self.value.denominator());
        match u32::try_from(&above).ok().zip(u32::try_from(below).ok()) {
            Some(small) => BorshSerialize::serialize(&(self.is_number, true, small), writer),
            None => BorshSerialize::serialize(
                &(self.is_number, false, above.to_le_bytes(), below.to_le_bytes()),
                writer,
            ),
        }
    }
}

impl BorshDeserialize for Amount {
    fn deserialize_reader<R: Read>(reader: &mut R) -> io::Result<Self> {
        let (is_number, is_small) = <(bool, bool)>::deserialize_reader(reader)?;
        let mut part = || match is_small {
            true => u32::deserialize_reader(reader).map(UBig::from),
            false => Vec::deserialize_reader(reader).map(|bytes| UBig::from_le_bytes(&bytes)),
        };
        Ok(Self { value: fraction(part()?, part()?), is_number })
    }
}
