//! A header in the compact form that an epoch keeps. A history may have a new seed pair in every
//! round, so a pair's own fields are packed into bytes, and pairs share one copy of the rest.

use super::recent::Recent;
use crate::core::{ClientSeed, Commitment, Inputs, PublicInputs, ServerSeed};
use crate::record::{Header, OpaqueJson};
use borsh::BorshDeserialize;
use std::str::FromStr;
use std::sync::Arc;

#[derive(Clone, PartialEq)]
pub struct CompactHeader {
    /// For each [`Field`] that is present: its tag, its length and its bytes.
    own: Box<[u8]>,
    /// Every other field.
    pub rest: Arc<Header>,
}

/// The fields that differ from one seed pair to the next.
#[derive(Clone, Copy)]
enum Field {
    Account,
    ServerSeed,
    Commitment,
    NextCommitment,
    ClientSeed,
    Inputs,
    Number,
    Time,
}

/// A bit of a tag: the field is text in lower-case hex, stored as the bytes that it spells.
const HEX: u8 = 0x80;
/// In the place of a length: the real length follows, in four bytes.
const LONG: u8 = u8::MAX;

fn put(own: &mut Vec<u8>, tag: u8, bytes: &[u8]) {
    let length = bytes.len().try_into().unwrap_or(LONG);
    own.extend([tag, length]);
    if length == LONG {
        own.extend((bytes.len() as u32).to_le_bytes());
    }
    own.extend_from_slice(bytes);
}

fn put_seed(own: &mut Vec<u8>, field: Field, text: &str) {
    let mut buffer = [0; 64];
    let has_capitals = text.bytes().fold(false, |seen, byte| seen | byte.is_ascii_uppercase());
    if let Some(bytes) = buffer.get_mut(..text.len() / 2)
        && !has_capitals
        && const_hex::decode_to_slice(text, bytes).is_ok()
    {
        put(own, field as u8 | HEX, bytes);
    } else {
        put(own, field as u8, text.as_bytes());
    }
}

impl CompactHeader {
    /// Takes the pair's own fields out of `header`, and shares what is left.
    pub(crate) fn take(header: &mut Header, recent: &mut Recent<Header>) -> Self {
        let mut own = Vec::with_capacity(160);
        if let Some(account) = header.account.take().filter(|name| !name.trim().is_empty()) {
            put(&mut own, Field::Account as u8, account.trim().as_bytes());
        }
        if let Some(seed) = header.server_seed.take() {
            put_seed(&mut own, Field::ServerSeed, seed.text());
        }
        if let Some(commitment) = header.commitment.take() {
            put(&mut own, Field::Commitment as u8, commitment.bytes());
        }
        if let Some(commitment) = header.next_commitment.take() {
            put(&mut own, Field::NextCommitment as u8, commitment.bytes());
        }
        if let Some(seed) = header.client_seed.take() {
            put_seed(&mut own, Field::ClientSeed, seed.text());
        }
        if let Some(inputs) = header.inputs.take().filter(|inputs| !inputs.0.is_empty()) {
            put(&mut own, Field::Inputs as u8, &borsh::to_vec(&inputs.0).expect(PACKS));
        }
        if let Some(number) = header.epoch.take() {
            put(&mut own, Field::Number as u8, &number.to_le_bytes());
        }
        if let Some(time) = header.time.take() {
            put(&mut own, Field::Time as u8, &borsh::to_vec(&time).expect(PACKS));
        }
        Self { own: own[..].into(), rest: recent.share(header) }
    }

    pub fn whole(&self) -> Header {
        Header {
            account: self.account().map(String::from),
            server_seed: self.server_seed(),
            commitment: self.commitment(),
            next_commitment: self.next_commitment(),
            client_seed: self.client_seed(),
            inputs: self.unpacked(Field::Inputs).map(Inputs),
            epoch: self.number(),
            time: self.time(),
            ..(*self.rest).clone()
        }
    }

    pub fn edit(&mut self, change: impl FnOnce(&mut Header)) {
        let mut header = self.whole();
        change(&mut header);
        let edited = Self::take(&mut header, &mut Recent::default());
        self.own = edited.own;
        if self.rest != edited.rest {
            self.rest = edited.rest;
        }
    }

    /// Each field's tag and bytes.
    fn fields(&self) -> impl Iterator<Item = (u8, &[u8])> {
        let mut left = &self.own[..];
        std::iter::from_fn(move || {
            let (&tag, &length) = (left.split_off_first()?, left.split_off_first()?);
            let length = match length {
                LONG => u32::deserialize(&mut left).expect(PACKS) as usize,
                short => short.into(),
            };
            Some((tag, left.split_off(..length)?))
        })
    }

    fn field(&self, field: Field) -> Option<(u8, &[u8])> {
        self.fields().find(|(tag, _)| tag & !HEX == field as u8)
    }

    fn unpacked<T: BorshDeserialize>(&self, field: Field) -> Option<T> {
        self.field(field).map(|(_, bytes)| borsh::from_slice(bytes).expect(PACKS))
    }

    fn seed<T: FromStr>(&self, field: Field) -> Option<T> {
        match self.field(field)? {
            (tag, bytes) if tag & HEX == HEX => const_hex::encode(bytes).parse().ok(),
            (_, bytes) => str::from_utf8(bytes).ok()?.parse().ok(),
        }
    }

    pub fn account(&self) -> Option<&str> {
        str::from_utf8(self.field(Field::Account)?.1).ok()
    }

    pub fn server_seed(&self) -> Option<ServerSeed> {
        self.seed(Field::ServerSeed)
    }

    pub fn is_revealed(&self) -> bool {
        self.field(Field::ServerSeed).is_some()
    }

    pub fn commitment(&self) -> Option<Commitment> {
        Commitment::from_bytes(self.field(Field::Commitment)?.1)
    }

    pub fn next_commitment(&self) -> Option<Commitment> {
        Commitment::from_bytes(self.field(Field::NextCommitment)?.1)
    }

    pub fn client_seed(&self) -> Option<ClientSeed> {
        self.seed(Field::ClientSeed)
    }

    pub fn inputs(&self) -> Inputs {
        Inputs(self.unpacked(Field::Inputs).unwrap_or_default())
    }

    /// The record's own number for the epoch.
    pub fn number(&self) -> Option<u64> {
        self.unpacked(Field::Number)
    }

    pub fn time(&self) -> Option<OpaqueJson> {
        self.unpacked(Field::Time)
    }

    pub fn public(&self) -> PublicInputs {
        PublicInputs { client: self.client_seed(), inputs: self.inputs() }
    }

    /// Whether this header is of the same seed pair as `fuller`, and says nothing that it does not.
    pub(crate) fn repeats(&self, fuller: &Self) -> bool {
        let has_own_fields = || {
            let has_hash = self.field(Field::Commitment).is_some();
            let seed = if has_hash { Field::Commitment } else { Field::ServerSeed };
            let pair = [seed, Field::Commitment, Field::ClientSeed, Field::Inputs];
            pair.into_iter().all(|field| self.field(field) == fuller.field(field))
                && self.fields().all(|own| fuller.fields().any(|other| own == other))
        };
        (self.own == fuller.own || has_own_fields()) && self.rest.is_part_of(&fuller.rest)
    }
}

const PACKS: &str = "these bytes are packed and unpacked only here";

/// The bytes have the server seed, which no log or panic may show.
impl std::fmt::Debug for CompactHeader {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.whole().fmt(f)
    }
}
