//! Exact amounts, and a table's rounding.

use super::Fraction;
use crate::text::{Invalid, quoted};
use dashu_int::UBig;
use std::fmt::{self, Display};
use std::str::FromStr;

/// The most digits in an amount, and the most places that an exponent may move its point.
const MOST_DIGITS: usize = 64;

pub fn power_of_ten(exponent: usize) -> Fraction {
    match 10_i64.checked_pow(exponent as u32) {
        Some(power) => power.into(),
        None => UBig::from(10_u8).pow(exponent).into(),
    }
}

/// The places that a fraction needs as a decimal, or `None` if it never ends.
fn decimal_places(value: &Fraction) -> Option<usize> {
    (0..=4 * MOST_DIGITS).find(|&places| (value * power_of_ten(places)).is_whole())
}

/// A fraction in decimals: exact where that is possible, and otherwise to at least 17 digits.
pub fn decimal(value: &Fraction) -> String {
    let size = value.clone().abs();
    let places = decimal_places(value).unwrap_or_else(|| {
        let (above, below) = size.in_lowest_terms().into_parts();
        17 + below.to_string().len().saturating_sub(above.to_string().len())
    });
    let digits = format!("{:0>1$}", (size * power_of_ten(places)).round().to_string(), places + 1);
    let (whole, part) = digits.split_at(digits.len() - places);
    let sign = if *value < Fraction::ZERO { "-" } else { "" };
    let point = if places > 0 { "." } else { "" };
    format!("{sign}{whole}{point}{part}")
}

/// A sum of money that a record gives.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Amount {
    pub value: Fraction,
    /// Whether the record gave a JSON number. That was a float, so its last digits may be noise.
    pub is_number: bool,
}

impl Amount {
    /// An amount to write into a record. If it has no exact decimal, it becomes a JSON number.
    pub fn of(value: Fraction) -> Self {
        Self { is_number: decimal_places(&value).is_none(), value }
    }

    pub fn plus(&self, other: &Self) -> Self {
        Self { value: &self.value + &other.value, is_number: self.is_number || other.is_number }
    }

    pub fn times(self, count: u64) -> Self {
        Self { value: self.value * Fraction::from(count), ..self }
    }

    pub fn matches(&self, expected: &Fraction) -> bool {
        self.value == *expected || (self.is_number && self.is_within(expected, 12))
    }

    /// Whether the amount is within one part in `10^digits` of `expected`.
    pub fn is_within(&self, expected: &Fraction, digits: usize) -> bool {
        (&self.value - expected).abs() * power_of_ten(digits) <= *expected
    }

    /// Rounds a JSON number to the 15 digits that an f64 is sure to keep. `None` if it has no more.
    pub fn without_noise(&self) -> Option<Fraction> {
        const LIMIT: i128 = 10_i128.pow(15);
        let is_short = |(above, below): (i128, i128)| {
            above.abs() < LIMIT && 10_u64.pow(18).is_multiple_of(below as u64)
        };
        if !self.is_number || self.value.words().is_some_and(is_short) {
            return None;
        }
        // A large stake in a coin of eight decimals may be exact, too.
        let (above, below) = self.value.in_lowest_terms().into_parts();
        if Fraction::from(above).abs() < LIMIT.into() && Fraction::from(below) <= power_of_ten(8) {
            return None;
        }
        let fits = |scale: &Fraction| (&self.value * scale).floor().abs() < LIMIT.into();
        let scale = (0..=4 * MOST_DIGITS).map(power_of_ten).take_while(fits).last()?;
        Some((&self.value * &scale).round() / scale).filter(|rounded| *rounded != self.value)
    }

    /// The value that was meant, before a float added rounding error to it.
    pub fn meant(&self) -> Fraction {
        self.without_noise().unwrap_or_else(|| self.value.clone())
    }

    /// Compares two amounts, either of which may have a float's rounding error.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.matches(&other.value) || other.matches(&self.value)
    }
}

impl Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&decimal(&self.value))
    }
}

impl FromStr for Amount {
    type Err = Invalid;

    /// Takes `12`, `0.10`, `.5` and `9.7e-7`.
    fn from_str(text: &str) -> Result<Self, Invalid> {
        if let Some(value) = from_plain_decimal(text) {
            return Ok(Self { value, is_number: false });
        }
        let number = text.trim();
        let (mantissa, exponent) = number.split_once(['e', 'E']).unwrap_or((number, "0"));
        let (negative, mantissa) =
            mantissa.strip_prefix('-').map_or((false, mantissa), |rest| (true, rest));
        let (whole, part) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let has_digits = !whole.is_empty() || !part.is_empty();
        let part = part.trim_end_matches('0');
        let digits = || whole.bytes().chain(part.bytes());
        let is_decimal = has_digits && digits().all(|digit| digit.is_ascii_digit());
        let (true, Ok(exponent)) = (is_decimal, exponent.parse::<i64>()) else {
            invalid!(
                "{} is not an amount; write digits and a decimal point only, such as 0.10",
                quoted(text)
            );
        };
        if whole.len() + part.len() > MOST_DIGITS || exponent.unsigned_abs() > MOST_DIGITS as u64 {
            invalid!(
                "{} is over the limit of {MOST_DIGITS} digits in an amount; shorten it",
                quoted(text)
            );
        }
        let digits = digits().fold(UBig::ZERO, |sum, digit| sum * 10_u8 + (digit - b'0'));
        let digits = Fraction::from(digits);
        if negative && !digits.is_zero() {
            invalid!(
                "{} is negative; give the amount you bet, or all that was paid back to you (0 if you lost)",
                quoted(text)
            );
        }
        let shift = exponent - part.len() as i64;
        let scale = power_of_ten(shift.unsigned_abs() as usize);
        let value = if shift > 0 { digits * scale } else { digits / scale };
        Ok(Self { value, is_number: false })
    }
}

