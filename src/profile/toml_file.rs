//! What profiles and plans share in reading TOML. Numbers are read as the text that was written,
//! so that no amount passes through a float.

use crate::text::{Invalid, printable, quoted};
use std::fmt::Display;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// A value with its full key, such as `blackjack.pays.insurance`, and the span of that key.
pub type DottedValue<'a> = (String, Spanned<DeValue<'a>>);

fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

pub fn fault_at(text: &str, offset: usize, key: &str, cause: impl Display) -> Invalid {
    Invalid::new(format!("line {}, {}: {cause}", line_at(text, offset), printable(key)))
}

/// Every value, in the order written. The tables of a list are numbered from 0. A table whose key
/// `is_one_value` accepts is kept whole.
pub fn dotted_values<'a>(
    text: &'a str,
    is_one_value: fn(&str) -> bool,
) -> Result<Vec<DottedValue<'a>>, Invalid> {
    let root = DeTable::parse(text).map_err(|error| {
        let line = line_at(text, error.span().unwrap_or_default().start);
        let source = text.lines().nth(line - 1).unwrap_or_default();
        Invalid::new(format!("line {line}: {}, in {}", printable(error.message()), quoted(source)))
    })?;
    let mut waiting = vec![(String::new(), Spanned::new(0..0, DeValue::Table(root.into_inner())))];
    let mut values = Vec::new();
    while let Some((key, value)) = waiting.pop() {
        let inside =
            |name: &dyn Display| format!("{key}{}{name}", if key.is_empty() { "" } else { "." });
        match value.get_ref() {
            _ if is_one_value(&key) => values.push((key, value)),
            DeValue::Table(table) if !table.is_empty() => {
                for (name, value) in table {
                    waiting
                        .push((inside(name), Spanned::new(name.span(), value.get_ref().clone())));
                }
            }
            DeValue::Array(items) if items.iter().any(|item| item.get_ref().is_table()) => {
                waiting.extend(items.iter().enumerate().map(|(at, it)| (inside(&at), it.clone())));
            }
            _ => values.push((key, value)),
        }
    }
    values.retain(|(key, _)| !key.is_empty());
    values.sort_by_key(|(_, value)| value.span().start);
    Ok(values)
}

/// The items of a list, or the one value, as written. An empty table has none.
pub fn texts(value: &DeValue) -> Vec<String> {
    let text = |value: &DeValue| match value {
        DeValue::String(text) => text.to_string(),
        DeValue::Integer(number) => number.to_string(),
        DeValue::Float(number) => number.to_string(),
        DeValue::Boolean(truth) => truth.to_string(),
        DeValue::Datetime(time) => time.to_string(),
        DeValue::Array(_) | DeValue::Table(_) => format!("a nested {}", value.type_str()),
    };
    match value {
        DeValue::Array(items) => items.iter().map(|item| text(item.get_ref())).collect(),
        DeValue::Table(table) if table.is_empty() => Vec::new(),
        value => vec![text(value)],
    }
}
