//! What a review, an audit or a proof gets to see of each round as it is verified.

use crate::core::Card;
use crate::game::Played;
use crate::record::Stored;
use crate::verify::round::{RoundResult, RoundTerms};
use crate::verify::{ResolvedEpoch, Sums};

/// A round as verification saw it.
pub struct VerifiedRound<'a> {
    pub epoch: &'a ResolvedEpoch<'a>,
    pub stored: &'a Stored,
    /// If its cards and play hold.
    pub played: Option<&'a Played>,
    /// `None` if they were not held against a shoe.
    pub cards_match: Option<bool>,
    /// If its payouts were checked and hold.
    pub sums: Option<&'a Sums>,
    pub reading: &'a RoundResult,
    pub(crate) shoe: Option<&'a [Card]>,
    pub(crate) terms: RoundTerms<'a>,
}

/// Gathers more from the rounds as they are verified, so that they need not be replayed again.
pub trait RoundObserver: Default + Send {
    fn observe(&mut self, _: &VerifiedRound) {}

    /// Takes in what was seen of the rounds that follow.
    fn merge(&mut self, _: Self) {}
}

impl RoundObserver for () {}
