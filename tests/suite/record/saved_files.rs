//! Files as Windows, PowerShell and spreadsheets save them.

use crate::support::*;
use serde_json::json;

const SEEDS: &str = "--profile liqd --server-seed 6dca5e36b6b9dc56730e282ab3c2bae6 --client-seed audita6d2fe11bb1f \
                     --commitment 948eff896b5521c1064402dcd5557342210e03e0c4e864d0b83418bfb5e12f42";
const SHEET: &str = "nonce,hands,dealer,actions,stake,payout\n0,7H 9H 5H,10C JH,hit,0.10,0.20\n";

fn saved(text: &str) -> [Vec<u8>; 5] {
    let windows = format!("\u{feff}\r\n{}\r\n\r\n", text.replace('\n', "\r\n"));
    let utf16 = |bytes: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(bytes).collect();
    [
        text.trim_end().into(),
        text.replace('\n', "\n\n").into(),
        windows.clone().into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ]
}

#[test]
fn every_format_survives_every_encoding_and_line_ending() {
    let lines = format!("{}\n{}\n", deal("duel", 1, "--shoes 2"), deal("duel", 2, "--shoes 2"));
    let pretty_pair = format!("{:#}\n{:#}\n", deal("duel", 1, ""), deal("duel", 2, ""));
    let (epoch, archive) = (
        read("vectors/examples/epoch.json"),
        format!("{:#}", json!(crate::record::imports::stake_archive(1))),
    );
    for (command, text) in [
        ("epoch -", &*epoch),
        ("epoch -", &lines),
        ("epoch -", &pretty_pair),
        ("epoch -", &archive),
        ("epoch -", &format!("{:#}", crate::record::imports::liqd_capture())),
        (&format!("epoch - {SEEDS}"), SHEET),
        ("profiles -", "extends = 'duel'\n[blackjack]\npeek = false\n"),
        ("audit vectors/examples/epoch.json --quick --plan -", "epochs = 1\nauditor = 'Zoë'\n"),
        ("rtp --strategy -", &run("rtp --show-strategy").out),
        ("vectors -", &read("vectors/commitments.json")),
    ] {
        let clean = feed(&format!("{command} --json"), text);
        assert!(clean.code == 0 || text == archive, "{clean:?}");
        for bytes in saved(text) {
            let result = feed(&format!("{command} --json"), bytes).json();
            // The hash of a plan is that of its bytes.
            let [result, clean] =
                [result, clean.json()].map(|it| with(&it, json!({"documents": null})));
            assert_eq!(result, clean, "{command}");
        }
    }
}

#[test]
fn spreadsheets_of_every_country_give_the_same_record() {
    let rounds_of =
        |sheet: &str| feed(&format!("convert - {SEEDS}"), sheet).json()["rounds"].clone();
    let round_of = |sheet| with(&rounds_of(sheet)[0], json!({"noted": null, "currency": null}));
    assert_eq!(
        round_of(SHEET),
        json!({"nonce": 0, "actions": ["hit"], "stake": "0.1", "hands": [{"cards": ["7H", "9H", "5H"]}], "dealer": ["10C", "JH"], "payout": "0.2", "source": "person"})
    );
    for sheet in [
        "nonce;hands;dealer;actions;stake;payout\n0;7H 9H 5H;10C JH;hit;0,10;0,20\n",
        "nonce\thands\tdealer\tactions\tstake\tpayout\n0\t7♥ 9♥ 5♥\tTc Jh\tHit\t0,1\t0,2\n",
        "My blackjack, December\n\nNonce, Hands, DEALER, Actions, Stake, Payout,,\n0.0, 7H 9H 5H, 10C JH, hit, $0.10, 2E-01,,\n,,,,,,,\n",
        "sep=,\n\"nonce\",\"hand\",\"dealer\",\"actions\",\"stake\",\"payout\"\r\"0\",\"7H, 9H, 5H\",\"10C JH\",\"hit\",\"0,10 €\",\"0,20 €\"\r",
    ] {
        assert_eq!(round_of(sheet), round_of(SHEET), "{sheet}");
    }
    let amounts = rounds_of("nonce;cards;stake;payout\n0;7H;1.234,50;2,469\n");
    assert_eq!([&amounts[0]["stake"], &amounts[0]["payout"]], ["1234.5", "2.469"]);
}

