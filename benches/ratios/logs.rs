//! Memory and time for a whole casino's log of Stake rounds, a round to a line.

use crate::histories::{dealt, flat};
use crate::measure::{Bench, pairs};
use serde_json::json;
use std::io::{BufWriter, Seek, Write};

const ACCOUNTS: usize = 100_000;
const ROUNDS_OF_AN_ACCOUNT: usize = 100;

/// Ten million rounds on 100,000 seed pairs. Interleaved, each pair is an account's, and every
/// account plays a round before any plays its next. Otherwise one account plays them in turn.
fn ten_million(bench: &Bench, is_interleaved: bool) -> &'static str {
    let name = if is_interleaved { "interleaved.jsonl" } else { "one-account.jsonl" };
    bench.file(name, |out| {
        let epochs = dealt("stake", &[], ACCOUNTS as u64, ROUNDS_OF_AN_ACCOUNT as u64);
        // Each turn waits in a file of its own, since the whole log would not fit in memory.
        let mut turns = Vec::from_iter(
            (0..ROUNDS_OF_AN_ACCOUNT)
                .map(|_| BufWriter::new(tempfile::tempfile_in(bench.folder).unwrap())),
        );
        for (number, mut epoch) in epochs.enumerate() {
            epoch["account"] = json!(format!("u{:06}", if is_interleaved { number } else { 0 }));
            for (round, turn) in flat(epoch).zip(&mut turns) {
                let line = format!("{round}\n");
                if is_interleaved {
                    turn.write_all(line.as_bytes())
                } else {
                    out.write_all(line.as_bytes())
                }
                .unwrap();
            }
        }
        for turn in turns {
            let mut turn = turn.into_inner().unwrap();
            turn.rewind().unwrap();
            std::io::copy(&mut turn, out).unwrap();
        }
    })
}

/// The bytes that each round adds to the peak, between 200,000 rounds and a million.
fn bytes_a_round(bench: &Bench, command: &str, rounds_of_a_pair: u64) -> f64 {
    let megabytes = |rounds: u64| {
        let name = format!("{rounds}-by-{rounds_of_a_pair}.jsonl");
        let records =
            dealt("stake", &[], rounds / rounds_of_a_pair, rounds_of_a_pair).flat_map(flat);
        bench.peak(&format!("{command} --json {}", bench.json_lines(&name, records))).megabytes
    };
    (megabytes(1_000_000) - megabytes(200_000)) / 0.8
}

pub fn run(bench: &Bench) {
    pairs("bytes for a round with a seed pair of its own", 1, || bytes_a_round(bench, "epoch", 1));
    pairs("bytes for a round in a review", 1, || bytes_a_round(bench, "review", 1000));
    let files = [true, false].map(|is_interleaved| ten_million(bench, is_interleaved));
    let mut runs = Vec::new();
    pairs("time of 100,000 interleaved accounts against one", 3, || {
        let [many, one] = files.map(|file| bench.peak(&format!("epoch --json {file}")));
        let ratio = many.seconds / one.seconds;
        runs.push(many);
        ratio
    });
    let (mut peaks, mut times) = (runs.iter(), runs.iter());
    pairs("MB for those ten million rounds", 3, || peaks.next().unwrap().megabytes);
    pairs("seconds for them", 3, || times.next().unwrap().seconds);
}
