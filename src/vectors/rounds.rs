//! Plays the first round of many shoes in many ways, and keeps one round for each scenario.

use super::play::VectorPlay;
use super::scenarios::{Scenario, scenarios};
use crate::core::{Card, Nonce, SeedPair};
use crate::fast::Shuffler;
use crate::game::blackjack::{Action, Actions};
use crate::game::{Bet, BlackjackRound, Fraction, Rounding, fraction};
use crate::settings::Table;
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use std::ops::ControlFlow;

/// A biased shuffle may never produce some scenario, so the search is bounded.
pub const MOST_SHOES: usize = 400_000;
const PLAYS_OF_A_SHOE: usize = 6;
/// In units that the table rounds to. Their payouts end in halves, quarters and finer fractions.
const AWKWARD_STAKES: [u8; 3] = [110, 137, 139];

#[derive(Clone)]
pub struct Reached {
    pub id: String,
    pub why: String,
    pub seeds: SeedPair,
    pub nonce: Nonce,
    pub play: VectorPlay,
    pub stake: Fraction,
}

/// The rounds in the order of their scenarios, and the ids of the scenarios not reached.
pub fn search(
    table: &Table,
    seed_pairs: impl Iterator<Item = SeedPair>,
    nonces: &[Nonce],
) -> (Vec<Reached>, Vec<String>) {
    let scenarios = scenarios(table);
    let mut found: Vec<Option<Reached>> = vec![None; scenarios.len()];
    let mut generator = Xoshiro256PlusPlus::seed_from_u64(0);
    let stake = level_stake(table);
    let plays = if table.game.has_decisions() { PLAYS_OF_A_SHOE } else { 1 };
    for seeds in seed_pairs.take(MOST_SHOES / nonces.len()) {
        let try_shoe = |shoe: &[Card], nonce| {
            for _ in 0..plays {
                let choose = |round: &BlackjackRound| at_random(round, table, &mut generator);
                let Some(play) = VectorPlay::of(table, table.run(shoe), choose) else { continue };
                for (Scenario { id, why, is_in }, slot) in scenarios.iter().zip(&mut found) {
                    if slot.is_none() && is_in(&play) {
                        let (id, why, seeds) = (id.clone(), why.clone(), seeds.clone());
                        let (play, stake) = (play.clone(), stake.clone());
                        *slot = Some(Reached { id, why, seeds, nonce, play, stake });
                    }
                }
            }
            ControlFlow::Continue(())
        };
        let depth = table.depth_for(40).min(table.scheme.size());
        Shuffler::new(&table.scheme, &seeds).each(nonces.iter().copied(), depth, try_shoe);
        if found.iter().all(Option::is_some) {
            break;
        }
    }
    let unreached = scenarios.iter().zip(&found).filter(|(_, slot)| slot.is_none());
    let unreached = unreached.map(|(scenario, _)| scenario.id.clone()).collect();
    let mut reached: Vec<Reached> = found.into_iter().flatten().collect();
    reached.extend(at_awkward_stakes(&reached, table));
    (reached, unreached)
}

/// Any legal action, but mostly a split or a hit below 17, which lead to the rare scenarios.
pub fn at_random(
    round: &BlackjackRound,
    table: &Table,
    generator: &mut impl Rng,
) -> Option<Action> {
    let has_price =
        |&action: &Action| action != Action::Insurance || table.pays.offers(Bet::Insurance);
    let legal: Vec<Action> = round.legal(&table.rules).iter().filter(has_price).collect();
    let mut below = |bound: usize| generator.next_u32() as usize % bound.max(1);
    let favourites = Actions::default()
        .with(Action::Split, true)
        .with(Action::Hit, round.hand().total() < 17 && !legal.contains(&Action::Split));
    if let Some(&favourite) = legal.iter().find(|&&action| favourites.contains(action))
        && below(2) == 0
    {
        return Some(favourite);
    }
    legal.get(below(legal.len())).copied()
}

/// Large enough that no payout is rounded.
pub fn level_stake(table: &Table) -> Fraction {
    Fraction::from(10).max(unit(table) * Fraction::from(1000))
}

fn unit(table: &Table) -> Fraction {
    match &table.pays.rounding {
        Rounding::None => fraction(1, 100_u8),
        Rounding::Down(unit) | Rounding::Nearest(unit) => unit.clone(),
    }
}

fn at_awkward_stakes(reached: &[Reached], table: &Table) -> Vec<Reached> {
    let has_odd_price =
        |it: &&Reached| matches!(it.id.as_str(), "natural/wins" | "pays/banker/win");
    let Some(round) = reached.iter().find(has_odd_price) else { return Vec::new() };
    let at_stake = |units: u8| Reached {
        id: format!("rounding/{units}"),
        why: "whether and how a payout is rounded".into(),
        stake: unit(table) * Fraction::from(units),
        ..round.clone()
    };
    AWKWARD_STAKES.map(at_stake).to_vec()
}
