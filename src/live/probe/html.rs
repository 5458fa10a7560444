//! A probe's result, as one page to hand over.

use super::result::{LiveCheck, Probed};
use crate::report::html::{banner, frame};
use crate::report::words::sentence;
use crate::text::{joined, printable};
use maud::{Markup, html};

fn exchanges(check: &LiveCheck) -> Markup {
    html! { pre { (joined(check.exchange_lines().map(|line| printable(&line).into_owned()), "\n")) } }
}

fn failures(probed: &Probed) -> Markup {
    html! {
        @if probed.failures().next().is_some() { h2 { "Findings" } }
        @for check in probed.failures() {
            article {
                p { span.status.fail { (check.severity) } " " b { (check.tests[0]) " " (check.id) } " " span.faint { (check.detail) } }
                p { b { "Expected: " } (sentence(check.control)) }
                p { b { "Found: " } (printable(&sentence(check.reason.as_deref().unwrap_or_default()))) }
                (exchanges(check))
            }
        }
        @for hint in &probed.hints { p { b { "Hint: " } (printable(&hint.message)) } }
    }
}

fn tests(probed: &Probed) -> Markup {
    html! {
        h2 { "Tests" }
        p.faint { "They are numbered as in ProvablyFair.org's audit PF-2026-LQ01. The procedures and the severities are this program's own." }
        dl.rows {
            @for check in &probed.checks {
                dt { span.status.(check.word()) { (check.word()) } }
                dd {
                    b { (check.tests[0]) } " " (sentence(check.control)) " "
                    span.faint { (sentence(check.severity.word())) " " (printable(&sentence(check.remark()))) }
                    @if !check.exchanges.is_empty() { details { summary { "Exchanges" } (exchanges(check)) } }
                }
            }
        }
    }
}

pub fn probe_html(probed: &Probed) -> String {
    let title = format!("Tests of a live table: {} {}", printable(&probed.profile), probed.game);
    let body = html! {
        header { h1 { (title) } p.faint { "bjverify " (probed.version) } }
        (banner(probed.verdict.word(), probed.verdict.word(), &probed.summary))
        (failures(probed))
        (tests(probed))
        h2 { "What a pass does not prove" }
        ul { @for limit in &probed.not_proven { li { (sentence(limit)) } } }
    };
    frame(&title, probed.verdict, body).into_string() + "\n"
}
