//! Why a round does not match, and which scheme it came from.

use crate::support::*;
use serde_json::{Value, json};
use std::path::Path;

/// With eight decks and the client seed `demo`, this seed's `v1` shoe of nonce 0 starts KD 4D QC
/// 10C.
fn seed() -> String {
    "ab".repeat(32)
}

fn commitment() -> String {
    run(&format!("commit --server-seed {}", seed())).out.trim().into()
}

/// The round fails, and gets this hint. Gives the exit code of the hint's own command.
#[track_caller]
fn hinted(flags: &str, record: &Value, id: &str) -> i32 {
    follow(check(&format!("round {flags}"), record).is("fail"), id)
}

/// As `hinted`, for a slip that only the person who typed the seeds can have made.
#[track_caller]
fn slipped(record: &Value, id: &str) -> i32 {
    follow(check("round", record).is("incomplete"), id)
}

#[track_caller]
fn follow(result: &Result, id: &str) -> i32 {
    assert_eq!(result.0["hints"][0]["id"], id, "{:#}", result.0["hints"]);
    shell(result.0["hints"][0]["command"].as_str().unwrap(), Path::new(ROOT)).code
}

fn dealt(profile: &str, flags: &str) -> Value {
    let mut epoch = deal(profile, 1, flags);
    let round = rounds(&mut epoch).remove(0);
    with(&with(&epoch, json!({"rounds": null, "first_nonce": null})), round)
}

#[test]
#[cfg_attr(not(unix), ignore = "needs a POSIX shell")]
fn slips_with_the_commitment() {
    let v1 = |changes| {
        with(
            &json!({"profile": "v1", "decks": 8, "server_seed": seed(), "commitment": commitment(), "client_seed": "demo", "nonce": 0, "cards": "4D QC 10C"}),
            changes,
        )
    };
    check("round", &v1(json!({}))).is("pass");
    hinted("", &v1(json!({"server_seed": commitment()})), "commitment-as-seed");
    assert_eq!(
        slipped(
            &v1(json!({"server_seed": commitment(), "commitment": seed()})),
            "seed-and-commitment-swapped"
        ),
        0
    );
    let hash = |text: String| bjverify::core::Hash::Sha256.of(text.as_bytes()).to_string();
    assert_eq!(hinted("", &v1(json!({"commitment": hash(seed())})), "commitment-encoding"), 0);
    hinted("", &v1(json!({"commitment": hash(seed() + "\n")})), "commitment-newline");
    assert_eq!(
        hinted(
            "",
            &with(&dealt("stake", ""), json!({"commitment": dealt("duel", "")["commitment"]})),
            "commitment-encoding"
        ),
        0
    );
    assert_eq!(
        slipped(
            &with(&example_round(), json!({"server_seed": LIQD_SEED.to_uppercase()})),
            "seed-spelling"
        ),
        0
    );
    // The public commitment as the key, and the next nonce, give these cards from place 0.
    assert_eq!(hinted("", &v1(json!({"cards": "JD 6D 3C 7H"})), "commitment-as-key"), 3);
    assert_eq!(hinted("", &v1(json!({"cards": "AS AC KD 7S"})), "nearby-nonce"), 0);
    let swapped =
        v1(json!({"server_seed": commitment(), "commitment": seed(), "cards": "KD 4D QC 10C"}));
    check("round", &swapped)
        .fails("position", "position-inside-burn")
        .says("hints", "seed-and-commitment-swapped")
        .says("summary", "That would be right only if no card is burnt");
}

#[test]
#[cfg_attr(not(unix), ignore = "needs a POSIX shell")]
fn slips_with_the_client_seed_and_the_nonce() {
    for client in
        ["audita6d2fe11bb1f ", "audita6d2fe1lbb1f", "Audita6d2fe11bb1f", "\u{430}udita6d2fe11bb1f"]
    {
        assert_eq!(
            hinted(
                "",
                &with(&example_round(), json!({"client_seed": client})),
                "client-seed-spelling"
            ),
            0
        );
    }
    assert_eq!(hinted("", &with(&example_round(), json!({"nonce": 1})), "nearby-nonce"), 0);
    let stake = dealt("stake", "");
    assert_eq!(
        hinted(
            "",
            &with(
                &stake,
                json!({"server_seed": stake["client_seed"], "client_seed": stake["server_seed"], "commitment": null})
            ),
            "seeds-swapped"
        ),
        3
    );
    run(&format!("round --server-seed demo --client-seed {SEED} --nonce 0 --cards 2C"))
        .is_refused("swapped");

    let searched = check("round", &with(&dealt("duel", "--nonce 321"), json!({"nonce": null})));
    searched
        .is("incomplete")
        .has("cards", "incomplete")
        .says("hints", "fit nonce 321")
        .says("hints", "by chance")
        .says("hints", "--nonce 321");
}

