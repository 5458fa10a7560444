//! Finds the unusual rules and prices that only a record declares, and that its result depends on.

use crate::game::Bet;
use crate::profile::{Key, Origin, Scope};
use crate::record::Entry;
use crate::table::Table;
use crate::verdict::Check;
use crate::verify::{Extent, Options, Prepared, Tally, Verified, pieces, verify_shoes};
use std::collections::HashMap;
use std::sync::Arc;

/// Rounds are tried again so many at a time, since the first few usually settle it.
const ROUNDS_AT_ONCE: usize = 64;

#[derive(Debug, Clone)]
pub struct Reliance {
    pub key: Key,
    pub declared: String,
    /// `None` for a bet that the profile does not price.
    pub usual: Option<String>,
}

pub fn find<W>(verified: &Verified<W>, options: &Options) -> Vec<Reliance> {
    let mut by_table: HashMap<*const Table, Vec<Reliance>> = HashMap::new();
    let mut found: Vec<Reliance> = Vec::new();
    for epoch in &verified.epochs {
        let unusual = by_table
            .entry(Arc::as_ptr(&epoch.table))
            .or_insert_with(|| unusual(&epoch.table, &verified.tally));
        for candidate in unusual {
            let is_known = found.iter().any(|known| known.key == candidate.key);
            if !is_known && bore_on(epoch, candidate, options.extent) {
                found.push(candidate.clone());
            }
        }
    }
    found
}

fn unusual(table: &Table, tally: &Tally) -> Vec<Reliance> {
    let Ok(profile) = table.profile.settings(Some(table.game)) else { return Vec::new() };
    // Insurance can be taken without being listed.
    let may_be_staked = |bet: Bet| bet == Bet::Insurance || tally.bets_seen.contains(&bet);
    let mut unusual = Vec::new();
    for setting in table.all().filter(|setting| setting.origin == Origin::Declared) {
        let (key, usual) = (setting.key, profile.get(setting.key));
        if key.scope() != Scope::Protocol
            && usual.as_ref() != Some(&setting.value)
            && key.bet().is_none_or(may_be_staked)
        {
            unusual.push(Reliance { key, declared: setting.value, usual });
        }
    }
    unusual
}

/// Whether more would fail with the usual value in its place.
fn bore_on(epoch: &Prepared, reliance: &Reliance, extent: Extent) -> bool {
    let mut table = (*epoch.table).clone();
    let value = reliance.usual.as_deref().unwrap_or("0");
    if table.settings.set(reliance.key, value, Origin::Declared).is_err() || table.check().is_err()
    {
        return true;
    }
    let Some(as_usual) = epoch.at_table(table) else { return true };
    let failures = |epoch: &Prepared, entries: &[Entry]| match verify_shoes(epoch, entries, extent)
    {
        Ok(tally) => Check::of_records().map(|check| tally.of(check).failed).sum(),
        Err(_) => u64::MAX,
    };
    pieces(epoch, ROUNDS_AT_ONCE).any(|entries| {
        let with_usual = failures(&as_usual, entries);
        with_usual > 0 && with_usual > failures(epoch, entries)
    })
}
