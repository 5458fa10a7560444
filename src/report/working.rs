//! The steps by which a stranger can deal one round again.

use super::explain::explain;
use crate::core::{Card, Deck, End, traced_cards};
use crate::game::Deal;
use crate::record::Round;
use crate::verify::{Reason, ResolvedEpoch};
use anyhow::Result;

#[derive(Debug, Clone)]
pub struct Working {
    pub pair: u64,
    pub nonce: Option<u64>,
    /// The deck's starting order. `None` if the house supplies its own order.
    pub deck: Option<Deck>,
    pub steps: Vec<String>,
    /// From place 0 to the round's last card.
    pub cards: Vec<Card>,
    pub start: usize,
    pub deal: Deal,
    /// 0 for a round that does not have several.
    pub boxes: usize,
    pub dealer_from: End,
}

/// `None` if the seeds or the nonce are not known.
pub(super) fn working(
    epoch: &ResolvedEpoch,
    round: &Round,
    start: usize,
) -> Result<Option<Working>> {
    let table = &epoch.table;
    let nonce = if table.scheme.has_nonce() { round.nonce } else { Some(0) };
    let Some((seeds, nonce)) = epoch.seeds().zip(nonce) else { return Ok(None) };
    let count = match table.rules.dealer_from {
        End::Front => (start + round.length()).min(table.scheme.size()),
        End::End => table.scheme.size(),
    };
    let mut cards = traced_cards(&table.scheme, &seeds, nonce, count, |_| {});
    cards.truncate(count);
    // A hash that is made from the seed proves nothing, and a player who lacks the casino's might copy it.
    let has_commitment = epoch.commitment_check != Reason::NoCommitment.into();
    Ok(Some(Working {
        pair: epoch.number(),
        nonce: round.nonce,
        deck: seeds.house_order.is_none().then_some(table.scheme.deck),
        steps: explain(table, &seeds, nonce, count, has_commitment)?,
        cards,
        start,
        deal: table.rules.deal,
        boxes: round.boxes().len(),
        dealer_from: table.rules.dealer_from,
    }))
}
