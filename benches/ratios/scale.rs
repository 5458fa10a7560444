//! Time and memory at ten times the LIQD capture, and at a million rounds.

use crate::histories::{dealt, flat};
use crate::measure::{Bench, PROGRAM, last_number, pairs};
use bjverify::game::Bet;
use serde_json::{Value, json};
use std::process::Command;

fn megabytes_at_peak(bench: &Bench, file: &str) -> f64 {
    let script = "import resource, subprocess as s, sys; s.run(sys.argv[1:], stdout=s.DEVNULL, check=True); print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)";
    let mut python = Command::new("python3");
    python.args(["-c", script, PROGRAM, "epoch", "--json", file]).current_dir(bench.folder);
    last_number(&mut python) * 1024.0 / 1e6
}

/// Epochs of fifty LIQD rounds with both side bets.
fn liqd(epochs: u64) -> impl Iterator<Item = Value> {
    dealt("liqd", &[Bet::PerfectPairs, Bet::TwentyOnePlusThree], epochs, 50)
}

fn forged(mut epoch: Value) -> Value {
    epoch["client_seed"] = json!("forger");
    epoch
}

fn indented<'a>(bench: &Bench, name: &'a str, epochs: impl Iterator<Item = Value>) -> &'a str {
    bench.file(name, |out| serde_json::to_writer_pretty(out, &Vec::from_iter(epochs)).unwrap())
}

pub fn run(bench: &Bench) {
    let once = indented(bench, "once.json", liqd(120));
    let tenfold = indented(bench, "tenfold.json", liqd(1200));
    let wrong = indented(bench, "forged.json", liqd(1200).map(forged));
    let time = |file: &str| bench.time(&format!("epoch {file}"));
    pairs("time of 60,000 rounds against 6,000", 7, || time(tenfold) / time(once));
    pairs("time of 60,000 wrong rounds against honest ones", 7, || time(wrong) / time(tenfold));

    let write = |out: &mut dyn std::io::Write| {
        serde_json::to_writer(out, &Vec::from_iter(liqd(1200))).unwrap()
    };
    let compact = bench.file("compact.json", write);
    let one_each = dealt("stake", &[], 1_000_000, 1).flat_map(flat);
    let one_each = bench.json_lines("a-pair-a-round.jsonl", one_each);
    for file in [tenfold, compact, one_each] {
        let size = bench.folder.join(file).metadata().unwrap().len() as f64 / 1e6;
        pairs(&format!("{file}: memory against twice {size:.0} MB plus 32"), 1, || {
            megabytes_at_peak(bench, file) / (2.0 * size + 32.0)
        });
    }
    pairs(&format!("{one_each}: microseconds a round"), 1, || time(one_each));
    for file in [bench.json_lines("million.jsonl", liqd(20_000)), one_each] {
        pairs(&format!("{file}: MB for a million rounds"), 1, || megabytes_at_peak(bench, file));
    }
}
