//! The rows of a result: checks, findings, gaps and hints.

use crate::audit::{ExchangeRow, LiveTest, Situation};
use crate::core::{Card, ClientSeed, Commitment, Nonce, RecordedCard};
use crate::diagnose::{Retry, Slip};
use crate::fix::Fix;
use crate::game::decimal;
use crate::record::{BetName, OpaqueJson, Round, in_json};
use crate::text::{grouped, joined, quoted};
use crate::verdict::{Check, Severity, Verdict};
use crate::verify::{ByCurrency, Count, Mispaid};
use schemars::JsonSchema;
use serde::Serialize;

use std::fmt::{self, Display};

keywords! {
    pub enum Status { Pass = "pass", Fail = "fail", Flag = "flag", Incomplete = "incomplete", Skipped = "skipped" }
}

in_json!(Status);

impl Status {
    /// The only place that works out a status. `verdict` is what this check alone would give.
    pub fn of(verdict: Verdict, has_passed: bool) -> Self {
        match verdict {
            Verdict::Fail | Verdict::Overstated => Self::Fail,
            Verdict::Incomplete => Self::Incomplete,
            Verdict::Flag => Self::Flag,
            Verdict::Pass if has_passed => Self::Pass,
            Verdict::Pass => Self::Skipped,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum CheckId {
    Check(Check),
    /// One of a probe's tests.
    LiveTest(String),
}

impl PartialEq<Check> for CheckId {
    fn eq(&self, check: &Check) -> bool {
        *self == Self::Check(*check)
    }
}

impl CheckId {
    /// All of a probe's tests count as the check `live`.
    pub fn check(&self) -> Check {
        if let Self::Check(check) = self { *check } else { Check::Live }
    }
}

impl Display for CheckId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Check(check) => check.word(),
            Self::LiveTest(id) => id,
        })
    }
}

#[derive(Debug, Clone, Copy, Default, Serialize, JsonSchema)]
pub struct Coverage {
    /// The rounds whose cards were checked.
    pub cards: Share,
    /// The rounds whose play was checked.
    pub play: Share,
    /// The hands and bets whose payouts were checked.
    pub payouts: Share,
    /// The links from each server seed to the next that were checked.
    pub links: Share,
    /// Nonces that other games used, according to the record alone.
    pub other_nonces: u64,
}

/// How many were checked, whether they passed or failed, out of how many.
#[derive(Debug, Clone, Copy, Default, Serialize, JsonSchema)]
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

/// One player's part of a log.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct AccountRow {
    /// Null for the records that name no account.
    pub account: Option<String>,
    pub rounds: u64,
    pub verdict: Verdict,
    /// What the account was underpaid or is missing from its wallet, in each currency.
    pub owed: Vec<Owed>,
}

/// One seed pair.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct EpochRow {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub account: Option<String>,
    pub epoch: u64,
    pub commitment: Option<Commitment>,
    pub client_seed: Option<ClientSeed>,
    pub rounds: u64,
    pub verdict: Verdict,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct CheckRow {
    pub id: CheckId,
    /// Incomplete if the check prevents a pass without failing. Skipped if it had nothing to check.
    pub status: Status,
    /// How many rounds, shoes, epochs or links were checked.
    pub checked: u64,
    pub failed: u64,
    /// The verdict that this check alone would give.
    pub verdict: Verdict,
    /// Why the check was skipped, in whole or in part.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The code of that reason, unless the check had nothing to check.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason_code: Option<&'static str>,
    /// In an audit, the steps of the published LIQD audit that this check serves. A check that passes lists only the steps that are fully covered.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub steps: Option<Vec<u8>>,
    /// In an audit or a review, what the check measured.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    #[serde(flatten)]
    pub live: Option<LiveRow>,
}

/// What a probe's test adds to its check.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct LiveRow {
    /// The test's number in the LIQD audit.
    pub tests: [String; 1],
    /// What the table must do.
    pub control: String,
    pub severity: Severity,
    /// The requests and answers of the first try that failed, or else of the first that passed.
    pub exchanges: Vec<ExchangeRow>,
}

impl CheckRow {
    pub fn of_live_test(test: &LiveTest) -> Self {
        let LiveTest {
            id,
            tests,
            control,
            severity,
            verdict,
            checked,
            failed,
            detail,
            reason,
            exchanges,
        } = test.clone();
        Self {
            id: CheckId::LiveTest(id),
            status: Status::of(verdict, test.has_passed()),
            checked,
            failed,
            verdict,
            reason,
            reason_code: (verdict == Verdict::Incomplete).then(|| test.code()),
            steps: None,
            detail: Some(detail),
            live: Some(LiveRow { tests, control, severity, exchanges }),
        }
    }

    /// The id, after the test's number if it has one.
    pub fn name(&self) -> String {
        joined(self.live.iter().map(|live| live.tests[0].clone()).chain([self.id.to_string()]), " ")
    }

    /// Why anything went unchecked, and what was measured.
    pub fn remarks(&self) -> String {
        joined(self.reason.iter().chain(&self.detail), "; ")
    }

    /// The remarks, after how much was checked. A live test's detail has that already.
    pub fn count_and_remarks(&self) -> String {
        let count = match self.failed {
            0 => format!("{} checked", grouped(self.checked)),
            failed => format!("{} of {}", grouped(failed), grouped(self.checked)),
        };
        let count = Some(count).filter(|_| self.checked > 0 && self.live.is_none());
        joined(count.iter().chain(&self.reason).chain(&self.detail), "; ")
    }

