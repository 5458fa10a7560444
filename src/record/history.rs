//! Gathers records from any number of inputs into epochs, one for each seed pair and game.

use super::store::{Packer, Store};
use super::supplied::possible_commitments;
use super::{Entry, Header, Round, Stored, Supplied};
use crate::core::{Commitment, Encoding, Hash, Nonce};
use crate::game::Game;
use crate::text::Invalid;
use anyhow::{Context, Result};
use sha2::{Digest, Sha256};
use std::collections::{HashMap, HashSet};

/// The fields on which records of one seed pair must agree.
pub const BINDING: [&str; 9] = [
    "profile",
    "decks",
    "server_seed",
    "commitment",
    "next_commitment",
    "rules",
    "paytable",
    "epoch",
    "previous",
];
/// Those on which they may differ, though an audit then cannot tell which round has which.
const LABELS: [&str; 2] = ["phase", "currency"];
const STORE_TROUBLE: &str =
    "cannot use a temporary file for the rounds; set TMPDIR to a folder with free space";

#[derive(Debug, Clone)]
pub struct Input {
    pub name: String,
    /// Of the bytes as they are on disk, if the reader was asked for it.
    pub sha256: Option<Commitment>,
}

#[derive(Debug, Clone, Default)]
pub struct Epoch {
    pub header: Header,
    /// Records of the same seed pair that say something else, each with the fields in question.
    pub dissent: Vec<(Header, Vec<&'static str>)>,
    /// By nonce, and within a nonce in the order dealt.
    pub rounds: Vec<Entry>,
    /// The nonces at which the same seed pair dealt the other card game.
    pub sibling_nonces: Vec<Nonce>,
    /// The input that first named it.
    pub input: usize,
    /// Whether its rounds come from several inputs, which have no order among them.
    pub spans_inputs: bool,
    /// The lowest nonce of its records that state no `first_nonce`.
    lowest_unstated: Option<Nonce>,
    highest_nonce: Option<Nonce>,
    /// The latest file or part to have named it.
    listed_in: Option<usize>,
    is_merged: bool,
}

impl Epoch {
    fn merge(&mut self, mut other: Self) {
        let (mine, theirs) = (&mut self.header, &mut other.header);
        // A record that states no range still vouches for the nonces that it holds.
        let is_stated = mine.last_nonce.or(theirs.last_nonce).is_some();
        let last = mine
            .last_nonce
            .or(self.highest_nonce)
            .max(theirs.last_nonce.take().or(other.highest_nonce));
        mine.last_nonce = last.filter(|_| is_stated);
        mine.first_nonce = mine.first_nonce.into_iter().chain(theirs.first_nonce.take()).min();
        self.lowest_unstated = self.lowest_unstated.into_iter().chain(other.lowest_unstated).min();
        mine.claimed_rtp = mine.claimed_rtp.take().max(theirs.claimed_rtp.take());
        if let Some((mine, theirs)) = mine.announced.as_mut().zip(theirs.announced.as_ref()) {
            (mine.epochs, mine.rounds) =
                (mine.epochs.max(theirs.epochs), mine.rounds.max(theirs.rounds));
        }
        let prices = mine
            .paytable
            .as_mut()
            .zip(theirs.paytable.as_mut())
            .map(|(one, other)| (&mut one.0, &mut other.0));
        mine.rules
            .as_mut()
            .zip(theirs.rules.as_mut())
            .into_iter()
            .chain(prices)
            .for_each(|(one, other)| one.share(other));
        for (mine, theirs) in [
            (&mut mine.other_nonces, &mut theirs.other_nonces),
            (&mut mine.unread_nonces, &mut theirs.unread_nonces),
        ] {
            if let Some(nonces) = theirs.take() {
                mine.get_or_insert_default().extend(nonces);
            }
        }
        let mut differing = mine.fill_from(theirs);
        differing.retain(|field| BINDING.contains(field) || LABELS.contains(field));
        // One record of each kind is enough. Only the profile can say whether a seed in another case is the same.
        let bytes = |header: &Header| header.server_seed.as_ref()?.bytes(Encoding::Hex).ok();
        let is_respelt = |other: &Header| bytes(other).is_some() && bytes(other) == bytes(mine);
        let is_alike = |(known, fields): &(Header, Vec<&str>)| {
            *fields == differing && is_respelt(known) == is_respelt(theirs)
        };
        if !differing.is_empty() && !self.dissent.iter().any(is_alike) {
            self.dissent.push((other.header, differing));
        }
        self.highest_nonce = self.highest_nonce.max(other.highest_nonce);
        self.is_merged |= !self.rounds.is_empty() && !other.rounds.is_empty();
        self.spans_inputs |= self.input != other.input;
        self.rounds.append(&mut other.rounds);
    }

    pub fn has_records_that_differ_on(&self, field: &str) -> bool {
        self.dissent.iter().any(|(_, fields)| fields.contains(&field))
    }

