//! Vectors for a casino's own tests, made by the reference code.

use crate::core::{self, ClientSeed, Decks, Hash, Nonce, SeedPair, ServerSeed};
use crate::fast::Shuffler;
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
pub fn emit(
    table: &Table,
    server: &ServerSeed,
    client: &ClientSeed,
    first: Nonce,
) -> Result<(Vec<Value>, bool)> {
    let given = table.all().filter(|setting| setting.origin == Origin::Given);
    let rules: Map<String, Value> =
        given.map(|setting| (setting.key.to_string(), typed(&setting.value))).collect();
    let vector = |why: &str, client: &ClientSeed, nonce: Nonce, count: usize| -> Result<Value> {
        let cards = core::traced_cards(
            &table.scheme,
            &table.seed_pair(server, client)?,
            nonce,
            count,
            |_| {},
        );
        let mut vector = json!({
            "why": why, "profile": table.profile.label(), "game": table.game, "decks": table.scheme.decks, "given": rules,
            "server_seed": server, "commitment": table.commitment(server)?, "client_seed": client, "nonce": nonce, "cards": cards,
        });
        if rules.is_empty()
            && let Some(fields) = vector.as_object_mut()
        {
            fields.shift_remove("given");
        }
        Ok(vector)
    };
    let count = if table.scheme.decks == Decks::Infinite { 52 } else { table.scheme.size() };
    let mut vectors = vec![
        vector("the first nonce", client, first, count)?,
        vector("the next nonce", client, first.wrapping_add(1), count)?,
        vector("a nonce of three digits", client, 100, count)?,
        vector(
            "a message that needs a second hash block",
            &"long-".repeat(12).parse()?,
            first,
            count,
        )?,
        vector("a client seed that is not ASCII, hashed as UTF-8", &"café".parse()?, first, count)?,
    ];
    let Some(rate) =
        DrawBias::of(&table.scheme).map(|bias| bias.rejection_rate).filter(|&rate| rate > 0.0)
    else {
        return Ok((vectors, false));
    };
    let found = find_rejection(table, &table.key(server)?, rate);
    if let Some((client, nonce)) = &found {
        vectors.push(vector(
            "a word is rejected in this shoe, which random tests almost never reach",
            client,
            *nonce,
            table.scheme.size(),
        )?);
    }
    Ok((vectors, found.is_none()))
}

fn find_rejection(table: &Table, key: &[u8], rate: f64) -> Option<(ClientSeed, Nonce)> {
    // Twenty times the expected search, but no more than the unaccelerated hash manages in a minute
    // or so.
    let draws = (20.0 / rate).min(if table.scheme.hash == Hash::Sha256 { f64::MAX } else { 2e8 });
    let tries = (draws / (NONCES_IN_TRY as f64 * table.scheme.size() as f64)).ceil() as usize;
    let nonces: Vec<Nonce> =
        (0..NONCES_IN_TRY).map(|at| table.first_nonce.wrapping_add(at)).collect();
    (0..tries).into_par_iter().by_exponential_blocks().find_map_first(|at| {
        let seeds = SeedPair { key: key.to_vec(), client: format!("rejects-{at}").parse().ok()? };
        let mut shuffler = Shuffler::new(&table.scheme, &seeds);
        let mut rejects = |nonces: &[Nonce]| {
            shuffler.shuffle(nonces, table.scheme.size());
            std::mem::take(&mut shuffler.rejected_words) > 0
        };
        let batch = nonces.chunks(Shuffler::BATCH).find(|batch| rejects(batch))?;
        Some((seeds.client.clone(), *batch.iter().find(|&&nonce| rejects(&[nonce]))?))
    })
}
