//! The small commands, and how results are shown.

use crate::support::*;
use serde_json::json;

#[test]
fn the_built_in_vectors_hold() {
    Result::of(run("vectors --json")).is("pass").has("forgeries", "pass").has("stream", "pass");
}

#[test]
fn a_wrong_vector_names_the_first_place_that_differs() {
    let vector = json!({"profile": "liqd", "server_seed": LIQD_SEED, "client_seed": LIQD_CLIENT, "nonce": 0, "cards": "7H 10C 9H JH 5H"});
    let one = |changes| check("vectors", &json!([with(&vector, changes)]));
    one(json!({"deal": {"player": "7H 9H", "dealer": "10C JH"}, "actions": "hit", "stake": "1", "payout": "2"}))
        .is("pass")
        .has("payout", "pass");
    one(json!({"cards": "7H 10C 9D JD"})).fails("cards", "card-wrong").mentions("place 2 is 9D");
    one(json!({"deal": {"player": "7H 10C", "dealer": "9H JH"}}))
        .fails("cards", "card-wrong")
        .mentions("place 1");
    one(json!({"commitment": SEED})).fails("commitment", "commitment-wrong");
    one(json!({"digests": [SEED]})).fails("stream", "vector-stream-differs").mentions("counter 0");
    one(json!({"draws": [{"word": 1, "below": 416, "number": 1}]}))
        .fails("stream", "vector-stream-differs")
        .mentions("draw 0");
    one(json!({"actions": "hit", "stake": "1", "payout": "1"})).fails("payout", "payout-wrong");
    one(json!({"cards": null})).is("incomplete");
    check("vectors", &json!([{"record": example_round(), "expect": "fail"}]))
        .fails("forgeries", "vector-verdict-differs");
}

#[test]
fn emitted_vectors_include_a_rejected_word() {
    let emitted = run("vectors --emit --profile v1 --decks 8").json();
    check("vectors", &emitted).is("pass");
    let last = emitted.as_array().unwrap().last().unwrap();
    let flags = format!(
        "--server-seed {} --client-seed {} --nonce {}",
        last["server_seed"], last["client_seed"], last["nonce"]
    )
    .replace('"', "");
    assert!(run(&format!("shoe --decks 8 --explain {flags}")).out.contains("is rejected"));
}

#[test]
fn commit_prints_checks_and_makes_seeds() {
    let commit = format!("commit --profile liqd --server-seed {LIQD_SEED}");
    assert_eq!(run(&commit).out, format!("{LIQD_COMMITMENT}\n"));
    assert_eq!(
        [LIQD_COMMITMENT, SEED].map(|given| run(&format!("{commit} --commitment {given}")).code),
        [0, 1]
    );
    let [one, other] = [0, 1].map(|_| run("commit --new --profile liqd --json").json());
    assert_ne!(one["server_seed"], other["server_seed"]);
    assert_eq!(
        run(&format!(
            "commit --profile liqd --server-seed {} --commitment {}",
            one["server_seed"], one["commitment"]
        )
        .replace('"', ""))
        .code,
        0
    );
}

#[test]
fn shoe_marks_the_burn_and_the_cut_card() {
    let shoe = format!("shoe --decks 8 --server-seed {} --client-seed demo", "ab".repeat(32));
    assert_eq!(
        run(&format!("{shoe} --count 4 --json")).json()["cards"],
        json!(["KD", "4D", "QC", "10C"])
    );
    let text = run(&shoe).out;
    assert!(
        text.contains("0  KD  (burn)\n    1  4D  QC  10C") && text.contains("(cut card)\n  312  "),
        "{text}"
    );
    // A king burns ten more, and 95% of 416 is 395.
    let baccarat = run(&format!("{shoe} --game baccarat --json")).json();
    assert_eq!([&baccarat["burn"], &baccarat["cut"]], [11, 395]);
    assert_eq!(
        run(&format!("{shoe} --nonce 90910 --count 2 --json")).json()["cards"],
        json!(["10C", "4D"])
    );
}

#[test]
fn an_explanation_numbers_the_words_of_each_digest() {
    let text =
        run(&format!("shoe --server-seed {SEED} --client-seed demo --count 2 --explain")).out;
    let (digest, _) = text.rsplit_once("\n    word 0 is ").unwrap();
    let digest = digest.rsplit_once("= ").unwrap().1;
    assert!(text.contains(&format!("word 0 is {}", &digest[..8])), "{text}");
    assert!(text.contains(&format!("word 1 is {}", &digest[8..16])), "{text}");
}

