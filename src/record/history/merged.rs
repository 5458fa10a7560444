//! An epoch: all the records of one seed pair and game, merged.

use super::round_index::Mark;
use crate::core::{Encoding, Nonce};
use crate::game::Game;
use crate::record::{CompactHeader, Header, RecordedGap, RoundIndex, limits};
use smallvec::SmallVec;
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

/// The first mention of an epoch in a file, or in one part of a converted file.
#[derive(Debug, Clone, Copy)]
pub struct Mention {
    pub part: u32,
    pub epoch: u32,
}

#[derive(Debug, Clone)]
pub struct Epoch {
    pub header: CompactHeader,
    /// Sorted by nonce, and within a nonce in the order read.
    pub rounds: SmallVec<[RoundIndex; 1]>,
    /// The first input with rounds of this epoch, or else the first that mentions it.
    pub input: u32,
    /// The same for all epochs of one account. Accounts are counted in the order of the input.
    pub account: u32,
    rare: Option<Box<Rare>>,
}

/// What few epochs have, boxed so that the others take less memory.
#[derive(Debug, Clone, Default)]
struct Rare {
    conflicting_headers: Vec<(Header, Vec<&'static str>)>,
    sibling_nonces: Box<[Nonce]>,
}

impl Epoch {
    pub(crate) fn new(header: CompactHeader, input: u32, account: u32) -> Self {
        Self { header, rounds: SmallVec::new(), input, account, rare: None }
    }

    /// Records of the same seed pair that say something else, each with the fields in question.
    pub fn conflicting_headers(&self) -> &[(Header, Vec<&'static str>)] {
        self.rare.as_ref().map_or(&[], |rare| &rare.conflicting_headers)
    }

    /// The nonces at which the same seed pair dealt the other card game.
    pub fn sibling_nonces(&self) -> &[Nonce] {
        self.rare.as_ref().map_or(&[], |rare| &rare.sibling_nonces)
    }

    pub(crate) fn take_nonces_of_sibling(&mut self, nonces: Box<[Nonce]>) {
        self.rare.get_or_insert_default().sibling_nonces = nonces;
    }

    /// Merges in the header of another record of the same seed pair and game.
    pub(crate) fn merge(&mut self, header: Header, input: u32) {
        if !self.has_card_rounds() && header.unread_nonces.is_some() {
            self.input = input;
        }
        // Taken out first, so that a long list of nonces is not copied for each record.
        let unread = self
            .header
            .rest
            .unread_nonces
            .is_some()
            .then(|| Arc::make_mut(&mut self.header.rest).unread_nonces.take())
            .flatten();
        let mut mine = Header { unread_nonces: unread, ..self.header.whole() };
        let theirs = merge_nonces(&mut mine, header);
        self.merge_header(&mut mine, theirs);
        let unread = mine.unread_nonces.take();
        self.header.edit(|header| *header = mine);
        if unread.is_some() {
            Arc::make_mut(&mut self.header.rest).unread_nonces = unread;
        }
    }

    pub(crate) fn add_rounds(&mut self, rounds: &[RoundIndex], input: u32) {
        if !self.has_card_rounds() && !rounds.is_empty() {
            self.input = input;
        }
        // A list that doubled would leave up to half of a log's memory unused.
        if self.rounds.capacity() < self.rounds.len() + rounds.len() {
            let spare = if self.rounds.is_empty() { 0 } else { 4 + self.rounds.len() / 4 };
            self.rounds.reserve_exact(rounds.len().max(spare));
        }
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
        if !differing.is_empty() && !self.conflicting_headers().iter().any(is_alike) {
            self.rare.get_or_insert_default().conflicting_headers.push((theirs, differing));
        }
    }

    /// Sorts the rounds and settles the range of nonces. Called after the last record is merged.
    pub(crate) fn sort(&mut self) {
        let rest = &self.header.rest;
        // A record that states no range still covers the nonces of its rounds.
        let unstated = |mark| self.rounds.iter().filter(move |it| !it.is(mark)).map(|it| it.nonce);
        let first = rest
            .first_nonce
            .filter(|&first| unstated(Mark::FirstIsStated).all(|nonce| first <= nonce));
        let last = rest.last_nonce.map(|last| unstated(Mark::LastIsStated).fold(last, Nonce::max));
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
        let records = self.rounds.iter().filter(|entry| entry.is(Mark::StartsRecord));
        if self.rounds.iter().all(|entry| entry.position().is_some()) && records.count() > 1 {
            self.rounds.sort_unstable_by_key(|entry| (entry.nonce, entry.position(), entry.index));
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
        self.conflicting_headers().iter().any(|(_, fields)| fields.contains(&field))
    }

    /// Whether a record of this game can belong here. A record need not name its game.
    pub(crate) fn is_of_game(&self, game: Option<Game>) -> bool {
        self.header.rest.game.zip(game).is_none_or(|(own, other)| own == other)
    }

    pub fn lacks_nonces(&self) -> bool {
        self.rounds.iter().any(|entry| !entry.has_nonce())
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
