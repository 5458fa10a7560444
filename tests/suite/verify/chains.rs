//! Each epoch commits to the next, and no seed comes twice.

use crate::support::*;
use serde_json::{Value, json};

/// Epochs that each commit to the next.
pub fn chain(count: u64, numbered: bool) -> Vec<Value> {
    let epochs: Vec<Value> = (0..=count).map(|seed| deal("duel", seed, "--shoes 2")).collect();
    (0..count as usize)
        .map(|at| {
            with(&epochs[at], json!({"next_commitment": epochs[at + 1]["commitment"], "epoch": numbered.then_some(at)}))
        })
        .collect()
}

#[test]
fn neighbours_in_a_file_must_link() {
    let (plain, numbered) = (chain(4, false), chain(4, true));
    check("epoch", &json!(plain)).is("pass").counts("chain", 3, 0);
    check("epoch", &json!([plain[0], plain[2]])).fails("chain", "link-broken");
    check("epoch --allow-gaps", &json!([plain[0], plain[2]]))
        .is("pass")
        .says("gaps", "unknown number");
    let excerpt = check("epoch --allow-gaps", &json!([numbered[0], numbered[3]]));
    assert_eq!(excerpt.is("pass").0["gaps"], json!([{"of": "epochs", "first": 1, "last": 2}]));
    let announced = |epoch: &Value| with(epoch, json!({"announced": {"epochs": 4}}));
    check("epoch", &json!([announced(&numbered[0]), announced(&numbered[2])])).is("incomplete");
    for flags in ["", "--allow-gaps"] {
        let replaced =
            json!([announced(&numbered[0]), announced(&with(&numbered[2], json!({"epoch": 1})))]);
        check(&format!("epoch {flags}"), &replaced)
            .fails("chain", "link-broken")
            .mentions("seed pair 0 promised")
            .says("gaps", "[]");
    }
    let unlinked = |epoch: &Value| with(epoch, json!({"next_commitment": null}));
    let [first, second, third] = [0, 1, 2].map(|at| unlinked(&numbered[at]));
    check("epoch", &json!([first, second])).is("pass").has("chain", "skipped");
    // The second epoch shows that this casino gives links, so the first one's is withheld.
    check("epoch", &json!([first, numbered[1]])).is("incomplete").has("chain", "incomplete");
    check("epoch", &json!([first, third])).is("incomplete").finds("chain", "seed-pair-missing");
    check("epoch", &json!([first, with(&third, json!({"epoch": 0}))])).is("pass");
}

#[test]
fn separate_files_link_in_any_order_and_conversion_keeps_that() {
    let (folder, epochs, numbered) = (Folder::new(), chain(4, false), chain(3, true));
    for (at, epoch) in epochs.iter().enumerate() {
        folder.put(&format!("{at}.json"), epoch);
    }
    folder
        .put("n0.json", &numbered[0])
        .put("n1.json", with(&numbered[2], json!({"epoch": 1})))
        .put("n2.json", &numbered[1]);
    folder.check("epoch 2.json 0.json 3.json 1.json").is("pass").counts("chain", 3, 0);
    for (files, verdict) in [
        ("2.json 0.json 1.json", "pass"),
        ("0.json 2.json", "incomplete"),
        ("n1.json n0.json", "fail"),
        ("n0.json n1.json n2.json", "pass"),
    ] {
        folder.check(&format!("epoch {files}")).is(verdict);
        folder.run(&format!("convert {files} -o all.json"));
        folder.check("epoch all.json").is(verdict);
    }
    folder.check("epoch 0.json 2.json --allow-gaps").is("pass").says("gaps", "epochs");
}

#[test]
fn the_seed_before_the_first_is_part_of_the_chain() {
    let epochs = chain(2, false);
    let previous = json!({"server_seed": epochs[0]["server_seed"], "commitment": epochs[0]["commitment"], "next_commitment": epochs[0]["next_commitment"]});
    let after =
        |changes| check("epoch", &with(&epochs[1], json!({"previous": with(&previous, changes)})));
    after(json!({})).is("pass").counts("chain", 1, 0);
    after(json!({"next_commitment": LIQD_COMMITMENT})).fails("chain", "link-broken");
    after(json!({"server_seed": SEED})).fails("commitment", "commitment-wrong");
    after(json!({"server_seed": "not hex"})).fails("commitment", "commitment-wrong");
}

