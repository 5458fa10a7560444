//! Decides each setting by its origin: given, stated, declared, assumed.

use super::Table;
use crate::core::{Encoding, Hash, PublicInputs};
use crate::fix::{Fix, UserOption};
use crate::game::Game;
use crate::profile;
use crate::profile::{Key, Origin, Profile};
use crate::text::{Invalid, abridged};
use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::sync::Arc;

/// Settings from the user. Values are in the canonical spelling that `check_setting` gives.
#[derive(Debug, Clone, Default)]
pub struct SettingOverrides {
    pub profile: Option<Arc<Profile>>,
    /// The name to give the casino in a result.
    pub casino: Option<String>,
    pub game: Option<Game>,
    pub settings: BTreeMap<Key, String>,
    /// Values that diagnosis tries in place of all others. Nobody has stated them, so they are
    /// trusted no more than a record's.
    pub tried: BTreeMap<Key, String>,
}

/// Settings from a record, also in canonical spelling.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Declared {
    pub profile: Option<String>,
    pub game: Option<Game>,
    pub settings: Vec<(Key, String)>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Conflict {
    pub about: Choice,
    pub declared: String,
    pub in_force: String,
    pub origin: Origin,
}

/// What a user can choose about a table.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Choice {
    Profile,
    Game,
    Setting(Key),
}

impl Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Profile => f.write_str("profile"),
            Self::Game => f.write_str("game"),
            Self::Setting(key) => key.fmt(f),
        }
    }
}

/// A new value that a user could give to one [`Choice`].
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SettingChange {
    pub of: Choice,
    pub value: String,
}

impl SettingChange {
    pub fn setting(key: Key, value: impl Display) -> Self {
        Self { of: Choice::Setting(key), value: value.to_string() }
    }

    pub fn fix(&self) -> Fix {
        match self.of {
            Choice::Profile => Fix::from(UserOption::Profile),
            Choice::Game => Fix::from(UserOption::Game),
            Choice::Setting(Key::Decks) => Fix::from(UserOption::Decks),
            Choice::Setting(key) => Fix::from(UserOption::Rule).of(key),
        }
        .to(&self.value)
    }
}

impl Display for SettingChange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.of {
            Choice::Profile | Choice::Game => write!(f, "the {} {}", self.of, self.value),
            Choice::Setting(key) => write!(f, "{key}={}", abridged(&self.value, 40)),
        }
    }
}

impl SettingOverrides {
    pub fn with(mut self, key: Key, value: &str) -> Self {
        self.settings.insert(key, value.into());
        self
    }

    pub fn trying(mut self, change: &SettingChange) -> Self {
        match change.of {
            Choice::Profile => self.profile = Profile::built_in(&change.value).ok(),
            Choice::Game => self.game = change.value.parse().ok(),
            Choice::Setting(key) => drop(self.tried.insert(key, change.value.clone())),
        }
        self
    }

    /// Names the casino. A built-in casino's name chooses its profile, unless one is chosen already.
    pub fn at_casino(self, casino: Option<String>) -> Self {
        let Some(name) = &casino else { return self };
        let profile = self
            .profile
            .clone()
            .map(|profile| profile.used_at(name))
            .or_else(|| Profile::of_casino(name));
        Self { profile, casino, ..self }
    }

    /// Adds what a record declared for this table, as if the user had stated it.
    pub fn vouching_for(mut self, table: &Table) -> Self {
        let declared = table.all().filter(|setting| setting.origin == Origin::Declared);
        self.settings.extend(declared.map(|setting| (setting.key, setting.value)));
        self
    }

    /// The hash and encoding of the commitment, if a profile states them and no flag overrides
    /// them.
    pub fn committed(&self, declared_profile: Option<&str>) -> Option<(Hash, Encoding)> {
        let profile = self.profile.clone().or_else(|| Profile::built_in(declared_profile?).ok())?;
        let settings = &profile.games[0];
        let is_overruled =
            [Key::Committed, Key::Hash].iter().any(|key| self.settings.contains_key(key));
        let is_stated = settings.origin(Key::Committed) == Origin::Stated && !is_overruled;
        let is_usual = settings.scheme.commitment.is_none();
        (is_stated && is_usual).then_some((settings.scheme.hash, settings.scheme.committed))
    }

    /// Like `table_for`, but an assumed deck count is replaced by that of the house's revealed
    /// order.
    pub fn table_with(
        &self,
        mut declared: Declared,
        public: &PublicInputs,
    ) -> Result<Table, Invalid> {
        let table = self.table_for(&declared)?;
        let Some(decks) = table.decks_shown(public) else { return Ok(table) };
        declared.settings.push(decks);
        self.table_for(&declared)
    }

    /// The table of a command that reads no record.
    pub fn table(&self) -> Result<Table, Invalid> {
        self.table_for(&Declared::default())
    }

    pub fn table_for(&self, declared: &Declared) -> Result<Table, Invalid> {
        let table = self.unchecked_table(declared)?;
        table.check().or_else(|(key, cause)| invalid!("{key}: {cause}"))?;
        Ok(table)
    }

    /// Skips the check that the table can deal. A shuffle of unlimited decks cannot, for example,
    /// but its return can still be computed.
    pub fn unchecked_table(&self, declared: &Declared) -> Result<Table, Invalid> {
        let mut conflicts = Vec::new();
        let mut conflict = |about: Choice, declared: &str, in_force: &str, origin| {
            let (declared, in_force) = (declared.into(), in_force.into());
            conflicts.push(Conflict { about, declared, in_force, origin });
        };
        let (profile, profile_origin) = match (&self.profile, &declared.profile) {
            (Some(given), _) => (given.clone(), Origin::Given),
            (None, Some(name)) => (Profile::built_in(name)?, Origin::Declared),
            (None, None) => (Profile::built_in(profile::DEFAULT)?, Origin::Assumed),
        };
        // A record cannot name a profile file, so its label can contradict only a built-in profile.
        if let Some(name) = &declared.profile
            && !name.eq_ignore_ascii_case(&profile.name)
            && profile.path.is_none()
            && Profile::built_in(name).is_ok()
        {
            conflict(Choice::Profile, name, &profile.name, Origin::Given);
        }
        if let Some((declared, given)) =
            declared.game.zip(self.game).filter(|(declared, given)| declared != given)
        {
            conflict(Choice::Game, declared.word(), given.word(), Origin::Given);
        }
        let mut settings = profile.settings(declared.game.or(self.game))?.clone();
        for (&key, value) in &self.settings {
            settings.set(key, value, Origin::Given)?;
        }
        for &(key, ref value) in &declared.settings {
            let (origin, in_force) = (settings.origin(key), settings.get(key).unwrap_or_default());
            if !settings.admits(key, value) {
                conflict(Choice::Setting(key), value, &in_force, origin);
            } else if origin == Origin::Assumed || in_force != *value {
                settings.set(key, value, Origin::Declared)?;
            }
        }
        for (&key, value) in &self.tried {
            settings.set(key, value, Origin::Declared)?;
        }
        Ok(Table { profile, profile_origin, settings, conflicts })
    }
}
