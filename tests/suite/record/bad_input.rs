//! Bad input gets exit 2 with the place and the cure, never a panic and never a verdict.

use crate::support::*;
use bjverify::record::Reader;
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use serde_json::json;

#[test]
fn wrong_flags_name_the_argument_and_the_cure() {
    let seeds = format!("--server-seed {SEED} --client-seed me --nonce 0");
    for (arguments, cause) in [
        (
            format!("round --server-seed {LIQD_SEED} --client-seed me --nonce 0 --cards 2C"),
            "which casino is this?",
        ),
        (
            format!(
                "round --profile v1 --server-seed {LIQD_SEED} --client-seed me --nonce 0 --cards 2C"
            ),
            "32 hex digits but should have 64",
        ),
        (
            format!("round --server-seed {LIQD_SEED} --client-seed me --nonce 0 --cards 2C"),
            "take this seed: liqd",
        ),
        (
            format!("shoe --profile liqd --server-seed {LIQD_COMMITMENT} --client-seed me"),
            "looks like the hashed server seed",
        ),
        ("commit --server-seed xyz".into(), "is not hex"),
        (
            format!("shoe --server-seed {SEED} --client-seed {}", "x".repeat(65)),
            "1 to 64 printable characters",
        ),
        (format!("round --server-seed {SEED} --nonce 0 --cards 2C"), "--client-seed"),
        (format!("round {seeds} --cards 7H,1X"), "unknown card \"1X\""),
        (format!("round {seeds} --hand 7H,9H"), "the dealer's cards are both needed"),
        (format!("round {seeds} --cards 2C --stake -1"), "negative"),
        (format!("round {seeds} --cards 2C --commitment {}", SEED.repeat(2)), "SHA-512"),
        (format!("round {seeds} --cards 2C --rule peak=true"), "did you mean \"peek\"?"),
        (format!("round {seeds} --cards 2C --rule max_hands=5"), "max_hands"),
        (format!("round {seeds} --cards 2C --decks 9"), "1 to 8"),
        (format!("round {seeds} --cards 2C --decks infinite"), "1 to 8"),
        (format!("round {seeds} --cards 2C --profile roulette"), "v1, liqd"),
        (
            format!("round {seeds} --cards 2C --profile duel --game baccarat"),
            "only blackjack is known",
        ),
        (
            format!(
                "deal --profile liqd --server-seed {LIQD_SEED} --client-seed {LIQD_CLIENT} --actions split"
            ),
            "split is not allowed: 7H 9H against 10C may hit, stand, double",
        ),
        (
            format!(
                "deal --profile liqd --server-seed {LIQD_SEED} --client-seed {LIQD_CLIENT} --actions hit,stand"
            ),
            "over before stand",
        ),
        ("round".into(), "nothing to check"),
        ("round vectors/examples/epoch.json".into(), "use `bjverify epoch`"),
        ("round vectors/examples/round.json --nonce 1".into(), "disagree on nonce"),
        ("epoch missing.json".into(), "cannot open missing.json"),
        ("simulate --rounds 0".into(), "--rounds"),
    ] {
        run(&arguments).is_refused(cause);
    }
}

