//! The occasions of baccarat's tableau: each of its cells.

use super::Scenario;
use crate::game::BaccaratRound;
use crate::vectors::rounds::VectorPlay;

pub fn scenarios() -> Vec<Scenario> {
    fn scenario(
        id: String,
        why: String,
        is_in: impl Fn(&BaccaratRound) -> bool + 'static,
    ) -> Scenario {
        let is_in =
            move |play: &VectorPlay| matches!(play, VectorPlay::Baccarat(round) if is_in(round));
        Scenario { id: format!("tableau/{id}"), why, is_in: Box::new(is_in) }
    }
    // Each side's total as dealt, and the points of the player's third card.
    let facts = |round: &BaccaratRound| {
        let (player, banker) = (round.player.cards(), round.banker.cards());
        let dealt = [player, banker].map(|cards| (cards[0].value() + cards[1].value()) % 10);
        (dealt[0], dealt[1], player.get(2).map(|card| card.value() % 10))
    };
    let mut all = Vec::new();
    for total in 0..=9 {
        let why = format!("the player is dealt {total}, and the banker 5 or less");
        all.push(scenario(
            format!("player-{total}"),
            why,
            move |round| matches!(facts(round), (player, ..=5, _) if player == total),
        ));
    }
    for total in 8..=9 {
        let why = format!("the banker is dealt {total}, and the player 5 or less");
        all.push(scenario(
            format!("banker-{total}"),
            why,
            move |round| matches!(facts(round), (..=5, banker, _) if banker == total),
        ));
    }
    for total in 0..=7 {
        for third in (0..=9).map(Some).chain([None]) {
            let does = third.map_or("stands".into(), |points| format!("draws-{points}"));
            let why =
                format!("the banker is dealt {total}, and the player {}", does.replace('-', " "));
            all.push(scenario(format!("banker-{total}/player-{does}"), why, move |round| {
                matches!(facts(round), (..=7, banker, drawn) if (banker, drawn) == (total, third))
            }));
        }
    }
    all
}
