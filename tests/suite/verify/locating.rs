//! Rounds that do not say where they lie, or in which order their cards came. None is accused on a
//! guess.

use crate::support::*;
use crate::verify::placement::{lone, runs, shoe, without_positions};
use serde_json::{Value, json};

fn ranks(cards: &Value) -> Value {
    cards.as_array().unwrap().iter().map(rank).collect()
}

/// An epoch with no rounds, and the rounds of thirty shoes with neither actions nor positions.
fn resplit_shoes() -> (Value, Vec<Value>) {
    let flags = format!("--server-seed {SEED} --client-seed demo --rule max_hands=4 --shoes 30");
    let mut epoch = without_positions(run(&format!("deal {flags}")).json());
    let all = std::mem::take(rounds(&mut epoch));
    (epoch, all.iter().map(|round| with(round, json!({"actions": null}))).collect())
}

fn is_resplit(round: &&Value) -> bool {
    round["hands"][2].is_object()
}

#[test]
fn a_resplit_is_found_whichever_hand_was_split_again() {
    let (epoch, all) = resplit_shoes();
    let resplits: Vec<&Value> = all.iter().filter(is_resplit).collect();
    assert!(resplits.len() >= 6);
    check("epoch --allow-gaps", &with(&epoch, json!({"rounds": resplits}))).is("pass");
    for round in resplits {
        let mut alone = with(&with(&epoch, json!({"rounds": null})), round.clone());
        check("round", &alone).is("pass");
        let last = alone["hands"][2]["cards"].as_array_mut().unwrap().last_mut().unwrap();
        let forged = format!(
            "{}{}",
            rank(last),
            if last.as_str().unwrap().ends_with('H') { 'S' } else { 'H' }
        );
        *last = json!(forged);
        assert_eq!(
            check("round", &alone).fails("cards", "card-wrong").mentions("split hand 3").0["findings"]
                [0]["recorded"],
            forged
        );
        assert!(feed("round -", alone.to_string()).out.contains("^ first difference"));
    }
}

#[test]
fn a_resplit_with_its_actions_has_a_known_order_by_which_to_find_its_nonce() {
    let dealt = run(&format!(
        "deal --server-seed {SEED} --client-seed demo --rule max_hands=4 --nonce 13 --shoes 1"
    ))
    .json();
    let resplit = dealt["rounds"].as_array().unwrap().iter().find(is_resplit).unwrap();
    let lost = with(
        &with(&dealt, resplit.clone()),
        json!({"rounds": null, "nonce": null, "first_nonce": null}),
    );
    check("round", &lost).is("incomplete").says("hints", "--nonce 13");
}

#[test]
fn resplits_in_separate_files_fall_into_place() {
    let (epoch, all) = resplit_shoes();
    let folder = Folder::new();
    let files = all.chunk_by(|_, next| !is_resplit(&next)).collect::<Vec<_>>();
    for (name, rounds) in files.iter().rev().enumerate() {
        folder.put(&format!("{name}.json"), with(&epoch, json!({"rounds": rounds})));
    }
    folder.check("epoch .").is("pass").counts("position", all.len(), 0);
}

#[test]
fn a_resplit_of_bare_ranks_is_not_merged_at_a_place_that_only_its_opening_fits() {
    let rules = json!({
        "deal": "pairs", "max_hands": 4, "split_by": "value", "split_21_plays": true,
        "split_deal": "together_reversed", "split_plays_first": "second",
    });
    let epoch = run(&format!("deal --decks 8 --server-seed {:064x} --client-seed me", 39)).json();
    let file = |hands: &str, dealer: &str| {
        with(
            &epoch,
            json!({"rules": rules, "rounds": [{"nonce": 0, "hands": hands, "dealer": dealer}]}),
        )
    };
    // They lie at places 194 and 172.
    let folder = Folder::new();
    folder
        .put("a.json", file("10 A|Q 3|10 9|Q 10", "5"))
        .put("b.json", file("7S 3S 9C", "5D 10H 6S"));
    folder.check("epoch . --allow-gaps").is("pass").counts("cards", 2, 0);
}

