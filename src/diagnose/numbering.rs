//! Nonces for notes that give none. A player's own numbers, or just the order of the rows, are
//! often the nonces. They are taken as such only if every card then matches the seeds.

use crate::core::Nonce;
use crate::record::{History, RoundIndex};
use crate::verdict::Check;
use crate::verify::{Extent, Options, ResolvedEpoch, resolve_epochs, verify_shoes};
use anyhow::Result;

/// One round could match by chance.
const FEWEST_ROUNDS: usize = 2;

pub(super) fn find_nonces(history: &mut History, options: &Options) -> Result<()> {
    if !history.epochs.iter().any(|epoch| epoch.lacks_nonces()) {
        return Ok(());
    }
    let mut found = Vec::new();
    for epoch in resolve_epochs(history, &options.given)? {
        found.extend(numbered(&epoch)?.map(|rounds| (epoch.index, rounds)));
    }
    for (at, rounds) in found {
        std::sync::Arc::make_mut(&mut history.epochs)[at].rounds = rounds.into();
        history.has_found_nonces = true;
    }
    Ok(())
}

fn numbered(epoch: &ResolvedEpoch) -> Result<Option<Vec<RoundIndex>>> {
    let (rounds, table) = (&epoch.epoch.rounds, &epoch.table);
    let is_round_per_nonce = table.scheme.has_nonce() && table.cut_place().is_none();
    if !(epoch.has_seeds
        && is_round_per_nonce
        && epoch.epoch.lacks_nonces()
        && rounds.len() >= FEWEST_ROUNDS)
    {
        return Ok(None);
    }
    let mut counters = Vec::new();
    for stored in epoch.history.rounds(rounds) {
        let round = stored?.round;
        if !round.is_notes() {
            return Ok(None);
        }
        counters.extend(round.noted.and_then(|noted| noted.counter));
    }
    let in_order: Vec<Nonce> = (table.first_nonce..=Nonce::MAX).take(rounds.len()).collect();
    let newest_first = in_order.iter().rev().copied().collect();
    let from_zero = counters.iter().filter_map(|counter| counter.checked_sub(1)).collect();
    for nonces in [counters, from_zero, in_order, newest_first] {
        let mut entries: Vec<_> =
            rounds.iter().zip(nonces).map(|(entry, nonce)| entry.with_nonce(nonce)).collect();
        entries.sort_by_key(|entry| entry.nonce);
        entries.dedup_by_key(|entry| entry.nonce);
        if entries.len() == rounds.len()
            && all_match(epoch, &entries[..FEWEST_ROUNDS])?
            && all_match(epoch, &entries)?
        {
            return Ok(Some(entries));
        }
    }
    Ok(None)
}

fn all_match(epoch: &ResolvedEpoch, entries: &[RoundIndex]) -> Result<bool> {
    let tally = verify_shoes(epoch, entries, Extent::Excerpt)?;
    Ok(tally.of(Check::Cards).passed == entries.len() as u64)
}
