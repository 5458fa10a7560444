//! What stays in memory of each round. A log may have ten million, so it is kept to 32 bytes.

use crate::core::Nonce;
use crate::record::{Header, OpaqueJson, Round};
use crate::text::Invalid;
use borsh::BorshSerialize;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;
use std::num::NonZeroU32;

const LENGTH_BITS: u32 = 24;
const NO_POSITION: u16 = u16::MAX;

/// What is known of a round without unpacking it.
#[derive(Debug, Clone, Copy)]
pub struct RoundIndex {
    /// 0 for a round that gives none.
    pub nonce: Nonce,
    /// The offset of the packed round, and in the low `LENGTH_BITS` its length.
    bytes: u64,
    /// The round's place in its epoch, in the order read.
    pub index: u32,
    /// The number of the list that the round came from. Rounds are ordered only within a list.
    pub list: u32,
    pub(crate) id_hash: Option<NonZeroU32>,
    position: u16,
    reach: u8,
    marks: u8,
}

const _: () = assert!(size_of::<RoundIndex>() == 32);

#[derive(Clone, Copy)]
pub(crate) enum Mark {
    HasNonce,
    /// The round is the first of its record.
    StartsRecord,
    /// The round's record gives `first_nonce`.
    FirstIsStated,
    /// The round's record gives `last_nonce`.
    LastIsStated,
}

impl RoundIndex {
    /// Appends a round to `packed`. The offset counts from the start of `packed` until it is
    /// stored.
    pub(crate) fn pack(
        round: &Round,
        (input, line): (u32, u32),
        list: u32,
        packed: &mut Vec<u8>,
    ) -> Result<Self, Invalid> {
        let offset = packed.len();
        (input, line, round).serialize(packed).expect("memory takes any bytes");
        let length = packed.len() - offset;
        if length >> LENGTH_BITS > 0 {
            invalid!("this round is over the limit of 16 MiB; leave out what needs no checking");
        }
        let in_shoe = |place: u64| place.min(u64::from(NO_POSITION) - 1) as u16;
        let mut entry = Self {
            nonce: round.nonce.unwrap_or_default(),
            bytes: (offset as u64) << LENGTH_BITS | length as u64,
            index: 0,
            list,
            id_hash: round.id.as_ref().or(round.bet_number.as_ref()).map(short_hash),
            position: round.position.map_or(NO_POSITION, in_shoe),
            reach: round.reach().try_into().unwrap_or(u8::MAX),
            marks: 0,
        };
        entry.mark(Mark::HasNonce, round.nonce.is_some());
        Ok(entry)
    }

    fn mark(&mut self, mark: Mark, is_so: bool) {
        self.marks |= u8::from(is_so) << mark as u8;
    }

    pub(crate) fn is(&self, mark: Mark) -> bool {
        self.marks >> mark as u8 & 1 == 1
    }

    /// Notes what the rounds of one record need to remember of it.
    pub(crate) fn mark_record(entries: &mut [Self], header: &Header) {
        for (at, entry) in entries.iter_mut().enumerate() {
            entry.mark(Mark::StartsRecord, at == 0);
            entry.mark(Mark::FirstIsStated, header.first_nonce.is_some());
            entry.mark(Mark::LastIsStated, header.last_nonce.is_some());
        }
    }

    pub(crate) fn has_nonce(&self) -> bool {
        self.is(Mark::HasNonce)
    }

    /// The same round, with the nonce that its cards show it to have.
    pub fn with_nonce(mut self, nonce: Nonce) -> Self {
        self.mark(Mark::HasNonce, true);
        Self { nonce, ..self }
    }

    pub(crate) fn position(&self) -> Option<u16> {
        Some(self.position).filter(|&position| position != NO_POSITION)
    }

    /// The most cards that a replay of the round can draw. A forged round may need a whole shoe.
    pub fn reach(&self) -> usize {
        if self.reach == u8::MAX { u16::MAX.into() } else { self.reach.into() }
    }

    pub(super) fn offset(&self) -> u64 {
        self.bytes >> LENGTH_BITS
    }

    pub(super) fn length(&self) -> usize {
        (self.bytes & ((1 << LENGTH_BITS) - 1)) as usize
    }

    pub(super) fn move_to(&mut self, offset: u64) {
        self.bytes = offset << LENGTH_BITS | self.length() as u64;
    }
}

fn short_hash(id: &OpaqueJson) -> NonZeroU32 {
    NonZeroU32::new(FxBuildHasher.hash_one(id) as u32).unwrap_or(NonZeroU32::MIN)
}
