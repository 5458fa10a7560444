//! The order of seeds: by their commitments, by their numbers and by their places in files.

use crate::core::Commitment;
use crate::game::Game;
use crate::record::{Announced, Direction, History, Mention};
use crate::verify::ResolvedEpoch;
use anyhow::Result;
use std::collections::{BTreeMap, HashMap, HashSet};

/// A server seed, as the place of its first epoch among those of its account. Several games or
/// client seeds may share it.
pub type Seed = usize;

/// A seed's place on a chain.
#[derive(Clone, Copy)]
struct Place {
    head: Seed,
    step: usize,
}

/// The links among the seeds of one account.
pub struct Links<'a> {
    epochs: &'a [ResolvedEpoch<'a>],
    /// Indexed by epoch.
    seed_of: Vec<Seed>,
    /// For each seed, the first of its epochs that gives a next commitment.
    promisers: Vec<Option<&'a ResolvedEpoch<'a>>>,
    /// For each seed, the one that it commits to, if the account has that.
    next: Vec<Option<Seed>>,
    places: Vec<Option<Place>>,
}

/// Whether any record commits to a next seed.
pub fn are_given(epochs: &[ResolvedEpoch]) -> bool {
    epochs.iter().any(|epoch| {
        let before = epoch.details().previous.as_ref();
        epoch.next_commitment().is_some()
            || before.is_some_and(|seed| seed.next_commitment.is_some())
    })
}

impl<'a> Links<'a> {
    pub fn new(epochs: &'a [ResolvedEpoch<'a>]) -> Self {
        let mut seeds = HashMap::with_capacity(epochs.len());
        let seed_of = |(at, epoch): (usize, &ResolvedEpoch)| {
            epoch.commitment().map_or(at, |commitment| *seeds.entry(commitment).or_insert(at))
        };
        let mut links = Self {
            epochs,
            seed_of: epochs.iter().enumerate().map(seed_of).collect(),
            promisers: vec![None; epochs.len()],
            next: vec![None; epochs.len()],
            places: vec![None; epochs.len()],
        };
        for epoch in epochs {
            let seed = links.seed_of(epoch);
            if let Some(promise) =
                epoch.next_commitment().filter(|_| links.promisers[seed].is_none())
            {
                (links.promisers[seed], links.next[seed]) =
                    (Some(epoch), seeds.get(&promise).copied());
            }
        }
        drop(seeds);
        let mut is_promised = vec![false; epochs.len()];
        for next in links.seeds().filter_map(|seed| links.next(seed)) {
            is_promised[next] = true;
        }
        // Chains start at seeds that nothing commits to. Any seeds left over are on cycles.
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
        (0..self.epochs.len()).filter(|&index| self.seed_of[index] == index)
    }

    /// How many chains of this game go on after a seed of another chain has come between. Only the
    /// seeds of several players are listed so.
    pub fn interleaved_chains(&self, listing: &[Seed], game: Game) -> usize {
        let of_game = listing.iter().filter(|&&seed| self.epoch(seed).table.game == game);
        let mut heads: Vec<Seed> =
            of_game.filter_map(|&seed| Some(self.places[seed]?.head)).collect();
        heads.dedup();
        heads.sort_unstable();
        heads.chunk_by(Seed::eq).filter(|visits| visits.len() > 1).count()
    }

    /// The seed's capture, and its number there.
    fn number(&self, seed: Seed) -> Option<(Option<&'a Announced>, u64)> {
        let header = &self.epoch(seed).epoch.header;
        Some((header.rest.announced.as_deref(), header.number()?))
    }

    /// Whether `later` has the higher number. `None` unless one capture numbers both.
    fn is_numbered_before(&self, seed: Seed, later: Seed) -> Option<bool> {
        let ((capture, number), (later_capture, later_number)) =
            (self.number(seed)?, self.number(later)?);
        (capture == later_capture).then_some(number < later_number)
    }

    pub fn seed_of(&self, epoch: &ResolvedEpoch) -> Seed {
        self.seed_of[epoch.index - self.epochs[0].index]
    }

    /// The epoch that represents a seed: the first with a next commitment, or else the first.
    pub fn epoch(&self, seed: Seed) -> &'a ResolvedEpoch<'a> {
        self.promisers[seed].unwrap_or(&self.epochs[seed])
    }

    pub fn promise(&self, seed: Seed) -> Option<Commitment> {
        self.epoch(seed).next_commitment()
    }

    pub fn next(&self, seed: Seed) -> Option<Seed> {
        self.next[seed]
    }

    /// Whether `later` is this seed or further along its chain. If two seeds commit to the same
    /// seed, only one of the two is on that seed's chain.
    pub fn leads(&self, seed: Seed, later: Seed) -> bool {
        let places = self.places[seed].zip(self.places[later]);
        places.is_some_and(|(one, other)| one.head == other.head && one.step <= other.step)
    }
}

/// Why one seed should come before another.
#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    Numbered,
    Neighbours,
}

/// Each numbered seed, by its capture and number. Numbers that two histories both use say nothing
/// about order.
fn numbered<'a>(
    epochs: &'a [ResolvedEpoch],
    links: &Links,
) -> HashMap<(Option<&'a Announced>, u64), Option<Seed>> {
    let mut numbered = HashMap::new();
    for epoch in epochs {
        let (header, seed) = (&epoch.epoch.header, links.seed_of(epoch));
        let Some(number) = header.number() else { continue };
        let key = (header.rest.announced.as_deref(), number);
        numbered.entry(key).or_insert(Some(seed)).take_if(|other| *other != seed);
    }
    numbered
}

