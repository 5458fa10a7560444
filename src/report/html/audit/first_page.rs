//! All that a reader of one page needs: the verdict, the causes, the money, the scope and the edge.

use super::remarks::changes;
use crate::audit::{Audited, Cause, LiveResult, Return, Standing};
use crate::report::html::banner;
use crate::report::html::causes::with_code;
use crate::report::rows::Share;
use crate::report::text::key_value;
use crate::report::words;
use crate::report::words::audit::{claim_outcome, sums};
use crate::report::words::audit_opening::{reservations, title_of};
use crate::report::words::table::bet_name;
use crate::report::words::{listed, sentence};
use crate::report::{AuditPart, Coverage, Report, Status};
use crate::text::{counted, grouped, joined, percent, printable};
use crate::verdict::Verdict;
use maud::{Markup, html};

/// With more causes than this, only their titles fit the page.
const CAUSES_EXPLAINED: usize = 10;
/// The characters that the messages of all causes may take together.
const ROOM: usize = 1500;

pub fn first_page(report: &Report, audit: &AuditPart, title: &str) -> Markup {
    let about = &audit.measured.about;
    let labels = [
        ("auditor", "By "),
        ("date", ""),
        ("id", "Audit "),
        ("environment", "Environment: "),
        ("build", "Build: "),
    ];
    let byline =
        labels.into_iter().filter_map(|(key, label)| Some(format!("{label}{}", about.get(key)?)));
    let is_qualified = report.verdict == Verdict::Pass && !reservations(audit).is_empty();
    let (tone, word) = match report.verdict.word() {
        _ if is_qualified => (Verdict::Flag.word(), "qualified pass"),
        word => (word, word),
    };
    html! {
        section.first-page {
            header {
                h1 { (title) @if audit.measured.provisional { " (provisional)" } }
                p.faint { (printable(&joined(byline, " · "))) }
            }
            (banner(tone, word, &opening(report, audit, is_qualified)))
            (changes(audit))
            (key_figures(report, audit))
            (findings(audit))
            (scope(report, audit))
        }
    }
}

fn opening(report: &Report, audit: &AuditPart, is_qualified: bool) -> Vec<String> {
    let own = audit.measured.observations.len();
    let mut found = format!("This report has {}", counted(audit.causes.len() + own, "finding"));
    if own > 0 {
        found += &format!(", {own} of them the auditor's own");
    }
    let accepted =
        audit.causes.iter().filter(|cause| cause.decision.standing == Standing::Accepted);
    if let accepted @ 1.. = accepted.count() {
        found += &format!(". The auditor accepts {accepted}");
    }
    let meaning = match report.verdict {
        Verdict::Pass if is_qualified => "The program's checks pass, but read on.".into(),
        Verdict::Pass => "No check found a fault.".into(),
        Verdict::Fail => format!("The game, or its record, breaks what was promised. {found}."),
        Verdict::Incomplete => format!("Some proof is missing, so this is no pass. {found}."),
        Verdict::Overstated => format!("A claimed return is higher than the rules give. {found}."),
        Verdict::Flag => {
            format!("No round is shown to be wrong, but something needs explaining. {found}.")
        }
    };
    [meaning].into_iter().chain(audit.opening.iter().cloned()).collect()
}

/// The exact figures are those of a uniform shuffle.
fn if_fair(audit: &AuditPart) -> &'static str {
    if audit.tables.iter().any(|table| table.is_unfair) { ", if the shuffle were fair" } else { "" }
}

fn key_figures(report: &Report, audit: &AuditPart) -> Markup {
    let returns = &audit.measured.returns;
    let payouts = report.coverage.payouts;
    let owed = match words::sums(&report.owed) {
        sums if !sums.is_empty() => sums,
        _ if !report.at_stake.is_empty() => {
            format!("{} is at stake", words::sums(&report.at_stake))
        }
        _ if payouts.checked == 0 => "not checked".into(),
        _ if payouts.checked < payouts.of || report.verdict == Verdict::Fail => "none found".into(),
        _ => "nothing".into(),
    };
    let is_shown = |figures: &&Return| figures.main || returns.len() == 1;
    html! {
        dl.counts {
            @for figures in returns.iter().filter(is_shown).take(2) {
                div { dt { "House edge, " (bet_name(figures.bet).to_lowercase()) (if_fair(audit)) } dd { (percent(1.0 - figures.exact_rtp, 2)) } }
            }
            div { dt { "Owed to the player" @if audit.measured.live.is_some() { ", with the probe" } } dd { (printable(&owed)) } }
            div { dt { "Rounds" } dd { (grouped(report.counts.rounds)) } }
            div { dt { "Findings" } dd { (grouped(audit.causes.len() + audit.measured.observations.len())) } }
        }
    }
}

/// The program's findings, and then the auditor's observations.
fn findings(audit: &AuditPart) -> Markup {
    let (causes, observations) = (&audit.causes, &audit.measured.observations);
    html! {
        @if !causes.is_empty() || !observations.is_empty() {
            h2 { "What was found" }
            table.causes {
                thead { tr { th { "No." } th { "Severity" } th { "Finding" } th { "Status" } } }
                tbody {
                    @for (number, cause) in (1..).zip(causes) {
                        tr {
                            td.number { (number) }
                            td {
                                span.status.(cause.severity) { (cause.severity) }
                                @if let Some(before) = cause.decision.program_severity { br; span.faint { "auditor's; was " (before) } }
                            }
                            td { b { (printable(&cause.title)) "." } @if number <= CAUSES_EXPLAINED { " " (with_code(&gist(cause, ROOM / causes.len().min(CAUSES_EXPLAINED)))) } }
                            td.standing { (printable(&cause.status)) }
                        }
                    }
                    @for (number, observation) in (causes.len() + 1..).zip(observations) {
                        tr {
                            td.number { (number) }
                            td { @if let Some(severity) = observation.severity { span.status.(severity) { (severity) } } }
                            td { b { (printable(&sentence(&title_of(observation)))) } " The auditor's own observation." }
                            td.standing { (printable(observation.status.as_deref().unwrap_or(Standing::Open.word()))) }
                        }
                    }
                }
            }
        }
    }
}

