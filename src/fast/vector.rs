//! HMAC-SHA256 of one nonce in each lane. A shoe's messages differ only in their counters, so the
//! rest is hashed once.

use super::message::{Hasher, KeyedMessage, digits_of, spell};
use super::sha256::{HeadStart, Lanes, outer_hash};
use crate::core::Nonce;
use std::ops::Range;

/// A word that contains some of the counter's digits in some lane.
struct VectorSlot<const N: usize> {
    word: usize,
    rest: [u32; N],
    right: [u32; N],
    left: [u32; N],
}

/// Buffers that outlive a batch, so that shuffling allocates nothing.
#[derive(Default)]
pub struct Scratch<const N: usize> {
    bytes: Vec<u8>,
    /// The messages' words, each across all lanes.
    words: Vec<[u32; N]>,
    slots: Vec<VectorSlot<N>>,
}

pub struct VectorHasher<'a, V, const N: usize> {
    keyed: &'a KeyedMessage<'a>,
    nonces: [Nonce; N],
    scratch: &'a mut Scratch<N>,
    digits: usize,
    /// Each lane's count of blocks. Nonces of unequal length can make them differ.
    lengths: [usize; N],
    /// The block in which the counter starts, and all that can be done without the counter.
    first_block: usize,
    head_start: HeadStart<V, N>,
}

impl<'a, V: Lanes<N>, const N: usize> VectorHasher<'a, V, N> {
    #[inline(always)]
    pub fn new(
        keyed: &'a KeyedMessage<'a>,
        nonces: [Nonce; N],
        scratch: &'a mut Scratch<N>,
    ) -> Self {
        let head_start = HeadStart::none([V::splat(0); 8]);
        Self { keyed, nonces, scratch, digits: 0, lengths: [0; N], first_block: 0, head_start }
    }

    /// Lays out the messages for counters of `digits` digits.
    #[inline(always)]
    fn lay_out(&mut self, digits: usize) {
        let Scratch { bytes, words, slots } = self.scratch;
        words.clear();
        slots.clear();
        let first = self.keyed.lay_out(self.nonces[0], digits, bytes);
        let mut counter_at = [first.counter_at; N];
        self.lengths = [bytes.len() / 64; N];
        for &four in bytes.as_chunks().0 {
            // Without `sealed`, the compiler turns this loop into scattered stores, which are slow.
            words.push(V::splat(u32::from_be_bytes(four)).sealed().store());
        }
        if let Some(nonces) = short_and_of_one_length(&self.nonces) {
            write_digits(nonces, first.nonce, words);
        } else {
            for lane in 1..N {
                counter_at[lane] = self.keyed.lay_out(self.nonces[lane], digits, bytes).counter_at;
                self.lengths[lane] = bytes.len() / 64;
                words.resize(words.len().max(bytes.len() / 4), [0; N]);
                for (word, &four) in words.iter_mut().zip(bytes.as_chunks().0) {
                    word[lane] = u32::from_be_bytes(four);
                }
            }
        }
        (self.digits, self.first_block) = (digits, 0);
        let places = || counter_at.iter().flatten();
        let Some((first, last)) = places().min().zip(places().max()) else { return };
        self.first_block = first / 64;
        let end = (last + digits).div_ceil(4);
        for (word, &rest) in words.iter().enumerate().take(end).skip(first / 4) {
            let right = counter_at
                .map(|at| (8 * at.unwrap_or_default() as u32).wrapping_sub(32 * word as u32));
            slots.push(VectorSlot { word, rest, right, left: right.map(u32::wrapping_neg) });
        }
    }

    #[inline(always)]
    fn block(&self, index: usize) -> &[[u32; N]; 16] {
        &self.scratch.words.as_chunks().0[index]
    }

    #[inline(always)]
    fn hash_constant_start(&mut self) {
        let mut state = self.keyed.inner.map(V::splat);
        for index in 0..self.first_block {
            state = HeadStart::none(state).compress(self.block(index));
        }
        let slots = self.scratch.slots.iter().filter(|slot| slot.word / 16 == self.first_block);
        let changing = slots.fold(0, |changing, slot| changing | 1 << (slot.word % 16));
        self.head_start = HeadStart::new(state, self.block(self.first_block), changing);
    }

    /// The rest of messages that run on past the block in which the counter starts.
    #[inline(always)]
    fn hash_later_blocks(&self, digest: &mut [V; 8]) {
        for index in self.first_block + 1..self.scratch.words.len() / 16 {
            let goes_on =
                V::load(&self.lengths.map(|length| if index < length { u32::MAX } else { 0 }));
            let next = HeadStart::none(*digest).compress(self.block(index));
            for (word, next) in digest.iter_mut().zip(next) {
                *word = word.xor(goes_on.and(word.xor(next)));
            }
        }
    }
}

impl<V: Lanes<N>, const N: usize> Hasher<N> for VectorHasher<'_, V, N> {
    #[inline(always)]
    fn digest(&mut self, counter: usize, meanwhile: impl FnMut(usize)) -> [[u32; N]; 8] {
        let (text, digits) = spell(counter);
        if digits != self.digits {
            self.lay_out(digits);
            self.hash_constant_start();
        }
        let text = V::splat(u32::from_be_bytes(text));
        for slot in &self.scratch.slots {
            let part = text.right(V::load(&slot.right)).or(text.left(V::load(&slot.left)));
            self.scratch.words[slot.word] = V::load(&slot.rest).or(part).store();
        }
        let mut inner = self.head_start.compress(self.block(self.first_block));
        self.hash_later_blocks(&mut inner);
        outer_hash(&self.keyed.outer, &inner, meanwhile)
    }
}

/// The nonces as u32, if all fit and have as many digits. Their messages then have one layout.
#[inline(always)]
fn short_and_of_one_length<const N: usize>(nonces: &[Nonce; N]) -> Option<[u32; N]> {
    let (mut lowest, mut highest, mut short) = (Nonce::MAX, 0, [0; N]);
    for (short, &nonce) in short.iter_mut().zip(nonces) {
        (lowest, highest, *short) = (lowest.min(nonce), highest.max(nonce), nonce as u32);
    }
    let are_alike = digits_of(lowest) == digits_of(highest);
    (are_alike && u32::try_from(highest).is_ok()).then_some(short)
}

/// Writes each lane's nonce in decimal over these bytes of its message.
#[inline(always)]
fn write_digits<const N: usize>(mut nonces: [u32; N], bytes: Range<usize>, words: &mut [[u32; N]]) {
    for at in bytes.rev() {
        let (mut word, shift) = (words[at / 4], 24 - 8 * (at % 4));
        for lane in 0..N {
            let digit = u32::from(b'0') + nonces[lane] % 10;
            word[lane] = word[lane] & !(0xff << shift) | digit << shift;
            nonces[lane] /= 10;
        }
        words[at / 4] = word;
    }
}
