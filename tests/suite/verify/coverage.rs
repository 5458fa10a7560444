//! A verdict is the sum of what passed, failed and was not checked, and its first lines say so.

use crate::support::*;
use serde_json::{Value, json};

/// The verdict and the first paragraph as a person sees them, on one line.
#[track_caller]
fn opens_with(command: &str, record: &Value, words: &[&str]) {
    let text = feed(&format!("{command} -"), record.to_string()).out;
    let paragraph: Vec<_> = text.split("\n\n").next().unwrap().split_whitespace().collect();
    let opening = paragraph.join(" ");
    for word in words {
        assert!(opening.contains(word), "wanted {word:?} in {opening:?}");
    }
}

#[track_caller]
fn covers(result: &Result, part: &str, checked: usize, of: usize) {
    assert_eq!(result.0["coverage"][part], json!({"checked": checked, "of": of}), "{part}");
}

/// `count` rounds of one hand, with no double, each of which has won even money or lost.
/// The nonces between them are left out, so the record needs `--allow-gaps`.
fn plain_rounds(seed: u64, stake: &str, payout: &str, count: usize) -> Value {
    let mut epoch = deal("duel", seed, &format!("--shoes 60 --stake {stake}"));
    rounds(&mut epoch).retain(|round| {
        let hands = round["hands"].as_array().unwrap();
        hands.len() == 1 && hands[0]["doubled"] == false && round["payout"] == payout
    });
    assert!(rounds(&mut epoch).len() >= count);
    rounds(&mut epoch).truncate(count);
    epoch
}

/// Sets what a round of one hand paid. A null withholds it.
fn pay(round: &mut Value, payout: Value) {
    round["hands"][0]["payout"] = payout.clone();
    round["payout"] = payout;
}

fn hands_in(epoch: &Value) -> usize {
    let rounds = epoch["rounds"].as_array().unwrap();
    rounds.iter().map(|round| round["hands"].as_array().unwrap().len()).sum()
}

/// Epochs of two rounds, each of which commits to the next.
fn linked(count: u64) -> Vec<Value> {
    let link = |seed| json!({"next_commitment": deal("duel", seed + 1, "")["commitment"]});
    (0..count).map(|seed| with(&deal("duel", seed, "--shoes 2"), link(seed))).collect()
}

fn change_suit(card: &mut Value) {
    let suit = if card.as_str().unwrap().ends_with('S') { "H" } else { "S" };
    *card = json!(rank(card) + suit);
}

#[test]
fn coverage_counts_rounds_and_each_hand_and_bet() {
    let epoch = deal("duel", 1, "--shoes 100 --bet perfect_pairs");
    let stakes = hands_in(&epoch) + 100;
    assert!(stakes > 200, "no round was split");
    let result = check("epoch", &epoch);
    covers(result.is("pass"), "cards", 100, 100);
    covers(&result, "play", 100, 100);
    covers(&result, "payouts", stakes, stakes);
    covers(&result, "links", 0, 0);
    assert_eq!(result.0["coverage"]["other_nonces"], 0);
    assert_eq!(result.0["owed"], json!([]));
}

#[test]
fn a_win_whose_payout_is_withheld_is_no_pass() {
    let mut epoch = plain_rounds(1, "1", "2", 7);
    covers(check("epoch --allow-gaps", &epoch).is("pass"), "payouts", 7, 7);
    pay(&mut epoch["rounds"][3], Value::Null);
    let result = check("epoch --allow-gaps", &epoch);
    covers(result.is("incomplete").finds("payout", "payout-withheld"), "payouts", 6, 7);
    assert_eq!(result.0["findings"][0]["nonce"], epoch["rounds"][3]["nonce"]);
    assert_eq!(result.0["owed"], json!([]), "what is not known to be unpaid is not owed");
    opens_with("epoch --allow-gaps", &epoch, &["1 of 7"]);
}

#[test]
fn a_loss_needs_no_payout() {
    let mut epoch = plain_rounds(1, "1", "0", 3);
    pay(&mut epoch["rounds"][1], Value::Null);
    check("epoch --allow-gaps", &epoch).is("pass");
}

