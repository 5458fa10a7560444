//! Why a record does not match: other values of assumed settings, the player's own slips, and unknown schemes.

mod assumptions;
mod case;
mod identify;
mod lookalikes;
mod misreadings;
mod slips;

pub use case::command;
pub use identify::{Identification, Match, Observation, identify};
pub use slips::commitment_hints;

use crate::record::History;
use crate::table::Given;
use crate::text::joined;
use crate::verdict::Verdict;
use crate::verify::{Hint, Options, Outcome};

/// Looks for the cause of an outcome's first findings. If assumed settings explain all of its failures, they are withdrawn.
/// `arguments` are those of the command that was run, after the program's name.
pub fn diagnose<W>(
    outcome: &mut Outcome<W>,
    history: &History,
    options: &Options,
    arguments: &[String],
) -> Vec<Hint> {
    let explanation = (outcome.tally.verdict() == Verdict::Fail)
        .then(|| assumptions::explain(outcome, history, options))
        .flatten();
    let Some(changes) = explanation else { return slips::hints(outcome, options) };
    let flags: Vec<String> =
        changes.iter().flat_map(|(key, value)| Given::flag(key, value)).collect();
    let keys = joined(changes.iter().map(|(key, _)| key), " and ");
    outcome.tally.withdraw_failures(&format!(
        "it does not match as assumed, but does with {}",
        flags.join(" ")
    ));
    outcome.explained_by = Some(flags.join(" "));
    vec![Hint {
        id: "assumed-setting",
        message: format!(
            "Nobody stated {keys}, and everything matches with {}. If that is how your table works, add it.",
            flags.join(" ")
        ),
        command: Some(command(arguments.iter().chain(&flags))),
    }]
}
