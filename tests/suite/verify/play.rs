//! Legal play, and what a record claims about it.

use crate::support::*;
use serde_json::{Value, json};

fn round(hands: &str, dealer: &str, more: Value) -> Value {
    with(&json!({"hands": hands, "dealer": dealer}), more)
}

#[test]
fn legal_rounds_hold_with_their_actions_or_without() {
    for (rules, hands, dealer, actions) in [
        ("", "7H 9H 5H", "10C JH", "hit"),
        ("hit_split_aces=true", "7H 9H 5H", "10C JH", "hit"),
        ("hit_split_aces=true", "AH 2C 5C|AD 9S", "10C JH", "split hit stand stand"),
        ("", "AH KH", "5C 5D", ""),
        ("", "9H 9D", "AC KD", "no_insurance"),
        ("", "9H 9D", "AC 7D", "stand"),
        ("", "8H 3C KD|8D 10S", "6C 10H 9S", "split hit stand"),
        ("max_hands=4", "8H 9C|8S 10C|8D 10S", "10C 7H", "split split stand stand stand"),
        ("max_hands=4", "8H 9C|8S 10C|8D 10S", "10C 7H", "split stand split stand stand"),
        (
            "max_hands=4",
            "8H 9C|8S 10C|8C JC|8D 10S",
            "10C 7H",
            "split split split stand stand stand stand",
        ),
        (
            "max_hands=4",
            "8H 9C|8S 10C|8C JC|8D 10S",
            "10C 7H",
            "split split stand split stand stand stand",
        ),
        (
            "max_hands=4",
            "8H 9C|8S 10C|8C JC|8D 10S",
            "10C 7H",
            "split split stand stand split stand stand",
        ),
        (
            "max_hands=4",
            "8H 9C|8S 10C|8C JC|8D 10S",
            "10C 7H",
            "split stand split split stand stand stand",
        ),
        (
            "max_hands=4",
            "8H 9C|8S 10C|8C JC|8D 10S",
            "10C 7H",
            "split stand split stand split stand stand",
        ),
    ] {
        for actions in [json!(actions), Value::Null] {
            unseeded(rules, round(hands, dealer, json!({"actions": actions})))
                .is("incomplete")
                .has("play", "pass")
                .counts("cards", 0, 0);
        }
    }
}

