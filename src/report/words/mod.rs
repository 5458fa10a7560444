//! The sentence for each thing that can be found. Most start in lower case, to follow a place.

pub(super) mod audit;
mod hints;
mod mismatches;
mod reasons;
mod returns;

pub(super) use hints::{encoded, likely_cause};
pub(super) use reasons::{idle, note, reason};
pub use returns::{claim, draw_bias, reach, unconfirmed_claim, unfairness};

use crate::text::{counted, joined};
use crate::verify::{Checked, Finding, Prepared};
use std::fmt::Display;

#[derive(Default)]
pub(super) struct Wording {
    pub message: String,
    pub expected: Option<String>,
    pub recorded: Option<String>,
    /// Of a wrong card, in its shoe.
    pub place: Option<usize>,
}

fn say(message: impl Into<String>) -> Wording {
    Wording { message: message.into(), ..Wording::default() }
}

impl Wording {
    fn between(self, expected: impl Display, recorded: impl Display) -> Self {
        Self { expected: Some(expected.to_string()), recorded: Some(recorded.to_string()), ..self }
    }
}

pub(super) fn finding(finding: &Finding, epoch: Option<&Prepared>) -> Wording {
    let (mut wording, rest) = match &finding.checked {
        Checked::Passed => (Wording::default(), ""),
        Checked::Failed(mismatch) => (
            mismatches::word(mismatch, epoch),
            "Hardly a round of this epoch matches: that goes for",
        ),
        Checked::NotChecked(reason) => (reasons::word(reason, epoch), "That goes for"),
    };
    if finding.rounds > 1 {
        wording.message += &format!(". {rest} {}", counted(finding.rounds, "round"));
    }
    wording
}

pub fn sentence(text: &str) -> String {
    let mut letters = text.chars();
    let Some(first) = letters.next() else { return String::new() };
    let rest = letters.as_str().trim_end_matches('.');
    let stop = if rest.ends_with('?') { "" } else { "." };
    format!("{}{rest}{stop}", first.to_uppercase())
}

/// `a, b and c`.
pub(super) fn listed(items: impl IntoIterator<Item = impl Display>) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} and {last}", joined(items, ", ")),
        only => only.unwrap_or_default(),
    }
}
