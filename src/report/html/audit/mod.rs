//! An audit, as a document for a client. It names no folder of the auditor's.

mod checks;

mod first_page;
mod game;
mod phases;
mod remarks;
mod returns;

use super::{causes, frame, hints_with_heading, notes, settings};
use crate::report::{AuditPart, CheckRow, Report};
use crate::text::{joined, printable};
use maud::{Markup, PreEscaped, html};

pub fn page(report: &Report, audit: &AuditPart) -> Markup {
    let title = title(report, audit);
    let live = audit.measured.live.iter().flat_map(|live| &live.checks);
    let tests: Vec<CheckRow> = live.map(CheckRow::of_live_test).collect();
    let body = html! {
        style { (PreEscaped(include_str!("style.css"))) }
        (first_page::first_page(report, audit, &title))
        (super::accounts(report))
        (causes::in_full(report))
        (hints_with_heading(report))
        (remarks::observations(audit))
        (remarks::earlier_findings(audit))
        (returns::returns(&audit.measured))
        (phases::phases(&audit.measured.phases))
        (notes(report))
        (game::game(audit))
        (checks::checks(report))
        (checks::live(&audit.measured, &tests))
        (settings(report))
        (files(audit))
        (causes::appendix( &tests))
        @if audit.measured.shows_liqd_steps { (checks::liqd_steps(report, audit)) }
    };
    frame(&title, report.verdict, body)
}

fn title(report: &Report, audit: &AuditPart) -> String {
    let casino = audit.tables.first().and_then(|table| table.profile.casino.as_ref());
    let subject = audit.measured.about.get("operator").or(casino).or(report.profile.as_ref());
    let games = crate::report::words::listed(audit.games());
    format!("Audit of {} {games}", printable(&joined(subject, "")))
}

fn files(audit: &AuditPart) -> Markup {
    html! {
        h2 { "Appendix: files, and how to repeat this audit" }
        table.files {
            thead { tr { th { "What" } th { "Name" } th { "SHA-256" } } }
            tbody {
                @for input in &audit.inputs {
                    tr { th { "records" } td { (printable(audit.short_name(&input.file))) } td { code { (joined(&input.sha256, "")) } } }
                }
                @for document in &audit.measured.documents {
                    tr { th { (document.role) } td { (printable(&document.name)) } td { code { (document.sha256) } } }
                }
            }
        }
        p { "With bjverify " (audit.version) ", this command gives the same result from those files. Their folders are left out of it." }
        pre { (printable(&audit.command_to_share)) }
    }
}
