//! How a review points to one round.

use super::diary::DiaryLine;
use crate::core::Nonce;
use crate::record::OpaqueJson;
use crate::verify::ResolvedEpoch;
use anyhow::{Context, Result};
use schemars::JsonSchema;
use serde::Serialize;

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct RoundReference {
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
        let ResolvedEpoch { epoch, history, number, .. } = &epochs[line.epoch];
        let entry = epoch.rounds.iter().find(|entry| entry.index == line.index);
        let record = history.round(*entry.context("a round went missing")?)?.round;
        Ok(Self {
            epoch: *number,
            round: line.index,
            nonce: record.nonce,
            bet_number: record.bet_number,
            time: record.time,
        })
    }
}
