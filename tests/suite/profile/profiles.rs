//! Profiles as files.

use crate::support::*;

#[test]
fn each_built_in_profile_gives_its_source_and_reads_back_as_a_file() {
    let folder = Folder::new();
    for profile in run("profiles --json").json()["profiles"].as_array().unwrap() {
        let name = profile["name"].as_str().unwrap();
        assert!(
            ["source", "evidence"].iter().all(|field| profile[field].as_str().unwrap().len() > 20)
        );
        folder.put("copy.toml", run(&format!("profiles {name} --toml")).out);
        assert_eq!(
            folder.run("profiles copy.toml --json").json(),
            run(&format!("profiles {name} --json")).json()
        );
    }
}

#[test]
fn a_file_can_start_from_a_built_in_profile() {
    let folder = Folder::new();
    folder.put("mine.toml", "extends = 'liqd'\n[blackjack]\ndecks = 4\nblackjack_pays = '6:5'\nassumed = ['peek']\n[blackjack.pays]\nperfect_pairs.mixed = 6.000000000000000000001\n[baccarat]");
    let shown = folder.run("profiles mine.toml --json").json();
    let stated = &shown["blackjack"]["stated"];
    assert_eq!(
        [
            &stated["split_plays_first"],
            &stated["pays.perfect_pairs.mixed"],
            &shown["baccarat"]["stated"]["counter"]
        ],
        ["second", "6.000000000000000000001", "position"]
    );
    assert_eq!(shown["blackjack"]["assumed"], serde_json::json!({"peek": true}));
    folder.put(
        "epoch.json",
        folder
            .run(&format!(
                "deal --profile mine.toml --server-seed {LIQD_SEED} --client-seed me --shoes 50"
            ))
            .out,
    );
    folder.check("epoch epoch.json --profile mine.toml").is("pass");
    // A record can only name a built-in profile, and never a file.
    folder.run("epoch epoch.json").is_refused("use --profile");
    folder
        .put("path.json", with(&example_round(), serde_json::json!({"profile": "mine.toml"})))
        .run("round path.json")
        .is_refused("no built-in casino");
}

#[test]
fn a_wrong_file_gets_the_key_and_the_line() {
    for (text, cause) in [
        (
            "extends = 'v1'\n[scheme]\nredcue = 'scale'",
            "line 3, scheme.redcue: unknown key \"redcue\"; did you mean \"reduce\"?",
        ),
        (
            "extends = 'v1'\n\n[blackjack]\ndecks = 9",
            "line 4, blackjack.decks: \"9\" is not a valid number of decks",
        ),
        ("extends = 'v1'\ndecks = 2", "line 2, decks: this key belongs under"),
        ("extends = 'v2'", "line 1, extends: no built-in casino"),
        (
            "extends = 'v1'\n[baccarat]\npeek = true",
            "line 3, baccarat.peek: baccarat has no such setting",
        ),
        (
            "extends = 'stake'\n[blackjack.pays]\nperfect_pairs.mixed = 7",
            "line 3, blackjack.pays.perfect_pairs.mixed: perfect_pairs needs a price for each",
        ),
        (
            "extends = 'v1'\n[scheme]\nmessage = '{client}:{nonce}'",
            "line 3, scheme.message: the message needs a {counter}",
        ),
        (
            "extends = 'v1'\n[scheme]\nassumed = ['pek']",
            "line 3, scheme.assumed: \"pek\" is not a setting",
        ),
        ("extends = 'v1'\n[scheme\n", "line 2:"),
        ("[scheme]\nkey = 'hex'", "scheme.arrange is missing"),
    ] {
        Folder::new()
            .put("wrong.toml", text)
            .run("profiles wrong.toml")
            .is_refused(&format!("wrong.toml: {cause}"));
    }
}

#[test]
fn a_shuffle_that_is_not_uniform_is_flagged_and_a_tiny_bias_only_reported() {
    for (profile, effect) in
        [("float-literal", "K♣ is the first card of 99.76%"), ("bcgame", "6.49%")]
    {
        let ran = feed("epoch - --json", deal(profile, 1, "--shoes 3").to_string());
        assert!(ran.err.contains("favours some cards"));
        Result::of(ran)
            .is("flag")
            .has("cards", "pass")
            .finds("shuffle", "shuffle-unfair")
            .mentions(effect)
            .says("epochs", "flag");
    }
    check("epoch", &with(&deal("bcgame", 1, ""), serde_json::json!({"client_seed": "other"})))
        .is("fail")
        .has("shuffle", "skipped");
    check("epoch", &deal("stake", 1, "")).is("pass").has("shuffle", "pass");
    // 48 of the 52 cards get one word more than the other four, which are short by 48 parts in 2³².
    let bias = |profile: &str| {
        run(&format!("profiles {profile} --json")).json()["blackjack"]["draw_bias"]["exact"].clone()
    };
    assert_eq!([bias("stake"), bias("liqd")], ["3/268435456", "0"]);
}
