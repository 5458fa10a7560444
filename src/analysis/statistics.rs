//! Counts, and their tail probabilities.

use statrs::distribution::{Binomial, ChiSquared, ContinuousCDF, DiscreteCDF, Normal};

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
    count
        .checked_sub(1)
        .zip(Binomial::new(chance, trials).ok())
        .map_or(1.0, |(fewer, distribution)| distribution.sf(fewer))
}

/// The chance of `count` or fewer.
pub fn binomial_at_most(count: u64, trials: u64, chance: f64) -> f64 {
    binomial_at_least(trials.saturating_sub(count), trials, 1.0 - chance)
}

/// χ² of counts that are all equally likely.
pub fn evenness(counts: &[u64]) -> f64 {
    let expected = counts.iter().sum::<u64>() as f64 / counts.len() as f64;
    if expected == 0.0 {
        0.0
    } else {
        counts.iter().map(|&count| (count as f64 - expected).powi(2) / expected).sum()
    }
}
