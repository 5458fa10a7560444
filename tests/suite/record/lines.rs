//! JSON Lines are parsed in pieces on every core, and none of that may show.

use crate::support::*;
use serde_json::{Value, json};

/// Several waves of pieces: 6,000 rounds under three seed pairs, each round with its seeds.
fn flat_rounds() -> Vec<Value> {
    let mut lines = Vec::new();
    for seed in 1..=3 {
        let mut epoch = deal("stake", seed, "--shoes 2000");
        let dealt = epoch.as_object_mut().unwrap().remove("rounds").unwrap();
        lines.extend(dealt.as_array().unwrap().iter().map(|round| with(&epoch, round.clone())));
    }
    lines
}

/// What the command gives, which must be the same on any number of threads.
fn on_any_threads(command: &str, lines: &[Value]) -> Ran {
    let text: String = lines.iter().map(|line| format!("{line}\n")).collect();
    let [one, two, seven] = [1, 2, 7].map(|n| feed(&format!("{command} --threads {n}"), &text));
    for other in [two, seven] {
        assert_eq!((one.code, &one.out, &one.err), (other.code, &other.out, &other.err));
    }
    one
}

#[test]
fn every_line_is_checked_and_each_finding_has_its_own_line() {
    let (mut lines, forged) = (flat_rounds(), [1, 157, 158, 2001, 4567, 6000]);
    for line in forged {
        lines[line - 1]["payout"] = json!("77");
    }
    let result = on_any_threads("epoch - --json", &lines).json();
    let findings = result["findings"].as_array().unwrap();
    assert_eq!(
        findings.iter().map(|it| it["line"].as_u64().unwrap() as usize).collect::<Vec<_>>(),
        forged
    );
    assert_eq!([&result["counts"]["epochs"], &result["counts"]["rounds"]], [3, 6000]);
}

#[test]
fn the_first_bad_line_is_the_one_that_is_named() {
    let mut lines = flat_rounds();
    lines[5000]["dealer"] = json!(["11X"]);
    on_any_threads("epoch -", &lines).is_refused("line 5001, column");
    // This fault shows only once the line meets the others.
    lines[4990]["nonce"] = Value::Null;
    on_any_threads("epoch -", &lines).is_refused("line 4991: this hand has no nonce");
    feed("epoch -", json!(lines[4989..4991]).to_string())
        .is_refused("item 1: this hand has no nonce");
}
