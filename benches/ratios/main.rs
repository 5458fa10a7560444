//! Every speed and memory figure in docs/performance.md, as ratios measured in one run.
//!
//! `cargo bench` runs them all, and `cargo bench -- rtp scale` only those named.

mod histories;
mod logs;
mod measure;
mod page;
mod reading;
mod scale;

use bjverify::analysis::stock_seeds;
use bjverify::fast::{Kernel, Shuffler};
use bjverify::profile::Key;
use bjverify::settings::SettingOverrides;
use measure::{Bench, pairs, seconds};
use std::process::Command;
use std::time::Instant;

const AUDIT_SEEDS: &str =
    "--server-seed c3b8b8d6b50b6796b56cd6a7f4484f35 --client-seed df0a6fb592b2813da9d8c1cad1c98dfe";
const LIQD_COMPRESSIONS: f64 = 830.0;

type Section = fn(&Bench);

fn main() {
    let wanted: Vec<String> =
        std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let bench = Bench::new();
    println!(
        "kernel {}; each figure is the median of alternating pairs, with their range",
        Kernel::in_use()
    );
    let sections: [(&str, Section); 13] = [
        ("rtp", rtp),
        ("liqd", liqd),
        ("v1", v1),
        ("endless", endless),
        ("threads", threads),
        ("reading", reading::run),
        ("epoch", epoch),
        ("page", page::run),
        ("review", review),
        ("identify", identify),
        ("audit", audit),
        ("scale", scale::run),
        ("logs", logs::run),
    ];
    for (name, section) in sections
        .into_iter()
        .filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|word| word == name))
    {
        println!("\n{name}");
        section(&bench);
    }
}

fn rtp(bench: &Bench) {
    let heavy = "--rule dealer_hits_soft_17=true --rule max_hands=4 --rule resplit_aces=true --rule surrender=late";
    let cases = [
        ("chart", String::new()),
        ("optimal", "--strategy optimal".into()),
        ("heaviest", format!("--strategy optimal {heavy}")),
    ];
    for (name, flags) in cases {
        pairs(&format!("{name}: milliseconds"), 21, || {
            1000.0 * bench.time(&format!("rtp --profile liqd {flags}"))
        });
    }
}

fn liqd(bench: &Bench) {
    let shoes_a_second = || {
        1e6 / bench
            .time(&format!("simulate --profile liqd {AUDIT_SEEDS} --rounds 1000000 --threads 1"))
    };
    let (mut rates, mut against_node) = (Vec::new(), Vec::new());
    pairs("share of the hashing limit", 5, || {
        let (before, rate) = (bench.hashing_limit(), shoes_a_second());
        let hashing_limit = (before + bench.hashing_limit()) / 2.0;
        against_node.push(rate / bench.node_shoes_a_second());
        rates.push(rate);
        rate * LIQD_COMPRESSIONS / hashing_limit
    });
    pairs("times the Node baseline", 5, || against_node.pop().unwrap());
    pairs("shoes a second", 5, || rates.pop().unwrap());
}

fn v1(bench: &Bench) {
    let table = SettingOverrides::default().with(Key::Decks, "8").table().unwrap();
    let (server, client) = stock_seeds(&table, "bench").unwrap();
    let seeds = table.seed_pair(&server, &client).unwrap();
    pairs("eight-deck shoes, share of the hashing limit", 11, || {
        let (mut shuffler, start, batches) =
            (Shuffler::new(&table.scheme, &seeds), Instant::now(), 20_000);
        for batch in 0..batches {
            shuffler
                .shuffle(&std::array::from_fn::<u64, 16, _>(|lane| 16 * batch + lane as u64), 416);
            std::hint::black_box(shuffler.shoe(0));
        }
        (16 * batches * 104) as f64 / start.elapsed().as_secs_f64() / bench.hashing_limit()
    });
    let round = || bench.time("simulate --rounds 10000000 --threads 1") / 1e7;
    pairs("compressions in the time of a simulated round", 11, || round() * bench.hashing_limit());
    pairs("million rounds a second", 3, || 1e-6 / round());
    if Command::new("freebj").arg("--version").output().is_err() {
        return println!("  no peer: `cargo install freebj` to time it too");
    }
    pairs("times as fast as freebj", 5, || {
        seconds(Command::new("freebj").args(["-n", "10M", "-j", "1", "-d", "6"])) / 1e7 / round()
    });
}

fn endless(bench: &Bench) {
    for profile in ["stake", "duel"] {
        let simulate = format!("simulate --profile {profile} --rounds 10000000 --threads 1");
        pairs(&format!("{profile}: compressions in the time of a round"), 11, || {
            bench.time(&simulate) / 1e7 * bench.hashing_limit()
        });
        pairs(&format!("{profile}: the same with no hash"), 5, || {
            bench.time(&format!("{simulate} --fair")) / 1e7 * bench.hashing_limit()
        });
    }
}

fn threads(bench: &Bench) {
    let run = |threads| {
        bench.time(&format!("simulate --profile liqd --rounds 200000 --threads {threads}"))
    };
    pairs("two threads against one", 5, || run(1) / run(2));
}

fn epoch(bench: &Bench) {
    let check = format!("epoch {} --threads 1", bench.capture());
    pairs("one core: times what its shoes cost at the hashing limit", 21, || {
        bench.time(&check) * bench.hashing_limit() / (6000.0 * LIQD_COMPRESSIONS)
    });
    pairs("only passing over its JSON, in the same measure", 5, || {
        reading::passing_over(bench, bench.capture()) * bench.hashing_limit()
            / (6000.0 * LIQD_COMPRESSIONS)
    });
    for (cores, flag) in [("one core", "--threads 1"), ("all cores", "")] {
        let check = format!("epoch {} {flag}", bench.capture());
        pairs(&format!("{cores}: times as fast as Node makes its shoes"), 7, || {
            6000.0 / bench.node_shoes_a_second() / bench.time(&check)
        });
        pairs(&format!("{cores}: milliseconds"), 7, || 1000.0 * bench.time(&check));
    }
}

fn review(bench: &Bench) {
    for (cores, flag) in [("one core", "--threads 1"), ("all cores", "")] {
        let time = |command| bench.time(&format!("{command} {} {flag}", bench.capture()));
        pairs(&format!("{cores}: times what epoch costs"), 15, || time("review") / time("epoch"));
    }
}

fn identify(bench: &Bench) {
    // No scheme gives these cards, so the whole search runs.
    let search = format!(
        "identify --server-seed {} --client-seed player --cards 2C,9D,KH,4S,7C,JD,AH,5S,8C,QD,3H,6S",
        "ab".repeat(32)
    );
    pairs("seconds for the whole search", 5, || bench.time(&format!("{search} --nonce 7")));
    pairs("seconds, with the nonce unknown", 3, || bench.time(&search));
}

fn audit(bench: &Bench) {
    let audit =
        format!("audit {} --plan {}/liqd/plan.toml", bench.capture(), bench.shared.display());
    let cores = std::thread::available_parallelism().unwrap().get() as f64;
    // The capture's own shoes, the simulation's, and 10,000 for each of its 120 seeds.
    let compressions = (6000.0 + 1e6 + 120.0 * 1e4) * LIQD_COMPRESSIONS;
    let mut times = Vec::new();
    pairs("times what its shoes cost at the hashing limit", 3, || {
        let (before, time) = (bench.hashing_limit(), bench.time(&audit));
        times.push(time);
        time * cores * (before + bench.hashing_limit()) / 2.0 / compressions
    });
    pairs("seconds", 3, || times.pop().unwrap());
}
