//! Rounds that are listed twice, and ids that different rounds share.

use super::content::ContentHash;
use crate::game::Printed;
use crate::record::{History, OpaqueJson, Round, RoundCopy, RoundIndex, RoundRequest, Stored};
use anyhow::Result;
use sha2::{Digest, Sha256};
use std::collections::{HashMap, HashSet};

impl History {
    /// Drops each round that has the same id as another, and adds no information to it.
    pub(crate) fn drop_repeats(&self, entries: &mut Vec<RoundIndex>) -> Result<()> {
        let mut repeats = HashSet::new();
        for same_nonce in entries.chunk_by(|one, next| one.nonce == next.nonce) {
            if same_nonce.iter().filter(|entry| entry.id_hash.is_some()).count() < 2 {
                continue;
            }
            let mut fullest: HashMap<_, (CaptureOnlyFields, u32)> = HashMap::new();
            for stored in self.rounds(same_nonce) {
                let Stored { round, index, .. } = stored?;
                let mut content = Round { note: None, extra: None, ..round.without_labels() };
                let capture_only = CaptureOnlyFields::take_from(&mut content);
                if content.id.is_none() {
                    continue;
                }
                let mut hash = ContentHash::default();
                hash.add(&content);
                let digest = hash.digest();
                match fullest.get(&digest) {
                    Some((earlier, _)) if capture_only.are_among(earlier) => {
                        repeats.insert(index);
                    }
                    Some((earlier, _)) if !earlier.are_among(&capture_only) => {}
                    _ => repeats
                        .extend(fullest.insert(digest, (capture_only, index)).map(|(_, at)| at)),
                }
            }
        }
        if !repeats.is_empty() {
            entries.retain(|entry| !repeats.contains(&entry.index));
        }
        Ok(())
    }

    /// The first id that different rounds share, and how many ids are shared.
    pub fn shared_ids(&self) -> Result<Option<(OpaqueJson, u64)>> {
        let entries = || self.epochs.iter().flat_map(|epoch| &epoch.rounds);
        let mut hashes: Vec<_> = entries().filter_map(|entry| entry.id_hash).collect();
        hashes.sort_unstable();
        let twice: HashSet<_> =
            hashes.windows(2).filter(|pair| pair[0] == pair[1]).map(|pair| pair[0]).collect();
        let (mut seen, mut shared, mut first) = (HashSet::new(), HashSet::new(), None);
        for &entry in
            entries().filter(|entry| entry.id_hash.is_some_and(|hash| twice.contains(&hash)))
        {
            let Some(id) = self.round(entry)?.round.id else { continue };
            let digest = Sha256::digest(id.to_string());
            if !seen.insert(digest) {
                shared.insert(digest);
                first.get_or_insert(id);
            }
        }
        Ok(first.map(|id| (id, shared.len() as u64)))
    }
}

/// The fields that a capture adds to a round, and the site's own history of it lacks.
struct CaptureOnlyFields {
    copies: Vec<RoundCopy>,
    balance: Option<Box<Printed>>,
    phase: Option<String>,
    request: Option<Box<RoundRequest>>,
}

impl CaptureOnlyFields {
    fn take_from(round: &mut Round) -> Self {
        let (balance, phase) = (round.balance.take(), round.phase.take());
        let copies = round.copies.take().unwrap_or_default();
        Self { copies, balance, phase, request: round.request.take() }
    }

    fn are_among(&self, other: &Self) -> bool {
        self.copies.iter().all(|copy| other.copies.contains(copy))
            && (self.balance.is_none() || self.balance == other.balance)
            && (self.phase.is_none() || self.phase == other.phase)
            && (self.request.is_none() || self.request == other.request)
    }
}
