//! The auditor's own remarks, which the plan adds to the report. They never change a verdict.

use super::{Cause, Standing};
use crate::text::Invalid;
use crate::verdict::Severity;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A status with one of these words says that the fault is gone.
const WORDS_FOR_FIXED: [&str; 14] = [
    "addressed",
    "closed",
    "complete",
    "completed",
    "corrected",
    "done",
    "fixed",
    "mitigated",
    "pass",
    "passed",
    "patched",
    "remediated",
    "resolved",
    "solved",
];

#[derive(Debug, Clone, Default)]
pub struct Remarks {
    pub observations: Vec<Observation>,
    /// Keyed by the id that the report gives each cause of findings.
    pub on_causes: BTreeMap<String, CauseRemark>,
}

/// Something that the auditor saw, and that this program did not check.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, expecting = "[[observations]] with title and text")]
#[schemars(!default, !deny_unknown_fields)]
pub struct Observation {
    pub title: Option<String>,
    pub text: String,
    pub severity: Option<Severity>,
    pub status: Option<String>,
}

impl Observation {
    /// Only the auditor can say that an observation is settled.
    pub fn is_open(&self) -> bool {
        let is_settled = |status: &String| {
            let is_one_word = !status.trim().contains([' ', '-']);
            is_one_word && (says_fixed(status) || says_accepted(status))
        };
        !self.status.as_ref().is_some_and(is_settled)
    }
}

/// What the auditor has to say about one cause of findings.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields, expecting = "[findings.ID] with status and note")]
pub struct CauseRemark {
    pub status: Option<String>,
    pub note: Option<String>,
    pub severity: Option<Severity>,
    pub reason: Option<String>,
}

fn says_fixed(status: &str) -> bool {
    let mut words = status.split(|c: char| !c.is_alphabetic());
    words.any(|word| WORDS_FOR_FIXED.contains(&word.to_lowercase().as_str()))
}

fn says_accepted(status: &str) -> bool {
    status.trim().eq_ignore_ascii_case(Standing::Accepted.word())
}

impl CauseRemark {
    pub(super) fn validate(&self) -> Result<(), Invalid> {
        if self.severity.is_some() && self.reason().is_none() {
            invalid!("a changed severity needs its reason; add reason = \"…\"");
        }
        Ok(())
    }

    fn reason(&self) -> Option<&String> {
        self.reason.iter().chain(&self.note).find(|text| !text.trim().is_empty())
    }

    /// The cause's standing must be settled first, since the plan cannot overrule the evidence.
    pub fn apply_to(&self, cause: &mut Cause) {
        let decision = &mut cause.decision;
        cause.note.clone_from(&self.note);
        if let Some(severity) = self.severity.filter(|&severity| severity != cause.severity) {
            decision
                .program_severity
                .get_or_insert(std::mem::replace(&mut cause.severity, severity));
        }
        decision.reason.clone_from(&self.reason);
        let Some(status) = &self.status else { return };
        match decision.standing {
            Standing::Open if says_accepted(status) && self.reason().is_some() => {
                cause.set_standing(Standing::Accepted);
            }
            Standing::Open if says_accepted(status) => {
                decision.refused_status = Some(status.clone())
            }
            Standing::Open | Standing::NotRetested if says_fixed(status) => {
                decision.refused_status = Some(status.clone());
            }
            Standing::Fixed if says_fixed(status) => {}
            // The plan says that the fault remains, but this audit found it fixed.
            Standing::Fixed => decision.refused_status = Some(status.clone()),
            _ => cause.status.clone_from(status),
        }
    }
}
