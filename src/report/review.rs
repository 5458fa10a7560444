//! What a review adds to a result, in sections that both the terminal and the page lay out.

use super::findings::ExtraRows;
use super::result::{Part, Report};
use super::rows::CheckRow;
use super::words::review::{self as words, MoneyFormat, Parts};
use super::words::{card_odds, sentence};
use crate::diagnose::Diagnosis;
use crate::extra_checks::ExtraChecks;
use crate::review::card_odds::OddsProblem;
use crate::review::{IN_BETS, Review, Total};
use crate::text::{counted, grouped, spaced};
use crate::verdict::Check;
use crate::verify::Verified;
use anyhow::Result;

/// How many sentences of the summary answer the review's questions.
pub const ANSWERS: usize = 3;
const HABITS_SHOWN: usize = 8;

pub struct Section {
    pub title: String,
    pub table: Columns,
    pub remarks: Vec<String>,
}

/// A label, and then numbers.
#[derive(Default)]
pub struct Columns {
    pub header: Option<Vec<String>>,
    pub rows: Vec<Vec<String>>,
}

impl Report {
    pub fn of_review(verified: &Verified, diagnosis: &Diagnosis, review: Review) -> Result<Self> {
        let (tally, mut checks) = (verified.tally(), ExtraChecks::default());
        review.card_odds.add_to(&mut checks);
        let extra = ExtraRows::of(&checks, &verified.epochs, card_odds::word);
        let mut report = Self::of_history_with_extra(verified, diagnosis, &extra)?;
        let detail = card_odds::detail(&review.card_odds);
        report.checks.push(CheckRow { detail, ..CheckRow::of(Check::CardOdds, tally, &extra) });
        let answers: [String; ANSWERS] = [
            words::cheated(&report, &review, tally, diagnosis),
            words::within_lead(&review, words::unlucky(&review)),
            words::within_lead(&review, words::playing_badly(&review)),
        ];
        report.summary.splice(..0, answers);
        if let Some(doubt @ OddsProblem::UnlikelyAmongGaps(_)) = &review.card_odds.problem {
            report.summary.push(sentence(&card_odds::word(doubt).message));
        }
        Ok(report.with(Part::Review(Box::new(review))))
    }
}

/// Empty unless the result is a review with at least one round to sum.
pub fn sections(report: &Report) -> Vec<Section> {
    let Some(review) = report.review() else { return Vec::new() };
    let Some(lead) = review.lead() else { return Vec::new() };
    let sections = [
        Some(where_it_went(lead, review, report)),
        habits(lead, review),
        how_unusual(lead, review),
        by_currency(review),
        by_day(review),
    ];
    sections.into_iter().flatten().collect()
}

fn where_it_went(lead: &Total, review: &Review, report: &Report) -> Section {
    let money = MoneyFormat::of(lead, review);
    let Parts { edge, mistakes, luck, net } = money.parts(lead);
    let row = |label: &str, amount| vec![label.into(), money.signed(amount)];
    let mut rows = vec![row("House edge", &edge)];
    if lead.edge_by_bet.len() > 1 {
        for (bet, edge) in &lead.edge_by_bet {
            let amount = money.signed(&money.rounded(-edge));
            rows.push(vec![format!("  on {}", spaced(bet)), format!("({amount})")]);
        }
    }
    rows.extend([row("Mistakes", &mistakes), row("Luck", &luck), row("Your result", &net)]);
    let (rounds, wagered) =
        (counted(lead.rounds, "round"), money.size(&money.round(&lead.wagered)));
    Section {
        title: format!("Where the money went ({rounds}, {wagered} wagered)"),
        table: Columns { header: None, rows },
        remarks: caveats(lead, review, report),
    }
}

