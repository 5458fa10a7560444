//! Runs every check over a history, on all cores, with the same result for any number of them.

use super::balances::Wallet;
use super::shoe::{PieceResult, ShoeCheck};
use super::{chain, conventions, dates, declared, nonces, seeds};
use crate::core::{self, Nonce};
use crate::fast::Shuffler;
use crate::progress::Stage;
use crate::record::{History, RoundIndex, Subject};
use crate::verdict::{Check, Verdict};
use crate::verify::{
    Extent, Finding, Note, Options, Question, Reason, ResolvedEpoch, RoundObserver, Tally,
    Verified, Whereabouts, by_account, resolve_epochs,
};
use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

/// About how many rounds make one piece of work.
const PIECE: usize = 1024;
/// The most pieces, and the most rounds, whose results are in memory at once.
const WAVE_PIECES: usize = 512;
const WAVE_ROUNDS: usize = 32 * PIECE;

pub fn verify<'a>(history: &'a History, options: &Options) -> Result<Verified<'a>> {
    verify_observed(history, options).map(|(verified, ())| verified)
}

/// Verifies, and also gives what a `W` gathered from the rounds.
pub fn verify_observed<'a, W: RoundObserver>(
    history: &'a History,
    options: &Options,
) -> Result<(Verified<'a>, W)> {
    let epochs = resolve_epochs(history, &options.given)?;
    let mut tally = Tally::new(options.keeps_all_findings);
    tally.counts.epochs = epochs.len() as u64;

    declared::check(&epochs, &mut tally);
    seeds::check_across_epochs(&epochs, history, &mut tally);
    super::shared_table::check_agreement(&epochs, history, &mut tally)?;
    for epoch in &epochs {
        seeds::check_epoch(epoch, &mut tally);
        dates::check(epoch, &mut tally)?;
    }
    let announcements = nonces::Announcements::of(&epochs, options);
    let observer = check_epochs(&epochs, options, &announcements, &mut tally)?;
    for epoch in &epochs {
        chain::check_previous(epoch, &mut tally);
    }
    if options.extent != Extent::Lone {
        announcements.check(options, &mut tally);
    }
    chain::check(&epochs, history, options, &announcements, &mut tally)?;
    declared::check_shuffles(&epochs, &mut tally);
    if let Some((first, count)) = history.shared_ids()? {
        tally.notes.insert(0, Note::SharedIds { first, count });
    }
    if options.doubts_gaps {
        match history.supplied.answers.to(Subject::SkippedRounds) {
            Some(_) => tally.note(Note::Answered(Subject::SkippedRounds)),
            None => tally.record_overall(Check::Nonces, Reason::from(Question::SkippedRounds)),
        }
    }
    if history.supplied.answers.to(Subject::SawCards) == Some(true) {
        tally.note(Note::Answered(Subject::SawCards));
    }
    require_a_round(&epochs, history, &mut tally);
    for finding in tally.findings.listed() {
        confirm_by_core(finding, &epochs)?;
    }
    Ok((Verified { history, epochs, tally }, observer))
}

/// The checks that one epoch's seeds and some of its shoes can settle on their own.
pub fn verify_shoes(
    epoch: &ResolvedEpoch,
    entries: &[RoundIndex],
    extent: Extent,
) -> Result<Tally> {
    let mut tally = Tally::default();
    declared::check(std::slice::from_ref(epoch), &mut tally);
    seeds::check_epoch(epoch, &mut tally);
    let piece = check_piece::<()>(epoch, entries, extent, Tally::default())?;
    tally.merge(merge_common_causes(epoch, piece.tally));
    Ok(tally)
}

