//! Each payout, and their sum.

use crate::support::*;
use serde_json::{Value, json};

/// A doubled, insured pair of fives that wins, with every claim about money that a record can make.
fn rich_round() -> Value {
    json!({
        "id": "r1", "actions": "insurance double", "stake": "2", "dealer": "AC 7H",
        "hands": [{"cards": "5H 5D 9S", "stake": "2", "base_payout": "4", "payout": "8"}],
        "bets": {
            "insurance": {"stake": "1", "payout": "0", "result": "lose"},
            "perfect_pairs": {"stake": "0.5", "payout": "5.5", "category": "colored", "result": "paid", "cards": "5H 5D", "total": 10, "round_id": "r1",
                              "exchange_rate": "1.00", "exchanged_stake": "0.5", "exchanged_payout": "0"},
        },
        "bets_requested": ["perfect_pairs"], "bets_booked": ["perfect_pairs"], "wagered": "5.5", "payout": "13.5", "multiplier": 2.4545455,
    })
}

#[test]
fn every_amount_and_every_claim_about_a_bet_is_checked() {
    unseeded("", rich_round()).has("payout", "pass");
    for (pointer, value, code, words) in [
        (
            "/hands/0/payout",
            json!("4"),
            "payout-wrong",
            "a win with 19 pays 1:1, so a bet of 4 should return 8. The payout was 4, which is 4 too little",
        ),
        (
            "/hands/0/base_payout",
            json!("8"),
            "payout-wrong",
            "a bet of 2 should return 4. The payout was 8, which is 4 too much",
        ),
        ("/hands/0/stake", json!("3"), "statement-wrong", "the hand's bet"),
        ("/bets/insurance/stake", json!("2"), "statement-wrong", "half of the main bet"),
        ("/bets/insurance/payout", json!("3"), "payout-wrong", "Insurance bet lost"),
        ("/bets/insurance/result", json!("paid"), "statement-wrong", "insurance is given as paid"),
        (
            "/bets/perfect_pairs/payout",
            json!("7"),
            "payout-wrong",
            "Perfect Pairs bet won (colored)",
        ),
        ("/bets/perfect_pairs/category", json!("mixed"), "statement-wrong", "given as mixed"),
        ("/bets/perfect_pairs/result", json!("lose"), "statement-wrong", "given as lose"),
        ("/bets/perfect_pairs/cards", json!("5H 5S"), "statement-wrong", "the hand behind"),
        ("/bets/perfect_pairs/cards", json!("5H 5D 9S"), "statement-wrong", "the hand behind"),
        ("/bets/perfect_pairs/total", json!(19), "statement-wrong", "the total behind"),
        ("/bets/perfect_pairs/round_id", json!("r2"), "statement-wrong", "belongs to"),
        (
            "/bets/perfect_pairs/exchange_rate",
            json!("0.99"),
            "statement-wrong",
            "the exchange rate",
        ),
        ("/bets/perfect_pairs/exchanged_stake", json!("0.49"), "statement-wrong", "after exchange"),
        ("/bets/perfect_pairs/exchanged_payout", json!("5"), "statement-wrong", "after exchange"),
        ("/bets_requested", json!([]), "bet-not-requested", "not asked for"),
        ("/bets_booked", json!([]), "bet-inconsistent", "contradicts itself"),
        (
            "/bets_booked",
            json!(["perfect_pairs", "21+3"]),
            "bet-inconsistent",
            "contradicts itself",
        ),
        ("/wagered", json!("5"), "statement-wrong", "the total bet"),
        ("/payout", json!("13.50000000000001"), "payout-wrong", "so together they should return"),
        ("/multiplier", json!(2.45456), "statement-wrong", "the multiplier"),
    ] {
        let mut forged = rich_round();
        *forged.pointer_mut(pointer).unwrap() = value;
        unseeded("", forged).fails("payout", code).mentions(words);
    }
    unseeded("", with(&rich_round(), json!({"bets_requested": ["perfect_pairs", "21+3"]})))
        .has("payout", "incomplete");
}

