//! How a review points to one round.

use super::diary::DiaryLine;
use crate::core::Nonce;
use crate::record::{OpaqueJson, Round};
use crate::verify::ResolvedEpoch;
use anyhow::{Context, Result};
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct RoundReference {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub account: Option<String>,
    pub epoch: u64,
    /// The round's place in its epoch, from 0.
    pub round: u32,
    pub nonce: Option<Nonce>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bet_number: Option<OpaqueJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<OpaqueJson>,
}

impl RoundReference {
    pub(super) fn of(line: &DiaryLine, epochs: &[ResolvedEpoch]) -> Result<Self> {
        let record = line.record(epochs)?;
        Ok(Self {
            epoch: epochs[line.epoch as usize].number(),
            account: epochs[line.epoch as usize].account().map(String::from),
            round: line.index,
            nonce: record.nonce,
            bet_number: record.bet_number,
            time: record.time,
        })
    }
}

impl DiaryLine {
    pub(super) fn record(&self, epochs: &[ResolvedEpoch]) -> Result<Box<Round>> {
        let epoch = &epochs[self.epoch as usize];
        let entry = epoch.epoch.rounds.iter().find(|entry| entry.index == self.index);
        Ok(epoch.history.round(*entry.context("a round went missing")?)?.round)
    }
}
