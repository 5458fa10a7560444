//! What the auditor decided about a cause, and what has changed since an earlier audit.

use super::sentence;
use crate::audit::{Cause, Standing};
use crate::report::retest::ChangedSetting;
use serde_json::Value;

/// A sentence for each way in which the plan departs from the program, or tries to.
pub fn decisions(cause: &Cause) -> Vec<String> {
    let decision = &cause.decision;
    let mut lines = Vec::new();
    if let Some(before) = decision.program_severity {
        lines
            .push(format!("The auditor changed the severity from {before} to {}.", cause.severity));
    }
    if decision.standing == Standing::Accepted {
        lines.push("The auditor accepts this deviation.".into());
    }
    lines.extend(decision.reason.iter().map(|reason| sentence(&format!("reason: {reason}"))));
    lines.extend(refusal(cause).map(|refusal| sentence(&refusal)));
    lines
}

/// Why the report does not show the status that the plan gives.
pub fn refusal(cause: &Cause) -> Option<String> {
    let status = cause.decision.refused_status.as_ref()?;
    Some(match cause.decision.standing {
        Standing::Fixed => {
            format!("the plan calls it \"{status}\", but this audit tested it and did not find it")
        }
        Standing::NotRetested => {
            format!("the plan calls it \"{status}\", but this audit did not test it")
        }
        _ if status.trim().eq_ignore_ascii_case(Standing::Accepted.word()) => {
            "the plan accepts it without a reason, so it stays open".into()
        }
        _ => format!("the plan calls it \"{status}\", but this audit still finds it"),
    })
}

pub fn changed_setting(ChangedSetting { setting, before, now }: &ChangedSetting) -> String {
    let [before, now] = [before, now].map(|value| match value {
        Some(Value::String(text)) => text.clone(),
        Some(other) => other.to_string(),
        None => "not set".into(),
    });
    format!("{setting} was {before}, and is now {now}.")
}
