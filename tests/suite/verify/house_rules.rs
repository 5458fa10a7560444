//! House rules, even money and prices that can change, from the record to the verdict.

use crate::support::*;
use serde_json::{Value, json};

/// With no seed, play and money that hold leave the verdict `incomplete`, with `payout` passed.
#[track_caller]
fn holds(rules: &str, round: Value) {
    unseeded(rules, round).is("incomplete").has("play", "pass").has("payout", "pass");
}

#[test]
fn even_money_must_be_said_and_offered() {
    let natural = json!({"hands": "AS KH", "dealer": "AC 5D", "stake": "10", "payout": "20"});
    holds("", with(&natural, json!({"actions": "even_money"})));
    holds("", with(&natural, json!({"actions": "even_money", "dealer": "AC QD"})));
    holds("", with(&natural, json!({"actions": "even_money", "dealer": "AC"})));
    holds("", with(&natural, json!({"hands": [{"cards": "AS KH", "actions": "even_money"}]})));
    unseeded("", natural.clone())
        .is("incomplete")
        .has("payout", "incomplete")
        .lists("even-money-unstated");
    unseeded("", with(&natural, json!({"actions": "no_insurance"})))
        .fails("payout", "payout-wrong")
        .mentions("25");
    unseeded("", with(&natural, json!({"payout": "21"})))
        .fails("payout", "payout-wrong")
        .mentions("25");
    unseeded("", with(&natural, json!({"dealer": "KC 5D"})))
        .fails("payout", "payout-wrong")
        .mentions("25");
    unseeded("", with(&natural, json!({"actions": "even_money", "payout": "25"})))
        .fails("payout", "payout-wrong")
        .mentions("20");
    unseeded("", with(&natural, json!({"actions": "even_money", "hands": "9S KH"})))
        .fails("play", "play-illegal");
    unseeded("insurance=ace_unless_natural", with(&natural, json!({"actions": "even_money"})))
        .fails("play", "play-illegal");
}

#[test]
fn insurance_is_half_as_the_table_rounds_or_less_where_it_may_be() {
    let insured =
        json!({"hands": "9S KH", "dealer": "AC QD", "actions": "insurance", "stake": "5"});
    let for_stake = |stake: &str, payout: &str| {
        with(&insured, json!({"bets": {"insurance": {"stake": stake}}, "payout": payout}))
    };
    holds("rounding=down:1", with(&insured, json!({"payout": "6"})));
    holds("rounding=down:1", with(&insured, json!({"stake": null, "wagered": "7", "payout": "6"})));
    unseeded("", for_stake("1", "3")).fails("payout", "statement-wrong");
    holds("insurance_stake=up_to_half", for_stake("1", "3"));
    unseeded("insurance_stake=up_to_half", for_stake("3", "9")).fails("payout", "statement-wrong");
    unseeded("insurance_stake=up_to_half", for_stake("1", "2"))
        .fails("payout", "payout-wrong")
        .mentions("3");
    unseeded("insurance_stake=up_to_half", with(&insured, json!({"payout": "3"})))
        .has("payout", "incomplete");
    unseeded("insurance_stake=up_to_half", with(&insured, json!({"payout": "0"})))
        .fails("payout", "payout-wrong")
        .mentions("7.5");
}

#[test]
fn early_surrender_keeps_half_against_a_natural() {
    let given_up = json!({"hands": "10S 6H", "dealer": "AC QD", "stake": "10", "payout": "5"});
    for actions in [json!("surrender"), json!("no_insurance surrender"), json!(null)] {
        holds("surrender=early", with(&given_up, json!({"actions": actions})));
    }
    holds("surrender=early", with(&given_up, json!({"actions": [], "payout": "0"})));
    unseeded("surrender=late", with(&given_up, json!({"actions": "surrender"})))
        .fails("play", "play-illegal");
    unseeded("surrender=early", with(&given_up, json!({"actions": "stand", "payout": "0"})))
        .fails("play", "play-illegal");
}

#[test]
fn a_charlie_ends_the_hand_and_a_lost_tie_is_never_excused() {
    let five = json!({"hands": "2S 2H 3C 3D 4S", "dealer": "KC 6D", "stake": "10", "payout": "20"});
    holds("charlie=5", five.clone());
    unseeded("charlie=5", with(&five, json!({"hands": "2S 2H 3C 3D 4S 5S"})))
        .fails("play", "play-illegal");
    unseeded("charlie=6", five).is("fail");

    let tie =
        json!({"nonce": 1, "hands": "10S 8H", "dealer": "KC 8D", "stake": "10", "payout": "0"});
    check("round --profile shuffle", &tie)
        .fails("payout", "payout-wrong")
        .mentions("10 too little");
    check("round --profile shuffle --rule ties=lose", &tie).has("payout", "pass");
}

#[test]
fn simulated_rounds_return_the_exact_figure_under_all_of_them() {
    let rules = [
        "surrender=early",
        "charlie=5",
        "ties=lose",
        "natural_always_wins=true",
        "split_21_is_natural=true",
    ];
    let flags = rules.map(|rule| format!("--rule {rule}")).join(" ");
    let result =
        run(&format!("simulate --fair --rounds 2000000 --strategy optimal {flags} --json")).json();
    assert!(result["z"].as_f64().unwrap().abs() < 3.0, "{result}");
}

