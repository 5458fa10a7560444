//! Compares a published return with the exact one.

use crate::game::{Fraction, fraction};
use crate::record::Percent;
use crate::verdict::Verdict;

#[derive(Debug, Clone, PartialEq)]
pub struct RtpClaim {
    pub published: Percent,
    /// The exact return less the published one, as a fraction of 1.
    pub gap: Fraction,
}

impl RtpClaim {
    pub fn new(published: Percent, exact: &Fraction) -> Self {
        Self { gap: exact - &published.0, published }
    }

    /// A claim may be up to 0.1 points too high. A claim that is too low only favours the player.
    pub fn verdict(&self) -> Verdict {
        if self.gap < fraction(-1, 1000_u16) { Verdict::Overstated } else { Verdict::Pass }
    }
}
