//! `capture` meets its plan, stops where it is told to, and carries on after any break.

use crate::support::tables::*;
use crate::support::*;
use serde_json::{Value, json};
use std::process::Stdio;

const PLAN: &str = r#"
epochs = 4
rounds_per_epoch = 50
[phases.a]
rounds = 120
stake = "0.10"
side_bets = false
[phases.b]
rounds = 80
stake = "2"
side_bets = true
chosen_client_seeds = true
[least]
splits = 10
doubled_rounds = 40
insurance_bets = 5
"#;
const PLANNED: &str = "capture --plan plan.toml -o c.jsonl";

fn kept_dealer() -> Vec<String> {
    dealer("--profile liqd --state table.jsonl")
}

fn captured_rounds(folder: &Folder) -> Vec<Value> {
    folder.json_lines("c.jsonl").iter_mut().flat_map(|line| rounds(line).clone()).collect()
}

/// By the dealer's own file.
fn bets_taken(folder: &Folder) -> usize {
    let changes = folder.json_lines("table.jsonl");
    let bets = changes.iter().map(|it| &it["request"]).filter(|it| it["method"] == "bet");
    bets.map(|bet| bet["params"]["key"].to_string()).collect::<std::collections::HashSet<_>>().len()
}

#[track_caller]
fn ends(ran: Ran, code: i32, ending: &str) -> Value {
    assert_eq!((ran.code, &ran.json()["ending"]), (code, &json!(ending)), "{ran:?}");
    ran.json()
}

/// Kills a planned capture once its file has so many lines.
fn kill_at(folder: &Folder, lines: usize) {
    let mut command = folder.at_table(&format!("{PLANNED} --rate 400"), &kept_dealer());
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    wait_until(|| folder.text("c.jsonl").lines().count() >= lines);
    child.kill().unwrap();
    child.wait().unwrap();
}

/// The client seeds are random, so the screens for picked seeds flag about one honest capture in
/// a hundred. Three in a row would be a fault.
fn passes_the_audit(flags: &str, kills: &[usize]) {
    let audit = |_| {
        let folder = Folder::new();
        folder.put("plan.toml", PLAN);
        kills.iter().for_each(|&lines| kill_at(&folder, lines));
        folder.play(PLANNED, &kept_dealer());
        assert_eq!((captured_rounds(&folder).len(), bets_taken(&folder)), (200, 200));
        let result = folder.check(&format!("audit c.jsonl --plan plan.toml {flags}"));
        assert_ne!(result.0["verdict"], "fail", "{:#}", result.0["findings"]);
        result
    };
    let result = (0..3).map(audit).find(|result| result.0["verdict"] == "pass").expect("no pass");
    for check in ["chain", "balance", "plan-phases", "plan-stakes", "plan-counts"] {
        result.has(check, "pass");
    }
    result.counts("seed-order", 4, 0);
}

#[test]
fn a_capture_meets_its_plan_even_if_it_is_killed() {
    passes_the_audit("--quick", &[]);
    passes_the_audit("--quick", &[20, 53, 100]);
}

#[test]
#[ignore = "the simulations are for a release build"]
fn a_capture_passes_the_full_audit_even_if_it_is_killed_halfway() {
    passes_the_audit("", &[]);
    passes_the_audit("", &[100]);
}

#[test]
fn every_built_in_table_can_be_captured() {
    for_each(&built_in_tables(), |flags| {
        let folder = Folder::new();
        let mut ran =
            folder.play("capture --epochs 2 --rounds 90 -o c.jsonl --json", &dealer(flags));
        if ran.err.contains("each epoch can have one round") {
            ran = folder.play("capture --epochs 9 --rounds 1 -o c.jsonl --json", &dealer(flags));
        }
        let captured = ends(ran, 0, "complete");
        let result = folder.check("epoch c.jsonl");
        let mut findings = result.0["findings"].as_array().unwrap().iter();
        assert!(findings.all(|it| it["check"] == "shuffle"), "{flags}: {:#}", result.0["findings"]);
        assert_eq!(result.0["counts"]["rounds"], captured["planned_rounds"]);
        // The statistics flag about one honest capture in a thousand.
        let audit = folder.check("audit c.jsonl --quick");
        let mut findings = audit.0["findings"].as_array().unwrap().iter();
        assert!(findings.all(|it| it["verdict"] == "flag"), "{flags}: {:#}", audit.0["findings"]);
    });
}

