//! A result in words: the verdict, the hands, the first differences, and what was assumed.

use super::flags::{advice, as_flag};
use super::page::{Page, Tone};
use super::result::{Part, Report};
use super::review::{ANSWERS, Section, sections};
use super::rows::{AnswerRow, CheckRow, FindingRow, HintRow, Status};
use super::seats::{around_difference, rows};
use super::words::{self, sentence};
use crate::audit::Audited;
use crate::core::RecordedCard;
use crate::fix::Fix;
use crate::record::Round;
use crate::text::{counted, grouped, joined, percent, quoted};
use crate::verdict::{Check, Verdict};
use crate::verify::representative;
use serde_json::{Map, Value};

const FINDINGS_SHOWN: usize = 8;
const EXCHANGES_SHOWN: usize = 14;
const ROWS_SHOWN: usize = 24;
/// The line of gaps lists them up to about this many characters, and only counts the rest.
const GAPS_WIDTH: usize = 70;

/// What matters comes first, and the tables of checks and settings last.
pub fn report_text(report: &Report) -> Page {
    let mut page = Page::default();
    opening(report, &mut page);
    questions(report, &mut page);
    let leads_with_findings = report.verdict == Verdict::Fail;
    if !leads_with_findings {
        money(report, &mut page);
    }
    findings(report, &mut page);
    hints_text(&report.hints, &mut page);
    if leads_with_findings {
        money(report, &mut page);
    }
    if !matches!(report.part, Part::Probe(_)) {
        epochs(report, &mut page);
    }
    notes(report, &mut page);
    checks(report, &mut page);
    settings(report, &mut page);
    page
}

fn opening(report: &Report, page: &mut Page) {
    page.verdict(report.verdict, report.summary.first().map_or("", String::as_str));
    for (at, line) in report.summary.iter().enumerate().skip(1) {
        if at == ANSWERS && report.review().is_some() {
            page.line("");
        }
        page.line(line);
    }
    for fix in first_fixes(report).iter().filter(|fix| !report.is_answer(fix)) {
        page.line(advice(fix));
    }
    if let Some(round) = &report.lone_round {
        page.line("");
        hands(round, page);
    }
}

/// The opening is about the first finding, so it ends with that finding's fixes.
fn first_fixes(report: &Report) -> &[Fix] {
    report.findings.first().map_or(&[], |first| &first.fixes)
}

fn questions(report: &Report, page: &mut Page) {
    for row in &report.questions {
        page.line("").put(Tone::Strong, "Question: ").line(row.in_full());
        for AnswerRow { answer, fix } in &row.answers {
            page.line(format!("  {answer}: run again with {}", as_flag(fix)));
        }
    }
}

