//! What can be wrong with a record, each with its facts.

use crate::core::{Card, ClientSeed, Commitment, Decks, Nonce, RecordedCard};
use crate::game::blackjack::{Action, Outcome};
use crate::game::{Amount, Bet, Category, Fraction, Stop};
use crate::profile::{CutBoundary, Key, Scope};
use crate::record::{BetName, Difference, Time};
use crate::settings::{Choice, Conflict, SettingChange, Unfairness};
use crate::verdict::{Check, Verdict};
use std::ops::RangeInclusive;

#[derive(Debug, Clone, PartialEq)]
pub enum Mismatch {
    // Settings.
    /// A record declares a value that differs from the one in force.
    Setting(Conflict),
    /// A setting differs between two epochs of one game.
    SettingChanges { of: Choice, before: String, now: String },
    /// The cards match, but the shuffle itself is not fair.
    UnfairShuffle(Unfairness),

    // Seeds.
    /// The seed has another hash. `hashed` is `None` if the profile cannot decode the seed.
    Commitment { whose: Whose, hashed: Option<Commitment>, committed: Commitment },
    /// The deck order that the casino committed to has cards missing or added.
    NotWholeDecks { order: Vec<Card>, decks: Decks },
    /// No epoch has the commitment that the user gave.
    NotUnderGivenCommitment { given: Commitment, recorded: Option<Commitment> },
    /// Two headers of one epoch differ in these fields.
    RecordsDisagree(Vec<&'static str>),
    /// The client seed is not the expected one.
    ClientSeed { change: ClientSeedChange, due: ClientSeed, found: ClientSeed },
    /// A round's own copy of the commitment differs from its epoch's.
    RoundCommitment { due: Commitment, found: Commitment },
    /// One server seed is used under two commitments.
    SeedUnderTwoCommitments,
    /// This other account has the same server seed, at a table that is not shared.
    SeedOfTwoAccounts(Option<String>),
    /// Another account at a shared table has another deal for this round.
    SharedRoundDiffers { nonce: Nonce, with: Option<String> },
    /// A seed pair is used again, although without a nonce it has only one shoe.
    ShoeDealtAgain,
    /// The table exposed the server seed early, at this place in its responses.
    SeedLeaked(String),
    /// A round's time is on the wrong side of the event.
    Misdated { event: SeedEvent, dated: Time, round: Time },

    // The chain of seeds.
    /// One seed has two different next commitments.
    TwoPromises { first: Commitment, second: Commitment },
    /// The next epoch does not use the seed that was promised.
    BrokenLink(Link),
    /// An epoch does not use the seed that its `previous` entry promised.
    BrokenFirstLink { promised: Commitment, used: Commitment },
    /// The next commitment is to a seed that was already used.
    PromisesUsedSeed,
    /// An epoch uses the seed that it lists as retired.
    RetiredSeedIsOwn,

    // Nonces.
    /// Other games are said to use nonces, but this table does not share them.
    NoncesAreNotShared,
    /// A round has a nonce that is also listed for another bet.
    NonceOfOtherBet(Nonce),
    /// Two rounds have one nonce, at a table that shuffles for every round.
    NonceRepeated(Nonce),
    /// One nonce is used with two values of an extra input.
    NonceUnderTwoInputs(Nonce),
    /// A nonce is outside the epoch's range.
    NonceOutOfRange { nonce: Nonce, first: Nonce, last: Option<Nonce> },
    /// Nothing accounts for these nonces.
    NoncesMissing(RangeInclusive<Nonce>),
    /// The seed pair dealt more shoes than the table allows.
    PastShoeLimit { nonce: Nonce, limit: u64 },

    // A round's position in its shoe. It starts at `start`, and the next card was at `due`.
    /// The recorded position is beyond the end of the shoe.
    PositionPastEnd(u64),
    /// The round starts among the burnt cards.
    InsideBurn { due: usize, start: usize },
    /// The round starts among an earlier round's cards.
    AlreadyDealt { due: usize, start: usize },
    /// Cards were skipped before the round.
    PassedOver { due: usize, start: usize },
    /// A lone round starts behind the cut card.
    BehindCut { due: usize, start: usize },
    /// The shoe has too few cards for its rounds.
    NoCardsLeft,
    /// No round is wrong on its own, but they fit the shoe in no order.
    NoOrderFits,
    /// The shoe's rounds run in the opposite direction to the rest of their list.
    AgainstItsList,
    /// A round was dealt after the cut card came out.
    StartsAfterCut { start: usize, cut: usize },
    /// The shoe was abandoned before the cut card, with `out` cards dealt.
    GivenUp { out: usize, cut: usize },
    /// The shoe stops on the other side of the cut card from most shoes.
    OtherCutSide { side: CutBoundary, cut: usize },

    // Cards, play and money.
    /// The replay stopped, for example at a wrong card or an illegal action.
    Replay(Stop),
    /// A card appears more often than the shoe contains it.
    TooManyCopies { card: RecordedCard, most: u8 },
    /// A secondary statement, such as a hand's total, is wrong.
    Statement { about: Topic, recorded: String, actual: String },
    /// Another copy of the round differs from it.
    Copy { of: Option<String>, difference: Difference },
    /// The record shows a burn card, but the table burns none.
    NoCardIsBurnt,
    /// A balance is not the previous balance plus the round's result.
    Balance { due: Fraction, recorded: Fraction },
    /// Each balance is close enough to the previous one, but the errors add up.
    BalanceDrifts { due: Fraction, recorded: Fraction },
    /// The header reports this amount as missing from the wallet.
    MissingFromWallet(Fraction),
    /// An insurance bet is listed, but insurance was not taken.
    InsuranceNotTaken { was_offered: bool },
    /// The bet is in the casino's list of bets but not in the round, or the reverse.
    BetListing(Bet),
    /// The table booked a bet that the player did not ask for.
    BetNotRequested(Bet),
    /// The table did not do what the recorder asked.
    Disobeyed(Disobedience),
    /// The table did not offer a legal action.
    Withheld(Offer),
    /// A payout is wrong. `prices` are the paytable changes that would make it right.
    Payout { on: Paid, paid: Amount, due: Fraction, prices: Vec<SettingChange> },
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

/// The next commitment that an epoch promised, and the commitment that actually followed.
#[derive(Debug, Clone, PartialEq)]
pub struct Link {
    pub from_epoch: u64,
    pub promised: Commitment,
    pub used: Commitment,
    pub is_consecutive: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum SeedEvent {
    CommitmentSeen,
    ClientSeedDrawn,
    Revealed,
}

/// An action, and the cards on which the table did or did not offer it.
#[derive(Debug, Clone, PartialEq)]
pub struct Offer {
    pub action: Action,
    pub hand: Vec<RecordedCard>,
    pub up: RecordedCard,
}

/// How a table departed from a request.
#[derive(Debug, Clone, PartialEq)]
pub enum Disobedience {
    /// `bet` is `None` for the main blackjack bet. A missing bet has a stake of 0.
    Stake { bet: Option<BetName>, asked: Fraction, booked: Fraction },
    /// `played` is `None` if only the cards disagree, and not the table's list of actions.
    Play { asked: Vec<Action>, played: Option<Vec<Action>> },
}

/// What a secondary statement of a record, such as a hand's total, is about.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Topic {
    /// A field whose name needs no explanation.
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
    /// How many times an action was taken.
    Action(Action),
    HandTotal,
    HandResult,
    RoundResult,
    Profit,
    /// Whether the round can have lost money, whatever was staked.
    Loss,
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
    /// A blackjack hand.
    Hand { total: u8, outcome: Outcome, stake: Fraction },
    /// A side bet, insurance or a baccarat bet.
    Bet { bet: Bet, category: Category, stake: Fraction },
    /// Insurance that was not taken, on which nothing is due.
    DeclinedInsurance,
    /// The round's total, with each hand and bet that it is due on.
    Round(Box<[Paid]>),
}

impl Paid {
    /// Each hand and bet that the payout is for.
    pub fn parts(&self) -> &[Self] {
        if let Self::Round(parts) = self { parts } else { std::slice::from_ref(self) }
    }

    pub fn rule(&self) -> Option<Check> {
        match self {
            Self::Hand { outcome, .. } => (*outcome == Outcome::Natural).then_some(Check::Naturals),
            Self::Bet { bet, .. } => Some(bet.rule()),
            Self::DeclinedInsurance => Some(Check::Insurance),
            Self::Round(parts) => parts.first().filter(|_| parts.len() == 1)?.rule(),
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
            | Self::SeedOfTwoAccounts(_)
            | Self::ShoeDealtAgain
            | Self::Misdated { .. }
            | Self::NonceUnderTwoInputs(_)
            | Self::PromisesUsedSeed
            | Self::RetiredSeedIsOwn => Verdict::Flag,

            _ => Verdict::Fail,
        }
    }

    /// The specific rule that was broken, which an audit reports on its own.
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

    /// Whether another value of this setting could explain the mismatch.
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
            // If a record lists no actions, these rules decide the order of play.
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
