//! A review's answers, habits and amounts.

use super::card_odds::{self, a_card};
use super::{listed, sums};
use crate::diagnose::Diagnosis;
use crate::game::blackjack::Action;
use crate::game::{Fraction, decimal, fraction, to_f64};
use crate::report::result::Report;
use crate::review::card_odds::OddsProblem;
use crate::review::{BY_VALUE, ChartSpot, Habit, HandKind, IN_BETS, Review, Total};
use crate::text::{counted, grouped, odds};
use crate::verdict::{Check, Verdict};
use crate::verify::{Note, Reason, Tally};
use std::collections::BTreeMap;

pub fn cheated(report: &Report, review: &Review, tally: &Tally, diagnosis: &Diagnosis) -> String {
    let odds_problem = &review.card_odds.problem;
    let found = |verdict| -> Vec<Check> {
        let is_found = |check: &Check| {
            report.findings.iter().any(|row| row.verdict == verdict && row.check == *check)
        };
        Check::ALL.iter().copied().filter(is_found).collect()
    };
    if report.verdict == Verdict::Fail {
        return failure(&found(Verdict::Fail), report, diagnosis);
    } else if let Some(OddsProblem::Unlikely(test)) = odds_problem {
        let counts = card_odds::counts(test);
        return format!(
            "You may have been cheated, though this is evidence and not proof: {counts}."
        );
    } else if !report.at_stake.is_empty() {
        let sums = sums(&report.at_stake);
        return format!(
            "These records do not settle whether you were cheated: {sums} is at stake."
        );
    } else if tally.findings.doubt_the_rules() {
        return "These records do not settle whether you were cheated: that depends on the table's rules.".into();
    } else if !found(Verdict::Flag).is_empty() {
        return format!(
            "Nothing shows a wrong card or payout, but the game looks unfair: see the flag on {}.",
            listed(found(Verdict::Flag))
        );
    } else if report.counts.rounds == 0 {
        return "With no round to look at, nothing can be said of cheating.".into();
    } else if report.verdict == Verdict::Pass {
        return not_cheated(tally, diagnosis);
    } else if let Some(Reason::NoStake | Reason::BetWithheld | Reason::PayoutWithheld) =
        tally.payouts.reason
    {
        return "These records do not settle whether you were paid in full: some leave out a bet or a payout.".into();
    }
    let and_odds =
        if odds_problem.is_none() { ", and the cards shown fall as fair ones do" } else { "" };
    let but = match tally.of(Check::Cards).reason {
        Some(Reason::NoSeed | Reason::SeedNotRevealed) => {
            "only the revealed server seed can prove the deal"
        }
        _ => "not everything could be proved",
    };
    format!("Nothing shows that you were cheated{and_odds}, but {but}.")
}

/// The answer for a pass, with any condition that only the casino's own record vouches for.
fn not_cheated(tally: &Tally, diagnosis: &Diagnosis) -> String {
    let mut conditions = Vec::new();
    if !diagnosis.declared_rules.is_empty() {
        let rules = diagnosis.declared_rules.iter();
        let terms = listed(rules.map(|rule| format!("{}={}", rule.key, rule.declared)));
        conditions.push(format!("the table really had {terms}, which only the record declares"));
    }
    if tally.notes.iter().any(|note| matches!(note, Note::BalanceMoved { .. })) {
        conditions.push("other games or deposits explain the changes in your balance".into());
    }
    let answer = "You were not cheated in anything that these records show";
    if conditions.is_empty() {
        format!("{answer}.")
    } else {
        format!("{answer}, provided that {}.", listed(conditions))
    }
}

fn failure(checks: &[Check], report: &Report, diagnosis: &Diagnosis) -> String {
    let is_about_order =
        |check: &Check| matches!(check, Check::Nonces | Check::Position | Check::CutCard);
    let names = listed(checks);
    if checks.iter().all(is_about_order) {
        format!(
            "No card or payout is shown to be wrong, but rounds are missing or out of place, so the record fails on {names}."
        )
    } else if checks == [Check::Payout] && report.owed.is_empty() {
        "Nothing shows that you were paid short, but some of the record's money is wrong.".into()
    } else if !diagnosis.blames_casino {
        format!(
            "Your records do not match on {names}, but that does not yet show that the casino is at fault."
        )
    } else {
        format!(
            "You may have been cheated, unless something was copied wrongly: the record fails on {names}."
        )
    }
}

