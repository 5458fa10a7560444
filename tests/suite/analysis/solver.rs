//! Exact returns, against published figures and against dealing every card of a tiny shoe.

use crate::game::engine::rules;
use crate::support::*;
use bjverify::analysis::{Strategy, ValueCounts, solve};
use bjverify::core::{Card, Rank, Suit};
use bjverify::game::*;

/// The mean net result and amount wagered of every way to go on from the cards `dealt`, by the real
/// rules engine.
fn brute_force(
    left: &mut [u16; 13],
    dealt: &mut Vec<Card>,
    rules: &Rules,
    chart: &Chart,
) -> (f64, f64) {
    let mut round = BlackjackRound::EMPTY;
    if round.play(rules, &mut Run::of(dealt), |round| chart.choose(round, rules)).is_ok() {
        let pays = Paytable::standard(Game::Blackjack);
        let net = |hand: &Hand| {
            (to_f64(&pays.hand(round.outcome(hand, rules))) - 1.0)
                * if hand.doubled { 2.0 } else { 1.0 }
        };
        return (round.hands().iter().map(net).sum(), round.units().into());
    }
    let (size, mut sums) = (f64::from(left.iter().sum::<u16>()), (0.0, 0.0));
    assert!(size > 0.0, "the shoe ran out");
    for (at, rank) in Rank::all().enumerate() {
        if let count @ 1.. = left[at] {
            left[at] -= 1;
            dealt.push(Card::new(rank, Suit::Clubs));
            let (net, wagered) = brute_force(left, dealt, rules, chart);
            sums = (
                sums.0 + net * f64::from(count) / size,
                sums.1 + wagered * f64::from(count) / size,
            );
            dealt.pop();
            left[at] = count;
        }
    }
    sums
}

fn agree(mut ranks: [u16; 13], changes: &str, strategy: impl Fn(&Rules) -> Strategy) {
    let values = std::array::from_fn(|at| if at < 9 { ranks[at] } else { ranks[9..].iter().sum() });
    let (rules, strategy) = (rules(changes), strategy(&rules(changes)));
    let solution = solve(
        &ValueCounts::holding(values),
        &rules,
        bjverify::analysis::Winnings { natural: 1.5, ordinary: 1.0 },
        &strategy,
    );
    let (net, wagered) =
        brute_force(&mut ranks, &mut Vec::new(), &rules, &solution.chart(&strategy));
    assert!(
        (solution.edge + net).abs() < 1e-12 && (solution.average_wager - wagered).abs() < 1e-12,
        "{changes}: {net}, {wagered} against {solution:?}"
    );
}

#[test]
fn the_solver_agrees_with_the_engine_on_tiny_shoes() {
    let basic = |rules: &Rules| Strategy::Chart(Box::new(Chart::basic(rules)));
    for changes in [
        "max_hands=1",
        "max_hands=2 split_deal=together split_plays_first=second split_21_plays=true dealer_draws_when_all_bust=true",
        "resplit_aces=true",
        "max_hands=3 resplit_aces=true hit_split_aces=true dealer_hits_soft_17=true surrender=late split_deal=together_reversed",
        "peek=false surrender=late double_after_split=false",
        "deal=no_hole double=10-11 max_hands=3",
        "surrender=early ties=lose natural_always_wins=true max_hands=2",
        "surrender=early peek=false split_21_is_natural=true resplit_aces=true",
        "charlie=5 split_21_is_natural=true hit_split_aces=true split_21_plays=true",
        "charlie=5 deal=no_hole split_21_is_natural=true natural_always_wins=true max_hands=2",
    ] {
        agree([4, 0, 0, 0, 0, 0, 0, 5, 0, 10, 0, 0, 0], changes, basic);
        agree([2, 0, 0, 0, 2, 2, 0, 0, 0, 9, 0, 0, 0], changes, basic);
        agree([3, 0, 0, 0, 0, 3, 0, 0, 0, 14, 0, 0, 0], changes, |_| Strategy::Optimal);
    }
}

#[test]
fn long_hands_agree_with_the_engine_too() {
    for changes in ["charlie=5 max_hands=1", "charlie=6 max_hands=1 peek=false"] {
        agree([2, 7, 3, 0, 0, 0, 0, 0, 0, 6, 0, 0, 0], changes, |_| Strategy::Optimal);
        agree([2, 7, 3, 0, 0, 0, 0, 0, 0, 6, 0, 0, 0], changes, |rules| {
            Strategy::Chart(Box::new(Chart::basic(rules)))
        });
    }
}

#[test]
fn tens_that_split_only_by_rank_are_exact_too() {
    let splits_tens = |rules: &Rules| {
        let mut chart = Chart::basic(rules);
        chart.pairs[9] = [Cell { split: true, ..Cell::default() }; 10];
        Strategy::Chart(Box::new(chart))
    };
    agree([0, 0, 0, 0, 0, 0, 0, 0, 2, 3, 3, 3, 3], "split_by=rank max_hands=3", splits_tens);
}

#[test]
fn liqd_has_the_audits_figures() {
    let near = |value: &serde_json::Value, expected: f64, tolerance: f64| {
        assert!(
            (value.as_f64().unwrap() - expected).abs() < tolerance,
            "{value} against {expected}"
        )
    };
    let result = run("rtp --profile liqd --deviation --json").json();
    near(&result["edge"], 0.004876748223247249, 1e-12);
    near(&result["average_wager"], 1.1277411600701008, 1e-12);
    near(&result["edge_per_wagered"], 0.00432435, 1e-8);
    near(&result["deviation"], 1.146686, 2e-4);
    near(
        &run("rtp --profile liqd --decks infinite --strategy optimal --json").json()["edge"],
        0.0057038801,
        1e-10,
    );
    let text = run("rtp --profile liqd --deviation").out;
    assert!(
        [
            "= 9/415",
            "= 4596/124085",
            "per initial bet",
            "per total wagered",
            "basic strategy",
            "approximate",
            "full shoe"
        ]
        .iter()
        .all(|words| text.contains(words)),
        "{text}"
    );
}

#[test]
fn bets_are_exact_fractions_of_the_profiles_own_paytable() {
    let edge = |flags: &str| run(&format!("rtp {flags} --json")).json()["edge_exact"].clone();
    // A pair is 31 of 415 and pays 12; a ten under the ace is 4 of 13 and pays 3.
    assert_eq!(
        [edge("--bet player_pair"), edge("--profile stake --bet insurance")],
        ["43/415", "1/13"]
    );
    assert_eq!(edge("--game baccarat"), "114753351728/10847218479825");
    for bet in [
        "player",
        "banker",
        "tie",
        "player_pair",
        "banker_pair",
        "either_pair",
        "perfect_pair",
        "player_bonus",
        "banker_bonus",
    ] {
        assert_eq!(edge(&format!("--profile housebets --bet {bet}")), "1/100", "{bet}");
    }
    run("rtp --profile stake --bet 21+3").is_refused("has no 21+3");
}

#[test]
fn a_claim_may_be_a_tenth_of_a_point_too_high() {
    let code = |flags: &str| run(&format!("rtp {flags}")).code;
    assert_eq!(
        ["99.52%", "99.61%", "99.62%", "90%", "0.9952", "99,7", "0.48%"]
            .map(|claim| code(&format!("--profile liqd --claim {claim}"))),
        [0, 0, 5, 0, 0, 5, 2]
    );
    assert_eq!(
        ["99.1%", "99.10001%"]
            .map(|claim| code(&format!("--profile housebets --bet tie --claim {claim}"))),
        [0, 5]
    );
}
