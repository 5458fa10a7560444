//! The largest payouts of a history, which show whether a table really has the cap that it claims.

use crate::game::{Amount, Fraction};
use crate::record::Round;
use crate::settings::Table;
use std::collections::HashMap;

/// The largest amounts among the rounds of one currency.
#[derive(Debug, Clone, Default)]
pub struct Largest {
    pub payout: Fraction,
    pub second_payout: Fraction,
    pub profit: Fraction,
}

/// Keyed by [`currency_key`].
pub(crate) type LargestByCurrency = HashMap<Option<String>, Largest>;

/// Case and stray spaces do not make another currency.
pub fn currency_key(currency: &str) -> String {
    currency.trim().to_lowercase()
}

impl Largest {
    pub(super) fn add(&mut self, round: &Round, table: &Table) {
        let bet = round.total_bet(table);
        let by_profit = || Some(&bet + round.net.as_ref()?.amount().meant());
        let payout = round.payout.as_ref().map(Amount::meant).or_else(by_profit);
        let Some(payout) = payout.or_else(|| round.sum_of_payouts()) else { return };
        self.profit = self.profit.clone().max(&payout - &bet);
        self.second_payout =
            self.second_payout.clone().max(payout.clone().min(self.payout.clone()));
        self.payout = self.payout.clone().max(payout);
    }
}
