//! Why something went unchecked, and which of those omissions a pass may have.

use super::mismatch::{Link, Mismatch};
use crate::core::{Commitment, Encoding, Name, Nonce, ServerSeed};
use crate::game::{Bet, Stop};
use crate::record::BetName;
use crate::settings::SettingChange;
use crate::verdict::Verdict;
use crate::verify::Offer;
use std::ops::RangeInclusive;

#[derive(Debug, Clone, PartialEq)]
pub enum Reason {
    // A pass may leave these out, and says so.
    NoPayout,
    RunOfCards,
    NoLinks,
    SchemeHasNoNonce,
    LoneRound {
        start: usize,
    },
    SeveralPlaces,
    /// From a place in the shoe, up to another or else to its end.
    RoundsLeftOut {
        from: usize,
        to: Option<usize>,
    },
    NoncesLeftOut,
    EpochsLeftOut,
    WalletMayBeShared,
    BalancesApart,

    // These follow from something else, which has the finding.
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
    /// Nobody chose the profile, and the commitment is made in a way that it does not have.
    OtherEncoding(Encoding),
    /// It is made from more than the server seed, and the rest was not given.
    CommitmentNeedsMore,
    /// The commitment holds once this value, which it also binds, is respelt.
    ValueMiscopied(Name),
    /// It is not the usual hash, and no source says that it should be.
    CommitmentFormUnknown,
    /// A seed that the user gave, by its number. Results are sent to strangers, so they leave out the seed.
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
    TooFewCards,
    TwoPlaces(usize, usize),
    SplitOrder,
    WhichEnd,
    OverBudget,
    StopsShort(Box<Stop>),
    Unseen,
    WhichHandDoubled,
    SeveralPlays,
    EvenMoneyUnsaid,
    InsuranceUnsaid,
    DoubleUnsaid,
    /// It is right as far as its decimals go.
    RoundedProfit,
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
    /// A baccarat round gives no bet, where others give their payouts.
    BetWithheld,
    /// The record declares values that no real table is known to use.
    UnusualSettings(Box<[SettingChange]>),
    /// The record gives another value for an input that the profile fixes.
    UnusualInput(Name),
    OfferBeyondRules(Box<Offer>),
    /// It was not offered, and the record does not say what the wallet held.
    MayBeUnaffordable(Box<Offer>),
    /// What the recorder found when it came back, in its own words.
    RecorderWasCutOff(Box<str>),
    BetNotBooked(Bet),
    NoBasis(Bet),
    MultiplierOfNothing,
    /// It is a mismatch only under settings that nobody stated, and others explain it.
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
}

impl Reason {
    /// A reason that is not named here stands in the way of a pass.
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

    /// One cause gives one finding, so what only follows from it gives none.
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
