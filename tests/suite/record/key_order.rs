//! The order of an object's keys means nothing in JSON, so it must never change what is read.

use super::baccarat_imports::{bcgame_bets, bcgame_response, housebets_capture, housebets_games};
use super::imports::{liqd_capture, stake_archive};
use crate::support::*;
use bjverify::record::{History, Input};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use serde_json::{Value, json};

type Fields = Vec<(String, Value)>;

/// Reorders the keys of every object, at every level.
fn reordered(value: &Value, reorder: &mut dyn FnMut(&mut Fields)) -> Value {
    match value {
        Value::Array(items) => items.iter().map(|item| reordered(item, reorder)).collect(),
        Value::Object(fields) => {
            let mut fields: Fields = fields
                .iter()
                .map(|(key, field)| (key.clone(), reordered(field, reorder)))
                .collect();
            reorder(&mut fields);
            fields.into_iter().collect()
        }
        scalar => scalar.clone(),
    }
}

/// All that the checks are given: the records as bjverify/1, and the count of other games' bets.
fn read_back(text: &str) -> std::result::Result<(String, u64), String> {
    let inputs = [Ok(Input::bytes("records", text.as_bytes()))];
    let history = History::read(inputs, &Default::default(), &Default::default(), false)
        .map_err(|error| format!("{error:#}"))?;
    let mut converted = Vec::new();
    history.write(&mut converted, true, |_| ()).unwrap();
    Ok((String::from_utf8(converted).unwrap(), history.unchecked_bets.len() as u64))
}

/// The first record as a document, and all of them as an array and as JSON Lines.
fn files(records: &Value) -> [String; 3] {
    let lines = records.as_array().unwrap().iter().map(|record| format!("{record}\n"));
    [format!("{:#}", records[0]), records.to_string(), lines.collect()]
}

fn samples() -> Vec<(&'static str, Vec<Value>)> {
    let mut epoch = deal("housebets", 2, "--shoes 3");
    let rounds = epoch.as_object_mut().unwrap().remove("rounds").unwrap();
    let flat = rounds.as_array().unwrap().iter().map(|round| with(&epoch, round.clone()));
    // Another provider's bet, whose fields have Stake's names and other types.
    let slot =
        json!({"type": "thirdparty", "gameName": "Slot", "amount": {"odd": true}, "data": 1});
    let mut stake = stake_archive(1)[..6].to_vec();
    // Stake's reader skips unknown keys, even those that mark another format.
    stake[0] = with(&stake[0], json!({"iid": "house:1", "rounds": [], "maxWin": 5, "meta": 1}));
    stake.push(slot);
    let wrapped = stake.iter().map(|bet| json!({"id": "outer", "store_id": "s", "data": bet}));
    let (capture, games, bets) = (housebets_capture(), housebets_games(), bcgame_bets());
    vec![
        ("bjverify/1 epoch", vec![example_epoch(), deal("housebets", 1, "--shoes 3")]),
        ("bjverify/1 flat", flat.chain([example_round()]).collect()),
        ("LIQD", vec![liqd_capture(), liqd_capture()]),
        ("Stake wrapped", wrapped.collect()),
        ("Stake flat", stake),
        ("Housebets capture", vec![capture.clone(), with(&capture, json!({"rounds": []}))]),
        (
            "Housebets history",
            games.chunks(6).map(|it| json!({"history": it, "page": 1})).collect(),
        ),
        ("Housebets game", games),
        ("BC.Game response", bets.iter().map(bcgame_response).collect()),
        ("BC.Game bet", bets),
    ]
}

#[test]
fn every_format_reads_the_same_in_any_order_of_keys() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for (format, records) in samples() {
        let records = json!(records);
        let expected = files(&records).map(|text| Ok(read_back(&text).expect(format)));
        for attempt in 0..25 {
            let records = reordered(&records, &mut |fields| match attempt {
                0 => fields.reverse(),
                1 => fields.sort_by(|one, other| one.0.cmp(&other.0)),
                2 => fields.sort_by(|one, other| other.0.cmp(&one.0)),
                _ => fields.sort_by_cached_key(|_| random.next_u64()),
            });
            for (text, expected) in files(&records).iter().zip(&expected) {
                assert_eq!(&read_back(text), expected, "{format}, attempt {attempt}: {text}");
            }
        }
    }
}

#[test]
fn a_bad_field_of_a_stake_bet_is_refused_on_either_side_of_its_type() {
    let bet = with(&stake_archive(1)[0], json!({"amount": {"odd": true}}));
    for bet in [reordered(&bet, &mut |fields| fields.reverse()), bet] {
        feed("epoch -", bet.to_string()).is_refused("amount");
    }
}
