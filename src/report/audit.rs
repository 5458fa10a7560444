//! What an audit adds to a result.

use super::words::audit as words;
use super::{CheckRow, Report};
use crate::audit::{Audited, SeedOrder, Survey, steps};
use crate::core::Commitment;
use crate::game::Game;
use crate::text::{counted, grouped};
use crate::verify::Verified;
use schemars::JsonSchema;
use serde::Serialize;

const NOT_PROVEN: [&str; 4] = [
    "when each commitment was first shown, and so that it came before the client seed",
    "how the live service behaves: races between requests, retries, sessions, tampered bets, and what a hand in play gives away",
    "that the money reached the player's balance, or that the casino deals everyone as it dealt this capture",
    "that no seed was picked: the screens only catch picking that is large enough for their power",
];

const ORDER_IS_RECORDERS_WORD: &str =
    "that each commitment came before its client seed: that rests on the recorder's word and clock";

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct AuditReport {
    pub version: &'static str,
    /// The command that repeats the audit.
    pub command: String,
    pub inputs: Vec<InputHash>,
    #[serde(flatten)]
    pub measured: Audited,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct InputHash {
    pub file: String,
    pub sha256: Option<Commitment>,
}

/// A result, with the fields that an audit adds.
#[derive(JsonSchema)]
#[schemars(title = "bjverify-result/1, from audit")]
pub struct WholeAudit {
    #[serde(flatten)]
    pub report: Report,
    #[serde(flatten)]
    pub audit: AuditReport,
}

impl Report {
    pub fn with_audit(mut self, verified: &Verified<Survey>, measured: Audited) -> Self {
        let games: Vec<Game> = verified.epochs.iter().map(|epoch| epoch.table.game).collect();
        let row = |check| CheckRow {
            steps: Some(steps::of(check)),
            detail: words::detail(check, &measured, verified),
            ..CheckRow::of(check, &verified.tally)
        };
        self.checks =
            steps::checks(&games).chain(verified.tally.balance_check()).map(row).collect();
        self.not_proven = NOT_PROVEN.to_vec();
        let SeedOrder { commitment_first, not_shown } = measured.seed_order;
        let pairs = counted(self.counts.epochs, "seed pair");
        if commitment_first > 0 {
            self.not_proven[0] = ORDER_IS_RECORDERS_WORD;
            self.summary.push(format!(
                "The recorder saw the commitment before it drew the client seed in {} of {pairs}.",
                grouped(commitment_first)
            ));
        }
        if not_shown > 0 {
            self.summary.push(format!(
                "In {} of {pairs}, the table had the client seed before it showed its commitment, so the house could have picked its seed to suit.",
                grouped(not_shown)
            ));
        }
        if measured.quick {
            self.summary.push("This is a quick audit: the simulations and the screens for picked seeds were left out.".into());
        }
        if !measured.has_plan {
            self.summary.push(
                "No plan was given, so nothing but the records says how much they should hold."
                    .into(),
            );
        }
        let inputs = verified.history.inputs.iter();
        let inputs = inputs
            .map(|input| InputHash { file: input.name.clone(), sha256: input.sha256.clone() })
            .collect();
        self.audit = Some(AuditReport {
            version: env!("CARGO_PKG_VERSION"),
            command: String::new(),
            inputs,
            measured,
        });
        self
    }
}
