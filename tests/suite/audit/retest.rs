//! A second audit says what is fixed, and the auditor's remarks never contradict the evidence.

use super::report::first_page;
use crate::support::*;
use serde_json::{Value, json};

pub fn ids<'a>(result: &'a Result, list: &str) -> Vec<&'a str> {
    let causes = result.0["changes"][list].as_array().unwrap();
    causes.iter().map(|cause| cause["id"].as_str().unwrap()).collect()
}

/// Rounds at Duel, whose blackjacks pay 3:2 by the profile and `odds` in fact.
fn paying(odds: &str, seed: u64, shoes: u64) -> Value {
    let dealt = deal("duel", seed, &format!("--shoes {shoes} --rule blackjack_pays={odds}"));
    with(&dealt, json!({"rules": null, "paytable": null}))
}

fn without_a_round(mut record: Value) -> Value {
    rounds(&mut record).remove(7);
    record
}

fn audit(folder: &Folder, record: Value, flags: &str) -> Result {
    folder.put("in.json", record).check(&format!("audit in.json --quick --html r.html {flags}"))
}

fn after_short_blackjacks() -> Folder {
    let folder = Folder::new();
    let first = audit(&folder, paying("6:5", 1, 200), "");
    assert_eq!(first.0["causes"][0]["title"], "Blackjack is paid too little");
    folder.put("first.json", first.0);
    folder
}

#[test]
fn a_retest_tells_fixed_from_open_and_new() {
    let folder = after_short_blackjacks();
    let again = audit(&folder, paying("6:5", 2, 200), "--since first.json");
    assert_eq!(
        [ids(&again, "fixed"), ids(&again, "open"), ids(&again, "new")],
        [vec![], vec!["naturals"], vec![]]
    );
    let other = audit(&folder, without_a_round(paying("3:2", 2, 200)), "--since first.json");
    assert_eq!(
        [ids(&other, "fixed"), ids(&other, "open"), ids(&other, "new")],
        [vec!["naturals"], vec![], vec!["nonces.unproven"]]
    );
    assert_eq!(other.0["changes"]["settings"], json!([]));
    let page = folder.text("r.html");
    let page = first_page(&page);
    assert!(page.find("Since the earlier audit").unwrap() < page.find("What was found").unwrap());
}

#[test]
fn a_cause_that_was_not_tested_again_is_not_fixed() {
    let folder = after_short_blackjacks();
    let no_blackjack = paying("3:2", 2, 2);
    assert!(!no_blackjack.to_string().contains("2.5"));
    let retest = audit(&folder, no_blackjack, "--since first.json");
    assert_eq!(retest.is("pass").0["changes"]["open"][0]["standing"], "not retested");
    retest.says("summary", "did not test 1 earlier finding again");
    assert!(first_page(&folder.text("r.html")).contains("QUALIFIED PASS"));

    // The same records pass if the auditor changes the rule, which shows no fix.
    let same =
        audit(&folder, paying("6:5", 1, 200), "--since first.json --rule blackjack_pays=6:5");
    assert_eq!(ids(same.is("pass"), "open"), ["naturals"]);
    assert_eq!(
        same.0["changes"]["settings"],
        json!([{"setting": "blackjack_pays", "before": "3:2", "now": "6:5"}])
    );
}

#[test]
fn a_few_rounds_do_not_clear_a_rare_fault() {
    let folder = Folder::new();
    let mut rare = paying("3:2", 1, 400);
    rare["rounds"][9]["dealer"][0] = rare["rounds"][8]["dealer"][0].clone();
    folder.put("first.json", audit(&folder, rare, "").is("fail").0.clone());
    assert_eq!(ids(&audit(&folder, paying("3:2", 2, 20), "--since first.json"), "open"), ["cards"]);
    assert_eq!(
        ids(&audit(&folder, paying("3:2", 2, 400), "--since first.json"), "fixed"),
        ["cards"]
    );
}

fn is_doubled(round: &Value) -> bool {
    round["hands"][0]["doubled"] == true
}

/// The rounds that `is_kept` accepts. It is an excerpt, so it needs `--allow-gaps`.
fn only(mut record: Value, is_kept: impl Fn(&Value) -> bool) -> Value {
    rounds(&mut record).retain(is_kept);
    record
}

