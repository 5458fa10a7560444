//! Rounds in a shoe of many: burn, position and cut card.

use crate::support::*;
use serde_json::{Value, json};

/// The model's two-deck shoe of nonce 0, whose cut card follows card 78.
pub fn shoe(nonce: u64) -> Vec<Value> {
    run(&format!("shoe --decks 2 --server-seed {SEED} --client-seed demo --nonce {nonce} --json"))
        .json()["cards"]
        .as_array()
        .unwrap()
        .clone()
}

/// An epoch whose rounds are runs of cards between these places, for each nonce in turn.
pub fn runs(shoes: &[&[usize]]) -> Value {
    let rounds = (0..).zip(shoes).flat_map(|(nonce, places)| {
        let shoe = shoe(nonce);
        places.windows(2).map(move |run| json!({"nonce": nonce, "cards": shoe[run[0]..run[1]]}))
    });
    with(
        &example_epoch(),
        json!({"last_nonce": shoes.len() - 1, "rounds": rounds.collect::<Vec<_>>()}),
    )
}

pub fn lone(changes: Value) -> Result {
    check("round", &with(&with(&example_epoch(), json!({"rounds": null, "nonce": 0})), changes))
}

pub fn without_positions(mut epoch: Value) -> Value {
    for round in rounds(&mut epoch).iter_mut() {
        *round = with(round, json!({"position": null}));
    }
    epoch
}

#[test]
fn an_honest_epoch_passes_with_positions_or_without() {
    let count = example_epoch()["rounds"].as_array().unwrap().len();
    for epoch in [example_epoch(), without_positions(example_epoch())] {
        let result = check("epoch", &epoch);
        result
            .is("pass")
            .counts("position", count, 0)
            .counts("cards", count, 0)
            .counts("payout", count, 0);
        result
            .counts("cut-card", 2, 0)
            .counts("shoe-limit", 2, 0)
            .counts("nonces", 2, 0)
            .counts("seed-pair", 1, 0)
            .counts("settings", 1, 0);
    }
}

#[test]
fn one_bad_round_gives_one_finding() {
    type Forgery = fn(&mut Vec<Value>);
    let forgeries: [(Forgery, &str, &str); 5] = [
        (|rounds| rounds[3]["dealer"][0] = json!("2"), "cards", "card-wrong"),
        (
            |rounds| {
                rounds[3]["hands"][0]["cards"]
                    .as_array_mut()
                    .unwrap()
                    .extend([json!("2C"), json!("2C")])
            },
            "play",
            "play-illegal",
        ),
        (|rounds| rounds[3]["payout"] = json!("9"), "payout", "payout-wrong"),
        (|rounds| drop(rounds.remove(3)), "position", "cards-skipped"),
        (|rounds| rounds.insert(3, rounds[1].clone()), "position", "position-already-dealt"),
    ];
    for (forge, id, code) in forgeries {
        for mut epoch in [example_epoch(), without_positions(example_epoch())] {
            forge(rounds(&mut epoch));
            assert_eq!(check("epoch", &epoch).fails(id, code).0["findings"][0]["round"], 3);
        }
    }
    for (position, code) in [
        (2, "statement-wrong"),
        (103, "statement-wrong"),
        (104, "position-past-end"),
        (u64::MAX, "position-past-end"),
    ] {
        let mut epoch = example_epoch();
        epoch["rounds"][3]["position"] = json!(position);
        check("epoch", &epoch).fails("position", code);
    }
}

#[test]
fn a_shoe_starts_after_its_burn() {
    check("epoch", &runs(&[&[1, 5]])).is("pass");
    check("epoch", &runs(&[&[0, 5]]))
        .fails("position", "position-inside-burn")
        .mentions("burns 1 card first");
    check("epoch", &runs(&[&[2, 6]]))
        .fails("position", "cards-skipped")
        .mentions("the dealer skipped 1 card");
    check("epoch", &runs(&[&[2, 5]])).fails("cards", "card-wrong");
    check("epoch --allow-gaps", &runs(&[&[9, 14]]))
        .is("pass")
        .has("position", "skipped")
        .says("gaps", "card 1 to card 8");
    check("epoch --allow-gaps", &runs(&[&[5, 10]])).is("pass");
    check("epoch --allow-gaps", &runs(&[&[4, 10]]))
        .fails("position", "cards-skipped")
        .mentions("skipped 3 cards");
    check("epoch --allow-gaps", &runs(&[&[0, 5]])).fails("position", "position-inside-burn");
}

