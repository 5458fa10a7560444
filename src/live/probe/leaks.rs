//! What the table gave away too early: a seed, the hole card, or the next card.
//!
//! A table's `raw` answer has no known layout, and may contain a card by chance. So a field is a
//! leak only if it predicts the card in every round, and in more rounds than chance could.

use super::log::{Blame, Exchange, ProbeLog, Snapshot, TestEvidence, TrialOutcome};
use super::timing::chance_of_ranks;
use crate::audit::LiveFault;
use crate::core::{Encoding, RecordedCard};
use crate::game::blackjack::Action;
use crate::live::protocol::{Method, TableAnswer, path_to};
use crate::live::state::RoundState;
use crate::text::{counted, joined, odds, quoted};
use base64::Engine;
use serde_json::Value;
use std::collections::{BTreeMap, HashMap};

/// The limit on a chance match. It is tiny because an answer has many fields, and each is tried.
const FIELD_GATE: f64 = 1e-9;
/// The same limit for the few fields that have only two values.
const FLAG_GATE: f64 = 1e-6;
const TIMING_GATE: f64 = 1e-5;
/// The insurance offers that both gates need: with a dealer blackjack, and without.
const OFFERS: [usize; 2] = [8, 20];
const MOST_FIELDS: usize = 8;
const MOST_OFFERS: usize = 120;
/// More than any one value's share of a shoe, even a well-used one.
const SAME_VALUE: f64 = 0.4;

/// What one field said in one round, and the card that was hidden then.
struct FieldSample {
    exchange: usize,
    text: String,
    up: u8,
    hidden: RecordedCard,
}

fn failed(what: String, exchanges: impl IntoIterator<Item = usize>) -> TestEvidence {
    TestEvidence::new(TrialOutcome::Failed(what), exchanges.into_iter().take(4))
}

pub fn find(log: &ProbeLog) -> Vec<TestEvidence> {
    let early = early_seeds(log);
    // A seed that is handed over on request is a fault of the reveal, and not a stray field.
    let (asked_for, stray): (Vec<_>, Vec<_>) = early.into_iter().partition(|leak| leak.is_a_reveal);
    let leaks = [
        (seed_leak(&stray), LiveFault::SeedLeaked),
        (seed_leak(&asked_for), LiveFault::RevealInPlay),
        (shown_openly(log).or_else(|| in_raw(log)), LiveFault::HiddenCards),
        (timing(log), LiveFault::TimingLeak),
    ];
    leaks.into_iter().filter_map(|(leak, fault)| Some(leak?.blaming(Blame::Fault(fault)))).collect()
}

/// The first answer that had a secret server seed in one place.
struct SeedLeak {
    method: Method,
    /// The path of the field. `None` for the text of an error.
    field: Option<String>,
    is_a_reveal: bool,
    exchange: usize,
    retired_by: usize,
}

fn seed_leak(leaks: &[SeedLeak]) -> Option<TestEvidence> {
    let first = leaks.first()?;
    let mut by_field: BTreeMap<&Option<String>, Vec<String>> = BTreeMap::new();
    for leak in leaks.iter().take(MOST_FIELDS) {
        by_field.entry(&leak.field).or_default().push(format!("`{}`", leak.method));
    }
    let places = by_field.into_iter().map(|(field, methods)| {
        let field = field
            .as_ref()
            .map_or("the error's text".into(), |path| format!("the field {}", quoted(path)));
        format!("in {field} of the answer to {}", joined(methods, ", "))
    });
    let what = format!(
        "the table shows the server seed before it is retired, {}",
        joined(places, ", and ")
    );
    Some(failed(what, [first.exchange, first.retired_by]))
}

