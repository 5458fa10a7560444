//! Nonces, seed pairs and settings.

use crate::support::*;
use crate::verify::chains::chain;
use serde_json::{Value, json};

pub fn only(profile: &str, nonces: &[u64], more: Value) -> Value {
    let mut epoch = deal(profile, 1, "--shoes 10");
    rounds(&mut epoch).retain(|round| nonces.contains(&round["nonce"].as_u64().unwrap()));
    with(&epoch, more)
}

#[test]
fn a_gap_fails_unless_something_excuses_it() {
    let gapped = only("float", &[0, 1, 5, 6], json!({}));
    let result = check("epoch", &gapped);
    result.fails("nonces", "nonce-missing").mentions(
        "nonces 2 to 4 are missing, so a deal may have been thrown away. Nonce 2 would have dealt",
    );
    assert_eq!(result.0["gaps"], json!([{"of": "nonces", "epoch": 0, "first": 2, "last": 4}]));
    check("epoch --allow-gaps", &gapped)
        .is("pass")
        .says("summary", "Some bets are missing")
        .says("gaps", "\"last\":4")
        .counts("nonces", 4, 0);
    check("epoch", &with(&gapped, json!({"announced": {"rounds": 5}})))
        .is("incomplete")
        .lists("file-short");
    check("epoch", &with(&gapped, json!({"announced": {"rounds": 4, "epochs": 1}})))
        .fails("nonces", "nonce-missing");
    check("epoch", &only("float", &[0], json!({"announced": {"epochs": 2}})))
        .is("incomplete")
        .finds("nonces", "file-short")
        .mentions("has 2 seed pairs, but it has 1");
    check("epoch", &only("float", &[1, 2], json!({})))
        .fails("nonces", "nonce-missing")
        .mentions("nonce 0 is missing (this casino counts from 0)");
    check("epoch", &only("float", &[0, 1], json!({"last_nonce": 2})))
        .fails("nonces", "nonce-missing")
        .mentions("nonce 2 is missing");
    check("epoch", &only("float", &[3, 4], json!({"first_nonce": 3, "last_nonce": 4})))
        .is("pass")
        .says("notes", "from nonce 3");
    check("epoch", &only("float", &[2, 3], json!({"first_nonce": 3})))
        .fails("nonces", "nonce-out-of-range")
        .mentions("nonce 2 is out of range");
    check("epoch", &only("float", &[0, 1, 3], json!({"last_nonce": 1})))
        .fails("nonces", "nonce-out-of-range")
        .mentions("nonce 3 is out of range");
    check("epoch", &deal("float", 1, &format!("--nonce {}", u64::MAX))).is("pass");
}

#[test]
fn other_games_may_have_used_a_missing_nonce() {
    check("epoch", &only("liqd", &[0, 2], json!({})))
        .is("incomplete")
        .finds("nonces", "nonce-may-be-other-games");
    check("epoch", &only("liqd", &[0, 2], json!({"last_nonce": 2})))
        .fails("nonces", "nonce-missing")
        .mentions("nonce 1 is missing");
    check("epoch", &only("liqd", &[0, 2], json!({"last_nonce": 2, "other_nonces": [1]})))
        .is("pass")
        .says("notes", "[]");
    check("epoch", &only("liqd", &[0, 2], json!({"other_nonces": [1, 2]})))
        .fails("nonces", "nonce-of-other-bet");
    check("epoch", &only("liqd", &[0, 2], json!({"unread_nonces": [1]})))
        .is("incomplete")
        .has("nonces", "pass")
        .says("counts", "\"unchecked\":1");
    check("epoch", &only("float", &[0, 2], json!({"other_nonces": [1]})))
        .fails("nonces", "nonce-not-shared");
    let baccarat = |nonce| {
        with(
            &deal("stake", 1, &format!("--game baccarat --nonce {nonce}")),
            json!({"first_nonce": null}),
        )
    };
    check("epoch", &json!([only("stake", &[1, 3], json!({})), baccarat(2)])).is("pass");
    check("epoch", &json!([only("stake", &[1, 2], json!({})), baccarat(2)])).is("fail");
    check("epoch", &json!([deal("v1", 1, ""), deal("v1", 1, "--game baccarat")])).is("pass");
}

