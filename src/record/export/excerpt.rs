//! One round cut out of a history, with what a stranger needs to check it and nothing else.

use crate::core::Nonce;
use crate::fix::UserOption;
use crate::record::Noted;
use crate::record::{
    BoxRecord, CompactHeader, Header, History, OpaqueJson, Round, RoundCopy, RoundIndex,
    RoundRequest,
};
use crate::text::{counted, joined};
use anyhow::{Result, bail};

/// How the user identifies a round. Every field that is given must match.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Wanted {
    pub nonce: Option<Nonce>,
    /// The round's place among its seed pair's rounds, as findings count it.
    pub round: Option<u64>,
    /// The round's id or bet number.
    pub id: Option<String>,
}

impl Wanted {
    fn fits_place(&self, entry: &RoundIndex) -> bool {
        self.nonce.is_none_or(|nonce| entry.has_nonce() && entry.nonce == nonce)
            && self.round.is_none_or(|round| u64::from(entry.index) == round)
    }

    fn fits_id(&self, round: &Round) -> bool {
        let Some(wanted) = &self.id else { return true };
        // A site may show `house:1234567` as `1,234,567`.
        let is_meant = |id: &OpaqueJson| {
            let id = id.to_string();
            id == *wanted || id.rsplit(':').next() == Some(&wanted.replace(',', ""))
        };
        round.id.iter().chain(&round.bet_number).any(is_meant)
    }
}

impl History {
    /// The index of the round's epoch, and the round as a record of its own.
    pub fn cut_out(&self, wanted: &Wanted) -> Result<(usize, Header, Round)> {
        let mut found: Vec<(usize, RoundIndex)> = Vec::new();
        for (at, epoch) in self.epochs.iter().enumerate() {
            for &entry in epoch.rounds.iter().filter(|entry| wanted.fits_place(entry)) {
                if wanted.id.is_none() || wanted.fits_id(&self.round(entry)?.round) {
                    found.push((at, entry));
                }
            }
        }
        found.retain(|&(at, _)| self.has_given_values(&self.epochs[at].header));
        // If several seed pairs match, prefer those whose seed the user gave.
        let has_given_seed = |&(at, _): &(usize, RoundIndex)| {
            self.epochs[at]
                .header
                .server_seed()
                .as_ref()
                .is_some_and(|seed| self.supplied.has(seed))
        };
        if found.iter().any(has_given_seed) {
            found.retain(has_given_seed);
        }
        let (at, entry) = self.only_one(&found)?;
        let (header, round) = excerpt(&self.epochs[at].header.whole(), *self.round(entry)?.round);
        // `converted_from` would reveal the history's hash, so `part` marks this as a conversion.
        Ok((at, Header { part: Some(0), ..header }, round))
    }

    fn has_given_values(&self, header: &CompactHeader) -> bool {
        let (commitment, client_seed) = (&self.supplied.commitment, &self.supplied.client_seed);
        (commitment.is_none() || header.commitment() == *commitment)
            && (client_seed.is_none() || header.client_seed() == *client_seed)
    }

    fn only_one(&self, found: &[(usize, RoundIndex)]) -> Result<(usize, RoundIndex)> {
        const NAMED: usize = 8;
        let mut pairs: Vec<usize> = found.iter().map(|&(at, _)| at).collect();
        pairs.dedup();
        let more = |count| if count > NAMED { ", …" } else { "" };
        match (found, pairs.len()) {
            ([], _) => bail!(
                "no such round of blackjack or baccarat is in these files; check the nonce or number that you gave"
            ),
            (&[only], _) => Ok(only),
            (_, 1) => {
                invalid!(fix: UserOption::Round, "{} match; choose one of these by its number: {}{}", counted(found.len(), "round"),
                    joined(found.iter().take(NAMED).map(|(_, entry)| entry.index), ", "),
                    more(found.len())
                )
            }
            (_, count) => {
                let commitments = pairs.iter().flat_map(|&at| self.epochs[at].header.commitment());
                invalid!(fix: UserOption::Commitment, "{} have such a round; choose one by its server seed, or by one of these hashed server seeds: {}{}", counted(count, "seed pair"),
                    joined(commitments.take(NAMED), ", "),
                    more(count)
                )
            }
        }
    }
}

/// A round and its seed pair, as a record of its own.
pub fn excerpt(header: &Header, round: Round) -> (Header, Round) {
    (public_header(header.clone(), round.nonce), public_round(round))
}

/// The fields are named one by one, so that a new one stays private until it is added here.
fn public_header(all: Header, first_nonce: Option<Nonce>) -> Header {
    Header {
        profile: all.profile,
        game: all.game,
        decks: all.decks,
        server_seed: all.server_seed,
        commitment: all.commitment,
        client_seed: all.client_seed,
        inputs: all.inputs,
        rules: all.rules,
        paytable: all.paytable,
        currency: all.currency,
        client_seed_requested: all.client_seed_requested,
        max_stake: all.max_stake,
        first_nonce,
        ..Header::default()
    }
}

fn public_round(round: Round) -> Round {
    let without_balance = |copy| RoundCopy { balance: None, ..copy };
    let copies = round.copies.map(|copies| copies.into_iter().map(without_balance).collect());
    let request = round.request.map(|request| Box::new(RoundRequest { balance: None, ..*request }));
    let without_place = |noted: Box<Noted>| Box::new(Noted { sheet: None, hidden: None, ..*noted });
    let public_box = |own: BoxRecord| BoxRecord { noted: own.noted.map(without_place), ..own };
    Round {
        boxes: round.boxes.map(|boxes| boxes.into_iter().map(public_box).collect()),
        noted: round.noted.map(without_place),
        copies,
        request,
        balance: None,
        value: None,
        list: None,
        phase: None,
        note: None,
        extra: None,
        ..round
    }
}
