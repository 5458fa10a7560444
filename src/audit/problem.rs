//! What only an audit can find, or fail to check.

use super::live_test::LiveTest;
use crate::analysis::{Gate, RtpClaim};
use crate::core::{ClientSeed, Commitment};
use crate::extra_checks::{ExtraChecks, Problem};
use crate::game::{Amount, Bet, Fraction};
use crate::profile::Key;
use crate::record::Time;
use crate::review::card_odds::OddsProblem;
use crate::verdict::{Check, Verdict};

pub type AuditChecks = ExtraChecks<AuditProblem>;

#[derive(Debug, Clone, PartialEq)]
pub enum AuditProblem {
    Count {
        of: Planned,
        planned: u64,
        recorded: u64,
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
    CardOdds(OddsProblem),
    /// A test of the probe that could not be run or judged.
    LiveTest(Box<LiveTest>),
    /// The probe's verdict is worse than that of any of its tests.
    Probe {
        verdict: Verdict,
        summary: String,
    },

    // Checks that were skipped for these reasons do not block a pass.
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
    TableNotSimulated,
    TooFewRounds,
    /// The chance that the pooled screen catches a return that is 10 points short.
    TooLittlePower(f64),
    CardsAreWrong,

    // Proof is missing.
    /// The capture has fewer rounds than planned, and its last seed is still secret.
    MayBeUnderWay,
    TooFew {
        figure: String,
        least: u64,
        seen: u64,
        /// The rounds that did not verify, and so could not be counted.
        uncounted: u64,
    },
    NoPhases,
    PhasesDiffer,
    PhaseWithoutStakes(String),
    OriginalNotGiven,
    OriginalNotRead,
    PaytableLacks(Key),
    TooManyTables,
    /// The screens tripped, but the losing rounds of an honest house would trip them too.
    PickedAmongGaps(Vec<Screen>),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Claimant {
    /// The casino's published return, as the auditor or the plan quotes it.
    Casino,
    /// A record's figure may be only a nominal one.
    Records,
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
    LowRanks {
        low: usize,
        seeds: usize,
        p: f64,
    },
    PooledNet {
        net: Amount,
        rounds: u64,
        z: f64,
    },
    FirstCards {
        uneven: usize,
        p: f64,
    },
    ByStake {
        rtp: f64,
        expected_rtp: f64,
        chance: f64,
    },
    /// `worst` has the accounts that fared worst, each with its return.
    ByAccount {
        accounts: u64,
        chance: f64,
        worst: Vec<(String, f64)>,
    },
}

impl From<OddsProblem> for AuditProblem {
    fn from(problem: OddsProblem) -> Self {
        Self::CardOdds(problem)
    }
}

impl Problem for AuditProblem {
    fn code(&self) -> &'static str {
        use AuditProblem::*;
        match self {
            Count { .. } => "plan-count-differs",
            UnplannedPhase { .. } => "phase-unplanned",
            InPhase { .. } => "phase-differs",
            Hash { .. } => "file-hash-differs",
            NotTheOriginal => "original-differs",
            ChosenSeedReused(_) => "client-seed-reused",
            ClientSeedIgnored => "client-seed-ignored",
            CommitmentSeenLate { .. } => "commitment-seen-late",
            Backwards { .. } => "time-runs-backwards",
            Overstated { .. } => "return-overstated",
            BeyondGateTwice { .. } => "simulation-off",
            PickedSeeds(_) => "seeds-look-picked",
            Probe { .. } => "probe-not-passed",
            NoPlan | PlanIsSilent => "not-planned",
            ExcerptOfPlan | GapAmongPhases | RoundsWereMissed => "gap-allowed",
            CommitmentNotShownFirst => "commitment-not-shown-first",
            NoTimesOfSeeds => "seed-times-not-given",
            NoClaim => "claim-not-given",
            ShuffleIsNotUniform => "claim-unconfirmed",
            Quick | TableNotSimulated => "simulations-left-out",
            TooFewRounds | TooLittlePower(_) => "rounds-too-few",
            CardsAreWrong => "after-mismatch",
            MayBeUnderWay => "capture-unfinished",
            TooFew { .. } => "plan-coverage-short",
            NoPhases | PhasesDiffer => "phase-unknown",
            PhaseWithoutStakes(_) => "stake-not-given",
            OriginalNotGiven | OriginalNotRead => "original-unchecked",
            PaytableLacks(_) => "paytable-incomplete",
            TooManyTables => "tables-too-many",
            PickedAmongGaps(_) => "seeds-look-picked-among-gaps",
            CardOdds(problem) => problem.code(),
            LiveTest(test) => test.code(),
        }
    }

    /// A problem that is not named here fails the audit.
    fn verdict(&self) -> Verdict {
        use AuditProblem::*;
        match self {
            NoPlan
            | PlanIsSilent
            | ExcerptOfPlan
            | GapAmongPhases
            | RoundsWereMissed
            | CommitmentNotShownFirst
            | NoTimesOfSeeds
            | NoClaim
            | ShuffleIsNotUniform
            | Quick
            | TableNotSimulated
            | TooFewRounds
            | TooLittlePower(_)
            | CardsAreWrong => Verdict::Pass,
            MayBeUnderWay
            | TooFew { .. }
            | NoPhases
            | PhasesDiffer
            | PhaseWithoutStakes(_)
            | OriginalNotGiven
            | OriginalNotRead
            | TooManyTables
            | PickedAmongGaps(_)
            | PaytableLacks(_) => Verdict::Incomplete,
            ClientSeedIgnored
            | CommitmentSeenLate { .. }
            | Backwards { .. }
            | BeyondGateTwice { .. }
            | PickedSeeds(_) => Verdict::Flag,
            Overstated { .. } => Verdict::Overstated,
            CardOdds(problem) => problem.verdict(),
            LiveTest(test) => test.verdict,
            Probe { verdict, .. } => *verdict,
            _ => Verdict::Fail,
        }
    }

    fn bet(&self) -> Option<Bet> {
        match self {
            Self::Overstated { bet, .. } | Self::BeyondGateTwice { bet, .. } => *bet,
            _ => None,
        }
    }
}
