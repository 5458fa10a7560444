//! Compares a test vector with this program, on the fields that the vector gives.

use super::play::VectorPlay;
use super::problem::VectorProblem;
use crate::core::{self, Card, End, Nonce, RecordedCard, SeedPair, ShoeSeeds};
use crate::diagnose::diagnose;
use crate::extra_checks::{ExtraChecks, Problem};
use crate::fast::Shuffler;
use crate::game::blackjack::{Action, Actions};
use crate::game::{BlackjackRound, Deal, Dealt, Run, Seat};
use crate::profile::{Key, Origin};
use crate::record::{
    Declarations, Fields, Flat, Header, History, Input, List, ObjectOf, OpaqueJson, Round, Text,
};
use crate::settings::{SettingOverrides, Table};
use crate::verdict::{Check, Verdict};
use crate::verify::{
    Counts, Exhibit, Finding, Mismatch, Options, Reason, Whereabouts, Whose, check_commitment,
    resolve_epoch, verify,
};
use anyhow::{Context, Result, bail, ensure};
use dashu_int::UBig;
use serde::de::MapAccess;
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

/// A flat round record whose `cards` run from place 0, with some fields that only vectors have.
#[derive(Default)]
pub struct Vector {
    flat: Flat,
    /// Settings treated as if given by flags, for a scheme that no built-in profile has.
    given: Option<Declarations>,
    deal: Option<OpeningHands>,
    /// How many cards lie before the cut card, and the last position at which a round may start.
    cut: Option<usize>,
    last_start: Option<usize>,
    /// For each action, all that could have been done in its place.
    offers: Option<Vec<List<Action>>>,
    /// The digests from the first counter on, in hex.
    digests: Option<Vec<String>>,
    /// Every word that the shuffle tries, from its first on.
    draws: Option<Vec<ListedDraw>>,
    /// A whole input for `verify-epoch`. `expect` and `check` give its expected verdict.
    record: Option<Box<RawValue>>,
    expect: Option<Verdict>,
    check: Option<Check>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct OpeningHands {
    player: List<RecordedCard>,
    #[serde(alias = "banker")]
    dealer: List<RecordedCard>,
}

#[derive(Debug, Deserialize, PartialEq)]
#[serde(deny_unknown_fields)]
struct ListedDraw {
    /// In decimal, and in quotes if it has more than 64 bits.
    #[serde(deserialize_with = "any_width")]
    word: UBig,
    /// `None` for a sort key.
    below: Option<usize>,
    /// `None` if the word is rejected.
    number: Option<usize>,
}

fn any_width<'de, D: Deserializer<'de>>(deserializer: D) -> Result<UBig, D::Error> {
    Text::deserialize(deserializer).map(|Text(word)| word)
}

impl Fields for Vector {
    fn keys() -> Vec<&'static str> {
        let mut keys = Flat::keys();
        keys.extend(["why", "source", "kind", "given", "deal", "offers", "digests", "draws"]);
        keys.extend(["cut", "last_start", "record", "expect", "check"]);
        keys
    }

