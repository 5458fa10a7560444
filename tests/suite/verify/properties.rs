//! What `deal` writes verifies, and no single change to it does.

use crate::support::*;
use crate::verify::partial_records::{Dice, chart_that_splits_every_pair};
use bjverify::core::Arrange;
use bjverify::game::Game;
use bjverify::profile::{Key, Profile, Scope, Settings};
use serde_json::{Value, json};

/// A random choice, which can be made in a list of any length.
#[derive(Clone, Copy)]
struct Pick(usize);

impl Pick {
    fn new(dice: &mut Dice) -> Self {
        Self(dice.below(1 << 30))
    }

    fn index(self, length: usize) -> usize {
        self.0 % length
    }

    fn get<T>(self, items: &[T]) -> &T {
        &items[self.index(items.len())]
    }
}

/// The JSON pointer of every value under one of these keys.
fn pointers(value: &Value, at: &str, keys: &[&str], found: &mut Vec<String>) {
    match value {
        Value::Object(fields) => fields
            .iter()
            .for_each(|(key, value)| pointers(value, &format!("{at}/{key}"), keys, found)),
        Value::Array(items) => items
            .iter()
            .enumerate()
            .for_each(|(index, value)| pointers(value, &format!("{at}/{index}"), keys, found)),
        _ => found.extend(
            at.rsplit('/')
                .find(|part| part.parse::<usize>().is_err())
                .filter(|key| keys.contains(key))
                .map(|_| at.into()),
        ),
    }
}

fn changed(honest: &Value, keys: &[&str], pick: Pick, change: impl Fn(&Value) -> Value) -> Value {
    let (mut found, mut forged) = (Vec::new(), honest.clone());
    pointers(honest, "", keys, &mut found);
    let place = forged.pointer_mut(pick.get::<String>(&found)).unwrap();
    *place = change(place);
    forged
}

fn forgeries(honest: &Value, pick: Pick, other: Pick) -> Vec<(&'static str, Value)> {
    let text = |value: &Value| value.as_str().unwrap().to_string();
    let other_card = |card: &Value| {
        let others: Vec<String> = bjverify::core::Card::all()
            .map(|card| card.to_string())
            .filter(|other| other != card)
            .collect();
        json!(other.get(&others))
    };
    let other_digit = |seed: &Value| {
        let (mut seed, at) = (text(seed), other.index(text(seed).len()));
        seed.replace_range(at..=at, if &seed[at..=at] == "0" { "1" } else { "0" });
        json!(seed)
    };
    let (mut repeated, mut dropped) = (honest.clone(), honest.clone());
    let list = honest["rounds"].as_array().unwrap();
    rounds(&mut repeated).insert(other.index(list.len() + 1), pick.get(list).clone());
    // Nothing shows that a history's last round ever existed, nor that of a shoe that ends at the
    // cut card's earlier reading.
    let may_go = |&at: &usize| {
        list[at].get("position").is_none() || list[at]["nonce"] == list[at + 1]["nonce"]
    };
    rounds(&mut dropped).remove(*pick.get(&(0..list.len() - 1).filter(may_go).collect::<Vec<_>>()));
    vec![
        ("card", changed(honest, &["cards", "dealer", "player", "banker"], pick, other_card)),
        (
            "payout",
            changed(honest, &["payout"], pick, |paid| {
                json!(if text(paid).contains('.') { text(paid) + "1" } else { text(paid) + ".01" })
            }),
        ),
        (
            "nonce",
            changed(honest, &["nonce"], pick, |nonce| {
                json!(nonce.as_u64().unwrap() ^ (1 + other.index(7) as u64))
            }),
        ),
        ("seed", changed(honest, &["server_seed", "client_seed", "commitment"], pick, other_digit)),
        ("repeat", repeated),
        ("drop", dropped),
    ]
}

