//! A player's own spreadsheet.

use crate::support::*;
use serde_json::{Value, json};

const OWN: &str = "\
Date,Nonce,Bet ($),My cards,Dealer's cards,Result,Profit,Notes
12/26/2026,0,$5.00,\"KH, AD\",\"9D, KC\",Blackjack,+7.50,
12/26/2026,1,$5.00,\"10C, 7H\",\"9S, QC\",Loss,($5.00),ouch
12/27/2026,2,$5.00,\"10H, 9D\",\"QH, 9H\",Tie,$ -,
TOTAL,,$15.00,,,,2.50,
";

pub fn sheet(flags: &str, text: impl AsRef<[u8]>) -> Result {
    Result::of(feed(&format!("epoch - --json --profile duel {flags}"), text))
}

pub fn rounds_of(flags: &str, text: impl AsRef<[u8]>) -> Value {
    feed(&format!("convert - --profile duel {flags}"), text).json()["rounds"].clone()
}

#[test]
fn usual_headings_signs_and_a_totals_row_are_understood() {
    let result = Result::of(feed("review - --json --profile duel", OWN));
    result.counts("payout", 3, 0).counts("play", 3, 0);
    assert_eq!(result.0["totals"][0]["net"], "2.5");
    assert_eq!([&result.0["days"][1]["day"], &result.0["days"][1]["net"]], ["12/27/2026", "0"]);
    let short = sheet("", OWN.replace("+7.50", "5"));
    assert_eq!(
        short.fails("payout", "payout-wrong").mentions("2.50 too little").0["owed"][0]["amount"],
        "2.5"
    );
    sheet("", OWN.replace("Loss", "Won")).fails("play", "statement-wrong");
}

#[test]
fn padding_titles_and_line_ends_change_nothing() {
    let plain = "nonce,client_seed,hands,dealer\n0,my seed,\"7H, 9H\",10C JH\n";
    let record = |text: &str| {
        with(&feed("convert - --profile stake", text).json(), json!({"converted_from": null}))
    };
    for text in [
        "nonce, client_seed, hands, dealer\n0, my seed, \"7H, 9H\", 10C JH\n".into(),
        format!("My 5\" book\n\n{plain}").replace('\n', "\r"),
    ] {
        assert_eq!(record(&text), record(plain), "{text}");
    }
    assert_eq!(record("nonce,client_seed,cards\n0, me,7H\n")["client_seed"], " me");
}

#[test]
fn amounts_are_read_as_people_type_them() {
    for (typed, meant) in
        [("−$1,250.50", "-1250.50"), ("$-5", "-5"), ("1,000,000", "1000000"), ("5 USDT", "5")]
    {
        assert_eq!(rounds_of("", format!("nonce,cards,net\n0,7H,\"{typed}\"\n"))[0]["net"], meant);
    }
    assert_eq!(
        rounds_of("", "nonce,cards,stake,payout\n0,7H,0.50,\"1,000\"\n")[0]["payout"],
        "1000"
    );
    assert_eq!(rounds_of("", "nonce,cards,stake\n0,7H,BTC 1e-5\n")[0]["currency"], "BTC");
    feed("epoch -", "nonce,cards,stake,payout\n0,7H,5 USDT,1 BTC\n")
        .is_refused("is not in \"USDT\"");
    feed("epoch -", "nonce,cards,net\n0,7H,LOST 5\n").is_refused("is not an amount");
    feed("epoch -", "nonce,cards,stake\n0,7H,\"1,0,0\"\n").is_refused("column \"stake\"");
}

