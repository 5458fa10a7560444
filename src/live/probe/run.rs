//! The order of play: ordinary rounds, the tests that make their own bets, those that wait for a
//! hand, and the reveal.

use super::catalogue::Test;
use super::leaks::has_enough_offers;
use super::ledger::{Episode, Glimpse, Ledger, Outcome};
use super::rig::Rig;
use super::trials::{Attempt, Need, Run, Trial, trials};
use crate::game::Fraction;
use crate::live::protocol::{Answer, Method, Request, Reveal};
use crate::live::state::State;
use crate::profile::Origin;
use crate::progress::Progress;
use crate::text::Invalid;

/// Half of them with every side bet.
const ORDINARY_ROUNDS: usize = 20;
const MOST_MISSES: usize = 60;
/// After so many fitting hands with no offer, none will come.
const HANDS_WITHOUT_OFFER: usize = 8;

/// How far one trial has got.
pub struct Standing {
    pub trial: Trial,
    pub attempt: Attempt,
    /// `None` while it wants more tries.
    pub end: Option<Outcome>,
}

pub struct Runner<'a> {
    pub rig: Rig<'a>,
    pub standings: Vec<Standing>,
    progress: &'a dyn Progress,
}

/// What the probe did not get to, and why.
pub type Halt = Option<Invalid>;

fn is_never_offered(need: Need, ledger: &Ledger) -> bool {
    let deals = || ledger.glimpses.iter().filter(|glimpse| glimpse.state.players_cards() == 2);
    // Only in ordinary play are the offers recorded and held to the rules.
    let is_ordinary = |glimpse: &&Glimpse| {
        ledger.episodes.get(ledger.rounds[glimpse.round].episode).is_some_and(Episode::is_ordinary)
    };
    let due = deals().filter(is_ordinary).filter(|deal| need.is_due_to(&deal.state));
    !deals().any(|deal| need.is_met_by(&deal.state)) && due.count() >= HANDS_WITHOUT_OFFER
}

impl<'a> Runner<'a> {
    pub fn new(rig: Rig<'a>, tries: usize, progress: &'a dyn Progress) -> Self {
        let stand = |trial: Trial| Standing {
            end: trial.lacks_occasion(rig.live).map(Outcome::Skipped),
            attempt: Attempt::default(),
            trial,
        };
        Self { standings: trials(tries).into_iter().map(stand).collect(), rig, progress }
    }

    /// Leaves the account with no round in play, and a seed pair of the probe's own.
    pub fn begin(&mut self) -> Result<(), Invalid> {
        let rig = &mut self.rig;
        if let Some(open) = rig.current()? {
            self.progress
                .warn("the account had a round in play, which is finished first and not judged");
            rig.finish(open)?;
            rig.ledger = Ledger::default();
        }
        rig.renew_seeds()?;
        rig.wallet = Some((rig.balance()?, Fraction::ZERO));
        let wanted =
            self.standings.iter().filter(|it| it.end.is_none()).map(|it| it.trial.times as u64);
        self.progress.begin("tries", wanted.sum());
        Ok(())
    }

    pub fn play(&mut self) -> Halt {
        let halt =
            self.play_ordinary().and_then(|()| self.try_alone()).and_then(|()| self.try_on_hands());
        self.progress.end();
        halt.err()
    }

    fn may_go_on(&self) -> Result<(), Invalid> {
        let adapter = &self.rig.live.adapter;
        if adapter.pace.is_interrupted() {
            invalid!("the probe was interrupted");
        }
        adapter.failure.clone().or(self.rig.stuck.clone()).map_or(Ok(()), Err)
    }

    /// If not even ordinary play works, no test will.
    fn conclude_ordinary(&mut self, dealt: Result<State, Invalid>) -> Result<(), Invalid> {
        let readable = dealt.and_then(|state| state.round).map(|_| Outcome::Held);
        match self.rig.conclude(None, readable) {
            Outcome::Unknown(cause) => Err(Invalid(cause)),
            _ => self.may_go_on(),
        }
    }

    fn play_ordinary(&mut self) -> Result<(), Invalid> {
        for round in 0..ORDINARY_ROUNDS {
            let live = &self.rig.live;
            let stakes =
                live.stakes(&self.rig.least, live.bets.iter().copied().filter(|_| round % 2 == 1))?;
            let dealt =
                self.rig.make_room().and_then(|()| self.rig.state_after(&Request::bet(&stakes)?));
            self.conclude_ordinary(dealt)?;
        }
        Ok(())
    }

