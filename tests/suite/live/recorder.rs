//! A live table is held to what the recorder asked for, was offered and saw in the wallet.

use crate::support::tables::*;
use crate::support::*;
use serde_json::{Value, json};

/// A fresh capture, and what `capture` said of it.
fn captured(flags: &str, adapter: &[String]) -> (Folder, Ran) {
    let folder = Folder::new();
    let ran = folder.play(&format!("capture -o c.jsonl --json {flags}"), adapter);
    (folder, ran)
}

#[test]
#[ignore = "needs Python 3.10"]
fn a_table_that_disobeys_stops_the_capture_and_fails_from_the_file_alone() {
    // The faults, the most rounds that may be played, the check that fails, and what is owed.
    let cases: [(&[&str], u64, &str, Option<&str>); 15] = [
        (&["picks the client seed"], 0, "seed-pair", None),
        (&["rotates by itself", "then picks the client seed"], 6, "seed-pair", None),
        (&["raises the stake"], 3, "payout", None),
        (&["adds a bet"], 3, "payout", None),
        (&["drops a bet"], 3, "payout", None),
        (&["takes 50 at first"], 1, "balance", Some("50")),
        (&["takes 50 at rotation 1"], 0, "balance", Some("50")),
        (&["takes 50 at rotation 2"], 300, "balance", Some("50")),
        (&["takes 50 at rotation 3"], 600, "balance", Some("50")),
        (&["keeps a stake"], 2, "balance", Some("10")),
        (&["refuses and keeps a stake"], 2, "balance", Some("10")),
        (&["plays for the player"], 299, "play", None),
        (&["plays for the player", "lists no actions"], 299, "play", None),
        (&["stands for a hit", "lists no actions"], 299, "play", None),
        (&["insures unasked"], 299, "play", None),
    ];
    for_each(&cases, |&(faults, most_rounds, check, owed)| {
        let side_bet = if faults == ["drops a bet"] { "--bet perfect_pairs" } else { "" };
        let flags = format!("--epochs 2 --rounds 300 {side_bet}");
        let (folder, ran) = captured(&flags, &table(faults));
        assert_eq!((ran.code, &ran.json()["ending"]), (1, &json!("disobeyed")), "{faults:?}");
        assert!(ran.json()["rounds"].as_u64() <= Some(most_rounds), "{faults:?}: {ran:?}");
        let again = folder.play(&format!("capture -o c.jsonl --json {flags}"), &table(&[]));
        assert_eq!((again.code, again.out), (1, ran.out), "{faults:?}");

        let converted = folder.run("convert c.jsonl").json();
        for result in
            [folder.check("audit c.jsonl --quick"), crate::support::check("epoch", &converted)]
        {
            result.is("fail").has(check, "fail").has("commitment", "pass");
            assert_eq!(result.0["owed"][0]["amount"], json!(owed), "{faults:?}");
        }
    });
}

/// A capture that the table cut off once, and that was then carried on to its end.
fn carried_on(how: &str, table: &str) -> (Folder, Ran) {
    let (folder, adapter) = (Folder::new(), cheat(how, dealer(&format!("{table} --state table"))));
    let capture = "capture --rounds 40 --stake 1 -o c.jsonl";
    folder.play(capture, &adapter).is_refused("carries on");
    let ran = folder.play(capture, &adapter);
    (folder, ran)
}