#[test]
fn deal_gives_the_audits_worked_rounds() {
    let flags = "--server-seed 462b3034c052f3b381faf7a9df8786c2 --client-seed audit9d3a9fbe9f01 --nonce 25 --actions split,double,double";
    let dealt =
        run(&format!("deal --profile liqd {flags} --stake 0.10 --bet perfect_pairs --bet 21+3"))
            .json();
    assert_eq!(dealt["rounds"][0]["payout"], "4.6");
    check("epoch", &dealt).is("pass");
    check("round", &dealt).is("pass");
}

#[test]
fn a_result_opens_with_its_verdict_and_shows_the_first_difference() {
    let forged =
        with(&example_round(), json!({"hands": "7H 9D 5H", "id": "bet-7", "time": "noon"}))
            .to_string();
    let text = feed("round -", &forged).out;
    assert!(
        text.starts_with("FAIL: The cards do not match the seeds in this hand.\nThe player's second card should have been 9♥, not 9♦"),
        "{text}"
    );
    assert!(
        text.contains("Player    7♥ 9♦ 5♥")
            && text.contains("shown     7♥  10♣ 9♦  J♥  5♥\n  should be 7♥  10♣ 9♥  J♥  5♥\n                    ^"),
        "{text}"
    );
    assert!(
        !text.contains('\u{1b}') && feed("round - --color always", &forged).out.contains('\u{1b}')
    );
    assert_eq!(feed("round - --quiet", &forged).out, "");
    let finding = feed("round - --json", &forged).json()["findings"][0].clone();
    assert_eq!(
        with(&finding, json!({"message": null})),
        json!({"check": "cards", "code": "card-wrong", "verdict": "fail", "place": 2, "expected": "9H", "recorded": "9D", "file": "standard input", "epoch": 0, "round": 0, "nonce": 0, "id": "bet-7", "time": "noon"})
    );

    let unpaid = feed("round -", with(&example_round(), json!({"payout": null})).to_string()).out;
    assert!(
        unpaid.starts_with(
            "PASS: This hand was dealt fairly. The cards match the seeds.\nNot checked: the payouts"
        ) && unpaid.contains("This is proof if"),
        "{unpaid}"
    );
    let mut epoch = example_epoch();
    epoch["rounds"][1] = with(
        &epoch["rounds"][1],
        json!({"payout": null, "hands": [epoch["rounds"][1]["hands"][0]["cards"]]}),
    );
    check("epoch", &epoch)
        .is("pass")
        .says("summary", "the payouts of 1 of 18 bets")
        .says("checks", "not everywhere");
}

#[test]
#[cfg_attr(not(unix), ignore = "needs a POSIX shell")]
fn a_failed_verdict_survives_a_closed_pipe() {
    let folder = Folder::new();
    folder
        .put("forged.json", with(&deal("duel", 1, "--shoes 200"), json!({"client_seed": "other"})));
    for format in ["--json", ""] {
        let ran = shell(
            &format!("(sleep 0.1; bjverify epoch forged.json {format}) | true"),
            &folder.path(""),
        );
        assert_eq!((ran.code, ran.err.as_str()), (1, ""));
    }
}

#[test]
fn no_field_of_a_vector_passes_uncompared() {
    let seed = json!({"profile": "liqd", "server_seed": LIQD_SEED, "commitment": LIQD_COMMITMENT});
    let seeds = with(&seed, json!({"commitment": null, "client_seed": LIQD_CLIENT, "nonce": 0}));
    for empty in ["digests", "draws", "cards"] {
        check("vectors", &json!([with(&seeds, json!({empty: []}))])).is("incomplete");
    }
    for (vector, cause) in [
        (json!({"record": example_round(), "cards": "2C"}), "beside"),
        (with(&seed, json!({"previous": {"commitment": SEED}})), "would go unchecked"),
        (with(&seed, json!({"payout": "9"})), "client_seed or nonce is missing"),
        (with(&seeds, json!({"deal": {"player": "7H 9H 2C", "dealer": "10C JH"}})), "two cards"),
    ] {
        feed("vectors -", json!([vector]).to_string()).is_refused(cause);
    }
}
