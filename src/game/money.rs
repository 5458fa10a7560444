//! Exact amounts, and a table's rounding.

use crate::text::{Invalid, quoted};
use dashu_int::ops::{Abs, UnsignedAbs};
use dashu_int::{IBig, UBig};
use std::fmt::{self, Display};
use std::str::FromStr;

pub type Fraction = dashu_ratio::RBig;

/// The most digits in an amount, and the most places that an exponent may move its point.
const MOST_DIGITS: usize = 64;

pub fn fraction(numerator: impl Into<IBig>, denominator: impl Into<UBig>) -> Fraction {
    let (above, below): (IBig, UBig) = (numerator.into(), denominator.into());
    // Reducing a fraction is slow, and a whole number needs none.
    if below.is_one() { above.into() } else { Fraction::from_parts(above, below) }
}

/// For statistics and display only: no payment is ever compared as a float.
pub fn to_f64(value: &Fraction) -> f64 {
    value.to_f64().value()
}

fn power_of_ten(exponent: usize) -> UBig {
    10_u64.checked_pow(exponent as u32).map_or_else(|| UBig::from(10_u8).pow(exponent), UBig::from)
}

/// The places that a fraction needs as a decimal, or `None` if it never ends.
fn decimal_places(value: &Fraction) -> Option<usize> {
    (0..=4 * MOST_DIGITS).find(|&places| (power_of_ten(places) % value.denominator()).is_zero())
}

/// A fraction in decimals: exact where that is possible, and otherwise to at least 17 digits.
pub fn decimal(value: &Fraction) -> String {
    let places = decimal_places(value).unwrap_or_else(|| {
        17 + value
            .denominator()
            .to_string()
            .len()
            .saturating_sub(value.numerator().unsigned_abs().to_string().len())
    });
    let digits = format!(
        "{:0>1$}",
        (value * power_of_ten(places)).round().unsigned_abs().to_string(),
        places + 1
    );
    let (whole, part) = digits.split_at(digits.len() - places);
    format!(
        "{}{whole}{}{part}",
        if *value < Fraction::ZERO { "-" } else { "" },
        if places > 0 { "." } else { "" }
    )
}

/// A sum of money that a record gives.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Amount {
    pub value: Fraction,
    /// It was a JSON number, so it has been through a double and its last digits may be noise.
    pub is_number: bool,
}

impl Amount {
    /// A value to write into a record. One with no exact decimal becomes a number.
    pub fn of(value: Fraction) -> Self {
        Self { is_number: decimal_places(&value).is_none(), value }
    }

    pub fn matches(&self, expected: &Fraction) -> bool {
        self.value == *expected || (self.is_number && self.is_within(expected, 12))
    }

    /// Whether it is within one part in `10^digits` of `expected`.
    pub fn is_within(&self, expected: &Fraction, digits: usize) -> bool {
        (&self.value - expected).abs() * power_of_ten(digits) <= *expected
    }

    /// The 15 digits that a double is sure to keep, if the amount is a number with more.
    pub fn without_noise(&self) -> Option<Fraction> {
        let fits = |digits: UBig| digits < power_of_ten(15);
        if !self.is_number
            || (fits(self.value.numerator().unsigned_abs())
                && *self.value.denominator() <= power_of_ten(8))
        {
            return None;
        }
        let places = (0..=4 * MOST_DIGITS)
            .take_while(|&p| fits((&self.value * power_of_ten(p)).floor().unsigned_abs()));
        let scale = power_of_ten(places.last()?);
        Some(fraction((&self.value * &scale).round(), scale))
            .filter(|rounded| *rounded != self.value)
    }

    /// The value that was meant, before any double added noise to it.
    pub fn meant(&self) -> Fraction {
        self.without_noise().unwrap_or_else(|| self.value.clone())
    }

