//! Reads a profile's TOML.

use super::{Key, Origin, Profile, Scope, Settings};
use crate::core::{Arrange, Decks};
use crate::game::{Bet, Game};
use crate::text::{Invalid, joined, printable, quoted, unknown};
use toml::de::{DeTable, DeValue};

const TOP_LEVEL: [&str; 9] = [
    "name",
    "title",
    "source",
    "evidence",
    "known_bias",
    "extends",
    "scheme",
    "blackjack",
    "baccarat",
];

/// One value of a TOML file. It is kept as text, so that no number passes through a float.
#[derive(Debug, Clone)]
pub struct TomlEntry {
    /// With the tables that hold it, joined by dots.
    pub key: String,
    /// The items of a list, or the one value. An empty table has none.
    pub values: Vec<String>,
    pub line: usize,
}

impl TomlEntry {
    pub fn value(&self) -> String {
        self.values.join(" ")
    }

    pub fn fault(&self, cause: impl std::fmt::Display) -> Invalid {
        Invalid(format!("line {}, {}: {cause}", self.line, printable(&self.key)))
    }
}

/// Every value of a TOML text, in the order written. The tables of a list are numbered from 0.
pub fn toml_entries(text: &str) -> Result<Vec<TomlEntry>, Invalid> {
    let breaks: Vec<usize> = text.match_indices('\n').map(|(at, _)| at).collect();
    let line_of = |offset: usize| 1 + breaks.partition_point(|&at| at < offset);
    let table = DeTable::parse(text).map_err(|error| {
        let line = line_of(error.span().unwrap_or_default().start);
        let source = text.lines().nth(line - 1).unwrap_or_default();
        Invalid(format!("line {line}: {}, in {}", printable(error.message()), quoted(source)))
    })?;
    let mut entries = Vec::new();
    flatten("", &DeValue::Table(table.into_inner()), 0, &mut |key, values, offset| {
        entries.push(TomlEntry { key: key.into(), values, line: line_of(offset) });
    });
    entries.retain(|entry| !entry.key.is_empty());
    entries.sort_by_key(|entry| entry.line);
    Ok(entries)
}

fn flatten(
    key: &str,
    value: &DeValue,
    offset: usize,
    emit: &mut impl FnMut(&str, Vec<String>, usize),
) {
    let inside = |name: &str| if key.is_empty() { name.into() } else { format!("{key}.{name}") };
    match value {
        DeValue::Table(table) if table.is_empty() => emit(key, Vec::new(), offset),
        DeValue::Table(table) => {
            for (name, value) in table.iter() {
                flatten(&inside(name.get_ref()), value.get_ref(), name.span().start, emit)
            }
        }
        DeValue::Array(items) if items.iter().any(|item| item.get_ref().is_table()) => {
            for (at, item) in items.iter().enumerate() {
                flatten(&inside(&at.to_string()), item.get_ref(), item.span().start, emit);
            }
        }
        DeValue::Array(items) => {
            emit(key, items.iter().map(|item| spelt(item.get_ref())).collect(), offset)
        }
        value => emit(key, vec![spelt(value)], offset),
    }
}

fn spelt(value: &DeValue) -> String {
    match value {
        DeValue::String(text) => text.to_string(),
        DeValue::Integer(number) => number.to_string(),
        DeValue::Float(number) => number.to_string(),
        DeValue::Boolean(truth) => truth.to_string(),
        DeValue::Datetime(time) => time.to_string(),
        DeValue::Array(_) | DeValue::Table(_) => format!("a nested {}", value.type_str()),
    }
}