#[test]
fn each_outcome_has_its_price() {
    for (rules, hands, dealer, actions, payout) in [
        ("", "AH KH", "9C 7H", "", "0.175"),
        ("blackjack_pays=6:5", "AH KH", "9C 7H", "", "0.154"),
        ("rounding=down:0.01", "AH KH", "9C 7H", "", "0.17"),
        ("", "AH KH", "AC KD", "insurance", "0.175"),
        ("", "9H KH", "AC KD", "insurance", "0.105"),
        ("", "9 K", "A K", "insurance", "0.105"),
        ("", "AH KC|AD 9S", "10C KD", "split", "0.21"),
        ("split_listed_first=second", "5D 6S 2C|5H 6C KH", "10C KD", "split double double", "0.28"),
        ("surrender=late", "10H 6H", "9C 7H", "surrender", "0.035"),
    ] {
        let round = json!({"hands": hands, "dealer": dealer, "actions": actions, "stake": "0.07", "payout": payout});
        unseeded(rules, round.clone()).has("payout", "pass");
        unseeded(rules, with(&round, json!({"payout": format!("{payout}1")})))
            .fails("payout", "payout-wrong")
            .mentions(&format!("should return {payout}"));
    }
}

#[test]
fn the_initial_bet_follows_from_all_that_was_wagered() {
    let mut round = with(&rich_round(), json!({"stake": null, "hands": [{"cards": "5H 5D 9S"}]}));
    unseeded("", round.clone()).has("payout", "pass");
    round["bets"]["perfect_pairs"]["stake"] = Value::Null;
    unseeded("", round).has("payout", "incomplete");
    // With nothing staked, the multiplier is still what any stake would have had.
    let free = |dealer: &str, actions: &str, multiplier: f64| json!({"hands": if actions.contains("double") { "5H 6D 9S" } else { "5H 6D" }, "dealer": dealer, "actions": actions, "wagered": 0, "payout": 0, "multiplier": multiplier});
    for (dealer, actions, multiplier) in [
        ("AC 7H", "insurance double", 1.6),
        ("AC KH", "insurance", 1.0),
        ("AC KH", "no_insurance", 0.0),
        ("9C 7H KS", "stand", 2.0),
    ] {
        unseeded("", free(dealer, actions, multiplier)).has("payout", "pass");
        unseeded("", free(dealer, actions, multiplier + 0.1)).fails("payout", "statement-wrong");
    }
}

#[test]
fn numbers_have_been_through_a_double_and_strings_have_not() {
    let win = |stake: Value, payout: Value| {
        unseeded(
            "",
            json!({"hands": "10H 10D", "dealer": "10C 8H", "stake": stake, "payout": payout}),
        )
    };
    win(json!("0.4"), json!(0.7999999999999999)).has("payout", "pass");
    win(json!(0.30000000000000004), json!("0.6")).has("payout", "pass");
    win(json!(0.12345678901234568), json!("0.24691357802469136")).has("payout", "pass");
    win(json!(1.23456789012e-5_f64.next_up()), json!("0.0000246913578024")).has("payout", "pass");
    win(json!(0.30000000000000004), json!("0.61")).fails("payout", "payout-wrong");
    win(json!(0.4), json!("0.7999999999999999")).fails("payout", "payout-wrong");
}