    /// Whether the seed pair served only games that are not ours.
    pub fn has_no_card_game(&self) -> bool {
        self.rounds.is_empty()
            && self.header.unread_nonces.is_none()
            && self.header.other_nonces.is_some()
    }
}

/// The first mention of an epoch in a file, or in one part of a converted file.
#[derive(Debug, Clone, Copy)]
pub struct Mention {
    pub part: usize,
    pub epoch: usize,
}

pub struct History {
    pub epochs: Vec<Epoch>,
    /// In the order read.
    pub mentions: Vec<Mention>,
    pub inputs: Vec<Input>,
    pub supplied: Supplied,
    pub round_count: usize,
    /// Bets that are no card game of the casino's own, and rounds that were listed twice.
    pub other_bets: u64,
    pub repeats_merged: u64,
    store: Store,
}

impl History {
    pub fn load(&self, entries: &[Entry]) -> Result<Vec<Stored>> {
        self.store.load(entries).context(STORE_TROUBLE)
    }

    /// The rounds one by one, of which only a few are unpacked at a time.
    pub fn rounds(&self, entries: &[Entry]) -> impl Iterator<Item = Result<Stored>> {
        entries.chunks(64).flat_map(|entries| match self.load(entries) {
            Ok(rounds) => rounds.into_iter().map(Ok).collect(),
            Err(error) => vec![Err(error)],
        })
    }

    /// Drops each round that has the same id and content as an earlier one.
    fn merge_repeats(&self, entries: &[Entry]) -> Result<Vec<Entry>> {
        let mut kept = Vec::with_capacity(entries.len());
        for same_nonce in entries.chunk_by(|one, next| one.nonce == next.nonce) {
            if same_nonce.iter().filter(|entry| entry.has_id).count() < 2 {
                kept.extend(same_nonce);
                continue;
            }
            let mut seen = HashSet::new();
            for (entry, stored) in same_nonce.iter().zip(self.rounds(same_nonce)) {
                let content = borsh::to_vec(&Round { note: None, extra: None, ..stored?.round })?;
                if !entry.has_id || seen.insert(Sha256::digest(content)) {
                    kept.push(*entry);
                }
            }
        }
        Ok(kept)
    }
}

#[derive(Default)]
pub struct Reader {
    pub(super) supplied: Supplied,
    pub(super) inputs: Vec<Input>,
    pub(super) hashes_inputs: bool,
    pub(super) other_bets: u64,
    packer: Packer,
    epochs: Vec<Epoch>,
    /// The first epoch of each seed pair.
    pairs: HashMap<[u8; 32], usize>,
    /// From that epoch to the one of the other game.
    siblings: HashMap<usize, usize>,
    mentions: Vec<Mention>,
    /// The input and the part of the latest record.
    latest: (usize, Option<u64>),
}

impl Reader {
    pub fn new(supplied: Supplied, hashes_inputs: bool) -> Self {
        Self { supplied, hashes_inputs, ..Self::default() }
    }

    /// Stores a round for a later [`add`](Self::add).
    pub fn put(&mut self, round: &Round, line: usize) -> Result<Entry, Invalid> {
        let filled =
            self.supplied.one_round.as_ref().map(|flags| fill_round(round, flags)).transpose()?;
        let round = filled.as_ref().unwrap_or(round);
        if round.nonce.is_none() && filled.is_none() && !self.supplied.keeps_rounds_without_nonce {
            invalid!(
                "the round has no nonce; add it, or check this round alone with `bjverify round`, which searches for it"
            );
        }
        let input = self.inputs.len().saturating_sub(1) as u32;
        self.packer
            .put(round, input, line as u32)
            .or_else(|error| invalid!("{STORE_TROUBLE}: {error}"))
    }

    pub fn add(&mut self, mut header: Header, mut rounds: Vec<Entry>) -> Result<(), Invalid> {
        for game in rounds.iter().filter_map(|entry| entry.game) {
            let declared = *header.game.get_or_insert(game);
            if game != declared {
                invalid!(
                    "a round has the fields or bets of {game}, but the game is {declared}; give each game a record of its own"
                );
            }
        }
        self.supplied.fill(&mut header);
        rounds.shrink_to_fit();
        let keys = pair_keys(&header);
        let (nonces, input) =
            (rounds.iter().map(|entry| entry.nonce), self.inputs.len().saturating_sub(1));
        let is_new_part = std::mem::replace(&mut self.latest, (input, header.part)) != self.latest;
        let part = self.mentions.last().map_or(0, |latest| latest.part + usize::from(is_new_part));
        let epoch = Epoch {
            lowest_unstated: nonces.clone().min().filter(|_| header.first_nonce.is_none()),
            highest_nonce: nonces.max(),
            header,
            rounds,
            input,
            ..Epoch::default()
        };

        let first = keys.iter().find_map(|key| self.pairs.get(key).copied());
        let same_game = |&at: &usize| {
            self.epochs[at]
                .header
                .game
                .zip(epoch.header.game)
                .is_none_or(|(one, other)| one == other)
        };
        let known = first
            .into_iter()
            .chain(first.and_then(|first| self.siblings.get(&first).copied()))
            .find(same_game);
        let at = known.unwrap_or(self.epochs.len());
        match known {
            Some(at) => self.epochs[at].merge(epoch),
            None => {
                self.siblings.extend(first.map(|first| (first, self.epochs.len())));
                self.epochs.push(epoch);
            }
        }
        if self.epochs[at].listed_in.replace(part) != Some(part) {
            self.mentions.push(Mention { part, epoch: at });
        }
        for key in keys {
            self.pairs.entry(key).or_insert(first.unwrap_or(self.epochs.len() - 1));
        }
        Ok(())
    }

