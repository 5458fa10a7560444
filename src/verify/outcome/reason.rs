//! Why something was not checked, and which of those omissions still allow a pass.

use super::mismatch::{Link, Mismatch, Offer};
use super::question::Question;
use crate::core::{ClientSeed, Commitment, Encoding, Name, Nonce, ServerSeed};
use crate::game::{Bet, Stop};
use crate::record::BetName;
use crate::settings::SettingChange;
use crate::verdict::Verdict;
use std::ops::RangeInclusive;

#[derive(Debug, Clone, PartialEq)]
pub enum Reason {
    // These allow a pass, which mentions them.
    NoPayout,
    RunOfCards,
    NoLinks,
    SchemeHasNoNonce,
    LoneRound {
        start: usize,
    },
    SeveralPlaces,
    /// Between two positions in the shoe, or from one to the end.
    RoundsLeftOut {
        from: usize,
        to: Option<usize>,
    },
    NoncesLeftOut,
    EpochsLeftOut,
    WalletMayBeShared,
    BalancesApart,

    // These are consequences of something else, which gets the finding.
    NoSeed,
    WrongSeed,
    UnknownScheme,
    EarlierMismatch,
    EarlierDoubt,
    OtherSettingsFit,

    // Proof is missing.
    NoRounds {
        had_commitment: bool,
    },
    NoCardGame {
        other_bets: u64,
    },
    EmptyEpoch,
    SeedNotRevealed,
    NoCommitment,
    /// The hash shows that the casino kept its promise, and that the seed was copied wrongly.
    Miscopied(Box<Correction>),
    /// A person gave something else in the place of the server seed.
    NotASeed(NotASeed),
    /// A spreadsheet has dropped the client seed's leading zeros. The cards come from this one.
    ClientSeedLostZeros(Box<ClientSeed>),
    /// The profile was assumed, and the commitment hashes the seed in another encoding.
    OtherEncoding(Encoding),
    /// The commitment covers more than the server seed, and the rest was not given.
    CommitmentNeedsMore,
    /// The commitment also covers this value, and matches once its spelling is corrected.
    ValueMiscopied(Name),
    /// The commitment is not the usual hash, but no source says that it should be.
    CommitmentFormUnknown,
    /// The user's nth seed. Results are sent to strangers, so they leave out the seed itself.
    SeedFitsNothing {
        number: usize,
        of: usize,
    },
    UnreadRounds(Box<[Nonce]>),
    NoNonce,
    NoncesMayBeOthers(RangeInclusive<Nonce>),
    NoncesOfShortFile(RangeInclusive<Nonce>),
    RecorderMissed {
        nonces: RangeInclusive<Nonce>,
        reason: Box<str>,
    },
    FewerRoundsThanAnnounced {
        announced: u64,
        held: u64,
    },
    FewerEpochsThanAnnounced {
        announced: u64,
        held: u64,
    },
    LinkWithheld,
    LinkMayBeHonest(Box<Link>),
    EpochsMissing {
        after: u64,
    },
    NotOneChain,
    /// The links form chains that take turns, as those of several players do.
    SeveralChains,
    /// These rounds name no account, although others do.
    NoAccount,
    /// Rounds are missing at a shared table.
    MayHaveSatOut,
    TooFewCards,
    TwoPlaces(usize, usize),
    SplitOrder,
    WhichEnd,
    OverBudget,
    StopsShort(Box<Stop>),
    Unseen,
    /// A person says that they drew cards, and gives only the first two.
    DrawnCardsNotGiven,
    WhichHandDoubled,
    SeveralPlays,
    /// A box has no stake, and nobody has said that the table is shared.
    BoxOfAnotherPlayer,
    /// At a shared table, a hand does not fit the shoe on its own.
    OtherBoxesNotGiven,
    /// The hands were on separate boxes, but the record does not say what was bet on which.
    BoxesUnclear,
    Asks(Box<Question>),
    NoStake,
    NoInsuranceStake,
    /// A payout that is a little short of a price which the casino can change.
    JustUnderPrice(Box<Mismatch>),
    /// More was due than the table pays on a round, and at least that much was paid.
    Capped,
    BalanceWithheld,
    BalanceNotFollowed,
    NoBetNamed,
    UnpricedBet(Box<BetName>),
    PayoutWithheld,
    /// A baccarat round names no bet, although other rounds give their payouts.
    BetWithheld,
    /// The record declares values that no real table is known to use.
    UnusualSettings(Box<[SettingChange]>),
    /// The record gives another value for an input that the profile fixes.
    UnusualInput(Name),
    OfferBeyondRules(Box<Offer>),
    /// The action was not offered, and the record does not give the balance.
    MayBeUnaffordable(Box<Offer>),
    /// What the recorder found when it reconnected, in its own words.
    RecorderWasCutOff(Box<str>),
    BetNotBooked(Bet),
    NoBasis(Bet),
    MultiplierOfNothing,
    /// A mismatch only under assumed settings: other values of them explain it.
    RestsOnAssumption(Box<Mismatch>),
}

/// The seed and the commitment that were meant.
#[derive(Debug, Clone, PartialEq)]
pub struct Correction {
    pub slip: SeedSlip,
    pub seed: ServerSeed,
    pub commitment: Commitment,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum SeedSlip {
    StraySpace,
    Spelling,
    SwappedWithCommitment,
    LostCharacter,
    ExtraCharacter,
}

/// What a person gave in the place of the server seed.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum NotASeed {
    Commitment,
    ClientSeed,
    Link,
    CutShort,
    /// Such as "not revealed yet", or the seed with its label.
    Words,
    /// An error or a number, as a spreadsheet makes of a seed.
    SpoiltCell,
}

impl From<Question> for Reason {
    fn from(question: Question) -> Self {
        Self::Asks(Box::new(question))
    }
}

impl Reason {
    /// A reason that is not listed here prevents a pass.
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::NoPayout
            | Self::RunOfCards
            | Self::NoLinks
            | Self::SchemeHasNoNonce
            | Self::LoneRound { .. }
            | Self::SeveralPlaces
            | Self::RoundsLeftOut { .. }
            | Self::NoncesLeftOut
            | Self::EpochsLeftOut
            | Self::WalletMayBeShared
            | Self::BalancesApart => Verdict::Pass,

            _ => Verdict::Incomplete,
        }
    }

    /// Each cause gets one finding, so its consequences get none.
    pub fn is_consequence(&self) -> bool {
        matches!(
            self,
            Self::NoSeed
                | Self::WrongSeed
                | Self::UnknownScheme
                | Self::EarlierMismatch
                | Self::EarlierDoubt
                | Self::OtherSettingsFit
        )
    }
}
