//! A likely cause of a mismatch, and what to try next. A hint never makes a pass.

use super::SuspectRound;
use crate::core::{Commitment, Encoding, Name, Nonce, ServerSeed};
use crate::profile::{Origin, Profile};
use crate::settings::SettingChange;
use std::sync::Arc;

/// A hint names a cause only if its search was less likely than this to succeed by chance.
pub(super) const BY_CHANCE: f64 = 0.02;

#[derive(Debug, Clone)]
pub struct Hint {
    pub slip: Slip,
    pub retry: Option<Retry>,
    /// The cards that it speaks of start at place 0, where the profile has a burn.
    pub skips_burn: bool,
}

impl Hint {
    pub(super) fn new(slip: Slip, retry: impl Into<Option<Retry>>) -> Self {
        Self { slip, retry: retry.into(), skips_burn: false }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Slip {
    AssumedSettings(Vec<SettingChange>),
    /// One round holds with this change, which something rules out or which explains too little.
    Setting {
        change: SettingChange,
        in_force: String,
        origin: Origin,
    },
    OtherScheme,

    CommitmentAsSeed,
    /// It has the form of a hash, and no commitment tells which it is.
    SeedMayBeHashed,
    SeedAndCommitmentSwapped,
    CommittedSpelling {
        meant: String,
    },
    CommitmentEncoding {
        found: Encoding,
        due: Encoding,
    },
    /// The seed opens the commitment of this other epoch.
    SeedOfOtherEpoch {
        listed_in: u64,
        opens: u64,
    },
    CommitmentNewline,
    CommitmentAsKey,

    SeedsSwapped,
    KeySpelling {
        meant: String,
    },
    ClientSeedSpelling {
        meant: String,
        given: String,
    },
    InputSpelling {
        name: Name,
    },
    NearbyNonce {
        meant: Nonce,
        given: Nonce,
    },
    NonceCandidates {
        searched: usize,
        found: Vec<Nonce>,
        by_chance: f64,
    },

    Doubled,
    TotalStake,
    ProfitAsPayout,
    NeedlessStand,
    MissingStand,
    CardOrder,
}

impl Slip {
    /// A list of nonces is given even where chance could have made it.
    pub fn is_guess(&self) -> bool {
        matches!(self, Self::NonceCandidates { found, by_chance, .. }
            if found.len() > 1 || *by_chance > BY_CHANCE)
    }
}

#[derive(Debug, Clone)]
pub enum Retry {
    /// The same check, with these changes.
    Again(Vec<SettingChange>),
    /// Hashing a seed. A value that is `None` is for the user to find.
    Commit {
        profile: Arc<Profile>,
        seed: Option<ServerSeed>,
        commitment: Option<Commitment>,
        change: Option<SettingChange>,
    },
    Round(Box<SuspectRound>),
    Identify(Box<SuspectRound>),
}
