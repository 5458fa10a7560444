//! A hash of what a record says, however it was spelt.

use sha2::{Digest, Sha256};
use std::hash::{Hash, Hasher};

#[derive(Default)]
pub struct ContentHash(Sha256);

impl ContentHash {
    pub fn add(&mut self, content: &impl Hash) {
        content.hash(self);
    }

    pub fn digest(self) -> [u8; 32] {
        self.0.finalize().into()
    }
}

impl Hasher for ContentHash {
    fn write(&mut self, bytes: &[u8]) {
        self.0.update(bytes);
    }

    fn finish(&self) -> u64 {
        let digest = Self(self.0.clone()).digest();
        u64::from_le_bytes(digest.as_chunks().0[0])
    }
}
