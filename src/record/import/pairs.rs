//! Finds the epoch that a record belongs to, by its account and its seed pair. A record with only
//! the server seed matches one with only the commitment.

use crate::core::{Commitment, Encoding, Hash};
use crate::record::history::content::ContentHash;
use crate::record::{Epoch, Header};
use crate::settings::SettingOverrides;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// The start of a SHA-256.
type PairKey = [u8; 12];

/// The keys under which a record's seed pair may be known, that of its own commitment first.
pub struct PairKeys(SmallVec<[PairKey; 3]>);

/// The first epoch of each seed pair.
#[derive(Default)]
pub struct Pairs(FxHashMap<PairKey, u32>);

/// The header's commitment, or else each that its server seed may have.
pub fn commitments(header: &Header, given: &SettingOverrides) -> Vec<Commitment> {
    let (None, Some(seed)) = (&header.commitment, &header.server_seed) else {
        return Vec::from_iter(header.commitment.clone());
    };
    let ways = match given.committed(header.profile.as_deref()) {
        Some(stated) => vec![stated],
        None => vec![(Hash::Sha256, Encoding::Text), (Hash::Sha256, Encoding::Hex)],
    };
    let hashes = ways.into_iter().flat_map(|(hash, encoding)| seed.commitment(hash, encoding));
    hashes.chain(given.own_commitment(header).and_then(|commit| commit(seed))).collect()
}

impl PairKeys {
    pub fn of(header: &Header, account: u32, given: &SettingOverrides) -> Self {
        let client = header.client_seed.as_ref().map(|seed| seed.text()).unwrap_or_default();
        let key = |commitment: Option<&Commitment>| -> PairKey {
            let mut hash = ContentHash::default();
            // Other inputs make another shoe, as another client seed does.
            hash.add(&(account, commitment, &header.inputs, client));
            hash.digest().as_chunks().0[0]
        };
        // A seed goes by its usual commitment, so that most pairs need only one key.
        let of_seed = header.server_seed.as_ref().map(|it| Hash::Sha256.of(it.text().as_bytes()));
        let mut hashes = commitments(header, given);
        hashes.extend(of_seed.filter(|hash| !hashes.contains(hash)));
        match hashes.is_empty() {
            true => Self([key(None)].into_iter().collect()),
            false => Self(hashes.iter().map(Some).map(key).collect()),
        }
    }
}

impl Pairs {
    pub fn find(&self, keys: &PairKeys, header: &Header, epochs: &[Epoch]) -> Option<usize> {
        // A seed that is listed under the wrong commitment must not join that pair to its own.
        let is_same_pair = |&at: &usize| {
            let known = &epochs[at].header;
            let hashes = header.commitment.as_ref().zip(known.commitment());
            hashes.is_none_or(|(own, other)| *own == other)
                || (known.is_revealed() && known.server_seed() == header.server_seed)
                || epochs[at]
                    .conflicting_headers()
                    .iter()
                    .any(|(it, _)| it.commitment == header.commitment)
        };
        keys.0.iter().filter_map(|key| self.0.get(key)).map(|&at| at as usize).find(is_same_pair)
    }

    pub fn insert(&mut self, PairKeys(keys): PairKeys, first: usize) {
        self.0.insert(keys[0], first as u32);
        for &key in &keys[1..] {
            self.0.entry(key).or_insert(first as u32);
        }
    }
}
