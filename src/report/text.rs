//! A result in words: the verdict, the hands, the first differences, and what was assumed.

use super::causes_text;
use super::flags::{advice, as_flag, flag, how_to_apply};
use super::page::{Page, Tone};
use super::result::{Part, Report};
use super::review::{Section, sections};
use super::rows::{AnswerRow, CheckRow, FindingRow, HintRow, NextStep, Status};
use super::seats::{CARDS_SHOWN, around_difference, rows};
use super::words::{self, sentence};
use crate::audit::Audited;
use crate::core::RecordedCard;
use crate::fix::{Fix, UserOption};
use crate::record::Round;
use crate::text::{counted, grouped, joined, percent, quoted};
use crate::verdict::{Check, Verdict};
use crate::verify::representative;
use serde_json::{Map, Value};

const FINDINGS_SHOWN: usize = 8;
/// In brief, only the first of these is shown with its cards.
const FINDINGS_IN_BRIEF: usize = 4;
const NOTES_IN_BRIEF: usize = 6;
const EXCHANGES_SHOWN: usize = 14;
const ROWS_SHOWN: usize = 24;
const ACCOUNTS_SHOWN: usize = 10;
/// The line of gaps lists them up to about this many characters, and only counts the rest.
const GAPS_WIDTH: usize = 70;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Detail {
    /// The answer, the findings and the next step.
    Brief,
    /// With the tables of checks and settings.
    Full,
}

/// What matters comes first, and the tables of checks and settings last.
pub fn report_text(report: &Report, detail: Detail) -> Page {
    let mut page = Page::default();
    opening(report, &mut page);
    if let Part::Audit(audit) = &report.part
        && cfg!(feature = "cli")
    {
        causes_text::changes(audit, &mut page);
    }
    accounts(report, &mut page);
    questions(report, &mut page);
    let leads_with_findings = report.verdict == Verdict::Fail;
    if !leads_with_findings {
        next_steps(report, &mut page);
        money(report, detail, &mut page);
    }
    match detail {
        _ if !report.causes().is_empty() => causes_text::causes(report, &mut page),
        Detail::Brief => findings_in_brief(report, &mut page),
        Detail::Full => findings_in_full(report, &mut page),
    }
    if leads_with_findings {
        next_steps(report, &mut page);
        money(report, detail, &mut page);
    }
    notes(report, detail, &mut page);
    if detail == Detail::Brief {
        footer(report, &mut page);
        return page;
    }
    if !matches!(report.part, Part::Probe(_)) {
        epochs(report, &mut page);
    }
    not_proven(report, &mut page);
    checks(report, &mut page);
    settings(report, &mut page);
    exchanges(report, &mut page);
    page
}

fn opening(report: &Report, page: &mut Page) {
    page.verdict(report.verdict, report.summary.first().map_or("", String::as_str));
    for line in report.summary.iter().skip(1) {
        page.line(line);
    }
    if let Some(round) = &report.lone_round {
        page.line("");
        hands(round, page);
    }
}

fn accounts(report: &Report, page: &mut Page) {
    let rows = report.accounts_to_show(ACCOUNTS_SHOWN);
    if !rows.is_empty() {
        page.heading("Accounts");
    }
    for row in rows.iter().take(ACCOUNTS_SHOWN) {
        let owed = Some(row.owed_in_words()).filter(|sums| !sums.is_empty());
        let owed = owed.map(|sums| format!(", owed {sums}")).unwrap_or_default();
        page.put(row.verdict, format!("  {:<11}", row.verdict));
        page.line(format!("{}: {}{owed}", row.name(), counted(row.rounds, "round")));
    }
    if let more @ 1.. = rows.len().saturating_sub(ACCOUNTS_SHOWN) {
        page.line(format!(
            "  … and {} more that do not pass. --json lists them all.",
            grouped(more)
        ));
    }
    if rows.iter().any(|row| row.verdict != Verdict::Pass) {
        page.line(format!(
            "  To see the findings of one account, add {} NAME.",
            flag(UserOption::Account)
        ));
    }
}

fn next_steps(report: &Report, page: &mut Page) {
    let is_a_step = |hint: &HintRow| {
        !hint.fixes.is_empty() && report.next_steps.iter().any(|it| it.fixes == hint.fixes)
    };
    let hints: Vec<HintRow> =
        report.hints.iter().filter(|hint| !is_a_step(hint)).cloned().collect();
    hints_text(&hints, page);
    if report.next_steps.is_empty() && report.support_message.is_empty() {
        return;
    }
    page.heading("What to do next");
    if !report.support_message.is_empty() {
        page.line("  Send this to the casino's support. Add --html proof.html to save a full proof to attach.");
        for line in &report.support_message {
            page.line(format!("    {line}"));
        }
    }
    for NextStep { step, fixes } in &report.next_steps {
        page.line(format!("  {step}"));
        if !fixes.is_empty() {
            page.line(format!("    {}", how_to_apply(fixes)));
        }
    }
}

