//! `probe` names each fault of a table, and accuses no honest one.

use crate::support::tables::*;
use crate::support::*;
use serde_json::{Value, json};

/// As section 5 of the LIQD audit numbers them.
const TESTS: [&str; 39] = [
    "RACE-001",
    "RACE-002",
    "RACE-003",
    "RACE-004",
    "RACE-005",
    "RACE-006",
    "RACE-007",
    "RACE-008",
    "RACE-009",
    "RACE-010",
    "RACE-011",
    "RACE-013",
    "RACE-014",
    "BET-001",
    "BET-002",
    "BET-003",
    "TOKEN-001",
    "IDEMP-001",
    "IDEMP-003",
    "IDEMP-004",
    "AUTH-001",
    "AUTH-002",
    "MAXWIN-001",
    "NONCE-001",
    "NONCE-002",
    "NONCE-003",
    "ENTROPY-001",
    "ENTROPY-002",
    "PF-001",
    "PF-002",
    "PF-003",
    "EXTRA-001",
    "PREC-001",
    "REPLAY-001",
    "REPLAY-002",
    "SEED-001",
    "SEED-002",
    "SEED-003",
    "SEED-004",
];

fn probe(flags: &str, adapter: &[String]) -> Result {
    Result::of(Folder::new().play(&format!("probe --json {flags}"), adapter))
}

/// The tests whose check has this value in this field.
fn tests_with<'a>(result: &'a Result, field: &str, value: &str) -> Vec<&'a str> {
    let checks = result.0["checks"].as_array().unwrap().iter();
    let matching = checks.filter(|check| check[field] == value);
    let mut tests: Vec<_> = matching.map(|check| check["tests"][0].as_str().unwrap()).collect();
    tests.sort();
    tests
}

fn check_of<'a>(result: &'a Result, test: &str) -> &'a Value {
    let mut checks = result.0["checks"].as_array().unwrap().iter();
    checks.find(|check| check["tests"] == json!([test])).unwrap()
}

fn is_caught(fault: &&str) {
    let result = probe("--tries 4", &table(&[fault]));
    let check = check_of(&result, fault.split(':').next().unwrap());
    assert_eq!(check["status"], "fail", "{fault}: {:#}", result.0["findings"]);
    assert_ne!(check["exchanges"], json!([]), "{fault} is shown by no exchange");
    // Seeds that come twice are also revealed in play, and a seed that lags behind may be empty.
    let causes = 1 + usize::from(["ENTROPY-001:repeats", "SEED-003"].contains(fault));
    assert_eq!(faults(result.is("fail")).len(), causes, "{fault}: {:#}", result.0["causes"]);
    for part in ["what_happened", "cost", "how_to_repeat", "usual_fix"] {
        assert!(result.0["causes"][0][part].to_string().len() > 30, "{fault}: {part}");
    }
}

/// The ids of the causes that fail.
pub fn faults(result: &Result) -> Vec<&str> {
    let failing =
        result.0["causes"].as_array().unwrap().iter().filter(|it| it["verdict"] == "fail");
    failing.map(|cause| cause["id"].as_str().unwrap()).collect()
}

#[test]
fn the_dealer_passes_all_39() {
    let result = probe("", &dealer("--profile liqd"));
    let mut all = TESTS;
    all.sort();
    assert_eq!(tests_with(result.is("pass"), "status", "pass"), all);
    assert_eq!(result.0["verification"]["verdict"], "pass");
}

#[test]
fn the_dealer_is_honest_at_every_built_in_table() {
    // That shuffle nearly always deals a king first, so some of the hands never come.
    let mut tables = built_in_tables();
    tables.retain(|flags| !flags.contains("float-literal"));
    for_each(&tables, |flags| {
        let result = probe("--tries 2", &dealer(flags));
        assert_eq!(result.0["findings"], json!([]), "{flags}");
    });
}