#[test]
fn payouts_that_are_absent_throughout_leave_a_pass_that_says_so() {
    let mut epoch = plain_rounds(1, "1", "2", 7);
    for round in rounds(&mut epoch) {
        pay(round, Value::Null);
    }
    let result = check("epoch --allow-gaps", &epoch);
    covers(result.is("pass").has("payout", "skipped"), "payouts", 0, 7);
    opens_with("epoch --allow-gaps", &epoch, &["Not checked: the payouts"]);
}

#[test]
fn a_side_bets_payout_does_not_vouch_for_the_hand() {
    // 7H 9H is no pair, and the hand's 21 beats 20.
    let bets = json!({"perfect_pairs": {"stake": "1", "payout": "0"}});
    let round = with(&example_round(), json!({"bets": bets}));
    covers(check("round", &round).is("pass"), "payouts", 2, 2);
    let withheld = with(&round, json!({"payout": null}));
    covers(check("round", &withheld).is("incomplete"), "payouts", 1, 2);
}

#[test]
fn a_losing_bets_payout_does_not_vouch_for_the_winning_one() {
    let mut epoch = deal("housebets", 1, "--shoes 5 --bet player --bet banker");
    check("epoch", &epoch).is("pass");
    let mut losses = 0;
    for round in rounds(&mut epoch) {
        round["payout"] = Value::Null;
        for bet in ["player", "banker"] {
            match &mut round["bets"][bet]["payout"] {
                payout if *payout == "0" => losses += 1,
                payout => *payout = Value::Null,
            }
        }
    }
    covers(check("epoch", &epoch).is("incomplete"), "payouts", losses, 10);
}

#[test]
fn what_was_paid_short_is_summed_exactly_in_each_currency() {
    let paid = |seed, currency: &str, payouts: &[&str]| {
        let mut epoch = plain_rounds(seed, "0.1", "0.2", payouts.len());
        for (round, payout) in rounds(&mut epoch).iter_mut().zip(payouts) {
            pay(round, json!(payout));
        }
        with(&epoch, json!({"currency": currency}))
    };
    // Each was due 0.2. Paying too much in one round settles no other.
    let epochs = json!([
        paid(1, "usdt", &["0.1", "0.2", "0", "5"]),
        paid(2, "btc", &["0.19999999"]),
        paid(3, "usdt", &["0.15"]),
        paid(4, "eth", &["0.2", "0.3"]),
    ]);
    let result = check("epoch --allow-gaps", &epochs);
    let mut owed = result.is("fail").counts("payout", 8, 6).0["owed"].as_array().unwrap().clone();
    owed.sort_by_key(|sum| sum["currency"].to_string());
    assert_eq!(
        json!(owed),
        json!([{"currency": "btc", "amount": "0.00000001"}, {"currency": "usdt", "amount": "0.35"}])
    );
    opens_with("epoch --allow-gaps", &epochs, &["0.35 USDT", "0.00000001 BTC"]);
}

#[test]
fn what_is_owed_includes_the_rounds_past_the_cap_on_findings() {
    let mut epoch = deal("duel", 1, "--shoes 500");
    let mut unpaid = 0;
    for round in &mut rounds(&mut epoch)[..499] {
        if round["payout"] == "2" && round["hands"].as_array().unwrap().len() == 1 {
            pay(round, json!("0"));
            unpaid += 1;
        }
    }
    change_suit(&mut epoch["rounds"][499]["dealer"][0]);
    assert!(unpaid > 100);
    let result = check("epoch", &epoch);
    assert_eq!(result.is("fail").0["owed"][0]["amount"], (2 * unpaid).to_string());
    result.says("findings", "\"check\":\"cards\"").says("findings", "\"check\":\"payout\"");
}

#[test]
fn a_multiplier_holds_within_one_unit_of_its_last_decimal() {
    // The hand returns 0.2 of the 0.3 that was staked, which is two thirds.
    let bets = json!({"perfect_pairs": {"stake": "0.2"}});
    let round = |multiplier: &str| {
        check("round", &with(&example_round(), json!({"bets": bets, "multiplier": multiplier})))
    };
    for near in ["0.66", "0.67", "0.666", "0.6667", "0.66666666"] {
        round(near).is("pass");
    }
    for far in ["0.65", "0.68", "0.660", "0.6665", "0.6668", "0.7", "0.6", "1"] {
        round(far).fails("payout", "statement-wrong");
    }
    for one_unit_off in ["1.99", "2.01"] {
        check("round", &with(&example_round(), json!({"multiplier": one_unit_off})))
            .fails("payout", "statement-wrong");
    }
}

