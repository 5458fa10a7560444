//! A result as one page that needs no script and no network, and the parts that all pages share.
//! Maud escapes all text but the style sheet.

mod audit;
mod causes;
mod charts;
mod probe;
pub mod proof;
pub mod review;
pub mod rounds;

use super::result::{Part, Report};
use super::rows::{CheckRow, FindingRow, Status};
use super::text::key_value;
use super::words::checks::about;
use super::words::sentence;
use crate::text::{counted, grouped, joined, printable};
use crate::verdict::Verdict;
use crate::verify::representative;
use maud::{Markup, PreEscaped, html};

const FINDINGS_SHOWN: usize = 30;
const ACCOUNTS_SHOWN: usize = 100;

/// The start of every page. A later run recognises its own pages by this, and may replace them.
pub const START: &str = concat!(
    r#"<!DOCTYPE html><html lang="en"><head><meta charset="utf-8">"#,
    r#"<meta name="viewport" content="width=device-width, initial-scale=1">"#,
    r#"<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">"#,
);

/// `None` for a result that has no page. The web page leaves out the audit's and the probe's, to stay small.
pub fn html(report: &Report) -> Option<String> {
    let page = match &report.part {
        Part::Verdict => proof::page(report, report.proof.as_ref()?),
        Part::Review(review) => review::page(report, review),
        Part::Audit(audit) if cfg!(feature = "cli") => audit::page(report, audit),
        Part::Probe(part) if cfg!(feature = "cli") => probe::page(report, part),
        _ => return None,
    };
    Some(page.into_string() + "\n")
}

pub fn frame(title: &str, verdict: Verdict, body: Markup) -> Markup {
    html! {
        (PreEscaped(START))
        title { (title) ": " (verdict) }
        style { (PreEscaped(include_str!("style.css"))) }
        (PreEscaped("</head>"))
        body { (body) }
        (PreEscaped("</html>"))
    }
}

pub fn verdict(report: &Report, lines: &[String]) -> Markup {
    let steps = report.next_steps.iter().map(|it| it.step.clone());
    let lines: Vec<String> = lines.iter().cloned().chain(steps).collect();
    banner(report.verdict.word(), report.verdict.word(), &lines)
}

/// A large word in the colour of the verdict `tone`, and the lines that explain it.
pub fn banner(tone: &str, word: &str, lines: &[String]) -> Markup {
    html! {
        section.verdict.(tone) {
            strong { (word.to_uppercase()) } " "
            div { @for line in lines { p { (printable(line)) } " " } }
        }
    }
}

pub fn accounts(report: &Report) -> Markup {
    let rows = report.accounts_to_show(ACCOUNTS_SHOWN);
    html! {
        @if !rows.is_empty() {
            h2 { "Accounts" }
            table {
                thead { tr { th { "Account" } th { "Result" } th.number { "Rounds" } th.number { "Owed" } } }
                tbody { @for row in rows.iter().take(ACCOUNTS_SHOWN) { tr {
                    td { (printable(row.account.as_deref().unwrap_or("(no account)"))) }
                    td { span.status.(row.verdict) { (row.verdict) } }
                    td.number { (grouped(row.rounds)) }
                    td.number { (printable(&row.owed_in_words())) }
                } } }
            }
            @if let more @ 1.. = rows.len().saturating_sub(ACCOUNTS_SHOWN) { p.faint { "And " (grouped(more)) " more that do not pass." } }
        }
    }
}

/// `place` says where a finding is.
pub fn findings(report: &Report, place: impl Fn(&FindingRow) -> String) -> Markup {
    let shown = representative(report.findings.iter().collect(), FINDINGS_SHOWN, |row| row.kind());
    html! {
        @if report.findings_total > 0 {
            h2 {
                (counted(report.findings_total, "finding"))
                @if report.findings_total > FINDINGS_SHOWN as u64 { ", of which here are " (FINDINGS_SHOWN) }
            }
            @for row in shown { (finding(row, &place(row))) }
        }
    }
}

fn finding(finding: &FindingRow, place: &str) -> Markup {
    let name = super::words::checks::name(finding.check.check());
    html! {
        article {
            p { span.status.(finding.verdict) { (finding.verdict) } " " b { (name) } " " span.faint { (printable(place)) } }
            p { (printable(&sentence(&finding.message))) }
            (rounds::of_finding(finding))
        }
    }
}

fn exchanges(check: &CheckRow) -> Markup {
    let lines = check.exchange_lines();
    html! { @if !lines.is_empty() { (preformatted(&lines)) } }
}

pub fn preformatted(lines: impl IntoIterator<Item = impl AsRef<str>>) -> Markup {
    html! { pre { @for line in lines { (printable(line.as_ref())) "\n" } } }
}

/// Leaves out the hints' commands, which can contain paths and other seeds.
fn hints(report: &Report) -> Markup {
    html! { @for hint in &report.hints { p { b { "Hint: " } (printable(&hint.message)) } } }
}

fn hints_with_heading(report: &Report) -> Markup {
    html! { @if !report.hints.is_empty() { h3.spaced { "What may explain a mismatch" } (hints(report)) } }
}

pub fn notes(report: &Report) -> Markup {
    let gaps = report.gaps_within(usize::MAX);
    html! {
        @if gaps.is_some() || !report.further_notes().is_empty() {
            h2 { "Notes" }
            ul { @for note in report.further_notes().iter().chain(&gaps) { li { (printable(&sentence(note))) } } }
        }
        h2 { "What these records cannot prove" }
        ul { @for limit in &report.not_proven { li { (sentence(limit)) } } }
    }
}

pub fn checks(report: &Report) -> Markup {
    html! { h2 { "Checks" } (check_table(&report.checks)) }
}

fn check_table(rows: &[CheckRow]) -> Markup {
    html! {
        table.checks {
            thead { tr { th { "Result" } th { "Check and criterion" } th.number { "Checked" } } }
            tbody { @for row in rows { (check_row(row)) } }
        }
    }
}

fn check_row(row: &CheckRow) -> Markup {
    let (name, criterion) = match (&row.live, about(row.id.check())) {
        (Some(live), _) => (
            live.tests[0].as_str(),
            format!("{} Severity: {}.", sentence(&live.control), live.severity),
        ),
        (None, Some(about)) => (about.name, about.criterion.into()),
        (None, None) => (row.id.check().word(), String::new()),
    };
    html! {
        tr {
            td { span.status.(row.status) { (row.status) } }
            td {
                b { (printable(name)) "." } " " (printable(&criterion)) " " span.faint { (printable(&sentence(&row.remarks()))) }
                @if row.status != Status::Fail && !row.exchange_lines().is_empty() { details { summary { "Exchanges" } (exchanges(row)) } }
            }
            td.number {
                @if row.checked > 0 { (grouped(row.checked)) }
                @if row.failed > 0 { br; (grouped(row.failed)) " wrong" }
            }
        }
    }
}

pub fn settings(report: &Report) -> Markup {
    let origins = [
        ("Given", &report.given),
        ("Stated", &report.stated),
        ("Declared", &report.declared),
        ("Assumed", &report.assumed),
    ];
    html! {
        h2 { "Settings" }
        dl.rows {
            @for (origin, settings) in origins.into_iter().filter(|(_, settings)| !settings.is_empty()) {
                dt { (origin) } dd.faint { (printable(&joined(settings.iter().map(|(key, value)| key_value(key, value)), ", "))) }
            }
        }
    }
}
