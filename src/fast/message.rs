//! What every kernel starts from: the key's midstates, and messages laid out as SHA-256 blocks.

use crate::core::{Name, Nonce, Scheme, SeedPair, TemplatePart};
use sha2::block_api::compress256;
use sha2::{Digest, Sha256};

const INITIAL: [u32; 8] = [
    0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19,
];

/// The outer hash covers a block of key and the inner digest.
pub const OUTER_BITS: u32 = (64 + 32) * 8;

/// Makes the digests of `N` nonces side by side.
pub trait Hasher<const N: usize> {
    /// Each of the digest's eight words, for each nonce. Counters are below 1,000.
    /// `meanwhile` is called with 0 to 7, for work that can overlap with the hash.
    fn digest(&mut self, counter: usize, meanwhile: impl FnMut(usize)) -> [[u32; N]; 8];
}

#[derive(Default)]
pub struct MessageLayout {
    pub nonce: std::ops::Range<usize>,
    pub counter_at: Option<usize>,
}

/// A seed pair with its message template, ready to hash any nonce and counter.
pub struct KeyedMessage<'a> {
    /// The hash states after the two padded keys, which every message shares.
    pub inner: [u32; 8],
    pub outer: [u32; 8],
    parts: &'a [TemplatePart],
    client: &'a [u8],
}

impl<'a> KeyedMessage<'a> {
    pub fn new(scheme: &'a Scheme, seeds: &'a SeedPair) -> Self {
        let mut key = [0; 64];
        if seeds.key.len() > key.len() {
            key[..32].copy_from_slice(&Sha256::digest(&seeds.key));
        } else {
            key[..seeds.key.len()].copy_from_slice(&seeds.key);
        }
        let midstate = |pad: u8| {
            let mut state = INITIAL;
            compress256(&mut state, &[key.map(|byte| byte ^ pad)]);
            state
        };
        Self {
            inner: midstate(0x36),
            outer: midstate(0x5c),
            parts: &scheme.message.parts,
            client: seeds.client_text().as_bytes(),
        }
    }

    /// Writes a nonce's padded message, leaving `digits` zero bytes for the counter.
    #[inline]
    pub fn lay_out(&self, nonce: Nonce, digits: usize, blocks: &mut Vec<u8>) -> MessageLayout {
        let mut layout = MessageLayout::default();
        blocks.clear();
        for part in self.parts {
            match part {
                TemplatePart::Text(text) => blocks.extend_from_slice(text.as_bytes()),
                TemplatePart::Value(Name::Nonce, _) => {
                    let start = blocks.len();
                    blocks.extend_from_slice(itoa::Buffer::new().format(nonce).as_bytes());
                    layout.nonce = start..blocks.len();
                }
                TemplatePart::Value(Name::Counter, _) => {
                    layout.counter_at = Some(blocks.len());
                    blocks.resize(blocks.len() + digits, 0);
                }
                // This is the client seed, since `has_kernels` admits no other placeholder.
                TemplatePart::Value(..) => blocks.extend_from_slice(self.client),
            }
        }
        let bits = 8 * (64 + blocks.len() as u64);
        blocks.push(0x80);
        blocks.resize((blocks.len() + 8).next_multiple_of(64) - 8, 0);
        blocks.extend_from_slice(&bits.to_be_bytes());
        layout
    }
}

#[cfg(any(target_arch = "x86_64", target_feature = "simd128"))]
#[inline]
pub fn digits_of(nonce: Nonce) -> usize {
    nonce.max(1).ilog10() as usize + 1
}

/// A counter's digits, followed by zero bytes, and how many there are.
#[inline(always)]
pub fn spell(counter: usize) -> ([u8; 4], usize) {
    static SPELT: [[u8; 4]; 1000] = {
        let (mut table, mut counter) = ([[0; 4]; 1000], 0);
        while counter < 1000 {
            let (hundreds, tens) = (b'0' + (counter / 100) as u8, b'0' + (counter / 10 % 10) as u8);
            let ones = b'0' + (counter % 10) as u8;
            table[counter] = match counter {
                0..10 => [ones, 0, 0, 0],
                10..100 => [tens, ones, 0, 0],
                _ => [hundreds, tens, ones, 0],
            };
            counter += 1;
        }
        table
    };
    (SPELT[counter], 1 + usize::from(counter >= 10) + usize::from(counter >= 100))
}
