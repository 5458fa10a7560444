//! What a review adds to a result, in sections that both the terminal and the page lay out.

use super::findings::ExtraRows;
use super::opening::{Audience, Opening};
use super::result::{Part, Report};
use super::rows::CheckRow;
use super::words::money::{MoneyFormat, Parts};
use super::words::review as words;
use super::words::{account, capitalised, card_odds, listed, sentence};
use crate::diagnose::Diagnosis;
use crate::extra_checks::ExtraChecks;
use crate::review::card_odds::OddsProblem;
use crate::review::{BY_VALUE, CardsAtDecision, GameTotal, IN_BETS, Review, Total};
use crate::text::{abridged, counted, grouped, spaced};
use crate::verdict::{Check, Verdict};
use crate::verify::Verified;
use anyhow::Result;

const LESSONS_SHOWN: usize = 3;
const HABITS_SHOWN: usize = 8;
const GAMES_SHOWN: usize = 5;
/// More days than this are summed by month.
const DAYS_SHOWN: usize = 16;

pub struct Section {
    pub title: String,
    pub table: Columns,
    pub remarks: Vec<String>,
    /// A picture for each of the first remarks, where the records have one.
    pub pictures: Vec<Option<CardsAtDecision>>,
    /// Whether a terminal leaves it out unless it is asked for everything.
    pub is_detail: bool,
}

/// A label, and then numbers.
#[derive(Default)]
pub struct Columns {
    pub header: Option<Vec<String>>,
    pub rows: Vec<Vec<String>>,
}

impl Columns {
    /// Whether the rows are the parts of the result, with their sum last.
    pub fn is_a_sum(&self) -> bool {
        self.header.is_none() && !self.rows.is_empty()
    }
}

impl Section {
    fn of_remarks(title: &str, remarks: Vec<String>) -> Option<Self> {
        let table = Columns::default();
        (!remarks.is_empty()).then(|| Self {
            title: title.into(),
            table,
            remarks,
            pictures: Vec::new(),
            is_detail: false,
        })
    }

    fn detail(self) -> Self {
        Self { is_detail: true, ..self }
    }
}

impl Report {
    pub fn of_review(verified: &Verified, diagnosis: &Diagnosis, review: Review) -> Result<Self> {
        let (tally, mut checks) = (verified.tally(), ExtraChecks::default());
        review.card_odds.add_to(&mut checks);
        let extra = ExtraRows::of(&checks, &verified.epochs, card_odds::word);
        let mut report = Self::without_summary(verified, diagnosis, &extra)?;
        report.advise_player(verified, diagnosis);
        let detail = card_odds::detail(&review.card_odds);
        report.checks.push(CheckRow { detail, ..CheckRow::of(Check::CardOdds, tally, &extra) });

        let opening =
            Opening { report: &report, verified, diagnosis, audience: Audience::of(verified) };
        let mut summary = opening.answer();
        summary.extend(doubt_among_gaps(&review));
        // A failure's explanation is not interrupted.
        let at = if report.verdict == Verdict::Fail { summary.len() } else { summary.len().min(1) };
        let has_accounts = verified.history.has_several_accounts();
        if has_accounts {
            summary.push("The review adds up the money of all accounts together. Choose one account for a review of its own.".into());
        } else {
            summary.splice(at..at, account::results(&review));
        }
        let other_nonces = if review.period.is_open() { report.coverage.other_nonces } else { 0 };
        summary.extend(opening.other_bets(review.unchecked_games(), other_nonces));
        summary.extend(play_and_luck(&review).into_iter().filter(|_| !has_accounts));
        summary.extend(opening.limits());
        report.summary = summary;
        Ok(report.with(Part::Review(Box::new(review))))
    }
}

/// Unlikely results that missing bets may explain. They raise no flag, but the opening names them.
pub(super) fn doubt_among_gaps(review: &Review) -> Option<String> {
    let doubt = review.card_odds.problem.as_ref()?;
    matches!(doubt, OddsProblem::UnlikelyAmongGaps(_))
        .then(|| sentence(&card_odds::word(doubt).message))
}

/// Such as `blackjack`, or `blackjack in LTC` if there are other currencies.
fn subject(review: &Review) -> String {
    let games = listed(review.checked_games());
    match review
        .lead()
        .filter(|_| review.is_partly_summed())
        .map(|it| MoneyFormat::of(it, review).unit)
    {
        Some(unit) if unit.is_empty() => format!("{games} with no named currency"),
        Some(unit) => format!("{games} in {unit}"),
        None => games,
    }
}

pub fn play_and_luck(review: &Review) -> Vec<String> {
    let Some(lead) = review.lead() else { return Vec::new() };
    let luck = words::luck(lead, review).map(|luck| format!("At {} {luck}", subject(review)));
    let streaks = review.streaks.as_ref().filter(|it| it.is_losing_streak_suspect());
    streaks
        .map(words::suspect_streak)
        .into_iter()
        .chain(words::play(lead, review))
        .chain(luck)
        .collect()
}

