//! What a review teaches: lessons, decisive hands, streaks and rising bets.

use crate::support::*;
use serde_json::{Value, json};

fn review(rounds: impl IntoIterator<Item = Value>) -> Result {
    let numbered = (0..).zip(rounds).map(|(at, round)| with(&round, json!({"nonce": at})));
    check("review", &json!({"profile": "duel", "rounds": Vec::from_iter(numbered)}))
}

/// `W` is a win, `L` a loss and `T` a tie.
fn hand(result: char, stake: u64) -> Value {
    let dealer = match result {
        'W' => "10H 7H",
        'L' => "10H 9H",
        _ => "10H 8H",
    };
    json!({"hands": "10C 8D", "dealer": dealer, "stake": stake.to_string()})
}

#[test]
fn the_lesson_that_cost_most_comes_first_with_the_share_of_right_decisions() {
    let stands =
        |up: &str| json!({"hands": "10C 3D", "dealer": format!("{up} 10H"), "stake": "100"});
    let hits_eleven = json!({"hands": "6C 5D 9D", "dealer": "6H 10H 2C", "stake": "10"});
    let result = review([hits_eleven, stands("7H"), stands("8H"), hand('W', 10)]);
    let lesson =
        |at: usize| [&result.0["lessons"][at]["lesson"], &result.0["lessons"][at]["times"]];
    assert_eq!(
        [lesson(0), lesson(1)],
        [[&json!("stands-too-early"), &json!(2)], [&json!("misses-doubles"), &json!(1)]]
    );
    result.says("summary", "you stand too early: twice").says("summary", "2 of 5 decisions (40%)");
}

#[test]
fn a_few_large_hands_are_named_only_if_they_decided_the_result() {
    let small = || "WLWLLWLWLL".chars().map(|result| hand(result, 1));
    let result = review(small().chain([hand('W', 300), hand('L', 20), hand('W', 100)])).0;
    let named: Vec<_> = result["decisive_hands"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| (&it["nonce"], &it["net"]))
        .collect();
    assert_eq!(named, [(&json!(10), &json!("300")), (&json!(12), &json!("100"))]);
    assert_eq!(review(small()).0["decisive_hands"], json!([]));
    let many_alike = "LLLLL".chars().map(|result| hand(result, 50));
    assert_eq!(review(small().chain(many_alike)).0["decisive_hands"], json!([]));
}

#[test]
fn a_streaks_odds_are_those_of_all_the_ways_that_twenty_hands_can_go() {
    let streaks =
        &review("WLLLTLLWWWLWLWLWLWLWL".chars().map(|result| hand(result, 1))).0["streaks"];
    for (name, length, chance) in [("losing", 5, 0.525_f64), ("winning", 3, 0.475)] {
        let has_run = |ways: &u32| (0..length).fold(!0, |run, shift| run & (ways >> shift)) != 0;
        let weight = |ways: u32| {
            chance.powi(ways.count_ones() as i32)
                * (1.0 - chance).powi(20 - ways.count_ones() as i32)
        };
        let by_counting: f64 = (0..1 << 20).filter(has_run).map(weight).sum();
        assert_eq!(streaks[name]["hands"], length);
        assert!((streaks[name]["chance"].as_f64().unwrap() - by_counting).abs() < 1e-9);
    }
}

#[test]
fn rising_bets_are_mentioned_only_where_they_follow_losses() {
    let played = |next_bet: fn(char, u64) -> u64| {
        let mut bet = 1;
        let results = "LLWLWWLLLWLWLLWW".repeat(4);
        review(results.chars().map(|result| {
            hand(result, {
                let now = bet;
                bet = next_bet(result, bet);
                now
            })
        }))
        .0["chasing"]
            .clone()
    };
    let martingale = played(|result, bet| if result == 'L' { 2 * bet } else { 1 });
    assert_eq!(martingale, json!({"raised_after_losses": 1.0, "raised_after_wins": 0.0}));
    assert_eq!(played(|result, bet| if result == 'W' { 2 * bet } else { 1 }), Value::Null);
    assert_eq!(played(|_, bet| bet % 3 + 1), Value::Null);
    assert_eq!(played(|_, _| 1), Value::Null);
}

#[test]
fn many_days_go_by_month() {
    let on_day = |day: u64| with(&hand('W', 1), json!({"time": 1_704_067_200 + 86_400 * day}));
    let rounds: Vec<Value> = (0..40).map(|day| with(&on_day(day), json!({"nonce": day}))).collect();
    let record = json!({"profile": "duel", "rounds": rounds});
    let months = &check("review", &record).0["months"];
    assert_eq!([&months[0]["month"], &months[0]["net"], &months[1]["net"]], ["2024-01", "31", "9"]);
    let text = feed("review - --verbose", record.to_string()).out;
    assert!(text.contains("by month") && !text.contains("2024-01-05"), "{text}");
}

#[test]
fn money_lost_to_wrong_cards_or_payouts_is_never_luck() {
    let honest = deal("stake", 1, "--shoes 30 --stake 10");
    let won = honest["rounds"]
        .as_array()
        .unwrap()
        .iter()
        .position(|it| it["payout"] == "20" && it["hands"][0]["doubled"] == false)
        .unwrap();
    let forged = |changes| {
        let mut record = honest.clone();
        record["rounds"][won] = with(&record["rounds"][won], changes);
        record
    };
    let short = forged(
        json!({"payout": "16", "hands": [{"cards": honest["rounds"][won]["hands"][0]["cards"]}]}),
    );
    let redealt =
        forged(json!({"hands": "10C 7D", "dealer": "10H 9H", "actions": null, "payout": "0"}));
    let luck = |record| check("review", record).0["totals"][0]["luck"].as_f64().unwrap();
    assert!((luck(&short) - luck(&honest)).abs() < 1e-9);
    for (record, disputed) in [(&short, "-4"), (&redealt, "-10")] {
        assert_eq!(check("review", record).is("fail").0["totals"][0]["disputed"], disputed);
        let text = feed("review - --verbose", record.to_string()).out;
        assert!(
            !text.to_lowercase().contains("luck") && text.contains("Wrong cards or payouts"),
            "{text}"
        );
    }
}

#[test]
fn a_losing_streak_that_fair_play_hardly_gives_is_in_the_opening() {
    let result =
        review("L".repeat(25).chars().chain("W".repeat(25).chars()).map(|result| hand(result, 1)));
    assert!(
        !result.says("summary", "You lost 25 hands in a row").0["summary"]
            .to_string()
            .contains("luck")
    );
}
