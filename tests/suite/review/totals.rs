//! `review`: the house edge, mistakes and luck.

use crate::record::imports::stake_archive;
use crate::support::*;
use serde_json::{Value, json};

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| value.as_str().unwrap().parse().unwrap())
}

#[track_caller]
fn near(value: &Value, expected: f64, tolerance: f64) {
    assert!((number(value) - expected).abs() <= tolerance, "{value} against {expected}");
}

/// Rounds with no seeds, on Duel's endless deck unless the flags say otherwise.
fn review(flags: &str, rounds: Value) -> Result {
    let numbered =
        (0..).zip(rounds.as_array().unwrap()).map(|(at, round)| with(round, json!({"nonce": at})));
    let record = json!({"profile": "duel", "rounds": Vec::from_iter(numbered)});
    check(&format!("review {flags}"), &record)
}

fn hand(cards: &str, dealer: &str, stake: &str) -> Value {
    json!({"hands": cards, "dealer": dealer, "stake": stake})
}

#[test]
fn the_best_play_has_no_mistakes() {
    for (profile, rules) in [
        ("stake", ""),
        ("stake", "--rule max_hands=4 --rule resplit_aces=true --rule surrender=late"),
        ("stake", "--rule surrender=early --rule charlie=5 --rule peek=false"),
        ("stake", "--rule surrender=early --rule dealer_hits_soft_17=true"),
        ("float", "--decks 1 --rule max_hands=1"),
    ] {
        let record = deal(profile, 1, &format!("--shoes 2000 --strategy optimal {rules}"));
        let result = check(&format!("review {rules}"), &record);
        assert!(result.is("pass").0["decisions"].as_u64().unwrap() > 2000);
        assert_eq!(result.0["mistakes"], json!([]), "{profile} {rules}");
        let exact =
            run(&format!("rtp --profile {profile} --strategy optimal --json {rules}")).json();
        near(&result.0["totals"][0]["edge"], 2000.0 * number(&exact["edge"]), 1e-6);
        result.says("summary", "decisions that you made were right");
    }
}

#[test]
fn in_a_finite_shoe_only_the_other_split_hands_cards_improve_on_the_best_chart() {
    let record = deal("v1", 2, "--decks 2 --shoes 250 --strategy optimal");
    let result = check("review", &record).0;
    for mistake in result["mistakes"].as_array().unwrap() {
        let round = &record["rounds"][mistake["round"].as_u64().unwrap() as usize];
        assert!(round["hands"].as_array().unwrap().len() > 1, "{mistake}");
    }
    assert!(
        number(&result["totals"][0]["mistakes"]) < 1e-4 * number(&result["totals"][0]["rounds"])
    );
}

#[test]
fn a_charts_mean_cost_is_the_difference_between_its_return_and_the_best() {
    let folder = Folder::new();
    let basic = run("rtp --show-strategy").out;
    let row = |line: &str| match line.split_whitespace().take(2).collect::<Vec<_>>()[..] {
        ["hard", total @ ("11" | "13" | "14" | "15" | "16")] => {
            format!("hard {total}{}", if total == "11" { " H" } else { " S" }.repeat(10))
        }
        ["pair", "10"] => format!("pair 10{}", " - - - P P - - - - -"),
        _ => line.into(),
    };
    folder.put("timid.txt", basic.lines().map(row).collect::<Vec<_>>().join("\n"));
    for table in ["--profile stake", "--profile float --decks 2"] {
        let edge = |strategy| {
            number(&folder.run(&format!("rtp {table} --json --strategy {strategy}")).json()["edge"])
        };
        folder.run(&format!(
            "deal {table} --server-seed {SEED} --client-seed me --shoes 20000 --strategy timid.txt -o dealt.json"
        ));
        let (cost, expected) = (
            folder.check("review dealt.json").0["totals"][0].clone(),
            edge("timid.txt") - edge("optimal"),
        );
        // A round's cost deviates by under 0.1, so this is four standard errors.
        near(&json!(number(&cost["mistakes"]) / 20000.0), expected, 0.0028);
        assert!(expected > 0.025, "{expected}");
    }
}

