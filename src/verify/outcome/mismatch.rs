//! What can be wrong with a record, each with its facts.

use crate::core::{Card, ClientSeed, Commitment, Decks, Nonce, RecordedCard};
use crate::game::blackjack::{Action, Outcome};
use crate::game::{Amount, Bet, Category, Fraction, Stop};
use crate::profile::{CutBoundary, Key, Scope};
use crate::record::{Difference, Time};
use crate::settings::{Choice, Conflict, SettingChange, Unfairness};
use crate::verdict::{Check, Verdict};
use crate::verify::{Disobedience, Offer, SeedEvent};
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