fn money(report: &Report, page: &mut Page) {
    if let Part::Audit(audit) = &report.part {
        returns(&audit.measured, page);
        luck(&audit.measured, page);
    }
    for Section { title, table, remarks } in sections(report) {
        page.heading(title);
        let hidden = table.rows.len().saturating_sub(ROWS_SHOWN);
        page.columns(table.header.iter().chain(&table.rows[hidden..]));
        if hidden > 0 {
            page.line(format!("  The result as JSON has the {} before these.", grouped(hidden)));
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

fn notes(report: &Report, page: &mut Page) {
    let gaps = report.gaps_within(GAPS_WIDTH);
    if gaps.is_some() || !report.notes.is_empty() {
        page.heading("Notes");
    }
    for note in gaps.iter().chain(&report.notes) {
        page.line(format!("  {}", sentence(note)));
    }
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
    for row in rows(round) {
        let more = if row.cards.len() > 24 { " …" } else { "" };
        let cards = joined(row.cards.iter().take(24).map(|card| card.symbol()), " ");
        page.line(format!("  {:<9} {cards}{more}  {}", row.label, row.remark));
    }
}

fn findings(report: &Report, page: &mut Page) {
    let is_only_the_summary = |finding: &FindingRow| {
        report.findings_total == 1
            && report.counts.rounds <= 1
            && finding.expected.is_none()
            && finding.live.is_none()
    };
    let mut advised: Vec<&Fix> = first_fixes(report).iter().collect();
    let mut shown =
        representative(report.findings.iter().collect(), FINDINGS_SHOWN, |it| it.kind());
    shown.retain(|finding| !is_only_the_summary(finding));
    for (at, finding) in shown.into_iter().enumerate() {
        let place = finding.place_in_input();
        let place = if place.is_empty() { place } else { format!(" ({place})") };
        let total = grouped(report.findings_total);
        page.line("").put(Tone::Strong, format!("Finding {} of {total}: ", at + 1));
        let check = report.check_of(finding);
        let name = check.map_or(finding.check.to_string(), CheckRow::name);
        let severity = joined(finding.live.iter().map(|live| format!(" ({})", live.severity)), "");
        page.put(finding.verdict, finding.verdict).line(format!(" on {name}{severity}{place}"));
        page.line(format!("  {}", sentence(&finding.message)));
        if let (Some(round), None) = (&finding.record, &report.lone_round) {
            hands(round, page);
        }
        difference(finding, page);
        if let Some(check) = check.filter(|_| finding.verdict == Verdict::Fail) {
            exchanges(check, page);
        }
        for fix in &finding.fixes {
            if !advised.contains(&fix) && !report.is_answer(fix) {
                page.line(format!("  {}", advice(fix)));
                advised.push(fix);
            }
        }
    }
    if let more @ 1.. = report.findings_total.saturating_sub(FINDINGS_SHOWN as u64) {
        page.line("")
            .line(format!("… and {} more. The result as JSON lists up to 100.", grouped(more)));
    }
}

fn exchanges(check: &CheckRow, page: &mut Page) {
    let Some(live) = &check.live else { return };
    page.line(format!("  Expected: {}", sentence(&live.control)));
    for line in check.exchange_lines().iter().take(EXCHANGES_SHOWN) {
        page.put(Tone::Faint, format!("  {line}")).line("");
    }
    if let more @ 1.. = live.exchanges.len().saturating_sub(EXCHANGES_SHOWN) {
        page.line(format!("  … and {more} more, in the result as JSON or HTML."));
    }
}

fn difference(finding: &FindingRow, page: &mut Page) {
    if let (draws, Some(first)) = around_difference(&finding.draws) {
        let cell = |card: Option<RecordedCard>| {
            format!("{:<4}", card.map_or("?".into(), RecordedCard::symbol))
        };
        let recorded = draws.iter().map(|&(seen, _)| cell(seen));
        let expected = draws.iter().map(|&(_, card)| cell(Some(card.into())));
        page.line(format!("  recorded  {}", joined(recorded, "")));
        page.line(format!("  expected  {}", joined(expected, "")));
        page.put(Tone::Plain, " ".repeat(12 + 4 * first))
            .put(Tone::Bad, "^ first difference, in draw order")
            .line("");
    } else if let (Some(recorded), Some(expected)) = (&finding.recorded, &finding.expected) {
        page.line(format!("  recorded  {recorded}")).line(format!("  expected  {expected}"));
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
    let width = report.checks.iter().map(|check| check.name().len()).max().unwrap_or_default();
    for check in report.checks.iter().filter(|check| !is_noise(check)) {
        let tag = match (&check.live, &check.steps) {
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
    let all_fit = report.epochs.len() <= ROWS_SHOWN;
    let rows: Vec<_> =
        report.epochs.iter().filter(|row| all_fit || row.verdict != Verdict::Pass).collect();
    if report.epochs.len() < 2 || rows.is_empty() {
        return;
    }
    page.heading(if all_fit {
        "Seed pairs".into()
    } else {
        format!("Seed pairs that do not pass ({})", grouped(rows.len()))
    });
    for row in rows.iter().take(ROWS_SHOWN) {
        let commitment = row.commitment.as_ref().map_or("no commitment".into(), |commitment| {
            format!("commitment {:.16}…", commitment.to_string())
        });
        let client = row.client_seed.as_ref().map(|seed| quoted(seed.text()));
        let client = client.map(|seed| format!(", client seed {seed}")).unwrap_or_default();
        page.put(row.verdict, format!("  {:<11}", row.verdict));
        let rounds = counted(row.rounds, "round");
        page.line(format!("pair {}: {rounds}, {commitment}{client}", row.epoch));
    }
}