/// Breaks a short capture at each request in turn, carries on, and gives the folder to `judge`.
fn break_everywhere(trouble: &str, manner: &str, judge: impl Fn(&Folder, Value) + Sync) {
    const SHORT: &str = "capture --epochs 2 --rounds 2 -o c.jsonl --json";
    for_each(&Vec::from_iter(1..=22), |&request| {
        let folder = Folder::new();
        let troubled = relay(&format!("{trouble},{manner}"), request, kept_dealer());
        folder.play(SHORT, &troubled).is_refused("the adapter ended");
        let resumed = folder.play(SHORT, &relay(manner, 0, kept_dealer()));
        assert_eq!(resumed.json()["ending"], "complete", "at request {request}: {resumed:?}");
        assert_eq!(bets_taken(&folder), 4, "at request {request}");
        judge(&folder, resumed.json());
    });
}

#[test]
#[ignore = "needs Python 3.10"]
fn a_lost_request_or_answer_costs_no_round() {
    for trouble in ["dies", "loses"] {
        break_everywhere(trouble, "whole", |folder, captured| {
            assert_eq!([&captured["rounds"], &captured["gaps"]], [4, 0]);
            folder.check("epoch c.jsonl").is("pass");
        });
    }
}

#[test]
#[ignore = "needs Python 3.10"]
fn with_no_keys_a_lost_answer_is_a_gap_and_never_a_second_stake() {
    let gaps = std::sync::atomic::AtomicU64::new(0);
    break_everywhere("loses", "plain,keyless", |folder, captured| {
        let result = folder.check("epoch c.jsonl");
        if captured["gaps"] == 1 {
            result.is("incomplete").says("findings", "the answer that settled a round was lost");
            folder.check("epoch c.jsonl --allow-gaps").is("pass");
            gaps.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
        } else {
            result.is(if captured["unrevealed"] == 0 { "pass" } else { "incomplete" });
        }
    });
    assert!(gaps.into_inner() > 0);
}

#[test]
fn half_a_line_is_dropped_and_any_other_file_is_left_alone() {
    let folder = Folder::new();
    folder.put("plan.toml", PLAN);
    kill_at(&folder, 10);
    let whole = folder.text("c.jsonl");
    folder.put("c.jsonl", format!("{whole}{:.60}", whole.lines().last().unwrap()));
    folder.play(PLANNED, &kept_dealer());
    assert_eq!(folder.check("epoch c.jsonl").is("pass").0["counts"]["rounds"], 200);

    let record = read("vectors/examples/epoch.json");
    for other in [&record, "my notes"] {
        folder.put("other", other);
        folder.play("capture --rounds 1 -o other", &kept_dealer()).is_refused("name a new");
        assert_eq!(folder.text("other"), other);
    }
    folder.play(PLANNED, &dealer("--profile duel")).is_refused("another table");
}

#[test]
fn the_loss_never_passes_its_limit() {
    let folder = Folder::new();
    let long = "capture --rounds 1000000 --stake 1 --bet perfect_pairs -o c.jsonl --json";
    ends(folder.play(&format!("{long} --max-loss 4"), &kept_dealer()), 3, "max_loss");
    let amount = |value: &Value| value.as_str().unwrap().parse::<f64>().unwrap();
    let start = amount(&folder.json_lines("c.jsonl")[0]["extra"]["opens"]["balance"]);
    let losses: Vec<f64> =
        captured_rounds(&folder).iter().map(|round| start - amount(&round["balance"])).collect();
    assert!(losses.iter().all(|&loss| loss <= 4.0) && losses.last() > Some(&2.0), "{losses:?}");

    // A run that gives no limit keeps the last one given.
    ends(folder.play(long, &kept_dealer()), 3, "max_loss");
    assert_eq!(captured_rounds(&folder).len(), losses.len());
    let raised = ends(folder.play(&format!("{long} --max-loss 9"), &kept_dealer()), 3, "max_loss");
    assert!((-9.0..-7.0).contains(&amount(&raised["net"])), "{raised}");
    assert_eq!(ends(folder.play(long, &kept_dealer()), 3, "max_loss"), raised);

    folder.check("epoch c.jsonl").is("incomplete");
    let ended = ends(folder.play(&format!("{long} --finish"), &kept_dealer()), 3, "ended");
    assert_eq!(ended["rounds"], raised["rounds"]);
    folder.check("epoch c.jsonl").is("pass");
}

#[test]
#[ignore = "needs Python 3.10"]
fn a_table_that_rotates_by_itself_ends_the_capture() {
    let folder = Folder::new();
    let ran = folder
        .play("capture --epochs 2 --rounds 8 -o c.jsonl --json", &table(&["rotates by itself"]));
    assert_eq!(ends(ran, 3, "ended")["rounds"], 11);
    folder.check("epoch c.jsonl").has("cards", "pass").has("commitment", "pass");
}