#[test]
#[ignore = "needs Python 3.10"]
fn what_a_table_does_behind_an_error_is_never_passed_and_never_held_against_it() {
    let (blackjack, baccarat) = ("--profile liqd", "--profile v1 --game baccarat");
    let cases = [
        ("deals and takes", blackjack, "100", "the wallet held"),
        ("takes at an action", blackjack, "100", "the wallet held"),
        ("takes at the seeds", blackjack, "100", "the wallet held"),
        ("keeps the stake", blackjack, "100", "the wallet held"),
        ("keeps the stake", baccarat, "100", "the wallet held"),
        ("books player", baccarat, "1", "booked 1 on player"),
    ];
    for_each(&cases, |&(how, table, at_stake, words)| {
        let (folder, ran) = carried_on(how, table);
        assert_eq!(ran.code, 3, "{how}: {ran:?}");
        let result = folder.check("epoch c.jsonl");
        result.is("incomplete").says("findings", words).says("summary", "nobody else used");
        assert_eq!(result.0["at_stake"][0]["amount"], at_stake, "{how}");
        check("epoch", &folder.run("convert c.jsonl").json()).is("incomplete");
        folder.check("epoch c.jsonl --allow-gaps").is("pass").says("summary", "excused");
    });
    let (folder, _) = carried_on("hits for a stand", "--profile shuffle --rule max_hands=1");
    folder
        .check("epoch c.jsonl")
        .is("incomplete")
        .lists("recorder-cut-off")
        .says("findings", "was told");
    for table in [blackjack, baccarat] {
        let (folder, ran) = carried_on("only breaks", table);
        assert_eq!(ran.code, 0, "{ran:?}");
        folder.check("epoch c.jsonl").is("pass");
    }
}

#[test]
fn the_sums_of_several_breaks_are_added_up() {
    let doubt =
        |nonce, sum| json!({"nonce": nonce, "reason": "the wallet was short", "at_stake": sum});
    let doubts = json!({"doubts": [doubt(0, "3"), doubt(0, "0.5"), doubt(1, "4")]});
    let result = check("epoch", &with(&deal("stake", 1, "--shoes 2"), doubts));
    result.is("incomplete").says("summary", "you are owed 7.5").says("findings", "2 more gaps");
}

#[test]
#[ignore = "needs Python 3.10"]
fn a_deposit_during_a_break_does_not_excuse_a_theft_after_it() {
    let (folder, ran) = carried_on("gives, then takes", "--profile liqd");
    assert_eq!(ran.code, 1, "{ran:?}");
    assert_eq!(folder.check("epoch c.jsonl").is("fail").0["owed"][0]["amount"], "100");
}

#[test]
#[ignore = "needs Python 3.10"]
fn a_table_that_forces_a_hit_or_insurance_fails() {
    for action in ["stand", "no_insurance"] {
        let (folder, _) = captured("--rounds 250", &table(&[&format!("hides {action}")]));
        folder.check("epoch c.jsonl").is("fail").finds("play", "offer-withheld").mentions(action);
    }
}

