//! How far a payout may seem off, if its amounts were rounded or cut at their last digits.

use super::stakes::{Stake, StakedOn};
use crate::game::{Amount, Fraction, fraction, power_of_ten};
use crate::record::{Precision, RecordedMoney};

pub struct Slack {
    /// A recorded amount may be less than this below what is due, or above it.
    below: Fraction,
    above: Fraction,
}

impl Slack {
    pub fn of(precision: &Precision, money: &RecordedMoney, stakes: &[Stake]) -> Self {
        let own = &precision.payout_unit * Fraction::from(money.rows);
        let mut slack = Self { below: own.clone(), above: own };
        let is_profit = money.payout.is_none() && money.net.is_some();
        for stake in stakes {
            let price = stake.price.clone().unwrap_or_default();
            let error = &precision.stake_unit
                * match stake.on {
                    StakedOn::Hand => fraction(stake.half_bets, 2_u8),
                    StakedOn::Bet(_) | StakedOn::Unknown => Fraction::ONE,
                };
            // A true bet may be half a unit under what is written, if rounded, or a unit over, if cut.
            let gain = if is_profit { &price - Fraction::ONE } else { price.clone() };
            slack.below += &error * (&gain * fraction(1, 2_u8)).max(-gain);
            slack.above += &error * (price + Fraction::ONE);
        }
        slack
    }

    pub fn allows(&self, recorded: &Amount, due: &Fraction) -> bool {
        let over = recorded.meant() - due;
        -self.below.clone() < over && over < self.above
    }

    /// For a sum of bets, or a profit beside a payout, which cannot hide a short payout.
    pub fn allows_either_way(&self, recorded: &Amount, due: &Fraction) -> bool {
        (recorded.meant() - due).abs() < &self.above + &self.below
    }
}

/// Whether a difference is only a float's error, as when a profit is one balance less another.
/// The error grows with the balance, so it is judged against the bet. It is less than any coin's unit.
pub fn is_float_noise(recorded: &Amount, due: &Fraction, wagered: &Fraction) -> bool {
    let enlarged = (&recorded.value - due).abs() * power_of_ten(8);
    enlarged <= *wagered && enlarged < Fraction::ONE
}
