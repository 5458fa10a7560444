//! Blackjack decisions: `hit, stand`, `H H S`, `HHS`, `hit x2`, `double down`, `noInsurance`.

use super::{is_among, look_up, words_of};
use crate::game::blackjack::Action;
use crate::record::limits;
use crate::text::{Invalid, not_one_of};
use std::str::FromStr;

const ACTIONS: [(Action, &str); 8] = [
    (Action::Hit, "hit hits h twist draw drew"),
    (Action::Stand, "stand stands stood s st stay stayed sit sat stick stuck hold held"),
    (Action::Double, "double doubled doubles doubledown d dd dbl"),
    (Action::Split, "split splits resplit p sp spl"),
    (Action::Surrender, "surrender surrendered r su sur surr"),
    (Action::Insurance, "insurance insured insure i ins"),
    (Action::NoInsurance, "noinsurance noins ni"),
    (Action::EvenMoney, "evenmoney even em"),
];
/// Words that go between decisions, and words that say only that there was none to make.
const FILLERS: &str = "then and took take down money both once on the a n na none nothing auto deal dealt \
                       full 21 bj blackjack natural bust busted";
const REFUSALS: &str = "no not declined decline refused skipped";
const COUNTS: [(usize, &str); 4] =
    [(2, "twice x2 2x"), (3, "thrice x3 3x"), (4, "x4 4x"), (5, "x5 5x")];

pub struct Decisions(pub Vec<Action>);

impl FromStr for Decisions {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let words = words_of(&text.replace('×', "x"));
        let (mut actions, mut rest) = (Vec::new(), &words[..]);
        while !rest.is_empty() {
            rest = take(rest, &mut actions).ok_or_else(|| unknown(text))?;
            if actions.len() > limits::LIST_ITEMS {
                invalid!("this list is over the limit of {} items", limits::LIST_ITEMS);
            }
        }
        Ok(Self(actions))
    }
}

/// Reads the next decision, and returns the words that follow it.
fn take<'a>(words: &'a [String], actions: &mut Vec<Action>) -> Option<&'a [String]> {
    let is_insurance = |word: &str| look_up(word, &ACTIONS) == Some(Action::Insurance);
    let is_refusal = |word: &str| is_among(word, REFUSALS);
    match words {
        [one, other, rest @ ..]
            if (is_refusal(one) && is_insurance(other))
                || (is_insurance(one) && is_refusal(other)) =>
        {
            actions.push(Action::NoInsurance);
            return Some(rest);
        }
        [one, other, rest @ ..] if let Some(count) = hits_counted(one, other) => {
            actions.extend(std::iter::repeat_n(Action::Hit, count));
            return Some(rest);
        }
        _ => {}
    }
    let (word, rest) = words.split_first()?;
    if let Some(action) = look_up(word, &ACTIONS) {
        actions.push(action);
    } else if !is_among(word, FILLERS) {
        actions.extend(run_together(word)?);
    }
    Some(rest)
}

/// `hit x2`, `hit twice` or `2 hits`.
fn hits_counted(one: &str, other: &str) -> Option<usize> {
    match (one, other) {
        ("hit" | "h", count) => look_up(count, &COUNTS),
        (count, "hits" | "hit") => look_up(count, &COUNTS).or(count
            .parse::<u8>()
            .ok()
            .map(usize::from)
            .filter(|&count| count < 10)),
        _ => None,
    }
}

/// Such as `hhs`. The first letter may be `i` or `n`, for insurance or none.
fn run_together(word: &str) -> Option<Vec<Action>> {
    let openings =
        [("i", Action::Insurance), ("ni", Action::NoInsurance), ("n", Action::NoInsurance)];
    let opening = openings.into_iter().find(|(letters, _)| word.starts_with(letters));
    let moves = &word[opening.map_or(0, |(letters, _)| letters.len())..];
    let each = moves
        .matches(|_| true)
        .map(|letter| look_up(letter, &ACTIONS).filter(|_| "hsdp".contains(letter)));
    opening.map(|(_, action)| Some(action)).into_iter().chain(each).collect()
}

fn unknown(text: &str) -> Invalid {
    Invalid::new(format!(
        "{}; or write H for hit, S for stand, D for double and P for split",
        not_one_of(text, Action::WORDS)
    ))
}
