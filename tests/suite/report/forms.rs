//! Every job gives the one result, and its forms of output agree.

use crate::support::tables::dealer;
use crate::support::*;
use serde_json::{Value, json};

fn first_win(record: &mut Value) -> &mut Value {
    rounds(record).iter_mut().find(|round| round["payout"] == "2").unwrap()
}

fn with_a_payout_withheld() -> Value {
    let mut record = deal("stake", 1, "--shoes 12");
    let win = first_win(&mut record);
    *win = with(
        win,
        json!({"payout": null, "hands": [with(&win["hands"][0], json!({"payout": null}))]}),
    );
    record
}

/// The element inside a JUnit case.
fn junit_outcome<'a>(xml: &'a str, name: &str) -> &'a str {
    let case = xml.split_once(&format!("<testcase name=\"{name}\"")).unwrap().1;
    case.split('<').nth(1).unwrap().split([' ', '>']).next().unwrap()
}

#[test]
fn each_check_has_one_status_in_json_text_html_and_junit() {
    let mut forged = deal("stake", 1, "--shoes 12");
    first_win(&mut forged)["payout"] = "1".into();
    let unrevealed = with(&deal("stake", 1, "--shoes 12"), json!({"server_seed": null}));
    let cases = [
        (with_a_payout_withheld(), "payout", "incomplete"),
        (unrevealed, "cards", "incomplete"),
        (forged, "payout", "fail"),
        (deal("float-literal", 1, "--shoes 3"), "shuffle", "flag"),
    ];
    for (record, id, status) in &cases {
        for command in ["epoch", "review", "audit --quick"] {
            let folder = Folder::new();
            let run = format!("{command} in.json --html page.html --junit checks.xml --verbose");
            let (text, result) = (folder.put("in.json", record).run(&run).out, folder.check(&run));
            result.has(id, status);
            let (xml, page) = (folder.text("checks.xml"), folder.text("page.html"));
            let mut in_page = page.split("<tr><td><span class=\"status ").skip(1);
            for check in result.0["checks"].as_array().unwrap() {
                let (id, status) =
                    (check["id"].as_str().unwrap(), check["status"].as_str().unwrap());
                assert!(text.contains(&format!("\n  {status:<11}{id} ")), "{id} {status}: {text}");
                assert!(in_page.next().unwrap().starts_with(status), "{command}: {id}");
                let element = match status {
                    "pass" => "system-out",
                    "skipped" => "skipped",
                    "incomplete" => "error",
                    _ => "failure",
                };
                assert_eq!(junit_outcome(&xml, id), element, "{id}");
            }
        }
    }
}

#[test]
fn junit_has_what_jenkins_and_gitlab_need() {
    let folder = Folder::new();
    folder.put("in.json", with_a_payout_withheld()).run("epoch in.json --junit checks.xml");
    let xml = folder.text("checks.xml");
    assert!(!xml.lines().nth(1).unwrap().contains("skipped"), "{xml}");
    assert!(
        xml.split("<testcase ").skip(1).all(|case| case
            .split('>')
            .next()
            .unwrap()
            .contains(" time="))
    );
    let error = xml.split_once("<error type=\"payout-withheld\"").unwrap().1;
    assert!(
        error
            .split_once('>')
            .unwrap()
            .1
            .split_once("</error>")
            .unwrap()
            .0
            .contains("in.json, nonce"),
        "{xml}"
    );
}

#[test]
fn every_job_has_the_fields_of_the_one_schema() {
    let folder = Folder::new();
    folder.put("in.json", example_epoch());
    let results = [
        ("verdict", folder.run("epoch in.json --json")),
        ("review", folder.run("review in.json --json")),
        ("audit", folder.run("audit in.json --quick --json")),
        ("vectors", run("vectors vectors/commitments.json --json")),
        ("probe", folder.play("probe --json --budget 1", &dealer("--profile stake"))),
    ];
    let schema = run("schema result").json();
    for (job, ran) in results {
        let result = ran.json();
        assert_eq!([&result["format"], &result["job"]], ["bjverify-result/1", job]);
        for field in schema["required"].as_array().unwrap() {
            assert!(result.get(field.as_str().unwrap()).is_some(), "{job} lacks {field}");
        }
        assert!(result["findings"].as_array().unwrap().iter().all(|it| it["code"].is_string()));
    }
}

#[test]
fn a_fix_is_a_value_that_only_the_command_line_words_as_a_flag() {
    let mut record = deal("stake", 1, "--shoes 12");
    rounds(&mut record).remove(3);
    let folder = Folder::new();
    let result = folder.put("in.json", &record).check("epoch in.json --html page.html");
    assert_eq!(result.0["findings"][0]["fixes"], json!([{"option": "allow-gaps"}]));
    assert!(
        !result.0.to_string().contains("--allow") && !folder.text("page.html").contains("--allow")
    );
    assert!(folder.run("epoch in.json").out.contains("Run again with --allow-gaps"));
    folder.check("epoch in.json --allow-gaps").is("pass");

    let unusual = check("epoch", &deal("float", 1, "--shoes 12 --rule rounding=down:0.25"));
    let fix = &unusual.is("incomplete").0["findings"][0]["fixes"][0];
    assert_eq!([&fix["option"], &fix["key"], &fix["value"]], ["rule", "rounding", "down:0.25"]);
}

