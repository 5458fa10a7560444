//! Rounds on several boxes. The cards are laid out from known shoes by the rule in docs/formats.md.

use crate::support::*;
use serde_json::{Value, json};

/// The shoe at nonce 2 runs JS 2H 7S 4S 3D 8S 9D 3D 9C, and Stake deals in pairs.
fn two_boxes() -> Value {
    json!({"nonce": 2, "dealer": "3D 8S 9C", "payout": "20", "boxes": [
        {"stake": "10", "hands": [{"cards": "JS 2H 9D"}], "payout": "20"},
        {"stake": "5", "hands": [{"cards": "7S 4S 3D", "doubled": true}], "payout": "0"}]})
}

fn checked(flags: &str, round: &Value) -> Result {
    check(&format!("round {DEMO} {flags}"), round)
}

fn changed(pointer: &str, value: Value) -> Value {
    let mut round = two_boxes();
    *round.pointer_mut(pointer).unwrap() = value;
    round
}

#[test]
fn each_box_is_dealt_and_plays_in_its_turn() {
    checked("", &two_boxes()).is("pass");
    let alternate = json!({"nonce": 2, "dealer": "7S 8S 9C", "boxes": [
        {"stake": "1", "hands": [{"cards": "JS 4S"}], "payout": "2"},
        {"stake": "1", "hands": [{"cards": "2H 3D 9D 3D"}], "payout": "2"}]});
    checked("--rule deal=alternate", &alternate)
        .has("cards", "pass")
        .has("play", "pass")
        .has("payout", "pass");
    checked("", &alternate).is("fail");
}

#[test]
fn a_fault_names_its_box() {
    let result = checked("", &changed("/boxes/1/hands/0/cards", json!("7S 4S 2D")));
    assert_eq!(result.fails("cards", "card-wrong").0["findings"][0]["box"], 2);
    let underpaid = with(&changed("/boxes/0/payout", json!("15")), json!({"payout": "15"}));
    let result = checked("", &underpaid);
    assert_eq!(result.fails("payout", "payout-wrong").owes("5").0["findings"][0]["box"], 1);
    checked("", &changed("/payout", json!("10"))).owes("10");
}

#[test]
fn boxes_in_another_order_or_left_out_fail() {
    let mut swapped = two_boxes();
    swapped["boxes"].as_array_mut().unwrap().reverse();
    checked("", &swapped).fails("cards", "card-wrong");
    let mut cut = two_boxes();
    cut["boxes"].as_array_mut().unwrap().pop();
    checked("", &cut).is("fail");
}

#[test]
fn the_dealer_draws_if_any_box_needs_it() {
    let round = |second: &str, payout: &str, dealer: &str| {
        let boxes = json!([{"stake": "1", "hands": [{"cards": "KS 6H 9D"}], "payout": "0"}, {"stake": "1", "hands": [{"cards": second}], "payout": payout}]);
        unseeded("dealer_draws_when_all_bust=false", json!({"boxes": boxes, "dealer": dealer}))
    };
    round("10S 9S", "2", "5C 10C 2D").has("play", "pass").has("payout", "pass");
    round("10S 9S", "2", "5C 10C").has("play", "fail");
    round("10S 5S 8D", "0", "5C 10C").has("play", "pass");
    round("10S 5S 8D", "0", "5C 10C 2D").has("play", "fail");
}

#[test]
fn each_box_has_its_own_split_insurance_and_side_bet() {
    let round = |insurance_paid: &str| {
        json!({"dealer": "AC 8D", "boxes": [
        {"stake": "2", "hands": [{"cards": "9S AD"}, {"cards": "9H 9D"}], "payout": "4"},
        {"stake": "4", "hands": [{"cards": "KS QD"}], "payout": "8", "bets": {"insurance": {"stake": "2", "payout": insurance_paid}}}]})
    };
    unseeded("", round("0")).has("play", "pass").has("payout", "pass");
    unseeded("", round("6")).has("payout", "fail");
    let dealt = deal("liqd", 1, "--boxes 3 --shoes 200 --stake 1 --bet perfect_pairs");
    check("epoch", &dealt).is("pass").counts("cards", 200, 0);
    assert!(dealt["rounds"][0]["boxes"][2]["bets"]["perfect_pairs"].is_object());
}

#[test]
fn a_box_without_a_stake_needs_a_shared_table() {
    let round = changed("/boxes/1", json!({"hands": [{"cards": "7S 4S 3D"}]}));
    checked("", &round).is("incomplete").lists("box-without-stake");
    checked("--rule shared_table=true", &round).is("pass").says("summary", "record's word");
}

#[test]
fn two_boxes_written_as_a_split_get_a_question() {
    let sheet = |payout: &str| {
        format!("nonce,my cards,dealer,bet,payout\n7,KS 10D / 2C 6H,AH 10H,1,{payout}\n")
    };
    demo_sheet("", sheet("0")).asks(&["boxes-or-split"]);
    demo_sheet("--answer boxes=yes", sheet("0")).is("pass");
    demo_sheet("--answer boxes=no", sheet("0")).is("fail");
    demo_sheet("--answer boxes=yes", sheet("0").replace("6H", "7H")).is("fail");
}

#[test]
fn a_sheet_has_a_row_for_each_box() {
    let sheet = "nonce,box,my cards,dealer,bet,payout\n2,1,JS 2H 9D,3D 8S 9C,10,20\n2,2,7S 4S 3D,3D 8S 9C,5,0\n";
    assert_eq!(demo_sheet("", sheet).is("pass").0["counts"]["rounds"], 1);
    demo_sheet("--exact", sheet.replace(",20", ",10")).owes("10");
}

#[test]
fn a_review_adds_up_the_boxes_and_a_proof_shows_them() {
    let folder = Folder::new();
    folder.put("round.json", two_boxes());
    let review = folder.check(&format!("review round.json --allow-gaps {DEMO}"));
    let totals = &review.is("pass").0["totals"][0];
    assert_eq!([&totals["wagered"], &totals["net"]], ["20", "0"], "{:#}", review.0);
    folder.check(&format!("round round.json --html proof.html {DEMO}"));
    assert!(std::fs::read_to_string(folder.path("proof.html")).unwrap().contains("Box 2"));
}

#[test]
fn emitted_vectors_on_boxes_hold_and_catch_another_order() {
    for profile in ["v1", "stake", "liqd"] {
        let emitted = run(&format!("vectors --emit --profile {profile} --boxes 3"));
        assert!(!emitted.err.contains("no round was found"), "{}", emitted.err);
        let mut vectors = emitted.json();
        check("vectors", &vectors).is("pass");
        let order = vectors.as_array_mut().unwrap().iter_mut().find(|it| it["id"] == "boxes/order");
        order.unwrap()["boxes"].as_array_mut().unwrap().reverse();
        check("vectors", &vectors).is("fail");
    }
}
