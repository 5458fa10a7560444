//! A casino as data: profiles, their settings, and where each setting came from.

mod file;
mod keys;
mod mixture;
mod notation;
mod placement;
mod real_values;
mod settings;
mod toml_file;

pub use keys::{Key, Scope, check_setting};
pub use mixture::{check as check_scheme, has_last_card};
pub use placement::{Burn, Cut, CutBoundary};
pub use settings::{ClientSeeds, Origin, Setting, Settings};
pub use toml_file::{DottedValue, dotted_values, fault_at, texts};

use crate::fix::UserOption;
use crate::game::Game;
use crate::text::{Invalid, quoted};
use std::sync::{Arc, OnceLock};

macro_rules! built_in {
    ($($name:literal),+) => { [$(($name, include_str!(concat!("builtin/", $name, ".toml")))),+] };
}

const BUILT_IN: [(&str, &str); 15] = built_in!(
    "v1",
    "liqd",
    "float",
    "float-literal",
    "stake",
    "duel",
    "housebets",
    "bcgame",
    "bcgame-multiplayer",
    "shuffle",
    "winna",
    "dicecity",
    "giftclub",
    "onlinebet",
    "kanicasino"
);

/// The profile that is assumed when nothing names one.
pub const DEFAULT: &str = BUILT_IN[0].0;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Profile {
    pub name: String,
    /// The casino's public name, or `None` if the profile describes only a protocol.
    pub casino: Option<String>,
    pub title: String,
    /// Where the scheme is described.
    pub source: String,
    /// The data that the profile has been checked against.
    pub evidence: String,
    /// The measured effect of a shuffle that is not uniform.
    pub known_bias: Option<String>,
    /// Where a player finds the seeds on the casino's site.
    pub seeds_shown: Option<String>,
    /// The settings of each game, with the default game first.
    pub games: Vec<Settings>,
    /// The file that the profile was read from, or `None` if it is built in.
    pub path: Option<String>,
    pub text: String,
}

impl Profile {
    pub fn names() -> impl Iterator<Item = &'static str> {
        BUILT_IN.into_iter().map(|(name, _)| name)
    }

    pub fn built_in(name: &str) -> Result<Arc<Self>, Invalid> {
        static PARSED: [OnceLock<Arc<Profile>>; BUILT_IN.len()] =
            [const { OnceLock::new() }; BUILT_IN.len()];
        let Some(at) = Self::names().position(|known| known.eq_ignore_ascii_case(name)) else {
            let names = crate::text::joined(Self::names(), ", ");
            invalid!(fix: UserOption::Profile, "no built-in casino is called {}; there are {names}. For another casino, `bjverify identify` can write a profile file", quoted(name));
        };
        let (name, text) = BUILT_IN[at];
        let parse = || Arc::new(Self::parse(name, text).expect("built-in profiles are tested"));
        Ok(PARSED[at].get_or_init(parse).clone())
    }

    pub fn all() -> impl Iterator<Item = Arc<Self>> {
        Self::names().filter_map(|name| Self::built_in(name).ok())
    }

    /// The built-in profile of a casino, by its name or its web address.
    pub fn of_casino(typed: &str) -> Option<Arc<Self>> {
        let letters = |name: &str| name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        let site = typed.trim().trim_start_matches("https://").trim_start_matches("www.");
        let site = site.trim_end_matches('/');
        let without_domain = site.rsplit_once('.').filter(|(_, ending)| *ending != "toml");
        let names = [site, without_domain.map_or(site, |(name, _)| name)].map(letters);
        Self::all().find(|profile| {
            profile.casino.as_deref().is_some_and(|name| names.contains(&letters(name)))
        })
    }

    /// This profile as used at `casino`. Another casino may deal in the same way and still have its own
    /// rules and prices, so those are then only assumed.
    pub fn used_at(self: Arc<Self>, casino: &str) -> Arc<Self> {
        let is_own = Self::of_casino(casino).is_some_and(|named| named.name == self.name);
        if is_own || self.path.is_some() {
            return self;
        }
        let mut games = self.games.clone();
        for settings in &mut games {
            let rules =
                settings.all().filter(|it| matches!(it.key.scope(), Scope::Play | Scope::Money));
            for Setting { key, value, .. } in
                rules.filter(|it| it.origin == Origin::Stated).collect::<Vec<_>>()
            {
                settings.set(key, &value, Origin::Assumed).expect("a setting takes its own value");
            }
        }
        Arc::new(Self { casino: Some(casino.into()), seeds_shown: None, games, ..(*self).clone() })
    }

    /// The profile's name in a record. An edited copy must not pass for the built-in profile.
    pub fn label(&self) -> String {
        match Self::built_in(&self.name) {
            Ok(original) if !self.deals_as(&original) => format!("{} (edited)", self.name),
            _ => self.name.clone(),
        }
    }

    fn deals_as(&self, other: &Self) -> bool {
        let values = |settings: &Settings| -> Vec<_> {
            settings.all().map(|setting| (setting.key, setting.value)).collect()
        };
        self.games.iter().all(|own| {
            other.settings(Some(own.game)).is_ok_and(|theirs| values(own) == values(theirs))
        })
    }

    /// The name or path by which a user selects this profile.
    pub fn argument(&self) -> &str {
        self.path.as_deref().unwrap_or(&self.name)
    }

    /// The settings for `game`, or for the profile's first game.
    pub fn settings(&self, game: Option<Game>) -> Result<&Settings, Invalid> {
        let found = self.games.iter().find(|it| game.is_none_or(|game| it.game == game));
        found.ok_or_else(|| {
            let (name, only) = (quoted(&self.name), self.games[0].game);
            Invalid::new(format!(
                "only {only} is known for the casino {name}; choose another casino for this game"
            ))
        })
    }
}