    /// Either of the two may have been through a double.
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
        let number = text.trim();
        let (mantissa, exponent) = split_at_mark(number, b'e').unwrap_or((number, "0"));
        let (negative, mantissa) =
            mantissa.strip_prefix('-').map_or((false, mantissa), |rest| (true, rest));
        let (whole, part) = split_at_mark(mantissa, b'.').unwrap_or((mantissa, ""));
        let has_digits = !whole.is_empty() || !part.is_empty();
        let part = part.trim_end_matches('0');
        let digits = || whole.bytes().chain(part.bytes());
        let is_decimal = has_digits && digits().all(|digit| digit.is_ascii_digit());
        let (true, Ok(exponent)) = (is_decimal, exponent.parse::<i64>()) else {
            invalid!(
                "{} is no amount; write digits and a decimal point only, such as 0.10",
                quoted(text)
            );
        };
        if whole.len() + part.len() > MOST_DIGITS || exponent.unsigned_abs() > MOST_DIGITS as u64 {
            invalid!("{} is over the limit of {MOST_DIGITS} digits in an amount", quoted(text));
        }
        let small = digits()
            .try_fold(0_u64, |sum, digit| sum.checked_mul(10)?.checked_add((digit - b'0').into()));
        let digits = small.map_or_else(
            || digits().fold(UBig::ZERO, |sum, digit| sum * 10_u8 + (digit - b'0')),
            UBig::from,
        );
        if negative && !digits.is_zero() {
            invalid!(
                "{} is negative; a stake is what was bet, and a payout all that came back",
                quoted(text)
            );
        }
        let shift = exponent - part.len() as i64;
        let scale = power_of_ten(shift.unsigned_abs() as usize);
        let value =
            if shift > 0 { Fraction::from(digits * scale) } else { fraction(digits, scale) };
        Ok(Self { value, is_number: false })
    }
}

/// What lies before and after an ASCII mark in either case. On text as short as a number, this is
/// quicker than `split_once`.
fn split_at_mark(number: &str, mark: u8) -> Option<(&str, &str)> {
    let at = number.bytes().position(|byte| byte.eq_ignore_ascii_case(&mark))?;
    Some((&number[..at], &number[at + 1..]))
}

/// A ratio as a record prints it, which may be cut off after a few decimals.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Printed {
    pub amount: Amount,
    /// Trailing zeros count, since `1.9500` says more than `1.95`.
    pub decimals: u8,
}

impl Printed {
    /// With two decimals or more, it may be off by less than one unit of its last place.
    pub fn is_near(&self, exact: &Fraction) -> bool {
        let units_off = (&self.amount.value - exact).abs() * power_of_ten(self.decimals.into());
        let is_cut_off = self.decimals >= 2 && units_off < Fraction::ONE;
        // Some casinos keep a multiplier in a 32-bit float, whose seventh digit is noise.
        is_cut_off || self.amount.is_within(exact, 6)
    }

    /// Whether a wallet that showed `before`, and has moved by `net`, may now show this.
    pub fn follows_from(&self, before: &Self, net: &Fraction) -> bool {
        // It may keep more decimals than it shows. Whole units are taken as exact to the cent.
        let decimals = before.decimals.max(self.decimals).clamp(2, 12);
        let off = before.amount.meant() + net - self.amount.meant();
        off.abs() * power_of_ten(decimals.into()) < Fraction::ONE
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
        let (mantissa, exponent) = split_at_mark(number, b'e').unwrap_or((number, "0"));
        let written = split_at_mark(mantissa, b'.').map_or(0, |(_, part)| part.len() as i64);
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
        let (way, unit) = text.split_once(':').unwrap_or((text, ""));
        match (way, unit.parse::<Amount>().ok().filter(|unit| !unit.value.is_zero())) {
            ("none", None) => Ok(Self::None),
            ("down", Some(unit)) => Ok(Self::Down(unit.value)),
            ("nearest", Some(unit)) => Ok(Self::Nearest(unit.value)),
            _ => invalid!(
                "{} is no rounding; write none, down:UNIT or nearest:UNIT, such as down:0.01",
                quoted(text)
            ),
        }
    }
}
