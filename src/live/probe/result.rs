//! The result of a probe, which text, JSON, HTML and JUnit all render.

use super::catalogue::Test;
use super::client::TableClient;
use super::judge::JudgedTest;
use super::ledger::{Exchange, TrialOutcome};
use super::run::NotReached;
use super::verification::Verification;
use crate::game::{Fraction, Game, decimal};
use crate::live::protocol::{Method, TableAnswer};
use crate::live::secrets::hide_credentials;
use crate::live::state::{RoundState, net};
use crate::report::words::{listed, sentence, sums};
use crate::report::{Coverage, HintRow, Owed, Report, Status};
use crate::text::{abridged, counted, joined};
use crate::verdict::{Severity, Verdict};
use crate::verify::Counts;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

const MOST_EXCHANGES: usize = 40;

const NOT_PROVEN: [&str; 4] = [
    "that no race can be won: one that was lost a few times may be won under load, or from nearer the server",
    "anything about calls, fields or currencies that the adapter does not reach, or drops",
    "that the seeds cannot be foreseen: the hash of a counter looks as random as any",
    "that the table treats other accounts, or higher stakes, as it treated this one",
];

const ANSWERS_IN_TURN: &str = "Every answer came in the order asked. If the adapter holds a request until the last is answered, no race was run.";
const MAY_BE_THE_ADAPTERS: &str = "The table was seen only through the adapter, so rule out a slip there before you report a finding.";

#[derive(Serialize, JsonSchema)]
#[schemars(title = "bjverify-result/1, from probe")]
pub struct Probed {
    /// Always bjverify-result/1.
    pub format: &'static str,
    pub verdict: Verdict,
    pub summary: Vec<String>,
    pub version: &'static str,
    pub profile: String,
    pub game: Game,
    /// Why the probe ended early, if it did.
    pub halted: Option<String>,
    /// Of the rounds that were verified at the end.
    pub counts: Counts,
    pub coverage: Option<Coverage>,
    pub money: ProbeMoney,
    /// What was paid short or is missing from the wallet.
    pub owed: Vec<Owed>,
    /// One for each of the 39 tests.
    pub checks: Vec<LiveCheck>,
    /// One for each check that failed or could not be run, the gravest first.
    pub findings: Vec<LiveFinding>,
    pub hints: Vec<HintRow>,
    pub not_proven: Vec<&'static str>,
    /// What `epoch` says of all the rounds that were played.
    pub verification: Option<Report>,
    /// Those rounds.
    #[serde(skip)]
    pub record: Vec<u8>,
}

#[derive(Serialize, JsonSchema)]
pub struct ProbeMoney {
    pub currency: Option<String>,
    pub budget: String,
    pub staked: String,
    /// Payouts less stakes, by the rounds.
    pub net: String,
}

