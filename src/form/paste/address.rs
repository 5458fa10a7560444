//! A casino's link to its own verifier, which has a hand's seeds among its parameters.

use super::labels::LabelledValues;
use crate::profile::Profile;

/// BC.Game's names for the three values. One such letter alone could mean anything.
const SHORT_NAMES: [(&str, &str); 3] = [("s", "server seed"), ("c", "client seed"), ("n", "nonce")];

/// The first web address in a text, without the punctuation around it.
pub fn first_in(text: &str) -> Option<&str> {
    let is_address =
        |word: &&str| word.contains("://") || (word.contains(['?', '#']) && word.contains('='));
    let word = text.split_whitespace().find(is_address)?;
    Some(word.trim_start_matches(['<', '(', '"']).trim_end_matches(['>', ')', '"', '.', ',']))
}

pub fn read(address: &str, found: &mut LabelledValues) {
    let mut parts = address.split(['?', '#']);
    let page = parts.next().unwrap_or_default();
    let pairs: Vec<_> = parts.flat_map(|part| form_urlencoded::parse(part.as_bytes())).collect();
    let value_of =
        |wanted: &str| pairs.iter().find(|(name, _)| name == wanted).map(|(_, value)| value);
    for (name, value) in &pairs {
        found.add(name, value);
    }
    if SHORT_NAMES.iter().all(|(letter, _)| value_of(letter).is_some()) {
        for (letter, name) in SHORT_NAMES {
            found.add(name, value_of(letter).map_or("", |value| value));
        }
    }
    found.note_game_in(page);
    found.casino = casino_at(page).or(found.casino.take());
}

/// Only the site's own name counts, so `stake.example.com` is not Stake.
fn casino_at(page: &str) -> Option<std::sync::Arc<Profile>> {
    let host = page.split_once("://").map_or(page, |(_, rest)| rest).split('/').next()?;
    let mut labels = host.rsplit('.');
    let (ending, name) = (labels.next()?, labels.next()?);
    // Mirrors put a number after the name.
    let name = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
    Profile::of_casino(&format!("{name}.{ending}"))
}
