//! The checks with their criteria, the tests of the live table, and the steps of the LIQD audit.

use super::first_page::live_table;
use crate::audit::{Audited, LiqdStep};
use crate::report::html::check_table;
use crate::report::words::checks::{About, SECTIONS, name};
use crate::report::words::sentence;
use crate::report::{AuditPart, CheckRow, Report, Status};
use crate::text::{joined, printable};
use crate::verdict::Check;
use maud::{Markup, html};

pub fn checks(report: &Report) -> Markup {
    let row_of = |about: &About| {
        let row = report.check(about.check)?.clone();
        // The section on returns has these figures.
        let is_shown_above =
            matches!(about.check, Check::Claim | Check::PickedSeeds | Check::FairRounds);
        Some(CheckRow { detail: row.detail.clone().filter(|_| !is_shown_above), ..row })
    };
    html! {
        h2 { "Checks" }
        p.faint.lead { "A check that had nothing to test is skipped, not passed." }
        @for section in &SECTIONS {
            @let rows: Vec<_> = section.checks.iter().filter_map(row_of).collect();
            @if !rows.is_empty() { h3.spaced { (section.title) } (check_table(&rows)) }
        }
    }
}

pub fn live(audit: &Audited, tests: &[CheckRow]) -> Markup {
    let Some(live) = &audit.live else { return html! {} };
    // The exchanges of the tests that failed are in an appendix.
    let mut rows = tests.to_vec();
    rows.iter_mut().flat_map(|row| &mut row.live).for_each(|test| test.exchanges.clear());
    html! {
        h2 { "Tests of the live table" }
        p { (printable(&live_table(live))) }
        p.faint.lead { "This is the result of a separate run of " code { "bjverify probe" } ", whose hash is in the appendix of files." }
        (check_table(&rows))
        p.lead { "These tests do not prove:" }
        ul { @for limit in &live.not_proven { li { (printable(&sentence(limit))) } } }
    }
}

pub fn liqd_steps(report: &Report, audit: &AuditPart) -> Markup {
    let is_of_game =
        |step: &&LiqdStep| step.checks.iter().all(|&check| report.check(check).is_some());
    let steps: Vec<&LiqdStep> = audit.measured.liqd_steps.iter().filter(is_of_game).collect();
    let covered = steps.iter().filter(|step| step.covered).count();
    let failed = |step: &LiqdStep| {
        let own = report.checks.iter().filter(|row| step.checks.contains(&row.id.check()));
        own.map(|row| row.status).find(|status| matches!(status, Status::Fail | Status::Flag))
    };
    html! {
        h2 { "Appendix: the steps of the LIQD audit" }
        p.lead { "For comparison with ProvablyFair.org's audit PF-2026-LQ01, by its step numbers. Of the " (steps.len()) " steps that this game can have, " (covered) " were tested in full and pass." }
        table.steps {
            thead { tr { th.number { "Step" } th { "Result" } th { "What it tests" } th { "Checks here" } } }
            tbody {
                @for step in steps {
                    tr {
                        td.number { (step.step) }
                        td {
                            @match failed(step) {
                                Some(status) => span.status.(status) { (status) },
                                None if step.covered => span.status.pass { "pass" },
                                None => span.status.skipped { "not covered" },
                            }
                        }
                        td { (step.name) @if let Some(lack) = step.lacks { span.faint { ". It lacks " (lack) "." } } }
                        td.faint { (joined(step.checks.iter().map(|&check| name(check)), "; ")) }
                    }
                }
            }
        }
    }
}
