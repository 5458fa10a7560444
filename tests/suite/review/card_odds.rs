//! `card-odds`: it flags rigged cards, and hardly ever fair ones, whatever a record hides.

use crate::support::*;
use bjverify::analysis::stock_seeds;
use bjverify::core::traced_cards;
use bjverify::deal::{Dealer, Decisions};
use bjverify::game::{Bet, Chart, Game};
use bjverify::profile::{Key, Profile};
use bjverify::record::{Header, Round};
use bjverify::review::{CardCounts, card_odds};
use bjverify::settings::SettingOverrides;
use bjverify::verify::{Options, RoundObserver, VerifiedRound, verify_observed};
use rayon::prelude::*;
use serde_json::{Value, json};

#[derive(Default)]
struct Counter(CardCounts);

impl RoundObserver for Counter {
    fn observe(&mut self, verified: &VerifiedRound) {
        self.0.observe(verified, &verified.player_view());
    }

    fn merge(&mut self, other: Self) {
        self.0.merge(other.0);
    }
}

/// The next bet of a martingale, of one that gives up at 64, of a player who doubles after a win, and of a level one.
fn next_bet(style: u64, bet: u64, has_lost: bool) -> u64 {
    match (style % 4, has_lost) {
        (0, true) => (2 * bet).min(1 << 30),
        (1, true) | (2, false) if bet < 64 => 2 * bet,
        _ => 1,
    }
}

/// Four kinds of table and four styles of betting take turns. A third of the records hide the dealer's
/// hand when it lost, and a fifth of the players never hit 12 or more.
fn chance_of_fair_history(run: u64) -> f64 {
    let (profile, game, decks) = [
        ("stake", Game::Blackjack, "infinite"),
        ("v1", Game::Blackjack, "1"),
        ("v1", Game::Blackjack, "6"),
        ("stake", Game::Baccarat, "infinite"),
    ][if run % 50 == 49 { 3 } else { run as usize % 3 }];
    let given = SettingOverrides {
        profile: Profile::built_in(profile).ok(),
        game: Some(game),
        ..SettingOverrides::default()
    };
    let given = given.with(Key::Decks, decks);
    let table = given.table().unwrap();
    let (server, public) = stock_seeds(&table, &format!("odds {run}")).unwrap();
    let seeds = table.seed_pair(&server, &public).unwrap();
    let bets = if game == Game::Baccarat { vec![Bet::Banker] } else { Vec::new() };
    let timid = |line: &str| match line.split_whitespace().take(2).collect::<Vec<_>>()[..] {
        ["hard", total @ ("12" | "13" | "14" | "15" | "16")] if run.is_multiple_of(5) => {
            format!("hard {total}{}", " S".repeat(10))
        }
        _ => line.into(),
    };
    let chart =
        Chart::basic(&table.rules).to_string().lines().map(timid).collect::<Vec<_>>().join("\n");
    let decisions = Decisions::Chart(Box::new(chart.parse().unwrap()));
    let dealer =
        Dealer { table: &table, decisions, stakes: bjverify::deal::Stakes::level(&1.into(), bets) };
    let shoe = |nonce| traced_cards(&table.scheme, &seeds, nonce, table.depth_for(28), |_| {});
    let shoes =
        (table.first_nonce..).filter_map(|nonce| dealer.deal(nonce, &shoe(nonce), true).ok());

    let mut bet = 1;
    let stake = |mut round: Round| {
        let has_lost = round.payout.as_ref().is_some_and(|payout| payout.value.is_zero());
        // The payouts are dropped, so that they need not be scaled with the bet.
        if game == Game::Blackjack {
            round.stake = round.stake.map(|stake| stake.times(bet));
            round.hands.iter_mut().flatten().for_each(|hand| hand.payout = None);
        } else {
            round.bets =
                serde_json::from_str(&json!({"banker": {"stake": bet}}).to_string()).unwrap();
        }
        bet = next_bet(run / 9, bet, has_lost);
        (Round { payout: None, ..round }, has_lost)
    };
    let hide = |(mut round, has_lost): (Round, bool)| {
        if let Some(cards) = round.dealer.as_mut().filter(|_| (run / 3).is_multiple_of(3))
            && !has_lost
        {
            cards.truncate(1);
        }
        round
    };
    let history =
        history_of([(Header::default(), shoes.flatten().take(300).map(stake).map(hide).collect())]);
    let (verified, Counter(counts)) =
        verify_observed(&history, &Options { given, ..Options::default() }).unwrap();
    card_odds::check(&counts, &verified.epochs, verified.tally()).furthest.unwrap().chance
}

