//! The order of play: ordinary rounds, the tests that make their own bets, those that wait for a
//! hand, and the reveal.

use super::ProbeTerms;
use super::client::{MOST_ERRORS, TableClient};
use super::leaks::has_enough_offers;
use super::log::{Episode, ProbeLog, Snapshot, TrialOutcome};
use super::trials::{Attempt, HandNeeded, Trial, TrialRun, trials};
use crate::audit::Test;
use crate::game::Fraction;
use crate::live::connection::no_price_for;
use crate::live::protocol::{Method, Reveal, TableAnswer, TableRequest};
use crate::live::state::RoundState;
use crate::profile::Origin;
use crate::progress::{Progress, Stage};
use crate::text::Invalid;

/// Every second ordinary round has all the side bets.
const ORDINARY_ROUNDS: usize = 20;
/// The tests that judge all rounds, or all seeds, get these many even if other tests are left out.
const LEAST_ROUNDS: usize = 300;
const LEAST_SEEDS: usize = 24;
pub const LEFT_OUT: &str = "it was left out with --only or --skip";
const MOST_MISSES: usize = 60;
/// After this many hands that should have had an offer, the probe stops waiting for one.
const HANDS_WITHOUT_OFFER: usize = 8;

/// How far one trial has got.
pub struct TrialProgress {
    pub trial: Trial,
    pub attempt: Attempt,
    /// `None` while the trial needs more tries.
    pub end: Option<TrialOutcome>,
}

pub struct Runner<'a> {
    pub client: TableClient<'a>,
    pub trials: Vec<TrialProgress>,
    /// The tests that were asked for.
    pub chosen: &'a [Test],
    errors_in_a_row: usize,
    progress: &'a dyn Progress,
}

/// Why the probe ended early, if it did.
pub type NotReached = Option<Invalid>;

fn is_never_offered(need: HandNeeded, log: &ProbeLog) -> bool {
    let deals = || log.snapshots.iter().filter(|snapshot| snapshot.state.players_cards() == 2);
    // Only in ordinary play are the offers recorded and compared with the rules.
    let is_ordinary = |snapshot: &&Snapshot| {
        log.episodes.get(log.rounds[snapshot.round].episode).is_some_and(Episode::is_ordinary)
    };
    let due = deals().filter(is_ordinary).filter(|deal| need.is_due_to(&deal.state));
    !deals().any(|deal| need.is_met_by(&deal.state)) && due.count() >= HANDS_WITHOUT_OFFER
}

impl<'a> Runner<'a> {
    pub fn new(client: TableClient<'a>, terms: &'a ProbeTerms) -> Self {
        let live = &*client.live;
        let end_before_play = |trial: &Trial| {
            let unpriced = live.unpriced_bets().find(|bet| bet.is_side_bet());
            match (trial.why_skipped(live), unpriced) {
                (Some(_), Some(bet)) if trial.test == Test::WrongSideBets => {
                    Some(TrialOutcome::Unknown(no_price_for(bet)))
                }
                (Some(why), _) => Some(TrialOutcome::Skipped(why)),
                _ if !terms.tests.contains(&trial.test) => {
                    Some(TrialOutcome::Unknown(LEFT_OUT.into()))
                }
                _ => None,
            }
        };
        let start = |trial| TrialProgress {
            end: end_before_play(&trial),
            attempt: Attempt::default(),
            trial,
        };
        let trials = trials(terms.tries).into_iter().map(start).collect();
        Self { trials, client, chosen: &terms.tests, errors_in_a_row: 0, progress: terms.progress }
    }

    /// Leaves the account with no round in play, and a seed pair of the probe's own.
    pub fn begin(&mut self) -> Result<(), Invalid> {
        let client = &mut self.client;
        if let Some(open) = client.current()? {
            self.progress
                .warn("the account had a round in play, which is finished first and not judged");
            client.finish(open)?;
            client.log = ProbeLog::default();
        }
        client.renew_seeds()?;
        client.wallet = Some((client.balance()?, Fraction::ZERO));
        let wanted =
            self.trials.iter().filter(|it| it.end.is_none()).map(|it| it.trial.times as u64);
        self.progress.begin(Stage::Playing("tries"), wanted.sum());
        Ok(())
    }