impl Profile {
    /// `name` serves if the text gives none.
    pub fn parse(name: &str, text: &str) -> Result<Self, Invalid> {
        let entries = toml_entries(text)?;
        for entry in &entries {
            let (first, rest) = entry
                .key
                .split_once('.')
                .map_or((&*entry.key, None), |(first, rest)| (first, Some(rest)));
            let is_section = TOP_LEVEL[6..].contains(&first);
            if Key::NAMES.contains(&first) {
                return Err(
                    entry.fault("this key belongs under [scheme], [blackjack] or [baccarat]")
                );
            } else if !TOP_LEVEL.contains(&first) {
                return Err(entry.fault(unknown("key", first, &TOP_LEVEL)));
            } else if is_section == (rest.is_none() && !entry.values.is_empty()) {
                return Err(entry.fault(if is_section {
                    "write it as a [section]"
                } else {
                    "give it one text"
                }));
            }
        }
        let top = |key: &str| entries.iter().find(|entry| entry.key == key);
        let base = top("extends")
            .map(|entry| Self::built_in(&entry.value()).map_err(|cause| entry.fault(cause)))
            .transpose()?;
        if base.is_none() {
            let required = ["key", "arrange", "deck"].into_iter();
            if let Some(key) =
                required.into_iter().find(|key| top(&format!("scheme.{key}")).is_none())
            {
                invalid!(
                    "scheme.{key} is missing; add it under [scheme], or start from another profile with extends = \"v1\""
                );
            }
        }
        let has_section = |game: Game| {
            entries.iter().any(|entry| entry.key.split('.').next() == Some(game.word()))
        };
        let names_no_game = base.is_none() && !Game::ALL.iter().any(|&game| has_section(game));
        let mut games = Vec::new();
        for &game in Game::ALL {
            let inherited = base.as_ref().and_then(|base| base.settings(Some(game)).ok());
            if inherited.is_some() || has_section(game) || names_no_game {
                games.push(read_game(game, base.as_deref(), &entries)?);
            }
        }
        let text_of = |key: &str| top(key).map(TomlEntry::value);
        Ok(Self {
            name: text_of("name").unwrap_or(name.into()),
            title: text_of("title").unwrap_or_default(),
            source: text_of("source").unwrap_or_default(),
            evidence: text_of("evidence").unwrap_or_default(),
            known_bias: text_of("known_bias"),
            games,
            path: None,
            text: text.into(),
        })
    }
}

/// A game's settings: the base profile's, then those under `[scheme]`, then those under the game's
/// own name.
fn read_game(
    game: Game,
    base: Option<&Profile>,
    entries: &[TomlEntry],
) -> Result<Settings, Invalid> {
    let under = |section: &'static str| {
        entries.iter().filter_map(move |entry| {
            Some((entry.key.strip_prefix(section)?.strip_prefix('.')?, entry))
        })
    };
    let own: Vec<(&str, &TomlEntry)> = under("scheme").chain(under(game.word())).collect();
    let inherited = base.and_then(|base| base.settings(Some(game)).ok());
    let mut settings = inherited.cloned().unwrap_or_else(|| Settings::standard(game));
    if let (Some(base), None) = (base, inherited) {
        for setting in base.games[0].all().filter(|setting| setting.key.scope() == Scope::Protocol)
        {
            settings.set(setting.key, &setting.value, setting.origin)?;
        }
    }
    if inherited.is_none() && own.iter().any(|(key, _)| key.starts_with("pays.")) {
        settings.pays.prices.clear();
    }
    for &(key, entry) in own.iter().filter(|(key, _)| *key != "assumed") {
        let key: Key = key.parse().map_err(|cause| entry.fault(cause))?;
        if !settings.applies(key) && !entry.key.starts_with("scheme.") {
            return Err(entry.fault(format!("this is no setting of {game}")));
        }
        settings.set(key, &entry.value(), Origin::Stated).map_err(|cause| entry.fault(cause))?;
    }
    let entry_for = |prefix: &str| {
        own.iter().rev().find(|(key, _)| key.starts_with(prefix)).map(|(_, entry)| *entry)
    };
    let endless = settings.scheme.arrange == Arrange::Independent;
    if entry_for("decks").is_none() && endless != (settings.scheme.decks == Decks::Infinite) {
        let (decks, origin) =
            if endless { ("infinite", Origin::Stated) } else { ("8", Origin::Assumed) };
        settings.set(Key::Decks, decks, origin)?;
    }
    for (_, entry) in own.iter().filter(|(key, _)| *key == "assumed") {
        for name in &entry.values {
            let covers = |key: &Key| format!("{key}.").starts_with(&format!("{name}."));
            let covered: Vec<Key> =
                settings.all().map(|setting| setting.key).filter(covers).collect();
            if covered.is_empty() && !Key::NAMES.contains(&name.as_str()) {
                return Err(entry.fault(format!("{} is no setting of this profile", quoted(name))));
            }
            for key in covered {
                settings.assume(key);
            }
        }
    }
    let fault = |key: &str, cause: Invalid| {
        entry_for(key).or(entry_for("arrange")).map_or(cause.clone(), |e| e.fault(cause))
    };
    let half_priced = |&&bet: &&Bet| {
        !settings.pays.offers(bet) && settings.pays.prices.keys().any(|price| price.0 == bet)
    };
    if let Some(bet) = Bet::ALL.iter().find(half_priced) {
        return Err(fault(
            &format!("pays.{bet}"),
            Invalid(format!("{bet} needs a price for each of: {}", joined(bet.categories(), ", "))),
        ));
    }
    settings.check().map_err(|(key, cause)| fault(&key.to_string(), cause))?;
    Ok(settings)
}
