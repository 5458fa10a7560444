//! The auditor's own remarks, which the plan adds to the report. They never change a verdict.

use crate::verdict::Severity;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Debug, Clone, Default)]
pub struct Remarks {
    pub observations: Vec<Observation>,
    /// Keyed by the id that the report gives each cause of findings.
    pub statuses: BTreeMap<String, CauseStatus>,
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

/// What the operator has done about one cause of findings.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "[findings.ID] with status and note")]
pub struct CauseStatus {
    pub status: Option<String>,
    pub note: Option<String>,
}
