//! Everything that was read. Nothing changes it afterwards.

#[macro_use]
pub mod packing;

pub mod batch;
pub mod compact_header;
pub mod content;
pub mod direction;
pub mod gather;
pub mod largest;
pub mod merged;
pub mod store;

use super::{
    Epoch, Flat, OpaqueJson, Reader, Round, RoundCopy, RoundIndex, RoundRequest, Stored, UserSeeds,
};
use crate::core::Commitment;
use crate::game::Printed;
use crate::settings::SettingOverrides;
use anyhow::{Context, Result};
use content::ContentHash;
use largest::LargestByCurrency;
use sha2::{Digest, Sha256};
use std::collections::{HashMap, HashSet};
use std::io::Read;
use std::sync::OnceLock;
use store::Store;

pub(super) const STORE_TROUBLE: &str =
    "cannot use a temporary file for the rounds; set TMPDIR to a folder with free space";

pub enum Input<'a> {
    /// Records of any format. `size` is the number of bytes, if that is known.
    File { name: String, bytes: Box<dyn Read + 'a>, size: Option<u64> },
    /// A round that the user typed in.
    Typed(Box<Flat>),
    /// The name of a file that lay among the records, and was not taken for one.
    Unread(String),
}

impl<'a> Input<'a> {
    pub fn bytes(name: &str, bytes: &'a [u8]) -> Self {
        Self::File { name: name.into(), bytes: Box::new(bytes), size: Some(bytes.len() as u64) }
    }
}

#[derive(Debug, Clone)]
pub struct SourceFile {
    pub name: String,
    /// Of the bytes as they are on disk, if the reader was asked for it.
    pub sha256: Option<Commitment>,
}

/// The first mention of an epoch in a file, or in one part of a converted file.
#[derive(Debug, Clone, Copy)]
pub struct Mention {
    pub part: usize,
    pub epoch: usize,
}

/// The best that any round of the input gives.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum PayoutsGiven {
    #[default]
    Nowhere,
    AsMultipliers,
    AsAmounts,
}

impl PayoutsGiven {
    pub(super) fn by(round: &Round) -> Self {
        if round.gives_payout() {
            Self::AsAmounts
        } else if round.multiplier.is_some() {
            Self::AsMultipliers
        } else {
            Self::Nowhere
        }
    }
}

pub struct History {
    pub epochs: Vec<Epoch>,
    /// In the order read.
    pub mentions: Vec<Mention>,
    pub inputs: Vec<SourceFile>,
    pub unread_files: Vec<String>,
    /// The names of the sheets in workbooks that hold something, but no rounds.
    pub other_sheets: Vec<String>,
    pub supplied: UserSeeds,
    pub round_count: usize,
    pub payouts: PayoutsGiven,
    /// Bets that are no card game of the casino's own.
    pub other_bets: u64,
    /// Rounds that were listed twice.
    pub repeats_merged: u64,
    pub(super) store: Store,
    pub(super) largest: OnceLock<LargestByCurrency>,
}

impl History {
    pub fn read<'a>(
        inputs: impl IntoIterator<Item = Result<Input<'a>>>,
        supplied: &UserSeeds,
        given: &SettingOverrides,
        hashes_inputs: bool,
    ) -> Result<Self> {
        let mut reader = Reader::new(supplied.clone(), given.clone(), hashes_inputs);
        for input in inputs {
            match input? {
                Input::File { name, bytes, size } => reader.read(&name, bytes, size)?,
                Input::Typed(flat) => reader.add_flat(*flat, 0)?,
                Input::Unread(name) => reader.unread_files.push(name),
            }
        }
        reader.finish()
    }

    /// A few at a time, so that they need not fit in memory together.
    pub fn rounds(&self, entries: &[RoundIndex]) -> impl Iterator<Item = Result<Stored>> {
        self.store.rounds(entries).map(|stored| stored.context(STORE_TROUBLE))
    }

    pub fn round(&self, entry: RoundIndex) -> Result<Stored> {
        self.rounds(&[entry]).next().context("a round went missing")?
    }

    /// Drops each round that has the same id as another, and says nothing that the other does not.
    pub(super) fn drop_repeats(&self, entries: &mut Vec<RoundIndex>) -> Result<()> {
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

/// What a capture adds to a round, and a site's own history of the same round lacks.
struct CaptureOnlyFields {
    copies: Vec<RoundCopy>,
    balance: Option<Box<Printed>>,
    phase: Option<String>,
    request: Option<Box<RoundRequest>>,
}

impl CaptureOnlyFields {
    fn take_from(round: &mut Round) -> Self {
        let copies = round.copies.take().unwrap_or_default();
        Self {
            copies,
            balance: round.balance.take(),
            phase: round.phase.take(),
            request: round.request.take(),
        }
    }

    fn are_among(&self, other: &Self) -> bool {
        self.copies.iter().all(|copy| other.copies.contains(copy))
            && (self.balance.is_none() || self.balance == other.balance)
            && (self.phase.is_none() || self.phase == other.phase)
            && (self.request.is_none() || self.request == other.request)
    }
}
