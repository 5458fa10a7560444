//! What the records' times say about the order of things.

use super::problem::{AuditChecks, AuditProblem};
use crate::core::{Commitment, Nonce};
use crate::record::{Header, Time};
use crate::verdict::Check;
use crate::verify::{Exhibit, ResolvedEpoch, VerifiedRound, Whereabouts};

/// A round with a readable time.
#[derive(Clone)]
struct TimedRound {
    time: Time,
    /// Whether the time is from a person's notes, which may use a 12-hour clock with no am or pm.
    is_noted: bool,
    epoch: usize,
    nonce: Nonce,
    /// The round's position in its shoe, if the cards show it.
    start: Option<usize>,
    commitment: Option<Commitment>,
    next_commitment: Option<Commitment>,
    at: Whereabouts,
}

impl TimedRound {
    /// Nonces, positions and the seed chain show the order of dealing. The order in a file does
    /// not.
    fn was_dealt_after(&self, before: &Self) -> bool {
        if self.epoch != before.epoch {
            return self.commitment.is_some() && before.next_commitment == self.commitment;
        }
        let starts = self.start.zip(before.start);
        self.nonce > before.nonce || starts.is_some_and(|(own, earlier)| own > earlier)
    }
}

/// The times of a run of rounds, each of which has been compared with the round before it.
#[derive(Default)]
pub struct RoundTimes {
    ends: Option<Box<[TimedRound; 2]>>,
    /// The earliest and the latest.
    pub period: Option<[Time; 2]>,
    /// How many rounds have a readable time.
    pub rounds: u64,
    pub(super) checks: AuditChecks,
}

impl RoundTimes {
    pub(super) fn observe(&mut self, verified: &VerifiedRound) {
        let (epoch, round) = (verified.epoch, &verified.stored.round);
        let time = round.played_at();
        let Some(time) = time.filter(|time| time.timestamp().is_some()) else { return };
        let mut next =
            Self { period: Some([time.clone(), time.clone()]), rounds: 1, ..Self::default() };
        if round.nonce.is_some() || !epoch.table.scheme.has_nonce() {
            let timed = TimedRound {
                time,
                is_noted: round.is_notes(),
                epoch: epoch.index,
                nonce: round.nonce.unwrap_or_default(),
                start: (verified.cards_match == Some(true)).then_some(verified.result.start),
                commitment: epoch.commitment(),
                next_commitment: epoch.next_commitment(),
                at: epoch.at_exhibit(verified.stored, Exhibit::naming(round)),
            };
            next.ends = Some(Box::new([timed.clone(), timed]));
        }
        self.append(next);
    }

    /// Appends the rounds that come next.
    pub(super) fn append(&mut self, next: Self) {
        let times = || self.period.iter().chain(&next.period).flatten();
        let earliest = times().min_by_key(|time| time.timestamp()).cloned();
        let latest = times().max_by_key(|time| time.timestamp()).cloned();
        self.period = earliest.zip(latest).map(Into::into);
        self.rounds += next.rounds;

        let Some([mut first, last]) = next.ends.map(|ends| *ends) else { return };
        if let Some([earliest, before]) = self.ends.take().map(|ends| *ends) {
            compare(&before, first, &mut self.checks);
            first = earliest;
        }
        self.ends = Some(Box::new([first, last]));
        self.checks.merge(next.checks);
    }
}

fn compare(before: &TimedRound, timed: TimedRound, checks: &mut AuditChecks) {
    if !timed.was_dealt_after(before) {
        return;
    }
    match timed.time.is_surely_before(&before.time) {
        Some(true) if timed.is_noted && timed.time.may_be_later_on_12_hours(&before.time) => {}
        Some(true) => {
            let backwards =
                AuditProblem::Backwards { time: timed.time, before: before.time.clone() };
            checks.record(Check::Times, backwards, || timed.at);
        }
        Some(false) => checks.pass_many(Check::Times, 1),
        None => {}
    }
}

/// Epochs in which the recorder saw the commitment first, and epochs in which it saw none.
#[derive(Debug, Clone, Copy, Default)]
pub struct SeedOrder {
    pub commitment_first: u64,
    pub not_shown: u64,
}

pub fn check_seed_order(epochs: &[ResolvedEpoch], checks: &mut AuditChecks) -> SeedOrder {
    let mut order = SeedOrder::default();
    for epoch in epochs {
        let checked = seed_order(&epoch.epoch.header.rest);
        order.commitment_first += u64::from(checked.is_none());
        order.not_shown += u64::from(checked == AuditProblem::CommitmentNotShownFirst.into());
        checks.record(Check::SeedOrder, checked, || epoch.at());
    }
    order
}

fn seed_order(header: &Header) -> Option<AuditProblem> {
    let Some(drawn) = header.client_seed_drawn.as_ref().map(Time::of) else {
        return AuditProblem::NoTimesOfSeeds.into();
    };
    let Some(seen) = header.commitment_seen.as_ref().map(Time::of) else {
        return AuditProblem::CommitmentNotShownFirst.into();
    };
    match seen.is_after(&drawn) {
        Some(true) => AuditProblem::CommitmentSeenLate { seen, drawn }.into(),
        Some(false) => None,
        None => AuditProblem::NoTimesOfSeeds.into(),
    }
}
