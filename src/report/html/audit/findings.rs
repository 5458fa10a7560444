//! The findings by cause, and what the auditor has to add.

use super::paragraphs;
use crate::audit::CauseStatus;
use crate::record::Round;
use crate::report::html::rounds::of_finding;
use crate::report::words::{checks, sentence};
use crate::report::{AuditReport, FindingRow};
use crate::text::{counted, grouped, joined, printable};
use maud::{Markup, html};

pub fn by_cause(audit: &AuditReport) -> Markup {
    html! {
        @if !audit.causes.is_empty() { h2 { "Findings" } }
        @for (number, cause) in (1..).zip(&audit.causes) {
            section.cause {
                h3 { (number) ". " (printable(&cause.title)) " " span.status.(cause.severity) { (cause.severity) } }
                p.faint.lead { (counted(cause.findings, "finding")) " · status: " (printable(&cause.status)) " · id: " (printable(&cause.id)) }
                @if let Some(first) = cause.examples.first() { p.lead { b { "Required: " } (criterion(first)) } }
                @if let Some(note) = &cause.note { div.note { b { "The auditor's note" } (paragraphs(note)) } }
                @for (at, example) in cause.examples.iter().enumerate() {
                    article {
                        p { span.faint { (printable(&place(example, audit))) } " " (printable(&sentence(&example.message))) }
                        @if at == 0 { (exhibit(example)) }
                    }
                }
                @if let more @ 1.. = cause.findings.saturating_sub(cause.examples.len() as u64) {
                    p.faint { "And " (grouped(more)) " more." }
                }
            }
        }
    }
}

/// Its place has already named the round.
fn exhibit(finding: &FindingRow) -> Markup {
    let unnamed = |round| Round { id: None, bet_number: None, time: None, ..round };
    of_finding(&FindingRow { record: finding.record.clone().map(unnamed), ..finding.clone() })
}

fn criterion(finding: &FindingRow) -> &'static str {
    let check = finding.rule.unwrap_or(finding.check);
    checks::about(check).map_or("", |about| about.criterion)
}

fn place(finding: &FindingRow, audit: &AuditReport) -> String {
    let file = finding.file.as_deref().map(|file| audit.short_name(file).to_string());
    let place = FindingRow { file, ..finding.clone() }.place_in_input();
    if place.is_empty() { place } else { place + ":" }
}

pub fn observations(audit: &AuditReport) -> Markup {
    let observations = &audit.measured.observations;
    let unmatched = audit.unmatched_standings();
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
