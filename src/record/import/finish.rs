//! Turns the gathered epochs into a history, once the last record is read.

use super::pairs::{PairKeys, Pairs};
use crate::core::Nonce;
use crate::fix::UserOption;
use crate::record::history::store::STORE_ERROR;
use crate::record::{Epoch, Header, History, Reader, UserSeeds};
use crate::text::quoted;
use anyhow::{Context, Result};
use std::sync::Arc;

impl Reader {
    pub fn finish(mut self) -> Result<History> {
        self.refuse_unused_renamings()?;
        self.stop_gathering().context(STORE_ERROR)?;
        for (at, nonce) in std::mem::take(&mut self.other_nonces) {
            let header = Arc::make_mut(&mut self.epochs[at as usize].header.rest);
            header.other_nonces.get_or_insert_default().push(nonce);
        }
        let mut is_kept = self.give_unnamed_to_accounts();
        self.keep_chosen_account(&mut is_kept)?;
        let Self { mut history, mut epochs, siblings, .. } = self;
        for (epoch, _) in epochs.iter_mut().zip(&is_kept).filter(|(_, is_kept)| **is_kept) {
            epoch.sort();
            let count = epoch.rounds.len();
            history.drop_repeats(&mut epoch.rounds)?;
            history.repeats_merged += (count - epoch.rounds.len()) as u64;
            history.repeats_merged += history.drop_finished(epoch)?;
            history.round_count += epoch.rounds.len();
        }
        for (one, other) in
            siblings.into_iter().flat_map(|(one, other)| [(one, other), (other, one)])
        {
            let [own, sibling] = epochs.get_disjoint_mut([one, other])?;
            learn_from_sibling(own, sibling);
        }
        drop_non_card_epochs(&epochs, &history.supplied, &mut is_kept);
        put_in_order_of_accounts(&mut epochs, &is_kept, &mut history);
        give_commitment(&mut epochs, &history.supplied);
        Ok(History { epochs: Arc::new(epochs), ..history })
    }

    /// A record with no account, such as a revealed seed, belongs to the accounts that have its seed
    /// pair. Returns, for each epoch, whether it is still needed.
    fn give_unnamed_to_accounts(&mut self) -> Vec<bool> {
        let (epochs, given) = (&mut self.epochs, &self.given);
        let mut is_kept = vec![true; epochs.len()];
        let (named, unnamed): (Vec<u32>, Vec<u32>) =
            match epochs.iter().any(|it| it.header.account().is_some()) {
                true => (0..epochs.len() as u32)
                    .partition(|&at| epochs[at as usize].header.account().is_some()),
                false => return is_kept,
            };
        let mut pairs = Pairs::default();
        for &at in unnamed.iter().rev() {
            pairs.insert(PairKeys::of(&epochs[at as usize].header.whole(), 0, given), at as usize);
        }
        for at in named.into_iter().filter(|_| !unnamed.is_empty()).map(|at| at as usize) {
            let header = epochs[at].header.whole();
            let first = pairs.find(&PairKeys::of(&header, 0, given), &header, epochs);
            let of_pair = [first, first.and_then(|first| self.siblings.get(&first).copied())];
            for loose in of_pair.into_iter().flatten() {
                let [own, other] =
                    epochs.get_disjoint_mut([at, loose]).expect("one has no account");
                // Rounds can have only one owner.
                if own.is_of_game(other.header.rest.game)
                    && (is_kept[loose] || other.rounds.is_empty())
                {
                    own.absorb(other);
                    is_kept[loose] = false;
                }
            }
        }
        is_kept
    }

    fn keep_chosen_account(&self, is_kept: &mut [bool]) -> Result<()> {
        let Some(chosen) = &self.history.supplied.account else { return Ok(()) };
        for (epoch, is_kept) in self.epochs.iter().zip(&mut *is_kept) {
            *is_kept &= epoch.header.account().is_some();
        }
        if !is_kept.contains(&true) && self.history.unchecked_bets.is_empty() {
            let others = match self.history.seeds_of_others.values().min() {
                Some(other) => {
                    format!("write it exactly as the files do, such as {}", quoted(other))
                }
                None => "these files name no accounts".into(),
            };
            invalid!(fix: UserOption::Account, "no bet is of the account {}; {others}", quoted(chosen));
        }
        Ok(())
    }
}

