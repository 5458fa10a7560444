//! One try of a trial, and the helpers with which trials read answers and give an outcome.

use crate::game::blackjack::Action;
use crate::live::probe::log::TrialOutcome;
use crate::live::protocol::{Method, TableAnswer, TableRequest};
use crate::live::state::RoundState;
use crate::text::{Invalid, quoted};

pub type TrialResult = Result<TrialOutcome, Invalid>;

#[derive(Debug, Clone, Copy, Default)]
pub struct Attempt {
    /// How many tries have passed. A trial with several cases picks its case by this number.
    pub number: usize,
    pub misses: usize,
    /// How many tries were spoilt by an error of the table.
    pub errors: usize,
}

/// The round that an answer shows. `None` if the request failed, or the round cannot be read.
pub fn state_in(answer: &TableAnswer) -> Option<RoundState> {
    RoundState::read(Method::Act, &answer.clone().result(Method::Act).ok()?).ok()
}

pub fn states(answers: &[TableAnswer]) -> Vec<RoundState> {
    answers.iter().filter_map(state_in).collect()
}

pub fn actions(hand: &RoundState, actions: &[Action]) -> Result<Vec<TableRequest>, Invalid> {
    actions.iter().map(|&action| TableRequest::act(&hand.id, action)).collect()
}

pub fn failed(what: impl Into<String>) -> TrialResult {
    Ok(TrialOutcome::Failed(what.into()))
}

pub fn passed_if(was_put_to_the_test: bool) -> TrialResult {
    Ok(if was_put_to_the_test { TrialOutcome::Passed } else { TrialOutcome::Missed })
}

/// For a request that must not go through. Only a refusal shows that the table turned it down:
/// any other error may be the adapter's.
pub fn refusal(answer: TableAnswer, method: Method) -> TrialResult {
    match answer {
        TableAnswer::Refused(_) | TableAnswer::Done(_) => Ok(TrialOutcome::Passed),
        other => other.result(method).map(|_| TrialOutcome::Passed),
    }
}

/// Describes an error that exposes a stack trace, a source file or a database message.
pub fn internals(answer: &TableAnswer) -> Option<String> {
    const MARKS: [&str; 21] = [
        "traceback",
        "stack trace",
        "\n    at ",
        "panicked at",
        "goroutine ",
        "node_modules",
        ".js:",
        ".ts:",
        ".py\"",
        ".py:",
        ".java:",
        ".go:",
        ".rs:",
        ".php",
        ".rb:",
        "sqlstate",
        "sql syntax",
        "syntax error at",
        "typeerror",
        "casterror",
        "nullpointer",
    ];
    let (TableAnswer::Refused(text) | TableAnswer::Broke(text)) = answer else { return None };
    let lower = text.to_lowercase();
    let shows_internals = MARKS.iter().any(|mark| lower.contains(mark));
    shows_internals.then(|| format!("the error shows internals: {}", quoted(text)))
}