#[test]
fn one_reading_of_the_cut_card_must_explain_every_shoe() {
    let (at, past, last): (&[usize], &[usize], &[usize]) = (&[1, 78], &[1, 78, 83], &[1, 5]);
    check("epoch", &runs(&[at, at, &[1, 77, 82], last])).is("pass").has("cut-card", "pass");
    check("epoch", &runs(&[past, past, &[1, 79], last])).is("pass").counts("cut-card", 4, 0);
    assert_eq!(
        check("epoch", &runs(&[at, at, past, last])).fails("cut-card", "cut-card-inconsistent").0["findings"]
            [0]["nonce"],
        2
    );
    assert_eq!(
        check("epoch", &runs(&[at, past, past, last])).fails("cut-card", "cut-card-inconsistent").0
            ["findings"][0]["nonce"],
        0
    );
    for (boundary, fits, breaks, code) in
        [("at", at, past, "cut-card-passed"), ("past", past, at, "shoe-ended-early")]
    {
        check(&format!("epoch --rule cut_boundary={boundary}"), &runs(&[fits, last])).is("pass");
        check(&format!("epoch --rule cut_boundary={boundary}"), &runs(&[breaks, last]))
            .fails("cut-card", code)
            .mentions("78");
    }
}

#[test]
fn only_the_last_shoe_may_stop_early_and_none_late() {
    check("epoch", &runs(&[&[1, 77], &[1, 5]]))
        .fails("cut-card", "shoe-ended-early")
        .mentions("changed after 77 cards")
        .counts("cut-card", 2, 1);
    check("epoch --allow-gaps", &runs(&[&[1, 77], &[1, 5]]))
        .is("pass")
        .says("gaps", "from card 77")
        .counts("cut-card", 1, 0);
    check("epoch --allow-gaps", &runs(&[&[1, 80], &[1, 5]])).is("pass").says("gaps", "[]");
    for flags in ["", "--allow-gaps"] {
        check(&format!("epoch {flags}"), &runs(&[&[1, 79, 84, 89]]))
            .fails("cut-card", "cut-card-passed")
            .mentions("starts after 79 cards")
            .counts("cut-card", 1, 1);
    }
    // Nothing is known of where a shoe ended whose last round is wrong.
    let mut epoch = runs(&[&[1, 70, 80], &[1, 5]]);
    epoch["rounds"][1]["cards"] = json!(["2C", "2C", "2C", "2C"]);
    check("epoch", &epoch).fails("cards", "card-wrong").mentions("not 2♣");
    // Nor of whether a wrong round lay behind the cut card.
    let mut epoch = runs(&[&[1, 80, 84]]);
    epoch["rounds"][1]["cards"] = json!(["2C", "2C", "2C", "2C"]);
    check("epoch", &epoch).fails("cards", "card-wrong").mentions("not 2♣");
}

#[test]
fn a_lone_round_lies_between_burn_and_cut() {
    let shoe = shoe(0);
    lone(json!({"cards": shoe[1..3]}))
        .is("pass")
        .has("position", "pass")
        .has("cut-card", "skipped");
    lone(json!({"cards": shoe[30..34]}))
        .is("pass")
        .has("position", "skipped")
        .says("checks", "starts after 30 cards");
    lone(json!({"cards": shoe[30..33]})).is("incomplete").finds("position", "cards-too-few");
    lone(json!({"cards": shoe[30..32], "position": 30})).is("pass").has("position", "skipped");
    lone(json!({"cards": shoe[30..32], "position": 31}))
        .fails("cards", "card-wrong")
        .says("findings", "\"place\":31");
    lone(json!({"cards": shoe[1..6], "position": 31}))
        .fails("cards", "card-wrong")
        .says("findings", "\"place\":31");
    lone(json!({"cards": shoe[78..82]})).is("pass");
    lone(json!({"cards": shoe[79..83]})).fails("position", "cut-card-passed");
    lone(json!({"cards": shoe[0..4]})).fails("position", "position-inside-burn");
    let mut nearly = shoe[30..36].to_vec();
    nearly[4] = shoe[0].clone();
    lone(json!({"cards": nearly})).fails("cards", "card-wrong").says("findings", "\"place\":34");
}

