//! How rounds, seeds and other things are laid out on a sheet.

use crate::support::*;

const HEADER: &str = "Nonce,Bet,My cards,Dealer,Payout";

#[track_caller]
fn with_own_seeds(sheet: &str) -> Result {
    Result::of(feed("epoch - --json --allow-gaps", sheet))
}

/// The flag that an error offers for a heading with a space in it.
fn column_flag(heading: &str) -> String {
    let quote = if cfg!(windows) { '"' } else { '\'' };
    format!("--column {quote}{heading}=FIELD{quote}")
}

#[test]
fn every_table_of_a_sheet_is_read() {
    let stacked = format!(
        "{HEADER}\n7,10,K 10,2,PAID\n\nDay 2\nDealer,Hand,Nonce,Bet,Profit\n5,A Q,3,10,15\n"
    );
    let beside = format!("{HEADER},,{HEADER}\n3,10,A Q,5,25,,7,10,K 10,2,PAID\n");
    let grouped = ",,Player,,Dealer,,\nNonce,Bet,Cards,Total,Cards,Total,Payout\n3,10,A Q,BJ,5,,25\n7,10,K 10,20,2 6 A,19,PAID\n";
    for sheet in [&*stacked, &beside, grouped] {
        demo_sheet("", sheet.replace("PAID", "20")).is("pass").counts("payout", 2, 0);
        demo_sheet("", sheet.replace("PAID", "0")).owes("20");
    }
}

#[test]
fn every_other_row_and_column_is_named() {
    let sheet =
        format!("December\n{HEADER},Mood\n7,10,K 10,2,20,fine\n,,deposit,,100,\nTotal,10,,,20,\n");
    demo_sheet("", &sheet)
        .is("pass")
        .says("notes", "rows 1 and 4 to 5 are not hands")
        .says("notes", "Mood");
    feed("epoch - --exact", &sheet).is_refused("unknown column \"Mood\"");
    feed("epoch -", sheet.replace("fine", "2.50")).is_refused("unknown column \"Mood\"");
    demo_sheet("", format!("{HEADER}\n7,10,K 10,2,20\n8,10,?,,0\n"))
        .is("incomplete")
        .lists("rounds-unread");
    feed("epoch -", format!("3,10,A Q,5,0\n{HEADER}\n7,10,K 10,2,20\n"))
        .is_refused("line 1: it has cards");
}

#[test]
fn a_sheet_without_cards_is_told_so_first() {
    feed("epoch -", "Hand,Bet,Player,Dealer,Net\n1,10,17,19,-10\n2,10,BJ,10,15\n")
        .is_refused("standard input: this sheet has totals but no cards");
    feed("epoch -", "ID,Game,Amount,Payout,Status\n1,Blackjack,10,20,complete\n")
        .is_refused("standard input: this sheet has no cards");
    feed("epoch -", b"%PDF-1.7\n\0").is_refused("this is a PDF");
    feed("epoch -", b"\xff\xd8\xff\xe0\0\x10JFIF").is_refused("this is a picture");
}

#[test]
fn a_hand_may_be_spread_over_columns() {
    for sheet in [
        "Nonce,My hand,Dealer up,Dealer final\n7,K 10,2,2 6 A\n",
        "Nonce,My hand,Dealer up,Dealer final\n7,K 10,2,19\n",
        "Nonce,Card 1,Card 2,Dealer up,Hole card,Dealer draws\n7,K,10,2,6,A\n",
        "Nonce,P1,P2,D1,D2,D3\n7,K,10,2,6,A\n",
        "Nonce,My cards,,Dealer,,\n7,K,10,2,6,A\n",
        "Hand,Nonce,Player,Dealer\n1,7,KT,26A\n",
    ] {
        demo_sheet("", sheet).is("pass").counts("cards", 1, 0);
        demo_sheet("", sheet.replace('K', "9")).is("fail");
    }
    demo_sheet("", "Nonce,My hand,Dealer up,Dealer final\n7,K 10,2,20\n")
        .fails("play", "statement-wrong");
    demo_sheet("", "Nonce,My cards,Split hand,Dealer\n31,4 10,4 6 4,6\n2,J 2 3 8,,\n").is("pass");
}