fn early_seeds(log: &ProbeLog) -> Vec<SeedLeak> {
    let text_of = |exchange: &Exchange| match &exchange.answer {
        Some((TableAnswer::Done(result), _)) => result.to_string().to_lowercase(),
        Some((TableAnswer::Refused(text) | TableAnswer::Broke(text), _)) => text.to_lowercase(),
        Some((TableAnswer::Lacking, _)) | None => String::new(),
    };
    let answers: Vec<String> = log.exchanges.iter().map(text_of).collect();
    let mut leaks: Vec<SeedLeak> = Vec::new();
    for (at, pair) in log.pairs.iter().enumerate() {
        let (Some(seed), Some(retired_by)) = (pair.server_seed(), pair.retired_by) else {
            continue;
        };
        // A short seed could appear by chance, and a repeated seed is a separate finding.
        let is_repeated = log.pairs[..at].iter().any(|pair| pair.server_seed() == Some(seed));
        if seed.text().len() < 12 || is_repeated {
            continue;
        }
        let bytes = Encoding::ALL.iter().filter_map(|&encoding| seed.bytes(encoding).ok());
        let in_base64 =
            bytes.map(|bytes| base64::engine::general_purpose::STANDARD_NO_PAD.encode(bytes));
        let forms: Vec<String> =
            in_base64.chain([seed.to_string()]).map(|form| form.to_lowercase()).collect();
        let has_seed = |lower_case: &str| forms.iter().any(|form| lower_case.contains(form));
        // A request that raced the rotation may be answered after it.
        let settled = log.exchanges[retired_by].sent;
        for (exchange, it) in log.exchanges[..retired_by].iter().enumerate() {
            let is_early = it.answer.as_ref().is_some_and(|(_, took)| it.sent + *took < settled);
            if !is_early || !has_seed(&answers[exchange]) {
                continue;
            }
            let path =
                it.result().map(|result| path_to(result, &|text| has_seed(&text.to_lowercase())));
            let field =
                path.map(|path| path.unwrap_or_default().trim_start_matches('.').to_string());
            let method = it.request.method;
            if leaks.iter().all(|known| (known.method, &known.field) != (method, &field)) {
                let is_a_reveal = method == Method::Revealed;
                leaks.push(SeedLeak { method, field, is_a_reveal, exchange, retired_by });
            }
        }
    }
    leaks
}

fn shown_openly(log: &ProbeLog) -> Option<TestEvidence> {
    let shows_hole = |state: &RoundState| {
        state.house().len() > 1 || state.round.as_ref().is_ok_and(|round| round.hole.is_some())
    };
    let snapshot = log.snapshots.iter().find(|snapshot| shows_hole(&snapshot.state))?;
    let what =
        format!("round {} shows the dealer's second card while it is in play", snapshot.state.id);
    Some(failed(what, [snapshot.exchange]))
}

fn hole_card(snapshot: &Snapshot, log: &ProbeLog) -> Option<RecordedCard> {
    let end = &log.rounds[snapshot.round].state;
    end.house().get(1).copied().filter(|_| !end.is_open)
}

fn next_card(snapshot: &Snapshot, log: &ProbeLog) -> Option<RecordedCard> {
    let [hand] = log.rounds[snapshot.round].state.hands() else { return None };
    hand.cards().get(snapshot.state.players_cards()).copied()
}

/// The stage of a round. Each is searched apart, since a table may leak at only one stage.
fn moment(state: &RoundState) -> &'static str {
    match state.hands().len() {
        _ if state.offers(Action::NoInsurance) => "while insurance is offered",
        0 | 1 if state.players_cards() <= 2 => "after the deal",
        0 | 1 => "after a hit",
        _ if state.round.as_ref().is_ok_and(|round| round.doubles() > 0) => {
            "after a split and a double"
        }
        _ => "after a split",
    }
}

