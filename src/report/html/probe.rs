//! A probe's result, as one page to hand over.

use super::{causes, check_table, frame, hints_with_heading, notes, verdict};
use crate::report::result::{ProbePart, Report};
use crate::text::{joined, printable};
use maud::{Markup, PreEscaped, html};

pub fn page(report: &Report, probe: &ProbePart) -> Markup {
    let (profile, game) = (joined(&report.profile, ""), joined(report.game, ""));
    let title = format!("Tests of a live table: {} {game}", printable(&profile));
    let body = html! {
        style { (PreEscaped(include_str!("audit/style.css"))) }
        header { h1 { (title) } p.faint { (probe.figures.date) " · bjverify " (probe.figures.version) } }
        (verdict(report, &report.summary))
        (causes::in_full(report))
        (hints_with_heading(report))
        h2 { "Tests" }
        p.faint { "They are numbered as in ProvablyFair.org's audit PF-2026-LQ01. The procedures and the severities are this program's own." }
        (check_table(&report.checks))
        (notes(report))
        (causes::appendix( &report.checks))
    };
    frame(&title, report.verdict, body)
}
