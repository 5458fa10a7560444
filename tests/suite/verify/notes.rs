//! What a person may leave out or round, what is asked, and what still fails.

use crate::support::*;
use serde_json::json;

#[track_caller]
fn typed(flags: &str) -> Result {
    Result::of(run(&format!("round --json {DEMO} {flags}")))
}

const DOUBLE_LOST: &str = "Nonce,Bet,My cards,Dealer,Profit\n11,10,5 6 4,9 10,-20\n";

#[test]
fn shorthand_that_the_seeds_settle_passes_unless_it_is_exact() {
    for flags in [
        "--nonce 1 --hand A,4,A,8,7 --dealer Q,3 --stake 1 --payout 2",
        "--nonce 1 --hand A,4,A,8,7 --dealer Q,3,5 --actions hit --stake 1 --payout 2",
        "--nonce 1 --hand A,4,A,8,7 --dealer Q,3,5 --actions HHHS --stake 1 --payout 2",
        "--nonce 7 --hand 10,10 --dealer 2,6,A --stake 1 --payout 2",
        "--nonce 31 --hand 4,10 --hand 4,6,4 --dealer 6,6,3,8 --actions double --stake 1 --payout 6",
        "--nonce 31 --hand 4,10/4,6,4 --dealer 6,6,3,8 --stake 1 --payout 6",
    ] {
        typed(flags).is("pass");
        typed(&format!("{flags} --exact --rule charlie=0")).is("fail");
    }
    typed("--nonce 7 --hand 10S,10D --dealer 2,6,A").fails("cards", "card-wrong");
    typed("--nonce 1 --hand A,4,A,8,7 --dealer Q,3 --stake 1 --payout 0").owes("2");
    typed("--nonce 7 --hand K,10 --dealer 2 --actions insurance").fails("play", "statement-wrong");
    typed("--nonce 11 --hand 5,6 --dealer 9,10 --actions double")
        .is("incomplete")
        .lists("card-unseen");
}

#[test]
fn each_answer_to_a_question_leads_to_a_pass_or_a_fail() {
    for (flags, code, subject, owed) in [
        (
            "--nonce 7 --hand K,10 --dealer 2 --stake 20.68 --payout 41.35",
            "amount-rounded",
            "rounded",
            "0.01",
        ),
        (
            "--nonce 3 --hand A,Q --dealer 5 --stake 0.25 --payout 0.62",
            "amount-rounded",
            "rounded",
            "0.005",
        ),
        (
            "--nonce 7 --hand K,10 --dealer 2 --stake 10 --payout 5 --rule surrender=late",
            "surrender-unstated",
            "surrendered",
            "15",
        ),
    ] {
        let asked = typed(flags);
        assert_eq!(asked.asks(&[code]).0["at_stake"][0]["amount"], owed);
        assert_eq!(
            asked.0["questions"][0]["answers"][1]["fix"],
            json!({"option": "answer", "key": subject, "value": "no"})
        );
        typed(&format!("{flags} --answer {subject}=yes"))
            .is("pass")
            .says("summary", "You said that");
        typed(&format!("{flags} --answer {subject}=no")).owes(owed);
    }
    let insured = "Nonce,First bet,My cards,Dealer,Action,Profit\n8,10,J Q,A 7,stand,5\n";
    for (sheet, code, subject, owed) in [
        (DOUBLE_LOST, "double-unstated", "doubled", "10"),
        (insured, "insurance-unstated", "insured", "5"),
    ] {
        demo_sheet("", sheet).asks(&[code]);
        demo_sheet(&format!("--answer {subject}=yes"), sheet).is("pass");
        demo_sheet(&format!("--answer {subject}=no"), sheet).owes(owed);
        demo_sheet("--exact", sheet).owes(owed);
    }
}