#[test]
fn wrong_records_name_the_place_and_the_cure() {
    let epoch = read("vectors/examples/epoch.json");
    for (text, cause) in [
        (String::new(), "empty"),
        (epoch[..900].into(), "cut off"),
        (epoch.replacen("\"payout\"", "\"payuot\"", 1), "line 2, column"),
        (
            epoch.replacen("\"payout\"", "\"payuot\"", 1),
            "rounds[0].hands[0]: unknown key \"payuot\"; did you mean \"payout\"?",
        ),
        (
            epoch.replacen("\"dealer\": [", "\"dealer\": [\"1X\", ", 1),
            "rounds[0].dealer[0]: unknown card",
        ),
        (
            epoch.replacen("\"nonce\": 0", "\"nonce\": 0, \"nonce\": 1", 1),
            "duplicate key \"nonce\"",
        ),
        (
            epoch.replacen(
                "\"nonce\": 0",
                "\"nonce\": 0, \"extra\": {\"a\": [{\"b\": 1, \"\\u0062\": 2}]}",
                1,
            ),
            "duplicate key \"b\"",
        ),
        (
            epoch.replacen(
                "\"nonce\": 0",
                "\"nonce\": 0, \"bets\": {\"21+3\": {}, \"21+3\": {}}",
                1,
            ),
            "duplicate key",
        ),
        (
            epoch.replacen("\"nonce\": 0", "\"nonce\": 0, \"bets\": {\"insurence\": {}}", 1),
            "did you mean \"insurance\"?",
        ),
        (epoch.replacen("\"nonce\": 0", "\"nonce\": 18446744073709551616", 1), "too many digits"),
        (epoch.replacen("\"nonce\": 0", "\"nonce\": -1", 1), "not a whole number"),
        (epoch.replacen("\"nonce\": 0,", "", 1), "no nonce"),
        (epoch.replacen("\"demo\"", "1234", 1), "client_seed: this must be text"),
        (epoch.replacen("\"demo\"", "\"demo \"", 1), "stray space"),
        (epoch.replacen("bjverify/1", "bjverify/2", 1), "bjverify/1"),
        (epoch.replacen("blackjack", "baccarat", 1), "the cards or bets of blackjack"),
        (epoch.replacen("\"decks\": 2", "\"payout\": 2", 1), "belong inside"),
        (epoch.clone() + "}", "not valid JSON"),
        (format!("{}\n{{\"nonce\": 0, \"cards\": \"ZZ\"}}\n", example_round()), "line 2"),
        (json!({"history": [{"cards": [1, 2]}]}).to_string(), "jq recipe"),
        ("Dear casino".into(), "jq recipe"),
    ] {
        feed("epoch -", text).is_refused(cause);
    }
    feed("epoch -", b"{\"client_seed\": \"caf\xe9\"}").is_refused("not UTF-8");
}

#[test]
fn past_each_limit_comes_a_refusal() {
    let round = |fields: &str| format!("{{\"nonce\": 0, {fields}}}");
    for text in [
        round(&format!("\"cards\": \"{}\"", "2C ".repeat(417))),
        round(&format!("\"cards\": {:?}", ["2C"; 417])),
        round(&format!("\"dealer\": \"2C\", \"hands\": {:?}", [["2C"]; 17])),
        round(&format!("\"cards\": \"2C\", \"stake\": {}", "9".repeat(65))),
        round("\"cards\": \"2C\", \"stake\": 1e999999999"),
        round(&format!("\"cards\": \"2C\", \"client_seed\": \"{}\"", "x".repeat(4097))),
        round(&format!("\"cards\": \"2C\", \"note\": \"{}\"", "x".repeat(70_000))),
        round(&format!("\"cards\": \"2C\", \"extra\": {}{}", "[".repeat(100), "]".repeat(100))),
        format!("nonce,cards\n0,\"{}", "x".repeat(2 << 20)),
    ] {
        feed("epoch -", text).is_refused("limit");
    }
    feed("epoch -", "[".repeat(1 << 20)).is_refused("line 1");
    feed("audit vectors/examples/epoch.json --plan -", "[simulation]\nrounds = 1_000_000_000_000")
        .is_refused("line 2, simulation.rounds");

    let folder = Folder::new();
    folder.put("huge.json", format!("[\n{}", " ".repeat(1 << 17)));
    std::fs::File::options()
        .write(true)
        .open(folder.path("huge.json"))
        .unwrap()
        .set_len((1 << 30) + 1)
        .unwrap();
    folder.run("epoch huge.json").is_refused("limit of 1 GiB");
}

