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
    let text = feed("epoch - --verbose", record.to_string()).out;
    let gaps: Vec<&str> = text.lines().filter(|line| line.contains("Missing")).collect();
    assert!(
        matches!(gaps[..], [line] if line.starts_with("  Missing: nonce 2, 4, 6") && line.len() < 110),
        "{text}"
    );
    assert!(text.contains(&format!("whose hash is {}", record["commitment"].as_str().unwrap())));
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
            && ran.out.contains("Nothing here could be checked")
            && !ran.out.contains("Checks ("),
        "{ran:?}"
    );
}

#[test]
fn a_hashed_seed_with_no_commitment_gets_its_cure() {
    let record = deal("stake", 1, "");
    let hashed = with(&record, json!({"server_seed": record["commitment"], "commitment": null}));
    check("round", &hashed)
        .says("hints", "(rotate) your seed first")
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

#[test]
fn a_verdict_leads_with_what_was_proved_and_fits_a_screen() {
    let mut record = with(&deal("stake", 1, "--shoes 200"), json!({"first_nonce": null}));
    rounds(&mut record).drain(..115);
    let text = feed("epoch -", record.to_string()).out;
    assert!(text.starts_with("INCOMPLETE: All 85 blackjack hands were fair."), "{text}");
    for round in rounds(&mut record).iter_mut().step_by(2) {
        round["payout"] = json!("7");
    }
    for (command, most_lines) in [("epoch", 30), ("review", 42)] {
        let text = feed(&format!("{command} -"), record.to_string()).out;
        assert!(text.lines().count() <= most_lines && !text.contains("\nChecks"), "{text}");
        let all = feed(&format!("{command} - --verbose"), record.to_string()).out;
        assert!(all.contains("\nChecks") && all.contains("\nSettings"), "{all}");
    }
}

#[test]
fn nothing_is_called_fair_unless_its_seed_cards_and_money_were_proved() {
    let record = deal("stake", 1, "--shoes 5");
    let mut unpaid = record.clone();
    for round in rounds(&mut unpaid) {
        *round = json!({"nonce": round["nonce"], "dealer": round["dealer"], "hands": [{"cards": round["hands"][0]["cards"]}]});
    }
    let first_line = |record: &Value| check("epoch", record).0["summary"][0].to_string();
    assert!(first_line(&record).contains("were fair"));
    assert!(first_line(&unpaid).contains("dealt fairly") && !first_line(&unpaid).contains("paid"));
    for change in [
        json!({"commitment": null}),
        json!({"server_seed": null}),
        json!({"rules": {"blackjack_pays": "1:1"}}),
    ] {
        assert!(!first_line(&with(&record, change)).contains("fair"));
    }
}

#[test]
fn a_short_payout_gives_support_the_casino_the_bet_and_the_rule() {
    let folder = Folder::new();
    let hand = "--nonce 3 --hand AD,QC --dealer 5H,QS --stake 10 --payout 21";
    let details = "--casino Lucky7 --bet-number house:42 --time 2026-03-01T12:00Z --currency usdt";
    let ran = folder.run(&format!("round {DEMO} {hand} {details} --html proof.html"));
    let page = std::fs::read_to_string(folder.path("proof.html")).unwrap();
    for text in [&ran.out, &page] {
        for words in [
            "Lucky7 blackjack, bet house:42, 2026-03-01 12:00:00 UTC, in USDT",
            "Blackjack pays 3:2, so a bet of 10 USDT should return 25 USDT",
            "Please pay the 4 USDT",
            DEMO_HASH,
        ] {
            assert!(text.contains(words), "{words}: {text}");
        }
        assert!(!text.contains("Stake blackjack"), "{text}");
    }
}

#[test]
fn a_found_profile_does_not_name_the_casino_that_deals_alike() {
    let folder = Folder::new();
    let hand =
        "--server-seed demo --client-seed me --nonce 1 --hand AC,4C,AC,8H,7D --dealer QS,3S,5C";
    for (flag, casino) in [("", Value::Null), ("--casino Lucky7", json!("Lucky7"))] {
        folder.run(&format!("identify {hand} {flag} -o mine.toml"));
        let result = folder.check(&format!(
            "round {hand} --commitment {DEMO_HASH} --profile mine.toml --html proof.html"
        ));
        assert_eq!(result.is("pass").0["casino"], casino);
        let page = std::fs::read_to_string(folder.path("proof.html")).unwrap();
        assert!(!page.contains("Stake") && !page.contains("=stake"), "{page}");
    }
    let too_few = run("identify --server-seed demo --client-seed me --nonce 1 --cards AC,4C");
    assert!(too_few.code == 3 && too_few.out.contains("About 10 more cards"), "{too_few:?}");
}

#[test]
fn another_table_is_no_excuse_if_other_hands_contradict_it() {
    let mut record = deal("stake", 1, "--shoes 200 --stake 10");
    let mut blackjacks = rounds(&mut record).iter_mut().filter(|round| round["payout"] == "25");
    blackjacks.next().unwrap();
    for round in blackjacks {
        round["payout"] = json!("22");
        round["hands"][0]["payout"] = json!("22");
    }
    let result = check("epoch", &record);
    result
        .is("fail")
        .says("hints", "8 hands right, but make 1 other hand wrong")
        .says("support_message", "Please pay");
}

#[test]
fn a_casino_is_not_held_to_the_rules_of_another_that_deals_alike() {
    let paid_6_to_5 = |casino| {
        Result::of(run(&format!(
            "round {DEMO} --nonce 3 --hand AD,QC --dealer 5H,QS --stake 10 --payout 22 --json --casino {casino}"
        )))
    };
    paid_6_to_5("stake.com").owes("3").says("support_message", "Please pay the 3");
    paid_6_to_5("Lucky7").is("incomplete").says("summary", "blackjack pays 6:5");
}

#[test]
fn a_proof_demands_no_money_where_a_slip_is_likely() {
    let folder = Folder::new();
    folder.run(&format!("round {DEMO} --nonce 7 --hand KS,10D --dealer 2C,6H,AH --stake 10 --payout 10 --html proof.html"));
    let page = std::fs::read_to_string(folder.path("proof.html")).unwrap();
    assert!(page.contains("Can you check this bet?") && !page.contains("Please pay"), "{page}");
}

#[test]
fn a_short_split_is_not_excused_by_a_total_bet_with_an_invented_double() {
    let split = |payout| {
        Result::of(run(&format!(
            "round {DEMO} --nonce 31 --hand 4C,10C --hand 4S,6C,4H --dealer 6D,6S,3S,8C --stake 10 --payout {payout} --json"
        )))
    };
    split(20).says("hints", "total-stake");
    assert!(!split(30).owes("10").0["hints"].to_string().contains("total-stake"));
}
