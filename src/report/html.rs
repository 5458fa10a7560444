//! The audit as one page that needs no script and no network. Maud escapes all text but the style
//! sheet.

use super::charts;
use super::seats::{around_difference, rows};
use super::text::spelt;
use super::words::{self, sentence};
use super::{AuditReport, FindingRow, Report, Status};
use crate::audit::Audited;
use crate::core::{Seen, Suit};
use crate::text::{counted, grouped, joined, printable};
use crate::verify::representative;
use maud::{DOCTYPE, Markup, PreEscaped, html};

const FINDINGS_SHOWN: usize = 30;

pub fn html(report: &Report, audit: &AuditReport) -> String {
    let subject =
        audit.measured.about.get("operator").or(report.profile.as_ref()).map_or("", String::as_str);
    let title = format!("Audit of {} {}", printable(subject), joined(report.game, ""));
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { (title) ": " (report.verdict) }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body {
                (opening(report, &audit.measured, &title))
                (findings(report))
                (figures(&audit.measured))
                (checks(report))
                (closing(report, audit))
            }
        }
    };
    page.into_string() + "\n"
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
        section.verdict.(report.verdict) {
            strong { (report.verdict.word().to_uppercase()) }
            div { @for line in &report.summary { p { (printable(line)) } } }
        }
        dl.counts {
            @for (count, name) in [(counts.epochs, "epochs"), (counts.rounds, "rounds"), (counts.hands, "hands"), (counts.cards, "cards"), (passed, "checks passed")] {
                div { dt { (name) } dd { (grouped(count)) } }
            }
        }
    }
}

fn card(seen: Option<Seen>, is_wrong: bool) -> Markup {
    let is_red = seen.and_then(|seen| seen.suit).is_some_and(Suit::is_red);
    html! { span.card.red[is_red].wrong[is_wrong] { (seen.map_or("?".into(), Seen::symbol)) } " " }
}

fn finding(finding: &FindingRow) -> Markup {
    let (draws, first) = around_difference(&finding.draws);
    html! {
        article {
            p { span.status.(finding.verdict) { (finding.verdict) } " " b { (finding.check) } " " span.faint { (printable(&finding.whereabouts())) } }
            p { (printable(&sentence(&finding.message))) }
            dl.rows {
                @for row in finding.record.iter().flat_map(rows) {
                    dt { (row.label) } dd { @for &seen in row.cards.iter().take(24) { (card(Some(seen), false)) } (row.remark) }
                }
                @if first.is_some() {
                    dt { "Recorded" } dd { @for (at, &(seen, _)) in draws.iter().enumerate() { (card(seen, Some(at) == first)) } }
                    dt { "Expected" } dd { @for (at, &(_, dealt)) in draws.iter().enumerate() { (card(Some(dealt.into()), Some(at) == first)) } }
                } @else if let Some((recorded, expected)) = finding.recorded.as_ref().zip(finding.expected.as_ref()) {
                    dt { "Recorded" } dd { code { (printable(recorded)) } }
                    dt { "Expected" } dd { code { (printable(expected)) } }
                }
            }
        }
    }
}

fn findings(report: &Report) -> Markup {
    html! {
        @if report.findings_total > 0 {
            h2 { (counted(report.findings_total, "finding")) @if report.findings_total > FINDINGS_SHOWN as u64 { ", of which here are " (FINDINGS_SHOWN) } }
            @for shown in representative(report.findings.iter().collect(), FINDINGS_SHOWN, |row| row.kind) { (finding(shown)) }
        }
        @for hint in &report.hints {
            p { b { "Hint: " } (printable(&hint.message)) }
            @if let Some(command) = &hint.command { pre { (printable(command)) } }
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
        p.faint { "Steps are numbered as in ProvablyFair.org's audit PF-2026-LQ01. A check that nothing bore on is skipped, not passed." }
        table {
            thead { tr { th { "Result" } th { "Check" } th { "Step" } th.number { "Checked" } th { "What was measured" } } }
            tbody {
                @for check in &report.checks {
                    tr {
                        td { span.status.(check.status) { (check.status) } }
                        th { (check.id) }
                        td.step { (joined(check.steps.unwrap_or_default(), ", ")) }
                        td.number { (grouped(check.checked)) @if check.failed > 0 { " (" (grouped(check.failed)) " wrong)" } }
                        td.words { (printable(&sentence(&joined(check.reason.iter().chain(&check.detail), "; ")))) }
                    }
                }
            }
        }
    }
}

fn closing(report: &Report, audit: &AuditReport) -> Markup {
    let origins = [
        ("Given", &report.given),
        ("Stated", &report.stated),
        ("Declared", &report.declared),
        ("Assumed", &report.assumed),
    ];
    html! {
        @if !report.notes.is_empty() || !report.gaps.is_empty() {
            h2 { "Notes" }
            ul {
                @for note in &report.notes { li { (printable(&sentence(note))) } }
                @for gap in &report.gaps { li { "Missing: " (printable(&gap.words)) } }
            }
        }
        h2 { "What these records cannot prove" }
        ul { @for limit in &report.not_proven { li { (sentence(limit)) } } }
        h2 { "Settings" }
        dl.rows {
            @for (origin, settings) in origins.into_iter().filter(|(_, settings)| !settings.is_empty()) {
                dt { (origin) } dd.faint { (printable(&joined(settings.iter().map(|(key, value)| spelt(key, value)), ", "))) }
            }
        }
        h2 { "Repeat this audit" }
        p { "With bjverify " (audit.version) ", and these inputs by their SHA-256:" }
        pre { @for input in &audit.inputs { (joined(&input.sha256, "")) "  " (printable(&input.file)) "\n" } }
        pre { (printable(&audit.command)) }
    }
}
