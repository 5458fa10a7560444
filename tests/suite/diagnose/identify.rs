//! `identify` on whole histories.

use crate::support::*;
use serde_json::json;

/// Deals twenty rounds by this scheme, and holds what is found to two hundred.
#[track_caller]
fn finds(scheme: &str) -> String {
    let folder = Folder::new();
    folder.put("true.toml", format!("[scheme]\ndeck = 'by rank from A HSDC'\n{scheme}"));
    let deal = |shoes| {
        let flags = format!(
            "deal --profile true.toml --server-seed secret --client-seed me --shoes {shoes}"
        );
        with(&folder.run(&flags).json(), json!({"profile": null, "decks": null}))
    };
    folder.put("few.json", deal(20)).put("many.json", deal(200));
    let found = folder.run("identify few.json -o found.toml");
    assert_eq!(found.code, 0, "{found:?}");
    folder.check("epoch many.json --profile found.toml").is("pass");
    found.out
}

#[test]
fn both_ends_of_the_shoe_are_searched() {
    assert!(
        finds("arrange = 'backward'\ndecks = 2\ndeal_from = 'end'").contains("deal_from = \"end\"")
    );
    assert!(
        finds("arrange = 'backward'\ndecks = 4\ndealer_from = 'end'")
            .contains("dealer_from = \"end\"")
    );
}

#[test]
fn widths_counters_plain_hashes_and_the_commitments_hash_are_searched() {
    let found = finds(
        "arrange = 'backward'\ndecks = 3\nhmac_key = 'none'\nmessage = '{client}:{server}:{nonce}:{counter}'\ncounter = 'draw'\n\
         first_counter = 1\nword_bits = 64\nreduce = 'remainder'\ncommitment = { hash = 'sha512', text = '{server}' }",
    );
    assert!(found.contains("word_bits = 64") && found.contains("hash = \"sha512\""), "{found}");
}

#[test]
fn the_play_shows_the_rules_and_prices_and_the_rest_is_assumed() {
    let folder = Folder::new();
    let rules = [
        "dealer_hits_soft_17=true",
        "blackjack_pays=6:5",
        "pays.perfect_pairs.mixed=6",
        "split_deal=in_turn",
        "double_after_split=true",
    ];
    let flags = format!("--shoes 1500 --bet perfect_pairs --rule {}", rules.join(" --rule "));
    let bare = |seed| {
        with(&deal("liqd", seed, &flags), json!({"profile": null, "rules": null, "paytable": null}))
    };
    folder.put("history.json", bare(1)).put("other.json", bare(2));
    let found = folder.run("identify history.json -o found.toml").out;
    let line = |start: &str| {
        found
            .lines()
            .find(|line| line.starts_with(start))
            .unwrap_or_else(|| panic!("{start}: {found}"))
    };
    for seen in [
        "dealer_hits_soft_17 = true",
        "blackjack_pays = \"6:5\"",
        "split_deal = \"in_turn\"",
        "double_after_split = true",
    ] {
        assert!(line(seen).contains("# seen"), "{found}");
    }
    // Basic strategy never insures, and no hand was long enough to show a Charlie.
    assert!(
        line("insurance_stake").contains("# assumed") && line("charlie").contains("# assumed"),
        "{found}"
    );
    assert!(!found.contains("21+3"), "{found}");
    folder.check("epoch other.json --profile found.toml").is("pass");
}

/// A history that names no profile, in which one blackjack pays 0.3 too little.
fn with_one_short_blackjack(profile: &str, flags: &str) -> serde_json::Value {
    let mut record = with(&deal(profile, 1, flags), json!({"profile": null}));
    let won = rounds(&mut record).iter_mut().find(|round| round["payout"] == "2.5").unwrap();
    (won["payout"], won["hands"][0]["payout"]) = (json!("2.2"), json!("2.2"));
    record
}

#[test]
fn one_short_payout_does_not_become_a_price() {
    let folder = Folder::new();
    folder
        .put("history.json", with_one_short_blackjack("stake", "--shoes 300"))
        .run("identify history.json -o found.toml");
    folder.check("epoch history.json --profile found.toml").owes("0.3");
}

#[test]
fn one_wrong_round_does_not_hide_the_scheme() {
    let mut record = deal("stake", 1, "--shoes 20");
    record["rounds"][3]["hands"] = json!("2C 2D 2H 2S 3C 3D 3H");
    let found = feed("identify - --json", record.to_string()).json();
    assert_eq!(found["matches"][0]["profile"], "stake");
    assert!(found["summary"].as_str().unwrap().contains("but not 1 more"), "{found}");
}

#[test]
fn the_first_nonce_is_found_even_if_its_round_was_split() {
    let folder = Folder::new();
    let has_split_first = |record: &serde_json::Value| record["rounds"][0]["hands"][1].is_object();
    let record = (1..).map(|seed| deal("liqd", seed, "--shoes 20")).find(has_split_first).unwrap();
    folder.put("history.json", with(&record, json!({"profile": null})));
    folder.run("identify history.json -o found.toml");
    assert!(!folder.text("found.toml").contains("first_nonce = 1"));
    folder.check("epoch history.json --profile found.toml").is("pass");
}

#[test]
fn a_wrong_guess_adds_no_failure_to_a_real_fault() {
    let folder = Folder::new();
    folder.put("history.json", with_one_short_blackjack("liqd", "--shoes 600"));
    for (key, wrong) in [("first_nonce", "1"), ("dealer_hits_soft_17", "true"), ("deal", "'pairs'")]
    {
        let failures = |assumed: &str| {
            folder.put(
                "mine.toml",
                format!("extends = 'liqd'\n[blackjack]\n{key} = {wrong}\n{assumed}"),
            );
            folder.check("epoch history.json --profile mine.toml")
        };
        let guessed = failures(&format!("assumed = ['{key}']"));
        assert_eq!(
            guessed.owes("0.3").says("summary", "instead of the assumed").0["findings_total"],
            1
        );
        let stated = failures("").0;
        assert!(stated["findings"].as_array().unwrap().iter().any(|it| it["check"] != "payout"));
    }
}
