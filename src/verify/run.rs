//! Runs every check over a history, on all cores, with the same result for any number of them.

use super::shoe::ShoeWalk;
use super::{Check, Coverage, Fault, Finding, Tally, Totals, chain, nonces, seeds, settings};
use crate::core::{self, Card, Commitment, SeedPair};
use crate::fast::Shuffler;
use crate::game::Played;
use crate::record::{Entry, Epoch, History, Stored};
use crate::table::{Declared, Given, Table};
use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;
use std::collections::HashMap;
use std::sync::Arc;

/// About how many rounds make one piece of work, and how many pieces are in flight at once.
const PIECE: usize = 1024;
const WAVE: usize = 64;

#[derive(Debug, Clone, Default)]
pub struct Options {
    pub given: Given,
    /// One round is checked on its own, rather than as part of an epoch.
    pub is_lone: bool,
    pub allow_gaps: bool,
    pub coverage: Coverage,
}

/// An epoch with its table and seeds worked out.
pub struct Prepared<'a> {
    pub history: &'a History,
    pub epoch: &'a Epoch,
    pub index: usize,
    /// The record's own number for it, or else its index.
    pub number: u64,
    pub table: Arc<Table>,
    pub seeds: Option<SeedPair>,
    /// As recorded, or else as the seed gives it.
    pub commitment: Option<Commitment>,
}

impl Prepared<'_> {
    pub fn finding(&self, fault: Box<Fault>, stored: Option<&Stored>) -> Finding {
        let round = stored.map(|stored| &stored.round);
        let input = self
            .history
            .inputs
            .get(stored.map_or(self.epoch.input, |stored| stored.input as usize));
        Finding {
            file: input.map(|input| input.name.clone()),
            line: stored.map(|stored| stored.line).filter(|&line| line > 0),
            epoch: Some(self.number),
            round: stored.map(|stored| stored.index),
            nonce: round.and_then(|round| round.nonce),
            id: round.and_then(|round| round.id.clone()),
            time: round.and_then(|round| round.time.clone()),
            epoch_index: Some(self.index),
            record: round.cloned().map(Box::new),
            ..fault.into()
        }
    }
}

/// A round as verification saw it.
pub struct Sighting<'a> {
    pub epoch: &'a Prepared<'a>,
    pub stored: &'a Stored,
    pub played: Option<&'a Played>,
    /// `None` if there was no shoe, or no known place in it, to hold them against.
    pub cards_match: Option<bool>,
    /// If its payouts were checked and hold.
    pub totals: Option<&'a Totals>,
    pub fault: Option<&'a Fault>,
}

/// Gathers more from the rounds as they are verified, so that they need not be replayed again.
pub trait Witness: Default + Send {
    fn see(&mut self, _: &Sighting) {}

    /// Takes in what was seen of the rounds that follow.
    fn merge(&mut self, _: Self) {}
}

impl Witness for () {}

pub struct Outcome<'a, W = ()> {
    pub epochs: Vec<Prepared<'a>>,
    pub tally: Tally,
    pub witness: W,
    /// The flags under which everything matches, if the failures were withdrawn for resting on an assumption.
    pub explained_by: Option<String>,
}

pub fn prepare<'a>(
    history: &'a History,
    index: usize,
    given: &Given,
    tables: &mut HashMap<Declared, Arc<Table>>,
) -> Result<Prepared<'a>> {
    let epoch = &history.epochs[index];
    let (header, number) = (&epoch.header, epoch.header.epoch.unwrap_or(index as u64));
    let mut prepared = || {
        let declared = header.declared();
        let table = match tables.get(&declared) {
            Some(table) => table.clone(),
            None => Arc::new(given.table_for(&declared)?),
        };
        tables.insert(declared, table.clone());
        let seeds = match (&header.server_seed, &header.client_seed) {
            (Some(server), Some(client)) => Some(table.seed_pair(server, client)?),
            (Some(_), None) if !epoch.rounds.is_empty() => {
                bail!(
                    "the client seed is missing; pass --client-seed, or add client_seed to the record"
                )
            }
            (_, client) => client
                .iter()
                .try_for_each(|client| table.check_client_seed(client))
                .map(|()| None)?,
        };
        let hashed = header.server_seed.as_ref().map(|seed| table.commitment(seed)).transpose()?;
        let (commitment, hash) = (header.commitment.clone().or(hashed), table.scheme.hash);
        if let Some(other) =
            commitment.as_ref().map(Commitment::hash).filter(|&other| other != hash)
        {
            bail!(
                "commitment: it has the length of {}, but the profile commits with {}; check it and the --profile",
                other.name(),
                hash.name()
            );
        }
        Ok(Prepared { history, epoch, index, number, table, seeds, commitment })
    };
    match history.inputs.get(epoch.input) {
        Some(input) => prepared().with_context(|| format!("{}, epoch {number}", input.name)),
        None => prepared(),
    }
}

