//! HMAC-SHA256 on x86's SHA instructions. Each instruction must wait for the one before, so up to
//! four nonces ("streams") are interleaved.
//!
//! These instructions have no AVX form, and are a hundred times slower beside wide vectors, so all
//! of this is SSE.

use super::message::{KeyedMessage, MessageLayout, OUTER_BITS, digits_of, spell};
use super::sha256::ROUND_CONSTANTS;
use super::x86::{in_turn, words};
use crate::core::Nonce;
use std::arch::x86_64::*;
use std::array::from_fn;

/// A loop over the first `N` of four streams, written out so that their states stay in registers.
macro_rules! each_stream {
    ($stream:ident in $count:ident $body:block) => {
        unrolled!(STREAM in [0 1 2 3] {
            if let Some($stream) = (0..$count).nth(STREAM) $body
        })
    };
}

/// Four words, the first in the lowest lane.
type Quad = __m128i;

/// Each stream's variables as the instructions take them: `f e b a`, then `h g d c`.
type States<const N: usize> = [[Quad; N]; 2];

/// Each stream's message schedule. Its block is the first four quads, and hashing adds the rest.
type MessageSchedule<const N: usize> = [[Quad; N]; 16];

/// A quad that contains some of the counter's digits.
struct Slot<const N: usize> {
    quad: usize,
    rest: [Quad; N],
    /// The shuffle that moves the digits into place.
    sources: Quad,
}

/// One seed pair's messages. They are kept between batches, which mostly differ only in nonces.
pub struct Blocks<const N: usize> {
    /// How many digits the nonce and the counter have room for.
    widths: (usize, usize),
    layout: MessageLayout,
    messages: [Vec<u8>; N],
    schedules: Vec<MessageSchedule<N>>,
    slots: Vec<Slot<N>>,
}

impl<const N: usize> Default for Blocks<N> {
    fn default() -> Self {
        Self {
            widths: (0, 0),
            layout: MessageLayout::default(),
            messages: from_fn(|_| Vec::new()),
            schedules: Vec::new(),
            slots: Vec::new(),
        }
    }
}

impl<const N: usize> Blocks<N> {
    #[inline(never)]
    #[target_feature(enable = "sse4.1")]
    fn reshape(&mut self, keyed: &KeyedMessage, nonce: Nonce, digits: usize) {
        let blank = [quad([0; 4]); N];
        self.widths = (digits_of(nonce), digits);
        for message in &mut self.messages {
            self.layout = keyed.lay_out(nonce, digits, message);
        }
        self.schedules.resize(self.messages[0].len() / 64, [blank; 16]);
        let counter = self.layout.counter_at.map_or(0..0, |at| at..at + digits);
        self.slots.clear();
        for quad in counter.start / 16..counter.end.div_ceil(16) {
            // Past its digits, the counter's text has only zero bytes.
            let sources = big_endian(from_fn(|byte| {
                (16 * quad + byte).wrapping_sub(counter.start).min(4) as u8
            }));
            self.slots.push(Slot { quad, rest: blank, sources });
        }
    }
}

pub struct Interleaved<'a, const N: usize> {
    keyed: &'a KeyedMessage<'a>,
    /// The nonces all have the same number of digits, so their messages have one layout.
    nonces: [Nonce; N],
    scratch: &'a mut Blocks<N>,
    digits: usize,
    /// The block in which the counter starts, and its quad there, with the states before each.
    first_block: usize,
    first_quad: usize,
    before_block: States<N>,
    before_quad: States<N>,
    outer_states: States<N>,
    outer: MessageSchedule<N>,
}

impl<'a, const N: usize> Interleaved<'a, N> {
    #[inline]
    #[target_feature(enable = "sha,sse4.1")]
    pub fn new(
        keyed: &'a KeyedMessage<'a>,
        nonces: [Nonce; N],
        scratch: &'a mut Blocks<N>,
    ) -> Self {
        let (inner, mut outer) = (states(keyed.inner), [[quad([0; 4]); N]; 16]);
        (outer[2], outer[3]) = ([quad([1 << 31, 0, 0, 0]); N], [quad([0, 0, 0, OUTER_BITS]); N]);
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
        if self.scratch.widths != (digits_of(self.nonces[0]), digits) {
            self.scratch.reshape(self.keyed, self.nonces[0], digits);
        }
        let Blocks { messages, layout, schedules, slots, .. } = self.scratch;
        if !layout.nonce.is_empty() {
            for (message, nonce) in messages.iter_mut().zip(self.nonces) {
                message[layout.nonce.clone()]
                    .copy_from_slice(itoa::Buffer::new().format(nonce).as_bytes());
            }
        }
        for (stream, message) in messages.iter().enumerate() {
            for (schedule, block) in schedules.iter_mut().zip(message.as_chunks::<64>().0) {
                for (quads, &bytes) in schedule.iter_mut().zip(block.as_chunks().0) {
                    quads[stream] = big_endian(bytes);
                }
            }
        }
        for slot in slots {
            slot.rest = schedules[slot.quad / 4][slot.quad % 4];
        }
        let counter_at = layout.counter_at.unwrap_or(0);
        (self.digits, self.first_block, self.first_quad) =
            (digits, counter_at / 64, counter_at % 64 / 16);
        self.before_block = compress(states(self.keyed.inner), &mut schedules[..self.first_block]);
        self.before_quad = self.before_block;
        for (at, words) in schedules[self.first_block][..self.first_quad].iter().enumerate() {
            (0..N).for_each(|stream| rounds(&mut self.before_quad, stream, words[stream], at));
        }
    }

