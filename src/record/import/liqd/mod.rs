//! LIQD's capture: one object with `meta`, `seeds` and `bets`.
//!
//! The recorder's own verdicts and recomputed sequences are ignored, since they are not evidence.

mod row;

use crate::core::{ClientSeed, Commitment, Decks, ServerSeed};
use crate::game::{Amount, Bet, Category, Fraction, Game};
use crate::record::json::fields::{Fields, ObjectOf, each_key};
use crate::record::json::lists::each;
use crate::record::json::opaque::Unread;
use crate::record::{
    Announced, Batch, Declarations, Header, Label, OpaqueJson, Percent, Prices, RetiredSeed,
    RoundIndex, Unique, Whole,
};
use crate::text::{Invalid, nearest, quoted, unknown};
use row::LiqdRound;
use serde::Deserialize;
use serde::de::{self, IgnoredAny, MapAccess};
use std::collections::BTreeMap;

const SCHEMA: &str = "liqd-blackjack-capture-v1";

#[derive(Default)]
struct LiqdMeta {
    schema: String,
    currency: Option<Label>,
    decks: Option<Decks>,
    planned_total: Option<Whole>,
    house_edge: Option<Amount>,
    payout: Option<Payout>,
    started_at: Option<Label>,
    progress: Option<SavedCounts>,
    pre_capture: Option<LiqdSeeds>,
}