#[test]
fn a_chain_cannot_lead_back_to_a_used_seed() {
    let epochs = chain(2, false);
    let leads_back =
        |epoch: &Value| with(epoch, json!({"next_commitment": epochs[0]["commitment"]}));
    check("epoch", &leads_back(&epochs[0])).is("flag").finds("chain", "link-to-used-seed");
    check("epoch", &json!([epochs[0], leads_back(&epochs[1])]))
        .is("flag")
        .finds("chain", "link-to-used-seed");
}

#[test]
fn a_broken_link_never_passes_as_the_end_of_the_chain() {
    let epochs = chain(3, false);
    let silent = |at: usize| with(&epochs[at], json!({"next_commitment": null}));
    let files = |one: &Value, other: &Value| {
        Folder::new().put("a.json", one).put("b.json", other).check("epoch .")
    };
    files(&epochs[0], &silent(1)).is("pass").counts("chain", 1, 0);
    files(&epochs[0], &silent(2)).is("incomplete").finds("chain", "chain-not-joined");
    files(&silent(0), &silent(2)).is("pass").has("chain", "skipped");
    check("epoch", &json!([epochs[0], with(&silent(2), json!({"part": 1}))])).is("incomplete");
    let fork = with(&epochs[2], json!({"next_commitment": epochs[1]["commitment"]}));
    files(&json!([epochs[0], epochs[1]]), &fork).is("flag").finds("chain", "link-to-used-seed");
    let fork = with(&deal("duel", 9, ""), json!({"next_commitment": epochs[1]["commitment"]}));
    files(&json!([epochs[0], epochs[1]]), &fork).is("incomplete");
}

#[test]
fn only_epochs_that_stood_together_are_neighbours() {
    let (epochs, folder) = (chain(3, false), Folder::new());
    folder
        .put("middle.json", with(&epochs[1], json!({"rounds": []})))
        .put("all.json", json!(epochs));
    for files in ["middle.json all.json", "all.json middle.json"] {
        folder.check(&format!("epoch {files}")).is("pass").counts("chain", 2, 0);
        folder.run(&format!("convert {files} -o one.json"));
        folder.check("epoch one.json").is("pass");
    }
    let linked = |seed, flags, next| {
        with(
            &deal("stake", seed, flags),
            json!({"next_commitment": deal("stake", next, "")["commitment"]}),
        )
    };
    check("epoch", &json!([linked(1, "", 2), linked(3, "--game baccarat", 4)])).is("incomplete");
    folder
        .put("one.json", json!([linked(1, "", 2), linked(3, "", 4)]))
        .put("two.json", linked(2, "--game baccarat", 3));
    folder.check("epoch one.json two.json").is("pass").counts("chain", 2, 0);
    let dice = with(&linked(2, "", 3), json!({"rounds": [], "other_nonces": [1]}));
    check("epoch", &json!([linked(1, "", 2), dice, linked(3, "", 4)]))
        .is("pass")
        .counts("chain", 2, 0);
}

#[test]
fn a_seed_that_comes_again_is_flagged_however_it_is_filed_or_spelt() {
    let epochs = chain(2, false);
    let back = with(&epochs[1], json!({"next_commitment": epochs[0]["commitment"]}));
    Folder::new().put("a.json", &epochs[0]).put("b.json", back).check("epoch .").is("flag");
    let own = json!({"previous": {"server_seed": epochs[0]["server_seed"]}});
    check("epoch", &with(&epochs[0], own)).is("flag").finds("chain", "retired-seed-reused");
    let spelt = |seed: &str, client| {
        run(&format!("deal --profile liqd --server-seed {seed} --client-seed {client}")).json()
    };
    check("epoch", &json!([spelt(LIQD_SEED, "one"), spelt(&LIQD_SEED.to_uppercase(), "two")]))
        .is("flag")
        .finds("seed-pair", "server-seed-reused");
}

