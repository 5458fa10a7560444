//! One test of a live table: what `probe` reports, and what an audit reads back from its JSON.

use crate::text::abridged;
use crate::verdict::{Severity, Verdict};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct LiveTest {
    pub id: String,
    /// The test's number in the LIQD audit.
    pub tests: [String; 1],
    /// What the table must do.
    pub control: String,
    pub severity: Severity,
    pub verdict: Verdict,
    /// How many tries, rounds, seeds or answers were tested.
    pub checked: u64,
    pub failed: u64,
    /// `checked` in words.
    pub detail: String,
    /// What went wrong, or why the test was not run.
    pub reason: Option<String>,
    #[serde(default)]
    pub exchanges: Vec<ExchangeRow>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ExchangeRow {
    /// The account, and which of the probe's logins sent the request. Never the token.
    pub session: String,
    pub method: String,
    pub params: Value,
    /// Milliseconds since the probe began.
    pub sent_ms: f64,
    pub took_ms: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<Value>,
    /// refused, broke, lacking or unanswered, with the table's own text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// The request and its answer in a few words each.
    pub in_words: Option<[String; 2]>,
}

impl LiveTest {
    pub fn number(&self) -> &str {
        &self.tests[0]
    }

    /// A test that does not apply to the table also has the verdict `Pass`, but with a reason.
    pub fn has_passed(&self) -> bool {
        self.verdict == Verdict::Pass && self.reason.is_none()
    }

    pub fn code(&self) -> &'static str {
        match self.verdict {
            Verdict::Incomplete => "live-test-not-run",
            _ => "live-test-failed",
        }
    }
}

impl ExchangeRow {
    /// The request and its answer. The result of an earlier release has them only as JSON.
    pub fn in_brief(&self) -> [String; 2] {
        self.in_words.clone().unwrap_or_else(|| {
            let answer = self.result.as_ref().map(Value::to_string).or(self.error.clone());
            [format!("{} {}", self.method, self.params), answer.unwrap_or_default()]
                .map(|text| abridged(&text, 200))
        })
    }
}
