//! A review of a whole account: every game, the dates chosen, and what is not checked.

use crate::support::*;
use serde_json::{Value, json};

const DAY: u64 = 86_400_000;
/// 2024-01-31 12:00 UTC.
const LAST_OF_JANUARY: u64 = 1_706_702_400_000;

/// The first hand of the demo seeds, which wins 10, as Stake's archive has it.
fn blackjack() -> Value {
    let state = json!({"_hole": 6, "dealer": [{"cards": [42, 6, 15], "actions": ["deal", "hit"]}],
                       "player": [{"cards": [51, 11, 51, 25, 20], "actions": ["deal", "hit", "hit", "hit"]}]});
    json!({"id": "a", "iid": "house:1", "type": "casino", "gameName": "blackjack", "nonce": 1, "clientSeed": "me", "serverSeedHash": DEMO_HASH,
           "amount": 10, "payout": 20, "value": 10, "currency": "usdt", "createdAt": LAST_OF_JANUARY, "stateBlackjack": state})
}

fn other(id: &str, kind: &str, game: &str, amount: f64, payout: f64) -> Value {
    json!({"id": id, "type": kind, "gameName": game, "amount": amount, "payout": payout, "value": amount, "currency": "usdt", "createdAt": LAST_OF_JANUARY + DAY})
}

fn limbo() -> Value {
    with(
        &other("b", "casino", "limbo", 500.0, 0.0),
        json!({"nonce": 2, "clientSeed": "me", "serverSeedHash": DEMO_HASH}),
    )
}

fn archive() -> Vec<Value> {
    vec![
        blackjack(),
        limbo(),
        other("c", "thirdparty", "Dog House", 3000.0, 250.5),
        other("d", "evolution", "Lightning Blackjack", 40.0, 80.0),
        with(&other("e", "sportsbook", "football", 99.0, 0.0), json!({"active": true})),
    ]
}

fn games(result: &Result) -> Vec<String> {
    let row = |it: &Value| {
        format!("{} {} {} {}", it["game"], it["bets"], it["wagered"], it["net"]).replace('"', "")
    };
    result.0["games"].as_array().unwrap().iter().map(row).collect()
}

const GAMES: [&str; 4] = [
    "blackjack 1 10 10",
    "Dog House 1 3000 -2749.5",
    "limbo 1 500 -500",
    "Lightning Blackjack 1 40 40",
];

#[test]
fn every_settled_bet_is_summed_by_game_and_the_opening_says_what_was_checked() {
    let result = check("review --server-seed demo", &json!(archive()));
    assert_eq!(games(result.is("pass")), GAMES);
    result
        .says("summary", "lost 3,199.50 USDT in all, on 4 bets")
        .says("summary", "At blackjack you won 10.00 USDT");
    for command in ["review", "epoch"] {
        let result = check(&format!("{command} --server-seed demo"), &json!(archive()));
        result.says("summary", "3 bets on other games were not checked");
        result.says("summary", "Lightning Blackjack").says("summary", "live dealer");
    }
}

#[test]
fn overlapping_downloads_and_a_conversion_give_the_same_sums() {
    let folder = Folder::new();
    folder
        .put("a.json", json!(archive()[..3]))
        .put("b.json", json!(archive()[1..]))
        .put("live.json", json!(archive()[3..]));
    assert_eq!(games(&folder.check("review a.json b.json")), GAMES);
    for flags in ["", "--lines"] {
        folder.run(&format!("convert a.json b.json {flags} -o all.json"));
        assert_eq!(games(&folder.check("review all.json")), GAMES);
        assert_eq!(games(&folder.check("review all.json a.json")), GAMES);
        folder.run(&format!("convert live.json {flags} -o all.json"));
        assert_eq!(games(&folder.check("review all.json")), GAMES[3..]);
    }
    assert!(!folder.run("convert a.json --nonce 1").out.contains("Dog House"));
}

