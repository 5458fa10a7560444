//! The context that every check of a round shares.

use crate::record::Answers;
use crate::settings::Table;
use crate::verify::ResolvedEpoch;

/// What a round is checked against, besides its shoe.
#[derive(Clone, Copy)]
pub struct RoundTerms<'a> {
    pub table: &'a Table,
    /// Gives access to the other rounds, which expose an omitted payout or a false cap.
    pub epoch: &'a ResolvedEpoch<'a>,
    /// The last round of a history may have been recorded while it was in play.
    pub may_be_last: bool,
}

impl<'a> RoundTerms<'a> {
    pub fn answers(self) -> &'a Answers {
        &self.epoch.history.supplied.answers
    }
}
