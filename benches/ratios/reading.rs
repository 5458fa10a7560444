//! Checking a long history, against only parsing it.

use crate::histories::{dealt, flat};
use crate::measure::{Bench, last_number, pairs, seconds};
use serde::de::IgnoredAny;
use std::process::Command;
use std::time::Instant;

/// Keeps nothing, and prints the seconds that `JSON.parse` alone takes.
const PARSE_LINES: &str = "
    const lines = require('fs').readFileSync(process.argv[1], 'utf8').trimEnd().split('\\n');
    const start = performance.now();
    for (const line of lines) JSON.parse(line);
    console.log((performance.now() - start) / 1000);";

/// The seconds that our parser needs only to find a file's JSON valid.
pub fn passing_over(bench: &Bench, file: &str) -> f64 {
    let start = Instant::now();
    let text = std::fs::read_to_string(bench.folder.join(file)).unwrap();
    assert!(
        serde_json::Deserializer::from_str(&text).into_iter::<IgnoredAny>().all(|it| it.is_ok())
    );
    start.elapsed().as_secs_f64()
}

pub fn run(bench: &Bench) {
    let stake = || dealt("stake", &[], 300, 1000);
    let layouts = [
        ("a seed pair a line", bench.json_lines("stake-pairs.jsonl", stake())),
        ("a round a line", bench.json_lines("stake-rounds.jsonl", stake().flat_map(flat))),
    ];
    for (layout, file) in layouts {
        let node = || {
            let mut node = Command::new("node");
            node.args(["-e", PARSE_LINES, file]).current_dir(bench.folder);
            node
        };
        let check = |threads| bench.time(&format!("epoch {file} --threads {threads}"));
        let row = |label: &str| format!("{layout}: {label}");
        pairs(&row("times Node's reading and parsing"), 11, || check(1) / seconds(&mut node()));
        pairs(&row("times its JSON.parse alone"), 5, || check(1) / last_number(&mut node()));
        pairs(&row("passing over it, against Node"), 5, || {
            passing_over(bench, file) / seconds(&mut node())
        });
        pairs(&row("two threads against one"), 11, || check(1) / check(2));
        pairs(&row("microseconds a round"), 5, || check(1) / 0.3);
    }
}
