//! Packed rounds, kept in memory while they are few and then in a temporary file.
//!
//! A casino's log interleaves its accounts, but they are checked one by one, and a read from the
//! file for each round would take longer than its check. So rounds are written in blocks, each sorted by
//! account, and are read back through a cache that has the current page of every block.

use super::round_index::RoundIndex;
use crate::core::Commitment;
use crate::record::Round;
use borsh::BorshDeserialize;
use rustc_hash::FxHashMap;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::mem::take;
use std::sync::{Mutex, PoisonError};
use tempfile::SpooledTempFile;

/// A browser has no temporary files.
pub const IN_MEMORY_BYTES: usize = if cfg!(target_family = "wasm") { usize::MAX } else { 4 << 20 };
const BLOCK_BYTES: usize = 32 << 20;
/// The rounds of one account need no sorting, so they wait in less memory.
const BLOCK_BYTES_OF_ONE_ACCOUNT: usize = 256 << 10;
const PAGE_BYTES: u64 = 16 << 10;
const READ_AT_ONCE: usize = 128;

pub const STORE_ERROR: &str = if cfg!(windows) {
    "cannot use a temporary file for the rounds; set TMP to a folder with free space"
} else {
    "cannot use a temporary file for the rounds; set TMPDIR to a folder with free space"
};

#[derive(Debug, Clone)]
pub struct SourceFile {
    pub name: String,
    /// The hash of the file as it is on disk, if the reader was asked to compute it.
    pub sha256: Option<Commitment>,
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

pub struct Store {
    pages: Mutex<Pages>,
    /// How many bytes are in the file.
    written: u64,
    /// The rounds that follow those, in the order read.
    block: Vec<u8>,
}

struct Pages {
    file: SpooledTempFile,
    /// By number. When `recent` is full it becomes `older`, so a page that is in use stays.
    recent: FxHashMap<u64, Vec<u8>>,
    older: FxHashMap<u64, Vec<u8>>,
    most: usize,
}

impl Default for Store {
    fn default() -> Self {
        let (file, (recent, older)) = (SpooledTempFile::new(IN_MEMORY_BYTES), Default::default());
        let pages = Mutex::new(Pages { file, recent, older, most: 32 });
        Self { pages, written: 0, block: Vec::new() }
    }
}

impl Store {
    /// Adds packed rounds to the current block, and points their entries into the store.
    pub fn append<'a>(&mut self, packed: &[u8], entries: impl Iterator<Item = &'a mut RoundIndex>) {
        let start = self.written + self.block.len() as u64;
        entries.for_each(|entry| entry.move_to(start + entry.offset()));
        self.block.extend_from_slice(packed);
    }

    pub fn is_written(&self, entry: &RoundIndex) -> bool {
        entry.offset() < self.written
    }

    pub fn is_block_full(&self, has_accounts: bool) -> bool {
        self.block.len() >= if has_accounts { BLOCK_BYTES } else { BLOCK_BYTES_OF_ONE_ACCOUNT }
    }

    /// Writes the current block. `each_list` must give its argument every list of entries that ends
    /// in this block, in the order in which they will be read. No round may be read before the last
    /// block is written.
    pub fn write_block(
        &mut self,
        each_list: impl FnOnce(&mut dyn FnMut(&mut [RoundIndex]) -> io::Result<()>) -> io::Result<()>,
    ) -> io::Result<()> {
        let pages = self.pages.get_mut().unwrap_or_else(PoisonError::into_inner);
        if self.block.len() >= BLOCK_BYTES {
            pages.most += 2 * rayon::current_num_threads();
        }
        let (start, mut file) = (self.written, BufWriter::with_capacity(1 << 16, &mut pages.file));
        each_list(&mut |entries| {
            let waiting = entries.iter().rev().take_while(|entry| entry.offset() >= start).count();
            let written = entries.len() - waiting;
            for entry in &mut entries[written..] {
                file.write_all(&self.block[(entry.offset() - start) as usize..][..entry.length()])?;
                entry.move_to(self.written);
                self.written += entry.length() as u64;
            }
            Ok(())
        })?;
        self.block.clear();
        file.flush()
    }

    /// Frees the memory that only writing needs.
    pub fn close(&mut self) {
        self.block = Vec::new();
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
            start += entry.length();
            let (input, line) = BorshDeserialize::deserialize(&mut bytes)?;
            let mut round = Box::<Round>::default();
            round.unpack(&mut bytes)?;
            round.nonce = round.nonce.or(entry.has_nonce().then_some(entry.nonce));
            Ok(Stored { round, as_written: None, index: entry.index, input, line })
        })
    }

    fn read(&self, entries: &[RoundIndex]) -> io::Result<Vec<u8>> {
        let length = |entries: &[RoundIndex]| entries.iter().map(RoundIndex::length).sum();
        let mut packed = Vec::with_capacity(length(entries));
        let mut pages = self.pages.lock().unwrap_or_else(PoisonError::into_inner);
        let is_next = |one: &RoundIndex, next: &RoundIndex| {
            one.offset() + one.length() as u64 == next.offset()
        };
        for run in entries.chunk_by(is_next) {
            let (mut from, end) = (run[0].offset(), run[0].offset() + length(run) as u64);
            while from < end {
                let (page, skipped) = (pages.page(from / PAGE_BYTES)?, from % PAGE_BYTES);
                let count = (end - from).min(PAGE_BYTES - skipped);
                let bytes = page.get(skipped as usize..(skipped + count) as usize);
                packed.extend_from_slice(bytes.ok_or(io::ErrorKind::UnexpectedEof)?);
                from += count;
            }
        }
        Ok(packed)
    }
}

impl Pages {
    fn page(&mut self, number: u64) -> io::Result<&[u8]> {
        if !self.recent.contains_key(&number) {
            let page = self.older.remove(&number).map_or_else(|| self.load(number), Ok)?;
            if self.recent.len() >= self.most {
                self.older = take(&mut self.recent);
            }
            self.recent.insert(number, page);
        }
        Ok(&self.recent[&number])
    }

    fn load(&mut self, number: u64) -> io::Result<Vec<u8>> {
        let mut page = Vec::with_capacity(PAGE_BYTES as usize);
        self.file.seek(SeekFrom::Start(number * PAGE_BYTES))?;
        (&mut self.file).take(PAGE_BYTES).read_to_end(&mut page)?;
        Ok(page)
    }
}
