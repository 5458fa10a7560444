//! Whether the bets that were really made, at their real stakes, fared worse than chance allows.
//!
//! A rank or a z-score is valid only for stakes that were fixed in advance, and players raise
//! theirs after a loss, or play until broke. So an imaginary bettor, the sceptic, bets against the
//! player in each round, at fair odds. However the stakes were chosen, the chance that the
//! sceptic's capital grows n-fold is at most 1/n (Ville's inequality). Floats are used only for
//! statistics.

use super::power::{Power, powers};
use super::served::Served;
use crate::analysis::{Results, UnitBet};
use crate::fast::Shuffler;
use crate::game::{Run, to_f64};
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;
use std::ops::ControlFlow;

/// With several accounts, half of it goes to the screen of accounts.
pub const GATE: f64 = 0.002;
/// `GATE` as a z-score, for a normal net result: z²/2 = ln(SCEPTICS / GATE), less a little for the
/// sceptics who are nearly the best.
const GATE_AS_Z: f64 = -4.3;
/// The capital is shared among this many sceptics, each betting half as much as the last.
const SCEPTICS: usize = 32;

/// The served rounds, replayed with the recorded bets except insurance.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct ByStake {
    pub bets: u64,
    /// The return per amount staked before the deal.
    pub rtp: f64,
    pub expected_rtp: f64,
    /// An upper bound on the chance that an honest house wins this much.
    pub chance: f64,
    /// The test's power, by the normal approximation.
    pub power: Vec<Power>,
}

#[derive(Default)]
pub(super) struct StakeSums {
    pub bets: u64,
    pub staked: f64,
    pub net: f64,
    pub expected: f64,
    variance: f64,
    /// The logarithm of each sceptic's growth.
    growth: [f64; SCEPTICS],
}

/// How one bet ended, in money.
struct BetEnding {
    above_mean: f64,
    variance: f64,
}

impl BetEnding {
    /// What one unit of a sceptic's capital becomes: never negative, and at most 1 on average.
    fn pays(&self, boldness: f64) -> f64 {
        let win = (boldness * self.above_mean).min(1.0);
        (1.0 - win + win * win / 2.0) / (1.0 + boldness * boldness * self.variance / 2.0)
    }
}

impl StakeSums {
    fn add_bet(&mut self, bet: &UnitBet, stake: f64, results: &Results) -> BetEnding {
        let (net, mean) = (bet.moment(results, 1), to_f64(&bet.rtp) - 1.0);
        let variance = (stake * bet.deviation).powi(2);
        self.bets += 1;
        self.staked += stake;
        self.net += stake * net;
        self.expected += stake * mean;
        self.variance += variance;
        BetEnding { above_mean: stake * (net - mean + bet.cut_card_allowance), variance }
    }

    /// The bets of a round depend on each other, so a sceptic shares its capital among them.
    fn add_round(&mut self, endings: &[BetEnding]) {
        let count = endings.len() as f64;
        let mut boldness = count;
        for growth in &mut self.growth {
            let paid: f64 = endings.iter().map(|ending| ending.pays(boldness)).sum();
            *growth += (paid / count).ln();
            boldness /= 2.0;
        }
    }

    /// The sceptics' mean capital.
    pub fn capital(&self) -> f64 {
        self.growth.iter().map(|growth| growth.exp()).sum::<f64>() / SCEPTICS as f64
    }

    pub fn merged(mut self, other: Self) -> Self {
        self.bets += other.bets;
        self.staked += other.staked;
        self.net += other.net;
        self.expected += other.expected;
        self.variance += other.variance;
        for (growth, more) in self.growth.iter_mut().zip(other.growth) {
            *growth += more;
        }
        self
    }
}

/// Stakes are counted in units of `unit`.
pub(super) fn replay(seed: &Served, unit: f64) -> StakeSums {
    let Served { player, ref seeds, stakes, .. } = *seed;
    let mut by_shoe = stakes.chunk_by(|one, next| one.nonce == next.nonce);
    let nonces = by_shoe.clone().map(|of_shoe| of_shoe[0].nonce);
    let mut sums = StakeSums::default();
    Shuffler::new(&player.table.scheme, seeds).each(nonces, player.depth(), |shoe, nonce| {
        let of_shoe = by_shoe.next().unwrap_or_default();
        for of_round in of_shoe.chunk_by(|one, next| one.start == next.start) {
            let run = Run { next: of_round[0].start.into(), ..player.table.run(shoe) };
            let (mut results, mut endings) = (Results::default(), Vec::new());
            player.play_shoe(run, seeds, nonce, 1, &mut results);
            for staked in of_round.iter().filter(|_| results.rounds == 1) {
                if let Some(bet) = player.bet(staked.bet) {
                    endings.push(sums.add_bet(bet, f64::from(staked.stake) / unit, &results));
                }
            }
            if !endings.is_empty() {
                sums.add_round(&endings);
            }
        }
        ControlFlow::Continue(())
    });
    sums
}

/// `None` if nothing was staked.
pub fn screen(served: &[Served]) -> Option<ByStake> {
    let of_seeds: Vec<StakeSums> = served.par_iter().map(|seed| replay(seed, 1.0)).collect();
    let sums = of_seeds.into_iter().reduce(StakeSums::merged).filter(|sums| sums.staked > 0.0)?;

    Some(ByStake {
        bets: sums.bets,
        rtp: 1.0 + sums.net / sums.staked,
        expected_rtp: 1.0 + sums.expected / sums.staked,
        chance: sums.capital().recip().min(1.0),
        power: powers(sums.staked, sums.variance.sqrt().max(f64::MIN_POSITIVE), GATE_AS_Z),
    })
}
