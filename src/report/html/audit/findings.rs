//! The findings by cause, and what the auditor has to add.

use super::paragraphs;
use crate::audit::CauseStatus;
use crate::report::html::finding;
use crate::report::words::checks;
use crate::report::{AuditPart, FindingRow, Report};
use crate::text::{counted, grouped, joined, printable};
use maud::{Markup, html};

pub fn by_cause(report: &Report, audit: &AuditPart) -> Markup {
    html! {
        @if !audit.causes.is_empty() { h2 { "Findings" } }
        @for (number, cause) in (1..).zip(&audit.causes) {
            section.cause {
                h3 { (number) ". " (printable(&cause.title)) " " span.status.(cause.severity) { (cause.severity) } }
                p.faint.lead { (counted(cause.findings, "finding")) " · status: " (printable(&cause.status)) " · id: " (printable(&cause.id)) }
                @if let Some(first) = cause.examples.first() { p.lead { b { "Required: " } (criterion(first)) } }
                @if let Some(note) = &cause.note { div.note { b { "The auditor's note" } (paragraphs(note)) } }
                @for (at, example) in cause.examples.iter().enumerate() {
                    (finding(&shortened(example, at), &place(example, audit), report))
                }
                @if let more @ 1.. = cause.findings.saturating_sub(cause.examples.len() as u64) {
                    p.faint { "And " (grouped(more)) " more." }
                }
            }
        }
    }
}

/// Only a cause's first example shows its round, and omits the id and time that its heading has.
fn shortened(example: &FindingRow, at: usize) -> FindingRow {
    let mut example = example.clone();
    if at > 0 {
        example.draws.clear();
        return FindingRow { record: None, expected: None, owed: None, ..example };
    }
    if let Some(round) = &mut example.record {
        (round.id, round.bet_number, round.time) = (None, None, None);
    }
    example
}

fn criterion(finding: &FindingRow) -> &'static str {
    let check = finding.rule.unwrap_or(finding.check.check());
    checks::about(check).map_or("", |about| about.criterion)
}

fn place(finding: &FindingRow, audit: &AuditPart) -> String {
    let file = finding.file.as_deref().map(|file| audit.short_name(file).to_string());
    FindingRow { file, ..finding.clone() }.place_in_input()
}

pub fn observations(audit: &AuditPart) -> Markup {
    let observations = &audit.measured.observations;
    let unmatched = audit.unmatched_statuses();
    html! {
        @if !observations.is_empty() || !unmatched.is_empty() {
            h2 { "The auditor's observations" }
            p.faint.lead { "These are the auditor's own words. The program did not check them, and they do not change the verdict." }
        }
        @for observation in observations {
            article {
                h3 {
                    (printable(&joined(&observation.title, ""))) " "
                    @if let Some(severity) = observation.severity { span.status.(severity) { (severity) } }
                }
                @if let Some(status) = &observation.status { p.faint { "Status: " (printable(status)) } }
                (paragraphs(&observation.text))
            }
        }
        @for (id, CauseStatus { status, note }) in unmatched {
            article {
                h3 { (printable(id)) }
                p.faint { "This audit has no finding of that id." @if let Some(status) = status { " Status: " (printable(status)) } }
                (paragraphs(&joined(note, "")))
            }
        }
    }
}