/// The pairs of seeds of which the first should commit to the second.
pub fn successors(
    epochs: &[ResolvedEpoch],
    listings: &[Vec<Seed>],
    links: &Links,
) -> BTreeMap<(Seed, Seed), Order> {
    let numbered = numbered(epochs, links);
    let mut pairs = BTreeMap::new();
    for (&(capture, number), &seed) in &numbered {
        let next = number.checked_add(1).and_then(|next| *numbered.get(&(capture, next))?);
        if let (Some(seed), Some(next)) = (seed, next)
            && seed != next
        {
            pairs.insert((seed, next), Order::Numbered);
        }
    }
    let by_number: HashSet<Seed> = pairs.keys().map(|&(seed, _)| seed).collect();
    for pair in listings.iter().flat_map(|seeds| seeds.windows(2)) {
        if !by_number.contains(&pair[0]) {
            pairs.insert((pair[0], pair[1]), Order::Neighbours);
        }
    }
    pairs
}

/// The seeds of each file, oldest first.
pub fn listings(
    epochs: &[ResolvedEpoch],
    history: &History,
    links: &Links,
) -> Result<Vec<Vec<Seed>>> {
    let (mut listings, has_links, first) = (Vec::new(), are_given(epochs), epochs[0].index);
    let start_of =
        |index| history.mentions.partition_point(|it: &Mention| (it.epoch as usize) < index);
    let mentions = &history.mentions[start_of(first)..start_of(first + epochs.len())];
    for part in mentions.chunk_by(|one, next| one.part == next.part) {
        let mut named = HashSet::new();
        let seeds =
            part.iter().map(|mention| links.seed_of(&epochs[mention.epoch as usize - first]));
        let mut seeds: Vec<Seed> = seeds.filter(|&seed| named.insert(seed)).collect();
        if are_all_numbered(&seeds, links) {
            seeds.sort_by_key(|&seed| links.number(seed).map(|(_, number)| number));
        } else if has_links && direction(&seeds, history, links)? == Direction::NewestFirst {
            seeds.reverse();
        }
        listings.push(seeds);
    }
    Ok(listings)
}

/// Whether one capture gives each seed a distinct number.
fn are_all_numbered(seeds: &[Seed], links: &Links) -> bool {
    let numbers: HashSet<_> = seeds.iter().filter_map(|&seed| links.number(seed)).collect();
    let captures: HashSet<_> = numbers.iter().map(|&(capture, _)| capture).collect();
    numbers.len() == seeds.len() && captures.len() == 1
}

/// Decided by the list's numbers, or else its times, or else the direction in which more links
/// match.
fn direction(seeds: &[Seed], history: &History, links: &Links) -> Result<Direction> {
    let numbered: Vec<Seed> =
        seeds.iter().copied().filter(|&seed| links.number(seed).is_some()).collect();
    let has_pair = |is_before: &dyn Fn(Seed, Seed) -> bool| {
        numbered.windows(2).any(|pair| is_before(pair[0], pair[1]))
    };
    let rises = has_pair(&|one, next| links.is_numbered_before(one, next) == Some(true));
    let falls = has_pair(&|one, next| links.is_numbered_before(next, one) == Some(true));
    if let &[only] = Direction::allowed_if(rises, falls) {
        return Ok(only);
    }
    let mut times = Vec::new();
    for &seed in seeds {
        let epoch = links.epoch(seed).epoch;
        let of_first_round = match epoch.rounds.first() {
            Some(&entry) => history.round(entry)?.round.time,
            None => None,
        };
        times.extend(epoch.header.time().or(of_first_round));
    }
    if let &[only] = Direction::allowed_by(&times) {
        return Ok(only);
    }
    let forward = seeds.windows(2).filter(|pair| links.leads(pair[0], pair[1])).count();
    let backward = seeds.windows(2).filter(|pair| links.leads(pair[1], pair[0])).count();
    Ok(if backward > forward { Direction::NewestFirst } else { Direction::OldestFirst })
}

/// The seeds that commit to one that came before them: on their chain, by number, in a file, or as
/// a retired seed.
pub fn used_again(
    epochs: &[ResolvedEpoch],
    listings: &[Vec<Seed>],
    links: &Links,
) -> HashSet<Seed> {
    let retired_before: HashMap<Commitment, Seed> =
        epochs.iter().filter_map(|epoch| Some((retired(epoch)?, links.seed_of(epoch)))).collect();
    let mut found = HashSet::new();
    for seed in links.seeds() {
        let is_earlier =
            |next| links.leads(next, seed) || links.is_numbered_before(next, seed) == Some(true);
        let retired_at = links.promise(seed).and_then(|promise| retired_before.get(&promise));
        if links.next(seed).is_some_and(is_earlier)
            || retired_at.is_some_and(|&at| links.leads(at, seed))
        {
            found.insert(seed);
        }
    }
    for seeds in listings {
        let mut above = HashSet::new();
        for &seed in seeds {
            above.insert(seed);
            if let Some(next) = links.next(seed)
                && above.contains(&next)
                && links.is_numbered_before(next, seed).is_none()
            {
                found.insert(seed);
            }
        }
    }
    found
}

pub fn retired(epoch: &ResolvedEpoch) -> Option<Commitment> {
    let previous = epoch.details().previous.as_ref()?;
    let hashed = || epoch.table.commitment(previous.server_seed.as_ref()?, &previous.public()).ok();
    previous.commitment.clone().or_else(hashed)
}
