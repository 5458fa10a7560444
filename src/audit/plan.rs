//! What a capture must contain. The plan is a separate file, so that a capture cannot vouch for
//! itself.

use super::ClaimedReturn;
use super::remarks::{CauseRemark, Observation, Remarks};
use super::survey::figure_names;
use crate::core::{ClientSeed, Commitment, Nonce, ServerSeed};
use crate::game::Amount;
use crate::profile::{DottedValue, dotted_values, fault_at, texts};
use crate::record::{Text, Whole, misspelt_key};
use crate::text::{Invalid, grouped, position_of, printable, unknown};
use crate::verify::{KnownGap, NoncePlan};
use serde::Deserialize;
use serde::de::{Deserializer, Error, IntoDeserializer};
use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use toml::Spanned;
use toml::de::{DeArray, DeTable, DeValue};

const MOST_COUNT: u64 = 1_000_000_000;

#[derive(Debug, Clone, Default)]
pub struct Plan {
    pub epochs: Option<u64>,
    pub rounds_per_epoch: Option<u64>,
    pub claims: Vec<ClaimedReturn>,
    pub sha256: Vec<Commitment>,
    pub original_sha256: Vec<Commitment>,
    pub profile_sha256: Vec<Commitment>,
    pub about: BTreeMap<&'static str, String>,
    pub is_provisional: bool,
    /// Whether the report shows the steps of the LIQD audit. By default only an audit of LIQD does.
    pub shows_liqd_steps: Option<bool>,
    pub remarks: Remarks,
    pub server_seed: Option<ServerSeed>,
    pub client_seed: Option<ClientSeed>,
    pub real_rounds: Option<u64>,
    pub fair_rounds: Option<u64>,
    pub phases: BTreeMap<String, Phase>,
    pub least: BTreeMap<String, u64>,
    pub gaps: Vec<KnownGap>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "[phases.NAME]")]
pub struct Phase {
    #[serde(deserialize_with = "count::<0, _, _>")]
    pub rounds: Option<u64>,
    #[serde(deserialize_with = "amount")]
    pub stake: Option<Amount>,
    #[serde(deserialize_with = "boolean")]
    pub side_bets: Option<bool>,
    #[serde(deserialize_with = "boolean")]
    pub chosen_client_seeds: bool,
}

/// A plan as its file lays it out.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct PlanFile {
    epochs: Option<PlannedCount>,
    rounds_per_epoch: Option<PlannedCount>,
    claim: Vec<Text<ClaimedReturn>>,
    #[serde(deserialize_with = "hashes")]
    sha256: Vec<Commitment>,
    #[serde(deserialize_with = "hashes")]
    original_sha256: Vec<Commitment>,
    #[serde(deserialize_with = "hashes")]
    profile_sha256: Vec<Commitment>,
    observations: Vec<Observation>,
    findings: BTreeMap<Spanned<String>, CauseRemark>,
    simulation: SimulationTable,
    phases: BTreeMap<String, Phase>,
    least: BTreeMap<Spanned<String>, CountOrZero>,
    gaps: Vec<Spanned<PlannedGap>>,
    operator: Option<String>,
    auditor: Option<String>,
    date: Option<String>,
    id: Option<String>,
    environment: Option<String>,
    build: Option<String>,
    #[serde(deserialize_with = "boolean")]
    provisional: bool,
    #[serde(deserialize_with = "boolean")]
    liqd_steps: Option<bool>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, expecting = "[simulation]")]
struct SimulationTable {
    server_seed: Option<ServerSeed>,
    client_seed: Option<ClientSeed>,
    rounds: Option<PlannedCount>,
    fair_rounds: Option<PlannedCount>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "[[gaps]] with epoch, nonces and reason")]
struct PlannedGap {
    epoch: Whole,
    #[serde(deserialize_with = "nonce_range")]
    nonces: RangeInclusive<Nonce>,
    reason: String,
}