fn footer(report: &Report, page: &mut Page) {
    let limit = match report.verdict {
        Verdict::Pass => {
            "This is proof if the casino showed you the hashed server seed before you played. "
        }
        _ => "",
    };
    page.line("").put(Tone::Faint, format!("{limit}--verbose shows every check.")).line("");
}

fn questions(report: &Report, page: &mut Page) {
    for row in &report.questions {
        page.line("").put(Tone::Strong, "Question: ").line(row.in_full());
        for AnswerRow { answer, fix } in &row.answers {
            page.line(format!("  {answer}: run again with {}", as_flag(fix)));
        }
    }
}

fn money(report: &Report, detail: Detail, page: &mut Page) {
    if let Part::Audit(audit) = &report.part {
        returns(&audit.measured, page);
        luck(&audit.measured, page);
    }
    let shown = sections(report).into_iter().filter(|it| !it.is_detail || detail == Detail::Full);
    for Section { title, table, remarks, .. } in shown {
        page.heading(title);
        let hidden = table.rows.len().saturating_sub(ROWS_SHOWN);
        page.columns(table.header.iter().chain(&table.rows[hidden..]));
        if hidden > 0 {
            page.line(format!("  --json has the {} before these.", grouped(hidden)));
        }
        for remark in remarks {
            page.line(format!("  {remark}"));
        }
    }
}

fn returns(audit: &Audited, page: &mut Page) {
    let mut rows = vec![["Bet", "Exact", "Claim", ""].map(String::from).to_vec()];
    for figures in &audit.returns {
        rows.push(vec![
            words::table::bet_name(figures.bet),
            percent(figures.exact_rtp, 4),
            joined(&figures.claim, ""),
            words::audit::claim_outcome(figures).into(),
        ]);
    }
    if rows.len() > 1 {
        page.heading("Each bet's return").columns(rows.iter());
    }
}

fn luck(audit: &Audited, page: &mut Page) {
    if !audit.totals.is_empty() {
        page.heading("The player's return");
    }
    for totals in &audit.totals {
        page.line(format!("  {}", words::audit::totals(totals, &audit.strategy)));
    }
    if !audit.quick {
        page.heading("Chance").line(format!(
            "  On honest play these statistics raise a flag in at most {} of audits.",
            percent(audit.false_flag_rate, 1)
        ));
    }
}

fn notes(report: &Report, detail: Detail, page: &mut Page) {
    let gaps = report.gaps_within(GAPS_WIDTH).filter(|_| detail == Detail::Full);
    let notes = report.further_notes();
    if gaps.is_some() || !notes.is_empty() {
        page.heading("Notes");
    }
    let most = if detail == Detail::Full { notes.len() } else { NOTES_IN_BRIEF };
    for note in gaps.iter().chain(notes.iter().take(most)) {
        page.line(format!("  {}", sentence(note)));
    }
    if notes.len() > most {
        page.line(format!("  … and {} more.", grouped(notes.len() - most)));
    }
}

fn not_proven(report: &Report, page: &mut Page) {
    if !report.not_proven.is_empty() && report.verdict != Verdict::Fail && report.counts.rounds > 0
    {
        page.heading("A pass does not prove");
        for limit in &report.not_proven {
            page.line(format!("  - {limit}"));
        }
    }
}

fn settings(report: &Report, page: &mut Page) {
    let Some((profile, game)) = report.profile.as_ref().zip(report.game) else { return };
    page.heading(format!("Settings ({profile}, {game})"));
    settings_text("given", &report.given, page);
    settings_text("declared", &report.declared, page);
    settings_text("assumed", &report.assumed, page);
    let decks = report.stated.get_key_value("decks").map(|(key, value)| key_value(key, value));
    page.list("stated", decks.into_iter().chain(["all else, by the profile".into()]));
}

pub(super) fn key_value(key: &str, value: &Value) -> String {
    format!("{key}={}", value.as_str().map_or_else(|| value.to_string(), String::from))
}

