//! LIQD's capture and Stake's archive, made here from dealt rounds and changed one claim at a time.

use crate::support::*;
use serde_json::{Value, json};

/// The audit's first worked round, with a losing side bet.
pub fn liqd_capture() -> Value {
    let side_bet = json!({
        "id": "s", "roundId": "r", "playerHand": ["HEART:7", "HEART:9"], "playerPoints": 16, "betAmount": "0.10000000", "fiatCurrency": "USD",
        "fiatBetAmount": "0.00000000", "exchangeRate": "1.00000000", "winningAmount": "0.00000000", "betType": "perfect_pair", "result": "lost", "gameResult": "NO_PAIR",
    });
    let hand = json!({"cards": ["HEART:7", "HEART:9", "HEART:5"], "points": 21, "result": "won", "winningAmount": 0.2, "betAmount": "0.10000000", "betType": "main"});
    json!({
        "meta": {"schema": "liqd-blackjack-capture-v1", "decks": 8, "plannedTotal": 1, "payout": {"blackjack": "3:2", "perfectPairs": {"perfect": 25, "colored": 13, "mixed": 6}}},
        "seeds": [{"epoch": 0, "clientSeed": LIQD_CLIENT, "hashedServerSeed": LIQD_COMMITMENT, "serverSeed": LIQD_SEED, "nonceStart": 0, "nonceEnd": 0, "commitVerified": false}],
        "bets": [{
            "at": "noon", "epoch": 0, "id": "r", "nonce": 0, "clientSeed": LIQD_CLIENT, "playerHands": [hand], "dealerHand": ["CLUB:10", "HEART:11"], "dealerPoints": 20,
            "split": false, "doubled": false, "actions": ["hit"], "sideBets": {"perfectPair": side_bet, "twentyOnePlusThree": null, "insurance": null},
            "sideFunded": {"perfectPair": true, "twentyOnePlusThree": false}, "winningAmount": 0.19999999999999998, "localSequence": [], "verified": false,
        }],
    })
}

#[test]
fn each_claim_of_a_liqd_capture_is_checked_before_and_after_conversion() {
    let converted = |capture: &Value| feed("convert -", capture.to_string()).json();
    check("epoch", &liqd_capture()).is("pass");
    assert!(
        check("epoch", &converted(&liqd_capture())).is("pass").0["profile"] == "liqd"
            && converted(&liqd_capture())["rounds"][0]["payout"].is_number()
    );
    for (pointer, value, id, code) in [
        ("/meta/decks", json!(6), "settings", "setting-conflict"),
        ("/meta/payout/perfectPairs/mixed", json!(5), "settings", "setting-conflict"),
        ("/seeds/0/hashedServerSeed", json!(SEED), "commitment", "commitment-wrong"),
        ("/seeds/0/nonceEnd", json!(1), "nonces", "nonce-missing"),
        ("/bets/0/clientSeed", json!("other"), "seed-pair", "client-seed-wrong"),
        ("/bets/0/dealerHand/1", json!("HEART:12"), "cards", "card-wrong"),
        ("/bets/0/dealerPoints", json!(0), "play", "statement-wrong"),
        ("/bets/0/doubled", json!(true), "play", "statement-wrong"),
        ("/bets/0/actions", json!(["no-ins", "hit"]), "play", "play-illegal"),
        ("/bets/0/playerHands/0/points", json!(20), "play", "statement-wrong"),
        ("/bets/0/playerHands/0/result", json!("lost"), "play", "statement-wrong"),
        ("/bets/0/playerHands/0/winningAmount", json!(0.1), "payout", "payout-wrong"),
        (
            "/bets/0/sideBets/perfectPair/gameResult",
            json!("MIXED_PAIR"),
            "payout",
            "statement-wrong",
        ),
        (
            "/bets/0/sideBets/perfectPair/exchangeRate",
            json!("0.98000000"),
            "payout",
            "statement-wrong",
        ),
        ("/bets/0/winningAmount", json!(0.3), "payout", "payout-wrong"),
    ] {
        let mut forged = liqd_capture();
        *forged.pointer_mut(pointer).unwrap() = value;
        check("epoch", &forged).fails(id, code);
        check("epoch", &converted(&forged)).fails(id, code);
    }
}

