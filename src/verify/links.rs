//! The order of seeds: by their commitments, by their numbers and by their places in files.

use super::Prepared;
use crate::core::Commitment;
use crate::record::{Announced, Mention};
use std::collections::{BTreeMap, HashMap, HashSet};

/// A server seed, by the index of the first epoch that has it. Games and client seeds may share one.
pub type Seed = usize;

/// A seed's place on a chain.
#[derive(Clone, Copy)]
struct Place {
    head: Seed,
    step: usize,
}

pub struct Links<'a> {
    epochs: &'a [Prepared<'a>],
    seeds: HashMap<&'a Commitment, Seed>,
    /// For each seed, the first of its epochs that gives a next commitment.
    promisers: Vec<Option<&'a Prepared<'a>>>,
    places: Vec<Option<Place>>,
}

impl<'a> Links<'a> {
    pub fn new(epochs: &'a [Prepared<'a>]) -> Self {
        let seeds = epochs
            .iter()
            .rev()
            .filter_map(|epoch| Some((epoch.commitment.as_ref()?, epoch.index)))
            .collect();
        let mut links = Self {
            epochs,
            seeds,
            promisers: vec![None; epochs.len()],
            places: vec![None; epochs.len()],
        };
        for epoch in epochs.iter().filter(|epoch| epoch.epoch.header.next_commitment.is_some()) {
            let seed = links.seed_of(epoch);
            links.promisers[seed].get_or_insert(epoch);
        }
        let mut is_promised = vec![false; epochs.len()];
        links.seeds().filter_map(|seed| links.next(seed)).for_each(|next| is_promised[next] = true);
        // What is left after the seeds that nothing commits to lies on circles.
        let heads: Vec<Seed> =
            links.seeds().filter(|&seed| !is_promised[seed]).chain(links.seeds()).collect();
        for head in heads {
            let (mut at, mut step) = (Some(head), 0);
            while let Some(seed) = at.filter(|&seed| links.places[seed].is_none()) {
                links.places[seed] = Some(Place { head, step });
                (at, step) = (links.next(seed), step + 1);
            }
        }
        links
    }

    pub fn seeds(&self) -> impl Iterator<Item = Seed> {
        self.epochs
            .iter()
            .filter(|epoch| self.seed_of(epoch) == epoch.index)
            .map(|epoch| epoch.index)
    }

    pub fn seed_of(&self, epoch: &Prepared) -> Seed {
        epoch.commitment.as_ref().map_or(epoch.index, |commitment| self.seeds[commitment])
    }

    pub fn find(&self, commitment: &Commitment) -> Option<Seed> {
        self.seeds.get(commitment).copied()
    }

    /// The epoch that speaks for a seed.
    pub fn epoch(&self, seed: Seed) -> &'a Prepared<'a> {
        self.promisers[seed].unwrap_or(&self.epochs[seed])
    }

    pub fn promise(&self, seed: Seed) -> Option<&'a Commitment> {
        self.epoch(seed).epoch.header.next_commitment.as_ref()
    }

    pub fn next(&self, seed: Seed) -> Option<Seed> {
        self.find(self.promise(seed)?)
    }

    /// Whether `later` is this seed or further along its chain. Of two seeds that commit to one, only one is on its chain.
    pub fn leads(&self, seed: Seed, later: Seed) -> bool {
        self.places[seed]
            .zip(self.places[later])
            .is_some_and(|(one, other)| one.head == other.head && one.step <= other.step)
    }
}

/// Why one seed should come before another.
#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    Numbered,
    Neighbours,
}

/// Each numbered seed, by its capture and number. Numbers that two histories both use say nothing about order.
fn numbered<'a>(
    epochs: &'a [Prepared],
    links: &Links,
) -> HashMap<(Option<&'a Announced>, u64), Option<Seed>> {
    let mut numbered = HashMap::new();
    for epoch in epochs {
        let (header, seed) = (&epoch.epoch.header, links.seed_of(epoch));
        let Some(number) = header.epoch else { continue };
        numbered
            .entry((header.announced.as_deref(), number))
            .or_insert(Some(seed))
            .take_if(|other| *other != seed);
    }
    numbered
}

/// The pairs of seeds of which the first should commit to the second.
pub fn successors(
    epochs: &[Prepared],
    mentions: &[Mention],
    links: &Links,
) -> BTreeMap<(Seed, Seed), Order> {
    let numbered = numbered(epochs, links);
    let next_number = |(&(capture, number), &seed): (&(_, u64), &Option<Seed>)| {
        seed.zip(*numbered.get(&(capture, number.checked_add(1)?))?)
            .filter(|(seed, next)| seed != next)
    };
    let mut pairs: BTreeMap<_, _> =
        numbered.iter().filter_map(next_number).map(|pair| (pair, Order::Numbered)).collect();
    let by_number: HashSet<Seed> = pairs.keys().map(|&(seed, _)| seed).collect();
    for seeds in listings(epochs, mentions, links) {
        let neighbours = seeds.windows(2).filter(|pair| !by_number.contains(&pair[0]));
        pairs.extend(neighbours.map(|pair| ((pair[0], pair[1]), Order::Neighbours)));
    }
    pairs
}

/// The seeds of each file, in the order in which it first names them.
fn listings(
    epochs: &[Prepared],
    mentions: &[Mention],
    links: &Links,
) -> impl Iterator<Item = Vec<Seed>> {
    mentions.chunk_by(|one, next| one.part == next.part).map(|part| {
        let mut named = HashSet::new();
        part.iter()
            .map(|mention| links.seed_of(&epochs[mention.epoch]))
            .filter(|&seed| named.insert(seed))
            .collect()
    })
}

/// The seeds that commit to one that came before them: on their chain, by number, in a file, or as a retired seed.
pub fn used_again(epochs: &[Prepared], mentions: &[Mention], links: &Links) -> HashSet<Seed> {
    let number = |seed| {
        let header = &links.epoch(seed).epoch.header;
        header.epoch.map(|number| (&header.announced, number))
    };
    let by_number = |seed, next| {
        number(seed)
            .zip(number(next))
            .filter(|(one, other)| one.0 == other.0)
            .map(|(one, other)| other.1 < one.1)
    };
    let is_earlier = |seed, next| links.leads(next, seed) || by_number(seed, next) == Some(true);
    let mut found: HashSet<Seed> = links
        .seeds()
        .filter(|&seed| links.next(seed).is_some_and(|next| is_earlier(seed, next)))
        .collect();
    for seeds in listings(epochs, mentions, links) {
        let mut above = HashSet::new();
        let is_above = |&seed: &Seed| {
            above.insert(seed);
            links
                .next(seed)
                .is_some_and(|next| above.contains(&next) && by_number(seed, next).is_none())
        };
        found.extend(seeds.into_iter().filter(is_above));
    }
    let retired_before: HashMap<Commitment, Seed> =
        epochs.iter().filter_map(|epoch| Some((retired(epoch)?, links.seed_of(epoch)))).collect();
    let is_retired = |&seed: &Seed| {
        let retired_at = links.promise(seed).and_then(|promise| retired_before.get(promise));
        retired_at.is_some_and(|&at| links.leads(at, seed))
    };
    found.extend(links.seeds().filter(is_retired));
    found
}

pub fn retired(epoch: &Prepared) -> Option<Commitment> {
    let previous = epoch.epoch.header.previous.as_ref()?;
    previous
        .commitment
        .clone()
        .or_else(|| epoch.table.commitment(previous.server_seed.as_ref()?).ok())
}
