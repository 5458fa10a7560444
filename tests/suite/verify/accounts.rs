//! Logs of many accounts, with their rows interleaved as a database exports them.

use crate::support::*;
use crate::verify::partial_records::{Dice, cases};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

const ROUNDS_OF_A_PAIR: usize = 4;
const PAIRS: u64 = 3;

fn hash_of(seed: u64) -> String {
    const_hex::encode(Sha256::digest(seed_for("stake", seed)))
}

/// An honest account's flat records, oldest first. Each seed pair promises the next.
fn account(number: u64) -> Vec<Value> {
    let mut rows = Vec::new();
    for seed in (0..PAIRS).map(|pair| 100 * number + pair) {
        let mut epoch = deal("stake", seed, &format!("--shoes {ROUNDS_OF_A_PAIR} --stake 2"));
        let dealt = std::mem::take(rounds(&mut epoch));
        let own = json!({"account": format!("u{number}"), "next_commitment": hash_of(seed + 1), "last_nonce": ROUNDS_OF_A_PAIR, "rounds": null});
        rows.extend(dealt.into_iter().map(|round| with(&with(&epoch, own.clone()), round)));
    }
    rows
}

fn lines<'a>(rows: impl IntoIterator<Item = &'a Value>) -> String {
    rows.into_iter().map(|row| format!("{row}\n")).collect()
}

/// Keeps the order of each account's own rows.
fn interleaved(accounts: &[Vec<Value>], dice: &mut Dice) -> Vec<Value> {
    let mut left: Vec<&[Value]> = accounts.iter().map(Vec::as_slice).collect();
    let mut log = Vec::new();
    while !left.is_empty() {
        let at = dice.below(left.len());
        log.extend(left[at].split_off_first().cloned());
        left.retain(|rows| !rows.is_empty());
    }
    log
}

fn checked(flags: &str, rows: &[Value]) -> Result {
    Result::of(feed(&format!("{flags} - --json"), lines(rows)))
}

fn row_of<'a>(result: &'a Result, account: &Value) -> &'a Value {
    let rows = result.0["accounts"].as_array().unwrap();
    rows.iter().find(|row| row["account"] == *account).unwrap()
}

fn underpay(rows: &mut [Value]) {
    let won = rows.iter_mut().find(|row| row["payout"] == "4").unwrap();
    (won["payout"], won["hands"][0]["payout"]) = (json!("3"), json!("3"));
}

/// Makes one of several faults, or none, and gives the verdict that the account then deserves.
fn tamper(rows: &mut Vec<Value>, dice: &mut Dice) -> &'static str {
    let second_pair = ROUNDS_OF_A_PAIR..2 * ROUNDS_OF_A_PAIR;
    match dice.below(8) {
        0 => underpay(rows),
        1 => drop(rows.remove(1)),
        2 => drop(rows.drain(second_pair)),
        3 => rows[second_pair].iter_mut().for_each(|row| row["next_commitment"] = json!(SEED)),
        4 => {
            let last_pair = &mut rows[2 * ROUNDS_OF_A_PAIR..];
            last_pair.iter_mut().for_each(|row| *row = with(row, json!({"server_seed": null})));
            return "incomplete";
        }
        _ => return "pass",
    }
    "fail"
}

#[test]
fn interleaving_never_changes_an_accounts_verdict() {
    let honest: Vec<Vec<Value>> = (1..=5).map(account).collect();
    for case in 0..cases() / 3 {
        let mut dice = Dice::seeded(case);
        let mut accounts = honest[..2 + dice.below(4)].to_vec();
        let deserved: Vec<&str> = accounts.iter_mut().map(|rows| tamper(rows, &mut dice)).collect();
        let mut log = interleaved(&accounts, &mut dice);
        if dice.percent(30) {
            log.reverse();
            accounts.iter_mut().for_each(|rows| rows.reverse());
        }
        let together = checked("epoch", &log);
        for (rows, deserved) in accounts.iter().zip(deserved) {
            let (name, alone) = (&rows[0]["account"], checked("epoch", rows));
            assert_eq!(alone.0["verdict"], deserved, "case {case}, {name}");
            let expected = json!({"account": name, "rounds": rows.len(), "verdict": deserved, "owed": alone.0["owed"]});
            assert_eq!(*row_of(&together, name), expected, "case {case}");
        }
    }
}

