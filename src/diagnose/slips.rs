//! The usual causes of a mismatch, each tried on the first round that fails.

use super::assumptions::alternatives;
use super::contradicted::drop_contradicted;
use super::hint::BY_CHANCE;
use super::{Hint, Retry, Slip, SuspectRound, misreadings};
use crate::core::{Card, Commitment, Encoding, Nonce, PublicInputs, RecordedCard, ServerSeed};
use crate::fast::Shuffler;
use crate::game::Dealt;
use crate::profile::Key;
use crate::record::Round;
use crate::settings::spellings::{lookalikes, respellings, respelt_values};
use crate::settings::{Choice, SettingChange, Table};
use crate::verdict::Check;
use crate::verify::{Finding, Options, ResolvedEpoch, Verified, draw_order};
use std::ops::ControlFlow;

const NEARBY: Nonce = 200;
const WITHOUT_NONCE: Nonce = 5000;
const FINDINGS_TRIED: usize = 8;

pub fn hints(verified: &Verified, options: &Options) -> Vec<Hint> {
    let listed = verified.tally().findings.listed().into_iter().take(FINDINGS_TRIED);
    let first_few: Vec<(&Finding, &ResolvedEpoch)> =
        listed.filter_map(|finding| Some((finding, &verified.epochs[finding.at.epoch?]))).collect();
    let mut hints = Vec::from_iter(unused_seed_hint(verified));

    let unopened = first_few.iter().find(|(finding, epoch)| {
        finding.check == Check::Commitment && finding.checked == epoch.commitment_check
    });
    hints.extend(unopened.and_then(|(_, epoch)| misplaced_seed(epoch, &verified.epochs)));
    if let Some((_, epoch)) = unopened
        && let Some((seed, commitment)) =
            epoch.epoch.header.server_seed().zip(epoch.epoch.header.commitment())
    {
        hints.extend(commitment_hint(&epoch.table, &seed, &commitment));
    }
    // With the wrong value for a seed, nothing that the cards suggest can be trusted.
    let is_wrong_seed =
        |slip| matches!(slip, &Slip::CommitmentAsSeed | Slip::SeedOfOtherEpoch { .. });
    if hints.iter().map(|hint| &hint.slip).any(is_wrong_seed) {
        return hints;
    }
    if unopened.is_some_and(|(_, epoch)| epoch.has_wrong_seed() && epoch.has_typed_seed())
        && hints.is_empty()
    {
        let cards_match = verified.tally().of(Check::Cards).passed > 0;
        hints.push(Hint::new(Slip::OtherPairsHash { cards_match }, None));
    }
    let suspect = first_few
        .iter()
        .find_map(|&(finding, epoch)| Some((round_in_question(finding, epoch, options)?, epoch)));
    let Some((finding, epoch)) = suspect else { return hints };
    let Some(round) = finding.record() else { return hints };
    let (case, table) = (SuspectRound::new(epoch, round, options), &*epoch.table);
    if round.nonce.is_none() && table.scheme.has_nonce() {
        hints.extend(candidate_nonces(&case, table));
    } else if finding.check == Check::Cards && !case.cards_match() {
        hints.extend(seed_hint(&case, table));
    }
    if !case.passes() {
        let is_lone = verified.tally().counts.rounds == 1;
        let mut of_settings = setting_hints(&case, table, &finding, is_lone);
        if !is_lone {
            drop_contradicted(&mut of_settings, verified.history, options);
        }
        hints.extend(of_settings);
    }
    let is_unexplained = hints.is_empty() || epoch.has_unknown_scheme();
    let no_card_matches = verified.tally().of(Check::Cards).passed == 0;
    if is_unexplained && no_card_matches && finding.check == Check::Cards {
        let other = other_scheme(&case, table, &finding);
        let may_be_hashed = epoch.epoch.header.commitment().is_none()
            && epoch.server_seed().is_some_and(|seed| seed.text().parse::<Commitment>().is_ok());
        if other.is_some() && may_be_hashed {
            hints.push(Hint::new(Slip::SeedMayBeHashed, None));
        }
        hints.extend(other);
    }
    // No command can give a round of several boxes.
    if round.boxes.is_some() {
        hints.iter_mut().for_each(|hint| {
            drop(hint.retry.take_if(|it| matches!(it, Retry::Round(_) | Retry::Identify(_))))
        });
    }
    hints
}

/// A finding about a round that a slip could explain.
fn round_in_question(
    finding: &Finding,
    epoch: &ResolvedEpoch,
    options: &Options,
) -> Option<Finding> {
    if let Some(round) = finding.record() {
        let lacks_nonce = round.nonce.is_none() && epoch.table.scheme.has_nonce();
        return (finding.checked.fails() || lacks_nonce).then(|| finding.clone());
    }
    // No round is accused under a wrong seed, but the first round may still show what went wrong.
    if !epoch.has_wrong_seed() && !epoch.has_unknown_scheme() {
        return None;
    }
    let first = epoch.history.round(*epoch.epoch.rounds.first()?).ok()?;
    let tally = SuspectRound::new(epoch, &first.round, options).check()?;
    tally.findings.listed().into_iter().find(|finding| finding.checked.fails()).cloned()
}

