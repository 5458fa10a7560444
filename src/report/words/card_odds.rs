//! What `card-odds` found.

use super::{Wording, say};
use crate::game::baccarat::Winner;
use crate::review::card_odds::{CardOdds, CardTest, FALSE_FLAG_RATE, OddsProblem};
use crate::review::{CardEvent, Holding};
use crate::text::{counted, grouped, odds};

/// Such as `the dealer bust in 68 of 520 hands, where 149 were expected`.
pub fn counts(test: &CardTest) -> String {
    let (what, trial) = match test.event {
        CardEvent::Rank(holding, rank) => {
            let whose = match holding {
                Holding::Player => "the player's card",
                Holding::UpCard => "the dealer's up-card",
                Holding::Banker => "the banker's card",
                Holding::Run => "the card",
            };
            (format!("{whose} had the rank {rank}"), "draw")
        }
        CardEvent::PlayerNatural => ("the player had a blackjack".into(), "round"),
        CardEvent::DealerNatural => {
            ("the dealer had a blackjack under an ace or a ten".into(), "round")
        }
        CardEvent::DrawBusts => ("the player bust".into(), "risky draw"),
        CardEvent::DealerBusts(None) => ("the dealer bust".into(), "hand"),
        CardEvent::DealerBusts(Some(up)) => {
            (format!("the dealer bust from {}", a_card(up)), "hand")
        }
        CardEvent::DealerEndsOn(total) => (format!("the dealer ended on {total}"), "hand"),
        CardEvent::DealerBeatsHand => ("the dealer beat the player's total".into(), "hand"),
        CardEvent::Wins(Winner::Tie) => ("there was a tie".into(), "round"),
        CardEvent::Wins(side) => (format!("the {side} won"), "round"),
        CardEvent::BackedSideWins => ("the side that was backed won".into(), "round"),
    };
    let (seen, expected) = (grouped(test.seen), grouped(test.expected.round()));
    format!("{what} in {seen} of {}, where {expected} were expected", counted(test.trials, trial))
}

fn how_rare(test: &CardTest) -> String {
    format!("{}; the odds of that from fair cards are {}", counts(test), odds(test.chance))
}

pub fn word(problem: &OddsProblem) -> Wording {
    say(match problem {
        OddsProblem::Unlikely(test) => {
            format!("{}. That is evidence, and never proof", how_rare(test))
        }
        OddsProblem::UnlikelyAmongGaps(test) => format!(
            "{}, but not every round or hand is shown, and ones picked from a fair history could look the same",
            how_rare(test)
        ),
        OddsProblem::TooFewRounds => "too few rounds to judge".into(),
    })
}

pub fn detail(odds: &CardOdds) -> Option<String> {
    let is_reliable = matches!(odds.problem, None | Some(OddsProblem::Unlikely(_)));
    let furthest = odds.furthest.as_ref().filter(|_| is_reliable)?;
    Some(format!(
        "the furthest out of {}: {}. This is evidence and never proof, and flags at most {}% of fair histories",
        counted(odds.tests, "test"),
        counts(furthest),
        100.0 * FALSE_FLAG_RATE
    ))
}

/// An ace is 1.
pub fn a_card(value: u8) -> &'static str {
    let names = [
        "an ace", "a two", "a three", "a four", "a five", "a six", "a seven", "an eight", "a nine",
        "a ten",
    ];
    names[usize::from(value - 1)]
}
