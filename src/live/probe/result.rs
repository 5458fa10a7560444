//! From the judged tests and their exchanges to the probe's result.

use super::client::TableClient;
use super::judge::JudgedTest;
use super::log::{Blame, Exchange, TrialOutcome};
use super::run::NotReached;
use crate::audit::{ExchangeRow, LiveTest, Test};
use crate::game::{Fraction, decimal};
use crate::live::figures;
use crate::live::protocol::TableAnswer;
use crate::live::secrets::hide_credentials;
use crate::live::state::{RoundState, net};
use crate::report::{FailedBy, LiveFailure, ProbeFigures, ProbeMoney, Report};
use crate::text::{abridged, joined};
use crate::verdict::Verdict;
use serde_json::Value;
use std::collections::BTreeMap;

const MOST_EXCHANGES: usize = 40;

fn milliseconds(time: std::time::Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

fn brief(text: String) -> String {
    abridged(&text, 200)
}

/// Shortens keys and hashes. Their first characters are enough to tell them apart.
fn param_text((name, value): (&String, &Value)) -> String {
    let is_hash = |text: &str| text.len() >= 32 && text.chars().all(|it| it.is_ascii_hexdigit());
    match value.as_str() {
        Some(key) if name == "key" => format!("key={key:.4}"),
        Some(hash) if is_hash(hash) => format!("{name}={hash:.8}…"),
        _ => format!("{name}={value}"),
    }
}

fn gist(result: &Value) -> String {
    match result.as_object().filter(|fields| !fields.is_empty()) {
        Some(fields) => {
            joined(fields.iter().filter(|(name, _)| *name != "raw").map(param_text), " ")
        }
        None => result.to_string(),
    }
}

fn exchange_row(exchange: &Exchange) -> ExchangeRow {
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
    let asked = joined([method.to_string()].into_iter().chain(params.iter().map(param_text)), " ");
    let answered = match (&result, result.as_ref().map(|result| RoundState::read(method, result))) {
        (_, Some(Ok(state))) => format!(
            "round {}{}: {state}",
            state.id,
            joined(state.nonce.map(|nonce| format!(", nonce {nonce}")), "")
        ),
        (Some(result), _) => gist(result),
        (None, _) => error.clone().unwrap_or_default(),
    };
    ExchangeRow {
        session: exchange.session.clone(),
        method: method.to_string(),
        params: params.clone().into(),
        sent_ms: milliseconds(exchange.sent),
        took_ms: exchange.answer.as_ref().map(|&(_, took)| milliseconds(took)),
        result,
        error,
        in_words: Some([brief(asked), brief(answered)]),
    }
}

fn live_test(judged: JudgedTest, exchanges: &[Exchange]) -> LiveTest {
    let JudgedTest { test, evidence, checked, failed, detail, .. } = judged;
    let (number, severity, control) = test.about();
    let (verdict, reason) = match evidence.outcome {
        TrialOutcome::Passed => (Verdict::Pass, None),
        TrialOutcome::Failed(what) => (Verdict::Fail, Some(what)),
        TrialOutcome::Skipped(why) => (Verdict::Pass, Some(why)),
        TrialOutcome::Unknown(why) => (Verdict::Incomplete, Some(why)),
        TrialOutcome::Missed => (Verdict::Incomplete, Some("no try put it to the test".into())),
    };
    let shown = &evidence.exchanges[evidence.exchanges.len().saturating_sub(MOST_EXCHANGES)..];
    let (id, tests, control) = (test.to_string(), [number.into()], control.into());
    let (checked, failed) = (checked as u64, failed as u64);
    let exchanges = shown.iter().map(|&at| exchange_row(&exchanges[at])).collect();
    LiveTest { id, tests, control, severity, verdict, checked, failed, detail, reason, exchanges }
}

fn failures(judged: &[JudgedTest]) -> Vec<LiveFailure> {
    let has_own_fault =
        |it: &&JudgedTest| it.failures.iter().any(|(_, blame)| matches!(blame, Blame::Own));
    let have_failed: Vec<Test> = judged.iter().filter(has_own_fault).map(|it| it.test).collect();
    let mut failures = Vec::new();
    for JudgedTest { test, failures: own, .. } in judged {
        for (what, blame) in own.iter().cloned() {
            let by = match blame {
                Blame::Own => FailedBy::Fault(test.fault(&have_failed), what),
                Blame::Fault(fault) => FailedBy::Fault(fault, what),
                Blame::Test(other) => FailedBy::SymptomOf(other.fault(&have_failed)),
                Blame::Finding(row, provoked_by) => FailedBy::Finding(row, provoked_by),
            };
            failures.push(LiveFailure { test: *test, by });
        }
    }
    failures
}

pub fn report(
    client: &TableClient,
    judged: Vec<JudgedTest>,
    halt: NotReached,
    date: String,
    verification: Option<Report>,
) -> Report {
    let (table, log) = (&client.live.table, &client.log);
    let rounds = log.rounds.iter().filter_map(|dealt| dealt.state.valid_round());
    let mut counts = BTreeMap::new();
    rounds.clone().for_each(|round| figures::add_round(&mut counts, round, client.live));
    let net =
        rounds.filter_map(|round| net(round, table)).fold(Fraction::ZERO, |sum, net| sum + net);
    let figures = ProbeFigures {
        version: env!("CARGO_PKG_VERSION"),
        date,
        seed: client.seed.clone(),
        requests_overlapped: log.has_overtaking(),
        figures: counts,
        halted: halt.map(|halt| halt.message),
        money: ProbeMoney {
            currency: client.live.hello.currency.clone(),
            budget: decimal(&client.budget),
            staked: decimal(&client.staked),
            net: decimal(&net),
        },
    };
    let failures = failures(&judged);
    let tests = judged.into_iter().map(|test| live_test(test, &log.exchanges)).collect();
    Report::of_probe(table, tests, &failures, figures, verification)
}