#[test]
fn with_no_seed_a_side_bet_may_be_on_either_pair_of_a_resplit() {
    let paid = |payout: &str, actions: Option<&str>| {
        let bets = json!({"perfect_pairs": {"stake": "1", "payout": payout}});
        let round = json!({"hands": "8H 9C|8S 10C|8D 10S", "dealer": "10C 7H", "bets": bets, "actions": actions});
        unseeded("max_hands=4", round)
    };
    let (mixed, colored, perfect) = ("7", "11", "26");
    paid(mixed, None).is("incomplete").has("payout", "incomplete");
    paid(colored, None).is("incomplete").has("payout", "incomplete");
    paid(perfect, None).fails("payout", "payout-wrong").mentions("payout was 26");
    paid(mixed, Some("split split stand stand stand")).fails("payout", "payout-wrong");
    paid(colored, Some("split stand split stand stand")).fails("payout", "payout-wrong");
}

/// A stand whose three ranks open its shoe and lie at a later place too, with these verdicts at the
/// two.
fn look_alike(verdicts: [&str; 2]) -> (Value, usize) {
    let rounds = (0..1000).flat_map(|nonce| {
        let ranks: Vec<String> = shoe(nonce).iter().map(rank).collect();
        let again = (5..78).find(|&place| ranks[place..place + 3] == ranks[1..4]);
        let round = json!({"nonce": nonce, "hands": [[ranks[1], ranks[3]]], "dealer": [ranks[2]], "stake": "1"});
        ["0", "2"].into_iter().filter_map(move |payout| Some((with(&round, json!({"payout": payout})), again?)))
    });
    let at = |round: &Value, place: usize| {
        lone(with(round, json!({"position": place}))).0["verdict"].clone()
    };
    rounds.into_iter().find(|(round, place)| [at(round, 1), at(round, *place)] == verdicts).unwrap()
}

#[test]
fn a_round_is_not_settled_at_one_of_two_places() {
    for verdicts in [["pass", "fail"], ["fail", "pass"]] {
        let (round, place) = look_alike(verdicts);
        lone(round.clone())
            .is("incomplete")
            .finds("position", "position-ambiguous")
            .mentions(&format!("at card 2 and at card {}", place + 1));
        let epoch = with(
            &example_epoch(),
            json!({"first_nonce": round["nonce"], "last_nonce": round["nonce"], "rounds": [round]}),
        );
        check("epoch", &epoch).is(verdicts[0]);
        check("epoch --allow-gaps", &epoch).is("incomplete");
    }
}

#[test]
fn an_excerpt_that_shows_only_ranks_and_upcards_never_fails() {
    let mut epoch = without_positions(deal("v1", 5, "--decks 8 --shoes 120"));
    let dimmed = |round: &Value| {
        let hands = round["hands"].as_array().unwrap().iter();
        let hands: Value = hands
            .map(|hand| json!({"cards": ranks(&hand["cards"]), "doubled": hand["doubled"]}))
            .collect();
        with(round, json!({"hands": hands, "dealer": [rank(&round["dealer"][0])]}))
    };
    epoch["rounds"] = rounds(&mut epoch).iter().step_by(2).map(dimmed).collect();
    check("epoch --allow-gaps", &epoch).is("incomplete").lists("cards-too-few");
    // With no payout or natural to differ, a round holds at each place that it fits. In one shoe,
    // the soonest such place leaves no room for the rounds that follow.
    let findable = rounds(&mut epoch).iter().filter(|round| {
        round["hands"][0]["cards"][2].is_string()
            && round["dealer"][0].as_str().unwrap().parse::<u8>().is_ok_and(|up| up < 10)
    });
    epoch["rounds"] = findable.map(|round| with(round, json!({"payout": null}))).collect();
    check("epoch --allow-gaps", &epoch).is("pass");
    let whole_shoe: Value =
        rounds(&mut epoch).iter().filter(|round| round["nonce"] == 39).cloned().collect();
    let called_whole =
        check("epoch", &with(&epoch, json!({"first_nonce": 39, "rounds": whole_shoe})));
    assert!(
        called_whole.is("fail").0["findings"]
            .as_array()
            .unwrap()
            .iter()
            .all(|finding| finding["verdict"] == "fail")
    );
}

