//! Everything that was read, grouped into epochs.

pub mod answers;
pub mod batch;
pub mod compact_header;
pub mod content;
pub mod direction;
pub mod largest;
pub mod left_out;
pub mod merged;
pub mod packed_list;
pub mod readings;
pub mod recent;
pub mod repeats;
pub mod round_index;
mod same_round;
pub mod store;
pub mod user_seeds;

use crate::core::Commitment;
use crate::record::{PackedList, UncheckedBet};
use crate::settings::Table;
use anyhow::{Context, Result};
use batch::{PayoutsGiven, Sources};
use largest::{Largest, LargestByCurrency, currency_key};
use left_out::LeftOut;
use merged::{Epoch, Mention};
use readings::{Reading, TableId};
use round_index::RoundIndex;
use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, OnceLock};
use store::{STORE_ERROR, SourceFile, Store, Stored};
use user_seeds::UserSeeds;

#[derive(Default)]
pub struct History {
    /// Account by account. A result shares them, since it lists every one.
    pub epochs: Arc<Vec<Epoch>>,
    /// Account by account, in the order in which they were read.
    pub mentions: Vec<Mention>,
    pub inputs: Vec<SourceFile>,
    pub unread_files: Vec<String>,
    pub left_out: Vec<LeftOut>,
    pub sources: Sources,
    /// The tables whose money fits only another reading than their headings suggest. Their rounds
    /// are read that way, and the result asks whether that is right.
    pub readings: BTreeMap<TableId, Reading>,
    /// Whether some notes had no nonces, and were given those that their cards match.
    pub has_found_nonces: bool,
    pub supplied: UserSeeds,
    pub round_count: usize,
    pub payouts: PayoutsGiven,
    pub unchecked_bets: PackedList<UncheckedBet>,
    /// The casino that the user names, or that a sheet does if no profile is built in for it.
    pub casino: Option<String>,
    /// The number of rounds that were dropped as duplicates.
    pub repeats_merged: u64,
    /// If the user chose one account, each commitment of the others, with an account that has it.
    pub seeds_of_others: HashMap<Commitment, String>,
    pub(crate) store: Store,
    pub(crate) largest: OnceLock<LargestByCurrency>,
}

impl History {
    /// The epochs of each account.
    pub fn accounts(&self) -> impl Iterator<Item = &[Epoch]> {
        self.epochs.chunk_by(|one, next| one.account == next.account)
    }

    pub fn has_several_accounts(&self) -> bool {
        self.epochs.first().map(|it| it.account) != self.epochs.last().map(|it| it.account)
    }

    /// Reads the rounds back a few at a time, so that they need not all fit in memory.
    pub fn rounds(&self, entries: &[RoundIndex]) -> impl Iterator<Item = Result<Stored>> {
        self.store.rounds(entries).map(|stored| {
            let mut stored = stored.context(STORE_ERROR)?;
            if let Some(&reading) = self.readings.get(&stored.table()) {
                stored.read_as(reading);
            }
            Ok(stored)
        })
    }

    pub fn round(&self, entry: RoundIndex) -> Result<Stored> {
        self.rounds(&[entry]).next().context("a round went missing")?
    }

    /// Few histories have a capped round, so the rounds are read only on the first call.
    pub fn largest(&self, currency: Option<&str>, table: &Table) -> Largest {
        let all = self.largest.get_or_init(|| {
            let mut all = LargestByCurrency::new();
            for epoch in self.epochs.iter() {
                // Read errors can be ignored here, because the main check stops on the same error.
                for stored in self.rounds(&epoch.rounds).flatten() {
                    let name =
                        stored.round.currency.as_ref().or(epoch.header.rest.currency.as_ref());
                    let largest = all.entry(name.map(|name| currency_key(name))).or_default();
                    largest.add(&stored.round, table);
                }
            }
            all
        });
        all.get(&currency.map(currency_key)).cloned().unwrap_or_default()
    }
}