#[test]
fn a_rule_that_was_read_off_the_offers_gives_way_to_one_that_explains_everything() {
    for (table, cure) in [
        ("--profile v1 --rule peek=false --rule surrender=late", "peek=false"),
        ("--profile v1 --rule peek=false --rule double=9-11", "peek=false"),
        ("--profile stake --rule surrender=early", "surrender=early"),
    ] {
        let (folder, _) = captured("--rounds 1500", &dealer(table));
        let mut silent = folder.json_lines("c.jsonl");
        silent[0] = with(&silent[0], json!({"rules": null}));
        for round in silent.iter_mut().flat_map(rounds) {
            *round = with(round, json!({"actions": null}));
        }
        let result = check("epoch", &silent.into());
        assert_ne!(result.0["verdict"], "fail", "{table}: {}", result.0["summary"]);
        let (key, value) = cure.split_once('=').unwrap();
        result.says("next_steps", &format!(r#""key":"{key}","value":"{value}""#));
    }
}

#[test]
#[ignore = "needs Python 3.10"]
fn an_honest_table_passes_however_it_lists_and_asks() {
    let manners: [&[&str]; 3] = [&[], &["lists no actions"], &["lists no actions", "asks on 21"]];
    for_each(&manners, |manner| {
        let folder = Folder::new();
        folder
            .put("plan.toml", "rounds_per_epoch = 900\n[least]\nsplits = 30\ninsurance_bets = 10");
        let ran = folder.play("capture --plan plan.toml -o c.jsonl", &table(manner));
        assert_eq!(ran.code, 0, "{manner:?}: {ran:?}");
        folder.check("epoch c.jsonl").is("pass").counts("play", 900, 0).counts("balance", 900, 0);
    });
}

#[test]
fn a_baccarat_bet_must_be_booked_on_the_side_and_at_the_stake_asked_for() {
    let (folder, _) = captured("--rounds 3 --stake 1", &dealer("--profile housebets"));
    for (asked, words) in [
        (json!({"tie": {"stake": "1"}}), "booked 1 on banker, which was not asked for"),
        (json!({"banker": {"stake": "0.01"}}), "asked for 0.01 on banker, but booked 1"),
        (json!({"banker": {"stake": "1"}, "tie": {"stake": "1"}}), "did not book it"),
    ] {
        let mut all = folder.json_lines("c.jsonl");
        assert_eq!(all[1]["rounds"][0]["request"]["bets"], json!({"banker": {"stake": "1"}}));
        all[1]["rounds"][0]["request"]["bets"] = asked;
        check("epoch", &all.into()).fails("payout", "request-disobeyed").mentions(words);
    }
}

#[test]
#[ignore = "needs Python 3.10"]
fn a_stated_action_that_is_withheld_fails_unless_the_wallet_or_the_limit_explains_it() {
    for action in ["double", "split", "insurance"] {
        let (folder, _) = captured("--rounds 250", &table(&[&format!("hides {action}")]));
        let words = format!("did not offer \"{action}\"");
        folder
            .check("epoch c.jsonl")
            .is("fail")
            .finds("play", "offer-withheld")
            .mentions(&words)
            .has("payout", "pass");

        let mut at_the_limit = folder.json_lines("c.jsonl");
        at_the_limit[0]["max_stake"] = json!("10");
        check("epoch", &at_the_limit.into()).is("pass");
        for (balance, verdict) in
            [(json!("14"), "pass"), (json!("20"), "fail"), (Value::Null, "incomplete")]
        {
            let mut all = folder.json_lines("c.jsonl");
            for round in all.iter_mut().flat_map(rounds) {
                round["request"]["balance"] = balance.clone();
            }
            check("epoch", &all.into()).is(verdict);
        }
    }
}

#[test]
fn the_offers_settle_a_rule_that_was_only_assumed() {
    let table = "--profile shuffle --rule surrender=late --rule double_after_split=false --rule double=9-11";
    let (folder, _) = captured("--rounds 1000", &dealer(table));
    let mut silent = folder.json_lines("c.jsonl");
    silent[0] = with(&silent[0], json!({"rules": null}));
    let result = check("audit --quick", &silent.clone().into());
    for rule in ["late surrender is allowed", "double only on 9-11"] {
        result.says("summary", rule);
    }
    result.has("play", "pass").counts("play", 1000, 0);
    assert_eq!(
        result.0["findings"].as_array().unwrap().iter().find(|it| it["verdict"] != "flag"),
        None
    );
    let declared = folder.check("audit c.jsonl --quick");
    if result.0["declared"]["double_after_split"] == false {
        assert_eq!(result.0["returns"], declared.0["returns"]);
    }
    check("epoch --rule double=any", &silent.clone().into())
        .is("fail")
        .finds("play", "offer-withheld");
    check("epoch --rule surrender=none", &silent.clone().into()).lists("offer-beyond-rules");

    // No rule offers a surrender in every round but one.
    let offers_it =
        |line: &&mut Value| line.to_string().contains(r#""surrender"],"action":"stand""#);
    let line = silent.iter_mut().find(offers_it).unwrap();
    *line = serde_json::from_str(&line.to_string().replace(r#","surrender"]"#, "]")).unwrap();
    check("epoch", &silent.into()).fails("play", "offer-withheld");
}

#[test]
#[ignore = "needs Python 3.10"]
fn a_seed_that_the_table_shows_too_early_fails_the_audit() {
    let prefixed = "EXTRA-001:prefixed";
    for leak in
        [&["EXTRA-001:seed"][..], &["EXTRA-001:key"], &[prefixed], &[prefixed, "short seeds"]]
    {
        let (folder, ran) = captured("--epochs 2 --rounds 3", &table(leak));
        assert_eq!(ran.code, 0, "{ran:?}");
        let result = folder.check("audit c.jsonl --quick");
        result.is("fail").counts("seed-secret", 2, 2).finds("seed-secret", "server-seed-leaked");
    }
}

#[test]
fn a_capture_that_may_be_under_way_is_incomplete_and_one_that_ended_short_fails() {
    let (folder, kept) = (Folder::new(), dealer("--profile liqd --state table"));
    folder.put("plan.toml", "epochs = 2\nrounds_per_epoch = 50000\n[phases.a]\nrounds = 100000");
    let capture = "capture --plan plan.toml --stake 1 --bet perfect_pairs --max-loss 5 -o c.jsonl";
    folder.play(capture, &kept);
    let audit = "audit c.jsonl --plan plan.toml --quick";
    folder.check(audit).is("incomplete").lists("capture-unfinished");
    folder.play(&format!("{capture} --finish"), &kept);
    folder.check(audit).is("fail").has("plan-epochs", "fail");
}

#[test]
fn seeds_that_are_dated_on_the_wrong_side_of_their_rounds_are_flagged() {
    let mut record = deal("stake", 1, "--shoes 2");
    record["rounds"][0]["time"] = json!("2026-03-04T12:00:00Z");
    record["rounds"][1]["time"] = json!("2026-03-04T12:00:30Z");
    for (field, time, verdict) in [
        ("commitment_seen", "11:59:00", "pass"),
        ("commitment_seen", "12:01:00", "pass"),
        ("commitment_seen", "13:00:00", "flag"),
        ("client_seed_drawn", "13:00:00", "flag"),
        ("revealed_at", "12:00:31", "pass"),
        ("revealed_at", "12:00:10", "flag"),
    ] {
        let dated = with(&record, json!({field: format!("2026-03-04T{time}Z")}));
        check("epoch", &dated).is(verdict);
    }
}

#[test]
#[ignore = "needs Python 3.10"]
fn a_probe_fails_a_table_that_disobeys() {
    let cases: [(&[&str], &str); 6] = [
        (&["picks the first client seed"], "the house's"),
        (&["plays for the player"], "was told"),
        (&["stands for a hit", "lists no actions"], "was told"),
        (&["raises the stake"], "but booked 100"),
        (&["adds a bet"], "not asked for"),
        (&["hides split"], "did not offer"),
    ];
    for_each(&cases, |(faults, words)| {
        let ran = Folder::new().play("probe --tries 2 --json", &table(faults));
        Result::of(ran).is("fail").says("findings", words);
    });
}

#[test]
#[ignore = "needs Python 3.10"]
fn a_probe_takes_an_assumed_rule_from_the_offers_and_fails_a_stated_one() {
    let probe =
        |adapter: Vec<String>| Result::of(Folder::new().play("probe --tries 2 --json", &adapter));
    probe(relay("drop_doubles", 0, dealer("--profile liqd")))
        .is("fail")
        .says("findings", "did not offer");

    let folder = Folder::new();
    folder.put("ours.toml", "extends = 'shuffle'\n[blackjack]\ninsurance = 'none'\nmax_hands = 1");
    folder.put("known.toml", "extends = 'shuffle'");
    let ran =
        folder.play("probe --tries 2 --json --profile known.toml", &dealer("--profile ours.toml"));
    Result::of(ran)
        .is("pass")
        .says("summary", "may not split")
        .says("summary", "insurance is not offered");
}

#[test]
#[ignore = "needs Python 3.10"]
fn a_stake_that_dealt_no_round_is_owed_in_the_probe_and_in_the_audit() {
    for fault in ["keeps a stake", "refuses and keeps a stake"] {
        let (folder, _) = captured("--rounds 2", &table(&[]));
        let ran = folder.play("probe --json", &table(&[fault]));
        folder.put("probe.json", &ran.out);
        let audit = folder.check("audit c.jsonl --quick --live probe.json --html r.html");
        for result in [Result::of(ran), audit] {
            assert_eq!(result.is("fail").0["owed"], json!([{"currency": "usd", "amount": "10"}]));
        }
        assert!(
            folder.text("r.html").contains("Owed to the player, with the probe</dt><dd>10 USD")
        );
    }
}
