//! Reads a profile's TOML.

use super::{Key, Origin, Profile, Scope, Settings, check_scheme, dotted_values, fault_at, texts};
use crate::core::{Arrange, CardSpelling, Decks};
use crate::game::{Bet, Game};
use crate::text::{Invalid, joined, printable, quoted, unknown};
use serde::Deserialize;
use serde::de::IntoDeserializer;

/// The keys outside any section, each of which takes one text.
const TEXT_KEYS: &[&str] = &[
    "name",
    "casino",
    "title",
    "source",
    "evidence",
    "known_bias",
    "seeds_shown",
    "extends",
    "game",
];

/// One value of a profile, as text. Its keys come from [`Key`], so no struct could derive them.
struct Entry<'a> {
    key: String,
    /// The items of a list, or the one value. An empty table has none.
    values: Vec<String>,
    file: &'a str,
    offset: usize,
}

impl Entry<'_> {
    fn value(&self) -> String {
        self.values.join(" ")
    }

    fn read<T>(&self, parse: impl FnOnce(&str) -> Result<T, Invalid>) -> Result<T, Invalid> {
        parse(&self.value()).map_err(|cause| self.fault(cause))
    }

    fn check_place(&self) -> Result<(), Invalid> {
        let first = self.key.split('.').next().unwrap_or_default();
        let is_top_level_value = first == self.key && !self.values.is_empty();
        if Key::NAMES.contains(&first) {
            invalid!("this key belongs under [scheme], [blackjack] or [baccarat]");
        } else if first == "scheme" || Game::WORDS.contains(&first) {
            if is_top_level_value {
                invalid!("write it as a [section]");
            }
        } else if !TEXT_KEYS.contains(&first) {
            return Err(unknown("key", first, &[TEXT_KEYS, &["scheme"], Game::WORDS].concat()));
        } else if !is_top_level_value {
            invalid!("give it a single string");
        }
        Ok(())
    }

    fn fault(&self, cause: impl std::fmt::Display) -> Invalid {
        fault_at(self.file, self.offset, &self.key, cause)
    }
}

fn entries(file: &str) -> Result<Vec<Entry<'_>>, Invalid> {
    let has_parts = |key: &str| {
        key.split_once('.').is_some_and(|(_, key)| key.parse().is_ok_and(Key::has_parts))
    };
    let mut entries = Vec::new();
    for (key, value) in dotted_values(file, has_parts)? {
        let mut entry =
            Entry { key, values: texts(value.get_ref()), file, offset: value.span().start };
        if has_parts(&entry.key) && (value.get_ref().is_table() || value.get_ref().is_array()) {
            // The setting's parser takes inline TOML, as a flag gives it.
            let parts = toml::Value::deserialize(value.into_deserializer());
            entry.values =
                vec![parts.map_err(|it| entry.fault(printable(it.message())))?.to_string()];
        }
        entries.push(entry);
    }
    Ok(entries)
}

impl Profile {
    /// `name` is used if the file gives none.
    pub fn parse(name: &str, text: &str) -> Result<Self, Invalid> {
        let entries = entries(text)?;
        for entry in &entries {
            entry.check_place().map_err(|cause| entry.fault(cause))?;
        }
        let top = |key: &str| entries.iter().find(|entry| entry.key == key);
        let base = top("extends").map(|entry| entry.read(Self::built_in)).transpose()?;
        let first_game = top("game").map(|entry| entry.read(str::parse::<Game>)).transpose()?;
        let inherited =
            base.as_deref().map_or(Vec::new(), |base| base.inherited_settings(first_game));
        let has_section = |game: Game| entries.iter().any(|entry| covers(game.word(), &entry.key));
        let is_named = |game: Game| {
            has_section(game)
                || first_game == Some(game)
                || inherited.iter().any(|settings| settings.game == game)
        };
        let names_no_game = !Game::ALL.iter().copied().any(is_named);
        let games = Game::ALL.iter().filter(|&&game| is_named(game) || names_no_game);
        let games = games.map(|&game| read_game(game, &inherited, &entries));
        let mut games = games.collect::<Result<Vec<_>, _>>()?;
        games.sort_by_key(|settings| Some(settings.game) != first_game);
        let text_of = |key: &str| top(key).map(Entry::value);
        Ok(Self {
            name: text_of("name").unwrap_or(name.into()),
            casino: text_of("casino"),
            title: text_of("title").unwrap_or_default(),
            source: text_of("source").unwrap_or_default(),
            evidence: text_of("evidence").unwrap_or_default(),
            known_bias: text_of("known_bias"),
            seeds_shown: text_of("seeds_shown"),
            games,
            path: None,
            text: text.into(),
        })
    }

    /// The settings that a file inherits when it extends this profile: those of `game` (or of the
    /// first game), and of any game with the same shuffle. One `[scheme]` cannot amend two
    /// shuffles.
    fn inherited_settings(&self, game: Option<Game>) -> Vec<&Settings> {
        let chosen = self.settings(game).unwrap_or(&self.games[0]);
        self.games.iter().filter(|other| other.scheme.arrange == chosen.scheme.arrange).collect()
    }
}

