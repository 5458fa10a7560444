//! Seeds and commitments.

use crate::text::{Invalid, counted, quoted};
use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use hmac::{Hmac, KeyInit, Mac};
use sha2::{Digest, Sha256, Sha512};
use smallvec::SmallVec;
use std::fmt::{self, Display};
use std::str::FromStr;
use std::sync::Arc;

pub type Nonce = u64;

const MAX_SEED_BYTES: usize = 4096;

keywords! {
    /// How a seed becomes bytes: its characters as they stand, or decoded from hex.
    pub enum Encoding { Text = "text", Hex = "hex" }
}

keywords! {
    pub enum Hash { Sha256 = "sha256", Sha512 = "sha512" }
}

impl Encoding {
    pub fn decode(self, text: &str) -> Result<Vec<u8>, Invalid> {
        match self {
            Self::Text => Ok(text.as_bytes().to_vec()),
            Self::Hex => decode_hex(text),
        }
    }
}

/// An HMAC with its key already hashed in, to be reused for many messages.
pub(super) enum KeyedHmac {
    Sha256(Box<Hmac<Sha256>>),
    Sha512(Box<Hmac<Sha512>>),
}

impl KeyedHmac {
    pub fn digest(&self, message: &[u8]) -> Vec<u8> {
        fn finish(keyed: &(impl Mac + Clone), message: &[u8]) -> Vec<u8> {
            keyed.clone().chain_update(message).finalize().into_bytes().to_vec()
        }
        match self {
            Self::Sha256(keyed) => finish(&**keyed, message),
            Self::Sha512(keyed) => finish(&**keyed, message),
        }
    }
}

impl Hash {
    pub(super) fn keyed(self, key: &[u8]) -> KeyedHmac {
        const ANY_KEY: &str = "HMAC takes a key of any length";
        match self {
            Self::Sha256 => KeyedHmac::Sha256(Box::new(Hmac::new_from_slice(key).expect(ANY_KEY))),
            Self::Sha512 => KeyedHmac::Sha512(Box::new(Hmac::new_from_slice(key).expect(ANY_KEY))),
        }
    }

    /// An HMAC, or with no key a plain hash.
    pub fn digest(self, key: Option<&[u8]>, message: &[u8]) -> Vec<u8> {
        match (self, key) {
            (_, Some(key)) => self.keyed(key).digest(message),
            (Self::Sha256, None) => Sha256::digest(message).to_vec(),
            (Self::Sha512, None) => Sha512::digest(message).to_vec(),
        }
    }

    pub fn of(self, bytes: &[u8]) -> Commitment {
        Commitment(self.digest(None, bytes)[..].into())
    }

    pub fn bits(self) -> usize {
        [256, 512][self as usize]
    }

    pub fn name(self) -> &'static str {
        ["SHA-256", "SHA-512"][self as usize]
    }
}

/// Hex as people paste it: in either case, perhaps with `0x` or spaces around it.
fn decode_hex(text: &str) -> Result<Vec<u8>, Invalid> {
    let digits = text.trim();
    let bytes = const_hex::decode(digits);
    let digits = digits.strip_prefix("0x").or(digits.strip_prefix("0X")).unwrap_or(digits);
    bytes.or_else(|_| match digits.chars().find(|c| !c.is_ascii_hexdigit()) {
        Some(stray) => {
            invalid!("{} is not hex: it contains {}; copy it again, as it should have only 0 to 9 and a to f", quoted(text), quoted(&stray.to_string()))
        }
        None => {
            invalid!("{} has {}, an odd number, so one is missing or extra; copy it again", quoted(text), counted(digits.len(), "hex digit"))
        }
    })
}

/// Seeds are kept exactly as typed, since many schemes hash their text.
macro_rules! seed {
    ($(#[$meta:meta])* $name:ident) => {
        $(#[$meta])*
        #[derive(Clone, Default, PartialEq, Eq, Hash)]
        pub struct $name(Arc<str>);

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
                let bytes = text.len();
                if bytes > MAX_SEED_BYTES {
                    invalid!("a seed of {bytes} bytes is over the limit of {MAX_SEED_BYTES}; copy only the seed");
                }
                Ok(Self(text.into()))
            }
        }
    };
}

seed! { ServerSeed }
seed! { #[derive(Debug)] ClientSeed }

/// A seed in play is a secret, which no log or panic may show.
impl fmt::Debug for ServerSeed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ServerSeed").finish_non_exhaustive()
    }
}

impl ServerSeed {
    pub fn bytes(&self, encoding: Encoding) -> Result<Vec<u8>, Invalid> {
        encoding.decode(&self.0)
    }

    pub fn commitment(&self, hash: Hash, encoding: Encoding) -> Result<Commitment, Invalid> {
        Ok(hash.of(&self.bytes(encoding)?))
    }

    /// The encoding under which this seed hashes to `commitment`, if there is one.
    pub fn opens(&self, commitment: &Commitment) -> Option<Encoding> {
        let opens =
            |encoding| self.commitment(commitment.hash(), encoding).as_ref() == Ok(commitment);
        Encoding::ALL.iter().copied().find(|&encoding| opens(encoding))
    }
}

/// The hash of a server seed, shown before play.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Commitment(pub(super) SmallVec<[u8; 32]>);

impl Commitment {
    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        matches!(bytes.len(), 32 | 64).then(|| Self(bytes.into()))
    }

    pub fn hash(&self) -> Hash {
        if self.0.len() == 32 { Hash::Sha256 } else { Hash::Sha512 }
    }
}

impl Display for Commitment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&const_hex::encode(&self.0))
    }
}

/// Takes standard or URL-safe base64, padded or not. Text of only hex digits is truncated hex.
fn from_base64(text: &str) -> Option<Commitment> {
    let digits = text.trim().trim_end_matches('=').replace('-', "+").replace('_', "/");
    let is_hex = digits.trim_start_matches("0x").chars().all(|c| c.is_ascii_hexdigit());
    Commitment::from_bytes(&STANDARD_NO_PAD.decode(digits).ok().filter(|_| !is_hex)?)
}

impl FromStr for Commitment {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        // Nearly every commitment has this form, and a log may repeat it in every row.
        if let Ok(bytes) = const_hex::decode_to_array::<_, 32>(text) {
            return Ok(Self(bytes.into()));
        }
        let bytes = match decode_hex(text) {
            Ok(bytes) => bytes,
            Err(cause) => return from_base64(text).ok_or(cause),
        };
        let digits = 2 * bytes.len();
        Self::from_bytes(&bytes).ok_or_else(|| {
            let fix =
                if digits == 32 { "did you swap it with the server seed?" } else { "copy all of it" };
            Invalid::new(format!(
                "a hashed server seed has 64 characters (128 for SHA-512), but this has {digits}; {fix}"
            ))
        })
    }
}