pub fn settings_text(origin: &str, settings: &Map<String, Value>, page: &mut Page) {
    if !settings.is_empty() {
        page.list(origin, settings.iter().map(|(key, value)| key_value(key, value)));
    }
}

fn hands(round: &Round, page: &mut Page) {
    let rows = rows(round);
    let width = rows.iter().map(|row| row.label.len()).fold(9, usize::max);
    for row in rows {
        let more = if row.cards.len() > CARDS_SHOWN { " …" } else { "" };
        let cards = row.symbols();
        page.line(format!("  {:<width$} {cards}{more}  {}", row.label, row.remark));
    }
}

fn findings_in_full(report: &Report, page: &mut Page) {
    let mut advised = fixes_in_next_steps(report);
    let shown = representative(report.findings.iter().collect(), FINDINGS_SHOWN, |it| it.kind());
    for (at, finding) in shown.into_iter().enumerate() {
        page.line("")
            .put(Tone::Strong, finding_title(at, report.findings_total))
            .put(Tone::Plain, ": ");
        page.put(finding.verdict, finding.verdict)
            .put(Tone::Plain, format!(" on {}", finding.check));
        page.line(place(finding)).line(format!("  {}", sentence(&finding.message)));
        evidence(finding, report, &mut advised, page);
    }
    count_the_rest(report.findings_total, FINDINGS_SHOWN, page);
}

fn findings_in_brief(report: &Report, page: &mut Page) {
    if let ([only], Some(_)) = (&report.findings[..], &report.lone_round) {
        if !only.draws.is_empty() {
            page.line("");
        }
        return difference(only, page);
    }
    let listed: Vec<&FindingRow> =
        report.findings.iter().filter(|it| adds_to_opening(it, report)).collect();
    let total = report.findings_total - (report.findings.len() - listed.len()) as u64;
    for (at, finding) in
        representative(listed, FINDINGS_IN_BRIEF, |it| it.kind()).into_iter().enumerate()
    {
        let (title, cause) = (finding_title(at, total), sentence(&finding.cause));
        if at == 0 {
            page.line("").put(Tone::Strong, title).line(place(finding)).line(format!("  {cause}"));
            evidence(finding, report, &mut fixes_in_next_steps(report), page);
        } else {
            page.put(Tone::Strong, title).line(format!("{}: {cause}", place(finding)));
        }
    }
    count_the_rest(total, FINDINGS_IN_BRIEF, page);
}

/// The opening gives each doubt and flag, so those are listed again only to show a hand or a value.
fn adds_to_opening(finding: &FindingRow, report: &Report) -> bool {
    let is_of_one_hand =
        finding.record.is_some() && report.lone_round.is_none() && finding.rounds.is_none();
    finding.verdict == Verdict::Fail
        || finding.expected.is_some()
        || (is_of_one_hand && report.questions.is_empty())
}

pub(super) fn finding_title(at: usize, total: u64) -> String {
    format!("Finding {} of {}", at + 1, grouped(total))
}

fn place(finding: &FindingRow) -> String {
    let place = finding.place_in_input();
    if place.is_empty() { place } else { format!(" ({place})") }
}

fn fixes_in_next_steps(report: &Report) -> Vec<&Fix> {
    report.next_steps.iter().flat_map(|step| &step.fixes).collect()
}

/// A finding's cards and values, and any of its fixes that are not yet in `advised`.
pub(super) fn evidence<'a>(
    finding: &'a FindingRow,
    report: &Report,
    advised: &mut Vec<&'a Fix>,
    page: &mut Page,
) {
    if let (Some(round), None) = (&finding.record, &report.lone_round) {
        hands(round, page);
    }
    difference(finding, page);

    for fix in &finding.fixes {
        if !advised.contains(&fix) && !report.is_answer(fix) {
            page.line(format!("  {}", advice(fix)));
            advised.push(fix);
        }
    }
}

fn count_the_rest(total: u64, shown: usize, page: &mut Page) {
    if let more @ 1.. = total.saturating_sub(shown as u64) {
        page.line(format!("… and {} more. --json lists up to 100.", grouped(more)));
    }
}

fn exchanges(report: &Report, page: &mut Page) {
    for check in report.checks.iter().filter(|row| row.status == Status::Fail) {
        let lines = check.exchange_lines();
        if !lines.is_empty() {
            page.heading(format!("Requests and answers of {}", check.name()));
        }
        for line in lines.iter().take(EXCHANGES_SHOWN) {
            page.put(Tone::Faint, format!("  {line}")).line("");
        }
        if let more @ 1.. = lines.len().saturating_sub(EXCHANGES_SHOWN) {
            page.line(format!("  … and {more} more, in the result as JSON or HTML."));
        }
    }
}

