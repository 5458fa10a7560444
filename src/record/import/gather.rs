//! Gathers records from any number of inputs into epochs, one for each account, seed pair and game.

use super::pairs::{PairKeys, Pairs, commitments};
use crate::core::Nonce;
use crate::record::history::batch::{Batch, Instructions, Record};
use crate::record::history::content::ContentHash;
use crate::record::history::merged::Mention;
use crate::record::history::store::{STORE_ERROR, SourceFile};
use crate::record::{
    CompactHeader, Epoch, Flat, Header, History, Recent, RoundIndex, TablePreview, UncheckedBet,
    UserSeeds,
};
use crate::settings::SettingOverrides;
use crate::text::Invalid;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::collections::{HashMap, HashSet};
use std::io;
use std::sync::Arc;

#[derive(Default)]
pub struct Reader {
    /// What has been gathered so far, apart from the epochs.
    pub(crate) history: History,
    /// In the order of the input.
    pub(crate) epochs: Vec<Epoch>,
    pub(crate) given: SettingOverrides,
    instructions: Arc<Instructions>,
    pub(crate) hashes_inputs: bool,
    lists: Lists,
    /// The tables of all the sheets read so far.
    pub(crate) previews: Vec<TablePreview>,
    /// How many tables those sheets had.
    pub(crate) tables: u64,
    has_nonces: bool,
    lacks_nonces: bool,
    unchecked_seen: HashSet<[u8; 16]>,
    /// How often the current input has had each unchecked bet with no id.
    alike_in_input: HashMap<[u8; 16], u32>,

    /// By name. Records that name no account have the empty name.
    accounts: FxHashMap<SmallVec<[u8; 24]>, Account>,
    pairs: Pairs,
    /// Maps a pair's first epoch to its epoch of the other card game.
    pub(super) siblings: HashMap<usize, usize>,
    /// Each nonce that another game used, after the index of its epoch.
    pub(super) other_nonces: Vec<(u32, Nonce)>,
    /// The input and the part of the latest record.
    latest: (usize, Option<u64>),
    /// The running number of that file, or of that part of a converted file.
    part: u32,
    /// For each epoch, the latest part to mention it.
    listed_in: Vec<u32>,
    /// The account and the index of each epoch that has rounds in the store's current block.
    unwritten: Vec<(u32, u32)>,
    headers: Recent<Header>,
}

struct Account {
    number: u32,
    /// The epochs of its latest records. Its next row nearly always goes on with one of them.
    latest: [Option<u32>; 2],
}

/// Numbers the lists that rounds come from: a record's `rounds`, or else a whole input.
#[derive(Default)]
struct Lists {
    count: u32,
    /// The number of each list in the current input, keyed by its rounds' `list` field.
    of_input: FxHashMap<Option<u64>, u32>,
}

impl Lists {
    fn number(&mut self, record: &mut Record, names: &[Option<u64>]) {
        let mut of_record = FxHashMap::default();
        let known = if record.has_own_list { &mut of_record } else { &mut self.of_input };
        for run in record.rounds.chunk_by_mut(|one, next| one.list == next.list) {
            let number = *known.entry(names[run[0].list as usize]).or_insert_with(|| {
                self.count += 1;
                self.count
            });
            run.iter_mut().for_each(|entry| entry.list = number);
        }
    }
}

/// A record that cannot be gathered.
pub(crate) struct Refusal {
    pub line: u32,
    pub cause: Invalid,
}

impl Reader {
    pub fn new(supplied: UserSeeds, given: SettingOverrides, hashes_inputs: bool) -> Self {
        let instructions = Instructions {
            additions: supplied.one_round.clone(),
            is_exact: supplied.answers.is_exact,
            columns: supplied.columns.clone(),
        };
        Self {
            instructions: Arc::new(instructions),
            history: History { supplied, casino: given.casino.clone(), ..History::default() },
            given,
            hashes_inputs,
            ..Self::default()
        }
    }

    pub(crate) fn input(&self) -> usize {
        self.history.inputs.len().saturating_sub(1)
    }