#[test]
fn a_round_may_take_a_row_for_each_hand_or_bet() {
    for rows in ["31,10,4 10,6,20\n31,10,4 6 4,6,PAID", "31,10,4 10,6,20\n,20,4 6 4,,PAID"] {
        let sheet = format!("{HEADER}\n{rows}\n");
        demo_sheet("", sheet.replace("PAID", "40")).is("pass").counts("payout", 1, 0);
        demo_sheet("", sheet.replace("PAID", "0")).is("fail");
    }
    let baccarat = "Nonce,Bet on,Bet,Player,Banker,W/L,Profit\n2,B,10,J 2 3,7 4 8,W,9.5\n2,Tie,1,J 2 3,7 4 8,L,-1\n";
    demo_sheet("", baccarat).is("pass").counts("payout", 1, 0);
    demo_sheet("", baccarat.replace("9.5", "-10")).owes("19.5");
    demo_sheet("", baccarat.replace("L,-1", "W,-1")).is("fail");
}

#[test]
fn seeds_may_be_given_once_for_many_rows() {
    let rows = "3,10,A Q,5,25\n7,10,K 10,2,20";
    for sheet in [
        format!(
            "Casino,Stake\nServer seed:,demo\nClient seed: me\nHashed server seed,{DEMO_HASH}\n\n{HEADER}\n{rows}\n"
        ),
        format!(
            "{HEADER},,Casino,Stake.com\n3,10,A Q,5,25,,Hash,{DEMO_HASH}\n7,10,K 10,2,20,,Client seed,me\n,,,,,,Server seed,demo\n"
        ),
        format!(
            "{HEADER},Casino,Server seed,Hash,Client seed\n3,10,A Q,5,25,Stake,demo,{DEMO_HASH},me\n7,10,K 10,2,20,,,,\n"
        ),
        format!(
            "Server seed,Hash,Client seed\ndemo,{DEMO_HASH},me\nCasino:,Stake\n\n{HEADER}\n{rows}\n"
        ),
    ] {
        with_own_seeds(&sheet).is("pass").counts("cards", 2, 0);
    }
    feed("epoch - --profile liqd", format!("Casino,{HEADER}\nStake,7,10,K 10,2,20\n"))
        .is_refused("this row is from stake");
}

#[test]
fn the_currency_comes_from_a_sign_or_a_heading() {
    let currency =
        |sheet: String| demo_sheet("", sheet).is("fail").0["owed"][0]["currency"].clone();
    assert_eq!(currency(format!("{HEADER}\n3,€10,A Q,5,25\n7,10,K 10,2,0\n")), "EUR");
    assert_eq!(currency(format!("{HEADER} (BTC)\n7,10,K 10,2,0\n")), "BTC");
    assert_eq!(currency(format!("{HEADER},Coin\n7,$10,K 10,2,0,ltc\n")), "ltc");
    feed("epoch -", format!("{HEADER}\n7,£10,K 10,2,€20\n")).is_refused("is not in \"GBP\"");
}

#[test]
fn serial_dates_unix_fractions_and_a_clock_of_12_hours_are_understood() {
    let timed = |first: &str, second: &str| {
        format!("Time,{HEADER}\n{first},3,10,A Q,5,25\n{second},4,10,3 K,4,0\n")
    };
    for (first, second) in [("46382.5", "46382.51"), ("1798286400.25", "1798286460.5")] {
        let days = &feed(&format!("review - --json {DEMO}"), timed(first, second)).json()["days"];
        assert_eq!(
            [&days[0]["day"], &days[0]["rounds"]],
            [&serde_json::json!("2026-12-26"), &serde_json::json!(2)]
        );
    }
    let audit = |flags: &str| {
        let sheet = timed("2026-12-26 12:59", "2026-12-26 01:00").replace(",4,0", ",4 7 4 5,0");
        Result::of(feed(&format!("audit - --quick --json --allow-gaps {DEMO} {flags}"), sheet))
    };
    assert_ne!(audit("").check("times")["status"], "flag");
    audit("--exact").has("times", "flag");
}