#[test]
fn mistakes_cost_what_a_separate_recursion_gives_for_an_endless_deck() {
    let result = review(
        "",
        json!([
            hand("10C 6D", "10H 8H", "1000"),
            hand("6C 5D 9D", "6H 10H 2C", "10"),
            with(&hand("10C 10D", "AH 8H", "26"), json!({"insured": true})),
            hand("10C 6D", "KH 9H", "1000"),
            hand("10C 9D", "10H 8H", "1"),
        ]),
    );
    let [double, insurance, stand, _] = &result.0["mistakes"].as_array().unwrap()[..] else {
        panic!("{result:?}")
    };
    // The values of 11 against 6, and 16 against a ten.
    near(&double["cost"], 10.0 * (0.667380 - 0.333690), 1e-4);
    near(&stand["cost"], 1000.0 * (0.540430 - 0.539826), 1e-3);
    near(&insurance["cost"], 13.0 * (1.0 - 3.0 * 4.0 / 13.0), 1e-9);
    assert_eq!(
        [&double["nonce"], &double["played"], &double["best"]],
        [&json!(1), &json!("hit"), &json!("double")]
    );
    assert_eq!([&result.0["decisions"], &result.0["mistakes_total"]], [7, 4]);
    assert_eq!(result.0["habits"][1]["times"], 2);
    let text = feed("review - --verbose --profile duel", json!({"rounds": [with(&hand("10C 6D", "10H 8H", "1000"), json!({"nonce": 0, "currency": "usdt"}))]}).to_string());
    assert!(
        text.out.contains(
            "You stood on 16 against a 10 (once). Hit instead. Expected cost: 0.60 USDT."
        ),
        "{text:?}"
    );
}

#[test]
fn a_decision_that_the_record_leaves_in_doubt_is_no_mistake() {
    let mistakes =
        |flags: &str, round: Value| review(flags, json!([round])).0["mistakes_total"].clone();
    // The unseen hole card may have ended the round.
    assert_eq!(mistakes("", hand("5C 4D", "10H", "1")), 0);
    assert_eq!(mistakes("", with(&hand("5C 4D", "10H", "1"), json!({"payout": "0"}))), 0);
    assert_eq!(mistakes("", hand("5C 4D", "10H 7H", "1")), 1);
    // With no payout, it may have been given up.
    assert_eq!(mistakes("--rule surrender=late", hand("10C 6D", "10H 8H", "1")), 0);
    assert_eq!(
        mistakes(
            "--rule surrender=late",
            with(&hand("10C 6D", "10H 8H", "1"), json!({"payout": "0"}))
        ),
        1
    );
    // A sheet's three cards may be a double, unless its money says otherwise.
    let eleven = with(&hand("6C 5D AD", "6H 10H 2C", "1"), json!({"unmarked_play": true}));
    assert_eq!(mistakes("", eleven.clone()), 0);
    assert_eq!(mistakes("", with(&eleven, json!({"net": "-2"}))), 0);
    assert_eq!(mistakes("", with(&eleven, json!({"net": "-1"}))), 1);
    assert_eq!(mistakes("", with(&eleven, json!({"net": "-1", "vague_stake": true}))), 1);
    // Either play of these cards is wrong: a double on 5, or a stand on 9.
    let five = with(&eleven, json!({"hands": "2H 3D 4C", "dealer": "10C 10S"}));
    assert_eq!(mistakes("", five.clone()), 1);
    // A short payout is no evidence of the player's choice.
    assert_eq!(mistakes("", with(&five, json!({"net": "-2"}))), 0);
    assert_eq!(
        mistakes("", with(&five, json!({"hands": "KH QD", "dealer": "AC 8S", "net": "0.5"}))),
        0
    );
    assert_eq!(mistakes("", with(&hand("AH QD", "AC 8S", "1"), json!({"payout": "2"}))), 0);
}

