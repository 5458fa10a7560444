//! The random numbers of one nonce.

use super::{ByteOrder, Counter, Hash, Nonce, Scheme, SeedPair};
use hmac::{Hmac, KeyInit, Mac};
use sha2::{Sha256, Sha512};

/// Added to a place's counter in the event that every word of its digest is rejected.
const RETRY_OFFSET: u64 = 1_000_000;

/// One word that was tried for a number.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Draw {
    pub counter: u64,
    /// Which word of that counter's digest.
    pub index: usize,
    pub word: u32,
    pub bound: u32,
    /// `None` if the word was rejected.
    pub number: Option<u32>,
}

pub struct Stream<'a> {
    scheme: &'a Scheme,
    seeds: &'a SeedPair,
    nonce: Nonce,
    counter: u64,
    words: Vec<u32>,
    used: usize,
}

impl<'a> Stream<'a> {
    pub fn new(scheme: &'a Scheme, seeds: &'a SeedPair, nonce: Nonce) -> Self {
        let mut stream = Self { scheme, seeds, nonce, counter: 0, words: Vec::new(), used: 0 };
        stream.start_digest(0);
        for _ in 0..scheme.skip {
            stream.next_word();
        }
        stream
    }

    pub fn digest(&self, counter: u64) -> Vec<u8> {
        let message = self.scheme.message.text(&self.seeds.client, self.nonce, counter);
        match self.scheme.hash {
            Hash::Sha256 => mac::<Hmac<Sha256>>(&self.seeds.key, &message),
            Hash::Sha512 => mac::<Hmac<Sha512>>(&self.seeds.key, &message),
        }
    }

    /// The number below `bound` that decides `place`. `trace` hears of every word tried.
    pub fn below(&mut self, bound: usize, place: usize, mut trace: impl FnMut(Draw)) -> usize {
        if self.scheme.counter == Counter::Position {
            self.start_digest(place as u64);
        }
        loop {
            let word = self.next_word();
            let number = self.scheme.reduce.apply(word, bound as u32);
            trace(Draw {
                counter: self.counter,
                index: self.used - 1,
                word,
                bound: bound as u32,
                number,
            });
            if let Some(number) = number {
                return number as usize;
            }
        }
    }

    fn next_word(&mut self) -> u32 {
        if self.used == self.words.len() {
            self.start_digest(
                self.counter
                    + if self.scheme.counter == Counter::Stream { 1 } else { RETRY_OFFSET },
            );
        }
        self.used += 1;
        self.words[self.used - 1]
    }

    fn start_digest(&mut self, counter: u64) {
        let read = if self.scheme.byte_order == ByteOrder::Big {
            u32::from_be_bytes
        } else {
            u32::from_le_bytes
        };
        self.words = self.digest(counter).as_chunks().0.iter().map(|&bytes| read(bytes)).collect();
        (self.counter, self.used) = (counter, 0);
    }
}

fn mac<M: Mac + KeyInit>(key: &[u8], message: &str) -> Vec<u8> {
    let keyed = M::new_from_slice(key).expect("HMAC takes a key of any length");
    keyed.chain_update(message).finalize().into_bytes().to_vec()
}