#[test]
fn for_every_profile_and_game_dealt_rounds_verify_and_forged_ones_do_not() {
    let mut dice = Dice::seeded(21);
    for (profile, settings) in Profile::all().flat_map(|profile| {
        profile.games.clone().into_iter().map(move |settings| (profile.clone(), settings))
    }) {
        let bets: String = settings
            .pays
            .bets()
            .filter(|bet| bet.word() != "insurance")
            .map(|bet| format!(" --bet {bet}"))
            .collect();
        // A scheme with no nonce deals one round, and `schemes` tests it.
        if !settings.scheme.has_nonce() {
            continue;
        }
        let shoes = if settings.cut_place().is_some() { 2 } else { 12 };
        let honest_verdict = match settings.scheme.arrange {
            Arrange::ForwardLiteral | Arrange::RotationSort => "flag",
            _ => "pass",
        };
        for _ in 0..6 {
            let (seed, decks) = (dice.below(1 << 30) as u64, 2 + dice.below(7));
            let (pick, other) = (Pick::new(&mut dice), Pick::new(&mut dice));
            let decks = if settings.scheme.decks.count().is_some() {
                format!("--decks {decks}")
            } else {
                String::new()
            };
            let honest = deal(
                &profile.name,
                seed,
                &format!("--game {} --shoes {shoes} --stake 25 {decks}{bets}", settings.game),
            );
            check(&format!("epoch {decks}"), &honest).is(honest_verdict);
            for (what, forged) in forgeries(&honest, pick, other) {
                let code = feed(&format!("epoch - --quiet {decks}"), forged.to_string()).code;
                // A missing round proves nothing, nor does a commitment of an unknown form.
                let may_be_innocent = what == "drop"
                    || (forged["commitment"] != honest["commitment"]
                        && settings.is_marked_assumed(Key::Commitment));
                assert!(
                    code == 1 || (code == 3 && may_be_innocent),
                    "{} {}: a changed {what} gives exit {code}",
                    profile.name,
                    settings.game
                );
            }
        }
    }
}

#[test]
fn under_any_rules_dealt_rounds_verify_with_their_actions_or_without() {
    let folder = Folder::new();
    folder.put("splits.txt", chart_that_splits_every_pair());
    let others = [Key::Deal, Key::BlackjackPays, Key::Rounding];
    let keys: Vec<_> = Key::FIXED
        .iter()
        .filter(|key| key.scope() == Scope::Play || others.contains(key))
        .collect();
    for seed in 0..24 {
        let mut dice = Dice::seeded(seed);
        let rules: String = keys
            .iter()
            .map(|&key| {
                let values = if *key == Key::Ties {
                    vec!["push".into(), "lose".into()]
                } else {
                    key.real_values(Settings::standard(Game::Blackjack))
                };
                format!(" --rule {key}={}", values[dice.below(values.len())])
            })
            .collect();
        // A record cannot vouch for a lost tie by itself.
        let ties = if rules.contains("ties=lose") { "--rule ties=lose" } else { "" };
        let mut honest = folder
            .run(&format!(
                "deal --server-seed {} --client-seed me --shoes 6 --stake 3 --strategy splits.txt{rules}",
                seed_for("v1", seed)
            ))
            .json();
        check(&format!("epoch {ties}"), &honest).is("pass");
        for round in rounds(&mut honest) {
            *round = with(round, json!({"actions": null, "position": null}));
        }
        check(&format!("epoch {ties}"), &honest).is("pass");
        let excerpt = with(
            &honest,
            json!({"rounds": rounds(&mut honest.clone()).iter().step_by(2).collect::<Vec<_>>()}),
        );
        check(&format!("epoch --allow-gaps {ties}"), &excerpt).is("pass");
    }
}

#[test]
fn every_count_of_decks_is_a_permutation() {
    for (profile, decks) in ["v1", "liqd", "float", "float-literal"]
        .into_iter()
        .flat_map(|profile| (1..=8).map(move |decks| (profile, decks)))
    {
        let shoe = run(&format!(
            "shoe --profile {profile} --decks {decks} --server-seed {} --client-seed me --json",
            seed_for(profile, 1)
        ))
        .json();
        let cards = shoe["cards"].as_array().unwrap();
        assert!(
            cards.len() == 52 * decks
                && cards
                    .iter()
                    .all(|card| cards.iter().filter(|&other| other == card).count() == decks)
        );
    }
}