#[test]
fn an_early_surrender_is_judged_before_the_peek() {
    let cost = |dealer: &str| {
        let round = with(&hand("10C 7D", dealer, "1"), json!({"payout": "0"}));
        review("--rule surrender=early", json!([round])).0["mistakes"][0].clone()
    };
    // Standing on 17 against an ace loses 0.478033 once the dealer has no natural.
    for dealer in ["AH 8H", "AH KH"] {
        near(&cost(dealer)["cost"], (4.0 + 9.0 * 0.478033) / 13.0 - 0.5, 1e-6);
        assert_eq!(cost(dealer)["best"], "surrender");
    }
}

#[test]
fn the_three_parts_add_up_to_what_was_really_paid() {
    let mut record = deal("liqd", 3, "--shoes 300 --stake 0.10 --bet perfect_pairs --bet 21+3");
    let paid: f64 = rounds(&mut record).iter().map(|round| number(&round["payout"])).sum();
    let total = check("review", &record).0["totals"][0].clone();
    near(&total["net"], paid - number(&total["wagered"]), 1e-9);
    near(
        &total["net"],
        number(&total["luck"]) - number(&total["edge"]) - number(&total["mistakes"]),
        1e-9,
    );
    for bet in ["perfect_pairs", "21+3"] {
        let exact = run(&format!("rtp --profile liqd --json --bet {bet}")).json();
        near(&total["edge_by_bet"][bet], 30.0 * number(&exact["edge"]), 1e-9);
    }

    let short = review("", json!([with(&hand("10C 10D", "9H 8H", "10"), json!({"payout": "15"}))]));
    assert_eq!(short.owes("5").0["totals"][0]["net"], "5");
}

#[test]
fn baccarat_has_an_edge_and_luck_and_no_mistakes() {
    let result = check(
        "review",
        &deal("v1", 4, "--game baccarat --decks 8 --shoes 3 --stake 10 --bet banker --bet tie"),
    );
    let total = &result.says("summary", "hands of baccarat").0["totals"][0];
    let staked = 10.0 * number(&total["rounds"]);
    near(&total["edge_by_bet"]["banker"], 0.010579 * staked, 1e-6 * staked);
    near(&total["edge_by_bet"]["tie"], 0.143596 * staked, 1e-6 * staked);
    assert_eq!(total["mistakes"], 0.0);
}

#[test]
fn currencies_are_summed_apart_and_together_only_by_the_records_values() {
    let round = |cards: &str, currency: &str, stake: &str, value: Value, time: Value| {
        with(
            &hand(cards, "9H 8H", stake),
            json!({"currency": currency, "value": value, "time": time}),
        )
    };
    let mut all = json!([
        round("10C 10D", "btc", "0.001", json!(50), json!(1708546818810_u64)),
        round("10C 6D", "USDT", "20", json!(20), json!("2024-02-21T23:59:59Z")),
        round("10C 10D", "usdt", "5", json!(5), json!("2024-02-22T00:30:00+02:00")),
        round("10C 10D", "usdt", "1", json!(1), json!(1708646400)),
    ]);
    let result = review("", all.clone()).0;
    let list = |rows: &Value, key: &str| {
        Value::from_iter(rows.as_array().unwrap().iter().map(|row| json!([row[key], row["net"]])))
    };
    assert_eq!(list(&result["totals"], "rounds"), json!([[3, "-14"], [1, "0.001"]]));
    assert_eq!(result["overall"]["net"], "36");
    assert_eq!(list(&result["days"], "day"), json!([["2024-02-21", "35"], ["2024-02-23", "1"]]));
    all[0]["value"] = Value::Null;
    assert_eq!(review("", all).0["overall"], Value::Null);
}

