//! What the player actually got back, beside what chance allows.

use super::Players;
use crate::game::{Amount, Bet, Fraction, to_f64};
use crate::verify::{ResolvedEpoch, Sums, VerifiedRound};
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::BTreeMap;

/// To bound memory, the rounds are summed in about this many runs, each priced at its first table.
const RUNS: usize = 600;
/// Blackjack's main bet, and each of the others.
const KINDS: usize = 1 + Bet::ALL.len();
const Z_95: f64 = 1.96;

/// Some consecutive rounds of one epoch.
#[derive(Debug, Clone, Default)]
struct RoundRun {
    epoch: usize,
    rounds: usize,
    /// For each kind of bet, the sum of its stakes and of their squares.
    stakes: [(f64, f64); KINDS],
}

/// The money of one currency. Floats are used only for statistics.
#[derive(Debug, Clone, Default)]
pub struct CurrencySums {
    wagered: Fraction,
    returned: Fraction,
    /// Sums over all rounds of wagered², wagered × returned and returned².
    products: [f64; 3],
    runs: Vec<RoundRun>,
}

impl CurrencySums {
    pub(super) fn add(&mut self, verified: &VerifiedRound, sums: &Sums) {
        self.wagered += &sums.wagered;
        self.returned += &sums.returned;
        let (wagered, returned) = (to_f64(&sums.wagered), to_f64(&sums.returned));
        self.add_products([wagered * wagered, wagered * returned, returned * returned]);
        let epoch = verified.epoch.index;
        let length = verified.epoch.history.round_count.div_ceil(RUNS);
        if self.runs.last().is_none_or(|last| last.rounds >= length) {
            self.runs.push(RoundRun { epoch, ..RoundRun::default() });
        }
        let Some(run) = self.runs.last_mut() else { return };
        run.rounds += 1;

        let bets = verified.stored.round.bets().filter_map(|(name, wager)| {
            Some((1 + name.known()? as usize, &wager.stake.as_ref()?.value))
        });
        for (kind, stake) in bets.chain([(0, &sums.initial_bet)]) {
            let (stake, (sum, squares)) = (to_f64(stake), &mut run.stakes[kind]);
            *sum += stake;
            *squares += stake * stake;
        }
    }

    fn add_products(&mut self, products: [f64; 3]) {
        for (sum, product) in self.products.iter_mut().zip(products) {
            *sum += product;
        }
    }

    pub(super) fn merge(&mut self, mut other: Self) {
        self.wagered += other.wagered;
        self.returned += other.returned;
        self.add_products(other.products);
        self.runs.append(&mut other.runs);
    }
}

/// Totals of the rounds whose payouts were checked and are correct. Returns are per amount wagered, side bets included.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Totals {
    pub currency: Option<String>,
    pub rounds: u64,
    pub wagered: Amount,
    pub returned: Amount,
    pub rtp: Option<f64>,
    /// The 95% confidence interval of `rtp`.
    pub interval: Option<[f64; 2]>,
    /// What the same bets are expected to return, under the audit's strategy.
    pub expected_rtp: Option<f64>,
    /// Whether any money was staked on a hand that the player had to play.
    #[serde(skip)]
    pub has_decisions: bool,
}

/// Each currency's totals, the most played first.
pub(super) fn assess(
    epochs: &[ResolvedEpoch],
    by_currency: &BTreeMap<Option<String>, CurrencySums>,
    players: &Players,
) -> Vec<Totals> {
    // The mean and the variance of the net result of one unit.
    let moments = |epoch: &ResolvedEpoch, kind: usize| {
        let bet = kind.checked_sub(1).map(|at| Bet::ALL[at]);
        let unit = players.at(&epoch.table).and_then(|player| player.bet(bet));
        unit.map_or((0.0, 0.0), |unit| (to_f64(&unit.rtp) - 1.0, unit.deviation.powi(2)))
    };
    let mut assessed = Vec::new();
    for (currency, money) in by_currency {
        let (mut expected_net, mut variance) = (0.0, 0.0);
        for run in &money.runs {
            let staked = run.stakes.iter().enumerate().filter(|(_, stakes)| stakes.0 > 0.0);
            for (kind, &(stakes, squares)) in staked {
                let (mean, of_one_unit) = moments(&epochs[run.epoch], kind);
                expected_net += mean * stakes;
                variance += of_one_unit * squares;
            }
        }
        let (wagered, [squares, cross, returns]) = (to_f64(&money.wagered), money.products);
        let rtp = (wagered > 0.0).then(|| to_f64(&money.returned) / wagered);
        // A few rounds may by chance vary less than the game does.
        let error = |rtp: f64| {
            (returns - 2.0 * rtp * cross + rtp * rtp * squares).max(variance).sqrt() / wagered
        };
        let totals = Totals {
            currency: currency.clone(),
            rounds: money.runs.iter().map(|run| run.rounds as u64).sum(),
            wagered: Amount::of(money.wagered.clone()),
            returned: Amount::of(money.returned.clone()),
            rtp,
            interval: rtp.map(|rtp| [(rtp - Z_95 * error(rtp)).max(0.0), rtp + Z_95 * error(rtp)]),
            expected_rtp: rtp.map(|_| 1.0 + expected_net / wagered),
            has_decisions: money.runs.iter().any(|run| run.stakes[0].0 > 0.0),
        };
        assessed.push(totals);
    }
    assessed.sort_by_key(|totals| std::cmp::Reverse(totals.rounds));
    assessed
}
