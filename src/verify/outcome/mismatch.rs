//! What can be wrong, and what can go unchecked, each with its facts.

use crate::core::{
    Card, ClientSeed, Commitment, Decks, Encoding, Name, Nonce, RecordedCard, ServerSeed,
};
use crate::game::blackjack::{Action, Outcome};
use crate::game::{Amount, Bet, Category, Fraction, Stop};
use crate::profile::{CutBoundary, Key, Scope};
use crate::record::{BetName, Difference, Time};
use crate::settings::{Choice, Conflict, SettingChange, Unfairness};
use crate::verdict::{Check, Verdict};
use crate::verify::{AuditMismatch, AuditReason, Disobedience, Offer, SeedEvent, VectorMismatch};
use std::ops::RangeInclusive;

#[derive(Debug, Clone, PartialEq)]
pub enum Mismatch {
    // Settings.
    Setting(Conflict),
    SettingChanges {
        of: Choice,
        before: String,
        now: String,
    },
    UnfairShuffle(Unfairness),

    // Seeds. `hashed` is `None` for a seed that the profile cannot decode.
    Commitment {
        whose: Whose,
        hashed: Option<Commitment>,
        committed: Commitment,
    },
    NotWholeDecks {
        order: Vec<Card>,
        decks: Decks,
    },
    NotUnderGivenCommitment {
        given: Commitment,
        recorded: Option<Commitment>,
    },
    RecordsDisagree(Vec<&'static str>),
    ClientSeed {
        change: ClientSeedChange,
        due: ClientSeed,
        found: ClientSeed,
    },
    RoundCommitment {
        due: Commitment,
        found: Commitment,
    },
    SeedUnderTwoCommitments,
    /// The scheme has no nonce, so a seed pair has one shoe.
    ShoeDealtAgain,
    /// With the place in the table's answers.
    SeedLeaked(String),
    /// With the time of a round that is on the wrong side of the event.
    Misdated {
        event: SeedEvent,
        dated: Time,
        round: Time,
    },

    // The chain of seeds.
    TwoPromises {
        first: Commitment,
        second: Commitment,
    },
    BrokenLink(Link),
    BrokenFirstLink {
        promised: Commitment,
        used: Commitment,
    },
    PromisesUsedSeed,
    RetiredSeedIsOwn,

    // Nonces.
    NoncesAreNotShared,
    NonceOfOtherBet(Nonce),
    NonceRepeated(Nonce),
    NonceUnderTwoInputs(Nonce),
    NonceOutOfRange {
        nonce: Nonce,
        first: Nonce,
        last: Option<Nonce>,
    },
    NoncesMissing(RangeInclusive<Nonce>),
    PastShoeLimit {
        nonce: Nonce,
        limit: u64,
    },

    // A round's place in its shoe.
    PositionPastEnd(u64),
    InsideBurn {
        due: usize,
        start: usize,
    },
    AlreadyDealt {
        due: usize,
        start: usize,
    },
    PassedOver {
        due: usize,
        start: usize,
    },
    BehindCut {
        due: usize,
        start: usize,
    },
    NoCardsLeft,
    NoOrderFits,
    AgainstItsList,
    StartsAfterCut {
        start: usize,
        cut: usize,
    },
    GivenUp {
        out: usize,
        cut: usize,
    },
    OtherCutSide {
        side: CutBoundary,
        cut: usize,
    },

    // Cards, play and money.
    Replay(Stop),
    TooManyCopies {
        card: RecordedCard,
        most: u8,
    },
    Statement {
        about: Topic,
        recorded: String,
        actual: String,
    },
    Copy {
        of: Option<String>,
        difference: Difference,
    },
    NoCardIsBurnt,
    /// The balance after a round, against the one before it and the round's result.
    Balance {
        due: Fraction,
        recorded: Fraction,
    },
    /// The same against the first balance, where no one round is far enough off.
    BalanceDrifts {
        due: Fraction,
        recorded: Fraction,
    },
    MissingFromWallet(Fraction),
    InsuranceNotTaken {
        was_offered: bool,
    },
    BetListing(Bet),
    BetNotRequested(Bet),
    Disobeyed(Disobedience),
    Withheld(Offer),
    /// `prices` are those at which the payout would be right.
    Payout {
        on: Paid,
        paid: Amount,
        due: Fraction,
        prices: Vec<SettingChange>,
    },

    Audit(AuditMismatch),
    Vector(VectorMismatch),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Whose {
    Epoch,
    RetiredSeed,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ClientSeedChange {
    FromGiven,
    FromRequested,
    InMidEpoch,
    UnderOneServerSeed,
}

/// An epoch's promise, and the seed that followed it.
#[derive(Debug, Clone, PartialEq)]
pub struct Link {
    pub from_epoch: u64,
    pub promised: Commitment,
    pub used: Commitment,
    pub is_consecutive: bool,
}

/// What a lesser statement is about.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Topic {
    /// A field whose name says all.
    Field(&'static str),
    BurnCard,
    Position,
    Hole,
    InsuranceOffer,
    InsuranceTaken,
    EvenMoney,
    Split,
    Doubled,
    HandDoubled,
    HandTotal,
    HandResult,
    RoundResult,
    Profit,
    DealerTotal,
    HandStake,
    InsuranceStake,
    BetOutcome(Bet),
    BetCards(Bet),
    BetTotal,
    BetRound,
    ExchangeRate,
    Exchanged,
    Wagered,
    Multiplier,
    SumOfParts,
}

/// What a payout is for.
#[derive(Debug, Clone, PartialEq)]
pub enum Paid {
    Hand {
        total: u8,
        outcome: Outcome,
        stake: Fraction,
    },
    Bet {
        bet: Bet,
        category: Category,
        stake: Fraction,
    },
    DeclinedInsurance,
    /// With the rule of its part, if it has only one.
    Round(Option<Check>),
}

impl Paid {
    pub fn rule(&self) -> Option<Check> {
        match self {
            Self::Hand { outcome, .. } => (*outcome == Outcome::Natural).then_some(Check::Naturals),
            Self::Bet { bet, .. } => Some(bet.rule()),
            Self::DeclinedInsurance => Some(Check::Insurance),
            Self::Round(rule) => *rule,
        }
    }
}

impl Mismatch {
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::SettingChanges { .. }
            | Self::UnfairShuffle(_)
            | Self::ClientSeed { change: ClientSeedChange::UnderOneServerSeed, .. }
            | Self::SeedUnderTwoCommitments
            | Self::ShoeDealtAgain
            | Self::Misdated { .. }
            | Self::NonceUnderTwoInputs(_)
            | Self::PromisesUsedSeed
            | Self::RetiredSeedIsOwn => Verdict::Flag,
            Self::Audit(mismatch) => mismatch.verdict(),
            _ => Verdict::Fail,
        }
    }

    /// The single rule at stake, which an audit reports on its own.
    pub fn rule(&self) -> Option<Check> {
        match self {
            Self::Setting(Conflict { about: Choice::Setting(key), .. }) if key.is_price() => {
                Some(Check::Paytable)
            }
            Self::Replay(stop) => stop.rule,
            Self::TooManyCopies { .. } => Some(Check::DeckModel),
            Self::InsuranceNotTaken { .. } => Some(Check::InsuranceOffer),
            Self::BetListing(bet) | Self::BetNotRequested(bet) => Some(bet.rule()),
            Self::Withheld(offer) => match offer.action {
                Action::Double => Some(Check::Doubles),
                Action::Split => Some(Check::Splits),
                Action::Surrender => Some(Check::Surrender),
                Action::Insurance => Some(Check::InsuranceOffer),
                _ => None,
            },
            Self::Payout { on, .. } => on.rule(),
            Self::Statement { about, .. } => match about {
                Topic::InsuranceOffer | Topic::InsuranceTaken | Topic::EvenMoney => {
                    Some(Check::InsuranceOffer)
                }
                Topic::Split => Some(Check::Splits),
                Topic::Doubled | Topic::HandDoubled => Some(Check::Doubles),
                Topic::InsuranceStake => Some(Check::Insurance),
                Topic::BetOutcome(bet) => Some(bet.rule()),
                Topic::BetCards(_) | Topic::BetTotal | Topic::BetRound => Some(Check::BetsAtDeal),
                Topic::ExchangeRate | Topic::Exchanged => Some(Check::ExchangeRate),
                _ => None,
            },
            _ => None,
        }
    }

    /// Whether another value of this setting could explain it.
    pub fn suspects(&self, key: Key) -> bool {
        let counts_nonces = matches!(key, Key::FirstNonce | Key::SharedNonces);
        let moves_cards = key.scope() != Scope::Money && !counts_nonces && key != Key::ShoeLimit;
        let moves_money = matches!(key.scope(), Scope::Money | Scope::Play);
        match self {
            Self::Commitment { .. } => key == Key::Committed,
            Self::NoncesAreNotShared
            | Self::NonceOfOtherBet(_)
            | Self::NonceOutOfRange { .. }
            | Self::NoncesMissing(_) => counts_nonces,
            Self::PastShoeLimit { .. } => key == Key::ShoeLimit,
            Self::TooManyCopies { .. } => key == Key::Decks,
            Self::PositionPastEnd(_)
            | Self::InsideBurn { .. }
            | Self::AlreadyDealt { .. }
            | Self::PassedOver { .. }
            | Self::BehindCut { .. }
            | Self::NoCardsLeft
            | Self::NoOrderFits
            | Self::StartsAfterCut { .. }
            | Self::GivenUp { .. }
            | Self::OtherCutSide { .. }
            | Self::Replay(_)
            | Self::NoCardIsBurnt
            | Self::InsuranceNotTaken { .. } => moves_cards,
            // Where a table lists no actions, the order of play is read off its hands by the rules.
            Self::Disobeyed(Disobedience::Play { .. }) => {
                matches!(key, Key::SplitPlaysFirst | Key::SplitListedFirst)
            }
            Self::Withheld(_) => key.scope() == Scope::Play,
            Self::Payout { .. } => moves_money,
            Self::Statement { .. } => moves_cards || moves_money,
            _ => false,
        }
    }
}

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

    Audit(Box<AuditReason>),
    NoVectors,
    NothingToCompare,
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
            Self::Audit(reason) => reason.verdict(),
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