/// Stake numbers its cards from the two of diamonds, suit by suit within each rank.
fn numbers(cards: &Value) -> Vec<usize> {
    let ranks = ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"];
    let number = |card: &str| {
        4 * ranks.iter().position(|rank| *rank == &card[..card.len() - 1]).unwrap()
            + "DHSC".find(&card[card.len() - 1..]).unwrap()
    };
    cards.as_array().unwrap().iter().map(|card| number(card.as_str().unwrap())).collect()
}

/// The bets of one seed pair, with each split standing in for a bet on another game.
pub fn stake_archive(seed: u64) -> Vec<Value> {
    let epoch = deal("stake", seed, "--shoes 40");
    let row = |round: &Value| {
        let (actions, doubled) = (
            round["actions"].to_string().replace("no_insurance", "noInsurance"),
            round["hands"][0]["doubled"] == true,
        );
        let offered = actions.contains("noInsurance").then_some(false);
        let state = json!({"_hole": numbers(&round["dealer"])[1], "dealer": [{"cards": numbers(&round["dealer"]), "actions": ["deal"]}],
                           "player": [{"cards": numbers(&round["hands"][0]["cards"]), "actions": serde_json::from_str::<Value>(&actions).unwrap()}], "insurance": offered});
        let game = if actions.contains("split") {
            json!({"gameName": "limbo", "stateLimbo": {}})
        } else {
            json!({"gameName": "blackjack", "stateBlackjack": state})
        };
        let payout: f64 = round["payout"].as_str().unwrap().parse().unwrap();
        with(
            &game,
            json!({"id": format!("{seed}-{}", round["nonce"]), "ip": "192.0.2.77", "userId": "private-user", "type": "casino", "nonce": round["nonce"],
                           "amount": if doubled { 0.2 } else { 0.1 }, "payout": payout * 0.1, "clientSeed": epoch["client_seed"], "serverSeedHash": epoch["commitment"]}),
        )
    };
    epoch["rounds"].as_array().unwrap().iter().map(row).collect()
}

#[test]
fn stake_archives_of_both_layouts_merge_by_seed_pair() {
    let (folder, first, second) = (Folder::new(), stake_archive(1), stake_archive(2));
    let wrapped = |bet: &Value| json!({"id": "outer", "store_id": "s", "user_id": "private-user", "data": bet});
    let slot = json!({"type": "thirdparty", "gameName": "Blackjack", "amount": {"odd": true}});
    folder.put("a.json", json!(first[..30])).put(
        "b.json",
        json!(first[20..].iter().chain(&second).chain([&slot]).map(wrapped).collect::<Vec<_>>()),
    );
    folder
        .put("seeds.txt", format!("{}\r\n\r\n{}\r\n", seed_for("stake", 2), seed_for("stake", 1)));
    let result = folder.check("epoch . --seeds seeds.txt");
    assert_eq!(
        (&result.is("pass").0["profile"], result.0["epochs"].as_array().unwrap().len()),
        (&json!("stake"), 2)
    );
    folder.check("epoch a.json b.json").is("incomplete").has("play", "pass").has("payout", "pass");
    folder
        .check("epoch b.json --seeds seeds.txt")
        .is("incomplete")
        .finds("nonces", "nonce-may-be-other-games")
        .mentions("1 to 20");
    for command in ["epoch", "epoch --json", "convert", "audit --quick --json --html page.html"] {
        let ran = folder.run(&format!("{command} a.json b.json --seeds seeds.txt"));
        let all = ran.out
            + &ran.err
            + &std::fs::read_to_string(folder.path("page.html")).unwrap_or_default();
        assert!(
            ran.code == 0 && !all.contains("192.0.2") && !all.contains("private-user"),
            "{command}"
        );
    }
    folder.run("convert a.json b.json --seeds seeds.txt --lines -o all.jsonl");
    assert_eq!(folder.check("epoch all.jsonl").is("pass").0["counts"], result.0["counts"]);
}