/// Says which rounds a sentence is about, if it is not about all of them.
pub fn within_lead(review: &Review, answer: String) -> String {
    let Some(total) = review.lead().filter(|_| review.is_partly_summed()) else { return answer };
    let (rounds, unit) = (counted(total.rounds, "round"), MoneyFormat::of(total, review).unit);
    let which = if unit.is_empty() { "of no named currency".into() } else { format!("in {unit}") };
    format!("In your {rounds} {which}, {}{}", answer[..1].to_lowercase(), &answer[1..])
}

pub fn unlucky(review: &Review) -> String {
    let Some(total) = review.lead() else {
        return "Your luck cannot be weighed, since no round shows both its play and its bets."
            .into();
    };
    let money = MoneyFormat::of(total, review);
    let (luck, is_bad) = (money.parts(total).luck, total.luck < 0.0);
    let effect = format!("{} you {}", if is_bad { "cost" } else { "won" }, money.size(&luck));
    let (you_were, done) = if is_bad { ("unlucky", "badly") } else { ("lucky", "well") };
    match (total.luck.abs() / total.deviation, total.chance) {
        _ if total.deviation == 0.0 => "Luck cost you nothing, since nothing was staked.".into(),
        _ if !review.is_luck_alone => {
            let doubt = match review.rounds_left_out {
                0 => "wrong payouts are counted in with it".into(),
                rounds => {
                    format!("{} left out may have gone mostly one way", counted(rounds, "round"))
                }
            };
            format!("Your luck cannot be weighed fairly, since {doubt}.")
        }
        (..1.0, _) => format!("Your luck was ordinary: it {effect}."),
        (_, None) => format!("You were {you_were}: luck {effect}, and a few bets decided that."),
        (_, Some(chance)) => format!(
            "You were {you_were}: luck {effect}, and the odds of doing so {done} with these bets are {}.",
            odds(chance)
        ),
    }
}

pub fn playing_badly(review: &Review) -> String {
    let Some(total) = review.lead() else { return "Nor can your play be judged.".into() };
    let money = MoneyFormat::of(total, review);
    let Parts { edge, mistakes, .. } = money.parts(total);
    let of_edge = match total.edge {
        ..0.0 => format!("the odds were in your favour by {}", money.size(&edge)),
        _ => format!("the house edge cost you {}", money.size(&edge)),
    };
    let decisions = counted(total.decisions, "decision");
    let judgement = match (total.decisions, total.mistakes_total) {
        (0, _) => return format!("You had no decision to get wrong, and {of_edge}."),
        (_, 0) => return format!("You played perfectly in {decisions}, and {of_edge}."),
        _ if total.mistakes > total.edge.abs() => "Your play cost you more than the house edge did",
        (all, wrong) if 10 * wrong <= all => "You played well",
        _ => "Your play could be better",
    };
    let were = if total.mistakes_total == 1 { "was a mistake" } else { "were mistakes" };
    let (wrong, cost) = (grouped(total.mistakes_total), money.size(&mistakes));
    format!("{judgement}: {wrong} of {decisions} {were}, costing {cost}, while {of_edge}.")
}

fn hand(spot: ChartSpot) -> String {
    match (spot.hand, spot.total) {
        (HandKind::Pair, 1) => "two aces".into(),
        (HandKind::Pair, 10) => "two tens".into(),
        (HandKind::Pair, value) => format!("two {value}s"),
        (HandKind::Soft, total) => format!("soft {total}"),
        (HandKind::Hard | HandKind::Insurance, total) => total.to_string(),
    }
}

/// Such as `stood on 16 against a ten`.
pub fn describe_play(spot: ChartSpot, played: Action, best: Action) -> String {
    let verb = match (played, best) {
        (Action::Insurance, _) => return "took insurance".into(),
        (Action::EvenMoney, _) => return "took even money".into(),
        (Action::NoInsurance, _) => return "declined insurance".into(),
        // The peek may have ended the round before any other action.
        (_, Action::Surrender) => "did not surrender",
        (Action::Hit, _) => "hit",
        (Action::Stand, _) => "stood on",
        (Action::Double, _) => "doubled",
        (Action::Split, _) => "split",
        (Action::Surrender, _) => "surrendered",
    };
    format!("{verb} {} against {}", hand(spot), a_card(spot.up))
}

pub fn times(count: u64) -> String {
    match count {
        1 => "once".into(),
        2 => "twice".into(),
        _ => format!("{} times", grouped(count)),
    }
}

