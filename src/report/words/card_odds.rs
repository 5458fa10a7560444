//! What `card-odds` found.

use super::money::exact;
use super::{Wording, say};
use crate::game::baccarat::Winner;
use crate::game::{Fraction, Rounding, power_of_ten, to_f64};
use crate::review::card_odds::{CardOdds, CardTest, FALSE_FLAG_RATE, OddsProblem};
use crate::review::{BetSize, CardEvent, Holding};
use crate::text::{counted, grouped, odds};

/// Such as `the dealer bust in 68 of 520 hands, where fair cards give about 149`.
pub fn counts(test: &CardTest) -> String {
    let (what, trial) = match test.event {
        CardEvent::Rank(holding, rank) => {
            let whose = match holding {
                Holding::Player => "the player's card",
                Holding::UpCard => "the dealer's up-card",
                Holding::Banker => "the banker's card",
                Holding::Run => "the card",
            };
            (format!("{whose} had the rank {rank}"), "card")
        }
        CardEvent::PlayerNatural => ("the player had blackjack".into(), "hand"),
        CardEvent::DealerNatural => {
            ("the dealer had blackjack under an ace or a 10".into(), "hand")
        }
        CardEvent::DrawBusts => ("the player bust".into(), "risky hit"),
        CardEvent::DealerBusts(None) => ("the dealer bust".into(), "hand"),
        CardEvent::DealerBusts(Some(up)) => {
            (format!("the dealer bust from {}", a_card(up)), "hand")
        }
        CardEvent::DealerEndsOn(total) => (format!("the dealer ended on {total}"), "hand"),
        CardEvent::DealerBeatsHand => ("the dealer beat the player's total".into(), "hand"),
        CardEvent::Wins(Winner::Tie) => ("there was a tie".into(), "hand"),
        CardEvent::Wins(side) => (format!("the {side} won"), "hand"),
        CardEvent::BackedSideWins => ("the side that you bet on won".into(), "hand"),
        CardEvent::HandLost => ("the bet lost".into(), "hand"),
    };
    let (seen, expected) = (grouped(test.seen), grouped(test.expected.round()));
    let trials = counted(test.trials, trial);
    match &test.bets {
        Some(BetSize { least, currency }) => {
            let least = exact(&to_four_digits(least), currency.as_deref());
            format!(
                "bets of {least} or more lost {seen} of {trials}, where fair cards lose about {expected}"
            )
        }
        None => format!("{what} in {seen} of {trials}, where fair cards give about {expected}"),
    }
}

/// Rounds down, since a bet that is worked out from a total can have endless decimals.
fn to_four_digits(bet: &Fraction) -> Fraction {
    let places = (3.0 - to_f64(bet).log10().floor()).clamp(0.0, 64.0) as usize;
    Rounding::Down(Fraction::ONE / power_of_ten(places)).apply(bet.clone())
}

fn how_rare(test: &CardTest) -> String {
    format!("{}. The odds of that in a fair game are {}", counts(test), odds(test.chance))
}

pub fn word(problem: &OddsProblem) -> Wording {
    say(match problem {
        OddsProblem::Unlikely(test) => {
            format!("{}. That is strong evidence, but not proof", how_rare(test))
        }
        OddsProblem::UnlikelyAmongGaps(test) => format!(
            "{}. But some hands or cards are missing here, and hands picked from a fair history could look the same",
            how_rare(test)
        ),
        OddsProblem::TooFewRounds => "too few hands to judge".into(),
    })
}

pub fn detail(odds: &CardOdds) -> Option<String> {
    let is_reliable = matches!(odds.problem, None | Some(OddsProblem::Unlikely(_)));
    let furthest = odds.furthest.as_ref().filter(|_| is_reliable)?;
    Some(format!(
        "the least likely result of {}: {}. These tests never prove anything, and flag at most {}% of fair histories",
        counted(odds.tests, "test"),
        counts(furthest),
        100.0 * FALSE_FLAG_RATE
    ))
}

/// An ace is 1.
pub fn a_card(value: u8) -> String {
    match value {
        1 => "an ace".into(),
        8 => "an 8".into(),
        _ => format!("a {value}"),
    }
}
