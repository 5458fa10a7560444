//! Neither the names of files, nor their order, nor converting them changes a verdict.

use crate::support::*;
use serde_json::{Value, json};

/// The first twelve rounds of one eight-deck shoe.
fn shoe() -> Value {
    let mut epoch = deal("v1", 1, "--decks 8 --shoes 1");
    rounds(&mut epoch).truncate(12);
    epoch
}

fn without_positions(mut epoch: Value) -> Value {
    for round in rounds(&mut epoch) {
        *round = with(round, json!({"position": null}));
    }
    epoch
}

fn reversed(mut epoch: Value) -> Value {
    rounds(&mut epoch).reverse();
    epoch
}

/// Gives the rounds times that rise along the list.
fn timed(mut epoch: Value) -> Value {
    for (minute, round) in rounds(&mut epoch).iter_mut().enumerate() {
        round["time"] = json!(format!("2026-03-01T10:{minute:02}:00Z"));
    }
    epoch
}

/// Four rounds a day, in files whose names sort as day10, day11, day9.
fn days(epoch: &Value) -> Folder {
    let folder = Folder::new();
    for (day, rounds) in (9..).zip(epoch["rounds"].as_array().unwrap().chunks(4)) {
        folder.put(&format!("day{day}.json"), with(epoch, json!({"rounds": rounds})));
    }
    folder
}

/// Three epochs, oldest first, each of which commits to the next.
fn linked() -> [Value; 3] {
    let link = |seed| json!({"next_commitment": deal("duel", seed + 1, "")["commitment"]});
    [0, 1, 2].map(|seed| with(&deal("duel", seed, "--shoes 2"), link(seed)))
}

/// Checks a record, and holds its conversion to the same verdict.
#[track_caller]
fn check_and_convert(record: &Value) -> Result {
    let result = check("epoch", record);
    check("epoch", &feed("convert -", record.to_string()).json())
        .is(result.0["verdict"].as_str().unwrap());
    result
}

#[test]
fn one_shoe_in_several_files_passes_in_any_order() {
    let folder = days(&without_positions(shoe()));
    for paths in [".", "day9.json day10.json day11.json", "day11.json day9.json day10.json"] {
        folder.check(&format!("epoch {paths}")).is("pass").counts("cards", 12, 0);
    }
}

#[test]
fn files_that_are_converted_before_the_seed_is_known_pass_once_it_is() {
    let folder = days(&with(&without_positions(shoe()), json!({"server_seed": null})));
    for flags in ["", "--lines"] {
        let converted = folder.run(&format!("convert . {flags}")).out;
        Result::of(feed("epoch - --json", &converted)).is("incomplete");
        let revealed = format!("epoch - --json --server-seed {}", seed_for("v1", 1));
        Result::of(feed(&revealed, &converted)).is("pass").counts("cards", 12, 0);
    }
}

#[test]
fn an_unknown_order_of_files_and_an_unknown_setting_are_found_together() {
    let folder = days(&with(&without_positions(shoe()), json!({"decks": null})));
    folder.check("epoch .").is("incomplete").says("hints", "--decks 8");
    folder.check("epoch . --decks 8").is("pass");
    folder.check("epoch . --decks 6").is("fail");
}

#[test]
fn no_order_of_files_hides_a_round_that_was_cut_out() {
    let mut epoch = without_positions(shoe());
    rounds(&mut epoch).remove(6);
    let folder = days(&epoch);
    folder.check("epoch .").is("fail");
    check("epoch", &folder.run("convert .").json()).is("fail");
}

#[test]
fn rounds_may_be_listed_newest_first() {
    let (placed, unplaced) = (shoe(), without_positions(shoe()));
    for epoch in [timed(placed.clone()), timed(unplaced.clone()), placed, unplaced] {
        check_and_convert(&reversed(epoch)).is("pass").counts("cards", 12, 0);
    }
}

#[test]
fn a_list_of_rounds_runs_one_way_throughout() {
    let mut epoch = without_positions(shoe());
    rounds(&mut epoch)[6..].reverse();
    check_and_convert(&epoch).is("fail");
}

#[test]
fn rounds_are_never_read_against_their_own_times() {
    // By its times, this shoe was dealt from the back.
    let backwards = timed(reversed(without_positions(shoe())));
    check_and_convert(&backwards).is("fail");
    check_and_convert(&reversed(backwards)).is("fail");
}

