//! Parses and formats a scheme's settings. Those with parts are inline TOML, even in a flag.

use crate::core::{
    CardSpelling, Derived, HashStep, HmacKey, InitialDeck, Name, SchemeInput, Template,
};
use crate::text::{Invalid, joined, printable, quoted};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use std::collections::BTreeSet;

/// The value of a setting that is not used.
const NONE: &str = "none";
const MOST_ITEMS: usize = 16;

fn from_toml<T: DeserializeOwned>(text: &str, example: &str) -> Result<T, Invalid> {
    let parsed = toml::de::ValueDeserializer::parse(text).and_then(T::deserialize);
    parsed.or_else(|error| invalid!("{}; write it like {example}", printable(error.message())))
}

/// Quotes and escapes the text, so that it stays on one line.
fn in_quotes(text: impl ToString) -> String {
    serde_json::Value::from(text.to_string()).to_string()
}

fn custom_name(word: &str) -> Result<Name, Invalid> {
    match word.parse()? {
        name @ Name::Other(_) => Ok(name),
        name => invalid!("the name {name} is taken; choose another"),
    }
}

fn at_most<T>(items: impl Iterator<Item = Result<T, Invalid>>) -> Result<Vec<T>, Invalid> {
    let items = items.collect::<Result<Vec<T>, _>>()?;
    if items.len() > MOST_ITEMS {
        invalid!("this list is over the limit of {MOST_ITEMS} items");
    }
    Ok(items)
}

/// Names with spaces between them, each perhaps with `=PRESET`.
pub fn inputs(text: &str) -> Result<Vec<SchemeInput>, Invalid> {
    let input = |word: &str| match word.split_once('=') {
        Some((name, preset)) => {
            Ok(SchemeInput { name: custom_name(name)?, preset: Some(preset.into()) })
        }
        None => Ok(SchemeInput { name: custom_name(word)?, preset: None }),
    };
    at_most(text.split_whitespace().filter(|&word| word != NONE).map(input))
}

pub fn spell_inputs(inputs: &[SchemeInput]) -> String {
    let spell = |input: &SchemeInput| match &input.preset {
        Some(preset) => format!("{}={preset}", input.name),
        None => input.name.to_string(),
    };
    if inputs.is_empty() { NONE.into() } else { joined(inputs.iter().map(spell), " ") }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenStep {
    name: Option<String>,
    hash: String,
    key: Option<String>,
    text: String,
}

impl WrittenStep {
    fn step(&self) -> Result<HashStep, Invalid> {
        let key = template(self.key.as_deref().unwrap_or(NONE))?;
        Ok(HashStep { hash: self.hash.parse()?, key, text: self.text.parse()? })
    }
}

fn spell_step(step: &HashStep) -> String {
    let key = step.key.as_ref().map(|key| format!("key = {}, ", in_quotes(key)));
    let (hash, text) = (in_quotes(step.hash), in_quotes(&step.text));
    format!("hash = {hash}, {}text = {text}", key.unwrap_or_default())
}

pub fn derive(text: &str) -> Result<Vec<Derived>, Invalid> {
    const EXAMPLE: &str = r#"[{ name = "mix", hash = "sha256", text = "{server}{client}" }]"#;
    at_most(from_toml::<Vec<WrittenStep>>(text, EXAMPLE)?.iter().map(|written| {
        let Some(name) = &written.name else { invalid!("each step needs a name, as in {EXAMPLE}") };
        let step = written.step().or_else(|cause| invalid!("step {}: {cause}", quoted(name)))?;
        Ok(Derived { name: custom_name(name)?, step })
    }))
}

pub fn spell_derive(steps: &[Derived]) -> String {
    let spell = |Derived { name, step }: &Derived| {
        format!("{{ name = {}, {} }}", in_quotes(name), spell_step(step))
    };
    format!("[{}]", joined(steps.iter().map(spell), ", "))
}

pub fn commitment(text: &str) -> Result<Option<HashStep>, Invalid> {
    if text.eq_ignore_ascii_case("usual") {
        return Ok(None);
    }
    let written: WrittenStep = from_toml(text, r#"{ hash = "sha256", text = "{server}" }"#)?;
    if written.name.is_some() {
        invalid!("the commitment has no name; remove it");
    }
    written.step().map(Some)
}

pub fn spell_commitment(step: &Option<HashStep>) -> String {
    step.as_ref().map_or("usual".into(), |step| format!("{{ {} }}", spell_step(step)))
}

pub fn template(text: &str) -> Result<Option<Template>, Invalid> {
    if text.eq_ignore_ascii_case(NONE) { Ok(None) } else { text.parse().map(Some) }
}

pub fn spell_template(template: &Option<Template>) -> String {
    template.as_ref().map_or(NONE.into(), Template::to_string)
}

pub fn hmac_key(text: &str) -> Result<HmacKey, Invalid> {
    if text.eq_ignore_ascii_case("usual") {
        return Ok(HmacKey::ServerSeed);
    }
    Ok(template(text)?.map_or(HmacKey::None, HmacKey::Template))
}

pub fn spell_hmac_key(key: &HmacKey) -> String {
    match key {
        HmacKey::ServerSeed => "usual".into(),
        HmacKey::Template(template) => template.to_string(),
        HmacKey::None => NONE.into(),
    }
}

pub fn initial_deck(text: &str) -> Result<Option<InitialDeck>, Invalid> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Written {
        separator: Option<String>,
        cards: String,
    }
    if text.eq_ignore_ascii_case(NONE) {
        return Ok(None);
    }
    let Written { separator, cards } = from_toml(text, r#"{ separator = ",", cards = "names" }"#)?;
    let separator = separator.filter(|separator| !separator.is_empty());
    let letters: Vec<char> = cards.chars().collect();
    let is_alphabet = letters.len() == 52 && BTreeSet::from_iter(&letters).len() == 52;
    let cards = match cards.as_str() {
        "names" | "numbers" if separator.is_none() => invalid!("{cards} need a separator"),
        "names" => CardSpelling::Names,
        "numbers" => CardSpelling::Numbers,
        _ if is_alphabet => CardSpelling::Alphabet(letters),
        _ => invalid!("cards are names, numbers, or an alphabet of 52 different characters"),
    };
    Ok(Some(InitialDeck { separator, cards }))
}

pub fn spell_initial_deck(form: &Option<InitialDeck>) -> String {
    let Some(InitialDeck { separator, cards }) = form else { return NONE.into() };
    let separator = separator.as_ref().map(|text| format!("separator = {}, ", in_quotes(text)));
    let cards = match cards {
        CardSpelling::Names => "names".into(),
        CardSpelling::Numbers => "numbers".into(),
        CardSpelling::Alphabet(letters) => String::from_iter(letters),
    };
    format!("{{ {}cards = {} }}", separator.unwrap_or_default(), in_quotes(cards))
}
