//! Checking a long history, against only parsing it.

use crate::histories::{dealt, flat};
use crate::measure::{Bench, last_number, pairs};
use std::process::Command;

/// Prints the seconds that `JSON.parse` takes, without starting Node or reading the file.
const PARSE_LINES: &str = "
    const lines = require('fs').readFileSync(process.argv[1], 'utf8').trimEnd().split('\\n');
    const start = performance.now();
    for (const line of lines) JSON.parse(line);
    console.log((performance.now() - start) / 1000);";

pub fn run(bench: &Bench) {
    let stake = || dealt("stake", &[], 300, 1000);
    let layouts = [
        ("a seed pair a line", bench.json_lines("stake-pairs.jsonl", stake())),
        ("a round a line", bench.json_lines("stake-rounds.jsonl", stake().flat_map(flat))),
    ];
    for (layout, file) in layouts {
        let mut node = Command::new("node");
        node.args(["-e", PARSE_LINES, file]).current_dir(bench.folder);
        let check = |threads| bench.time(&format!("epoch {file} --threads {threads}"));
        pairs(&format!("{layout}: times what JSON.parse takes"), 11, || {
            check(1) / last_number(&mut node)
        });
        pairs(&format!("{layout}: two threads against one"), 11, || check(1) / check(2));
        pairs(&format!("{layout}: microseconds a round"), 5, || check(1) / 0.3);
    }
}
