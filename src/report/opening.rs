//! The opening paragraph: the verdict, how much was verified, the likely cause of a mismatch, and
//! what only the record vouches for.

use super::result::Report;
use super::rows::FindingRow;
use super::words::{self, listed, sentence};
use crate::diagnose::{Diagnosis, Effect, Explanation, Slip, UnusualDeclaredRule};
use crate::game::decimal;
use crate::profile::Profile;
use crate::text::{counted, grouped, percent, quoted, without_folders};
use crate::verdict::{Check, Verdict};
use crate::verify::{Count, Note, Reason, Tally, Verified};

const MOST_EXCUSES: usize = 5;

pub fn opening(report: &Report, verified: &Verified, diagnosis: &Diagnosis) -> Vec<String> {
    let (tally, sources) = (verified.tally(), verified.history.sources);
    let mut lines = Vec::new();
    match (&diagnosis.explanation, report.findings.first()) {
        (Some(explanation), _) => lines.extend(explained(explanation, at_stake(tally, diagnosis))),
        (None, Some(first)) => {
            lines.push(headline(first, report));
            lines.extend(likely_cause(report, diagnosis));
            lines.extend(owed(report, sources.has_notes));
            lines.extend(blame(first, tally, diagnosis));
            lines.extend(at_stake(tally, diagnosis));
            lines.extend(what_passed(report, tally));
        }
        (None, None) => {
            let passed = parts(tally, |count| count.not_checked == 0);
            lines.push(format!("In {}, the {passed} are as they should be.", all_rounds(report)));
        }
    }
    lines.extend(unchecked_parts(tally));
    lines.extend(taken_on_trust(report, tally, diagnosis));
    if verified.history.has_found_nonces {
        lines.push("Your notes give no nonces, but every card matches when the rounds are taken by their numbers or their order.".into());
    }
    if sources.has_notes_in_json {
        lines.push("This JSON record says that it is a person's notes, so it was read as partial and rounded. If the casino wrote it, check it again as exact.".into());
    }
    lines
}

/// A line for each unconfirmed excuse that decides whether money is owed.
fn at_stake(tally: &Tally, diagnosis: &Diagnosis) -> Vec<String> {
    let changes = diagnosis.explanation.as_ref().map_or(&[][..], |it| &it.changes);
    let findings = tally.findings.listed().into_iter();
    findings.filter_map(|finding| words::at_stake(finding, changes)).take(MOST_EXCUSES).collect()
}

/// The lines for which an audit's first page has a figure or a table.
pub fn lines_with_figures(report: &Report, tally: &Tally) -> Vec<String> {
    let Some(first) = report.findings.first() else { return Vec::new() };
    let of_findings =
        [Some(headline(first, report)), owed(report, false), what_passed(report, tally)];
    of_findings.into_iter().flatten().chain(unchecked_parts(tally)).collect()
}

fn likely_cause(report: &Report, diagnosis: &Diagnosis) -> Option<String> {
    for hint in &diagnosis.hints {
        // Such a seed was corrected before the cards were checked, so it explains no failure.
        let was_put_right =
            matches!(hint.slip, Slip::SeedAndCommitmentSwapped | Slip::CommittedSpelling { .. });
        if was_put_right && report.verdict == Verdict::Fail {
            continue;
        }
        if let Some(cause) = words::likely_cause(&hint.slip) {
            return Some(format!("The likely cause: {cause}."));
        }
    }
    None
}

fn all_rounds(report: &Report) -> String {
    match report.counts.rounds {
        1 => "this round".into(),
        rounds => format!("all {}", counted(rounds, "round")),
    }
}

fn headline(first: &FindingRow, report: &Report) -> String {
    let mut at = Vec::new();
    if report.counts.epochs > 1 {
        at.extend(first.epoch.map(|epoch| format!("seed pair {epoch}")));
    }
    if report.counts.rounds > 1 && first.check != Check::Nonces {
        at.extend(first.nonce.map(|nonce| format!("nonce {nonce}")));
    }
    if at.is_empty() {
        sentence(&first.message)
    } else {
        sentence(&format!("at {}, {}", at.join(", "), first.message))
    }
}

