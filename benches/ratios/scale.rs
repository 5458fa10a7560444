//! Time and memory at ten times the LIQD capture, and at a million rounds.

use crate::histories::dealt;
use crate::measure::{Bench, pairs};
use bjverify::game::Bet;
use serde_json::{Value, json};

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
    for file in [tenfold, compact] {
        let size = bench.folder.join(file).metadata().unwrap().len() as f64 / 1e6;
        pairs(&format!("{file}: memory against twice {size:.0} MB plus 32"), 1, || {
            bench.peak(&format!("epoch --json {file}")).megabytes / (2.0 * size + 32.0)
        });
    }
    let million = bench.json_lines("million.jsonl", liqd(20_000));
    pairs("MB for a million rounds, fifty to a seed pair", 1, || {
        bench.peak(&format!("epoch --json {million}")).megabytes
    });
}