    pub fn play(&mut self) -> NotReached {
        let halt = self
            .play_until(ORDINARY_ROUNDS)
            .and_then(|()| self.try_alone())
            .and_then(|()| self.try_on_hands())
            .and_then(|()| self.make_up_for_tests_left_out());
        self.progress.end();
        halt.err()
    }

    fn may_go_on(&self) -> Result<(), Invalid> {
        let adapter = &self.client.live.adapter;
        if adapter.pace.is_interrupted() {
            invalid!("the probe was interrupted");
        }
        adapter.failure.clone().or(self.client.stuck.clone()).map_or(Ok(()), Err)
    }

    /// If not even ordinary play works, no test will.
    fn conclude_ordinary(&mut self, dealt: Result<RoundState, Invalid>) -> Result<(), Invalid> {
        let readable = dealt.and_then(|state| state.round).map(|_| TrialOutcome::Passed);
        let TrialOutcome::Unknown(cause) = self.client.conclude(None, readable) else {
            self.errors_in_a_row = 0;
            return self.may_go_on();
        };
        self.errors_in_a_row += 1;
        if self.errors_in_a_row < MOST_ERRORS && self.client.log.has_just_met_an_error() {
            return self.may_go_on();
        }
        Err(Invalid::new(cause))
    }

    /// Plays ordinary rounds until the probe has this many.
    fn play_until(&mut self, rounds: usize) -> Result<(), Invalid> {
        for round in self.client.log.rounds.len()..rounds {
            let live = &self.client.live;
            let side_bets = live.bets.iter().copied().filter(|_| round % 2 == 1);
            let stakes = live.stakes(&self.client.least_stake, side_bets)?;
            let room = self.client.rotate_if_needed();
            let dealt = room.and_then(|()| self.client.state_after(&TableRequest::bet(&stakes)?));
            self.conclude_ordinary(dealt)?;
        }
        Ok(())
    }

    fn make_up_for_tests_left_out(&mut self) -> Result<(), Invalid> {
        use Test::*;
        let chosen = self.chosen;
        let needs = |tests: &[Test]| {
            chosen.len() < Test::ALL.len() && tests.iter().any(|it| chosen.contains(it))
        };
        if needs(&[SeedCommitments, SeedRandomness]) {
            for _ in self.client.log.seeds_revealed()..LEAST_SEEDS {
                let client = &mut self.client;
                let dealt = client
                    .ready_to_rotate()
                    .and_then(|_| client.renew_seeds())
                    .and_then(|()| client.deal());
                self.conclude_ordinary(dealt)?;
            }
        }
        if needs(&[FairFields, NonceSequence, CardsVerify, Wallet]) {
            self.play_until(LEAST_ROUNDS)?;
        }
        Ok(())
    }

    fn try_alone(&mut self) -> Result<(), Invalid> {
        for at in 0..self.trials.len() {
            let TrialRun::Alone(run) = self.trials[at].trial.run else { continue };
            while self.trials[at].end.is_none() {
                let attempt = self.trials[at].attempt;
                let outcome =
                    self.client.rotate_if_needed().and_then(|()| run(&mut self.client, attempt));
                self.record_try(at, outcome)?;
            }
        }
        Ok(())
    }

    /// Each hand goes to the first test that can use it, and the rare hands' tests are listed first.
    fn try_on_hands(&mut self) -> Result<(), Invalid> {
        while self.trials.iter().any(|it| it.end.is_none()) || self.wants_offers() {
            let dealt = self.client.deal();
            let taker = dealt.as_ref().ok().and_then(|hand| {
                self.trials.iter().enumerate().find_map(|(at, it)| match it.trial.run {
                    TrialRun::On(need, run) if it.end.is_none() && need.is_met_by(hand) => {
                        Some((at, run, hand))
                    }
                    _ => None,
                })
            });
            if let Some((at, run, hand)) = taker {
                let outcome = run(&mut self.client, hand, self.trials[at].attempt);
                self.record_try(at, outcome)?;
            } else {
                self.conclude_ordinary(dealt)?;
                self.give_up_what_is_never_offered();
            }
        }
        Ok(())
    }

