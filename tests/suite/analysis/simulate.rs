//! Simulation and its statistics.

use crate::support::*;
use bjverify::analysis::ShoeTests;
use bjverify::core::Card;
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use serde_json::Value;

pub const AUDIT_SEEDS: &str =
    "--server-seed c3b8b8d6b50b6796b56cd6a7f4484f35 --client-seed df0a6fb592b2813da9d8c1cad1c98dfe";

#[test]
fn the_first_ten_thousand_nonces_meet_the_audits_checkpoints() {
    let result = run(&format!(
        "simulate --profile liqd {AUDIT_SEEDS} --rounds 10000 --rule split_deal=in_turn --json"
    ))
    .json();
    let counts = [773, 769, 793, 787, 817, 734, 768, 778, 764, 772, 713, 786, 746];
    let chi_square: f64 =
        counts.iter().map(|&count| (f64::from(count) - 1e4 / 13.0).powi(2) / (1e4 / 13.0)).sum();
    assert_eq!(result["net"], -89.5);
    assert!((result["first_card"]["chi_square"].as_f64().unwrap() - chi_square).abs() < 1e-9);
}

#[test]
fn serial_correlation_and_runs_follow_their_definitions() {
    let mut tests = [ShoeTests::default(), ShoeTests::default()];
    for (at, rank) in [10, 1, 8, 9, 1, 7].into_iter().enumerate() {
        tests[usize::from(at >= 2)].observe(&[Card::of_value(rank)]);
    }
    let [mut whole, later] = tests;
    whole.merge(&later);
    // The mean is 6, so the deviations are 4 −5 2 3 −5 1. There are four runs, of three high cards
    // and three low.
    assert!((whole.serial().0 - (-20.0 - 10.0 + 6.0 - 15.0 - 5.0) / 80.0).abs() < 1e-12);
    assert_eq!(whole.runs(), (0.0, 1.0));
}

#[test]
fn the_table_of_card_against_place_catches_a_shuffle_that_swaps_across_the_whole_deck() {
    let p = |is_naive: bool| {
        let (mut chance, mut tests) = (Xoshiro256PlusPlus::seed_from_u64(1), ShoeTests::default());
        for _ in 0..20_000 {
            let mut deck: Vec<Card> = Card::all().collect();
            for at in 0..52 {
                deck.swap(at, chance.next_u32() as usize % if is_naive { 52 } else { at + 1 });
            }
            tests.observe(&deck);
        }
        tests.card_by_place().p
    };
    assert!(p(true) < 1e-9 && p(false) > 0.001);
    let literal = run("simulate --profile float-literal --rounds 1000 --json");
    assert!(literal.code == 4 && literal.json()["card_by_place"]["p"].as_f64().unwrap() < 1e-9);
}

#[test]
fn every_table_returns_its_exact_figure_on_any_number_of_threads() {
    for flags in [
        "--rounds 200000",
        "--game baccarat",
        "--profile stake --strategy optimal",
        "--profile duel --bet 21+3",
        "--profile housebets --bet tie",
        "--profile float --decks 1",
        "--fair --rounds 200000",
        "--fair --profile stake",
        "--decks 1",
    ] {
        let rounds = if flags.contains("rounds") { "" } else { "--rounds 30000" };
        let [one, three] = [1, 3]
            .map(|threads| run(&format!("simulate {flags} {rounds} --threads {threads} --json")));
        let number = |field: &str| one.json()[field].as_f64().unwrap();
        assert_eq!(one.out, three.out);
        assert!(
            [30_000.0, 200_000.0].contains(&number("rounds"))
                && (number("rtp") - number("exact_rtp")).abs() < 4.0 * number("standard_error"),
            "{flags}: {one:?}"
        );
    }
    assert_eq!(run("simulate --rounds 5").code, 3);
}

#[test]
fn simulate_plays_the_rounds_that_deal_does() {
    for (profile, shoes) in
        [("v1", 9), ("duel", 2000), ("stake", 2000), ("winna", 2000), ("float", 2000)]
    {
        let mut dealt = deal(profile, 1, &format!("--shoes {shoes}"));
        let units = |round: &Value| {
            round["hands"]
                .as_array()
                .unwrap()
                .iter()
                .map(|hand| if hand["doubled"] == true { 2.0 } else { 1.0 })
                .sum::<f64>()
        };
        let net: f64 = rounds(&mut dealt)
            .iter()
            .map(|round| round["payout"].as_str().unwrap().parse::<f64>().unwrap() - units(round))
            .sum();
        let first = rounds(&mut dealt)[0]["nonce"].clone();
        let result = run(&format!(
            "simulate --profile {profile} --server-seed {} --client-seed player1z --nonce {first} --rounds {} --json",
            seed_for(profile, 1),
            rounds(&mut dealt).len()
        ))
        .json();
        assert_eq!([&result["net"], &result["shoes"]], [net, f64::from(shoes)]);
    }
}