#[test]
fn baccarat_skips_the_tests_of_decisions() {
    let result = probe("", &dealer("--profile housebets"));
    assert_eq!(check_of(result.is("pass"), "RACE-010")["status"], "skipped");
    assert_eq!(check_of(&result, "IDEMP-001")["status"], "pass");
}

#[test]
#[ignore = "needs Python 3.10"]
fn an_honest_table_that_is_slow_or_answers_out_of_order_passes() {
    for_each(&["slow", "unordered"], |manner| {
        let result = probe("--tries 4", &table(&[manner]));
        assert_eq!(tests_with(result.is("pass"), "status", "pass").len(), 39);
        assert!(!result.0["summary"].to_string().contains("never raced"));
    });
}

#[test]
#[ignore = "needs Python 3.10"]
fn each_test_catches_its_faulty_table() {
    for_each(&TESTS, is_caught);
}

#[test]
#[ignore = "needs Python 3.10"]
fn other_forms_of_a_fault_are_caught() {
    let faults = [
        "ENTROPY-001:repeats",
        "PF-002:refusal",
        "PREC-001:price",
        "RACE-006:revealed",
        "RACE-011:stuck",
        "EXTRA-001:index",
        "EXTRA-001:total",
        "EXTRA-001:flag",
        "EXTRA-001:seed",
        "EXTRA-001:deep",
        "EXTRA-001:next",
        "EXTRA-001:timing",
    ];
    for_each(&faults, is_caught);
}

#[test]
#[ignore = "needs Python 3.10"]
fn a_fault_is_blamed_on_its_own_tests_alone() {
    let cases = [
        ("no keys", vec!["IDEMP-001", "IDEMP-003", "IDEMP-004"]),
        ("PREC-001", vec!["PREC-001"]),
        ("PF-002:refusal", vec!["PF-002"]),
    ];
    for_each(&cases, |(fault, tests)| {
        assert_eq!(&tests_with(&probe("--tries 2", &table(&[fault])), "status", "fail"), tests);
    });
}

#[test]
#[ignore = "needs Python 3.10"]
fn failed_tests_with_one_cause_are_one_finding() {
    let result = probe("--tries 2", &table(&["no keys"]));
    assert_eq!(faults(&result), ["live.idempotency"]);
    assert_eq!(result.0["findings"].as_array().unwrap().len(), 1);
    assert_eq!(result.0["findings"][0]["tests"], json!(["IDEMP-001", "IDEMP-003", "IDEMP-004"]));
}

#[test]
#[ignore = "needs Python 3.10"]
fn two_faults_stay_two_findings() {
    let result = probe("--tries 2", &table(&["no keys", "PF-002:refusal"]));
    assert_eq!(faults(&result), ["nonces", "live.idempotency"]);
}

#[test]
#[ignore = "needs Python 3.10"]
fn a_fault_that_needs_no_race_is_not_called_one() {
    // A table that takes a second bet also fails the tests that send bets at once.
    let result = probe("--tries 2", &table(&["RACE-002"]));
    assert_eq!(check_of(&result, "RACE-001")["status"], "fail");
    assert_eq!(faults(&result), ["live.second-bet"]);
}

#[test]
#[ignore = "needs Python 3.10"]
fn a_harmless_extra_card_is_low_and_no_race() {
    let result = probe("--tries 4", &table(&["draws once more"]));
    assert_eq!(tests_with(result.is("fail"), "status", "pass").len(), 38);
    assert_eq!(tests_with(&result, "status", "fail"), ["PF-003"]);
    let cause = &result.0["causes"][0];
    assert_eq!([&cause["code"], &cause["severity"]], ["draw-illegal", "low"]);
}

#[test]
#[ignore = "needs Python 3.10"]
fn a_leak_names_its_field() {
    let result = probe("--only EXTRA-001", &table(&["EXTRA-001:seed"]));
    assert_eq!(faults(&result), ["seed-secret"]);
    result.mentions("raw.x").mentions("`bet`");
}

