//! How a round and its parts become the bytes of the store.

use crate::core::{ClientSeed, Commitment, Rank, RecordedCard, Suit};
use crate::game::baccarat::Winner;
use crate::game::blackjack::Action;
use crate::game::{Amount, Bet, Category, Fraction, Game, Printed, fraction};
use crate::record::{ProfitStyle, Reported, Source, Time};
use borsh::{BorshDeserialize, BorshSerialize};
use dashu_int::{IBig, UBig};
use jiff::civil::DateTime;
use jiff::{SignedDuration, Timestamp};
use std::io::{self, ErrorKind, Read, Write};

/// A [`record`] that can be packed. Most fields are absent, so only those that are present are
/// written, each after a one-byte tag.
macro_rules! packed_record {
    (
        $(#[doc = $doc:literal])* pub struct $name:ident $(where $validate:path)? {
            $($(#[doc = $about:literal])* $field:ident: $type:ty $(as $lenient:ty)?,)+
        }
    ) => {
        record! {
            $(#[doc = $doc])* pub struct $name $(where $validate)? {
                $($(#[doc = $about])* $field: $type $(as $lenient)?,)+
            }
        }

        const _: () = {
            use borsh::{BorshDeserialize, BorshSerialize};
            use std::io::{Read, Result, Write};

            #[derive(BorshSerialize, BorshDeserialize)]
            #[allow(non_camel_case_types)]
            enum Field { End, $($field),+ }

            impl $name {
                /// Fills an empty record in place, because a record is too large to move cheaply.
                pub(crate) fn unpack(&mut self, bytes: &mut impl Read) -> Result<()> {
                    loop {
                        match Field::deserialize_reader(bytes)? {
                            Field::End => return Ok(()),
                            $(Field::$field => self.$field = Some(BorshDeserialize::deserialize_reader(bytes)?),)+
                        }
                    }
                }
            }

            impl BorshSerialize for $name {
                fn serialize<W: Write>(&self, bytes: &mut W) -> Result<()> {
                    $(if let Some(value) = &self.$field {
                        BorshSerialize::serialize(&(Field::$field as u8, value), bytes)?;
                    })+
                    BorshSerialize::serialize(&Field::End, bytes)
                }
            }

            impl BorshDeserialize for $name {
                fn deserialize_reader<R: Read>(bytes: &mut R) -> Result<Self> {
                    let mut record = Self::default();
                    record.unpack(bytes)?;
                    Ok(record)
                }
            }
        };
    };
}

/// Packs a type by converting it to a simpler one.
macro_rules! packed {
    ($type:ty as $simple:ty, $pack:expr, $unpack:expr) => {
        impl BorshSerialize for $type {
            #[inline]
            fn serialize<W: Write>(&self, bytes: &mut W) -> io::Result<()> {
                let pack: fn(&Self) -> $simple = $pack;
                pack(self).serialize(bytes)
            }
        }

        impl BorshDeserialize for $type {
            #[inline]
            fn deserialize_reader<R: Read>(bytes: &mut R) -> io::Result<Self> {
                let unpack: fn($simple) -> Option<Self> = $unpack;
                unpack(BorshDeserialize::deserialize_reader(bytes)?).ok_or(ErrorKind::InvalidData.into())
            }
        }
    };
    (keywords $($type:ty),+) => { $(packed!($type as u8, |word| *word as u8, |at| Self::ALL.get(usize::from(at)).copied());)+ };
}

packed!(keywords Action, Bet, Game, Category, Reported, Winner, Source, ProfitStyle);
packed!(ClientSeed as String, |seed| seed.text().into(), |text| text.parse().ok());
packed!(Commitment as Vec<u8>, |commitment| commitment.bytes().to_vec(), |bytes| {
    Commitment::from_bytes(&bytes)
});
packed!(
    RecordedCard as u8,
    |seen| u8::from(seen.is_any_ten) << 7
        | seen.rank.number() << 3
        | seen.suit.map_or(4, |suit| suit as u8),
    |byte| {
        let suit = Suit::ALL.get(usize::from(byte & 7)).copied();
        Some(RecordedCard { rank: Rank::new(byte >> 3 & 15)?, suit, is_any_ten: byte >> 7 == 1 })
    }
);
packed!(Printed as (Amount, u8), |printed| (printed.amount.clone(), printed.decimals), |parts| {
    Some(Printed { amount: parts.0, decimals: parts.1 })
});

packed!(Amount as (Fraction, bool), |amount| (amount.value.clone(), amount.is_number), |parts| {
    Some(Amount { value: parts.0, is_number: parts.1 })
});

/// A fraction is packed in the smallest of these forms that fits it.
#[derive(BorshSerialize, BorshDeserialize)]
enum PackedFraction {
    Small(i16, u16),
    Words(i64, u64),
    Big(Box<(Vec<u8>, Vec<u8>)>),
}

packed!(
    Fraction as PackedFraction,
    |value| match value.words() {
        Some((above, below)) => match (above.try_into(), below.try_into()) {
            (Ok(above), Ok(below)) => PackedFraction::Small(above, below),
            _ => PackedFraction::Words(above as i64, below as u64),
        },
        None => {
            let (above, below) = value.in_lowest_terms().into_parts();
            PackedFraction::Big(Box::new((above.to_le_bytes().into(), below.to_le_bytes().into())))
        }
    },
    |packed| match packed {
        PackedFraction::Small(above, below) => Fraction::from_words((above.into(), below.into())),
        PackedFraction::Words(above, below) => Fraction::from_words((above.into(), below.into())),
        PackedFraction::Big(parts) =>
            Some(fraction(IBig::from_le_bytes(&parts.0), UBig::from_le_bytes(&parts.1))),
    }
);

#[derive(BorshSerialize, BorshDeserialize)]
enum PackedTime {
    Instant(i64, i32),
    Local(i64, i32),
    Unread(String),
}

packed!(
    Time as PackedTime,
    |time| match time {
        Time::Instant(instant) =>
            PackedTime::Instant(instant.as_second(), instant.subsec_nanosecond()),
        Time::Local(local) => {
            let since = local.duration_since(DateTime::ZERO);
            PackedTime::Local(since.as_secs(), since.subsec_nanos())
        }
        Time::Unread(text) => PackedTime::Unread(text.clone()),
    },
    |packed| match packed {
        PackedTime::Instant(seconds, nanos) =>
            Timestamp::new(seconds, nanos).ok().map(Time::Instant),
        PackedTime::Local(seconds, nanos) =>
            DateTime::ZERO.checked_add(SignedDuration::new(seconds, nanos)).ok().map(Time::Local),
        PackedTime::Unread(text) => Some(Time::Unread(text)),
    }
);
