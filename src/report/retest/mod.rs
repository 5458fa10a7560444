//! What has become of the causes that an earlier audit found, or that the plan names.

mod evidence;
mod settings;

pub use evidence::add_needs;
pub use settings::ChangedSetting;

use super::causes;
use super::result::Report;
use super::words::audit_opening::title_of;
use super::words::causes::changed_setting;
use super::words::checks::name;
use super::words::listed;
use crate::audit::{Audited, Cause, EarlierAudit, Observation, Standing};
use crate::diagnose::Diagnosis;
use crate::verdict::{Severity, Verdict};
use crate::verify::Verified;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value};

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Changes {
    /// The earlier causes that were tested again, and are gone.
    pub fixed: Vec<Cause>,
    /// Those that were found again, and those that were not tested again. Their standing says which.
    pub open: Vec<Cause>,
    pub new: Vec<Cause>,
    /// The rules, prices and other settings that differ.
    pub settings: Vec<ChangedSetting>,
    /// The auditor's earlier observations that were open, and that this plan does not have.
    pub observations: Vec<Observation>,
    /// How many seed pairs have a server seed of the earlier audit, with another client seed.
    pub reused_seeds: u64,
}

impl Changes {
    pub fn not_retested(&self) -> impl Iterator<Item = &Cause> {
        self.open.iter().filter(|cause| cause.decision.standing == Standing::NotRetested)
    }
}

/// What this audit tested.
pub struct Retest<'a> {
    pub report: &'a Report,
    pub verified: &'a Verified<'a>,
    pub diagnosis: &'a Diagnosis,
    pub measured: &'a Audited,
    pub period: &'a Option<[String; 2]>,
    pub settings: &'a Map<String, Value>,
}

fn is_found_again(earlier: &Cause, now: &Cause) -> bool {
    // The result of an earlier release gives its causes no code.
    if earlier.code.is_empty() {
        now.names().contains(&earlier.id)
    } else {
        causes::is_same(earlier, now)
    }
}

impl Retest<'_> {
    /// `causes` are this audit's, with the plan's remarks on them.
    pub fn changes(&self, earlier: &EarlierAudit, causes: &[Cause]) -> Changes {
        let is_known = |now: &Cause| earlier.open_causes().any(|then| is_found_again(then, now));
        let (mut open, new): (Vec<_>, _) = causes.iter().cloned().partition(is_known);
        let (mut fixed, settings) = (Vec::new(), self.changed_settings(earlier));
        let is_gone = |then: &&Cause| causes.iter().all(|now| !is_found_again(then, now));
        for then in earlier.open_causes().filter(is_gone) {
            let mut gone = self.settled(then.clone(), Some(earlier));
            if gone.decision.standing != Standing::Fixed {
                open.push(gone);
                continue;
            }
            let related = settings.iter().find(|setting| setting.bears_on(&gone));
            if let Some((retest, setting)) = gone.decision.retest.as_mut().zip(related) {
                *retest = format!(
                    "The rules have changed, so the table itself may not have: {} {retest}",
                    changed_setting(setting)
                );
            }
            fixed.push(gone);
        }
        let repeated: Vec<String> = self.measured.observations.iter().map(title_of).collect();
        let dropped = earlier.open_observations().filter(|it| !repeated.contains(&title_of(it)));
        let reused_seeds = earlier.reused_seeds(&self.verified.epochs);
        Changes {
            fixed,
            open,
            new,
            settings,
            observations: dropped.cloned().collect(),
            reused_seeds,
        }
    }

    /// The cause that a plan names, though no audit at hand has it. `None` if no cause could have that id.
    pub fn named_in_plan(&self, id: &str) -> Option<Cause> {
        let source = Cause::source_of(id)?;
        let title = source.check.map_or_else(
            || format!("Live test {}", listed(&source.tests)),
            |check| name(check).into(),
        );
        let cause = Cause::new(id.into(), "", title, Severity::Low, Verdict::Pass);
        Some(self.settled(Cause { source, findings: 0, ..cause }, None))
    }

    fn settled(&self, mut cause: Cause, earlier: Option<&EarlierAudit>) -> Cause {
        let tested = self.tested(&cause, earlier);
        cause.set_standing(if tested.is_ok() { Standing::Fixed } else { Standing::NotRetested });
        cause.decision.retest = Some(tested.unwrap_or_else(|why| why));
        cause.decision.refused_status = None;
        self.measured.add_remark_to(&mut cause);
        cause
    }
}
