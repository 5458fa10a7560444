//! Rounds that do not say where they lie, or in which order their cards came. None is accused on a guess.

use crate::placement::{lone, runs, shoe, without_positions};
use crate::support::*;
use serde_json::{Value, json};

fn rank(card: &Value) -> String {
    card.as_str().unwrap().trim_end_matches(['C', 'D', 'H', 'S']).to_string()
}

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
        let forged = format!("{}{}", rank(last), if last.as_str().unwrap().ends_with('H') { 'S' } else { 'H' });
        *last = json!(forged);
        assert_eq!(check("round", &alone).fails("cards", "split hand 3").0["findings"][0]["recorded"], forged);
        assert!(feed("round -", alone.to_string()).out.contains("^ first difference"));
    }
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
fn with_no_seed_a_side_bet_may_be_on_either_pair_of_a_resplit() {
    let paid = |payout: &str, actions: Option<&str>| {
        let bets = json!({"perfect_pairs": {"stake": "1", "payout": payout}});
        let round = json!({"hands": "8H 9C|8S 10C|8D 10S", "dealer": "10C 7H", "bets": bets, "actions": actions});
        unseeded("max_hands=4", round)
    };
    let (mixed, colored, perfect) = ("7", "11", "26");
    paid(mixed, None).has("payout", "pass");
    paid(colored, None).has("payout", "pass");
    paid(perfect, None).fails("payout", "paid 26");
    paid(mixed, Some("split split stand stand stand")).fails("payout", "colored");
    paid(colored, Some("split stand split stand stand")).fails("payout", "mixed");
}

#[test]
fn a_lone_round_is_not_settled_at_one_of_two_places() {
    let rounds = (0..200).flat_map(|nonce| {
        let ranks: Vec<String> = shoe(nonce).iter().map(rank).collect();
        let again = (2..78).find(|&place| ranks[place..place + 3] == ranks[1..4]);
        let round =
            json!({"nonce": nonce, "hands": [[ranks[1], ranks[3]]], "dealer": [ranks[2]], "stake": "1", "payout": "2"});
        again.map(|place| (round, place))
    });
    let at = |round: &Value, place: usize| lone(with(round, json!({"position": place}))).0["verdict"].clone();
    let (round, place) = rounds.into_iter().find(|(round, place)| at(round, 1) != at(round, *place)).unwrap();
    lone(round).is("incomplete").finds("position", &format!("at place 1 and at place {place}"));
}

#[test]
fn an_excerpt_that_shows_only_ranks_and_upcards_never_fails() {
    let mut epoch = without_positions(deal("v1", 5, "--decks 8 --shoes 120"));
    let dimmed = |round: &Value| {
        let hands = round["hands"].as_array().unwrap().iter();
        let hands: Value = hands.map(|hand| with(hand, json!({"cards": ranks(&hand["cards"])}))).collect();
        with(round, json!({"hands": hands, "dealer": [rank(&round["dealer"][0])]}))
    };
    epoch["rounds"] = rounds(&mut epoch).iter().step_by(2).map(dimmed).collect();
    check("epoch --allow-gaps", &epoch).is("incomplete").says("findings", "too few").says("findings", "and at place");
}

#[test]
fn too_few_cards_after_a_gap_are_neither_right_nor_wrong() {
    let mut epoch = runs(&[&[1, 5, 9, 12, 16]]);
    rounds(&mut epoch).remove(1);
    let excerpt = check("epoch --allow-gaps", &epoch);
    excerpt.is("incomplete").finds("position", "too few").counts("cards", 2, 0);
    assert_eq!(excerpt.0["findings_total"], 1);
    check("epoch", &epoch).is("fail").finds("cards", "the first card");
}

#[test]
fn a_wrong_payout_in_an_excerpt_fails_if_no_other_place_clears_it() {
    let mut epoch = without_positions(example_epoch());
    epoch["rounds"][3]["payout"] = json!("9");
    check("epoch --allow-gaps", &epoch).fails("payout", "paid 9");
    rounds(&mut epoch).remove(2);
    check("epoch --allow-gaps", &epoch).fails("payout", "paid 9");
}

#[test]
fn positions_decide_between_files_whose_cards_look_alike() {
    let (folder, shoe) = (Folder::new(), shoe(0));
    for parity in [0, 1] {
        let places = (1..78).filter(|place| place % 2 == parity);
        let rounds: Value = places.map(|at| json!({"nonce": 0, "position": at, "cards": [rank(&shoe[at])]})).collect();
        folder.put(&format!("{parity}.json"), with(&example_epoch(), json!({"rounds": rounds})));
    }
    folder.check("epoch .").is("pass").counts("position", 77, 0);
}
