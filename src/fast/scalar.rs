//! HMAC from midstates, one message at a time.

use super::message::{Hasher, KeyedMessage, OUTER_BITS, spell};
use crate::core::Nonce;
use sha2::block_api::compress256;

pub struct Scalar<'a> {
    keyed: &'a KeyedMessage<'a>,
    nonce: Nonce,
    blocks: &'a mut Vec<u8>,
    digits: usize,
    counter_at: Option<usize>,
}

impl<'a> Scalar<'a> {
    pub fn new(keyed: &'a KeyedMessage<'a>, nonce: Nonce, blocks: &'a mut Vec<u8>) -> Self {
        Self { keyed, nonce, blocks, digits: 0, counter_at: None }
    }
}

impl Hasher<1> for Scalar<'_> {
    #[inline]
    fn digest(&mut self, counter: usize, meanwhile: impl FnMut(usize)) -> [[u32; 1]; 8] {
        let (text, digits) = spell(counter);
        if digits != self.digits {
            (self.digits, self.counter_at) =
                (digits, self.keyed.lay_out(self.nonce, digits, self.blocks).counter_at);
        }
        if let Some(at) = self.counter_at {
            let place = &mut self.blocks[at..at + digits];
            place.iter_mut().zip(text).for_each(|(byte, digit)| *byte = digit);
        }
        let mut inner = self.keyed.inner;
        compress256(&mut inner, self.blocks.as_chunks().0);

        let mut block = [0; 64];
        block[..32].copy_from_slice(inner.map(u32::to_be_bytes).as_flattened());
        block[32] = 0x80;
        block[60..].copy_from_slice(&OUTER_BITS.to_be_bytes());
        let mut outer = self.keyed.outer;
        compress256(&mut outer, &[block]);
        (0..8).for_each(meanwhile);
        outer.map(|word| [word])
    }
}