#[test]
fn a_price_just_under_one_that_can_change_is_incomplete_with_its_cost() {
    let round = |nonce: u64, paid: &str| {
        let bets = json!({"perfect_pairs": {"stake": "1", "payout": paid}});
        json!({"nonce": nonce, "hands": "9S 9C", "dealer": "KC 9D", "stake": "1", "bets": bets, "payout": paid})
    };
    let at = |profile: &str, paid: &[&str]| {
        let rounds: Vec<Value> = (0..).zip(paid).map(|(nonce, paid)| round(nonce, paid)).collect();
        check("epoch", &json!({"profile": profile, "rounds": rounds}))
    };
    at("duel", &["10.989"]).is("incomplete").says("summary", "house edge on perfect pairs");
    // A colored pair comes once in 52 deals, and 0.011 / 52 is 0.0212 points.
    at("duel", &["10.989", "10.95"]).is("incomplete").says("findings", "0.0212 points");
    at("duel", &["10.5"]).is("fail");
    at("duel", &["10.989", "0"]).is("fail");
    at("liqd", &["13.986"]).is("fail");
}

#[test]
fn a_win_that_reaches_the_cap_is_no_accusation_and_no_pass() {
    let paid = |payout: &str| {
        let bets = json!({"tie": {"stake": "200000"}});
        json!({"player": "9S KH", "banker": "9C QD", "bets": bets, "payout": payout})
    };
    unseeded("", paid("1000000"))
        .is("incomplete")
        .has("payout", "incomplete")
        .lists("payout-capped");
    unseeded("", paid("999999")).fails("payout", "payout-wrong");
    unseeded("", with(&paid("1000000"), json!({"max_win": "1000310"})))
        .fails("payout", "payout-wrong");
}

#[test]
fn a_dealer_may_draw_after_busts_only_when_they_come_from_a_split() {
    let round = |hands: &str, dealer: &str| json!({"hands": hands, "dealer": dealer, "stake": "1", "payout": "0"});
    let (one, split, rule) =
        ("KS 6H 9D", "6D 8H KC / 6S JS KS", "dealer_draws_when_all_bust=after_split");
    holds(rule, round(one, "KC 4S"));
    holds(rule, round(split, "KC 4S QH"));
    unseeded(rule, round(one, "KC 4S QH")).has("play", "fail");
    unseeded(rule, round(split, "KC 4S")).has("play", "fail");
}

#[test]
fn the_price_of_an_ordinary_win_leaves_naturals_and_pushes_alone() {
    let round = |hands: &str, payout: &str| json!({"hands": hands, "dealer": "KC 8S", "stake": "10", "payout": payout});
    for (hands, payout) in [("KS 9H", "19.5"), ("KS AH", "25"), ("KS 8H", "10")] {
        holds("pays.win=1.95", round(hands, payout));
    }
    holds("pays.win=1.95", with(&round("5S 6H 9D", "39"), json!({"doubled": true})));
    unseeded("", round("KS 9H", "19.5")).owes("0.5");
    let declared = with(&round("KS 9H", "19.5"), json!({"nonce": 1, "paytable": {"win": "1.95"}}));
    check("round --profile shuffle", &declared).is("incomplete").lists("setting-unusual");
}

#[test]
fn stakes_banker_may_draw_the_fifth_or_the_sixth_card() {
    let mut dealt = run(&format!("deal {DEMO} --game baccarat --shoes 60")).json();
    let size = |cards: &Value| cards.as_array().unwrap().len();
    let is_wanted = |round: &&mut Value| (size(&round["player"]), size(&round["banker"])) == (2, 3);
    let round = rounds(&mut dealt).iter_mut().find(is_wanted).unwrap();
    let shoe =
        run(&format!("shoe {DEMO} --game baccarat --nonce {} --json", round["nonce"])).json();
    assert_eq!(round["banker"][2], shoe["cards"][4]);
    let mut sixth =
        json!({"nonce": round["nonce"], "player": round["player"], "banker": round["banker"]});
    sixth["banker"][2] = shoe["cards"][5].clone();
    let under = |rule: &str| check(&format!("round {DEMO} {rule}"), &sixth);
    under("").is("incomplete").lists("setting-assumed");
    under("--rule banker_third_card=sixth").is("pass");
    under("--rule banker_third_card=fifth").fails("cards", "card-wrong");
}

#[test]
fn liqd_has_its_published_cap_and_shuffle_one_split() {
    let paid = |payout: &str| json!({"nonce": 0, "hands": "KS 9H", "dealer": "KC 8S", "stake": "200000", "payout": payout});
    check("round --profile liqd", &paid("250000")).is("incomplete").lists("payout-capped");
    check("round --profile liqd", &paid("240000")).is("fail");
    assert!(run("rtp --profile shuffle --game blackjack").out.contains("99.42"));
}
