//! HMAC-SHA256 on x86's SHA instructions. Each waits for the one before it, so four nonces take
//! turns.
//!
//! These instructions have no AVX form, and are a hundred times slower beside wide vectors, so all
//! of this is SSE.

use super::message::{Keyed, OUTER_BITS, spell};
use super::sha256::ROUND_CONSTANTS;
use super::x86::{in_turn, words};
use crate::core::Nonce;
use std::arch::x86_64::*;
use std::array::from_fn;

pub const STREAMS: usize = 4;

/// Four words, the first in the lowest lane.
type Quad = __m128i;

/// Each stream's variables as the instructions take them: `f e b a`, then `h g d c`.
type States = [[Quad; STREAMS]; 2];

/// Each stream's schedule. The first four quads are its block, and a compression fills in the rest.
type Schedule = [[Quad; STREAMS]; 16];

/// A quad that holds some of the counter's digits.
struct Slot {
    quad: usize,
    rest: [Quad; STREAMS],
    /// The shuffle that moves the digits into place.
    sources: Quad,
}

/// Buffers that outlive a batch, so that shuffling allocates nothing.
#[derive(Default)]
pub struct Blocks {
    bytes: Vec<u8>,
    schedules: Vec<Schedule>,
    slots: Vec<Slot>,
}

pub struct Interleaved<'a> {
    keyed: &'a Keyed<'a>,
    /// All have as many digits, so their messages have one layout.
    nonces: [Nonce; STREAMS],
    scratch: &'a mut Blocks,
    digits: usize,
    /// The block in which the counter starts, and its quad there, with the states before each.
    first_block: usize,
    first_quad: usize,
    before_block: States,
    before_quad: States,
    outer_states: States,
    outer: Schedule,
}

impl<'a> Interleaved<'a> {
    #[inline]
    #[target_feature(enable = "sha,sse4.1")]
    pub fn new(keyed: &'a Keyed<'a>, nonces: [Nonce; STREAMS], scratch: &'a mut Blocks) -> Self {
        let (inner, mut outer) = (states(keyed.inner), [[quad([0; 4]); STREAMS]; 16]);
        (outer[2], outer[3]) =
            ([quad([1 << 31, 0, 0, 0]); STREAMS], [quad([0, 0, 0, OUTER_BITS]); STREAMS]);
        Self {
            keyed,
            nonces,
            scratch,
            digits: 0,
            first_block: 0,
            first_quad: 0,
            before_block: inner,
            before_quad: inner,
            outer_states: states(keyed.outer),
            outer,
        }
    }

    /// Lays out the messages for counters of `digits` digits, and hashes what comes before the
    /// counter.
    #[inline(never)]
    #[target_feature(enable = "sha,sse4.1")]
    fn lay_out(&mut self, digits: usize) {
        let Blocks { bytes, schedules, slots } = self.scratch;
        let layout = self.keyed.lay_out(self.nonces[0], digits, bytes);
        schedules.resize_with(bytes.len() / 64, || [[quad([0; 4]); STREAMS]; 16]);
        for (stream, nonce) in self.nonces.into_iter().enumerate() {
            if !layout.nonce.is_empty() {
                bytes[layout.nonce.clone()]
                    .copy_from_slice(itoa::Buffer::new().format(nonce).as_bytes());
            }
            for (at, bytes) in bytes.as_chunks().0.iter().enumerate() {
                schedules[at / 4][at % 4][stream] = big_endian(*bytes);
            }
        }
        let counter = layout.counter_at.map_or(0..0, |at| at..at + digits);
        slots.clear();
        for quad in counter.start / 16..counter.end.div_ceil(16) {
            // Past its digits, the counter's text has only zero bytes.
            let sources = big_endian(from_fn(|byte| {
                (16 * quad + byte).wrapping_sub(counter.start).min(4) as u8
            }));
            slots.push(Slot { quad, rest: schedules[quad / 4][quad % 4], sources });
        }
        (self.digits, self.first_block, self.first_quad) =
            (digits, counter.start / 64, counter.start % 64 / 16);
        self.before_block = compress(states(self.keyed.inner), &mut schedules[..self.first_block]);
        self.before_quad = self.before_block;
        for (at, words) in schedules[self.first_block][..self.first_quad].iter().enumerate() {
            (0..STREAMS)
                .for_each(|stream| rounds(&mut self.before_quad, stream, words[stream], at));
        }
    }