/// The fast path for plain decimals such as `0.10`, which nearly every record uses.
fn from_plain_decimal(text: &str) -> Option<Fraction> {
    if matches!(text, "" | ".") || text.len() > 18 {
        return None;
    }
    let (mut above, mut below) = (0_i64, None::<i64>);
    for byte in text.bytes() {
        match byte {
            b'0'..=b'9' => {
                above = 10 * above + i64::from(byte - b'0');
                below = below.map(|below| 10 * below);
            }
            b'.' if below.is_none() => below = Some(1),
            _ => return None,
        }
    }
    Fraction::from_words((above.into(), below.unwrap_or(1).into()))
}

/// A ratio as a record prints it, which may be cut off after a few decimals.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Printed {
    pub amount: Amount,
    /// Trailing zeros count, since `1.9500` says more than `1.95`.
    pub decimals: u8,
}

impl Printed {
    /// With two decimals or more, the ratio may be off by less than one unit of its last place.
    pub fn is_near(&self, exact: &Fraction) -> bool {
        let units_off = (&self.amount.value - exact).abs() * power_of_ten(self.decimals.into());
        let is_cut_off = self.decimals >= 2 && units_off < Fraction::ONE;
        // Some casinos keep a multiplier in a 32-bit float, whose seventh digit is noise.
        is_cut_off || self.amount.is_within(exact, 6)
    }

    /// Whether a wallet that showed `before`, and has moved by `net`, may now show this.
    pub fn follows_from(&self, before: &Self, net: &Fraction) -> bool {
        self.follows_to_decimals(before, net, 12)
    }

    /// Whether this balance is a unit of its last place or more from `first`, many rounds ago, plus
    /// `net`. A wallet kept in a float builds up rounding error, so only 8 decimals count.
    pub fn has_drifted_from(&self, first: &Self, net: &Fraction) -> bool {
        !self.follows_to_decimals(first, net, 8)
    }

    fn follows_to_decimals(&self, before: &Self, net: &Fraction, most: u8) -> bool {
        // A wallet may keep more decimals than it shows. Whole units are taken as exact to the cent.
        let decimals = before.decimals.max(self.decimals).clamp(2, most);
        let (earlier, now) = (before.amount.meant(), self.amount.meant());
        let off = (&earlier + net - &now).abs();
        // A JSON number has been through a float, and is exact only to one part in 10^12.
        let is_float = self.amount.is_number || before.amount.is_number;
        let is_noise = is_float && &off * power_of_ten(12) <= earlier.max(now);
        is_noise || off * power_of_ten(decimals.into()) < Fraction::ONE
    }
}

impl Display for Printed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = self.amount.to_string();
        let (whole, part) = digits.split_once('.').unwrap_or((&digits, ""));
        match usize::from(self.decimals) {
            0 => f.write_str(&digits),
            decimals => write!(f, "{whole}.{part:0<decimals$}"),
        }
    }
}

impl FromStr for Printed {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let amount = text.parse()?;
        let number = text.trim();
        let (mantissa, exponent) = number.split_once(['e', 'E']).unwrap_or((number, "0"));
        let written = mantissa.split_once('.').map_or(0, |(_, part)| part.len() as i64);
        let decimals = written - exponent.parse::<i64>().unwrap_or_default();
        Ok(Self { amount, decimals: decimals.clamp(0, u8::MAX.into()) as u8 })
    }
}

/// How a table rounds what each hand and each bet returns.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Rounding {
    None,
    Down(Fraction),
    /// Halves go up.
    Nearest(Fraction),
}

impl Rounding {
    pub fn apply(&self, exact: Fraction) -> Fraction {
        match self {
            Self::None => exact,
            Self::Down(unit) => unit * (exact / unit).floor(),
            Self::Nearest(unit) => unit * (exact / unit).round(),
        }
    }
}

impl Display for Rounding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => f.write_str("none"),
            Self::Down(unit) => write!(f, "down:{}", decimal(unit)),
            Self::Nearest(unit) => write!(f, "nearest:{}", decimal(unit)),
        }
    }
}

impl FromStr for Rounding {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let (direction, unit) = text.split_once(':').unwrap_or((text, ""));
        match (direction, unit.parse::<Amount>().ok().filter(|unit| !unit.value.is_zero())) {
            ("none", None) => Ok(Self::None),
            ("down", Some(unit)) => Ok(Self::Down(unit.value)),
            ("nearest", Some(unit)) => Ok(Self::Nearest(unit.value)),
            _ => invalid!(
                "{} is not a rounding rule; write none, down:UNIT or nearest:UNIT, such as down:0.01",
                quoted(text)
            ),
        }
    }
}