#[test]
fn a_card_is_called_passed_over_only_if_no_place_for_a_look_alike_explains_it() {
    let (round, _) = look_alike(["pass", "fail"]);
    let (nonce, shoe) = (&round["nonce"], shoe(round["nonce"].as_u64().unwrap()));
    let run_at = |start: usize, end: usize| json!({"nonce": nonce, "cards": shoe[start..end]});
    let file = |rounds| with(&example_epoch(), json!({"first_nonce": nonce, "rounds": rounds}));
    let excerpt = |rounds| check("epoch --allow-gaps", &file(rounds));
    excerpt(json!([run_at(1, 4), run_at(5, 10)]))
        .fails("position", "cards-skipped")
        .mentions("skipped 1 card");
    let look_alike = with(&run_at(1, 4), json!({"cards": ranks(&json!(shoe[1..4]))}));
    excerpt(json!([look_alike, run_at(5, 10)])).is("incomplete").finds("position", "cards-too-few");
    excerpt(json!([run_at(1, 4), run_at(80, 86)]))
        .fails("cut-card", "cut-card-passed")
        .mentions("starts after 80 cards");
    excerpt(json!([look_alike, run_at(80, 86)]))
        .fails("cut-card", "cut-card-passed")
        .mentions("starts after 80 cards");
    excerpt(json!([look_alike, run_at(77, 82)])).is("pass");
    let wrong = json!({"nonce": nonce, "cards": "2C 2C 2C 2C"});
    excerpt(json!([look_alike, run_at(4, 80), wrong])).fails("cards", "card-wrong").mentions("2♣");
    let passing_over = json!([look_alike, run_at(4, 10), run_at(11, 16)]);
    excerpt(passing_over.clone()).fails("position", "cards-skipped").mentions("skipped 1 card");
    let files = Folder::new();
    files.put("a.json", file(passing_over)).put("b.json", file(json!([run_at(16, 20)])));
    files
        .check("epoch . --allow-gaps")
        .fails("position", "cards-skipped")
        .mentions("skipped 1 card");
    files.put("a.json", file(json!([run_at(1, 10), run_at(11, 16)])));
    files
        .check("epoch . --allow-gaps")
        .fails("position", "cards-skipped")
        .mentions("skipped 1 card");
}

#[test]
fn too_few_cards_after_a_gap_are_neither_right_nor_wrong() {
    let mut epoch = runs(&[&[1, 5, 9, 12, 16]]);
    rounds(&mut epoch).remove(1);
    let excerpt = check("epoch --allow-gaps", &epoch);
    excerpt.is("incomplete").finds("position", "cards-too-few").counts("cards", 2, 0);
    assert_eq!(excerpt.0["findings_total"], 1);
    check("epoch", &epoch).is("fail").finds("cards", "card-wrong");
}

#[test]
fn a_wrong_payout_in_an_excerpt_fails_if_no_other_place_clears_it() {
    let mut epoch = without_positions(example_epoch());
    epoch["rounds"][3]["payout"] = json!("9");
    check("epoch --allow-gaps", &epoch).fails("payout", "payout-wrong").mentions("payout was 9");
    rounds(&mut epoch).remove(2);
    check("epoch --allow-gaps", &epoch).fails("payout", "payout-wrong").mentions("payout was 9");
}

#[test]
fn positions_decide_between_files_whose_cards_look_alike() {
    let (folder, shoe) = (Folder::new(), shoe(0));
    for parity in [0, 1] {
        let places = (1..78).filter(|place| place % 2 == parity);
        let rounds: Value = places
            .map(|at| json!({"nonce": 0, "position": at, "cards": [rank(&shoe[at])]}))
            .collect();
        folder.put(&format!("{parity}.json"), with(&example_epoch(), json!({"rounds": rounds})));
    }
    folder.check("epoch .").is("pass").counts("position", 77, 0);
}

#[test]
fn a_made_up_hand_that_most_shoes_contain_does_not_pass() {
    let seeds = run(&format!("commit --server-seed {SEED} --json")).json();
    let seeds =
        format!("--server-seed {SEED} --commitment {}", seeds["commitment"].as_str().unwrap());
    let mut found = 0;
    for nonce in 0..20 {
        let hand = format!("--client-seed me --nonce {nonce} --hand 10,10 --dealer 10,10");
        let result = Result::of(run(&format!("round {seeds} {hand} --json")));
        // Only a hand that is the shoe's first has its place proved.
        assert!(result.0["verdict"] != "pass" || result.check("position")["status"] == "pass");
        found += usize::from(result.0["findings"][0]["code"] == "cards-too-few");
    }
    // Four cards worth ten come in a row once in 112 places, and a shoe has 312.
    assert!(found > 10, "{found}");
}

#[test]
fn a_win_that_was_not_paid_fails_although_its_cards_may_match_by_chance() {
    let hand = format!(
        "round --json --server-seed {SEED} --client-seed me --nonce 0 --hand 9,10 --dealer 7,Q --stake 10"
    );
    Result::of(run(&format!("{hand} --payout 20"))).is("incomplete").lists("cards-too-few");
    Result::of(run(&format!("{hand} --payout 0"))).owes("20");
}
