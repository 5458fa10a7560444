//! Every bet of the input with its stake, kept for the screen that weighs the rounds by stake.

use crate::core::Nonce;
use crate::game::Bet;
use std::collections::HashMap;

/// One bet of one round.
#[derive(Debug, Clone, Copy)]
pub struct Staked {
    /// The index of the round's epoch in the history.
    pub epoch: u32,
    pub nonce: Nonce,
    /// The position of the round's first card in its shoe.
    pub start: u16,
    /// `None` is blackjack's main bet.
    pub bet: Option<Bet>,
    pub stake: f32,
}

/// The bets of an input in the order dealt, in runs of one currency.
#[derive(Default)]
pub struct StakesSeen(Vec<(Option<String>, Vec<Staked>)>);

impl StakesSeen {
    pub fn add(&mut self, currency: Option<String>, bets: impl Iterator<Item = Staked>) {
        let bets = bets.filter(|bet| bet.stake.is_normal());
        match self.0.last_mut() {
            Some((last, run)) if *last == currency => run.extend(bets),
            _ => self.0.push((currency, bets.collect())),
        }
    }

    pub fn merge(&mut self, mut other: Self) {
        self.0.append(&mut other.0);
    }

    /// Currencies cannot be compared, so each stake is divided by its currency's first stake.
    pub fn in_first_stakes(&self) -> Vec<Staked> {
        let (mut units, mut all) = (HashMap::new(), Vec::new());
        for (currency, run) in &self.0 {
            for &bet in run {
                let unit = *units.entry(currency).or_insert(bet.stake);
                all.push(Staked { stake: (bet.stake / unit).min(1e12), ..bet });
            }
        }
        all
    }
}
