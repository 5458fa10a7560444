//! The one result of `round`, `epoch`, `review`, `audit`, `vectors` and `probe`. Text, JSON, HTML
//! and JUnit are all drawn from it.

use super::accounts::EpochRows;
use super::groups::FindingGroup;
use super::hand_list::HandList;
use super::parts::{AuditPart, ProbeFigures, Proof};
use super::rows::{
    AccountRow, CheckRow, Coverage, EpochRow, FindingRow, GapRow, HintRow, NextStep, Owed,
    QuestionRow, Status,
};
use crate::audit::Cause;
use crate::fix::Fix;
use crate::game::Game;
use crate::record::Round;
use crate::review::Review;
use crate::verdict::{Check, Verdict};
use crate::verify::Counts;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value};

#[derive(Debug, Clone, Default, Serialize, JsonSchema)]
#[schemars(title = "bjverify-result/1")]
pub struct Report {
    /// Always bjverify-result/1.
    pub format: &'static str,
    /// verdict, review, audit, vectors or probe. The job decides which further fields the result has.
    pub job: &'static str,
    pub verdict: Verdict,
    /// The opening paragraph: the verdict in plain words, and what it leaves open.
    pub summary: Vec<String>,
    /// What to do about the result, apart from the questions and the hints.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub next_steps: Vec<NextStep>,
    /// Lines to send to the casino, if it is at fault. They have the seeds of the first failing round.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub support_message: Vec<String>,
    /// The casino that the user or the records name, if there is just one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub casino: Option<String>,
    /// The profile of the first epoch.
    pub profile: Option<String>,
    pub game: Option<Game>,
    /// The settings that the result depends on and that nobody stated.
    pub assumed: Map<String, Value>,
    /// The settings that a record declares.
    pub declared: Map<String, Value>,
    /// The settings that the profile states.
    pub stated: Map<String, Value>,
    /// The settings that the user gave.
    pub given: Map<String, Value>,
    pub counts: Counts,
    pub coverage: Coverage,
    /// What was underpaid or is missing from the wallet, in each currency.
    pub owed: Vec<Owed>,
    /// The money that depends on an excuse which nobody has confirmed, in each currency.
    pub at_stake: Vec<Owed>,
    /// The worst first. Every account that does not pass is listed, and the others up to 1,000 in all. Empty if no record names its account.
    pub accounts: Vec<AccountRow>,
    pub accounts_total: u64,
    #[schemars(with = "Vec<EpochRow>")]
    pub epochs: EpochRows,
    pub checks: Vec<CheckRow>,
    /// The worst first. At most 100 are listed, with at least one of every kind.
    pub findings: Vec<FindingRow>,
    pub findings_total: u64,
    /// What the user must answer before the findings that raise it can pass or fail.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub questions: Vec<QuestionRow>,
    /// What is missing from the input. At most 100 are listed.
    pub gaps: Vec<GapRow>,
    pub gaps_total: u64,
    pub hints: Vec<HintRow>,
    pub notes: Vec<String>,
    /// Files in the given folders that were not recognised as records.
    pub unread_files: Vec<String>,
    /// What even a pass does not prove.
    pub not_proven: Vec<&'static str>,
    #[serde(flatten)]
    #[schemars(skip)]
    pub part: Part,
    /// What a stranger needs to repeat the check, if the job asked for that.
    #[serde(skip)]
    pub proof: Option<Proof>,
    /// Every hand, if the job asked for that.
    #[serde(skip)]
    pub hands: HandList,
    /// The findings by kind, from which an audit or a probe makes its causes.
    #[serde(skip)]
    pub groups: Vec<FindingGroup>,
    /// The games that have rounds.
    #[serde(skip)]
    pub games: Vec<Game>,
    /// How many of the first notes the summary has too.
    #[serde(skip)]
    pub notes_in_summary: usize,
    /// The round, if there is only one.
    #[serde(skip)]
    pub lone_round: Option<Round>,
    /// What is wrong with the shuffles in use, whether or not a card was checked, or with a plan.
    #[serde(skip)]
    pub warnings: Vec<String>,
}

/// What one job adds to the fields that every result has.
#[derive(Debug, Clone, Default, Serialize)]
#[serde(untagged)]
pub enum Part {
    #[default]
    Verdict,

    Review(Box<Review>),
    // The web page has no audit or probe, and must stay small.
    #[cfg_attr(not(feature = "cli"), serde(skip))]
    Audit(Box<AuditPart>),
    /// Each vector's name, and what is wrong with it.
    Vectors(#[serde(skip)] Vec<(String, Option<FindingRow>)>),
    #[cfg_attr(not(feature = "cli"), serde(skip))]
    Probe(Box<ProbePart>),
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct ProbePart {
    #[serde(flatten)]
    pub figures: ProbeFigures,
    /// The faults, the worst first. One fault may fail several tests.
    pub causes: Vec<Cause>,
    /// What `epoch` says of all the rounds that were played.
    pub verification: Option<Report>,
}

/// The shape of a result that has the part `P`, for its schema.
#[derive(JsonSchema)]
#[schemars(title = "bjverify-result/1")]
pub struct WithPart<P> {
    #[serde(flatten)]
    pub report: Report,
    #[serde(flatten)]
    pub part: P,
}

impl Report {
    pub(super) fn with(self, part: Part) -> Self {
        let job = match part {
            Part::Verdict => "verdict",
            Part::Review(_) => "review",
            Part::Audit(_) => "audit",
            Part::Vectors(_) => "vectors",
            Part::Probe(_) => "probe",
        };
        Self { format: "bjverify-result/1", job, part, ..self }
    }

    pub fn check(&self, id: Check) -> Option<&CheckRow> {
        self.checks.iter().find(|row| row.id == id)
    }

    /// Whether some cards were checked, and no card failed or is in doubt.
    pub fn do_cards_match(&self) -> bool {
        self.check(Check::Cards).is_some_and(|row| row.status == Status::Pass)
    }

    /// Whether this fix answers one of the questions, which show it.
    pub fn is_answer(&self, fix: &Fix) -> bool {
        self.questions.iter().flat_map(|row| &row.answers).any(|answer| answer.fix == *fix)
    }

    /// Whether all that fails is money, and none of it is known to be owed to the player.
    pub(super) fn costs_player_nothing(&self) -> bool {
        let mut failures = self.findings.iter().filter(|it| it.verdict == Verdict::Fail);
        self.owed.is_empty() && failures.all(|it| it.check == Check::Payout)
    }

    /// Empty unless the job is an audit or a probe.
    pub(super) fn causes(&self) -> &[Cause] {
        match &self.part {
            Part::Audit(audit) if cfg!(feature = "cli") => &audit.causes,
            Part::Probe(probe) if cfg!(feature = "cli") => &probe.causes,
            _ => &[],
        }
    }

    /// The first finding in the rounds that has the cause with this index.
    pub(super) fn example_of(&self, cause: usize) -> Option<&FindingRow> {
        let mut firsts = self.groups.iter().map(FindingGroup::first);
        firsts.find(|row| super::causes::index_of(row, self.causes()) == Some(cause))
    }

    pub fn further_notes(&self) -> &[String] {
        &self.notes[self.notes_in_summary..]
    }

    pub fn review(&self) -> Option<&Review> {
        if let Part::Review(review) = &self.part { Some(review) } else { None }
    }
}
