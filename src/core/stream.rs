//! The random numbers of one shoe.

use super::{Counter, Scheme, Word};
use dashu_int::UBig;
use rand_mt::Mt;

/// Added to the counter of a place or a draw if every word of its digest is rejected.
const RETRY_OFFSET: u64 = 1_000_000;

/// One word that was tried for a number.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Draw {
    /// The counter of the digest in which the word ends.
    pub counter: u64,
    /// The word's index in that digest, or in the generator's output.
    pub index: usize,
    pub word: Word,
    /// `None` for a sort key, which is used unreduced.
    pub bound: Option<usize>,
    /// `None` if the word was rejected.
    pub number: Option<usize>,
}

impl Draw {
    pub fn is_rejected(&self) -> bool {
        self.bound.is_some() && self.number.is_none()
    }
}

pub struct Stream<'a> {
    scheme: &'a Scheme,
    /// Gives the digest of a counter.
    digest: &'a dyn Fn(u64) -> Vec<u8>,
    /// A Mersenne Twister, which replaces the digests if the scheme has one.
    twister: Option<Box<Mt>>,
    /// The counter of the latest digest, or `None` before the first.
    counter: Option<u64>,
    bytes: Vec<u8>,
    bytes_read: usize,
    words_read: usize,
    draws: u64,
}

impl<'a> Stream<'a> {
    pub fn new(scheme: &'a Scheme, digest: &'a dyn Fn(u64) -> Vec<u8>) -> Self {
        let mut stream = Self {
            scheme,
            digest,
            twister: None,
            counter: None,
            bytes: Vec::new(),
            bytes_read: 0,
            words_read: 0,
            draws: 0,
        };
        for _ in 0..scheme.skip {
            stream.sort_key(|_| {});
        }
        stream
    }

    pub fn of_twister(scheme: &'a Scheme, seed: u32) -> Self {
        Self { twister: Some(Box::new(Mt::new(seed))), ..Self::new(scheme, &|_| Vec::new()) }
    }

    /// The number below `bound` that decides `place`, or `None` if the only digest is used up.
    /// `trace` is called with every word tried.
    pub fn below(
        &mut self,
        bound: usize,
        place: usize,
        mut trace: impl FnMut(Draw),
    ) -> Option<usize> {
        let first = self.scheme.first_counter;
        match self.scheme.counter {
            Counter::Position => self.start_digest(first.wrapping_add(place as u64)),
            Counter::Draw => self.start_digest(first.wrapping_add(self.draws)),
            Counter::Stream | Counter::None => {}
        }
        self.draws += 1;
        loop {
            let word = self.next_word(self.scheme.word_bits.for_bound(bound))?;
            let number = self.scheme.reduce.apply(&word, bound);
            trace(self.drawn(word, Some(bound), number));
            if number.is_some() {
                return number;
            }
        }
    }

    /// The next word, not reduced to any bound.
    pub fn sort_key(&mut self, mut trace: impl FnMut(Draw)) -> Option<UBig> {
        let word = self.next_word(self.scheme.word_bits.for_bound(self.scheme.size()))?;
        trace(self.drawn(word.clone(), None, None));
        Some(word.value())
    }

    fn drawn(&self, word: Word, bound: Option<usize>, number: Option<usize>) -> Draw {
        let (counter, index) = (self.counter.unwrap_or_default(), self.words_read - 1);
        Draw { counter, index, word, bound, number }
    }

    fn next_word(&mut self, bits: usize) -> Option<Word> {
        if let Some(twister) = &mut self.twister {
            self.words_read += 1;
            return Some(Word::Narrow { value: twister.next_u32().into(), bits: 32 });
        }
        let size = bits.div_ceil(8);
        if self.bytes.len() < self.bytes_read + size {
            self.next_digest()?;
        }
        let bytes = &self.bytes[self.bytes_read..][..size];
        self.bytes_read += size;
        self.words_read += 1;
        Some(Word::of(bytes, self.scheme.byte_order, bits))
    }

    fn next_digest(&mut self) -> Option<()> {
        match (self.scheme.counter, self.counter) {
            (_, None) => self.start_digest(self.scheme.first_counter),
            (Counter::Stream, Some(latest)) => {
                // A word may begin in one digest and end in the next.
                let unread = self.bytes.split_off(self.bytes_read);
                self.start_digest(latest.wrapping_add(1));
                self.bytes.splice(..0, unread);
            }
            (Counter::Position | Counter::Draw, Some(latest)) => {
                self.start_digest(latest.wrapping_add(RETRY_OFFSET));
            }
            (Counter::None, Some(_)) => return None,
        }
        Some(())
    }

    fn start_digest(&mut self, counter: u64) {
        if self.twister.is_none() {
            self.bytes = (self.digest)(counter);
            (self.counter, self.bytes_read, self.words_read) = (Some(counter), 0, 0);
        }
    }
}