#[test]
fn a_fault_of_one_kind_of_round_is_retested_only_by_that_kind() {
    let folder = Folder::new();
    let mut short = paying("3:2", 1, 400);
    for round in rounds(&mut short)
        .iter_mut()
        .filter(|it| is_doubled(it) && it["payout"] == "4" && it["hands"][1].is_null())
    {
        (round["payout"], round["hands"][0]["payout"]) = (json!("3"), json!("3"));
    }
    folder.put("first.json", audit(&folder, short, "").is("fail").0.clone());
    let no_doubles =
        only(paying("3:2", 2, 400), |round| !round.to_string().contains("\"doubled\":true"));
    let retest = audit(&folder, no_doubles, "--since first.json --allow-gaps");
    assert_eq!(ids(&retest, "open"), ["payout"]);
    retest.says("changes", "in rounds with a double, a hand that won");
    assert_eq!(
        ids(&audit(&folder, paying("3:2", 2, 400), "--since first.json"), "fixed"),
        ["payout"]
    );
}

#[test]
fn each_of_two_faults_in_one_finding_needs_its_own_kind_of_round() {
    let folder = Folder::new();
    let is_tie = |round: &Value| round["payout"] == "1" && round["hands"][1].is_null();
    let is_doubled_win =
        |round: &Value| is_doubled(round) && round["payout"] == "4" && round["hands"][1].is_null();
    let mut short = paying("3:2", 1, 800);
    for round in rounds(&mut short).iter_mut().filter(|it| is_tie(it) || is_doubled_win(it)) {
        (round["payout"], round["hands"][0]["payout"]) = (json!("0"), json!("0"));
    }
    folder.put("first.json", audit(&folder, short, "").is("fail").0.clone());
    let retest = |record| audit(&folder, record, "--since first.json --allow-gaps");
    let is_plain = |round: &Value| round["hands"][1].is_null() && !is_doubled(round);
    let no_doubles = only(paying("3:2", 2, 800), is_plain);
    let no_ties =
        only(paying("3:2", 2, 800), |it| is_doubled_win(it) || (is_plain(it) && !is_tie(it)));
    assert!(ids(&retest(no_doubles), "open").contains(&"payout"));
    assert!(ids(&retest(no_ties), "open").contains(&"payout"));
    assert!(ids(&retest(paying("3:2", 2, 800)), "fixed").contains(&"payout"));
}

#[test]
fn a_hand_of_too_many_cards_is_a_failure_and_no_crash() {
    for cards in ["/rounds/1/hands/0/cards", "/rounds/1/dealer"] {
        let mut record = deal("liqd", 1, "--shoes 3");
        record["rounds"][1] = with(&record["rounds"][1], json!({"cards": null}));
        *record.pointer_mut(cards).unwrap() = json!(vec!["KC"; 40]);
        check("epoch", &record).is("fail");
        audit(&Folder::new(), record, "").is("fail");
    }
}

#[test]
fn a_wrong_payout_is_retested_only_by_such_a_bet() {
    let folder = Folder::new();
    let dealt = |seed, flags: &str| {
        with(&deal("duel", seed, &format!("--shoes 300 {flags}")), json!({"rules": null}))
    };
    for (fault, other_stake, same_stake) in [
        ("--stake 0.15 --rule rounding=down:0.01", "--stake 10", "--stake 0.15"),
        ("--stake 10 --rule blackjack_pays=6:5", "--stake 1", "--stake 10"),
        ("--stake 1 --rule blackjack_pays=6:5", "--stake 11", "--stake 1"),
    ] {
        folder.put(
            "first.json",
            audit(&folder, dealt(1, fault), "--rule rounding=none").is("fail").0.clone(),
        );
        let retest = |stake| {
            audit(
                &folder,
                dealt(2, &format!("{stake} --rule rounding=none")),
                "--since first.json --rule rounding=none",
            )
        };
        assert_eq!(ids(&retest(other_stake), "open"), ["naturals"], "{fault}");
        assert_eq!(ids(&retest(same_stake), "fixed"), ["naturals"], "{fault}");
    }
}

#[test]
fn a_forbidden_move_is_not_fixed_because_nobody_made_it_again() {
    let (folder, rule) = (Folder::new(), "--rule double_after_split=false");
    let first = audit(&folder, with(&deal("duel", 1, "--shoes 900"), json!({"rules": null})), rule);
    assert_eq!(first.0["causes"][0]["code"], "play-illegal");
    folder.put("first.json", first.0);
    let since = format!("--since first.json {rule}");
    let export = audit(&folder, deal("duel", 2, &format!("--shoes 900 {rule}")), &since);
    assert_eq!(export.0["changes"]["open"][0]["standing"], "not retested");

    let table = tables::dealer(&format!("--profile duel {rule}"));
    assert_eq!(folder.play(&format!("capture --rounds 900 -o c.jsonl {rule}"), &table).code, 0);
    assert_eq!(ids(&folder.check(&format!("audit c.jsonl --quick {since}")), "fixed").len(), 1);
}

