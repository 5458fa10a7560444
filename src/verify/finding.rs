//! What is checked, and what a check finds.

use crate::core::Nonce;
use crate::record::{Free, Round, in_json};
use crate::verdict::Verdict;
use schemars::JsonSchema;
use serde::Serialize;
use std::fmt::Display;

keywords! {
    pub enum Check {
        Settings = "settings",
        Commitment = "commitment",
        Chain = "chain",
        SeedPair = "seed-pair",
        Nonces = "nonces",
        ShoeLimit = "shoe-limit",
        Position = "position",
        CutCard = "cut-card",
        Cards = "cards",
        Play = "play",
        Payout = "payout",
        Shuffle = "shuffle",
        // Single rules, which `play` and `payout` check and an audit reports one by one.
        Soft17 = "soft-17",
        Doubles = "doubles",
        Peek = "peek",
        Surrender = "surrender",
        Splits = "splits",
        InsuranceOffer = "insurance-offer",
        Tableau = "tableau",
        Naturals = "naturals",
        Insurance = "insurance",
        PerfectPairs = "perfect-pairs",
        TwentyOnePlusThree = "21+3",
        BaccaratBets = "baccarat-bets",
        BetsAtDeal = "bets-at-deal",
        ExchangeRate = "exchange-rate",
        // An audit's own.
        ClientSeedEffect = "client-seed-effect",
        ClientSeeds = "client-seeds",
        DrawBias = "draw-bias",
        DeckModel = "deck-model",
        Paytable = "paytable",
        Stakes = "stakes",
        PlanEpochs = "plan-epochs",
        PlanPhases = "plan-phases",
        PlanStakes = "plan-stakes",
        PlanHash = "plan-hash",
        PlanCounts = "plan-counts",
        FairRounds = "fair-rounds",
        RealShoes = "real-shoes",
        Claim = "claim",
        PickedSeeds = "picked-seeds",
        // Known answers only.
        Stream = "stream",
        Forgeries = "forgeries",
    }
}

in_json!(Check, Verdict);

impl Check {
    /// Those that every verification reports.
    pub fn of_records() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(|&check| check <= Self::Shuffle)
    }
}

/// Something that a check found, not yet tied to a place.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Fault {
    pub check: Check,
    /// The verdict that this finding alone would give.
    pub verdict: Verdict,
    /// The single rule at stake, where there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<Check>,
    /// The place in the shoe of the first card that differs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recorded: Option<String>,
    pub message: String,
    /// Prices that would each explain a wrong payout, as a setting and its value.
    #[serde(skip)]
    pub implied: Vec<(String, String)>,
}

impl Fault {
    pub fn new(check: Check, verdict: Verdict, message: impl Into<String>) -> Box<Self> {
        let message = message.into();
        Box::new(Self {
            check,
            verdict,
            rule: None,
            place: None,
            expected: None,
            recorded: None,
            message,
            implied: Vec::new(),
        })
    }

    pub fn fail(check: Check, message: impl Into<String>) -> Box<Self> {
        Self::new(check, Verdict::Fail, message)
    }

    pub fn incomplete(check: Check, message: impl Into<String>) -> Box<Self> {
        Self::new(check, Verdict::Incomplete, message)
    }

    pub fn between(
        mut self: Box<Self>,
        expected: impl Display,
        recorded: impl Display,
    ) -> Box<Self> {
        (self.expected, self.recorded) = (Some(expected.to_string()), Some(recorded.to_string()));
        self
    }

    pub fn under(mut self: Box<Self>, rule: impl Into<Option<Check>>) -> Box<Self> {
        self.rule = rule.into();
        self
    }
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Finding {
    #[serde(flatten)]
    pub fault: Fault,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    /// The record's own number for the epoch, or else its place among them, from 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub epoch: Option<u64>,
    /// The round's place in its epoch, from 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub round: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nonce: Option<Nonce>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<Free>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<Free>,
    /// Which of the history's epochs it is about.
    #[serde(skip)]
    pub epoch_index: Option<usize>,
    #[serde(skip)]
    pub record: Option<Box<Round>>,
    /// The cards in draw order, as recorded and as the shoe has them.
    #[serde(skip)]
    pub draws: Vec<(Option<crate::core::Seen>, crate::core::Card)>,
}

impl From<Box<Fault>> for Finding {
    /// A finding about the input as a whole.
    fn from(fault: Box<Fault>) -> Self {
        Self {
            fault: *fault,
            file: None,
            line: None,
            epoch: None,
            round: None,
            nonce: None,
            id: None,
            time: None,
            epoch_index: None,
            record: None,
            draws: Vec::new(),
        }
    }
}

impl Finding {
    /// Where it is, in words.
    pub fn whereabouts(&self) -> String {
        let parts = [
            self.file.clone(),
            self.line.map(|line| format!("line {line}")),
            self.epoch.map(|epoch| format!("epoch {epoch}")),
            self.round.map(|round| format!("round {round}")),
            self.nonce.map(|nonce| format!("nonce {nonce}")),
            self.id.as_ref().map(|id| format!("id {}", crate::text::quoted(&id.to_string()))),
            self.time
                .as_ref()
                .map(|time| format!("time {}", crate::text::quoted(&time.to_string()))),
        ];
        crate::text::joined(parts.into_iter().flatten(), ", ")
    }
}
