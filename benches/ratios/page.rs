//! The page in Chromium, from the choice of a file to its verdict and review.

use crate::histories::dealt;
use crate::measure::{Bench, last_number, pairs};
use serde_json::{Value, json};
use std::path::Path;
use std::process::Command;

const ARCHIVE_BETS: u64 = 85_000;
/// About the share of blackjack in a real archive of that size.
const BETS_FOR_EACH_HAND: usize = 55;

pub fn run(bench: &Bench) {
    let web = Path::new(env!("CARGO_MANIFEST_DIR")).join("web");
    assert!(Command::new(web.join("build")).output().unwrap().status.success(), "run web/build");
    let seconds = |file: &str, verdict: &str| {
        let mut check = Command::new("node");
        last_number(
            check.arg(web.join("bench.mjs")).args([file, verdict]).current_dir(bench.folder),
        )
    };
    let capture = || seconds(bench.capture(), "PASS");
    pairs("capture: times as fast as Node makes its shoes", 7, || {
        6000.0 / capture() / bench.node_shoes_a_second()
    });
    pairs("capture: milliseconds", 7, || 1000.0 * capture());

    let file = bench
        .file("stake-archive.json", |out| serde_json::to_writer_pretty(out, &archive()).unwrap());
    let in_page = || seconds(file, "INCOMPLETE");
    let in_program = || bench.time(&format!("review {file} --threads 1"));
    pairs("archive: times the program's review on one thread", 7, || in_page() / in_program());
    pairs("archive: milliseconds", 7, || 1000.0 * in_page());
}

/// Stake's archive of one seed pair, with the fields that a real one has. Like a real one, it has no server seed.
fn archive() -> Vec<Value> {
    let epoch = dealt("stake", &[], 1, ARCHIVE_BETS).next().unwrap();
    let bet = |(at, round): (usize, &Value)| {
        let id = format!("c8d10c93-a0f0-4a2a-9513-{at:012x}");
        let time = 1_704_042_517_258 + 3000 * at as u64;
        let state = blackjack_state(round).filter(|_| at % BETS_FOR_EACH_HAND == 0);
        let (game, key, state, payout) = match state {
            Some(state) => (
                "blackjack",
                "stateBlackjack",
                state,
                round["payout"].as_str().unwrap().parse().unwrap(),
            ),
            None => {
                let game = ["limbo", "dice", "keno", "plinko", "mines"][at % 5];
                (
                    game,
                    "stateLimbo",
                    json!({"result": 1.2990214263592084, "multiplierTarget": 2}),
                    0.2 * (at % 2) as f64,
                )
            }
        };
        json!({
            "id": id, "ip": "192.0.2.1/32", "iid": format!("house:{at}"), "type": "casino", "nonce": round["nonce"],
            "value": 7.3964, "active": false, "amount": 0.1, "gameId": id, "mobile": true, "payout": payout,
            "userId": id, "currency": "ltc", "gameName": game, "createdAt": time, "updatedAt": time,
            "clientSeed": epoch["client_seed"], key: state, "clientSeedId": id, "serverSeedId": id,
            "expectedAmount": 0.001, "serverSeedHash": epoch["commitment"],
        })
    };
    epoch["rounds"].as_array().unwrap().iter().enumerate().map(bet).collect()
}

/// `None` unless the player only hit and stood.
fn blackjack_state(round: &Value) -> Option<Value> {
    let number = |card: &Value| {
        let (rank, suit) = card.as_str()?.split_at(card.as_str()?.len() - 1);
        let rank = "2 3 4 5 6 7 8 9 10 J Q K A".split(' ').position(|name| name == rank)?;
        Some(4 * rank + "DHSC".find(suit)?)
    };
    let numbers = |cards: &Value| cards.as_array()?.iter().map(number).collect::<Option<Vec<_>>>();
    let actions = round["actions"].as_array()?;
    let is_plain = !actions.is_empty() && actions.iter().all(|it| it == "hit" || it == "stand");
    let played = [&[json!("deal")], &actions[..]].concat();
    is_plain.then(|| {
        json!({
            "dealer": [{"cards": numbers(&round["dealer"]), "actions": ["deal"]}],
            "player": [{"cards": numbers(&round["hands"][0]["cards"]), "actions": played}],
        })
    })
}
