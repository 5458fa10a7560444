//! Text with placeholders, such as `{client}:{nonce}:{counter}`.

use crate::text::{Invalid, quoted};
use std::fmt::{self, Display};
use std::str::FromStr;

const MAX_BYTES: usize = 256;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Name {
    Server,
    Client,
    Nonce,
    Counter,
    /// An input or a derived value.
    Other(String),
}

impl Name {
    pub fn word(&self) -> &str {
        match self {
            Self::Server => "server",
            Self::Client => "client",
            Self::Nonce => "nonce",
            Self::Counter => "counter",
            Self::Other(name) => name,
        }
    }
}

impl Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.word())
    }
}

impl FromStr for Name {
    type Err = Invalid;

    fn from_str(word: &str) -> Result<Self, Invalid> {
        let is_plain = word.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        if !is_plain || !(1..=64).contains(&word.len()) {
            invalid!("{} is not a valid name; use up to 64 letters, digits and _", quoted(word));
        }
        let fixed = [Self::Server, Self::Client, Self::Nonce, Self::Counter];
        Ok(fixed.into_iter().find(|name| name.word() == word).unwrap_or(Self::Other(word.into())))
    }
}

/// Which part of a value a placeholder takes, as in `{server:first8}`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Whole,
    /// The bytes that its hex digits stand for.
    Hex,
    /// This many characters.
    First(usize),
    Last(usize),
}

impl FromStr for Form {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let count_after = |word| text.strip_prefix(word)?.parse().ok().filter(|&count| count > 0);
        match (count_after("first"), count_after("last")) {
            (Some(count), _) => Ok(Self::First(count)),
            (_, Some(count)) => Ok(Self::Last(count)),
            _ if text == "hex" => Ok(Self::Hex),
            _ => invalid!(
                "{} is not a known form; write hex, or a part such as first8 or last8",
                quoted(text)
            ),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum TemplatePart {
    Text(String),
    Value(Name, Form),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Template {
    written: String,
    pub parts: Vec<TemplatePart>,
}

impl Template {
    pub fn written(&self) -> &str {
        &self.written
    }

    /// The names whose values are used in full.
    pub fn whole_names(&self) -> impl Iterator<Item = &Name> {
        self.parts.iter().filter_map(|part| match part {
            TemplatePart::Value(name, Form::Whole | Form::Hex) => Some(name),
            TemplatePart::Value(..) | TemplatePart::Text(_) => None,
        })
    }

    pub fn names(&self) -> impl Iterator<Item = &Name> {
        self.parts.iter().filter_map(|part| match part {
            TemplatePart::Value(name, _) => Some(name),
            TemplatePart::Text(_) => None,
        })
    }
}

impl Display for Template {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.written)
    }
}

fn placeholder(inside: &str) -> Result<TemplatePart, Invalid> {
    let Some((name, form)) = inside.split_once(':') else {
        return Ok(TemplatePart::Value(inside.parse()?, Form::Whole));
    };
    match name.parse()? {
        Name::Nonce | Name::Counter => {
            invalid!("{{{name}}} is a decimal number, and takes no form")
        }
        name => Ok(TemplatePart::Value(name, form.parse()?)),
    }
}

impl FromStr for Template {
    type Err = Invalid;

    fn from_str(written: &str) -> Result<Self, Invalid> {
        if written.len() > MAX_BYTES {
            invalid!("a template is limited to {MAX_BYTES} bytes");
        }
        let (mut parts, mut rest) = (Vec::new(), written);
        while let Some((text, opened)) = rest.split_once('{') {
            let Some((inside, after)) = opened.split_once('}') else {
                invalid!("a {{ is not closed; write a placeholder such as {{client}}");
            };
            parts.extend([TemplatePart::Text(text.into()), placeholder(inside)?]);
            rest = after;
        }
        parts.push(TemplatePart::Text(rest.into()));
        parts.retain(|part| *part != TemplatePart::Text(String::new()));
        Ok(Self { written: written.into(), parts })
    }
}
