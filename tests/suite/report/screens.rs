//! Whole screens, pinned in `screens/`, so that a change of wording is seen in review.

use crate::support::*;
use serde_json::{Value, json};

fn screen(name: &str, arguments: &str, record: &Value) {
    let ran = feed(arguments, record.to_string());
    let text = format!("$ bjverify {arguments}\n{}{}exit {}\n", ran.err, ran.out, ran.code);
    is_pinned(&format!("tests/suite/report/screens/{name}.txt"), &text);
}

#[test]
fn one_round() {
    let changed = |changes| with(&example_round(), changes);
    screen("pass", "round -", &example_round());
    screen("wrong-card", "round -", &changed(json!({"dealer": ["10C", "JD"]})));
    screen("seed-not-revealed", "round -", &changed(json!({"server_seed": null})));
    screen("no-client-seed", "round -", &changed(json!({"client_seed": null})));
}

#[test]
fn a_history() {
    let mut record = deal("stake", 1, "--shoes 30");
    screen("review", "review -", &record);
    screen("audit", "audit - --quick", &record);
    rounds(&mut record).remove(3);
    screen("nonce-missing", "epoch -", &record);
}
