//! A round that is in the input twice.

use crate::record::imports::stake_archive;
use crate::support::*;
use serde_json::json;

const SHEET: &str =
    "Nonce,Bet,My cards,Dealer,Profit\n3,10,AD QC,5H QS,15\n4,10,3H KD,4H 7S 4D 5D,-10\n";

fn both(one: impl ToString, other: impl ToString) -> Result {
    Folder::new()
        .put("one", one)
        .put("other", other)
        .check(&format!("epoch one other --allow-gaps {DEMO}"))
}

#[test]
fn a_round_in_two_files_counts_once_unless_they_disagree() {
    both(SHEET, SHEET).is("pass").counts("payout", 2, 0);
    both(SHEET, feed(&format!("convert - {DEMO}"), SHEET).out).is("pass").counts("payout", 2, 0);
    let export = run(&format!("deal {DEMO} --shoes 4 --stake 10")).out;
    both(SHEET, &export).is("pass").counts("payout", 4, 0);
    both("Nonce,Bet,My cards,Dealer,Payout\n3,10,A 10,5,25\n", &export)
        .is("pass")
        .counts("payout", 4, 0);
    for other in [SHEET, &export] {
        both(SHEET.replace("15", "10"), other).is("fail");
    }
}

#[test]
fn a_repeat_within_one_list_fails_unless_it_has_the_same_id() {
    let twice = format!("{SHEET}4,10,3H KD,4H 7S 4D 5D,-10\n");
    demo_sheet("", &twice).fails("nonces", "nonce-repeated");
    both(&twice, SHEET).fails("nonces", "nonce-repeated");
    let with_ids =
        |last: &str| format!("Bet ID,Nonce,My cards,Dealer\nB4,4,3H KD,4H\n{last},4,3H KD,4H\n");
    demo_sheet("", with_ids("B4")).is("pass");
    demo_sheet("", with_ids("B5")).fails("nonces", "nonce-repeated");
}

#[test]
fn sheets_without_nonces_merge_only_if_they_are_wholly_the_same() {
    let sheet = "Bet,My cards,Dealer,Profit\n10,A Q,5 K,15\n10,K 9,10 7,10\n";
    both(sheet, sheet).counts("payout", 2, 0);
    both(sheet, format!("{sheet}10,5 K,10 7,-10\n")).counts("payout", 5, 0);
}

#[test]
fn a_finished_round_replaces_its_own_unfinished_copy() {
    let archive = stake_archive(1);
    let last = archive.iter().rfind(|bet| bet.get("stateBlackjack").is_some()).unwrap();
    let check = |early: serde_json::Value| {
        let folder = Folder::new();
        folder.put("early.json", json!([early])).put("late.json", json!(archive));
        folder.check(&format!("epoch . --server-seed {}", seed_for("stake", 1)))
    };
    check(with(last, json!({"active": true}))).is("pass");
    check(with(last, json!({"active": true, "id": "another bet"}))).is("fail");

    let export = run(&format!("deal {DEMO} --nonce 2")).json();
    let begun = json!([{"nonce": 2, "actions": ["hit"], "stake": "1", "hands": "JS 2H 3D", "dealer": "7S"}]);
    both(with(&export, json!({"rounds": begun})), &export).is("pass").counts("cards", 1, 0);
}
