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
    /// Its cards fit another place too, at which it could lie.
    pub has_rival: bool,
    /// Why the place is only a guess, on which nothing may be judged.
    pub doubt: Option<String>,
}

/// A round that lies nowhere stays at the place that it claims, or else at `due`. It cannot lie before `earliest`.
pub fn locate(
    table: &Table,
    record: &Round,
    shoe: &[Card],
    due: usize,
    earliest: usize,
    options: &Options,
) -> Located {
    let at = |start| Located {
        start,
        replayed: replay(table, record, Some((shoe, start))),
        has_rival: false,
        doubt: None,
    };
    if let Some(claimed) = record.position {
        let claimed = at(claimed.min(shoe.len() as u64) as usize);
        // If it fits where it is due, its position is wrong rather than its cards.
        let instead = (!claimed.replayed.fits() && !options.is_lone).then(|| at(due));
        return instead.filter(|instead| instead.replayed.fits()).unwrap_or(claimed);
    }
    let mut found = at(due);
    let (is_next, may_lie_anywhere) =
        (found.replayed.fits(), options.is_lone || options.allow_gaps);
    if is_next && !may_lie_anywhere {
        return found;
    }
    let own = replay(table, record, None);
    let may_start = |&start: &usize| own.lies_at(shoe, start, OPENING);
    if !is_next {
        if own.shown().count().max(record.length()) < LEAST_TO_SEARCH {
            let doubt = "these cards are not next in the shoe, and are too few to look for; give the position or four cards";
            return Located { doubt: may_lie_anywhere.then(|| doubt.into()), ..found };
        }
        // Of places that fit, the soonest is the likeliest. A lone round that fits none is shown where most of it does.
        let closeness = |Located { replayed, .. }: &Located| {
            (
                replayed.fits(),
                replayed.is_whole(),
                (!replayed.fits()).then_some(replayed.drawn.len()),
            )
        };
        let places = (due..shoe.len()).chain((0..due.min(shoe.len())).rev()).filter(may_start);
        let closest = places.rev().map(at).max_by_key(closeness);
        found =
            closest.filter(|closest| closest.replayed.fits() || options.is_lone).unwrap_or(found);
    }
    if may_lie_anywhere && found.replayed.fits() {
        let (start, verdict) =
            (found.start, |located: &Located| located.replayed.verdict(table, record));
        let others = (earliest..table.shoe_end().unwrap_or(due))
            .filter(may_start)
            .filter(|&other| other != start);
        let rivals: Vec<Located> = others.map(at).filter(|rival| rival.replayed.fits()).collect();
        // In an excerpt, a round lies where it is due unless a gap before it could clear it of a fault.
        let is_in_question =
            |_: &&Located| options.is_lone || !is_next || verdict(&found) == Verdict::Fail;
        let rival =
            rivals.iter().filter(is_in_question).find(|rival| verdict(rival) != verdict(&found));
        found.has_rival = !rivals.is_empty();
        found.doubt = rival.map(|Located { start: other, .. }| {
            format!(
                "these cards lie at place {start} and at place {other}, and the round ends differently; give the position, or more cards"
            )
        });
    }
    found
}