#[test]
fn rounding_excuses_no_more_than_the_last_digit() {
    let paid = |stake: &str, payout: &str| {
        typed(&format!("--nonce 7 --hand K,10 --dealer 2 --stake {stake} --payout {payout}"))
    };
    paid("20.68", "41.34").owes("0.02");
    paid("20.680", "41.350").owes("0.01");
    paid("20.6", "41.1").owes("0.1");
    paid("0.01", "0.00").owes("0.02");
    paid("20", "39.99").asks(&["amount-rounded"]);
    // A column has the precision of its finest cell.
    let sheet =
        |first: &str| format!("Nonce,Bet,My cards,Dealer,Payout\n1,{first}\n7,20.7,K 10,2,41.3\n");
    demo_sheet("", sheet("1,A 4 A 8 7,Q,2")).owes("0.1");
    demo_sheet(
        "",
        sheet("1.01,A 4 A 8 7,Q,2.02").replace("20.7", "20.66").replace("41.3", "41.31"),
    )
    .asks(&["amount-rounded"]);
    let noisy = |profit: &str| {
        demo_sheet("", format!("Nonce,Bet,My cards,Dealer,Profit\n4,5,3 K,4,{profit}\n"))
    };
    noisy("-5.00000000000001").is("pass");
    noisy("-5.0001").asks(&["amount-rounded"]);
    noisy("-5.0005").is("fail");
}

#[test]
fn all_questions_come_at_once_even_beside_a_failure() {
    let sheet = "Nonce,Bet,My cards,Dealer,Profit\n3,0.25,A Q,5,0.37\n8,10,J Q,A 7,5\n11,10,5 6 4,9 10,-20\n";
    demo_sheet("--column Bet=stake", sheet).asks(&[
        "amount-rounded",
        "insurance-unstated",
        "double-unstated",
    ]);
    let robbed = demo_sheet("--column Bet=stake", format!("{sheet}7,10,K 10,2,0\n"));
    assert_eq!(robbed.owes("10").0["questions"].as_array().unwrap().len(), 3);
}

#[test]
fn a_hit_or_the_order_of_the_actions_settles_which_hand_doubled() {
    let with_action = |action: &str| {
        demo_sheet(
            "",
            DOUBLE_LOST.replace("Profit", "Profit,Action").replace("-20", &format!("-20,{action}")),
        )
    };
    with_action("hit").owes("10");
    with_action("double").is("pass");
    with_action("double hit stand").is("pass");
    let split = |actions: &str| {
        let round = json!({"source": "person", "hands": "8 3 4 / 8 2 K", "dealer": "10 8", "stake": "10", "net": "-10", "actions": actions});
        unseeded("", round)
    };
    split("split double hit").has("payout", "pass");
    split("double").asks(&["double-unstated"]);
    split("split hit double").asks(&["double-unstated"]);
}

#[test]
fn a_column_has_one_meaning_for_all_of_its_rows() {
    let sheet = |heading: &str, rows: &str| {
        format!("Nonce,{heading},My cards,Dealer,Action,Profit\n{rows}")
    };
    let (split, half_paid) = ("31,30,4 10 / 4 6 4,6,D,30\n", "11,20,5 6 4,9,D,-20\n");
    demo_sheet("", sheet("Bet", split)).asks(&["bet-column-unclear"]);
    demo_sheet("--column Bet=wagered", sheet("Bet", split)).is("pass");
    demo_sheet("--column Bet=stake", sheet("Bet", split)).owes("60");
    demo_sheet("", sheet("Bet", &format!("{split}11,10,5 6 4,9,D,-20\n"))).owes("60");
    // A theft in such a sheet is owed its own sum, and not that of the misread column.
    demo_sheet("", sheet("Bet", &format!("{split}7,10,K 10,2,,0\n"))).owes("10");
    demo_sheet("", sheet("Stake", split)).owes("60");
    demo_sheet("", sheet("Stake", &format!("{split}{half_paid}"))).asks(&["bet-column-unclear"]);
    // The answer serves a converted file too.
    let converted = feed(&format!("convert - {DEMO}"), sheet("Bet", split)).json();
    check("epoch", &converted).asks(&["bet-column-unclear"]);
    check("epoch --column Bet=wagered", &converted).is("pass");
}

