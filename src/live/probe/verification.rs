//! Writes the probe's rounds as a record, and verifies it with the same `check` as any record.

use super::log::{ProbeLog, ProbedPair};
use crate::game::Amount;
use crate::live::Connection;
use crate::live::protocol::{Method, Seeds, read};
use crate::profile::{ClientSeeds, Key};
use crate::record::{Header, Input, RecordedGap, RetiredSeed, Round, write_epoch};
use crate::report::{FindingRow, Report};

use crate::verify::Options;
use crate::{Request, check};
use anyhow::Result;
use serde_json::json;

pub struct Verification {
    /// In bjverify/1, as JSON Lines.
    pub record: Vec<u8>,
    /// The error says why the record could not be checked.
    pub report: Result<Report, String>,
}

fn gap(first_nonce: u64, last_nonce: u64, reason: &str) -> RecordedGap {
    RecordedGap { first_nonce, last_nonce, reason: json!(reason).into() }
}

/// The rounds of a pair that were seen to their end, and the gaps that the others leave.
fn rounds_of(log: &ProbeLog, pair: usize, live: &Connection) -> (Vec<Round>, Vec<RecordedGap>) {
    let (mut rounds, mut gaps) = (Vec::new(), Vec::new());
    let dealt: Vec<_> = log.rounds.iter().filter(|dealt| log.pair_of(dealt) == pair).collect();
    for &seen in &dealt {
        let state = &seen.state;
        match &state.round {
            Ok(round) if !state.is_open => {
                rounds.push(Round { request: log.request_of(seen).map(Box::new), ..round.clone() })
            }
            _ => gaps.extend(state.nonce.map(|nonce| {
                gap(nonce, nonce, "the round was not shown to its end, or not as a valid one")
            })),
        }
    }
    let from = pair.checked_sub(1).and_then(|before| log.pairs[before].retired_by).unwrap_or(0);
    let to = log.pairs[pair].retired_by.unwrap_or(usize::MAX);
    for (at, exchange) in log.exchanges.iter().enumerate().take(to).skip(from) {
        let is_unanswered_bet = exchange.request.method == Method::Bet && exchange.answer.is_none();
        if exchange.is_broken_bet() || is_unanswered_bet {
            let earlier = dealt.iter().filter(|dealt| dealt.exchange < at);
            let before = earlier.filter_map(|dealt| dealt.state.nonce).max();
            let next = before.map_or(live.table.first_nonce, |nonce| nonce.saturating_add(1));
            // If that nonce was still free afterwards, the bet dealt nothing.
            let was_dealt_later =
                dealt.iter().any(|it| it.exchange >= at && it.state.nonce == Some(next));
            let mut later = log.exchanges[..to.min(log.exchanges.len())].iter().skip(at);
            let was_shown_later = later.any(|it| {
                let seeds = it.result().filter(|_| it.request.method == Method::Seeds);
                seeds.is_some_and(|seeds| {
                    read::<Seeds>(Method::Seeds, seeds).is_ok_and(|it| it.nonce == Some(next))
                })
            });
            if !(live.counts_rounds() && (was_dealt_later || was_shown_later)) {
                let reason = "a bet broke off, and may have dealt a round";
                gaps.push(gap(before.unwrap_or(next), next, reason));
            }
        }
    }
    gaps.truncate(crate::record::limits::GAPS);
    rounds.sort_by_key(|round| (round.nonce, round.position));
    (rounds, gaps)
}

fn header_of(pair: &ProbedPair, live: &Connection) -> Option<Header> {
    let seeds = pair.seeds.clone()?;
    let requested = pair.requested.clone().filter(|_| live.table.scheme.has_client_seed());
    let mut header = Header {
        commitment: Some(seeds.commitment),
        next_commitment: seeds.next_commitment,
        client_seed: seeds.client_seed,
        client_seed_requested: requested,
        inputs: seeds.inputs,
        currency: live.hello.currency.clone(),
        max_stake: Some(Box::new(live.hello.max_stake.clone())),
        ..Header::of_table(&live.table)
    };
    // An unreadable seed is a separate finding, and must not stop the other seeds' checks.
    let can_deal = |seed: &&_| {
        live.table.key(seed).is_ok()
            && crate::core::SeedPair::new(&live.table.scheme, seed, &header.public()).is_ok()
    };
    header.server_seed = pair.server_seed().filter(can_deal).cloned();
    Some(header)
}

