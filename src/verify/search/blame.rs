//! Explains a shoe in which no layout fits, by choosing which rounds to blame. The shoe fails, unless
//! a round's length is unknown because notes leave out the cards that it drew.

use super::interpretations::{Fit, combine};
use super::places::{Chain, PlacedRound, RecordedShoe, SHORTEST_ROUND, ShoeLayout};
use crate::game::Halt;
use crate::record::Direction;
use crate::verify::round::statements::same;
use crate::verify::round::{RoundResult, RoundTerms};
use crate::verify::{Checked, Extent, Mismatch, Reason, Topic};
use std::cmp::Reverse;
use std::collections::VecDeque;

/// A round that fits nowhere is shown at its best position, if it gets at least this far there.
const CLOSE: Fit = Fit::Wrong(4);

/// Where the next round should start.
#[derive(Clone, Copy)]
enum Expected {
    /// Exactly here, since the previous round matched.
    At(usize),
    /// After a wrong round, `place` is a guess and only `earliest` is certain.
    Near { place: usize, earliest: usize },
}

impl Expected {
    fn place(self) -> usize {
        match self {
            Self::At(place) | Self::Near { place, .. } => place,
        }
    }

    fn earliest(self) -> usize {
        match self {
            Self::At(earliest) | Self::Near { earliest, .. } => earliest,
        }
    }
}

struct BlameWalk<'a> {
    shoe: &'a RecordedShoe<'a>,
    /// For each round, the positions at which all of its cards match.
    matches: Vec<Vec<usize>>,
    due: Expected,
}

pub fn explain(shoe: &RecordedShoe) -> ShoeLayout {
    let is_whole = |round, start| shoe.best_results(round, start, shoe.terms)[0].replay.end.is_ok();
    let matches_of = |round| shoe.openings(round).filter(|&start| is_whole(round, start)).collect();
    let matches = (0..shoe.rounds.len()).map(matches_of).collect();
    let mut walk = BlameWalk { shoe, matches, due: Expected::At(shoe.first_place()) };
    let mut queues: Vec<_> =
        shoe.chains.iter().map(|chain| walk.in_likeliest_order(chain)).collect();
    let mut placed = Vec::new();
    while let Some(round) = walk.take_next(&mut queues) {
        let may_be_last = shoe.terms.may_be_last && placed.len() + 1 == shoe.rounds.len();
        placed.push(walk.place(round, RoundTerms { may_be_last, ..shoe.terms }));
    }
    let (cut, cut_round) = walk.check_cut(&placed);
    let is_explained = |placed: &PlacedRound| {
        placed.position.fails()
            || placed.result.fails()
            || placed.result.replay.halt() == Some(&Halt::OutOfCards)
            || placed.result.play == Reason::DrawnCardsNotGiven.into()
    };
    if !cut.fails() && !placed.iter().any(is_explained) {
        placed[0].position = Mismatch::NoOrderFits.into();
    }
    ShoeLayout { placed, cut, cut_round, needs: Vec::new() }
}