#[test]
fn what_a_sheet_does_not_mark_is_no_reason_to_accuse() {
    let row =
        |cells: &str| sheet("", format!("Nonce,Bet,My cards,Dealer cards,Profit\n0,{cells}\n"));
    row("5,6C 5D 9H,10S 7H,10").counts("payout", 1, 0).says("summary", "Doubles are not marked");
    row("5,6C 5D 2H,10S 7H,-10").has("payout", "incomplete").lists("double-unstated");
    row("15,KH QD,AC 8S,5").is("incomplete").lists("insurance-unstated");
    row("0.00500000,KH QD,9C 8S,0.00000000")
        .fails("payout", "payout-wrong")
        .mentions("0.005 too little");
    row("5,KH QD,9C 8S,-").is("incomplete").has("payout", "skipped");
    row("5,KH 7D,9C 9S,-50")
        .fails("payout", "payout-wrong")
        .mentions("loss was 45 more than the bet");
    row("10,6C 5D 2H,10S 7H,-10").counts("payout", 1, 0);
    row("5,6C 5D 2H 2S,10S 7H,-10").fails("payout", "payout-wrong").mentions("5 too little");
    row("5,10C 10D,AS 7H,2.50").is("incomplete").lists("insurance-unstated");
    row("0.05,AC KD,9S 7H,0.08").is("incomplete").lists("amount-rounded");
    row("0.05,AC KD,9S 7H,0.05").fails("payout", "payout-wrong");
    sheet("", "Nonce,Stake,Hand,Dealer,Doubled,Profit\n0,5,6C 5D 2H,10S 7H,,-10\n")
        .fails("payout", "payout-wrong");
    sheet("", "nonce,stake,hands,dealer,payout,net\n0,5,KH QH,10S 7H,10,10\n")
        .fails("payout", "statement-wrong")
        .mentions("the profit is given as 10");
}

#[test]
fn a_baccarat_sheet_names_its_bet_and_its_winner() {
    let text =
        |row: &str| format!("Nonce,Bet,Amount,Player cards,Banker cards,Result,Profit\n1,{row}\n");
    let checked = |row| Result::of(feed("epoch - --json --profile stake", text(row)));
    checked("Banker,10,2H 4H,KC 7C,Banker,9.50").counts("payout", 1, 0).has("play", "pass");
    checked("Player,10,2H 4H,KC 7C,Loss,-10").counts("payout", 1, 0).has("play", "pass");
    checked("Player,10,2H 4H,KC 7C,Tie,-10").has("play", "fail");
}

#[test]
fn all_of_a_sheets_faults_come_in_one_message() {
    let ran = feed(
        "epoch -",
        "Nonce,Mood,My cards,Dealer cards,Bet\n0,7,1H 2H,3C 4X,5\nx,8,1H 2H,3C 4C,5\n2,9,KH QH,3C 4C,1.2.3\n",
    );
    for fault in [
        "5 things need fixing",
        "\n  line 1: unknown column \"Mood\"",
        "--column Mood=FIELD",
        "\n  lines 2, 3: column \"My cards\": unknown card \"1H\"",
        "\n  line 2: column \"Dealer cards\": unknown card \"4X\"",
        "\n  line 3: column \"Nonce\"",
        "\n  line 4: column ",
    ] {
        ran.is_refused(fault);
    }
}

#[test]
fn a_sheet_with_no_nonces_still_has_its_play_and_money_checked() {
    let text = format!("My cards,Dealer cards,Bet,Profit\n{}", "KH QH,10S 7H,5,5\n".repeat(9));
    let flags = format!("--server-seed {SEED} --client-seed me");
    for command in ["epoch", "review", "audit --quick"] {
        let result = Result::of(feed(&format!("{command} - --json --decks 1 {flags}"), &text));
        result
            .is("incomplete")
            .counts("payout", 9, 0)
            .counts("cards", 0, 0)
            .has("nonces", "incomplete");
    }
    check("epoch", &feed("convert -", &text).json()).is("incomplete").counts("payout", 9, 0);
    sheet("", text + "KH QH,10S 7H,5,0\n").fails("payout", "payout-wrong").mentions("5 too little");
    feed("epoch -", "nonce,cards\n0,7H\n,8H\n").is_refused("line 3: this hand has no nonce");
}

#[test]
fn a_result_may_be_the_dealers_or_any_21() {
    let text = |row: &str| format!("Bet,My cards,Dealer cards,Result,Profit\n{row}\n");
    sheet("", text("10,10 8,10 6 K,Bust,10")).has("play", "pass");
    sheet("", text("10,10 8,A K,Blackjack,-10")).has("play", "pass");
    sheet("", text("10,A K / A 9,10 J,Blackjack / Push,10")).has("play", "pass");
}

#[test]
fn a_column_is_named_by_its_heading() {
    let foreign = "Karten;Bank;Laune\nKH QH;10S 7H;gut\n";
    sheet("--column Karten=hands --column Bank=dealer --column Laune=ignore", foreign)
        .counts("play", 1, 0);
    feed("epoch - --column Bte=stake", OWN).is_refused("no sheet has a column headed \"Bte\"");
    feed("epoch - --column Bet=steak", OWN).is_refused("is not a kind of column");
}