    #[inline]
    #[target_feature(enable = "sha,sse4.1")]
    pub fn digest(&mut self, counter: usize, meanwhile: impl FnMut(usize)) -> [[u32; STREAMS]; 8] {
        let (text, digits) = spell(counter);
        if digits != self.digits {
            self.lay_out(digits);
        }
        let Blocks { schedules, slots, .. } = self.scratch;
        for slot in slots {
            let part = _mm_shuffle_epi8(_mm_cvtsi32_si128(i32::from_le_bytes(text)), slot.sources);
            schedules[slot.quad / 4][slot.quad % 4] =
                from_fn(|stream| _mm_or_si128(slot.rest[stream], part));
        }
        let (schedule, later) =
            schedules[self.first_block..].split_first_mut().expect("the counter is in a block");
        let mut inner =
            sum(finish(self.before_quad, schedule, self.first_quad, |_| ()), self.before_block);
        if !later.is_empty() {
            inner = compress(inner, later);
        }

        let [feba, hgdc] = inner;
        self.outer[0] = from_fn(|stream| {
            _mm_shuffle_epi32::<0x1b>(_mm_unpackhi_epi64(hgdc[stream], feba[stream]))
        });
        self.outer[1] = from_fn(|stream| {
            _mm_shuffle_epi32::<0x1b>(_mm_unpacklo_epi64(hgdc[stream], feba[stream]))
        });
        let outer = finish(self.outer_states, &mut self.outer, 0, meanwhile);
        let [feba, hgdc] = sum(outer, self.outer_states);
        let ([f, e, b, a], [h, g, d, c]) = (transposed(feba), transposed(hgdc));
        [a, b, c, d, e, f, g, h]
    }
}

#[inline]
#[target_feature(enable = "sse4.1")]
fn quad([a, b, c, d]: [u32; 4]) -> Quad {
    _mm_setr_epi32(a as i32, b as i32, c as i32, d as i32)
}

#[inline]
#[target_feature(enable = "sse4.1")]
fn big_endian(bytes: [u8; 16]) -> Quad {
    quad(from_fn(|word| u32::from_be_bytes(bytes.as_chunks().0[word])))
}

#[inline]
#[target_feature(enable = "sse4.1")]
fn transposed([a, b, c, d]: [Quad; 4]) -> [[u32; 4]; 4] {
    let [ab, cd] = [_mm_unpacklo_epi32(a, b), _mm_unpacklo_epi32(c, d)];
    let [first, second] = [_mm_unpacklo_epi64(ab, cd), _mm_unpackhi_epi64(ab, cd)];
    let [ab, cd] = [_mm_unpackhi_epi32(a, b), _mm_unpackhi_epi32(c, d)];
    [
        words(first),
        words(second),
        words(_mm_unpacklo_epi64(ab, cd)),
        words(_mm_unpackhi_epi64(ab, cd)),
    ]
}

#[inline]
#[target_feature(enable = "sse4.1")]
fn states([a, b, c, d, e, f, g, h]: [u32; 8]) -> States {
    [[quad([f, e, b, a]); STREAMS], [quad([h, g, d, c]); STREAMS]]
}

#[inline]
#[target_feature(enable = "sse4.1")]
fn sum(one: States, other: States) -> States {
    from_fn(|half| from_fn(|stream| _mm_add_epi32(one[half][stream], other[half][stream])))
}

#[inline(never)]
#[target_feature(enable = "sha,sse4.1")]
fn compress(mut states: States, blocks: &mut [Schedule]) -> States {
    for schedule in blocks {
        states = sum(finish(states, schedule, 0, |_| ()), states);
    }
    states
}

/// The four rounds of one stream that take quad `at` of its schedule.
#[inline]
#[target_feature(enable = "sha,sse4.1")]
fn rounds([feba, hgdc]: &mut States, stream: usize, words: Quad, at: usize) {
    let words = _mm_add_epi32(words, quad(ROUND_CONSTANTS.as_chunks().0[at % 16]));
    hgdc[stream] = in_turn(_mm_sha256rnds2_epu32(hgdc[stream], feba[stream], words));
    feba[stream] = in_turn(_mm_sha256rnds2_epu32(
        feba[stream],
        hgdc[stream],
        _mm_shuffle_epi32::<0x0e>(words),
    ));
}

/// The rounds from quad `first` on, with the schedule a quad ahead. `meanwhile` is called with 0 to
/// 7 along the way.
#[inline]
#[target_feature(enable = "sha,sse4.1")]
fn finish(
    mut states: States,
    w: &mut Schedule,
    first: usize,
    mut meanwhile: impl FnMut(usize),
) -> States {
    let mut at = first;
    while at < 3 {
        unrolled!(STREAM in [0 1 2 3] { rounds(&mut states, STREAM, w[at][STREAM], at) });
        at += 1;
    }
    let mut last = w[3];
    for at in 4..16 {
        unrolled!(STREAM in [0 1 2 3] {
            let early = _mm_sha256msg1_epu32(w[at - 4][STREAM], w[at - 3][STREAM]);
            let middle = _mm_alignr_epi8::<4>(last[STREAM], w[at - 2][STREAM]);
            let next = in_turn(_mm_sha256msg2_epu32(_mm_add_epi32(early, middle), last[STREAM]));
            w[at][STREAM] = next;
            rounds(&mut states, STREAM, last[STREAM], at - 1);
            last[STREAM] = next;
        });
        if at >= 8 {
            meanwhile(at % 8)
        }
    }
    unrolled!(STREAM in [0 1 2 3] { rounds(&mut states, STREAM, last[STREAM], 15) });
    states
}
