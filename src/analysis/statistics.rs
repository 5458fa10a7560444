//! Counts, and their tail probabilities.

use statrs::distribution::{ChiSquared, ContinuousCDF, Normal};

pub fn add_each(sums: &mut [u64], counts: impl IntoIterator<Item = u64>) {
    for (sum, count) in sums.iter_mut().zip(counts) {
        *sum += count;
    }
}

/// The chance that a standard normal value is below `z`.
pub fn normal_below(z: f64) -> f64 {
    Normal::standard().cdf(z)
}

pub fn chi_square_above(statistic: f64, degrees: usize) -> f64 {
    ChiSquared::new(degrees as f64).map_or(1.0, |distribution| distribution.sf(statistic))
}

/// The chance of `count` or more successes.
pub fn binomial_at_least(count: u64, trials: u64, chance: f64) -> f64 {
    binomial_chance(trials, chance, |successes| successes >= count)
}

/// The chance of `count` or fewer successes.
pub fn binomial_at_most(count: u64, trials: u64, chance: f64) -> f64 {
    binomial_chance(trials, chance, |successes| successes <= count)
}

/// Adds up the binomial's terms outward from the largest, until they are too small to matter.
/// statrs stops its continued fraction after 140 steps, which is too soon for millions of trials.
fn binomial_chance(trials: u64, chance: f64, is_counted: impl Fn(u64) -> bool) -> f64 {
    if !(0.0..=1.0).contains(&chance) {
        return 1.0;
    }
    let mode = trials.min(((trials as f64 + 1.0) * chance) as u64);
    let ratio_to_next = |k: u64| (trials - k) as f64 * chance / ((k + 1) as f64 * (1.0 - chance));
    let mut above = (mode..trials).map(|k| (k + 1, ratio_to_next(k)));
    let mut below = (0..mode).rev().map(|k| (k, ratio_to_next(k).recip()));
    let (mut counted, mut all) = (f64::from(is_counted(mode)), 1.0);
    for side in [&mut above as &mut dyn Iterator<Item = (u64, f64)>, &mut below] {
        let mut term = 1.0;
        while term > f64::MIN_POSITIVE.max(counted * 1e-24)
            && let Some((successes, ratio)) = side.next()
        {
            term *= ratio;
            counted += if is_counted(successes) { term } else { 0.0 };
            all += term;
        }
    }
    counted / all
}

/// χ² of counts that are all equally likely.
pub fn evenness(counts: &[u64]) -> f64 {
    let expected = counts.iter().sum::<u64>() as f64 / counts.len() as f64;
    let term = |&count: &u64| (count as f64 - expected).powi(2) / expected;
    if expected == 0.0 { 0.0 } else { counts.iter().map(term).sum() }
}
