//! Each epoch has one seed pair, and each seed serves one epoch.

use crate::core::{ClientSeed, Commitment};
use crate::record::{BINDING, Header, History, Round};
use crate::verdict::Check;
use crate::verify::{Checked, ClientSeedChange, Finding, Mismatch, Reason, ResolvedEpoch, Tally};
use sha2::{Digest, Sha256};
use std::collections::HashMap;

/// The checks of one epoch's own seeds.
pub fn check_epoch(epoch: &ResolvedEpoch, tally: &mut Tally) {
    let header = &epoch.epoch.header;
    tally.record(Check::Commitment, epoch.commitment_check.clone(), || epoch.at());
    if header.server_seed.is_none() {
        tally.list(Finding::new(Check::Cards, Reason::SeedNotRevealed, epoch.at()));
    }
    if let Some(nonces) = &header.rest.unread_nonces {
        let unread = Checked::from(Reason::UnreadRounds(nonces[..].into()));
        let count = nonces.len() as u64;
        tally.counts.unchecked += count;
        tally.add(Check::Cards, &unread, count);
        tally.add(Check::Play, &unread, count);
        tally.payouts.add(&unread, count);
        tally.list(Finding::new(Check::Cards, unread, epoch.at()));
    }
    let mut pair =
        if deals_a_shoe_again(epoch) { Mismatch::ShoeDealtAgain.into() } else { Checked::Passed };
    for (other, fields) in &epoch.epoch.conflicting_headers {
        pair = pair.and(check_conflicting_header(epoch, other, fields));
    }
    if let (Some(given), Some(own)) = (&epoch.history.supplied.client_seed, &header.client_seed) {
        pair = pair.and(same_client_seed(ClientSeedChange::FromGiven, given, own));
    }
    if let (Some(asked), Some(own)) = (&header.rest.client_seed_requested, &header.client_seed) {
        pair = pair.and(same_client_seed(ClientSeedChange::FromRequested, asked, own));
    }
    if let Some(place) = &header.rest.seed_leaked_in {
        tally.record(Check::SeedSecret, Mismatch::SeedLeaked(place.clone()), || epoch.at());
    }
    if header.client_seed.is_some() || !pair.is_passed() {
        tally.record(Check::SeedPair, pair, || epoch.at());
    }
}

/// With no nonce, only a cut card lets a seed pair serve several rounds.
fn deals_a_shoe_again(ResolvedEpoch { epoch, table, .. }: &ResolvedEpoch) -> bool {
    let uses = if table.cut_place().is_some() { epoch.shoes().count() } else { epoch.rounds.len() };
    !table.scheme.has_nonce() && uses + epoch.sibling_nonces.len() > 1
}

fn check_conflicting_header(
    epoch: &ResolvedEpoch,
    other: &Header,
    fields: &[&'static str],
) -> Checked {
    // Only the profile can say whether a seed in another case is the same.
    let hash = |header: &Header| {
        epoch.table.commitment(header.server_seed.as_ref()?, &header.public()).ok()
    };
    let is_same_seed = hash(&epoch.epoch.header.whole()) == hash(other);
    let is_binding =
        |field: &&str| BINDING.contains(field) && !(*field == "server_seed" && is_same_seed);
    let binding: Vec<_> = fields.iter().copied().filter(is_binding).collect();
    if binding.is_empty() { Checked::Passed } else { Mismatch::RecordsDisagree(binding).into() }
}

fn same_client_seed(change: ClientSeedChange, due: &ClientSeed, found: &ClientSeed) -> Checked {
    if due == found {
        return Checked::Passed;
    }
    Mismatch::ClientSeed { change, due: due.clone(), found: found.clone() }.into()
}

/// A round's own copies of the seeds must be its epoch's.
pub fn check_copies(epoch: &ResolvedEpoch, round: &Round) -> Checked {
    if let (Some(due), Some(found)) = (&epoch.epoch.header.client_seed, &round.client_seed)
        && due != found
    {
        return same_client_seed(ClientSeedChange::InMidEpoch, due, found);
    }
    match (&epoch.commitment, &round.commitment) {
        (Some(due), Some(found)) if due != found => {
            Mismatch::RoundCommitment { due: due.clone(), found: found.clone() }.into()
        }
        _ => Checked::Passed,
    }
}

pub fn check_across_epochs(epochs: &[ResolvedEpoch], history: &History, tally: &mut Tally) {
    check_one_commitment_each(epochs, tally);
    check_one_client_seed_each(epochs, tally);
    if !epochs.is_empty() {
        check_supplied(epochs, history, tally);
    }
}

fn check_one_commitment_each(epochs: &[ResolvedEpoch], tally: &mut Tally) {
    // Keyed by the hash of the seed's bytes, so that two spellings of one seed collide.
    let mut commitments: HashMap<[u8; 16], &Option<Commitment>> =
        HashMap::with_capacity(epochs.len());
    for epoch in epochs {
        if let Some(seed) = epoch.dealing_seed()
            && let Ok(key) = seed.bytes(epoch.table.scheme.key)
            && let Some(earlier) =
                commitments.insert(Sha256::digest(key).as_chunks().0[0], &epoch.commitment)
            && *earlier != epoch.commitment
        {
            tally.record(Check::SeedPair, Mismatch::SeedUnderTwoCommitments, || epoch.at());
        }
    }
}

fn check_one_client_seed_each(epochs: &[ResolvedEpoch], tally: &mut Tally) {
    let mut clients: HashMap<&Commitment, &ClientSeed> = HashMap::with_capacity(epochs.len());
    for epoch in epochs {
        if let (Some(commitment), Some(client)) =
            (&epoch.commitment, &epoch.epoch.header.client_seed)
            && let Some(earlier) = clients.insert(commitment, client)
            && earlier != client
        {
            let reused = same_client_seed(ClientSeedChange::UnderOneServerSeed, earlier, client);
            tally.record(Check::SeedPair, reused, || epoch.at());
        }
    }
}

/// What the user gave beside the records must belong to one of them.
fn check_supplied(epochs: &[ResolvedEpoch], history: &History, tally: &mut Tally) {
    if let Some(given) = &history.supplied.commitment {
        let is_under_it = |epoch: &ResolvedEpoch| {
            epoch.commitment.as_ref() == Some(given)
                || epoch.epoch.header.commitment.as_ref() == Some(given)
        };
        let mismatch =
            |recorded| Mismatch::NotUnderGivenCommitment { given: given.clone(), recorded };
        match epochs {
            _ if epochs.iter().any(is_under_it) => {}
            [only] => {
                tally.record(Check::Commitment, mismatch(only.commitment.clone()), || only.at())
            }
            _ => tally.record_overall(Check::Commitment, mismatch(None)),
        }
    }
    for (number, _) in history.supplied.unused() {
        let of = history.supplied.seed_count();
        tally.record_overall(Check::Commitment, Reason::SeedFitsNothing { number, of });
    }
}