#[test]
#[ignore = "needs Python 3.10"]
fn one_passing_error_leaves_no_test_unjudged() {
    let errors = [
        "bet 7",
        "bet 23",
        "bet 140",
        "bet 300",
        "act 9",
        "act 200",
        "rotate 3",
        "rotate 14",
        "seeds 20",
        "balance 50",
        "current 30",
    ];
    for_each(&errors, |error| {
        let result = probe("--tries 2", &table(&[&format!("errs once in {error}")]));
        assert_eq!(result.0["findings"], json!([]), "{error}");
    });
}

#[test]
fn a_test_that_is_left_out_makes_the_result_incomplete() {
    let liqd = dealer("--profile liqd");
    let chosen = probe("--only race-010,seed-randomness --only PF-003", &liqd);
    assert_eq!(
        tests_with(chosen.is("incomplete"), "status", "pass"),
        ["ENTROPY-002", "PF-003", "RACE-010"]
    );
    assert!(chosen.0["date"].as_str().unwrap().starts_with("20"));
    let most = probe("--tries 1 --skip AUTH-001 --skip wallet", &liqd);
    assert_eq!(tests_with(most.is("incomplete"), "status", "incomplete"), ["AUTH-001", "PREC-001"]);
    Folder::new().play("probe --only RACE-099", &liqd).is_refused("RACE-099");
    Folder::new().play("probe --only PF-001 --skip PF-001", &liqd).is_refused("no test");
}

#[test]
#[ignore = "needs Python 3.10"]
fn a_bet_that_only_the_profile_lacks_is_not_said_to_be_missing_from_the_table() {
    let unpriced = table(&["unpriced"]);
    let result = probe("--only MAXWIN-001", &unpriced);
    assert!(
        check_of(&result, "MAXWIN-001")["reason"]
            .as_str()
            .unwrap()
            .contains("the profile has no price")
    );
    Folder::new()
        .play("capture -o c.jsonl --rounds 2 --bet perfect_pairs", &unpriced)
        .is_refused("the profile has no price");
}

#[test]
#[ignore = "needs Python 3.10"]
fn a_test_that_cannot_be_run_is_no_pass() {
    let alone = probe("--tries 2", &table(&["one account"]));
    assert_eq!(tests_with(alone.is("incomplete"), "verdict", "incomplete"), ["AUTH-001"]);
    let poor = probe("--budget 1", &dealer("--profile liqd"));
    poor.is("incomplete").says("findings", "budget");
    assert!(poor.0["money"]["staked"].as_str().unwrap().parse::<f64>().unwrap() <= 1.0);
    assert_eq!(poor.0["verification"]["verdict"], "pass");
}

#[test]
#[ignore = "needs Python 3.10"]
fn every_form_has_the_failure_and_none_has_a_session() {
    let (folder, faulty) = (Folder::new(), table(&["RACE-010", "AUTH-002"]));
    let ran = folder.play("probe --tries 2 --html p.html --junit p.xml -o p.jsonl", &faulty);
    let as_json = folder.play("probe --tries 2 --json", &faulty).out;
    for form in [ran.out, as_json, folder.text("p.html"), folder.text("p.xml")] {
        assert!(form.contains("RACE-010") && form.contains("double"), "{form}");
        assert!(!form.contains("secret-token"), "{form}");
    }
    assert!(!(ran.err + &folder.text("p.jsonl")).contains("secret-token"));
    assert!(
        folder.check("epoch p.jsonl --rule pays.perfect_pairs.mixed=7").0["counts"]["rounds"]
            .as_u64()
            > Some(100)
    );

    let count = "import xml.etree.ElementTree as x; print(*(c.get('name') for c in x.parse('p.xml').iter('testcase') if c.find('failure') is not None))";
    let failed = execute(
        std::process::Command::new("python3").args(["-c", count]).current_dir(folder.path("")),
        b"",
    )
    .out;
    assert!(failed.contains("RACE-010 stacked-doubles") && failed.contains("AUTH-002"), "{failed}");
}

#[test]
fn the_help_says_that_it_stakes_money() {
    let help = run("probe --help").out;
    assert!(help.contains("bets real money") && help.contains("own or have permission to test"));
}