    fn try_alone(&mut self) -> Result<(), Invalid> {
        for at in 0..self.standings.len() {
            let Run::Alone(run) = self.standings[at].trial.run else { continue };
            while self.standings[at].end.is_none() {
                let outcome = self
                    .rig
                    .make_room()
                    .and_then(|()| run(&mut self.rig, self.standings[at].attempt));
                self.enter(at, outcome)?;
            }
        }
        Ok(())
    }

    /// Each hand goes to the first test that can use it, and the rare hands' tests are listed first.
    fn try_on_hands(&mut self) -> Result<(), Invalid> {
        while self.standings.iter().any(|it| it.end.is_none()) || self.wants_offers() {
            let dealt = self.rig.deal();
            let taker = dealt.as_ref().ok().and_then(|hand| {
                self.standings.iter().enumerate().find_map(|(at, it)| match it.trial.run {
                    Run::On(need, run) if it.end.is_none() && need.is_met_by(hand) => {
                        Some((at, run, hand))
                    }
                    _ => None,
                })
            });
            if let Some((at, run, hand)) = taker {
                let outcome = run(&mut self.rig, hand, self.standings[at].attempt);
                self.enter(at, outcome)?;
            } else {
                self.conclude_ordinary(dealt)?;
                self.give_up_what_is_never_offered();
            }
        }
        Ok(())
    }

    /// The timing of offers of insurance needs more of them than any trial does.
    pub fn wants_offers(&self) -> bool {
        let is_skipped = |it: &Standing| matches!(it.end, Some(Outcome::Skipped(_)));
        let mut of_insurance =
            self.standings.iter().filter(|it| it.trial.test == Test::RevealAtInsurance);
        !of_insurance.any(is_skipped)
            && !is_never_offered(Need::Insure, &self.rig.ledger)
            && !has_enough_offers(&self.rig.ledger)
    }

    /// The rules have the action, or its tests would have been skipped. Where they only assume it,
    /// the offers settle that the table has none.
    fn give_up_what_is_never_offered(&mut self) {
        for standing in self.standings.iter_mut().filter(|it| it.end.is_none()) {
            let Run::On(need, _) = standing.trial.run else { continue };
            if is_never_offered(need, &self.rig.ledger) {
                let is_assumed = |rule| self.rig.live.table.origin(rule) == Origin::Assumed;
                let action = need.action();
                standing.end = Some(if need.rule().is_some_and(is_assumed) {
                    Outcome::Skipped(format!("the table does not offer {action}"))
                } else {
                    Outcome::Unknown(format!(
                        "the rules have {action}, but it was never among the offers; correct the adapter or the rules"
                    ))
                });
                self.progress.advance(standing.trial.times as u64);
            }
        }
    }

    fn enter(&mut self, at: usize, outcome: Result<Outcome, Invalid>) -> Result<(), Invalid> {
        let Standing { trial, attempt, end } = &mut self.standings[at];
        let (outcome, before) = (self.rig.conclude(Some(trial.test), outcome), attempt.number);
        let shows_fault =
            self.rig.ledger.episodes.last().is_some_and(|episode| episode.conflict.is_some());
        match outcome {
            Outcome::Held => attempt.number += 1,
            Outcome::Missed => attempt.misses += 1,
            other => *end = Some(other),
        }
        if attempt.number == trial.times || shows_fault {
            end.get_or_insert(Outcome::Held);
        } else if attempt.misses == MOST_MISSES {
            *end =
                Some(Outcome::Unknown(format!("{MOST_MISSES} tries did not put it to the test")));
        }
        self.progress
            .advance((if end.is_some() { trial.times } else { attempt.number } - before) as u64);
        self.may_go_on()
    }

    /// Has the table reveal every seed that dealt a round.
    pub fn reveal(&mut self) -> Result<(), Invalid> {
        let rig = &mut self.rig;
        if rig.ledger.latest_under_pair().is_some() {
            rig.renew_seeds()?;
        }
        for at in 0..rig.ledger.pairs.len() - 1 {
            let pair = &rig.ledger.pairs[at];
            let (None, Some(commitment)) = (pair.server_seed(), pair.commitment()) else {
                continue;
            };
            if let answer @ Answer::Done(_) = rig.ask(&Request::revealed(commitment))? {
                let reveal = answer.read::<Option<Reveal>>(Method::Revealed)?;
                rig.ledger.pairs[at].reveal.server_seed =
                    reveal.and_then(|reveal| reveal.server_seed);
            }
        }
        Ok(())
    }
}
