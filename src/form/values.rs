//! All that was entered for one check, by field name. A link, a paste and an example each become one.

use crate::core::{Rank, Suit};
use crate::fix::{Fix, UserOption};
use crate::profile::Profile;
use crate::settings::SettingOverrides;
use crate::text::{Invalid, joined};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

/// `hand` or `files`. A check that has not begun has none.
pub const MODE: &str = "mode";
/// A record's text, which stands in for a file.
pub const RECORD: &str = "record";
pub const PROFILE_TEXT: &str = "profile-text";

/// The choices of casino that are no built-in profile.
pub const LOADED_PROFILE: &str = "file";
pub const UNLISTED_CASINO: &str = "other";

/// The fields that say which cards were seen.
pub const CARD_FIELDS: [UserOption; 5] = [
    UserOption::Hand,
    UserOption::Dealer,
    UserOption::Player,
    UserOption::Banker,
    UserOption::Cards,
];
/// The fields of each further hand on the same seeds, such as `nonce.2`.
pub const FURTHER_HAND_FIELDS: [UserOption; 5] = [
    UserOption::Nonce,
    UserOption::Hand,
    UserOption::Dealer,
    UserOption::Player,
    UserOption::Banker,
];
pub const MOST_HANDS: usize = 20;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct FormValues(pub BTreeMap<String, String>);

/// The field of one bet, rule or the like, such as `bet.tie` or `rule.decks`.
pub fn field_of(option: UserOption, name: impl std::fmt::Display) -> String {
    format!("{}.{name}", option.word())
}

impl FormValues {
    pub fn for_hand() -> Self {
        Self::default().with(MODE, "hand")
    }

    pub fn for_record(record: &str) -> Self {
        Self::default().with(MODE, "files").with(RECORD, record)
    }

    pub fn is_for_hand(&self) -> bool {
        self.field(MODE) == Some("hand")
    }

    pub fn is_for_files(&self) -> bool {
        self.field(MODE) == Some("files")
    }

    pub fn is_for_unlisted_casino(&self) -> bool {
        self.get(UserOption::Profile) == Some(UNLISTED_CASINO)
    }

    pub fn has_cards(&self) -> bool {
        self.has_any(&CARD_FIELDS)
    }

