//! The causes of an audit or a probe, and what has changed since the last audit, for a terminal.

use super::page::{Page, Tone};
use super::parts::AuditPart;
use super::result::Report;
use super::text::{evidence, finding_title};
use super::words::causes::{changed_setting, decisions};
use crate::audit::{Cause, CauseAccount};
use crate::text::joined;

pub fn causes(report: &Report, page: &mut Page) {
    let mut advised = Vec::new();
    for (at, cause) in report.causes().iter().enumerate() {
        page.line("").put(
            Tone::Strong,
            format!("{}: {}", finding_title(at, report.causes().len() as u64), cause.title),
        );
        page.put(Tone::Plain, " (")
            .put(cause.verdict, cause.severity)
            .line(format!(", {}, id {})", cause.status, cause.id));
        let CauseAccount { what_happened, cost, how_to_repeat, usual_fix } = &cause.account;
        for line in what_happened {
            page.line(format!("  {line}"));
        }
        if let Some(example) = report.example_of(at) {
            evidence(example, report, &mut advised, page);
        }
        page.line(format!("  Cost: {}", joined(cost, " ")));
        page.line(format!("  To repeat: {}", joined(how_to_repeat, " ")));
        page.line(format!("  Usual fix: {usual_fix}"));
        for line in decisions(cause) {
            page.line(format!("  {line}"));
        }
    }
}

pub fn changes(audit: &AuditPart, page: &mut Page) {
    if let Some(changes) = &audit.changes {
        page.heading("Since the earlier audit");
        changes.fixed.iter().chain(&changes.open).for_each(|cause| earlier(cause, page));
        for cause in &changes.new {
            page.line(format!("  {:<13} {}.", "new", cause.title));
        }
        for setting in &changes.settings {
            page.line(format!("  {:<13} {}", "changed", changed_setting(setting)));
        }
    }
    if !audit.only_in_plan.is_empty() {
        page.heading("Earlier findings that the plan names");
        audit.only_in_plan.iter().for_each(|cause| earlier(cause, page));
    }
}

fn earlier(cause: &Cause, page: &mut Page) {
    page.line(format!(
        "  {:<13} {}. {}",
        cause.decision.standing,
        cause.title,
        joined(&cause.decision.retest, "")
    ));
}