/// Three accounts, of which `u2` was paid 1 too little.
fn log_with_one_fault() -> Vec<Value> {
    let mut accounts: Vec<Vec<Value>> = (1..=3).map(account).collect();
    underpay(&mut accounts[1]);
    interleaved(&accounts, &mut Dice::seeded(0))
}

#[test]
fn findings_money_and_the_csv_go_by_account() {
    let folder = Folder::new();
    folder.put("log.jsonl", lines(&log_with_one_fault()));
    for command in ["epoch", "review", "audit --quick --findings findings.csv"] {
        let result = folder.check(&format!("{command} log.jsonl --html report.html --force"));
        result.fails("payout", "payout-wrong").owes("1");
        assert_eq!(
            [&result.0["findings"][0]["account"], &result.0["accounts"][0]["account"]],
            ["u2", "u2"]
        );
        assert_eq!(result.0["accounts"][0]["owed"][0]["amount"], "1");
        assert!(folder.text("report.html").contains("u3"), "{command}");
    }
    assert!(folder.text("findings.csv").contains(",\"u2\","));
    assert!(
        folder.run("epoch log.jsonl").out.contains("Of 3 accounts, 1 fails (\"u2\") and 2 pass.")
    );
}

#[test]
fn one_account_can_be_picked_and_converting_keeps_them_all() {
    let log = log_with_one_fault();
    assert_eq!(checked("epoch --account u1", &log).is("pass").0["counts"]["rounds"], 12);
    checked("review --account u2", &log).owes("1");
    feed("epoch - --account u9", lines(&log)).is_refused("u9");
    let converted = |flags| {
        Result::of(feed("epoch - --json", feed(&format!("convert - {flags}"), lines(&log)).out))
    };
    assert_eq!(converted("").0["accounts"], checked("epoch", &log).0["accounts"]);
    converted("--account u3").is("pass");
}

#[test]
fn another_games_row_accounts_for_its_nonce_only_in_its_own_account() {
    let (mut first, second) = (account(1), account(2));
    first[1] = with(
        &first[1],
        json!({"game": "dice", "hands": null, "dealer": null, "actions": null, "bets": null}),
    );
    checked("epoch", &[first.clone(), second.clone()].concat()).is("pass");
    first[1]["account"] = json!("u2");
    let result = checked("epoch", &[first, second].concat());
    assert_ne!(row_of(&result, &json!("u1"))["verdict"], "pass");
    assert!(!result.0.to_string().contains("allow-gaps"), "a log gets no advice to hide its gaps");
}

#[test]
fn a_server_seed_of_two_accounts_is_flagged_unless_the_table_is_shared() {
    let own = account(1)[..ROUNDS_OF_A_PAIR].to_vec();
    let other: Vec<Value> = own.iter().map(|row| with(row, json!({"account": "u2"}))).collect();
    let log = [own, other].concat();
    checked("epoch", &log).is("flag").lists("server-seed-of-two-accounts");
    checked("epoch --rule shared_table=true", &log).is("pass");
}

#[test]
fn a_log_that_names_no_accounts_gets_a_hint() {
    let log = interleaved(&[account(1), account(2), account(3)], &mut Dice::seeded(1));
    let unnamed: Vec<Value> = log.iter().map(|row| with(row, json!({"account": null}))).collect();
    let result = checked("epoch", &unnamed);
    assert_ne!(result.says("hints", "several-accounts").0["verdict"], "pass");
}