impl BlameWalk<'_> {
    fn in_likeliest_order(&self, chain: &Chain) -> VecDeque<usize> {
        let places: Vec<usize> =
            chain.rounds.iter().filter_map(|&round| self.matches[round].first().copied()).collect();
        let rises = places.windows(2).filter(|pair| pair[0] < pair[1]).count();
        let falls = places.windows(2).filter(|pair| pair[0] > pair[1]).count();
        let is_reversed = match chain.directions {
            [only] => *only == Direction::NewestFirst,
            _ => falls > rises,
        };
        let rounds = chain.rounds.iter().copied();
        if is_reversed { rounds.rev().collect() } else { rounds.collect() }
    }

    /// Prefers a round that fits the expected position, then one that fits nowhere, then the
    /// nearest.
    fn take_next(&self, queues: &mut [VecDeque<usize>]) -> Option<usize> {
        let urgency = |&round: &usize| {
            let start = self.nearest_match(round);
            (start != Some(self.due.place()), start, Reverse(self.shoe.rounds[round].length))
        };
        let waiting = queues.iter_mut().filter(|queue| !queue.is_empty());
        waiting.min_by_key(|queue| queue.front().map(urgency))?.pop_front()
    }

    fn nearest_match(&self, round: usize) -> Option<usize> {
        let distance =
            |&start: &usize| (start < self.due.earliest(), start.abs_diff(self.due.place()));
        self.matches[round].iter().copied().min_by_key(distance)
    }

    fn locate(&self, round: usize, terms: RoundTerms) -> RoundResult {
        let (shoe, evidence) = (self.shoe, &self.shoe.rounds[round]);
        let at =
            |start: usize| combine(shoe.best_results(round, start.min(shoe.cards.len()), terms));
        let is_wrong = |result: &RoundResult| Fit::of(&result.replay).has_wrong_card();
        let where_due = at(self.due.place());
        if let Some(position) = evidence.position {
            let claimed = at(position.try_into().unwrap_or(usize::MAX));
            // If the round fits the expected position, blame its `position` and not its cards.
            let is_mislabelled =
                is_wrong(&claimed) && !is_wrong(&where_due) && shoe.extent != Extent::Lone;
            return if is_mislabelled { where_due } else { claimed };
        }
        let is_too_short_to_move = evidence.length < SHORTEST_ROUND
            && shoe.extent == Extent::Whole
            && matches!(self.due, Expected::At(_));
        if !is_wrong(&where_due) || is_too_short_to_move {
            return where_due;
        }
        if let Some(start) = self.nearest_match(round) {
            return at(start);
        }
        let closest =
            shoe.openings(round).map(at).min_by_key(|result| Reverse(Fit::of(&result.replay)));
        match closest {
            Some(closest) if !is_wrong(&closest) => closest,
            Some(closest) if shoe.extent != Extent::Whole && Fit::of(&closest.replay) >= CLOSE => {
                closest
            }
            _ => where_due,
        }
    }

    fn place(&mut self, round: usize, terms: RoundTerms) -> PlacedRound {
        let result = self.locate(round, terms);
        let position = self.check_position(round, &result);
        let (due, earliest) = (self.due.place(), self.due.earliest());
        self.due = match Fit::of(&result.replay) {
            // A repeated round takes nothing from the shoe.
            Fit::Whole if result.start < earliest && result.end() <= due => self.due,
            Fit::Whole => Expected::At(result.end()),
            _ => Expected::Near {
                place: result.start.min(due) + self.shoe.rounds[round].length,
                earliest,
            },
        };
        PlacedRound { round, position, result }
    }

    fn check_position(&self, round: usize, result: &RoundResult) -> Checked {
        let (shoe, start) = (self.shoe, result.start);
        let claimed = shoe.rounds[round].position;
        if let Some(claimed) = claimed.filter(|&claimed| claimed >= shoe.cards.len() as u64) {
            return Mismatch::PositionPastEnd(claimed).into();
        }
        // Running out of cards is the record's fault, unless the round started where it should.
        let is_overdue = matches!(self.due, Expected::Near { .. }) || start >= shoe.last_place();
        if is_overdue && result.replay.halt() == Some(&Halt::OutOfCards) {
            return Mismatch::NoCardsLeft.into();
        }
        if Fit::of(&result.replay).has_wrong_card() {
            return Reason::EarlierMismatch.into();
        }
        let as_claimed =
            claimed.map_or(Checked::Passed, |claimed| same(Topic::Position, claimed, start as u64));
        as_claimed.and(match self.due {
            Expected::Near { earliest, .. } if start >= earliest => Reason::EarlierMismatch.into(),
            due => shoe.check_start(due.earliest(), start),
        })
    }

    fn check_cut(&self, placed: &[PlacedRound]) -> (Checked, usize) {
        let shoe = self.shoe;
        let is_late = |placed: &&PlacedRound| {
            let lies_there =
                !Fit::of(&placed.result.replay).has_wrong_card() && !placed.position.fails();
            lies_there && placed.result.start >= shoe.last_place()
        };
        if let Some(late) = placed.iter().find(is_late) {
            let mismatch = Mismatch::StartsAfterCut { start: late.result.start, cut: shoe.cut };
            return (mismatch.into(), late.round);
        }
        let checked = match self.due {
            Expected::At(out) => shoe.check_end(out),
            Expected::Near { .. } => Reason::EarlierMismatch.into(),
        };
        (checked, placed.last().map_or(0, |last| last.round))
    }
}
