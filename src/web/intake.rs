//! What a paste, a link or a file does: it completes the check on show, or starts another.

use super::edits::{LINKED_PAYOUT, ORIGIN, edited, is_example, saw_cards};

use crate::fix::UserOption;
use crate::form::values::{
    LOADED_PROFILE, MODE, PROFILE_TEXT, field_of, loaded_profile, reads_as_profile,
};
use crate::form::{FormValues, Pasted, matches_hash, recognise};
use crate::record::{other_file, read_text};
use crate::report::words::error;
use crate::text::{Invalid, printable};
use serde::Serialize;

#[derive(Serialize)]
pub struct Arrival {
    values: FormValues,
    /// Whether the values are those of another check than the one on show.
    is_new: bool,
    /// Whether there is a verdict to give at once.
    is_ready: bool,
    notice: &'static str,
}

impl Arrival {
    fn new(values: FormValues, is_new: bool) -> Self {
        let seed_and_hash =
            values.get(UserOption::ServerSeed).zip(values.get(UserOption::Commitment));
        let is_ready = values.is_for_files()
            || values.has_cards()
            || values.field(&saw_cards()).is_some()
            || seed_and_hash.is_some_and(|(seed, hash)| !matches_hash(seed, hash));
        Self { values, is_new, is_ready, notice: "" }
    }
}

/// `now` has a blank field for each seed that the result asks for.
pub fn pasted(text: &str, now: FormValues, blank: FormValues) -> Result<Arrival, Invalid> {
    // The start screen may have a profile already.
    let start = if now.field(MODE).is_some() { blank } else { now.clone() };
    let arrival = |values| Arrival::new(values, true);
    Ok(match recognise(text)? {
        Pasted::Link(link) => linked(link, start),
        Pasted::Records(text) => arrival(start.overlaid(&FormValues::for_record(&text))),
        Pasted::Profile(text) => arrival(start.with_profile_text(&text)),
        Pasted::Seeds(seeds) => match completed(&now, &seeds) {
            Some(values) => Arrival::new(values, false),
            None => Arrival { notice: unread_in(text), ..arrival(start.overlaid(&seeds)) },
        },
        Pasted::Unlabelled(words) => {
            let placed =
                words.iter().try_fold(now, |values, word| with_seed_or_hash(&values, word));
            let Some(values) = placed else {
                invalid!(
                    "nothing says whether this is a server seed, its hash or a client seed; paste it into its own field"
                );
            };
            Arrival::new(values, false)
        }
    })
}

/// A paste may have more than its seeds, in a layout that is not known.
fn unread_in(text: &str) -> &'static str {
    let text = text.to_lowercase();
    if ["card", "dealer", "payout", "profit"].iter().any(|word| text.contains(word)) {
        "Only the seeds were taken from that text, and not its cards or amounts. Compare those yourself."
    } else {
        ""
    }
}

/// A link's rules and answers are about its own hand, as those of a hint are.
pub fn linked(link: FormValues, blank: FormValues) -> Arrival {
    let has_hand = link.has_cards() || link.is_for_files();
    let mut values = blank.overlaid(&link);
    let lists = [UserOption::Answer, UserOption::Rule];
    for option in lists.into_iter().filter(|&it| has_hand || it == UserOption::Answer) {
        let (whole, broken): (Vec<&str>, Vec<&str>) = link
            .lines(option)
            .partition(|line| line.split_once('=').is_some_and(|(_, it)| !it.is_empty()));
        values = values.with(option.word(), &broken.join("\n"));
        values = values.all_entered(whole.into_iter().map(|line| (option, line)));
    }
    if link.has(UserOption::Payout) {
        values = values.with(LINKED_PAYOUT, "yes");
    }
    // Only the player can confirm cards that the link does not hold.
    let values =
        if has_hand { values.with(ORIGIN, "link") } else { values.without(|it| it == saw_cards()) };
    Arrival::new(values, true)
}

/// The check on show with these seeds added, if they are surely its own.
fn completed(now: &FormValues, seeds: &FormValues) -> Option<FormValues> {
    use UserOption::{ClientSeed, Commitment, ServerSeed};
    const SEEDS: [UserOption; 3] = [ServerSeed, Commitment, ClientSeed];
    if is_example(now) {
        return None;
    } else if now.is_for_files() {
        // Without a nonce these seeds deal no hand, so they must be meant for the sheet that lacks its own.
        let is_asked = now.0.contains_key(ServerSeed.word()) && !now.has_any(&SEEDS);
        let answered =
            (is_asked && !seeds.has(UserOption::Nonce)).then(|| now.clone().keeping(seeds, &SEEDS));
        return seeds.get(ServerSeed).and_then(|seed| with_seed_or_hash(now, seed)).or(answered);
    }
    let is_empty = !now.has_cards() && !now.has_any(&SEEDS);
    let has_same = |option| now.has(option) && now.get(option) == seeds.get(option);
    let is_opened = |one: &FormValues, other: &FormValues| {
        one.get(ServerSeed)
            .zip(other.get(Commitment))
            .is_some_and(|(seed, hash)| matches_hash(seed, hash))
    };
    let is_same_pair = has_same(ServerSeed)
        || has_same(Commitment)
        || is_opened(now, seeds)
        || is_opened(seeds, now);
    let agrees = seeds.filled().all(|(name, value)| now.field(name).is_none_or(|own| own == value));
    let new = seeds.filled().filter(|&(name, _)| now.field(name).is_none());
    (now.is_for_hand() && agrees && (is_empty || is_same_pair))
        .then(|| new.fold(now.clone(), |values, (name, value)| edited(values, name, value)))
}

/// Puts a value in the field that a hash proves it to belong in.
fn with_seed_or_hash(values: &FormValues, word: &str) -> Option<FormValues> {
    let prefix = field_of(UserOption::ServerSeed, "");
    let is_awaited =
        |field: &&String| field.strip_prefix(&prefix).is_some_and(|hash| matches_hash(word, hash));
    let field = if let Some(field) = values.0.keys().find(is_awaited) {
        field
    } else if values.get(UserOption::Commitment).is_some_and(|hash| matches_hash(word, hash)) {
        UserOption::ServerSeed.word()
    } else if values.get(UserOption::ServerSeed).is_some_and(|seed| matches_hash(seed, word)) {
        UserOption::Commitment.word()
    } else {
        return None;
    };
    Some(edited(values.clone(), field, word))
}

pub fn is_profile(name: &str, start: &[u8]) -> Result<bool, Invalid> {
    if let Some(kind) = other_file(start) {
        invalid!("{} is {kind}", printable(name));
    }
    Ok(name.to_lowercase().contains(".toml")
        || read_text(start).is_ok_and(|text| reads_as_profile(&text)))
}

pub fn with_profile(values: FormValues, name: &str, bytes: &[u8]) -> Result<FormValues, Invalid> {
    let text = read_text(bytes).map_err(|cause| Invalid::new(error(&cause)).at(printable(name)))?;
    loaded_profile(&text).map_err(|cause| cause.at(printable(name)))?;
    Ok(edited(values.with(PROFILE_TEXT, &text), UserOption::Profile.word(), LOADED_PROFILE))
}