pub fn habit(habit: &Habit, money: &MoneyFormat) -> String {
    let better =
        if habit.spot.hand == HandKind::Insurance { "decline it" } else { habit.best.word() };
    let describe_play = describe_play(habit.spot, habit.played, habit.best);
    format!(
        "{describe_play} {}: {}. Best is to {better}",
        times(habit.times),
        money.cost(habit.cost)
    )
}

/// The wrong action that cost most, over all hands, in the currency of the first habit.
pub fn costliest_kind(habits: &[Habit], money: &MoneyFormat) -> Option<String> {
    let mut kinds: BTreeMap<(Action, Action), (u64, f64)> = BTreeMap::new();
    for habit in habits.iter().filter(|habit| habit.currency == habits[0].currency) {
        let (count, cost) = kinds.entry((habit.played, habit.best)).or_default();
        *count += habit.times;
        *cost += habit.cost;
    }
    let ((played, best), (count, cost)) =
        kinds.into_iter().max_by(|one, other| one.1.1.total_cmp(&other.1.1))?;
    let choice = match played {
        Action::Insurance => "take insurance".into(),
        Action::EvenMoney => "take even money".into(),
        _ => format!("{played} where it was best to {best}"),
    };
    let (times, cost) = (times(count), money.cost(cost));
    Some(format!("Over all hands, what cost most was to {choice}, {times}: {cost}."))
}

/// How the amounts of one currency are written.
pub struct MoneyFormat {
    pub unit: String,
    decimals: u32,
}

/// What each part did to the player's money, rounded so that they add up as they are shown.
pub struct Parts {
    pub edge: Fraction,
    pub mistakes: Fraction,
    pub luck: Fraction,
    pub net: Fraction,
}

impl MoneyFormat {
    pub fn of(total: &Total, review: &Review) -> Self {
        let unit = match total.currency.as_deref().unwrap_or_default() {
            BY_VALUE if review.values_seem_dollars => "USD".into(),
            BY_VALUE => "in value".into(),
            number if number.parse::<u64>().is_ok() => format!("in currency {number}"),
            code if code.len() <= 4 && code != IN_BETS => code.to_uppercase(),
            name => name.into(),
        };
        // A hundredth of the usual bet must show.
        let usual_bet = to_f64(&total.wagered) / total.rounds as f64;
        let decimals = if usual_bet > 0.0 { 2.0 - usual_bet.log10().floor() } else { 2.0 };
        Self { unit, decimals: decimals.clamp(2.0, 12.0) as u32 }
    }

    /// The format for the currency of a habit or a day.
    pub fn named(currency: &Option<String>, review: &Review) -> Option<Self> {
        let mut totals = review.overall.iter().chain(&review.totals);
        totals.find(|total| total.currency == *currency).map(|total| Self::of(total, review))
    }

    pub fn round(&self, exact: &Fraction) -> Fraction {
        let scale = 10_u64.pow(self.decimals);
        fraction((exact * Fraction::from(scale)).round(), scale)
    }

    pub fn rounded(&self, expectation: f64) -> Fraction {
        self.round(&Fraction::from_f64(expectation))
    }

    pub fn parts(&self, total: &Total) -> Parts {
        let (edge, mistakes) = (self.rounded(-total.edge), self.rounded(-total.mistakes));
        let net = self.round(&total.net);
        Parts { luck: &net - &edge - &mistakes, edge, mistakes, net }
    }

    /// Writes a rounded amount without its sign.
    pub fn digits(&self, amount: &Fraction) -> String {
        let text = decimal(amount);
        let text = text.trim_start_matches('-');
        let (whole, part) = text.split_once('.').unwrap_or((text, ""));
        format!("{}.{part:0<1$}", grouped(whole), self.decimals as usize)
    }

    pub fn size(&self, amount: &Fraction) -> String {
        super::excuses::in_currency(&self.digits(amount), &self.unit).trim_end().into()
    }

    pub fn cost(&self, expectation: f64) -> String {
        self.size(&self.rounded(expectation))
    }

    pub fn signed(&self, amount: &Fraction) -> String {
        let sign = match amount.cmp(&Fraction::ZERO) {
            std::cmp::Ordering::Less => "-",
            std::cmp::Ordering::Equal => "",
            std::cmp::Ordering::Greater => "+",
        };
        format!("{sign}{}", self.digits(amount))
    }
}
