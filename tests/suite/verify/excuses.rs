//! A casino cannot excuse itself: what its record declares never hides a theft.

use crate::support::*;
use crate::verify::partial_records::{Dice, cases};
use serde_json::{Value, json};

/// Settings that a record can declare, and whether real tables have them.
const BLACKJACK: [(&str, bool); 20] = [
    ("blackjack_pays=6:5", true),
    ("blackjack_pays=1:1", false),
    ("blackjack_pays=0:1", false),
    ("ties=lose", false),
    ("rounding=down:1", true),
    ("rounding=down:7", false),
    ("rounding=nearest:25", false),
    ("dealer_hits_soft_17=true", true),
    ("peek=false", true),
    ("surrender=late", true),
    ("deal=pairs", true),
    ("charlie=5", true),
    ("max_win=0", false),
    ("max_win=6", false),
    ("pays.perfect_pairs.mixed=6", true),
    ("pays.perfect_pairs.mixed=1", false),
    ("pays.perfect_pairs.colored=7", false),
    ("pays.insurance=0", false),
    ("committed=hex", true),
    ("first_nonce=1", true),
];
const BACCARAT: [(&str, bool); 10] = [
    ("pays.banker=0", false),
    ("pays.banker=1.86", false),
    ("pays.banker=1.9322", true),
    ("pays.banker.push=0", false),
    ("pays.tie=5", false),
    ("pays.tie=8.918", true),
    ("rounding=down:1", true),
    ("rounding=down:0.3", false),
    ("deck=by suit SHDC", false),
    ("deck=diagonal SHDC", false),
];

/// At Shuffle nearly everything is assumed, so a record has most to declare there.
fn dealt(game: &str, case: u64, rule: Option<&str>) -> Value {
    let bets = if game == "baccarat" { "banker --bet tie" } else { "perfect_pairs" };
    let flags = format!("deal --profile shuffle --game {game} --bet {bets} --stake 5 --shoes 60");
    let mut command = std::process::Command::new(program());
    command.args(flags.split(' ')).args([
        "--client-seed",
        "me",
        "--server-seed",
        &seed_for("", case),
    ]);
    command.args(rule.into_iter().flat_map(|rule| ["--rule", rule]));
    execute(&mut command, b"").json()
}

fn number(amount: &Value) -> f64 {
    amount.as_str().unwrap().parse().unwrap()
}

/// Takes some or all of one win, and gives the round's place and the sum.
fn rob(record: &mut Value, dice: &mut Dice) -> (usize, f64) {
    let wins = (0..60).filter(|&at| number(&record["rounds"][at]["payout"]) > 9.0);
    let at = dice.pick(&Vec::from_iter(wins));
    let round = &mut record["rounds"][at];
    let due = number(&round["payout"]);
    let paid = dice.pick(&[0.0, 2.5, 5.0, (due - 0.5).floor()]);
    crate::verify::partial_records::each_part(round, |part| part["payout"] = Value::Null);
    round["payout"] = json!(paid.to_string());
    (at, due - paid)
}

/// `real` is the declared setting, if real tables have it. Gives the verdict.
#[track_caller]
fn is_not_excused(record: &Value, real: Option<&str>, what: &str) -> String {
    let ran = feed("epoch - --json", record.to_string());
    if ran.code == 2 {
        return "refused".into();
    }
    let result = Result::of(ran).0;
    let (verdict, opening) = (result["verdict"].as_str().unwrap(), result["summary"].to_string());
    assert!(!opening.contains("sign of cheating"), "{what}: {opening}");
    match verdict {
        "fail" => {}
        "incomplete" => {
            let sums = result["findings"].as_array().unwrap().iter().map(|it| &it["at_stake"][0]);
            assert!(sums.filter(|sum| sum.is_object()).count() > 0, "{what}: {opening}");
            assert!(number(&result["at_stake"][0]["amount"]) > 0.0, "{what}");
            assert!(
                opening.contains("you are owed") || opening.contains("are in question"),
                "{what}: {opening}"
            );
        }
        _ => {
            let (key, _) = real.and_then(|rule| rule.split_once('=')).expect(what);
            let is_declared = result["declared"].get(key).is_some();
            assert!(is_declared && opening.contains("Only the file says that"), "{what}: {opening}")
        }
    }
    verdict.into()
}

