//! Seeds and commitments.

use crate::text::{Invalid, quoted};
use sha2::{Digest, Sha256, Sha512};
use std::fmt::{self, Display};
use std::str::FromStr;

pub type Nonce = u64;

const MAX_SEED_BYTES: usize = 4096;

keywords! {
    /// How a seed becomes bytes: its characters as they stand, or decoded from hex.
    pub enum Encoding { Text = "text", Hex = "hex" }
}

keywords! {
    pub enum Hash { Sha256 = "sha256", Sha512 = "sha512" }
}

impl Hash {
    pub fn of(self, bytes: &[u8]) -> Commitment {
        Commitment(match self {
            Self::Sha256 => Sha256::digest(bytes).to_vec(),
            Self::Sha512 => Sha512::digest(bytes).to_vec(),
        })
    }

    pub fn name(self) -> &'static str {
        ["SHA-256", "SHA-512"][self as usize]
    }
}

/// Hex as people paste it: in either case, perhaps with `0x` or spaces around it.
fn decode_hex(text: &str) -> Result<Vec<u8>, Invalid> {
    let digits = text.trim();
    let digits = digits.strip_prefix("0x").or(digits.strip_prefix("0X")).unwrap_or(digits);
    if let Some(stray) = digits.chars().find(|c| !c.is_ascii_hexdigit()) {
        invalid!("{} is not hex: it contains {}", quoted(text), quoted(&stray.to_string()));
    }
    hex::decode(digits)
        .or_else(|_| invalid!("{} has {} hex digits, an odd number", quoted(text), digits.len()))
}

/// Seeds are kept exactly as typed, since many schemes hash their text.
macro_rules! seed {
    ($name:ident) => {
        #[derive(Clone, Default, PartialEq, Eq, Hash)]
        pub struct $name(Box<str>);

        impl $name {
            pub fn text(&self) -> &str {
                &self.0
            }
        }

        impl Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(&self.0)
            }
        }

        impl FromStr for $name {
            type Err = Invalid;

            fn from_str(text: &str) -> Result<Self, Invalid> {
                if text.len() > MAX_SEED_BYTES {
                    invalid!(
                        "a seed of {} bytes is over the limit of {MAX_SEED_BYTES}",
                        text.len()
                    );
                }
                Ok(Self(text.into()))
            }
        }
    };
}

seed!(ServerSeed);
seed!(ClientSeed);

/// A seed in play is a secret, which no log or panic may show.
impl fmt::Debug for ServerSeed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ServerSeed").finish_non_exhaustive()
    }
}

impl fmt::Debug for ClientSeed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ClientSeed").field(&self.0).finish()
    }
}

impl ServerSeed {
    pub fn bytes(&self, encoding: Encoding) -> Result<Vec<u8>, Invalid> {
        match encoding {
            Encoding::Text => Ok(self.0.as_bytes().to_vec()),
            Encoding::Hex => decode_hex(&self.0),
        }
    }

    pub fn commitment(&self, hash: Hash, encoding: Encoding) -> Result<Commitment, Invalid> {
        Ok(hash.of(&self.bytes(encoding)?))
    }

    /// The encoding under which this seed hashes to `commitment`, if there is one.
    pub fn opens(&self, commitment: &Commitment) -> Option<Encoding> {
        let hash = commitment.hash();
        Encoding::ALL
            .iter()
            .copied()
            .find(|&encoding| self.commitment(hash, encoding).as_ref() == Ok(commitment))
    }
}

/// The hash of a server seed, shown before play.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Commitment(Vec<u8>);

impl Commitment {
    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    pub fn from_bytes(bytes: Vec<u8>) -> Option<Self> {
        matches!(bytes.len(), 32 | 64).then_some(Self(bytes))
    }

    pub fn hash(&self) -> Hash {
        if self.0.len() == 32 { Hash::Sha256 } else { Hash::Sha512 }
    }
}

impl Display for Commitment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&hex::encode(&self.0))
    }
}

impl FromStr for Commitment {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let bytes = decode_hex(text)?;
        let digits = 2 * bytes.len();
        Self::from_bytes(bytes).ok_or_else(|| {
            let cure =
                if digits == 32 { "is it swapped with the server seed?" } else { "copy all of it" };
            Invalid(format!(
                "a commitment has 64 hex digits (128 for SHA-512), not {digits}; {cure}"
            ))
        })
    }
}

/// Both seeds, ready for the HMAC.
#[derive(Clone, PartialEq, Eq)]
pub struct SeedPair {
    pub key: Vec<u8>,
    pub client: ClientSeed,
}

impl fmt::Debug for SeedPair {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SeedPair").field("client", &self.client).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn debugging_output_shows_no_server_seed() {
        let seed: ServerSeed = "top-secret".parse().unwrap();
        let pair = SeedPair { key: vec![201, 202], client: "mine".parse().unwrap() };
        assert_eq!(format!("{seed:?}"), "ServerSeed(..)");
        assert_eq!(format!("{pair:?}"), r#"SeedPair { client: ClientSeed("mine"), .. }"#);
    }
}
