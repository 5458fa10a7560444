//! The largest payouts of a history, which show whether a table really has the cap that it claims.

use crate::game::Fraction;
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
        let Some(payout) = round.total_paid(table) else { return };
        self.profit = self.profit.clone().max(&payout - &bet);
        self.second_payout =
            self.second_payout.clone().max(payout.clone().min(self.payout.clone()));
        self.payout = self.payout.clone().max(payout);
    }
}
