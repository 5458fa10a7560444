//! What a proof, an audit and a probe each add to a result.

use super::retest::Changes;
use super::rows::FindingRow;
use super::words::table::Rule;
use super::worked::Worked;
use super::working::Working;
use crate::audit::{Audited, Cause};
use crate::core::{Commitment, ServerSeed};
use crate::game::{Fraction, Game};
use crate::profile::Profile;
use crate::record::{Header, Round};
use crate::text::without_folders;
use serde_json::{Map, Value};

use schemars::JsonSchema;
use serde::Serialize;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

#[derive(Debug, Clone)]
pub struct Proof {
    /// The verdict in words. It has a review's warnings, but not the player's money or mistakes.
    pub summary: Vec<String>,
    /// The casino, the game and the shoe.
    pub table: String,
    /// Plain text to paste into a chat or a forum.
    pub message: Vec<String>,
    /// The first rounds, if no finding is about one.
    pub rounds: Vec<Shown>,
    /// The number and header of each seed pair that a shown round or finding belongs to.
    pub pairs: Vec<(u64, Header)>,
    pub workings: Vec<Working>,
    pub seed_gaps: SeedGaps,
}

/// What the seed pairs lack for their cards to be proved.
#[derive(Debug, Clone, Default)]
pub struct SeedGaps {
    /// Each hash whose server seed is not known, with its number of hands.
    pub unrevealed: Vec<(Commitment, usize)>,
    /// Whether some pair has neither a server seed nor a hash.
    pub server_seed: bool,
    pub commitment: bool,
    pub client_seed: bool,
    pub casino: bool,
}

#[derive(Debug, Clone)]
pub struct Shown {
    pub(super) epoch: usize,
    pub pair: u64,
    pub record: Round,
    pub(super) start: usize,
    /// What the rules pay on the round's stakes, if its payouts were checked.
    pub due: Option<Fraction>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct AuditPart {
    pub version: &'static str,
    /// The command that repeats the audit.
    pub command: String,
    pub inputs: Vec<InputHash>,
    /// The earliest and the latest time of a round, as far as the records give times.
    pub period: Option<[String; 2]>,
    /// The findings, grouped by cause, the worst first.
    pub causes: Vec<Cause>,
    /// What has changed since the audit that `--since` names.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changes: Option<Changes>,
    /// The findings that the plan has a remark on, and that neither this audit nor that one has.
    pub only_in_plan: Vec<Cause>,
    /// Every setting of the table, for a later audit to compare.
    pub settings: Map<String, Value>,
    #[serde(flatten)]
    pub measured: Audited,
    /// The command without folder names.
    #[serde(skip)]
    pub command_to_share: String,
    /// Server seeds that the user gave and that fit no record. The report must not show them.
    #[serde(skip)]
    pub unused_seeds: Vec<ServerSeed>,
    #[serde(skip)]
    pub timed_rounds: u64,
    /// Each input's name without folders, keyed by its path.
    #[serde(skip)]
    pub(super) short_names: HashMap<String, String>,
    /// The lines of the summary that the first page does not already show as figures.
    #[serde(skip)]
    pub opening: Vec<String>,
    /// The first table of each game.
    #[serde(skip)]
    pub tables: Vec<Described>,
    #[serde(skip)]
    pub worked: Option<Worked>,
    /// Every finding. Empty unless `--findings` asked for them.
    #[serde(skip)]
    pub all_findings: Vec<FindingRow>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct InputHash {
    pub file: String,
    pub sha256: Option<Commitment>,
}

#[derive(Debug, Clone)]
pub struct Described {
    pub game: Game,
    pub profile: Arc<Profile>,
    pub rules: Vec<Rule>,
    pub algorithm: Vec<String>,
    pub is_unfair: bool,
}

impl AuditPart {
    pub fn games(&self) -> Vec<Game> {
        self.tables.iter().map(|table| table.game).collect()
    }

    pub fn short_name<'a>(&'a self, file: &'a str) -> &'a str {
        self.short_names.get(file).map_or(without_folders(file), String::as_str)
    }
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct ProbeFigures {
    pub version: &'static str,
    /// When the probe began, in UTC.
    pub date: String,
    /// Whether any answer overtook another, which shows that the races were really run.
    pub requests_overlapped: bool,
    /// How often each thing happened, by the names that an audit uses.
    pub figures: BTreeMap<String, u64>,
    /// The text from which all of the probe's client seeds were made.
    pub seed: String,
    /// Why the probe ended early, if it did.
    pub halted: Option<String>,
    pub money: ProbeMoney,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct ProbeMoney {
    pub currency: Option<String>,
    pub budget: String,
    pub staked: String,
    /// Payouts minus stakes, as the rounds show them.
    pub net: String,
}
