//! Rounds that are listed twice, and ids that different rounds share.
//!
//! A round counts once if its copies have one id, or come from two files or tables. A repeat within
//! one list stays, since the casino may have dealt that nonce twice.

use super::content::ContentHash;
use super::same_round::adds_nothing_to;
use crate::record::{Epoch, History, OpaqueJson, Round, RoundIndex, Stored, TableId, Unfinished};
use anyhow::Result;
use rustc_hash::FxBuildHasher;
use sha2::{Digest, Sha256};
use smallvec::SmallVec;
use std::collections::{BTreeMap, HashSet};
use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

/// Rounds are compared pair by pair only up to this many under one nonce. No shoe deals so many.
const MOST_COMPARED: usize = 2000;

impl History {
    /// Drops each round that is a copy of another, and adds no information to it.
    pub(crate) fn drop_repeats(&self, entries: &mut SmallVec<[RoundIndex; 1]>) -> Result<()> {
        let mut repeats = HashSet::new();
        let shoes = entries.chunk_by(|one, next| one.nonce == next.nonce);
        for same_nonce in shoes.filter(|shoe| shoe.len() > 1) {
            let mut ids: Vec<_> = same_nonce.iter().filter_map(|entry| entry.id_hash).collect();
            ids.sort_unstable();
            let shares_id = ids.windows(2).any(|pair| pair[0] == pair[1]);
            let has_lists = same_nonce.iter().any(|entry| entry.list != same_nonce[0].list);
            if !shares_id && !has_lists {
                continue;
            }
            if same_nonce[0].has_nonce() && same_nonce.len() <= MOST_COMPARED {
                repeats.extend(copies_among(self.rounds(same_nonce).collect::<Result<_>>()?));
            } else {
                repeats.extend(self.exact_copies_among(same_nonce)?);
            }
        }
        if !repeats.is_empty() {
            entries.retain(|entry| !repeats.contains(&entry.index));
        }
        Ok(())
    }

    /// Without nonces, two rounds may be alike by chance. So only an id, or a whole table that is
    /// the same as another, shows a copy.
    fn exact_copies_among(&self, entries: &[RoundIndex]) -> Result<Vec<u32>> {
        let mut tables: BTreeMap<TableId, (ContentHash, Vec<u32>)> = BTreeMap::new();
        let (mut copies, mut seen) = (Vec::new(), HashSet::new());
        for stored in self.rounds(entries) {
            let stored = stored?;
            let (table, indices) = tables.entry(stored.table()).or_default();
            let content = Round { list: None, noted: None, note: None, ..*stored.round };
            table.add(&content);
            indices.push(stored.index);
            let mut own = ContentHash::default();
            own.add(&content);
            if content.reference().is_some() && !seen.insert(own.digest()) {
                copies.push(stored.index);
            }
        }
        let mut seen = HashSet::new();
        for (table, indices) in tables.into_values() {
            if !seen.insert(table.digest()) {
                copies.extend(indices);
            }
        }
        Ok(copies)
    }

    /// Forgets each bet that was in play in one record and is finished in another. Returns how many.
    pub(crate) fn drop_finished(&self, epoch: &mut Epoch) -> Result<u64> {
        let Some(unfinished) = &epoch.header.rest.unfinished else { return Ok(0) };
        let (mut finished, mut open) = (Vec::new(), Vec::new());
        for bet in unfinished {
            let first = epoch.rounds.partition_point(|entry| entry.nonce < bet.nonce);
            let entry = epoch.rounds.get(first).filter(|entry| entry.nonce == bet.nonce);
            match entry.map(|&entry| self.round(entry)).transpose()? {
                Some(stored) if stored.round.id.as_ref() == Some(&bet.id) => {
                    finished.push(bet.nonce)
                }
                _ => open.push(bet.clone()),
            }
        }
        let is_open = |nonce| open.iter().any(|bet: &Unfinished| bet.nonce == nonce);
        let header = Arc::make_mut(&mut epoch.header.rest);
        if let Some(unread) = &mut header.unread_nonces {
            unread.retain(|&nonce| !finished.contains(&nonce) || is_open(nonce));
        }
        header.unread_nonces.take_if(|unread| unread.is_empty());
        header.unfinished = Some(open).filter(|open| !open.is_empty());
        Ok(finished.len() as u64)
    }

    /// The first id that different rounds of one account share, and how many ids are shared.
    pub fn shared_ids(&self) -> Result<Option<(OpaqueJson, u64)>> {
        let (mut count, mut first) = (0, None);
        for epochs in self.accounts() {
            let entries = || epochs.iter().flat_map(|epoch| &epoch.rounds);
            let (mut seen, mut shared) = (HashSet::new(), HashSet::new());
            for &entry in may_repeat(entries, |entry| entry.id_hash) {
                let Some(id) = self.round(entry)?.round.id else { continue };
                let digest = Sha256::digest(id.to_string());
                if !seen.insert(digest) {
                    shared.insert(digest);
                    first.get_or_insert(id);
                }
            }
            count += shared.len() as u64;
        }
        Ok(first.map(|id| (id, count)))
    }
}

/// A round that stays, and the tables that have had it.
struct Kept {
    stored: Stored,
    tables: Vec<TableId>,
}

/// The indices of the copies among rounds of one nonce. The fullest account of each round stays.
fn copies_among(rounds: Vec<Stored>) -> Vec<u32> {
    let (mut kept, mut copies) = (Vec::<Kept>::new(), Vec::new());
    for stored in rounds {
        let (round, table) = (&stored.round, stored.table());
        let is_same = |earlier: &&mut Kept| {
            let other = &earlier.stored.round;
            has_same_id(round, other).unwrap_or(!earlier.tables.contains(&table))
                && (adds_nothing_to(round, other) || adds_nothing_to(other, round))
        };
        match kept.iter_mut().find(is_same) {
            Some(earlier) => {
                earlier.tables.push(table);
                if adds_nothing_to(round, &earlier.stored.round) {
                    copies.push(stored.index);
                } else {
                    copies.push(std::mem::replace(&mut earlier.stored, stored).index);
                }
            }
            None => kept.push(Kept { stored, tables: vec![table] }),
        }
    }
    copies
}

/// `None` unless both have an id of the same kind.
fn has_same_id(one: &Round, other: &Round) -> Option<bool> {
    if let (Some(own), Some(others)) = (&one.id, &other.id) {
        return Some(own == others);
    }
    // A person may copy `house:1234567` as `1,234,567`.
    let digits = |number: &OpaqueJson| {
        number.to_string().rsplit(':').next().unwrap_or_default().replace([',', '#'], "")
    };
    Some(digits(one.bet_number.as_ref()?) == digits(other.bet_number.as_ref()?))
}

/// The items whose key another item has too, and a few more. This takes four bytes for each item,
/// where a map of the keys would take ten times that.
pub fn may_repeat<T: Copy, I: Iterator<Item = T>, K: Hash>(
    items: impl Fn() -> I,
    key: impl Fn(T) -> Option<K>,
) -> Vec<T> {
    let hash = |item| key(item).map(|key| FxBuildHasher.hash_one(key) as u32);
    let mut hashes: Vec<u32> = items().filter_map(hash).collect();
    hashes.sort_unstable();
    let twice = hashes.windows(2).filter(|pair| pair[0] == pair[1]);
    let twice: HashSet<u32> = twice.map(|pair| pair[0]).collect();
    if twice.is_empty() {
        return Vec::new();
    }
    items().filter(|&item| hash(item).is_some_and(|hash| twice.contains(&hash))).collect()
}
