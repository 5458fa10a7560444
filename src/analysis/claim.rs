//! A published return against the exact one.

use crate::game::{Fraction, fraction, to_f64};
use crate::profile::{Origin, Scope};
use crate::record::Percent;
use crate::table::Table;
use crate::verdict::Verdict;

pub struct RtpClaim {
    pub published: Percent,
    /// The exact return less the published one, as a fraction of 1.
    pub gap: Fraction,
}

impl RtpClaim {
    pub fn new(published: Percent, exact: &Fraction) -> Self {
        Self { gap: exact - &published.0, published }
    }

    /// A claim may be up to 0.1 points too high. One that is too low only favours the player.
    pub fn verdict(&self) -> Verdict {
        if self.gap < fraction(-1, 1000_u16) { Verdict::Overstated } else { Verdict::Pass }
    }

    /// To follow the description, where the exact return may not be the real table's.
    pub fn caveat(&self, table: &Table) -> &'static str {
        let is_guessed = table
            .all()
            .any(|setting| setting.origin == Origin::Assumed && setting.scope != Scope::Protocol);
        if is_guessed && self.verdict() == Verdict::Overstated {
            ", if the assumed settings are the table's; --decks and --rule correct them"
        } else {
            ""
        }
    }

    pub fn describe(&self) -> String {
        let points = 100.0 * to_f64(&self.gap);
        let judgement = match self.verdict() {
            Verdict::Overstated => "more than the 0.1 allowed",
            _ if points < 0.0 => "within the 0.1 allowed",
            _ => "which favours the player",
        };
        let side = if points < 0.0 { "above" } else { "below" };
        format!(
            "the published {} is {:.6} points {side} the exact return, {judgement}",
            self.published,
            points.abs()
        )
    }
}
