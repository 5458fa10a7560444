//! Vectors for a casino's own tests, whose cards the reference code makes.

use super::boxes::{self, ReachedOnBoxes};
use super::rounds::{Reached, search};
use crate::analysis::renewed;
use crate::core::{self, Card, Counter, Decks, End, Nonce, PublicInputs, SeedPair};
use crate::fast::{Shuffler, has_kernels};
use crate::game::{Bet, CardSource, Seat};
use crate::profile::{CutBoundary, Key, Origin};
use crate::record::{Round, settings_in_json};
use crate::settings::{DrawBias, Table};
use anyhow::Result;
use rayon::prelude::*;
use serde_json::{Value, json};

/// A search tries this many nonces under each client seed, or as many as the limit on shoes allows.
const NONCES_IN_TRY: Nonce = 992;
const MOST_TRIES: usize = 400_000;

pub struct Emitted {
    pub vectors: Vec<Value>,
    /// Whether the scheme rejects words, but no such shoe was found.
    pub lacks_rejection: bool,
    /// The ids of the scenarios that no round reached.
    pub unreached: Vec<String>,
}

/// An id, and why the vector is there.
type VectorLabel<'a> = (&'a str, &'a str);

/// With more than one box, rounds on that many boxes follow those on one.
pub fn emit(table: &Table, seeds: &SeedPair, first: Nonce, boxes: usize) -> Result<Emitted> {
    let table = &as_offered(table);
    let mut vectors = shoes(table, seeds, first)?;
    let seed_pairs = (0..MOST_TRIES).filter_map(|at| of_try(table, seeds, "rounds", at));
    let (reached, mut unreached) = search(table, seed_pairs.clone(), &nonces_of_try(table));
    for round in &reached {
        vectors.push(played(round, table)?);
    }
    if boxes > 1 {
        for (scenario, round) in boxes::search(boxes, table, seed_pairs, &nonces_of_try(table)) {
            match round {
                Some(round) => {
                    vectors.push(played_on_boxes((scenario.id, scenario.why), &round, table)?)
                }
                None => unreached.push(scenario.id.to_owned()),
            }
        }
    }
    let rate = DrawBias::of(&table.scheme).map_or(0.0, |bias| bias.rejection_rate);
    let rejection = if rate > 0.0 { find_rejection(table, seeds, rate) } else { None };
    if let Some((seeds, nonce)) = &rejection {
        let why = if rate < 1e-4 {
            "a word is rejected in this shoe, which random tests almost never reach"
        } else {
            "a word is rejected in this shoe"
        };
        vectors.push(vector(("shoe/rejection", why), table, seeds, *nonce, table.scheme.size())?);
    }
    Ok(Emitted { vectors, lacks_rejection: rate > 0.0 && rejection.is_none(), unreached })
}

/// The table without the options that only a default gives it. A casino's dealer may well lack them.
fn as_offered(table: &Table) -> Table {
    let mut offered = table.clone();
    offered.settings.rules.even_money &= table.origin(Key::EvenMoney) != Origin::Assumed;
    let is_of_a_casino = table.profile.casino.is_some() || table.profile.path.is_some();
    let is_default = |key| table.origin(key) == Origin::Assumed && !table.is_marked_assumed(key);
    let is_optional = |bet: Bet| is_of_a_casino && bet.is_side_bet() && bet != Bet::Tie;
    offered
        .settings
        .pays
        .prices
        .retain(|&(bet, _), _| !(is_optional(bet) && Key::prices_of_wins(bet).all(is_default)));
    offered
}

fn cards_shown(table: &Table) -> usize {
    if table.scheme.decks == Decks::Infinite { 52 } else { table.scheme.size() }
}

fn shoes(table: &Table, seeds: &SeedPair, first: Nonce) -> Result<Vec<Value>> {
    let shoe = |label, seeds: &SeedPair, nonce| {
        let mut shoe = vector(label, table, seeds, nonce, cards_shown(table))?;
        if let Some(cut) = table.cut_place() {
            shoe["cut"] = json!(cut);
        }
        if let Some(end) = table.shoe_end().filter(|_| table.cut_boundary != CutBoundary::Either) {
            shoe["last_start"] = json!(end - 1);
        }
        anyhow::Ok(shoe)
    };
    let mut vectors = Vec::new();
    if table.scheme.has_nonce() {
        vectors.push(shoe(("shoe/first", "the first nonce"), seeds, first)?);
        let later = [
            (("shoe/next", "the next nonce"), first.wrapping_add(1)),
            (("shoe/nonce-100", "a nonce of three digits"), 100),
        ];
        for (label, nonce) in later.into_iter().filter(|&(_, nonce)| table.within_limit(nonce)) {
            vectors.push(shoe(label, seeds, nonce)?);
        }
    } else {
        vectors.push(shoe(("shoe/first", "the one shoe of these seeds"), seeds, first)?);
        let other = renewed(seeds, &table.scheme, 1);
        if table.key(&other.server).is_ok() {
            vectors.push(shoe(("shoe/next", "the shoe of other seeds"), &other, first)?);
        }
    }
    for (label, client) in [
        (("shoe/long-seed", "a message that needs a second hash block"), "long-".repeat(12)),
        (("shoe/utf-8", "a client seed that is not ASCII, hashed as UTF-8"), "café".into()),
    ] {
        // A scheme may take no client seed, or only hex.
        if let Some(seeds) = with_client(table, seeds, &client) {
            vectors.push(shoe(label, &seeds, first)?);
        }
    }
    Ok(vectors)
}

