//! Each epoch has one seed pair, and each seed serves one epoch.

use crate::core::{ClientSeed, Commitment};
use crate::record::{BINDING, Header, History, Round, may_repeat};
use crate::settings::spellings::letters_of;
use crate::text::quoted;
use crate::verdict::Check;
use crate::verify::by_account;
use crate::verify::epoch::SharedSeed;
use crate::verify::{Checked, ClientSeedChange, Finding, Mismatch, Reason, ResolvedEpoch, Tally};
use anyhow::{Result, ensure};

use std::collections::HashMap;

/// The checks of one epoch's own seeds.
pub fn check_epoch(epoch: &ResolvedEpoch, tally: &mut Tally) {
    let header = &epoch.epoch.header;
    tally.record(Check::Commitment, epoch.commitment_check.clone(), || epoch.at());
    if !header.is_revealed() {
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
    for (other, fields) in epoch.epoch.conflicting_headers() {
        pair = pair.and(check_conflicting_header(epoch, other, fields));
    }
    let client_seed = header.client_seed();
    if let (Some(given), Some(own)) = (&epoch.history.supplied.client_seed, &client_seed) {
        pair = pair.and(same_client_seed(ClientSeedChange::FromGiven, given, own));
    }
    if let (Some(asked), Some(own)) = (&header.rest.client_seed_requested, &client_seed) {
        pair = pair.and(same_client_seed(ClientSeedChange::FromRequested, asked, own));
    }
    if let Some(place) = &header.rest.seed_leaked_in {
        tally.record(Check::SeedSecret, Mismatch::SeedLeaked(place.clone()), || epoch.at());
    }
    if let Some(SharedSeed { with, .. }) =
        epoch.shared_seed.as_ref().filter(|_| !epoch.table.is_shared())
    {
        pair = pair.and(Mismatch::SeedOfTwoAccounts(with.clone()).into());
    }
    if client_seed.is_some() || !pair.is_passed() {
        tally.record(Check::SeedPair, pair, || epoch.at());
    }
}

/// With no nonce, only a cut card lets a seed pair serve several rounds.
fn deals_a_shoe_again(resolved: &ResolvedEpoch) -> bool {
    let (epoch, table) = (resolved.epoch, &resolved.table);
    let uses = if table.cut_place().is_some() { epoch.shoes().count() } else { epoch.rounds.len() };
    !table.scheme.has_nonce() && uses + epoch.sibling_nonces().len() > 1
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
    if let Some(found) = &round.client_seed
        && let Some(due) = epoch.epoch.header.client_seed().filter(|due| due != found)
    {
        return same_client_seed(ClientSeedChange::InMidEpoch, &due, found);
    }
    if let Some(found) = &round.commitment
        && let Some(due) = epoch.commitment().filter(|due| due != found)
    {
        return Mismatch::RoundCommitment { due, found: found.clone() }.into();
    }
    Checked::Passed
}

/// The index of each epoch whose server seed another account has too.
pub fn shared_seeds(
    epochs: &[ResolvedEpoch],
    history: &History,
) -> Result<Vec<(usize, SharedSeed)>> {
    let mut shared = Vec::new();
    if history.has_several_accounts() {
        let mut by_seed: HashMap<_, Vec<&ResolvedEpoch>> = HashMap::new();
        for epoch in may_repeat(|| epochs.iter(), ResolvedEpoch::commitment) {
            by_seed.entry(epoch.commitment()).or_default().push(epoch);
        }
        for users in by_seed.values() {
            let (first, last) = (users[0], users[users.len() - 1]);
            if history.sources.has_notes
                && let Some((one, other)) = first.account().zip(last.account())
            {
                ensure!(
                    one == other || letters_of(one) != letters_of(other),
                    "the accounts {} and {} have the same server seed, and nearly the same name; if they are one player, spell the name in one way",
                    quoted(one),
                    quoted(other)
                );
            }
            for epoch in users.iter().filter(|_| first.epoch.account != last.epoch.account) {
                let is_counted = epoch.epoch.account == first.epoch.account;
                let with = if is_counted { last } else { first }.account().map(String::from);
                shared.push((epoch.index, SharedSeed { with, is_counted }));
            }
        }
    }
    for epoch in epochs.iter().filter(|_| !history.seeds_of_others.is_empty()) {
        if let Some(other) = epoch.commitment().and_then(|hash| history.seeds_of_others.get(&hash))
        {
            shared.push((epoch.index, SharedSeed { with: Some(other.clone()), is_counted: true }));
        }
    }
    Ok(shared)
}

pub fn check_across_epochs(epochs: &[ResolvedEpoch], history: &History, tally: &mut Tally) {
    check_one_commitment_each(epochs, tally);
    for of_account in by_account(epochs).filter(|epochs| epochs.len() > 1) {
        check_one_client_seed_each(of_account, tally);
    }
    if history.epochs.iter().any(|epoch| epoch.header.account().is_some()) {
        for epoch in
            epochs.iter().filter(|it| it.account().is_none() && !it.epoch.rounds.is_empty())
        {
            tally.record(Check::Chain, Reason::NoAccount, || epoch.at());
        }
    }
    if !epochs.is_empty() {
        check_supplied(epochs, history, tally);
    }
}

fn check_one_commitment_each(epochs: &[ResolvedEpoch], tally: &mut Tally) {
    // By its bytes, so that two spellings of one seed collide.
    let bytes = |epoch: &ResolvedEpoch| epoch.dealing_seed()?.bytes(epoch.table.scheme.key).ok();
    let mut latest: HashMap<_, &ResolvedEpoch> = HashMap::new();
    for epoch in may_repeat(|| epochs.iter(), bytes) {
        if let Some(earlier) = latest.insert(bytes(epoch), epoch)
            && earlier.commitment() != epoch.commitment()
        {
            tally.record(Check::SeedPair, Mismatch::SeedUnderTwoCommitments, || epoch.at());
            // Nothing shows which of two accounts had the seed first.
            if earlier.epoch.account != epoch.epoch.account {
                tally.record(Check::SeedPair, Mismatch::SeedUnderTwoCommitments, || earlier.at());
            }
        }
    }
}

fn check_one_client_seed_each(epochs: &[ResolvedEpoch], tally: &mut Tally) {
    let mut clients: HashMap<Option<Commitment>, ClientSeed> = HashMap::new();
    for epoch in may_repeat(|| epochs.iter(), ResolvedEpoch::commitment) {
        if let Some(client) = epoch.epoch.header.client_seed()
            && let Some(earlier) = clients.insert(epoch.commitment(), client.clone())
            && earlier != client
        {
            let reused = same_client_seed(ClientSeedChange::UnderOneServerSeed, &earlier, &client);
            tally.record(Check::SeedPair, reused, || epoch.at());
        }
    }
}

/// What the user gave beside the records must belong to one of them.
fn check_supplied(epochs: &[ResolvedEpoch], history: &History, tally: &mut Tally) {
    if let Some(given) = &history.supplied.commitment {
        let is_under_it = |epoch: &ResolvedEpoch| {
            epoch.commitment().as_ref() == Some(given)
                || epoch.epoch.header.commitment().as_ref() == Some(given)
        };
        let mismatch =
            |recorded| Mismatch::NotUnderGivenCommitment { given: given.clone(), recorded };
        match epochs {
            _ if epochs.iter().any(is_under_it) => {}
            [only] => tally.record(Check::Commitment, mismatch(only.commitment()), || only.at()),
            _ => tally.record_overall(Check::Commitment, mismatch(None)),
        }
    }
    for (number, _) in history.supplied.unused() {
        let of = history.supplied.seed_count();
        tally.record_overall(Check::Commitment, Reason::SeedFitsNothing { number, of });
    }
}
