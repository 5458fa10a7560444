//! What records say besides cards and payouts: baccarat's claims, copies, balances and the burn card.
//! The two casinos' real files are read in `real_data`.

use crate::support::*;
use serde_json::{Value, json};

/// The player has a natural 8 with a perfect pair, against the banker's 7.
fn round(more: Value) -> Value {
    let bets = json!({"tie": {"stake": "2"}});
    with(
        &json!({"player": "4S 4S", "banker": "KC 7D", "bets": bets, "wagered": "2", "payout": "0"}),
        more,
    )
}

#[test]
fn each_claim_about_a_baccarat_round_is_checked() {
    let claims = json!({
        "winner": "player", "player_total": 8, "banker_total": 7, "margin": 1, "natural": true, "player_natural": true,
        "banker_natural": false, "player_pair": true, "banker_pair": false, "player_perfect_pair": true,
        "banker_perfect_pair": false, "cards_used": 4,
    });
    unseeded("", round(claims.clone())).has("play", "pass");
    for (field, value) in claims.as_object().unwrap() {
        let wrong = match value {
            Value::Bool(truth) => json!(!truth),
            Value::Number(_) => json!(5),
            _ => json!("tie"),
        };
        unseeded("", round(with(&claims, json!({field: wrong}))))
            .fails("play", "statement-wrong")
            .mentions(field);
    }
    unseeded("", round(json!({"player": "4 4", "player_perfect_pair": true})))
        .has("play", "incomplete");
    feed("round -", json!({"hands": "9S KH", "dealer": "KC 7D", "winner": "player"}).to_string())
        .is_refused("mixes baccarat");
}

#[test]
fn a_copy_must_agree_with_its_round() {
    let copied = |copy: Value| round(json!({"copies": [with(&json!({"of": "ledger"}), copy)]}));
    let whole = json!({"wagered": 2, "payout": "0.00", "net": -2, "bets": {"tie": {"stake": "2.0"}}, "player": "4S 4S"});
    unseeded("", copied(whole)).has("payout", "pass");
    unseeded("", copied(json!({"wagered": "1"})))
        .fails("payout", "copy-differs")
        .mentions("\"ledger\" gives wagered as \"1\"");
    unseeded("", copied(json!({"net": "2"}))).fails("payout", "copy-differs");
    unseeded("", copied(json!({"bets": {"player": {"stake": "2"}}})))
        .fails("payout", "copy-differs");
    unseeded("", copied(json!({"banker": "KC 7H"}))).fails("cards", "copy-differs");
    feed("round -", copied(json!({"balance": 5})).to_string()).is_refused("give it there too");
}

#[test]
fn of_a_round_that_is_listed_twice_the_fuller_account_is_checked() {
    let bare = round(json!({"id": 7, "nonce": 1}));
    let copied = |wagered| with(&bare, json!({"phase": "A", "copies": [{"wagered": wagered}]}));
    let listed =
        |rounds: [&Value; 2]| check("epoch", &json!({"profile": "housebets", "rounds": rounds}));
    for rounds in [[&bare, &copied(2)], [&copied(2), &bare]] {
        listed(rounds).counts("payout", 1, 0);
    }
    listed([&bare, &copied(3)]).fails("payout", "copy-differs");
    listed([&copied(2), &copied(3)]).is("fail");
}

#[test]
fn a_balance_is_reconciled_only_in_a_wallet_of_its_own() {
    let history = |balances: &[(u64, &str)], is_sole: bool| {
        let rounds = balances
            .iter()
            .map(|(nonce, balance)| round(json!({"nonce": nonce, "balance": balance})));
        let epoch = json!({"profile": "housebets", "sole_use_of_wallet": is_sole, "rounds": rounds.collect::<Vec<_>>()});
        check("epoch --allow-gaps", &epoch)
    };
    history(&[(1, "10"), (2, "8"), (3, "6")], true).counts("balance", 2, 0);
    history(&[(3, "6"), (2, "8"), (1, "10")], true).counts("balance", 2, 0);
    history(&[(1, "10"), (2, "7.99"), (3, "5.99")], true)
        .fails("balance", "balance-wrong")
        .mentions("should be 8");
    history(&[(1, "10"), (3, "1")], true).is("incomplete").has("balance", "skipped");
    history(&[(1, "10"), (2, "7"), (3, "5")], false)
        .has("balance", "skipped")
        .says("notes", "first at seed pair 0, nonce 2");
    assert!(!history(&[(1, "10"), (2, "8")], false).0["notes"].to_string().contains("balance"));
}