#[test]
fn several_currencies_are_added_only_by_their_values() {
    let in_coins = |id, amount, payout, value| {
        with(
            &other(id, "softswiss", "Slot", amount, payout),
            json!({"currency": "ltc", "value": value}),
        )
    };
    // The second is a free spin, whose win goes at the first one's rate of 70.
    let mut bets =
        vec![blackjack(), in_coins("b", 2.0, 0.0, json!(140)), in_coins("c", 0.0, 0.5, json!(0))];
    let by_value = check("review", &json!(bets));
    assert_eq!(games(&by_value), ["blackjack 1 10 10", "Slot 2 140 -105"]);
    by_value.says("summary", "lost $95.00 in all");
    bets[1] = in_coins("b", 2.0, 0.0, Value::Null);
    check("review", &json!(bets)).says("summary", "lost 1.50 LTC and won 10.00 USDT in all");
}

#[test]
fn a_bet_with_no_money_is_counted_and_not_summed() {
    let odd = json!({"type": "thirdparty", "gameName": "Slot", "amount": {"odd": true}});
    let result = check("review", &json!([blackjack(), odd]));
    assert_eq!(result.0["games"][1]["bets_not_summed"], 1);
    result.says("summary", "The money of 1 bet is not known");
}

#[test]
fn a_sheets_other_games_count_too() {
    let sheet = "Game,Bet,My cards,Dealer cards,Profit\nBlackjack,10,K 9,10 8,10\nDice,25,,,-25\nDice,25,,,-25\nDeposit,,,,100\n";
    let folder = Folder::new();
    folder.put("a.csv", sheet).put("copy.csv", sheet);
    assert_eq!(
        games(&folder.check("review a.csv copy.csv --profile stake")),
        ["blackjack 1 10 10", "Dice 2 50 -50"]
    );
}

#[test]
fn dates_choose_the_bets_that_are_summed() {
    let (all, review) = (json!(archive()), "review --server-seed demo");
    assert_eq!(games(&check(&format!("{review} --to 2024-01"), &all)), GAMES[..1]);
    assert_eq!(
        games(&check(&format!("{review} --from 2024-01-31 --to 2024-01-31"), &all)),
        GAMES[..1]
    );
    assert_eq!(games(&check(&format!("{review} --from 2024-02"), &all)), GAMES[1..]);
    feed("review - --from 2025-01", all.to_string()).is_refused("no bet in these files");
    feed("review - --from 2024-02 --to 2024-01", all.to_string()).is_refused("swap");
    feed("review - --from 01/02/2024", all.to_string()).is_refused("2024-02-19");
    let sheet = "Date,Bet,My cards,Dealer cards\n01/02/2024,10,K 9,10 8\n";
    feed("review - --from 2024-01", sheet).is_refused("01/02/2024");
}

#[test]
fn files_from_two_casinos_raise_no_flag_but_one_file_that_changes_casino_does() {
    let (folder, stake, duel) =
        (Folder::new(), deal("stake", 1, "--shoes 5"), deal("duel", 2, "--shoes 5"));
    folder.put("a.json", &stake).put("b.json", &duel).put("both.json", json!([stake, duel]));
    folder.put("linked.json", with(&stake, json!({"next_commitment": duel["commitment"]})));
    folder.check("review a.json b.json").is("pass").says("summary", "Duel and Stake");
    folder.run("convert a.json b.json -o converted.json");
    folder.check("epoch converted.json").is("pass");
    folder.check("epoch both.json").has("settings", "flag");
    folder.check("epoch linked.json b.json").has("settings", "flag");
}

#[test]
fn the_title_names_every_game_reviewed() {
    let folder = Folder::new();
    folder
        .put("a.json", deal("stake", 1, "--shoes 3"))
        .put("b.json", deal("stake", 2, "--shoes 2 --game baccarat --bet banker"));
    folder.run("review b.json a.json --html review.html");
    let page = std::fs::read_to_string(folder.path("review.html")).unwrap();
    assert!(page.contains("<h1>Review of your blackjack and baccarat</h1>"));
}

#[test]
fn a_sheets_hands_without_cards_and_its_live_tables_are_summed_and_not_checked() {
    let sheet = "Game,Bet,My cards,Dealer cards,Profit\nBlackjack,10,K 6,10 8,-10\nBlackjack,500,,,-500\nLive Blackjack,50,K 9,10 8,50\n";
    let result = Result::of(feed("review - --json --profile stake", sheet));
    assert_eq!(
        games(&result),
        ["blackjack 1 10 -10", "blackjack 1 500 -500", "Live Blackjack 1 50 50"]
    );
    result
        .says("summary", "lost 460.00 in all")
        .says("summary", "1 more hand with no cards")
        .says("summary", "live dealer");
}
