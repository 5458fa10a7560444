//! Reads a balance, with patience for a wallet that is credited a moment after the answer.

use super::pace::Pace;
use crate::game::{Fraction, Printed};
use crate::text::Invalid;
use std::time::{Duration, Instant};

const PAUSES: [Duration; 3] =
    [Duration::from_millis(50), Duration::from_millis(250), Duration::from_millis(700)];
/// After so many waits in vain, the wallet is wrong and not late.
const MOST_FAILED_WAITS: u8 = 2;

#[derive(Debug, Clone, Copy, Default)]
pub struct BalancePoller {
    failed_waits: u8,
}

impl BalancePoller {
    /// The balance, once it follows from `before` and `net`, or else as it stays.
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
