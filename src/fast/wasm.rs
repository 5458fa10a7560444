//! WebAssembly's vectors, which need no `unsafe`: an engine without them refuses the whole module.

use super::draws::{DrawPlan, LaneShoe};
use super::message::KeyedMessage;
use super::sha256::{Lanes, majority_by_xor};
use super::vector::{Scratch, VectorHasher};
use crate::core::Nonce;
use std::arch::wasm32::*;

#[derive(Clone, Copy)]
struct Four(v128);

impl Four {
    /// WebAssembly shifts all lanes alike. Only the counter, once per digest, needs unequal shifts.
    #[inline(always)]
    fn shift_each(self, bits: Self, shift: fn(u32, u32) -> u32) -> Self {
        let (words, bits) = (self.store(), bits.store());
        Self::load(&std::array::from_fn(|lane| shift(words[lane], bits[lane])))
    }
}

impl Lanes<4> for Four {
    #[inline(always)]
    fn splat(word: u32) -> Self {
        Self(u32x4_splat(word))
    }

    #[inline(always)]
    fn load(&[a, b, c, d]: &[u32; 4]) -> Self {
        Self(u32x4(a, b, c, d))
    }

    #[inline(always)]
    fn store(self) -> [u32; 4] {
        [
            u32x4_extract_lane::<0>(self.0),
            u32x4_extract_lane::<1>(self.0),
            u32x4_extract_lane::<2>(self.0),
            u32x4_extract_lane::<3>(self.0),
        ]
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(u32x4_add(self.0, other.0))
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        Self(v128_xor(self.0, other.0))
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self(v128_and(self.0, other.0))
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        Self(v128_or(self.0, other.0))
    }

    #[inline(always)]
    fn left(self, bits: Self) -> Self {
        self.shift_each(bits, u32::unbounded_shl)
    }

    #[inline(always)]
    fn right(self, bits: Self) -> Self {
        self.shift_each(bits, u32::unbounded_shr)
    }

    #[inline(always)]
    fn sealed(self) -> Self {
        self
    }

    #[inline(always)]
    fn compiled<T>(work: impl FnOnce() -> T) -> T {
        work()
    }

    #[inline(always)]
    fn all_right(self, bits: u32) -> Self {
        Self(u32x4_shr(self.0, bits))
    }

    #[inline(always)]
    fn rotate(self, bits: u32) -> Self {
        self.all_right(bits).or(Self(u32x4_shl(self.0, 32 - bits)))
    }

    #[inline(always)]
    fn majority(self, second: Self, third: Self) -> Self {
        majority_by_xor(self, second, third)
    }
}

/// Shuffles one shoe in each lane. Returns which of them `core` must shuffle again.
pub fn shuffle(
    plan: &DrawPlan,
    keyed: &KeyedMessage,
    nonces: [Nonce; 4],
    scratch: &mut Scratch<4>,
    shoes: &mut [LaneShoe; 4],
) -> [bool; 4] {
    plan.shuffle(&mut VectorHasher::<Four, 4>::new(keyed, nonces, scratch), shoes)
}
