//! Sums of rounds, split into house edge, mistakes and luck.

use super::diary::DiaryLine;
use super::rounds::ReviewedRound;
use crate::analysis::statistics::normal_below;
use crate::game::{Bet, Fraction, Rounding, decimal, fraction, to_f64};
use crate::verify::RoundMoney;
use schemars::JsonSchema;
use serde::{Serialize, Serializer};
use std::collections::BTreeMap;

/// With fewer bets of comparable size, luck is far from normally distributed.
const FEWEST_BETS: f64 = 30.0;

/// Some rounds' money. `net` is `luck` and `disputed`, less `edge` and `mistakes`.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Total {
    /// It is "bets" for rounds that give no stake, and "value" for the records' own values.
    pub currency: Option<String>,
    pub rounds: u64,
    pub decisions: u64,
    pub mistakes_total: u64,
    #[serde(serialize_with = "in_decimals")]
    #[schemars(with = "String")]
    pub wagered: Fraction,
    /// What was paid, less what was wagered.
    #[serde(serialize_with = "in_decimals")]
    #[schemars(with = "String")]
    pub net: Fraction,
    /// What the stakes lose on average under the best play.
    pub edge: f64,
    /// What the decisions that were not the best give away on average.
    pub mistakes: f64,
    /// The net result of the rounds with wrong cards, and what other rounds were paid above or below what was due.
    #[serde(serialize_with = "in_decimals")]
    #[schemars(with = "String")]
    pub disputed: Fraction,
    pub luck: f64,
    /// The standard deviation of the luck of these stakes.
    pub deviation: f64,
    /// How often luck goes so far this way. It is null if a few bets decide the result, if the records
    /// fail or the cards look unfair, or if many rounds are left out.
    pub chance: Option<f64>,
    /// The edge, by bet. Blackjack's main bet is "hands".
    pub edge_by_bet: BTreeMap<&'static str, f64>,
}

pub fn in_decimals<S: Serializer>(amount: &Fraction, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&decimal(amount))
}

/// Exact sums over many exchange rates would grow without limit.
pub fn rounded_value(exchanged: Fraction) -> Fraction {
    Rounding::Nearest(fraction(1, 100_000_000_u32)).apply(exchanged)
}

/// How a round's amounts are brought into the currency of a sum.
#[derive(Debug, Clone)]
pub enum Rate {
    Same,
    ByValue(Fraction),
}

impl Rate {
    pub fn by_value(line: &DiaryLine) -> Option<Self> {
        match &line.value {
            _ if line.play.account.wagered.is_zero() => Some(Self::Same),
            value => Some(Self::ByValue(value.as_ref()? / &line.play.account.wagered)),
        }
    }

    pub fn exchange(&self, amount: &Fraction) -> Fraction {
        match self {
            Self::Same => amount.clone(),
            Self::ByValue(rate) => rounded_value(amount * rate),
        }
    }

    pub fn factor(&self) -> f64 {
        match self {
            Self::Same => 1.0,
            Self::ByValue(rate) => to_f64(rate),
        }
    }
}

#[derive(Debug, Clone, Default)]
pub struct Sum {
    rounds: u64,
    decisions: u64,
    mistakes_total: u64,
    wagered: Fraction,
    net: Fraction,
    disputed: Fraction,
    edges: BTreeMap<Option<Bet>, f64>,
    mistakes: f64,
    variance: f64,
    variances_squared: f64,
}

impl Sum {
    pub fn add(&mut self, ReviewedRound { line, priced, rate, .. }: &ReviewedRound) {
        let factor = rate.factor();
        self.rounds += 1;
        self.decisions += line.play.decisions.len() as u64;
        self.mistakes_total += priced.mistakes.len() as u64;
        self.wagered += rate.exchange(&line.play.account.wagered);
        self.net += rate.exchange(&line.play.account.net);
        let RoundMoney { net, overpaid, .. } = &line.play.account;
        let disputed = if line.has_wrong_cards { net } else { overpaid };
        if !disputed.is_zero() {
            self.disputed += rate.exchange(disputed);
        }
        for &(bet, edge) in &priced.edges {
            *self.edges.entry(bet).or_default() += factor * edge;
        }
        for mistake in &priced.mistakes {
            self.mistakes += factor * mistake.cost;
        }
        let variance = factor * factor * priced.variance;
        self.variance += variance;
        self.variances_squared += variance * variance;
    }

    pub fn total(&self, currency: Option<String>) -> Total {
        let edge = self.edges.values().fold(0.0, |sum, edge| sum + edge);
        let luck = to_f64(&(&self.net - &self.disputed)) + edge + self.mistakes;
        let deviation = self.variance.sqrt();
        let has_enough_bets =
            self.variance > 0.0 && self.variance.powi(2) >= FEWEST_BETS * self.variances_squared;
        let name = |bet: &Option<Bet>| bet.map_or("hands", Bet::word);
        Total {
            currency,
            rounds: self.rounds,
            decisions: self.decisions,
            mistakes_total: self.mistakes_total,
            wagered: self.wagered.clone(),
            net: self.net.clone(),
            edge,
            mistakes: self.mistakes,
            disputed: self.disputed.clone(),
            luck,
            deviation,
            chance: has_enough_bets.then(|| normal_below(-luck.abs() / deviation)),
            edge_by_bet: self.edges.iter().map(|(bet, &edge)| (name(bet), edge)).collect(),
        }
    }
}