fn explained(explanation: &Explanation, at_stake: Vec<String>) -> Vec<String> {
    let changes = listed(&explanation.changes);
    let mut lines = vec![
        format!(
            "The record does not match the settings that were assumed, but all of it matches with {changes}."
        ),
        "Compare that with the rules that the table showed: until you do, this is no pass.".into(),
    ];
    lines.extend(at_stake);
    lines.extend(explanation.effects.iter().map(effect));
    lines
}

fn effect(effect: &Effect) -> String {
    match effect {
        Effect::Edge { bet, before, after } => {
            let on = bet.map_or("under basic strategy".into(), |bet| format!("on {bet}"));
            let [before, after] = [before, after].map(|edge| percent(*edge, 2));
            if before == after {
                format!("The house edge {on} would stay at {after}.")
            } else {
                format!("The house edge {on} would then be {after}, and not {before}.")
            }
        }
        Effect::RoundedDown { unit } => {
            let unit = decimal(unit);
            format!("Rounding down adds to the house edge: it keeps up to {unit} of each payout.")
        }
        Effect::RoundedEvenly => {
            "That rounding goes both ways, and hardly moves the house edge.".into()
        }
    }
}

fn owed(report: &Report, is_notes: bool) -> Option<String> {
    let sums = (!report.owed.is_empty()).then(|| words::sums(&report.owed))?;
    Some(match is_notes {
        true => format!("If your notes are right, you are owed {sums}."),
        false => format!("In all, the player is owed {sums}."),
    })
}

/// Whose fault a failure in a person's notes is, as far as can be told.
fn blame(first: &FindingRow, tally: &Tally, diagnosis: &Diagnosis) -> Option<String> {
    let is_noted = first.record.as_ref().is_some_and(|round| round.is_notes());
    if !is_noted || first.verdict != Verdict::Fail || !diagnosis.hints.is_empty() {
        return None;
    }
    let line = if diagnosis.blames_casino {
        "The server seed matches its hash, and no usual slip explains this. If the bet's details show what you wrote, the casino is at fault."
    } else if first.check == Check::Nonces {
        "The likely cause: a row was entered twice, or a nonce was mistyped."
    } else if tally.of(Check::Commitment).passed == 0 {
        "No server seed has been proved by its hash, so this may be a slip in your notes. Compare them with the bet's details."
    } else {
        "This may be a slip in your notes. Compare them with the bet's details."
    };
    Some(line.into())
}

/// Lists the chosen parts, such as cards and play, in which something passed and nothing failed.
fn parts(tally: &Tally, is_chosen: impl Fn(&Count) -> bool) -> String {
    let parts = [
        ("commitment", tally.of(Check::Commitment)),
        ("cards", tally.of(Check::Cards)),
        ("play", tally.of(Check::Play)),
        ("payouts", &tally.payouts),
    ];
    let passed = |count: &Count| count.passed > 0 && count.failed == 0 && is_chosen(count);
    listed(parts.into_iter().filter(|(_, count)| passed(count)).map(|(name, _)| name))
}

fn what_passed(report: &Report, tally: &Tally) -> Option<String> {
    let (rounds, cards) = (report.counts.rounds, tally.of(Check::Cards));
    if report.verdict == Verdict::Fail {
        let matching = grouped(cards.passed);
        return (rounds > 1 && cards.checked() > 0).then(|| {
            format!("The cards match the seeds in {matching} of {}.", counted(cards.all(), "round"))
        });
    }
    let passed = parts(tally, |_| true);
    match rounds {
        _ if passed.is_empty() || tally.findings.doubt_the_rules() => None,
        0 => None,
        1 => Some(format!("What was checked holds: the {passed}.")),
        _ => Some(format!("What was checked of {} holds: the {passed}.", counted(rounds, "round"))),
    }
}