#[test]
#[ignore = "needs Python 3.10"]
fn a_table_that_cheats_is_recorded_as_it_dealt() {
    let cases = [("PF-003", "cards", 0, "complete"), ("PREC-001", "balance", 1, "disobeyed")];
    for (fault, check, code, ending) in cases {
        let folder = Folder::new();
        ends(folder.play("capture --rounds 200 -o c.jsonl --json", &table(&[fault])), code, ending);
        let result = folder.check("epoch c.jsonl");
        assert_ne!(result.0["verdict"], "pass");
        assert_eq!(result.0["findings"][0]["check"], check, "{:#}", result.0["findings"][0]);
    }
}

#[test]
fn the_audit_says_in_what_order_the_recorder_saw_the_seeds() {
    let folder = Folder::new();
    folder.play("capture --rounds 5 -o c.jsonl", &kept_dealer());
    let audit = |changes: Value| {
        let mut all = folder.json_lines("c.jsonl");
        all[0] = with(&all[0], changes);
        check("audit --quick", &all.into())
    };
    audit(json!({})).is("pass").counts("seed-order", 1, 0);
    audit(json!({"commitment_seen": "2999-01-01T00:00:00Z"}))
        .is("flag")
        .finds("seed-order", "seed-misdated")
        .mentions("2999");
    audit(json!({"commitment_seen": null})).is("pass").has("seed-order", "skipped");
}

#[test]
fn what_no_capture_could_meet_is_refused_before_any_stake() {
    let folder = Folder::new();
    folder.put("plan.toml", PLAN).put("odd.toml", PLAN.replace("120", "121"));
    for (flags, cause) in [
        ("--plan odd.toml", "no capture could meet it"),
        ("--plan plan.toml --epochs 5", "keep one"),
        ("--rounds 5 --stake 0.001", "outside the table's"),
        ("--rounds 5 --bet tie", "does not offer tie"),
        ("--rounds 5 --account third", "no account"),
    ] {
        folder.play(&format!("capture -o c.jsonl {flags}"), &kept_dealer()).is_refused(cause);
        assert!(!folder.path("c.jsonl").exists() && bets_taken(&folder) == 0);
    }
}

#[test]
#[cfg_attr(not(unix), ignore = "needs Unix")]
fn an_interrupt_ends_the_round_and_the_same_command_carries_on() {
    let folder = Folder::new();
    folder.put("plan.toml", PLAN);
    let mut command = folder.at_table(&format!("{PLANNED} --rate 100"), &kept_dealer());
    let child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    wait_until(|| folder.text("c.jsonl").lines().count() >= 5);
    shell(&format!("kill -INT {}", child.id()), &folder.path(""));
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130));
    assert!(String::from_utf8(output.stdout).unwrap().contains("The same command carries on"));
    assert_eq!(captured_rounds(&folder).len(), bets_taken(&folder));
    folder.play(PLANNED, &kept_dealer());
    assert_eq!(folder.check("epoch c.jsonl").is("pass").0["counts"]["rounds"], 200);
}

#[test]
#[cfg_attr(not(unix), ignore = "needs Unix")]
fn under_nohup_a_hangup_does_not_stop_a_capture_and_a_kill_still_does() {
    for (signal, code) in [("HUP", 0), ("TERM", 130)] {
        let folder = Folder::new();
        let capture = folder.at_table("capture --rounds 40 --rate 100 -o c.jsonl", &kept_dealer());
        let mut nohup = std::process::Command::new("nohup");
        nohup.arg(program()).args(capture.get_args()).current_dir(folder.path(""));
        let mut child = nohup.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        wait_until(|| folder.text("c.jsonl").lines().count() >= 3);
        shell(&format!("kill -{signal} {}", child.id()), &folder.path(""));
        assert_eq!(child.wait().unwrap().code(), Some(code), "{signal}");
    }
}

#[test]
fn a_finished_capture_plays_nothing_more_and_says_so() {
    let (folder, honest) = (Folder::new(), dealer("--profile liqd"));
    assert_eq!(folder.play("capture --rounds 5 -o c.jsonl", &honest).code, 0);
    let again = folder.play("capture --rounds 5 -o c.jsonl", &honest);
    assert!(again.code == 0 && again.err.contains("nothing is played"), "{again:?}");
    folder.play("capture --rounds 3 -o c.jsonl", &honest).is_refused("name a new file");
}

#[test]
fn a_least_count_that_the_table_cannot_give_is_refused_before_any_stake() {
    for figure in ["splits", "'21+3.flush'", "insurance_bets"] {
        let folder = Folder::new();
        folder.put("plan.toml", format!("rounds_per_epoch = 5\n[least]\n{figure} = 1"));
        let ran =
            folder.play("capture --plan plan.toml -o c.jsonl", &dealer("--profile housebets"));
        ran.is_refused("this table does not have");
    }
}
