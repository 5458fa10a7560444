//! The only code that knows that a record can have several interpretations: the order of its split
//! hands, whether they were boxes, its position in the shoe, and the order of its files.
//!
//! A record fails only if no interpretation passes, and passes only if all that fit its cards do.

mod blame;
mod boxes;
mod graph;
mod interpretations;
mod places;
mod unmentioned;

pub use interpretations::{best_results, draw_order, judge_round, leave_open};
pub use places::{Chain, Convention, PlacedRound, RecordedShoe, ShoeLayout};

use super::{Checked, Reason};
use graph::OverBudget;

/// Places and checks the rounds of a shoe that serves several rounds.
pub fn judge_shoe(shoe: &RecordedShoe) -> ShoeLayout {
    match graph::search(shoe) {
        Ok(Some(layout)) => layout,
        Ok(None) => blame::explain(shoe),
        Err(OverBudget) => without_places(shoe, Reason::OverBudget),
    }
}

/// Checks only what needs no shoe.
pub fn without_places(shoe: &RecordedShoe, reason: Reason) -> ShoeLayout {
    let mut placed = Vec::new();
    for (round, evidence) in shoe.rounds.iter().enumerate() {
        let result = judge_round(evidence, Err(reason.clone()), shoe.terms);
        placed.push(PlacedRound { round, position: reason.clone().into(), result });
    }
    ShoeLayout { placed, cut: Checked::NotChecked(reason), cut_round: 0, needs: Vec::new() }
}