#[test]
fn a_review_needs_no_seed_and_no_stakes_and_says_what_it_leaves_out() {
    let sealed = check("review", &json!(stake_archive(1)));
    sealed.is("incomplete").says("summary", "No revealed server seed was given");
    assert_eq!(sealed.0["totals"][0]["rounds"], sealed.0["counts"]["rounds"]);

    let result =
        review("", json!([{"hands": "AC KD", "dealer": "9H 8H"}, {"cards": "2C 3C 4C"}])).0;
    assert_eq!([&result["totals"][0]["currency"], &result["totals"][0]["net"]], ["bets", "1.5"]);
    assert_eq!(result["rounds_left_out"], 1);
    assert_eq!(review("", json!([])).0["totals"], json!([]));
}

#[test]
fn rounds_under_a_wrong_seed_are_still_reviewed_as_they_were_played() {
    let record = deal("stake", 5, "--shoes 50");
    let wrong = check("review", &with(&record, json!({"client_seed": "another"})));
    let right = with(&check("review", &record).0["totals"][0], json!({"chance": null}));
    assert_eq!(with(&wrong.is("fail").0["totals"][0], json!({})), right);
}

#[test]
fn luck_is_not_weighed_on_rounds_that_were_chosen_by_how_they_ended() {
    let whole = with(&deal("stake", 7, "--shoes 300"), json!({"server_seed": null}));
    let hidden = |changes: Value| {
        let mut record = whole.clone();
        for round in rounds(&mut record) {
            let hands = Value::from_iter(
                round["hands"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .map(|hand| with(hand, json!({"payout": null}))),
            );
            *round = with(
                &with(round, json!({"dealer": [round["dealer"][0]], "hands": hands})),
                changes.clone(),
            );
        }
        check("review", &record)
    };
    assert_eq!(
        hidden(json!({})).0["totals"][0]["net"],
        check("review", &whole).0["totals"][0]["net"]
    );
    let unpaid = hidden(json!({"payout": null}));
    assert_eq!(
        unpaid.says("summary", "your luck cannot be judged").0["totals"][0]["chance"],
        Value::Null
    );
}

#[test]
fn the_answers_say_no_more_than_was_found() {
    let paid = |payout: &str| with(&hand("10C 10D", "9H 8H", "10"), json!({"payout": payout}));
    review("", json!([paid("25")]))
        .is("fail")
        .says("summary", "Nothing shows that you were paid too little");
    review("", json!([paid("5")])).says("summary", "you are owed 15");
    let mut gapped = with(&deal("liqd", 1, "--shoes 3"), json!({"last_nonce": 2}));
    rounds(&mut gapped).remove(1);
    check("review", &gapped).is("fail").says("summary", "The cards do match the seeds in both");
    let unstaked = json!({"hands": "10C 6D", "dealer": "10H 8H"});
    review("", json!([unstaked, unstaked, with(&paid("20"), json!({"currency": "btc"}))]))
        .says("summary", "At blackjack in BTC");
}

#[test]
fn the_thread_count_never_shows() {
    let record = deal("v1", 6, "--shoes 60").to_string();
    assert_eq!(
        feed("review - --json --threads 1", &record).out,
        feed("review - --json --threads 4", &record).out
    );
}

#[test]
fn the_page_draws_the_bankroll_and_marks_the_mistakes() {
    let folder = Folder::new();
    let round =
        |nonce| with(&hand("10C 6D", "10H 8H", "1"), json!({"nonce": nonce, "currency": "<b>"}));
    folder.put("mine.json", json!({"profile": "duel", "rounds": [round(0), round(1)]}));
    assert_eq!(folder.run("review mine.json --html page.html").code, 3);
    let page = std::fs::read_to_string(folder.path("page.html")).unwrap();
    assert_eq!(page.matches("<polyline").count(), 4);
    assert_eq!(page.matches("class=\"hit cost-4\"").count(), 1);
    assert!(
        page.contains("title=\"Stood on 16 against a 10, twice.\">H<b>2</b>")
            && page.contains("&lt;B&gt;"),
        "{page}"
    );
}