#[test]
fn an_inexact_multiplier_is_no_checked_payout() {
    let round = |side_stake: &str, multiplier: &str| {
        let bets = json!({"perfect_pairs": {"stake": side_stake}});
        let changes = json!({"bets": bets, "payout": null, "multiplier": multiplier});
        check("round", &with(&example_round(), changes))
    };
    covers(round("0.3", "0.50").is("pass"), "payouts", 2, 2);
    let rounded = round("0.2", "0.67");
    covers(&rounded, "payouts", 0, 2);
    assert_ne!(rounded.0["verdict"], "fail");
}

#[test]
fn an_epoch_with_no_rounds_still_has_its_commitment_and_its_links_checked() {
    let mut epochs = linked(3);
    epochs[1]["rounds"] = json!([]);
    covers(check("epoch --allow-gaps", &json!(epochs)).is("pass"), "links", 2, 2);
    for command in ["epoch", "epoch --allow-gaps"] {
        let mut reseeded = epochs.clone();
        reseeded[1]["server_seed"] = json!(SEED);
        check(command, &json!(reseeded)).fails("commitment", "commitment-wrong").counts(
            "commitment",
            3,
            1,
        );
        check(command, &reseeded[1]).fails("commitment", "commitment-wrong");
    }
    epochs[1]["next_commitment"] = json!(LIQD_COMMITMENT);
    check("epoch", &json!(epochs)).fails("chain", "link-broken");
}

#[test]
fn one_link_that_is_withheld_is_no_pass() {
    let mut epochs = linked(4);
    covers(check("epoch", &json!(epochs)).is("pass"), "links", 3, 3);
    epochs[1]["next_commitment"] = Value::Null;
    covers(
        check("epoch", &json!(epochs)).is("incomplete").finds("chain", "link-withheld"),
        "links",
        2,
        3,
    );
    opens_with("epoch", &json!(epochs), &["1 of 3 links"]);

    for epoch in &mut epochs {
        epoch["next_commitment"] = Value::Null;
    }
    covers(check("epoch", &json!(epochs)).is("pass").has("chain", "skipped"), "links", 0, 3);
    opens_with("audit --quick", &json!(epochs), &["Not checked: the chain of seeds"]);
}

#[test]
fn the_link_from_before_a_capture_is_checked_however_its_epochs_are_numbered() {
    for number in [0, 1] {
        let capture = |promised: &str| {
            let seeds = json!({"epoch": number, "clientSeed": LIQD_CLIENT, "serverSeed": LIQD_SEED,
                               "hashedServerSeed": LIQD_COMMITMENT, "nonceStart": 0, "nonceEnd": 0});
            let bet = json!({"epoch": number, "nonce": 0, "dealerHand": ["CLUB:10", "HEART:11"],
                             "playerHands": [{"cards": ["HEART:7", "HEART:9", "HEART:5"]}],
                             "actions": ["hit"]});
            let before = json!({"hashedServerSeed": SEED, "nextHashedServerSeed": promised});
            let meta = json!({"schema": "liqd-blackjack-capture-v1", "preCapture": before});
            json!({"meta": meta, "seeds": [seeds], "bets": [bet]})
        };
        check("epoch", &capture(LIQD_COMMITMENT)).is("pass").counts("chain", 1, 0);
        check("epoch", &capture(&"7".repeat(64))).fails("chain", "link-broken");
    }
}

#[test]
fn rounds_whose_seed_is_not_yet_revealed_are_counted_in_the_opening() {
    let sealed = with(&deal("duel", 2, "--shoes 12"), json!({"server_seed": null}));
    let epochs = json!([deal("duel", 1, "--shoes 25"), sealed]);
    let result = check("epoch", &epochs);
    covers(result.is("incomplete"), "cards", 25, 37);
    covers(&result, "play", 37, 37);
    opens_with("epoch", &epochs, &["25 of 37"]);
}

#[test]
fn nonces_that_are_put_down_to_other_games_are_counted_in_the_opening() {
    let mut epoch = with(&deal("liqd", 1, "--shoes 9"), json!({"other_nonces": [2, 3, 4, 5]}));
    rounds(&mut epoch).drain(2..6);
    assert_eq!(check("epoch", &epoch).is("pass").0["coverage"]["other_nonces"], 4);
    opens_with("epoch", &epoch, &["other games", "4 nonces"]);
}

