//! Holds a vector against this program, on the fields that the vector gives.

use crate::core::{self, Card, Nonce, SeedPair, Seen, Stream};
use crate::fast::Shuffler;
use crate::game::Seat;
use crate::record::{
    Declarations, Fields, Flat, Free, Header, History, List, ObjectOf, Reader, Round,
};
use crate::table::{Given, Table};
use crate::text::joined;
use crate::verdict::Verdict;
use crate::verify::{Check, Fault, Finding, Options, Tally, check_commitment, verify};
use anyhow::{Context, Result, bail, ensure};
use serde::de::MapAccess;
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

/// A flat round record whose `cards` run from place 0, with some fields that only vectors have.
#[derive(Default)]
pub struct Vector {
    flat: Flat,
    /// Settings that count as given by flags, for a vector of a scheme that no built-in profile has.
    given: Option<Declarations>,
    deal: Option<Opening>,
    /// The digests of counters 0, 1, 2 …, in hex.
    digests: Option<Vec<String>>,
    /// Every word that the shuffle tries, from its first on.
    draws: Option<Vec<ListedDraw>>,
    /// A whole input for `verify-epoch`, with what must come of it.
    record: Option<Box<RawValue>>,
    expect: Option<Verdict>,
    check: Option<Check>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Opening {
    player: List<Seen>,
    #[serde(alias = "banker")]
    dealer: List<Seen>,
}

#[derive(Debug, Deserialize, PartialEq)]
#[serde(deny_unknown_fields)]
struct ListedDraw {
    word: u32,
    below: u32,
    /// `None` if the word is rejected.
    number: Option<u32>,
}

impl Fields for Vector {
    fn keys() -> Vec<&'static str> {
        [
            Flat::keys(),
            vec![
                "why", "source", "kind", "given", "deal", "digests", "draws", "record", "expect",
                "check",
            ],
        ]
        .concat()
    }

    fn read<'de, A: MapAccess<'de>>(&mut self, key: &str, map: &mut A) -> Result<bool, A::Error> {
        match key {
            "why" | "source" | "kind" => drop(map.next_value::<Free>()?),
            "given" => self.given = map.next_value()?,
            "deal" => self.deal = map.next_value()?,
            "digests" => self.digests = map.next_value()?,
            "draws" => self.draws = map.next_value()?,
            "record" => self.record = map.next_value()?,
            "expect" => self.expect = map.next_value()?,
            "check" => self.check = map.next_value()?,
            "rounds" => {
                return Err(serde::de::Error::custom(
                    "a vector is one flat round; check an epoch with `bjverify epoch`",
                ));
            }
            _ => return self.flat.read(key, map),
        }
        Ok(true)
    }
}

impl<'de> Deserialize<'de> for Vector {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(ObjectOf::default())
    }
}

/// Adds one file's vectors to the tally.
pub fn check(file: &str, vectors: &[Vector], given: &Given, tally: &mut Tally) -> Result<()> {
    for (index, vector) in (0..).zip(vectors) {
        let mut outcome = Comparison { tally, fault: None, compared: 0 };
        outcome.vector(vector, given).with_context(|| format!("{file}, vector {index}"))?;
        let nothing = || Fault::incomplete(Check::Cards, "the vector gives nothing to compare");
        if let Some(fault) = outcome.fault.or((outcome.compared == 0).then(nothing)) {
            let Round { nonce, id, .. } = vector.flat.round.clone();
            tally.find(Finding {
                file: Some(file.into()),
                round: Some(index),
                nonce,
                id,
                ..fault.into()
            });
        }
        tally.counts.rounds += 1;
        tally.counts.hands += vector.flat.round.hands().len() as u64;
        tally.counts.cards += vector.flat.round.cards().len() as u64;
    }
    Ok(())
}

struct Comparison<'a> {
    tally: &'a mut Tally,
    /// The first thing that differs.
    fault: Option<Box<Fault>>,
    compared: usize,
}

