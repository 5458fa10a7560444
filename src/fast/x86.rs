//! The vector types of x86-64, and the only way to reach code that is compiled for them.

use super::Kernel;
use super::draws::{DrawPlan, LaneShoe};
use super::interleaved::{Blocks, Interleaved};
use super::message::{Hasher, KeyedMessage};
use super::sha256::{Lanes, majority_by_xor};
use super::vector::{Scratch, VectorHasher};
use crate::core::Nonce;
use std::arch::asm;
use std::arch::x86_64::*;
use std::mem::transmute;

pub fn supports(kernel: Kernel) -> bool {
    match kernel {
        Kernel::Avx512 => {
            is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512bw")
        }
        Kernel::Sha => is_x86_feature_detected!("sha") && is_x86_feature_detected!("sse4.1"),
        Kernel::Avx2 => is_x86_feature_detected!("avx2"),
        Kernel::Simd128 | Kernel::Scalar | Kernel::Plain => false,
    }
}

/// Defines a private vector type, and the one function that uses it.
macro_rules! kernel {
    ($entry:ident, $kernel:expr, $features:literal, $name:ident($register:ty; $lanes:literal) in $class:ident,
     majority = $majority:expr, $($method:ident = $intrinsic:ident),+) => {
        #[derive(Clone, Copy)]
        struct $name($register);

        impl Lanes<$lanes> for $name {
            #[inline(always)]
            fn compiled<T>(work: impl FnOnce() -> T) -> T {
                #[inline]
                #[target_feature(enable = $features)]
                fn with_features<T>(work: impl FnOnce() -> T) -> T {
                    work()
                }
                // SAFETY: the type is private, and only used below, once the CPU is known to have
                // these features.
                unsafe { with_features(work) }
            }

            #[inline(always)]
            fn majority(self, second: Self, third: Self) -> Self {
                $majority(self, second, third)
            }

            #[inline(always)]
            fn sealed(self) -> Self {
                #[inline]
                #[target_feature(enable = $features)]
                fn seal(mut value: $register) -> $register {
                    // SAFETY: the assembly is only a comment.
                    unsafe { asm!("/* {} */", inout($class) value, options(pure, nomem, nostack, preserves_flags)) };
                    value
                }
                // SAFETY: as in `compiled`.
                Self(unsafe { seal(self.0) })
            }

            #[inline(always)]
            fn splat(word: u32) -> Self {
                Self::load(&[word; $lanes])
            }

            #[inline(always)]
            fn load(words: &[u32; $lanes]) -> Self {
                // SAFETY: the two types have the same size, and every bit pattern is valid in both.
                Self(unsafe { transmute::<[u32; $lanes], $register>(*words) })
            }

            #[inline(always)]
            fn store(self) -> [u32; $lanes] {
                // SAFETY: as in `load`.
                unsafe { transmute::<$register, [u32; $lanes]>(self.0) }
            }

            $(#[inline(always)]
            fn $method(self, other: Self) -> Self {
                // SAFETY: as in `compiled`.
                Self(unsafe { $intrinsic(self.0, other.0) })
            })+
        }

        /// Shuffles one shoe in each lane. Returns which of them `core` must shuffle again.
        pub fn $entry(
            plan: &DrawPlan,
            keyed: &KeyedMessage,
            nonces: [Nonce; $lanes],
            scratch: &mut Scratch<$lanes>,
            shoes: &mut [LaneShoe; $lanes],
        ) -> [bool; $lanes] {
            assert!(supports($kernel));
            $name::compiled(
                #[inline(always)]
                || plan.shuffle(&mut VectorHasher::<$name, $lanes>::new(keyed, nonces, scratch), shoes),
            )
        }
    };
}

kernel!(
    shuffle_avx512, Kernel::Avx512, "avx512f,avx512bw", Sixteen(__m512i; 16) in zmm_reg,
    majority = ternary_majority,
    add = _mm512_add_epi32, xor = _mm512_xor_si512, and = _mm512_and_si512, or = _mm512_or_si512,
    left = _mm512_sllv_epi32, right = _mm512_srlv_epi32
);

kernel!(
    shuffle_avx2, Kernel::Avx2, "avx2", Eight(__m256i; 8) in ymm_reg,
    majority = majority_by_xor,
    add = _mm256_add_epi32, xor = _mm256_xor_si256, and = _mm256_and_si256, or = _mm256_or_si256,
    left = _mm256_sllv_epi32, right = _mm256_srlv_epi32
);

#[inline(always)]
fn ternary_majority(a: Sixteen, b: Sixteen, c: Sixteen) -> Sixteen {
    // SAFETY: as in `compiled`.
    Sixteen(unsafe { _mm512_ternarylogic_epi32::<0xe8>(a.0, b.0, c.0) })
}

/// Forces the value to be computed here. Otherwise the compiler finishes one stream before it
/// starts the next.
#[inline(always)]
pub fn in_turn(mut value: __m128i) -> __m128i {
    // SAFETY: the assembly is only a comment.
    unsafe { asm!("/* {} */", inout(xmm_reg) value, options(nomem, nostack, preserves_flags)) };
    value
}

#[inline(always)]
pub fn words(quad: __m128i) -> [u32; 4] {
    // SAFETY: the two types have the same size, and every bit pattern is valid in both.
    unsafe { transmute(quad) }
}

impl<const N: usize> Hasher<N> for Interleaved<'_, N> {
    #[inline(always)]
    fn digest(&mut self, counter: usize, meanwhile: impl FnMut(usize)) -> [[u32; N]; 8] {
        // SAFETY: only code that is compiled for the same features can have made `self`.
        unsafe { Interleaved::digest(self, counter, meanwhile) }
    }
}

/// Shuffles one shoe per stream, for nonces of one length. Returns which `core` must shuffle again.
pub fn shuffle_sha<const N: usize>(
    plan: &DrawPlan,
    keyed: &KeyedMessage,
    nonces: [Nonce; N],
    scratch: &mut Blocks<N>,
    shoes: &mut [LaneShoe; N],
) -> [bool; N] {
    #[target_feature(enable = "sha,sse4.1")]
    fn shuffle<const N: usize>(
        plan: &DrawPlan,
        keyed: &KeyedMessage,
        nonces: [Nonce; N],
        scratch: &mut Blocks<N>,
        shoes: &mut [LaneShoe; N],
    ) -> [bool; N] {
        plan.shuffle(&mut Interleaved::new(keyed, nonces, scratch), shoes)
    }
    assert!(supports(Kernel::Sha));
    // SAFETY: the CPU has these features, as just checked.
    unsafe { shuffle(plan, keyed, nonces, scratch, shoes) }
}

#[inline(always)]
pub fn vectorised<T>(forced: Option<Kernel>, work: impl FnOnce() -> T) -> T {
    #[target_feature(enable = "avx512f,avx512bw")]
    fn with_avx512<T>(work: impl FnOnce() -> T) -> T {
        work()
    }
    #[target_feature(enable = "avx2")]
    fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
        work()
    }
    let usable = |kernel| forced.is_none_or(|forced| forced == kernel) && supports(kernel);
    if usable(Kernel::Avx512) {
        // SAFETY: the CPU has these features, as just checked.
        unsafe { with_avx512(work) }
    } else if usable(Kernel::Avx2) {
        // SAFETY: as above.
        unsafe { with_avx2(work) }
    } else {
        work()
    }
}