/// The rounds and the nonces of each epoch.
fn check_epochs<W: RoundObserver>(
    epochs: &[ResolvedEpoch],
    options: &Options,
    announcements: &nonces::Announcements,
    tally: &mut Tally,
) -> Result<W> {
    let pieces_of = |epoch| pieces(epoch, PIECE).map(move |piece| (epoch, piece));
    let progress = options.progress.as_deref().unwrap_or(&());
    progress.begin(Stage::Checking, epochs.iter().map(|it| it.epoch.rounds.len() as u64).sum());
    let check = |&(epoch, entries): &(&ResolvedEpoch, &[RoundIndex])| {
        let tally = Tally::new(options.keeps_all_findings);
        let checked = check_piece::<W>(epoch, entries, options.extent, tally);
        progress.advance(entries.len() as u64);
        checked
    };
    let mut results = waves(epochs.iter().flat_map(pieces_of)).flat_map(|wave| match &wave[..] {
        // A single piece is not worth starting threads for.
        [only] => vec![check(only)],
        _ => wave.par_iter().map(check).collect(),
    });

    let (mut observer, families) = (W::default(), nonces::Families::of(epochs));
    let mut votes = Vec::new();
    for of_account in by_account(epochs) {
        let (mut wallet, owed_to_others) = (Wallet::default(), std::mem::take(&mut tally.owed));
        for epoch in of_account {
            let mut of_epoch = Tally::new(options.keeps_all_findings);
            wallet.open(epoch, &mut of_epoch);
            nonces::list_doubts(epoch, options, &mut of_epoch);
            for _ in pieces(epoch, PIECE) {
                let piece = results.next().context("a piece of work went missing")??;
                of_epoch.merge(piece.tally);
                piece.balances.into_iter().for_each(|mark| wallet.observe(mark, &mut of_epoch));
                votes.extend(piece.votes);
                observer.merge(piece.observer);
            }
            if may_sit_out(epoch, options.extent) && of_epoch.gaps_total > 0 {
                of_epoch.record(Check::Nonces, Reason::MayHaveSatOut, || epoch.at());
            }
            nonces::check(&families.under(epoch), options, announcements, &mut of_epoch)?;
            tally.merge(merge_common_causes(epoch, of_epoch));
        }
        wallet.close(of_account[0].account_among_others(), tally);
        if !tally.owed.is_empty() {
            tally.owed_to.insert(of_account[0].epoch.account, tally.owed.clone());
        }
        tally.owed.add_all(&owed_to_others);
    }
    conventions::settle(votes, epochs, tally)?;

    Ok(observer)
}

/// A shared table deals on while a player sits out, so even a whole history may lack rounds.
fn may_sit_out(epoch: &ResolvedEpoch, extent: Extent) -> bool {
    extent == Extent::Whole && epoch.table.is_shared()
}

fn waves<'a, T>(
    mut work: impl Iterator<Item = (T, &'a [RoundIndex])>,
) -> impl Iterator<Item = Vec<(T, &'a [RoundIndex])>> {
    std::iter::from_fn(move || {
        let (mut wave, mut rounds) = (Vec::new(), 0);
        while wave.len() < WAVE_PIECES
            && rounds < WAVE_ROUNDS
            && let Some(piece) = work.next()
        {
            rounds += piece.1.len();
            wave.push(piece);
        }
        Some(wave).filter(|wave| !wave.is_empty())
    })
}

/// Cuts an epoch's rounds into pieces of about this size, never inside a shoe.
pub fn pieces<'a>(
    epoch: &ResolvedEpoch<'a>,
    size: usize,
) -> impl Iterator<Item = &'a [RoundIndex]> + use<'a> {
    let mut entries = &epoch.epoch.rounds[..];
    std::iter::from_fn(move || {
        let last = entries[..entries.len().min(size)].last()?.nonce;
        entries.split_off(..entries.partition_point(|entry| entry.nonce <= last))
    })
}