impl Comparison<'_> {
    fn note(&mut self, check: Check, result: Result<(), Box<Fault>>) {
        self.compared += 1;
        match result {
            Ok(()) => self.tally.pass(check),
            Err(fault) => {
                self.fault = self
                    .fault
                    .take()
                    .filter(|earlier| earlier.verdict >= fault.verdict)
                    .or(Some(fault))
            }
        }
    }

    fn vector(&mut self, vector: &Vector, given: &Given) -> Result<()> {
        let Flat { header, round } = &vector.flat;
        let Round { id, time, note, extra, .. } = round.clone();
        let unchecked = Round { nonce: round.nonce, id, time, note, extra, ..Round::default() };
        let is_bare = vector.deal.is_none()
            && vector.digests.is_none()
            && vector.draws.is_none()
            && *round == unchecked;
        if let Some(record) = &vector.record {
            ensure!(
                is_bare && vector.given.is_none() && *header == Header::default(),
                "fields beside \"record\" would go unchecked; move them into it"
            );
            return self.whole_record(record.get(), vector);
        } else if vector.expect.is_some() || vector.check.is_some() {
            bail!("expect and check go with a whole record, under \"record\"");
        }
        let Header {
            next_commitment,
            previous,
            last_nonce,
            other_nonces,
            announced,
            claimed_rtp,
            ..
        } = header.clone();
        ensure!(
            Header {
                next_commitment,
                previous,
                last_nonce,
                other_nonces,
                announced,
                claimed_rtp,
                ..Header::default()
            } == Header::default(),
            "claims about other seeds, other nonces or the return would go unchecked; put the whole record under \"record\""
        );
        let own = vector.given.iter().flat_map(|own| own.0.clone());
        let given =
            &Given { settings: own.chain(given.settings.clone()).collect(), ..given.clone() };
        let table = given.table_for(
            &Header { game: header.game.or(round.game()), ..header.clone() }.declared(),
        )?;
        if let Some(conflict) = table.conflicts.first() {
            let message = format!(
                "the vector declares {} as {}, but it is {} as {}",
                conflict.key, conflict.declared, conflict.origin, conflict.in_force
            );
            self.note(Check::Settings, Err(Fault::fail(Check::Settings, message)));
        }
        let seed = header
            .server_seed
            .as_ref()
            .context("server_seed is missing; a vector needs its seeds")?;
        table.key(seed)?;
        if let Some(commitment) = &header.commitment {
            self.note(
                Check::Commitment,
                check_commitment(&table, seed, commitment, "the server seed"),
            );
        }
        let (Some(client), Some(nonce)) = (&header.client_seed, round.nonce) else {
            return if is_bare {
                Ok(())
            } else {
                bail!("client_seed or nonce is missing; a vector needs both for its cards")
            };
        };
        let seeds = table.seed_pair(seed, client)?;
        let shoe = core::cards(&table.scheme, &seeds, nonce);
        self.stream(vector, &table, &seeds, nonce);
        if !round.cards().is_empty() {
            let mut fast = Shuffler::new(&table.scheme, &seeds);
            fast.shuffle(&[nonce; Shuffler::BATCH], round.cards().len());
            self.note(
                Check::Cards,
                same_cards(round.cards(), &shoe, 0)
                    .and_then(|()| same_cards(round.cards(), fast.shoe(0), 0)),
            );
        }
        let start = round
            .position
            .map_or(table.burn.end(&shoe), |place| place.min(shoe.len() as u64) as usize);
        if let Some(Opening { player, dealer }) = &vector.deal {
            ensure!(
                player.0.len() == 2 && dealer.0.len() == 2,
                "deal needs two cards for each side"
            );
            let (mut player, mut dealer) = (player.0.iter(), dealer.0.iter());
            let seats = table.rules.deal.opening().iter();
            let order =
                seats.filter_map(
                    |&seat| if seat == Seat::House { dealer.next() } else { player.next() },
                );
            self.note(Check::Cards, same_cards(&order.copied().collect::<Vec<_>>(), &shoe, start));
        }
        if *round != (Round { cards: round.cards.clone(), ..unchecked }) {
            let cards = round
                .cards
                .as_ref()
                .and_then(|cards| cards.get(start..))
                .filter(|cards| !cards.is_empty())
                .map(<[Seen]>::to_vec);
            let header = Header { commitment: Some(table.commitment(seed)?), ..header.clone() };
            self.round(
                &Flat {
                    header,
                    round: Round { cards, position: Some(start as u64), ..round.clone() },
                }
                .into_history()?,
                given,
            )?;
        }
        Ok(())
    }

    fn stream(&mut self, vector: &Vector, table: &Table, seeds: &SeedPair, nonce: Nonce) {
        let differs = |what: String| Fault::fail(Check::Stream, format!("{what} differs"));
        if let Some(digests) = vector.digests.as_ref().filter(|digests| !digests.is_empty()) {
            let stream = Stream::new(&table.scheme, seeds, nonce);
            let mut pairs = (0..)
                .zip(digests)
                .map(|(counter, given)| (counter, hex::encode(stream.digest(counter)), given));
            let wrong = pairs.find(|(_, made, given)| !made.eq_ignore_ascii_case(given));
            self.note(
                Check::Stream,
                wrong.map_or(Ok(()), |(at, made, given)| {
                    Err(differs(format!("the digest of counter {at}")).between(made, given))
                }),
            );
        }
        if let Some(given) = vector.draws.as_ref().filter(|draws| !draws.is_empty()) {
            let mut made = Vec::new();
            core::traced_cards(&table.scheme, seeds, nonce, table.scheme.size(), |step| {
                made.push(ListedDraw {
                    word: step.draw.word,
                    below: step.draw.bound,
                    number: step.draw.number,
                });
            });
            let wrong = (0..given.len()).find(|&at| made.get(at) != Some(&given[at]));
            let fault = |at: usize| {
                differs(format!("draw {at}"))
                    .between(format!("{:?}", made.get(at)), format!("{:?}", given[at]))
            };
            self.note(Check::Stream, wrong.map_or(Ok(()), |at| Err(fault(at))));
        }
    }

    /// A vector is about the arithmetic, so neither an unfair shuffle nor the limit on shoes counts against it.
    fn round(&mut self, history: &History, given: &Given) -> Result<()> {
        let options = Options {
            given: given.clone().with("shoe_limit", "0"),
            is_lone: true,
            ..Options::default()
        };
        let tally = verify::<()>(history, &options)?.tally;
        if let Some(finding) =
            tally.findings().find(|finding| finding.fault.verdict > Verdict::Flag)
        {
            self.note(finding.fault.check, Err(Box::new(finding.fault.clone())));
        }
        [Check::Play, Check::Payout]
            .into_iter()
            .filter(|&check| tally.checked(check) > 0 && tally.verdict_of(check) == Verdict::Pass)
            .for_each(|check| self.note(check, Ok(())));
        Ok(())
    }

    fn whole_record(&mut self, text: &str, vector: &Vector) -> Result<()> {
        let mut reader = Reader::default();
        reader.read("record", text.as_bytes(), None)?;
        let (history, options) = (reader.finish()?, Options::default());
        let mut outcome = verify::<()>(&history, &options)?;
        crate::diagnose::diagnose(&mut outcome, &history, &options, &[]);
        let (expected, verdict) = (vector.expect.unwrap_or_default(), outcome.tally.verdict());
        let holds = verdict == expected
            && vector.check.is_none_or(|check| outcome.tally.verdict_of(check) == expected);
        let message = format!(
            "the record should give {expected} {}, but gives {verdict}",
            joined(vector.check.map(|check| format!("on {check}")), "")
        );
        self.note(
            Check::Forgeries,
            if holds {
                Ok(())
            } else {
                Err(Fault::fail(Check::Forgeries, message).between(verdict, expected))
            },
        );
        Ok(())
    }
}

fn same_cards(given: &[Seen], shoe: &[Card], start: usize) -> Result<(), Box<Fault>> {
    let Some((place, card)) = (start..)
        .zip(given)
        .find(|&(place, card)| shoe.get(place).is_none_or(|&dealt| !card.fits(dealt)))
    else {
        return Ok(());
    };
    let dealt = shoe.get(place).map_or("no card".into(), Card::to_string);
    let mut fault = Fault::fail(
        Check::Cards,
        format!("place {place} is {card} in the vector, but the seeds give {dealt}"),
    )
    .between(dealt, card);
    fault.place = Some(place);
    Err(fault)
}
