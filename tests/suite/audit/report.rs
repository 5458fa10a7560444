//! What an audit hands over: the report, the sheet of findings and JUnit.

use crate::audit::checks::{CAPTURE, PLAN};
use crate::support::*;
use bjverify::core::Hash;
use serde_json::{Value, json};

fn text_of(folder: &Folder, name: &str) -> String {
    std::fs::read_to_string(folder.path(name)).unwrap()
}

pub fn first_page(page: &str) -> &str {
    let start = page.find("<section class=\"first-page\">").unwrap();
    &page[start..page.find("Live table").unwrap()]
}

/// 250 hands are paid 0.25 short, and one card is changed.
fn forged() -> Value {
    let mut capture = deal("duel", 1, "--shoes 900");
    let won = rounds(&mut capture).iter_mut().filter(|round| round["payout"] == "2");
    for (at, round) in won.filter(|round| round["hands"][0]["payout"] == "2").take(250).enumerate()
    {
        (round["payout"], round["hands"][0]["payout"]) = (json!("1.75"), json!("1.75"));
        round["id"] = json!(
            ["=1+1", "@sum", "-2", "+x", "a,\"b\"\n<i>"][at % 5].to_string() + &at.to_string()
        );
    }
    capture["rounds"][899]["dealer"][0] = capture["rounds"][898]["dealer"][0].clone();
    with(&capture, json!({"currency": "usd"}))
}

#[test]
fn findings_are_grouped_by_cause_with_their_status_and_all_are_in_the_sheet() {
    let plan = "[findings.payout]\nstatus = 'repaid'\nnote = 'On <b>Monday</b>.'\n[findings.nonces]\nstatus = 'fixed'\n\
                [[observations]]\ntitle = 'Help page'\nseverity = 'low'\ntext = \"\"\"One\nline.\n\nAnother.\"\"\"";
    let folder = Folder::new();
    folder.put("capture.json", forged()).put("plan.toml", plan);
    let result =
        folder.check("audit capture.json --plan plan.toml --quick --html r.html --findings f.csv");
    let causes = result.is("fail").0["causes"].as_array().unwrap();
    let causes: Vec<_> = causes
        .iter()
        .map(|it| json!([it["id"], it["severity"], it["findings"], it["status"]]))
        .collect();
    assert_eq!(
        json!(causes),
        json!([["cards", "critical", 1, "open"], ["payout", "high", 250, "repaid"]])
    );

    let page = text_of(&folder, "r.html");
    for words in [
        "The cards are not those",
        "Some rounds are paid too little",
        "62.50 USD",
        "repaid",
        "House edge",
    ] {
        assert_eq!(first_page(&page).matches(words).count().min(1), 1, "{words}");
    }
    assert_eq!(first_page(&page).matches("1.75").count(), 1);
    for words in [
        "It happened 250 times",
        "On &lt;b&gt;Monday",
        "<p>One<br>line.</p><p>Another.</p>",
        "Known only from the plan",
    ] {
        assert!(page.contains(words), "{words}");
    }

    let sheet = text_of(&folder, "f.csv");
    let mut reader = csv::Reader::from_reader(sheet.as_bytes());
    let column =
        |name: &str| sheet.lines().next().unwrap().split(',').position(|it| it == name).unwrap();
    let rows: Vec<csv::StringRecord> = reader.records().map(|row| row.unwrap()).collect();
    assert_eq!(rows.len(), 251);
    assert!(
        rows[1..]
            .iter()
            .all(|row| (&row[column("owed")], &row[column("currency")]) == ("0.25", "usd"))
    );
    assert!(rows.iter().flatten().all(|cell| !cell.starts_with(['=', '+', '-', '@'])));
    assert_eq!((&rows[1][column("id")], &rows[246][column("id")]), ("'=1+10", "'=1+1245"));

    let plain = folder.check("audit capture.json --plan plan.toml --quick --threads 1");
    assert_eq!(plain.0, result.0);
}