#[test]
fn a_balance_is_followed_across_pieces_of_work_and_epochs() {
    let mut epochs = [1, 2].map(|seed| {
        with(
            &deal("housebets", seed, "--shoes 1500 --bet tie"),
            json!({"sole_use_of_wallet": true}),
        )
    });
    epochs[0]["next_commitment"] = epochs[1]["commitment"].clone();
    let mut balance = 10_000_i64 * 100_000_000;
    for round in epochs.iter_mut().flat_map(rounds) {
        let paid: f64 = round["payout"].as_str().unwrap().parse().unwrap();
        balance += (paid * 1e8).round() as i64 - 100_000_000;
        // The site shows four decimals.
        round["balance"] =
            json!(format!("{}.{:04}", balance / 100_000_000, balance / 10_000 % 10_000));
    }
    check("epoch", &json!(epochs)).is("pass").counts("balance", 2999, 0);
    epochs[1]["rounds"][0]["balance"] = json!(null);
    check("epoch", &json!(epochs)).is("incomplete").finds("balance", "balance-withheld");
    epochs[1]["rounds"][0]["balance"] = json!("1");
    check("epoch", &json!(epochs)).is("fail").counts("balance", 2999, 2);
}

#[test]
fn the_burn_card_is_the_shoes_first() {
    let seeds = format!("--game baccarat --server-seed {SEED} --client-seed me");
    let shoe = run(&format!("shoe {seeds} --json")).json()["cards"].clone();
    let mut record = run(&format!("deal {seeds} --shoes 1")).json();
    record["rounds"][0]["burn_card"] = shoe[0].clone();
    check("epoch", &record).is("pass");
    record["rounds"][0]["burn_card"] = shoe[1].clone();
    check("epoch", &record).fails("cards", "statement-wrong");
}

#[test]
fn a_shoe_past_the_limit_comes_with_a_warning() {
    let warning =
        |nonce| run(&format!("shoe --server-seed {SEED} --client-seed me --nonce {nonce}")).err;
    assert!(warning(999).is_empty() && warning(1000).contains("past this casino's limit"));
}

#[test]
fn seeds_listed_one_entry_late_get_a_hint() {
    let [first, second] = [1, 2].map(|seed| deal("stake", seed, ""));
    let late = json!([
        with(&first, json!({"server_seed": null})),
        with(&second, json!({"server_seed": first["server_seed"]}))
    ]);
    check("epoch", &late).says("hints", "seed pair 1 matches the hash of pair 0");
}

#[test]
fn an_unknown_format_is_pointed_to_the_recipe() {
    let ran = feed("epoch -", r#"{"meta": {"schema": "other-v1"}, "games": []}"#);
    ran.is_refused("jq recipe");
    assert!(!ran.err.contains("did you mean"), "{ran:?}");
}

#[test]
fn a_stake_archive_may_name_its_games_by_type() {
    let bet = |key: &str| json!({"iid": "a", "type": "casino", key: "dice", "nonce": 1, "clientSeed": "c", "serverSeedHash": SEED});
    assert_eq!(check("epoch", &bet("gameType")).0, check("epoch", &bet("gameName")).0);
}

#[test]
fn a_claim_is_not_confirmed_under_a_shuffle_that_is_not_uniform() {
    let ran = run("rtp --profile bcgame --claim 98%");
    assert!(
        ran.code == 4 && ran.out.contains("cannot be confirmed") && !ran.out.contains("favours"),
        "{ran:?}"
    );
}
