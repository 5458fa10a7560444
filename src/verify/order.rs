//! Files have no order among them, so the rounds of one shoe that come from several are merged by where they lie.

use super::{Prepared, Replay, prepare, replay};
use crate::core::{self, SeedPair};
use crate::record::{Entry, History, Round};
use crate::table::Given;
use anyhow::Result;
use std::collections::{BTreeMap, HashMap, VecDeque};

/// No shoe holds more rounds than this, so a longer list fails in any order.
const MOST_ROUNDS: usize = 416;

pub fn put_in_order(history: &mut History, given: &Given) -> Result<()> {
    let mut tables = HashMap::new();
    for index in 0..history.epochs.len() {
        if !history.epochs[index].spans_inputs {
            continue;
        }
        let epoch = prepare(history, index, given, &mut tables)?;
        let Some(seeds) = epoch.seeds.as_ref().filter(|_| epoch.table.cut_place().is_some()) else {
            continue;
        };
        let mut rounds = epoch.epoch.rounds.clone();
        for shoe in rounds
            .chunk_by_mut(|one, next| one.nonce == next.nonce)
            .filter(|shoe| shoe.len() <= MOST_ROUNDS)
        {
            sort_shoe(&epoch, seeds, shoe)?;
        }
        history.epochs[index].rounds = rounds;
    }
    Ok(())
}

/// Each input keeps its own order. Of the rounds that could be next, the one that lies soonest is taken.
fn sort_shoe(epoch: &Prepared, seeds: &SeedPair, entries: &mut [Entry]) -> Result<()> {
    let (rounds, table) = (epoch.history.load(entries)?, &*epoch.table);
    if rounds.iter().all(|stored| stored.input == rounds[0].input)
        || rounds.iter().all(|stored| stored.round.position.is_some())
    {
        return Ok(());
    }
    let shoe = core::cards(&table.scheme, seeds, entries[0].nonce);
    let mut inputs: BTreeMap<u32, VecDeque<_>> = BTreeMap::new();
    for (&entry, stored) in entries.iter().zip(&rounds) {
        inputs.entry(stored.input).or_default().push_back((
            entry,
            &stored.round,
            replay(table, &stored.round, None),
        ));
    }
    let mut next = table.burn.end(&shoe);
    for slot in entries {
        // A round that is nowhere is taken if no other lies at the next place, so that it makes only one finding.
        let soonest = |(_, round, own): &(_, &Round, Replay)| {
            let mut places = (next..shoe.len())
                .chain(0..next)
                .filter(|&start| own.lies_at(&shoe, start, usize::MAX));
            places.find(|&start| replay(table, round, Some((&shoe, start))).fits())
        };
        let waiting =
            inputs.values_mut().filter_map(|queue| Some((soonest(queue.front()?), queue)));
        let (place, queue) = waiting
            .min_by_key(|&(place, _)| (place != Some(next), place))
            .expect("a round for each slot");
        let (entry, round, _) = queue.pop_front().expect("it has a front");
        let start = place.unwrap_or(next);
        let used = place.map_or(round.length(), |_| {
            replay(table, round, Some((&shoe, start))).cards_used(round)
        });
        (*slot, next) = (entry, next.max(start + used).min(shoe.len()));
    }
    Ok(())
}