#[test]
fn the_players_own_numbers_or_order_are_nonces_only_if_every_card_matches() {
    let rounds = ["A 4 A 8 7,Q 3 5", "J 2 3 8,7 4", "A Q,5 Q"];
    demo_sheet("", format!("Me,Dealer\n{}\n", rounds.join("\n")))
        .is("pass")
        .says("summary", "are taken as nonces");
    demo_sheet("", format!("Me,Dealer\n{}\n{}\n", rounds[1], rounds[0])).is("pass");
    let numbered =
        |last: &str| format!("Hand #,Bet,Me,Dealer,Payout\n3,10,A Q,5,25\nGame 7,10,{last},2,0\n");
    demo_sheet("", numbered("K 10")).owes("20");
    let other = demo_sheet("", numbered("K 9"));
    assert_eq!(
        other.is("incomplete").finds("cards", "nonce-not-given").0["findings"][0]["fixes"][0]["key"],
        "Hand #"
    );
}

#[test]
fn headings_may_be_phrases_and_unknown_ones_are_all_asked_about_at_once() {
    let phrases = "Ref (nonce),How much did you bet?,Cards I was dealt,The dealer's cards,Did you win?,Amount received (₹)\n";
    demo_sheet("", format!("{phrases}7,10,K 10,2,✅ Yes,20\n4,10,3 K,4,❌ No,nothing\n"))
        .is("pass")
        .counts("payout", 2, 0);
    let foreign = "Rodada;Aposta;Minhas cartas;Banca;Resultado\n7;10;K 10;2 6 A;ganhei\n";
    for flag in [
        "--column Rodada=FIELD",
        "--column Aposta=FIELD",
        &column_flag("Minhas cartas"),
        "--column Banca=FIELD",
    ] {
        feed("epoch -", foreign).is_refused(flag);
    }
}

#[test]
fn what_came_back_may_follow_from_other_columns() {
    let balances = "Nonce,Bet,Me,Dealer,Balance before,Balance after\n7,10,K 10,2,100,AFTER\n";
    demo_sheet("", balances.replace("AFTER", "110")).is("pass");
    demo_sheet("", balances.replace("AFTER", "90")).owes("20");
    let running = "Nonce,Bet,Me,Dealer,Balance\n2,10,J 2 3 8,7,90\n3,10,A Q,5,80\n";
    demo_sheet("", running).says("summary", "the balance does not follow");
    let side_bet = |heading: &str| {
        format!("Bet,PP bet,Me,Dealer,{heading},PP return\n10,1,KS KS,10C 7D,20,26\n")
    };
    let checked = |flags: &str, sheet| {
        Result::of(feed(&format!("epoch - --json --profile liqd {flags}"), sheet))
    };
    // The cards lack both a seed and a nonce.
    checked("", side_bet("Main return"))
        .counts("payout", 1, 0)
        .says("summary", "No revealed server seed")
        .says("summary", "No nonce");
    feed("epoch -", side_bet("Return")).is_refused("--column Return=main_payout");
    demo_sheet("", "Nonce,Starting hand,Draws,Upcard\n31,4 4,10 / 6 4,6\n7,K 10,,2\n").is("pass");
}

#[test]
fn a_round_that_no_table_takes_blocks_the_pass() {
    let checked = |sheet: &str| feed(&format!("epoch - --allow-gaps {DEMO}"), sheet);
    let header = "Nonce,Bet,Me,Dealer,Payout";
    let lower =
        format!("{header},,,,,,\n4,10,3 K,4,0,,{header}\n3,10,A Q,5,25,,7,10,K 10,2 6 A,0\n");
    checked(&lower).is_refused("need their headers in one row");
    for last in ["7\t10\tK 10\t2\t0", "7;10;K 10;2;0", "\"7,10,K 10,2,0\""] {
        checked(&format!("{header}\n4,10,3 K,4,0\n{last}\n")).is_refused("run together");
    }
    demo_sheet("", format!("{header}\n4,10,3 K,4,0\n7,,?,?,0\n")).is("incomplete");
    demo_sheet("", format!("{header},,\n4,10,3 K,4,0,,best hand: A K\n")).is("pass");
}

