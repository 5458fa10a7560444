//! Shoes may use either side of the cut card, and lists either direction, but must be consistent.

use crate::profile::CutBoundary;
use crate::record::{Direction, RoundIndex};
use crate::verdict::Check;
use crate::verify::search::Convention;
use crate::verify::{Mismatch, ResolvedEpoch, Tally};
use anyhow::Result;
use std::collections::BTreeMap;

/// A shoe that passes under only one convention. `round` is its last round.
#[derive(Debug, Clone, Copy)]
pub struct Vote {
    pub need: Convention,
    pub epoch: usize,
    pub round: RoundIndex,
}

/// Where shoes disagree, those in the minority are at fault.
pub fn settle(votes: Vec<Vote>, epochs: &[ResolvedEpoch], tally: &mut Tally) -> Result<()> {
    // The cut card is one question for the whole input, and each list of each epoch another.
    let mut questions: BTreeMap<Option<(usize, u32)>, [Vec<Vote>; 2]> = BTreeMap::new();
    for vote in votes {
        let (question, is_usual) = match vote.need {
            Convention::CutSide(side) => (None, side == CutBoundary::Past),
            Convention::Direction { list, direction } => {
                (Some((vote.epoch, list)), direction == Direction::OldestFirst)
            }
        };
        questions.entry(question).or_default()[usize::from(!is_usual)].push(vote);
    }
    for (question, [usual, other]) in questions {
        let (majority, minority) =
            if other.len() > usual.len() { (other, usual) } else { (usual, other) };
        if question.is_none() {
            tally.pass_many(Check::CutCard, majority.len() as u64);
        }
        for vote in minority {
            let epoch = &epochs[vote.epoch];
            let cut = epoch.table.cut_place().unwrap_or_default();
            let (check, mismatch) = match vote.need {
                Convention::CutSide(side) => (Check::CutCard, Mismatch::OtherCutSide { side, cut }),
                Convention::Direction { .. } => (Check::Position, Mismatch::AgainstItsList),
            };
            let stored = epoch.history.round(vote.round)?;
            tally.record(check, mismatch, || epoch.at_round(&stored));
        }
    }
    Ok(())
}