impl Epoch {
    /// Takes in all that another epoch of the same seed pair says.
    fn absorb(&mut self, other: &Self) {
        let conflicting = other.conflicting_headers().iter().map(|(header, _)| header.clone());
        for header in std::iter::once(other.header.whole()).chain(conflicting) {
            self.merge(header, other.input);
        }
        self.add_rounds(&other.rounds, other.input);
    }
}

/// The two games of one seed pair share its nonces, and a seed that is revealed for either.
fn learn_from_sibling(epoch: &mut Epoch, sibling: &Epoch) {
    let header = &sibling.header.rest;
    let listed = header.other_nonces().iter().chain(header.unread_nonces()).copied();
    let nonces: Box<[Nonce]> =
        sibling.rounds.iter().map(|entry| entry.nonce).chain(listed).collect();
    epoch.take_nonces_of_sibling(nonces);
    if !epoch.header.is_revealed() && sibling.header.is_revealed() {
        epoch.header.edit(|header| header.server_seed = sibling.header.server_seed());
    }
}

/// Drops the seed pairs that were used only for other games, if their records claim nothing else.
fn drop_non_card_epochs(epochs: &[Epoch], supplied: &UserSeeds, is_kept: &mut [bool]) {
    let has_place_in_chain = |Epoch { header, .. }: &Epoch| {
        header.next_commitment().is_some()
            || header.number().is_some()
            || header.rest.previous.is_some()
    };
    if !epochs.iter().any(has_place_in_chain) {
        for (epoch, is_kept) in epochs.iter().zip(is_kept) {
            *is_kept &= !epoch.has_no_card_game() || has_claims(epoch, supplied);
        }
    }
}

fn has_claims(epoch: &Epoch, supplied: &UserSeeds) -> bool {
    let header = epoch.header.whole();
    // A supplied seed was matched by its hash, so that much is checked already.
    let has_own_seed = header.server_seed.as_ref().is_some_and(|seed| {
        !supplied.has(seed)
            || header.commitment.as_ref().is_some_and(|hash| seed.opens(hash).is_none())
    });
    let has_range =
        header.first_nonce.is_some() || header.last_nonce.is_some() || header.announced.is_some();
    has_own_seed
        || has_range
        || !epoch.conflicting_headers().is_empty()
        || !header.declared().settings.is_empty()
}

/// Keeps the epochs that are needed, with those of each account together, and their mentions too.
fn put_in_order_of_accounts(epochs: &mut Vec<Epoch>, is_kept: &[bool], history: &mut History) {
    let mut order: Vec<u32> = (0..epochs.len() as u32).collect();
    order.sort_by_key(|&at| (!is_kept[at as usize], epochs[at as usize].account));
    let mut places = vec![0; epochs.len()];
    for (place, at) in (0..).zip(order) {
        places[at as usize] = place;
    }
    history.mentions.retain(|mention| is_kept[mention.epoch as usize]);
    history.mentions.sort_by_key(|mention| epochs[mention.epoch as usize].account);
    for mention in &mut history.mentions {
        mention.epoch = places[mention.epoch as usize];
    }
    // Swapping in place needs no second copy of the epochs.
    for at in 0..epochs.len() {
        while places[at] as usize != at {
            let place = places[at] as usize;
            epochs.swap(at, place);
            places.swap(at, place);
        }
    }
    epochs.truncate(is_kept.iter().filter(|&&is_kept| is_kept).count());
}

/// Gives the user's commitment to the only epoch, or to the epochs whose seed matches it.
fn give_commitment(epochs: &mut [Epoch], supplied: &UserSeeds) {
    let Some(given) = &supplied.commitment else { return };
    let is_alone = epochs.len() == 1;
    for Epoch { header, .. } in epochs {
        let opens_it = header.server_seed().is_some_and(|seed| seed.opens(given).is_some());
        if header.commitment().is_none() && (is_alone || opens_it) {
            header.edit(|header: &mut Header| header.commitment = Some(given.clone()));
        }
    }
}