#[test]
fn illegal_play_fails_and_names_its_rule() {
    for (rules, hands, dealer, actions, rule, code, words) in [
        (
            "",
            "10H 8D",
            "6C AH 4S",
            None,
            "soft-17",
            "draw-illegal",
            "the dealer took 4♠, but the rules say that the dealer must stop at 6♣ A♥ (17)",
        ),
        (
            "dealer_hits_soft_17=true",
            "10H 8D",
            "6C AH",
            None,
            "soft-17",
            "round-unfinished",
            "the rules call for the dealer's third card",
        ),
        ("", "10H 8D", "10C 7H 4S", None, "", "draw-illegal", "the dealer took 4♠"),
        ("", "10H 8D", "7C AH 4S", None, "", "draw-illegal", "the dealer took 4♠"),
        (
            "",
            "10H 8D",
            "10C 6H",
            None,
            "",
            "round-unfinished",
            "the rules call for the dealer's third card",
        ),
        ("", "10H 6D KS", "10C 6H 2S", None, "", "draw-illegal", "the dealer took 2♠"),
        (
            "",
            "10H 6D 5S 2C",
            "10C 7H",
            None,
            "",
            "play-illegal",
            "finished at 10♥ 6♦ 5♠ (21), but goes on with 2♣",
        ),
        ("", "5H 6D 5S", "10C AH", None, "peek", "play-illegal", "goes on with 5♠"),
        (
            "",
            "5H 6D",
            "10C AH",
            Some("stand"),
            "peek",
            "play-illegal",
            "\"stand\" was played after",
        ),
        ("", "8H 2C|8D 3C", "10C AH", None, "peek", "play-illegal", "goes on with a split"),
        ("", "7H 9H 5H", "10C JH", Some("hit stand"), "", "play-illegal", "the hand was over"),
        (
            "",
            "7H 9H 2H",
            "10C JH",
            Some("hit"),
            "",
            "round-unfinished",
            "the decisions stop while 7♥ 9♥ 2♥ (18) is still in play",
        ),
        (
            "",
            "7H 9H",
            "6C AH",
            Some("hit"),
            "",
            "round-unfinished",
            "the rules call for the player's third card",
        ),
        (
            "",
            "2H 3H 4H 9S",
            "10C JH",
            Some("hit double"),
            "doubles",
            "play-illegal",
            "allow only hit, stand",
        ),
        ("", "2H 3H 4H 9S", "10C JH", Some("double"), "doubles", "play-illegal", "goes on with 9♠"),
        (
            "",
            "10H 6D",
            "10C JH",
            Some("surrender"),
            "surrender",
            "play-illegal",
            "\"surrender\" was played",
        ),
        (
            "",
            "10H 6D",
            "10C JH",
            Some("insurance stand"),
            "insurance-offer",
            "play-illegal",
            "\"insurance\" was played",
        ),
        (
            "",
            "AH KD",
            "10C JH",
            Some("no_insurance"),
            "insurance-offer",
            "play-illegal",
            "the hand was over",
        ),
        (
            "",
            "KH 9C|QD 9S",
            "10C JH",
            None,
            "splits",
            "play-illegal",
            "\"split\" was played on K♥ Q♦",
        ),
        ("", "8H 9C|8S 9D|8D 9S", "10C JH", None, "splits", "play-illegal", "\"split\" was played"),
        ("", "AH 2C 5C|AD 9S", "10C JH", None, "splits", "play-illegal", "goes on with 5♣"),
        (
            "",
            "8H 8D",
            "10C JH",
            Some("split stand stand"),
            "splits",
            "play-illegal",
            "disagree on whether",
        ),
        (
            "",
            "8H 9C|8D 9S",
            "10C JH",
            Some("stand"),
            "splits",
            "play-illegal",
            "disagree on whether",
        ),
        (
            "",
            "8H 9C|8D",
            "10C JH",
            None,
            "",
            "round-unfinished",
            "the rules call for split hand 2's second card",
        ),
    ] {
        let result = unseeded(
            rules,
            round(hands, dealer, json!({"actions": actions, "stake": "1", "payout": "0"})),
        );
        assert_eq!(
            result.fails("play", code).mentions(words).0["findings"][0]["rule"]
                .as_str()
                .unwrap_or_default(),
            rule,
            "{words}"
        );
    }
}

#[test]
fn a_round_that_stops_short_is_incomplete_unless_it_was_paid() {
    let short = round("10H 8D", "10C 6H", json!({"stake": "1"}));
    unseeded("", short.clone()).is("incomplete").has("play", "incomplete");
    unseeded("", with(&short, json!({"bets": {"21+3": {"stake": "1", "payout": "0"}}})))
        .is("incomplete");
    for paid in [
        json!({"payout": "2"}),
        json!({"multiplier": 2}),
        json!({"hands": [{"cards": "10H 8D", "payout": "2"}]}),
        json!({"hands": [{"cards": "10H 8D", "base_payout": "2"}]}),
    ] {
        unseeded("", with(&short, paid)).fails("play", "round-unfinished");
    }
    // In an epoch only the last round may be unfinished.
    let mut epoch = deal("duel", 1, "--shoes 3");
    let unfinish = |round: &Value| json!({"nonce": round["nonce"], "hands": [{"cards": [round["hands"][0]["cards"][0]]}], "dealer": [round["dealer"][0]]});
    let mut earlier = epoch.clone();
    epoch["rounds"][2] = unfinish(&epoch["rounds"][2]);
    earlier["rounds"][1] = unfinish(&earlier["rounds"][1]);
    check("epoch", &epoch)
        .is("incomplete")
        .finds("play", "round-stops-short")
        .counts("cards", 3, 0);
    check("epoch", &earlier).fails("play", "round-unfinished");
}