#[test]
fn a_table_that_declares_the_rule_by_which_it_robs_passes_only_if_that_is_real_and_named() {
    let mut verdicts = std::collections::BTreeSet::new();
    for case in 0..cases().div_ceil(30) {
        for (game, rules) in [("blackjack", &BLACKJACK[..]), ("baccarat", &BACCARAT)] {
            let honest = dealt(game, case, None);
            for &(rule, is_real) in rules.iter().filter(|(rule, _)| !rule.contains("nonce")) {
                let record = dealt(game, case, Some(rule));
                if record["rounds"] != honest["rounds"] {
                    let what = format!("case {case}, {rule}");
                    let verdict = is_not_excused(&record, is_real.then_some(rule), &what);
                    assert_eq!(verdict == "pass", is_real, "{what}");
                    verdicts.insert(verdict);
                }
            }
        }
    }
    assert!(verdicts.contains("pass") && verdicts.contains("incomplete"), "{verdicts:?}");
}

#[test]
fn no_one_declaration_hides_a_robbed_round() {
    let of_epoch = [
        json!({"decks": 1}),
        json!({"game": "baccarat"}),
        json!({"game": "blackjack"}),
        json!({"profile": "stake"}),
        json!({"profile": "kanicasino"}),
        json!({"first_nonce": 59}),
        json!({"announced": {"rounds": 99}}),
        json!({"gaps": [{"first_nonce": 0, "last_nonce": 59, "reason": "lost"}]}),
        json!({"sole_use_of_wallet": false}),
        json!({"max_stake": "0"}),
        json!({"part": 3}),
    ];
    let of_round = |paid: &Value| {
        [
            json!({"max_win": "0"}),
            json!({"max_win": paid}),
            json!({"unmarked_play": true}),
            json!({"result": "lose"}),
            json!({"result": "surrender"}),
            json!({"currency": "points"}),
            json!({"list": 2}),
            json!({"insured": true}),
            json!({"request": {"stake": "0"}}),
            json!({"bets_requested": []}),
        ]
    };
    for case in 0..cases().div_ceil(15) {
        let mut dice = Dice::seeded(case);
        let (game, rules) =
            [("blackjack", &BLACKJACK[..]), ("baccarat", &BACCARAT)][case as usize % 2];
        let honest = dealt(game, case, None);
        let mut robbed = || {
            let mut record = honest.clone();
            let (at, _) = rob(&mut record, &mut dice);
            (record, at)
        };
        for &(rule, is_real) in rules {
            let (key, value) = rule.split_once('=').unwrap();
            let record = with(&robbed().0, json!({"rules": {key: value}}));
            is_not_excused(&record, is_real.then_some(rule), &format!("case {case}, {rule}"));
        }
        for fields in &of_epoch {
            let record = with(&robbed().0, fields.clone());
            is_not_excused(&record, None, &format!("case {case}, {fields}"));
        }
        for field in 0..of_round(&Value::Null).len() {
            let (mut record, at) = robbed();
            let fields = of_round(&record["rounds"][at]["payout"])[field].clone();
            record["rounds"][at] = with(&record["rounds"][at], fields.clone());
            is_not_excused(&record, None, &format!("case {case}, {fields}"));
        }
        for bet in [json!({}), json!({"stake": "0"}), json!({"stake": "3"})] {
            let mut record = honest.clone();
            let (at, taken) = rob(&mut record, &mut dice);
            record["rounds"][at]["bets"]["jackpot"] = bet;
            let result = check("epoch --rule rounding=none", &record);
            let sums = if result.0["verdict"] == "fail" { "owed" } else { "at_stake" };
            assert!(number(&result.0[sums][0]["amount"]) >= taken, "case {case}: {:#}", result.0);
        }
    }
}

/// Rounds with no seed, each a winning hand with this stake and payout.
fn wins(rounds: &[Value]) -> Result {
    let win = json!({"hands": "KH QH", "dealer": "10C 9C", "stake": "10"});
    let numbered = rounds
        .iter()
        .zip(0..)
        .map(|(round, nonce)| with(&with(&win, json!({"nonce": nonce})), round.clone()));
    check("epoch --profile duel", &json!({"rounds": Value::from_iter(numbered)}))
}