#[test]
#[cfg_attr(not(unix), ignore = "needs a POSIX shell")]
fn another_profile_deck_count_deal_order_rule_or_rounding() {
    let bare = |round: &Value| with(round, json!({"profile": null, "decks": null, "rules": null}));
    assert_eq!(
        hinted(
            "--profile duel",
            &with(&bare(&dealt("stake", "")), json!({"commitment": null})),
            "profile"
        ),
        3
    );
    assert_eq!(hinted("--profile liqd", &bare(&dealt("liqd", "--decks 6")), "decks"), 0);
    assert_eq!(hinted("--profile duel", &bare(&dealt("duel", "--rule deal=pairs")), "deal"), 0);
    let unseeded = |more| with(&json!({"profile": "duel", "nonce": 0, "stake": "0.07"}), more);
    hinted("", &unseeded(json!({"hands": "10H 8D", "dealer": "6C AH 4S"})), "table-rule");
    hinted(
        "",
        &unseeded(json!({"hands": "AH KD", "dealer": "6C 2H", "payout": "0.17"})),
        "rounding",
    );
}

#[test]
fn what_was_only_assumed_is_no_failure() {
    for (profile, flags, cure) in [
        ("stake", "", "--profile stake"),
        ("float", "--decks 3", "--decks 3 --profile float"),
        ("float", "--rule key=hex --rule committed=hex", "--rule committed=hex --rule key=hex"),
        ("stake", "--rule split_deal=in_turn --rule split_listed_first=second", "--rule split_"),
    ] {
        let mut silent = with(
            &deal(profile, 1, &format!("--shoes 300 {flags}")),
            json!({"decks": null, "rules": null}),
        );
        silent["profile"] = if cure.contains("profile") { Value::Null } else { json!(profile) };
        let result = check("epoch", &silent);
        result.is("incomplete").says("hints", cure);
        let command = result.0["hints"][0]["command"].as_str().unwrap();
        assert_eq!(
            feed(command.strip_prefix("bjverify ").unwrap(), silent.to_string()).code,
            0,
            "{command}"
        );
    }
}

#[test]
fn identify_names_a_built_in_profile_or_asks_for_more_cards() {
    let identify = |cards: &str| {
        run(&format!(
            "identify --server-seed {LIQD_SEED} --client-seed {LIQD_CLIENT} --json {cards}"
        ))
    };
    let found = identify("--hand 7H,9H,5H --dealer 10C,JH --nonce 0");
    let first = &found.json()["matches"][0];
    assert_eq!(
        (found.code, &first["profile"], &first["decks"], &first["nonce"]),
        (0, &json!("liqd"), &json!(8), &json!(0))
    );
    let few = identify("--cards 7H,10C --nonce 0");
    assert_eq!((few.code, &few.json()["matches"]), (3, &json!([])));
    assert_eq!(
        identify(&format!(
            "--cards 2C,9D,KH,4S,7C,JD,AH,5S,8C,QD,3H,6S --nonce 0 --commitment {LIQD_COMMITMENT} --decks 1"
        ))
        .code,
        1
    );
}

#[test]
fn identify_writes_a_profile_under_which_other_nonces_verify() {
    let folder = Folder::new();
    folder.put("odd.toml", "[scheme]\nkey = 'hex'\nmessage = '{client}-{nonce}-{counter}'\nreduce = 'modulo'\narrange = 'forward'\ndeck = 'by rank HSCD'\ndecks = 3\ndeal = 'pairs'");
    let seeds = format!("--server-seed {SEED} --client-seed me");
    let mut epoch = folder.run(&format!("deal --profile odd.toml {seeds} --shoes 40")).json();
    folder.put("epoch.json", &epoch);
    let longest = rounds(&mut epoch)
        .iter()
        .filter(|round| round["hands"][1].is_null())
        .max_by_key(|round| round.to_string().len())
        .unwrap()
        .clone();
    folder.put(
        "round.json",
        with(&with(&epoch, json!({"rounds": null, "profile": null, "decks": null})), longest),
    );
    let found = folder.run("identify round.json --decks 3");
    assert!(found.code == 0 && found.out.contains("by chance"), "{found:?}");
    folder.put("found.toml", found.out).check("epoch epoch.json --profile found.toml").is("pass");
}

