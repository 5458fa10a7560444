//! Rounds on several boxes, one for each way in which a box bears on the cards of the others.

use super::rounds::{MOST_SHOES, at_random, level_stake};
use super::scenarios::offers_insurance;
use crate::core::{Card, Nonce, SeedPair};
use crate::deal::Stakes;
use crate::fast::Shuffler;
use crate::game::blackjack::{Action, play_boxes};
use crate::game::{BlackjackRound, Hand};
use crate::record::Round;
use crate::settings::Table;
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::SeedableRng;
use std::ops::ControlFlow;

pub struct BoxScenario {
    pub id: &'static str,
    pub why: &'static str,
    /// Asked of the first box and the last.
    is_in: fn(&BlackjackRound, &BlackjackRound) -> bool,
}

pub struct ReachedOnBoxes {
    pub seeds: SeedPair,
    pub nonce: Nonce,
    pub record: Round,
}

fn is_bust(round: &BlackjackRound) -> bool {
    round.hands().iter().all(Hand::is_bust)
}

fn took_cards(round: &BlackjackRound) -> bool {
    round.hands()[0].size() > 2
}

fn dealer_drew(round: &BlackjackRound) -> bool {
    round.dealer.size() > 2
}

fn scenarios(table: &Table) -> Vec<BoxScenario> {
    let scenario = |id, why, is_in| BoxScenario { id, why, is_in };
    let mut all = vec![
        scenario("boxes/order", "the boxes are dealt, and then play, in order", |first, last| {
            took_cards(first) && took_cards(last) && dealer_drew(last)
        }),
        scenario(
            "boxes/first-bust",
            "the dealer draws for the last box after the first is bust",
            |first, last| is_bust(first) && !is_bust(last) && dealer_drew(last),
        ),
        scenario(
            "boxes/last-bust",
            "the dealer draws for the first box after the last is bust",
            |first, last| !is_bust(first) && is_bust(last) && dealer_drew(last),
        ),
        scenario(
            "boxes/both-bust",
            "whether the dealer draws when the first and the last box are bust",
            |first, last| {
                is_bust(first)
                    && is_bust(last)
                    && Hand::of(&last.dealer.cards()[..last.dealer.size().min(2)]).total() < 17
            },
        ),
        scenario("boxes/natural", "a natural on one box does not end the round", |first, last| {
            first.player_natural() && took_cards(last) && dealer_drew(last)
        }),
        scenario(
            "boxes/dealer-natural",
            "the dealer has a natural against every box",
            |first, _| first.dealer.is_two_card_21(),
        ),
    ];
    if table.rules.max_hands > 1 {
        all.push(scenario(
            "boxes/split",
            "a box plays out its split before the next box starts",
            |first, last| first.hands().len() > 1 && took_cards(last),
        ));
    }
    if offers_insurance(table) {
        all.push(scenario(
            "boxes/insurance",
            "insurance is taken on one box and not on another",
            |first, last| first.insured && !last.insured,
        ));
    }
    all
}

/// Each scenario that the table's rules allow, with the first round on `count` boxes that reaches it.
pub fn search(
    count: usize,
    table: &Table,
    seed_pairs: impl Iterator<Item = SeedPair>,
    nonces: &[Nonce],
) -> Vec<(BoxScenario, Option<ReachedOnBoxes>)> {
    let mut found: Vec<_> = scenarios(table).into_iter().map(|scenario| (scenario, None)).collect();
    let mut generator = Xoshiro256PlusPlus::seed_from_u64(0);
    let stakes = Stakes::level(&level_stake(table), table.pays.bets_before_deal());
    let depth = table.depth_for(40 * count).min(table.scheme.size());
    for seeds in seed_pairs.take(MOST_SHOES / nonces.len()) {
        let try_shoe = |shoe: &[Card], nonce| {
            let choose = |round: &BlackjackRound| {
                at_random(round, table, &mut generator).unwrap_or(Action::Stand)
            };
            let Ok((rounds, taken)) = play_boxes(count, &table.rules, &mut table.run(shoe), choose)
            else {
                return ControlFlow::Continue(());
            };
            for (scenario, slot) in found.iter_mut().filter(|(_, slot)| slot.is_none()) {
                if (scenario.is_in)(&rounds[0], &rounds[count - 1])
                    && let Ok(record) = stakes.settle_boxes(table, &rounds, taken.clone())
                {
                    *slot = Some(ReachedOnBoxes { seeds: seeds.clone(), nonce, record });
                }
            }
            ControlFlow::Continue(())
        };
        Shuffler::new(&table.scheme, &seeds).each(nonces.iter().copied(), depth, try_shoe);
        if found.iter().all(|(_, slot)| slot.is_some()) {
            break;
        }
    }
    found
}