#[test]
fn records_of_one_seed_pair_are_one_epoch() {
    let (early, late) = (only("duel", &[0, 1], json!({})), only("duel", &[2, 3], json!({})));
    let result = check(
        "epoch",
        &json!([
            with(&late, json!({"server_seed": null})),
            with(&early, json!({"commitment": null}))
        ]),
    );
    assert_eq!([&result.is("pass").0["counts"]["epochs"], &result.0["counts"]["rounds"]], [1, 4]);
    check(
        "epoch",
        &json!([
            early,
            with(
                &late,
                json!({"server_seed": late["server_seed"].as_str().unwrap().to_uppercase()})
            )
        ]),
    )
    .is("pass");
    check("epoch", &json!([early, with(&late, json!({"server_seed": SEED}))]))
        .fails("seed-pair", "records-disagree");
    check("epoch", &json!([with(&early, json!({"epoch": 1})), with(&late, json!({"epoch": 2}))]))
        .fails("seed-pair", "records-disagree");
    let shouted = early["profile"].as_str().unwrap().to_uppercase();
    check("epoch", &json!([early, with(&late, json!({"profile": shouted}))])).is("pass");
    let phases = json!([with(&early, json!({"phase": "a"})), with(&late, json!({"phase": "b"}))]);
    assert_eq!(feed("convert -", phases.to_string()).json()[1]["profile"], early["profile"]);

    let named =
        |id: &str| with(&early, json!({"rounds": [with(&early["rounds"][0], json!({"id": id}))]}));
    check("epoch", &json!([named("a"), named("a")])).is("pass").says("notes", "counted once");
    check("epoch", &json!([named("a"), named("b")])).fails("nonces", "nonce-repeated");
    check("epoch", &json!([only("duel", &[0], json!({})), only("duel", &[0], json!({}))]))
        .fails("nonces", "nonce-repeated");
}

#[test]
fn an_epoch_has_one_seed_pair() {
    let mut epoch = only("duel", &[0, 1], json!({}));
    (epoch["rounds"][0]["client_seed"], epoch["rounds"][0]["commitment"]) =
        (epoch["client_seed"].clone(), epoch["commitment"].clone());
    check("epoch --client-seed player1z", &epoch).is("pass");
    check("epoch --client-seed other", &epoch).fails("seed-pair", "client-seed-wrong").counts(
        "seed-pair",
        1,
        1,
    );
    let mut changed = epoch.clone();
    changed["rounds"][1]["client_seed"] = json!("playerlz");
    assert_eq!(
        check("epoch", &changed)
            .fails("seed-pair", "client-seed-wrong")
            .mentions("from character 7")
            .0["findings"][0]["nonce"],
        1
    );
    epoch["rounds"][1]["commitment"] = json!(LIQD_COMMITMENT);
    check("epoch", &epoch).fails("seed-pair", "round-commitment-wrong");
}

#[test]
fn seeds_revealed_later_are_matched_by_commitment() {
    let sealed = json!(
        chain(2, false)
            .iter()
            .map(|epoch| with(epoch, json!({"server_seed": null})))
            .collect::<Vec<_>>()
    );
    let [first, second, stray] =
        [0, 1, 9].map(|seed| format!("--server-seed {}", seed_for("duel", seed)));
    check("epoch", &sealed)
        .is("incomplete")
        .finds("cards", "server-seed-not-revealed")
        .has("play", "pass")
        .has("payout", "pass")
        .has("commitment", "incomplete");
    let half = check(&format!("epoch {second}"), &sealed);
    assert_eq!(
        [&half.is("incomplete").0["epochs"][0]["verdict"], &half.0["epochs"][1]["verdict"]],
        ["incomplete", "pass"]
    );
    check(&format!("epoch {second} {first}"), &sealed).is("pass").counts("commitment", 2, 0);
    check(&format!("epoch {second} {first} {stray}"), &sealed)
        .is("incomplete")
        .finds("commitment", "server-seed-unused")
        .mentions("server seed 3 of the 3");
    check(
        &format!(
            "epoch {second} {first} --commitment {}",
            sealed[1]["commitment"].as_str().unwrap()
        ),
        &sealed,
    )
    .is("pass");
    check(&format!("epoch {second} {first} --commitment {LIQD_COMMITMENT}"), &sealed)
        .fails("commitment", "commitment-not-found");
    assert_eq!(
        check(&format!("round --commitment {SEED}"), &example_round())
            .fails("commitment", "commitment-not-found")
            .0["epochs"][0]["verdict"],
        "fail"
    );
}

