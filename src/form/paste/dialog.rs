//! The text of a fairness dialog, which has each value after its name or on the next line.

use super::labels::{Label, LabelledValues, is_label_word};
use crate::text::joined;

/// A dialog's buttons stand between a name and its value, or in the place of a value that was not copied.
const BUTTONS: [&str; 10] =
    ["copy", "copied", "change", "edit", "rotate", "verify", "reveal", "unhash", "close", "seeds"];

pub fn read(text: &str) -> LabelledValues {
    let mut found = LabelledValues::default();
    let mut waiting: Option<String> = None;
    for line in text.lines().flat_map(one_label_each) {
        let line = line
            .trim_matches(|it: char| it.is_whitespace() || "*`|•".contains(it))
            .trim_start_matches("- ");
        if line.is_empty() || BUTTONS.contains(&line.to_lowercase().as_str()) {
            continue;
        }
        let name = waiting.take();
        if Label::read(line).is_some() && !has_value(line) {
            waiting = Some(line.into());
        } else if let Some((name, value)) = name_and_value(line) {
            found.add(
                name,
                value.trim_matches(|it: char| it.is_whitespace() || "*`\"".contains(it)),
            );
        } else if let Some(name) = name.filter(|_| !line.contains(char::is_whitespace)) {
            found.add(&name, line);
        }
    }
    found.note_game_in(text);
    found
}

fn has_value(line: &str) -> bool {
    line.split_once([':', '=', '\t']).is_some_and(|(_, value)| !value.trim().is_empty())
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
