//! The few hands that decided a result.

use super::reference::RoundReference;
use super::rounds::{ReviewedRound, Rounds};
use super::totals::{Total, in_decimals};
use crate::game::{Fraction, to_f64};

use crate::verify::ResolvedEpoch;
use anyhow::Result;
use schemars::JsonSchema;
use serde::Serialize;

const MOST: usize = 3;
/// A hand stands out only if it won or lost this many times the usual bet.
const USUAL_BETS: f64 = 5.0;

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct DecisiveHand {
    #[serde(flatten)]
    pub at: RoundReference,
    /// In the currency of `overall`, or else of the first total.
    #[serde(serialize_with = "in_decimals")]
    #[schemars(with = "String")]
    pub net: Fraction,
}

/// The hands that moved most money the way that `total` went, if they make half of it or more.
pub(super) fn hands(
    rounds: &Rounds,
    total: &Total,
    epochs: &[ResolvedEpoch],
) -> Result<Vec<DecisiveHand>> {
    let (result, mut bets) = (to_f64(&total.net), Vec::new());
    let mut largest: Vec<(ReviewedRound, f64)> = Vec::new();
    for entry in rounds.iter().filter(|entry| entry.purse == 0) {
        let size = |amount| entry.rate.factor() * to_f64(amount);
        bets.extend(Some(size(&entry.line.play.account.wagered)).filter(|&bet| bet > 0.0));
        let moved = result.signum() * size(&entry.line.play.account.net);
        let place = largest.partition_point(|&(_, other)| other >= moved);
        if place <= MOST {
            largest.insert(place, (entry, moved));
            largest.truncate(MOST + 1);
        }
    }
    if bets.is_empty() || total.net.is_zero() {
        return Ok(Vec::new());
    }
    let middle = bets.len() / 2;
    let usual_bet = *bets.select_nth_unstable_by(middle, f64::total_cmp).1;
    largest.retain(|&(_, moved)| moved >= USUAL_BETS * usual_bet);
    // If the next hand is nearly as large, the first few are only some of many.
    let next = largest.get(MOST).map_or(0.0, |&(_, moved)| moved);
    largest.retain(|&(_, moved)| moved > 1.25 * next);
    if largest.iter().map(|(_, moved)| moved).sum::<f64>() < result.abs() / 2.0 {
        return Ok(Vec::new());
    }
    let describe = |(entry, _): (ReviewedRound, f64)| {
        let net = entry.rate.exchange(&entry.line.play.account.net);
        Ok(DecisiveHand { at: RoundReference::of(&entry.line, epochs)?, net })
    };
    largest.into_iter().map(describe).collect()
}
