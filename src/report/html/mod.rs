//! A result as one page that needs no script and no network, and the parts that all pages share.
//! Maud escapes all text but the style sheet.

mod audit;
mod charts;
pub mod proof;
pub mod review;
pub mod rounds;

use super::text::spelt;
use super::words::sentence;
use super::{CheckRow, FindingRow, Report};
use crate::text::{counted, grouped, joined, printable};
use crate::verdict::Verdict;
use crate::verify::representative;
use maud::{Markup, PreEscaped, html};

const FINDINGS_SHOWN: usize = 30;

/// How every page starts, by which a later run knows that it may replace one.
pub const START: &str = concat!(
    r#"<!DOCTYPE html><html lang="en"><head><meta charset="utf-8">"#,
    r#"<meta name="viewport" content="width=device-width, initial-scale=1">"#,
    r#"<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">"#,
);

pub use audit::audit_html;

/// `None` for a bare verdict, which has no page, and for an audit, whose report stands apart so
/// that the linker can leave it out of the web page.
pub fn html(report: &Report) -> Option<String> {
    let page = match (&report.review, &report.proof) {
        (Some(review), _) => review::page(report, review),
        (_, Some(proof)) => proof::page(report, proof),
        (None, None) => return None,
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
    banner(report.verdict.word(), report.verdict.word(), lines)
}

/// A large word, coloured as the verdict `tone` is, and what it means.
pub fn banner(tone: &str, word: &str, lines: &[String]) -> Markup {
    html! {
        section.verdict.(tone) {
            strong { (word.to_uppercase()) } " "
            div { @for line in lines { p { (printable(line)) } " " } }
        }
    }
}

/// `place` says where a finding is.
pub fn findings(report: &Report, place: impl Fn(&FindingRow) -> String) -> Markup {
    let shown = representative(report.findings.iter().collect(), FINDINGS_SHOWN, |row| row.kind);
    html! {
        @if report.findings_total > 0 {
            h2 {
                (counted(report.findings_total, "finding"))
                @if report.findings_total > FINDINGS_SHOWN as u64 { ", of which here are " (FINDINGS_SHOWN) }
            }
            @for finding in shown {
                article {
                    p { span.status.(finding.verdict) { (finding.verdict) } " " b { (finding.check) } " " span.faint { (printable(&place(finding))) } }
                    p { (printable(&sentence(&finding.message))) }
                    (rounds::of_finding(finding))
                }
            }
        }
    }
}

/// Without their commands, which can hold paths and other seeds.
fn hints(report: &Report) -> Markup {
    html! {
        @for hint in &report.hints {
            p { b { "Hint: " } (printable(&hint.message)) }
        }
    }
}

pub fn notes(report: &Report) -> Markup {
    let gaps = report.gaps_within(usize::MAX);
    html! {
        @if gaps.is_some() || !report.notes.is_empty() {
            h2 { "Notes" }
            ul { @for note in report.notes.iter().chain(&gaps) { li { (printable(&sentence(note))) } } }
        }
        h2 { "What these records cannot prove" }
        ul { @for limit in &report.not_proven { li { (sentence(limit)) } } }
    }
}

pub fn checks(report: &Report) -> Markup {
    html! {
        h2 { "Checks" }
        dl.rows {
            @for check in &report.checks {
                dt { span.status.(check.status) { (check.status) } }
                dd {
                    b { (check.id) } " "
                    span.faint {
                        @if check.checked > 0 { (grouped(check.checked)) " checked. " }
                        (remarks(check))
                    }
                }
            }
        }
    }
}

fn remarks(check: &CheckRow) -> String {
    printable(&sentence(&joined(check.reason.iter().chain(&check.detail), "; "))).into_owned()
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
                dt { (origin) } dd.faint { (printable(&joined(settings.iter().map(|(key, value)| spelt(key, value)), ", "))) }
            }
        }
    }
}