    /// `None` if the field is blank.
    pub fn field(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str).filter(|value| !value.trim().is_empty())
    }

    pub fn get(&self, option: UserOption) -> Option<&str> {
        self.field(option.word())
    }

    /// Whether the option's own field, or any of its named fields, is filled in.
    pub fn has(&self, option: UserOption) -> bool {
        self.get(option).is_some() || self.named(option).next().is_some()
    }

    pub fn has_any(&self, options: &[UserOption]) -> bool {
        options.iter().any(|&option| self.has(option))
    }

    pub fn filled(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.keys().filter_map(|name| Some((name.as_str(), self.field(name)?)))
    }

    /// A field's lines, without the quotes that a message puts around a value with a space.
    pub fn lines(&self, option: UserOption) -> impl Iterator<Item = &str> {
        let lines = self.get(option).unwrap_or_default().lines();
        lines.map(|line| line.trim().trim_matches('\'')).filter(|line| !line.is_empty())
    }

    /// The option's named fields that are filled in, each by its name alone.
    pub fn named(&self, option: UserOption) -> impl Iterator<Item = (&str, &str)> {
        let prefix = field_of(option, "");
        self.filled().filter_map(move |(key, value)| Some((key.strip_prefix(&prefix)?, value)))
    }

    /// The option's lines and then its named fields, each as `NAME=VALUE`.
    pub fn assignments(&self, option: UserOption) -> impl Iterator<Item = String> {
        let named = self.named(option).map(|(name, value)| format!("{name}={value}"));
        self.lines(option).map(String::from).chain(named)
    }

    /// The numbers of the further hands that have fields, though perhaps blank ones.
    pub fn further_hands(&self) -> Vec<usize> {
        let is_there = |&number: &usize| {
            FURTHER_HAND_FIELDS.iter().any(|&it| self.0.contains_key(&field_of(it, number)))
        };
        (2..=MOST_HANDS).filter(is_there).collect()
    }

    pub fn with(mut self, name: &str, value: &str) -> Self {
        self.0.insert(name.into(), value.into());
        self
    }

    pub fn without(mut self, is_dropped: impl Fn(&str) -> bool) -> Self {
        self.0.retain(|name, _| !is_dropped(name));
        self
    }

    /// Takes every field that `other` has filled in.
    pub fn overlaid(self, other: &Self) -> Self {
        other.filled().fold(self, |form, (name, value)| form.with(name, value))
    }

    /// Takes these options from another form, with their named fields.
    pub fn keeping(self, other: &Self, options: &[UserOption]) -> Self {
        let is_kept = |name: &str| {
            options.iter().any(|&option| is_of(option, name))
                || (name == PROFILE_TEXT && options.contains(&UserOption::Profile))
        };
        self.overlaid(&other.clone().without(|name| !is_kept(name)))
    }

    pub fn with_profile_text(self, text: &str) -> Self {
        self.with(UserOption::Profile.word(), LOADED_PROFILE).with(PROFILE_TEXT, text)
    }

    /// Names the profile and the game as the page does: a file by its text, and never by its path.
    pub fn with_table_of(self, given: &SettingOverrides) -> Self {
        let form = self.all_entered(given.game.map(|game| (UserOption::Game, game.word())));
        match &given.profile {
            Some(profile) if profile.path.is_some() => form.with_profile_text(&profile.text),
            Some(profile) => form.entered(UserOption::Profile, &profile.name),
            None => form,
        }
    }

    /// Enters a value that is spelt as its flag takes it.
    pub fn entered(self, option: UserOption, value: &str) -> Self {
        use UserOption::*;
        match option {
            Bet | Input | Rule | Answer | Column => {
                // A heading may have an equals sign in it, and so may an input's value.
                let parts =
                    if option == Column { value.rsplit_once('=') } else { value.split_once('=') };
                let (name, rest) = parts.unwrap_or((value, ""));
                self.with(&field_of(option, name.trim()), rest)
            }
            Decks => self.with(&field_of(Rule, "decks"), value),
            Hand => {
                let hands = joined(self.get(option).into_iter().chain([value]), " / ");
                self.with(option.word(), &with_symbols(&hands))
            }
            Dealer | Player | Banker | Cards => self.with(option.word(), &with_symbols(value)),
            _ => self.with(option.word(), value),
        }
    }

    pub fn all_entered(
        self,
        values: impl IntoIterator<Item = (UserOption, impl AsRef<str>)>,
    ) -> Self {
        values.into_iter().fold(self, |form, (option, value)| form.entered(option, value.as_ref()))
    }

    pub fn fixed(self, fix: &Fix) -> Self {
        self.entered(fix.option, &fix.entry().unwrap_or_default())
    }
}

/// Whether a field is the option's own, or one of its named fields.
pub fn is_of(option: UserOption, field: &str) -> bool {
    field.split('.').next() == Some(option.word())
}

/// Writes suits as symbols, as the keypad does. Words such as "bust" keep their letters.
fn with_symbols(cards: &str) -> String {
    let with_symbol = |word: &str| {
        let mut letters = word.chars();
        let suit = letters.next_back().and_then(Suit::from_char);
        let is_card = Rank::from_name(letters.as_str()).is_some();
        suit.filter(|_| is_card)
            .map_or(word.into(), |suit| format!("{}{}", letters.as_str(), suit.symbol()))
    };
    joined(cards.split(' ').map(with_symbol), " ")
}

pub fn loaded_profile(text: &str) -> Result<Arc<Profile>, Invalid> {
    Ok(Arc::new(Profile { path: Some(LOADED_PROFILE.into()), ..Profile::parse("custom", text)? }))
}

/// An empty text is a valid profile too, so a setting is required.
pub fn reads_as_profile(text: &str) -> bool {
    text.contains('=') && loaded_profile(text).is_ok()
}