#[test]
fn a_cap_excuses_only_if_it_is_above_the_stake_and_no_other_round_exceeds_it() {
    let capped = json!({"payout": "15", "max_win": "15"});
    let result = wins(&[capped.clone(), capped.clone(), json!({"stake": "7", "payout": "14"})]);
    result.is("incomplete").says("summary", "no such cap on wins, you are owed 10.");
    wins(&[capped.clone(), json!({"payout": "20", "currency": "eur"})]).is("incomplete");
    // A cap on the profit lets the payout be higher by the stake.
    let on_profit = json!({"payout": "22.5", "hands": "KH AH", "max_win": "12.5"});
    wins(&[on_profit.clone(), on_profit, json!({"payout": "20"})]).is("incomplete");

    let doubled =
        json!({"hands": "5H 6H KH", "actions": "double", "payout": "35", "max_win": "15"});
    wins(&[doubled]).is("incomplete").says("summary", "you are owed 5.");

    for (rounds, owed) in [
        (
            vec![
                with(&capped, json!({"currency": "USD "})),
                json!({"payout": "20", "currency": "usd"}),
            ],
            "5",
        ),
        (vec![capped, json!({"payout": "20"})], "5"),
        (vec![json!({"payout": "10", "max_win": "10"})], "10"),
        (vec![json!({"payout": "0", "max_win": "0"})], "20"),
    ] {
        assert_eq!(wins(&rounds).is("fail").0["owed"][0]["amount"], owed);
    }
}

#[test]
fn a_bet_with_no_price_hides_no_fault_in_the_rest() {
    let with_jackpot =
        |bet: Value, money: Value| wins(&[with(&money, json!({"bets": {"jackpot": bet}}))]);
    for (bet, money) in [
        (json!({"stake": "0"}), json!({"payout": "0"})),
        (json!({"stake": "1", "payout": "20"}), json!({"payout": "20"})),
        (json!({"stake": "1"}), json!({"net": "-11"})),
        (json!({"stake": "10"}), json!({"multiplier": "0.50"})),
        (json!({"stake": "1"}), json!({"payout": "20", "wagered": "99"})),
    ] {
        with_jackpot(bet, money).has("payout", "fail");
    }
    with_jackpot(json!({"stake": "3"}), json!({"payout": "20"}))
        .is("incomplete")
        .says("summary", "bets of 3 are in question");
}

#[test]
fn rounding_that_nobody_states_never_takes_a_whole_win() {
    let banker_wins = |stake: &str, paid: &str, rules: Value| {
        let bets = json!({"banker": {"stake": stake, "payout": paid}});
        json!({"profile": "stake", "player": "2H 4H", "banker": "KC 7C", "bets": bets, "rules": rules})
    };
    for rules in [json!({}), json!({"rounding": "down:1"})] {
        let result = check("round", &banker_wins("1", "1", rules));
        assert_eq!(result.is("fail").0["owed"][0]["amount"], "0.95");
        assert_eq!(result.0["hints"], json!([]));
    }
    check("round --rule rounding=down:1", &banker_wins("1", "1", json!({}))).has("payout", "pass");
    for command in ["round", "review"] {
        let result = check(command, &banker_wins("2", "3", json!({})));
        result.is("incomplete").says("summary", "rounded down to whole chips, you are owed 0.90");
        assert!(!result.0["summary"].to_string().contains("Nothing shows that you were cheated"));
    }
}

#[test]
fn an_unusual_setting_passes_once_a_flag_states_it() {
    let record = dealt("blackjack", 1, Some("ties=lose"));
    let is_a_tie = |(own, honest): &(&Value, &Value)| own["payout"] != honest["payout"];
    let honest = dealt("blackjack", 1, None);
    let both =
        record["rounds"].as_array().unwrap().iter().zip(honest["rounds"].as_array().unwrap());
    let lost: f64 = both
        .filter(is_a_tie)
        .map(|(own, due)| number(&due["payout"]) - number(&own["payout"]))
        .sum();
    let result = check("epoch", &record);
    result.is("incomplete").finds("settings", "setting-unusual");
    assert_eq!(number(&result.0["at_stake"][0]["amount"]), lost);
    check("epoch --rule ties=lose", &record).is("pass");
    assert!(
        feed("convert - --rule ties=lose", honest.to_string())
            .err
            .contains("needs --rule ties=lose too")
    );
}

#[test]
fn a_record_cannot_choose_the_salt_that_its_casino_has_published() {
    let input = "--input public_seed=chosen";
    let record = deal("bcgame-multiplayer", 1, input);
    check("epoch", &record).is("incomplete").finds("settings", "input-unusual");
    assert_ne!(check(&format!("epoch {input}"), &record).0["verdict"], "incomplete");
}

