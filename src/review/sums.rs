//! Reviewed rounds, summed by currency, by day and by month.

use super::diary::DiaryLine;
use super::prices::RoundExpectation;
use super::totals::{Rate, Sum, Total};
use crate::record::{Day, Time};
use schemars::JsonSchema;
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::HashMap;
use std::hash::Hash;

/// About how many points the bankroll is drawn with.
const POINTS: usize = 600;

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct DayTotal {
    /// In UTC, if the records' times have a zone.
    pub day: String,
    #[serde(flatten)]
    pub total: Total,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct MonthTotal {
    /// Such as 2024-02.
    pub month: String,
    #[serde(flatten)]
    pub total: Total,
}

/// A round with its expected values. `purse` is the index of the currency that it is summed in.
pub struct ReviewedRound<'a> {
    pub line: &'a DiaryLine,
    pub priced: RoundExpectation,
    pub purse: usize,
    pub rate: Rate,
}

/// The currencies, ignoring case: the most played first, and `IN_BETS` last.
pub struct Purses {
    pub names: Vec<Option<String>>,
    /// For each round, an index into `names`.
    pub places: Vec<usize>,
}

impl Purses {
    pub fn by_currency(lines: &[DiaryLine]) -> Self {
        let key = |line: &DiaryLine| line.currency.as_deref().map(str::to_lowercase);
        let mut played: HashMap<_, (bool, Reverse<usize>, usize)> = HashMap::new();
        for (at, line) in lines.iter().enumerate() {
            let is_in_bets = !line.play.account.has_stake;
            let (_, Reverse(rounds), _) =
                played.entry(key(line)).or_insert((is_in_bets, Reverse(0), at));
            *rounds += 1;
        }
        let mut in_order: Vec<_> = played.values().copied().collect();
        in_order.sort_unstable();
        let names = in_order.iter().map(|&(.., first)| lines[first].currency.clone()).collect();
        let place = |line| in_order.partition_point(|&it| it < played[&key(line)]);
        Self { names, places: lines.iter().map(place).collect() }
    }
}

impl ReviewedRound<'_> {
    fn add_to(&self, sum: &mut Sum) {
        sum.add(self.line, &self.priced, &self.rate);
    }
}

pub fn sum_by_purse(entries: &[ReviewedRound], purses: &Purses) -> Vec<Total> {
    let mut sums = vec![Sum::default(); purses.names.len()];
    for entry in entries {
        entry.add_to(&mut sums[entry.purse]);
    }
    sums.iter().zip(&purses.names).map(|(sum, name)| sum.total(name.clone())).collect()
}

pub fn sum_by_day(entries: &[ReviewedRound], purses: &Purses) -> Vec<DayTotal> {
    let sums = sum_by_date(entries, purses, Some).into_iter();
    sums.map(|(day, total)| DayTotal { day: day.to_string(), total }).collect()
}

pub fn sum_by_month(entries: &[ReviewedRound], purses: &Purses) -> Vec<MonthTotal> {
    let month_of = |day| match day {
        Day::Date(date) => Some(date.first_of_month()),
        Day::AsWritten(_) => None,
    };
    let sums = sum_by_date(entries, purses, month_of).into_iter();
    sums.map(|(first, total)| MonthTotal { month: first.strftime("%Y-%m").to_string(), total })
        .collect()
}

/// In the order in which the keys first appear.
fn sum_by_date<K: Clone + Eq + Hash>(
    entries: &[ReviewedRound],
    purses: &Purses,
    key_of: impl Fn(Day) -> Option<K>,
) -> Vec<(K, Total)> {
    let mut places: HashMap<(K, usize), usize> = HashMap::new();
    let mut sums: Vec<(K, usize, Sum)> = Vec::new();
    for entry in entries {
        let Some(key) = entry.line.time.as_ref().and_then(Time::day).and_then(&key_of) else {
            continue;
        };
        let at = *places.entry((key.clone(), entry.purse)).or_insert_with(|| {
            sums.push((key, entry.purse, Sum::default()));
            sums.len() - 1
        });
        entry.add_to(&mut sums[at].2);
    }
    sums.into_iter()
        .map(|(key, purse, sum)| (key, sum.total(purses.names[purse].clone())))
        .collect()
}

pub fn bankroll(entries: &[ReviewedRound]) -> Vec<Total> {
    let in_lead_purse: Vec<&ReviewedRound> =
        entries.iter().filter(|entry| entry.purse == 0).collect();
    let mut sum = Sum::default();
    let mut points = vec![sum.total(None)];
    for stretch in in_lead_purse.chunks(in_lead_purse.len().div_ceil(POINTS).max(1)) {
        stretch.iter().for_each(|entry| entry.add_to(&mut sum));
        points.push(sum.total(None));
    }
    points
}
