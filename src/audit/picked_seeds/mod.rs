//! Screens for a house that tries many seeds and keeps one that is bad for the player. Every card
//! then still verifies.
//!
//! The rounds that each seed served are replayed by a fixed strategy, so weak play has no effect.

mod by_account;
mod by_stake;
mod first_cards;
mod power;
mod served;
mod windows;

pub use super::stakes::Staked;
pub use by_account::ByAccount;
pub use by_stake::ByStake;
pub use power::{LEAST_POWER, Power, greatest};
pub use served::{Served, served};
pub use windows::SeedRank;

use super::{AuditRequest, Players, Survey};
use crate::analysis::statistics::binomial_at_least;
use crate::audit::problem::{AuditChecks, AuditProblem, Screen};
use crate::game::{Amount, Fraction, to_f64};
use crate::progress::{Progress, Stage};
use crate::record::Net;
use crate::verdict::Check;
use crate::verify::Verified;
use power::powers;
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;
use windows::Replayed;

pub const LOW_RANK: f64 = 0.01;
/// A fair result falls below this z-score once in a thousand.
const POOLED_GATE: f64 = -3.090;

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct PickedSeeds {
    pub seeds: Vec<SeedRank>,
    /// The epochs whose served rounds rank in the lowest 1%. `low_p` is the chance of at least this many from fair seeds.
    pub low_epochs: Vec<u64>,
    pub low_p: f64,
    pub served_rounds: u64,
    /// The net result of all served rounds, in initial bets.
    #[schemars(with = "Net")]
    pub pooled_net: Amount,
    pub pooled_z: f64,
    /// The epochs whose served first cards are uneven while their later ones are not. `first_card_p` is the chance of at least this many from fair seeds.
    pub first_card_epochs: Vec<u64>,
    pub first_card_p: f64,
    /// How many epochs had enough shoes for the screen of first cards.
    pub first_card_screened: u64,
    /// For each shortfall in the return, the chance that the pooled test catches it.
    pub power: Vec<Power>,
    /// Null if no round gives a stake.
    pub by_stake: Option<ByStake>,
    /// Null unless several accounts have bets.
    pub by_account: Option<ByAccount>,
}

/// `None` if no seed served a round.
pub fn screen(served: &[Served], progress: &dyn Progress) -> Option<PickedSeeds> {
    served.first()?;
    progress.begin(
        Stage::Playing("rounds of the revealed seeds"),
        served.iter().map(windows::work).sum(),
    );
    let replay = |seed: &Served| {
        let replayed = windows::replay(seed);
        progress.advance(windows::work(seed));
        replayed
    };
    let replayed: Vec<Replayed> = served.par_iter().with_max_len(1).map(replay).collect();

    let served_rounds: u64 = replayed.iter().map(|seed| seed.rank.rounds).sum();
    let net = replayed.iter().fold(Fraction::ZERO, |sum, seed| sum + &seed.rank.net.value);
    let mean: f64 = replayed.iter().map(|seed| seed.mean).sum();
    let variance: f64 = replayed.iter().map(|seed| seed.variance).sum();
    let deviation = variance.sqrt().max(f64::MIN_POSITIVE);
    let low = replayed.iter().filter(|seed| seed.rank.p <= LOW_RANK);
    let low_epochs: Vec<u64> = low.map(|seed| seed.rank.epoch).collect();
    let first_cards = first_cards::screen(&replayed);
    Some(PickedSeeds {
        low_p: binomial_at_least(low_epochs.len() as u64, replayed.len() as u64, LOW_RANK),
        low_epochs,
        served_rounds,
        pooled_z: (to_f64(&net) - mean) / deviation,
        pooled_net: Amount::of(net),
        first_card_epochs: first_cards.uneven,
        first_card_p: first_cards.p,
        first_card_screened: first_cards.screened,
        power: powers(served_rounds as f64, deviation, POOLED_GATE),
        by_stake: by_stake::screen(served),
        by_account: by_account::screen(served),
        seeds: replayed.into_iter().map(|seed| seed.rank).collect(),
    })
}

impl PickedSeeds {
    /// The screens that ran.
    pub fn screens(&self) -> Vec<Screen> {
        let (net, rounds) = (self.pooled_net.clone(), self.served_rounds);
        let mut screens = vec![
            Screen::LowRanks { low: self.low_epochs.len(), seeds: self.seeds.len(), p: self.low_p },
            Screen::PooledNet { net, rounds, z: self.pooled_z },
        ];
        if self.first_card_screened > 0 {
            let uneven = self.first_card_epochs.len();
            screens.push(Screen::FirstCards { uneven, p: self.first_card_p });
        }
        if let Some(ByStake { rtp, expected_rtp, chance, .. }) = self.by_stake {
            screens.push(Screen::ByStake { rtp, expected_rtp, chance });
        }
        if let Some(ByAccount { accounts, chance, worst }) = &self.by_account {
            let worst = worst.iter().map(|it| (it.account.clone(), it.rtp)).collect();
            screens.push(Screen::ByAccount { accounts: *accounts, chance: *chance, worst });
        }
        screens
    }

    pub fn tripped(&self) -> Vec<Screen> {
        let gate = by_stake::GATE / if self.by_account.is_some() { 2.0 } else { 1.0 };
        let is_tripped = |screen: &Screen| match *screen {
            Screen::LowRanks { p, .. } => p <= 0.001,
            Screen::PooledNet { rounds, z, .. } => z < POOLED_GATE && rounds >= 30,
            Screen::FirstCards { p, .. } => p < 0.01,
            Screen::ByStake { chance, .. } | Screen::ByAccount { chance, .. } => chance <= gate,
        };
        self.screens().into_iter().filter(is_tripped).collect()
    }
}

pub(super) fn check(
    verified: &Verified,
    players: &Players,
    survey: &Survey,
    request: &AuditRequest,
    checks: &mut AuditChecks,
) -> Option<PickedSeeds> {
    if request.is_quick {
        checks.record_overall(Check::PickedSeeds, AuditProblem::Quick);
        return None;
    }
    let stakes = survey.staked.in_first_stakes();
    let screened = screen(&served(&verified.epochs, players, &stakes), request.progress)?;
    let (tripped, power) = (screened.tripped(), greatest(&screened.power));
    if !tripped.is_empty() && !verified.tally().gaps.is_empty() {
        checks.record_overall(Check::PickedSeeds, AuditProblem::PickedAmongGaps(tripped));
    } else if !tripped.is_empty() {
        checks.record_overall(Check::PickedSeeds, AuditProblem::PickedSeeds(tripped));
    } else if power < LEAST_POWER {
        checks.record_overall(Check::PickedSeeds, AuditProblem::TooLittlePower(power));
    } else {
        checks.pass_many(Check::PickedSeeds, screened.served_rounds);
    }
    Some(screened)
}
