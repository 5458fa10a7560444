//! Where a player's money went: the house edge, mistakes and luck. It needs no seed.

mod card_counts;
pub mod card_odds;
mod decisions;
mod diary;
mod mistakes;
mod prices;
mod totals;

pub use card_counts::{CardCounts, CardEvent, Holding};
pub use decisions::{ChartSpot, HandKind};
pub use diary::{Diary, IN_BETS};
pub use mistakes::{Habit, Mistake};
pub use totals::Total;

use crate::game::{Chart, to_f64};
use crate::record::{Day, Time};
use crate::verify::Verified;
use anyhow::Result;
use card_odds::CardOdds;
use diary::DiaryLine;
use prices::{Expectations, RoundExpectation};
use schemars::JsonSchema;
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::HashMap;
use totals::{Rate, Sum};

/// The currency of sums that go by the records' own values.
pub const BY_VALUE: &str = "value";
/// About how many points the bankroll is drawn with.
const POINTS: usize = 600;

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Review {
    pub decisions: u64,
    pub mistakes_total: u64,
    /// The most expensive first, by the records' values if there is an `overall`. At most 100.
    pub mistakes: Vec<Mistake>,
    /// One for each currency, the most played first.
    pub totals: Vec<Total>,
    /// All currencies in one, if there are several and every round gives its value. Habits and days
    /// then go by it.
    pub overall: Option<Total>,
    /// The most expensive first, currency by currency.
    pub habits: Vec<Habit>,
    /// Of the rounds whose time names a day.
    pub days: Vec<DayTotal>,
    /// Rounds that are in none of these figures, since their play or their money is not known.
    pub rounds_left_out: u64,
    /// Whether luck includes no wrong payout, and hardly any round is left out.
    #[serde(skip)]
    pub is_luck_alone: bool,
    /// Whether the values match the stakes in a currency that is pegged to the dollar.
    #[serde(skip)]
    pub values_seem_dollars: bool,
    /// The running total of [`lead`](Self::lead).
    #[serde(skip)]
    pub bankroll: Vec<Total>,
    #[serde(skip)]
    pub chart: Option<Chart>,
    #[serde(skip)]
    pub card_odds: CardOdds,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct DayTotal {
    /// In UTC, if the records' times have a zone.
    pub day: String,
    #[serde(flatten)]
    pub total: Total,
}

impl Review {
    /// The headline total.
    pub fn lead(&self) -> Option<&Total> {
        self.overall.as_ref().or(self.totals.first())
    }

    /// Whether there are currencies that the lead does not cover.
    pub fn is_partly_summed(&self) -> bool {
        self.overall.is_none() && self.totals.len() > 1
    }
}

/// A round with its expected values. `purse` is the index of the currency that it is summed in.
struct ReviewedRound<'a> {
    line: &'a DiaryLine,
    priced: RoundExpectation,
    purse: usize,
    rate: Rate,
}

/// The currencies, ignoring case: the most played first, and `IN_BETS` last.
struct Purses {
    names: Vec<Option<String>>,
    /// For each round, an index into `names`.
    places: Vec<usize>,
}