#[test]
fn a_finding_that_a_changed_rule_closes_says_so() {
    let folder = after_short_blackjacks();
    let retest =
        audit(&folder, paying("6:5", 2, 200), "--since first.json --rule blackjack_pays=6:5");
    let how = retest.0["changes"]["fixed"][0]["retest"].as_str().unwrap();
    assert!(
        how.starts_with("The rules have changed") && how.contains("was 3:2, and is now 6:5"),
        "{how}"
    );
}

#[test]
fn an_open_observation_stays_until_the_auditor_settles_it() {
    let folder = Folder::new();
    let observation =
        "[[observations]]\ntitle = 'Staff can read seeds'\ntext = 'In the back office.'\n";
    folder
        .put("open.toml", observation)
        .put("settled.toml", format!("{observation}status = 'fixed'"));
    folder.put("1.json", audit(&folder, example_round(), "--plan open.toml").0);
    folder.put("2.json", audit(&folder, example_round(), "--since 1.json").0);
    audit(&folder, example_round(), "--since 2.json").says("summary", "Staff can read seeds");
    audit(&folder, example_round(), "--since 2.json --plan settled.toml");
    assert!(!first_page(&folder.text("r.html")).contains("QUALIFIED"));
}

#[test]
fn an_extra_card_stays_harmless_beside_a_wrong_side_bet() {
    let folder = Folder::new();
    let flags = "--shoes 400 --bet perfect_pairs --rule dealer_draws_when_all_bust=true --rule pays.perfect_pairs.mixed=6";
    let mut record = with(&deal("duel", 1, flags), json!({"rules": null, "paytable": null}));
    rounds(&mut record).iter_mut().for_each(|round| *round = with(round, json!({"cards": null})));
    let result = audit(&folder, record, "--rule pays.perfect_pairs.mixed=7");
    let causes = result.0["causes"].as_array().unwrap().iter().filter(|it| it["verdict"] == "fail");
    assert_eq!(
        json!(Vec::from_iter(causes.map(|it| [&it["id"], &it["severity"]]))),
        json!([["perfect-pairs", "high"], ["play", "low"]])
    );
}

#[test]
fn the_audit_of_an_earlier_release_can_be_retested() {
    let folder = after_short_blackjacks();
    let earlier: Value = serde_json::from_str(&folder.text("first.json")).unwrap();
    let cause = json!({"id": "naturals", "title": "Payout of a natural", "severity": "high", "verdict": "fail", "findings": 9, "status": "open", "note": null});
    folder.put(
        "first.json",
        with(&earlier, json!({"causes": [cause], "settings": null, "only_in_plan": null})),
    );
    assert_eq!(
        ids(&audit(&folder, paying("6:5", 2, 200), "--since first.json"), "open"),
        ["naturals"]
    );
    assert_eq!(
        ids(&audit(&folder, paying("3:2", 2, 200), "--since first.json"), "fixed"),
        ["naturals"]
    );
}

#[test]
fn only_an_audit_of_the_same_table_can_be_retested() {
    let folder = after_short_blackjacks();
    folder.put("other.json", example_round()).put("epoch.json", folder.check("epoch in.json").0);
    folder
        .run("audit other.json --quick --since first.json")
        .is_refused("the earlier audit is of \"duel\"");
    folder.run("audit in.json --quick --since epoch.json").is_refused("audit --json");
}

#[test]
fn the_plan_cannot_call_a_fault_fixed_and_the_evidence_can() {
    let folder = Folder::new();
    folder.put("plan.toml", "[findings.naturals]\nstatus = 'Remediated'\nnote = 'In build 7.'");
    let failing = audit(&folder, paying("6:5", 1, 200), "--plan plan.toml");
    assert_eq!(failing.0["causes"][0]["status"], "open");
    let page = folder.text("r.html");
    assert!(
        !first_page(&page).contains("Remediated") && page.contains("but this audit still finds it")
    );
    let passing = audit(&folder, paying("3:2", 1, 200), "--plan plan.toml");
    assert_eq!(passing.0["only_in_plan"][0]["status"], "fixed");
    assert!(folder.text("r.html").contains("In build 7."));
    assert_eq!(
        audit(&folder, paying("3:2", 2, 2), "--plan plan.toml").0["only_in_plan"][0]["status"],
        "not retested"
    );
}

