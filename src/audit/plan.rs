//! What a capture must hold, written apart from it so that a file cannot vouch for itself.

use super::ClaimedReturn;
use super::remarks::Remarks;
use super::survey::figure_names;
use crate::core::{ClientSeed, Commitment, ServerSeed};
use crate::game::Amount;
use crate::profile::{TomlEntry, toml_entries};
use crate::record::Whole;
use crate::text::{Invalid, grouped, position_of, unknown};
use crate::verify::{KnownGap, NoncePlan};
use std::collections::BTreeMap;

const MOST_COUNT: u64 = 1_000_000_000;
const ABOUT: [&str; 3] = ["operator", "auditor", "date"];

#[derive(Debug, Clone, Default)]
pub struct Plan {
    pub epochs: Option<u64>,
    pub rounds_per_epoch: Option<u64>,
    pub claims: Vec<ClaimedReturn>,
    pub sha256: Vec<Commitment>,
    pub original_sha256: Vec<Commitment>,
    pub profile_sha256: Vec<Commitment>,
    pub about: BTreeMap<&'static str, String>,
    pub remarks: Remarks,
    pub server_seed: Option<ServerSeed>,
    pub client_seed: Option<ClientSeed>,
    pub real_rounds: Option<u64>,
    pub fair_rounds: Option<u64>,
    pub phases: BTreeMap<String, Phase>,
    pub least: BTreeMap<String, u64>,
    pub gaps: Vec<KnownGap>,
}

#[derive(Debug, Clone, Default)]
pub struct Phase {
    pub rounds: Option<u64>,
    pub stake: Option<Amount>,
    pub side_bets: Option<bool>,
    pub chosen_client_seeds: bool,
}

fn count(text: &str, least: u64) -> Result<u64, Invalid> {
    match text.parse()? {
        Whole(count) if (least..=MOST_COUNT).contains(&count) => Ok(count),
        Whole(count) => {
            invalid!("{count} is outside the limits of {least} to {}", grouped(MOST_COUNT))
        }
    }
}

impl Plan {
    pub fn parse(text: &str) -> Result<Self, Invalid> {
        let (mut plan, entries) = (Self::default(), toml_entries(text)?);
        for entry in &entries {
            plan.read(entry).map_err(|cause| entry.fault(cause))?;
        }
        let of_gap = |at: usize, field: &str| {
            entries.iter().find(|entry| entry.key == format!("gaps.{at}.{field}"))
        };
        for (at, first) in (0..).map_while(|at| {
            Some((at, entries.iter().find(|entry| entry.key.starts_with(&format!("gaps.{at}")))?))
        }) {
            let (Some(epoch), Some(nonces), Some(reason)) =
                (of_gap(at, "epoch"), of_gap(at, "nonces"), of_gap(at, "reason"))
            else {
                return Err(first.fault("a gap needs epoch, nonces and reason"));
            };
            if at == 1000 {
                return Err(first.fault("this is over the limit of 1,000 gaps"));
            }
            let number = |entry: &TomlEntry, text: &str| {
                text.parse().map(|Whole(number)| number).map_err(|cause| entry.fault(cause))
            };
            let range = nonces.value();
            let (low, high) = range.split_once('-').unwrap_or((&range, &range));
            let range = Some(number(nonces, low)?..=number(nonces, high)?)
                .filter(|range| !range.is_empty());
            let nonces =
                range.ok_or_else(|| nonces.fault("write the lower nonce first, as in \"7-9\""))?;
            let epoch = number(epoch, &epoch.value())?;
            let overlaps = |gap: &KnownGap| {
                gap.nonces.start() <= nonces.end() && nonces.start() <= gap.nonces.end()
            };
            if plan.gaps.iter().any(|gap| gap.epoch == epoch && overlaps(gap)) {
                return Err(first.fault("this gap overlaps an earlier one; list each nonce once"));
            }
            plan.gaps.push(KnownGap { epoch, nonces, reason: reason.value() });
        }
        Ok(plan)
    }

