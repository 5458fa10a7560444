//! Gathers records from any number of inputs into epochs, one for each seed pair and game.

use crate::core::{Encoding, Hash, Nonce};
use crate::record::history::batch::{Batch, BatchHeader, Instructions, Record};
use crate::record::history::content::ContentHash;
use crate::record::history::merged::Mention;
use crate::record::history::store::{STORE_ERROR, SourceFile};
use crate::record::{
    Epoch, Flat, Header, History, RoundIndex, TablePreview, UncheckedBet, UserSeeds,
};
use crate::settings::SettingOverrides;
use crate::text::Invalid;
use anyhow::{Context, Result};
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

/// Identifies a seed pair: the first half of a SHA-256.
type PairKey = [u8; 16];

#[derive(Default)]
pub struct Reader {
    /// What has been gathered so far.
    pub(crate) history: History,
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
    alike_in_input: HashMap<UncheckedBet, u64>,

    /// The first epoch of each seed pair.
    pairs: HashMap<PairKey, u32>,
    /// Maps a pair's first epoch to its epoch of the other card game.
    siblings: HashMap<usize, usize>,

    /// The input and the part of the latest record.
    latest: (usize, Option<u64>),
    latest_epoch: usize,
}

/// Numbers the lists that rounds come from: a record's `rounds`, or else a whole input.
#[derive(Default)]
struct Lists {
    count: u32,
    /// The number of each list in the current input, keyed by its rounds' `list` field.
    of_input: HashMap<Option<u64>, u32>,
}

impl Lists {
    fn number(&mut self, record: &mut Record, names: &[Option<u64>]) {
        let mut of_record = HashMap::new();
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
        if let Err(error) = self.history.store.append(packed, entries) {
            let cause = Invalid::new(format!("{STORE_ERROR}: {error}"));
            return Err(Refusal { line: *line, cause });
        }
        packed.clear();
        for mut record in records.drain(..) {
            self.lists.number(&mut record, list_names);
            let Record { header, rounds, line, .. } = record;
            match header {
                BatchHeader::AsBefore(range) => {
                    self.history.epochs[self.latest_epoch].add_rounds(range, &rounds)
                }
                BatchHeader::Own(header) => {
                    self.add(*header, &rounds).map_err(|cause| Refusal { line, cause })?
                }
            }
        }
        list_names.clear();
        Ok(())
    }

    /// Downloads overlap, so a bet counts once if it has an id or is in two files. Bets with no id
    /// may be alike within one file.
    pub(crate) fn add_unchecked(&mut self, bet: UncheckedBet) {
        let mut hash = ContentHash::default();
        if let Some(id) = &bet.id {
            hash.add(&(id, &bet.game));
        } else {
            let times_seen = self.alike_in_input.entry(bet.clone()).or_default();
            *times_seen += 1;
            hash.add(&(&bet, *times_seen));
        }
        if self.unchecked_seen.insert(hash.digest().as_chunks().0[0]) {
            self.history.unchecked_bets.push(bet);
        }
    }

    /// Gathers one flat record. `line` is its line in a sheet, or else 0.
    pub(crate) fn add_flat(&mut self, flat: Flat, line: usize) -> Result<(), Invalid> {
        let mut batch = self.batch();
        (batch.line, batch.is_from_person) = (line as u32, true);
        flat.add_to(&mut batch)?;
        self.gather(&mut batch).map_err(|refusal| refusal.cause)
    }

    fn add(&mut self, mut header: Header, rounds: &[RoundIndex]) -> Result<(), Invalid> {
        self.require_nonces(&header, rounds)?;
        header.other_nonces.take_if(|nonces| nonces.is_empty());
        header.unread_nonces.take_if(|nonces| nonces.is_empty());
        self.history.supplied.fill(&mut header, &self.given)?;
        let keys = self.pair_keys(&header);
        let part = self.part_of(&header);
        let first = keys.iter().find_map(|key| self.pairs.get(key)).map(|&first| first as usize);
        let at = self.add_to_epoch(first, header, rounds);
        if self.history.epochs[at].listed_in.replace(part as u32) != Some(part as u32) {
            self.history.mentions.push(Mention { part, epoch: at });
        }
        for key in keys {
            self.pairs.entry(key).or_insert(first.unwrap_or(at) as u32);
        }
        self.latest_epoch = at;
        Ok(())
    }