#[test]
fn a_sheet_can_hold_seeds_splits_and_bets() {
    let split = "Profile,Server Seed,Client Seed,nonce,cards,actions,stake,perfect_pairs_stake,21+3_stake,payout\n\
                 liqd,7a18a3b3a6f54c0b3b981934ac31bdd9,audit677f0cfcf94a,23,CARDS,split stand stand,0.10,0.10,0.10,12.90\n";
    let shoe = run("shoe --profile liqd --server-seed 7a18a3b3a6f54c0b3b981934ac31bdd9 --client-seed audit677f0cfcf94a --nonce 23 --count 12 --json").json();
    let cards = shoe["cards"]
        .as_array()
        .unwrap()
        .iter()
        .map(|card| card.as_str().unwrap())
        .collect::<Vec<_>>()
        .join(" ");
    Result::of(feed("round - --json", split.replace("CARDS", &cards)))
        .has("cards", "pass")
        .has("payout", "pass");
    let unseeded = |sheet: &str| Result::of(feed("epoch - --json", sheet));
    unseeded("nonce,hands,dealer,stake,payout\n0,8H 10C|8D 9S,10S 7H,1,3\n").has("payout", "pass");
    unseeded("nonce,cards,actions,stake,payout\n0,AH 5C KH 5D,,1,2.5\n").has("payout", "pass");
    unseeded("nonce,player,banker,bet,stake,payout\n0,2H 4H,KC 7C,banker,10,19.5\n")
        .has("payout", "pass");
    let wrong = unseeded("Title\nnonce,hands,dealer,stake,payout\n\n0,8H 10C,10S 7H,1,9\n");
    assert_eq!(
        wrong.fails("payout", "payout-wrong").mentions("payout was 9").0["findings"][0]["line"],
        4
    );
}

#[test]
fn what_is_ambiguous_in_a_sheet_is_named() {
    for (sheet, cause) in [
        (
            &b"nonce;cards;stake\n0;7H;1,000\n"[..],
            "line 2: column \"stake\": \"1,000\" is ambiguous",
        ),
        (b"nonce;cards;stake\n0;7H;1.000\n", "\"1.000\" is ambiguous"),
        (b"nonce;cards;stake;payout\n0;7H;0,5;1.5\n", "\"1.5\" is ambiguous"),
        (b"nonce,cards,stake\n0,7H,0,10\n", "cell 4 holds \"10\" but has no heading"),
        (b"nonce,cards,stake\n0,7H", "is the file cut off?"),
        (b"0,AS AS\nnonce,cards\n1,7H\n", "line 1: it has cards, which would go unchecked"),
        (b"nonce,cards,payuot\n0,7H,1\n", "did you mean \"payout\"?"),
        (b"nonce,cards,Nonce\n0,7H,1\n", "is there twice"),
        (b"nonce,cards\n1.23457E+11,7H\n", "line 2: column \"nonce\""),
        (
            b"nonce,cards,client_seed\n0,7H,caf\xe9\n",
            "line 2: column \"client_seed\": this is not UTF-8",
        ),
    ] {
        feed("epoch -", sheet).is_refused(cause);
    }
}

#[test]
fn hex_is_lenient_only_where_the_profile_decodes_it() {
    let shouted = |epoch: &serde_json::Value, key: &str| {
        with(epoch, json!({key: format!(" 0x{} ", epoch[key].as_str().unwrap().to_uppercase())}))
    };
    check("epoch", &shouted(&shouted(&example_epoch(), "server_seed"), "commitment")).is("pass");
    check("epoch", &shouted(&deal("stake", 1, ""), "commitment")).is("pass");
    check("epoch", &shouted(&deal("stake", 1, ""), "server_seed"))
        .is("incomplete")
        .says("hints", "seed-spelling");
}

#[test]
fn a_players_own_headings_are_read_or_get_the_right_cure() {
    let sheet = |text: &str| feed(&format!("epoch - {SEEDS}"), text);
    assert_eq!(sheet("[December] hands\nNonce,Player,Dealer\n0,7H 9H 5H,10C JH\n").code, 0);
    sheet("nonce,cards,client_seed\n0,7H,me\n1,2C,\n0,3C,\n")
        .is_refused("line 4: the nonces start again");
    assert!(sheet("nonce,cards\n").out.contains("No hands were given"));
}

#[test]
fn json_of_another_shape_gets_its_cure() {
    for (rounds, cure) in [
        (json!(["@{nonce=0; cards=System.Object[]}"]), "-Depth"),
        (json!([{"nonce": 0, "cards": "System.Object[]"}]), "-Depth"),
        (json!([{"nonce": 0, "hands": ""}]), "-Depth"),
        (json!([{"nonce": 0, "cards": [19, 9]}]), "jq recipe"),
        (json!([{"nonce": 0, "cards": "2C", "bets": []}]), "jq recipe"),
    ] {
        feed("epoch -", json!({"rounds": rounds}).to_string()).is_refused(cure);
    }
}
