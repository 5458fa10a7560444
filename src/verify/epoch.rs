//! An epoch with its table worked out, and its seed held to its commitment.

use super::{
    Checked, Correction, Exhibit, NoncePlan, Reason, SeedSlip, Whereabouts, Whose, check_commitment,
};
use crate::control::Control;
use crate::core::{Commitment, SeedPair, ServerSeed};
use crate::profile::Origin;
use crate::record::{Epoch, Header, History, Round, Stored};
use crate::table::spellings::respellings;
use crate::table::{Declared, Given, Table};
use anyhow::{Context, Result, bail};
use std::collections::HashMap;
use std::sync::Arc;

#[derive(Debug, Clone, Default)]
pub struct Options {
    pub given: Given,
    pub extent: Extent,
    pub nonce_plan: NoncePlan,
}

/// How much the input is meant to hold.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Extent {
    /// Every round of its epochs.
    #[default]
    Whole,
    /// Some rounds. What it leaves out is listed, and does not count against it.
    Excerpt,
    /// One round, checked on its own.
    Lone,
}

#[derive(Clone)]
pub struct Prepared<'a> {
    pub history: &'a History,
    pub epoch: &'a Epoch,
    pub index: usize,
    /// The record's own number for it, or else its index.
    pub number: u64,
    pub table: Arc<Table>,
    /// Whether the seed is the one that was committed to.
    pub opening: Checked,
    /// `None` if there are none to deal from.
    pub seeds: Option<SeedPair>,
    /// As recorded, or else as the seed gives it.
    pub commitment: Option<Commitment>,
}

impl Prepared<'_> {
    /// The seed as it was meant, where the hash has shown a slip in copying it.
    pub fn server_seed(&self) -> Option<&ServerSeed> {
        match &self.opening {
            Checked::NotChecked(Reason::Miscopied(correction)) => Some(&correction.seed),
            _ => self.epoch.header.server_seed.as_ref(),
        }
    }

    /// What such a seed deals is no evidence against a round.
    pub fn has_wrong_seed(&self) -> bool {
        self.opening.fails()
    }

    /// The profile was a guess, and the commitment shows that it was a wrong one.
    pub fn has_unknown_scheme(&self) -> bool {
        matches!(self.opening, Checked::NotChecked(Reason::OtherEncoding(_)))
    }

    pub fn why_no_shoe(&self) -> Reason {
        if self.has_unknown_scheme() { Reason::UnknownScheme } else { Reason::NoSeed }
    }

    pub fn currency_of(&self, round: &Round) -> Option<String> {
        round.currency.clone().or_else(|| self.epoch.header.currency.clone())
    }

    pub fn at(&self) -> Whereabouts {
        Whereabouts {
            file: self.file(self.epoch.input),
            epoch: Some(self.index),
            ..Whereabouts::default()
        }
    }

    pub fn at_round(&self, stored: &Stored) -> Whereabouts {
        self.at_exhibit(stored, Exhibit { record: (*stored.round).clone(), ..Exhibit::default() })
    }

    pub fn at_exhibit(&self, stored: &Stored, exhibit: Exhibit) -> Whereabouts {
        Whereabouts {
            file: self.file(stored.input as usize),
            line: (stored.line > 0).then_some(stored.line),
            epoch: Some(self.index),
            round: Some(stored.index),
            nonce: stored.round.nonce,
            exhibit: Some(Box::new(exhibit)),
        }
    }

    fn file(&self, input: usize) -> Option<String> {
        self.history.inputs.get(input).map(|input| input.name.clone())
    }
}

/// Epochs that declare the same share one table.
pub fn prepare_all<'a>(history: &'a History, given: &Given) -> Result<Vec<Prepared<'a>>> {
    let mut tables = HashMap::new();
    (0..history.epochs.len())
        .map(|index| prepare_with(history, index, given, &mut tables))
        .collect()
}

pub fn prepare<'a>(history: &'a History, index: usize, given: &Given) -> Result<Prepared<'a>> {
    prepare_with(history, index, given, &mut HashMap::new())
}