/// Empty unless the result is a review.
pub fn sections(report: &Report) -> Vec<Section> {
    let Some(review) = report.review() else { return Vec::new() };
    let Some(lead) = review.lead() else { return Vec::from_iter(by_game(review, report)) };
    // A player who was wronged needs the findings on the screen more than advice.
    let unless_failed =
        |section: Section| Section { is_detail: report.verdict == Verdict::Fail, ..section };
    let of_checked_games = [
        lessons(lead, review).map(unless_failed),
        Some(where_it_went(lead, review, report)),
        patterns(lead, review).map(unless_failed),
    ];
    let details = [habits(review, report), by_currency(review), by_date(review)]
        .into_iter()
        .flatten()
        .map(Section::detail);
    of_checked_games.into_iter().flatten().chain(by_game(review, report)).chain(details).collect()
}

fn lessons(lead: &Total, review: &Review) -> Option<Section> {
    let money = MoneyFormat::of(lead, review);
    let mut remarks: Vec<String> =
        review.lessons.iter().take(LESSONS_SHOWN).map(|it| words::lesson(it, &money)).collect();
    remarks.extend(review.chasing.as_ref().map(words::chasing));
    let pictures = review.lessons.iter().take(LESSONS_SHOWN).map(|it| it.cards.clone()).collect();
    Some(Section { pictures, ..Section::of_remarks("What you could do better", remarks)? })
}

fn where_it_went(lead: &Total, review: &Review, report: &Report) -> Section {
    let money = MoneyFormat::of(lead, review);
    let Parts { edge, mistakes, disputed, luck, net } = money.parts(lead);
    let row = |label: &str, amount| vec![label.into(), money.signed(amount)];
    let mut rows = vec![row("House edge", &edge)];
    if lead.edge_by_bet.len() > 1 {
        for (bet, edge) in &lead.edge_by_bet {
            let amount = money.signed(&money.rounded(-edge));
            rows.push(vec![format!("  on {}", spaced(bet)), format!("({amount})")]);
        }
    }
    rows.extend((lead.decisions > 0).then(|| row("Mistakes", &mistakes)));
    rows.extend((!disputed.is_zero()).then(|| row("Wrong cards or payouts", &disputed)));
    let whose = if report.accounts_total > 1 { "The players' result" } else { "Your result" };
    rows.extend([row(luck_label(review), &luck), row(whose, &net)]);
    let (hands, wagered) = (counted(lead.rounds, "hand"), money.size(&lead.wagered));
    Section {
        title: format!("Where the money went at {} ({hands}, {wagered} bet)", subject(review)),
        table: Columns { header: None, rows },
        remarks: caveats(lead, review, report),
        pictures: Vec::new(),
        is_detail: false,
    }
}

/// What is left of the result is called luck only if nothing else could explain it.
pub fn luck_label(review: &Review) -> &'static str {
    if review.luck_doubt.is_some() { "The rest" } else { "Luck" }
}

fn caveats(lead: &Total, review: &Review, report: &Report) -> Vec<String> {
    let mut remarks = vec![match (lead.decisions, lead.edge < 0.0) {
        (_, true) => "The house edge and the costs of mistakes are averages. At this table the edge is on your side.",
        (0, _) => "The house edge is an average: what these bets lose over time.",
        _ => "The house edge and the costs of mistakes are averages. Even perfect play loses over time.",
    }.to_string()];
    let mut remark = |applies: bool, text: &str| remarks.extend(applies.then(|| text.to_string()));
    let text = "\"The rest\" is what the house edge and your play do not explain.";
    remark(review.luck_doubt.is_some(), text);
    let dollars = if review.values_seem_dollars { ", which seems to be in US dollars" } else { "" };
    let text = format!(
        "Different currencies are added by the value that the casino gave each bet{dollars}."
    );
    remark(lead.currency.as_deref() == Some(BY_VALUE), &text);
    let text = "No amounts are given, so each hand counts as one bet.";
    remark(lead.currency.as_deref() == Some(IN_BETS), text);
    let text = "A hand with no payout, or no bet, counts as paid by the rules.";
    remark(
        report.coverage.payouts.checked < report.coverage.payouts.of && lead.disputed.is_zero(),
        text,
    );
    let text = format!(
        "This leaves out {} whose play, bets or outcome are not known.",
        counted(review.rounds_left_out, "hand")
    );
    remark(review.rounds_left_out > 0, &text);
    remark(
        !report.warnings.is_empty(),
        "This house edge assumes a fair shuffle, and this casino's is not.",
    );
    remarks
}

fn patterns(lead: &Total, review: &Review) -> Option<Section> {
    let remarks = [
        words::decisive_hands(lead, review),
        words::big_bets(review),
        review.streaks.as_ref().map(words::streaks),
    ];
    Section::of_remarks("Big bets and streaks", remarks.into_iter().flatten().collect())
}

