//! Cards, actions and results, as people and casinos write them.

use crate::support::*;
use bjverify::record::{Cards, DealerCards, Decisions, Ending, Hands, Side, Truth};
use bjverify::text::joined;
use serde_json::json;

#[test]
fn cards_are_read_in_every_usual_form() {
    for (text, meant) in [
        ("AK", "A K"),
        ("10-8", "10 8"),
        ("K+7", "K 7"),
        ("3h5d", "3H 5D"),
        ("3563", "3 5 6 3"),
        ("36T", "3 6 10"),
        ("A10", "A 10"),
        ("King", "K"),
        ("King of Hearts, two", "KH 2"),
        ("10 6 K (26)", "10 6 K"),
        ("A 6 (7/17)", "A 6"),
        ("K 7 = 17", "K 7"),
        ("5 Q 8 bust", "5 Q 8"),
        ("♠J - ♥10", "JS 10H"),
        ("K ♠\u{fe0f} 7 ♥\u{fe0f}", "KS 7H"),
        ("HEART:1 CLUB:13", "AH KC"),
        ("['AS', '10D']", "AS 10D"),
    ] {
        assert_eq!(joined(text.parse::<Cards>().unwrap().0, " "), meant, "{text}");
    }
    for text in ["9 ?", "9?", "? 9", "9 X"] {
        assert_eq!(joined(text.parse::<DealerCards>().unwrap().0, " "), "9", "{text}");
    }
}

#[test]
fn cards_that_could_mean_two_things_are_refused() {
    for (text, cause) in [
        ("25", "looks like a total"),
        ("17", "looks like a total"),
        ("11 9", "looks like a total"),
        ("AKs", "unknown card"),
        ("1H", "unknown card"),
        ("10 6 K (25)", "do not add up to 25"),
        ("10 6 ?", "only the dealer's cards may be left out"),
    ] {
        let fault = text.parse::<Cards>().err().unwrap().message;
        assert!(fault.contains(cause), "{text}: {fault}");
    }
    assert!("9 ? 5".parse::<DealerCards>().is_err());
}

#[test]
fn split_hands_are_told_from_the_cards_of_one() {
    for (text, meant) in [
        ("8 3 K / 8 10", "8 3 K|8 10"),
        ("8-3-K, 8-10", "8 3 K|8 10"),
        ("83K 8T", "8 3 K|8 10"),
        ("A K (21) | A 5 (6/16)", "A K|A 5"),
        ("K/7", "K 7"),
        ("8, 3, 8, 2", "8 3 8 2"),
        ("10 6, K", "10 6 K"),
    ] {
        let hands = text.parse::<Hands>().unwrap().0;
        assert_eq!(
            joined(hands.iter().map(|hand| joined(hand.cards(), " ")), "|"),
            meant,
            "{text}"
        );
    }
}

#[test]
fn actions_results_and_ticks_are_read_in_every_usual_form() {
    for (text, meant) in [
        ("H S D P", "hit stand double split"),
        ("hhs", "hit hit stand"),
        ("Hit x2, then stay", "hit hit stand"),
        ("2 hits", "hit hit"),
        ("Double down", "double"),
        ("noInsurance,stand", "no_insurance stand"),
        ("No insurance > Hit (bust)", "no_insurance hit"),
        ("even money", "even_money"),
        ("BJ", ""),
    ] {
        assert_eq!(joined(text.parse::<Decisions>().unwrap().0, " "), meant, "{text}");
    }
    assert!("fold".parse::<Decisions>().is_err() && "no".parse::<Decisions>().is_err());
    for (text, meant) in [
        ("W", "win"),
        ("Lost", "lose"),
        ("Tie", "push"),
        ("BJ", "blackjack"),
        ("Win (dealer bust)", "win"),
    ] {
        assert_eq!(text.parse::<Ending>().unwrap().0.word(), meant);
    }
    assert!("win/loss".parse::<Ending>().is_err());
    assert_eq!(
        ["B", "p", "T"].map(|text| text.parse::<Side>().unwrap().0.word()),
        ["banker", "player", "tie"]
    );
    assert_eq!(
        ["Y", "✓", "N", "0"].map(|text| text.parse::<Truth>().unwrap().0),
        [true, true, false, false]
    );
}

#[test]
fn json_is_read_by_the_same_grammar() {
    let card = |rank: serde_json::Value, suit: &str| json!({"rank": rank, "suit": suit});
    let hand = json!([card(json!("7"), "H"), card(json!(9), "HEART"), "HEART:5"]);
    let changes = json!({"hands": [{"cards": hand}], "dealer": "♣10 - ♥J", "actions": ["deal", "H"], "result": "W"});
    check("round", &with(&example_round(), changes)).is("pass");
    let wrong = json!({"hands": [{"cards": [card(json!("7"), "S"), "9H", "5H"]}]});
    check("round", &with(&example_round(), wrong)).fails("cards", "card-wrong");
}

#[test]
fn one_bet_from_stakes_api_is_read_with_or_without_its_response() {
    let hand = |cards: &[(&str, &str)], value: u8, actions: &[&str]| {
        let cards: Vec<_> = cards
            .iter()
            .map(|(rank, suit)| json!({"rank": rank, "suit": suit, "__typename": "Card"}))
            .collect();
        json!([{"value": value, "actions": actions, "cards": cards}])
    };
    let state = json!({"player": hand(&[("J", "D"), ("Q", "C")], 20, &["deal", "insurance", "stand"]), "dealer": hand(&[("A", "D"), ("7", "C")], 18, &["deal"])});
    let bet = json!({"id": "x", "game": "blackjack", "active": false, "nonce": 8, "amount": 15, "payout": 20, "currency": "usdt", "user": {"name": "somebody"},
                     "clientSeed": {"seed": "me"}, "serverSeed": {"seed": "demo", "seedHash": DEMO_HASH}, "state": state});
    let in_response = |bet| json!({"data": {"bet": {"iid": "house:1", "type": "casino", "game": {"name": "Blackjack"}, "bet": bet}}});
    for record in
        [bet.clone(), in_response(bet.clone()), in_response(bet.clone())["data"]["bet"].clone()]
    {
        check("round", &record).is("pass").counts("payout", 1, 0);
    }
    let short = check("round", &in_response(with(&bet, json!({"payout": 15}))));
    assert_eq!(short.owes("5").0["findings"][0]["bet_number"], "house:1");
    check("round", &with(&bet, json!({"amount": 10, "amountMultiplier": 1.5}))).is("pass");
    check("round", &with(&bet, json!({"amountMultiplier": 1.5}))).asks(&["bet-column-unclear"]);
    check("round", &with(&bet, json!({"active": true}))).is("incomplete").lists("rounds-unread");
}
