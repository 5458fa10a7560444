//! Housebets' and BC.Game's layouts, made here from dealt rounds.

use crate::support::*;
use serde_json::{Value, json};

const RANKS: [&str; 13] = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"];

/// One side's cards, each as its rank (from 0 for an ace) and its suit's letter.
struct Side(Vec<(usize, char)>);

impl Side {
    fn of(cards: &Value) -> Self {
        let card = |card: &Value| {
            let suit = card.as_str().unwrap().chars().last().unwrap();
            (RANKS.iter().position(|name| *name == rank(card)).unwrap(), suit)
        };
        Self(cards.as_array().unwrap().iter().map(card).collect())
    }

    fn total(&self) -> usize {
        self.0.iter().map(|(rank, _)| (rank + 1).min(10)).sum::<usize>() % 10
    }

    fn is_natural(&self) -> bool {
        self.0.len() == 2 && self.total() >= 8
    }

    fn numbers(&self, suits: &str, number: fn(usize, usize) -> usize) -> Vec<usize> {
        self.0.iter().map(|&(rank, suit)| number(suits.find(suit).unwrap(), rank)).collect()
    }
}

/// 0 for the player, 1 for the banker and 2 for a tie, which is how BC.Game numbers them.
fn winner(player: &Side, banker: &Side) -> usize {
    match player.total().cmp(&banker.total()) {
        std::cmp::Ordering::Greater => 0,
        std::cmp::Ordering::Less => 1,
        std::cmp::Ordering::Equal => 2,
    }
}

fn number(amount: &Value) -> f64 {
    amount.as_str().unwrap().parse().unwrap()
}

/// A round with 1 on the player, as the site reports it.
fn housebets_game(epoch: &Value, round: &Value) -> Value {
    let (player, banker) = (Side::of(&round["player"]), Side::of(&round["banker"]));
    let (won_by, payout) = (winner(&player, &banker), number(&round["payout"]));
    let drawn = (0..3).flat_map(|at| [&round["player"][at], &round["banker"][at]]);
    let deck: Vec<&Value> = drawn.filter(|card| !card.is_null()).collect();
    let numbers = |side: &Side| side.numbers("SHDC", |suit, rank| 13 * suit + rank);
    let (result, outcome) = [("win", "player"), ("lose", "banker"), ("push", "tie")][won_by];
    json!({
        "id": 7, "roundId": format!("round-{}", round["nonce"]), "currency": 1, "active": false,
        "stake": 1, "maxWin": 1_000_000,
        "bets": [{"spot": "player", "amount": 1, "result": result, "payout": payout}],
        "player": {"cards": round["player"], "total": player.total()},
        "banker": {"cards": round["banker"], "total": banker.total()},
        "deck": deck, "cards": {"player": numbers(&player), "banker": numbers(&banker)},
        "outcome": outcome, "natural": player.is_natural() || banker.is_natural(),
        "playerNatural": player.is_natural(), "bankerNatural": banker.is_natural(),
        "playerPair": player.0[0].0 == player.0[1].0, "bankerPair": banker.0[0].0 == banker.0[1].0,
        "playerPerfect": player.0[0] == player.0[1], "bankerPerfect": banker.0[0] == banker.0[1],
        "margin": player.total().abs_diff(banker.total()), "cardsUsed": deck.len(),
        "payout": payout, "multiplier": payout,
        "fairness": {
            "version": "shoe8", "hashedServerSeed": epoch["commitment"],
            "clientSeed": epoch["client_seed"], "nonce": round["nonce"],
        },
    })
}

fn housebets_epoch() -> Value {
    deal("housebets", 1, "--shoes 12 --bet player")
}

pub fn housebets_games() -> Vec<Value> {
    let epoch = housebets_epoch();
    epoch["rounds"].as_array().unwrap().iter().map(|round| housebets_game(&epoch, round)).collect()
}

