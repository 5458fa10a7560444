//! One piece of a simulation: rounds from the real shuffle, or from a plain generator.

use super::stock::renewed;
use super::{Player, Results, ShoeTests};
use crate::core::{Card, Decks, Nonce, SeedPair, traced_cards};
use crate::fast::Shuffler;
use crate::game::{BlackjackRound, CardSource, Seat};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use smallvec::SmallVec;
use std::convert::Infallible;
use std::ops::ControlFlow;

#[derive(Debug, Clone, Default)]
pub struct Sample {
    pub results: Results,
    pub shoes: ShoeTests,
}

/// Stops after `limit` rounds.
pub fn play_shoes(
    player: &Player,
    seeds: &SeedPair,
    nonces: impl Iterator<Item = Nonce>,
    limit: u64,
) -> Sample {
    let (scheme, depth) = (&player.table.scheme, player.depth());
    if scheme.has_nonce() && player.table.shoe_end().is_none() {
        return play_one_round_each(player, seeds, nonces);
    }
    let mut sample = Sample::default();
    let mut play = |shoe: &[Card], seeds: &SeedPair, nonce| {
        sample.shoes.observe(shoe);
        player.play_shoe(player.table.run(shoe), seeds, nonce, limit, &mut sample.results);
    };
    if scheme.has_nonce() {
        Shuffler::new(scheme, seeds).each(nonces, depth, |shoe, nonce| {
            play(shoe, seeds, nonce);
            ControlFlow::Continue(())
        });
    } else {
        for seeds in nonces.map(|number| renewed(seeds, scheme, number)) {
            play(&traced_cards(scheme, &seeds, 0, depth, |_| {}), &seeds, 0);
        }
    }
    sample
}

/// A nonce whose round ran out of shuffled cards, with the cards that it had.
type ShortShoe = (Nonce, SmallVec<[Card; 16]>);

/// Saves hashing by shuffling a few cards for each round, then more for the rounds that run out.
fn play_one_round_each(
    player: &Player,
    seeds: &SeedPair,
    nonces: impl Iterator<Item = Nonce>,
) -> Sample {
    let (table, mut depth) = (player.table, player.shallow_depth());
    let Sample { mut results, mut shoes } = Sample::default();
    let (mut shuffler, mut round) = (Shuffler::new(&table.scheme, seeds), BlackjackRound::EMPTY);
    let mut play = |shoe: &[Card], nonce: Nonce, depth: usize, ran_out: &mut Vec<ShortShoe>| {
        if player.play(&mut round, &mut table.run(shoe), &mut results).is_ok() {
            return;
        }
        // A scheme's only digest may give fewer cards than were wanted.
        if shoe.len() == depth && depth < table.scheme.size() {
            ran_out.push((nonce, SmallVec::from_slice(shoe)));
        } else {
            results.void += 1;
        }
    };
    let mut ran_out = Vec::new();
    shuffler.each(nonces, depth, |shoe, nonce| {
        shoes.observe(shoe);
        play(shoe, nonce, depth, &mut ran_out);
        ControlFlow::Continue(())
    });
    while !ran_out.is_empty() {
        depth += depth / 2;
        for batch in std::mem::take(&mut ran_out).chunks(Shuffler::BATCH) {
            shuffler.deepen(batch, depth);
            for (lane, &(nonce, _)) in batch.iter().enumerate() {
                play(shuffler.shoe(lane), nonce, depth, &mut ran_out);
            }
        }
    }
    Sample { results, shoes }
}

/// A shoe that is shuffled only as far as it is dealt.
struct FairShoe {
    cards: Vec<Card>,
    dealt: usize,
    is_endless: bool,
    generator: Xoshiro256PlusPlus,
}

impl CardSource for FairShoe {
    type Card = Card;
    type Error = Infallible;

    #[inline(always)]
    fn draw(&mut self, _: Seat, _: usize) -> Result<Card, Infallible> {
        let at = if self.dealt < self.cards.len() { self.dealt } else { 0 };
        let from = if self.is_endless { 0 } else { at };
        // From 64 bits, scaling is even to one part in 10¹⁶.
        let pick =
            (u128::from(self.generator.next_u64()) * (self.cards.len() - from) as u128) >> 64;
        let card = self.cards[from + pick as usize];
        if !self.is_endless || at == 0 {
            self.cards.swap(at, from + pick as usize);
        }
        self.dealt += 1;
        Ok(card)
    }
}

pub fn play_fair(player: &Player, seed: u64, rounds: std::ops::Range<u64>) -> Sample {
    let scheme = &player.table.scheme;
    let generator = Xoshiro256PlusPlus::seed_from_u64(seed ^ rounds.start);
    let cards = Card::all().cycle().take(scheme.size()).collect();
    let mut shoe =
        FairShoe { cards, dealt: 0, is_endless: scheme.decks == Decks::Infinite, generator };
    let (mut sample, mut round) = (Sample::default(), BlackjackRound::EMPTY);
    for _ in rounds {
        shoe.dealt = 0;
        let Ok(()) = player.play(&mut round, &mut shoe, &mut sample.results);
        sample.shoes.observe(&shoe.cards[..1]);
    }
    sample
}