    pub fn finish(self) -> Result<History> {
        let Self { supplied, inputs, other_bets, packer, mut epochs, siblings, mentions, .. } =
            self;
        let store = packer.finish().context(STORE_TROUBLE)?;
        let mut history = History {
            epochs: Vec::new(),
            mentions,
            inputs,
            supplied,
            round_count: 0,
            other_bets,
            repeats_merged: 0,
            store,
        };
        for epoch in &mut epochs {
            epoch
                .header
                .first_nonce
                .take_if(|first| epoch.lowest_unstated.is_some_and(|lowest| lowest < *first));
            epoch.rounds.iter_mut().zip(0..).for_each(|(entry, index)| entry.index = index);
            // Separate records may come in any order. The rounds of one record must already be in theirs.
            let by_position =
                epoch.is_merged && epoch.rounds.iter().all(|entry| entry.position.is_some());
            epoch.rounds.sort_unstable_by_key(|entry| {
                (entry.nonce, entry.position.filter(|_| by_position), entry.index)
            });
            if epoch.rounds.windows(2).any(|pair| pair[0].nonce == pair[1].nonce && pair[0].has_id)
            {
                let kept = history.merge_repeats(&epoch.rounds)?;
                history.repeats_merged += (epoch.rounds.len() - kept.len()) as u64;
                epoch.rounds = kept;
            }
            for nonces in [&mut epoch.header.other_nonces, &mut epoch.header.unread_nonces]
                .into_iter()
                .flatten()
            {
                nonces.sort_unstable();
                nonces.dedup();
            }
        }
        for (one, other) in
            siblings.into_iter().flat_map(|(one, other)| [(one, other), (other, one)])
        {
            let listed = [&epochs[other].header.other_nonces, &epochs[other].header.unread_nonces]
                .into_iter()
                .flatten()
                .flatten();
            let mut nonces: Vec<Nonce> = epochs[other]
                .rounds
                .iter()
                .map(|entry| entry.nonce)
                .chain(listed.copied())
                .collect();
            nonces.sort_unstable();
            epochs[one].sibling_nonces = nonces;
        }
        let is_kept =
            |epoch: &Epoch| !epoch.has_no_card_game() || epoch.header.next_commitment.is_some();
        let kept: Vec<usize> = (0..epochs.len()).filter(|&at| is_kept(&epochs[at])).collect();
        history.mentions.retain_mut(|mention| {
            kept.binary_search(&mention.epoch).map(|at| mention.epoch = at).is_ok()
        });
        epochs.retain(is_kept);
        if let Some(given) = &history.supplied.commitment {
            let is_alone = epochs.len() == 1;
            for Epoch { header, .. } in
                epochs.iter_mut().filter(|epoch| epoch.header.commitment.is_none())
            {
                if is_alone
                    || header.server_seed.as_ref().is_some_and(|seed| seed.opens(given).is_some())
                {
                    header.commitment = Some(given.clone());
                }
            }
        }
        Ok(History {
            round_count: epochs.iter().map(|epoch| epoch.rounds.len()).sum(),
            epochs,
            ..history
        })
    }
}

fn fill_round(round: &Round, flags: &Round) -> Result<Round, Invalid> {
    let mut round = round.clone();
    match round.fill_from(flags).first() {
        Some(field) => invalid!(
            "the record and a flag disagree on {field}; drop the flag, correct the record, or use `bjverify epoch` for a file of many rounds"
        ),
        None => super::Fields::validate(&round).map(|()| round),
    }
}

/// Keys under which a record with only the seed meets one with only the commitment.
fn pair_keys(header: &Header) -> Vec<[u8; 32]> {
    let mut commitments: Vec<Commitment> = header.commitment.iter().cloned().collect();
    commitments.extend(
        header.server_seed.iter().flat_map(|seed| possible_commitments(seed, &[Hash::Sha256])),
    );
    let client = header.client_seed.as_ref().map(|seed| seed.text()).unwrap_or_default();
    let key = |commitment: &[u8]| {
        Sha256::new().chain_update(commitment).chain_update(client).finalize().into()
    };
    let keys: Vec<[u8; 32]> =
        commitments.iter().map(|commitment| key(commitment.bytes())).collect();
    if keys.is_empty() { vec![key(&[])] } else { keys }
}

impl Header {
    pub(super) fn of_game(profile: &str, game: Game) -> Self {
        Self { profile: Some(profile.into()), game: Some(game), ..Self::default() }
    }
}