#[test]
fn what_cannot_be_priced_is_incomplete_but_must_still_add_up() {
    let paid = example_round();
    check("round", &with(&paid, json!({"stake": null})))
        .is("incomplete")
        .finds("payout", "stake-not-given");
    check(
        "round",
        &with(
            &paid,
            json!({"stake": null, "payout": null, "hands": [{"cards": "7H 9H 5H", "payout": "2"}]}),
        ),
    )
    .is("incomplete");
    let beside = |hand_payout: Option<&str>, bet: Value| {
        let hands = json!([{"cards": "7H 9H 5H", "payout": hand_payout}]);
        check("round", &with(&paid, json!({"payout": null, "hands": hands, "bets": {"21+3": bet}})))
    };
    let lost_bet = json!({"stake": "1", "payout": "0"});
    beside(Some("0.2"), json!({"payout": "0"})).is("incomplete").finds("payout", "stake-not-given");
    beside(Some("0.2"), lost_bet.clone()).is("pass").has("payout", "pass");
    beside(None, lost_bet).is("incomplete").finds("payout", "payout-withheld");
    check("round", &with(&paid, json!({"payout": null, "bets": {"21+3": {"stake": "1"}}})))
        .is("pass")
        .has("payout", "skipped");
    let unknown = with(
        &paid,
        json!({"hands": [{"cards": "7H 9H 5H", "payout": "0.2"}], "bets": {"lucky_ladies": {"stake": "1", "payout": 0.1}}, "payout": "0.3"}),
    );
    check("round", &unknown).is("incomplete").finds("payout", "bet-unknown");
    check("round", &with(&unknown, json!({"payout": "0.30000000000000004"}))).is("incomplete");
    check("round", &with(&unknown, json!({"payout": "0.4"}))).fails("payout", "statement-wrong");
    check(
        "round",
        &with(
            &unknown,
            json!({"payout": "0.4", "hands": null, "dealer": null, "cards": "7H 10C 9H JH 5H"}),
        ),
    )
    .is("incomplete");
    // Stake has no side bets, and bare ranks cannot settle one.
    let pair = json!({"nonce": 1, "hands": [{"cards": "10 10", "stake": "1", "payout": "2"}], "dealer": "10 8", "bets": {"perfect_pairs": {"stake": "1", "payout": "7", "cards": "10H 10S"}}});
    check("round --profile stake", &pair).is("incomplete").lists("bet-unknown");
    check("round --profile stake", &with(&pair, json!({"hands": "10H 10S", "dealer": "10C 8D"})))
        .is("incomplete");
    unseeded("", pair).is("incomplete").lists("card-unseen");
    // An insurance payout that is not listed would be missing from the sum of the parts.
    unseeded("", json!({"hands": [{"cards": "9H 9D", "payout": "0"}], "dealer": "AC KH", "actions": "insurance", "payout": "1.5"})).is("incomplete");
}

#[test]
fn declined_insurance_may_be_listed_with_nothing_on_it() {
    let declined = |stake: &str, payout: &str| json!({"hands": "9H 9D", "dealer": "AC KH", "stake": stake, "bets": {"insurance": {"stake": "0", "payout": payout}}, "payout": "0"});
    unseeded("", declined("1", "0")).has("payout", "pass");
    unseeded("", declined("1", "1.5")).fails("payout", "payout-wrong");
    unseeded("", with(&declined("0", "0"), json!({"insured": true}))).has("payout", "pass");
    unseeded("", with(&declined("0", "0"), json!({"insured": false})))
        .fails("play", "statement-wrong");
    unseeded("rounding=down:1", json!({"hands": "9H 9D", "dealer": "AC KH", "stake": "5", "bets": {"insurance": {"stake": "2"}}, "payout": "6"})).has("payout", "pass");
}