#[derive(Deserialize)]
struct PlannedCount(#[serde(deserialize_with = "count::<1, _, _>")] u64);

#[derive(Deserialize)]
struct CountOrZero(#[serde(deserialize_with = "count::<0, _, _>")] u64);

fn count<'de, const LEAST: u64, D: Deserializer<'de>, T: From<u64>>(
    from: D,
) -> Result<T, D::Error> {
    let Whole(count) = Whole::deserialize(from)?;
    let outside = format!("{count} is outside the limits of {LEAST} to {}", grouped(MOST_COUNT));
    if (LEAST..=MOST_COUNT).contains(&count) {
        Ok(count.into())
    } else {
        Err(Error::custom(outside))
    }
}

fn amount<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Amount>, D::Error> {
    Text::deserialize(from).map(|Text(amount)| Some(amount))
}

fn boolean<'de, D: Deserializer<'de>, T: From<bool>>(from: D) -> Result<T, D::Error> {
    let at = position_of(&String::deserialize(from)?, &["false", "true"]).map_err(Error::custom)?;
    Ok((at == 1).into())
}

fn hashes<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Commitment>, D::Error> {
    Vec::deserialize(from).map_err(|_| Error::custom("a SHA-256 has 64 hex digits"))
}

fn nonce_range<'de, D: Deserializer<'de>>(from: D) -> Result<RangeInclusive<Nonce>, D::Error> {
    let text = String::deserialize(from)?;
    let nonce = |text: &str| text.parse().map(|Whole(nonce)| nonce).map_err(Error::custom);
    let (low, high) = text.split_once('-').unwrap_or((&text, &text));
    let range = Some(nonce(low)?..=nonce(high)?).filter(|range| !range.is_empty());
    range.ok_or_else(|| Error::custom("write the lower nonce first, as in \"7-9\""))
}

impl Plan {
    pub fn parse(text: &str) -> Result<Self, Invalid> {
        let values = dotted_values(text, |_| false)?;
        let fault = |offset: usize, cause: Invalid| {
            let before = values.iter().rfind(|(_, value)| value.span().start <= offset);
            fault_at(text, offset, before.map_or("", |(key, _)| key), cause)
        };
        let mut root = Spanned::new(0..0, with_whole_names(text, &values)?);
        normalize(&[], &mut root);
        let file = PlanFile::deserialize(root.into_deserializer()).map_err(|error| {
            fault(error.span().unwrap_or_default().start, cause(error.message()))
        })?;
        let (mut least, figures) = (BTreeMap::new(), figure_names());
        for (name, CountOrZero(count)) in file.least {
            if !figures.contains(name.get_ref()) {
                let figures: Vec<&str> = figures.iter().map(String::as_str).collect();
                return Err(fault(name.span().start, unknown("figure", name.get_ref(), &figures)));
            }
            least.insert(name.into_inner(), count);
        }
        let mut gaps = Vec::new();
        for gap in file.gaps {
            let offset = gap.span().start;
            add_gap(gap.into_inner(), &mut gaps).map_err(|cause| fault(offset, cause))?;
        }
        let mut on_causes = BTreeMap::new();
        for (id, remark) in file.findings {
            remark.validate().map_err(|cause| fault(id.span().start, cause))?;
            on_causes.insert(id.into_inner(), remark);
        }
        let about = [
            ("operator", file.operator),
            ("auditor", file.auditor),
            ("date", file.date),
            ("id", file.id),
            ("environment", file.environment),
            ("build", file.build),
        ];
        let number = |count: Option<PlannedCount>| count.map(|PlannedCount(number)| number);
        Ok(Self {
            epochs: number(file.epochs),
            rounds_per_epoch: number(file.rounds_per_epoch),
            claims: file.claim.into_iter().map(|Text(claim)| claim).collect(),
            sha256: file.sha256,
            original_sha256: file.original_sha256,
            profile_sha256: file.profile_sha256,
            about: about.into_iter().filter_map(|(key, text)| Some((key, text?))).collect(),
            is_provisional: file.provisional,
            shows_liqd_steps: file.liqd_steps,
            remarks: Remarks { observations: file.observations, on_causes },
            server_seed: file.simulation.server_seed,
            client_seed: file.simulation.client_seed,
            real_rounds: number(file.simulation.rounds),
            fair_rounds: number(file.simulation.fair_rounds),
            phases: file.phases,
            least,
            gaps,
        })
    }

    pub fn nonce_plan(&self) -> NoncePlan {
        NoncePlan { states_ranges: self.rounds_per_epoch.is_some(), known_gaps: self.gaps.clone() }
    }
}

fn add_gap(gap: PlannedGap, gaps: &mut Vec<KnownGap>) -> Result<(), Invalid> {
    let PlannedGap { epoch: Whole(epoch), nonces, reason } = gap;
    let overlaps =
        |gap: &KnownGap| gap.nonces.start() <= nonces.end() && nonces.start() <= gap.nonces.end();
    if gaps.len() == 1000 {
        invalid!("this is over the limit of 1,000 gaps");
    } else if gaps.iter().any(|gap| gap.epoch == epoch && overlaps(gap)) {
        invalid!("this gap overlaps an earlier one; list each nonce once");
    }
    gaps.push(KnownGap { epoch, nonces, reason });
    Ok(())
}

/// Rewords those of serde's messages that do not say how to fix a TOML file.
fn cause(message: &str) -> Invalid {
    match misspelt_key(message) {
        Some(invalid) => invalid,
        None if message.ends_with("expected a map") => Invalid::new("write it as a [section]"),
        None if message.ends_with("expected a sequence") => {
            Invalid::new("put each item under a heading in double brackets, such as [[gaps]]")
        }
        None => Invalid::new(printable(message)),
    }
}

fn is_number(name: &str) -> bool {
    name.parse::<usize>().is_ok()
}

/// Puts the values back into tables, with each name as one key. A name may have dots and no quotes,
/// as in `[findings.payout.tie]`, which TOML reads as one table inside another.
fn with_whole_names<'a>(text: &str, values: &[DottedValue<'a>]) -> Result<DeValue<'a>, Invalid> {
    let mut root = DeValue::Table(DeTable::new());
    for (key, value) in values {
        let fault = |cause| fault_at(text, value.span().start, key, cause);
        let mut path: Vec<&str> = key.splitn(2, '.').collect();
        if let [table @ ("phases" | "findings" | "gaps" | "observations"), rest] = path[..] {
            if table == "findings" && rest.split('.').next().is_some_and(is_number) {
                return Err(fault(
                    "write [findings.ID] with status and note, by the id in the report",
                ));
            }
            let has_no_name = table == "phases" && !texts(value.get_ref()).is_empty();
            if let Some((name, field)) = rest.rsplit_once('.').or(has_no_name.then_some(("", rest)))
            {
                path = vec![table, name, field];
            }
        }
        let mut place = &mut root;
        for name in path {
            let DeValue::Table(table) = place else { return Err(fault("it is given twice")) };
            let empty = Spanned::new(value.span(), DeValue::Table(DeTable::new()));
            let name = Spanned::new(value.span(), name.to_string().into());
            place = table.entry(name).or_insert(empty).get_mut();
        }
        *place = value.get_ref().clone();
    }
    Ok(root)
}

