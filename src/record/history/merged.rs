//! An epoch: all the records of one seed pair and game, merged.

use crate::core::{Encoding, Nonce};
use crate::record::{CompactHeader, Header, RecordedGap, RoundIndex, limits};
use std::ops::RangeInclusive;
use std::sync::Arc;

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
/// The fields on which they may differ, though an audit then cannot tell which round has which.
const LABELS: [&str; 2] = ["phase", "currency"];

/// A record's `first_nonce` and `last_nonce`.
pub(crate) type StatedRange = (Option<Nonce>, Option<Nonce>);

/// The first mention of an epoch in a file, or in one part of a converted file.
#[derive(Debug, Clone, Copy)]
pub struct Mention {
    pub part: usize,
    pub epoch: usize,
}

#[derive(Debug, Clone)]
pub struct Epoch {
    pub header: CompactHeader,
    /// Records of the same seed pair that say something else, each with the fields in question.
    pub conflicting_headers: Vec<(Header, Vec<&'static str>)>,
    /// Sorted by nonce, and within a nonce in the order read.
    pub rounds: Vec<RoundIndex>,
    /// The nonces at which the same seed pair dealt the other card game.
    pub sibling_nonces: Box<[Nonce]>,
    /// The first input with rounds of this epoch, or else the first that mentions it.
    pub input: usize,
    /// The latest file, or part of a converted file, to mention this epoch.
    pub(crate) listed_in: Option<u32>,
    /// A record that states no range still covers the nonces of its rounds. These are the lowest
    /// nonce in records with no `first_nonce`, and the highest in records with no `last_nonce`.
    lowest_unstated: Nonce,
    highest_unstated: Nonce,
    has_several_records: bool,
}

impl Epoch {
    pub(crate) fn new(
        header: Header,
        rounds: &[RoundIndex],
        input: usize,
        neighbour: Option<&Self>,
    ) -> Self {
        let range = (header.first_nonce, header.last_nonce);
        let mut epoch = Self {
            header: CompactHeader::new(header, neighbour.map(|epoch| &epoch.header)),
            conflicting_headers: Vec::new(),
            rounds: Vec::with_capacity(rounds.len()),
            sibling_nonces: Box::default(),
            input,
            listed_in: None,
            lowest_unstated: Nonce::MAX,
            highest_unstated: 0,
            has_several_records: false,
        };
        epoch.add_rounds(range, rounds);
        epoch
    }

    /// Merges in another record of the same seed pair and game.
    pub(crate) fn merge(&mut self, header: Header, rounds: &[RoundIndex], input: usize) {
        if !self.has_card_rounds() && (!rounds.is_empty() || header.unread_nonces.is_some()) {
            self.input = input;
        }
        self.add_rounds((header.first_nonce, header.last_nonce), rounds);
        let mut mine = std::mem::take(&mut self.header).into_whole();
        let theirs = merge_nonces(&mut mine, header);
        self.merge_header(&mut mine, theirs);
        self.header = CompactHeader::new(mine, None);
    }

    /// Adds the rounds of one record, given the range of nonces that the record states.
    pub(crate) fn add_rounds(&mut self, (first, last): StatedRange, rounds: &[RoundIndex]) {
        for entry in rounds {
            if first.is_none() {
                self.lowest_unstated = self.lowest_unstated.min(entry.nonce);
            }
            if last.is_none() {
                self.highest_unstated = self.highest_unstated.max(entry.nonce);
            }
        }
        self.has_several_records |= !self.rounds.is_empty() && !rounds.is_empty();
        self.rounds.extend_from_slice(rounds);
    }

    fn merge_header(&mut self, mine: &mut Header, mut theirs: Header) {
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
        // Keep one example of each kind of conflict. A seed that differs only in the case of its
        // hex digits is a kind of its own, since only the profile can say whether it is the same
        // seed.
        let bytes = |header: &Header| header.server_seed.as_ref()?.bytes(Encoding::Hex).ok();
        let is_respelt = |other: &Header| bytes(other).is_some() && bytes(other) == bytes(mine);
        let is_alike = |(known, fields): &(Header, Vec<&str>)| {
            *fields == differing && is_respelt(known) == is_respelt(&theirs)
        };
        if !differing.is_empty() && !self.conflicting_headers.iter().any(is_alike) {
            self.conflicting_headers.push((theirs, differing));
        }
    }

