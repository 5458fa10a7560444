//! What a stranger needs to repeat a check: the rounds in question, their seeds and the working.

use super::parts::{Proof, Shown};
use super::result::{Part, Report};
use super::support_message::message;
use super::working::working;
use crate::record::Round;
use crate::verify::{RoundObserver, Verified, VerifiedRound};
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
                pair: verified.epoch.number,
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
    pub fn with_proof(self, verified: &Verified, Exhibits(first_rounds): Exhibits) -> Result<Self> {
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
        let pair = |at: usize| (epochs[at].number, epochs[at].header_as_meant());
        let message = message(&self, verified, !self.support_message.is_empty());
        Ok(self.with(Part::Proof(Proof {
            table: epochs.first().map(|epoch| epoch.table.title()).unwrap_or_default(),
            message,
            pairs: named.into_iter().map(pair).collect(),
            rounds,
            workings,
        })))
    }
}