#[test]
fn the_report_gives_every_hash_and_no_folder() {
    let (folder, chart) = (Folder::new(), run("rtp --profile duel --show-strategy").out);
    let files = [
        ("capture.json", CAPTURE.to_string()),
        ("plan.toml", format!("\u{feff}{}", PLAN.replace('\n', "\r\n"))),
        ("mine.toml", "extends = 'duel'\nname = 'duel'".into()),
        ("chart.txt", chart),
    ];
    for (name, text) in &files {
        folder.put(name, text);
    }
    let [capture, plan, profile, chart] =
        files.each_ref().map(|(name, _)| folder.path(name).display().to_string());
    let flags = format!(
        "--plan={plan} --profile {profile} --strategy {chart} --html r.html --findings f.csv"
    );
    folder.put("bad.json", forged());
    let bad = folder.path("bad.json").display().to_string();
    for input in [&bad, &capture] {
        folder.check(&format!("audit {input} --quick {flags}"));
        let name = folder.path("").file_name().unwrap().to_str().unwrap().to_string();
        assert!(
            !text_of(&folder, "r.html").contains(&name)
                && !text_of(&folder, "f.csv").contains(&name)
        );
    }
    let page = text_of(&folder, "r.html");
    for (name, text) in files {
        assert!(page.contains(&Hash::Sha256.of(text.as_bytes()).to_string()), "{name}");
    }
    assert!(page.contains("bjverify audit capture.json --quick --plan=plan.toml --profile mine.toml --strategy chart.txt<"));
}

#[test]
fn the_report_has_the_game_in_words_and_one_round_worked_to_its_payout() {
    let folder = Folder::new();
    folder.put("round.json", example_round()).run("audit round.json --quick --html r.html");
    let page = text_of(&folder, "r.html");
    // The LIQD audit's rules and its worked round.
    for words in [
        "8 decks, shuffled afresh",
        "stands on a soft 17",
        "a natural 3:2",
        "Perfect 25:1",
        "HMAC-SHA-256",
        "win, 21 against 20",
        LIQD_SEED,
        "openssl dgst",
    ] {
        assert!(page.contains(words), "{words}");
    }
    folder
        .put("coups.json", deal("v1", 1, "--game baccarat --bet banker"))
        .run("audit coups.json --quick --html r.html");
    let page = text_of(&folder, "r.html").to_lowercase();
    let body = &page[page.rfind("</style>").unwrap()..];
    assert!(body.contains("third cards") && body.contains("0.95:1"));
    for words in ["soft 17", "insurance", "split", "21+3", "surrender"] {
        assert!(!body.contains(words), "{words}");
    }
}

#[test]
fn a_probe_takes_the_place_of_the_disclaimer_and_counts_in_the_verdict() {
    let (folder, probed) = (
        Folder::new(),
        run(&format!("probe --json -- {} dealer --profile liqd", program())).json(),
    );
    folder.put("round.json", example_round()).put("other.json", deal("duel", 1, ""));
    let audit = |probed: &Value| {
        folder
            .put("probe.json", probed)
            .check("audit round.json --quick --live probe.json --html r.html")
    };
    let result = audit(&probed);
    assert!(
        !result.is("pass").counts("live", 39, 0).0["not_proven"]
            .to_string()
            .contains("live service")
    );
    assert!(
        text_of(&folder, "r.html").contains("RACE-001")
            && !text_of(&folder, "r.html").contains("live service")
    );

    let mut failed = probed.clone();
    for at in [0, 5] {
        failed["checks"][at] =
            with(&failed["checks"][at], json!({"verdict": "fail", "reason": "it broke"}));
    }
    audit(&failed).is("fail").counts("live", 39, 2);
    let page = text_of(&folder, "r.html");
    assert!(
        first_page(&page).find("revealed during a round").unwrap()
            < first_page(&page).find("open several rounds").unwrap()
    );
    audit(&with(&probed, json!({"requests_overlapped": false})));
    assert!(first_page(&text_of(&folder, "r.html")).contains("the requests never raced"));
    audit(&with(&probed, json!({"verdict": "incomplete"}))).is("incomplete");
    folder
        .run("audit round.json --quick --live probe.json --rule blackjack_pays=6:5")
        .is_refused("blackjack_pays \"3:2\"");
    folder.run("audit other.json --quick --live probe.json").is_refused("the probe is of liqd");
    folder
        .put("probe.json", with(&probed, json!({"checks": []})))
        .run("audit round.json --live probe.json")
        .is_refused("fewer than");
    folder
        .put("probe.json", result.0)
        .run("audit round.json --live probe.json")
        .is_refused("probe --json");
}

