//! The round that a report works through, from its seeds to its payout.

use crate::game::Played;
use crate::record::Round;
use crate::verify::{RoundMoney, VerifiedRound};

#[derive(Debug, Clone)]
pub struct Example {
    /// The index of the round's epoch in the history.
    pub epoch: usize,
    pub record: Round,
    /// The position of the round's first card in its shoe.
    pub start: usize,
    pub played: Played,
    /// `None` unless the round's payouts were checked.
    pub account: Option<RoundMoney>,
    /// By priority: the payouts were checked, the player won, and a card was drawn.
    merits: [bool; 3],
}

impl Example {
    /// Of the rounds whose cards match, keeps the first with the best `merits`.
    pub(super) fn offer(kept: &mut Option<Self>, verified: &VerifiedRound) {
        let Some(&played) = verified.played.filter(|_| verified.cards_match == Some(true)) else {
            return;
        };
        let record = &verified.stored.round;
        let won = verified.sums.is_some_and(|sums| sums.returned > sums.wagered);
        let merits = [verified.sums.is_some(), won, record.length() > 4];
        if kept.as_ref().is_none_or(|kept| merits > kept.merits) {
            *kept = Some(Self {
                epoch: verified.epoch.index,
                record: (**record).clone(),
                start: verified.result.start,
                played,
                account: verified.sums.and_then(|_| verified.player_view().account()),
                merits,
            });
        }
    }

    pub(super) fn better(earlier: Option<Self>, later: Option<Self>) -> Option<Self> {
        let merits = |example: &Option<Self>| example.as_ref().map(|example| example.merits);
        if merits(&later) > merits(&earlier) { later } else { earlier }
    }
}