/// Applies the base profile's settings, then `[scheme]`, then the game's own section.
fn read_game(game: Game, base: &[&Settings], entries: &[Entry]) -> Result<Settings, Invalid> {
    let under = |section: &'static str| {
        entries.iter().filter_map(move |entry| {
            Some((entry.key.strip_prefix(section)?.strip_prefix('.')?, entry))
        })
    };
    let own: Vec<(&str, &Entry)> = under("scheme").chain(under(game.word())).collect();
    let inherited = base.iter().copied().find(|settings| settings.game == game);
    let mut settings = inherited.unwrap_or(Settings::standard(game)).clone();
    if base.is_empty() {
        require_shuffle_and_deck(&own)?;
    } else if inherited.is_none() {
        for setting in base[0].all().filter(|setting| setting.key.scope() == Scope::Protocol) {
            settings.set(setting.key, &setting.value, setting.origin)?;
        }
    }
    if inherited.is_none() && own.iter().any(|(key, _)| key.starts_with("pays.")) {
        settings.pays.prices.clear();
    }
    for &(key, entry) in own.iter().filter(|(key, _)| *key != "assumed") {
        let key: Key = key.parse().map_err(|cause| entry.fault(cause))?;
        if !settings.applies(key) && !entry.key.starts_with("scheme.") {
            return Err(entry.fault(format!("{game} has no such setting; remove it")));
        }
        entry.read(|value| settings.set(key, value, Origin::Stated))?;
    }
    let entry_for =
        |name: &str| own.iter().rfind(|(key, _)| covers(name, key)).map(|(_, entry)| *entry);
    let endless = settings.scheme.arrange == Arrange::Independent;
    if entry_for("decks").is_none() && endless != (settings.scheme.decks == Decks::Infinite) {
        let (decks, origin) =
            if endless { ("infinite", Origin::Stated) } else { ("8", Origin::Assumed) };
        settings.set(Key::Decks, decks, origin)?;
    }
    for (_, entry) in own.iter().filter(|(key, _)| *key == "assumed") {
        for name in &entry.values {
            let covered: Vec<Key> =
                settings.keys().filter(|key| covers(name, &key.to_string())).collect();
            if covered.is_empty() && !Key::NAMES.contains(&name.as_str()) {
                return Err(
                    entry.fault(format!("{} is not a setting of this profile", quoted(name)))
                );
            }
            for key in covered {
                settings.assume(key);
            }
        }
    }
    let fault = |key: &str, cause: Invalid| {
        match (entry_for(key), entry_for("arrange").or(own.last().map(|(_, entry)| *entry))) {
            (Some(entry), _) => entry.fault(cause),
            // The key at fault is left at its default, or comes from the base.
            (None, Some(near)) => near.fault(format!("{key}: {cause}")),
            (None, None) => cause,
        }
    };
    let half_priced = |&&bet: &&Bet| {
        !settings.pays.offers(bet) && settings.pays.prices.keys().any(|price| price.0 == bet)
    };
    if let Some(bet) = Bet::ALL.iter().find(half_priced) {
        let cause = format!("{bet} needs a price for each of: {}", joined(bet.categories(), ", "));
        return Err(fault(&format!("pays.{bet}"), Invalid::new(cause)));
    }
    if settings.origin(Key::Decks) == Origin::Assumed && entry_for("decks").is_none() {
        assume_decks_that_deal(&mut settings);
    }
    settings.check().map_err(|(key, cause)| fault(&key.to_string(), cause))?;
    Ok(settings)
}

/// Whether `key` is `name` or lies under it, as `pays.tie` does under `pays`.
fn covers(name: &str, key: &str) -> bool {
    format!("{key}.").starts_with(&format!("{name}."))
}

/// The shuffle and the deck's order have no default, since casinos vary too much. The deck may be
/// left out only if the house reveals an order of cards by name.
fn require_shuffle_and_deck(own: &[(&str, &Entry)]) -> Result<(), Invalid> {
    let value =
        |name: &str| own.iter().rfind(|(key, _)| *key == name).map(|(_, entry)| entry.value());
    let order = value("initial_deck").map(|text| super::notation::initial_deck(&text));
    // An invalid `initial_deck` is reported later, with its line number.
    let needs_deck = order.is_none_or(|order| {
        order.is_ok_and(|order| order.is_none_or(|order| order.cards != CardSpelling::Names))
    });
    for (key, is_needed) in [("arrange", true), ("deck", needs_deck)] {
        if is_needed && value(key).is_none() {
            invalid!(
                "scheme.{key} is missing; add it under [scheme], or start from another profile with extends = \"v1\""
            );
        }
    }
    Ok(())
}

/// Lowers an assumed deck count until the scheme can deal it, as narrow words may require.
fn assume_decks_that_deal(settings: &mut Settings) {
    let usual = settings.scheme.decks;
    for count in (1..=usual.count().unwrap_or_default()).rev() {
        settings.scheme.decks = Decks::Finite(count);
        if check_scheme(&settings.scheme).is_ok() {
            return;
        }
    }
    settings.scheme.decks = usual;
}