#[test]
fn every_claim_about_a_round_is_checked() {
    let hand = json!({"cards": "5H 6D 9S", "doubled": true, "total": 20, "result": "win", "actions": ["double"]});
    let honest = json!({"hands": [hand], "dealer": "AC 7H", "hole": "7H", "dealer_total": 18, "split": false, "doubled": true, "insurance_offered": true, "insured": false});
    unseeded("", honest.clone()).has("play", "pass");
    for (change, code, words) in [
        (
            json!({"dealer_total": 8}),
            "statement-wrong",
            "the dealer's total is given as 8, but the cards give 18",
        ),
        (json!({"split": true}), "statement-wrong", "\"split\""),
        (json!({"doubled": false}), "statement-wrong", "\"doubled\""),
        (json!({"insurance_offered": false}), "statement-wrong", "the offer of insurance"),
        (json!({"actions": "insurance double"}), "statement-wrong", "the taking of insurance"),
        (
            json!({"actions": "no_insurance double", "insured": null, "bets": {"insurance": {"stake": "1"}}}),
            "insurance-not-taken",
            "insurance was declined",
        ),
        (
            json!({"dealer": "10C 8H", "hole": null, "insurance_offered": null, "bets": {"insurance": {}}}),
            "insurance-not-taken",
            "do not offer insurance",
        ),
        (json!({"actions": "hit stand"}), "play-illegal", "two lists of decisions disagree"),
        (
            json!({"hands": [with(&hand, json!({"total": 19}))]}),
            "statement-wrong",
            "the hand's total",
        ),
        (
            json!({"hands": [with(&hand, json!({"result": "push"}))]}),
            "statement-wrong",
            "the hand's result",
        ),
        (
            json!({"hands": [with(&hand, json!({"doubled": false}))]}),
            "statement-wrong",
            "the hand's \"doubled\"",
        ),
        (
            json!({"hands": [with(&hand, json!({"actions": ["double", "stand"]}))]}),
            "play-illegal",
            "goes on with \"stand\"",
        ),
    ] {
        unseeded("", with(&honest, change)).fails("play", code).mentions(words);
    }
    unseeded("", with(&honest, json!({"hole": "7S"}))).fails("cards", "statement-wrong");
    unseeded("", with(&honest, json!({"hole": "7S", "dealer": "AC 7"}))).has("play", "pass");
    unseeded("", with(&honest, json!({"cards": "5H AC 6D 7H 9C"})))
        .fails("cards", "card-inconsistent");
    unseeded("", with(&honest, json!({"cards": "5H AC 6D 7H 9S"}))).has("play", "pass");
    // A round's own word for a double serves only where there is one hand to apply it to.
    unseeded(
        "",
        round("5H 6D 9S", "10C 8H", json!({"doubled": true, "stake": "1", "payout": "4"})),
    )
    .has("payout", "pass");
    unseeded("", round("5H 6D 9S|5C 6C 9C", "10C 8H", json!({"doubled": true})))
        .is("incomplete")
        .has("play", "incomplete");
    unseeded("surrender=late", json!({"hands": [{"cards": "10H 6D", "result": "surrender"}], "dealer": "10C 2H", "stake": "1", "payout": "0.5"})).has("payout", "pass");
}

#[test]
fn a_dealer_with_one_card_was_not_seen() {
    let partial = with(&example_round(), json!({"dealer": ["10C"]}));
    check("round", &partial).is("pass").has("payout", "pass").says("notes", "cards were not given");
    check("round", &with(&partial, json!({"payout": "0"})))
        .fails("payout", "payout-wrong")
        .mentions("0.20 too little");
    check("round", &with(&partial, json!({"dealer_total": 10, "hole": "JH"})))
        .is("pass")
        .says("notes", "[]");
    check("round", &with(&partial, json!({"hole": "JS"}))).fails("cards", "card-wrong");
    // With no seed the dealer's hand stays unknown, so only a bust can be priced.
    let lost = |cards: &str| json!({"hands": [{"cards": cards, "result": "lose"}], "dealer": "AC", "dealer_total": 11, "stake": "1", "payout": "0"});
    unseeded("", lost("10H 10D"))
        .is("incomplete")
        .has("play", "incomplete")
        .has("payout", "incomplete");
    unseeded("", lost("10H 6D KS")).has("payout", "pass");
    unseeded("", with(&lost("10H 6D KS"), json!({"insured": true}))).has("payout", "incomplete");
    unseeded("", with(&lost("10H 10D"), json!({"actions": []}))).is("incomplete");
    unseeded(
        "",
        with(&lost("10H 6D KS"), json!({"hands": [{"cards": "10H 6D KS", "result": "win"}]})),
    )
    .fails("play", "statement-wrong");
}