fn caveats(lead: &Total, review: &Review, report: &Report) -> Vec<String> {
    let mut remarks = Vec::new();
    if review.overall.is_some() {
        let dollars = if review.values_seem_dollars { ", which seem to be US dollars" } else { "" };
        remarks.push(format!(
            "All currencies are summed by the records' own values of each bet{dollars}."
        ));
    }
    let mut remark = |applies: bool, text: &str| remarks.extend(applies.then(|| text.to_string()));
    let text = "Your other rounds cannot be added to these, and are under \"By currency\".";
    remark(review.is_partly_summed(), text);
    let text = "No stakes are given, so each round counts as one bet.";
    remark(lead.currency.as_deref() == Some(IN_BETS), text);
    let text = "Where a round gives no payout, or no stake, it counts as paid by the rules.";
    remark(report.coverage.payouts.checked < report.coverage.payouts.of, text);
    let left_out = counted(review.rounds_left_out, "round");
    let text = format!("This leaves out {left_out} whose play, bets or outcome are not known.");
    remark(review.rounds_left_out > 0, &text);
    remark(!report.owed.is_empty(), "What was paid short is counted in with luck.");
    remark(!report.warnings.is_empty(), "The edge is that of a fair shuffle, and this one is not.");
    let text = "The best play and its edge rest on some rules that were assumed: see the settings.";
    remark(review.decisions > 0 && report.assumed.keys().any(|key| key != "profile"), text);
    remarks
}

fn habits(lead: &Total, review: &Review) -> Option<Section> {
    let in_words =
        |habit| Some(sentence(&words::habit(habit, &MoneyFormat::named(&habit.currency, review)?)));
    let mut remarks: Vec<String> =
        review.habits.iter().take(HABITS_SHOWN).filter_map(in_words).collect();
    let times_left: u64 = review.habits.iter().skip(HABITS_SHOWN).map(|habit| habit.times).sum();
    if times_left > 0 {
        remarks.push(format!("That leaves {}.", counted(times_left, "other mistake")));
        remarks.extend(words::costliest_kind(&review.habits, &MoneyFormat::of(lead, review)));
    }
    let title = "Your most expensive habits".into();
    (!remarks.is_empty()).then(|| Section { title, table: Columns::default(), remarks })
}

fn how_unusual(lead: &Total, review: &Review) -> Option<Section> {
    if lead.deviation == 0.0 || !review.is_luck_alone {
        return None;
    }
    let (swing, size) =
        (MoneyFormat::of(lead, review).cost(lead.deviation), lead.luck.abs() / lead.deviation);
    let further = if lead.luck < 0.0 { "worse" } else { "better" };
    let remarks = vec![
        format!(
            "The usual swing of luck on these bets is {swing} either way, and yours is {size:.1} times that."
        ),
        match lead.chance {
            None => "A few bets decide the result, so no exact odds can be put on it.".into(),
            Some(..0.005) => {
                format!("Under 1 in 100 players with these bets would have {further} luck.")
            }
            Some(chance) => format!(
                "About {:.0} in 100 players with these bets would have {further} luck.",
                100.0 * chance
            ),
        },
    ];
    Some(Section { title: "How unusual your luck is".into(), table: Columns::default(), remarks })
}

fn by_currency(review: &Review) -> Option<Section> {
    let row = |total| {
        let money = MoneyFormat::of(total, review);
        let name = if money.unit.is_empty() { "not named".into() } else { money.unit.clone() };
        row_of(name, total, &money)
    };
    (review.totals.len() > 1)
        .then(|| table("By currency".into(), review.totals.iter().map(row).collect()))
}

fn by_day(review: &Review) -> Option<Section> {
    let is_one_currency = !review.is_partly_summed();
    let mut rows = Vec::new();
    for day in &review.days {
        let money = MoneyFormat::named(&day.total.currency, review)?;
        let label =
            if is_one_currency { day.day.clone() } else { format!("{} {}", day.day, money.unit) };
        rows.push(row_of(label, &day.total, &money));
    }
    let unit = MoneyFormat::of(review.lead()?, review).unit;
    let title = if is_one_currency && !unit.is_empty() {
        format!("By day ({unit})")
    } else {
        "By day".into()
    };
    (rows.len() > 1).then(|| table(title, rows))
}

fn row_of(label: String, total: &Total, money: &MoneyFormat) -> Vec<String> {
    let Parts { edge, mistakes, luck, net } = money.parts(total);
    let amounts = [edge, mistakes, luck, net].map(|amount| money.signed(&amount));
    [label, grouped(total.rounds)].into_iter().chain(amounts).collect()
}

fn table(title: String, rows: Vec<Vec<String>>) -> Section {
    let header = ["", "Rounds", "Edge", "Mistakes", "Luck", "Result"].map(String::from).into();
    Section { title, table: Columns { header: Some(header), rows }, remarks: Vec::new() }
}
