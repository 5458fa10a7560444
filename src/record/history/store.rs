//! Packed rounds, kept in memory while they are few and then in a temporary file.

use crate::core::{Commitment, Nonce};
use crate::game::Game;
use crate::record::{OpaqueJson, Round};
use borsh::{BorshDeserialize, BorshSerialize};
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::num::NonZeroU32;
use std::sync::{Mutex, MutexGuard, PoisonError};
use tempfile::SpooledTempFile;

/// A browser has no temporary files.
pub const IN_MEMORY_BYTES: usize = if cfg!(target_family = "wasm") { usize::MAX } else { 8 << 20 };
const READ_AT_ONCE: usize = 128;

pub const STORE_ERROR: &str =
    "cannot use a temporary file for the rounds; set TMPDIR to a folder with free space";

#[derive(Debug, Clone)]
pub struct SourceFile {
    pub name: String,
    /// The hash of the file as it is on disk, if the reader was asked to compute it.
    pub sha256: Option<Commitment>,
}

/// What is known of a round without unpacking it.
#[derive(Debug, Clone, Copy)]
pub struct RoundIndex {
    /// 0 for a round that gives none.
    pub nonce: Nonce,
    pub(crate) has_nonce: bool,
    offset: u64,
    length: u32,
    /// The round's place in its epoch, in the order read.
    pub index: u32,
    /// The most cards that a replay of the round can draw.
    pub reach: u16,
    pub(crate) position: Option<u16>,
    /// The number of the list that the round came from. Rounds are ordered only within a list.
    pub list: u32,
    pub(crate) id_hash: Option<NonZeroU32>,
    pub(crate) game: Option<Game>,
}

#[derive(Debug, Clone)]
pub struct Stored {
    /// Boxed, since a round is large and is moved often.
    pub round: Box<Round>,
    /// The round as its headings suggest, if its table is read in another way.
    pub as_written: Option<Box<Round>>,
    pub index: u32,
    /// The round's input, and its line there, or 0 if the format is not line-based.
    pub input: u32,
    pub line: u32,
}

impl RoundIndex {
    /// Appends a round to `packed`. The offset counts from the start of `packed` until it is
    /// stored.
    pub(crate) fn pack(
        round: &Round,
        input: u32,
        line: u32,
        list: u32,
        packed: &mut Vec<u8>,
    ) -> Self {
        let offset = packed.len();
        (input, line, round).serialize(packed).expect("memory takes any bytes");
        Self {
            nonce: round.nonce.unwrap_or_default(),
            has_nonce: round.nonce.is_some(),
            offset: offset as u64,
            length: (packed.len() - offset) as u32,
            index: 0,
            reach: round.reach().try_into().unwrap_or(u16::MAX),
            position: round.position.map(|place| place.try_into().unwrap_or(u16::MAX)),
            list,
            id_hash: round.id.as_ref().or(round.bet_number.as_ref()).map(short_hash),
            game: round.game(),
        }
    }
    /// The same round, with the nonce that its cards show it to have.
    pub fn with_nonce(self, nonce: Nonce) -> Self {
        Self { nonce, has_nonce: true, ..self }
    }
}

fn short_hash(id: &OpaqueJson) -> NonZeroU32 {
    NonZeroU32::new(FxBuildHasher.hash_one(id) as u32).unwrap_or(NonZeroU32::MIN)
}

pub struct Store {
    file: Mutex<BufWriter<SpooledTempFile>>,
    length: u64,
}

impl Default for Store {
    fn default() -> Self {
        let file = BufWriter::with_capacity(1 << 16, SpooledTempFile::new(IN_MEMORY_BYTES));
        Self { file: Mutex::new(file), length: 0 }
    }
}

impl Store {
    /// Stores packed rounds, and points their entries into the store. No round may be read until
    /// the last has been stored and the store [flushed](Self::flush).
    pub fn append<'a>(
        &mut self,
        packed: &[u8],
        entries: impl Iterator<Item = &'a mut RoundIndex>,
    ) -> io::Result<()> {
        entries.for_each(|entry| entry.offset += self.length);
        self.length += packed.len() as u64;
        self.lock().write_all(packed)
    }

    pub fn flush(&self) -> io::Result<()> {
        self.lock().flush()
    }

    fn lock(&self) -> MutexGuard<'_, BufWriter<SpooledTempFile>> {
        self.file.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Unpacks each round on demand, so that the next round can reuse its memory.
    pub fn rounds(&self, entries: &[RoundIndex]) -> impl Iterator<Item = io::Result<Stored>> {
        let (mut packed, mut start) = (Vec::new(), 0);
        entries.iter().enumerate().map(move |(at, entry)| {
            if start == packed.len() {
                packed = self.read(&entries[at..entries.len().min(at + READ_AT_ONCE)])?;
                start = 0;
            }
            let mut bytes = &packed[start..];
            start += entry.length as usize;
            let (input, line) = BorshDeserialize::deserialize(&mut bytes)?;
            let mut round = Box::<Round>::default();
            round.unpack(&mut bytes)?;
            round.nonce = round.nonce.or(entry.has_nonce.then_some(entry.nonce));
            Ok(Stored { round, as_written: None, index: entry.index, input, line })
        })
    }

    fn read(&self, entries: &[RoundIndex]) -> io::Result<Vec<u8>> {
        let length =
            |entries: &[RoundIndex]| entries.iter().map(|entry| entry.length as usize).sum();
        let (mut packed, mut start) = (vec![0; length(entries)], 0);
        let mut writer = self.lock();
        let file = writer.get_mut();
        for run in entries.chunk_by(|one, next| one.offset + u64::from(one.length) == next.offset) {
            file.seek(SeekFrom::Start(run[0].offset))?;
            file.read_exact(&mut packed[start..][..length(run)])?;
            start += length(run);
        }
        Ok(packed)
    }
}