    /// Refuses a mixture of rounds with and without nonces, since a round without one could not be
    /// told from a missing round. If no round has one, play and payouts can still be checked.
    fn require_nonces(&mut self, header: &Header, rounds: &[RoundIndex]) -> Result<(), Invalid> {
        if self.history.supplied.one_round.is_some()
            || self.history.supplied.keeps_rounds_without_nonce
        {
            return Ok(());
        }
        self.has_nonces |= rounds.iter().any(|entry| entry.has_nonce);
        let lacking = rounds.iter().position(|entry| !entry.has_nonce);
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

    /// The running number of this record's file, or of its part of a converted file.
    fn part_of(&mut self, header: &Header) -> usize {
        let now = (self.input(), header.part);
        let is_new = std::mem::replace(&mut self.latest, now) != now;
        self.history.mentions.last().map_or(0, |latest| latest.part + usize::from(is_new))
    }

    /// Merges a record into the epoch of its seed pair and game, or a new one. Returns its index.
    fn add_to_epoch(
        &mut self,
        first_of_pair: Option<usize>,
        header: Header,
        rounds: &[RoundIndex],
    ) -> usize {
        let input = self.input();
        let sibling = first_of_pair.and_then(|first| self.siblings.get(&first).copied());
        for at in [first_of_pair, sibling].into_iter().flatten() {
            let games = self.history.epochs[at].header.rest.game.zip(header.game);
            if games.is_none_or(|(one, other)| one == other) {
                self.history.epochs[at].merge(header, rounds, input);
                return at;
            }
        }
        if let Some(first) = first_of_pair {
            self.siblings.insert(first, self.history.epochs.len());
        }
        self.history.epochs.push(Epoch::new(header, rounds, input, self.history.epochs.last()));
        self.history.epochs.len() - 1
    }

    /// Lookup keys, chosen so that a record with only the seed matches one with only the
    /// commitment.
    fn pair_keys(&self, header: &Header) -> Vec<PairKey> {
        let client = header.client_seed.as_ref().map(|seed| seed.text()).unwrap_or_default();
        let key = |kind: &str, bytes: &[u8]| -> PairKey {
            let mut hash = ContentHash::default();
            // Other inputs make another shoe, as another client seed does.
            hash.add(&(kind, bytes, &header.inputs, client));
            hash.digest().as_chunks().0[0]
        };
        let mut keys = Vec::new();
        match (&header.commitment, &header.server_seed) {
            (Some(commitment), _) => keys.push(key("hash", commitment.bytes())),
            (None, Some(seed)) => {
                let ways = match self.given.committed(header.profile.as_deref()) {
                    Some(stated) => vec![stated],
                    None => vec![(Hash::Sha256, Encoding::Text), (Hash::Sha256, Encoding::Hex)],
                };
                let hashes =
                    ways.into_iter().flat_map(|(hash, encoding)| seed.commitment(hash, encoding));
                let own_form = self.given.own_commitment(header).and_then(|commit| commit(seed));
                keys.extend(hashes.chain(own_form).map(|made| key("hash", made.bytes())));
            }
            (None, None) => keys.push(key("none", &[])),
        }
        if let Some(seed) = &header.server_seed {
            keys.push(key("seed", seed.text().as_bytes()));
        }
        keys
    }

    pub fn finish(self) -> Result<History> {
        self.refuse_unused_renamings()?;
        drop(self.pairs);
        let mut history = self.history;
        history.store.flush().context(STORE_ERROR)?;
        let mut epochs = std::mem::take(&mut history.epochs);
        for epoch in &mut epochs {
            epoch.sort();
            let count = epoch.rounds.len();
            history.drop_repeats(&mut epoch.rounds)?;
            history.repeats_merged += (count - epoch.rounds.len()) as u64;
            history.repeats_merged += history.drop_finished(epoch)?;
            history.round_count += epoch.rounds.len();
        }
        for (one, other) in self.siblings {
            epochs[one].sibling_nonces = used_nonces(&epochs[other]);
            epochs[other].sibling_nonces = used_nonces(&epochs[one]);
        }
        history.epochs = epochs;
        drop_non_card_epochs(&mut history);
        give_commitment(&mut history);
        Ok(history)
    }
}

fn used_nonces(epoch: &Epoch) -> Box<[Nonce]> {
    let header = &epoch.header.rest;
    let listed = header.other_nonces().iter().chain(header.unread_nonces()).copied();
    epoch.rounds.iter().map(|entry| entry.nonce).chain(listed).collect()
}

/// Drops the seed pairs that were used only for other games, if their records claim nothing else.
fn drop_non_card_epochs(history: &mut History) {
    let epochs = &mut history.epochs;
    let has_place_in_chain = |Epoch { header, .. }: &Epoch| {
        header.next_commitment.is_some() || header.epoch.is_some() || header.rest.previous.is_some()
    };
    if epochs.iter().any(has_place_in_chain) {
        return;
    }
    let is_kept = |epoch: &Epoch| !epoch.has_no_card_game() || has_claims(epoch, &history.supplied);
    let kept: Vec<usize> = (0..epochs.len()).filter(|&at| is_kept(&epochs[at])).collect();
    history.mentions.retain_mut(|mention| {
        kept.binary_search(&mention.epoch).map(|index| mention.epoch = index).is_ok()
    });
    epochs.retain(is_kept);
}

fn has_claims(epoch: &Epoch, supplied: &UserSeeds) -> bool {
    let header = &epoch.header;
    // A supplied seed was matched by its hash, so that much is checked already.
    let has_own_seed = header.server_seed.as_ref().is_some_and(|seed| {
        !supplied.has(seed)
            || header.commitment.as_ref().is_some_and(|hash| seed.opens(hash).is_none())
    });
    let has_range = header.rest.first_nonce.is_some()
        || header.rest.last_nonce.is_some()
        || header.rest.announced.is_some();
    has_own_seed
        || has_range
        || !epoch.conflicting_headers.is_empty()
        || !header.rest.declared().settings.is_empty()
}

/// Gives the user's commitment to the only epoch, or to the epochs whose seed matches it.
fn give_commitment(history: &mut History) {
    let Some(given) = &history.supplied.commitment else { return };
    let is_alone = history.epochs.len() == 1;
    for Epoch { header, .. } in &mut history.epochs {
        let opens_it = header.server_seed.as_ref().is_some_and(|seed| seed.opens(given).is_some());
        if header.commitment.is_none() && (is_alone || opens_it) {
            header.commitment = Some(given.clone());
        }
    }
}
