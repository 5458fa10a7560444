//! The text of a fairness dialog, which has each value after its name or on a line beside it.

use super::labels::{Label, LabelledValues, is_label_word};
use crate::text::joined;

/// The labels of a dialog's buttons, which get copied along with its values.
const BUTTONS: [&str; 13] = [
    "copy to clipboard",
    "content_copy",
    "copy",
    "copied",
    "📋",
    "change",
    "edit",
    "rotate",
    "verify",
    "reveal",
    "unhash",
    "close",
    "seeds",
];
/// The usual numbers of hex digits in a seed or a hash.
const HEX_LENGTHS: [usize; 3] = [32, 64, 128];

pub fn read(text: &str) -> LabelledValues {
    let mut lines = unwrapped(
        text.split(['\r', '\n']).flat_map(one_label_each).filter_map(|line| tidied(&line)),
    );
    if has_values_above(&lines) {
        lines.reverse();
    }
    let mut found = LabelledValues::default();
    let mut waiting: Vec<&str> = Vec::new();
    for line in &lines {
        let (names, cells) = (std::mem::take(&mut waiting), line.split('\t').collect::<Vec<_>>());
        if cells.iter().all(|cell| is_name(cell)) {
            waiting = cells;
        } else if let Some((name, value)) = name_and_value(line) {
            // A quoted name is a line of JSON, which was copied without its start.
            let value =
                if name.ends_with('"') { value.trim_end_matches([',', '}']) } else { value };
            found.add(
                name,
                value.trim_matches(|it: char| it.is_whitespace() || "*`\"".contains(it)),
            );
        } else if names.len() == cells.len() {
            for (name, value) in names.into_iter().zip(cells).filter(|(_, value)| !is_phrase(value))
            {
                found.add(name, value);
            }
        }
    }
    found.note_game_in(text);
    found
}

/// The line without its bullets and buttons. `None` if nothing else is on it.
fn tidied(line: &str) -> Option<String> {
    let is_trim = |it: char| it.is_whitespace() || "*`|•".contains(it);
    let mut line = line.trim_matches(is_trim).trim_start_matches("- ");
    for button in BUTTONS {
        let (rest, end) =
            line.split_at_checked(line.len().saturating_sub(button.len())).unwrap_or((line, ""));
        // After a colon, the word is the value itself.
        let stands_apart = rest.is_empty()
            || (rest.ends_with(char::is_whitespace) && !rest.trim_end().ends_with(':'));
        if end.eq_ignore_ascii_case(button) && stands_apart {
            line = rest.trim_matches(is_trim);
        }
    }
    (!line.is_empty()).then(|| line.into())
}

fn is_hex(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Joins the two lines of a seed that a narrow window has wrapped.
fn unwrapped(lines: impl Iterator<Item = String>) -> Vec<String> {
    let mut whole: Vec<String> = Vec::new();
    for line in lines {
        let start =
            whole.last().and_then(|last| last.rsplit([' ', '\t']).next()).unwrap_or_default();
        let goes_on = is_hex(start)
            && is_hex(&line)
            && start.len() >= line.len()
            && HEX_LENGTHS.contains(&(start.len() + line.len()));
        match whole.last_mut() {
            Some(last) if goes_on => *last += &line,
            _ => whole.push(line),
        }
    }
    whole
}

/// Whether a seed comes before the first name, and no value after the last.
fn has_values_above(lines: &[String]) -> bool {
    let names = || (0..lines.len()).filter(|&at| is_name(&lines[at]));
    let is_value = |at: usize| lines.get(at).is_some_and(|line| !is_phrase(line) && !is_name(line));
    names().all(|at| at > 0 && is_value(at - 1))
        && names().next_back().is_some_and(|last| !is_value(last + 1))
        && lines.iter().any(|line| is_hex(line))
}

fn is_name(text: &str) -> bool {
    let has_value =
        text.split_once([':', '=', '\t']).is_some_and(|(_, value)| !value.trim().is_empty());
    Label::read(text).is_some() && !has_value
}

/// A number may have spaces between its thousands.
fn is_phrase(text: &str) -> bool {
    text.contains(char::is_whitespace) && text.contains(char::is_alphabetic)
}

/// Without a colon or a tab, only a line's last word is a value, so that a sentence gives none.
fn name_and_value(line: &str) -> Option<(&str, &str)> {
    let splits = [line.split_once([':', '=', '\t']), line.rsplit_once(' ')];
    splits.into_iter().flatten().find(|(name, _)| Label::read(name).is_some())
}

/// Parts a line such as `Client seed: abc Nonce: 4`, which has lost its line breaks.
fn one_label_each(line: &str) -> Vec<String> {
    let words: Vec<&str> = line.split(' ').collect();
    let (mut lines, mut start) = (Vec::new(), 0);
    let colons = (0..words.len()).filter(|&at| words[at].ends_with(':'));
    for (earlier, colon) in colons.clone().zip(colons.skip(1)) {
        let name =
            words[earlier + 1..=colon].iter().rev().take_while(|it| is_label_word(it)).count();
        if name > 0 {
            lines.push(
                joined(&words[start..=colon - name], " ").trim_end_matches([',', ';']).into(),
            );
            start = colon + 1 - name;
        }
    }
    lines.push(joined(&words[start..], " "));
    lines
}