/// A line for each part, such as cards or money, that was not checked in full.
fn unchecked_parts(tally: &Tally) -> Vec<String> {
    let (cards, play, links) =
        (tally.of(Check::Cards), tally.of(Check::Play), tally.of(Check::Chain));
    let mut parts = vec![
        ("Cards were", "in", "rounds", cards),
        ("Play was", "in", "rounds", play),
        ("Money was", "for", "hands and bets", &tally.payouts),
        ("The chain of seeds was", "at", "links", links),
    ];
    let mut lines = Vec::new();
    let is_cut_short = |count: &Count| count.reason == Some(Reason::EarlierMismatch);
    if tally.counts.rounds == 1 && parts.iter().any(|(.., count)| is_cut_short(count)) {
        parts.retain(|(.., count)| !is_cut_short(count));
        lines.push("The rest of the round was not checked.".into());
    }
    for (what, by, things, count) in parts {
        if count.not_checked == 0 {
            continue;
        }
        let Some(reason) = &count.reason else { continue };
        let (checked, all) = (grouped(count.checked()), grouped(count.all()));
        let others = if count.has_other_reasons { ", among other reasons" } else { "" };
        let reason = words::reason(reason) + others;
        lines.push(match (count.checked(), count.all()) {
            (0, 1) => format!("{what} not checked: {reason}."),
            (0, _) => format!("{what} not checked {by} any of the {all} {things}: {reason}."),
            _ => format!(
                "{what} checked {by} {checked} of {all} {things}, and not {by} the rest: {reason}."
            ),
        });
    }
    if tally.payouts.all() == 0 && tally.counts.rounds > 0 {
        lines.push(format!("Money was not checked: {}.", words::reason(&Reason::NoPayout)));
    }
    lines
}

/// A record chooses its profile, and with it the shuffle, the rules and the prices.
fn named_casino(report: &Report) -> Option<String> {
    let has_passed = !matches!(report.verdict, Verdict::Fail | Verdict::Incomplete);
    let name = report.declared.get("profile").filter(|_| has_passed)?;
    let profile = Profile::built_in(name.as_str()?).ok()?;
    Some(match &profile.casino {
        Some(casino) => {
            format!("The record says that it is from {casino}, so that casino's profile was used.")
        }
        None => format!("The record names the profile {}, so that was used.", profile.name),
    })
}

fn taken_on_trust(report: &Report, tally: &Tally, diagnosis: &Diagnosis) -> Vec<String> {
    let Diagnosis { declared_rules, offered, .. } = diagnosis;
    let mut lines = Vec::from_iter(named_casino(report));
    if !offered.is_empty() {
        let rules = listed(offered);
        lines.push(format!(
            "The actions that the table offered do not fit the assumed rules, so these rules were used instead: {rules}."
        ));
    }
    if report.coverage.other_nonces > 0 {
        let nonces = counted(report.coverage.other_nonces, "nonce");
        lines.push(format!("Only the record says that other games used {nonces}."));
    }
    if !declared_rules.is_empty() {
        let terms =
            declared_rules.iter().map(|UnusualDeclaredRule { key, declared, usual }| match usual {
                Some(usual) => format!("{key}={declared} (usually {usual})"),
                None => format!("{key}={declared}"),
            });
        lines.push(format!(
            "The result rests on terms that only the record declares, so compare them with the casino's: {}.",
            listed(terms)
        ));
    }
    let starts_late = |note: &Note| matches!(note, Note::OwnFirstNonce { first, protocols, .. } if first > protocols);
    if tally.notes.iter().any(starts_late) {
        lines.push("The record says that it starts after the protocol's first nonce, and nothing is known of the rounds before.".into());
    }
    if !tally.gaps.is_empty() && !matches!(report.verdict, Verdict::Fail | Verdict::Incomplete) {
        let line = "The input has gaps, and nothing is known of the rounds that it leaves out.";
        lines.push(line.into());
    }
    let is_important = |note: &&Note| {
        use Note::*;
        matches!(
            note,
            SharedIds { .. }
                | TrustedInput(_)
                | DoublesFromMoney
                | Answered(_)
                | DealerUnseen
                | BalanceMoved { .. }
                | Excused(_)
        )
    };
    lines.extend(tally.notes.iter().filter(is_important).map(|note| sentence(&words::note(note))));
    match &report.unread_files[..] {
        [] => {}
        [only] => lines.push(format!(
            "The file {} was not read; name it on its own if it is a record.",
            quoted(without_folders(only))
        )),
        [first, ..] => lines.push(format!(
            "{}, such as {}, were not read; name any on its own that is a record.",
            counted(report.unread_files.len(), "file"),
            quoted(without_folders(first))
        )),
    }
    lines
}
