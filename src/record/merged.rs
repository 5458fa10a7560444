//! All that the records of one seed pair and game say, put together.

use super::{Entry, Header, RecordedGap};
use crate::core::{Encoding, Nonce};
use std::ops::RangeInclusive;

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

#[derive(Debug, Clone, Default)]
pub struct Epoch {
    pub header: Header,
    /// Records of the same seed pair that say something else, each with the fields in question.
    pub dissent: Vec<(Header, Vec<&'static str>)>,
    /// By nonce, and within a nonce as listed.
    pub rounds: Vec<Entry>,
    /// The nonces at which the same seed pair dealt the other card game.
    pub sibling_nonces: Vec<Nonce>,
    /// The first input that has rounds of it, or else the first that names it.
    pub input: usize,
    /// The latest file or part to have named it.
    pub(super) listed_in: Option<usize>,
    /// The lowest nonce of its records that state no `first_nonce`.
    lowest_unstated: Option<Nonce>,
    highest_nonce: Option<Nonce>,
    records_with_rounds: u32,
}

impl Epoch {
    pub(super) fn new(mut header: Header, mut rounds: Vec<Entry>, input: usize) -> Self {
        rounds.shrink_to_fit();
        header.other_nonces.take_if(|nonces| nonces.is_empty());
        header.unread_nonces.take_if(|nonces| nonces.is_empty());
        let nonces = rounds.iter().map(|entry| entry.nonce);
        Self {
            lowest_unstated: if header.first_nonce.is_none() { nonces.clone().min() } else { None },
            highest_nonce: nonces.max(),
            records_with_rounds: u32::from(!rounds.is_empty()),
            header,
            rounds,
            input,
            ..Self::default()
        }
    }

    pub(super) fn merge(&mut self, mut other: Self) {
        if !self.has_card_rounds() && other.has_card_rounds() {
            self.input = other.input;
        }
        self.merge_nonces(&mut other);
        self.records_with_rounds += other.records_with_rounds;
        self.rounds.append(&mut other.rounds);
        self.merge_header(other.header);
    }

    fn merge_nonces(&mut self, other: &mut Self) {
        let (mine, theirs) = (&mut self.header, &mut other.header);
        if mine.last_nonce.or(theirs.last_nonce).is_some() {
            // A record that states no range still vouches for the nonces that it holds.
            let their_last = theirs.last_nonce.take().or(other.highest_nonce);
            mine.last_nonce = mine.last_nonce.or(self.highest_nonce).max(their_last);
        }
        mine.first_nonce = mine.first_nonce.into_iter().chain(theirs.first_nonce.take()).min();
        self.lowest_unstated = self.lowest_unstated.into_iter().chain(other.lowest_unstated).min();
        self.highest_nonce = self.highest_nonce.max(other.highest_nonce);
        if let Some(nonces) = theirs.other_nonces.take() {
            mine.other_nonces.get_or_insert_default().extend(nonces);
        }
        if let Some(gaps) = theirs.gaps.take() {
            mine.gaps.get_or_insert_default().extend(gaps);
        }
        if let Some(nonces) = theirs.unread_nonces.take() {
            mine.unread_nonces.get_or_insert_default().extend(nonces);
        }
    }

