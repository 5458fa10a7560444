//! Screens for seeds whose first cards were uneven while in use, and even at later nonces.

use super::windows::Replayed;
use crate::analysis::statistics::{binomial_at_least, chi_square_above, evenness};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use rayon::prelude::*;

const UNEVEN: f64 = 0.05;
const LEAST_SHOES: u64 = 26;
/// With fewer shoes, the statistic is far from χ², so its distribution is simulated.
const SHOES_FOR_CHI_SQUARE: u64 = 130;
/// The simulated samples of all seeds together. `REPLICATES` bounds each seed's share.
const REPLICATES_FOR_ALL: usize = 4_000_000;
const REPLICATES: (usize, usize) = (1000, 20_000);

pub struct FirstCards {
    pub screened: u64,
    /// The numbers of the epochs with uneven first cards.
    pub uneven: Vec<u64>,
    /// The chance that fair seeds give at least this many.
    pub p: f64,
}

pub fn screen(replayed: &[Replayed]) -> FirstCards {
    let shoes_of = |counts: &[u64; 13]| counts.iter().sum::<u64>();
    let screened: Vec<&Replayed> =
        replayed.iter().filter(|seed| shoes_of(&seed.first_cards[0]) >= LEAST_SHOES).collect();
    let replicates = (REPLICATES_FOR_ALL / screened.len().max(1)).clamp(REPLICATES.0, REPLICATES.1);
    let is_uneven = |(at, seed): &(usize, &&Replayed)| {
        let [served, later] = &seed.first_cards;
        let is_even_later = chi_square_above(evenness(later), 12) >= UNEVEN;
        is_even_later && is_served_unevenly(served, *at as u64, replicates)
    };
    let uneven = screened.par_iter().enumerate().filter(is_uneven);
    let uneven: Vec<u64> = uneven.map(|(_, seed)| seed.rank.epoch).collect();

    // A seed with no later shoes cannot be cleared by them, so it is flagged more often.
    let chance_of = |seed: &&Replayed| match shoes_of(&seed.first_cards[1]) {
        0 => UNEVEN,
        _ => UNEVEN * (1.0 - UNEVEN),
    };
    let chance = screened.iter().map(chance_of).sum::<f64>() / screened.len().max(1) as f64;
    let screened = screened.len() as u64;
    FirstCards { screened, p: binomial_at_least(uneven.len() as u64, screened, chance), uneven }
}

/// Each seed gets its own sample, since the error of a shared sample would add up over seeds.
fn is_served_unevenly(counts: &[u64; 13], sample: u64, replicates: usize) -> bool {
    let shoes: u64 = counts.iter().sum();
    if shoes >= SHOES_FOR_CHI_SQUARE {
        // The statistic moves in steps, and half a step keeps the curve from understating p.
        return chi_square_above(evenness(counts) - 13.0 / shoes as f64, 12) < UNEVEN;
    }
    let mut generator = Xoshiro256PlusPlus::seed_from_u64(sample);
    let sampled = std::iter::repeat_with(|| {
        let mut counts = [0; 13];
        for _ in 0..shoes {
            counts[((u128::from(generator.next_u64()) * 13) >> 64) as usize] += 1;
        }
        statistic(&counts)
    });
    let (own, too_many) = (statistic(counts), (UNEVEN * replicates as f64) as usize);
    let as_uneven = sampled.take(replicates).filter(|&sampled| sampled >= own - 1e-9);
    as_uneven.take(too_many).count() < too_many
}

/// χ² of the ranks, with the end bins merged inwards while they expect fewer than five.
fn statistic(counts: &[u64; 13]) -> f64 {
    let shoes: u64 = counts.iter().sum();
    let ends = 65_u64.div_ceil(shoes) as usize;
    let inner = counts[ends..13 - ends].chunks(1);
    let bins = [&counts[..ends], &counts[13 - ends..]].into_iter().chain(inner);
    let term = |bin: &[u64]| {
        let expected = (shoes * bin.len() as u64) as f64 / 13.0;
        (bin.iter().sum::<u64>() as f64 - expected).powi(2) / expected
    };
    bins.map(term).sum()
}