#[test]
fn epochs_may_be_listed_newest_first_but_not_against_their_numbers_or_times() {
    let [first, second, third] = linked();
    let newest_first = [third, second, first];
    let marked = |field: &str, values: [u64; 3]| -> Value {
        let epochs = newest_first.iter().zip(values);
        epochs.map(|(epoch, value)| with(epoch, json!({field: value}))).collect()
    };
    check_and_convert(&json!(newest_first)).is("pass").counts("chain", 2, 0);
    for field in ["epoch", "time"] {
        check_and_convert(&marked(field, [3, 2, 1])).is("pass").counts("chain", 2, 0);
        check_and_convert(&marked(field, [1, 2, 3])).is("fail").has("chain", "fail");
    }
}

#[test]
fn a_list_of_epochs_runs_one_way_throughout() {
    let [first, second, third] = linked();
    check_and_convert(&json!([second, first, third])).is("fail").has("chain", "fail");
}

#[test]
fn the_same_path_twice_counts_once_and_so_does_a_copy() {
    let (folder, epoch) = (Folder::new(), deal("duel", 1, "--shoes 3"));
    folder.put("a.json", &epoch);
    for paths in ["a.json a.json", "a.json ./a.json", ". a.json", ". ."] {
        let result = folder.check(&format!("epoch {paths}"));
        assert_eq!(result.is("pass").0["counts"]["rounds"], 3, "{paths}");
        check("epoch", &folder.run(&format!("convert {paths}")).json()).is("pass");
    }
    folder.put("copy.json", &epoch).check("epoch .").is("pass").counts("cards", 3, 0);
}

#[test]
fn a_finding_names_the_file_that_holds_its_round() {
    let mut epoch = deal("stake", 1, "--nonce 2 --shoes 12");
    epoch["first_nonce"] = Value::Null;
    epoch["rounds"][1]["payout"] = json!("77");
    epoch["rounds"][10]["payout"] = json!("77");
    let folder = days(&epoch);
    folder.put("a-dice.json", with(&epoch, json!({"rounds": [], "other_nonces": [1]})));
    let result = folder.check("epoch a-dice.json day10.json day11.json day9.json");
    let findings = result.is("fail").0["findings"].as_array().unwrap();
    let places: Vec<_> = findings.iter().map(|found| [&found["nonce"], &found["file"]]).collect();
    assert_eq!(json!(places), json!([[3, "day9.json"], [12, "day11.json"]]));
}

#[test]
fn a_finding_about_a_seed_pair_names_a_file_with_its_rounds() {
    let mut sealed = with(&deal("stake", 1, "--nonce 2 --shoes 3"), json!({"server_seed": null}));
    sealed["first_nonce"] = Value::Null;
    let folder = Folder::new();
    folder.put("a-dice.json", with(&sealed, json!({"rounds": [], "other_nonces": [1]})));
    let result = folder.put("b-cards.json", &sealed).check("epoch .");
    let file = result.is("incomplete").0["findings"][0]["file"].as_str().unwrap();
    assert!(file.ends_with("b-cards.json"), "{file}");
}

#[test]
fn a_file_that_was_not_read_is_named_in_the_result() {
    let folder = Folder::new();
    folder.put("monday.json", deal("duel", 1, "")).put("seeds.txt", seed_for("duel", 1));
    let arguments = "epoch . --seeds seeds.txt";
    assert_eq!(folder.check(arguments).is("pass").0["unread_files"], json!([]));

    folder.put("tuesday.txt", deal("duel", 2, ""));
    folder.check(arguments).says("unread_files", "tuesday.txt").says("summary", "tuesday.txt");
    assert!(folder.run(arguments).out.contains("tuesday.txt"));
    let named = folder.check(&format!("{arguments} tuesday.txt"));
    assert_eq!(named.counts("cards", 2, 0).0["unread_files"], json!([]));
}

#[test]
fn an_edited_profile_does_not_convert_to_the_built_in_one_of_its_name() {
    let (folder, original) = (Folder::new(), run("profiles stake --toml").out);
    let edited = original.replace("by rank DHSC", "by rank CDHS");
    assert_ne!(edited, original);
    folder.put("copy.toml", original).put("edited.toml", edited);
    folder.put("bets.json", with(&deal("stake", 1, "--shoes 5"), json!({"profile": null})));

    folder.check("epoch bets.json --profile edited.toml").is("fail");
    assert_eq!(folder.run("convert bets.json --profile edited.toml -o edited.json").code, 0);
    folder.run("epoch edited.json").is_refused("--profile");
    folder.check("epoch edited.json --profile edited.toml").is("fail").has("settings", "pass");

    folder.run("convert bets.json --profile copy.toml -o copy.json");
    folder.check("epoch copy.json").is("pass");
}
