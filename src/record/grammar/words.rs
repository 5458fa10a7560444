//! Results, baccarat's sides and bets, and yes or no.

use super::{is_among, look_up, words_of};
use crate::game::Bet;
use crate::game::baccarat::Winner;
use crate::record::Reported;
use crate::text::{Invalid, not_one_of};
use std::str::FromStr;

/// Phrases are looked up with their spaces taken out.
const RESULTS: [(Reported, &str); 7] = [
    (
        Reported::Win,
        "win won w winner iwon youwin youwon playerwin playerwins dealerbust dealerbusts dealerbusted evenmoney",
    ),
    (
        Reported::Lose,
        "lose loss lost l loose ilost youlose youlost dealerwin dealerwins dealerwon dealerbj dealerblackjack",
    ),
    (Reported::Push, "push pushed p tie tied t draw d even standoff"),
    (Reported::Blackjack, "blackjack bj natural playerbj playerblackjack"),
    (Reported::Bust, "bust busted playerbust playerbusts"),
    (Reported::Surrender, "surrender surrendered sur surr"),
    (Reported::Paid, "paid"),
];
const SIDES: [(Winner, &str); 3] = [
    (Winner::Player, "player p punto playerwin playerwins playerwon"),
    (Winner::Banker, "banker b bank banco bankerwin bankerwins bankerwon"),
    (Winner::Tie, "tie t draw"),
];
const TRUTHS: [(bool, &str); 2] =
    [(true, "true yes y 1 x ✓ ✔ ✅ yep taken took"), (false, "false no n 0 ✗ ✘ ❌ nope declined")];

fn phrase(text: &str) -> String {
    words_of(text).concat()
}

/// How a hand or a bet ended, such as `W`, `Lost` or `Win (dealer bust)`.
pub struct Ending(pub Reported);

impl FromStr for Ending {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        if let Some(at) = Reported::WORDS.iter().position(|&word| word == text) {
            return Ok(Self(Reported::ALL[at]));
        }
        let symbols =
            [(Reported::Win, "+ ✓ ✔ ✅"), (Reported::Lose, "✗ ✘ ❌"), (Reported::Push, "=")];
        // What follows the result is a remark on it, unless it is another result.
        let first_word = || match &words_of(text)[..] {
            [first, second, ..] if look_up(second, &RESULTS[..3]).is_none() => {
                look_up(first, &RESULTS)
            }
            [first, second] if look_up(first, &RESULTS[3..]).is_some() => look_up(second, &RESULTS),
            _ => None,
        };
        let found = look_up(&phrase(text), &RESULTS).or_else(first_word);
        let found = found.or_else(|| look_up(text.trim().trim_end_matches('\u{fe0f}'), &symbols));
        found.map(Self).ok_or_else(|| not_one_of(text, Reported::WORDS))
    }
}

/// A side at baccarat, such as `Banker` or `B`.
pub struct Side(pub Winner);

impl FromStr for Side {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        look_up(&phrase(text), &SIDES).map(Self).ok_or_else(|| not_one_of(text, Winner::WORDS))
    }
}

/// A bet by its name, or by a short form such as `B` or `PP`.
pub fn bet_named(text: &str) -> Option<Bet> {
    let short = [
        (Bet::Player, "p punto"),
        (Bet::Banker, "b bank banco"),
        (Bet::Tie, "t"),
        (Bet::PlayerPair, "ppair"),
        (Bet::BankerPair, "bpair"),
    ];
    let name = phrase(text);
    Bet::ALL
        .iter()
        .copied()
        .find(|bet| phrase(bet.word()) == name)
        .or_else(|| look_up(&name, &short))
}

/// Yes or no.
pub struct Truth(pub bool);

impl FromStr for Truth {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        if let Ok(truth) = text.parse() {
            return Ok(Self(truth));
        }
        let word = text.trim().trim_end_matches('\u{fe0f}').to_lowercase();
        // A tick may stand beside the word.
        let found = look_up(&word, &TRUTHS).or_else(|| {
            look_up(word.split_once(' ')?.1, &TRUTHS)
                .filter(|_| !word.starts_with(char::is_alphanumeric))
        });
        found.map(Self).ok_or_else(|| not_one_of(text, &["yes", "no"]))
    }
}

/// Whether a text is an error such as `#NAME?`, or a long number cut down to `1.23E+17`.
pub fn is_spoilt_by_spreadsheet(text: &str) -> bool {
    let errors = "#NAME? #VALUE! #REF! #N/A #DIV/0! #NUM! #NULL! #ERROR!";
    let is_cut_down = text.contains("E+") && text.replace(',', ".").parse::<f64>().is_ok();
    is_cut_down || text.starts_with("Err:") || is_among(text, errors)
}

/// Whether a text stands in for a server seed that is still secret.
pub fn says_unrevealed(text: &str) -> bool {
    let words =
        "pending hidden active unrevealed notrevealed notrevealedyet notyet unknown tbd na none";
    text.len() < 30 && (is_among(&phrase(text), words) || is_among(text, "? ?? -"))
}
