//! Where a player's money went: by game, and then to the house edge, mistakes and luck. It needs no seed.

mod account;
mod big_bets;
mod card_counts;
pub mod card_odds;
mod decisions;
mod decisive;
mod diary;
mod lessons;
mod loss_chance;
mod mistakes;
mod patterns;
mod period;
mod prices;
mod reference;
mod sums;
mod totals;

pub use account::GameTotal;
pub use big_bets::BetSize;
pub use card_counts::{CardCounts, CardEvent, Holding};
pub use decisions::{ChartSpot, HandKind};
pub use decisive::DecisiveHand;
pub use diary::{Diary, IN_BETS};
pub use lessons::{CardsAtDecision, Lesson, LessonKind};
pub use mistakes::{Habit, Mistake};
pub use patterns::{Chasing, Streak, Streaks};
pub use period::Period;
pub use prices::WrongDecision;
pub use sums::{DayTotal, MonthTotal};
pub use totals::Total;

use crate::game::{Chart, Game};
use crate::record::{Time, UncheckedBet, UncheckedGame};
use crate::text::Invalid;
use crate::verdict::{Check, Verdict};
use crate::verify::{Count, Verified};
use account::AccountBet;
use anyhow::{Result, ensure};
use card_odds::CardOdds;
use diary::{DiaryLine, LeftOutRound};
use prices::{Expectations, RoundExpectation};
use schemars::JsonSchema;
use serde::Serialize;
use sums::{Purses, ReviewedRound};
use totals::Rate;

/// The currency of sums that go by the records' own values.
pub const BY_VALUE: &str = "value";

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Review {
    /// Every game in the input, checked or not. Each has one entry for each currency, or just one if there are several currencies and every bet gives its value.
    pub games: Vec<GameTotal>,
    pub decisions: u64,
    pub mistakes_total: u64,
    /// The most expensive first, by the records' values if there is an `overall`. At most 100.
    pub mistakes: Vec<Mistake>,
    /// Of the checked games, as are all the fields that follow. One for each currency, the most played first.
    pub totals: Vec<Total>,
    /// All currencies in one, if there are several and every round gives its value. Habits and days
    /// then go by it.
    pub overall: Option<Total>,
    /// The most expensive first, currency by currency.
    pub habits: Vec<Habit>,
    /// The habits by kind, the most expensive first, in the currency of `overall` or else of the first total.
    pub lessons: Vec<Lesson>,
    /// At most three. It is empty unless a few large hands made half of the result or more.
    pub decisive_hands: Vec<DecisiveHand>,
    /// It is null for fewer than 20 hands that were won or lost, or if many rounds are left out.
    pub streaks: Option<Streaks>,
    /// It is null unless the bets clearly climb after losses.
    pub chasing: Option<Chasing>,
    /// Of the rounds whose time names a day.
    pub days: Vec<DayTotal>,
    /// Of the rounds whose time surely names a month.
    pub months: Vec<MonthTotal>,
    /// Rounds that count only in `games`, since their play or their money is not known.
    pub rounds_left_out: u64,
    /// Why what is left of the result cannot be called luck, if it cannot.
    #[serde(skip)]
    pub luck_doubt: Option<LuckDoubt>,
    #[serde(skip)]
    pub period: Period,

    /// Whether the values match the stakes in a currency that is pegged to the dollar.
    #[serde(skip)]
    pub values_seem_dollars: bool,
    /// The running total of [`lead`](Self::lead).
    #[serde(skip)]
    pub bankroll: Vec<Total>,
    /// Every mistake, after the index of its epoch and of its round there.
    #[serde(skip)]
    pub wrong_decisions: Vec<((usize, u32), WrongDecision)>,
    #[serde(skip)]
    pub chart: Option<Chart>,
    #[serde(skip)]
    pub card_odds: CardOdds,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum LuckDoubt {
    /// The records fail, or the cards, the shuffle or a streak look unfair.
    MayBeUnfair,
    RoundsLeftOut,
}

impl Review {
    /// The headline total.
    pub fn lead(&self) -> Option<&Total> {
        self.overall.as_ref().or(self.totals.first())
    }

    /// Blackjack, baccarat or both, as far as the period has them.
    pub fn checked_games(&self) -> impl Iterator<Item = &Game> {
        Game::ALL
            .iter()
            .filter(|game| self.games.iter().any(|it| it.checked && it.game == game.word()))
    }

    pub fn unchecked_games(&self) -> Vec<UncheckedGame<'_>> {
        let games = self.games.iter().filter(|it| !it.checked);
        games
            .map(|it| UncheckedGame { name: &it.game, is_live: it.live_dealer, bets: it.bets })
            .collect()
    }

    /// Whether there are currencies that the lead does not cover.
    pub fn is_partly_summed(&self) -> bool {
        self.overall.is_none() && self.totals.len() > 1
    }
}

