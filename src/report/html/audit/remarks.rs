//! What has become of earlier findings, and the auditor's own observations.

use crate::audit::{Cause, Standing};
use crate::report::AuditPart;
use crate::report::html::causes::{account, paragraphs, remarks, with_code};
use crate::report::words::causes::changed_setting;
use crate::text::{joined, printable};
use maud::{Markup, html};

/// The table with which a retest opens.
pub fn changes(audit: &AuditPart) -> Markup {
    let (Some(changes), Some(earlier)) = (&audit.changes, &audit.measured.since) else {
        return html! {};
    };
    let about = ["id", "date", "environment", "build"]
        .into_iter()
        .filter_map(|key| Some(format!("{key} {}", earlier.about.get(key)?)));
    let about = joined(about, ", ");
    let found_again =
        changes.open.iter().filter(|cause| cause.decision.standing != Standing::NotRetested);
    let rows: [(&str, &str, Vec<&Cause>); 4] = [
        ("pass", "Fixed", changes.fixed.iter().collect()),
        ("fail", "Still open", found_again.collect()),
        ("flag", "Not retested", changes.not_retested().collect()),
        ("fail", "New", changes.new.iter().collect()),
    ];
    html! {
        h2 { "Since the earlier audit" @if !about.is_empty() { " (" (printable(&about)) ")" } }
        dl.rows.wide {
            @for (tone, label, causes) in rows {
                @if causes.is_empty() && tone != "flag" { dt { (label) } dd { "Nothing." } }
                @for cause in causes {
                    dt { span.status.(tone) { (label) } }
                    dd {
                        b { (printable(&cause.title)) "." } " " (with_code(&joined(&cause.decision.retest, "")))
                        @if cause.decision.standing == Standing::Accepted { "The auditor accepts it." }
                    }
                }
            }
            dt { "Rules, prices" }
            dd {
                @if changes.settings.is_empty() { "None has changed." }
                (printable(&joined(changes.settings.iter().map(changed_setting), " ")))
            }
        }
    }
}

/// The findings that this audit does not have itself. Those that may still be there are told in full.
pub fn earlier_findings(audit: &AuditPart) -> Markup {
    let of_audit =
        audit.changes.iter().flat_map(|changes| changes.not_retested().chain(&changes.fixed));
    let causes: Vec<&Cause> = of_audit.chain(&audit.only_in_plan).collect();
    html! {
        @if !causes.is_empty() { h2 { "Earlier findings" } }
        @for cause in causes {
            @let is_fixed = cause.decision.standing == Standing::Fixed;
            section.cause {
                h3 { (printable(&cause.title)) " " span.status.(if is_fixed { "pass" } else { "flag" }) { (cause.decision.standing) } }
                p.faint.lead {
                    @if cause.findings > 0 { "Severity then: " (cause.severity) } @else { "Known only from the plan" }
                    " · id: " (printable(&cause.id))
                }
                p { (with_code(&joined(&cause.decision.retest, ""))) }
                @if !is_fixed && !cause.account.what_happened.is_empty() { (account(&cause.account, None)) }
                (remarks(cause))
            }
        }
    }
}

pub fn observations(audit: &AuditPart) -> Markup {
    let observations = &audit.measured.observations;
    html! {
        @if !observations.is_empty() {
            h2 { "The auditor's observations" }
            p.faint.lead { "These are the auditor's own words. The program did not check them." }
        }
        @for (number, observation) in (audit.causes.len() + 1..).zip(observations) {
            article {
                h3 {
                    (number) ". " (printable(&joined(&observation.title, ""))) " "
                    @if let Some(severity) = observation.severity { span.status.(severity) { (severity) } }
                }
                @if let Some(status) = &observation.status { p.faint { "Status: " (printable(status)) } }
                (paragraphs(&observation.text))
            }
        }
    }
}
