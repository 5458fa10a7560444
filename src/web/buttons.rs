//! Buttons that change a check. Each carries only the fields that it changes, so that nothing typed
//! since it was drawn is lost.

use crate::form::FormValues;
use maud::{Markup, html};
use serde_json::json;

/// The fields that differ, with a blank for each that is gone.
pub fn changes(now: &FormValues, next: &FormValues) -> String {
    let gone =
        now.filled().filter(|(name, _)| !next.0.contains_key(*name)).map(|(name, _)| (name, ""));
    let changed = next.0.iter().filter(|&(name, value)| now.0.get(name) != Some(value));
    let all = gone.chain(changed.map(|(name, value)| (name.as_str(), value.as_str())));
    json!(all.collect::<std::collections::BTreeMap<_, _>>()).to_string()
}

/// Changes this check, and runs it again.
pub fn checks_with(text: &str, now: &FormValues, next: &FormValues) -> Markup {
    html! { button type="button" data-sets=(changes(now, next)) data-then="check" { (text) } }
}

/// Starts another check. `then` is `check` to run it at once, or else `draw`.
pub fn starts(text: &str, values: &FormValues, then: &str) -> Markup {
    html! { button type="button" data-starts=(json!(values)) data-then=(then) { (text) } }
}

pub fn saves(text: &str, file: &str) -> Markup {
    html! { button type="button" data-saves=(file) { (text) } }
}

pub fn picks(text: &str, file_input: &str) -> Markup {
    html! { button type="button" data-picks=(file_input) { (text) } }
}