#[test]
fn a_sheet_has_a_column_for_the_account() {
    let cards = |cards: &Value| {
        Vec::from_iter(cards.as_array().unwrap().iter().map(|it| it.as_str().unwrap())).join(" ")
    };
    let mut sheet = String::from(
        "account,server_seed,commitment,client_seed,nonce,hands,dealer,stake,payout\n",
    );
    for row in log_with_one_fault() {
        let hands = Vec::from_iter(
            row["hands"].as_array().unwrap().iter().map(|hand| cards(&hand["cards"])),
        )
        .join(" / ");
        let seeds = ["account", "server_seed", "commitment", "client_seed"]
            .map(|key| row[key].as_str().unwrap())
            .join(",");
        sheet += &format!(
            "{seeds},{},{hands},{},2,{}\n",
            row["nonce"],
            cards(&row["dealer"]),
            row["payout"]
        );
    }
    let result = Result::of(feed("epoch - --json  --profile stake", sheet));
    let verdicts = ["u1", "u2", "u3"].map(|name| &row_of(&result, &json!(name))["verdict"]);
    assert_eq!(verdicts, ["pass", "fail", "pass"]);
}

#[test]
fn one_name_spelt_in_two_ways_in_a_sheet_is_asked_about() {
    for other in ["Zoé", "zoé.", "zoe\u{301}", "ｚｏé"] {
        let sheet = format!(
            "Account,Nonce,My cards,Dealer\nzoé,1,AC 4C AC 8H 7D,QS 3S 5C\n{other},2,JS 2H 3D 8S,7S 4S\n"
        );
        feed(&format!("epoch - {DEMO}"), sheet).is_refused("spell the name in one way");
    }
}

/// Two players' rows of the round at nonce 2, whose shoe runs JS 2H 7S 4S 3D 8S 9D 3D 9C.
const SEATED: [&str; 2] = ["ann,2,1,JS 2H 9D,3D 8S 9C,10,20", "bob,2,2,7S 4S 3D,3D 8S 9C,5,0"];

fn at_shared_table(rows: &[&str]) -> Result {
    let sheet = format!("account,nonce,seat,my cards,dealer,stake,payout\n{}\n", rows.join("\n"));
    demo_sheet("--rule shared_table=true", sheet)
}

#[test]
fn the_rows_of_a_shared_table_are_one_round_with_each_accounts_own_money() {
    assert_eq!(at_shared_table(&SEATED).is("pass").0["accounts_total"], 2);
    let underpaid = at_shared_table(&[&SEATED[0].replace(",20", ",12"), SEATED[1]]);
    assert_eq!(row_of(underpaid.owes("8"), &json!("bob"))["verdict"], "pass");
    at_shared_table(&[SEATED[0], &SEATED[1].replace("4S", "5S")]).is("fail");
}

#[test]
fn a_hand_without_the_other_boxes_of_its_shared_table_accuses_nobody() {
    for row in [SEATED[1], "bob,2,2,7S 4S 3D KD,3D 8S 9C,5,0"] {
        at_shared_table(&[row]).is("incomplete").lists("other-boxes-not-given");
    }
}

#[test]
fn two_accounts_at_a_shared_table_must_have_seen_the_same_deal() {
    let on_boxes = |account: &str, boxes: u8| {
        with(
            &deal("stake", 1, &format!("--shoes 3 --stake 1 --boxes {boxes}")),
            json!({"account": account}),
        )
    };
    checked("epoch --rule shared_table=true", &[on_boxes("ann", 2), on_boxes("bob", 2)]).is("pass");
    let result =
        checked("epoch --rule shared_table=true", &[on_boxes("ann", 2), on_boxes("bob", 3)]);
    result.is("fail").finds("seed-pair", "shared-round-differs");
}

#[test]
fn ids_and_game_names_hide_nothing() {
    let mut rows = account(1);
    feed("epoch -", lines(&rows).replace("\"u1\"", "12345678901234567890123"))
        .is_refused("put it in quotes");
    rows[1] = with(
        &rows[1],
        json!({"game": "Blackjack VIP", "hands": null, "dealer": null, "actions": null}),
    );
    checked("epoch", &rows).is("incomplete").lists("rounds-unread");
}
