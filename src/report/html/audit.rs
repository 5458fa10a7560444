//! An audit, as a report to hand over.

use super::{charts, findings, frame, hints, notes, remarks, settings, verdict};
use crate::audit::Audited;
use crate::report::words;
use crate::report::{AuditReport, Report, Status};
use crate::text::{grouped, joined, printable};
use maud::{Markup, html};

pub fn page(report: &Report, audit: &AuditReport) -> Markup {
    let subject =
        audit.measured.about.get("operator").or(report.profile.as_ref()).map_or("", String::as_str);
    let title = format!("Audit of {} {}", printable(subject), joined(report.game, ""));
    let body = html! {
        (opening(report, &audit.measured, &title))
        (findings(report, |finding| finding.place_in_input()))
        (hints(report, true))
        (figures(&audit.measured))
        (checks(report))
        (notes(report))
        (settings(report))
        (closing(audit))
    };
    frame(&title, report.verdict, body)
}

fn opening(report: &Report, audit: &Audited, title: &str) -> Markup {
    let counts = &report.counts;
    let about = ["auditor", "date"]
        .into_iter()
        .filter_map(|key| audit.about.get(key))
        .map(|text| printable(text));
    let passed = report.checks.iter().filter(|check| check.status == Status::Pass).count() as u64;
    html! {
        header { h1 { (title) } p.faint { (joined(about, " · ")) } }
        (verdict(report, &report.summary))
        dl.counts {
            @for (count, name) in [(counts.epochs, "epochs"), (counts.rounds, "rounds"), (counts.hands, "hands"), (counts.cards, "cards"), (passed, "checks passed")] {
                div { dt { (name) } dd { (grouped(count)) } }
            }
        }
    }
}

fn figures(audit: &Audited) -> Markup {
    let charts = audit
        .returns
        .iter()
        .filter_map(charts::convergence)
        .chain(charts::card_frequencies(&audit.rank_counts));
    let charts = charts
        .chain(audit.picked_seeds.as_ref().map(charts::seed_ranks))
        .chain(charts::bankroll(&audit.bankroll));
    html! {
        h2 { "Return and luck" }
        @for totals in &audit.totals { p { (printable(&words::audit::totals(totals))) } }
        div.charts { @for chart in charts { (chart) } }
        @if !audit.quick {
            p.faint { "On honest play these statistics raise a flag in at most " (format!("{:.1}%", 100.0 * audit.false_flag_rate)) " of audits." }
        }
    }
}

fn checks(report: &Report) -> Markup {
    html! {
        h2 { "Checks" }
        p.faint { "Steps are numbered as in ProvablyFair.org's audit PF-2026-LQ01. A check that no round put to the test is skipped, not passed." }
        table.steps {
            thead { tr { th { "Result" } th { "Check" } th { "Step" } th.number { "Checked" } th { "What was measured" } } }
            tbody {
                @for check in &report.checks {
                    tr {
                        td { span.status.(check.status) { (check.status) } }
                        th { (check.id) }
                        td.step { (joined(check.steps.unwrap_or_default(), ", ")) }
                        td.number { (grouped(check.checked)) @if check.failed > 0 { " (" (grouped(check.failed)) " wrong)" } }
                        td.words { (remarks(check)) }
                    }
                }
            }
        }
    }
}

fn closing(audit: &AuditReport) -> Markup {
    html! {
        h2 { "Repeat this audit" }
        p { "With bjverify " (audit.version) ", and these inputs by their SHA-256:" }
        pre { @for input in &audit.inputs { (joined(&input.sha256, "")) "  " (printable(&input.file)) "\n" } }
        pre { (printable(&audit.command)) }
    }
}
