//! Slips in a seed that a person copied. None of them is a promise that the casino broke.

use super::{Correction, NotASeed, Reason, ResolvedEpoch, SeedSlip, draw_order};
use crate::core::{self, ClientSeed, Commitment, PublicInputs, ServerSeed};
use crate::game::Dealt;
use crate::record::{Epoch, History, is_spoilt_by_spreadsheet, says_unrevealed};
use crate::settings::Table;

/// A longer seed is not searched for a lost character.
const LONGEST_SEED: usize = 128;
const MOST_LOST_ZEROS: usize = 12;
const ROUNDS_TRIED: usize = 3;

/// Whether the user typed the epoch's server seed, or it comes from their notes.
pub fn is_typed(history: &History, epoch: &Epoch) -> bool {
    let is_supplied =
        epoch.header.server_seed().as_ref().is_some_and(|it| history.supplied.has(it));
    let first = || history.round(*epoch.rounds.first()?).ok();
    let is_noted = history.sources.has_notes && first().is_some_and(|it| it.round.is_notes());
    (is_supplied || is_noted) && !history.supplied.answers.is_exact
}

/// Why a typed seed does not hash to its commitment, if no casino can have caused that.
pub fn slip(
    table: &Table,
    seed: &ServerSeed,
    public: &PublicInputs,
    commitment: &Commitment,
) -> Option<Reason> {
    let text = seed.text().trim();
    for (slip, meant) in one_character_away(text) {
        let Ok(seed) = meant.parse::<ServerSeed>() else { continue };
        if table.commitment(&seed, public).as_ref() == Ok(commitment) {
            let commitment = commitment.clone();
            return Some(Reason::Miscopied(Box::new(Correction { slip, seed, commitment })));
        }
    }
    let is_hex = text.bytes().all(|byte| byte.is_ascii_hexdigit());
    let what = if text.parse::<Commitment>().as_ref() == Ok(commitment) {
        NotASeed::Commitment
    } else if is_hex && text.len() > 16 && text.len() % 2 == 1 {
        NotASeed::CutShort
    } else if public.client.as_ref().is_some_and(|client| client.text() == text) {
        NotASeed::ClientSeed
    } else if text.contains([' ', ':']) && not_a_seed(seed).is_none() {
        NotASeed::Words
    } else {
        not_a_seed(seed)?
    };
    Some(Reason::NotASeed(what))
}

/// What a text is, if it cannot be any casino's seed.
pub fn not_a_seed(seed: &ServerSeed) -> Option<NotASeed> {
    let text = seed.text().trim();
    if text.contains("://") || text.starts_with("www.") {
        Some(NotASeed::Link)
    } else if text.contains('…') || text.contains("...") {
        Some(NotASeed::CutShort)
    } else if says_unrevealed(text) {
        Some(NotASeed::Words)
    } else {
        is_spoilt_by_spreadsheet(text).then_some(NotASeed::SpoiltCell)
    }
}

/// The text with one hex digit put in, or one character taken out.
fn one_character_away(text: &str) -> Vec<(SeedSlip, String)> {
    let mut all = Vec::new();
    if text.len() > LONGEST_SEED {
        return all;
    }
    for at in (0..=text.len()).filter(|&at| text.is_char_boundary(at)) {
        let (before, after) = text.split_at(at);
        for digit in "0123456789abcdefABCDEF".chars() {
            all.push((SeedSlip::LostCharacter, format!("{before}{digit}{after}")));
        }
        let mut rest = after.chars();
        all.extend(
            rest.next().map(|_| (SeedSlip::ExtraCharacter, format!("{before}{}", rest.as_str()))),
        );
    }
    all
}

/// The client seed with the zeros that a spreadsheet took off it, if only that deals the first rounds.
pub fn with_lost_zeros(epoch: &ResolvedEpoch) -> Option<ClientSeed> {
    let (header, table) = (&epoch.epoch.header, &epoch.table);
    let client = epoch.history.sources.has_notes.then(|| header.client_seed())??;
    let client = client.text();
    let server = &epoch.dealing_seed().filter(|_| client.bytes().all(|it| it.is_ascii_digit()))?;
    let first = &epoch.epoch.rounds[..epoch.epoch.rounds.len().min(ROUNDS_TRIED)];
    let rounds = epoch.history.rounds(first).flatten().filter(|it| it.round.is_notes());
    let draws: Vec<_> =
        rounds.filter_map(|it| Some((it.round.nonce?, draw_order(table, &it.round)))).collect();
    let deals_them = |client: &ClientSeed| {
        let public = PublicInputs { client: Some(client.clone()), ..header.public() };
        table.seed_pair(server, &public).is_ok_and(|seeds| {
            draws.iter().all(|(nonce, drawn)| {
                let shoe = &core::cards(&table.scheme, &seeds, *nonce);
                table.starts(shoe).any(|start| Dealt { shoe, start }.has(drawn))
            })
        })
    };
    let padded =
        (0..=MOST_LOST_ZEROS).filter_map(|zeros| ("0".repeat(zeros) + client).parse().ok());
    padded.into_iter().find(deals_them).filter(|meant: &ClientSeed| meant.text() != client)
}