pub fn prepare_all<'a>(history: &'a History, given: &Given) -> Result<Vec<Prepared<'a>>> {
    let mut tables = HashMap::new();
    (0..history.epochs.len()).map(|index| prepare(history, index, given, &mut tables)).collect()
}

pub fn verify<'a, W: Witness>(history: &'a History, options: &Options) -> Result<Outcome<'a, W>> {
    let epochs = prepare_all(history, &options.given)?;
    let (mut tally, mut witness) = (Tally::default(), W::default());
    tally.counts.epochs = epochs.len() as u64;

    settings::check(&epochs, &mut tally);
    seeds::check_all(&epochs, history, &mut tally);
    epochs.iter().for_each(|epoch| seeds::check_epoch(epoch, history, &mut tally));
    let pieces: Vec<(&Prepared, &[Entry])> = epochs
        .iter()
        .flat_map(|epoch| pieces(&epoch.epoch.rounds).map(move |piece| (epoch, piece)))
        .collect();
    for wave in pieces.chunks(WAVE) {
        let check =
            |&(epoch, entries): &(&Prepared, &[Entry])| check_rounds::<W>(epoch, entries, options);
        // A single piece is not worth starting threads for.
        let results: Vec<_> = if wave.len() > 1 {
            wave.par_iter().map(check).collect()
        } else {
            wave.iter().map(check).collect()
        };
        for result in results {
            let (more, seen) = result?;
            tally.merge(more);
            witness.merge(seen);
        }
    }
    tally.choose_boundary();
    epochs.iter().for_each(|epoch| chain::check_previous(epoch, &mut tally));
    if options.is_lone {
        epochs.iter().for_each(|epoch| nonces::check_lone(epoch, &mut tally));
    } else {
        let capture_is_short = nonces::check_announcements(&epochs, options, &mut tally);
        epochs.iter().for_each(|epoch| {
            nonces::check(epoch, options, capture_is_short[epoch.index], &mut tally)
        });
        chain::check(&epochs, &history.mentions, options, &capture_is_short, &mut tally);
    }
    settings::check_shuffles(&epochs, &mut tally);
    if tally.counts.rounds == 0 && tally.verdict_of(Check::Cards) == Default::default() {
        let only = if tally.checked(Check::Commitment) > 0 {
            ", so only the commitment was checked"
        } else {
            ""
        };
        tally.find(Fault::incomplete(Check::Cards, format!("no rounds were given{only}")));
        epochs
            .iter()
            .for_each(|epoch| tally.mark(epoch.index, crate::verdict::Verdict::Incomplete));
    }
    tally.findings().try_for_each(|finding| confirm(finding, &epochs))?;
    Ok(Outcome { epochs, tally, witness, explained_by: None })
}

/// The checks that one epoch's seeds and some of its rounds can settle on their own.
pub fn verify_part(epoch: &Prepared, entries: &[Entry], options: &Options) -> Result<Tally> {
    let (mut tally, ()) = check_rounds(epoch, entries, options)?;
    tally.choose_boundary();
    seeds::check_epoch(epoch, epoch.history, &mut tally);
    settings::check(std::slice::from_ref(epoch), &mut tally);
    Ok(tally)
}

/// Cuts an epoch's rounds into pieces, never inside a shoe.
fn pieces(mut entries: &[Entry]) -> impl Iterator<Item = &[Entry]> {
    std::iter::from_fn(move || {
        let last = entries[..entries.len().min(PIECE)].last()?.nonce;
        entries.split_off(..entries.partition_point(|entry| entry.nonce <= last))
    })
}

