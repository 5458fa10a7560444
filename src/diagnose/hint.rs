//! A likely cause of a mismatch, and what to try next. A hint never makes a pass.

use super::SuspectRound;
use crate::core::{Commitment, Encoding, Name, Nonce, ServerSeed};
use crate::profile::{Origin, Profile, Scope};
use crate::settings::{Choice, SettingChange};
use std::sync::Arc;

/// A hint names a cause only if its search was less likely than this to succeed by chance.
pub(super) const BY_CHANCE: f64 = 0.02;

#[derive(Debug, Clone)]
pub struct Hint {
    pub slip: Slip,
    pub retry: Option<Retry>,
    /// The matching cards start at position 0, although the profile burns cards first.
    pub skips_burn: bool,
}

impl Hint {
    pub(super) fn new(slip: Slip, retry: impl Into<Option<Retry>>) -> Self {
        Self { slip, retry: retry.into(), skips_burn: false }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Slip {
    /// Everything matches with these other values of assumed settings.
    AssumedSettings(Vec<SettingChange>),
    /// One round passes with this change, but it is ruled out or does not explain the others.
    /// `in_history` is `None` for a lone round.
    Setting {
        change: SettingChange,
        in_force: String,
        origin: Origin,
        in_history: Option<RoundsChanged>,
    },
    /// The seeds form several chains, and no record names its account.
    SeveralAccounts,
    /// Hardly any card matches, so the casino may deal in another way.
    OtherScheme,

    /// The commitment was entered as the server seed.
    CommitmentAsSeed,
    /// The seed looks like a hash, and there is no commitment to tell whether it is one.
    SeedMayBeHashed,
    /// The seed and the commitment were entered the wrong way round.
    SeedAndCommitmentSwapped,
    /// Another spelling of the seed hashes to the commitment.
    CommittedSpelling { meant: String },
    /// The seed hashes to the commitment in another encoding.
    CommitmentEncoding { found: Encoding, due: Encoding },
    /// The seed hashes to the commitment of another epoch.
    SeedOfOtherEpoch { listed_in: u64, opens: u64 },
    /// A typed seed and a typed commitment are of two seed pairs. The cards come from the seed, or not.
    OtherPairsHash { cards_match: bool },
    /// The seed was hashed with a line ending after it.
    CommitmentNewline,
    /// The cards were dealt from the commitment instead of the seed.
    CommitmentAsKey,

    /// The server seed and the client seed were entered the wrong way round.
    SeedsSwapped,
    /// Another spelling of the server seed deals the cards.
    KeySpelling { meant: String },
    /// A look-alike of the client seed deals the cards.
    ClientSeedSpelling { meant: String, given: String },
    /// Another spelling of this input deals the cards.
    InputSpelling { name: Name },
    /// A nearby nonce deals the cards.
    NearbyNonce { meant: Nonce, given: Nonce },
    /// The round has no nonce, and these nonces deal its cards.
    NonceCandidates { searched: usize, found: Vec<Nonce>, by_chance: f64 },

    /// The stake given is the total after doubles and splits.
    TotalStake,
    /// The payout given leaves out the returned stake.
    ProfitAsPayout,
    /// Cards or hands were written in another order.
    CardOrder,
    /// Two equal rows of a sheet were read as the hands of a split, but are one hand entered twice.
    RowEnteredTwice,
}

/// How many rounds of a history a change of one setting would put right, and how many wrong.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct RoundsChanged {
    pub fixed: usize,
    pub broken: usize,
}

impl Slip {
    /// Whether the casino may have done nothing wrong, if this is the cause.
    pub fn may_clear_casino(&self) -> bool {
        let breaks_others =
            matches!(self, Self::Setting { in_history: Some(rounds), .. } if rounds.broken > 0);
        !breaks_others && !self.breaks_published_rule()
    }

    /// Whether the round is right only under a rule or a price that the casino itself says it does not use.
    pub fn breaks_published_rule(&self) -> bool {
        let Self::Setting { change, origin: Origin::Stated, .. } = self else { return false };
        matches!(change.of, Choice::Setting(key) if matches!(key.scope(), Scope::Play | Scope::Money))
    }

    /// A list of nonces is given even where chance could have made it.
    pub fn is_guess(&self) -> bool {
        matches!(self, Self::NonceCandidates { found, by_chance, .. }
            if found.len() > 1 || *by_chance > BY_CHANCE)
    }
}

#[derive(Debug, Clone)]
pub enum Retry {
    /// Run the same check with these changes.
    Again(Vec<SettingChange>),
    /// Hash a seed. A value that is `None` is for the user to find.
    Commit {
        profile: Arc<Profile>,
        seed: Option<ServerSeed>,
        commitment: Option<Commitment>,
        change: Option<SettingChange>,
    },
    /// Check this corrected round.
    Round(Box<SuspectRound>),
    /// Search for the scheme that deals this round.
    Identify(Box<SuspectRound>),
}

impl SuspectRound {
    pub(super) fn retry(self) -> Retry {
        Retry::Round(Box::new(self))
    }
}
