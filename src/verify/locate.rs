//! Looks for a round in a shoe of many.

use super::{Options, Replay, replay};
use crate::core::Card;
use crate::record::Round;
use crate::table::Table;
use crate::verdict::Verdict;

/// Fewer cards than this would be found somewhere in a shoe by chance.
const LEAST_TO_SEARCH: usize = 4;
/// How many cards must match before a place is worth a replay.
const OPENING: usize = 3;

pub struct Located {
    pub start: usize,
    pub replayed: Replay,
    /// Why the place is only a guess, on which nothing may be judged.
    pub doubt: Option<String>,
}

/// A round that lies nowhere stays at the place that it claims, or else at `due`.
pub fn locate(table: &Table, record: &Round, shoe: &[Card], due: usize, options: &Options) -> Located {
    let at = |start| Located { start, replayed: replay(table, record, Some((shoe, start))), doubt: None };
    if let Some(claimed) = record.position {
        let claimed = at(claimed.min(shoe.len() as u64) as usize);
        // If it fits where it is due, its position is wrong rather than its cards.
        let instead = (!claimed.replayed.fits() && !options.is_lone).then(|| at(due));
        return instead.filter(|instead| instead.replayed.fits()).unwrap_or(claimed);
    }
    let mut found = at(due);
    // Where a round is due is where it lies, unless a gap before it could clear it of a fault.
    let may_be_cleared = |replayed: &Replay| options.allow_gaps && replayed.verdict(table, record) == Verdict::Fail;
    if found.replayed.fits() && !options.is_lone && !may_be_cleared(&found.replayed) {
        return found;
    }
    let (own, may_lie_anywhere) = (replay(table, record, None), options.is_lone || options.allow_gaps);
    let may_start = |&start: &usize| own.lies_at(shoe, start, OPENING);
    if !found.replayed.fits() {
        if own.shown().count().max(record.length()) < LEAST_TO_SEARCH {
            let doubt =
                "these cards are not next in the shoe, and are too few to look for; give the position or four cards";
            return Located { doubt: may_lie_anywhere.then(|| doubt.into()), ..found };
        }
        // Of places that fit, the soonest is the likeliest. A lone round that fits none is shown where most of it does.
        let closeness = |Located { replayed, .. }: &Located| {
            (replayed.fits(), replayed.is_whole(), (!replayed.fits()).then_some(replayed.drawn.len()))
        };
        let places = (due..shoe.len()).chain((0..due).rev()).filter(may_start);
        let closest = places.rev().map(at).max_by_key(closeness);
        found = closest.filter(|closest| closest.replayed.fits() || options.is_lone).unwrap_or(found);
    }
    if may_lie_anywhere && found.replayed.fits() {
        let (start, verdict) = (found.start, found.replayed.verdict(table, record));
        let mut rivals = (due..table.shoe_end().unwrap_or(due)).filter(may_start).map(at);
        let rival = rivals.find(|rival| rival.replayed.fits() && rival.replayed.verdict(table, record) != verdict);
        found.doubt = rival.map(|Located { start: other, .. }| {
            format!(
                "these cards lie at place {start} and at place {other}, and the round ends differently; give the position, or more cards"
            )
        });
    }
    found
}
