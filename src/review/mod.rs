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
mod rounds;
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
use crate::record::{Time, UncheckedGame};
use crate::verdict::{Check, Verdict};
use crate::verify::Verified;
use account::AccountBet;
use anyhow::{Result, ensure};
use card_odds::CardOdds;
use mistakes::Mistakes;
use rounds::Rounds;
use schemars::JsonSchema;
use serde::Serialize;
use sums::Sums;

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
    /// Every mistake, after the index of its epoch and of its round there. Empty unless asked for.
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

    pub fn unchecked_games(&self) -> Vec<UncheckedGame> {
        let games = self.games.iter().filter(|it| !it.checked);
        games
            .map(|it| UncheckedGame {
                name: it.game.clone(),
                is_live: it.live_dealer,
                bets: it.bets,
            })
            .collect()
    }

    /// Whether there are currencies that the lead does not cover.
    pub fn is_partly_summed(&self) -> bool {
        self.overall.is_none() && self.totals.len() > 1
    }
}

/// Sums up the rounds that a [`Diary`] gathered while they were verified, and the other bets.
pub fn review(
    verified: &Verified,
    diary: Diary,
    period: Period,
    lists_every_mistake: bool,
) -> Result<Review> {
    let (epochs, tally) = (&verified.epochs, verified.tally());
    // The cards of all dates are tested, since a player would pick the dates of a bad run.
    let (rounds, card_odds) = rayon::join(
        || Rounds::of(diary.lines, verified, period),
        || card_odds::check(&diary.cards, epochs, tally),
    );
    let mut rounds = rounds?;

    let left_out = || {
        diary
            .left_out
            .iter()
            .map(|it| (it.time, AccountBet::of_round(it.game, it.currency, it.money, it.value)))
    };
    let unchecked = || {
        verified.history.unchecked_bets.iter().map(|bet| {
            (
                bet.time.as_ref().filter(|_| !period.is_open()).map(Time::of),
                AccountBet::of_unchecked(bet),
            )
        })
    };
    if !period.is_open() {
        left_out()
            .chain(unchecked())
            .try_for_each(|(time, _)| period.includes(time.as_ref()).map(drop))?;
    }
    let is_in_period =
        |(time, _): &(Option<Time>, AccountBet)| period.includes(time.as_ref()) == Ok(true);
    let (games, values) = account::games(|| {
        let reviewed = rounds.lines().map(|it| {
            AccountBet::of_round(
                it.game,
                it.currency,
                Some((it.play.account.wagered, it.play.account.net)),
                it.value,
            )
        });
        reviewed.chain(left_out().chain(unchecked()).filter(is_in_period).map(|(_, bet)| bet))
    });
    ensure!(
        period.is_open() || !games.is_empty(),
        "no bet in these files falls within those dates"
    );

    let Sums { mut totals, mut days, mut months, mut bankroll } = sums::sums(&rounds);
    let is_account_by_value = games.iter().any(|game| game.currency.as_deref() == Some(BY_VALUE));
    let mut overall = None;
    if (totals.len() > 1 || is_account_by_value) && rounds.have_values {
        rounds.sum_by_value();
        let mut by_value = sums::sums(&rounds);
        (overall, days, months, bankroll) =
            (by_value.totals.pop(), by_value.days, by_value.months, by_value.bankroll);
    }

    let rounds_left_out = left_out().filter(is_in_period).count() as u64;
    // If this many left-out rounds all went one way, luck would move by a quarter of its usual swing.
    let are_many_left_out = rounds_left_out as f64 > (rounds.count() as f64).sqrt() / 4.0;
    // The rounds of several players make no streak.
    let steps = if verified.history.has_several_accounts() {
        Vec::new()
    } else {
        patterns::steps(rounds.lines())
    };
    let streaks = patterns::streaks(&steps).filter(|_| !are_many_left_out);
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
    let mistakes = Mistakes::of(&rounds);
    let habits = mistakes.habits(&rounds.purses);
    let lead = overall.as_ref().or(totals.first());
    let of_lead =
        habits.iter().filter(|habit| lead.is_some_and(|it| it.currency == habit.currency));
    Ok(Review {
        games,
        decisions: totals.iter().map(|total| total.decisions).sum(),
        mistakes_total: totals.iter().map(|total| total.mistakes_total).sum(),
        mistakes: mistakes.most_expensive(epochs)?,
        wrong_decisions: if lists_every_mistake { mistakes::all(&rounds) } else { Vec::new() },
        lessons: lessons::lessons(of_lead, &mistakes, epochs)?,
        decisive_hands: lead
            .map_or(Ok(Vec::new()), |lead| decisive::hands(&rounds, lead, epochs))?,
        streaks,
        chasing: patterns::chasing(&steps),
        days,
        months,
        bankroll,
        rounds_left_out,
        chart: rounds.prices.chart(),
        totals,
        overall,
        habits,
        luck_doubt,
        period,
        values_seem_dollars: values.seem_dollars == Some(true),
        card_odds,
    })
}
