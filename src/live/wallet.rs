//! Polls a balance, since a wallet may be credited a moment after the table answers.

use super::pace::Pace;
use crate::game::{Fraction, Printed};
use crate::text::Invalid;
use std::time::{Duration, Instant};

const PAUSES: [Duration; 3] =
    [Duration::from_millis(50), Duration::from_millis(250), Duration::from_millis(700)];
/// After this many failed waits the wallet is taken to be wrong, not late, and polling stops.
const MOST_FAILED_WAITS: u8 = 2;

#[derive(Debug, Clone, Copy, Default)]
pub struct BalancePoller {
    failed_waits: u8,
}

impl BalancePoller {
    /// Returns the balance once it equals `before` plus `net`, or else the last balance read.
    pub fn balance(
        &mut self,
        before: &Printed,
        net: &Fraction,
        pace: Pace,
        mut read: impl FnMut() -> Result<Printed, Invalid>,
    ) -> Result<Printed, Invalid> {
        let mut balance = read()?;
        if self.failed_waits >= MOST_FAILED_WAITS {
            return Ok(balance);
        }
        for pause in PAUSES {
            if balance.follows_from(before, net) {
                return Ok(balance);
            }
            pace.sleep_until(Instant::now() + pause)?;
            balance = read()?;
        }
        self.failed_waits += u8::from(!balance.follows_from(before, net));
        Ok(balance)
    }
}
