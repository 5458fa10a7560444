//! Sums of money that may be in several currencies.

use crate::game::Fraction;
use std::collections::BTreeMap;

/// `None` is the money of records that name no currency.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ByCurrency(BTreeMap<Option<String>, Fraction>);

impl ByCurrency {
    pub fn add(&mut self, currency: Option<String>, amount: &Fraction) {
        if !amount.is_zero() {
            *self.0.entry(currency).or_default() += amount;
        }
    }

    pub fn add_all(&mut self, other: &Self) {
        for (currency, amount) in &other.0 {
            self.add(currency.clone(), amount);
        }
    }

    /// The excess over `other`, in each currency that has one.
    pub fn above(mut self, other: &Self) -> Self {
        for (currency, amount) in &other.0 {
            self.add(currency.clone(), &-amount);
        }
        self.0.retain(|_, amount| *amount > Fraction::ZERO);
        self
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Option<String>, &Fraction)> {
        self.0.iter()
    }
}

/// The money that depends on an excuse which nobody has confirmed.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct AtStake {
    /// What the player is owed if the excuse is false.
    pub owed: ByCurrency,
    /// What was bet on rounds whose right payout cannot then be known.
    pub bet: ByCurrency,
}

impl AtStake {
    pub fn add_all(&mut self, other: &Self) {
        self.owed.add_all(&other.owed);
        self.bet.add_all(&other.bet);
    }

    pub fn above(self, other: &Self) -> Self {
        Self { owed: self.owed.above(&other.owed), bet: self.bet.above(&other.bet) }
    }

    pub fn total(&self) -> ByCurrency {
        let mut total = self.owed.clone();
        total.add_all(&self.bet);
        total
    }
}

/// What rounds were paid below, and above, what was due.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Mispaid {
    pub short: ByCurrency,
    pub over: ByCurrency,
}

impl Mispaid {
    pub fn add_all(&mut self, other: &Self) {
        self.short.add_all(&other.short);
        self.over.add_all(&other.over);
    }
}