#[test]
fn the_auditor_changes_a_severity_or_accepts_a_deviation_in_the_open() {
    let folder = Folder::new();
    let about = "id = 'EX-7'\nenvironment = 'staging'\nbuild = '4.2.1'\nprovisional = true\n";
    folder.put("plan.toml", format!("{about}[findings.naturals]\nseverity = 'low'\nstatus = 'accepted'\nreason = 'A test table.'"));
    let result = audit(&folder, paying("6:5", 1, 200), "--plan plan.toml");
    let cause = &result.is("fail").0["causes"][0];
    assert_eq!(
        [&cause["severity"], &cause["program_severity"], &cause["status"]],
        ["low", "high", "accepted"]
    );
    let page = folder.text("r.html");
    for words in ["EX-7", "staging", "4.2.1", "provisional", "was high", "accepted"] {
        assert!(first_page(&page).contains(words), "{words}");
    }
    assert!(page.contains("A test table."));
    folder
        .put("plan.toml", "findings.naturals.severity = 'low'")
        .run("audit in.json --plan plan.toml")
        .is_refused("reason");
}

#[test]
fn an_open_observation_is_counted_on_the_first_page() {
    let folder = Folder::new();
    folder.put("plan.toml", "[[observations]]\ntitle = 'Staff can read seeds'\nseverity = 'critical'\ntext = 'In the back office.'");
    audit(&folder, example_round(), "--plan plan.toml")
        .is("pass")
        .says("summary", "(critical): Staff can read seeds");
    let page = folder.text("r.html");
    let page = first_page(&page);
    assert!(
        page.contains("QUALIFIED PASS") && page.contains("<dt>Findings</dt><dd>1</dd>"),
        "{page}"
    );
    assert!(!page.contains("No check found a fault"));
}

#[test]
fn a_bet_on_which_the_house_loses_is_called_out() {
    // With unlimited decks the second card is the same 1 time in 52, of the same colour 1 time, and of the other 2.
    // (31 + 11 + 2 × 6) / 52 is 103.85%.
    let prices = "--rule pays.perfect_pairs.perfect=31 --rule pays.perfect_pairs.colored=11 --rule pays.perfect_pairs.mixed=6";
    let folder = Folder::new();
    let flags = format!("{prices} --findings f.csv");
    let result = audit(&folder, deal("kanicasino", 1, "--shoes 3"), &flags);
    assert!(folder.text("f.csv").contains(r#"1,"perfect-pairs.house-loses","high","open""#));
    result
        .is("pass")
        .says("summary", "The house loses on the Perfect Pairs bet. It returns 103.85%");
    assert_eq!(result.0["causes"][0]["id"], "perfect-pairs.house-loses");
}

#[test]
fn the_liqd_steps_are_shown_for_liqd_or_on_request() {
    let folder = Folder::new();
    folder.put("plan.toml", "liqd_steps = true");
    for (record, flags, is_shown) in [
        (example_round(), "", true),
        (paying("3:2", 1, 2), "", false),
        (paying("3:2", 1, 2), "--plan plan.toml", true),
    ] {
        audit(&folder, record, flags);
        assert_eq!(folder.text("r.html").contains("steps of the LIQD audit"), is_shown);
    }
}

#[test]
fn every_code_that_an_audit_or_a_probe_can_give_has_advice() {
    use bjverify::report::words::advice;
    let manual = read("docs/findings.md");
    let rows = manual.lines().filter_map(|line| line.strip_prefix("| `")?.split_once("` | "));
    let rows = rows
        .filter(|(_, rest)| !rest.starts_with("pass") && !rest.starts_with("that of the earlier"));
    let documented: Vec<&str> = rows.flat_map(|(codes, _)| codes.split("`, `")).collect();
    let is_a_cause = |code: &&str| !code.starts_with("vector") && *code != "live-test-failed";
    let live = bjverify::audit::LiveFault::WORDS.iter().copied();
    let codes: Vec<&str> = documented
        .into_iter()
        .filter(is_a_cause)
        .chain(live)
        .chain([advice::HOUSE_LOSES])
        .collect();
    assert_eq!(
        Vec::from_iter(codes.iter().filter(|code| advice::on(code).is_none())),
        Vec::<&&str>::new()
    );
    let advised = advice::all().flat_map(|advice| advice.codes);
    assert_eq!(Vec::from_iter(advised.filter(|code| !codes.contains(code))), Vec::<&&str>::new());
}
