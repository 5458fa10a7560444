//! What a review, an audit or a proof gets to see of each round as it is verified.

use crate::core::Card;
use crate::game::Played;
use crate::record::Stored;
use crate::verdict::Verdict;
use crate::verify::round::{RoundResult, RoundTerms};
use crate::verify::{ResolvedEpoch, Sums};

/// A round as verification saw it.
pub struct VerifiedRound<'a> {
    pub epoch: &'a ResolvedEpoch<'a>,
    pub stored: &'a Stored,
    /// `None` unless the cards and the play pass.
    pub played: Option<&'a Played>,
    /// `None` if the cards were not compared with a shoe.
    pub cards_match: Option<bool>,
    /// `None` unless the payouts were checked and pass.
    pub sums: Option<&'a Sums>,
    /// What the round's own worst finding gives. It is `Pass` if there is none.
    pub verdict: Verdict,
    pub result: &'a RoundResult,
    pub(crate) shoe: Option<&'a [Card]>,
    pub(crate) terms: RoundTerms<'a>,
    pub(crate) is_box: bool,
}

impl VerifiedRound<'_> {
    /// Visits each of the player's own boxes as a round of its own, with the number of those before it.
    /// A round of one box is visited as it is.
    pub fn each_box(&self, mut visit: impl FnMut(&VerifiedRound, usize)) {
        if self.result.boxes.is_empty() {
            return visit(self, 0);
        }
        for (before, own) in self.result.boxes.iter().filter(|own| own.is_own).enumerate() {
            let round = Box::new((*own.round).clone());
            let stored = Stored { round, as_written: None, ..*self.stored };
            visit(
                &VerifiedRound {
                    stored: &stored,
                    played: self.played.and(own.result.replay.played()),
                    sums: self.sums.and(Some(&own.result.money.sums)),
                    result: &own.result,
                    // A box cannot be replayed apart from the others.
                    shoe: None,
                    is_box: true,
                    ..*self
                },
                before,
            );
        }
    }
}

/// Gathers more from the rounds as they are verified, so that they need not be replayed again.
pub trait RoundObserver: Default + Send {
    fn observe(&mut self, _: &VerifiedRound) {}

    /// Appends what another observer gathered from later rounds.
    fn merge(&mut self, _: Self) {}
}

impl RoundObserver for () {}

impl<A: RoundObserver, B: RoundObserver> RoundObserver for (A, B) {
    fn observe(&mut self, round: &VerifiedRound) {
        self.0.observe(round);
        self.1.observe(round);
    }

    fn merge(&mut self, later: Self) {
        self.0.merge(later.0);
        self.1.merge(later.1);
    }
}