fn check_piece<W: RoundObserver>(
    epoch: &ResolvedEpoch,
    entries: &[RoundIndex],
    extent: Extent,
    tally: Tally,
) -> Result<PieceResult<W>> {
    let mut piece = PieceResult { tally, ..PieceResult::default() };
    let mut rounds = epoch.history.rounds(entries);
    let mut check = |entries: &[RoundIndex], cards: Option<&[core::Card]>| {
        // The nonce check reports the rounds that such a shoe lacks.
        let has_gap = extent == Extent::Whole && epoch.epoch.gap_at(entries[0].nonce).is_some();
        let extent = if has_gap || may_sit_out(epoch, extent) { Extent::Excerpt } else { extent };
        ShoeCheck { epoch, extent, piece: &mut piece, entries, cards }.run(&mut rounds)
    };
    let shoes: Vec<&[RoundIndex]> = entries.chunk_by(|one, next| one.nonce == next.nonce).collect();
    let table = &epoch.table;
    match &epoch.seeds() {
        None => shoes.iter().try_for_each(|shoe| check(shoe, None))?,
        // A lone round is dealt by the readable code, and by nothing else.
        Some(seeds) if extent == Extent::Lone => {
            for shoe in shoes {
                check(shoe, Some(&core::cards(&table.scheme, seeds, shoe[0].nonce)))?;
            }
        }
        Some(seeds) => {
            let mut shuffler = Shuffler::new(&table.scheme, seeds);
            for batch in shoes.chunks(Shuffler::BATCH) {
                let nonces: Vec<Nonce> = batch.iter().map(|shoe| shoe[0].nonce).collect();
                shuffler.shuffle(&nonces, cards_needed(epoch, batch));
                for (lane, shoe) in batch.iter().enumerate() {
                    check(shoe, Some(shuffler.shoe(lane)))?;
                }
            }
            piece.tally.draws = shuffler.draws;
            piece.tally.rejected_words = shuffler.rejected_words;
        }
    }
    Ok(piece)
}

fn cards_needed(epoch: &ResolvedEpoch, shoes: &[&[RoundIndex]]) -> usize {
    let reach = shoes.iter().copied().flatten().map(RoundIndex::reach).max();
    epoch.table.depth_for(reach.unwrap_or_default())
}

/// If hardly any round of an epoch matches, that has one cause, so it gets one finding.
fn merge_common_causes(epoch: &ResolvedEpoch, mut tally: Tally) -> Tally {
    if epoch.has_unknown_scheme() {
        tally.withdraw_failures(Reason::UnknownScheme);
    }
    // Cards without suits sometimes match by chance, whatever the seeds.
    let cards = tally.of(Check::Cards);
    let hardly_any_match = epoch.has_seeds && cards.failed > 1 && cards.failed >= 10 * cards.passed;
    let is_about_cards = |check| matches!(check, Check::Cards | Check::Position | Check::CutCard);
    if hardly_any_match && let Some(first) = tally.findings.remove_failures(is_about_cards) {
        tally.findings.put_first(first);
    }
    tally
}

fn require_a_round(epochs: &[ResolvedEpoch], history: &History, tally: &mut Tally) {
    if tally.counts.rounds > 0 {
        return;
    }
    if tally.of(Check::Cards).worst == Verdict::Pass {
        let reason = match history.unchecked_bets.len() as u64 {
            0 => Reason::NoRounds { had_commitment: tally.of(Check::Commitment).checked() > 0 },
            other_bets => Reason::NoCardGame { other_bets },
        };
        tally.list(Finding::new(Check::Cards, reason, Whereabouts::default()));
    }
    for epoch in epochs {
        tally.mark(epoch.index, Verdict::Incomplete);
    }
}

/// No accusation rests on the fast path alone: `core` deals the shoe behind each one again.
pub fn confirm_by_core(finding: &Finding, epochs: &[ResolvedEpoch]) -> Result<()> {
    let Whereabouts { epoch: Some(epoch), exhibit: Some(exhibit), nonce, .. } = &finding.at else {
        return Ok(());
    };
    let nonce = nonce.unwrap_or_default();
    let epoch = &epochs[*epoch];
    let Some(seeds) = epoch.seeds() else { return Ok(()) };
    ensure!(
        core::cards(&epoch.table.scheme, &seeds, nonce).starts_with(&exhibit.shoe),
        "the fast kernel and the reference code disagree on nonce {nonce}; run again with BJVERIFY_KERNEL=plain, and report this"
    );
    Ok(())
}
