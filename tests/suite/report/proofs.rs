//! What a player sends to a casino: one round as a record, or a page.

use crate::record::imports::stake_archive;
use crate::support::*;
use serde_json::{Value, json};

fn page_of(command: &str, record: &Value) -> String {
    let folder = Folder::new();
    folder
        .put("private-name.json", record)
        .run(&format!("{command} private-name.json --html page.html"));
    std::fs::read_to_string(folder.path("page.html")).unwrap()
}

#[test]
fn one_round_is_cut_out_with_nothing_private() {
    let mut record = with(
        &deal("duel", 1, "--shoes 5"),
        json!({"note": "secret", "next_commitment": "ab".repeat(32), "other_nonces": [7]}),
    );
    for round in rounds(&mut record) {
        *round =
            with(round, json!({"balance": "987.65", "extra": {"ip": "secret"}, "note": "secret"}));
    }
    let cut = feed("convert - --nonce 3", record.to_string());
    for private in ["secret", "987.65", "abab", "other_nonces", "converted_from"] {
        assert!(!cut.out.contains(private), "{cut:?}");
    }
    for command in ["round", "epoch"] {
        check(command, &cut.json()).is("pass").counts("payout", 1, 0);
    }
    record["rounds"][3]["payout"] = json!("77");
    check("round", &feed("convert - --nonce 3", record.to_string()).json())
        .fails("payout", "payout-wrong")
        .mentions("payout was 77");
    feed("convert - --nonce 9", record.to_string()).is_refused("no such round");
}

#[test]
fn a_nonce_that_names_several_rounds_says_how_to_choose() {
    let pairs = [deal("duel", 1, "--shoes 2"), deal("duel", 2, "--shoes 2")];
    let sealed =
        Value::from_iter(pairs.iter().map(|pair| with(pair, json!({"server_seed": null}))))
            .to_string();
    feed("convert - --nonce 1", &sealed).is_refused("2 seed pairs have such a round");
    for flag in ["server_seed", "commitment", "client_seed"] {
        let choice = format!("--{} {}", flag.replace('_', "-"), pairs[1][flag].as_str().unwrap());
        assert_eq!(
            feed(&format!("convert - --nonce 1 {choice}"), &sealed).json()["rounds"],
            json!([pairs[1]["rounds"][1]])
        );
    }
    let shoes = example_epoch();
    feed("convert - --nonce 0", shoes.to_string()).is_refused("by its number: 0, 1, 2");
    let cut = feed("convert - --round 4", shoes.to_string()).json();
    assert_eq!(check("round", &cut).is("pass").0["counts"]["rounds"], 1);
    assert_eq!(cut["rounds"][0]["dealer"], shoes["rounds"][4]["dealer"]);
}

#[test]
fn stakes_bet_number_names_a_round_and_its_time_is_readable() {
    let mut archive = stake_archive(1);
    let at = archive.iter().position(|bet| bet["stateBlackjack"].is_object()).unwrap();
    archive[at] = with(
        &archive[at],
        json!({"iid": "house:1234567", "createdAt": 1708546818810_u64, "payout": 77}),
    );
    let cut = feed("convert - --id 1,234,567", json!(archive).to_string());
    let text = feed("round -", &cut.out).out;
    assert!(
        text.contains("bet \"house:1234567\", 2024-02-21 20:20:18 UTC)")
            && !text.contains("round 0"),
        "{text}"
    );
}

#[test]
fn the_page_has_all_that_a_stranger_needs_and_no_file_name() {
    let changes = json!({"payout": "0.15", "currency": "usdt", "bet_number": "<house:7>", "time": 1708546818810_u64});
    let round = json!({"profile": "liqd", "server_seed": LIQD_SEED, "commitment": LIQD_COMMITMENT, "client_seed": LIQD_CLIENT,
        "nonce": 0, "hands": "7H 9H 5H", "dealer": "10C JH", "stake": "0.1"});
    let page = page_of("round", &with(&round, changes));
    for part in [
        LIQD_SEED,
        LIQD_COMMITMENT,
        LIQD_CLIENT,
        "&lt;house:7&gt;",
        "2024-02-21 20:20:18 UTC",
        "9♥",
        "0.05 USDT",
        "openssl dgst",
    ] {
        assert!(page.contains(part), "{part}");
    }
    assert!(!page.contains("private-name") && !page.contains("<script"));
    let sealed = page_of("round", &with(&round, json!({"server_seed": null})));
    assert!(sealed.contains("not revealed yet") && !sealed.contains("openssl"));
}

#[test]
#[cfg_attr(not(unix), ignore = "needs a POSIX shell")]
fn the_pages_working_can_be_repeated_with_openssl() {
    let mut record = deal("stake", 1, "--shoes 3");
    assert!(page_of("epoch", &record).contains("Nonce 3"));
    record["rounds"][1]["payout"] = json!("77");
    let page = page_of("epoch", &record);
    let lines: Vec<&str> = page.lines().map(str::trim).collect();
    let steps: Vec<_> = lines.windows(2).filter(|pair| pair[0].starts_with("printf")).collect();
    assert!(steps.len() >= 2 && steps[1][0].contains(":2:0"), "{steps:?}");
    for step in steps {
        let printed = shell(step[0], Folder::new().path("").as_path()).out;
        assert!(printed.trim_end().ends_with(step[1]), "{step:?}: {printed}");
    }
}
