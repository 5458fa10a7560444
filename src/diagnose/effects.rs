//! What an explanation by other settings does to the house edge.

use crate::analysis::{Player, Strategy};
use crate::game::{Bet, Fraction, Rounding, to_f64};
use crate::profile::{Key, Origin};
use crate::settings::{Choice, SettingChange, SettingOverrides, Table};
use crate::verify::{Mismatch, ResolvedEpoch};
use std::collections::BTreeSet;

#[derive(Debug, Clone)]
pub enum Effect {
    /// `bet` is `None` for blackjack's main bet under basic strategy.
    Edge { bet: Option<Bet>, before: f64, after: f64 },
    /// Payouts are rounded down, at a cost that depends on the stakes.
    RoundedDown { unit: Fraction },
    /// Payouts are rounded to the nearest unit, or not at all.
    RoundedEvenly,
}

pub fn of(
    changes: &[SettingChange],
    epoch: &ResolvedEpoch,
    given: &SettingOverrides,
) -> Vec<Effect> {
    let changed = changes.iter().fold(given.clone(), SettingOverrides::trying);
    let Ok(after) = changed.table_for(&epoch.details().declared()) else { return Vec::new() };
    let (mut effects, mut bets) = (Vec::new(), BTreeSet::new());
    for change in changes {
        match (change.of, &after.pays.rounding) {
            (Choice::Setting(Key::Rounding), Rounding::Down(unit)) => {
                effects.push(Effect::RoundedDown { unit: unit.clone() })
            }
            (Choice::Setting(Key::Rounding), _) => effects.push(Effect::RoundedEvenly),
            (Choice::Setting(Key::Price(bet, _)), _) => bets.extend([Some(bet)]),
            _ => bets.extend(Player::choose_bet(&after, None)),
        }
    }
    for bet in bets {
        let (before, after) = (edge(&epoch.table, bet), edge(&after, bet));
        effects.push(Effect::Edge { bet, before, after });
    }
    effects
}

/// The bet whose price would explain this payout, and what that price adds to its house edge.
pub fn cost_of_price(mismatch: &Mismatch, table: &Table) -> Option<(Bet, f64)> {
    let Mismatch::Payout { prices, .. } = mismatch else { return None };
    let SettingChange { of: Choice::Setting(key), value } = prices.first()? else { return None };
    let (bet, mut repriced) = (key.bet()?, table.clone());
    repriced.settings.set(*key, value, Origin::Given).ok()?;
    Some((bet, edge(&repriced, Some(bet)) - edge(table, Some(bet))))
}

fn edge(table: &Table, bet: Option<Bet>) -> f64 {
    let basic = Strategy::basic(&table.rules);
    1.0 - to_f64(&Player::new(table, &[bet], &basic).first_bet().rtp)
}