/// A casino reveals a seed as the next one starts, so a recorder may list each one entry late.
fn misplaced_seed(epoch: &ResolvedEpoch, all: &[ResolvedEpoch]) -> Option<Hint> {
    let seed = &epoch.epoch.header.server_seed()?;
    let is_opened = |other: &&ResolvedEpoch| {
        let header = &other.epoch.header;
        header.commitment().is_some()
            && other.table.commitment(seed, &header.public()).ok() == header.commitment()
    };
    let opens = all.iter().find(is_opened)?.number();
    Some(Hint::new(Slip::SeedOfOtherEpoch { listed_in: epoch.number(), opens }, None))
}

/// Why a supplied seed fits none of the commitments that still lack one.
fn unused_seed_hint(verified: &Verified) -> Option<Hint> {
    let unused = verified.history.supplied.unused().map(|(_, seed)| seed);
    let unused: Vec<&ServerSeed> = unused.take(8).collect();
    let sealed = verified.epochs.iter().filter(|epoch| epoch.epoch.header.server_seed().is_none());
    sealed.take(200).find_map(|epoch| {
        let commitment = &epoch.commitment()?;
        unused.iter().find_map(|seed| commitment_hint(&epoch.table, seed, commitment))
    })
}

/// If hardly any card is right, a wrong profile is likelier than a cheating casino.
fn other_scheme(case: &SuspectRound, table: &Table, finding: &Finding) -> Option<Hint> {
    let draws = finding.at.exhibit.as_ref()?.draws(table);
    let is_right = |(shown, card): &&(Option<RecordedCard>, Card)| {
        shown.is_some_and(|shown| shown.fits(*card))
    };
    let hardly_any = 2 * draws.iter().filter(is_right).count() < draws.len();
    hardly_any.then(|| Hint::new(Slip::OtherScheme, Retry::Identify(Box::new(case.clone()))))
}

/// Why a seed might not hash to its commitment.
pub fn commitment_hint(table: &Table, seed: &ServerSeed, commitment: &Commitment) -> Option<Hint> {
    let hint = |slip, seed: Option<ServerSeed>, commitment: Option<&Commitment>, change| {
        let (profile, commitment) = (table.profile.clone(), commitment.cloned());
        Some(Hint::new(slip, Retry::Commit { profile, seed, commitment, change }))
    };
    if let Ok(as_commitment) = seed.text().parse::<Commitment>() {
        let as_seed: ServerSeed = commitment.to_string().parse().ok()?;
        if as_commitment == *commitment {
            return hint(Slip::CommitmentAsSeed, None, Some(commitment), None);
        }
        if as_seed.opens(&as_commitment).is_some() {
            return hint(Slip::SeedAndCommitmentSwapped, Some(as_seed), Some(&as_commitment), None);
        }
    }
    if table.scheme.commitment.is_some() {
        return None;
    }
    let hashes_to_it = |text: &String| table.scheme.hash.of(text.as_bytes()) == *commitment;
    let due = table.scheme.committed;
    if due == Encoding::Text
        && let Some(meant) = respellings(seed.text()).into_iter().find(hashes_to_it)
    {
        let respelt = meant.parse().ok();
        return hint(Slip::CommittedSpelling { meant }, respelt, Some(commitment), None);
    }
    if let Some(found) = seed.opens(commitment) {
        let change = SettingChange::setting(Key::Committed, found);
        let slip = Slip::CommitmentEncoding { found, due };
        return hint(slip, Some(seed.clone()), Some(commitment), Some(change));
    }
    ["\n", "\r\n"].iter().map(|end| format!("{seed}{end}")).find(hashes_to_it)?;
    hint(Slip::CommitmentNewline, Some(seed.clone()), None, None)
}

/// The chance that the round's cards occur somewhere in a random shoe.
fn chance_in_shoe(case: &SuspectRound, table: &Table) -> f64 {
    case.chance() * table.shoe_end().unwrap_or(1) as f64
}

fn seed_hint(case: &SuspectRound, table: &Table) -> Option<Hint> {
    let tries = (BY_CHANCE / chance_in_shoe(case, table)) as usize;
    if tries == 0 {
        return None;
    }
    let respelt = other_seeds(case, table, tries)?.into_iter().find(|(_, it)| it.cards_match());
    let (slip, meant) = respelt.or_else(|| nearby_nonce(case, table, tries))?;
    let unburnt = SuspectRound { given: meant.given.clone().with(Key::Burn, "0"), ..meant.clone() };
    if !meant.passes() && unburnt.passes() {
        return Some(Hint { skips_burn: true, ..Hint::new(slip, unburnt.retry()) });
    }
    Some(Hint::new(slip, meant.retry()))
}

