//! Vectors for a casino's own tests, made by the reference code.

use crate::analysis::renewed;
use crate::core::{self, Card, Counter, Decks, End, Nonce, Public, SeedPair};
use crate::fast::{Shuffler, has_kernels};
use crate::game::{CardSource, Seat};
use crate::profile::Origin;
use crate::record::typed;
use crate::table::{DrawBias, Table};
use anyhow::Result;
use rayon::prelude::*;
use serde_json::{Map, Value, json};

/// The search for a rejected word tries this many nonces under each client seed, which is within
/// any usual limit on shoes.
const NONCES_IN_TRY: Nonce = 992;

/// The vectors, and whether the scheme rejects words but no such shoe was found.
pub fn emit(table: &Table, seeds: &SeedPair, first: Nonce) -> Result<(Vec<Value>, bool)> {
    let scheme = &table.scheme;
    let count = if scheme.decks == Decks::Infinite { 52 } else { scheme.size() };
    let mut vectors = Vec::new();
    if scheme.has_nonce() {
        vectors.push(vector("the first nonce", table, seeds, first, count)?);
        vectors.push(vector("the next nonce", table, seeds, first.wrapping_add(1), count)?);
        vectors.push(vector("a nonce of three digits", table, seeds, 100, count)?);
    } else {
        vectors.push(vector("the one shoe of these seeds", table, seeds, first, count)?);
        let other = renewed(seeds, scheme, 1);
        if table.key(&other.server).is_ok() {
            vectors.push(vector("the shoe of other seeds", table, &other, first, count)?);
        }
    }
    for (why, client) in [
        ("a message that needs a second hash block", "long-".repeat(12)),
        ("a client seed that is not ASCII, hashed as UTF-8", "café".into()),
    ] {
        // A scheme may take no client seed, or only hex.
        if let Some(seeds) = with_client(table, seeds, &client) {
            vectors.push(vector(why, table, &seeds, first, count)?);
        }
    }
    let rate = DrawBias::of(scheme).map_or(0.0, |bias| bias.rejection_rate);
    if rate == 0.0 {
        return Ok((vectors, false));
    }
    let Some((seeds, nonce)) = find_rejection(table, seeds, rate) else {
        return Ok((vectors, true));
    };
    let why = if rate < 1e-4 {
        "a word is rejected in this shoe, which random tests almost never reach"
    } else {
        "a word is rejected in this shoe"
    };
    vectors.push(vector(why, table, &seeds, nonce, scheme.size())?);
    Ok((vectors, false))
}

fn vector(why: &str, table: &Table, seeds: &SeedPair, nonce: Nonce, count: usize) -> Result<Value> {
    let given = table.all().filter(|setting| setting.origin == Origin::Given);
    let given: Map<String, Value> =
        given.map(|setting| (setting.key.to_string(), typed(&setting.value))).collect();
    let cards = core::traced_cards(&table.scheme, seeds, nonce, count, |_| {});
    let Public { client, inputs } = &seeds.public;
    let mut vector = json!({
        "why": why, "profile": table.profile.label(), "game": table.game, "decks": table.scheme.decks,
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
    table.seed_pair(&seeds.server, &Public { client: Some(client), ..seeds.public.clone() }).ok()
}

fn find_rejection(table: &Table, seeds: &SeedPair, rate: f64) -> Option<(SeedPair, Nonce)> {
    let scheme = &table.scheme;
    // No more than some seconds' work, and none where that would most likely be in vain.
    let budget = match scheme.counter {
        _ if has_kernels(scheme) => 1e11,
        Counter::Stream if scheme.has_nonce() => 1e8,
        _ => 1e7,
    };
    if rate * budget < 0.5 {
        return None;
    }
    let count = if scheme.has_nonce() { NONCES_IN_TRY } else { 1 };
    let nonces: Vec<Nonce> = (0..count).map(|at| table.first_nonce.wrapping_add(at)).collect();
    let draws = (20.0 / rate).min(budget);
    let tries = 20 + (draws / (nonces.len() * scheme.size()) as f64) as usize;
    (0..tries).into_par_iter().by_exponential_blocks().find_map_first(|at| {
        let seeds = with_client(table, seeds, &format!("rejects-{at}"))
            .unwrap_or_else(|| renewed(seeds, scheme, at as u64));
        table.key(&seeds.server).ok()?;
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