#[test]
fn a_column_of_wins_may_be_the_payout_the_profit_or_yes_and_no() {
    let sheet = |heading: &str, [win, loss]: [&str; 2]| {
        format!("Nonce,Bet,My cards,Dealer,{heading}\n7,10,K 10,2,{win}\n4,10,3 K,4,{loss}\n")
    };
    for cells in [["20", "0"], ["20", ""], ["10", "-10"], ["yes", "no"], ["1", "0"], ["W", "L"]] {
        demo_sheet("", sheet("Win", cells)).is("pass");
    }
    demo_sheet("", sheet("Win", ["no", "no"])).fails("play", "statement-wrong");
    for (heading, cells, meaning) in
        [("Win", ["10", "0"], "winnings"), ("Profit", ["10", "10"], "unsigned_net")]
    {
        let asked = demo_sheet("", sheet(heading, cells));
        assert_eq!(
            asked.asks(&["payout-column-unclear"]).0["questions"][0]["answers"][0]["fix"]["value"],
            meaning
        );
        demo_sheet(&format!("--column {heading}={meaning}"), sheet(heading, cells)).is("pass");
        demo_sheet(&format!("--column {heading}={meaning}"), sheet(heading, ["0", cells[1]]))
            .owes("10");
    }
    demo_sheet("", "Nonce,Bet,My cards,Dealer,Won,Lost\n7,10,K 10,2,10,\n4,10,3 K,4,0,10\n")
        .is("pass");
    demo_sheet("", "Nonce,Bet,My cards,Dealer,W/L,Profit\n4,10,3 K,4,L,10\n").is("pass");
}

#[test]
fn a_win_cannot_lose_money_whatever_was_bet() {
    let review = Result::of(feed(
        "review - --json --profile stake --rule surrender=none",
        "My cards,Dealer,Profit\nK Q,10 9,-10\n",
    ));
    assert_eq!(review.fails("payout", "statement-wrong").0["rounds_left_out"], 1);
}

#[test]
fn rounds_that_notes_skip_are_a_question() {
    let mut epoch = deal("v1", 1, "--shoes 1 --decks 2");
    rounds(&mut epoch).remove(3);
    check("epoch", &epoch).is("fail");
    for round in rounds(&mut epoch) {
        *round = with(round, json!({"source": "person", "position": null}));
    }
    check("epoch", &epoch)
        .asks(&["rounds-not-noted"])
        .says("summary", "This JSON file says that it is a person's notes");
    check("epoch --answer skipped-rounds=yes", &epoch).is("pass");
    check("epoch --answer skipped-rounds=no", &epoch).is("fail");
    check("epoch --exact", &epoch).is("fail");
}

#[test]
fn a_file_converted_by_an_earlier_release_is_still_read_as_notes() {
    let old = json!({"profile": "stake", "nonce": 0, "stake": "10", "hands": "6 5 9", "dealer": "10 7", "net": "20", "unmarked_play": true, "vague_stake": true});
    check("round", &old).has("payout", "pass");
    check("round --exact", &old).is("fail");
    let converted = &feed("convert -", old.to_string()).json()["rounds"][0];
    assert_eq!(
        [&converted["source"], &converted["unmarked_play"]],
        [&json!("person"), &json!(null)]
    );
}

#[test]
fn a_value_that_cannot_be_the_seed_is_a_slip() {
    let dealt = deal("stake", 1, "");
    let (seed, hash) =
        (dealt["server_seed"].as_str().unwrap(), dealt["commitment"].as_str().unwrap());
    let with_seed = |seed: &str, more: &str| {
        let record = with(&dealt, json!({"server_seed": null}));
        check(&format!("round --server-seed {seed} {more}"), &record)
    };
    for (typed, code) in [
        (hash, "server-seed-impossible"),
        ("https://example.com/verify", "server-seed-impossible"),
        (&format!("{}...", &seed[..12]), "server-seed-impossible"),
        ("#NAME?", "server-seed-impossible"),
        (&seed[1..], "server-seed-miscopied"),
        (&seed[..63], "server-seed-miscopied"),
        (&format!("{seed}0"), "server-seed-miscopied"),
    ] {
        with_seed(typed, "").is("incomplete").finds("commitment", code);
        with_seed(typed, "--exact").is("fail");
        // The casino's own record cannot plead a slip.
        check("round", &with(&dealt, json!({"server_seed": typed}))).is("fail");
    }
    let zeros = run("deal --profile stake --server-seed demo --client-seed 007 --shoes 3").json();
    let round = &zeros["rounds"][0];
    let cards =
        |list: &serde_json::Value| list.to_string().replace(['[', ']', '"'], "").replace(',', " ");
    let sheet = format!(
        "Server seed,Hash,Client seed,Nonce,My cards,Dealer\ndemo,{DEMO_HASH},7,1,{},{}\n",
        cards(&round["hands"][0]["cards"]),
        cards(&round["dealer"])
    );
    Result::of(feed("epoch - --json --profile stake", sheet)).is("incomplete").mentions("\"007\"");
}