impl Purses {
    fn by_currency(lines: &[DiaryLine]) -> Self {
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

/// Sums up the rounds that a [`Diary`] gathered while they were verified.
pub fn review(verified: &Verified, mut diary: Diary) -> Result<Review> {
    let (epochs, tally) = (&verified.epochs, verified.tally());
    let Diary { lines, left_out, cards } = &mut diary;
    let timestamp = |line: &DiaryLine| line.time.as_ref().and_then(Time::timestamp);
    if lines.iter().all(|line| timestamp(line).is_some()) {
        lines.sort_by_cached_key(timestamp);
    }
    let (prices, card_odds) =
        rayon::join(|| Expectations::of(lines, epochs), || card_odds::check(cards, epochs, tally));

    lines.iter_mut().for_each(|line| prices.give_benefit_of_doubt(line));

    let mut purses = Purses::by_currency(lines);
    let entry = |(line, &purse)| ReviewedRound {
        line,
        priced: prices.of_play(line.epoch, &line.play),
        purse,
        rate: Rate::Same,
    };
    let mut entries: Vec<ReviewedRound> = lines.iter().zip(&purses.places).map(entry).collect();
    let mut totals = sum_by_purse(&entries, &purses);
    let mut overall = None;
    if totals.len() > 1
        && lines.iter().any(|line| line.value.as_ref().is_some_and(|value| !value.is_zero()))
        && let Some(rates) = lines.iter().map(Rate::by_value).collect::<Option<Vec<_>>>()
    {
        purses.names = vec![Some(BY_VALUE.into())];
        for (entry, rate) in entries.iter_mut().zip(rates) {
            (entry.purse, entry.rate) = (0, rate);
        }
        overall = sum_by_purse(&entries, &purses).pop();
    }
    // Even if all omitted rounds went one way, they would move luck by a quarter of a deviation.
    let is_whole_enough = *left_out as f64 <= (lines.len() as f64).sqrt() / 4.0;
    let is_luck_alone = is_whole_enough && tally.payouts.failed == 0 && tally.owed.is_empty();
    for total in totals.iter_mut().chain(&mut overall).filter(|_| !is_luck_alone) {
        total.chance = None;
    }
    Ok(Review {
        is_luck_alone,
        decisions: totals.iter().map(|total| total.decisions).sum(),
        mistakes_total: totals.iter().map(|total| total.mistakes_total).sum(),
        mistakes: mistakes::most_expensive(&entries, epochs)?,
        totals,
        overall,
        habits: mistakes::habits(&entries, &purses),
        days: sum_by_day(&entries, &purses),
        rounds_left_out: *left_out,
        values_seem_dollars: values_seem_dollars(lines),
        bankroll: bankroll(&entries),
        chart: prices.chart(),
        card_odds,
    })
}

impl ReviewedRound<'_> {
    fn add_to(&self, sum: &mut Sum) {
        sum.add(self.line, &self.priced, &self.rate);
    }
}

fn sum_by_purse(entries: &[ReviewedRound], purses: &Purses) -> Vec<Total> {
    let mut sums = vec![Sum::default(); purses.names.len()];
    for entry in entries {
        entry.add_to(&mut sums[entry.purse]);
    }
    sums.iter().zip(&purses.names).map(|(sum, name)| sum.total(name.clone())).collect()
}

/// In the order in which the days first appear.
fn sum_by_day(entries: &[ReviewedRound], purses: &Purses) -> Vec<DayTotal> {
    let mut places: HashMap<(Day, usize), usize> = HashMap::new();
    let mut sums: Vec<(Day, usize, Sum)> = Vec::new();
    for entry in entries {
        let Some(day) = entry.line.time.as_ref().and_then(Time::day) else { continue };
        let at = *places.entry((day.clone(), entry.purse)).or_insert_with(|| {
            sums.push((day, entry.purse, Sum::default()));
            sums.len() - 1
        });
        entry.add_to(&mut sums[at].2);
    }
    let total = |(day, purse, sum): (Day, usize, Sum)| DayTotal {
        day: day.to_string(),
        total: sum.total(purses.names[purse].clone()),
    };
    sums.into_iter().map(total).collect()
}

fn bankroll(entries: &[ReviewedRound]) -> Vec<Total> {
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

fn values_seem_dollars(lines: &[DiaryLine]) -> bool {
    let is_pegged = |line: &&DiaryLine| {
        let currency = line.currency.as_deref().unwrap_or_default().to_lowercase();
        ["usd", "usdt", "usdc"].contains(&currency.as_str()) && !line.play.account.wagered.is_zero()
    };
    let rate =
        |line: &DiaryLine| Some(to_f64(line.value.as_ref()?) / to_f64(&line.play.account.wagered));
    let mut rates = lines.iter().filter(is_pegged).filter_map(rate).peekable();
    rates.peek().is_some() && rates.all(|rate| (rate - 1.0).abs() < 0.02)
}