#[test]
fn cards_alone_are_a_run_and_with_actions_a_round() {
    let run = with(
        &example_round(),
        json!({"hands": null, "dealer": null, "actions": null, "cards": "7H 10C 9H JH 5H"}),
    );
    check("round", &run)
        .is("incomplete")
        .has("cards", "pass")
        .has("play", "skipped")
        .finds("payout", "play-ambiguous");
    check("round", &with(&run, json!({"actions": []})))
        .is("incomplete")
        .finds("payout", "play-ambiguous");
    check("round", &with(&run, json!({"payout": null, "cards": "7 10"})))
        .is("pass")
        .says("summary", "Not checked: the play")
        .says("summary", "Not checked: the payouts");
    check("round", &with(&run, json!({"actions": "hit"})))
        .is("pass")
        .has("play", "pass")
        .says("notes", "[]");
    check("round", &with(&run, json!({"actions": "stand", "payout": "0"})))
        .is("pass")
        .says("notes", "after their hand had ended");
    check("round", &with(&run, json!({"actions": "hit", "cards": "7H 10C 9H JH"})))
        .fails("play", "round-unfinished");
    let wrong = check("round", &with(&run, json!({"cards": "7H 10C 9D"})));
    wrong.fails("cards", "card-wrong").mentions("the third card should have been 9♥, not 9♦");
    assert_eq!(
        [&wrong.0["findings"][0]["expected"], &wrong.0["findings"][0]["recorded"]],
        ["9H", "9D"]
    );
}

#[test]
fn a_card_that_a_finished_hand_should_not_have_is_the_finding() {
    // Taking 2♣ illegally would shift every later card, and those differences are not the cause.
    let dealt = deal("liqd", 1, "--shoes 40");
    let round = dealt["rounds"]
        .as_array()
        .unwrap()
        .iter()
        .find(|round| {
            round["actions"] == json!(["double"]) && round["dealer"].as_array().unwrap().len() > 3
        })
        .unwrap();
    let mut forged = with(&with(&dealt, json!({"rounds": null})), round.clone());
    let taken = forged["dealer"].as_array_mut().unwrap().remove(2);
    forged["hands"][0]["cards"].as_array_mut().unwrap().push(taken);
    check("round", &forged).fails("play", "play-illegal");
}

#[test]
fn baccarat_follows_its_drawing_rules() {
    let baccarat = |player: &str, banker: &str| json!({"player": player, "banker": banker, "bets": {"tie": {"stake": "1", "payout": "0"}}});
    unseeded("", baccarat("2H 3H 4H", "KC 5C 2C")).has("play", "pass").has("payout", "pass");
    unseeded("", baccarat("2H 4H 4S", "KC 7C"))
        .fails("play", "draw-illegal")
        .mentions("the player took 4♠");
    unseeded("", baccarat("2H 4H", "KC 7C AS"))
        .fails("play", "draw-illegal")
        .mentions("the banker took A♠");
    unseeded("", baccarat("2H 4H", "KC 5C")).fails("play", "round-unfinished");
    unseeded("", baccarat("2H 4H", "KC")).fails("play", "round-unfinished");

    let mut dealt = deal("housebets", 1, "--bet banker --bet player");
    let round = rounds(&mut dealt).remove(0);
    let run = with(
        &dealt,
        json!({"rounds": null, "nonce": 1, "cards": [round["player"][0]], "bets": round["bets"], "payout": round["payout"]}),
    );
    check("round", &run).is("pass").has("play", "skipped").has("payout", "pass");
    check("round", &with(&run, json!({"payout": "7"})))
        .fails("payout", "payout-wrong")
        .mentions("payout was 7");
    check("round", &with(&run, json!({"server_seed": null})))
        .is("incomplete")
        .has("payout", "incomplete");
}

#[test]
fn a_surrender_is_read_off_its_payout() {
    let gave_up = round("9H 7D", "JD 4D", json!({"stake": "1", "payout": "0.5"}));
    unseeded("surrender=late", gave_up.clone()).has("payout", "pass");
    unseeded(
        "surrender=late",
        with(&gave_up, json!({"hands": [{"cards": "9H 7D", "payout": "0.5"}], "payout": null})),
    )
    .has("payout", "pass");
    unseeded("", gave_up.clone()).fails("play", "round-unfinished");
    let stood = with(&gave_up, json!({"dealer": "JD 4D 5S"}));
    unseeded("surrender=late", with(&stood, json!({"stake": "0", "payout": "0"})))
        .has("payout", "pass");
    unseeded(
        "surrender=late",
        with(
            &stood,
            json!({"hands": "9H 9S", "stake": "14", "payout": "7", "bets": {"perfect_pairs": {"stake": "1"}}}),
        ),
    )
    .has("payout", "pass");
}