pub fn housebets_capture() -> Value {
    let epoch = housebets_epoch();
    let row = |game: &Value| {
        let delta = format!("{:.8}", game["payout"].as_f64().unwrap() - 1.0);
        json!({
            "request": {"amount": 1, "bets": [{"spot": "player", "amount": 1}], "currency": 1},
            "response": {"game": game, "round": {
                "roundId": game["roundId"], "stake": 1, "payout": game["payout"], "delta": delta,
            }},
            "roundId": game["roundId"], "nonce": game["fairness"]["nonce"],
            "clientSeed": epoch["client_seed"], "hashedServerSeed": epoch["commitment"],
            "stake": 1, "payout": game["payout"], "outcome": game["outcome"],
        })
    };
    json!({
        "meta": {"schema": "housebets-baccarat-capture-v1", "totalRounds": 12, "epochs": 1},
        "seeds": [{
            "epoch": 0, "clientSeed": epoch["client_seed"], "hashedServerSeed": epoch["commitment"],
            "revealedServerSeed": epoch["server_seed"], "nonceStart": 0, "nonceEnd": 12,
            "rounds": 12, "commitmentValid": false,
        }],
        "rounds": housebets_games().iter().map(row).collect::<Vec<_>>(),
    })
}

/// The bets of one seed pair, each with 1 on the player.
pub fn bcgame_bets() -> Vec<Value> {
    let epoch = deal("bcgame", 1, "--shoes 12 --bet player");
    let bet = |round: &Value| {
        let (player, banker) = (Side::of(&round["player"]), Side::of(&round["banker"]));
        let (won_by, payout) = (winner(&player, &banker), &round["payout"]);
        let numbers = |side: &Side| side.numbers("SHCD", |suit, rank| 16 * (10 + suit) + rank + 1);
        json!({
            "gameName": "BaccaratSingle98", "gameUnique": "baccarat", "nickName": "private-user",
            "betLog": {
                "userId": "private-user", "gameId": format!("bet-{}", round["nonce"]),
                "nonce": round["nonce"], "currencyName": "USDT", "betAmount": "1",
                "winAmount": payout, "oddsString": payout,
                "odds": (number(payout) * 10_000.0).round() as u64,
                "bv": {"betData": [{"type": 0, "betAmount": "1.0000"}]},
                "gv": {
                    "players": numbers(&player), "bankers": numbers(&banker),
                    "playerPoint": player.total(), "bankerPoint": banker.total(),
                    "cardResult": won_by, "winType": if won_by == 0 { vec![0] } else { vec![] },
                    "odds": number(payout), "winAmount": number(payout),
                },
            },
            "seedHistory": {
                "serverSeed": epoch["server_seed"], "serverSeedHash": epoch["commitment"],
                "clientSeed": epoch["client_seed"], "maxNonce": 12,
            },
        })
    };
    epoch["rounds"].as_array().unwrap().iter().map(bet).collect()
}

pub fn bcgame_response(bet: &Value) -> Value {
    json!({"code": 0, "msg": null, "data": bet})
}

/// Another value of the same kind.
fn changed(value: &Value) -> Value {
    match value {
        Value::Bool(truth) => json!(!truth),
        Value::Number(whole) if whole.is_u64() => json!(whole.as_u64().unwrap() ^ 1),
        Value::Number(amount) => json!(amount.as_f64().unwrap() - 0.5),
        Value::String(text) => match text.as_str() {
            "player" => json!("banker"),
            "win" => json!("lose"),
            hash if hash.len() == 64 => json!(SEED),
            card if card.ends_with(['C', 'D', 'H']) => json!(format!("{}S", rank(value))),
            card if card.ends_with('S') => json!(format!("{}H", rank(value))),
            _ => json!(text.parse::<f64>().map_or("other".into(), |it| (it + 0.5).to_string())),
        },
        _ => json!([]),
    }
}

/// Changes each field under `prefix` in turn, and expects the check beside it to fail.
fn each_change_fails(command: &str, honest: &Value, prefix: &str, claims: &[(&str, &str)]) {
    let mut missed = Vec::new();
    for (pointer, id) in claims {
        let mut forged = honest.clone();
        let claim = forged.pointer_mut(&format!("{prefix}/{pointer}")).unwrap();
        *claim = changed(claim);
        let result = check(command, &forged).0;
        let findings = result["findings"].as_array().unwrap().iter();
        let failed: Vec<&Value> =
            findings.filter(|it| it["verdict"] == "fail").map(|it| &it["check"]).collect();
        if result["verdict"] != "fail" || !failed.contains(&&json!(id)) {
            missed.push(format!("{pointer}: {} by {failed:?}, not by {id}", result["verdict"]));
        }
    }
    assert!(missed.is_empty(), "{missed:#?}");
}

