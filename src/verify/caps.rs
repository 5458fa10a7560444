//! Whether a cap on wins can excuse a short payout.

use super::round::Terms;
use crate::game::{Amount, Fraction};
use crate::record::Money;

/// Whether a round that staked `wagered` and was paid only `paid` has reached a credible cap: one
/// that is above its stake, and that no other round exceeds.
pub fn is_capped(money: &Money, wagered: &Fraction, paid: &Fraction, terms: Terms) -> bool {
    let (pays, epoch) = (&terms.table.pays, terms.epoch);
    let Some(cap) = money.max_win.map(Amount::meant).or(pays.max_win.clone()) else { return false };
    let rounded_cap = pays.rounding.apply(cap.clone());
    if rounded_cap <= *wagered || *paid < rounded_cap {
        return false;
    }
    let currency = money.currency.or(epoch.epoch.header.rest.currency.as_deref());
    let largest = epoch.history.largest(currency, terms.table);
    // A table may cap the profit, and return the stake on top of it.
    if paid - wagered == rounded_cap {
        return largest.profit <= cap;
    }
    let of_others = if largest.payout == *paid { largest.second_payout } else { largest.payout };
    of_others <= cap
}
