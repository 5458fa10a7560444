//! What a stranger needs to repeat a check: the rounds in question, their seeds and the working.

use super::{Report, explain};
use crate::core::{Card, Deck, End, traced_cards};
use crate::game::{Deal, Fraction};
use crate::record::{Header, Round};
use crate::verify::{ResolvedEpoch, RoundObserver, Verified, VerifiedRound};
use anyhow::Result;

const MOST_ROUNDS: usize = 60;
/// The working of one shoe can run to a thousand lines.
const MOST_WORKINGS: usize = 3;

#[derive(Debug, Clone)]
pub struct Proof {
    /// The casino, the game and the shoe.
    pub table: String,
    /// The first rounds, if no finding is about one.
    pub rounds: Vec<Shown>,
    /// By their numbers: the seed pairs of the rounds and findings that are shown.
    pub pairs: Vec<(u64, Header)>,
    pub workings: Vec<Working>,
}

#[derive(Debug, Clone)]
pub struct Shown {
    epoch: usize,
    pub pair: u64,
    pub record: Round,
    start: usize,
    /// What the rules return on its stakes, if its payouts were checked.
    pub due: Option<Fraction>,
}

#[derive(Debug, Clone)]
pub struct Working {
    pub pair: u64,
    pub nonce: Option<u64>,
    /// Unless the house gives its own order.
    pub deck: Option<Deck>,
    pub steps: Vec<String>,
    /// From place 0 to the round's last card.
    pub cards: Vec<Card>,
    pub start: usize,
    pub deal: Deal,
    pub dealer_from: End,
}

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
                start: verified.reading.start,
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
    pub fn with_proof(mut self, verified: &Verified<Exhibits>) -> Result<Self> {
        let Verified { epochs, tally, observer: Exhibits(first_rounds), .. } = verified;
        let findings = tally.findings.listed();
        // The index of each one's epoch, the round, and its place in the shoe.
        let mut in_question: Vec<(usize, &Round, usize)> = Vec::new();
        for finding in &findings {
            if let Some((epoch, exhibit)) = finding.at.epoch.zip(finding.at.exhibit.as_ref()) {
                in_question.push((epoch, &exhibit.record, exhibit.start));
            }
        }
        let rounds = if in_question.is_empty() { first_rounds.clone() } else { Vec::new() };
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
        self.proof = Some(Proof {
            table: epochs.first().map(|epoch| epoch.table.title()).unwrap_or_default(),
            pairs: named.into_iter().map(pair).collect(),
            rounds,
            workings,
        });
        Ok(self)
    }
}

/// `None` if the seeds or the nonce are not known.
pub(super) fn working(
    epoch: &ResolvedEpoch,
    round: &Round,
    start: usize,
) -> Result<Option<Working>> {
    let table = &epoch.table;
    let nonce = if table.scheme.has_nonce() { round.nonce } else { Some(0) };
    let Some((seeds, nonce)) = epoch.seeds().zip(nonce) else { return Ok(None) };
    let count = match table.rules.dealer_from {
        End::Front => (start + round.length()).min(table.scheme.size()),
        End::End => table.scheme.size(),
    };
    let mut cards = traced_cards(&table.scheme, &seeds, nonce, count, |_| {});
    cards.truncate(count);
    Ok(Some(Working {
        pair: epoch.number,
        nonce: round.nonce,
        deck: seeds.house_order.is_none().then_some(table.scheme.deck),
        steps: explain(table, &seeds, nonce, count)?,
        cards,
        start,
        deal: table.rules.deal,
        dealer_from: table.rules.dealer_from,
    }))
}
