//! What the auditor adds to a report in the plan. None of it changes a verdict.

use crate::verdict::Severity;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Debug, Clone, Default)]
pub struct Remarks {
    pub observations: Vec<Observation>,
    /// By the id of a cause.
    pub standings: BTreeMap<String, CauseStatus>,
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

/// Where a cause of findings stands with the operator.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "[findings.ID] with status and note")]
pub struct CauseStatus {
    pub status: Option<String>,
    pub note: Option<String>,
}