#[derive(Serialize, JsonSchema)]
pub struct LiveCheck {
    pub id: Test,
    /// Its number in the LIQD audit.
    pub tests: [&'static str; 1],
    /// What must hold.
    pub control: &'static str,
    pub severity: Severity,
    pub status: Status,
    /// What it alone makes of the result. A skipped check that could not be run is incomplete.
    pub verdict: Verdict,
    /// How many tries, rounds, seeds or answers it was put to.
    pub checked: usize,
    pub failed: usize,
    /// That number in words.
    pub detail: String,
    /// What went wrong, or why it was skipped.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// Those of the first try that failed, or else of the first that held.
    pub exchanges: Vec<ExchangeRow>,
}

#[derive(Serialize, JsonSchema)]
pub struct LiveFinding {
    pub check: Test,
    pub tests: [&'static str; 1],
    pub severity: Severity,
    pub verdict: Verdict,
    pub message: String,
}

#[derive(Serialize, JsonSchema)]
pub struct ExchangeRow {
    /// The account, and which of the probe's logins it was. Never the token.
    pub session: String,
    pub method: Method,
    pub params: Value,
    /// Since the probe began.
    pub sent_ms: f64,
    pub took_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<Value>,
    /// refused, broke, lacking or unanswered, with the table's own text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// The request and its answer in a few words each.
    #[serde(skip)]
    pub words: [String; 2],
}

fn milliseconds(time: std::time::Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

fn brief(text: String) -> String {
    abridged(&text, 200)
}

/// The start of a key tells a retry from a new request, and that of a seed or a hash tells it from another.
fn spell((name, value): (&String, &Value)) -> String {
    let is_hash = |text: &str| text.len() >= 32 && text.chars().all(|it| it.is_ascii_hexdigit());
    match value.as_str() {
        Some(key) if name == "key" => format!("key={key:.4}"),
        Some(hash) if is_hash(hash) => format!("{name}={hash:.8}…"),
        _ => format!("{name}={value}"),
    }
}

fn gist(result: &Value) -> String {
    match result.as_object().filter(|fields| !fields.is_empty()) {
        Some(fields) => joined(fields.iter().filter(|(name, _)| *name != "raw").map(spell), " "),
        None => result.to_string(),
    }
}

impl ExchangeRow {
    fn of(exchange: &Exchange) -> Self {
        let (method, params) = (exchange.request.method, &exchange.request.params);
        let mut result = exchange.result().cloned();
        result.iter_mut().for_each(hide_credentials);
        let error = match &exchange.answer {
            Some((TableAnswer::Done(_), _)) => None,
            Some((TableAnswer::Refused(why), _)) => Some(format!("refused: {why}")),
            Some((TableAnswer::Broke(why), _)) => Some(format!("broke: {why}")),
            Some((TableAnswer::Lacking, _)) => Some("lacking".into()),
            None => Some("unanswered".into()),
        };
        let asked = joined([method.to_string()].into_iter().chain(params.iter().map(spell)), " ");
        let answered =
            match (&result, result.as_ref().map(|result| RoundState::read(method, result))) {
                (_, Some(Ok(state))) => format!(
                    "round {}{}: {state}",
                    state.id,
                    joined(state.nonce.map(|nonce| format!(", nonce {nonce}")), "")
                ),
                (Some(result), _) => gist(result),
                (None, _) => error.clone().unwrap_or_default(),
            };
        Self {
            session: exchange.session.clone(),
            method,
            params: params.clone().into(),
            sent_ms: milliseconds(exchange.sent),
            took_ms: exchange.answer.as_ref().map(|&(_, took)| milliseconds(took)),
            result,
            error,
            words: [brief(asked), brief(answered)],
        }
    }
}

impl LiveCheck {
    fn of(judgement: JudgedTest, exchanges: &[Exchange]) -> Self {
        let JudgedTest { test, evidence, checked, failed, detail } = judgement;
        let (number, severity, control) = test.about();
        let (status, verdict, reason) = match evidence.outcome {
            TrialOutcome::Held => (Status::Pass, Verdict::Pass, None),
            TrialOutcome::Broken(what) => (Status::Fail, Verdict::Fail, Some(what)),
            TrialOutcome::Skipped(why) => (Status::Skipped, Verdict::Pass, Some(why)),
            TrialOutcome::Unknown(why) => (Status::Skipped, Verdict::Incomplete, Some(why)),
            TrialOutcome::Missed => {
                (Status::Skipped, Verdict::Incomplete, Some("no try put it to the test".into()))
            }
        };
        let shown = &evidence.exchanges[evidence.exchanges.len().saturating_sub(MOST_EXCHANGES)..];
        let exchanges = shown.iter().map(|&at| ExchangeRow::of(&exchanges[at])).collect();
        Self {
            id: test,
            tests: [number],
            control,
            severity,
            status,
            verdict,
            checked,
            failed,
            detail,
            reason,
            exchanges,
        }
    }

    /// pass, fail, skipped, or incomplete for one that could not be run.
    pub fn word(&self) -> &'static str {
        if self.verdict == Verdict::Incomplete { self.verdict.word() } else { self.status.word() }
    }
}

impl Probed {
    pub(super) fn of(
        client: &TableClient,
        judgements: Vec<JudgedTest>,
        halt: NotReached,
        verification: Verification,
    ) -> Self {
        let table = &client.live.table;
        let checks: Vec<LiveCheck> =
            judgements.into_iter().map(|it| LiveCheck::of(it, &client.ledger.exchanges)).collect();
        let mut findings = Vec::new();
        for check in checks.iter().filter(|check| check.verdict != Verdict::Pass) {
            let LiveCheck { id, tests, severity, verdict, .. } = *check;
            findings.push(LiveFinding {
                check: id,
                tests,
                severity,
                verdict,
                message: check.reason.clone().unwrap_or_default(),
            });
        }
        findings.sort_by_key(|finding| (std::cmp::Reverse(finding.verdict), finding.severity));
        let rounds =
            client.ledger.rounds.iter().filter_map(|dealt| dealt.state.round.as_ref().ok());
        let net =
            rounds.filter_map(|round| net(round, table)).fold(Fraction::ZERO, |sum, net| sum + net);
        let report = verification.report.ok();
        let verdicts = findings
            .iter()
            .map(|finding| finding.verdict)
            .chain(report.iter().map(|report| report.verdict));
        let verdict =
            verdicts.chain(halt.iter().map(|_| Verdict::Incomplete)).max().unwrap_or_default();
        let mut probed = Self {
            format: "bjverify-result/1",
            verdict,
            summary: Vec::new(),
            version: env!("CARGO_PKG_VERSION"),
            profile: table.profile.name.clone(),
            game: table.game,
            halted: halt.map(|halt| halt.0),
            counts: report.as_ref().map(|report| report.counts).unwrap_or_default(),
            coverage: report.as_ref().map(|report| report.coverage),
            money: ProbeMoney {
                currency: client.live.hello.currency.clone(),
                budget: decimal(&client.budget),
                staked: decimal(&client.staked),
                net: decimal(&net),
            },
            owed: report.as_ref().map(|report| report.owed.clone()).unwrap_or_default(),
            checks,
            findings,
            hints: report.as_ref().map(|report| report.hints.clone()).unwrap_or_default(),
            not_proven: NOT_PROVEN.to_vec(),
            verification: report,
            record: verification.record,
        };
        probed.summary = probed.opening();
        if !client.ledger.has_overtaking() {
            probed.summary.push(ANSWERS_IN_TURN.into());
        }
        if verdict == Verdict::Fail {
            probed.summary.push(MAY_BE_THE_ADAPTERS.into());
        }
        probed
    }

