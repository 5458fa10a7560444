//! What a stranger needs to repeat a check: the rounds in question, their seeds and the working.

use super::opening::{Audience, Opening};
use super::parts::{Proof, SeedGaps, Shown};
use super::result::Report;
use super::review::doubt_among_gaps;
use super::support_message::message;
use super::working::working;
use crate::diagnose::Diagnosis;
use crate::profile::Origin;
use crate::record::Round;
use crate::verify::{Reason, ResolvedEpoch, RoundObserver, Verified, VerifiedRound};
use anyhow::Result;

const MOST_ROUNDS: usize = 60;
/// The working of one shoe can run to a thousand lines.
const MOST_WORKINGS: usize = 3;

/// Keeps the first rounds of the input.
#[derive(Default)]
pub struct Exhibits(Vec<Shown>);

impl RoundObserver for Exhibits {
    fn observe(&mut self, verified: &VerifiedRound) {
        if self.0.len() < MOST_ROUNDS {
            self.0.push(Shown {
                epoch: verified.epoch.index,
                pair: verified.epoch.number(),
                record: (*verified.stored.round).clone(),
                start: verified.result.start,
                due: verified.sums.map(|sums| sums.returned.clone()),
            });
        }
    }

    fn merge(&mut self, other: Self) {
        self.0.extend(other.0);
        self.0.truncate(MOST_ROUNDS);
    }
}

impl Report {
    pub fn with_proof(
        self,
        verified: &Verified,
        diagnosis: &Diagnosis,
        Exhibits(first_rounds): Exhibits,
    ) -> Result<Self> {
        let (epochs, tally) = (&verified.epochs, verified.tally());
        let findings = tally.findings.listed();
        // For each round in question: its epoch's index, the round, and its position in the shoe.
        let mut in_question: Vec<(usize, &Round, usize)> = Vec::new();
        for finding in &findings {
            if let Some((epoch, exhibit)) = finding.at.epoch.zip(finding.at.exhibit.as_ref()) {
                in_question.push((epoch, &exhibit.record, exhibit.start));
            }
        }
        let rounds = if in_question.is_empty() { first_rounds } else { Vec::new() };
        in_question.extend(rounds.first().map(|shown| (shown.epoch, &shown.record, shown.start)));

        let mut workings = Vec::new();
        for &(epoch, round, start) in in_question.iter().take(MOST_WORKINGS) {
            workings.extend(working(&epochs[epoch], round, start)?);
        }
        let of_findings = findings.iter().filter_map(|finding| finding.at.epoch);
        let mut named: Vec<usize> =
            of_findings.chain(rounds.iter().map(|shown| shown.epoch)).collect();
        named.sort_unstable();
        named.dedup();
        let pair = |at: usize| (epochs[at].number(), epochs[at].header_as_meant());
        let message = message(&self, verified, !self.support_message.is_empty());
        let opening =
            Opening { report: &self, verified, diagnosis, audience: Audience::of(verified) };
        let mut summary = opening.lines();
        summary.extend(self.review().and_then(doubt_among_gaps));
        let proof = Proof {
            summary,
            table: epochs.first().map(|epoch| epoch.table.title()).unwrap_or_default(),
            message,
            pairs: named.into_iter().map(pair).collect(),
            rounds,
            workings,
            seed_gaps: seed_gaps(epochs),
        };
        Ok(Self { proof: Some(proof), ..self })
    }
}

fn seed_gaps(epochs: &[ResolvedEpoch]) -> SeedGaps {
    let mut gaps = SeedGaps::default();
    for resolved in epochs {
        let (epoch, table) = (resolved.epoch, &resolved.table);
        let header = &epoch.header;
        match (header.server_seed(), header.commitment()) {
            (None, Some(hash)) => gaps.unrevealed.push((hash, epoch.rounds.len())),
            (None, None) => (gaps.server_seed, gaps.commitment) = (true, true),
            (Some(_), _) => {
                gaps.commitment |= resolved.commitment_check == Reason::NoCommitment.into()
            }
        }
        gaps.client_seed |= header.client_seed().is_none() && table.scheme.has_client_seed();
        gaps.casino |= table.profile_origin == Origin::Assumed;
    }
    gaps
}