#[test]
fn small_errors_in_a_balance_add_up() {
    let lost = |cents: fn(u64) -> u64, count: u64| {
        let round = |nonce: u64| {
            let balance = format!("{}.{:02}", cents(nonce) / 100, cents(nonce) % 100);
            json!({"nonce": nonce, "hands": "KH 8H", "dealer": "10C 9C", "stake": "0.005", "payout": "0", "balance": balance})
        };
        let rounds = Value::from_iter((0..count).map(round));
        check("epoch --profile duel", &json!({"sole_use_of_wallet": true, "rounds": rounds}))
    };
    // More rounds than one piece of work holds, in a wallet that shows only its cents.
    lost(|nonce| 9000 - nonce.div_ceil(2), 3000).counts("balance", 2999, 0);
    let skimmed = lost(|nonce| 9000 - nonce, 11);
    skimmed.is("fail").finds("balance", "balance-drifts");
    assert_eq!(skimmed.0["owed"][0]["amount"], "0.05");
}

#[test]
fn a_baccarat_bet_that_is_left_out_or_was_not_asked_for_is_found() {
    let honest = deal("stake", 1, "--game baccarat --shoes 5 --bet banker --bet tie");
    let with_round = |fields: Value| {
        let mut record = honest.clone();
        record["rounds"][2] = with(&record["rounds"][2], fields);
        check("epoch", &record)
    };
    with_round(json!({"bets": null, "payout": null}))
        .is("incomplete")
        .finds("payout", "bet-withheld");
    with_round(json!({"bets_requested": ["banker"]})).fails("payout", "bet-not-requested");
    with_round(json!({"bets_requested": ["player", "tie"]})).fails("payout", "bet-not-requested");
    with_round(json!({"bets_requested": ["tie"]})).is("pass");
}

#[test]
fn a_payout_that_cannot_be_confirmed_must_still_reach_the_wallet() {
    let round = json!({"nonce": 0, "hands": "KH QH", "dealer": "10C 9C", "stake": "10", "payout": "20",
        "bets": {"fee": {"stake": "1", "payout": "0"}}, "sole_use_of_wallet": true, "opening_balance": "100"});
    let with_balance =
        |balance: &str| check("epoch --profile duel", &with(&round, json!({"balance": balance})));
    with_balance("109").is("incomplete").counts("balance", 1, 0);
    assert_eq!(with_balance("19").is("fail").0["owed"][0]["amount"], "90");
}

#[test]
fn a_wallet_that_is_kept_in_a_float_is_no_theft() {
    for start in [1000.0, 0.7, 123_456_789.0] {
        let mut record = deal("stake", 1, "--shoes 600 --stake 0.001");
        let mut balance: f64 = start;
        for round in rounds(&mut record) {
            let hands = round["hands"].as_array().unwrap();
            let bets = hands.len() + hands.iter().filter(|hand| hand["doubled"] == true).count();
            balance = balance - 0.001 * bets as f64 + number(&round["payout"]);
            round["balance"] = json!(balance);
        }
        let wallet = json!({"sole_use_of_wallet": true, "opening_balance": start});
        check("epoch", &with(&record, wallet)).is("pass").counts("balance", 600, 0);
    }
}

#[test]
fn a_reviews_first_answer_never_clears_a_casino_on_its_own_word() {
    let answer = |record: &Value| check("review", record).0["summary"][0].to_string();
    let honest = dealt("blackjack", 1, None);
    assert!(answer(&honest).contains("were fair. "));
    assert!(
        answer(&dealt("blackjack", 1, Some("deal=pairs")))
            .contains("provided that the table showed that the player gets two cards")
    );

    let mut robbed = honest.clone();
    let (at, _) = rob(&mut robbed, &mut Dice::seeded(1));
    let first_card = robbed["rounds"][at]["hands"][0]["cards"][0].clone();
    for hidden in [
        json!({"stake": null, "bets": null}),
        json!({"hands": null, "dealer": null, "actions": null, "cards": [first_card]}),
    ] {
        let mut record = robbed.clone();
        record["rounds"][at] = with(&robbed["rounds"][at], hidden);
        let first = answer(&record);
        assert!(!first.contains("fair") && !first.contains("paid correctly"), "{first}");
    }
}
