//! What the auditor adds to a report in the plan. None of it changes a verdict.

use crate::profile::TomlEntry;
use crate::text::{Invalid, unknown};
use crate::verdict::Severity;
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Debug, Clone, Default)]
pub struct Remarks {
    pub observations: Vec<Observation>,
    /// By the id of a cause.
    pub standings: BTreeMap<String, CauseStatus>,
}

/// Something that the auditor saw, and that this program did not check.
#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
pub struct Observation {
    pub title: Option<String>,
    pub text: String,
    pub severity: Option<Severity>,
    pub status: Option<String>,
}

/// Where a cause of findings stands with the operator.
#[derive(Debug, Clone, Default)]
pub struct CauseStatus {
    pub status: Option<String>,
    pub note: Option<String>,
}

impl Remarks {
    /// `path` is what follows `observations` in the entry's key.
    pub(super) fn read_observation(
        &mut self,
        path: &[&str],
        entry: &TomlEntry,
    ) -> Result<(), Invalid> {
        let (at, key) = match path {
            [] => {
                let of_text = |text: &String| Observation { text: text.clone(), ..<_>::default() };
                self.observations.extend(entry.values.iter().map(of_text));
                return Ok(());
            }
            [at, key] => (at.parse::<usize>().ok(), *key),
            _ => (None, ""),
        };
        if at == Some(self.observations.len()) {
            self.observations.push(Observation::default());
        }
        let Some(observation) = at.and_then(|at| self.observations.get_mut(at)) else {
            invalid!("write each observation as [[observations]] with title and text");
        };
        match key {
            "title" => observation.title = Some(entry.value()),
            "text" => observation.text = entry.values.join("\n\n"),
            "severity" => observation.severity = Some(entry.value().parse()?),
            "status" => observation.status = Some(entry.value()),
            _ => return Err(unknown("key", key, &["title", "text", "severity", "status"])),
        }
        Ok(())
    }

    /// `path` is what follows `findings` in the entry's key.
    pub(super) fn read_standing(
        &mut self,
        path: &[&str],
        entry: &TomlEntry,
    ) -> Result<(), Invalid> {
        let is_listed = path.first().is_some_and(|at| at.parse::<usize>().is_ok());
        match path {
            [] if entry.values.is_empty() => {}
            [id @ .., key] if !id.is_empty() && !is_listed => {
                let standing = self.standings.entry(id.join(".")).or_default();
                match *key {
                    "status" => standing.status = Some(entry.value()),
                    "note" => standing.note = Some(entry.value()),
                    _ => return Err(unknown("key", key, &["status", "note"])),
                }
            }
            _ => invalid!("write [findings.ID] with status and note, by the id in the report"),
        }
        Ok(())
    }
}