#[test]
fn the_casino_is_blamed_only_under_a_proved_seed_and_with_no_slip() {
    let is_blamed = |result: Result| {
        result.is("fail").0["summary"].to_string().contains("the casino is at fault.")
    };
    let unpaid = "--nonce 7 --hand KS,10D --dealer 2C,6H,AH --stake 1 --payout 0";
    assert!(is_blamed(typed(unpaid)));
    assert!(!is_blamed(Result::of(run(&format!("round --json --profile stake {unpaid}")))));
    assert!(!is_blamed(typed(&unpaid.replace("7", "6"))));
    assert!(!is_blamed(typed(&unpaid.replace("payout 0", "payout 1"))));
    let next_hash = run(&format!("round --json {} {unpaid}", DEMO.replace("2a97", "0000"))
        .replace("payout 0", "payout 2"));
    Result::of(next_hash)
        .fails("commitment", "commitment-wrong")
        .says("summary", "new or next seed");
    let review = |flags: &str| {
        feed(&format!("review - {flags}"), "Nonce,Bet,My cards,Dealer,Payout\n7,1,K 10,2 6 A,0\n")
            .out
    };
    assert!(review(DEMO).contains("the casino is at fault"));
    assert!(!review("--profile stake").contains("at fault"));
}

#[test]
fn tens_that_may_be_court_cards_raise_no_flag() {
    let epoch = deal("stake", 1, "--shoes 400");
    let tens = |cards: &serde_json::Value| {
        let ranks =
            cards.as_array().unwrap().iter().map(|card| rank(card).replace(['J', 'Q', 'K'], "10"));
        ranks.collect::<Vec<_>>().join(" ")
    };
    let unsplit =
        epoch["rounds"].as_array().unwrap().iter().filter(|round| round["hands"][1].is_null());
    let rows: String = unsplit
        .map(|round| format!("{},{}\n", tens(&round["hands"][0]["cards"]), tens(&round["dealer"])))
        .collect();
    Result::of(feed("review - --json --profile stake", format!("My cards,Dealer\n{rows}")))
        .has("card-odds", "pass");
}

#[test]
fn bust_or_blackjack_beside_cards_is_checked() {
    typed("--nonce 31 --hand 4,10/4,6,4 --dealer 6,bust").is("pass");
    typed("--nonce 7 --hand K,10 --dealer 2,bust").fails("play", "statement-wrong");
    typed("--nonce 7 --hand K,10 --dealer 2(20)").fails("play", "statement-wrong");
    run(&format!("round {DEMO} --nonce 7 --hand K,10,bust --dealer 2"))
        .is_refused("do not make a bust");
    let sheet =
        |row: &str| demo_sheet("", format!("Nonce,Me,My total,Dealer,Dealer total\n{row}\n"));
    for honest in ["2,J 2 3 8,bust,7,bust", "3,A Q,BJ,5,", "31,4 10 / 4 6 4,,bust,"] {
        sheet(honest).is("pass");
    }
    for wrong in
        ["7,K 10,,bust,", "7,K 10,,2,bust", "7,K 10,BJ,2,", "7,K 10,bust,2,", "7,K 10,,BJ,"]
    {
        sheet(wrong).fails("play", "statement-wrong");
    }
}

#[test]
fn a_win_that_is_called_a_loss_does_not_pass_as_a_surrender() {
    let lost = "Nonce,Bet,Me,Dealer,Result\n7,10,K 10,2,Lost\n";
    demo_sheet("", lost).is("fail");
    demo_sheet("--rule surrender=late", lost).asks(&["surrender-unstated"]);
    demo_sheet("--rule surrender=late --answer surrendered=yes", lost).is("pass");
    demo_sheet("--rule surrender=late --exact", lost).is("fail");
    demo_sheet("--rule surrender=late", lost.replace("Lost", "Surrender")).is("pass");
}

