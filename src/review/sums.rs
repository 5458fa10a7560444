//! Reviewed rounds, summed by currency, by day and by month.

use super::rounds::{ReviewedRound, Rounds};
use super::totals::{Sum, Total};
use crate::record::{Day, Time};
use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::Serialize;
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

/// The sums of the rounds in each purse.
pub struct Sums {
    pub totals: Vec<Total>,
    pub days: Vec<DayTotal>,
    pub months: Vec<MonthTotal>,
    /// The running total of the first purse.
    pub bankroll: Vec<Total>,
}

/// Sums by a date and a purse, in the order in which those first appear.
struct ByDate<K> {
    places: FxHashMap<(K, usize), usize>,
    sums: Vec<(K, usize, Sum)>,
}

impl<K: Clone + Eq + Hash> ByDate<K> {
    fn new() -> Self {
        Self { places: FxHashMap::default(), sums: Vec::new() }
    }

    fn add(&mut self, key: K, entry: &ReviewedRound) {
        let at = *self.places.entry((key.clone(), entry.purse)).or_insert_with(|| {
            self.sums.push((key, entry.purse, Sum::default()));
            self.sums.len() - 1
        });
        self.sums[at].2.add(entry);
    }

    fn totals(self, rounds: &Rounds) -> impl Iterator<Item = (K, Total)> {
        self.sums
            .into_iter()
            .map(|(key, purse, sum)| (key, sum.total(rounds.purses[purse].clone())))
    }
}

pub fn sums(rounds: &Rounds) -> Sums {
    let mut sums = vec![Sum::default(); rounds.purses.len()];
    let (mut days, mut months) = (ByDate::new(), ByDate::new());
    let (mut bankroll, stretch) =
        (vec![Sum::default().total(None)], rounds.in_first_purse.div_ceil(POINTS).max(1));
    let mut in_first_purse = 0;
    for entry in rounds.iter() {
        sums[entry.purse].add(&entry);
        if entry.purse == 0 {
            in_first_purse += 1;
            if in_first_purse % stretch == 0 || in_first_purse == rounds.in_first_purse {
                bankroll.push(sums[0].total(None));
            }
        }
        let Some(day) = entry.line.time.as_ref().and_then(Time::day) else { continue };
        if let Day::Date(date) = day {
            months.add(date.first_of_month(), &entry);
        }
        days.add(day, &entry);
    }
    Sums {
        totals: sums
            .iter()
            .zip(&rounds.purses)
            .map(|(sum, name)| sum.total(name.clone()))
            .collect(),
        days: days
            .totals(rounds)
            .map(|(day, total)| DayTotal { day: day.to_string(), total })
            .collect(),
        months: months
            .totals(rounds)
            .map(|(first, total)| MonthTotal { month: first.strftime("%Y-%m").to_string(), total })
            .collect(),
        bankroll,
    }
}