#[test]
fn baccarat_needs_to_know_the_bet() {
    let banker_wins = json!({"nonce": 0, "player": "2H 4H", "banker": "KC 7C"});
    let verdict = |flags: &str, more: Value| {
        check(&format!("round --profile v1 {flags}"), &with(&banker_wins, more))
    };
    verdict("", json!({"stake": "10", "payout": "19.5"}))
        .has("payout", "incomplete")
        .lists("bet-not-named");
    verdict("--bet banker --stake 10 --payout 19.5", json!({})).has("payout", "pass");
    verdict("--bet banker=10 --stake 11 --payout 19.5", json!({}))
        .fails("payout", "statement-wrong");
    verdict("--bet banker=10:19.5 --bet tie=1:0 --bet player=5 --payout 19.5", json!({}))
        .has("payout", "pass");
    verdict("--bet banker=10 --payout 25", json!({}))
        .fails("payout", "payout-wrong")
        .mentions("5.50 too much");
    verdict("--bet banker=10 --payout 19", json!({}))
        .is("incomplete")
        .says("hints", "--rule rounding=down:1");
    verdict("--bet banker=10 --payout 19", json!({"rules": {"rounding": "down:1"}}))
        .has("payout", "pass");
    verdict("--bet banker=10 --payout 20", json!({"paytable": {"banker": "1:1"}}))
        .has("payout", "pass")
        .says("summary", "Only the file says that")
        .says("summary", "Banker returns 2 times the bet (usually Banker returns 1.95");
    verdict("--bet banker=3 --bet dragon=1:2 --payout 8", json!({})).is("incomplete");
    verdict("--bet banker=10:19.5 --bet dragon=1:2 --payout 8", json!({}))
        .fails("payout", "statement-wrong");
    let tie = |payout: &str| {
        check(
            "round --profile v1",
            &json!({"nonce": 0, "player": "3H 4H", "banker": "KC 7C", "bets": {"tie": {"stake": "2", "payout": payout}, "player": {"result": "push", "stake": "1", "payout": "1"}}}),
        )
    };
    tie("18").has("payout", "pass");
    tie("20").is("incomplete").says("hints", "--rule pays.tie=10");
    tie("200").fails("payout", "payout-wrong");
}

#[test]
fn bare_ranks_settle_a_baccarat_bet() {
    let round = |payout| json!({"player": "9 K", "banker": "2 3", "bets": {"player": {"stake": "1", "payout": payout}}});
    unseeded("pays.player.win=1:1", round("2")).has("payout", "pass");
    unseeded("pays.player.win=1:1", round("1"))
        .fails("payout", "payout-wrong")
        .mentions("should return 2");
}

#[test]
fn no_field_of_a_baccarat_bet_goes_unchecked() {
    let won = |more| {
        unseeded(
            "pays.player=2",
            with(
                &json!({"player": "9H KD", "banker": "2C 3C", "bets": {"player": {"stake": "1"}}, "payout": "2"}),
                more,
            ),
        )
    };
    won(json!({"stake": "1", "wagered": "1"})).has("payout", "pass");
    won(json!({"stake": "7", "wagered": "1"}))
        .fails("payout", "statement-wrong")
        .mentions("given as 7");
    won(json!({"bets_booked": ["tie"]})).fails("payout", "bet-inconsistent");
    won(json!({"bets": {"player": {"stake": "1", "total": 4}}})).has("payout", "incomplete");
    let free = |multiplier| json!({"bets": {"player": {"stake": "0"}}, "payout": "0", "multiplier": multiplier});
    won(free("2")).has("payout", "pass");
    won(free("3")).fails("payout", "statement-wrong");
}

#[test]
fn a_run_of_bare_ranks_cannot_settle_a_bet_on_suits() {
    let pair = |cards| json!({"nonce": 1, "cards": cards, "bets": {"perfect_pair": {"stake": "1", "payout": "0"}}});
    check("round --profile housebets", &pair("4 4 4 4")).is("incomplete").lists("card-unseen");
    check("round --profile housebets", &pair("4C 4C 4C 4C")).fails("payout", "payout-wrong");
}

#[test]
fn a_bet_that_paid_on_no_stake_fails() {
    let bets = json!({"perfect_pairs": {"stake": "0", "payout": "11"}});
    unseeded("", json!({"hands": "9H 9D", "dealer": "10C 7H", "bets": bets}))
        .fails("payout", "payout-wrong")
        .mentions("11 too much");
}

#[test]
fn a_wrong_sum_of_one_part_names_the_rule_of_that_part() {
    for (round, rule) in [
        (json!({"hands": "AH KD", "dealer": "10C 7H", "stake": "2"}), json!("naturals")),
        (json!({"hands": "QH KD", "dealer": "10C 7H", "stake": "2"}), Value::Null),
        (
            json!({"player": "9H KD", "banker": "2C 3C", "bets": {"player": {"stake": "1"}}}),
            json!("baccarat-bets"),
        ),
    ] {
        let result = unseeded("", with(&round, json!({"payout": "77"})));
        assert_eq!(result.fails("payout", "payout-wrong").0["findings"][0]["rule"], rule);
    }
}