#[test]
fn a_wrong_card_in_a_hand_still_in_play_is_no_fault_of_play() {
    for first in ["first", "second"] {
        let rule = format!("--rule split_plays_first={first}");
        let dealt = deal("liqd", 1, &format!("--shoes 300 {rule}"));
        let is_long_split = |round: &&Value| {
            (0..2).all(|hand| {
                round["hands"][hand]["cards"].as_array().is_some_and(|cards| cards.len() > 2)
            })
        };
        let round = dealt["rounds"].as_array().unwrap().iter().find(is_long_split).unwrap();
        for (hand, card) in [(0, 1), (0, 2), (1, 1), (1, 2)] {
            let mut forged = with(&with(&dealt, json!({"rounds": null})), round.clone());
            let card = &mut forged["hands"][hand]["cards"][card];
            let (rank, suit) = card.as_str().unwrap().split_at(card.as_str().unwrap().len() - 1);
            *card = json!(format!("{rank}{}", if suit == "H" { "S" } else { "H" }));
            let result = check(&format!("round {rule}"), &forged);
            assert_eq!(result.fails("cards", "card-wrong").0["findings"][0]["rule"], "splits");
        }
    }
}

#[test]
fn a_surrender_is_read_off_its_payout_beside_side_bets_and_rounding() {
    for (rules, money) in [
        ("rounding=down:0.01", json!({"stake": "0.05", "payout": "0.02"})),
        ("rounding=down:1", json!({"stake": "1", "payout": "0"})),
        ("rounding=nearest:1", json!({"stake": "1", "payout": "1"})),
        ("", json!({"stake": "2", "multiplier": "0.5"})),
        ("", json!({"wagered": "2", "payout": "1"})),
        ("", json!({"stake": "2", "bets": {"perfect_pairs": {"stake": "1"}}, "payout": "1"})),
        (
            "",
            json!({"wagered": "3", "bets": {"perfect_pairs": {"stake": "1", "payout": "0"}}, "payout": "1"}),
        ),
    ] {
        unseeded(&format!("surrender=late {rules}"), round("10H 6D", "10C 2S", money))
            .has("play", "pass")
            .has("payout", "pass");
    }
    let late = |hands, dealer, money| unseeded("surrender=late", round(hands, dealer, money));
    let (pair, no_pair) =
        (json!({"perfect_pairs": {"stake": "1"}}), json!({"perfect_pairs": {"stake": "3"}}));
    late("8H 8D", "10C 2S", json!({"stake": "2", "bets": pair, "payout": "12"}))
        .has("payout", "pass");
    // A win, and a win that a lost side bet brings down to half of all that was wagered.
    late("10H 9D", "10C 7S", json!({"stake": "1", "multiplier": "2"})).has("payout", "pass");
    late("10H 9D", "10C 7S", json!({"stake": "1", "bets": no_pair, "multiplier": "0.5"}))
        .has("payout", "pass");
    late("10H 6D", "10C 2S 7D", json!({"stake": "2", "payout": "1"}))
        .fails("payout", "payout-wrong")
        .mentions("should return 0");
    let lost = round("10H 6D", "10C 2S 7D", json!({"stake": "0.01", "payout": "0"}));
    unseeded("surrender=late rounding=down:0.01", lost).has("play", "pass").has("payout", "pass");
}

#[test]
fn a_claim_that_cannot_be_checked_is_neither_passed_nor_failed() {
    let run_of_cards = with(
        &example_round(),
        json!({"hands": null, "dealer": null, "actions": null, "stake": null, "payout": null, "bets": null, "cards": "7H 10C 9H JH 5H"}),
    );
    check("round", &run_of_cards).is("pass");
    check("round", &with(&run_of_cards, json!({"bets": {"21+3": {"stake": "1"}}}))).is("pass");
    for claim in [
        json!({"hole": "2C"}),
        json!({"dealer_total": 3}),
        json!({"split": true}),
        json!({"bets": {"21+3": {"category": "flush"}}}),
    ] {
        check("round", &with(&run_of_cards, claim)).is("incomplete");
    }
    check("round", &with(&run_of_cards, json!({"bets_booked": ["insurance"]})))
        .fails("payout", "bet-inconsistent");
    unseeded("", round("8H 3D KS | 8D 10S", "10C 9H", json!({"doubled": true})))
        .is("incomplete")
        .lists("play-ambiguous");
    unseeded("", round("8H KS | 8D 10S", "10C 9H", json!({"doubled": true})))
        .fails("play", "statement-wrong");
}
