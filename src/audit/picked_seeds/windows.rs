//! Ranks a seed's served rounds among windows of equal length from its later nonces, at a flat bet.

use super::served::Served;
use crate::analysis::Results;
use crate::analysis::statistics::normal_below;
use crate::fast::Shuffler;
use crate::game::{Amount, to_f64};
use crate::record::Net;
use schemars::JsonSchema;
use serde::Serialize;
use std::ops::ControlFlow;

const WINDOWS: usize = 200;
/// A longer epoch's net result is close to normal, so it is ranked without later windows.
const LONGEST_RANKED: u64 = 500;

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct SeedRank {
    pub epoch: u64,
    pub rounds: u64,
    #[schemars(with = "Net")]
    pub net: Amount,
    /// The share of windows that did as badly as the served one, or worse.
    pub p: f64,
}

pub struct Replayed {
    pub rank: SeedRank,
    /// The exact mean and variance of the served window's net result.
    pub mean: f64,
    pub variance: f64,
    /// How often each rank came first, in the served shoes and in the later ones.
    pub first_cards: [[u64; 13]; 2],
}

fn windows(seed: &Served) -> usize {
    // With no nonce, a seed has no later shoes.
    let has_later = seed.player.table.scheme.has_nonce();
    if has_later && seed.rounds <= LONGEST_RANKED { WINDOWS } else { 1 }
}

/// How many rounds `replay` plays for this seed.
pub fn work(seed: &Served) -> u64 {
    windows(seed) as u64 * seed.rounds
}

pub fn replay(seed: &Served) -> Replayed {
    let Served { player, ref seeds, rounds, .. } = *seed;
    let (table, bet) = (player.table, player.first_bet());
    let last = seed.nonces.last().copied().unwrap_or_default();
    // A window takes at most one shoe a round, and each starts on a fresh shoe.
    let later_nonces = (1..).map(|later| last.wrapping_add(later));
    let nonces = seed.nonces.iter().copied().chain(later_nonces).take(work(seed) as usize);

    let (mut served, mut later, mut window) = (None, Vec::new(), Results::default());
    let mut first_cards = [[0; 13]; 2];
    Shuffler::new(&table.scheme, seeds).each(nonces, player.depth(), |shoe, nonce| {
        if let Some(card) = shoe.first() {
            first_cards[usize::from(served.is_some())][usize::from(card.rank().number() - 1)] += 1;
        }
        player.play_shoe(table.run(shoe), seeds, nonce, rounds, &mut window);
        if window.rounds < rounds {
            return ControlFlow::Continue(());
        }
        match served {
            None => served = Some(window.clone()),
            Some(_) => later.push(bet.moment(&window, 1)),
        }
        window = Results::default();
        let is_last = 1 + later.len() == windows(seed);
        if is_last { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });

    let served = served.unwrap_or(window);
    let (net, rounds) = (bet.moment(&served, 1), served.rounds);
    let mean = (to_f64(&bet.rtp) - 1.0 - bet.cut_card_allowance / 2.0) * rounds as f64;
    let variance = bet.deviation.powi(2) * rounds as f64;
    let p = if later.is_empty() {
        // Results move in steps of up to a bet, and half a step keeps the curve from understating p.
        normal_below((net + 0.5 - mean) / variance.sqrt().max(f64::MIN_POSITIVE))
    } else {
        let as_bad = later.iter().filter(|&&later| later <= net + 1e-9).count();
        (1 + as_bad) as f64 / (1 + later.len()) as f64
    };
    let rank = SeedRank { epoch: seed.epoch, rounds, net: Amount::of(bet.net(&served)), p };
    Replayed { rank, mean, variance, first_cards }
}