fn record(log: &ProbeLog, live: &Connection) -> Result<Vec<u8>> {
    let (mut record, mut previous) = (Vec::new(), None);
    let mut missing = Some(log.missing_from_wallet()).filter(|sum| !sum.is_zero());
    for (at, pair) in log.pairs.iter().enumerate() {
        let Some(mut header) = header_of(pair, live) else { continue };
        let (rounds, gaps) = rounds_of(log, at, live);
        if at == 0 && rounds.is_empty() {
            let Header { server_seed, commitment, next_commitment, client_seed, .. } = header;
            let retired = RetiredSeed { server_seed, commitment, next_commitment, client_seed };
            previous = Some(Box::new(retired));
            continue;
        } else if at + 1 == log.pairs.len() && rounds.is_empty() && missing.is_none() {
            break;
        }
        if live.counts_rounds() {
            let highest = rounds.iter().filter_map(|round| round.nonce).max();
            header.last_nonce =
                highest.map(|highest| highest.max(pair.counted.unwrap_or(0).saturating_sub(1)));
        }
        header.epoch = Some(at as u64);
        header.previous = previous.take();
        header.missing_from_wallet = missing.take().map(|sum| Box::new(Amount::of(sum)));
        header.gaps = Some(gaps).filter(|gaps| !gaps.is_empty());
        write_epoch(&mut record, &header, rounds.into_iter().map(Ok), true)?;
        record.push(b'\n');
    }
    Ok(record)
}

impl Verification {
    pub fn of(log: &ProbeLog, live: &Connection) -> Self {
        let mut given = live.given.clone();
        // A table may take an odd client seed that its profile rules out, and must still deal from it.
        let client_seeds =
            log.pairs.iter().filter_map(|pair| pair.seeds.as_ref()?.client_seed.as_ref());
        if client_seeds.into_iter().any(|seed| live.table.check_client_seed(seed).is_err()) {
            given = given.with(Key::ClientSeeds, ClientSeeds::Any.word());
        }
        let request =
            Request { options: Options { given, ..Options::default() }, ..Request::default() };
        let record = record(log, live).unwrap_or_default();
        let report = if record.is_empty() {
            Err("no round was played to its end".into())
        } else {
            check([Ok(Input::bytes("the probe's rounds", &record))], &request)
                .map_err(|error| format!("{error:#}"))
        };
        Self { record, report }
    }

    /// Whether there are more findings than the report lists.
    pub fn is_cut_short(&self) -> bool {
        self.report
            .as_ref()
            .is_ok_and(|report| report.findings_total > report.findings.len() as u64)
    }

    pub fn findings(&self) -> &[FindingRow] {
        self.report.as_ref().map_or(&[], |report| &report.findings)
    }
}

/// The episode of the finding's round, or for a missing nonce that of the round before it.
pub fn episode_of(finding: &FindingRow, log: &ProbeLog) -> Option<usize> {
    if let Some(id) = &finding.id {
        return log.round(&id.value()).map(|dealt| dealt.episode);
    }
    let (pair, nonce) = finding.epoch.zip(finding.nonce)?;
    let of_pair = log.rounds.iter().filter(|dealt| log.pair_of(dealt) as u64 == pair);
    let earlier = of_pair.filter(|dealt| dealt.state.nonce <= Some(nonce));
    let before = earlier.max_by_key(|dealt| dealt.state.nonce)?;
    // A refused bet may have used the nonce up, in a later episode that dealt no round.
    let next_round = log.rounds.iter().find(|dealt| dealt.episode > before.episode);
    let mut exchanges =
        before.exchange + 1..next_round.map_or(log.exchanges.len(), |dealt| dealt.exchange);
    let is_refused_bet = |&at: &usize| {
        log.exchanges[at].request.method == Method::Bet && log.exchanges[at].result().is_none()
    };
    let refused = exchanges.find(is_refused_bet).and_then(|at| log.episode_with(at));
    Some(refused.unwrap_or(before.episode))
}