fn check_rounds<W: Witness>(
    epoch: &Prepared,
    entries: &[Entry],
    options: &Options,
) -> Result<(Tally, W)> {
    let (mut tally, mut witness, table) = (Tally::default(), W::default(), &epoch.table);
    let mut shuffler = epoch.seeds.as_ref().map(|seeds| Shuffler::new(&table.scheme, seeds));
    let mut rounds = epoch.history.rounds(entries);
    let last = epoch.epoch.rounds.last().map(|entry| (entry.nonce, entry.index));
    let shoes: Vec<&[Entry]> = entries.chunk_by(|one, next| one.nonce == next.nonce).collect();
    for batch in shoes.chunks(Shuffler::BATCH) {
        let nonces: Vec<_> = batch.iter().map(|shoe| shoe[0].nonce).collect();
        let reach = batch
            .iter()
            .copied()
            .flatten()
            .map(|entry| usize::from(entry.reach))
            .max()
            .unwrap_or_default();
        let needed = if table.cut_place().is_some() {
            table.scheme.size()
        } else {
            table.burn.longest() + reach
        };
        shuffler.iter_mut().for_each(|shuffler| shuffler.shuffle(&nonces, needed));
        for (lane, shoe) in batch.iter().enumerate() {
            let mut stored = rounds.next().context("a round went missing")??;
            if stored.round.nonce.is_none() {
                let fault = Fault::incomplete(
                    Check::Cards,
                    "no nonce was given, so the cards were not checked; pass --nonce",
                );
                tally.find(epoch.finding(fault, Some(&stored)));
            }
            let cards = shuffler
                .as_ref()
                .filter(|_| stored.round.nonce.is_some())
                .map(|shuffler| shuffler.shoe(lane));
            let mut walk = ShoeWalk::new(epoch, options, cards, &mut tally, &mut witness);
            for (at, entry) in shoe.iter().enumerate() {
                if at > 0 {
                    stored = rounds.next().context("a round went missing")??;
                }
                walk.round(&stored, last == Some((entry.nonce, entry.index)))?;
            }
            // A probe may stop inside a shoe, whose end is then not in question.
            let (all, nonce) = (&epoch.epoch.rounds, shoe[0].nonce);
            let end = all.partition_point(|entry| entry.nonce <= nonce);
            if all[end - 1].index == stored.index {
                walk.finish(&stored, end == all.len());
            }
        }
    }
    (tally.draws, tally.rejected_words) =
        shuffler.map(|shuffler| (shuffler.draws, shuffler.rejected_words)).unwrap_or_default();
    Ok((tally, witness))
}

/// No accusation rests on the fast path alone: the shoe behind each one shown is made again by the reference code.
fn confirm(finding: &Finding, epochs: &[Prepared]) -> Result<()> {
    let Some((epoch, nonce)) = finding.epoch_index.map(|index| &epochs[index]).zip(finding.nonce)
    else {
        return Ok(());
    };
    let Some(seeds) = epoch.seeds.as_ref().filter(|_| finding.record.is_some()) else {
        return Ok(());
    };
    let (scheme, start) = (&epoch.table.scheme, finding.fault.place.unwrap_or_default());
    let reference = core::cards(scheme, seeds, nonce);
    let expected = finding.fault.place.and(reference.get(start)).map(Card::to_string);
    let drawn: Vec<Card> = finding.draws.iter().map(|&(_, card)| card).collect();
    let holds = expected.is_none_or(|card| finding.fault.expected == Some(card))
        && (drawn.is_empty() || reference.windows(drawn.len()).any(|run| run == drawn));
    ensure!(
        holds,
        "the fast kernel and the reference code disagree on nonce {nonce}; run again with BJVERIFY_KERNEL=plain, and report this"
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::Reader;

    #[test]
    fn a_card_that_the_reference_code_does_not_deal_stops_the_run() {
        let (mut reader, forged) = (
            Reader::default(),
            include_str!("../../vectors/examples/round.json").replace("9H", "9D"),
        );
        reader.read("round", forged.as_bytes(), None).unwrap();
        let history = reader.finish().unwrap();
        let Outcome { epochs, tally, .. } = verify::<()>(&history, &Options::default()).unwrap();
        let finding = tally.findings().next().unwrap();
        let (mut other_card, mut other_run) = (finding.clone(), finding.clone());
        other_card.fault.expected = Some("2C".into());
        other_run.draws.swap(0, 1);
        let holds =
            [finding, &other_card, &other_run].map(|finding| confirm(finding, &epochs).is_ok());
        assert_eq!(holds, [true, false, false]);
    }
}
