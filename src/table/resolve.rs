//! Decides each setting by its origin: given, stated, declared, assumed.

use super::Table;
use crate::game::Game;
use crate::profile::{self, Origin, Profile};
use crate::text::Invalid;
use std::collections::BTreeMap;
use std::sync::Arc;

/// Settings from flags. Keys and values are in the one spelling that `check_setting` gives.
#[derive(Debug, Clone, Default)]
pub struct Given {
    pub profile: Option<Arc<Profile>>,
    pub game: Option<Game>,
    pub settings: BTreeMap<String, String>,
}

/// Settings from a record, spelt the same way.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Declared {
    pub profile: Option<String>,
    pub game: Option<Game>,
    pub settings: Vec<(String, String)>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Conflict {
    pub key: String,
    pub declared: String,
    pub in_force: String,
    pub origin: Origin,
}

impl Given {
    pub fn with(mut self, key: &str, value: &str) -> Self {
        self.settings.insert(key.into(), value.into());
        self
    }

    /// The flags that give one setting.
    pub fn flag(key: &str, value: &str) -> [String; 2] {
        match key {
            "profile" | "decks" => [format!("--{key}"), value.into()],
            _ => ["--rule".into(), format!("{key}={value}")],
        }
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

    /// A table that may not be able to deal, such as a shuffling one with an endless deck, whose return can still be computed.
    pub fn unchecked_table(&self, declared: &Declared) -> Result<Table, Invalid> {
        let mut conflicts = Vec::new();
        let mut conflict = |key: &str, declared: &str, in_force: &str, origin| {
            conflicts.push(Conflict {
                key: key.into(),
                declared: declared.into(),
                in_force: in_force.into(),
                origin,
            });
        };
        let (profile, profile_origin) = match (&self.profile, &declared.profile) {
            (Some(given), _) => (given.clone(), Origin::Given),
            (None, Some(name)) => (Profile::built_in(name)?, Origin::Declared),
            (None, None) => (Profile::built_in(profile::DEFAULT)?, Origin::Assumed),
        };
        // A record cannot name a file, so its label contradicts only another built-in profile.
        if let Some(name) =
            declared.profile.as_ref().filter(|name| !name.eq_ignore_ascii_case(&profile.name))
            && profile.path.is_none()
            && Profile::built_in(name).is_ok()
        {
            conflict("profile", name, &profile.name, Origin::Given);
        }
        if let Some((declared, given)) =
            declared.game.zip(self.game).filter(|(declared, given)| declared != given)
        {
            conflict("game", declared.word(), given.word(), Origin::Given);
        }
        let mut settings = profile.settings(declared.game.or(self.game))?.clone();
        for (key, value) in &self.settings {
            settings.set(key, value, Origin::Given)?;
        }
        for (key, value) in &declared.settings {
            let (origin, in_force) = (settings.origin(key), settings.get(key).unwrap_or_default());
            if !settings.admits(key, value) {
                conflict(key, value, &in_force, origin);
            } else if origin == Origin::Assumed || in_force != *value {
                settings.set(key, value, Origin::Declared)?;
            }
        }
        Ok(Table { profile, profile_origin, settings, conflicts })
    }
}