    /// A line for each request of a live test, and its answer.
    pub fn exchange_lines(&self) -> Vec<String> {
        let exchanges = self.live.as_ref().map_or(&[][..], |live| &live.exchanges);
        let line = |row: &ExchangeRow| {
            let (ms, [asked, answered]) = (row.sent_ms - exchanges[0].sent_ms, row.in_brief());
            format!("{ms:>7.1} ms  {}  {asked}  ->  {answered}", row.session)
        };
        exchanges.iter().map(line).collect()
    }
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct FindingRow {
    pub check: CheckId,
    /// The kind of finding. The manual lists the codes, which never change.
    pub code: &'static str,
    /// The verdict that this finding alone would give.
    pub verdict: Verdict,
    /// The rule that the finding is about, if it is about a single rule.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<Check>,
    /// The side bet or baccarat bet that the finding is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub bet: Option<BetName>,
    #[serde(flatten)]
    pub live: Option<TestOfFinding>,
    /// In a round of several boxes, the one that the finding is about, from 1.
    #[serde(rename = "box", skip_serializing_if = "Option::is_none")]
    pub on_box: Option<usize>,
    /// The place in the shoe of the first card that differs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expected: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub recorded: Option<String>,
    /// The amount by which the round was underpaid.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub owed: Option<String>,
    /// The money that depends on this finding, if the finding is an unconfirmed excuse.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub at_stake: Vec<Owed>,
    pub message: String,
    /// The options that may resolve the finding.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub fixes: Vec<Fix>,
    /// How many rounds have this same cause, if several do. The location given is that of the first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rounds: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub account: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The sheet of a workbook. `line` is then its row.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sheet: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    /// True if that row is hidden.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hidden: Option<bool>,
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
    /// The index of the finding's epoch.
    #[serde(skip)]
    pub epoch_index: Option<usize>,
    /// The finding's location in words, without the file.
    #[serde(skip)]
    pub whereabouts: Vec<String>,

    /// The message without its advice.
    #[serde(skip)]
    pub cause: String,
    #[serde(skip)]
    pub advice: Option<String>,
    #[serde(skip)]
    pub currency: Option<String>,
    #[serde(skip)]
    pub record: Option<Box<Round>>,
    /// For a wrong card, the cards in draw order, as recorded and as the shoe has them.
    #[serde(skip)]
    pub draws: Vec<(Option<RecordedCard>, Card)>,
    #[serde(skip)]
    pub impact: Impact,
}

/// What a finding does to its round.
#[derive(Debug, Clone, Default)]
pub struct Impact {
    /// Whether no money and no later card depends on it.
    pub is_harmless: bool,
    pub is_dealers_draw: bool,
    pub mispaid: Mispaid,
    /// The wins in a wrong payout that have prices of their own, by the names of an audit's figures.
    pub priced_wins: Vec<String>,
    /// The kind of each hand that may be the wrong one.
    pub situations: Vec<Situation>,
}

/// The live tests that a finding is about.
#[derive(Debug, Clone, PartialEq, Serialize, JsonSchema)]
pub struct TestOfFinding {
    /// The id of the first test.
    pub test: String,
    /// The numbers of all the tests that failed for this cause, as in the LIQD audit.
    pub tests: Vec<String>,
    pub severity: Severity,
    /// The id of the cause.
    pub cause: String,
}

impl From<&LiveTest> for TestOfFinding {
    fn from(test: &LiveTest) -> Self {
        let cause = super::causes::unproven_id(Check::Live);
        Self { test: test.id.clone(), tests: test.tests.to_vec(), severity: test.severity, cause }
    }
}

impl FindingRow {
    /// Findings of one kind have one cause. A short list has at least one of every kind.
    pub fn kind(&self) -> impl PartialEq + use<> {
        let Self { check, verdict, rule, code, bet, live, impact, .. } = self;
        (check.clone(), *verdict, *rule, *code, bet.clone(), live.clone(), impact.is_harmless)
    }

    /// The finding's location in words, for a page that must name no file.
    pub fn place_without_file(&self) -> String {
        self.whereabouts.join(", ")
    }

    /// The finding's location in words.
    pub fn place_in_input(&self) -> String {
        let sheet = self.sheet.as_ref().map(|sheet| format!("sheet {}", quoted(sheet)));
        let noun = match (&sheet, self.hidden) {
            (_, Some(true)) => "hidden row",
            (Some(_), _) => "row",
            (None, _) => "line",
        };
        let line = self.line.map(|line| format!("{noun} {line}"));
        joined(self.file.iter().chain(&sheet).chain(&line).chain(&self.whereabouts), ", ")
    }
}

/// Something that the user can do about the result.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct NextStep {
    pub step: String,
    /// The options that it takes.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub fixes: Vec<Fix>,
}

/// Something that only the user can settle. Each answer leads to a pass or to a fail.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct QuestionRow {
    /// The code of the finding that raises the question.
    pub code: &'static str,
    pub question: String,
    /// The answer under which the rounds are right comes first.
    pub answers: Vec<AnswerRow>,
    /// How many rounds raise it.
    pub rounds: u64,
    /// Where the first of them is.
    #[serde(skip)]
    pub place: String,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct AnswerRow {
    pub answer: String,
    pub fix: Fix,
}

impl QuestionRow {
    /// The question, with the rounds that it is about.
    pub fn in_full(&self) -> String {
        match self.rounds {
            _ if self.place.is_empty() => self.question.clone(),
            1 => format!("{} ({})", self.question, self.place),
            rounds => format!(
                "{} ({} hands, the first at {})",
                self.question,
                grouped(rounds),
                self.place
            ),
        }
    }
}

/// A range of nonces, epochs or rounds that is missing from the input.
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
    /// The options that the hint suggests.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub fixes: Vec<Fix>,
    /// What to run next, quoted for a POSIX shell.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    /// What the front end builds `command` from.
    #[serde(skip)]
    pub retry: Option<Retry>,
    #[serde(skip)]
    pub slip: Slip,
}