#[test]
fn headings_in_two_currencies_are_not_compared() {
    let sheet = |bet: &str, payout: &str, paid: &str| {
        format!("Nonce,Bet ({bet}),Me,Dealer,Payout {payout}\n7,10,K 10,2,{paid}\n")
    };
    for (bet, payout, paid) in [
        ("BTC", "(DOGE)", "20"),
        ("€", "($)", "20"),
        ("BTC", "(mBTC)", "20"),
        ("BTC", "", "20 DOGE"),
    ] {
        feed(&format!("epoch - {DEMO}"), sheet(bet, payout, paid)).is_refused("in one currency");
    }
    demo_sheet("", sheet("USDT", "($)", "20")).is("pass");
}

#[test]
fn a_blank_beside_one_row_of_a_round_is_no_payout_of_0() {
    let split = |column: &str, first: &str, second: &str| {
        let rows = format!("31,10,4 10,6 6 3 8,{first}\n31,10,4 6 4,6 6 3 8,{second}\n");
        demo_sheet("", format!("Nonce,Bet,Me,Dealer,{column}\n{rows}"))
    };
    split("Payout", "20", "").is("incomplete").lists("payout-withheld");
    split("Profit", "", "10").is("incomplete").lists("payout-withheld");
    split("Payout", "40", "").is("pass");
    split("Payout", "20", "0").owes("20");
    split("Payout", "7", "").is("fail");
}

#[test]
fn a_payout_column_may_show_a_lost_bet_with_a_minus() {
    let sheet =
        |won: &str| format!("Nonce,Bet,Me,Dealer,Payout\n4,10,3 K,4,-10\n7,10,K 10,2,{won}\n");
    demo_sheet("", sheet("20")).asks(&["payout-column-unclear"]);
    demo_sheet("--column Payout=payout", sheet("20")).is("pass");
    demo_sheet("--column Payout=payout", sheet("10")).owes("10");
    demo_sheet("", sheet("-10")).owes("20");
}

#[test]
fn an_unknown_column_that_may_be_the_missing_money_is_asked_about() {
    let in_units = "Nonce,Units bet,Me,Dealer,Units won\n7,1u,K 10,2,+0u\n";
    feed(&format!("epoch - {DEMO}"), in_units).is_refused(&column_flag("Units won"));
    let on_whom = "Apuesta a,Bet,Player,Banker,Payout\nBanca,10,8 K,7 Q,0\n";
    feed("epoch -", on_whom).is_refused(&column_flag("Apuesta a"));
}

#[test]
fn a_hands_number_its_value_and_a_double_in_its_result_are_read() {
    let by_hand = "Nonce,Hand,Bet,Cards,Value,Dealer,Payout\n7,1,10,K 10,20,2 6 A,20\n";
    demo_sheet("", by_hand).is("pass").counts("payout", 1, 0);
    demo_sheet("", by_hand.replace("10,20,2", "10,19,2")).fails("play", "statement-wrong");
    demo_sheet("", "nonce,bet,me,them,what happened,up/down\n11,10,5 6 4,9 10,dd lost,-20\n")
        .is("pass");
}

#[test]
fn a_remark_beside_a_result_is_no_result_of_the_first_hand() {
    let sheet =
        "Me,Dealer,Result\n8 10 / 8 9,10 8,\"split, lost\"\n8 9 / 8 10,10 8,\"split, lost\"\n";
    Result::of(feed("epoch - --json --profile duel", sheet)).counts("play", 2, 0);
}
