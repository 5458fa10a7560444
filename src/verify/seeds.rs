//! Commitments, and one seed pair an epoch.

use super::{Check, Fault, Prepared, Tally};
use crate::core::{ClientSeed, Commitment, ServerSeed};
use crate::record::{BINDING, History, Round};
use crate::table::Table;
use crate::text::{counted, joined, quoted};
use crate::verdict::Verdict;
use std::collections::HashMap;

pub fn check_commitment(
    table: &Table,
    seed: &ServerSeed,
    commitment: &Commitment,
    whose: &str,
) -> Result<(), Box<Fault>> {
    let Ok(hashed) = seed.commitment(table.scheme.hash, table.scheme.committed) else {
        return Err(Fault::fail(
            Check::Commitment,
            format!("{whose} is not hex, so it cannot be the one that was committed to"),
        ));
    };
    if hashed == *commitment {
        return Ok(());
    }
    let message =
        format!("{whose} does not hash to its commitment, so it is not the seed that was promised");
    Err(Fault::fail(Check::Commitment, message).between(hashed, commitment))
}

/// The checks of one epoch's own seeds.
pub fn check_epoch(epoch: &Prepared, history: &History, tally: &mut Tally) {
    let header = &epoch.epoch.header;
    let mut find = |fault| tally.find(epoch.finding(fault, None));
    const ROTATE: &str = "the server seed is not revealed yet, so no card was checked. Keep the commitment, \
                          rotate the seed at the casino, and run this again with --server-seed";
    let commitment = match (&header.server_seed, &header.commitment) {
        (Some(seed), Some(commitment)) => {
            check_commitment(&epoch.table, seed, commitment, "the server seed").map(|()| true)
        }
        (Some(_), None) => Err(Fault::incomplete(
            Check::Commitment,
            "no commitment was given, so nothing shows that the seed was fixed before play; pass --commitment with the hash shown then",
        )),
        (None, _) => {
            find(Fault::incomplete(Check::Cards, ROTATE));
            Ok(false)
        }
    };
    let holds = commitment.unwrap_or_else(|fault| {
        find(fault);
        false
    });
    if let Some(unread) = &header.unread_nonces {
        let (count, first) = (counted(unread.len(), "round"), joined(unread.iter().take(8), ", "));
        find(Fault::incomplete(
            Check::Cards,
            format!(
                "{count} of baccarat, of no named game or still in play went unchecked, since their layout is unknown (from nonce {first})"
            ),
        ));
    }
    let mut pair_faults = Vec::new();
    for (other, fields) in &epoch.epoch.dissent {
        let same_key = || {
            header
                .server_seed
                .iter()
                .chain(&other.server_seed)
                .map(|seed| epoch.table.commitment(seed).ok())
                .collect::<Vec<_>>()
        };
        let fields: Vec<_> = fields
            .iter()
            .filter(|&&field| {
                BINDING.contains(&field)
                    && (field != "server_seed" || same_key()[0] != same_key()[1])
            })
            .collect();
        if !fields.is_empty() {
            pair_faults.push(Fault::fail(
                Check::SeedPair,
                format!("two records of this seed pair disagree on {}", joined(fields, " and ")),
            ));
        }
    }
    if let Some((given, own)) = history
        .supplied
        .client_seed
        .as_ref()
        .zip(header.client_seed.as_ref())
        .filter(|(given, own)| given != own)
    {
        pair_faults.push(changed_client_seed(
            "the record's client seed differs from --client-seed",
            given,
            own,
        ));
    }
    let is_sound = pair_faults.is_empty();
    pair_faults.into_iter().for_each(find);
    tally.pass_many(Check::SeedPair, u64::from(is_sound && header.client_seed.is_some()));
    tally.pass_many(Check::Commitment, u64::from(holds));
    if header.server_seed.is_none() {
        [Check::Commitment, Check::Position, Check::CutCard]
            .into_iter()
            .for_each(|check| tally.skip(check, "the server seed is not revealed yet"));
    }
}

fn changed_client_seed(what: &str, due: &ClientSeed, found: &ClientSeed) -> Box<Fault> {
    let at = due
        .text()
        .chars()
        .zip(found.text().chars())
        .take_while(|(one, other)| one == other)
        .count();
    let message = format!(
        "{what}: {} against {}, from character {}",
        quoted(found.text()),
        quoted(due.text()),
        at + 1
    );
    Fault::fail(Check::SeedPair, message).between(due, found)
}

/// A round's own copies of the seeds must be its epoch's.
pub fn check_copies(epoch: &Prepared, round: &Round) -> Result<(), Box<Fault>> {
    if let Some((due, found)) = epoch
        .epoch
        .header
        .client_seed
        .as_ref()
        .zip(round.client_seed.as_ref())
        .filter(|(due, found)| due != found)
    {
        return Err(changed_client_seed("the client seed changes in mid-epoch", due, found));
    }
    match epoch
        .commitment
        .as_ref()
        .zip(round.commitment.as_ref())
        .filter(|(due, found)| due != found)
    {
        Some((due, found)) => Err(Fault::fail(
            Check::SeedPair,
            "the round was dealt under another commitment than its epoch's",
        )
        .between(due, found)),
        None => Ok(()),
    }
}

/// The checks that span epochs, and those of the seeds that flags supplied.
pub fn check_all(epochs: &[Prepared], history: &History, tally: &mut Tally) {
    let mut clients: HashMap<&Commitment, &Option<ClientSeed>> = HashMap::new();
    let mut keys: HashMap<&[u8], &Option<Commitment>> = HashMap::new();
    for epoch in epochs {
        let client = &epoch.epoch.header.client_seed;
        let earlier =
            epoch.seeds.as_ref().and_then(|seeds| keys.insert(&seeds.key, &epoch.commitment));
        if earlier.is_some_and(|earlier| *earlier != epoch.commitment) {
            let message = "an earlier epoch had the same server seed under another commitment, so it may have been known";
            tally.find(epoch.finding(Fault::new(Check::SeedPair, Verdict::Flag, message), None));
        }
        let earlier =
            epoch.commitment.as_ref().and_then(|commitment| clients.insert(commitment, client));
        if let Some((earlier, client)) = earlier
            .and_then(Option::as_ref)
            .zip(client.as_ref())
            .filter(|(earlier, client)| earlier != client)
        {
            let what = "one server seed serves two client seeds, so it may have been known when the second was set";
            let fault =
                Fault { verdict: Verdict::Flag, ..*changed_client_seed(what, earlier, client) };
            tally.find(epoch.finding(Box::new(fault), None));
        }
    }
    if let Some(given) = history
        .supplied
        .commitment
        .as_ref()
        .filter(|given| !clients.contains_key(given) && !epochs.is_empty())
    {
        let fault = Fault::fail(
            Check::Commitment,
            "no record is under the commitment that --commitment gives",
        );
        tally.find(match epochs {
            [only] => only.finding(fault.between(given, joined(&only.commitment, "")), None),
            _ => fault.into(),
        });
    }
    for seed in history.supplied.unused().filter(|_| !epochs.is_empty()) {
        let message = format!(
            "the server seed {} fits no commitment in the records; is it from another seed pair?",
            quoted(seed.text())
        );
        tally.find(Fault::incomplete(Check::Commitment, message));
    }
}
