//! What an audit adds to the opening of a result: all that qualifies its verdict.

use super::probe::{ANSWERS_IN_TURN, has_raced};
use super::table::bet_name;
use super::{listed, sentence};
use crate::audit::{LiveResult, LosingBet, Observation};
use crate::report::retest::Changes;
use crate::report::{AuditPart, CheckRow, Report, Status};
use crate::text::{abridged, counted, grouped, joined, percent};
use crate::verdict::{Check, Verdict};

/// `lines` is the opening that the records alone would have.
pub fn summary(mut lines: Vec<String>, report: &Report, audit: &AuditPart) -> Vec<String> {
    let mut first = Vec::from_iter(audit.changes.as_ref().map(changes));
    if audit.measured.provisional {
        first.push("This audit is provisional, and may still change.".into());
    }
    first.extend(reservations(audit));
    let after_answer = lines.len().min(1);
    lines.splice(after_answer..after_answer, first);
    lines.extend(limits(report, audit));
    lines
}

/// What a client must not overlook, even if every check passes.
pub fn reservations(audit: &AuditPart) -> Vec<String> {
    let mut lines: Vec<String> = audit.measured.losing_bets.iter().map(losing_bet).collect();
    let mut open: Vec<&Observation> =
        audit.measured.observations.iter().filter(|it| it.is_open()).collect();
    open.sort_by_key(|it| (it.severity.is_none(), it.severity));
    if let Some(worst) = open.first() {
        let severity = joined(worst.severity.map(|severity| format!(" ({severity})")), "");
        let which = if open.len() > 1 { ". The most serious" } else { "" };
        lines.push(sentence(&format!(
            "the auditor has {} besides the checks{which}{severity}: {}",
            counted(open.len(), "open observation"),
            title_of(worst).trim_end_matches('.')
        )));
    }
    let untested = audit.changes.iter().flat_map(Changes::not_retested).count();
    if untested > 0 {
        lines.push(format!(
            "This audit did not test {} again, so the verdict does not cover that.",
            counted(untested, "earlier finding")
        ));
    }
    for observation in audit.changes.iter().flat_map(|changes| &changes.observations) {
        lines.push(sentence(&format!(
            "the plan does not say what became of an earlier observation: {}",
            title_of(observation)
        )));
    }
    if audit.changes.as_ref().is_some_and(|changes| changes.reused_seeds > 0) {
        lines.push("These records use a server seed that the earlier audit already had, with another client seed. Once revealed, a seed gives away its cards.".into());
    }
    lines
}

pub fn title_of(observation: &Observation) -> String {
    observation
        .title
        .clone()
        .unwrap_or_else(|| abridged(observation.text.lines().next().unwrap_or_default(), 90))
}

pub fn the_bet(losing: &LosingBet) -> String {
    losing.bet.map_or("the main bet".into(), |bet| format!("the {} bet", bet_name(Some(bet))))
}

pub fn what_it_returns(losing: &LosingBet) -> String {
    let provided =
        if losing.rests_on_assumptions { ", if the assumed settings are the table's" } else { "" };
    format!("It returns {} of its stakes to players{provided}.", percent(losing.exact_rtp, 2))
}

fn losing_bet(losing: &LosingBet) -> String {
    format!("The house loses on {}. {}", the_bet(losing), what_it_returns(losing))
}

fn changes(changes: &Changes) -> String {
    let untested = changes.not_retested().count();
    let mut parts = vec![
        format!("{} fixed", changes.fixed.len()),
        format!("{} still open", changes.open.len() - untested),
    ];
    parts.extend((untested > 0).then(|| format!("{untested} not retested")));
    parts.push(format!("{} new", changes.new.len()));
    let settings = match changes.settings.len() {
        0 => "No rule or price has changed".into(),
        count => format!("The rules and prices differ in {}", counted(count, "setting")),
    };
    format!("Findings since the earlier audit: {}. {settings}.", listed(parts))
}

fn limits(report: &Report, audit: &AuditPart) -> Vec<String> {
    let measured = &audit.measured;
    let mut lines = Vec::new();
    if measured.live.as_ref().is_some_and(may_not_have_raced) {
        lines.push(format!("The probe's races may prove nothing. {ANSWERS_IN_TURN}"));
    }
    let not_shown = measured.seed_order.not_shown;
    let pairs = counted(report.counts.epochs, "seed pair");
    lines.extend(seed_order(report, audit));
    if not_shown > 0 {
        lines.push(format!(
            "In {} of {pairs}, the table had the client seed before it showed its commitment, so the house could have picked its seed to suit.",
            grouped(not_shown)
        ));
    }
    let is_unsourced = |table: &crate::report::parts::Described| {
        table.profile.path.is_some() && table.profile.source.is_empty()
    };
    if audit.tables.iter().any(is_unsourced) && report.verdict != Verdict::Incomplete {
        lines.push("The profile names no published source for its rules and prices. Compare them with those that the casino shows.".into());
    }
    if measured.quick {
        lines.push("This is a quick audit: the simulations and the screens for picked seeds were left out.".into());
    }
    let is_too_weak =
        |row: &CheckRow| row.id == Check::PickedSeeds && row.status == Status::Skipped;
    if measured.picked_seeds.is_some() && report.checks.iter().any(is_too_weak) {
        lines.push("So few rounds cannot show whether the seeds were picked.".into());
    }
    if !measured.has_plan {
        lines.push(
            "No plan was given, so only the records say how many rounds there should be.".into(),
        );
    }
    lines
}

fn may_not_have_raced(live: &LiveResult) -> bool {
    let tests: Vec<CheckRow> = live.checks.iter().map(CheckRow::of_live_test).collect();
    live.requests_overlapped == Some(false) && has_raced(&tests)
}

/// The first page leaves out this line, since it reports no fault.
pub fn seed_order(report: &Report, audit: &AuditPart) -> Option<String> {
    let (count, pairs) =
        (audit.measured.seed_order.commitment_first, counted(report.counts.epochs, "seed pair"));
    (count > 0).then(|| {
        format!(
            "The recorder saw the commitment before it drew the client seed in {} of {pairs}.",
            grouped(count)
        )
    })
}