#[test]
fn words_in_the_place_of_a_seed_break_no_promise() {
    for words in ["hidden", "?", "seed:demo"] {
        let flags = DEMO.replace("--server-seed demo", &format!("--server-seed {words}"));
        let checked = run(&format!("round --json {flags} --nonce 7 --hand K,10 --dealer 2"));
        Result::of(checked).is("incomplete").lists("server-seed-impossible");
    }
}

#[test]
fn a_casinos_record_cannot_leave_a_column_open() {
    let round = json!({"nonce": 7, "stake": "10", "hands": [["K", "10"]], "dealer": ["2", "6", "A"],
        "payout": "10", "noted": {"payout_column": "Win"}});
    demo_sheet("", json!({"rounds": [round]}).to_string()).owes("10");
}

#[test]
fn a_hand_without_its_drawn_cards_leaves_a_shoe_open() {
    let mut shoe = deal("v1", 1, "--shoes 1");
    let hits = |round: &&mut serde_json::Value| round["actions"][0] == "hit";
    let round = rounds(&mut shoe).iter_mut().find(hits).unwrap();
    round["source"] = json!("person");
    round["hands"][0]["cards"].as_array_mut().unwrap().truncate(2);

    check("epoch", &shoe).is("incomplete").lists("card-unseen");
}

#[test]
fn a_win_that_is_nearly_a_doubles_is_a_double_paid_short() {
    // Nonce 27 deals 2 9 9 against Q 8. A double returns 40, and a hit 20.
    let hand = format!("round {DEMO} --nonce 27 --hand 2,9,9 --dealer Q,8 --stake 10 --json");
    let paid = |payout: &str| Result::of(run(&format!("{hand} --payout {payout}")));
    paid("39").owes("1");
    paid("19").owes("1");
    assert_eq!(paid("21").is("fail").0["owed"], json!([]));
}

#[test]
fn a_row_without_suits_that_is_entered_twice_accuses_no_casino() {
    let row = "4,10,3 K,4 7 4 5,-10\n";
    let result = demo_sheet("", format!("Nonce,Bet,My cards,Dealer cards,Profit\n{row}{row}"));
    assert_eq!(result.0["hints"][0]["id"], "row-entered-twice");
    assert!(!result.0["summary"].to_string().contains("casino is at fault"));
}

#[test]
fn cards_in_another_order_are_recognised_although_the_payout_is_wrong_too() {
    // Nonce 3 deals AD QC against 5H QS, which returns 25.
    for payout in ["15", "22"] {
        let result =
            typed(&format!("--nonce 3 --hand Q,A --dealer 5,Q --stake 10 --payout {payout}"));
        assert_eq!(result.0["hints"][0]["id"], "card-order");
        assert!(!result.0["summary"].to_string().contains("casino is at fault"));
    }
    // A casino that gave the dealer the player's blackjack is still blamed.
    typed("--nonce 3 --hand 5,Q --dealer A,Q --stake 10 --payout 0").says("summary", "at fault");
}

#[test]
fn an_amount_in_a_column_of_results_is_not_dropped() {
    let sheet = |result: &str| {
        format!("Nonce,Bet,My cards,Dealer cards,Result\n7,20,K 10,2 6 A,{result}\n")
    };
    for result in ["won 2", "won $20", "Win +20", "Win ($5)", "Won 5 dollars", "Win $5 profit"] {
        feed(&format!("epoch - {DEMO}"), sheet(result)).is_refused("column of their own");
    }
    for result in ["won", "won 20-19", "win (20)", "won 20"] {
        demo_sheet("", sheet(result)).is("pass").says("summary", "no payout was given");
    }
    let lost = "Nonce,My cards,Dealer cards,Result\n2,J 2 3 8,7,Lost 15\n";
    demo_sheet("", lost).is("pass");
    let baccarat = |result| {
        let sheet = format!("Bet on,Bet,Player,Banker,Result\nBanker,10,8 3 K,9 2 A,{result}\n");
        feed("epoch - --profile stake", sheet)
    };
    baccarat("won 5").is_refused("column of their own");
    assert_eq!(baccarat("won 2").code, 3);
}