/// The round with each likely copying error in its seeds undone, the likeliest first.
fn other_seeds(
    case: &SuspectRound,
    table: &Table,
    tries: usize,
) -> Option<Vec<(Slip, SuspectRound)>> {
    let (server, client) =
        (case.server.as_ref()?.text(), case.client.as_ref().map_or("", |seed| seed.text()));
    let swapped =
        SuspectRound { server: client.parse().ok(), client: server.parse().ok(), ..case.clone() };
    let mut others = vec![(Slip::SeedsSwapped, swapped)];
    let commitment = case.commitment.as_ref().map(Commitment::to_string);
    if let Some(commitment) = commitment.filter(|commitment| commitment != server) {
        for encoding in Encoding::WORDS {
            let given = case.given.clone().with(Key::SeedAsKey, encoding).with(Key::SeedBytes, "0");
            let server = commitment.parse().ok();
            let other = SuspectRound { given, server, commitment: None, ..case.clone() };
            others.push((Slip::CommitmentAsKey, other));
        }
    }
    for meant in lookalikes(client).take(tries) {
        let other = SuspectRound { client: meant.parse().ok(), ..case.clone() };
        others.push((Slip::ClientSeedSpelling { meant, given: client.into() }, other));
    }
    for (name, meant) in respelt_values(&PublicInputs { client: None, ..case.public() }) {
        let other = SuspectRound { inputs: meant.inputs, ..case.clone() };
        others.push((Slip::InputSpelling { name }, other));
    }
    if table.scheme.key == Encoding::Text {
        for meant in respellings(server) {
            let other = SuspectRound { server: meant.parse().ok(), ..case.clone() };
            others.push((Slip::KeySpelling { meant }, other));
        }
    }
    Some(others)
}

fn nearby_nonce(case: &SuspectRound, table: &Table, tries: usize) -> Option<(Slip, SuspectRound)> {
    let given = case.round.nonce?;
    let steps = 1..=(tries as Nonce / 2).clamp(1, NEARBY);
    let both_sides = |step| [given.checked_add(step), given.checked_sub(step)];
    let nearby: Vec<Nonce> = steps.flat_map(both_sides).flatten().collect();
    let meant = *matching_nonces(case, table, &nearby)?.first()?;
    Some((Slip::NearbyNonce { meant, given }, with_nonce(case, meant)))
}

fn with_nonce(case: &SuspectRound, nonce: Nonce) -> SuspectRound {
    SuspectRound { round: Round { nonce: Some(nonce), ..case.round.clone() }, ..case.clone() }
}

fn matching_nonces(case: &SuspectRound, table: &Table, nonces: &[Nonce]) -> Option<Vec<Nonce>> {
    let seeds = table.seed_pair(case.server.as_ref()?, &case.public()).ok()?;
    let cards = draw_order(table, &case.round);
    let depth = table.depth_for(cards.len());
    let mut found = Vec::new();
    Shuffler::new(&table.scheme, &seeds).each(nonces.iter().copied(), depth, |shoe, nonce| {
        if table.starts(shoe).any(|start| Dealt { shoe, start }.has(&cards)) {
            found.push(nonce);
        }
        ControlFlow::Continue(())
    });
    Some(found)
}

fn candidate_nonces(case: &SuspectRound, table: &Table) -> Option<Hint> {
    let nonces: Vec<Nonce> =
        (0..WITHOUT_NONCE).filter(|&nonce| table.within_limit(nonce)).collect();
    let found = matching_nonces(case, table, &nonces)?;
    let by_chance = -(-chance_in_shoe(case, table) * nonces.len() as f64).exp_m1();
    let retry = found.first().map(|&nonce| with_nonce(case, nonce).retry());
    Some(Hint::new(Slip::NonceCandidates { searched: nonces.len(), found, by_chance }, retry))
}

/// Single changes under which the round passes, whatever the origin of the setting.
fn setting_hints(
    case: &SuspectRound,
    table: &Table,
    finding: &Finding,
    is_lone: bool,
) -> Vec<Hint> {
    const MOST: usize = 3;
    /// About how many changes move the cards, each of which could match by chance.
    const CHANGES_OF_CARDS: f64 = 16.0;
    if finding.check == Check::Cards && chance_in_shoe(case, table) * CHANGES_OF_CARDS > BY_CHANCE {
        return Vec::new();
    }
    let mut hints = Vec::from_iter(misreadings::hint(case, finding.check, is_lone));
    for (change, origin) in alternatives(table, finding) {
        let mut other = SuspectRound { given: case.given.clone().trying(&change), ..case.clone() };
        let in_force = match change.of {
            Choice::Setting(key) => table.get(key).unwrap_or_default(),
            Choice::Profile | Choice::Game => {
                other.given.settings.clear();
                other.given.tried.clear();
                table.profile.name.clone()
            }
        };
        if hints.len() < MOST && other.passes() {
            hints.push(Hint::new(
                Slip::Setting { change, in_force, origin, in_history: None },
                other.retry(),
            ));
        }
    }
    hints
}