    pub(crate) fn start_input(&mut self, name: &str) {
        self.lists.of_input.clear();
        self.alike_in_input.clear();
        self.history.inputs.push(SourceFile { name: name.into(), sha256: None });
    }

    /// An empty batch for the current input.
    pub(crate) fn batch(&self) -> Batch {
        Batch::new(self.instructions.clone(), self.input())
    }

    /// Moves a batch's records into the history. Batches must come in the order of the input.
    pub(crate) fn gather(&mut self, batch: &mut Batch) -> Result<(), Refusal> {
        for bet in batch.unchecked_bets.drain(..) {
            self.add_unchecked(bet);
        }
        let Batch { records, packed, list_names, payouts, sources, line, .. } = batch;
        self.history.sources.add(*sources);
        self.history.payouts = self.history.payouts.max(*payouts);

        let entries = records.iter_mut().flat_map(|record| &mut record.rounds);
        self.history.store.append(packed, entries);
        packed.clear();
        for mut record in records.drain(..) {
            self.lists.number(&mut record, list_names);
            let line = record.line;
            self.add(record).map_err(|cause| Refusal { line, cause })?;
        }
        list_names.clear();
        if self.history.store.is_block_full(self.accounts.len() > 1) {
            let refusal = |error| Refusal {
                line: *line,
                cause: Invalid::new(format!("{STORE_ERROR}: {error}")),
            };
            self.write_block().map_err(refusal)?;
        }
        Ok(())
    }

    pub(super) fn write_block(&mut self) -> io::Result<()> {
        self.unwritten.sort_unstable();
        self.history.store.write_block(|write| {
            self.unwritten
                .drain(..)
                .try_for_each(|(_, at)| write(&mut self.epochs[at as usize].rounds))
        })
    }

    /// Writes the last block, and frees the memory that only gathering needs.
    pub(super) fn stop_gathering(&mut self) -> io::Result<()> {
        self.write_block()?;
        self.history.store.close();
        (self.pairs, self.accounts, self.listed_in, self.unchecked_seen) = Default::default();
        Ok(())
    }

    fn is_chosen(&self, account: Option<&str>) -> bool {
        self.history
            .supplied
            .account
            .as_deref()
            .is_none_or(|chosen| account.map(str::trim) == Some(chosen.trim()))
    }

    /// Downloads overlap, so a bet counts once if it has an id or is in two files. Bets with no id
    /// may be alike within one file.
    pub(crate) fn add_unchecked(&mut self, bet: UncheckedBet) {
        if !self.is_chosen(bet.account.as_deref()) {
            return;
        }
        let mut hash = ContentHash::default();
        if let Some(id) = &bet.id {
            hash.add(&(id, &bet.game, &bet.account));
        } else {
            let mut content = ContentHash::default();
            content.add(&bet);
            let times_seen =
                self.alike_in_input.entry(content.digest().as_chunks().0[0]).or_default();
            *times_seen += 1;
            hash.add(&(&bet, *times_seen));
        }
        if self.unchecked_seen.insert(hash.digest().as_chunks().0[0]) {
            self.history.unchecked_bets.push(&bet);
        }
    }

    /// Gathers one flat record. `line` is its line in a sheet, or else 0.
    pub(crate) fn add_flat(&mut self, flat: Flat, line: usize) -> Result<(), Invalid> {
        let mut batch = self.batch();
        (batch.line, batch.is_from_person) = (line as u32, true);
        flat.add_to(&mut batch)?;
        self.gather(&mut batch).map_err(|refusal| refusal.cause)
    }

