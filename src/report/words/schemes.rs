//! The result of the search for a casino's scheme, in words.

use crate::diagnose::{Identification, Match};
use crate::text::{counted, grouped, odds};

pub fn identification(found: &Identification) -> String {
    match *found {
        Identification::Found(ref matches) => best_match(&matches[0]),
        Identification::TooFewCards { fitting, chance } => {
            let doubt = if chance > 1e-3 {
                format!("the odds of that by chance are {}", odds(chance))
            } else {
                "they leave the scheme or the order of suits open".into()
            };
            format!(
                "Too few cards to tell: they fit {}, and {doubt}. Give more rounds or more cards, with their suits.",
                counted(fitting, "scheme")
            )
        }
        Identification::Nothing { schemes, had_nonce } => {
            let advice = if had_nonce {
                "Check the seeds and the order of the cards, or leave out the nonce to try the first few"
            } else {
                "Give the nonce, since only the first few were tried"
            };
            format!(
                "None of {} schemes gives these cards. {advice}. This is no sign of cheating: the casino may use a scheme of its own.",
                grouped(schemes)
            )
        }
    }
}

fn best_match(found: &Match) -> String {
    let what = match found.profile.as_str() {
        "custom" => "No built-in profile, but this one".into(),
        name => format!("The built-in profile {name}"),
    };
    let (cards, rounds) = (counted(found.cards, "card"), counted(found.rounds, "round"));
    let which = match found.rounds_tried - found.rounds {
        0 if found.rounds == 1 => format!("all {cards} at nonce {}", found.nonce),
        0 => format!("all {cards} of {rounds}"),
        missed => {
            format!("the {cards} of {rounds}, but not {missed} more, which a check with it names")
        }
    };
    let odds = odds(found.chance);
    format!("{what} reproduces {which}. The odds of such a match by chance are {odds}.")
}
