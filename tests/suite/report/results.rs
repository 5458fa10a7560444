//! What a result says besides its verdict: it claims no more than was checked, and says where each
//! fault is.

use crate::support::*;
use crate::verify::chains::chain;
use crate::verify::completeness::only;
use crate::verify::placement::runs;
use serde_json::{Value, json};

#[test]
fn the_first_lines_name_only_what_held_in_every_round() {
    let summary = |result: Result| result.0["summary"].clone();
    // Both rounds are lost, so that no payout is due.
    let mut epoch = deal("duel", 5, "--shoes 2");
    let unpay = |round: &mut Value| {
        *round = with(round, json!({"payout": null, "hands": [round["hands"][0]["cards"]]}))
    };
    unpay(&mut epoch["rounds"][0]);
    let held = "Both blackjack hands were dealt fairly. The cards match the seeds.";
    let casino = "The rules of Duel were used, as the file says.";
    let in_part = "Not checked: the payouts of 1 of 2 bets, because no payout was given.";
    assert_eq!(summary(check("epoch", &epoch)), json!([held, in_part, casino]));
    unpay(&mut epoch["rounds"][1]);
    assert_eq!(
        summary(check("epoch", &epoch)),
        json!([held, "Not checked: the payouts, because no payout was given.", casino])
    );
    let forged = check("epoch", &with(&epoch, json!({"commitment": SEED})));
    assert_eq!(summary(forged)[2], "The cards do match the seeds in both blackjack hands.");
    let sealed = with(&example_round(), json!({"server_seed": null}));
    assert_eq!(
        summary(check("round", &sealed))[0],
        "This hand followed the rules and was paid correctly for the cards shown."
    );
    let unfinished = with(&example_round(), json!({"hands": "7H 9H", "payout": null}));
    assert_eq!(summary(check("round", &unfinished))[0], "The cards match the seeds.");
    assert_eq!(
        summary(check("epoch", &json!([]))),
        json!(["No hands were given, so nothing was checked."])
    );
    assert_eq!(
        summary(check("epoch", &with(&epoch, json!({"rounds": []})))).as_array().unwrap().len(),
        1
    );
}

#[test]
fn a_finding_is_placed_in_the_opening_and_in_the_list() {
    let mut epochs = chain(2, true);
    epochs[1]["rounds"][1]["payout"] = json!("77");
    let text = feed("epoch -", json!(epochs).to_string()).out;
    assert!(text.contains("\nAt seed pair 1, nonce 1, the hand bust"), "{text}");
    assert!(text.contains("(standard input, seed pair 1, nonce 1)"), "{text}");
    for (command, record, nonce) in [
        ("epoch", only("duel", &[0, 1, 5], json!({})), 2),
        ("epoch", only("duel", &[0, 1, 3], json!({"last_nonce": 1})), 3),
        ("round", only("duel", &[3], json!({"last_nonce": 1})), 3),
    ] {
        let result = check(command, &record);
        assert_eq!(result.0["findings"][0]["nonce"], nonce);
        assert!(!result.0["summary"].to_string().contains("At nonce"));
    }
}

#[test]
fn hands_and_cards_are_counted() {
    let epoch = deal("duel", 1, "--shoes 60");
    let all = epoch["rounds"].as_array().unwrap();
    let hands: Vec<&Value> =
        all.iter().flat_map(|round| round["hands"].as_array().unwrap()).collect();
    let held =
        hands.iter().map(|hand| &hand["cards"]).chain(all.iter().map(|round| &round["dealer"]));
    let cards: usize = held.map(|cards| cards.as_array().unwrap().len()).sum();
    assert_eq!(
        check("epoch", &epoch).0["counts"],
        json!({"epochs": 1, "rounds": 60, "hands": hands.len(), "cards": cards})
    );
}

#[test]
fn gaps_are_listed_in_words() {
    let (plain, numbered) = (chain(4, false), chain(4, true));
    for (excerpt, words) in [
        (only("duel", &[0, 2], json!({})), "Missing: nonce 1.\n"),
        (only("duel", &[0, 4, 6], json!({})), "Missing: nonce 1-3, 5.\n"),
        (runs(&[&[9, 14]]), "the hands from card 1 to card 8 of nonce 0.\n"),
        (json!([numbered[0], numbered[3]]), "Missing: seed pairs 1-2.\n"),
        (json!([plain[0], plain[3]]), "an unknown number of seed pairs after pair 0.\n"),
    ] {
        let text = feed("epoch - --allow-gaps --verbose", excerpt.to_string()).out;
        assert!(text.contains(words), "{text}");
    }
}

#[test]
fn gaps_and_notes_are_capped_and_no_note_is_repeated() {
    let mut epoch = deal("duel", 1, "--shoes 300");
    let upcard_only = |round: &Value| with(round, json!({"dealer": [round["dealer"][0]]}));
    epoch["rounds"] = rounds(&mut epoch).iter().step_by(2).map(upcard_only).collect();
    let length = |result: &Result, list: &str| result.0[list].as_array().unwrap().len();
    let excerpt = check("epoch --allow-gaps", &epoch);
    assert_eq!([length(&excerpt, "gaps"), length(&excerpt, "notes")], [100, 1]);
    let starts_late = |seed| json!({"profile": "duel", "server_seed": seed_for("duel", seed), "first_nonce": 3, "rounds": []});
    assert_eq!(length(&check("epoch", &(0..120).map(starts_late).collect()), "notes"), 100);
}

