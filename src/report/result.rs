//! The result of a run, which text, JSON and HTML all render.

use super::{AuditReport, Proof};
use crate::core::{Card, ClientSeed, Commitment, Nonce, RecordedCard};
use crate::diagnose::{Retry, Slip};
use crate::game::{Game, decimal};
use crate::record::{OpaqueJson, Round, in_json};
use crate::review::Review;
use crate::verdict::{Check, Verdict};
use crate::verify::{ByCurrency, Count, Counts, FindingKind};
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value};

keywords! {
    pub enum Status { Pass = "pass", Fail = "fail", Flag = "flag", Skipped = "skipped" }
}

in_json!(Status);

#[derive(Debug, Clone, Serialize, JsonSchema)]
#[schemars(title = "bjverify-result/1")]
pub struct Report {
    /// Always bjverify-result/1.
    pub format: &'static str,
    pub verdict: Verdict,
    /// The opening paragraph: the verdict in plain words, and what it leaves open.
    pub summary: Vec<String>,
    /// The first epoch's.
    pub profile: Option<String>,
    pub game: Option<Game>,
    /// The settings that the result depends on, by their origin. Nobody vouches for these.
    pub assumed: Map<String, Value>,
    /// By a record.
    pub declared: Map<String, Value>,
    /// By the profile.
    pub stated: Map<String, Value>,
    /// By flags.
    pub given: Map<String, Value>,
    pub counts: Counts,
    pub coverage: Coverage,
    /// What was paid short or is missing from the wallet, in each currency.
    pub owed: Vec<Owed>,
    /// The money that turns on an excuse which nobody has confirmed, in each currency.
    pub at_stake: Vec<Owed>,
    pub epochs: Vec<EpochRow>,
    pub checks: Vec<CheckRow>,
    /// The gravest first. At most 100, with one of every kind among them.
    pub findings: Vec<FindingRow>,
    pub findings_total: u64,
    /// At most 100.
    pub gaps: Vec<GapRow>,
    pub gaps_total: u64,
    pub hints: Vec<HintRow>,
    pub notes: Vec<String>,
    /// Files in the folders given that were not taken for records.
    pub unread_files: Vec<String>,
    /// What even a pass does not prove.
    pub not_proven: Vec<&'static str>,
    #[serde(flatten)]
    #[schemars(skip)]
    pub audit: Option<AuditReport>,
    #[serde(flatten)]
    #[schemars(skip)]
    pub review: Option<Review>,
    #[serde(skip)]
    pub proof: Option<Proof>,
    /// The settings, such as `surrender=late`, that the result depends on and only a record declares.
    #[serde(skip)]
    pub declared_terms: Vec<String>,
    /// The round, if there is only one.
    #[serde(skip)]
    pub lone_round: Option<Round>,
    /// Each vector's name, and what is wrong with it.
    #[serde(skip)]
    pub vectors: Vec<(String, Option<FindingRow>)>,
    /// What is wrong with the shuffles in use, whether or not a card was checked, or with a plan.
    #[serde(skip)]
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, Copy, Serialize, JsonSchema)]
pub struct Coverage {
    /// Rounds.
    pub cards: Share,
    /// Rounds.
    pub play: Share,
    /// Hands and bets.
    pub payouts: Share,
    /// From each server seed to the next.
    pub links: Share,
    /// Nonces that are put down to other games, on the record's word.
    pub other_nonces: u64,
}

/// What was checked may have passed or failed.
#[derive(Debug, Clone, Copy, Serialize, JsonSchema)]
pub struct Share {
    pub checked: u64,
    pub of: u64,
}

impl From<&Count> for Share {
    fn from(count: &Count) -> Self {
        Self { checked: count.checked(), of: count.all() }
    }
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Owed {
    pub currency: Option<String>,
    pub amount: String,
}

impl Owed {
    pub fn each_of(sums: &ByCurrency) -> Vec<Self> {
        let row = |(currency, amount): (&Option<String>, _)| Self {
            currency: currency.clone(),
            amount: decimal(amount),
        };
        sums.iter().map(row).collect()
    }
}

/// One seed pair.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct EpochRow {
    pub epoch: u64,
    pub commitment: Option<Commitment>,
    pub client_seed: Option<ClientSeed>,
    pub rounds: u64,
    pub verdict: Verdict,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct CheckRow {
    pub id: Check,
    /// Skipped only if it ran on nothing.
    pub status: Status,
    /// How many rounds, shoes, epochs or links it was put to.
    pub checked: u64,
    pub failed: u64,
    /// What it alone makes of the result.
    #[serde(skip)]
    pub verdict: Verdict,
    /// Why it was skipped, in whole or in part.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// In an audit, the steps of the published LIQD audit that it serves. One that passes lists only those that are covered.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub steps: Option<Vec<u8>>,
    /// In an audit or a review, what it measured.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct FindingRow {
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
    /// What the round was paid short.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub owed: Option<String>,
    /// The money that turns on this finding, if it is an excuse.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub at_stake: Vec<Owed>,
    pub message: String,
    /// How many rounds have this one cause, if several do. The place given is the first one's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rounds: Option<u64>,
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
    pub id: Option<OpaqueJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<OpaqueJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bet_number: Option<OpaqueJson>,
    /// Where it is, in words, the file aside.
    #[serde(skip)]
    pub whereabouts: Vec<String>,
    #[serde(skip)]
    pub kind: FindingKind,
    #[serde(skip)]
    pub record: Option<Round>,
    /// For a wrong card, the cards in draw order, as recorded and as the shoe has them.
    #[serde(skip)]
    pub draws: Vec<(Option<RecordedCard>, Card)>,
}

impl FindingRow {
    /// Where it is, in words.
    pub fn place_in_input(&self) -> String {
        let line = self.line.map(|line| format!("line {line}"));
        crate::text::joined(self.file.iter().chain(&line).chain(&self.whereabouts), ", ")
    }
}

/// A range that the input lacks.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct GapRow {
    /// nonces, epochs, or rounds inside the shoe of one nonce.
    pub of: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub epoch: Option<u64>,
    pub first: u64,
    pub last: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(skip)]
    pub words: String,
}

/// A likely cause of a mismatch. It never changes a failure into a pass.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct HintRow {
    pub id: &'static str,
    pub message: String,
    /// What to run next, quoted for a POSIX shell.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    /// What the front end makes that command from.
    #[serde(skip)]
    pub retry: Option<Retry>,
    #[serde(skip)]
    pub slip: Slip,
}