    /// Sorts the rounds and settles the range of nonces. Called after the last record is merged.
    pub(crate) fn sort(&mut self) {
        let rest = &self.header.rest;
        let first = rest.first_nonce.filter(|&first| first <= self.lowest_unstated);
        let last = rest.last_nonce.map(|last| last.max(self.highest_unstated));
        let has_lists =
            rest.other_nonces.is_some() || rest.unread_nonces.is_some() || rest.gaps.is_some();
        if has_lists || (first, last) != (rest.first_nonce, rest.last_nonce) {
            let rest = Arc::make_mut(&mut self.header.rest);
            (rest.first_nonce, rest.last_nonce) = (first, last);
            sort_lists(rest);
        }
        for (entry, index) in self.rounds.iter_mut().zip(0..) {
            entry.index = index;
        }
        // Separate records that all give positions state one order, however they are listed.
        if self.has_several_records && self.rounds.iter().all(|entry| entry.position.is_some()) {
            self.rounds.sort_unstable_by_key(|entry| (entry.nonce, entry.position, entry.index));
            for entry in &mut self.rounds {
                entry.list = 0;
            }
        } else {
            self.rounds.sort_unstable_by_key(|entry| (entry.nonce, entry.index));
        }
    }

    /// The recorded gap that includes this nonce, if any.
    pub fn gap_at(&self, nonce: Nonce) -> Option<&RecordedGap> {
        let gaps = self.header.rest.gaps();
        let begun = &gaps[..gaps.partition_point(|gap| gap.first_nonce <= nonce)];
        begun.last().filter(|gap| nonce <= gap.last_nonce)
    }

    /// How many of these nonces have no round, at a table that deals one round from each.
    pub fn lacks_among(&self, nonces: &RangeInclusive<Nonce>) -> u64 {
        let before = self.rounds.partition_point(|entry| entry.nonce < *nonces.start());
        let present = self.rounds[before..].partition_point(|entry| entry.nonce <= *nonces.end());
        (nonces.end() - nonces.start()).saturating_add(1).saturating_sub(present as u64)
    }

    pub fn has_records_that_differ_on(&self, field: &str) -> bool {
        self.conflicting_headers.iter().any(|(_, fields)| fields.contains(&field))
    }

    pub fn lacks_nonces(&self) -> bool {
        self.rounds.iter().any(|entry| !entry.has_nonce)
    }

    fn has_card_rounds(&self) -> bool {
        !self.rounds.is_empty() || self.header.rest.unread_nonces.is_some()
    }

    /// Whether the seed pair was used only for games other than blackjack and baccarat.
    pub fn has_no_card_game(&self) -> bool {
        !self.has_card_rounds() && self.header.rest.other_nonces.is_some()
    }

    /// The rounds of each nonce.
    pub fn shoes(&self) -> impl Iterator<Item = &[RoundIndex]> + Clone {
        self.rounds.chunk_by(|one, next| one.nonce == next.nonce)
    }
}

/// Moves the nonces, gaps and doubts of `theirs` into `mine`, and returns the rest of `theirs`.
fn merge_nonces(mine: &mut Header, mut theirs: Header) -> Header {
    mine.first_nonce = mine.first_nonce.into_iter().chain(theirs.first_nonce.take()).min();
    mine.last_nonce = mine.last_nonce.max(theirs.last_nonce.take());
    append(&mut mine.other_nonces, theirs.other_nonces.take());
    append(&mut mine.unread_nonces, theirs.unread_nonces.take());
    append(&mut mine.unfinished, theirs.unfinished.take());
    append(&mut mine.gaps, theirs.gaps.take());
    for doubt in theirs.doubts.take().into_iter().flatten() {
        let doubts = mine.doubts.get_or_insert_default();
        if !doubts.contains(&doubt) && doubts.len() < limits::GAPS {
            doubts.push(doubt);
        }
    }
    theirs
}

fn append<T>(list: &mut Option<Vec<T>>, more: Option<Vec<T>>) {
    if let Some(more) = more {
        list.get_or_insert_default().extend(more);
    }
}

fn sort_lists(header: &mut Header) {
    for nonces in [&mut header.other_nonces, &mut header.unread_nonces].into_iter().flatten() {
        nonces.sort_unstable();
        nonces.dedup();
    }
    if let Some(gaps) = &mut header.gaps {
        gaps.sort_by_key(|gap| (gap.first_nonce, gap.last_nonce));
        gaps.dedup_by_key(|gap| gap.nonces());
    }
}
