//! How the command line words a fix.

use crate::fix::{Fix, UserOption};
use crate::text::{joined, shell_word};

pub fn flag(option: UserOption) -> String {
    format!("--{}", option.word())
}

/// Such as `--rule surrender=late`, or `--server-seed …` where the user has to find the value.
pub fn as_flag(fix: &Fix) -> String {
    let (flag, key) = (flag(fix.option), joined(fix.key.iter().map(|key| format!("{key}=")), ""));
    match fix.entry() {
        Some(entry) => format!("{flag} {}", shell_word(&entry)),
        None if matches!(fix.option, UserOption::AllowGaps | UserOption::Exact) => flag,
        None if fix.option == UserOption::Column => {
            format!(
                "{flag} {}",
                shell_word(&format!("{}=FIELD", fix.key.as_deref().unwrap_or("HEADING")))
            )
        }
        None if fix.option == UserOption::ServerSeed => format!("{flag} REVEALED_SEED"),
        None => format!("{flag} {key}…"),
    }
}

/// How to take a step that these options belong to.
pub fn how_to_apply(fixes: &[Fix]) -> String {
    match fixes {
        [only] if only.option == UserOption::Identify => advice(only),
        _ => format!("Run again with {}", joined(fixes.iter().map(as_flag), " ")),
    }
}

pub fn advice(fix: &Fix) -> String {
    let purpose = match fix.option {
        UserOption::Identify => {
            return "To find out how this casino deals, run `bjverify identify`.".into();
        }
        UserOption::AllowGaps => "check this as only part of a history".into(),
        UserOption::Answer => "answer".into(),
        UserOption::Exact => "read it as the casino's exact record".into(),
        UserOption::Round => "choose a hand".into(),
        UserOption::Account => "choose an account".into(),
        UserOption::Column if fix.value.as_deref() == Some("ignore") => {
            "leave that column out".into()
        }
        UserOption::Column => "say what a column is".into(),
        UserOption::Commitment => "give the hashed server seed".into(),
        UserOption::Stake => "give the bet".into(),
        UserOption::Profile => "name the casino".into(),
        UserOption::Decks => "state the number of decks".into(),
        UserOption::Rule => "state the table's rules".into(),
        option => format!("give the {}", option.word().replace('-', " ")),
    };
    format!("To {purpose}, use {}", as_flag(fix))
}