#[test]
fn each_claim_of_a_housebets_game_is_checked() {
    let games = housebets_games();
    let command = format!("epoch --server-seed {}", seed_for("housebets", 1));
    check(&command, &json!(games)).is("pass").counts("cards", 12, 0);
    let history = json!({"history": games, "page": 1});
    check(&command, &history).is("pass").counts("cards", 12, 0).counts("payout", 12, 0);
    let won = games.iter().position(|game| game["outcome"] == "player").unwrap();
    let claims = [
        ("player/cards/0", "cards"),
        ("banker/cards/1", "cards"),
        ("deck/0", "cards"),
        ("cards/player/0", "cards"),
        ("cards/banker/0", "cards"),
        ("player/total", "play"),
        ("banker/total", "play"),
        ("outcome", "play"),
        ("natural", "play"),
        ("playerNatural", "play"),
        ("bankerNatural", "play"),
        ("playerPair", "play"),
        ("bankerPair", "play"),
        ("playerPerfect", "play"),
        ("bankerPerfect", "play"),
        ("margin", "play"),
        ("cardsUsed", "play"),
        ("stake", "payout"),
        ("payout", "payout"),
        ("multiplier", "payout"),
        ("bets/0/amount", "payout"),
        ("bets/0/result", "payout"),
        ("bets/0/payout", "payout"),
        ("fairness/clientSeed", "seed-pair"),
    ];
    each_change_fails(&command, &history, &format!("/history/{won}"), &claims);
}

#[test]
fn each_claim_that_a_housebets_capture_adds_is_checked() {
    let capture = housebets_capture();
    check("epoch", &capture).is("pass").counts("cards", 12, 0);
    check("epoch", &feed("convert -", capture.to_string()).json()).is("pass");
    let won = housebets_games().iter().position(|game| game["outcome"] == "player").unwrap();
    let claims = [
        ("request/amount", "payout"),
        ("request/currency", "payout"),
        ("request/bets/0/spot", "payout"),
        ("request/bets/0/amount", "payout"),
        ("response/round/roundId", "cards"),
        ("response/round/stake", "payout"),
        ("response/round/payout", "payout"),
        ("response/round/delta", "payout"),
        ("response/game/fairness/nonce", "nonces"),
        ("roundId", "cards"),
        ("nonce", "cards"),
        ("clientSeed", "cards"),
        ("hashedServerSeed", "cards"),
        ("stake", "payout"),
        ("payout", "payout"),
        ("outcome", "cards"),
    ];
    each_change_fails("epoch", &capture, &format!("/rounds/{won}"), &claims);
    let claims = [
        ("revealedServerSeed", "commitment"),
        ("clientSeed", "seed-pair"),
        ("nonceEnd", "nonces"),
        ("rounds", "nonces"),
    ];
    each_change_fails("epoch", &capture, "/seeds/0", &claims);
}

#[test]
fn each_claim_of_a_bcgame_bet_is_checked() {
    let bets = bcgame_bets();
    let responses: Value = bets.iter().map(bcgame_response).collect();
    for honest in [&json!(bets), &responses] {
        // The shuffle is biased, so even honest rounds are flagged.
        check("epoch", honest).is("flag").counts("cards", 12, 0).counts("payout", 12, 0);
        assert!(!feed("convert -", honest.to_string()).out.contains("private-user"));
    }
    let won = bets.iter().position(|bet| bet["betLog"]["gv"]["cardResult"] == 0).unwrap();
    let claims = [
        ("betLog/nonce", "nonces"),
        ("betLog/betAmount", "payout"),
        ("betLog/winAmount", "payout"),
        ("betLog/odds", "payout"),
        ("betLog/oddsString", "payout"),
        ("betLog/bv/betData/0/type", "payout"),
        ("betLog/bv/betData/0/betAmount", "payout"),
        ("betLog/gv/players/0", "cards"),
        ("betLog/gv/bankers/0", "cards"),
        ("betLog/gv/playerPoint", "play"),
        ("betLog/gv/bankerPoint", "play"),
        ("betLog/gv/cardResult", "play"),
        ("betLog/gv/winType", "payout"),
        ("betLog/gv/odds", "payout"),
        ("betLog/gv/winAmount", "payout"),
        ("seedHistory/serverSeed", "seed-pair"),
        ("seedHistory/serverSeedHash", "seed-pair"),
        ("seedHistory/clientSeed", "cards"),
        ("seedHistory/maxNonce", "nonces"),
    ];
    each_change_fails("epoch", &responses, &format!("/{won}/data"), &claims);
}