#[test]
fn a_round_that_would_run_past_the_last_card_is_no_verdict() {
    let shoe = shoe(0);
    let cards = [&shoe[70..], &shoe[..1]].concat();
    feed(
        "round -",
        with(&example_epoch(), json!({"rounds": null, "nonce": 0, "position": 70, "cards": cards}))
            .to_string(),
    )
    .is_refused("past the last card");
    run(&format!("deal --game baccarat --decks 1 --server-seed {SEED} --client-seed me"))
        .is_refused("two decks or more");
    run(&format!("deal --decks 1 --rule cut=99% --shoes 9 --server-seed {SEED} --client-seed me"))
        .is_refused("past the last card");
}

#[test]
fn a_record_that_outlasts_its_shoe_still_gets_a_verdict() {
    let eight_decks =
        with(&without_positions(deal("v1", 1, "--decks 8 --shoes 1")), json!({"decks": null}));
    check("epoch --decks 2", &eight_decks).is("fail").says("findings", "Hardly any hand");
    check("epoch", &eight_decks).is("incomplete").says("hints", "--decks 8");
    let mut overdue = runs(&[&[1, 100]]);
    let cards = [&shoe(0)[100..], &shoe(0)[..1]].concat();
    rounds(&mut overdue).push(json!({"nonce": 0, "cards": cards}));
    check("epoch", &overdue).fails("position", "position-past-end");
    overdue["rounds"][1]["position"] = json!(100);
    check("epoch", &overdue).fails("position", "position-past-end");
}

#[test]
fn a_seed_pair_deals_a_thousand_shoes() {
    lone(json!({"nonce": 999, "cards": shoe(999)[1..5]})).is("pass").has("shoe-limit", "pass");
    lone(json!({"nonce": 1000, "cards": shoe(1000)[1..5]}))
        .fails("shoe-limit", "shoe-limit-passed")
        .mentions("1,000 shoes");
    run(&format!("deal --nonce 999 --shoes 2 --server-seed {SEED} --client-seed me"))
        .is_refused("limit of 1,000 shoes");
    check("round", &example_round()).has("shoe-limit", "skipped");
}

#[test]
fn a_round_on_a_fresh_shoe_starts_at_its_top() {
    check("round", &with(&example_round(), json!({"position": 0})))
        .is("pass")
        .has("position", "pass");
    check("round", &with(&example_round(), json!({"position": 1})))
        .fails("position", "statement-wrong")
        .mentions("given as 1");
    for profile in ["float", "duel"] {
        check(
            "epoch --rule burn=by_first_card",
            &deal(profile, 1, "--shoes 30 --rule burn=by_first_card"),
        )
        .is("pass");
    }
}

#[test]
fn a_round_that_lost_its_last_card_puts_no_blame_on_the_next() {
    let mut epoch = without_positions(example_epoch());
    let dealers =
        rounds(&mut epoch).iter_mut().map(|round| round["dealer"].as_array_mut().unwrap());
    dealers.into_iter().find(|dealer| dealer.len() > 2).unwrap().pop();
    check("epoch", &epoch).fails("play", "round-unfinished");
}

#[test]
fn a_wrong_round_does_not_hide_a_later_missing_one() {
    let mut epoch = without_positions(example_epoch());
    rounds(&mut epoch)[1]["dealer"][0] = json!("JS");
    rounds(&mut epoch).remove(5);
    check("epoch", &epoch).has("cards", "fail").has("position", "fail").lists("cards-skipped");
}

