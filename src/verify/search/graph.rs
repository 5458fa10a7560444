//! Finds every layout of a shoe's rounds: an order, and a position for each round.
//!
//! A state is the next position in the shoe and the progress in each chain. A whole epoch steps
//! from round to round, an excerpt may skip cards, and a lone round is a chain of one.

use super::interpretations::{combine, leave_open};
use super::places::{Convention, PlacedRound, RecordedShoe, SHORTEST_ROUND, ShoeLayout};
use crate::core::RecordedCard;
use crate::record::{Direction, Round};
use crate::verify::round::RoundResult;
use crate::verify::{Checked, Extent, Reason};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::{SmallVec, smallvec};
use std::ops::Range;

/// The most states to explore for one shoe. A typical shoe needs one for each round.
const BUDGET: usize = 20_000;

pub struct OverBudget;

/// A list that nearly always has one item, and then needs no allocation.
type UsuallyOne<T> = SmallVec<[T; 1]>;

#[derive(Clone, PartialEq, Eq, Hash)]
struct SearchState {
    next: usize,
    progress: UsuallyOne<ChainProgress>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct ChainProgress {
    taken: usize,
    /// `None` before the chain's first round and after its last.
    direction: Option<Direction>,
}

/// Places one round under one interpretation. `due` is the next position before the move.
#[derive(Clone, Copy)]
struct Move {
    chain: usize,
    direction: Direction,
    round: usize,
    result: usize,
    due: usize,
    to: usize,
}

/// A state from which all remaining rounds can be placed. It has no steps if none remain.
struct Junction {
    steps: UsuallyOne<Move>,
    /// The fewest rounds that fail on any path from here.
    failures: usize,
}

struct Graph<'a> {
    shoe: &'a RecordedShoe<'a>,
    /// For each round of an excerpt, the positions that it fits.
    starts: Vec<UsuallyOne<usize>>,
    results: Vec<RoundResult>,
    /// For a round and a position, the results that fit there, as indices into `results`.
    fitting: FxHashMap<(usize, usize), Range<usize>>,
    nodes: Vec<Junction>,
    explored: FxHashMap<SearchState, Option<usize>>,
}

/// `None` if no layout fits.
pub fn search(shoe: &RecordedShoe) -> Result<Option<ShoeLayout>, OverBudget> {
    let usual_states = shoe.rounds.len() + 1;
    let mut graph = Graph {
        shoe,
        starts: Vec::new(),
        results: Vec::with_capacity(shoe.rounds.len()),
        fitting: FxHashMap::with_capacity_and_hasher(usual_states, FxBuildHasher),
        nodes: Vec::with_capacity(usual_states),
        explored: FxHashMap::with_capacity_and_hasher(usual_states, FxBuildHasher),
    };
    if shoe.extent != Extent::Whole {
        graph.starts = (0..shoe.rounds.len()).map(|round| graph.look_for(round)).collect();
    }
    let progress = smallvec![ChainProgress { taken: 0, direction: None }; shoe.chains.len()];
    let root =
        graph.explore(SearchState { next: shoe.first_place(), progress }, shoe.rounds.len())?;
    Ok(root.map(|root| graph.into_layout(root)))
}

impl<'a> Graph<'a> {
    fn look_for(&mut self, round: usize) -> UsuallyOne<usize> {
        let shoe = self.shoe;
        shoe.openings(round).filter(|&start| !self.fit(round, start).is_empty()).collect()
    }

    /// The results in which all of the round's cards match from this position on.
    fn fit(&mut self, round: usize, start: usize) -> Range<usize> {
        let shoe = self.shoe;
        let is_allowed =
            shoe.rounds[round].position.is_none_or(|position| position == start as u64);
        if !is_allowed || start >= shoe.last_place() || !shoe.opens_at(round, start) {
            return 0..0;
        }
        let results = &mut self.results;
        let range = self.fitting.entry((round, start)).or_insert_with(|| {
            let first = results.len();
            let mut found = shoe.best_results(round, start, shoe.terms);
            found.retain(|result| result.replay.end.is_ok() || is_unfinished(result));
            results.append(&mut found);
            first..results.len()
        });
        range.clone()
    }

