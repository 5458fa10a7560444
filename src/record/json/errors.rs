//! JSON errors that give the place and the cure.

use crate::text::{Invalid, printable, unknown};
use serde::de::{DeserializeOwned, DeserializeSeed};
use serde_json::error::Category;
use std::marker::PhantomData;

/// What went wrong, without serde's own account of where.
pub fn cause(error: &serde_json::Error) -> String {
    let whole = error.to_string();
    let text = match whole.rsplit_once(" at line ") {
        Some((cause, _)) if error.line() > 0 => cause,
        _ => &whole,
    };
    match error.classify() {
        Category::Eof => "the JSON is cut off here; download or copy the whole file again".into(),
        Category::Syntax => format!("this is not valid JSON ({text}); mend it here or just before"),
        // What PowerShell writes in the place of a list or an object that lies too deep.
        _ if ["System.Object[]", "System.Collections.", "\"@{"]
            .iter()
            .any(|mark| text.contains(mark)) =>
        {
            "PowerShell has flattened this value; save the file again with ConvertTo-Json -Depth 10"
                .into()
        }
        _ => match text
            .strip_prefix("unknown field `")
            .and_then(|rest| rest.rsplit_once("`, expected "))
        {
            Some((key, known)) => {
                unknown("key", key, &known.split('`').skip(1).step_by(2).collect::<Vec<_>>())
                    .message
            }
            None => printable(&text.chars().take(600).collect::<String>())
                .replace("duplicate field", "duplicate key"),
        },
    }
}

/// Parses text that is known to fail once more, slowly, to find the field. `first_line` is where
/// the text starts.
pub fn locate<'de>(
    text: &'de str,
    first_line: usize,
    seed: impl DeserializeSeed<'de>,
    error: serde_json::Error,
) -> Invalid {
    let mut track = serde_path_to_error::Track::new();
    let _ = seed.deserialize(serde_path_to_error::Deserializer::new(
        &mut serde_json::Deserializer::from_str(text),
        &mut track,
    ));
    let path = track.path().to_string();
    let path = path.trim_end_matches(['?', '.']);
    let field = if path.is_empty() {
        String::new()
    } else {
        format!(", {}", printable(&path.chars().take(200).collect::<String>()))
    };
    Invalid::new(format!(
        "line {}, column {}{field}: {}",
        first_line + error.line().max(1) - 1,
        error.column(),
        cause(&error)
    ))
}

pub fn parse_json<T: DeserializeOwned>(text: &str) -> Result<T, Invalid> {
    serde_json::from_str(text).map_err(|error| locate(text, 1, PhantomData::<T>, error))
}

/// A JSON list whose items are handled as they pass, and not kept.
pub struct Each<T, F>(pub F, pub PhantomData<T>);

pub fn each<T, F: FnMut(T) -> Result<(), Invalid>>(handle: F) -> Each<T, F> {
    Each(handle, PhantomData)
}

impl<'de, T: serde::Deserialize<'de>, F: FnMut(T) -> Result<(), Invalid>> DeserializeSeed<'de>
    for Each<T, F>
{
    type Value = ();

    fn deserialize<D: serde::Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de, T: serde::Deserialize<'de>, F: FnMut(T) -> Result<(), Invalid>> serde::de::Visitor<'de>
    for Each<T, F>
{
    type Value = ();

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: serde::de::SeqAccess<'de>>(mut self, mut list: A) -> Result<(), A::Error> {
        let mut at = 0;
        while let Some(item) = list.next_element()? {
            self.0(item)
                .map_err(|cause| serde::de::Error::custom(format!("item {at}: {cause}")))?;
            at += 1;
        }
        Ok(())
    }
}
