//! How amounts of money are written.

use super::listed;
use crate::game::{Fraction, decimal, fraction, to_f64};
use crate::report::Owed;
use crate::review::{BY_VALUE, IN_BETS, Review, Total};
use crate::text::grouped;
use std::cmp::Ordering;

/// `usdt` as `USDT`. Some casinos give a currency only a number.
pub fn unit_of(currency: &str) -> String {
    match currency {
        number if number.parse::<u64>().is_ok() => format!("in currency {number}"),
        code if code.len() <= 4 && code != IN_BETS => code.to_uppercase(),
        name => name.into(),
    }
}

/// A sign such as `$` goes before its amount, and a code after it.
fn with_unit(digits: &str, unit: &str) -> String {
    match unit {
        "" => digits.into(),
        "$" | "¥" => format!("{unit}{digits}"),
        _ => format!("{digits} {unit}"),
    }
}

/// `1234.5` as `1,234.50`. A whole number gets no decimals unless `least_decimals` asks for them.
fn padded(digits: &str, least_decimals: usize) -> String {
    match digits.split_once('.') {
        Some((whole, part)) => format!("{}.{part:0<1$}", grouped(whole), least_decimals.max(2)),
        None if least_decimals == 0 => grouped(digits),
        None => format!("{}.{}", grouped(digits), "0".repeat(least_decimals)),
    }
}

/// An exact amount that is not negative, such as `0.90 USD`.
pub fn exact(amount: &Fraction, currency: Option<&str>) -> String {
    in_currency(&decimal(amount), currency)
}

/// An exact profit or loss, such as `-0.90 USD`.
pub fn signed(net: &Fraction, currency: Option<&str>) -> String {
    format!("{}{}", sign_of(net), exact(&net.clone().abs(), currency))
}

fn sign_of(amount: &Fraction) -> &'static str {
    match amount.cmp(&Fraction::ZERO) {
        Ordering::Less => "-",
        Ordering::Equal => "",
        Ordering::Greater => "+",
    }
}

fn in_currency(digits: &str, currency: Option<&str>) -> String {
    with_unit(&padded(digits, 0), &unit_of(currency.unwrap_or_default()))
}

/// Such as `0.90 USD and 2 EUR`.
pub fn sums(sums: &[Owed]) -> String {
    listed(sums.iter().map(|sum| in_currency(&sum.amount, sum.currency.as_deref())))
}

/// How a review writes the amounts of one currency.
pub struct MoneyFormat {
    pub unit: String,
    decimals: u32,
}

/// What each part did to the player's money, rounded so that they add up as they are shown.
pub struct Parts {
    pub edge: Fraction,
    pub mistakes: Fraction,
    pub disputed: Fraction,
    pub luck: Fraction,
    pub net: Fraction,
}

impl MoneyFormat {
    pub fn new(currency: Option<&str>, wagered: &Fraction, bets: u64, review: &Review) -> Self {
        let unit = match currency.unwrap_or_default() {
            BY_VALUE if review.values_seem_dollars => "$".into(),
            BY_VALUE => "in value".into(),
            name => unit_of(name),
        };
        // A hundredth of the usual bet must show, but dollars have only cents.
        let usual_bet = to_f64(wagered) / bets as f64;
        let has_cents = usual_bet == 0.0 || (unit == "$" && usual_bet >= 0.1);
        let decimals = if has_cents { 2.0 } else { 2.0 - usual_bet.log10().floor() };
        Self { unit, decimals: decimals.clamp(2.0, 12.0) as u32 }
    }

    pub fn of(total: &Total, review: &Review) -> Self {
        Self::new(total.currency.as_deref(), &total.wagered, total.rounds, review)
    }

    /// The format for the currency of a habit or a day.
    pub fn named(currency: &Option<String>, review: &Review) -> Option<Self> {
        let mut totals = review.overall.iter().chain(&review.totals);
        totals.find(|total| total.currency == *currency).map(|total| Self::of(total, review))
    }

    fn round(&self, exact: &Fraction) -> Fraction {
        let scale = 10_u64.pow(self.decimals);
        fraction((exact * Fraction::from(scale)).round(), scale)
    }

    pub fn rounded(&self, expectation: f64) -> Fraction {
        self.round(&Fraction::from_f64(expectation))
    }

    pub fn parts(&self, total: &Total) -> Parts {
        let (edge, mistakes) = (self.rounded(-total.edge), self.rounded(-total.mistakes));
        let (disputed, net) = (self.round(&total.disputed), self.round(&total.net));
        Parts { luck: &net - &edge - &mistakes - &disputed, edge, mistakes, disputed, net }
    }

    /// For a sentence: with the unit, and without the sign.
    pub fn size(&self, amount: &Fraction) -> String {
        with_unit(&padded(&decimal(&self.round(amount).abs()), 2), &self.unit)
    }

    pub fn cost(&self, expectation: f64) -> String {
        self.size(&self.rounded(expectation))
    }

    /// For a table: without the unit or the sign.
    pub fn digits(&self, amount: &Fraction) -> String {
        padded(&decimal(&self.round(amount).abs()), self.decimals as usize)
    }

    pub fn signed(&self, amount: &Fraction) -> String {
        format!("{}{}", sign_of(&self.round(amount)), self.digits(amount))
    }

    /// Such as `lost $4.50`. It can follow "you" or "you have".
    pub fn won_or_lost(&self, net: &Fraction) -> String {
        match net.cmp(&Fraction::ZERO) {
            Ordering::Less => format!("lost {}", self.size(net)),
            Ordering::Equal => "neither won nor lost".into(),
            Ordering::Greater => format!("won {}", self.size(net)),
        }
    }
}
