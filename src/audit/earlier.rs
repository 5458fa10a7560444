//! An earlier audit's saved result, as a retest reads it.

use super::{Cause, Observation, Standing};
use crate::core::{ClientSeed, Commitment};
use crate::game::Game;
use crate::profile::Profile;
use crate::record::parse_json;
use crate::text::quoted;
use crate::verdict::Check;
use crate::verify::ResolvedEpoch;
use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::{Map, Value};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Debug, Clone, Deserialize)]
pub struct EarlierAudit {
    profile: Option<String>,
    game: Option<Game>,
    pub about: BTreeMap<String, String>,
    inputs: Vec<EarlierInput>,
    checks: Vec<EarlierCheck>,
    epochs: Vec<EarlierEpoch>,
    pub period: Option<[String; 2]>,
    pub probed: Option<String>,
    causes: Vec<Cause>,
    changes: Option<EarlierChanges>,
    #[serde(default)]
    observations: Vec<Observation>,
    /// Every setting. The result of an earlier release has only the four lists below.
    pub settings: Option<Map<String, Value>>,
    given: Map<String, Value>,
    stated: Map<String, Value>,
    pub declared: Map<String, Value>,
    pub assumed: Map<String, Value>,
}

#[derive(Debug, Clone, Deserialize)]
struct EarlierInput {
    sha256: Option<Commitment>,
}

#[derive(Debug, Clone, Deserialize)]
struct EarlierCheck {
    id: String,
    checked: u64,
}

#[derive(Debug, Clone, Deserialize)]
struct EarlierChanges {
    open: Vec<Cause>,
    #[serde(default)]
    observations: Vec<Observation>,
}

#[derive(Debug, Clone, Deserialize)]
struct EarlierEpoch {
    commitment: Option<Commitment>,
    client_seed: Option<ClientSeed>,
}

impl EarlierAudit {
    pub fn parse(text: &str) -> Result<Self> {
        let mut earlier: Self =
            parse_json(text).context("this is not what `bjverify audit --json` prints")?;
        // The result of an earlier release gives its causes no code and no source.
        for cause in earlier.causes.iter_mut().filter(|cause| cause.code.is_empty()) {
            cause.source = Cause::source_of(&cause.id).unwrap_or_default();
        }
        Ok(earlier)
    }

    /// Another casino's audit would make all of its findings look fixed.
    pub(super) fn check_subject(
        &self,
        epochs: &[ResolvedEpoch],
        operator: Option<&String>,
    ) -> Result<()> {
        if let Some((then, now)) = self.about.get("operator").zip(operator) {
            ensure!(
                then.trim().eq_ignore_ascii_case(now.trim()),
                "--since: the earlier audit is of {}, and this plan's operator is {}",
                quoted(then),
                quoted(now)
            );
        }
        let (Some(profile), Some(game)) = (&self.profile, self.game) else { return Ok(()) };
        let is_built_in = |name: &str| Profile::built_in(name).is_ok();
        let may_be_same = |epoch: &ResolvedEpoch| {
            let own = &epoch.table.profile.name;
            epoch.table.game == game
                && (own == profile || !is_built_in(own) || !is_built_in(profile))
        };
        ensure!(
            epochs.iter().any(may_be_same),
            "--since: the earlier audit is of {} {game}, and these records are not",
            quoted(profile)
        );
        Ok(())
    }

    /// Its own causes, and those of still earlier audits that it did not test again.
    pub fn open_causes(&self) -> impl Iterator<Item = &Cause> {
        let carried = self.changes.iter().flat_map(|changes| &changes.open);
        self.causes.iter().chain(carried.filter(|it| it.decision.standing == Standing::NotRetested))
    }

    /// Its own, and those of still earlier audits that it left unanswered.
    pub fn open_observations(&self) -> impl Iterator<Item = &Observation> {
        let carried = self.changes.iter().flat_map(|changes| &changes.observations);
        self.observations.iter().chain(carried).filter(|it| it.is_open())
    }

    /// How many of these seed pairs have one of its server seeds, under a new client seed.
    pub fn reused_seeds(&self, epochs: &[ResolvedEpoch]) -> u64 {
        let mut earlier: BTreeMap<&Commitment, BTreeSet<&str>> = BTreeMap::new();
        for (commitment, client) in
            self.epochs.iter().filter_map(|it| it.commitment.as_ref().zip(it.client_seed.as_ref()))
        {
            earlier.entry(commitment).or_default().insert(client.text());
        }
        let is_reused = |epoch: &&ResolvedEpoch| {
            let seeds = epoch.commitment().zip(epoch.epoch.header.client_seed());
            seeds.is_some_and(|(commitment, client)| {
                earlier.get(&commitment).is_some_and(|known| !known.contains(client.text()))
            })
        };
        epochs.iter().filter(is_reused).count() as u64
    }

    pub fn times_checked(&self, check: Check) -> u64 {
        self.checks.iter().find(|row| row.id == check.word()).map_or(0, |row| row.checked)
    }

    pub fn has_read(&self, sha256: &Commitment) -> bool {
        self.inputs.iter().any(|input| input.sha256.as_ref() == Some(sha256))
    }

    pub fn setting(&self, key: &str) -> Option<&Value> {
        let by_origin = [&self.given, &self.stated, &self.declared, &self.assumed];
        self.settings.iter().chain(by_origin).find_map(|settings| settings.get(key))
    }
}
