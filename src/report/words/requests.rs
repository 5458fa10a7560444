//! What a live table did that the recorder did not ask for, and what it did not offer.

use super::{Wording, say};
use crate::game::blackjack::Action;
use crate::game::decimal;
use crate::text::{joined, printable};
use crate::verify::{Disobedience, Offer};

pub const OTHER_CLIENT_SEED: &str =
    "the table used a different client seed from the one it was given";

pub(super) fn word(disobedience: &Disobedience) -> Wording {
    match disobedience {
        Disobedience::Stake { bet, asked, booked } => {
            let on = bet.as_ref().map_or("the hand".into(), ToString::to_string);
            let on = printable(&on);
            let (was_asked, was_booked) = (!asked.is_zero(), !booked.is_zero());
            let (asked, booked) = (decimal(asked), decimal(booked));
            say(match (was_asked, was_booked) {
                (false, _) => format!("the table booked {booked} on {on}, which was not asked for"),
                (_, false) => {
                    format!("the table was asked for {asked} on {on}, and did not book it")
                }
                _ => format!("the table was asked for {asked} on {on}, but booked {booked}"),
            })
            .between(asked, booked)
        }
        Disobedience::Play { asked, played: Some(played) } => {
            let (asked, played) = (actions(asked), actions(played));
            say(format!("the table was told {asked}, but played {played}")).between(asked, played)
        }
        Disobedience::Play { asked, played: None } => say(format!(
            "the table was told {}, but the cards show that it played something else",
            actions(asked)
        )),
    }
}

pub fn disobedience(disobedience: &Disobedience) -> String {
    word(disobedience).message
}

fn actions(actions: &[Action]) -> String {
    if actions.is_empty() { "nothing".into() } else { format!("\"{}\"", joined(actions, ", ")) }
}

/// Such as `"split" on 8♣ 8♥ against 6♦`.
pub(super) fn offer(Offer { action, hand, up }: &Offer) -> String {
    let cards = joined(hand.iter().map(|card| card.symbol()), " ");
    format!("\"{action}\" on {cards} against {}", up.symbol())
}
