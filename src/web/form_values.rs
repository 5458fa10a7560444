//! The form's values, by field name. A hint, an example and a link are each a whole form.

use crate::core::Suit;
use crate::fix::UserOption;
use crate::profile::Profile;
use crate::text::{Invalid, joined};
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::collections::BTreeMap;
use std::sync::Arc;

/// `hand` or `files`.
pub const MODE: &str = "mode";
/// A record's text, which stands in for files.
pub const RECORD: &str = "record";
pub const PROFILE_TEXT: &str = "profile-text";

/// The choices of casino that are no built-in profile.
pub const LOADED_PROFILE: &str = "file";
pub const UNLISTED_CASINO: &str = "other";

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct FormValues(BTreeMap<String, String>);

/// The field of one bet or one input.
pub fn field_of(option: UserOption, name: &str) -> String {
    format!("{}.{name}", option.word())
}

impl FormValues {
    pub fn for_hand() -> Self {
        Self::default().with(MODE, "hand")
    }

    pub fn for_record(record: &str) -> Self {
        Self::default().with(MODE, "files").with(RECORD, record)
    }

    pub fn is_for_files(&self) -> bool {
        self.field(MODE) == Some("files")
    }

    pub fn is_for_unlisted_casino(&self) -> bool {
        self.get(UserOption::Profile) == Some(UNLISTED_CASINO)
    }

    /// `None` if the field is blank.
    pub fn field(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str).filter(|value| !value.trim().is_empty())
    }

    pub fn get(&self, option: UserOption) -> Option<&str> {
        self.field(option.word())
    }

    /// A field's lines, without the quotes that a message puts around a value with a space.
    pub fn lines(&self, option: UserOption) -> impl Iterator<Item = &str> {
        let lines = self.get(option).unwrap_or_default().lines();
        lines.map(|line| line.trim().trim_matches('\'')).filter(|line| !line.is_empty())
    }

    /// The bets or the inputs that are filled in, by name.
    pub fn named(&self, option: UserOption) -> impl Iterator<Item = (&str, &str)> {
        let prefix = field_of(option, "");
        self.0.keys().filter_map(move |key| Some((key.strip_prefix(&prefix)?, self.field(key)?)))
    }

    pub fn with(mut self, name: &str, value: &str) -> Self {
        self.0.insert(name.into(), value.into());
        self
    }

    /// Takes these fields from another form.
    pub fn keeping(self, other: &Self, names: &[&str]) -> Self {
        names.iter().fold(self, |form, name| form.with(name, other.field(name).unwrap_or_default()))
    }

    pub fn with_profile_text(self, text: &str) -> Self {
        self.with(UserOption::Profile.word(), LOADED_PROFILE).with(PROFILE_TEXT, text)
    }

    /// Enters a value that is spelt as its flag takes it.
    pub fn entered(self, option: UserOption, value: &str) -> Self {
        let (name, rest) = value.split_once('=').unwrap_or((value, ""));
        match option {
            UserOption::Bet | UserOption::Input => self.with(&field_of(option, name), rest),
            UserOption::Decks => self.entered(UserOption::Rule, &format!("decks={value}")),
            UserOption::Rule | UserOption::Column | UserOption::Answer => {
                let is_other = |line: &&str| line.split('=').next().map(str::trim) != Some(name);
                let rules = joined(self.lines(option).filter(is_other).chain([value]), "\n");
                self.with(option.word(), &rules)
            }
            UserOption::Hand => {
                let hands = joined(self.get(option).into_iter().chain([value]), " / ");
                self.with(option.word(), &with_symbols(&hands))
            }
            UserOption::Dealer | UserOption::Player | UserOption::Banker | UserOption::Cards => {
                self.with(option.word(), &with_symbols(value))
            }
            _ => self.with(option.word(), value),
        }
    }

    pub fn all_entered(
        self,
        values: impl IntoIterator<Item = (UserOption, impl AsRef<str>)>,
    ) -> Self {
        values.into_iter().fold(self, |form, (option, value)| form.entered(option, value.as_ref()))
    }

    pub fn to_json(&self) -> String {
        json!(self).to_string()
    }
}

/// Writes suits as symbols, as the keypad does.
fn with_symbols(cards: &str) -> String {
    cards.chars().map(|letter| Suit::from_char(letter).map_or(letter, Suit::symbol)).collect()
}

pub fn loaded_profile(text: &str) -> Result<Arc<Profile>, Invalid> {
    Ok(Arc::new(Profile { path: Some(LOADED_PROFILE.into()), ..Profile::parse("custom", text)? }))
}