    fn read<'de, A: MapAccess<'de>>(&mut self, key: &str, map: &mut A) -> Result<bool, A::Error> {
        match key {
            "why" | "source" | "kind" => drop(map.next_value::<OpaqueJson>()?),
            "given" => self.given = map.next_value()?,
            "deal" => self.deal = map.next_value()?,
            "cut" => self.cut = map.next_value()?,
            "last_start" => self.last_start = map.next_value()?,
            "offers" => self.offers = map.next_value()?,
            "digests" => self.digests = map.next_value()?,
            "draws" => self.draws = map.next_value()?,
            "record" => self.record = map.next_value()?,
            "expect" => self.expect = map.next_value()?,
            "check" => self.check = map.next_value()?,
            "rounds" => {
                let advice = "a vector is one flat round; check an epoch with `bjverify epoch`";
                return Err(serde::de::Error::custom(advice));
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

/// The results of all the vectors so far.
#[derive(Default)]
pub struct Compared {
    pub checks: ExtraChecks<VectorProblem>,
    pub counts: Counts,
    /// Each vector's name, and the index of its problem in `checks`.
    pub vectors: Vec<(String, Option<usize>)>,
}

impl Compared {
    pub fn add_file(
        &mut self,
        file: &str,
        vectors: &[Vector],
        given: &SettingOverrides,
    ) -> Result<()> {
        for (index, vector) in (0..).zip(vectors) {
            let mut comparison =
                Comparison { checks: &mut self.checks, has_compared: false, worst: None };
            comparison.vector(vector, given).with_context(|| format!("{file}, vector {index}"))?;
            let nothing = (!comparison.has_compared)
                .then_some((Check::Cards, VectorProblem::NothingToCompare));
            let problem = comparison.worst.or(nothing);
            let Round { nonce, id, .. } = vector.flat.round.clone();
            let name = id.as_ref().map_or(format!("vector {index}"), ToString::to_string);
            let problem_index = problem.is_some().then_some(self.checks.problems.len());
            self.vectors.push((format!("{file}: {name}"), problem_index));
            if let Some((check, problem)) = problem {
                // A vector's cards are a whole shoe and not a round, so only its id is shown.
                let labels = id.map(|id| Round { id: Some(id), ..Round::default() });
                let exhibit = labels.map(|round| Box::new(Exhibit::naming(&round)));
                let (file, round) = (Some(file.into()), Some(index));
                let at = Whereabouts { file, round, nonce, exhibit, ..Whereabouts::default() };
                self.checks.record(check, problem, || at);
            }
            self.counts.rounds += 1;
            self.counts.hands += vector.flat.round.all_hands().count() as u64;
            self.counts.cards += vector.flat.round.cards().len() as u64;
        }
        Ok(())
    }
}

struct Comparison<'a> {
    checks: &'a mut ExtraChecks<VectorProblem>,
    has_compared: bool,
    /// The first of the worst problems.
    worst: Option<(Check, VectorProblem)>,
}

impl Comparison<'_> {
    fn note(&mut self, check: Check, problem: Option<VectorProblem>) {
        self.has_compared = true;
        let Some(problem) = problem else { return self.checks.pass_many(check, 1) };
        if self.worst.as_ref().is_none_or(|(_, worst)| problem.verdict() > worst.verdict()) {
            self.worst = Some((check, problem));
        }
    }

    fn vector(&mut self, vector: &Vector, given: &SettingOverrides) -> Result<()> {
        let Flat { header, round } = &vector.flat;
        let Round { id, time, note, extra, .. } = round.clone();
        let unchecked = Round { nonce: round.nonce, id, time, note, extra, ..Round::default() };
        let is_bare = vector.deal.is_none()
            && vector.offers.is_none()
            && vector.cut.or(vector.last_start).is_none()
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
        let claims_more = header.next_commitment.is_some()
            || header.previous.is_some()
            || header.last_nonce.is_some()
            || header.other_nonces.is_some()
            || header.announced.is_some()
            || header.claimed_rtp.is_some();
        ensure!(
            !claims_more,
            "claims about other seeds, other nonces or the return would go unchecked; put the whole record under \"record\""
        );
        let own = vector.given.iter().flat_map(|own| own.0.clone());
        let settings = own.chain(given.settings.clone()).collect();
        let given = &SettingOverrides { settings, ..given.clone() };
        let public = &header.public();
        let declared = Header { game: header.game.or(round.game()), ..header.clone() }.declared();
        let table = given.table_with(declared, public)?;
        if let Some(conflict) = table.conflicts.first() {
            let mismatch = Mismatch::Setting(conflict.clone());
            self.note(Check::Settings, VectorProblem::of(mismatch.into()));
        }
        let seed = header.server_seed.as_ref();
        let seed = seed.context("server_seed is missing; a vector needs its seeds")?;
        table.key(seed)?;
        if let Some(commitment) = &header.commitment {
            let checked = check_commitment(&table, Whose::Epoch, seed, public, commitment);
            self.note(Check::Commitment, VectorProblem::of(checked));
        }
        let lacks_client = public.client.is_none() && table.scheme.has_client_seed();
        if lacks_client || (round.nonce.is_none() && table.scheme.has_nonce()) {
            ensure!(is_bare, "client_seed or nonce is missing; a vector needs both for its cards");
            return Ok(());
        }
        let (seeds, nonce) = (table.seed_pair(seed, public)?, round.nonce.unwrap_or_default());
        let shoe = core::cards(&table.scheme, &seeds, nonce);
        self.stream(vector, &table, &seeds, nonce)?;
        if round.cards.as_ref().is_some_and(Vec::is_empty) {
            self.note(Check::Cards, VectorProblem::NothingToCompare.into());
        } else if !round.cards().is_empty() {
            let mut fast = Shuffler::new(&table.scheme, &seeds);
            fast.shuffle(&[nonce; Shuffler::BATCH], round.cards().len());
            let differs = |shoe| same_cards(round.cards(), shoe, 0);
            self.note(Check::Cards, differs(&shoe).or(differs(fast.shoe(0))));
        }
        let last_start = table.shoe_end().map(|end| end - 1);
        for (field, given, due) in
            [("cut", vector.cut, table.cut_place()), ("last_start", vector.last_start, last_start)]
        {
            if let Some(given) = given {
                self.note(
                    Check::Position,
                    (Some(given) != due).then_some(VectorProblem::Cut { field, given, due }),
                );
            }
        }
        let position = round.position.map(|place| place.min(shoe.len() as u64) as usize);
        let start = position.unwrap_or(table.burn.end(&shoe));
        if let Some(OpeningHands { player, dealer }) = &vector.deal {
            let has_two_each = player.0.len() == 2 && dealer.0.len() == 2;
            ensure!(has_two_each, "deal needs two cards for each side");
            let (mut player, mut dealer) = (player.0.iter(), dealer.0.iter());
            let mut left = Dealt { shoe: &shoe, start };
            for &seat in table.rules.deal.opening() {
                let (given, from) = match seat {
                    Seat::House => (dealer.next(), table.rules.dealer_from),
                    Seat::Player(_) => (player.next(), End::Front),
                };
                let place = left.draw(from).map_or(shoe.len(), |(place, _)| place);
                self.note(Check::Cards, same_cards(given.copied().as_slice(), &shoe, place));
            }
        }
        if *round != (Round { cards: round.cards.clone(), ..unchecked }) {
            // When dealing from both ends, the shoe's first cards are not the round's.
            let cards = round.cards.as_ref().filter(|_| table.rules.dealer_from == End::Front);
            let cards = cards.and_then(|all| all.get(start..)).filter(|cards| !cards.is_empty());
            let (cards, position) = (cards.map(<[_]>::to_vec), Some(start as u64));
            let commitment = Some(table.commitment(seed, public)?);
            let header = Header { commitment, ..header.clone() };
            let round = Round { cards, position, ..round.clone() };
            self.round(&Flat { header, round }.into_history()?, given)?;
        }
        let played = || play(round.actions(), &table, Run { next: start, ..table.run(&shoe) });
        // A record may show only the dealer's first card, so `verify` accepts one card. At a table
        // with no hole card, a vector with one card says that the dealer drew no more.
        if table.rules.deal == Deal::NoHole
            && round.house().len() == 1
            && round.boxes.is_none()
            && let Some(VectorPlay::Blackjack(due, _)) = played()
            && due.dealer.size() > 1
        {
            self.note(Check::Play, Some(VectorProblem::DealerStops));
        }
        if let Some(offers) = &vector.offers {
            let has_one_each = offers.len() == round.actions().len();
            ensure!(has_one_each, "offers needs one list for each of the actions");
            self.note(Check::Play, same_offers(offers, played(), &table));
        }
        Ok(())
    }

    fn stream(
        &mut self,
        vector: &Vector,
        table: &Table,
        seeds: &SeedPair,
        nonce: Nonce,
    ) -> Result<()> {
        let scheme = &table.scheme;
        if let Some(digests) = vector.digests.as_ref().filter(|digests| !digests.is_empty()) {
            ensure!(scheme.seed.is_none(), "digests: this scheme starts from a seed, and has none");
            let of_shoe = seeds.of_shoe(scheme, nonce);
            self.note(Check::Stream, same_digests(digests, scheme.first_counter, &of_shoe));
        }
        if let Some(given) = vector.draws.as_ref().filter(|draws| !draws.is_empty()) {
            let mut made = Vec::new();
            core::traced_cards(scheme, seeds, nonce, scheme.size(), |step| {
                let (below, number) = (step.draw.bound, step.draw.number);
                made.push(ListedDraw { word: step.draw.word.value(), below, number });
            });
            self.note(Check::Stream, same_draws(given, &made));
        }
        Ok(())
    }

    /// A vector tests the arithmetic of the fields that it gives. So an unfair shuffle, the limit
    /// on shoes and an omitted payout do not count against it.
    fn round(&mut self, history: &History, given: &SettingOverrides) -> Result<()> {
        // A vector's author chose its settings, so unusual ones are not suspicious.
        let given = given.clone().vouching_for(&resolve_epoch(history, 0, given)?.table);
        let given = given.with(Key::ShoeLimit, "0");
        let options = Options::for_one_round(given);
        let tally = verify(history, &options)?.into_tally();
        let counts = |finding: &&Finding| {
            finding.verdict() > Verdict::Flag && finding.checked != Reason::PayoutWithheld.into()
        };
        if let Some(finding) = tally.findings.listed().into_iter().find(counts) {
            self.note(finding.check, VectorProblem::of(finding.checked.clone()));
        }
        if tally.of(Check::Play).passed > 0 {
            self.note(Check::Play, None);
        }
        if tally.payouts.passed > 0 {
            self.note(Check::Payout, None);
        }
        Ok(())
    }

    fn whole_record(&mut self, text: &str, vector: &Vector) -> Result<()> {
        let options = Options::default();
        let input = Input::bytes("record", text.as_bytes());
        let history = History::read([Ok(input)], &Default::default(), &options.given, false)?;
        let (verified, _) = diagnose(verify(&history, &options)?, &options);
        let (expected, found) = (vector.expect.unwrap_or_default(), verified.tally().verdict());
        let is_as_expected = found == expected
            && vector.check.is_none_or(|check| verified.tally().of(check).worst == expected);
        let mismatch = VectorProblem::Verdict { expected, on: vector.check, found };
        self.note(Check::Forgeries, if is_as_expected { None } else { mismatch.into() });
        Ok(())
    }
}

/// The round that these actions give. `None` if they run out, or the rules forbid one.
fn play(actions: &[Action], table: &Table, run: Run) -> Option<VectorPlay> {
    let mut left = actions.iter().copied().peekable();
    let choose = |round: &BlackjackRound| match round.awaits_peek {
        true => left.next_if_eq(&Action::Surrender).or(Some(Action::Stand)),
        false => left.next().filter(|&action| round.legal(&table.rules).contains(action)),
    };
    VectorPlay::of(table, run, choose)
}

fn same_offers(
    given: &[List<Action>],
    played: Option<VectorPlay>,
    table: &Table,
) -> Option<VectorProblem> {
    let Some(VectorPlay::Blackjack(_, decisions)) = played else {
        return VectorProblem::OtherDecisions.into();
    };
    if decisions.len() != given.len() {
        return VectorProblem::OtherDecisions.into();
    }
    // Tables differ on even money, so it counts only where a profile or a flag states it.
    let counts = |action: &Action| {
        *action != Action::EvenMoney || table.origin(Key::EvenMoney) != Origin::Assumed
    };
    for (at, (List(given), decision)) in given.iter().zip(decisions).enumerate() {
        let given = Actions::of(given.iter().copied().filter(counts));
        let legal = Actions::of(decision.offers.iter().filter(counts));
        if given != legal {
            return VectorProblem::Offers { at, given, legal }.into();
        }
    }
    None
}

fn same_digests(digests: &[String], first: u64, seeds: &ShoeSeeds) -> Option<VectorProblem> {
    for (counter, given) in (first..=u64::MAX).zip(digests) {
        let made = const_hex::encode(seeds.digest(counter));
        if !made.eq_ignore_ascii_case(given) {
            return VectorProblem::Digest { counter, made, given: given.clone() }.into();
        }
    }
    None
}

fn same_draws(given: &[ListedDraw], made: &[ListedDraw]) -> Option<VectorProblem> {
    let at = (0..given.len()).find(|&at| made.get(at) != Some(&given[at]))?;
    let (made, given) = (format!("{:?}", made.get(at)), format!("{:?}", given[at]));
    Some(VectorProblem::Draw { at, made, given })
}

fn same_cards(cards: &[RecordedCard], shoe: &[Card], start: usize) -> Option<VectorProblem> {
    for (place, &given) in (start..).zip(cards) {
        let dealt = shoe.get(place).copied();
        if dealt.is_none_or(|dealt| !given.fits(dealt)) {
            return VectorProblem::Card { place, given, dealt }.into();
        }
    }
    None
}