    /// The timing of offers of insurance needs more of them than any trial does.
    pub fn wants_offers(&self) -> bool {
        let is_skipped = |it: &TrialProgress| matches!(it.end, Some(TrialOutcome::Skipped(_)));
        let mut of_insurance =
            self.trials.iter().filter(|it| it.trial.test == Test::RevealAtInsurance);
        self.chosen.contains(&Test::HiddenCards)
            && !of_insurance.any(is_skipped)
            && !is_never_offered(HandNeeded::Insure, &self.client.log)
            && !has_enough_offers(&self.client.log)
    }

    /// Ends the trials whose action is never offered. If the rules only assume that action, the
    /// table is taken not to have it. If they state it, the trial cannot be judged.
    fn give_up_what_is_never_offered(&mut self) {
        for pending in self.trials.iter_mut().filter(|it| it.end.is_none()) {
            let TrialRun::On(need, _) = pending.trial.run else { continue };
            if is_never_offered(need, &self.client.log) {
                let is_assumed = |rule| self.client.live.table.origin(rule) == Origin::Assumed;
                let action = need.action();
                pending.end = Some(if need.rule().is_some_and(is_assumed) {
                    TrialOutcome::Skipped(format!("the table does not offer {action}"))
                } else {
                    TrialOutcome::Unknown(format!(
                        "the rules have {action}, but it was never among the offers; correct the adapter or the rules"
                    ))
                });
                self.progress.advance(pending.trial.times as u64);
            }
        }
    }

    fn record_try(
        &mut self,
        at: usize,
        outcome: Result<TrialOutcome, Invalid>,
    ) -> Result<(), Invalid> {
        let TrialProgress { trial, attempt, end } = &mut self.trials[at];
        let (outcome, before) = (self.client.conclude(Some(trial.test), outcome), attempt.number);
        let shows_fault =
            self.client.log.episodes.last().is_some_and(|episode| episode.conflict.is_some());
        match outcome {
            TrialOutcome::Passed => attempt.number += 1,
            TrialOutcome::Missed => attempt.misses += 1,
            TrialOutcome::Unknown(_)
                if attempt.errors + 1 < MOST_ERRORS && self.client.log.has_just_met_an_error() =>
            {
                attempt.errors += 1;
                if let Some(spoilt) = self.client.log.episodes.last_mut() {
                    spoilt.outcome = TrialOutcome::Missed;
                }
            }
            other => *end = Some(other),
        }
        if attempt.number == trial.times || shows_fault {
            end.get_or_insert(TrialOutcome::Passed);
        } else if attempt.misses == MOST_MISSES {
            let why = format!("{MOST_MISSES} tries did not put it to the test");
            *end = Some(TrialOutcome::Unknown(why));
        }
        self.progress
            .advance((if end.is_some() { trial.times } else { attempt.number } - before) as u64);
        self.may_go_on()
    }

    /// Has the table reveal every seed that dealt a round.
    pub fn reveal(&mut self) -> Result<(), Invalid> {
        let client = &mut self.client;
        if client.log.latest_under_pair().is_some() {
            // Without this seed no card is proved, so it is worth a second try.
            client.renew_seeds().or_else(|_| client.renew_seeds())?;
        }
        for at in 0..client.log.pairs.len() - 1 {
            let pair = &client.log.pairs[at];
            let (None, Some(commitment)) = (pair.server_seed(), pair.commitment()) else {
                continue;
            };
            let answer = client.ask(&TableRequest::revealed(commitment))?;
            if let TableAnswer::Done(_) = answer {
                let reveal = answer.read::<Option<Reveal>>(Method::Revealed)?;
                client.log.pairs[at].reveal.server_seed =
                    reveal.and_then(|reveal| reveal.server_seed);
            }
        }
        Ok(())
    }
}