#[test]
fn a_break_between_neighbours_fails_wherever_else_they_are_named() {
    let (epochs, folder) = (chain(4, false), Folder::new());
    let leads_to = |at: usize, next: &Value| with(&epochs[at], json!({"next_commitment": next}));
    folder.put(
        "a.json",
        json!([with(&epochs[1], json!({"rounds": []})), leads_to(2, &epochs[0]["commitment"])]),
    );
    let (first, second) = (leads_to(0, &json!(SEED)), &epochs[1]);
    // With no numbers, the links give one chain that lists b.json newest first.
    folder.put("b.json", json!([first, second])).check("epoch a.json b.json").is("pass");
    let numbered = |epoch: &Value, number: u64| with(epoch, json!({"epoch": number}));
    folder.put("b.json", json!([numbered(&first, 0), numbered(second, 1)]));

    for files in ["a.json b.json", "b.json a.json"] {
        folder.check(&format!("epoch {files}")).fails("chain", "link-broken");
        check("epoch", &folder.run(&format!("convert {files}")).json())
            .fails("chain", "link-broken");
    }
    let silent = |at: usize| leads_to(at, &Value::Null);
    folder
        .put("a.json", json!([epochs[0], silent(1)]))
        .put("b.json", json!([epochs[2], silent(3)]));
    folder.check("epoch a.json b.json").is("incomplete").finds("chain", "chain-not-joined");
}

#[test]
fn both_games_of_a_seed_are_one_link() {
    let commitment = |seed| deal("stake", seed, "")["commitment"].clone();
    let epoch = |seed, flags, number: u64, next: Option<u64>| {
        with(
            &deal("stake", seed, flags),
            json!({"epoch": number, "next_commitment": next.map(commitment), "first_nonce": null}),
        )
    };
    let (blackjack, baccarat) =
        (epoch(1, "", 1, Some(2)), |next| epoch(1, "--game baccarat --nonce 2", 1, next));
    check("epoch", &json!([blackjack, baccarat(None), epoch(2, "", 2, None)]))
        .is("pass")
        .counts("chain", 1, 0);
    check("epoch --allow-gaps", &json!([blackjack, baccarat(Some(2)), epoch(3, "", 2, None)]))
        .fails("chain", "link-broken");
    check("epoch", &json!([blackjack, baccarat(Some(3))])).fails("chain", "link-forked");
    check("epoch", &json!([epoch(1, "", 1, Some(2)), epoch(2, "--game baccarat", 2, Some(1))]))
        .is("flag");
    check("epoch", &json!([epoch(1, "", 1, None), epoch(2, "--game baccarat", 3, None)]))
        .is("incomplete");
    let after_two = with(
        &blackjack,
        json!({"previous": {"commitment": commitment(2), "next_commitment": commitment(1)}}),
    );
    check("epoch", &json!([after_two, epoch(2, "", 2, None)]))
        .is("flag")
        .finds("chain", "link-to-used-seed");
}

#[test]
fn however_a_chain_is_spread_over_files_it_passes_only_if_it_is_whole() {
    let (honest, folder) = (chain(4, false), Folder::new());
    for (spread, broken) in
        (0..16).flat_map(|spread| [None, Some(0), Some(1), Some(2)].map(|broken| (spread, broken)))
    {
        let mut epochs = honest.clone();
        if let Some(at) = broken {
            epochs[at]["next_commitment"] = json!(SEED);
        }
        for (name, bit) in [("a.json", 0), ("b.json", 1)] {
            folder.put(
                name,
                (0..4)
                    .filter(|at| spread >> at & 1 == bit)
                    .map(|at| epochs[at].clone())
                    .collect::<Value>(),
            );
        }
        let verdict = folder.check("epoch a.json b.json").0["verdict"].clone();
        assert_eq!(verdict == "pass", broken.is_none(), "{spread:04b} {broken:?}");
        assert_eq!(
            check("epoch", &folder.run("convert a.json b.json").json()).0["verdict"],
            verdict
        );
    }
}

#[test]
fn numbers_order_the_epochs_of_one_capture_only() {
    let (epochs, folder) = (chain(2, false), Folder::new());
    let numbered = |at: usize, epoch: u64, capture| {
        with(&epochs[at], json!({"epoch": epoch, "announced": {"capture": capture}}))
    };
    folder.put("a.json", numbered(0, 5, "May"));
    folder.put("b.json", numbered(1, 0, "June")).check("epoch .").is("pass").counts("chain", 1, 0);
    folder
        .put("b.json", numbered(1, 0, "May"))
        .check("epoch .")
        .is("flag")
        .finds("chain", "link-to-used-seed");
}