/// A shoe, with its first round.
fn played(round: &Reached, table: &Table) -> Result<Value> {
    let Reached { id, why, seeds, nonce, play, stake } = round;
    let mut vector = vector((id, why), table, seeds, *nonce, cards_shown(table))?;
    add_round(&mut vector, &play.record(table, stake)?)?;
    if let Some(offers) = play.offers() {
        vector["offers"] = json!(offers);
    }
    Ok(vector)
}

fn played_on_boxes(label: VectorLabel, round: &ReachedOnBoxes, table: &Table) -> Result<Value> {
    let mut vector = vector(label, table, &round.seeds, round.nonce, cards_shown(table))?;
    // `deal` describes the opening on one box.
    vector.as_object_mut().and_then(|fields| fields.shift_remove("deal"));
    add_round(&mut vector, &round.record)?;
    Ok(vector)
}

fn add_round(vector: &mut Value, round: &Round) -> Result<()> {
    for (name, field) in serde_json::to_value(round)?.as_object().into_iter().flatten() {
        vector[name] = field.clone();
    }
    Ok(())
}

fn vector(
    (id, why): VectorLabel,
    table: &Table,
    seeds: &SeedPair,
    nonce: Nonce,
    count: usize,
) -> Result<Value> {
    let given = settings_in_json(table.all().filter(|setting| setting.origin == Origin::Given));
    let cards = core::traced_cards(&table.scheme, seeds, nonce, count, |_| {});
    let PublicInputs { client, inputs } = &seeds.public;
    let mut vector = json!({
        "id": id, "why": why, "profile": table.profile.label(), "game": table.game, "decks": table.scheme.decks,
        "given": Some(&given).filter(|given| !given.is_empty()),
        "server_seed": seeds.server, "commitment": table.commitment(&seeds.server, &seeds.public)?,
        "client_seed": client, "inputs": Some(inputs).filter(|inputs| !inputs.0.is_empty()),
        "nonce": table.scheme.has_nonce().then_some(nonce), "cards": cards, "deal": opening(table, &cards),
    });
    if let Some(fields) = vector.as_object_mut() {
        fields.retain(|_, value| !value.is_null());
    }
    Ok(vector)
}

/// Each side's first two cards, where the shoe alone does not show them.
fn opening(table: &Table, shoe: &[Card]) -> Option<Value> {
    let mut run = Some(table.run(shoe)).filter(|run| run.dealer_from == End::End)?;
    let mut two = |seat| Some([run.draw(seat, 0).ok()?, run.draw(seat, 1).ok()?]);
    Some(json!({ "player": two(Seat::Player(0))?, "dealer": two(Seat::House)? }))
}

fn with_client(table: &Table, seeds: &SeedPair, client: &str) -> Option<SeedPair> {
    let client = client.parse().ok().filter(|_| table.scheme.has_client_seed())?;
    let public = PublicInputs { client: Some(client), ..seeds.public.clone() };
    table.seed_pair(&seeds.server, &public).ok()
}

fn nonces_of_try(table: &Table) -> Vec<Nonce> {
    let count = if table.scheme.has_nonce() { NONCES_IN_TRY } else { 1 };
    (0..count)
        .map(|at| table.first_nonce.wrapping_add(at))
        .filter(|&nonce| table.within_limit(nonce))
        .collect()
}

/// Other seeds for each try of a search.
fn of_try(table: &Table, seeds: &SeedPair, search: &str, at: usize) -> Option<SeedPair> {
    let seeds = with_client(table, seeds, &format!("{search}-{at}"))
        .unwrap_or_else(|| renewed(seeds, &table.scheme, at as u64));
    table.key(&seeds.server).is_ok().then_some(seeds)
}

fn find_rejection(table: &Table, seeds: &SeedPair, rate: f64) -> Option<(SeedPair, Nonce)> {
    let scheme = &table.scheme;
    // Spend a few seconds at most, and none if the search would most likely fail.
    let budget = match scheme.counter {
        _ if has_kernels(scheme) => 1e11,
        Counter::Stream if scheme.has_nonce() => 1e8,
        _ => 1e7,
    };
    if rate * budget < 0.5 {
        return None;
    }
    let nonces = nonces_of_try(table);
    let draws = (20.0 / rate).min(budget);
    let tries = 20 + (draws / (nonces.len() * scheme.size()) as f64) as usize;
    (0..tries).into_par_iter().by_exponential_blocks().find_map_first(|at| {
        let seeds = of_try(table, seeds, "rejects", at)?;
        let mut shuffler = Shuffler::new(scheme, &seeds);
        let mut rejects = |nonces: &[Nonce]| {
            shuffler.shuffle(nonces, scheme.size());
            std::mem::take(&mut shuffler.rejected_words) > 0
        };
        let batch = nonces.chunks(Shuffler::BATCH).find(|batch| rejects(batch))?;
        let nonce = *batch.iter().find(|&&nonce| rejects(&[nonce]))?;
        Some((seeds.clone(), nonce))
    })
}
