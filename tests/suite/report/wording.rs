//! Results in a player's words.

use crate::record::imports::stake_archive;
use crate::support::*;
use serde_json::{Value, json};

#[test]
fn many_gaps_are_one_finding_and_one_line() {
    let mut record =
        with(&deal("stake", 1, "--shoes 500"), json!({"server_seed": null, "last_nonce": null}));
    record["rounds"] = rounds(&mut record).iter().step_by(2).cloned().collect();
    let result = check("epoch", &record);
    assert_eq!([&result.0["findings_total"], &result.0["gaps_total"]], [2, 249]);
    let text = feed("epoch -", record.to_string()).out;
    let gaps: Vec<&str> = text.lines().filter(|line| line.contains("Missing")).collect();
    assert!(
        matches!(gaps[..], [line] if line.starts_with("  Missing: nonce 2, 4, 6") && line.len() < 110),
        "{text}"
    );
    assert!(
        text.contains(&format!("keep the commitment ({})", record["commitment"].as_str().unwrap()))
    );
    let place = |heading: &str| text.find(heading).unwrap();
    assert!(place("Missing") < place("\nChecks") && place("\nChecks") < place("\nSettings"));
    assert!(!text.to_lowercase().contains("epoch") && !text.contains("bore on"), "{text}");
}

#[test]
fn an_archive_with_no_card_game_says_so() {
    let limbo = |bet: Value| with(&bet, json!({"gameName": "limbo", "stateBlackjack": null}));
    let others = stake_archive(1).into_iter().map(limbo);
    let ran = feed("review -", Value::from_iter(others).to_string());
    assert!(
        ran.code == 3
            && ran.out.contains("no blackjack or baccarat, only")
            && !ran.out.contains("Checks ("),
        "{ran:?}"
    );
}

#[test]
fn a_hashed_seed_with_no_commitment_gets_its_cure() {
    let record = deal("stake", 1, "");
    let hashed = with(&record, json!({"server_seed": record["commitment"], "commitment": null}));
    check("round", &hashed)
        .says("hints", "rotate your seed first")
        .says("summary", "hashed server seed");
}

#[test]
fn a_casino_goes_by_its_name_or_its_address() {
    for (typed, profile) in [
        ("Stake.com", "stake"),
        ("https://www.stake.us/", "stake"),
        ("BC.Game", "bcgame"),
        ("gift-club", "giftclub"),
    ] {
        assert_eq!(
            run(&format!("deal --profile {typed} --server-seed {SEED} --client-seed me")).json()["profile"],
            profile
        );
    }
    run("rtp --profile stake.toml").is_refused("cannot open stake.toml");
}