    /// The node of this state, or `None` if the `left` remaining rounds cannot be placed.
    fn explore(&mut self, state: SearchState, left: usize) -> Result<Option<usize>, OverBudget> {
        if let Some(&known) = self.explored.get(&state) {
            return Ok(known);
        }
        if self.has_passed_a_round(&state) {
            return Ok(None);
        }
        if self.explored.len() > BUDGET {
            return Err(OverBudget);
        }
        let mut steps = UsuallyOne::new();
        for chain in 0..self.shoe.chains.len() {
            for &direction in self.shoe.chains[chain].directions {
                self.step_along(chain, direction, &state, left, &mut steps)?;
            }
        }
        let failures = match steps.iter().map(|step| self.failures_by(step)).min() {
            None if left == 0 && !self.shoe.check_end(state.next).fails() => Some(0),
            failures => failures,
        };
        let node = failures.map(|failures| {
            self.nodes.push(Junction { steps, failures });
            self.nodes.len() - 1
        });
        self.explored.insert(state, node);
        Ok(node)
    }

    /// Adds the steps that take the next round of this chain, and lead on to the end.
    fn step_along(
        &mut self,
        chain: usize,
        direction: Direction,
        state: &SearchState,
        left: usize,
        steps: &mut UsuallyOne<Move>,
    ) -> Result<(), OverBudget> {
        let progress = state.progress[chain];
        let waiting = self.waiting(chain, progress);
        let head = match direction {
            _ if progress.direction.is_some_and(|begun| begun != direction) => None,
            Direction::OldestFirst => waiting.first(),
            Direction::NewestFirst => waiting.last(),
        };
        let Some(&round) = head else { return Ok(()) };
        let after = ChainProgress {
            taken: progress.taken + 1,
            direction: (waiting.len() > 1).then_some(direction),
        };
        let starts = self.starts.get(round).cloned().unwrap_or_else(|| smallvec![state.next]);
        for start in starts {
            if start < state.next || self.shoe.check_start(state.next, start).fails() {
                continue;
            }
            for result in self.fit(round, start) {
                if is_unfinished(&self.results[result]) && left > 1 {
                    continue;
                }
                let mut progress = state.progress.clone();
                progress[chain] = after;
                let next = SearchState { next: self.results[result].end(), progress };
                if let Some(to) = self.explore(next, left - 1)? {
                    steps.push(Move { chain, direction, round, result, due: state.next, to });
                }
            }
        }
        Ok(())
    }

    /// The rounds of a chain that are not yet placed.
    fn waiting(&self, chain: usize, progress: ChainProgress) -> &'a [usize] {
        let rounds = &self.shoe.chains[chain].rounds;
        match progress.direction {
            Some(Direction::NewestFirst) => &rounds[..rounds.len() - progress.taken],
            _ => &rounds[progress.taken..],
        }
    }

    /// Whether an excerpt has skipped the last position that some waiting round fits.
    fn has_passed_a_round(&self, state: &SearchState) -> bool {
        if self.starts.is_empty() {
            return false;
        }
        let chains = state.progress.iter().enumerate();
        let mut waiting = chains.flat_map(|(chain, &progress)| self.waiting(chain, progress));
        waiting.any(|&round| self.starts[round].last().is_none_or(|&last| last < state.next))
    }

    fn failures_by(&self, step: &Move) -> usize {
        usize::from(self.results[step.result].fails()) + self.nodes[step.to].failures
    }

    /// The layout with the fewest failures. Of those that tie, the first found.
    fn best_path(&self, root: usize) -> Vec<Move> {
        let best_from = |node: usize| {
            self.nodes[node].steps.iter().min_by_key(|step| self.failures_by(step)).copied()
        };
        std::iter::successors(best_from(root), |step| best_from(step.to)).collect()
    }

    /// The steps that are reachable from `root` through allowed steps only.
    fn steps_within(&self, root: usize, is_allowed: impl Fn(&Move) -> bool) -> Vec<Move> {
        let mut is_reached = vec![false; self.nodes.len()];
        let (mut pending, mut found) = (vec![root], Vec::with_capacity(self.nodes.len()));
        while let Some(node) = pending.pop() {
            for step in self.nodes[node].steps.iter().filter(|step| is_allowed(step)) {
                found.push(*step);
                if !std::mem::replace(&mut is_reached[step.to], true) {
                    pending.push(step.to);
                }
            }
        }
        found
    }

    /// The conventions that all passing layouts share.
    fn needs(&self, root: usize) -> Vec<Convention> {
        let passing = self.steps_within(root, |step| self.failures_by(step) == 0);
        let mut needs = Vec::new();
        for (at, chain) in self.shoe.chains.iter().enumerate() {
            let directions = passing.iter().filter(|it| it.chain == at).map(|it| it.direction);
            if chain.rounds.len() > 1
                && let Some(direction) = unanimous(directions)
            {
                needs.push(Convention::Direction { list: chain.list, direction });
            }
        }
        let last_steps = passing.iter().filter(|step| self.nodes[step.to].steps.is_empty());
        let sides = last_steps.map(|step| self.shoe.cut_side(&self.results[step.result]));
        needs.extend(unanimous(sides).flatten().map(Convention::CutSide));
        needs
    }

    fn into_layout(self, root: usize) -> ShoeLayout {
        let (shoe, path, needs) = (self.shoe, self.best_path(root), self.needs(root));
        let last = *path.last().expect("a shoe has a round");
        let cut = shoe.check_end(self.results[last.result].end());

        // If no layout passes, the best one is shown. Otherwise all layouts count, except those
        // that read a list in the other direction, since a list need only pass in one direction.
        let mut rivals = vec![UsuallyOne::new(); shoe.rounds.len()];
        if self.nodes[root].failures == 0 {
            let mut directions = vec![Direction::OldestFirst; shoe.chains.len()];
            for step in &path {
                directions[step.chain] = step.direction;
            }
            for step in self.steps_within(root, |step| step.direction == directions[step.chain]) {
                rivals[step.round].push(step);
            }
        }
        let mut results: Vec<Option<RoundResult>> = self.results.into_iter().map(Some).collect();
        let placed =
            path.iter().map(|step| place(shoe, step, &rivals[step.round], &mut results)).collect();
        ShoeLayout { placed, cut, cut_round: last.round, needs }
    }
}