#[test]
fn a_declared_rule_is_in_the_opening_if_the_result_rests_on_it() {
    let surrendered = deal("stake", 2, "--rule surrender=late --actions surrender");
    check("epoch", &surrendered).is("pass").says("declared", "\"surrender\":\"late\"");
    opens_with("epoch", &surrendered, &["late surrender"]);

    let stood = deal("stake", 2, "--rule surrender=late --actions stand");
    for (command, record) in [("epoch", &stood), ("epoch --rule surrender=late", &surrendered)] {
        let summary = check(command, record).is("pass").0["summary"].to_string();
        assert!(!summary.contains("surrender"), "{command}: {summary}");
    }
}

#[test]
fn a_price_that_would_explain_a_payout_comes_with_its_house_edge() {
    let mut epoch = deal("v1", 1, "--game baccarat --decks 8 --shoes 1 --stake 20");
    for round in rounds(&mut epoch).iter_mut().filter(|round| round["payout"] == "39") {
        round["bets"]["banker"]["payout"] = json!("38");
        round["payout"] = json!("38");
    }
    // The banker wins 45.86% of eight-deck rounds and loses 44.62%. At 0.95 to 1 that is an edge
    // of 1.06%, and at 0.9 to 1 of 3.35%.
    check("epoch --rule rounding=none", &epoch).is("incomplete");
    opens_with("epoch --rule rounding=none", &epoch, &["1.06%", "3.35%"]);
}

#[test]
fn a_seed_that_fits_without_its_stray_space_clears_the_casino_of_that_alone() {
    let mut epoch = deal("stake", 1, "--shoes 3");
    epoch["server_seed"] = json!(seed_for("stake", 1) + " ");
    covers(check("epoch", &epoch).is("incomplete"), "cards", 3, 3);
    opens_with("epoch", &epoch, &["space"]);
    change_suit(&mut epoch["rounds"][1]["dealer"][0]);
    check("epoch", &epoch).fails("cards", "card-wrong");
}

#[test]
fn a_stake_that_includes_the_double_fails_with_that_slip_in_the_opening() {
    let mut epoch = deal("duel", 1, "--shoes 60 --stake 5");
    rounds(&mut epoch)
        .retain(|round| round["actions"] == json!(["double"]) && round["payout"] == "20");
    let dealt = &epoch["rounds"][0];
    let round = with(
        &with(&epoch, dealt.clone()),
        json!({"rounds": null, "stake": "10", "hands": [{"cards": dealt["hands"][0]["cards"]}]}),
    );
    check("round", &round).fails("payout", "payout-wrong");
    opens_with("round", &round, &["likely", "double"]);
}

#[test]
fn a_commitment_in_another_encoding_fails_only_under_a_chosen_profile() {
    let unnamed = with(&deal("stake", 1, "--shoes 4"), json!({"profile": null}));
    check("epoch --profile duel", &unnamed).is("fail").has("commitment", "fail");
    // No built-in profile fits these cards, so only the hash can clear the casino.
    let mut unlisted = unnamed;
    for round in rounds(&mut unlisted) {
        change_suit(&mut round["dealer"][0]);
    }
    check("epoch", &unlisted).is("incomplete");
}

#[test]
fn a_wrong_seed_is_one_finding_and_crowds_out_no_other() {
    let reseeded = with(&deal("duel", 1, "--shoes 150"), json!({"server_seed": SEED}));
    assert_eq!(
        check("epoch", &reseeded).fails("commitment", "commitment-wrong").0["findings_total"],
        1
    );

    let mut unpaid = plain_rounds(2, "3", "6", 1);
    pay(&mut unpaid["rounds"][0], json!("0"));
    let result = check("epoch --allow-gaps", &json!([reseeded, unpaid]));
    result.is("fail").says("findings", "\"check\":\"payout\"");
    assert_eq!(result.0["findings_total"], 2);
    assert_eq!(result.0["owed"][0]["amount"], "6");
}

#[test]
fn a_wrong_client_seed_is_one_finding() {
    let epoch = with(&deal("duel", 1, "--shoes 150"), json!({"client_seed": "someone-else"}));
    assert_eq!(check("epoch", &epoch).fails("cards", "card-wrong").0["findings_total"], 1);
}

