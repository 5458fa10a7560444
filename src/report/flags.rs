//! How the command line words a fix.

use crate::control::{Control, Fix};
use crate::text::{joined, shell_word};

pub fn flag(option: Control) -> String {
    format!("--{}", option.word())
}

/// Such as `--rule surrender=late`, or `--server-seed …` where the user has to find the value.
pub fn as_flag(fix: &Fix) -> String {
    let (flag, key) = (flag(fix.option), joined(fix.key.iter().map(|key| format!("{key}=")), ""));
    match fix.entry() {
        Some(entry) => format!("{flag} {}", shell_word(&entry)),
        None if fix.option == Control::AllowGaps => flag,
        None => format!("{flag} {key}…"),
    }
}

pub fn advice(fix: &Fix) -> String {
    let purpose = match fix.option {
        Control::Identify => {
            return "To search for the casino's scheme, run `bjverify identify`.".into();
        }
        Control::AllowGaps => "check this as only part of a history, with gaps allowed".into(),
        Control::Column => "say what a column holds".into(),
        Control::Profile => "name the casino".into(),
        Control::Rule | Control::Decks => "state the table's rules".into(),
        option => format!("give the {}", option.word().replace('-', " ")),
    };
    format!("To {purpose}, use {}", as_flag(fix))
}