#[test]
fn a_skipped_check_gives_its_own_reason() {
    let lone = check("round", &example_round());
    for (id, words) in [
        ("chain", "no link"),
        ("nonces", "whole history"),
        ("shoe-limit", "no limit"),
        ("cut-card", "cut card"),
    ] {
        assert!(lone.check(id)["reason"].as_str().unwrap().contains(words), "{id}");
    }
    let sealed = check("round", &with(&example_round(), json!({"server_seed": null})));
    assert_eq!(sealed.check("shuffle")["reason"], "no cards were matched");
    // What made the verdict incomplete comes before what was merely left out, and the first of
    // those before the rest.
    let mut epoch = only("duel", &[0, 1, 2, 3], json!({}));
    let lost = &epoch["rounds"][1];
    epoch["rounds"][1] = with(lost, json!({"payout": null, "hands": [lost["hands"][0]["cards"]]}));
    epoch["rounds"][2]["stake"] = Value::Null;
    epoch["rounds"][3]["bets"] = json!({"lucky_ladies": {"stake": "1"}});
    assert!(
        check("epoch", &epoch).is("incomplete").check("payout")["reason"]
            .as_str()
            .unwrap()
            .contains("without its bet")
    );
}

#[test]
fn a_setting_is_shown_only_if_it_was_given_or_bore_on_the_result() {
    let shown = |flags: &str, changes| {
        let result = check(&format!("round {flags}"), &with(&example_round(), changes));
        let is_shown = |key| {
            ["given", "stated", "assumed"].iter().any(|origin| !result.0[origin][key].is_null())
        };
        ["decks", "peek", "blackjack_pays", "pays.21+3.flush"].map(is_shown)
    };
    let run_of_cards =
        json!({"hands": null, "dealer": null, "actions": null, "payout": null, "cards": "7H 10C"});
    assert_eq!(shown("", json!({})), [true, true, true, false]);
    assert_eq!(shown("", json!({"payout": "9"})), [true, true, true, false]);
    assert_eq!(
        shown("", json!({"payout": null, "bets": {"21+3": {"stake": "1", "payout": "0"}}})),
        [true; 4]
    );
    assert_eq!(shown("", json!({"payout": null})), [true, true, false, false]);
    assert_eq!(shown("", run_of_cards.clone()), [true, false, false, false]);
    assert_eq!(shown("", json!({"hands": "7H 9D 5H"})), [true, true, false, false]);
    assert_eq!(shown("--rule peek=true", run_of_cards), [true, true, false, false]);
}

#[test]
fn the_reason_for_an_incomplete_check_is_the_first_in_any_epoch() {
    let epoch = |seed, changes| {
        let mut epoch = deal("duel", seed, "");
        let hands = json!({"hands": [epoch["rounds"][0]["hands"][0]["cards"]]});
        epoch["rounds"][0] = with(&with(&epoch["rounds"][0], hands), changes);
        epoch
    };
    let unpaid = epoch(5, json!({"payout": null}));
    check("epoch", &unpaid).is("pass").has("payout", "skipped");
    let unstaked = epoch(2, json!({"stake": null}));
    let unknown = epoch(3, json!({"bets": {"lucky_ladies": {"stake": "1"}}}));
    let result = check("epoch", &json!([unpaid, unstaked, unknown]));
    assert!(
        result.is("incomplete").check("payout")["reason"]
            .as_str()
            .unwrap()
            .contains("without its bet")
    );
}

#[test]
fn an_audit_counts_rejected_words_and_wrong_cards_at_each_stake() {
    // The model rejects one word in this shoe. Eight decks take 415 draws.
    let dealt = run(&format!(
        "deal --decks 8 --server-seed {SEED} --client-seed lucky-8 --nonce 43 --shoes 1"
    ))
    .json();
    let audited = check("audit --quick", &dealt);
    assert!(
        audited.check("draw-bias")["detail"]
            .as_str()
            .unwrap()
            .contains("1 word rejected in 415 draws")
    );
    assert_eq!(audited.check("exchange-rate")["reason"], "no record gives an exchange rate");

    let mut epochs = json!([deal("duel", 1, "--shoes 3"), deal("duel", 2, "--shoes 3 --stake 10")]);
    epochs[1]["rounds"][1]["dealer"] = json!("2 2 2 2");
    check("audit --quick", &epochs).counts("stakes", 6, 1);
    epochs[1]["rounds"][1]["stake"] = Value::Null;
    check("audit --quick", &epochs).is("fail").has("stakes", "pass").counts("stakes", 5, 0);
}

#[test]
fn an_audit_counts_no_round_whose_cards_are_a_guess() {
    let mut epochs = json!([deal("v1", 1, "--shoes 1"), deal("v1", 2, "--shoes 1 --stake 10")]);
    rounds(&mut epochs[0]).remove(3);
    let count = rounds(&mut epochs[0]).len() + rounds(&mut epochs[1]).len();
    check("audit --quick", &epochs).is("fail").counts("stakes", count, 0);

    let mut sealed = with(&deal("duel", 1, "--shoes 100"), json!({"server_seed": null}));
    check("audit --quick", &sealed).has("splits", "pass");
    for round in rounds(&mut sealed).iter_mut() {
        *round =
            with(round, json!({"dealer": [round["dealer"][0]], "stake": null, "payout": null}));
    }
    check("audit --quick", &sealed).has("splits", "skipped").counts("splits", 0, 0);
}
