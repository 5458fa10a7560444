//! One scenario for each cell of baccarat's tableau.

use super::Scenario;
use crate::game::BaccaratRound;
use crate::vectors::play::VectorPlay;

pub fn scenarios() -> Vec<Scenario> {
    let mut all = Vec::new();
    let mut add = |id: String, why, matches: Box<dyn Fn(HandTotals) -> bool>| {
        let is_in = move |play: &VectorPlay| matches!(play, VectorPlay::Baccarat(round) if matches(totals(round)));
        all.push(Scenario { id: format!("tableau/{id}"), why, is_in: Box::new(is_in) });
    };
    for total in 0..=9 {
        let why = format!("the player is dealt {total}, and the banker 5 or less");
        let test = move |(player, banker, _)| player == total && banker <= 5;
        add(format!("player-{total}"), why, Box::new(test));
    }
    for total in 8..=9 {
        let why = format!("the banker is dealt {total}, and the player 5 or less");
        let test = move |(player, banker, _)| player <= 5 && banker == total;
        add(format!("banker-{total}"), why, Box::new(test));
    }
    for total in 0..=7 {
        for third in (0..=9).map(Some).chain([None]) {
            let does = third.map_or("stands".into(), |points| format!("draws-{points}"));
            let why =
                format!("the banker is dealt {total}, and the player {}", does.replace('-', " "));
            let test =
                move |(player, banker, drawn)| player <= 7 && (banker, drawn) == (total, third);
            add(format!("banker-{total}/player-{does}"), why, Box::new(test));
        }
    }
    all
}

/// The player's and the banker's totals as dealt, and the points of the player's third card.
type HandTotals = (u8, u8, Option<u8>);

fn totals(round: &BaccaratRound) -> HandTotals {
    let (player, banker) = (round.player.cards(), round.banker.cards());
    let dealt = [player, banker].map(|cards| (cards[0].value() + cards[1].value()) % 10);
    (dealt[0], dealt[1], player.get(2).map(|card| card.value() % 10))
}