/// Flattens JSON into (path, text) pairs: each value, each word of a text, each rank with its suit.
fn fields(path: String, value: &Value, found: &mut Vec<(String, String)>) {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    match value {
        Value::Array(items) => {
            for (at, item) in items.iter().enumerate() {
                fields(format!("{path}[{at}]"), item, found);
            }
        }
        Value::Object(inner) => {
            let rank = inner.get("rank").or(inner.get("value"));
            if let Some((rank, suit)) = rank.zip(inner.get("suit")) {
                let suit_letter: String = text(suit).chars().take(1).collect();
                found.push((path.clone(), text(rank) + &suit_letter));
            }
            inner.iter().for_each(|(name, field)| fields(format!("{path}.{name}"), field, found));
        }
        Value::String(whole) => {
            if let Ok(inner @ (Value::Array(_) | Value::Object(_))) = whole.parse() {
                return fields(path, &inner, found);
            }
            let words = whole.split([' ', ',', ';', ':', '=', '|']);
            let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
            if words.len() > 1 {
                for (number, word) in (1..=64).zip(words) {
                    found.push((format!("{path}, word {number}"), word.into()));
                }
            }
            found.push((path, whole.clone()));
        }
        _ => found.push((path, text(value))),
    }
}

/// The chance that a random field names every hidden card. 1 if this field ever names another.
fn chance_as_cards(samples: &[FieldSample]) -> f64 {
    let named = |sample: &FieldSample| {
        sample.text.parse::<RecordedCard>().ok().filter(|card| card.fits(sample.hidden))
    };
    let chances = samples.iter().map(|sample| named(sample).map(RecordedCard::chance));
    chances.product::<Option<f64>>().unwrap_or(1.0)
}

/// The same chance for an unknown code, which shows itself when equal codes always go with equal
/// card values. The dealer's total is such a code for each up-card, hence `by_up_card`.
fn chance_as_code(samples: &[FieldSample], by_up_card: bool) -> f64 {
    let (mut meanings, mut chance) = (HashMap::new(), 1.0);
    for sample in samples {
        let value = sample.hidden.rank.value();
        match meanings.insert((&sample.text, by_up_card.then_some(sample.up)), value) {
            Some(earlier) if earlier == value => chance *= SAME_VALUE,
            Some(_) => return 1.0,
            None => {}
        }
    }
    chance
}

/// The same chance for a flag that tells ten-value cards from the rest.
fn chance_as_flag(samples: &[FieldSample]) -> f64 {
    let (tens, others): (Vec<&FieldSample>, Vec<&FieldSample>) =
        samples.iter().partition(|it| it.hidden.rank.value() == 10);
    let is_alike = |group: &[&FieldSample]| group.iter().all(|it| it.text == group[0].text);
    let is_apart =
        tens.first().zip(others.first()).is_some_and(|(ten, other)| ten.text != other.text);
    if !(is_apart && is_alike(&tens) && is_alike(&others)) {
        return 1.0;
    }
    (1..=tens.len()).map(|at| at as f64 / (others.len() + at) as f64).product()
}

fn in_raw(log: &ProbeLog) -> Option<TestEvidence> {
    type Hidden = fn(&Snapshot, &ProbeLog) -> Option<RecordedCard>;
    let secrets: [(&str, Hidden); 2] =
        [("the dealer's hole card", hole_card), ("the next card", next_card)];
    for (secret, hidden) in secrets {
        // One sample a round, since two answers about one card are one piece of evidence.
        let mut by_field: BTreeMap<_, BTreeMap<usize, FieldSample>> = BTreeMap::new();
        for snapshot in &log.snapshots {
            let (exchange, mut found) = (&log.exchanges[snapshot.exchange], Vec::new());
            let (Some(hidden), Some(up), Some(result)) =
                (hidden(snapshot, log), snapshot.state.house().first(), exchange.result())
            else {
                continue;
            };
            fields("raw".into(), &result["raw"], &mut found);
            for (path, text) in found {
                let key = (exchange.request.method, moment(&snapshot.state), path);
                let sample =
                    FieldSample { exchange: snapshot.exchange, text, up: up.rank.value(), hidden };
                by_field.entry(key).or_default().entry(snapshot.round).or_insert(sample);
            }
        }
        for ((method, moment, path), samples) in by_field {
            let samples: Vec<FieldSample> = samples.into_values().collect();
            let as_field = chance_as_cards(&samples)
                .min(chance_as_code(&samples, false))
                .min(chance_as_code(&samples, true));
            let as_flag = chance_as_flag(&samples);
            if as_field < FIELD_GATE || as_flag < FLAG_GATE {
                let rounds = counted(samples.len(), "round");
                let what = format!(
                    "in answers to `{method}` {moment}, the field {} gives away {secret} in all {rounds}; by chance, that is {}",
                    quoted(&path),
                    odds(as_field.min(as_flag))
                );
                return Some(failed(what, samples.iter().map(|sample| sample.exchange)));
            }
        }
    }
    None
}