fn prepare_with<'a>(
    history: &'a History,
    index: usize,
    given: &Given,
    tables: &mut HashMap<Declared, Arc<Table>>,
) -> Result<Prepared<'a>> {
    let epoch = &history.epochs[index];
    let number = epoch.header.epoch.unwrap_or(index as u64);
    let mut attempt = || {
        let declared = epoch.header.declared();
        let table = match tables.get(&declared) {
            Some(table) => table.clone(),
            None => Arc::new(given.table_for(&declared)?),
        };
        tables.insert(declared, table.clone());
        let opening = open(&table, &epoch.header);
        let mut prepared = Prepared {
            history,
            epoch,
            index,
            number,
            table,
            opening,
            seeds: None,
            commitment: None,
        };
        prepared.seeds = seeds_of(&prepared)?;
        prepared.commitment = commitment_of(&prepared)?;
        Ok(prepared)
    };
    match history.inputs.get(epoch.input) {
        Some(input) => attempt().with_context(|| format!("{}, epoch {number}", input.name)),
        None => attempt(),
    }
}

fn open(table: &Table, header: &Header) -> Checked {
    let Some(seed) = &header.server_seed else { return Reason::NoSeed.into() };
    let Some(commitment) = &header.commitment else { return Reason::NoCommitment.into() };
    let checked = check_commitment(table, Whose::Epoch, seed, commitment);
    if checked.fails()
        && let Some(reason) = excuse_commitment(table, seed, commitment)
    {
        return reason.into();
    }
    checked
}

/// Why a seed that does not hash to its commitment may be no fault of the casino's.
pub fn excuse_commitment(
    table: &Table,
    seed: &ServerSeed,
    commitment: &Commitment,
) -> Option<Reason> {
    let correct = |slip, text: &str, commitment: Commitment| {
        let seed: ServerSeed = text.parse().ok()?;
        let opens_it = table.commitment(&seed).as_ref() == Ok(&commitment);
        opens_it.then(|| Reason::Miscopied(Box::new(Correction { slip, seed, commitment })))
    };
    let without_spaces: String = seed.text().split_whitespace().collect();
    for text in respellings(seed.text()) {
        let is_space = text == seed.text().trim() || text == without_spaces;
        let slip = if is_space { SeedSlip::StraySpace } else { SeedSlip::Spelling };
        if let Some(reason) = correct(slip, &text, commitment.clone()) {
            return Some(reason);
        }
    }
    if let Ok(swapped) = seed.text().parse()
        && let Some(reason) =
            correct(SeedSlip::SwappedWithCommitment, &commitment.to_string(), swapped)
    {
        return Some(reason);
    }
    if table.profile_origin == Origin::Assumed {
        seed.opens(commitment).map(Reason::OtherEncoding)
    } else {
        None
    }
}

fn seeds_of(prepared: &Prepared) -> Result<Option<SeedPair>> {
    let (table, client) = (&prepared.table, &prepared.epoch.header.client_seed);
    match (prepared.server_seed(), client) {
        (Some(_), Some(_)) if prepared.has_unknown_scheme() => Ok(None),
        (Some(server), Some(client)) => Ok(Some(table.seed_pair(server, client)?)),
        (Some(_), None) if !prepared.epoch.rounds.is_empty() => {
            bail!(
                "the client seed is missing; give {}, or add client_seed to the record",
                Control::ClientSeed
            )
        }
        (None, Some(client)) => {
            table.check_client_seed(client)?;
            Ok(None)
        }
        (_, None) => Ok(None),
    }
}

fn commitment_of(prepared: &Prepared) -> Result<Option<Commitment>> {
    if let Checked::NotChecked(Reason::Miscopied(correction)) = &prepared.opening {
        return Ok(Some(correction.commitment.clone()));
    }
    let (table, header) = (&prepared.table, &prepared.epoch.header);
    let hashed = header.server_seed.as_ref().map(|seed| table.commitment(seed)).transpose()?;
    let commitment = header.commitment.clone().or(hashed);
    if let Some(hash) = commitment.as_ref().map(Commitment::hash)
        && hash != table.scheme.hash
    {
        bail!(
            "commitment: it has the length of {}, but the profile commits with {}; check it and {}",
            hash.name(),
            table.scheme.hash.name(),
            Control::Profile
        );
    }
    Ok(commitment)
}