fn difference(finding: &FindingRow, page: &mut Page) {
    if let (draws, Some(first)) = around_difference(&finding.draws) {
        let cell = |card: Option<RecordedCard>| {
            format!("{:<4}", card.map_or("?".into(), RecordedCard::symbol))
        };
        let recorded = draws.iter().map(|&(seen, _)| cell(seen));
        let expected = draws.iter().map(|&(_, card)| cell(Some(card.into())));
        page.line(format!("  shown     {}", joined(recorded, "")));
        page.line(format!("  should be {}", joined(expected, "")));
        page.put(Tone::Plain, " ".repeat(12 + 4 * first))
            .put(Tone::Bad, "^ first difference, in the order dealt")
            .line("");
    } else if let (Some(recorded), Some(expected)) = (&finding.recorded, &finding.expected) {
        // The message of a wrong payout has both amounts.
        if finding.check != Check::Payout {
            page.line(format!("  shown     {recorded}")).line(format!("  should be {expected}"));
        }
    }
}

pub fn hints_text(hints: &[HintRow], page: &mut Page) {
    for hint in hints {
        page.line("").put(Tone::Strong, "Hint: ").line(&hint.message);
        let lines = match &hint.command {
            Some(command) => vec![command.clone()],
            None => hint.fixes.iter().map(advice).collect(),
        };
        for line in lines {
            page.line(format!("  {line}"));
        }
    }
}

fn checks(report: &Report, page: &mut Page) {
    let counts = &report.counts;
    let sizes = [
        (counts.epochs, "seed pair"),
        (counts.rounds, if report.profile.is_some() { "round" } else { "vector" }),
        (counts.hands, "hand"),
        (counts.cards, "card"),
    ];
    let sizes = sizes.into_iter().filter(|&(count, _)| count > 0);
    let sizes = joined(sizes.map(|(count, noun)| counted(count, noun)), ", ");
    match &report.part {
        Part::Probe(_) => page.heading("Tests"),
        _ if sizes.is_empty() => return,
        _ => page.heading(format!("Checks ({sizes})")),
    };
    // For a single round, these skipped checks would only be noise to a player.
    let is_noise = |row: &&CheckRow| {
        let of_histories = [Check::Chain, Check::ShoeLimit, Check::CutCard, Check::Shuffle];
        counts.rounds <= 1
            && row.status == Status::Skipped
            && of_histories.contains(&row.id.check())
    };
    let shows_steps = matches!(&report.part, Part::Audit(audit) if audit.measured.shows_liqd_steps);
    let width = report.checks.iter().map(|check| check.name().len()).max().unwrap_or_default();
    for check in report.checks.iter().filter(|check| !is_noise(check)) {
        let tag = match (&check.live, check.steps.as_ref().filter(|_| shows_steps)) {
            (Some(live), _) => format!("{:<9}", live.severity),
            (_, Some(steps)) if steps.is_empty() => " ".repeat(9),
            (_, Some(steps)) => format!("step {:<4}", joined(steps, ",") + " "),
            (None, None) => String::new(),
        };
        page.put(check.status, format!("  {:<11}", check.status));
        page.line(format!("{:<width$}  {tag}{}", check.name(), check.count_and_remarks()));
    }
}

fn epochs(report: &Report, page: &mut Page) {
    let all_fit = report.counts.epochs <= ROWS_SHOWN as u64;
    let rows = || report.epochs.iter().filter(|row| all_fit || row.verdict != Verdict::Pass);
    let count = rows().count();
    if report.counts.epochs < 2 || count == 0 {
        return;
    }
    page.heading(if all_fit {
        "Seed pairs".into()
    } else {
        format!("Seed pairs that do not pass ({})", grouped(count))
    });
    for row in rows().take(ROWS_SHOWN) {
        let commitment = row
            .commitment
            .as_ref()
            .map_or("no hash".into(), |commitment| format!("hash {:.16}…", commitment.to_string()));
        let client = row.client_seed.as_ref().map(|seed| quoted(seed.text()));
        let client = client.map(|seed| format!(", client seed {seed}")).unwrap_or_default();
        page.put(row.verdict, format!("  {:<11}", row.verdict));
        let rounds = counted(row.rounds, "hand");
        let account = joined(row.account.iter().map(|name| format!(" of {}", quoted(name))), "");
        page.line(format!("pair {}{account}: {rounds}, {commitment}{client}", row.epoch));
    }
}