#[test]
#[cfg_attr(not(unix), ignore = "needs a POSIX shell")]
fn a_records_text_stays_text() {
    let nasty = "\u{1b}]0;x\u{7}\u{9b}2J\u{202e}'$(touch pwned)`<script>";
    let folder = Folder::new();
    let record = with(
        &example_round(),
        json!({"client_seed": nasty, "id": nasty, "time": nasty, "currency": nasty, "bets": {nasty: {"stake": "1"}}}),
    );
    folder
        .put("round.json", &record)
        .put("key.json", json!({nasty: 1}))
        .put("plan.toml", format!("auditor = {}", json!(nasty)));
    for command in [
        "round round.json",
        "round round.json --json",
        "epoch round.json",
        "convert round.json",
        "epoch key.json",
        "audit round.json --quick --plan plan.toml --html page.html",
    ] {
        let ran = folder.run(command);
        assert!(
            !(ran.out + &ran.err).contains(['\u{1b}', '\u{7}', '\u{9b}', '\u{202e}']),
            "{command}"
        );
    }
    let page = std::fs::read_to_string(folder.path("page.html")).unwrap();
    assert!(
        page.contains("&lt;script&gt;") && !page.contains("<script") && !page.contains('\u{1b}')
    );
    assert_eq!(folder.run("convert round.json").json()["client_seed"], nasty);

    // The lines that `--explain` prints run as they stand, and give what they say.
    let explained = execute(
        std::process::Command::new(program()).args([
            "shoe",
            "--profile",
            "stake",
            "--count",
            "1",
            "--explain",
            "--server-seed",
            nasty,
            "--client-seed",
            nasty,
        ]),
        b"",
    )
    .out;
    let lines: Vec<&str> = explained.lines().map(str::trim).collect();
    let commands: Vec<_> = lines.windows(2).filter(|pair| pair[0].starts_with("printf")).collect();
    assert_eq!(commands.len(), 2);
    for pair in commands {
        assert!(shell(pair[0], &folder.path("")).out.trim().ends_with(pair[1]), "{pair:?}");
    }
    assert!(!folder.path("pwned").exists());
}

#[test]
fn an_output_is_written_whole_and_never_over_an_input() {
    let folder = Folder::new();
    folder.put("in.json", example_epoch()).put("cut.json", "{").put("out.json", "precious");
    folder.run("convert in.json -o ./in.json").is_refused("is also one of the files being read");
    folder
        .run("audit in.json --quick --html in.json")
        .is_refused("is also one of the files being read");
    folder.run("convert in.json cut.json -o out.json --force").is_refused("cut off");
    folder.run("convert in.json -o nowhere/out.json").is_refused("a folder that exists");
    assert_eq!(std::fs::read_to_string(folder.path("out.json")).unwrap(), "precious");
    folder.run("convert in.json -o out.json --force");
    folder.check("epoch out.json").is("pass");
    assert_eq!(std::fs::read_dir(folder.path("")).unwrap().count(), 3);
}

#[test]
fn damaged_records_never_panic() {
    let pieces = [
        "",
        "0",
        "-1",
        "1e64",
        "18446744073709551615",
        "null",
        "[]",
        "{}",
        "\"\"",
        "\"AS\"",
        "\"split\"",
        ",",
        "|",
        "\n",
        "é",
    ];
    let sheet =
        "nonce,hands,dealer,actions,stake,payout\n0,8H 10C|8D 9S,10S 7H,split stand stand,1,3\n";
    let archive = json!(crate::record::imports::stake_archive(1)[..3]);
    let mut chance = Xoshiro256PlusPlus::seed_from_u64(7);
    let mut read_whole = 0;
    for sample in [
        read("vectors/examples/round.json"),
        read("vectors/examples/epoch.json"),
        crate::record::imports::liqd_capture().to_string(),
        archive.to_string(),
        sheet.into(),
    ] {
        let words: Vec<&str> = sample.split_inclusive([':', ',', '[', ']', '{', '}']).collect();
        for _ in 0..400 {
            let (mut damaged, at) = (
                words.iter().map(|word| word.to_string()).collect::<Vec<_>>(),
                chance.next_u32() as usize % words.len(),
            );
            damaged[at] = format!(
                "{}{}",
                pieces[chance.next_u32() as usize % pieces.len()],
                &words[at][words[at].len() - 1..]
            );
            let mut reader = Reader::default();
            if reader.read("damaged", damaged.concat().as_bytes(), None).is_ok() {
                read_whole += usize::from(
                    bjverify::verify::verify(&reader.finish().unwrap(), &Default::default())
                        .is_ok(),
                );
            }
        }
    }
    assert!(read_whole > 50, "too few damaged records reached the checks: {read_whole}");
}
