//! The result of the search for a casino's scheme, in words.

use super::settings::{casino_of, clause};
use crate::diagnose::{FoundRule, Identification, Match};
use crate::game::Game;
use crate::profile::Settings;
use crate::settings::SettingChange;
use crate::text::{counted, grouped, joined, odds};

/// With their suits, this many cards settle nearly any scheme.
const ENOUGH_CARDS: usize = 12;
/// About one more hand.
const FEWEST_MORE: usize = 4;

pub fn identification(found: &Identification) -> String {
    match *found {
        Identification::Found(ref matches) => best_match(&matches[0]),
        Identification::TooFewCards { cards, fitting, chance } => {
            let doubt = if chance > 1e-3 {
                format!("the odds of that by chance are {}", odds(chance))
            } else {
                "they do not show which, or the order of the suits".into()
            };
            let more = ENOUGH_CARDS.saturating_sub(cards).max(FEWEST_MORE);
            format!(
                "Too few cards to tell how this casino deals. Your {} fit {} of dealing, and {doubt}. About {more} more cards, with their suits, should do: give a longer hand, or a file of several hands.",
                counted(cards, "card"),
                counted(fitting, "way")
            )
        }
        Identification::Nothing { schemes, had_nonce } => {
            let advice = if had_nonce {
                "If the nonce may be wrong, leave it out, and the first few are tried"
            } else {
                "If the casino shows a nonce, give it too, since only the first few were tried"
            };
            format!(
                "None of {} known ways of dealing gives these cards. Check the seeds and the order of the cards. {advice}. This is no sign of cheating: the casino may deal in a way of its own.",
                grouped(schemes)
            )
        }
    }
}

fn best_match(found: &Match) -> String {
    let what = match found.profile.as_str() {
        "custom" => "No built-in casino deals like this, but the profile below".into(),
        name => format!("This casino deals as {} does, which", casino_of(name)),
    };
    let (cards, hands) = (counted(found.cards, "card"), counted(found.rounds, "hand"));
    let which = match found.rounds_tried - found.rounds {
        0 if found.rounds == 1 && found.has_nonce => {
            format!("all {cards} at nonce {}", found.nonce)
        }
        0 => format!("all {cards} of the {hands} that it was tried on"),
        missed => format!(
            "the {cards} of {hands}, but not {missed} more. A check with this profile names those"
        ),
    };
    format!("{what} gives {which}. The odds of such a match by chance are {}.", odds(found.chance))
}

/// What the history showed of the rules, and what the user must do about that.
pub fn found_rules(rules: &[FoundRule]) -> Vec<String> {
    let seen: Vec<&FoundRule> = rules.iter().filter(|rule| rule.seen_in > 0).collect();
    if seen.is_empty() {
        return Vec::new();
    }
    let in_words = |is_chosen: &dyn Fn(&FoundRule) -> bool| {
        let chosen = rules.iter().filter(|rule| is_chosen(rule));
        joined(chosen.map(|rule| clause(&SettingChange::setting(rule.key, &rule.value))), "; ")
    };
    let is_not_standard = |rule: &FoundRule| {
        let standard = Settings::standard(rule.key.game().unwrap_or(Game::Blackjack)).get(rule.key);
        !rule.unusual && rule.seen_in > 0 && standard.is_some_and(|value| value != rule.value)
    };
    let mut lines = vec![format!(
        "The play shows {} of its {} rules and prices, and the rest are assumed.",
        seen.len(),
        rules.len()
    )];
    let lists = [
        ("Here, unlike at the standard table", in_words(&is_not_standard)),
        (
            "No real table is known to play like this, so it may be a fault",
            in_words(&|rule| rule.unusual),
        ),
    ];
    lines.extend(
        lists
            .into_iter()
            .filter(|(_, list)| !list.is_empty())
            .map(|(lead, list)| format!("{lead}: {list}.")),
    );
    lines.push("These are the rules that the table really used, mistakes included. Change them to the rules that the casino publishes, so that a check reports any difference.".into());
    lines
}