/// Rewrites the value under `path` in the one spelling that `PlanFile` reads. Numbers become text,
/// so that no amount passes through a float.
fn normalize(path: &[&str], value: &mut Spanned<DeValue>) {
    let (span, items) = (value.span(), texts(value.get_ref()));
    let string = |text: String| Spanned::new(span.clone(), DeValue::String(text.into()));
    let is_numbered = |table: &DeTable| table.keys().all(|name| is_number(name.get_ref()));
    *value.get_mut() = match (path, value.get_mut()) {
        ([] | ["simulation" | "phases" | "least" | "findings"] | ["phases", _], _)
            if items.is_empty() =>
        {
            DeValue::Table(DeTable::new())
        }
        (["claim"], DeValue::Table(by_bet)) => {
            let claim = |(bet, rtp): (_, &Spanned<DeValue>)| {
                let text = format!("{bet}={}", texts(rtp.get_ref()).join(" "));
                Spanned::new(rtp.span(), DeValue::String(text.into()))
            };
            DeValue::Array(by_bet.iter().map(claim).collect())
        }
        (["gaps" | "observations"], DeValue::Table(table)) if is_numbered(table) => {
            let mut tables: DeArray = table.values().cloned().collect();
            tables.sort_by_key(|table| table.span().start);
            tables.iter_mut().for_each(|table| normalize(&[path[0], "0"], table));
            DeValue::Array(tables)
        }
        (_, DeValue::Table(table)) if !table.is_empty() => {
            return table
                .iter_mut()
                .for_each(|(name, it)| normalize(&[path, &[name.get_ref()]].concat(), it));
        }
        (["observations"], _) => {
            let key = Spanned::new(span.clone(), "text".into());
            let table = |text| DeValue::Table([(key.clone(), string(text))].into_iter().collect());
            DeValue::Array(
                items.into_iter().map(|text| Spanned::new(span.clone(), table(text))).collect(),
            )
        }
        (["claim" | "sha256" | "original_sha256" | "profile_sha256" | "gaps"], _) => {
            DeValue::Array(items.into_iter().map(string).collect())
        }
        (["observations", _, "text"] | ["findings", _, "reason"], _) => {
            DeValue::String(items.join("\n\n").into())
        }
        _ => DeValue::String(items.join(" ").into()),
    };
}
