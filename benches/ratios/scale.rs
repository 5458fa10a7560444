//! Time and memory at ten times the LIQD capture, and at a million rounds.

use crate::measure::{Bench, PROGRAM, last_number, pairs};
use bjverify::core::Hash;
use serde_json::{Value, json};
use std::fs::{self, File};
use std::io::Write;
use std::process::Command;

fn megabytes_at_peak(bench: &Bench, file: &str) -> f64 {
    let script = "import resource, subprocess, sys; subprocess.run(sys.argv[1:]); print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)";
    last_number(
        Command::new("python3")
            .args(["-c", script, PROGRAM, "epoch", "--quiet", file])
            .current_dir(bench.folder),
    ) * 1024.0
        / 1e6
}

/// Epochs of fifty LIQD rounds with both side bets, one to a line.
fn dealt(epochs: std::ops::Range<u64>) -> impl Iterator<Item = Value> {
    epochs.map(|epoch| {
        let seed = &Hash::Sha256.of(&epoch.to_be_bytes()).to_string()[..32];
        let arguments = format!(
            "deal --profile liqd --server-seed {seed} --client-seed player --shoes 50 --bet perfect_pairs --bet 21+3"
        );
        serde_json::from_slice(&Command::new(PROGRAM).args(arguments.split(' ')).output().unwrap().stdout).unwrap()
    })
}

pub fn run(bench: &Bench) {
    let path = |name: &str| bench.folder.join(name);
    if !path("million.jsonl").exists() {
        let mut epochs: Vec<Value> = dealt(0..1200).collect();
        fs::write(path("once.json"), serde_json::to_vec_pretty(&epochs[..120]).unwrap()).unwrap();
        fs::write(path("tenfold.json"), serde_json::to_vec_pretty(&epochs).unwrap()).unwrap();
        fs::write(path("compact.json"), serde_json::to_vec(&epochs).unwrap()).unwrap();
        for epoch in epochs.iter_mut() {
            epoch["client_seed"] = json!("forger");
        }
        fs::write(path("forged.json"), serde_json::to_vec_pretty(&epochs).unwrap()).unwrap();
        let mut lines = File::create(path("million.jsonl")).unwrap();
        for epoch in dealt(0..20_000) {
            lines.write_all(format!("{epoch}\n").as_bytes()).unwrap();
        }
    }
    let time = |file: &str| bench.time(&format!("epoch {file}"));
    pairs("time of 60,000 rounds against 6,000", 7, || time("tenfold.json") / time("once.json"));
    pairs("time of 60,000 wrong rounds against honest ones", 7, || {
        time("forged.json") / time("tenfold.json")
    });
    for file in ["tenfold.json", "compact.json"] {
        let size = fs::metadata(path(file)).unwrap().len() as f64 / 1e6;
        pairs(&format!("peak memory against twice {size:.0} MB plus 32 MB"), 1, || {
            megabytes_at_peak(bench, file) / (2.0 * size + 32.0)
        });
    }
    pairs("MB at the peak for a million rounds of JSON Lines", 1, || {
        megabytes_at_peak(bench, "million.jsonl")
    });
}
