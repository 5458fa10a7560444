//! The rounds of a review, in the order played. They stay packed, and each sum unpacks and prices
//! them again, so that a review of millions fits in memory.

use super::diary::DiaryLine;
use super::period::Period;
use super::prices::{Expectations, PriceRequests, RoundExpectation};
use super::totals::Rate;
use crate::record::{PackedList, PackedPlace, Time};
use crate::verdict::Check;
use crate::verify::Verified;
use anyhow::Result;
use std::cmp::Reverse;

/// A round with its expected values. `purse` is the index of the currency that it is summed in.
pub struct ReviewedRound {
    pub line: DiaryLine,
    pub priced: RoundExpectation,
    pub purse: usize,
    pub rate: Rate,
}

pub struct Rounds {
    lines: PackedList<DiaryLine>,
    /// Those of the period.
    order: Vec<PackedPlace>,
    /// If most hands fail, the seeds are more likely wrong than the cards, so all are reviewed as played.
    are_seeds_right: bool,
    pub prices: Expectations,
    /// The currencies, ignoring case: the most played first, and `IN_BETS` last.
    pub purses: Vec<Option<String>>,
    /// How many rounds the first purse has.
    pub in_first_purse: usize,
    /// Whether every round gives its value, and not all as 0.
    pub have_values: bool,
    /// Whether all rounds are summed in one purse, by their values.
    is_by_value: bool,
}

fn is_same_currency(one: &Option<String>, other: &Option<String>) -> bool {
    let key = |name: &Option<String>| name.as_deref().map(str::to_lowercase);
    one == other || key(one) == key(other)
}

impl Rounds {
    pub fn of(lines: PackedList<DiaryLine>, verified: &Verified, period: Period) -> Result<Self> {
        let cards = verified.tally().of(Check::Cards);
        let (mut order, mut requests) = (Vec::new(), PriceRequests::at(&verified.epochs));
        // For each currency: whether it is `IN_BETS`, and how many rounds it has.
        let mut purses: Vec<(Option<String>, bool, usize)> = Vec::new();
        let (mut are_timed, mut are_valued, mut has_value) = (true, true, false);
        for (place, line) in lines.with_places() {
            if !period.includes(line.time.as_ref())? {
                continue;
            }
            let timestamp = line.time.as_ref().and_then(Time::timestamp);
            order.push((timestamp.map(|time| time.as_microsecond()).unwrap_or_default(), place));
            are_timed &= timestamp.is_some();
            are_valued &= line.value.is_some() || line.play.account.wagered.is_zero();
            has_value |= line.value.as_ref().is_some_and(|value| !value.is_zero());
            requests.add(&line);
            match purses.iter_mut().find(|(name, ..)| is_same_currency(name, &line.currency)) {
                Some((.., rounds)) => *rounds += 1,
                None => purses.push((line.currency, !line.play.account.has_stake, 1)),
            }
        }
        if are_timed {
            order.sort_unstable();
        }
        purses.sort_by_key(|&(_, is_in_bets, rounds)| (is_in_bets, Reverse(rounds)));
        Ok(Self {
            lines,
            order: order.into_iter().map(|(_, place)| place).collect(),
            are_seeds_right: (1..=cards.passed.max(1)).contains(&cards.failed),
            prices: requests.work_out(),
            in_first_purse: purses.first().map_or(0, |&(.., rounds)| rounds),
            purses: purses.into_iter().map(|(name, ..)| name).collect(),
            have_values: are_valued && has_value,
            is_by_value: false,
        })
    }

    pub fn count(&self) -> usize {
        self.order.len()
    }

    pub fn sum_by_value(&mut self) {
        (self.purses, self.is_by_value) = (vec![Some(super::BY_VALUE.into())], true);
        self.in_first_purse = self.count();
    }

    pub fn lines(&self) -> impl Iterator<Item = DiaryLine> {
        self.order.iter().map(|&place| {
            let mut line = self.lines.get(place);
            line.has_wrong_cards &= self.are_seeds_right;
            if line.has_wrong_cards {
                line.play.decisions.clear();
                line.rivals.clear();
            }
            self.prices.give_benefit_of_doubt(&mut line);
            line
        })
    }

    pub fn iter(&self) -> impl Iterator<Item = ReviewedRound> {
        self.lines().map(|line| {
            let priced = match line.has_wrong_cards {
                true => RoundExpectation::default(),
                false => self.prices.of_play(&line, &line.play),
            };
            let (purse, rate) = match self.is_by_value {
                true => (Some(0), Rate::by_value(&line)),
                false => (
                    self.purses.iter().position(|name| is_same_currency(name, &line.currency)),
                    None,
                ),
            };
            ReviewedRound {
                line,
                priced,
                purse: purse.unwrap_or_default(),
                rate: rate.unwrap_or(Rate::Same),
            }
        })
    }
}
