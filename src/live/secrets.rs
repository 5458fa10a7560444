//! Keeps session tokens out of every output.

use serde_json::Value;

const MASK: &str = "[hidden]";
/// A shorter token could be part of an honest card, seed or amount.
const SHORTEST_IN_RESULTS: usize = 12;
/// A shorter token is no secret, and masking it would garble ordinary text.
const SHORTEST_IN_TEXT: usize = 3;
const CREDENTIALS: [&str; 9] =
    ["apikey", "auth", "bearer", "cookie", "jwt", "password", "secret", "session", "token"];

#[derive(Default)]
pub struct Secrets(Vec<String>);

impl Secrets {
    /// A session may be any JSON value.
    pub fn add(&mut self, session: &Value) {
        match session {
            Value::String(token) => self.0.push(token.clone()),
            Value::Array(parts) => parts.iter().for_each(|part| self.add(part)),
            Value::Object(parts) => parts.values().for_each(|part| self.add(part)),
            other => self.0.push(other.to_string()),
        }
        // Longest first, since one token may contain another.
        self.0.sort_by_key(|token| std::cmp::Reverse(token.len()));
    }

    fn mask(&self, text: &str, shortest: usize) -> String {
        let tokens = self.0.iter().filter(|token| token.len() >= shortest);
        tokens.fold(text.into(), |text, token| text.replace(token, MASK))
    }

    pub fn hide_in_text(&self, text: &str) -> String {
        self.mask(text, SHORTEST_IN_TEXT)
    }

    pub fn hide_in_result(&self, result: &mut Value) {
        self.hide(result, SHORTEST_IN_RESULTS);
    }

    fn hide(&self, value: &mut Value, shortest: usize) {
        match value {
            Value::String(text) => *text = self.mask(text, shortest),
            Value::Array(items) => items.iter_mut().for_each(|item| self.hide(item, shortest)),
            Value::Object(fields) => {
                for (name, mut field) in std::mem::take(fields) {
                    let is_free_text = matches!(name.as_str(), "raw" | "note" | "extra");
                    self.hide(&mut field, if is_free_text { SHORTEST_IN_TEXT } else { shortest });
                    fields.insert(self.mask(&name, shortest), field);
                }
            }
            _ => {}
        }
    }
}

/// Masks fields whose names suggest a credential. An adapter's session may be only an alias for the
/// table's real token, which can then be recognised only by its field's name.
pub fn hide_credentials(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(hide_credentials),
        Value::Object(fields) => {
            for (name, field) in fields {
                let name = name.to_lowercase().replace(['_', '-'], "");
                if CREDENTIALS.iter().any(|word| name.contains(word)) {
                    *field = MASK.into();
                }
                hide_credentials(field);
            }
        }
        _ => {}
    }
}
