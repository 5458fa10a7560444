//! From one random word to a number below a bound.

use crate::text::{Invalid, quoted};
use dashu_int::UBig;
use std::fmt::{self, Display};
use std::str::FromStr;

keywords! {
    pub enum ByteOrder { Big = "big", Little = "little" }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Word {
    /// A word of 64 bits or fewer.
    Narrow { value: u64, bits: usize },
    /// A whole digest.
    Wide { value: UBig, bits: usize },
}

impl Word {
    /// Bits that are left over at the low end of the bytes are dropped.
    pub fn of(bytes: &[u8], order: ByteOrder, bits: usize) -> Self {
        let append = |value: u64, &byte: &u8| value << 8 | u64::from(byte);
        let narrow = |value: u64| Self::Narrow { value: value >> (8 * bytes.len() - bits), bits };
        match (order, bits) {
            (ByteOrder::Big, ..=64) => narrow(bytes.iter().fold(0, append)),
            (ByteOrder::Little, ..=64) => narrow(bytes.iter().rfold(0, append)),
            (ByteOrder::Big, _) => Self::Wide { value: UBig::from_be_bytes(bytes), bits },
            (ByteOrder::Little, _) => Self::Wide { value: UBig::from_le_bytes(bytes), bits },
        }
    }

    pub fn value(&self) -> UBig {
        match self {
            Self::Narrow { value, .. } => (*value).into(),
            Self::Wide { value, .. } => value.clone(),
        }
    }

    pub fn bits(&self) -> usize {
        let (Self::Narrow { bits, .. } | Self::Wide { bits, .. }) = self;
        *bits
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum WordBits {
    Fixed(u16),
    /// The fewest whole bytes that can represent the highest number wanted.
    Fit,
}

impl WordBits {
    pub fn for_bound(self, bound: usize) -> usize {
        match self {
            Self::Fixed(bits) => bits.into(),
            Self::Fit if bound <= 256 => 8,
            Self::Fit => 16,
        }
    }
}

impl Display for WordBits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Self::Fixed(bits) = self { bits.fmt(f) } else { f.write_str("fit") }
    }
}

impl FromStr for WordBits {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        match text.parse() {
            Ok(bits @ (8..=64 | 256 | 512)) => Ok(Self::Fixed(bits)),
            _ if text.eq_ignore_ascii_case("fit") => Ok(Self::Fit),
            _ => invalid!(
                "{} is not a valid word width; give 8 to 64, 256 or 512 for a whole digest, or fit",
                quoted(text)
            ),
        }
    }
}

keywords! {
    pub enum Reduce {
        Scale = "scale",
        /// Scaling that rejects the words which would make it uneven.
        Lemire = "lemire",
        /// The remainder, after rejecting the uneven top of the range.
        Modulo = "modulo",
        Remainder = "remainder",
        /// The fewest low bits that cover the bound. A number out of range is rejected.
        Mask = "mask",
        /// As `java.util.Random.nextInt` does it.
        Java = "java",
        /// A fraction cut from a SHA-256 digest, at an offset that the digest chooses.
        Window = "window",
    }
}

impl Reduce {
    /// The number below `bound` that `word` gives, or `None` if the word is rejected.
    pub fn apply(self, word: &Word, bound: usize) -> Option<usize> {
        match word {
            Word::Narrow { value, bits } => {
                Some(self.narrow(*value, *bits, bound as u64)? as usize)
            }
            Word::Wide { value, bits } => self.wide(value, *bits, bound),
        }
    }

    fn narrow(self, word: u64, bits: usize, bound: u64) -> Option<u64> {
        let highest = u64::MAX >> (64 - bits);
        let product = u128::from(word) * u128::from(bound);
        let scaled = (product >> bits) as u64;
        // 2^bits mod bound: the words left over when each number gets an equal share.
        let uneven = || (highest - (bound - 1)) % bound;
        match self {
            Self::Scale | Self::Window => Some(scaled),
            Self::Lemire => (product as u64 & highest >= uneven()).then_some(scaled),
            Self::Modulo => (word <= highest - uneven()).then_some(word % bound),
            Self::Remainder => Some(word % bound),
            Self::Mask => Some(word % bound.next_power_of_two()).filter(|&low| low < bound),
            Self::Java if bound.is_power_of_two() => Self::Scale.narrow(word >> 1, bits - 1, bound),
            Self::Java => Self::Modulo.narrow(word >> 1, bits - 1, bound),
        }
    }

    /// For a whole digest. Fewer than one in 2^246 would be rejected, so rejection is left out.
    fn wide(self, word: &UBig, bits: usize, bound: usize) -> Option<usize> {
        match self {
            Self::Scale | Self::Lemire => usize::try_from((word * bound) >> bits).ok(),
            Self::Modulo | Self::Remainder | Self::Java => Some(word % bound),
            Self::Mask => Some(word % bound.next_power_of_two()).filter(|&low| low < bound),
            Self::Window => {
                // The first 15 hex digits choose where 14 digits are read, less their last 3 bits.
                let offset = (word >> 196) % 47_usize;
                let digits = (word >> (4 * (50 - offset))) % (1_u64 << 56);
                // The casino rounds this product to an f64, so the same is done here.
                let fraction = (digits >> 3) as f64 / (1_u64 << 53) as f64;
                Some((fraction * bound as f64) as usize)
            }
        }
    }
}