/// Sums up the rounds that a [`Diary`] gathered while they were verified, and the other bets.
pub fn review(verified: &Verified, diary: Diary, period: Period) -> Result<Review> {
    let (epochs, tally) = (&verified.epochs, verified.tally());
    let mut lines = within(period, diary.lines, |line| line.time.clone())?;
    let left_out = within(period, diary.left_out, |round| round.time.clone())?;
    let unchecked_bets = within(period, verified.history.unchecked_bets.iter().collect(), |bet| {
        bet.time.as_ref().map(Time::of)
    })?;
    ensure!(
        period.is_open() || lines.len() + left_out.len() + unchecked_bets.len() > 0,
        "no bet in these files falls within those dates"
    );
    let timestamp = |line: &DiaryLine| line.time.as_ref().and_then(Time::timestamp);
    if lines.iter().all(|line| timestamp(line).is_some()) {
        lines.sort_by_cached_key(timestamp);
    }
    set_wrong_cards_apart(&mut lines, tally.of(Check::Cards));
    // The cards of all dates are tested, since a player would pick the dates of a bad run.
    let (prices, card_odds) = rayon::join(
        || Expectations::of(&lines, epochs),
        || card_odds::check(&diary.cards, epochs, tally),
    );
    lines.iter_mut().for_each(|line| prices.give_benefit_of_doubt(line));

    let bets = account_bets(&lines, &left_out, &unchecked_bets);
    let (games, values_seem_dollars) = (account::games(&bets), account::values_seem_dollars(&bets));
    drop(bets);

    let mut purses = Purses::by_currency(&lines);
    let mut entries = priced(&lines, &purses, &prices);
    let mut totals = sums::sum_by_purse(&entries, &purses);
    let is_account_by_value = games.iter().any(|game| game.currency.as_deref() == Some(BY_VALUE));
    let mut overall = None;
    if (totals.len() > 1 || is_account_by_value)
        && lines.iter().any(|line| line.value.as_ref().is_some_and(|value| !value.is_zero()))
        && let Some(rates) = lines.iter().map(Rate::by_value).collect::<Option<Vec<_>>>()
    {
        purses.names = vec![Some(BY_VALUE.into())];
        for (entry, rate) in entries.iter_mut().zip(rates) {
            (entry.purse, entry.rate) = (0, rate);
        }
        overall = sums::sum_by_purse(&entries, &purses).pop();
    }
    // If this many left-out rounds all went one way, luck would move by a quarter of its usual swing.
    let are_many_left_out = left_out.len() as f64 > (lines.len() as f64).sqrt() / 4.0;
    let streaks = patterns::streaks(&lines).filter(|_| !are_many_left_out);
    let may_be_unfair = tally.verdict() == Verdict::Fail
        || tally.of(Check::Shuffle).failed > 0
        || card_odds.unlikely().is_some()
        || streaks.as_ref().is_some_and(Streaks::is_losing_streak_suspect);
    let luck_doubt = if may_be_unfair {
        Some(LuckDoubt::MayBeUnfair)
    } else {
        are_many_left_out.then_some(LuckDoubt::RoundsLeftOut)
    };
    for total in totals.iter_mut().chain(&mut overall).filter(|_| luck_doubt.is_some()) {
        total.chance = None;
    }
    let habits = mistakes::habits(&entries, &purses);
    let lead = overall.as_ref().or(totals.first());
    let of_lead =
        habits.iter().filter(|habit| lead.is_some_and(|it| it.currency == habit.currency));
    Ok(Review {
        games,
        decisions: totals.iter().map(|total| total.decisions).sum(),
        mistakes_total: totals.iter().map(|total| total.mistakes_total).sum(),
        mistakes: mistakes::most_expensive(&entries, epochs)?,
        wrong_decisions: mistakes::all(&entries),
        lessons: lessons::lessons(of_lead, &entries, epochs)?,
        decisive_hands: lead
            .map_or(Ok(Vec::new()), |lead| decisive::hands(&entries, lead, epochs))?,
        streaks,
        chasing: patterns::chasing(&lines),
        days: sums::sum_by_day(&entries, &purses),
        months: sums::sum_by_month(&entries, &purses),
        bankroll: sums::bankroll(&entries),
        rounds_left_out: left_out.len() as u64,
        chart: prices.chart(),
        totals,
        overall,
        habits,
        luck_doubt,
        period,
        values_seem_dollars,
        card_odds,
    })
}

fn within<T>(
    period: Period,
    bets: Vec<T>,
    time_of: impl Fn(&T) -> Option<Time>,
) -> Result<Vec<T>, Invalid> {
    if period.is_open() {
        return Ok(bets);
    }
    let mut kept = Vec::new();
    for bet in bets {
        if period.includes(time_of(&bet).as_ref())? {
            kept.push(bet);
        }
    }
    Ok(kept)
}

/// If most hands fail, the seeds are more likely wrong than the cards, so all are reviewed as played.
fn set_wrong_cards_apart(lines: &mut [DiaryLine], cards: &Count) {
    let are_seeds_right = (1..=cards.passed.max(1)).contains(&cards.failed);
    for line in lines.iter_mut().filter(|line| line.has_wrong_cards) {
        line.has_wrong_cards = are_seeds_right;
        if are_seeds_right {
            line.play.decisions.clear();
            line.rivals.clear();
        }
    }
}

fn account_bets<'a>(
    lines: &'a [DiaryLine],
    left_out: &'a [LeftOutRound],
    unchecked: &[&'a UncheckedBet],
) -> Vec<AccountBet<'a>> {
    let reviewed = lines.iter().map(|it| {
        let money = (it.play.account.wagered.clone(), it.play.account.net.clone());
        AccountBet::of_round(it.game, it.currency.as_deref(), Some(money), it.value.clone())
    });
    let left_out = left_out.iter().map(|it| {
        AccountBet::of_round(it.game, it.currency.as_deref(), it.money.clone(), it.value.clone())
    });
    reviewed
        .chain(left_out)
        .chain(unchecked.iter().copied().map(AccountBet::of_unchecked))
        .collect()
}

fn priced<'a>(
    lines: &'a [DiaryLine],
    purses: &Purses,
    prices: &Expectations,
) -> Vec<ReviewedRound<'a>> {
    let entry = |(line, &purse): (&'a DiaryLine, _)| {
        let priced = match line.has_wrong_cards {
            true => RoundExpectation::default(),
            false => prices.of_play(line.epoch, &line.play),
        };
        ReviewedRound { line, priced, purse, rate: Rate::Same }
    };
    lines.iter().zip(&purses.places).map(entry).collect()
}
