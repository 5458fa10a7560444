//! The wording of each finding. Most start in lower case, so that they can follow a location.

pub(super) mod account;
pub mod advice;
pub(super) mod audit;
pub(super) mod audit_opening;
pub(super) mod card_odds;
pub(super) mod causes;
pub(super) mod checks;
mod excuses;
mod hints;
pub(super) mod left_out;
mod mismatches;
pub(super) mod money;
mod payouts;
pub(super) mod probe;
pub mod questions;
mod reasons;
mod requests;
mod returns;
pub(super) mod review;
mod schemes;
pub mod settings;
pub(super) mod table;
pub(super) mod vectors;

pub(super) use excuses::at_stake;
pub(super) use hints::{encoded, likely_cause};
pub use money::sums;
pub(super) use reasons::{note, nothing_to_check, reason};
pub use requests::{OTHER_CLIENT_SEED, disobedience};
pub use returns::{claim, draw_bias, reach, unconfirmed_claim, unfairness};
pub use schemes::{found_rules, identification};

use super::rows::TestOfFinding;
use crate::fix::{Fix, UserOption};
use crate::record::SheetFaults;
use crate::text::{Invalid, counted, grouped, joined, printable, quoted, spaced};
use crate::verify::{Checked, Finding, Reason, ResolvedEpoch};
use std::fmt::Display;

#[derive(Default)]
pub struct Wording {
    pub message: String,
    pub expected: Option<String>,
    pub recorded: Option<String>,
    /// The position of a wrong card in its shoe.
    pub place: Option<usize>,
    /// What to do about it, in whole sentences.
    pub advice: Option<String>,
    pub fixes: Vec<Fix>,
    pub live: Option<TestOfFinding>,
}

fn say(message: impl Into<String>) -> Wording {
    Wording { message: message.into(), ..Wording::default() }
}

impl Wording {
    fn fix(mut self, fix: impl Into<Fix>) -> Self {
        self.fixes.push(fix.into());
        self
    }

    fn advise(self, advice: impl Into<String>) -> Self {
        Self { advice: Some(advice.into()), ..self }
    }

    fn between(self, expected: impl Display, recorded: impl Display) -> Self {
        Self { expected: Some(expected.to_string()), recorded: Some(recorded.to_string()), ..self }
    }
}

/// The seed pair and the currency of a finding, as far as it has them.
#[derive(Clone, Copy, Default)]
struct Scene<'a> {
    epoch: Option<&'a ResolvedEpoch<'a>>,
    currency: Option<&'a str>,
}

pub(super) fn finding(finding: &Finding, epoch: Option<&ResolvedEpoch>) -> Wording {
    let currency = epoch.zip(finding.record()).and_then(|(epoch, round)| epoch.currency_of(round));
    let scene = Scene { epoch, currency: currency.as_deref() };
    let mut wording = match &finding.checked {
        Checked::Passed => Wording::default(),
        Checked::Failed(mismatch) => mismatches::word(mismatch, scene),
        Checked::NotChecked(reason) => reasons::word(reason, scene),
    };
    let counter = finding.record().and_then(|round| round.noted.as_ref()?.counter_column.as_ref());
    if let (Some(heading), Checked::NotChecked(Reason::NoNonce)) = (counter, &finding.checked) {
        wording = wording.advise(format!(
            "Add each hand's nonce, or say so if the column {} has it.",
            quoted(heading)
        ));
        wording.fixes.push(Fix::from(UserOption::Column).of(heading).to("nonce"));
    }
    if let Some(number) = finding.on_box {
        wording.message = format!("on box {number}, {}", wording.message);
    }
    let times = grouped(finding.times);
    wording.message += &match finding.checked {
        _ if finding.times == 1 => String::new(),
        _ if finding.is_open_gap() => format!(
            ", and there {} {}",
            if finding.times == 2 { "is" } else { "are" },
            counted(finding.times - 1, "more gap")
        ),
        Checked::Failed(_) => {
            format!(". Hardly any hand of this seed pair matches ({times} do not)")
        }
        _ => format!(" ({times} hands in all)"),
    };
    wording
}

fn is_in_a_log(epoch: &ResolvedEpoch) -> bool {
    epoch.history.has_several_accounts()
}

/// Such as `account "ann"`. `None` unless the history has other accounts too.
pub(super) fn account_among_others(epoch: &ResolvedEpoch) -> Option<String> {
    let name = epoch.account_among_others()?;
    Some(format!("account {}", quoted(name)))
}

/// Bad input, in printable lines: one, or for a sheet one for each fault.
pub fn error(error: &anyhow::Error) -> String {
    let mut lines = vec![format!("{error:#}")];
    lines.extend(error.downcast_ref::<SheetFaults>().into_iter().flat_map(SheetFaults::lines));
    joined(lines.iter().map(|line| printable(line)), "\n  ")
}

/// What the user can do about bad input.
pub fn fixes(error: &anyhow::Error) -> Vec<Fix> {
    let own = error.downcast_ref::<Invalid>().into_iter().flat_map(|invalid| &invalid.fixes);
    let of_sheet = error.downcast_ref::<SheetFaults>().into_iter().flat_map(SheetFaults::fixes);
    // Several faults of one column have the same fix.
    let mut distinct = Vec::new();
    for fix in own.chain(of_sheet) {
        if !distinct.contains(fix) {
            distinct.push(fix.clone());
        }
    }
    distinct
}

pub fn sentence(text: &str) -> String {
    let mut letters = text.chars();
    let Some(first) = letters.next() else { return String::new() };
    let rest = letters.as_str().trim_end_matches('.');
    let stop = if rest.ends_with('?') { "" } else { "." };
    format!("{}{rest}{stop}", first.to_uppercase())
}

/// `perfect_pairs` as `Perfect pairs`.
pub fn capitalised(name: &str) -> String {
    printable(sentence(&spaced(name)).trim_end_matches('.')).into()
}

/// `a, b and c`.
pub fn listed(items: impl IntoIterator<Item = impl Display>) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} and {last}", joined(items, ", ")),
        only => only.unwrap_or_default(),
    }
}