#[test]
fn junit_is_green_only_for_a_pass() {
    let folder = Folder::new();
    folder.put("good.json", example_epoch()).put("bad.json", forged());
    folder.put("hidden.json", with(&example_epoch(), json!({"server_seed": null})));
    for command in ["epoch", "audit --quick"] {
        for (file, code, mark) in
            [("good", 0, None), ("bad", 1, Some("<failure")), ("hidden", 3, Some("<error"))]
        {
            assert_eq!(folder.run(&format!("{command} {file}.json --junit out.xml")).code, code);
            let xml = text_of(&folder, "out.xml");
            assert!(xml.contains("name=\"cards\"") && !xml.contains("<i>"));
            assert_eq!(["<failure", "<error"].into_iter().find(|mark| xml.contains(mark)), mark);
        }
        folder
            .run(&format!("{command} good.json --junit good.json"))
            .is_refused("is also one of the files being read");
    }
    let vector = |id, cards| with(&example_round(), json!({"id": id, "cards": cards}));
    folder.put(
        "ours.json",
        json!([vector("right", "7H 10C 9H JH 5H"), vector("wrong", "7H 10C 9D JH 5H")]),
    );
    assert_eq!(folder.run("vectors ours.json --junit out.xml").code, 1);
    let xml = text_of(&folder, "out.xml");
    assert!(
        xml.contains("tests=\"2\"")
            && xml.contains("failures=\"1\"")
            && xml.contains("ours.json: wrong")
    );
}

#[test]
fn the_first_page_says_what_its_figures_rest_on() {
    let folder = Folder::new();
    let first_page_of = |record: Value, flags: &str| {
        folder.put("in.json", record).run(&format!("audit in.json --quick --html r.html {flags}"));
        first_page(&text_of(&folder, "r.html")).to_string()
    };
    assert!(
        first_page_of(example_round(), "--rule surrender=late")
            .contains("The auditor set surrender=late")
    );
    assert!(first_page_of(deal("float-literal", 1, ""), "").contains("if the shuffle were fair"));
    let mut one_timed = deal("stake", 1, "--shoes 3");
    one_timed["rounds"][1]["time"] = json!("2026-03-04");
    let page = first_page_of(one_timed, "");
    assert!(page.contains("by the times of 1 round") && page.contains("some are assumed"));
}

#[test]
fn a_status_for_missing_proof_does_not_close_a_fault_and_files_keep_apart() {
    let folder = Folder::new();
    let hidden = with(&deal("duel", 2, ""), json!({"server_seed": null}));
    let mut wrong = deal("duel", 3, "");
    wrong["commitment"] = json!(SEED);
    std::fs::create_dir(folder.path("more")).unwrap();
    folder.put("in.json", forged()).put("more/in.json", json!([hidden, wrong]));
    folder.put(
        "plan.toml",
        "findings.cards.unproven.status = 'asked for'\nfindings.crads.status = 'x'",
    );
    let ran = folder.run("audit in.json more --plan plan.toml --quick --json --findings f.csv");
    assert!(ran.err.contains("[findings.crads]"), "{}", ran.err);
    let result = Result::of(ran);
    let status = |id| {
        &result.0["causes"].as_array().unwrap().iter().find(|it| it["id"] == id).unwrap()["status"]
    };
    assert_eq!([status("cards"), status("cards.unproven")], ["open", "asked for"]);
    result.says("summary", "because no revealed server seed was given.");
    assert!(text_of(&folder, "f.csv").contains("in.json (2)"));
}