#[test]
fn fair_cards_are_flagged_no_more_often_than_is_stated() {
    let runs = std::env::var("BJVERIFY_CASES").map_or(600, |cases| cases.parse().unwrap());
    let chances: Vec<f64> = (0..runs).into_par_iter().map(chance_of_fair_history).collect();
    let below = |level: f64| chances.iter().filter(|&&chance| chance < level).count() as f64;
    println!("{} of {runs} were flagged", below(card_odds::FALSE_FLAG_RATE));
    // So few runs say little of the stated rate alone, so the same bound is held at higher ones.
    for level in [card_odds::FALSE_FLAG_RATE, 0.01, 0.1] {
        assert!(below(level) <= (level * runs as f64).ceil(), "{} are below {level}", below(level));
    }
    assert!(below(0.1) > 0.01 * runs as f64, "the tests are far too timid");
}

/// A fair history with no seeds, from which every other round of one kind is dropped.
fn rigged(flags: &str, is_dropped: fn(&Value) -> bool, hides_gaps: bool) -> Value {
    let mut record =
        with(&deal("stake", 1, &format!("--shoes 2000 {flags}")), json!({"server_seed": null}));
    rounds(&mut record)
        .retain(|round| !is_dropped(round) || round["nonce"].as_u64().unwrap() % 2 == 0);
    for (round, nonce) in rounds(&mut record).iter_mut().zip(1..).filter(|_| hides_gaps) {
        round["nonce"] = json!(nonce);
    }
    record
}

fn is_won(round: &Value) -> bool {
    round["payout"] != "0"
}

#[test]
fn a_house_that_deals_again_when_it_dislikes_a_round_is_flagged() {
    let has_ace = |round: &Value| {
        rank(&round["hands"][0]["cards"][0]) == "A" || rank(&round["hands"][0]["cards"][1]) == "A"
    };
    let shows_six = |round: &Value| rank(&round["dealer"][0]) == "6";
    for (flags, is_dropped, words) in [
        ("", is_won as fn(&Value) -> bool, "or more lost"),
        ("", has_ace, "the player's card had the rank A"),
        ("", shows_six, "the dealer's up-card had the rank 6"),
        ("--game baccarat --bet banker", is_won, "the player won"),
    ] {
        let record = rigged(flags, is_dropped, true);
        for command in ["review", "audit --quick"] {
            let result = check(command, &record);
            result.is("incomplete").has("card-odds", "flag").says("findings", words);
            result.lists("cards-unlikely");
        }
    }
}

#[test]
fn rounds_picked_out_of_a_history_or_too_few_are_neither_flagged_nor_passed() {
    let picked = check("review", &rigged("", is_won, false));
    picked.has("card-odds", "skipped").says("summary", "picked from a fair history");
    let mut half_shown = rigged("", is_won, true);
    for round in rounds(&mut half_shown).iter_mut().step_by(2) {
        round["dealer"] = json!([round["dealer"][0]]);
    }
    check("review", &half_shown).has("card-odds", "skipped");
    check("review", &deal("stake", 1, "--shoes 99")).is("pass").has("card-odds", "skipped");
    check("review", &deal("stake", 1, "--shoes 100")).is("pass").counts("card-odds", 100, 0);
}
