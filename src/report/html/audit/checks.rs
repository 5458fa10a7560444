//! The checks with their criteria, the tests of the live table, and the steps of the LIQD audit.

use crate::audit::{Audited, LiqdStep};
use crate::report::html::remarks;
use crate::report::words::checks::{About, SECTIONS, name};
use crate::report::words::sentence;
use crate::report::{AuditReport, CheckRow, Report, Status};
use crate::text::{grouped, joined, printable};
use crate::verdict::{Check, Verdict};
use crate::verify::LiveTest;
use maud::{Markup, html};

pub fn checks(report: &Report, audit: &AuditReport) -> Markup {
    let with_row = |about: &'static About| {
        let row = report.checks.iter().find(|row| row.id == about.check)?;
        audit.concerns(row.id).then_some((about, row))
    };
    html! {
        h2 { "Checks" }
        p.faint.lead { "A check that nothing put to the test is skipped, not passed." }
        @for section in &SECTIONS {
            @let rows: Vec<_> = section.checks.iter().filter_map(with_row).collect();
            @if !rows.is_empty() {
                h3.spaced { (section.title) }
                table.checks {
                    thead { tr { th { "Result" } th { "Check and criterion" } th.number { "Checked" } } }
                    tbody { @for (about, row) in rows { (check(about, row)) } }
                }
            }
        }
    }
}

fn check(about: &About, row: &CheckRow) -> Markup {
    // The section on returns has these figures.
    let is_shown_above = matches!(row.id, Check::Claim | Check::PickedSeeds | Check::FairRounds);
    let detail = row.detail.clone().filter(|_| !is_shown_above);
    let word = match row.status {
        Status::Pass | Status::Skipped if row.verdict == Verdict::Incomplete => row.verdict.word(),
        Status::Pass if row.reason.is_some() => "partly",
        status => status.word(),
    };
    html! {
        tr {
            td { span.status.(word) { (word) } }
            td { b { (about.name) "." } " " (about.criterion) " " span.faint { (remarks(&CheckRow { detail, ..row.clone() })) } }
            td.number {
                @if row.checked > 0 { (grouped(row.checked)) }
                @if row.failed > 0 { br; (grouped(row.failed)) " wrong" }
            }
        }
    }
}

pub fn live(audit: &Audited) -> Markup {
    let Some(live) = &audit.live else { return html! {} };
    let word = |test: &LiveTest| match test.verdict {
        Verdict::Pass if test.reason.is_some() => "skipped",
        verdict => verdict.word(),
    };
    html! {
        h2 { "Tests of the live table" }
        p { (printable(&joined(&live.summary, " "))) }
        p.faint.lead { "This is the result of a separate run of " code { "bjverify probe" } ", whose hash is in appendix A." }
        table.checks {
            thead { tr { th { "Result" } th { "Test" } th { "Severity" } } }
            tbody {
                @for test in &live.checks {
                    tr {
                        td { span.status.(word(test)) { (word(test)) } }
                        td {
                            b { (printable(&test.tests[0])) "." } " " (printable(&sentence(&test.control))) " "
                            span.faint { (printable(&sentence(&joined(&test.reason, "")))) }
                        }
                        td.standing { (test.severity) }
                    }
                }
            }
        }
        p.lead { "These tests do not prove:" }
        ul { @for limit in &live.not_proven { li { (printable(&sentence(limit))) } } }
    }
}

pub fn liqd_steps(report: &Report, audit: &AuditReport) -> Markup {
    let is_of_game = |step: &&LiqdStep| step.checks.iter().all(|&check| audit.concerns(check));
    let steps: Vec<&LiqdStep> = audit.measured.liqd_steps.iter().filter(is_of_game).collect();
    let covered = steps.iter().filter(|step| step.covered).count();
    let failed = |step: &LiqdStep| {
        let own = report.checks.iter().filter(|row| step.checks.contains(&row.id));
        own.map(|row| row.status).find(|status| matches!(status, Status::Fail | Status::Flag))
    };
    html! {
        h2 { "Appendix B: the steps of the LIQD audit" }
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