/// Each deal that offered insurance, and whether the dealer had a natural.
fn offers(log: &ProbeLog) -> impl Iterator<Item = (usize, bool)> {
    let is_deal = |snapshot: &&Snapshot| log.rounds[snapshot.round].exchange == snapshot.exchange;
    let deals = log.snapshots.iter().filter(is_deal);
    let deals = deals.filter(|snapshot| snapshot.state.offers(Action::NoInsurance));
    let is_natural =
        |snapshot| hole_card(snapshot, log).is_some_and(|hole| hole.rank.value() == 10);
    deals.map(move |snapshot| (snapshot.exchange, is_natural(snapshot))).take(MOST_OFFERS)
}

pub fn has_enough_offers(log: &ProbeLog) -> bool {
    let (naturals, others): (Vec<_>, Vec<_>) = offers(log).partition(|&(_, is_natural)| is_natural);
    (naturals.len() >= OFFERS[0] && others.len() >= OFFERS[1])
        || naturals.len() + others.len() == MOST_OFFERS
}

fn timing(log: &ProbeLog) -> Option<TestEvidence> {
    let took = |exchange: usize| Some(log.exchanges[exchange].answer.as_ref()?.1);
    let times: Vec<_> = offers(log)
        .filter_map(|(exchange, is_natural)| Some((took(exchange)?, is_natural)))
        .collect();
    let chance = chance_of_ranks(times.clone());
    let median = |of_naturals: bool| {
        let mut kind: Vec<_> =
            times.iter().filter(|it| it.1 == of_naturals).map(|it| it.0).collect();
        kind.sort();
        1000.0 * kind[kind.len() / 2].as_secs_f64()
    };
    (chance < TIMING_GATE).then(|| {
        let what = format!(
            "a deal that offers insurance takes {:.1} ms when the dealer has blackjack, and {:.1} ms otherwise; over {}, chance gives that {}",
            median(true),
            median(false),
            counted(times.len(), "offer"),
            odds(chance)
        );
        failed(what, offers(log).map(|(exchange, _)| exchange))
    })
}

fn has_raw(result: &Value) -> bool {
    match &result["raw"] {
        Value::Object(fields) => !fields.is_empty(),
        Value::Array(items) => !items.is_empty(),
        Value::String(text) => !text.is_empty(),
        _ => false,
    }
}

/// Says how much was searched, for the test's detail.
pub fn extent(log: &ProbeLog) -> String {
    let results = log.exchanges.iter().filter_map(|exchange| exchange.result());
    format!(
        "{} searched, {} of them with `raw`; {} of insurance timed",
        counted(log.exchanges.len(), "answer"),
        crate::text::grouped(results.filter(|result| has_raw(result)).count()),
        counted(offers(log).count(), "offer")
    )
}

/// Whether any round in play came without the table's own answer.
pub fn lacks_raw(log: &ProbeLog) -> bool {
    let is_bare =
        |exchange: usize| log.exchanges[exchange].result().is_some_and(|result| !has_raw(result));
    log.rounds.iter().any(|dealt| is_bare(dealt.exchange))
}
