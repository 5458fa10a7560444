//! A probe's result, as one page to hand over.

use super::{check_table, findings, frame, hints, notes, verdict};
use crate::report::parts::ProbeFigures;
use crate::report::result::Report;
use crate::text::{joined, printable};
use maud::{Markup, html};

pub fn page(report: &Report, figures: &ProbeFigures) -> Markup {
    let (profile, game) = (joined(&report.profile, ""), joined(report.game, ""));
    let title = format!("Tests of a live table: {} {game}", printable(&profile));
    let body = html! {
        header { h1 { (title) } p.faint { "bjverify " (figures.version) } }
        (verdict(report, &report.summary))
        (findings(report, |finding| joined(finding.live.iter().map(|live| live.severity), "")))
        (hints(report))
        h2 { "Tests" }
        p.faint { "They are numbered as in ProvablyFair.org's audit PF-2026-LQ01. The procedures and the severities are this program's own." }
        (check_table(&report.checks))
        (notes(report))
    };
    frame(&title, report.verdict, body)
}
