//! Exact fractions, kept in 64-bit integers ("words") until they overflow.

use Representation::{Big, Words};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;
use std::borrow::Borrow;
use std::cmp::Ordering;
use std::fmt::{self, Display};
use std::hash::{Hash, Hasher};
use std::num::NonZeroU64;
use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign};

#[derive(Clone)]
pub struct Fraction(Representation);

#[derive(Clone)]
enum Representation {
    /// Not in lowest terms, since reducing would take longer than all the rest of a payout.
    Words(i64, NonZeroU64),
    /// Used only for a fraction that does not fit in words, even in lowest terms.
    Big(Box<RBig>),
}

/// A numerator and a denominator, with room for a product of two.
type Wide = (i128, i128);

pub fn fraction(numerator: impl Into<Fraction>, denominator: impl Into<Fraction>) -> Fraction {
    numerator.into() / denominator.into()
}

impl Fraction {
    pub const ZERO: Self = Self(Words(0, NonZeroU64::MIN));
    pub const ONE: Self = Self(Words(1, NonZeroU64::MIN));

    /// `None` unless both parts fit, and the denominator is above zero.
    #[inline]
    pub fn from_words((above, below): Wide) -> Option<Self> {
        let below = NonZeroU64::new(below.try_into().ok()?)?;
        Some(Self(Words(above.try_into().ok()?, below)))
    }

    /// A numerator and a denominator, which may have a common factor.
    #[inline]
    pub fn words(&self) -> Option<Wide> {
        match self.0 {
            Words(above, below) => Some((above.into(), below.get().into())),
            Big(_) => None,
        }
    }

    pub fn in_lowest_terms(&self) -> RBig {
        match &self.0 {
            Words(above, below) => RBig::from_parts((*above).into(), below.get().into()),
            Big(big) => (**big).clone(),
        }
    }

    /// Computes in words if the result fits, and otherwise in big integers.
    #[inline]
    fn combine(
        &self,
        other: &Self,
        in_words: fn(Wide, Wide) -> Option<Wide>,
        at_any_size: fn(RBig, RBig) -> RBig,
    ) -> Self {
        if let (Some(one), Some(other)) = (self.words(), other.words())
            && let Some(result) = in_words(one, other).and_then(Self::from_words)
        {
            return result;
        }
        at_any_size(self.in_lowest_terms(), other.in_lowest_terms()).into()
    }

    pub fn is_zero(&self) -> bool {
        matches!(self.0, Words(0, _))
    }

    pub fn abs(self) -> Self {
        if self < Self::ZERO { -self } else { self }
    }

    pub fn floor(&self) -> Self {
        match self.words() {
            Some((above, below)) => above.div_euclid(below).into(),
            None => self.in_lowest_terms().floor().into(),
        }
    }

    pub fn ceil(&self) -> Self {
        -(-self).floor()
    }

    pub fn is_whole(&self) -> bool {
        self.floor() == *self
    }

    /// Halves go away from zero.
    pub fn round(&self) -> Self {
        let size = (self.clone().abs() + fraction(1, 2)).floor();
        if *self < Self::ZERO { -size } else { size }
    }

    /// The float's exact value, or zero for NaN and infinity.
    pub fn from_f64(value: f64) -> Self {
        RBig::try_from(value).unwrap_or_default().into()
    }
}

/// For statistics and display only: no payment is ever compared as a float.
pub fn to_f64(value: &Fraction) -> f64 {
    match value.0 {
        // An f64 represents both parts exactly, so the quotient is rounded only once.
        Words(above, below) if above.unsigned_abs().max(below.get()) < 1 << 53 => {
            above as f64 / below.get() as f64
        }
        _ => value.in_lowest_terms().to_f64().value(),
    }
}

#[inline]
fn sum((a, b): Wide, (c, d): Wide) -> Option<Wide> {
    // With decimals, one denominator divides the other. Reusing the larger keeps long sums small.
    let times = |larger: i128, smaller: i128| {
        let (larger, smaller) = (larger as u64, smaller as u64);
        larger.is_multiple_of(smaller).then(|| i128::from(larger / smaller))
    };
    if let Some(times) = times(b, d) {
        Some((a.checked_add(c * times)?, b))
    } else if let Some(times) = times(d, b) {
        Some((c.checked_add(a * times)?, d))
    } else {
        Some(((a * d).checked_add(c * b)?, b.checked_mul(d)?))
    }
}

#[inline]
fn difference(one: Wide, (c, d): Wide) -> Option<Wide> {
    sum(one, (-c, d))
}

#[inline]
fn product((a, b): Wide, (c, d): Wide) -> Option<Wide> {
    Some((a * c, b.checked_mul(d)?))
}

#[inline]
fn quotient((a, b): Wide, (c, d): Wide) -> Option<Wide> {
    Some((a * d, b * c))
}

/// An operator, for fractions that are owned or borrowed on either side.
macro_rules! operator {
    ($name:ident, $method:ident, $in_words:ident) => {
        impl<T: Borrow<Fraction>> $name<T> for &Fraction {
            type Output = Fraction;

            #[inline]
            fn $method(self, other: T) -> Fraction {
                self.combine(other.borrow(), $in_words, RBig::$method)
            }
        }

        impl<T: Borrow<Fraction>> $name<T> for Fraction {
            type Output = Fraction;

            #[inline]
            fn $method(self, other: T) -> Fraction {
                (&self).$method(other)
            }
        }
    };
}

operator!(Add, add, sum);
operator!(Sub, sub, difference);
operator!(Mul, mul, product);
operator!(Div, div, quotient);

impl<T: Borrow<Self>> AddAssign<T> for Fraction {
    fn add_assign(&mut self, other: T) {
        *self = &*self + other;
    }
}

impl<T: Borrow<Self>> SubAssign<T> for Fraction {
    fn sub_assign(&mut self, other: T) {
        *self = &*self - other;
    }
}

impl Neg for Fraction {
    type Output = Self;

    fn neg(self) -> Self {
        -&self
    }
}

impl Neg for &Fraction {
    type Output = Fraction;

    fn neg(self) -> Fraction {
        Fraction::ZERO - self
    }
}

impl From<RBig> for Fraction {
    fn from(big: RBig) -> Self {
        let parts = big.numerator().try_into().ok().zip(big.denominator().try_into().ok());
        parts.and_then(Self::from_words).unwrap_or_else(|| Self(Big(Box::new(big))))
    }
}

macro_rules! from_whole {
    ($($whole:ty),+) => { $(impl From<$whole> for Fraction {
        #[inline]
        fn from(whole: $whole) -> Self {
            let word = i64::try_from(whole.clone()).map(|word| Words(word, NonZeroU64::MIN));
            Self(word.unwrap_or_else(|_| Big(Box::new(whole.into()))))
        }
    })+ };
}

from_whole!(u8, u16, u32, u64, usize, u128, i8, i32, i64, i128, UBig, IBig);

impl Ord for Fraction {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (self.words(), other.words()) {
            (Some((a, b)), Some((c, d))) => (a * d).cmp(&(c * b)),
            _ => self.in_lowest_terms().cmp(&other.in_lowest_terms()),
        }
    }
}

impl PartialOrd for Fraction {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Fraction {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Fraction {}

impl Hash for Fraction {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.in_lowest_terms().hash(hasher);
    }
}

impl Default for Fraction {
    fn default() -> Self {
        Self::ZERO
    }
}

impl Display for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.in_lowest_terms().fmt(f)
    }
}

impl fmt::Debug for Fraction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}