    fn merge_header(&mut self, mut theirs: Header) {
        let mine = &mut self.header;
        if theirs.sole_use_of_wallet == Some(false) {
            mine.sole_use_of_wallet = Some(false);
        }
        mine.claimed_rtp = mine.claimed_rtp.take().max(theirs.claimed_rtp.take());
        if let (Some(mine), Some(theirs)) = (&mut mine.announced, &theirs.announced) {
            mine.epochs = mine.epochs.max(theirs.epochs);
            mine.rounds = mine.rounds.max(theirs.rounds);
        }
        if let (Some(mine), Some(theirs)) = (&mut mine.rules, &mut theirs.rules) {
            mine.share(theirs);
        }
        if let (Some(mine), Some(theirs)) = (&mut mine.paytable, &mut theirs.paytable) {
            mine.0.share(&mut theirs.0);
        }
        // A profile's name is read in either case.
        if let (Some(mine), Some(theirs)) = (&mine.profile, &mut theirs.profile)
            && mine.eq_ignore_ascii_case(theirs)
        {
            theirs.clone_from(mine);
        }
        let mut differing = mine.fill_from(&theirs);
        differing.retain(|field| BINDING.contains(field) || LABELS.contains(field));
        // One record of each kind is enough. Only the profile can say whether a seed in another
        // case is the same.
        let bytes = |header: &Header| header.server_seed.as_ref()?.bytes(Encoding::Hex).ok();
        let is_respelt = |other: &Header| bytes(other).is_some() && bytes(other) == bytes(mine);
        let is_alike = |(known, fields): &(Header, Vec<&str>)| {
            *fields == differing && is_respelt(known) == is_respelt(&theirs)
        };
        if !differing.is_empty() && !self.dissent.iter().any(is_alike) {
            self.dissent.push((theirs, differing));
        }
    }

    /// Sorts by what the records state, once all of them are in.
    pub(super) fn sort(&mut self) {
        self.header
            .first_nonce
            .take_if(|first| self.lowest_unstated.is_some_and(|lowest| lowest < *first));
        for nonces in
            [&mut self.header.other_nonces, &mut self.header.unread_nonces].into_iter().flatten()
        {
            nonces.sort_unstable();
            nonces.dedup();
        }
        if let Some(gaps) = &mut self.header.gaps {
            gaps.sort_by_key(|gap| (gap.first_nonce, gap.last_nonce));
            gaps.dedup_by_key(|gap| gap.nonces());
        }
        for (entry, index) in self.rounds.iter_mut().zip(0..) {
            entry.index = index;
        }
        // Separate records that all give positions state one order, however they are listed.
        if self.records_with_rounds > 1 && self.rounds.iter().all(|entry| entry.position.is_some())
        {
            self.rounds.sort_unstable_by_key(|entry| (entry.nonce, entry.position, entry.index));
            for entry in &mut self.rounds {
                entry.list = 0;
            }
        } else {
            self.rounds.sort_unstable_by_key(|entry| (entry.nonce, entry.index));
        }
    }

    /// A recorded gap that has this nonce.
    pub fn gap_at(&self, nonce: Nonce) -> Option<&RecordedGap> {
        let gaps = self.header.gaps();
        let begun = &gaps[..gaps.partition_point(|gap| gap.first_nonce <= nonce)];
        begun.last().filter(|gap| nonce <= gap.last_nonce)
    }

    /// How many of these nonces have no round, at a table that deals one round from each.
    pub fn lacks_among(&self, nonces: &RangeInclusive<Nonce>) -> u64 {
        let before = self.rounds.partition_point(|entry| entry.nonce < *nonces.start());
        let held = self.rounds[before..].partition_point(|entry| entry.nonce <= *nonces.end());
        (nonces.end() - nonces.start()).saturating_add(1).saturating_sub(held as u64)
    }

    pub fn has_records_that_differ_on(&self, field: &str) -> bool {
        self.dissent.iter().any(|(_, fields)| fields.contains(&field))
    }

    pub fn lacks_nonces(&self) -> bool {
        self.rounds.iter().any(|entry| !entry.has_nonce)
    }

    fn has_card_rounds(&self) -> bool {
        !self.rounds.is_empty() || self.header.unread_nonces.is_some()
    }

    /// Whether the seed pair served only games that are not ours.
    pub fn has_no_card_game(&self) -> bool {
        !self.has_card_rounds() && self.header.other_nonces.is_some()
    }

    /// The rounds of each nonce.
    pub fn shoes(&self) -> impl Iterator<Item = &[Entry]> + Clone {
        self.rounds.chunk_by(|one, next| one.nonce == next.nonce)
    }
}
