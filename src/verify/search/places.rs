//! Where a round may start in a shoe that serves several rounds.

use super::interpretations;
use crate::core::Card;
use crate::game::Dealt;
use crate::profile::CutBoundary;
use crate::record::{Direction, Evidence};
use crate::verify::round::{RoundResult, RoundTerms};
use crate::verify::{Checked, Extent, Mismatch, Reason};

/// No round uses fewer cards, so a smaller gap is not a round. Fewer could also match by chance.
pub const SHORTEST_ROUND: usize = 4;

/// A shoe, and the rounds that are recorded under its nonce.
pub struct RecordedShoe<'a> {
    pub cards: &'a [Card],
    /// How many cards lie before the cut card.
    pub cut: usize,
    pub rounds: &'a [Evidence<'a>],
    pub chains: Vec<Chain>,
    pub extent: Extent,
    /// Here `may_be_last` means the epoch's last shoe, which revealing the seed may end early.
    pub terms: RoundTerms<'a>,
}

/// The rounds of one list in the input, whose relative order is therefore known.
pub struct Chain {
    pub list: u32,
    pub rounds: Vec<usize>,
    pub directions: &'static [Direction],
}

pub struct ShoeLayout {
    /// In the order of play.
    pub placed: Vec<PlacedRound>,
    pub cut: Checked,
    /// The round that a fault at the cut card is about.
    pub cut_round: usize,
    pub needs: Vec<Convention>,
}

pub struct PlacedRound {
    pub round: usize,
    pub position: Checked,
    pub result: RoundResult,
}

/// A choice that may go either way in general, but for which this shoe needs one value.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Convention {
    CutSide(CutBoundary),
    Direction { list: u32, direction: Direction },
}

impl RecordedShoe<'_> {
    pub fn first_place(&self) -> usize {
        self.terms.table.burn.end(self.cards)
    }

    /// No round may start at or after this position.
    pub fn last_place(&self) -> usize {
        self.terms.table.shoe_end().unwrap_or(self.cut)
    }

    pub fn best_results(&self, round: usize, start: usize, terms: RoundTerms) -> Vec<RoundResult> {
        let dealt = Dealt { shoe: self.cards, start };
        interpretations::best_results(&self.rounds[round], Ok(dealt), terms)
    }

    /// Whether the round's first card is at `start`. This is far cheaper than a replay.
    pub fn opens_at(&self, round: usize, start: usize) -> bool {
        let first = self.rounds[round].first_card();
        self.cards.get(start).is_some_and(|&card| first.is_none_or(|first| first.fits(card)))
    }

    /// The positions at which the round's first card occurs.
    pub fn openings(&self, round: usize) -> impl Iterator<Item = usize> {
        let first = self.rounds[round].first_card();
        let fits = move |&(_, &card): &(usize, &Card)| first.is_none_or(|first| first.fits(card));
        self.cards.iter().enumerate().filter(fits).map(|(place, _)| place)
    }

    /// Judges a round that starts at `start`, where the next card of the shoe was at `due`.
    pub fn check_start(&self, due: usize, start: usize) -> Checked {
        if start == due {
            return Checked::Passed;
        }
        if start < due && due == self.first_place() {
            return Mismatch::InsideBurn { due, start }.into();
        }
        if start < due {
            return Mismatch::AlreadyDealt { due, start }.into();
        }
        match self.extent {
            Extent::Lone if start >= self.last_place() => Mismatch::BehindCut { due, start }.into(),
            Extent::Lone => Reason::LoneRound { start }.into(),
            Extent::Excerpt if start - due >= SHORTEST_ROUND => {
                Reason::RoundsLeftOut { from: due, to: Some(start - 1) }.into()
            }
            Extent::Excerpt | Extent::Whole => Mismatch::PassedOver { due, start }.into(),
        }
    }

    /// Judges a shoe whose last round ends with `out` cards dealt.
    pub fn check_end(&self, out: usize) -> Checked {
        let side = self.terms.table.cut_boundary;
        if self.terms.may_be_last || out >= self.last_place() {
            Checked::Passed
        } else if self.extent != Extent::Whole {
            Reason::RoundsLeftOut { from: out, to: None }.into()
        } else if out == self.cut && side == CutBoundary::Either {
            Checked::Passed
        } else {
            Mismatch::GivenUp { out, cut: self.cut }.into()
        }
    }

    /// Which side of the cut card this last round implies, if the table allows either.
    pub fn cut_side(&self, last: &RoundResult) -> Option<CutBoundary> {
        let must_reach_cut = self.extent == Extent::Whole && !self.terms.may_be_last;
        if self.terms.table.cut_boundary != CutBoundary::Either {
            None
        } else if last.start == self.cut {
            Some(CutBoundary::Past)
        } else if last.end() == self.cut && must_reach_cut {
            Some(CutBoundary::At)
        } else {
            None
        }
    }
}

impl ShoeLayout {
    pub fn fails(&self) -> bool {
        self.cut.fails()
            || self.placed.iter().any(|placed| placed.position.fails() || placed.result.fails())
    }
}
