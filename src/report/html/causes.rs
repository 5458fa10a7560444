//! Each cause as a client reads it, and the requests and answers behind a probe's failures.

use super::{exchanges, rounds};
use crate::audit::{Cause, CauseAccount};
use crate::report::words::causes::decisions;
use crate::report::words::{listed, sentence};
use crate::report::{CheckRow, FindingRow, Report, Status};
use crate::text::{joined, printable};
use maud::{Markup, html};

pub fn in_full(report: &Report) -> Markup {
    html! {
        @if !report.causes().is_empty() { h2 { "Findings" } }
        @for (at, cause) in report.causes().iter().enumerate() {
            section.cause {
                h3 { (at + 1) ". " (printable(&cause.title)) " " span.status.(cause.severity) { (cause.severity) } }
                p.faint.lead {
                    "Status: " (printable(&cause.status)) " · id: " (printable(&cause.id))
                    @if cause.verdict == crate::verdict::Verdict::Fail && !cause.source.tests.is_empty() { " · failed " (printable(&listed(&cause.source.tests))) }
                }
                (account(&cause.account, report.example_of(at)))
                (remarks(cause))
            }
        }
    }
}

pub fn account(account: &CauseAccount, example: Option<&FindingRow>) -> Markup {
    html! {
        dl.rows.account {
            dt { "What happened" }
            dd { @for line in &account.what_happened { p { (with_code(line)) } } @if let Some(example) = example { (rounds::of_finding(example)) } }
            dt { "What it costs" } dd { p { (with_code(&joined(&account.cost, " "))) } }
            dt { "How to repeat it" } dd { @for line in &account.how_to_repeat { p { (with_code(line)) } } }
            dt { "Usual fix" } dd { p { (with_code(&account.usual_fix)) } }
        }
    }
}

pub fn remarks(cause: &Cause) -> Markup {
    let decisions = decisions(cause);
    html! {
        @if cause.note.is_some() || !decisions.is_empty() {
            div.note {
                b { "From the auditor" }
                @if !decisions.is_empty() { p { (printable(&joined(decisions, " "))) } }
                @if let Some(note) = &cause.note { (paragraphs(note)) }
            }
        }
    }
}

/// The auditor's own text, with a blank line between paragraphs.
pub fn paragraphs(text: &str) -> Markup {
    html! {
        @for paragraph in text.split("\n\n") {
            p { @for (at, line) in paragraph.lines().enumerate() { @if at > 0 { br; } (printable(line)) } }
        }
    }
}

/// Sets what stands between backticks as code.
pub fn with_code(text: &str) -> Markup {
    let text = printable(text);
    let is_paired = text.matches('`').count().is_multiple_of(2);
    html! {
        @if is_paired {
            @for (at, part) in text.split('`').enumerate() { @if at % 2 == 1 { code { (part) } } @else { (part) } }
        } @else { (text) }
    }
}

pub fn appendix(tests: &[CheckRow]) -> Markup {
    let failed: Vec<&CheckRow> = tests
        .iter()
        .filter(|row| row.status == Status::Fail && !row.exchange_lines().is_empty())
        .collect();
    html! {
        @if !failed.is_empty() {
            h2 { "Appendix: requests and answers" }
            p.faint.lead { "The first failure of each test. A line has the time, the session, the request and the answer. The probe's JSON has them in full." }
        }
        @for test in failed {
            h3.spaced { (printable(&test.name())) }
            p.lead { (with_code(&sentence(&joined(&test.reason, "")))) }
            (exchanges(test))
        }
    }
}