/// The first whole sentences of what happened, or of what it costs if that needs a live test's details.
fn gist(cause: &Cause, longest: usize) -> String {
    let is_of_probe = cause.source.check.is_none() && cause.verdict == Verdict::Fail;
    let paragraph =
        if is_of_probe { cause.account.cost.first() } else { cause.account.what_happened.first() };
    let mut gist = joined(paragraph, "");
    if cause.findings > 1 && !is_of_probe && cause.verdict == Verdict::Fail {
        gist = format!("Seen {} times. {gist}", grouped(cause.findings));
    }
    let ends = gist.match_indices(". ").map(|(at, _)| at + 1).chain([gist.len()]);
    let end = ends.filter(|&end| end <= longest).max().unwrap_or_default();
    gist[..end].into()
}

/// The result of an earlier release says only in its summary whether its races were run.
pub fn live_table(live: &LiveResult) -> String {
    match &live.date {
        Some(date) => format!("Probed at {date}. {}", joined(live.summary.first(), "")),
        None => joined(&live.summary, " "),
    }
}

fn scope(report: &Report, audit: &AuditPart) -> Markup {
    let (counts, measured) = (&report.counts, &audit.measured);
    let records = format!(
        "{} under {}, with {}.",
        counted(counts.rounds, "round"),
        counted(counts.epochs, "seed pair"),
        counted(counts.cards, "card")
    );
    let source = match audit.timed_rounds {
        timed if timed == counts.rounds => "the records".into(),
        timed => format!("the times of {}", counted(timed, "round")),
    };
    let played = match &audit.period {
        Some([first, last]) if first == last => format!("{first}, by {source}."),
        Some([first, last]) => format!("From {first} to {last}, by {source}."),
        None => "The records give no dates that can be read.".into(),
    };
    let wagered = match joined(measured.totals.iter().take(3).map(sums), "; ") {
        none if none.is_empty() => "No payout was checked and found right.".into(),
        sums => format!("{sums}, in the rounds that were paid correctly."),
    };
    let live = match &measured.live {
        Some(live) => live_table(live),
        None => "Not tested. This audit is of the records alone.".into(),
    };
    let rows = [
        ("Records", records),
        ("Played", played),
        ("Checked", checked(&report.coverage)),
        ("Money", wagered),
        ("Rules", rules(report, audit)),
        ("House edge", sentence(&(edges(measured) + if_fair(audit)))),
        ("Results", tally_of_checks(report)),
        ("Live table", live),
    ];
    html! {
        h2 { "Scope" }
        dl.rows.wide { @for (label, words) in rows { dt { (label) } dd { (printable(&words)) } } }
    }
}

fn checked(coverage: &Coverage) -> String {
    let share = |share: Share, noun| match share.of - share.checked {
        0 if share.of > 1 => format!("all {}", counted(share.of, noun)),
        _ => format!("{} of {}", grouped(share.checked), counted(share.of, noun)),
    };
    format!(
        "The cards of {}, the play of {}, and the payouts of {}.",
        share(coverage.cards, "round"),
        share(coverage.play, "round"),
        share(coverage.payouts, "stake")
    )
}

fn rules(report: &Report, audit: &AuditPart) -> String {
    let mut words = format!("Those of the profile {}", joined(&report.profile, ""));
    if audit.tables.iter().flat_map(|table| &table.rules).any(|rule| rule.is_assumed) {
        words += ", of which some are assumed";
    }
    let given = report.given.iter().filter(|(key, _)| *key != "profile");
    match joined(given.map(|(key, value)| key_value(key, value)), ", ") {
        none if none.is_empty() => words + ".",
        given => format!("{words}. The auditor set {given}."),
    }
}

fn edges(audit: &Audited) -> String {
    let edge = |figures: &Return| {
        let mut words =
            format!("{} {}", bet_name(figures.bet), percent(1.0 - figures.exact_rtp, 2));
        if figures.bet.is_none() {
            words += &format!(" under {}", audit.strategy);
        }
        if let Some(claim) = &figures.claim {
            words += &format!(" (claimed return {claim}: {})", claim_outcome(figures));
        }
        words
    };
    joined(audit.returns.iter().take(9).map(edge), "; ")
}

fn tally_of_checks(report: &Report) -> String {
    let kinds = [
        (Status::Pass, "passed"),
        (Status::Fail, "failed"),
        (Status::Flag, "raised a flag"),
        (Status::Incomplete, "lacked proof"),
        (Status::Skipped, "went untested"),
    ];
    let with = |status| report.checks.iter().filter(|row| row.status == status).count();
    let seen = kinds.into_iter().filter(|&(status, _)| with(status) > 0);
    let counts = seen.map(|(status, words)| format!("{} {words}", with(status)));
    format!("Of the checks, {}. One finding may fail several.", listed(counts))
}
