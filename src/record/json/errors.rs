//! JSON errors that say where the fault is and how to fix it.
//!
//! `serde_json` gives the kind of a data error only as text, and our own errors pass through it as
//! text too. This is the only file that reads that text.

use crate::text::{Invalid, printable, unknown};
use serde::de::{DeserializeOwned, DeserializeSeed};
use serde_json::error::Category;
use std::marker::PhantomData;

pub const NEEDS_QUOTES: &str = "this must be text: put it in quotes";
/// PowerShell writes these in place of a list or an object that is nested too deeply.
const POWERSHELL_MARKS: [&str; 3] = ["System.Object", "System.Collections.", "\"@{"];

/// What went wrong, without serde's line and column.
pub fn cause(error: &serde_json::Error) -> String {
    let whole = error.to_string();
    let position = format!(" at line {} column {}", error.line(), error.column());
    let text = whole.strip_suffix(&position).unwrap_or(&whole);
    match error.classify() {
        Category::Eof => "the JSON is cut off here; download or copy the whole file again".into(),
        Category::Syntax => format!("this is not valid JSON ({text}); fix it here or just before"),
        _ if POWERSHELL_MARKS.iter().any(|mark| text.contains(mark)) => {
            "PowerShell has flattened this value; save the file again with ConvertTo-Json -Depth 10"
                .into()
        }
        _ => match misspelt_key(text) {
            Some(invalid) => invalid.message,
            None => printable(&text.chars().take(600).collect::<String>())
                .replace("duplicate field", "duplicate key"),
        },
    }
}

/// Rewords serde's message about an unknown field, which is the same for JSON and TOML.
pub fn misspelt_key(message: &str) -> Option<Invalid> {
    let (key, known) = message.strip_prefix("unknown field `")?.rsplit_once("`, expected ")?;
    Some(unknown("key", key, &known.split('`').skip(1).step_by(2).collect::<Vec<_>>()))
}

pub fn over_limit<E: serde::de::Error>(what: &str, most: usize, unit: &str) -> E {
    E::custom(format!("{what} is over the limit of {most} {unit}"))
}

pub struct JsonError {
    error: serde_json::Error,
    /// Such as `rounds[0].dealer`. Empty for an error at the top level.
    path: String,
}

impl From<serde_json::Error> for JsonError {
    fn from(error: serde_json::Error) -> Self {
        Self { error, path: String::new() }
    }
}

impl JsonError {
    /// Finds the field at fault by parsing `text` again. Tracking paths is too slow to do always.
    pub fn locate<'de>(
        error: serde_json::Error,
        text: &'de str,
        seed: impl DeserializeSeed<'de>,
    ) -> Self {
        let mut track = serde_path_to_error::Track::new();
        let mut parser = serde_json::Deserializer::from_str(text);
        let _ = seed.deserialize(serde_path_to_error::Deserializer::new(&mut parser, &mut track));
        let path = track.path().to_string();
        let path: String = path.trim_end_matches(['?', '.']).chars().take(200).collect();
        Self { error, path: printable(&path).to_string() }
    }

    /// Whether a value has the wrong JSON type, such as a number in place of a card.
    pub fn is_wrong_type(&self) -> bool {
        let cause = cause(&self.error);
        cause.contains("invalid type") || cause.contains(NEEDS_QUOTES)
    }

    /// The path and the cause.
    pub fn in_field(&self) -> String {
        let colon = if self.path.is_empty() { "" } else { ": " };
        format!("{}{colon}{}", self.path, cause(&self.error))
    }

    /// The whole message, for a text that starts at `first_line` of its file.
    pub fn in_file(&self, first_line: usize) -> String {
        let (line, column) = (first_line + self.error.line().max(1) - 1, self.error.column());
        let mark = if self.path.is_empty() { ':' } else { ',' };
        format!("line {line}, column {column}{mark} {}", self.in_field())
    }
}

pub fn try_parse_json<T: DeserializeOwned>(text: &str) -> Result<T, JsonError> {
    serde_json::from_str(text).map_err(|error| JsonError::locate(error, text, PhantomData::<T>))
}

pub fn parse_json<T: DeserializeOwned>(text: &str) -> Result<T, Invalid> {
    try_parse_json(text).map_err(|error| Invalid::new(error.in_file(1)))
}