#[test]
fn nothing_checked_is_no_pass() {
    check("epoch", &json!([])).is("incomplete").finds("cards", "rounds-not-given");
    let empty = with(&deal("duel", 7, ""), json!({"rounds": []}));
    check("epoch", &json!([deal("duel", 1, ""), empty]))
        .is("incomplete")
        .finds("cards", "rounds-not-given");
    check("epoch --allow-gaps", &json!([deal("duel", 1, ""), empty])).is("pass");
    assert_eq!(
        check("epoch --allow-gaps", &empty).is("incomplete").finds("cards", "rounds-not-given").0["epochs"]
            [0]["verdict"],
        "incomplete"
    );
    check("round", &with(&example_round(), json!({"commitment": null})))
        .is("incomplete")
        .has("cards", "pass")
        .says("summary", "The cards match the seeds");
}

#[test]
fn each_setting_has_the_first_of_its_origins() {
    let hits = deal("v1", 3, "--shoes 4 --decks 4 --rule dealer_hits_soft_17=true");
    let result = check("epoch --rule peek=true", &hits);
    result
        .is("pass")
        .says("given", "\"peek\":true")
        .says("stated", "\"burn\":1")
        .says("declared", "\"decks\":4")
        .says("assumed", "\"blackjack_pays\":\"3:2\"");
    check("epoch --decks 6", &hits)
        .is("fail")
        .finds("settings", "setting-conflict")
        .mentions("has 4 decks, but you said that the shoe has 6");
    check(
        "epoch --profile duel --rule deal=alternate",
        &with(&hits, json!({"decks": null, "rules": null})),
    )
    .is("fail")
    .finds("settings", "setting-conflict")
    .mentions("deals as the profile v1 does");
    check("epoch --game baccarat", &hits).fails("settings", "setting-conflict");
    check("round", &with(&example_round(), json!({"decks": 6})))
        .fails("settings", "setting-conflict")
        .mentions("the casino's rules say that the shoe has 8");

    let silent = with(&hits, json!({"decks": null, "rules": null}));
    let explained = check("epoch", &silent);
    explained
        .is("incomplete")
        .has("cards", "incomplete")
        .says("hints", "--decks 4")
        .says("hints", "--rule dealer_hits_soft_17=true")
        .says("epochs", "incomplete");
    check("epoch --decks 4 --rule dealer_hits_soft_17=true", &silent).is("pass");
    check("epoch --decks 4 --rule dealer_hits_soft_17=false", &silent).is("fail");
    let mut forged = silent.clone();
    rounds(&mut forged).last_mut().unwrap()["payout"] = json!("77");
    check("epoch", &forged).is("fail").says("assumed", "\"decks\":6");
}

#[test]
fn a_declared_setting_that_changes_between_epochs_is_flagged() {
    let dealt = |seed, flags| deal("v1", seed, flags);
    check("epoch", &json!([dealt(1, "--decks 6"), dealt(2, "--decks 6 --rule peek=true")]))
        .is("pass")
        .counts("settings", 2, 0);
    let changed = check(
        "epoch",
        &json!([dealt(1, "--decks 6"), dealt(2, "--decks 8"), dealt(3, "--decks 8")]),
    );
    changed
        .is("flag")
        .finds("settings", "setting-changed")
        .mentions("has 6 decks, and then the shoe has 8")
        .counts("settings", 2, 1);
    check("epoch", &json!([dealt(1, ""), deal("duel", 2, "")]))
        .is("flag")
        .finds("settings", "setting-changed");
}

#[test]
fn a_flood_of_findings_is_capped_and_hides_no_failure() {
    let mut epoch = deal("duel", 1, "--shoes 2200");
    for round in rounds(&mut epoch).iter_mut() {
        round["stake"] = Value::Null;
    }
    assert_eq!(check("epoch", &epoch).is("incomplete").0["findings_total"], 1);
    // Each wrong payout is a cause of its own.
    for round in rounds(&mut epoch) {
        *round = with(round, json!({"stake": "1", "payout": "99"}));
    }

    epoch["rounds"][2100]["dealer"][0] =
        json!(if epoch["rounds"][2100]["dealer"][0] == "2C" { "3C" } else { "2C" });
    let result = check("epoch", &epoch);
    result
        .is("fail")
        .says("findings", "the dealer's first card")
        .counts("cards", 2200, 1)
        .counts("play", 2199, 0);
    assert_eq!(
        (result.0["findings"].as_array().unwrap().len(), &result.0["findings_total"]),
        (100, &json!(2200))
    );
    let [one, three] = [1, 3]
        .map(|threads| feed(&format!("epoch - --json --threads {threads}"), epoch.to_string()).out);
    assert_eq!(one, three);
}

