//! The result of a run, which text, JSON and HTML all render.

use super::{Check, Finding};
use crate::core::{ClientSeed, Commitment};
use crate::game::Game;
use crate::profile::Origin;
use crate::record::{Round, in_json};
use crate::verdict::Verdict;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value};

keywords! {
    pub enum Status { Pass = "pass", Fail = "fail", Flag = "flag", Skipped = "skipped" }
}

in_json!(Status, Origin);

#[derive(Debug, Clone, Serialize, JsonSchema)]
#[schemars(title = "bjverify-result/1")]
pub struct Report {
    /// Always bjverify-result/1.
    pub format: &'static str,
    pub verdict: Verdict,
    /// The verdict in plain words, and what it leaves open.
    pub summary: Vec<String>,
    /// The first epoch's.
    pub profile: Option<String>,
    pub game: Option<Game>,
    /// The settings that bore on the result, by their origin. Nobody vouches for these.
    pub assumed: Map<String, Value>,
    /// By a record.
    pub declared: Map<String, Value>,
    /// By the profile.
    pub stated: Map<String, Value>,
    /// By flags.
    pub given: Map<String, Value>,
    pub counts: Counts,
    pub epochs: Vec<EpochRow>,
    pub checks: Vec<CheckResult>,
    /// The gravest first, and at most 100.
    pub findings: Vec<Finding>,
    pub findings_total: u64,
    /// At most 100.
    pub gaps: Vec<Gap>,
    pub hints: Vec<Hint>,
    pub notes: Vec<String>,
    /// What even a pass does not prove.
    pub not_proven: Vec<&'static str>,
    /// The round, if there is only one.
    #[serde(skip)]
    pub lone_round: Option<Round>,
}

#[derive(Debug, Clone, Copy, Default, Serialize, JsonSchema)]
pub struct Counts {
    pub epochs: u64,
    pub rounds: u64,
    /// The player's hands: one a round, and one more for each split.
    pub hands: u64,
    pub cards: u64,
    /// Card rounds whose layout is unknown.
    #[serde(skip_serializing_if = "is_zero")]
    pub unchecked: u64,
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

impl std::ops::AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.rounds += other.rounds;
        self.hands += other.hands;
        self.cards += other.cards;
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
pub struct CheckResult {
    pub id: Check,
    pub status: Status,
    /// How many rounds, shoes, epochs or links bore on it.
    pub checked: u64,
    pub failed: u64,
    /// Why it was skipped, in whole or in part.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// In an audit, the steps of the published LIQD audit that it covers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub steps: Option<&'static [u8]>,
    /// In an audit, what it measured.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
}

/// A range that the input lacks.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Gap {
    /// nonces, epochs, or rounds inside the shoe of one nonce.
    pub of: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub epoch: Option<u64>,
    pub first: u64,
    pub last: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

impl std::fmt::Display for Gap {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { of, epoch, first, last, reason } = self;
        epoch.iter().try_for_each(|epoch| write!(f, "epoch {epoch}, "))?;
        match (*of, reason) {
            ("rounds", Some(which)) => return write!(f, "nonce {first}: {which}"),
            ("epochs", Some(which)) => return write!(f, "epochs: {which}"),
            _ if first == last => write!(f, "{} {first}", of.trim_end_matches('s'))?,
            _ => write!(f, "{of} {first}-{last}")?,
        }
        reason.iter().try_for_each(|reason| write!(f, " ({reason})"))
    }
}

/// A likely cause of a mismatch. It never changes a failure into a pass.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct Hint {
    pub id: &'static str,
    pub message: String,
    /// What to run next, quoted for a POSIX shell.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
}
