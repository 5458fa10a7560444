//! What a proof, an audit and a probe each add to a result.

use super::rows::FindingRow;
use super::words::table::Rule;
use super::worked::Worked;
use super::working::Working;
use crate::audit::{Audited, CauseStatus};
use crate::core::{Commitment, ServerSeed};
use crate::game::{Fraction, Game};
use crate::profile::Profile;
use crate::record::{Header, Round};
use crate::text::without_folders;
use crate::verdict::{Severity, Verdict};
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::HashMap;
use std::sync::Arc;

#[derive(Debug, Clone)]
pub struct Proof {
    /// The casino, the game and the shoe.
    pub table: String,
    /// The first rounds, if no finding is about one.
    pub rounds: Vec<Shown>,
    /// By their numbers: the seed pairs of the rounds and findings that are shown.
    pub pairs: Vec<(u64, Header)>,
    pub workings: Vec<Working>,
}

#[derive(Debug, Clone)]
pub struct Shown {
    pub(super) epoch: usize,
    pub pair: u64,
    pub record: Round,
    pub(super) start: usize,
    /// What the rules return on its stakes, if its payouts were checked.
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
    /// The findings by cause, the gravest first.
    pub causes: Vec<Cause>,
    #[serde(flatten)]
    pub measured: Audited,
    /// The command with no folder in it.
    #[serde(skip)]
    pub command_to_share: String,
    /// Server seeds that the user gave and that fit no record. The report must not show them.
    #[serde(skip)]
    pub unused_seeds: Vec<ServerSeed>,
    #[serde(skip)]
    pub timed_rounds: u64,
    /// Each input's name for a stranger, by its path.
    #[serde(skip)]
    pub(super) short_names: HashMap<String, String>,
    /// What the summary has to add to the first page.
    #[serde(skip)]
    pub opening: Vec<String>,
    /// The first of each game.
    #[serde(skip)]
    pub tables: Vec<Described>,
    #[serde(skip)]
    pub worked: Option<Worked>,
    /// Empty unless they were asked for.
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

    /// Those of the plan that no cause answers to.
    pub fn unmatched_statuses(&self) -> Vec<(&String, &CauseStatus)> {
        let is_unmatched = |(id, _): &(&String, _)| self.causes.iter().all(|it| it.id != **id);
        self.measured.statuses.iter().filter(is_unmatched).collect()
    }
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Cause {
    /// What a plan calls it. Two causes under one check can share it.
    pub id: String,
    pub title: String,
    pub severity: Severity,
    pub verdict: Verdict,
    pub findings: u64,
    /// From the plan, or else open.
    pub status: String,
    pub note: Option<String>,
    #[serde(skip)]
    pub examples: Vec<FindingRow>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct ProbeFigures {
    pub version: &'static str,
    /// The probe's client seeds were all made from this.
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
    /// Payouts less stakes, by the rounds.
    pub net: String,
}
