//! How a vector differs from this program.

use super::Scene;
use super::{Wording, mismatches, reasons, say};
use crate::text::joined;
use crate::vectors::VectorProblem;

pub fn word(problem: &VectorProblem) -> Wording {
    match problem {
        VectorProblem::Mismatch(mismatch) => mismatches::word(mismatch, Scene::default()),
        VectorProblem::NotChecked(reason) => reasons::word(reason, Scene::default()),
        VectorProblem::NoVectors => say("the list holds no vectors"),
        VectorProblem::NothingToCompare => say("the vector gives nothing to compare"),
        VectorProblem::Card { place, given, dealt } => {
            let dealt = dealt.map_or("no card".into(), |card| card.to_string());
            let message =
                format!("place {place} is {given} in the vector, but the seeds give {dealt}");
            Wording { place: Some(*place), ..say(message).between(dealt, given) }
        }
        VectorProblem::Digest { counter, made, given } => {
            say(format!("the digest of counter {counter} differs")).between(made, given)
        }
        VectorProblem::Draw { at, made, given } => {
            say(format!("draw {at} differs")).between(made, given)
        }
        VectorProblem::Offers { at, given, legal } => {
            let [given, legal] = [given, legal].map(|actions| joined(actions.iter(), ", "));
            say(format!("decision {at} offers {given} in the vector, but {legal} by the rules"))
                .between(legal, given)
        }
        VectorProblem::Cut { field, given, due: Some(due) } => {
            say(format!("{field} is {given} in the vector, but {due} by the rules"))
                .between(due, given)
        }
        VectorProblem::Cut { field, due: None, .. } => {
            say(format!("the vector gives {field}, but the table has no cut card"))
        }
        VectorProblem::DealerStops => {
            say("the dealer has one card, but the rules call for a second")
        }
        VectorProblem::OtherDecisions => say("the rules ask for other decisions than the vector's"),
        VectorProblem::Verdict { expected, on, found } => {
            let on = on.map(|check| format!(" on {check}")).unwrap_or_default();
            say(format!("the record should give {expected}{on}, but gives {found}"))
                .between(found, expected)
        }
    }
}
