//! What to do about a result, and the message to send to a casino's support.

use super::result::Report;
use super::rows::{FindingRow, NextStep, Owed, Status};
use super::seats::{SeatRow, rows};
use super::words::{self, listed, sentence};
use crate::diagnose::Diagnosis;
use crate::fix::{Fix, UserOption};
use crate::record::{Round, Time};
use crate::text::{counted, grouped, joined};
use crate::verdict::{Check, Verdict};
use crate::verify::{ResolvedEpoch, Verified};

const MOST_STEPS: usize = 4;

/// Questions and hints are steps too, but have rows of their own.
pub fn next_steps(report: &Report, diagnosis: &Diagnosis) -> Vec<NextStep> {
    let step = |words: &str, fixes| NextStep { step: words.into(), fixes };
    let mut steps = Vec::new();
    if let Some(explanation) = &diagnosis.explanation {
        let fixes = explanation.changes.iter().map(|change| change.fix()).collect();
        steps.push(step("Look at the rules that the casino shows for this table. If they agree, say so and check again.", fixes));
    }
    let mut advised: Vec<&FindingRow> = Vec::new();
    for finding in &report.findings {
        let Some(advice) =
            finding.advice.as_ref().filter(|_| advised.iter().all(|it| it.code != finding.code))
        else {
            continue;
        };
        let is_new = |fix: &&Fix| {
            !report.is_answer(fix) && steps.iter().all(|it: &NextStep| !it.fixes.contains(fix))
        };
        let fixes: Vec<Fix> = finding.fixes.iter().filter(is_new).cloned().collect();
        if fixes.is_empty() == finding.fixes.is_empty() {
            steps.push(step(&format!("{advice}{}", other_seed_pairs(finding, report)), fixes));
        }
        advised.push(finding);
    }
    let is_flagged =
        |check| report.findings.iter().any(|it| it.check == check && it.verdict == Verdict::Flag);
    if is_flagged(Check::CardOdds)
        && report.check(Check::Cards).is_some_and(|row| row.status == Status::Pass)
    {
        steps.push(step("The casino may have picked its server seed to suit. If you play on, set a client seed of your own after you have seen the hashed server seed.", Vec::new()));
    }
    if is_flagged(Check::CardOdds) && report.coverage.cards.checked == 0 {
        steps.push(step("The revealed seed will settle whether the cards were changed. A casino that will not reveal it is not provably fair.", Vec::new()));
    }
    if is_flagged(Check::Shuffle) {
        steps.push(step("Ask the casino to fix how it deals, or play elsewhere.", Vec::new()));
    }
    if report.verdict == Verdict::Fail && !diagnosis.blames_casino && report.hints.is_empty() {
        steps.insert(0, step("Compare what you entered with the bet's details at the casino, and correct any difference.", Vec::new()));
    }
    if report.verdict == Verdict::Pass && report.coverage.other_nonces > 0 {
        steps.push(step(
            "To check your other games, use the casino's own verifier, if it has one.",
            Vec::new(),
        ));
    }
    steps.truncate(MOST_STEPS);
    steps
}

/// A step names the hash of one missing seed, and counts the others.
fn other_seed_pairs(finding: &FindingRow, report: &Report) -> String {
    let is_other = |other: &&FindingRow| other.code == finding.code && other.epoch != finding.epoch;
    match report.findings.iter().filter(is_other).count() {
        _ if !finding.fixes.contains(&UserOption::ServerSeed.into()) => String::new(),
        0 => String::new(),
        more => format!(" Do the same for {}.", counted(more, "more seed pair")),
    }
}

/// A few lines of plain text about the first failure, or else about the whole result. They name no file.
pub fn message(report: &Report, verified: &Verified, is_casinos_fault: bool) -> Vec<String> {
    let failure = report.findings.first().filter(|first| first.verdict == Verdict::Fail);
    let round = failure.and_then(|it| it.record.as_deref()).or(report.lone_round.as_ref());
    let epoch = match failure {
        Some(_) => verified.tally().findings.listed().first().and_then(|it| it.at.epoch),
        None => Some(0).filter(|_| verified.epochs.len() == 1),
    };
    let epoch = epoch.map(|index| &verified.epochs[index]);
    let mut lines = vec![heading(report, epoch, round)];
    lines.push(failure.map_or(joined(report.summary.first(), ""), |first| sentence(&first.cause)));
    if let Some(round) = round {
        let cards = |row: SeatRow| {
            format!(
                "{} {}",
                row.label,
                joined(row.cards.iter().take(24).map(|card| card.symbol()), " ")
            )
        };
        lines.push(format!("Cards shown: {}", joined(rows(round).into_iter().map(cards), ", ")));
    }
    lines.extend(epoch.into_iter().flat_map(|epoch| seeds(epoch, round)));
    lines.extend(failure.map(|_| {
        if is_casinos_fault { request(report, verified) } else { "Can you check this bet?".into() }
    }));
    lines
}

/// Such as `Stake blackjack, bet house:1003, 2024-01-01 00:00:37 UTC`.
fn heading(report: &Report, epoch: Option<&ResolvedEpoch>, round: Option<&Round>) -> String {
    let casino = epoch.map_or(report.casino.clone(), |epoch| report.casino_of(epoch));
    let game = epoch.map_or(listed(&report.games), |epoch| epoch.table.game.to_string());
    let table = casino.map_or(words::capitalised(&game), |casino| format!("{casino} {game}"));
    let number = round.and_then(Round::reference).map(|number| format!("bet {number}"));
    let time = round.and_then(|round| round.time.as_ref()).map(|time| Time::of(time).to_string());
    let currency = epoch.zip(round).and_then(|(epoch, round)| epoch.currency_of(round));
    let currency = currency.map(|currency| format!("in {}", currency.to_uppercase()));
    joined([Some(table), number, time, currency].into_iter().flatten(), ", ")
}

fn seeds(epoch: &ResolvedEpoch, round: Option<&Round>) -> Vec<String> {
    let header = epoch.header_as_meant();
    let values = [
        ("Server seed", header.server_seed.as_ref().map(|seed| seed.text().to_string())),
        ("Hashed server seed", header.commitment.as_ref().map(ToString::to_string)),
        ("Client seed", header.client_seed.as_ref().map(|seed| seed.text().to_string())),
        ("Nonce", round.and_then(|round| round.nonce).map(|nonce| nonce.to_string())),
    ];
    let lines = values.into_iter().filter_map(|(name, value)| Some(format!("{name}: {}", value?)));
    let inputs = header.inputs.iter().flat_map(|inputs| &inputs.0);
    lines.chain(inputs.map(|(name, value)| format!("{name}: {value}"))).collect()
}

fn request(report: &Report, verified: &Verified) -> String {
    let checks = [Check::Cards, Check::Play, Check::Payout];
    let failed = checks.map(|check| verified.tally().of(check).failed).iter().sum::<u64>();
    let others = match failed {
        0 | 1 => String::new(),

        _ => format!(
            "{} of my {} are wrong. ",
            grouped(failed),
            counted(report.counts.rounds, "hand")
        ),
    };
    let bets = Owed::each_of(&verified.tally().bet_on_failures);
    let pay = (!report.owed.is_empty())
        .then(|| format!("pay the {} that I am owed", words::sums(&report.owed)));
    let void = (!bets.is_empty()).then(|| {
        format!("put right the {} that I bet on what was dealt wrongly", words::sums(&bets))
    });
    let explain = pay.is_none().then(|| "explain this".to_string());
    format!("{others}Please {}.", listed([explain, pay, void].into_iter().flatten()))
}