    fn opening(&self) -> Vec<String> {
        let with = |word: &str| self.checks.iter().filter(|check| check.word() == word).count();
        let (passed, skipped, open) = (with("pass"), with("skipped"), with("incomplete"));
        let failed = self.findings.iter().filter(|finding| finding.verdict == Verdict::Fail);
        let failed: Vec<String> =
            failed.map(|it| format!("{} ({})", it.tests[0], it.severity)).collect();
        let all = self.checks.len();
        let mut lines = vec![match (failed.len(), open) {
            (0, 0) if passed == all => format!("The table passed all {all} tests."),
            (0, 0) => format!("The table passed all {passed} tests that it gives occasion for."),
            (0, _) => format!(
                "No control was seen to break, but {open} of the {all} tests could not be run or judged."
            ),
            (count, _) => format!("The table failed {count} of {all} tests: {}.", listed(failed)),
        }];
        if !self.owed.is_empty() {
            lines.push(format!("The test account is owed {}.", sums(&self.owed)));
        }
        if passed + skipped < all {
            lines.push(format!(
                "{passed} passed, {skipped} do not apply, and {open} could not be run or judged."
            ));
        }
        lines.extend(
            self.halted.iter().map(|halt| sentence(&format!("the probe ended early: {halt}"))),
        );
        let ProbeMoney { currency, staked, net, .. } = &self.money;
        let has_payouts = self.coverage.is_some_and(|coverage| coverage.payouts.checked > 0);
        let net = if has_payouts { format!(", for a net of {net}") } else { String::new() };
        lines.push(format!(
            "It played {} under {}, and staked {staked}{}{net}.",
            counted(self.counts.rounds, "round"),
            counted(self.counts.epochs, "seed pair"),
            joined(currency.iter().map(|name| format!(" {name}")), "")
        ));
        // A failure is among the findings.
        if let Some(report) = self.verification.as_ref().filter(|it| it.verdict != Verdict::Fail) {
            lines
                .push(format!("This program then verified them. {}", joined(&report.summary, " ")));
        }
        lines
    }
}
