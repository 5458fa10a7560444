//! The vectors that `--emit` writes catch a table with any one rule or price changed.

use crate::support::*;
use bjverify::profile::{Key, Profile, Scope};
use serde_json::{Value, json};
use std::collections::BTreeSet;

/// The changes that no vector notices.
fn unnoticed(profile: &str, game: &str, flags: &str) -> Vec<String> {
    let emitted = run(&format!("vectors --emit --profile {profile} --game {game} {flags}"));
    assert!(!emitted.err.contains("no round"), "{}", emitted.err);
    let vectors = emitted.json();
    check("vectors", &vectors).is("pass");
    let ids: BTreeSet<&str> =
        vectors.as_array().unwrap().iter().map(|it| it["id"].as_str().unwrap()).collect();
    assert_eq!(ids.len(), vectors.as_array().unwrap().len());

    let mut settings =
        Profile::built_in(profile).unwrap().settings(game.parse().ok()).unwrap().clone();
    for (key, value) in flags.split(' ').filter_map(|word| word.split_once('=')) {
        settings.set(key.parse().unwrap(), value, bjverify::profile::Origin::Given).unwrap();
    }
    let rules = Key::FIXED
        .iter()
        .copied()
        .filter(|&key| settings.applies(key) && key.scope() != Scope::Protocol);
    let prices = settings.pays.prices.keys().map(|&(bet, category)| Key::Price(bet, category));
    let mut unnoticed = Vec::new();
    for key in rules.chain(prices).filter(|&key| key != Key::Decks) {
        let others = if matches!(key, Key::Price(..)) {
            vec!["77".into()]
        } else {
            key.real_values(&settings)
        };
        let is_other = |value: &&String| settings.get(key).unwrap() != **value;
        for value in others.iter().filter(is_other).take(3) {
            if feed(&format!("vectors - --rule {key}={value}"), &emitted.out).code == 0 {
                unnoticed.push(format!("{key}={value}"));
            }
        }
    }
    unnoticed
}

#[test]
fn a_change_of_any_rule_or_price_is_noticed() {
    // These only allow more than the vectors do, or round more finely than their stakes of cents.
    let lenient =
        ["insurance_stake=up_to_half", "rounding=down:0.00000001", "rounding=down:0.000001"];
    // Two hands leave no room to split aces again, and no vector demands a move that is only assumed.
    assert_eq!(
        unnoticed("duel", "blackjack", ""),
        [&["even_money=false", "resplit_aces=true"], &lenient[..]].concat()
    );
    let others = "--rule even_money=true --rule max_hands=4 --rule resplit_aces=true --rule surrender=early --rule charlie=5 \
                  --rule double=9-11 --rule dealer_hits_soft_17=true --rule rounding=nearest:0.01";
    assert_eq!(unnoticed("duel", "blackjack", others), lenient[..1]);
    assert_eq!(unnoticed("stake", "baccarat", ""), lenient[1..]);
}

#[test]
fn every_cell_of_the_tableau_is_reached() {
    let vectors = run("vectors --emit --profile stake --game baccarat").json();
    let points = |card: &Value| match rank(card).as_str() {
        "A" => 1,
        rank => rank.parse().unwrap_or(10) % 10,
    };
    let mut cells = BTreeSet::new();
    for vector in vectors.as_array().unwrap().iter().filter(|it| it["banker"].is_array()) {
        let [player, banker] = ["player", "banker"]
            .map(|side| (points(&vector[side][0]) + points(&vector[side][1])) % 10);
        if player < 8 && banker < 8 {
            cells.insert((banker, vector["player"].get(2).map(points)));
        }
    }
    assert_eq!(cells.len(), 8 * 11);
}

#[test]
#[ignore = "searches a million shoes; .ci/run includes it"]
fn every_built_in_table_reaches_all_its_occasions() {
    // That shuffle nearly always deals a king first.
    for profile in Profile::all().filter(|profile| profile.name != "float-literal") {
        for game in profile.games.iter().map(|settings| settings.game) {
            let emitted = run(&format!("vectors --emit --profile {} --game {game}", profile.name));
            assert!(!emitted.err.contains("no round"), "{} {game}: {}", profile.name, emitted.err);
            check("vectors", &emitted.json()).is("pass");
        }
    }
}

#[test]
fn a_dealer_that_echoes_the_seeds_and_deals_nothing_does_not_pass() {
    let first = &run("vectors --emit --profile stake").json()[0];
    check("vectors", &json!([with(first, json!({"cards": []}))])).is("incomplete");
}

#[test]
fn no_vector_demands_what_the_profile_does_not_offer() {
    let emitted = |flags: &str| run(&format!("vectors --emit --profile kanicasino {flags}")).out;
    let plain = emitted("");
    for absent in ["even_money", "\"surrender\"", "perfect_pairs", "21+3"] {
        assert!(!plain.contains(absent), "{absent}");
    }
    assert!(emitted("--rule even_money=true").contains("\"even_money\"]"));
}

#[test]
fn a_dealer_with_no_hole_card_who_should_draw_after_a_bust_is_noticed() {
    let unnoticed = unnoticed("kanicasino", "blackjack", "--rule deal=no_hole --rule peek=false");
    assert!(unnoticed.iter().all(|it| !it.starts_with("dealer_draws_when")), "{unnoticed:?}");
}

#[test]
fn every_setting_that_moves_a_card_is_noticed_at_other_tables() {
    let tables = [
        ("v1", "blackjack", "--rule cut_boundary=at --rule max_hands=4 --rule resplit_aces=true"),
        (
            "liqd",
            "blackjack",
            "--rule max_hands=3 --rule charlie=6  --rule hit_split_aces=true --rule split_21_plays=true",
        ),
        ("kanicasino", "blackjack", "--rule max_hands=3 --rule peek=false"),
        ("v1", "baccarat", "--rule cut_boundary=past"),
    ];
    // These move money or allow more, or do nothing at a table without the rule that they refine.
    let moves_no_card = [
        "even_money=",
        "insurance_stake=",
        "rounding=",
        "max_win=",
        "cut_boundary=either",
        "shared_table=",
    ];
    for (profile, game, flags) in tables {
        let mut unnoticed = unnoticed(profile, game, flags);
        unnoticed.retain(|change| moves_no_card.iter().all(|start| !change.starts_with(start)));
        assert_eq!(unnoticed, Vec::<String>::new(), "{profile} {game}");
    }
}
