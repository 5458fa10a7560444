//! What only a review, an audit or a known answer can find. No verdict of `round` or `epoch` rests on it.

use crate::analysis::{Gate, RtpClaim};
use crate::core::{Card, ClientSeed, Commitment, Rank, RecordedCard};
use crate::game::baccarat::Winner;
use crate::game::blackjack::Actions;
use crate::game::{Amount, Bet, Fraction};
use crate::profile::Key;
use crate::record::Time;
use crate::verdict::{Check, Severity, Verdict};
use crate::verify::{Checked, Mismatch, Reason};
use serde::Deserialize;

#[derive(Debug, Clone, PartialEq)]
pub enum AuditMismatch {
    Count {
        of: Planned,
        planned: u64,
        held: u64,
    },
    UnplannedPhase {
        phase: Option<String>,
        rounds: u64,
    },
    InPhase {
        phase: String,
        rounds: u64,
        fault: PhaseFault,
    },
    Hash {
        of: HashOf,
        pinned: Vec<Commitment>,
        found: Vec<Commitment>,
    },
    NotTheOriginal,
    ChosenSeedReused(ClientSeed),
    ClientSeedIgnored,
    CommitmentSeenLate {
        seen: Time,
        drawn: Time,
    },
    /// A round's time, and that of the round dealt before it.
    Backwards {
        time: Time,
        before: Time,
    },
    Overstated {
        bet: Option<Bet>,
        claim: RtpClaim,
        by: Claimant,
        exact: f64,
        rests_on_assumptions: bool,
    },
    BeyondGateTwice {
        simulation: Check,
        bet: Option<Bet>,
        first: Gate,
        again: Gate,
    },
    PickedSeeds(Vec<Screen>),
    CardOdds(CardTest),
    /// With its place among the probe's tests.
    LiveTest {
        at: usize,
        test: LiveTest,
    },
    /// Its verdict is graver than any of its tests'.
    Probe {
        verdict: Verdict,
        summary: String,
    },
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Claimant {
    /// As the auditor or the plan quotes it.
    Casino,
    /// A record's figure may be only a nominal one.
    Records,
}

/// One test, as a probe's result gives it.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct LiveTest {
    pub id: String,
    /// Its number in the LIQD audit.
    pub tests: [String; 1],
    /// What must hold.
    pub control: String,
    pub severity: Severity,
    pub verdict: Verdict,
    /// What went wrong, or why it was skipped.
    pub reason: Option<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Planned {
    Epochs,
    RoundsInEpoch,
    RoundsInPhase(String),
}

#[derive(Debug, Clone, PartialEq)]
pub enum PhaseFault {
    Mislabelled,
    SideBetsMissing,
    SideBetsUnplanned,
    Stake { planned: Amount, found: Vec<Fraction> },
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum HashOf {
    Input,
    Original,
    DeclaredSource,
    Profile,
}

/// What one screen for picked seeds measured.
#[derive(Debug, Clone, PartialEq)]
pub enum Screen {
    LowRanks { low: usize, seeds: usize, p: f64 },
    PooledNet { net: Amount, rounds: u64, z: f64 },
    FirstCards { uneven: usize, p: f64 },
    ByStake { rtp: f64, expected_rtp: f64, chance: f64 },
}

/// How often one thing happened among the recorded cards.
#[derive(Debug, Clone, PartialEq)]
pub struct CardTest {
    pub event: CardEvent,
    pub seen: u64,
    pub trials: u64,
    pub expected: f64,
    /// At most this often do fair cards give a result so far out, in any of the tests that ran.
    pub chance: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum CardEvent {
    Rank(Holding, Rank),
    PlayerNatural,
    DealerNatural,
    DrawBusts,
    /// Under this up-card, or under any.
    DealerBusts(Option<u8>),
    DealerEndsOn(u8),
    DealerBeatsHand,
    Wins(Winner),
    BackedSideWins,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Holding {
    Player,
    UpCard,
    Banker,
    Run,
}

#[derive(Debug, Clone, PartialEq)]
pub enum AuditReason {
    // A pass may leave these out.
    NoPlan,
    PlanIsSilent,
    ExcerptOfPlan,
    GapAmongPhases,
    RoundsWereMissed,
    CommitmentNotShownFirst,
    NoTimesOfSeeds,
    NoClaim,
    ShuffleIsNotUniform,
    Quick,
    TooFewRounds,
    /// The chance that the pooled screen catches a return that is 10 points short.
    TooLittlePower(f64),
    CardsAreWrong,
    /// Rounds that were picked out of a fair history could look the same.
    OddAmongGaps(CardTest),

    // Proof is missing.
    /// The capture is short of its plan, and its last seed is still secret.
    MayBeUnderWay,
    TooFew {
        figure: String,
        least: u64,
        seen: u64,
    },
    NoPhases,
    PhasesDiffer,
    PhaseWithoutStakes(String),
    OriginalNotGiven,
    OriginalNotRead,
    LiveTestNotRun(LiveTest),
    ProbeIsIncomplete(String),
    PaytableLacks(Key),
}

#[derive(Debug, Clone, PartialEq)]
pub enum VectorMismatch {
    Card {
        place: usize,
        given: RecordedCard,
        dealt: Option<Card>,
    },
    Digest {
        counter: u64,
        made: String,
        given: String,
    },
    Draw {
        at: usize,
        made: String,
        given: String,
    },
    Offers {
        at: usize,
        given: Actions,
        legal: Actions,
    },
    /// The rules ask for more decisions than the vector's, fewer, or others.
    OtherDecisions,
    Verdict {
        expected: Verdict,
        on: Option<Check>,
        found: Verdict,
    },
}

impl AuditMismatch {
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::ClientSeedIgnored
            | Self::CommitmentSeenLate { .. }
            | Self::Backwards { .. }
            | Self::BeyondGateTwice { .. }
            | Self::PickedSeeds(_)
            | Self::CardOdds(_) => Verdict::Flag,
            Self::Overstated { .. } => Verdict::Overstated,
            Self::Probe { verdict, .. } => *verdict,
            _ => Verdict::Fail,
        }
    }
}

impl AuditReason {
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::NoPlan
            | Self::PlanIsSilent
            | Self::ExcerptOfPlan
            | Self::GapAmongPhases
            | Self::RoundsWereMissed
            | Self::CommitmentNotShownFirst
            | Self::NoTimesOfSeeds
            | Self::NoClaim
            | Self::ShuffleIsNotUniform
            | Self::Quick
            | Self::TooFewRounds
            | Self::TooLittlePower(_)
            | Self::OddAmongGaps(_)
            | Self::CardsAreWrong => Verdict::Pass,
            _ => Verdict::Incomplete,
        }
    }
}

impl From<AuditMismatch> for Checked {
    fn from(mismatch: AuditMismatch) -> Self {
        Mismatch::Audit(mismatch).into()
    }
}

impl From<AuditReason> for Checked {
    fn from(reason: AuditReason) -> Self {
        Reason::Audit(Box::new(reason)).into()
    }
}

impl From<VectorMismatch> for Checked {
    fn from(mismatch: VectorMismatch) -> Self {
        Mismatch::Vector(mismatch).into()
    }
}