#[test]
#[cfg_attr(not(unix), ignore = "needs a POSIX shell")]
fn slips_in_writing_a_round_down() {
    let unseeded = |more| {
        with(&json!({"profile": "duel", "nonce": 0, "dealer": "10C 9H", "stake": "2"}), more)
    };
    for (id, round) in [
        ("total-stake", json!({"hands": "5H 6D KS", "actions": "double", "payout": "4"})),
        ("profit-as-payout", json!({"hands": "KH KS", "payout": "2"})),
        (
            "profit-as-payout",
            json!({"profile": "stake", "player": "2H 4H", "banker": "KC 7C", "dealer": null, "stake": null, "bets": {"banker": {"stake": "10"}}, "payout": "9.5"}),
        ),
    ] {
        assert_eq!(hinted("", &unseeded(round), id), 3);
    }
    for underpaid in [
        json!({"hands": "KH 9S", "payout": "0"}),
        json!({"hands": "5H 6D KS", "actions": "double", "payout": "6"}),
        json!({"hands": "10H KS | 10D QS", "payout": "2"}),
    ] {
        check("round", &unseeded(underpaid)).is("fail").says("hints", "[]");
    }
    for order in [json!({"hands": "9H 7H 5H"}), json!({"dealer": "JH 10C"})] {
        assert_eq!(hinted("", &with(&example_round(), order), "card-order"), 0);
    }
    assert_eq!(
        hinted(
            "",
            &with(&example_round(), json!({"client_seed": "audita6d2fellbblf"})),
            "client-seed-spelling"
        ),
        0
    );
    let foreign = with(&dealt("liqd", "--rule byte_order=little"), json!({"rules": null}));
    assert_ne!(hinted("", &foreign, "identify"), 2);
}

#[test]
fn a_supplied_seed_that_fits_nothing_is_the_headline_and_gets_its_hint() {
    let (dealt, folder) = (deal("stake", 1, ""), Folder::new());
    folder.put("sealed.json", with(&dealt, json!({"server_seed": null})));
    let (seed, commitment) =
        (seed_for("stake", 1).to_uppercase(), dealt["commitment"].as_str().unwrap());
    for (seed, code, id) in [
        (&*seed, "server-seed-miscopied", "seed-spelling"),
        (commitment, "server-seed-unused", "commitment-as-seed"),
    ] {
        let result = folder.check(&format!("epoch sealed.json --server-seed {seed}"));
        result.is("incomplete").finds("commitment", code).says("hints", id);
    }
}

#[test]
fn an_assumed_price_or_rounding_is_found_from_the_rounds_payout_alone() {
    for (profile, flags, cure) in [
        ("stake", "--game baccarat --bet player --bet tie --rule pays.tie=10", "pays.tie=10"),
        (
            "float",
            "--bet 21+3 --rule pays.21+3.flush=10 --rule pays.21+3.straight=10 --rule pays.21+3.trips=10",
            "21+3.flush=10",
        ),
        ("float", "--stake 0.000003 --rule rounding=down:0.000001", "rounding=down:0.000001"),
    ] {
        let mut silent =
            with(&deal(profile, 1, &format!("--shoes 300 {flags}")), json!({"rules": null}));
        let bets = rounds(&mut silent).iter_mut().filter_map(|round| round["bets"].as_object_mut());
        for bet in bets.flat_map(|bets| bets.values_mut()) {
            bet["payout"] = Value::Null;
        }
        check("epoch", &silent).is("incomplete").says("hints", cure);
    }
}

#[test]
fn every_rule_of_play_is_known_to_show_in_the_offers_or_not() {
    use bjverify::profile::{Key, Key::*, Scope};
    let not_shown = [
        DealerHitsSoft17,
        DealerDrawsWhenAllBust,
        Peek,
        SplitDeal,
        SplitPlaysFirst,
        SplitListedFirst,
        InsuranceStake,
        Charlie,
        Ties,
        NaturalAlwaysWins,
        Split21IsNatural,
        // Tables differ in whether they list it, so the offers never count it.
        EvenMoney,
    ];
    for key in Key::FIXED.iter().filter(|key| key.scope() == Scope::Play) {
        assert!(
            bjverify::diagnose::SHOWN_BY_OFFERS.contains(key) != not_shown.contains(key),
            "if {key} only changes which actions are offered, add it to SHOWN_BY_OFFERS, and otherwise to this test's list"
        );
    }
}
