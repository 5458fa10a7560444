//! The revealed seeds: each is the one committed to, none comes twice, and together they look random.

use super::log::{ProbeLog, ProbedPair, TestEvidence, TrialOutcome};
use crate::analysis::statistics::{chi_square_above, evenness};
use crate::settings::Table;
use crate::text::{counted, odds, quoted};

const FEWEST_SEEDS: usize = 8;
/// With more seeds, the fixed digits of a UUID would fail the test.
const MOST_SEEDS: usize = 16;
/// Well below the 64 bits of the shortest real seed, so that noise in the estimate fails nobody.
const LEAST_BITS: f64 = 48.0;
const GATE: f64 = 1e-9;

fn revealed(log: &ProbeLog) -> Vec<(&ProbedPair, &str)> {
    log.pairs.iter().filter_map(|pair| Some((pair, pair.server_seed()?.text()))).collect()
}

fn evidence<'a>(
    outcome: TrialOutcome,
    pairs: impl IntoIterator<Item = &'a ProbedPair>,
) -> TestEvidence {
    TestEvidence::new(outcome, pairs.into_iter().filter_map(|pair| pair.retired_by))
}

/// Looks for reused or renamed seeds. The verification checks that each matches its hash.
pub fn commitments(log: &ProbeLog, table: &Table) -> TestEvidence {
    let seeds = revealed(log);
    for (at, &(pair, seed)) in seeds.iter().enumerate() {
        if let Some(&(earlier, _)) = seeds[..at].iter().find(|(_, earlier)| *earlier == seed) {
            let what = format!("the server seed {} was used twice", quoted(seed));
            return evidence(TrialOutcome::Failed(what), [earlier, pair]);
        }
        let commitments = pair.reveal.commitment.as_ref().zip(pair.commitment());
        if commitments.is_some_and(|(named, shown)| named != shown) {
            let what =
                "a rotation names another commitment than the one that was shown before play";
            return evidence(TrialOutcome::Failed(what.into()), [pair]);
        }
        if let Some(Err(cause)) = pair.server_seed().map(|seed| table.key(seed)) {
            return evidence(TrialOutcome::Unknown(cause.message), [pair]);
        }
    }
    let outcome = if seeds.len() >= 3 {
        TrialOutcome::Passed
    } else {
        TrialOutcome::Unknown("fewer than 3 seeds were revealed".into())
    };
    evidence(outcome, seeds.iter().map(|&(pair, _)| pair).take(3))
}

/// Estimates the bits in a seed, from how often two seeds agree at each position that varies.
fn bits(seeds: &[Vec<char>]) -> f64 {
    let (mut places, mut agreeing, mut compared) = (0, 0, 0);
    for place in 0..seeds.iter().map(Vec::len).min().unwrap_or_default() {
        let pairs = (0..seeds.len()).flat_map(|one| (0..one).map(move |other| (one, other)));
        let agreements: Vec<bool> =
            pairs.map(|(one, other)| seeds[one][place] == seeds[other][place]).collect();
        if agreements.contains(&false) {
            places += 1;
            agreeing += agreements.iter().filter(|&&agrees| agrees).count();
            compared += agreements.len();
        }
    }
    f64::from(places) * (compared.max(1) as f64 / agreeing.max(1) as f64).log2()
}

/// The chance that random hex is as uneven. `None` unless the seeds are plainly hex.
fn chance_of_digits(seeds: &[Vec<char>]) -> Option<f64> {
    let mut counts = [0_u64; 16];
    for symbol in seeds.iter().flatten() {
        counts[symbol.to_digit(16)? as usize] += 1;
    }
    counts[10..].iter().any(|&count| count > 0).then(|| chi_square_above(evenness(&counts), 15))
}

pub fn randomness(log: &ProbeLog, table: &Table) -> TestEvidence {
    let mut seeds = revealed(log);
    for &(pair, _) in &seeds {
        if let Some(Err(cause)) = pair.server_seed().map(|seed| table.key(seed)) {
            let what = format!("a seed is not of the profile's form ({cause})");
            return evidence(TrialOutcome::Failed(what), [pair]);
        }
    }
    seeds.truncate(MOST_SEEDS);
    let symbols: Vec<Vec<char>> = seeds.iter().map(|(_, seed)| seed.chars().collect()).collect();
    let (bits, which) = (bits(&symbols), counted(seeds.len(), "seed"));
    let outcome = match chance_of_digits(&symbols) {
        _ if seeds.len() < FEWEST_SEEDS => {
            TrialOutcome::Unknown(format!("fewer than {FEWEST_SEEDS} seeds were revealed"))
        }
        _ if bits < LEAST_BITS => TrialOutcome::Failed(format!(
            "{which} differ by only about {bits:.0} bits each, so the next could be guessed"
        )),
        Some(chance) if chance < GATE => TrialOutcome::Failed(format!(
            "the hex digits of {which} are as uneven as random ones are {}",
            odds(chance)
        )),
        _ => TrialOutcome::Passed,
    };
    evidence(outcome, seeds.iter().map(|&(pair, _)| pair))
}
