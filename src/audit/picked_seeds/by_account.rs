//! Whether a few accounts, such as the high rollers, fared worse than chance allows. Among the bets
//! of everyone, theirs would not stand out.
//!
//! Each account has a sceptic of its own, as in `by_stake`. A suspicion is a chance for each account
//! that it is a victim, and puts that share of its capital on that account's sceptic. The suspicions
//! are fixed without regard to any result, so their mean capital is a fair bet too, however many
//! accounts there are. Floats are used only for statistics.

use super::by_stake::{StakeSums, replay};
use super::served::Served;
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;

const NAMED: usize = 5;
/// An account is named only if fair cards treat one so badly at most this often.
const WORTH_NAMING: f64 = 0.05;

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct ByAccount {
    /// How many accounts were screened.
    pub accounts: u64,
    /// An upper bound on the chance that an honest house treats any few accounts this badly.
    pub chance: f64,
    /// At most five, the least likely first. Among many accounts, some are unlucky by chance.
    pub worst: Vec<AccountReturn>,
}

/// One account's bets, replayed by the fixed strategy.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct AccountReturn {
    pub account: String,
    pub bets: u64,
    /// The return per amount staked before the deal.
    pub rtp: f64,
    pub expected_rtp: f64,
}

struct Screened<'a> {
    name: &'a str,
    /// The first bet says who bets high. Later bets depend on the results.
    first_bet: f64,
    sums: StakeSums,
    capital: f64,
}

fn screened<'a>(seeds: &[Served<'a>]) -> Option<Screened<'a>> {
    let first_bet = f64::from(seeds.iter().find_map(|seed| seed.stakes.first())?.stake).max(1e-12);
    let sums = seeds.iter().map(|seed| replay(seed, first_bet)).reduce(StakeSums::merged)?;
    let capital = sums.capital().min(f64::MAX);
    (sums.bets > 0).then_some(Screened { name: seeds[0].account?, first_bet, sums, capital })
}

/// 1, 2, 4 and so on, and last `most` itself.
fn doubling(most: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(1), move |&count| (count < most).then(|| most.min(2 * count)))
}

/// The mean capital of the suspicions "about so many of the accounts that bet highest are victims".
/// `capitals` has the highest first bet first.
fn capital_of_suspicions(capitals: &[f64]) -> f64 {
    let among = |highest: usize| {
        let of_victims = |victims: usize| {
            let share = victims as f64 / highest as f64;
            capitals[..highest]
                .iter()
                .map(|capital| (1.0 - share + share * capital).ln())
                .sum::<f64>()
                .exp()
        };
        doubling(highest).map(of_victims).sum::<f64>() / doubling(highest).count() as f64
    };
    doubling(capitals.len()).map(among).sum::<f64>() / doubling(capitals.len()).count() as f64
}

/// `None` unless several accounts have bets to replay.
pub fn screen(served: &[Served]) -> Option<ByAccount> {
    served.iter().find_map(|seed| seed.account)?;
    let mut accounts: Vec<Screened> =
        served.par_chunk_by(|one, next| one.account == next.account).filter_map(screened).collect();
    if accounts.len() < 2 {
        return None;
    }
    accounts.sort_by(|one, other| {
        other.first_bet.total_cmp(&one.first_bet).then(one.name.cmp(other.name))
    });
    let capitals: Vec<f64> = accounts.iter().map(|account| account.capital).collect();
    accounts.sort_by(|one, other| other.capital.total_cmp(&one.capital));
    let unlucky = accounts.iter().take(NAMED).filter(|it| it.capital.recip() <= WORTH_NAMING);
    let describe = |Screened { name, sums, .. }: &Screened| AccountReturn {
        account: name.to_string(),
        bets: sums.bets,
        rtp: 1.0 + sums.net / sums.staked,
        expected_rtp: 1.0 + sums.expected / sums.staked,
    };
    let chance = capital_of_suspicions(&capitals).recip().min(1.0);
    Some(ByAccount {
        accounts: accounts.len() as u64,
        chance,
        worst: unlucky.map(describe).collect(),
    })
}