    #[inline]
    #[target_feature(enable = "sha,sse4.1")]
    pub fn digest(&mut self, counter: usize, meanwhile: impl FnMut(usize)) -> [[u32; N]; 8] {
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
fn transposed<const N: usize>(streams: [Quad; N]) -> [[u32; N]; 4] {
    let [a, b, c, d] = from_fn(|stream| streams[stream % N]);
    let [ab, cd] = [_mm_unpacklo_epi32(a, b), _mm_unpacklo_epi32(c, d)];
    let [first, second] = [_mm_unpacklo_epi64(ab, cd), _mm_unpackhi_epi64(ab, cd)];
    let [ab, cd] = [_mm_unpackhi_epi32(a, b), _mm_unpackhi_epi32(c, d)];
    let [third, fourth] = [_mm_unpacklo_epi64(ab, cd), _mm_unpackhi_epi64(ab, cd)];
    [first, second, third, fourth].map(|quad| from_fn(|stream| words(quad)[stream]))
}

#[inline]
#[target_feature(enable = "sse4.1")]
fn states<const N: usize>([a, b, c, d, e, f, g, h]: [u32; 8]) -> States<N> {
    [[quad([f, e, b, a]); N], [quad([h, g, d, c]); N]]
}

#[inline]
#[target_feature(enable = "sse4.1")]
fn sum<const N: usize>(one: States<N>, other: States<N>) -> States<N> {
    from_fn(|half| from_fn(|stream| _mm_add_epi32(one[half][stream], other[half][stream])))
}

#[inline(never)]
#[target_feature(enable = "sha,sse4.1")]
fn compress<const N: usize>(mut states: States<N>, blocks: &mut [MessageSchedule<N>]) -> States<N> {
    for schedule in blocks {
        states = sum(finish(states, schedule, 0, |_| ()), states);
    }
    states
}

/// The four rounds of one stream that take quad `at` of its schedule.
#[inline]
#[target_feature(enable = "sha,sse4.1")]
fn rounds<const N: usize>([feba, hgdc]: &mut States<N>, stream: usize, words: Quad, at: usize) {
    let words = _mm_add_epi32(words, quad(ROUND_CONSTANTS.as_chunks().0[at % 16]));
    hgdc[stream] = in_turn(_mm_sha256rnds2_epu32(hgdc[stream], feba[stream], words));
    let last_two = _mm_shuffle_epi32::<0x0e>(words);
    feba[stream] = in_turn(_mm_sha256rnds2_epu32(feba[stream], hgdc[stream], last_two));
}

/// The rounds from quad `first` on, with the schedule a quad ahead. `meanwhile` is called with 0 to
/// 7 along the way.
#[inline]
#[target_feature(enable = "sha,sse4.1")]
fn finish<const N: usize>(
    mut states: States<N>,
    w: &mut MessageSchedule<N>,
    first: usize,
    mut meanwhile: impl FnMut(usize),
) -> States<N> {
    let mut at = first;
    while at < 3 {
        each_stream!(stream in N { rounds(&mut states, stream, w[at][stream], at) });
        at += 1;
    }
    let mut last = w[3];
    for at in 4..16 {
        each_stream!(stream in N {
            let early = _mm_sha256msg1_epu32(w[at - 4][stream], w[at - 3][stream]);
            let middle = _mm_alignr_epi8::<4>(last[stream], w[at - 2][stream]);
            let next = in_turn(_mm_sha256msg2_epu32(_mm_add_epi32(early, middle), last[stream]));
            w[at][stream] = next;
            rounds(&mut states, stream, last[stream], at - 1);
            last[stream] = next;
        });
        if at >= 8 {
            meanwhile(at % 8)
        }
    }
    each_stream!(stream in N { rounds(&mut states, stream, last[stream], 15) });
    states
}