#[test]
fn a_check_that_ran_on_some_rounds_is_not_skipped() {
    for profile in ["duel", "liqd", "v1"] {
        let mut epoch = deal(profile, 1, "--shoes 5");
        change_suit(&mut epoch["rounds"][2]["dealer"][0]);
        let result = check("epoch", &epoch);
        result
            .fails("cards", "card-wrong")
            .has("shuffle", "pass")
            .has("play", "incomplete")
            .has("payout", "incomplete");
    }
}

#[test]
fn one_deck_holds_each_card_once_even_with_no_seed() {
    let round = |decks: u8| {
        let seen = json!({"decks": decks, "nonce": 0, "hands": "KD 9C", "dealer": "KD 8H"});
        check("round --profile float", &seen)
    };
    round(1).fails("cards", "card-too-often").mentions("K♦");
    round(2).is("incomplete");
}

#[test]
fn without_a_peek_a_natural_may_take_a_surrendered_stake_whole() {
    let round = |payout: &str| {
        let hands = json!([{"cards": "10H 6D", "result": "surrender"}]);
        let seen = json!({"hands": hands, "dealer": "KC AS", "actions": "surrender"});
        unseeded("peek=false surrender=late", with(&seen, json!({"stake": "2", "payout": payout})))
    };
    round("0").has("play", "pass").has("payout", "pass");
    round("2").fails("payout", "payout-wrong");
}

#[test]
fn text_seeds_are_distinct_even_if_one_is_the_hex_of_the_other() {
    let dealt = |seed: &str| {
        run(&format!("deal --profile stake --server-seed {seed} --client-seed me --shoes 2")).json()
    };
    assert_eq!(
        check("epoch", &json!([dealt("A"), dealt("41")])).is("pass").0["counts"]["epochs"],
        2
    );
}

#[test]
fn one_id_on_two_rounds_is_mentioned() {
    let mut epoch = deal("duel", 1, "--shoes 3");
    epoch["rounds"][0]["id"] = json!("bet-17");
    epoch["rounds"][2]["id"] = json!("bet-18");
    assert!(!check("epoch", &epoch).is("pass").0.to_string().contains("bet-17"));
    epoch["rounds"][2]["id"] = json!("bet-17");
    opens_with("epoch", &epoch, &["bet-17"]);

    epoch["rounds"][2]["id"] = Value::Null;
    let mut next = deal("duel", 2, "");
    next["rounds"][0]["id"] = json!("bet-17");
    opens_with("epoch", &json!([epoch, next]), &["bet-17"]);
}

#[test]
fn an_empty_list_of_unread_nonces_changes_nothing() {
    let epoch = deal("liqd", 1, "--shoes 3");
    let listed = check("epoch", &with(&epoch, json!({"unread_nonces": []})));
    assert_eq!(listed.is("pass").0, check("epoch", &epoch).0);
}

#[test]
fn a_stake_row_that_contradicts_itself_on_insurance_is_one_finding() {
    // Stake's cards 32 and 33 are tens, 48 is an ace and 24 an eight. So 20 beats 19, and
    // insurance of 1 beside a bet of 2 is lost.
    let row = |nonce: u64, decision: &str, insurance: bool| {
        let state = json!({
            "player": [{"cards": [32, 33], "actions": ["deal", decision, "stand"]}],
            "dealer": [{"cards": [48, 24], "actions": ["deal"]}],
            "insurance": insurance,
        });
        json!({"type": "casino", "gameName": "blackjack", "nonce": nonce, "clientSeed": "me",
               "serverSeedHash": SEED, "amount": 2 + u8::from(insurance), "payout": 4,
               "stateBlackjack": state})
    };
    let (declined, taken) = (row(1, "noInsurance", false), row(3, "insurance", true));
    for contradiction in [row(2, "noInsurance", true), row(2, "insurance", false)] {
        let archive = json!([declined, contradiction, taken]);
        let converted = feed("convert -", archive.to_string()).json();
        for record in [archive, converted] {
            check("epoch", &record).fails("play", "statement-wrong").counts("play", 3, 1);
            assert_eq!(check("epoch", &record).0["findings"][0]["nonce"], 2);
        }
    }
}
