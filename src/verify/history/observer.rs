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
