//! What to stake on each round of a capture, so that it meets its plan.

use super::targets::{can_happen, is_figure_of};
use crate::audit::{Phase, Plan};
use crate::game::{Bet, Fraction, decimal};
use crate::live::Connection;
use crate::live::connection::no_price_for;
use crate::text::{Invalid, counted, grouped, joined, quoted};
use std::collections::BTreeMap;

/// What the user asks for. Where the plan sets a phase's stake or bets, the plan wins.
pub struct CaptureRequest {
    pub plan: Plan,
    pub epochs: Option<u64>,
    pub rounds_per_epoch: Option<u64>,
    pub stake: Option<Fraction>,
    pub bets: Vec<Bet>,
}

/// A run of rounds that are all staked alike.
pub struct StakingRun {
    pub phase: Option<String>,
    rounds: u64,
    pub stake: Fraction,
    /// The bets besides the main one.
    pub bets: Vec<Bet>,
    pub forbids_side_bets: bool,
}

pub struct Schedule {
    pub epochs: u64,
    pub rounds_per_epoch: u64,
    staking_runs: Vec<StakingRun>,
    pub least: BTreeMap<String, u64>,
}

fn agreed(what: &str, planned: Option<u64>, given: Option<u64>) -> Result<Option<u64>, Invalid> {
    if let Some((planned, given)) = planned.zip(given).filter(|(planned, given)| planned != given) {
        let (planned, given) = (grouped(planned), grouped(given));
        invalid!("the plan has {planned} {what}, but you gave {given}; keep one");
    }
    Ok(planned.or(given))
}

impl CaptureRequest {
    /// Whether a flag or the plan has any round played with this side bet.
    pub fn stakes_on(&self, bet: Bet) -> bool {
        self.bets.contains(&bet)
            || self.plan.phases.values().any(|phase| phase.side_bets == Some(true))
            || self.plan.least.keys().any(|figure| is_figure_of(bet, figure))
    }

    /// The number of epochs, and of rounds in each.
    pub fn size(&self) -> Result<(u64, u64), Invalid> {
        let epochs = agreed("epochs", self.plan.epochs, self.epochs)?;
        let rounds =
            agreed("rounds in an epoch", self.plan.rounds_per_epoch, self.rounds_per_epoch)?;
        let phases = || self.plan.phases.values().map(|phase| phase.rounds);
        let whole = phases().sum::<Option<u64>>().filter(|&sum| sum > 0);
        let (epochs, rounds) = match (epochs, rounds, whole) {
            (Some(epochs), Some(rounds), _) => (epochs, rounds),
            (None, Some(rounds), Some(whole)) => (whole.div_ceil(rounds), rounds),
            (epochs, None, Some(whole)) => {
                (epochs.unwrap_or(1), whole.div_ceil(epochs.unwrap_or(1)))
            }
            (None, Some(rounds), None) => (1, rounds),
            (_, None, None) => invalid!(
                "nothing says how many rounds to play; give the rounds of each epoch, or a plan that has them"
            ),
        };
        let stated: u64 = phases().flatten().sum();
        if stated > epochs * rounds || whole.is_some_and(|whole| whole != epochs * rounds) {
            invalid!(
                "the plan's phases have {}, but {} of {} make {}; no capture could meet it",
                counted(stated, "round"),
                counted(epochs, "epoch"),
                grouped(rounds),
                grouped(epochs * rounds)
            );
        }
        Ok((epochs, rounds))
    }

    fn staking_run(
        &self,
        name: Option<&String>,
        phase: &Phase,
        rounds: u64,
        live: &Connection,
    ) -> Result<StakingRun, Invalid> {
        let of_phase = name.map(|name| format!(" of phase {}", quoted(name))).unwrap_or_default();
        let stake = phase.stake.as_ref().map(|stake| stake.value.clone()).or(self.stake.clone());
        let stake = stake.unwrap_or_else(|| live.least_stake());
        if !live.hello.allows(&stake) {
            invalid!(
                "the stake{of_phase}, {}, is outside the table's {}",
                decimal(&stake),
                live.hello.limits()
            );
        }
        let mut bets = self.bets.clone();
        match phase.side_bets {
            Some(true) if !bets.iter().any(|bet| bet.is_side_bet()) => {
                bets.extend(live.side_bets())
            }
            Some(false) => bets.retain(|bet| !bet.is_side_bet()),
            _ => {}
        }
        if phase.side_bets == Some(true) && live.side_bets().next().is_none() {
            if let Some(bet) = live.unpriced_bets().next() {
                invalid!("{}", no_price_for(bet));
            }
            invalid!("the plan has side bets in the rounds{of_phase}, but the table offers none");
        }
        let forbids_side_bets = phase.side_bets == Some(false);
        Ok(StakingRun { phase: name.cloned(), rounds, stake, bets, forbids_side_bets })
    }

    pub(super) fn schedule(&self, live: &Connection) -> Result<Schedule, Invalid> {
        let (epochs, rounds_per_epoch) = self.size()?;
        if live.deals_once() && rounds_per_epoch > 1 {
            invalid!("at this table a seed pair deals one shoe, so each epoch can have one round");
        }
        if let Some(bet) = live.unpriced_bets().find(|bet| self.bets.contains(bet)) {
            invalid!("{}", no_price_for(bet));
        }
        if let Some(bet) = self.bets.iter().find(|bet| !live.bets.contains(bet)) {
            let offered =
                if live.bets.is_empty() { "none".into() } else { joined(&live.bets, ", ") };
            invalid!("the table does not offer {bet}; its bets are: {offered}");
        }
        let mut wanted = self.plan.least.iter().filter(|(_, least)| **least > 0);
        if let Some((figure, _)) = wanted.find(|(figure, _)| !can_happen(figure, live)) {
            if let Some(bet) = live.unpriced_bets().find(|&bet| is_figure_of(bet, figure)) {
                invalid!("{}", no_price_for(bet));
            }
            invalid!("the plan asks for {figure}, which this table does not have");
        }
        let (phases, mut staking_runs) = (&self.plan.phases, Vec::new());
        // Phases that give no count share what the others leave.
        let stated: u64 = phases.values().filter_map(|phase| phase.rounds).sum();
        let mut left = epochs * rounds_per_epoch - stated;
        let mut sharing = phases.values().filter(|phase| phase.rounds.is_none()).count() as u64;
        for (name, phase) in phases {
            let rounds = phase.rounds.unwrap_or_else(|| left / sharing);
            if phase.rounds.is_none() {
                (left, sharing) = (left - rounds, sharing - 1);
            }
            staking_runs.push(self.staking_run(Some(name), phase, rounds, live)?);
        }
        if phases.is_empty() {
            staking_runs.push(self.staking_run(None, &Phase::default(), left, live)?);
        }
        Ok(Schedule { epochs, rounds_per_epoch, staking_runs, least: self.plan.least.clone() })
    }
}

impl Schedule {
    /// The staking of round number `round`, from 0. Phases are played in the order of their names.
    pub fn at(&self, mut round: u64) -> &StakingRun {
        for staking_run in &self.staking_runs {
            if round < staking_run.rounds {
                return staking_run;
            }
            round -= staking_run.rounds;
        }
        &self.staking_runs[self.staking_runs.len() - 1]
    }
}
