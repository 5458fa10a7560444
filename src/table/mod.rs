//! A profile's settings with the user's flags and a record's declarations applied: the table that
//! deals.

mod bias;
mod resolve;
mod seeds;
pub mod spellings;

pub use bias::{DrawBias, Unfairness};
pub use resolve::{Change, Choice, Conflict, Declared, Given};

use crate::profile::{Origin, Profile, Scope, Settings};
use std::sync::Arc;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Table {
    pub profile: Arc<Profile>,
    pub profile_origin: Origin,
    pub settings: Settings,
    /// What the record declares against a given or stated setting.
    pub conflicts: Vec<Conflict>,
}

impl Table {
    /// Whether its exact return may not be the real table's.
    pub fn has_assumed_rules(&self) -> bool {
        self.all().any(|setting| {
            setting.origin == Origin::Assumed && setting.key.scope() != Scope::Protocol
        })
    }

    /// Such as `liqd blackjack, 8 decks`.
    pub fn title(&self) -> String {
        let decks = self
            .scheme
            .decks
            .count()
            .map_or("an endless deck".into(), |count| crate::text::counted(count, "deck"));
        format!("{} {}, {decks}", self.profile.name, self.game)
    }
}

impl std::ops::Deref for Table {
    type Target = Settings;

    fn deref(&self) -> &Settings {
        &self.settings
    }
}
