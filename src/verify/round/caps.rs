//! Whether a cap on wins can excuse a short payout.

use super::RoundTerms;
use crate::game::{Amount, Fraction};
use crate::record::RecordedMoney;
use crate::verify::Sums;

/// Whether a round that was paid only `paid` has reached a credible cap: a cap above the round's
/// stake, which no other round exceeds.
pub fn is_capped(money: &RecordedMoney, sums: &Sums, paid: &Fraction, terms: RoundTerms) -> bool {
    let (pays, epoch) = (&terms.table.pays, terms.epoch);
    let Some(cap) = money.max_win.map(Amount::meant).or(pays.max_win.clone()) else { return false };
    let rounded_cap = pays.rounding.apply(cap.clone());
    // A table may cap the profit, and return on top of it all that was bet, a double included.
    let caps_profit = paid - &sums.wagered == rounded_cap;
    let stake =
        if caps_profit && !sums.initial_bet.is_zero() { &sums.initial_bet } else { &sums.wagered };
    if rounded_cap <= *stake || *paid < rounded_cap {
        return false;
    }
    let currency = money.currency.or(epoch.details().currency.as_deref());
    let largest = epoch.history.largest(currency, terms.table);
    if caps_profit {
        return largest.profit <= cap;
    }
    let of_others = if largest.payout == *paid { largest.second_payout } else { largest.payout };
    of_others <= cap
}
