//! `card-odds` against the size of the bet.

use crate::support::*;
use serde_json::{Value, json};

fn is_lost(round: &Value) -> bool {
    round["payout"] == "0"
}

/// 500 fair hands at 1, and after every `gap` of them a hand at 200 that `pick` chooses from fair ones.
fn history(flags: &str, gap: usize, pick: impl Fn(usize, &Value) -> Option<Value>) -> Value {
    let mut record = with(
        &deal("stake", 1, &format!("--shoes 500 {flags}")),
        json!({"server_seed": null, "last_nonce": null}),
    );
    let spare = deal("stake", 2, &format!("--shoes 300 --stake 200 {flags}"));
    let mut spare = spare["rounds"].as_array().unwrap().iter();
    let mut all = Vec::new();
    for (at, fair) in rounds(&mut record).chunks(gap).enumerate() {
        all.extend_from_slice(fair);
        all.extend(spare.find_map(|round| pick(at, round)));
    }
    let numbered = all.iter().zip(1..).map(|(round, nonce)| with(round, json!({"nonce": nonce})));
    record["rounds"] = numbered.collect();
    record
}

#[test]
fn big_bets_that_nearly_always_lose_are_flagged_in_both_games() {
    for flags in ["", "--game baccarat --bet banker"] {
        let all_lose = history(flags, 20, |_, round| is_lost(round).then(|| round.clone()));
        for command in ["review", "audit --quick"] {
            check(command, &all_lose)
                .has("card-odds", "flag")
                .says("findings", "200 or more lost 25 of 25");
        }
        let text = feed("review -", all_lose.to_string()).out;
        assert!(
            text.starts_with("INCOMPLETE: You may have been cheated")
                && !text.to_lowercase().contains("luck"),
            "{text}"
        );
        let most_lose =
            history(flags, 5, |at, round| (at % 3 == 0 || is_lost(round)).then(|| round.clone()));
        check("review", &most_lose).has("card-odds", "flag");
        let fair = history(flags, 5, |_, round| Some(round.clone()));
        check("review", &fair).has("card-odds", "pass");
        assert!(feed("review -", fair.to_string()).out.contains("Bets of 200 or more lost"));
    }
}

#[test]
fn a_player_who_throws_big_bets_away_raises_no_flag() {
    // Each big hand is hit until it busts, with the next cards of its own shoe.
    let hit_until_bust = |_, round: &Value| {
        let shoe = run(&format!("shoe --profile stake --server-seed other --client-seed me --nonce {} --count 14 --json", round["nonce"])).json();
        let cards = shoe["cards"].as_array().unwrap();
        let value =
            |card: &Value| rank(card).parse().unwrap_or(if rank(card) == "A" { 1 } else { 10 });
        let is_natural = |two: &[Value]| {
            two.iter().map(value).product::<u32>() == 10 && two.iter().map(value).sum::<u32>() == 11
        };
        let (mut hand, dealer) = (cards[..2].to_vec(), &cards[2..4]);
        for card in &cards[4..] {
            let hard: u32 = hand.iter().map(value).sum();
            let is_soft_21 = hard == 11 && hand.iter().any(|card| value(card) == 1);
            if hard >= 21 || is_soft_21 || is_natural(dealer) {
                break;
            }
            hand.push(card.clone());
        }
        Some(
            json!({"hands": [{"cards": hand}], "dealer": if is_natural(dealer) { dealer } else { &dealer[..1] }, "stake": "200"}),
        )
    };
    let result = check("review", &history("", 10, hit_until_bust));
    assert!(result.0["totals"][0]["mistakes"].as_f64().unwrap() > 5000.0);
    result.has("card-odds", "pass");
}

#[test]
fn bets_only_a_little_bigger_than_the_usual_are_told_apart() {
    let mut record = history("", 20, |_, round| is_lost(round).then(|| round.clone()));
    for round in rounds(&mut record) {
        let stake = if round["stake"] == "1" { "20" } else { "25" };
        let hands = round["hands"]
            .as_array()
            .unwrap()
            .iter()
            .map(|hand| with(hand, json!({"payout": null})));
        *round =
            with(round, json!({"stake": stake, "payout": null, "hands": Vec::from_iter(hands)}));
    }
    check("review", &record).has("card-odds", "flag").says("findings", "25 or more lost 25 of 25");
}