#[test]
fn stake_baccarat_is_checked_in_the_layout_of_its_api() {
    let epoch = deal("stake", 1, "--game baccarat --shoes 12 --bet banker --stake 10");
    let row = |round: &Value| {
        json!({
        "id": round["nonce"].to_string(), "type": "casino", "gameName": "baccarat", "nonce": round["nonce"], "amount": 10,
        "payout": round["payout"].as_str().unwrap().parse::<f64>().unwrap(), "clientSeed": epoch["client_seed"], "serverSeedHash": epoch["commitment"],
        "stateBaccarat": {"playerCards": numbers(&round["player"]), "bankerCards": numbers(&round["banker"]), "player": 0, "banker": 10, "tie": 0}})
    };
    let archive = json!(Vec::from_iter(epoch["rounds"].as_array().unwrap().iter().map(row)));
    let changed = |change: fn(&mut Value)| {
        let mut archive = archive.clone();
        change(&mut archive[3]["stateBaccarat"]);
        check(&format!("epoch --server-seed {}", seed_for("stake", 1)), &archive)
    };
    changed(|_| {}).is("pass").counts("cards", 12, 0);
    changed(|state| state["playerCards"][0] = json!(state["playerCards"][0].as_u64().unwrap() ^ 1))
        .fails("cards", "card-wrong");
    changed(|state| state["banker"] = json!(1)).is("incomplete").finds("cards", "rounds-unread");
    changed(|state| state["playerPair"] = json!(0))
        .is("incomplete")
        .finds("cards", "rounds-unread");
}

#[test]
fn stake_baccarat_in_another_layout_is_counted_as_unchecked() {
    let mut archive = stake_archive(1);
    archive[3] = with(
        &archive[3],
        json!({"gameName": "baccarat", "stateBlackjack": null, "stateBaccarat": {"cards": [1]}}),
    );
    check(&format!("epoch --server-seed {}", seed_for("stake", 1)), &json!(archive))
        .is("incomplete")
        .finds("cards", "rounds-unread")
        .has("nonces", "pass");
}

#[test]
fn a_stake_split_gives_each_hand_its_own_decisions() {
    let archive = |second: Value, amount: f64, payout: f64| {
        let hands = json!([{"cards": [48, 40], "value": 21, "actions": ["deal", "insurance", "split", "full", "stand"]}, second]);
        let state = json!({"_hole": 24, "dealer": [{"cards": [50, 24], "value": 19, "actions": ["deal"]}], "player": hands, "insurance": true});
        check(
            "epoch",
            &json!([with(
                &stake_archive(1)[0],
                json!({"gameName": "blackjack", "stateBlackjack": state, "amount": amount, "payout": payout})
            )]),
        )
    };
    let loses =
        json!({"cards": [49, 0], "value": 13, "actions": ["deal", "insurance", "split", "stand"]});
    archive(loses.clone(), 0.25, 0.2).has("play", "pass").has("payout", "pass");
    archive(loses, 0.25, 0.25).fails("payout", "payout-wrong");
}

#[test]
fn a_blackjack_bet_cannot_hide_under_another_type() {
    let bet = stake_archive(1).into_iter().find(|bet| bet["gameName"] == "blackjack").unwrap();
    feed(
        "epoch -",
        json!([with(&json!({"type": "slide"}), with(&bet, json!({"type": null})))]).to_string(),
    )
    .is_refused("\"casino\"");
}

#[test]
fn a_round_with_no_nonce_converts_too() {
    check(
        "round",
        &feed("convert -", with(&example_round(), json!({"nonce": null})).to_string()).json(),
    )
    .is("incomplete")
    .says("hints", "fit nonce 0");
}

#[test]
fn an_import_passes_over_nothing_that_it_should_check() {
    for (key, value, cause) in [
        ("payouts", json!({}), "did you mean \"payout\""),
        ("currency", json!("x".repeat(257)), "256 bytes"),
    ] {
        let mut capture = liqd_capture();
        capture["meta"][key] = value;
        feed("epoch -", capture.to_string()).is_refused(cause);
    }
    let bet = json!({"iid": "1", "type": "casino", "nonce": 1, "clientSeed": "me", "serverSeedHash": SEED});
    check("epoch", &json!([bet])).is("incomplete").says("counts", "\"unchecked\":1");
    let seat = |value, actions| json!([{"cards": [40, 41], "value": value, "actions": actions}]);
    let state =
        json!({"player": seat(20, json!(["deal", "full"])), "dealer": seat(20, json!(["deal"]))});
    check("epoch", &json!([with(&bet, json!({"stateBlackjack": state}))]))
        .is("incomplete")
        .says("findings", "(20) is still in play");
}
