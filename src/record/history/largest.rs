//! The largest payouts of a history, which show whether a table really has the cap that it claims.

use crate::game::{Amount, Fraction};
use crate::record::{History, Round};
use crate::settings::Table;
use std::collections::HashMap;

/// Among the rounds of one currency.
#[derive(Debug, Clone, Default)]
pub struct Largest {
    pub payout: Fraction,
    pub second_payout: Fraction,
    pub profit: Fraction,
}

/// By [`wallet_of`].
pub(crate) type LargestByCurrency = HashMap<Option<String>, Largest>;

/// Case and stray spaces do not make another currency.
fn wallet_of(currency: &str) -> String {
    currency.trim().to_lowercase()
}

impl Largest {
    fn add(&mut self, round: &Round, table: &Table) {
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

impl History {
    /// Few histories have a capped round, so the rounds are read only on the first call.
    pub fn largest(&self, currency: Option<&str>, table: &Table) -> Largest {
        let all = self.largest.get_or_init(|| {
            let mut all = LargestByCurrency::new();
            for epoch in &self.epochs {
                // A round that cannot be read back stops the check itself.
                for stored in self.rounds(&epoch.rounds).flatten() {
                    let name =
                        stored.round.currency.as_ref().or(epoch.header.rest.currency.as_ref());
                    let largest = all.entry(name.map(|name| wallet_of(name))).or_default();
                    largest.add(&stored.round, table);
                }
            }
            all
        });
        all.get(&currency.map(wallet_of)).cloned().unwrap_or_default()
    }
}
