//! A few lines of plain text to paste into a casino's support chat or a forum.

use super::result::Report;
use super::rows::Owed;
use super::seats::rows;
use super::words::{self, listed, sentence};
use crate::record::Round;
use crate::text::{counted, grouped, joined};
use crate::verdict::{Check, Verdict};
use crate::verify::{ResolvedEpoch, Verified};

/// The lines are about the first failure, or else about the whole result. They name no file.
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
        let seats = rows(round).into_iter().map(|row| format!("{} {}", row.label, row.symbols()));
        lines.push(format!("Cards shown: {}", joined(seats, ", ")));
    }
    lines.extend(epoch.into_iter().flat_map(|epoch| seeds(epoch, round)));
    lines.extend(failure.map(|_| {
        if is_casinos_fault { request(report, verified) } else { "Can you check this bet?".into() }
    }));
    lines
}

/// Such as `Stake blackjack, bet house:1003, 2024-01-01 00:00:37 UTC`.
fn heading(report: &Report, epoch: Option<&ResolvedEpoch>, round: Option<&Round>) -> String {
    // With files from several casinos, each seed pair has its own.
    let casino = report.casino.clone().or_else(|| epoch?.table.profile.casino.clone());
    let game = epoch.map_or(listed(&report.games), |epoch| epoch.table.game.to_string());
    let table = casino.map_or(words::capitalised(&game), |casino| format!("{casino} {game}"));
    let number = round.and_then(Round::reference).map(|number| format!("bet {number}"));
    let time = round.and_then(Round::played_at).map(|time| time.to_string());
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