#[test]
fn each_unknown_bet_is_a_finding_with_its_own_stake() {
    let mut record = deal("stake", 1, "--shoes 3");
    let lost = |stake| json!({"stake": stake, "payout": "0"});
    record["rounds"][0]["bets"] = json!({"lucky_ladies": lost("1"), "buster": lost("20")});
    record["rounds"][2]["bets"] = json!({"buster": lost("300")});
    let result = check("epoch", &record);
    let findings = result.is("incomplete").0["findings"].as_array().unwrap();
    let mut found: Vec<String> = findings
        .iter()
        .map(|it| {
            format!("{} {} {}", it["code"], it["bet"], it["at_stake"][0]["amount"]).replace('"', "")
        })
        .collect();
    found.sort();
    assert_eq!(found, ["bet-unknown buster 320", "bet-unknown lucky_ladies 1"]);
}

#[test]
fn any_number_of_unknown_bets_keeps_the_list_short_and_the_sum_whole() {
    let mut record = deal("stake", 1, "--shoes 400");
    for (at, round) in
        rounds(&mut record).iter_mut().enumerate().filter(|(_, it)| it["bets"].is_null()).take(300)
    {
        round["bets"] = json!({format!("invented_{at}"): {"stake": "1", "payout": "0"}});
    }
    let result = check("epoch", &record);
    assert_eq!(result.0["at_stake"][0]["amount"], "300");
    assert!(result.0["findings_total"].as_u64().unwrap() <= 100);
}

#[test]
fn an_audit_lists_only_the_checks_of_the_games_played() {
    for (game, own, other) in
        [("baccarat", "tableau", "soft-17"), ("blackjack", "soft-17", "tableau")]
    {
        let result = check("audit --quick", &deal("stake", 1, &format!("--game {game} --shoes 5")));
        let has = |id: &str| result.0["checks"].as_array().unwrap().iter().any(|it| it["id"] == id);
        assert!(has(own) && !has(other), "{game}");
    }
}

#[test]
fn one_round_is_a_lone_round_unless_it_says_that_it_covers_more() {
    let mut record = with(&deal("v1", 1, "--shoes 3"), json!({"last_nonce": null}));
    let is_in_mid_shoe = |round: &&Value| round["nonce"] == 2;
    record["rounds"] =
        json!([record["rounds"].as_array().unwrap().iter().filter(is_in_mid_shoe).nth(4)]);
    check("epoch", &record).is("pass").has("nonces", "skipped");
    check("epoch", &example_round()).is("pass").has("nonces", "pass");
    for claim in [json!({"last_nonce": 2}), json!({"first_nonce": 0})] {
        check("epoch", &with(&record, claim)).is("fail");
    }
}

#[test]
fn a_probe_has_a_random_seed_with_which_it_can_be_repeated() {
    let played = |flags: &str| {
        let mut probe = std::process::Command::new(program());
        probe
            .args(format!("probe --json --tries 1 {flags} --").split_whitespace())
            .args(dealer("--profile stake"));
        let result = execute(&mut probe, b"").json();
        (
            result["seed"].as_str().unwrap().to_string(),
            result["epochs"].clone(),
            result["money"].clone(),
        )
    };
    let first = played("");
    assert_eq!(played(&format!("--seed {}", first.0)), first);
    assert_ne!(played("").1, first.1);
}

#[test]
fn a_lone_round_has_all_that_it_says_checked() {
    let dealt =
        with(&deal("stake", 1, "--nonce 7"), json!({"first_nonce": null, "last_nonce": null}));
    let own_next = with(&dealt, json!({"next_commitment": dealt["commitment"]}));
    let doubt = json!({"nonce": 7, "reason": "cut off", "at_stake": "1"});
    for command in ["round", "epoch", "review"] {
        check(command, &dealt).is("pass");
        check(command, &own_next).is("flag").finds("chain", "link-to-used-seed");
        let doubted = check(command, &with(&dealt, json!({"doubts": [doubt]})));
        doubted.is("incomplete").lists("recorder-cut-off").has("balance", "incomplete");
    }
}

#[test]
fn a_suggested_flag_is_one_that_the_command_takes() {
    let no_nonce = with(&example_round(), json!({"nonce": null}));
    assert!(feed("round -", no_nonce.to_string()).out.contains("with --nonce"));
    assert!(!feed("epoch -", no_nonce.to_string()).out.contains("with --nonce"));

    let mut record = deal("stake", 1, "");
    record["rounds"][0]["bets"] = json!({"21+3": {"stake": "1", "payout": "0"}});
    let result = check("epoch", &record);
    let fixes = result.finds("payout", "bet-unknown").0["findings"][0]["fixes"].as_array().unwrap();
    let flags: String =
        fixes.iter().map(|fix| format!(" --rule {}=9", fix["key"].as_str().unwrap())).collect();
    check(&format!("epoch{flags}"), &record).is("pass");
}

#[test]
fn a_finding_that_rests_on_an_assumption_has_the_rule_as_its_fix() {
    let dealt = deal("stake", 1, "--shoes 400 --rule surrender=late");
    let result = check("epoch", &with(&dealt, json!({"rules": null})));
    let finding = &result.is("incomplete").0["findings"][0];
    assert_eq!(finding["code"], "setting-assumed");
    assert_eq!(finding["fixes"], json!([{"option": "rule", "key": "surrender", "value": "late"}]));
}