fn habits(review: &Review, report: &Report) -> Option<Section> {
    let in_words = |habit| Some(words::habit(habit, &MoneyFormat::named(&habit.currency, review)?));
    let mut remarks: Vec<String> =
        review.habits.iter().take(HABITS_SHOWN).filter_map(in_words).collect();
    if let times_left @ 1.. =
        review.habits.iter().skip(HABITS_SHOWN).map(|habit| habit.times).sum::<u64>()
    {
        remarks.push(format!("You made {}.", counted(times_left, "other mistake")));
    }
    if !remarks.is_empty() && report.assumed.keys().any(|key| key != "profile") {
        remarks.push(
            "Some of this table's rules were assumed, which may change a close decision.".into(),
        );
    }
    Section::of_remarks("Your most expensive mistakes, hand by hand", remarks)
}

/// The games that moved most money, and all the others in one row for each currency.
fn by_game(review: &Review, report: &Report) -> Option<Section> {
    if review.games.len() < 2 {
        return None;
    }
    let totals = account::by_currency(review.games.iter());
    let row = |name: String, game: &GameTotal, checked: &str| {
        let money = account::format_of(if let [only] = &totals[..] { only } else { game }, review);
        let name = if totals.len() > 1 { format!("{name} {}", money.unit) } else { name };
        vec![
            name,
            grouped(game.bets),
            money.digits(&game.wagered),
            money.signed(&game.net),
            checked.into(),
        ]
    };
    let shown = if review.games.len() > GAMES_SHOWN + 1 { GAMES_SHOWN } else { review.games.len() };
    let (first, others) = review.games.split_at(shown);
    let has_checked_cards = report.coverage.cards.checked == report.coverage.cards.of;
    let mut rows = Vec::new();
    for game in first {
        let checked = match (game.checked, game.live_dealer) {
            (true, _) if has_checked_cards => "yes",
            (true, _) => "in part",
            (_, true) => "no (live)",
            _ => "no",
        };
        rows.push(row(capitalised(&abridged(&game.game, 32)), game, checked));
    }
    let checked = if others.iter().any(|game| game.checked) { "some" } else { "no" };
    rows.extend(
        account::by_currency(others.iter()).iter().map(|it| row("All others".into(), it, checked)),
    );
    let unit = if let [only] = &totals[..] {
        account::format_of(only, review).unit
    } else {
        String::new()
    };
    Some(table(
        with_unit("By game".into(), &unit),
        &["", "Bets", "Total bet", "Result", "Checked"],
        rows,
    ))
}

fn by_currency(review: &Review) -> Option<Section> {
    let named = |total| {
        let unit = MoneyFormat::of(total, review).unit;
        (if unit.is_empty() { "not named".into() } else { unit }, total)
    };
    in_parts("by currency".into(), review.totals.iter().map(named).collect(), review)
}

fn by_date(review: &Review) -> Option<Section> {
    let has_every_month = review.months.iter().map(|it| it.total.rounds).sum::<u64>()
        == review.days.iter().map(|it| it.total.rounds).sum::<u64>();
    let (title, mut rows): (_, Vec<_>) = if review.days.len() > DAYS_SHOWN && has_every_month {
        ("by month", review.months.iter().map(|it| (it.month.clone(), &it.total)).collect())
    } else {
        ("by day", review.days.iter().map(|it| (it.day.clone(), &it.total)).collect())
    };
    if !review.is_partly_summed() {
        return in_parts(
            with_unit(title.into(), &MoneyFormat::of(review.lead()?, review).unit),
            rows,
            review,
        );
    }
    for (label, total) in &mut rows {
        *label += &format!(" {}", MoneyFormat::of(total, review).unit);
    }
    in_parts(title.into(), rows, review)
}

fn with_unit(title: String, unit: &str) -> String {
    if unit.is_empty() { title } else { format!("{title} ({unit})") }
}

/// A table of labelled totals, each in its parts. `None` for fewer than two.
fn in_parts(title: String, totals: Vec<(String, &Total)>, review: &Review) -> Option<Section> {
    let has_disputes = totals.iter().any(|(_, total)| !total.disputed.is_zero());
    let mut header = vec!["", "Hands", "Edge", "Mistakes", luck_label(review), "Result"];
    header.splice(4..4, has_disputes.then_some("Wrong"));
    let mut rows = Vec::new();
    for (label, total) in totals {
        let money = MoneyFormat::named(&total.currency, review)?;
        let Parts { edge, mistakes, disputed, luck, net } = money.parts(total);
        let amounts =
            [Some(edge), Some(mistakes), has_disputes.then_some(disputed), Some(luck), Some(net)];
        let amounts = amounts.into_iter().flatten().map(|amount| money.signed(&amount));
        rows.push([label, grouped(total.rounds)].into_iter().chain(amounts).collect());
    }
    let title = format!("{} {title}", capitalised(&listed(review.checked_games())));
    (rows.len() > 1).then(|| table(title, &header, rows))
}

fn table(title: String, header: &[&str], rows: Vec<Vec<String>>) -> Section {
    let header = Some(header.iter().map(ToString::to_string).collect());
    Section {
        title,
        table: Columns { header, rows },
        remarks: Vec::new(),
        pictures: Vec::new(),
        is_detail: false,
    }
}
