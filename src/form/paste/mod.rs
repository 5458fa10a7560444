//! Recognises what a player pastes: a link, a bet's JSON, the text of a fairness dialog, or rows
//! from a spreadsheet.

mod address;
mod dialog;
mod labels;

use super::link;
use super::values::{FormValues, loaded_profile, reads_as_profile};
use crate::record::{Cards, History, Input, UserSeeds, previews};
use crate::settings::SettingOverrides;
use crate::text::{Invalid, joined};
use labels::LabelledValues;
use serde_json::Value;

/// A shorter word is not taken for a seed.
const SHORTEST_SEED: usize = 16;

#[derive(Debug, PartialEq)]
pub enum Pasted {
    /// One of the page's own links.
    Link(FormValues),
    /// Some of the values that deal one hand.
    Seeds(FormValues),
    /// Text to read as a file of records.
    Records(String),
    Profile(String),
    /// Seeds or hashes with nothing to say which they are.
    Unlabelled(Vec<String>),
}

pub fn recognise(text: &str) -> Result<Pasted, Invalid> {
    let text = without_fence(text.trim_start_matches('\u{feff}').trim_matches(['\r', '\n']));
    if text.trim().is_empty() {
        invalid!(
            "there is nothing to read yet; paste a link, a bet's details or rows from a spreadsheet"
        );
    } else if text.trim_start().starts_with(['{', '[']) && loaded_profile(text).is_err() {
        return from_json(text);
    } else if reads_as_profile(text) {
        return Ok(Pasted::Profile(text.into()));
    }
    let tables = previews([Input::bytes("", text.as_bytes())], &UserSeeds::default());
    if tables.iter().any(|table| table.may_have_rounds) {
        return Ok(Pasted::Records(text.into()));
    }
    let mut found = dialog::read(text);
    if let Some(address) = address::first_in(text) {
        match address.split_once('#') {
            Some((_, fragment)) if link::is_ours(fragment) => {
                return link::read(fragment).map(Pasted::Link);
            }
            _ => address::read(&address.replace("&amp;", "&"), &mut found),
        }
    }
    if let Some(values) = found.into_form()? {
        Ok(Pasted::Seeds(values))
    } else if let Some(sheet) = with_headings(text) {
        Ok(Pasted::Records(sheet))
    } else if !tables.is_empty() {
        Ok(Pasted::Records(text.into()))
    } else if address::first_in(text).is_some() {
        invalid!(
            "this link has no seeds in it, and no link is ever opened from here. Open the bet at the casino, and copy its \"Verify\" link or the text of its fairness details"
        )
    } else {
        unlabelled(text)
    }
}

/// Chat programs put three backticks around code.
fn without_fence(text: &str) -> &str {
    let inside = text.trim().strip_prefix("```").and_then(|rest| rest.strip_suffix("```"));
    inside.map_or(text, |inside| inside.split_once('\n').map_or(inside, |(_, code)| code))
}

/// JSON that no reader knows may still name the seeds of one hand.
fn from_json(text: &str) -> Result<Pasted, Invalid> {
    let records = Pasted::Records(text.into());
    let Ok(bet @ Value::Object(_)) = serde_json::from_str(text) else { return Ok(records) };
    // A mistake in one of our own records must be reported, and its cards never dropped.
    if ["format", "rounds", "hands", "profile"].iter().any(|key| bet.get(key).is_some()) {
        return Ok(records);
    }
    let input = [Ok(Input::bytes("", text.as_bytes()))];
    let read = History::read(input, &UserSeeds::default(), &SettingOverrides::default(), false);
    let mut found = LabelledValues::default();
    match read {
        Ok(history) if history.round_count > 0 || history.epochs.len() > 1 => return Ok(records),
        Ok(history) => {
            let profile =
                history.epochs.first().and_then(|epoch| epoch.header.rest.profile.clone());
            found.casino = profile.and_then(|name| crate::profile::Profile::built_in(&name).ok());
        }
        Err(_) => {}
    }
    gather_json("", &bet, &mut found);
    if found.has_several_hands() {
        return Ok(records);
    }
    Ok(found.into_form()?.map_or(records, Pasted::Seeds))
}

/// A value is labelled by its key, or by its last two keys as in `serverSeed.seedHash`.
fn gather_json(parent: &str, value: &Value, found: &mut LabelledValues) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| gather_json(parent, item, found)),
        Value::Object(fields) => {
            for (key, field) in fields {
                let text = match field {
                    Value::String(text) => text.clone(),
                    Value::Number(number) => number.to_string(),
                    _ => {
                        gather_json(key, field, found);
                        continue;
                    }
                };
                if !found.add(&format!("{parent} {key}"), &text) {
                    found.add(key, &text);
                }
            }
        }
        _ => {}
    }
}

/// Rows that were copied without their headings get "No. 1" and so on, to be asked about.
fn with_headings(text: &str) -> Option<String> {
    let first = text.lines().next()?;
    let delimiter = ["\t", ";", ","].into_iter().find(|it| first.matches(it).count() >= 2)?;
    let is_hand = |cell: &str| {
        cell.trim().contains(' ') && cell.parse().is_ok_and(|Cards(cards)| cards.len() >= 2)
    };
    let headings = (1..=first.split(delimiter).count()).map(|number| format!("No. {number}"));
    first.split(delimiter).any(is_hand).then(|| format!("{}\n{text}", joined(headings, delimiter)))
}

fn unlabelled(text: &str) -> Result<Pasted, Invalid> {
    let words: Vec<String> = text.split_whitespace().map(String::from).collect();
    if words.iter().any(|word| word.len() < SHORTEST_SEED || word.contains(':')) {
        invalid!(
            "no seeds and no hands were found in this text. Copy the bet's \"Verify\" link, or its fairness details with the names of the values. Some sites do not let you copy those together, so then enter them one by one"
        );
    }
    Ok(Pasted::Unlabelled(words))
}