    fn add(&mut self, Record { header, rounds, other_nonces, .. }: Record) -> Result<(), Invalid> {
        // A record with no account may still be of the chosen one, as a revealed seed is.
        if let Some(other) = header.account().filter(|&name| !self.is_chosen(Some(name))) {
            let hashes = commitments(&header.whole(), &self.given);
            self.history
                .seeds_of_others
                .extend(hashes.into_iter().map(|hash| (hash, other.into())));
            return Ok(());
        }
        self.require_nonces(&header.rest, &rounds)?;
        self.follow_parts(&header.rest);
        let at = self.epoch_for(&header)?;
        if std::mem::replace(&mut self.listed_in[at], self.part) != self.part {
            self.history.mentions.push(Mention { part: self.part, epoch: at as u32 });
        }
        self.other_nonces.extend(other_nonces.into_iter().map(|nonce| (at as u32, nonce)));
        let input = self.input() as u32;
        let epoch = &mut self.epochs[at];
        if !rounds.is_empty()
            && epoch.rounds.last().is_none_or(|last| self.history.store.is_written(last))
        {
            self.unwritten.push((epoch.account, at as u32));
        }
        epoch.add_rounds(&rounds, input);
        Ok(())
    }

    /// The index of the epoch that a record with this header belongs to.
    fn epoch_for(&mut self, header: &CompactHeader) -> Result<usize, Invalid> {
        let name = header.account().unwrap_or_default().as_bytes();
        let (number, latest) = match self.accounts.get(name) {
            Some(account) => (account.number, account.latest),
            None => (self.accounts.len() as u32, [None; 2]),
        };
        let mut recent = latest.into_iter().flatten().map(|at| at as usize);
        if let Some(at) = recent.find(|&at| header.repeats(&self.epochs[at].header)) {
            return Ok(at);
        }
        let mut header = header.whole();
        self.history.supplied.fill(&mut header, &self.given)?;
        let keys = PairKeys::of(&header, number, &self.given);
        let first = self.pairs.find(&keys, &header, &self.epochs);
        let at = self.merge_into_pair(first, header, number);
        self.pairs.insert(keys, first.unwrap_or(at));
        self.accounts.insert(name.into(), Account { number, latest: [Some(at as u32), latest[0]] });
        Ok(at)
    }

    /// Refuses a mixture of rounds with and without nonces, since a round without one could not be
    /// told from a missing round. If no round has one, play and payouts can still be checked.
    fn require_nonces(&mut self, header: &Header, rounds: &[RoundIndex]) -> Result<(), Invalid> {
        if self.history.supplied.one_round.is_some()
            || self.history.supplied.keeps_rounds_without_nonce
        {
            return Ok(());
        }
        self.has_nonces |= rounds.iter().any(|entry| entry.has_nonce());
        let lacking = rounds.iter().position(|entry| !entry.has_nonce());
        if lacking.is_some() && self.given.unchecked_table(&header.declared())?.scheme.has_nonce() {
            self.lacks_nonces = true;
        }
        if !(self.has_nonces && self.lacks_nonces) {
            return Ok(());
        }
        // Reset, so that a sheet reports this fault once and not on every later row.
        self.lacks_nonces = false;
        let which = match lacking {
            Some(at) if rounds.len() > 1 => format!("rounds[{at}]: this hand"),
            Some(_) => "this hand".into(),
            None => "an earlier hand".into(),
        };
        invalid!(
            "{which} has no nonce, though others do; add it, or check that hand alone to search for its nonce"
        )
    }

    fn follow_parts(&mut self, header: &Header) {
        let now = (self.input(), header.part);
        let is_new = std::mem::replace(&mut self.latest, now) != now;
        self.part += u32::from(is_new && !self.epochs.is_empty());
    }

    /// Merges a header into the epoch of its seed pair and game, or a new one. Returns its index.
    fn merge_into_pair(
        &mut self,
        first_of_pair: Option<usize>,
        mut header: Header,
        account: u32,
    ) -> usize {
        let input = self.input() as u32;
        let sibling = first_of_pair.and_then(|first| self.siblings.get(&first).copied());
        for at in [first_of_pair, sibling].into_iter().flatten() {
            if self.epochs[at].is_of_game(header.game) {
                self.epochs[at].merge(header, input);
                return at;
            }
        }
        if let Some(first) = first_of_pair {
            self.siblings.insert(first, self.epochs.len());
        }
        self.epochs.push(Epoch::new(
            CompactHeader::take(&mut header, &mut self.headers),
            input,
            account,
        ));
        self.listed_in.push(u32::MAX);
        self.epochs.len() - 1
    }
}