/// Combines the step that is shown with all other steps that place the same round.
fn place(
    shoe: &RecordedShoe,
    shown: &Move,
    rivals: &[Move],
    results: &mut [Option<RoundResult>],
) -> PlacedRound {
    let steps = || std::iter::once(shown).chain(rivals);
    let start_of = |step: &Move| results[step.result].as_ref().map(|result| result.start);
    let follows_on = |step: &Move| start_of(step) == Some(step.due);
    let (always_follows, ever_follows) = (steps().all(follows_on), steps().any(follows_on));
    let mut position =
        shoe.check_start(shown.due, start_of(shown).expect("each round is placed once"));
    if !always_follows {
        position = position.and(Reason::SeveralPlaces.into());
    }
    // Most rounds have a single result.
    let mut all = Vec::with_capacity(1);
    all.extend(steps().filter_map(|step| results[step.result].take()));
    let mut result = combine(all);

    let evidence = &shoe.rounds[shown.round];
    let is_searched_for = evidence.position.is_none() && !ever_follows;
    if is_searched_for && may_match_by_chance(shoe, evidence.listed, &result) {
        position = Reason::TooFewCards.into();
        result.cards = Reason::EarlierDoubt.into();
        if !is_settled_without_the_shoe(evidence.round, &result) {
            result = leave_open(result, Reason::EarlierDoubt, true);
        }
    } else if let Checked::NotChecked(two_places @ Reason::TwoPlaces(..)) = &result.money.checked {
        position = two_places.clone().into();
    }
    PlacedRound { round: shown.round, position, result }
}

/// A round that shows every card has the same result at any place in the shoe. A side bet does not,
/// since it may depend on suits that the record leaves out.
fn is_settled_without_the_shoe(round: &Round, result: &RoundResult) -> bool {
    let drawn = &result.replay.drawn;
    drawn.len() >= SHORTEST_ROUND
        && drawn.iter().all(|card| card.shown.is_some())
        && round.bets.is_none()
}

/// Whether the round's cards could easily be found in an unrelated shoe. For example, most shoes
/// have four cards worth ten in a row.
fn may_match_by_chance(shoe: &RecordedShoe, listed: &[RecordedCard], result: &RoundResult) -> bool {
    const MOST_CHANCE: f64 = 0.02;
    let shown: Vec<RecordedCard> = result.replay.drawn.iter().filter_map(|it| it.shown).collect();
    [listed, &shown].iter().all(|cards| {
        let at_one_place: f64 = cards.iter().map(|card| card.chance()).product();
        cards.len() < SHORTEST_ROUND || at_one_place * shoe.last_place() as f64 > MOST_CHANCE
    })
}

fn is_unfinished(result: &RoundResult) -> bool {
    matches!(result.play, Checked::NotChecked(Reason::StopsShort(_)))
}

fn unanimous<T: PartialEq>(mut values: impl Iterator<Item = T>) -> Option<T> {
    let first = values.next()?;
    values.all(|value| value == first).then_some(first)
}
