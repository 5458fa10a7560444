//! Reads a profile's TOML.

use super::{Key, Origin, Profile, Scope, Settings, check_scheme, in_quotes};
use crate::core::{Arrange, CardSpelling, Decks};
use crate::game::{Bet, Game};
use crate::text::{Invalid, joined, printable, quoted, unknown};
use toml::de::{DeTable, DeValue};

const TOP_LEVEL: [&str; 12] = [
    "name",
    "casino",
    "title",
    "source",
    "evidence",
    "known_bias",
    "seeds_shown",
    "extends",
    "game",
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
        Invalid::new(format!("line {}, {}: {cause}", self.line, printable(&self.key)))
    }
}

/// Every value of a TOML text, in the order written. The tables of a list are numbered from 0.
pub fn toml_entries(text: &str) -> Result<Vec<TomlEntry>, Invalid> {
    let breaks: Vec<usize> = text.match_indices('\n').map(|(at, _)| at).collect();
    let line_of = |offset: usize| 1 + breaks.partition_point(|&at| at < offset);
    let table = DeTable::parse(text).map_err(|error| {
        let line = line_of(error.span().unwrap_or_default().start);
        let source = text.lines().nth(line - 1).unwrap_or_default();
        Invalid::new(format!("line {line}: {}, in {}", printable(error.message()), quoted(source)))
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
    let setting = key.split_once('.').and_then(|(_, name)| name.parse::<Key>().ok());
    match value {
        DeValue::Table(_) | DeValue::Array(_) if setting.is_some_and(Key::has_parts) => {
            emit(key, vec![inline(value)], offset)
        }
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

/// A value as TOML on one line.
fn inline(value: &DeValue) -> String {
    match value {
        DeValue::String(text) => in_quotes(text),
        DeValue::Array(items) => {
            format!("[{}]", joined(items.iter().map(|item| inline(item.get_ref())), ", "))
        }
        DeValue::Table(table) => {
            let pairs = table.iter().map(|(name, value)| {
                format!("{} = {}", in_quotes(name.get_ref()), inline(value.get_ref()))
            });
            format!("{{ {} }}", joined(pairs, ", "))
        }
        _ => spelt(value),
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
            let is_section = first == "scheme" || Game::WORDS.contains(&first);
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
        let first_game = top("game")
            .map(|entry| entry.value().parse::<Game>().map_err(|cause| entry.fault(cause)))
            .transpose()?;
        let inherited =
            base.as_deref().map_or(Vec::new(), |base| base.inherited_settings(first_game));
        let has_section = |game: Game| {
            entries.iter().any(|entry| entry.key.split('.').next() == Some(game.word()))
        };
        let is_named = |game: Game| {
            has_section(game)
                || first_game == Some(game)
                || inherited.iter().any(|settings| settings.game == game)
        };
        let names_no_game = !Game::ALL.iter().copied().any(is_named);
        let mut games = Vec::new();
        for &game in Game::ALL.iter().filter(|&&game| is_named(game) || names_no_game) {
            games.push(read_game(game, &inherited, &entries)?);
        }
        if let Some(first) = first_game {
            games.sort_by_key(|settings| settings.game != first);
        }
        let text_of = |key: &str| top(key).map(TomlEntry::value);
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

    /// What a file that extends this profile starts from: the game that it names, or else the first,
    /// and any other that is shuffled the same way. One `[scheme]` could not amend two shuffles.
    fn inherited_settings(&self, game: Option<Game>) -> Vec<&Settings> {
        let chosen = self.settings(game).unwrap_or(&self.games[0]);
        self.games.iter().filter(|other| other.scheme.arrange == chosen.scheme.arrange).collect()
    }
}

/// A game's settings: the base profile's, then those under `[scheme]`, then those under the game's
/// own name.
fn read_game(game: Game, base: &[&Settings], entries: &[TomlEntry]) -> Result<Settings, Invalid> {
    let under = |section: &'static str| {
        entries.iter().filter_map(move |entry| {
            Some((entry.key.strip_prefix(section)?.strip_prefix('.')?, entry))
        })
    };
    let own: Vec<(&str, &TomlEntry)> = under("scheme").chain(under(game.word())).collect();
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
            return Err(entry.fault(format!("this is no setting of {game}")));
        }
        settings.set(key, &entry.value(), Origin::Stated).map_err(|cause| entry.fault(cause))?;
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
                return Err(entry.fault(format!("{} is no setting of this profile", quoted(name))));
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
        return Err(fault(
            &format!("pays.{bet}"),
            Invalid::new(format!(
                "{bet} needs a price for each of: {}",
                joined(bet.categories(), ", ")
            )),
        ));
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

/// No order of cards is usual enough to go unsaid, unless the house's own order names each card.
fn require_shuffle_and_deck(own: &[(&str, &TomlEntry)]) -> Result<(), Invalid> {
    let value =
        |name: &str| own.iter().rfind(|(key, _)| *key == name).map(|(_, entry)| entry.value());
    let order = value("initial_deck").map(|text| super::notation::initial_deck(&text));
    // A fault in the order's own entry is reported at its line.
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

/// Narrow words, or a single digest, may serve only a shoe that is smaller than the usual one.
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
