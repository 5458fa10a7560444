//! Simulates many rounds with the real shuffle or a plain generator, and tests their statistics.

use super::samples::{Sample, play_fair, play_shoes};
use super::{ChiSquare, Player, UnitBet};
use crate::core::{Nonce, SeedPair};
use crate::game::to_f64;
use crate::progress::Progress;
use crate::text::grouped;
use rayon::prelude::*;

/// Pieces have fixed sizes, so that a short run is a prefix of a long one on any number of threads.
const FAIR_PIECE: u64 = 1 << 15;
const SHOES_IN_PIECE: u64 = 1 << 10;
const PIECES_IN_WAVE: u64 = 1 << 10;

#[derive(Clone, Copy)]
pub enum CardSupply<'a> {
    /// The real shuffle, from this nonce on.
    Shuffle(&'a SeedPair, Nonce),
    /// A full shoe for every round, dealt by xoshiro256++ from this seed.
    Fair(u64),
}

/// A statistic, and the limit that it must stay within.
#[derive(Debug, Clone, PartialEq)]
pub struct Gate {
    pub name: &'static str,
    pub measured: String,
    pub limit: &'static str,
    /// Whether the statistic is within its limit, or `None` if the sample is too small to judge.
    pub holds: Option<bool>,
}

pub struct Simulation<'a> {
    pub player: &'a Player<'a>,
    pub sample: Sample,
    /// The first bet's return so far, at growing numbers of rounds.
    pub trace: Vec<(u64, f64)>,
    pub is_fair: bool,
}

impl<'a> Simulation<'a> {
    pub fn run(
        player: &'a Player<'a>,
        source: CardSupply,
        rounds: u64,
        progress: &dyn Progress,
    ) -> Self {
        let (is_fair, end) = (matches!(source, CardSupply::Fair(_)), player.table.shoe_end());
        // A round takes four cards or more, so this many shoes cannot overshoot.
        let most_in_shoe = match end {
            Some(end) if !is_fair => end.div_ceil(4) as u64,
            _ => 1,
        };
        let piece = if is_fair { FAIR_PIECE } else { SHOES_IN_PIECE };
        let mut simulation = Self { player, sample: Sample::default(), trace: Vec::new(), is_fair };
        while let left @ 1.. = rounds - simulation.sample.results.rounds {
            let start = simulation.sample.shoes.shoes;
            let count = (left / most_in_shoe).clamp(1, piece * PIECES_IN_WAVE);
            let play = |at: u64| {
                let shoes = start + at * piece..start + count.min((at + 1) * piece);
                let sample = match source {
                    CardSupply::Fair(seed) => play_fair(player, seed, shoes),
                    CardSupply::Shuffle(seeds, first) => {
                        play_shoes(player, seeds, shoes.map(|shoe| first.wrapping_add(shoe)), left)
                    }
                };
                progress.advance(sample.results.rounds);
                sample
            };
            let pieces = (0..count.div_ceil(piece) as usize).into_par_iter().with_max_len(1);
            let samples: Vec<Sample> = pieces.map(|at| play(at as u64)).collect();
            samples.iter().for_each(|sample| simulation.append(sample));
            // A table on which every round runs out of cards would never finish.
            let is_stuck = samples.iter().all(|sample| sample.results.rounds == 0);
            if is_stuck && simulation.sample.results.void > 1000 {
                break;
            }
        }
        simulation.trace.push((simulation.sample.results.rounds, simulation.rtp()));
        simulation
    }

    fn append(&mut self, sample: &Sample) {
        self.sample.results.merge(&sample.results);
        self.sample.shoes.merge(&sample.shoes);
        let rounds = self.sample.results.rounds;
        if self.trace.last().is_none_or(|&(last, _)| rounds > last + last / 20) {
            self.trace.push((rounds, self.rtp()));
        }
    }

    /// The first bet's measured return, per initial bet.
    pub fn rtp(&self) -> f64 {
        self.player.first_bet().measured_rtp(&self.sample.results)
    }

    /// How many standard errors a bet's return is from the exact one.
    pub fn z(&self, bet: &UnitBet) -> f64 {
        self.in_standard_errors(bet, bet.measured_rtp(&self.sample.results) - to_f64(&bet.rtp))
    }

    /// `gap` as a z-score, with the bet's standard deviation rounded up to a hundredth.
    fn in_standard_errors(&self, bet: &UnitBet, gap: f64) -> f64 {
        let allowance = if self.is_fair { 0.0 } else { bet.cut_card_allowance };
        let deviation = (100.0 * bet.deviation).ceil().max(1.0) / 100.0;
        let rounds = bet.rounds(&self.sample.results) as f64;
        (gap.abs() - allowance).max(0.0).copysign(gap) * rounds.sqrt() / deviation
    }

    fn gate_on_z(&self, name: &'static str, bet: &UnitBet, z: f64) -> Gate {
        let rounds = bet.rounds(&self.sample.results) as f64;
        let is_enough = rounds >= 50.0 * bet.deviation.powi(2).max(1.0);
        let holds = is_enough.then_some(z.abs() <= 3.0);
        Gate { name, measured: format!("z {z:.2}"), limit: "|z| ≤ 3", holds }
    }

    pub fn gate_on_return(&self, bet: &UnitBet) -> Gate {
        self.gate_on_z("return", bet, self.z(bet))
    }

    /// This gate also catches splits and doubles that come more or less often than they should.
    pub fn gate_on_return_per_wager(&self, bet: &UnitBet) -> Gate {
        let results = &self.sample.results;
        let per_wager = bet.moment(results, 1) / bet.wagered(results).max(1) as f64;
        let gap = per_wager * bet.average_wager - (to_f64(&bet.rtp) - 1.0);
        self.gate_on_z("return per amount wagered", bet, self.in_standard_errors(bet, gap))
    }

    pub fn gates_on_shoes(&self) -> Vec<Gate> {
        let tests = &self.sample.shoes;
        let (first, places) = (tests.first_card(), tests.card_by_place());
        let ((r1, serial), (runs, runs_p)) = (tests.serial(), tests.runs());
        let chi = |ChiSquare { chi_square, df, p }| {
            format!("χ² {chi_square:.6} on {} degrees, p {p:.4}", grouped(df))
        };
        // Each test needs enough shoes for its statistic to follow the distribution assumed.
        let gate = |name, measured, limit, fewest_shoes, passes| {
            let holds = (tests.shoes >= fewest_shoes).then_some(passes);
            Gate { name, measured, limit, holds }
        };
        let correlation = format!("r₁ {r1:.8}, z {serial:.2}");
        let mut gates = vec![
            gate("first card", chi(first), "p ≥ 0.01", 65, first.p >= 0.01),
            gate("serial correlation", correlation, "|z| < 3", 65, serial.abs() < 3.0),
            gate("runs", format!("z {runs:.6}, p {runs_p:.4}"), "p ≥ 0.01", 65, runs_p >= 0.01),
            gate("card against place", chi(places), "p ≥ 0.001", 260, places.p >= 0.001),
        ];
        if let Some(test) = tests.neighbours(self.player.table.scheme.decks) {
            gates.push(gate("neighbouring cards", chi(test), "p ≥ 0.0001", 650, test.p >= 0.0001));
        }
        gates
    }
}
