//! Housebets' baccarat: a capture (`meta`, `seeds`, `rounds`), the site's bet history, or one game.
//!
//! The recorder's own verdicts are ignored, since they are not evidence.

mod game;

use crate::core::{ClientSeed, Commitment, Nonce, ServerSeed};
use crate::game::Game;
use crate::record::json::opaque::Unread;
use crate::record::{
    Announced, Batch, Fields, Header, Label, OpaqueJson, RetiredSeed, RoundIndex, Whole,
};
use crate::text::{Invalid, quoted};
use game::{HousebetsRound, SiteGame, SiteRound};
use serde::Deserialize;

const SCHEMA: &str = "housebets-baccarat-capture-v1";
/// A capture's `nonceStart` is the counter before play, which is one less than this.
const FIRST_NONCE: Nonce = 1;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct HousebetsCapture {
    meta: HousebetsMeta,
    pre_capture: Option<HousebetsSeeds>,
    #[serde(default)]
    seeds: Vec<HousebetsSeeds>,
    #[serde(default)]
    rounds: Vec<HousebetsRound>,
}

/// Unknown keys are allowed here: they only describe the capture.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct HousebetsMeta {
    schema: String,
    created_at: Option<Label>,
    total_rounds: Option<Whole>,
    epochs: Option<Whole>,
    post_capture: Option<PostCapture>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct PostCapture {
    active_pair: Option<ActivePair>,
    history: Option<BetHistory>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ActivePair {
    hashed_server_seed: Commitment,
}

/// Unknown keys are allowed here: they are for paging.
#[derive(Deserialize)]
pub struct BetHistory {
    history: Vec<SiteGame>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct HousebetsSeeds {
    epoch: Option<Whole>,
    client_seed: Option<ClientSeed>,
    hashed_server_seed: Commitment,
    hashed_next_server_seed: Option<Commitment>,
    revealed_server_seed: Option<ServerSeed>,
    nonce_start: Option<Whole>,
    nonce_end: Option<Whole>,
    rounds: Option<Whole>,
    server_nonce_at_rotation: Option<Whole>,
    next_client_seed: Option<ClientSeed>,
    #[serde(alias = "at")]
    rotated_at: Option<OpaqueJson>,
    _seed_id: Option<Unread>,
    _server_pair_id_at_rotation: Option<Unread>,
    _nonce_at_record: Option<Unread>,
    _client_seed_drawn_after_commitment: Option<Unread>,
    #[serde(alias = "commitVerified")]
    _commitment_valid: Option<Unread>,
    _chain_link_ok: Option<Unread>,
}

fn blank_header() -> Header {
    Header::of_game("housebets", Game::Baccarat)
}

impl HousebetsSeeds {
    fn header(&self) -> Header {
        let first = self.nonce_start.map_or(FIRST_NONCE, |Whole(start)| start.max(FIRST_NONCE));
        let by_count = self.rounds.map(|Whole(count)| (first - 1).saturating_add(count));
        let ends = [self.nonce_end, self.server_nonce_at_rotation].map(|end| end.map(u64::from));
        // The highest of the three, so that no round which one of them counts can go missing.
        let last = ends.into_iter().chain([by_count]).flatten().max();
        Header {
            epoch: self.epoch.map(u64::from),
            server_seed: self.revealed_server_seed.clone(),
            commitment: Some(self.hashed_server_seed.clone()),
            next_commitment: self.hashed_next_server_seed.clone(),
            client_seed: self.client_seed.clone(),
            first_nonce: Some(first).filter(|&first| first > FIRST_NONCE),
            last_nonce: last.filter(|&last| last >= first),
            time: self.rotated_at.clone(),
            revealed_at: self.rotated_at.clone(),
            ..blank_header()
        }
    }
}

/// Each seed pair's header, and its rounds.
#[derive(Default)]
struct SeedPairs(Vec<(Header, Vec<RoundIndex>)>);

impl SeedPairs {
    /// Adds the round to the pair whose commitment the site's own response names.
    fn add(&mut self, game: SiteRound, batch: &mut Batch) -> Result<(), Invalid> {
        let SiteRound { round, is_in_play } = game;
        let known = self.0.iter().rposition(|(header, _)| header.commitment == round.commitment);
        let at = known.unwrap_or_else(|| {
            let (commitment, client_seed) = (round.commitment.clone(), round.client_seed.clone());
            self.0.push((Header { commitment, client_seed, ..blank_header() }, Vec::new()));
            self.0.len() - 1
        });
        let (header, entries) = &mut self.0[at];
        if is_in_play {
            header.unread_nonces.get_or_insert_default().extend(round.nonce);
        } else {
            round.validate()?;
            entries.push(batch.put(&round)?);
        }
        Ok(())
    }
}

impl BetHistory {
    pub fn add_to(self, batch: &mut Batch) -> Result<(), Invalid> {
        let mut pairs = SeedPairs::default();
        self.history.into_iter().try_for_each(|game| pairs.add(game.into_round()?, batch))?;
        pairs.0.into_iter().try_for_each(|(header, entries)| batch.add(header, entries))
    }
}

pub fn add_game(game: SiteGame, batch: &mut Batch) -> Result<(), Invalid> {
    BetHistory { history: vec![game] }.add_to(batch)
}

impl HousebetsCapture {
    pub fn add_to(self, batch: &mut Batch) -> Result<(), Invalid> {
        let Self { meta, pre_capture, seeds, rounds } = self;
        if meta.schema != SCHEMA {
            invalid!(
                "meta.schema is {}, but bjverify reads only {SCHEMA}; look for a newer bjverify",
                quoted(&meta.schema)
            );
        }
        let PostCapture { active_pair, history } = meta.post_capture.unwrap_or_default();
        let mut pairs = SeedPairs(seeds.iter().map(|seed| (seed.header(), Vec::new())).collect());
        for (at, row) in rounds.into_iter().enumerate() {
            let added = row.into_round().and_then(|round| pairs.add(round, batch));
            added.or_else(|cause| invalid!("rounds[{at}]: {cause}"))?;
        }
        for game in history.into_iter().flat_map(|history| history.history) {
            pairs.add(game.into_round()?, batch)?;
        }

        let announced = Announced {
            capture: meta.created_at.map(String::from),
            epochs: meta.epochs.map(u64::from),
            rounds: meta.total_rounds.map(u64::from),
        };
        let mut previous =
            pre_capture.map(|seed| retired(seed, pairs.0.first().map(|pair| &pair.0)));
        let contradictions = contradictions(&seeds, active_pair, announced.epochs);
        for (header, entries) in pairs.0 {
            let announced = Some(Box::new(announced.clone()));
            batch.add(Header { announced, previous: previous.take(), ..header }, entries)?;
        }
        contradictions.into_iter().try_for_each(|header| batch.add(header, Vec::new()))
    }
}

fn retired(seed: HousebetsSeeds, first: Option<&Header>) -> Box<RetiredSeed> {
    // An excerpt may lack the epoch that was promised.
    let is_followed = first.is_some_and(|header| header.epoch.is_none_or(|number| number == 0));
    Box::new(RetiredSeed {
        server_seed: seed.revealed_server_seed,
        commitment: Some(seed.hashed_server_seed),
        next_commitment: seed.hashed_next_server_seed.filter(|_| is_followed),
        client_seed: seed.client_seed,
    })
}

/// Extra headers for where one entry contradicts another's seeds, so that the checks find it.
fn contradictions(
    seeds: &[HousebetsSeeds],
    active: Option<ActivePair>,
    epochs: Option<u64>,
) -> Vec<Header> {
    let mut headers = Vec::new();
    for (seed, next) in seeds.iter().zip(seeds.iter().skip(1)) {
        let is_next = seed.hashed_next_server_seed.as_ref() == Some(&next.hashed_server_seed);
        if is_next && seed.next_client_seed.is_some() && seed.next_client_seed != next.client_seed {
            let (commitment, client_seed) =
                (Some(next.hashed_server_seed.clone()), seed.next_client_seed.clone());
            headers.push(Header { commitment, client_seed, ..blank_header() });
        }
    }
    let is_last =
        |seed: &&HousebetsSeeds| seed.epoch.map(|Whole(number)| number.saturating_add(1)) == epochs;
    if let Some((last, active)) = seeds.last().filter(is_last).zip(active)
        && last.hashed_next_server_seed.as_ref() != Some(&active.hashed_server_seed)
    {
        headers.push(Header { next_commitment: Some(active.hashed_server_seed), ..last.header() });
    }
    headers
}