#[test]
fn a_finding_says_where_it_is() {
    let mut epoch = example_epoch();
    epoch["rounds"][3] = with(
        &epoch["rounds"][3],
        json!({"payout": "9", "id": "b-3", "time": "2026-01-02T03:04:05Z"}),
    );
    let result = Folder::new().put("one.json", &epoch).check("epoch one.json");
    let place = ["file", "round", "id", "time"].map(|field| result.0["findings"][0][field].clone());
    assert_eq!(place, [json!("one.json"), json!(3), json!("b-3"), json!("2026-01-02T03:04:05Z")]);
}

#[test]
fn a_seed_that_dealt_nothing_needs_no_client_seed() {
    check("epoch", &with(&example_epoch(), json!({"rounds": [], "client_seed": null})))
        .has("commitment", "pass");
}

#[test]
fn a_biased_shuffle_is_not_flagged_until_it_has_dealt_a_card() {
    let dealt = deal("float-literal", 1, "");
    check("epoch", &dealt).is("flag");
    check("epoch", &with(&dealt, json!({"rounds": []}))).is("incomplete").has("shuffle", "skipped");
}

#[test]
fn the_rounds_of_a_shoe_may_come_in_files_of_any_order() {
    let (folder, mut epoch) = (Folder::new(), without_positions(example_epoch()));
    let all = std::mem::take(rounds(&mut epoch));
    for (at, round) in all.iter().enumerate() {
        _ = folder.put(&format!("{at}.json"), with(&epoch, json!({"rounds": [round]})))
    }
    folder.check("epoch .").is("pass").counts("position", all.len(), 0);
    check("epoch", &folder.run("convert .").json()).is("pass");
    folder.put("again.json", with(&epoch, json!({"rounds": [all[3]]}))).check("epoch .").is("pass");
    folder
        .put("again.json", with(&epoch, json!({"rounds": [all[3], all[3]]})))
        .check("epoch .")
        .fails("position", "position-already-dealt");
}

#[test]
fn a_paid_run_of_cards_at_baccarat_is_one_round() {
    let dealt = deal("v1", 1, "--game baccarat --shoes 1");
    let seeds = format!("--server-seed {} --client-seed player1z", seed_for("v1", 1));
    let shoe = run(&format!("shoe --game baccarat {seeds} --json")).json()["cards"]
        .as_array()
        .unwrap()
        .clone();
    let place = |round: usize| dealt["rounds"][round]["position"].as_u64().unwrap() as usize;
    let run_of = |round: usize, end: usize| {
        let changes = json!({"player": null, "banker": null, "position": null, "cards": shoe[place(round)..place(end)]});
        with(&dealt["rounds"][round], changes)
    };
    check("epoch", &with(&dealt, json!({"rounds": [run_of(0, 1), run_of(1, 2)]}))).is("pass");
    check("epoch", &with(&dealt, json!({"rounds": [run_of(0, 2), run_of(2, 3)]})))
        .fails("position", "cards-skipped");
    let unpaid = with(&run_of(0, 2), json!({"bets": null, "stake": null, "payout": null}));
    // Its cards hold, but it may leave out a bet that won.
    let result = check("epoch", &with(&dealt, json!({"rounds": [unpaid, run_of(2, 3)]})));
    result.is("incomplete").counts("cards", 2, 0).finds("payout", "bet-withheld");
}

#[test]
fn each_file_of_a_shoe_keeps_its_own_order() {
    let mut epoch = without_positions(deal("v1", 3, "--game baccarat --shoes 1"));
    let mut all = std::mem::take(rounds(&mut epoch));
    let cards = all
        .iter_mut()
        .flat_map(|round| round.as_object_mut().unwrap().values_mut())
        .filter_map(Value::as_array_mut);
    for card in cards.flatten() {
        *card = json!(rank(card));
    }
    let checked = |late: &[Value], early: &[Value]| {
        let file = |rounds| with(&epoch, json!({"rounds": rounds}));
        Folder::new().put("a.json", file(late)).put("b.json", file(early)).check("epoch .")
    };
    for at in 1..all.len() {
        checked(&all[at..], &all[..at]).is("pass");
    }
    all.swap(3, 4);
    checked(&all[9..], &all[..9]).is("fail").finds("position", "cards-skipped");
    all.swap(3, 4);
    all[3]["banker"] = json!("K K K");
    checked(&all[9..], &all[..9]).fails("cards", "card-wrong");
}