#[test]
fn a_record_that_starts_late_says_so_and_cannot_overrule_a_flag_or_a_plan() {
    let late = only("float", &[3, 4], json!({"first_nonce": 3}));
    check("epoch", &late)
        .is("pass")
        .says("summary", "Earlier bets on this seed are not in the file");
    check("epoch --rule first_nonce=0", &late).fails("nonces", "nonce-missing").mentions("0 to 2");
    Folder::new()
        .put("late.json", late)
        .put("plan.toml", "rounds_per_epoch = 2")
        .check("audit late.json --quick --plan plan.toml")
        .fails("nonces", "nonce-missing")
        .mentions("0 to 2");
    let early = check("epoch", &deal("stake", 1, "--nonce 0"));
    let summary = early.is("pass").0["summary"].as_array().unwrap();
    // The verdict and the casino's name, and nothing about the first nonce.
    assert_eq!(summary.len(), 2, "{summary:?}");
    assert_eq!(summary[1], "The rules of Stake were used, as the file says.");
}

#[test]
fn records_of_one_seed_pair_add_up_and_lose_no_contradiction() {
    let (early, late) = (only("duel", &[3, 4], json!({})), only("duel", &[5, 6], json!({})));
    let both =
        |one: Value, other: Value| check("epoch", &json!([with(&early, one), with(&late, other)]));
    let starts = |more| with(&json!({"first_nonce": 3}), more);
    both(starts(json!({})), json!({})).is("pass");
    both(json!({}), json!({"first_nonce": 5, "last_nonce": 6}))
        .fails("nonces", "nonce-missing")
        .mentions("0 to 2");
    both(starts(json!({"rules": {"peek": true}})), json!({"rules": {"double": "any"}})).is("pass");
    both(starts(json!({"rules": {"peek": true}})), json!({"rules": {"peek": false}}))
        .fails("seed-pair", "records-disagree");
    both(starts(json!({"announced": {"rounds": 4}})), json!({"announced": {"rounds": 9}}))
        .is("incomplete");

    let respelt = (1..40).map(
        |spaces| json!({"server_seed": " ".repeat(spaces) + &seed_for("duel", 1), "rounds": []}),
    );
    let records = [starts(json!({}))]
        .into_iter()
        .chain(respelt)
        .chain([json!({"server_seed": SEED, "rounds": []})]);
    check("epoch", &records.map(|changes| with(&early, changes)).collect())
        .fails("seed-pair", "records-disagree");
}

#[test]
fn a_lone_round_keeps_to_what_its_record_says_of_other_nonces_and_seeds() {
    let round = |changes| check("round", &with(&example_round(), changes));
    round(json!({"first_nonce": 0, "last_nonce": 49})).is("pass");
    round(json!({"first_nonce": 1})).fails("nonces", "nonce-out-of-range");
    round(json!({"other_nonces": [0]})).fails("nonces", "nonce-of-other-bet");
    round(json!({"previous": {"next_commitment": SEED}})).fails("chain", "link-broken");
}

#[test]
fn a_record_carries_the_flags_that_it_can_and_warns_of_the_rest() {
    let late = only("float", &[3, 4], json!({"first_nonce": 3}));
    let converted =
        |record: &Value, flags: &str| feed(&format!("convert - {flags}"), record.to_string());
    check("epoch", &converted(&late, "--rule first_nonce=0").json())
        .fails("nonces", "nonce-missing")
        .mentions("0 to 2");
    let ends_at_four = with(&late, json!({"last_nonce": 4}));
    converted(&ends_at_four, "--rule first_nonce=5").is_refused("last_nonce is below");
    check("epoch", &converted(&ends_at_four, "--rule first_nonce=4").json())
        .fails("nonces", "nonce-out-of-range")
        .mentions("nonce 3 is out of range");
    let from_zero = with(&deal("stake", 1, "--nonce 0 --shoes 2"), json!({"first_nonce": null}));
    check("epoch", &converted(&from_zero, "--rule first_nonce=0").json()).is("pass");
    check("epoch", &deal("v1", 1, "--shoes 3 --rule cut_boundary=at"))
        .is("pass")
        .says("declared", "\"at\"");
    let burnt = run(&format!("deal --server-seed {SEED} --client-seed me --rule burn=2"));
    assert!(burnt.err.contains("needs --rule burn=2 too"), "{burnt:?}");
    assert!(converted(&burnt.json(), "--rule burn=2").err.contains("needs --rule burn=2 too"));
}