impl Fields for LiqdMeta {
    fn keys() -> Vec<&'static str> {
        vec![
            "schema",
            "currency",
            "decks",
            "plannedTotal",
            "houseEdge",
            "payout",
            "startedAt",
            "progress",
            "preCapture",
        ]
    }

    fn read<'de, A: MapAccess<'de>>(&mut self, key: &str, map: &mut A) -> Result<bool, A::Error> {
        match key {
            "schema" => self.schema = map.next_value()?,
            "currency" => self.currency = map.next_value()?,
            "decks" => self.decks = map.next_value()?,
            "plannedTotal" => self.planned_total = map.next_value()?,
            "houseEdge" => self.house_edge = map.next_value()?,
            "payout" => self.payout = map.next_value()?,
            "startedAt" => self.started_at = map.next_value()?,
            "progress" => self.progress = map.next_value()?,
            "preCapture" => self.pre_capture = map.next_value()?,
            // Other keys only describe the capture, but a misspelling would leave a claim
            // unchecked.
            _ if nearest(key, Self::keys()).is_some() => return Ok(false),
            _ => drop(map.next_value::<Unread>()?),
        }
        Ok(true)
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Payout {
    blackjack: Option<String>,
    insurance: Option<String>,
    perfect_pairs: Option<Unique<Amount>>,
    twenty_one_plus_three: Option<Unique<Amount>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct SavedCounts {
    bets: Option<Whole>,
    seeds: Option<Whole>,
    _saved_at: Option<Unread>,
    _status: Option<Unread>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct LiqdSeeds {
    epoch: Option<Whole>,
    phase: Option<Label>,
    at: Option<OpaqueJson>,
    #[serde(alias = "revealedServerSeed")]
    server_seed: Option<ServerSeed>,
    hashed_server_seed: Option<Commitment>,
    next_hashed_server_seed: Option<Commitment>,
    client_seed: Option<ClientSeed>,
    nonce_start: Option<Whole>,
    nonce_end: Option<Whole>,
    _nonce: Option<Unread>,
    _commit_verified: Option<Unread>,
    _chain_link_ok: Option<Unread>,
}

impl Payout {
    fn into_prices(self) -> Result<Prices, Invalid> {
        let mut prices = Declarations::default();
        for (key, odds) in [("blackjack_pays", self.blackjack), ("pays.insurance", self.insurance)]
        {
            odds.map_or(Ok(()), |odds| prices.insert(key, &odds))?;
        }
        for (bet, table) in [
            (Bet::PerfectPairs, self.perfect_pairs),
            (Bet::TwentyOnePlusThree, self.twenty_one_plus_three),
        ] {
            for (name, odds) in table.into_iter().flat_map(|table| table.0) {
                let category = match name.as_str() {
                    "threeOfAKind" => Category::Trips.word(),
                    "straightFlush" => Category::StraightFlush.word(),
                    "suitedTrips" => Category::SuitedTrips.word(),
                    same => same,
                };
                prices.insert(&format!("pays.{bet}.{category}"), &format!("{odds}:1"))?;
            }
        }
        Ok(Prices(prices))
    }
}

impl LiqdMeta {
    /// The header fields that every epoch shares.
    fn into_header(self) -> Result<Header, Invalid> {
        if self.schema != SCHEMA {
            invalid!(
                "meta.schema is {}, but bjverify reads only {SCHEMA}; look for a newer bjverify",
                quoted(&self.schema)
            );
        }
        let (saved_rounds, epochs) =
            self.progress.map(|progress| (progress.bets, progress.seeds)).unwrap_or_default();
        let rounds = [self.planned_total, saved_rounds].into_iter().flatten().map(u64::from).max();
        let retired = |seed: LiqdSeeds| RetiredSeed {
            server_seed: seed.server_seed,
            commitment: seed.hashed_server_seed,
            next_commitment: seed.next_hashed_server_seed,
            client_seed: seed.client_seed,
        };
        let claim = self
            .house_edge
            .and_then(|edge| Percent(Fraction::ONE - edge.value).to_string().parse().ok());
        Ok(Header {
            decks: self.decks,
            paytable: self.payout.map(Payout::into_prices).transpose()?,
            announced: Some(Box::new(Announced {
                capture: self.started_at.map(String::from),
                epochs: epochs.map(u64::from),
                rounds,
            })),
            previous: self.pre_capture.map(retired).map(Box::new),
            currency: self.currency.map(String::from),
            claimed_rtp: claim,
            ..Header::of_game("liqd", Game::Blackjack)
        })
    }
}

pub(crate) fn read<'de, A: MapAccess<'de>>(batch: &mut Batch, map: A) -> Result<(), A::Error> {
    let (mut shared, mut seeds) = (Header::default(), Vec::<LiqdSeeds>::new());
    // For each epoch number, its rounds and what the first of them says of the seeds.
    let mut rounds: BTreeMap<u64, (Vec<RoundIndex>, Header)> = BTreeMap::new();
    each_key(map, |key, map| match key {
        "meta" => {
            let meta = map.next_value_seed(ObjectOf::<LiqdMeta>::default())?;
            meta.into_header().map(|header| shared = header).map_err(de::Error::custom)
        }
        "seeds" => map.next_value().map(|list| seeds = list),
        "bets" => map.next_value_seed(each(|row: LiqdRound| {
            let (number, round) = (row.epoch.0, row.into_round()?);
            let own_seeds = || Header {
                commitment: round.commitment.clone(),
                client_seed: round.client_seed.clone(),
                ..Header::default()
            };
            let (entries, _) = rounds.entry(number).or_insert_with(|| (Vec::new(), own_seeds()));
            entries.push(batch.put(&round)?);
            Ok(())
        })),
        _ => {
            map.next_value::<IgnoredAny>()?;
            Err(de::Error::custom(unknown("key", key, &["meta", "seeds", "bets"])))
        }
    })?;
    let mut epochs = Vec::new();
    for seed in seeds {
        let Some(Whole(number)) = seed.epoch else {
            return Err(de::Error::custom("an entry of seeds has no epoch"));
        };
        let header = Header {
            server_seed: seed.server_seed,
            commitment: seed.hashed_server_seed,
            next_commitment: seed.next_hashed_server_seed,
            client_seed: seed.client_seed,
            phase: seed.phase.map(String::from),
            first_nonce: seed.nonce_start.map(u64::from),
            last_nonce: seed.nonce_end.map(u64::from),
            time: seed.at,
            ..Header::default()
        };
        epochs.push((number, (rounds.remove(&number).unwrap_or_default().0, header)));
    }
    epochs.extend(rounds);
    epochs.sort_by_key(|(number, _)| *number);
    let mut previous = shared.previous.take();
    let present: usize = epochs.iter().map(|(_, (entries, _))| entries.len()).sum();
    let announced = shared.announced.as_ref().and_then(|announced| announced.rounds);
    let is_excerpt = announced.is_some_and(|rounds| rounds > present as u64);
    for (number, (entries, mut header)) in epochs {
        header.fill_from(&shared);
        header.epoch = Some(number);
        header.previous = previous.take();
        // Captures count from 0 or from 1. An excerpt may lack the epoch that was promised.
        let is_first = number == 0 || (number == 1 && !is_excerpt);
        if !is_first && let Some(previous) = &mut header.previous {
            previous.next_commitment.take_if(|next| Some(&*next) != header.commitment.as_ref());
        }
        header.validate().and_then(|()| batch.add(header, entries)).map_err(de::Error::custom)?;
    }
    Ok(())
}