    fn read(&mut self, entry: &TomlEntry) -> Result<(), Invalid> {
        let value = entry.value();
        let hashes = || {
            entry
                .values
                .iter()
                .map(|hash| hash.parse().or_else(|_| invalid!("a SHA-256 has 64 hex digits")))
                .collect::<Result<_, _>>()
        };
        let truth = || position_of(&value, &["false", "true"]).map(|at| at == 1);
        match entry.key.split('.').collect::<Vec<_>>()[..] {
            ["epochs"] => self.epochs = Some(count(&value, 1)?),
            ["rounds_per_epoch"] => self.rounds_per_epoch = Some(count(&value, 1)?),
            ["claim"] => {
                self.claims = entry.values.iter().map(|it| it.parse()).collect::<Result<_, _>>()?
            }
            ["claim", name] => self.claims.push(format!("{name}={value}").parse()?),
            ["profile_sha256"] => self.profile_sha256 = hashes()?,
            ["observations", ref rest @ ..] => self.remarks.read_observation(rest, entry)?,
            ["findings", ref rest @ ..] => self.remarks.read_standing(rest, entry)?,
            ["sha256"] => self.sha256 = hashes()?,
            ["original_sha256"] => self.original_sha256 = hashes()?,
            [key] if ABOUT.contains(&key) => {
                drop(self.about.insert(ABOUT[position_of(key, &ABOUT)?], value))
            }
            ["simulation" | "phases" | "least" | "gaps"] if entry.values.is_empty() => {}
            ["simulation", "server_seed"] => self.server_seed = Some(value.parse()?),
            ["simulation", "client_seed"] => self.client_seed = Some(value.parse()?),
            ["simulation", "rounds"] => self.real_rounds = Some(count(&value, 1)?),
            ["simulation", "fair_rounds"] => self.fair_rounds = Some(count(&value, 1)?),
            ["simulation", key, ..] => {
                return Err(unknown(
                    "key",
                    key,
                    &["server_seed", "client_seed", "rounds", "fair_rounds"],
                ));
            }
            ["phases", name] if entry.values.is_empty() => {
                self.phases.entry(name.into()).or_default();
            }
            ["phases", ref name @ .., key] => {
                let phase = self.phases.entry(name.join(".")).or_default();
                match key {
                    "rounds" => phase.rounds = Some(count(&value, 0)?),
                    "stake" => phase.stake = Some(value.parse()?),
                    "side_bets" => phase.side_bets = Some(truth()?),
                    "chosen_client_seeds" => phase.chosen_client_seeds = truth()?,
                    _ => {
                        return Err(unknown(
                            "key",
                            key,
                            &["rounds", "stake", "side_bets", "chosen_client_seeds"],
                        ));
                    }
                }
            }
            ["least", ref name @ ..] => {
                let (name, names) = (name.join("."), figure_names());
                if !names.contains(&name) {
                    return Err(unknown(
                        "figure",
                        &name,
                        &names.iter().map(String::as_str).collect::<Vec<_>>(),
                    ));
                }
                self.least.insert(name, count(&value, 0)?);
            }
            ["gaps", at, "epoch" | "nonces" | "reason"] if at.parse::<usize>().is_ok() => {}
            ["gaps", ..] => invalid!("write each gap as [[gaps]] with epoch, nonces and reason"),
            _ => {
                let keys = [
                    "epochs",
                    "rounds_per_epoch",
                    "claim",
                    "sha256",
                    "original_sha256",
                    "profile_sha256",
                    "observations",
                    "findings",
                    "simulation",
                    "phases",
                    "least",
                    "gaps",
                ];
                return Err(unknown(
                    "key",
                    entry.key.split('.').next().unwrap_or_default(),
                    &[&keys[..], &ABOUT].concat(),
                ));
            }
        }
        Ok(())
    }

    pub fn nonce_plan(&self) -> NoncePlan {
        NoncePlan { states_ranges: self.rounds_per_epoch.is_some(), known_gaps: self.gaps.clone() }
    }
}
