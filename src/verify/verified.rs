//! A finished verification. The layers above can read it, but cannot make one or turn it into a pass.

use super::{AtStake, Checked, Finding, Reason, ResolvedEpoch, Tally};
use crate::record::History;

pub struct Verified<'a> {
    pub history: &'a History,
    pub epochs: Vec<ResolvedEpoch<'a>>,
    pub(super) tally: Tally,
}

impl Verified<'_> {
    pub fn tally(&self) -> &Tally {
        &self.tally
    }

    pub fn into_tally(self) -> Tally {
        self.tally
    }

    /// Turns failures into `incomplete`, once other values of assumed settings explain them all.
    pub fn doubting_assumptions(mut self) -> Self {
        if let Some(first) = self.tally.withdraw_failures(Reason::OtherSettingsFit)
            && let Checked::Failed(mismatch) = first.checked
        {
            let doubt = Finding::new(first.check, Reason::RestsOnAssumption(mismatch), first.at);
            self.tally.findings.put_first(Finding { at_stake: first.at_stake, ..doubt });
        }
        self
    }

    /// Records how much money depends on the unusual settings that a record declares.
    pub fn with_unusual_settings_at(mut self, at_stake: AtStake) -> Self {
        if let Some(finding) = self.tally.findings.first_mut(Checked::is_unusual_settings) {
            finding.at_stake = at_stake;
        }
        self
    }
}
