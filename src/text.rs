//! Text helpers: keywords, suggestions for misspellings, number formats, and safe quoting.

use crate::fix::Fix;
use std::borrow::Cow;
use std::fmt::{self, Display, Write};

/// A value that cannot be used. The message says why and what to do. Callers add the place.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Invalid {
    pub message: String,
    pub fixes: Vec<Fix>,
}

impl Invalid {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), fixes: Vec::new() }
    }

    pub fn fix(mut self, fix: impl Into<Fix>) -> Self {
        self.fixes.push(fix.into());
        self
    }

    pub fn at(self, place: impl Display) -> Self {
        Self { message: format!("{place}: {self}"), ..self }
    }
}

impl Display for Invalid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Invalid {}

/// Returns early with an [`Invalid`].
macro_rules! invalid {
    (fix: $fix:expr, $($message:tt)*) => { return Err($crate::text::Invalid::new(format!($($message)*)).fix($fix).into()) };
    ($($message:tt)*) => { return Err($crate::text::Invalid::new(format!($($message)*))) };
}

/// An enum that users spell with fixed words. Case, and `-` against `_`, do not matter on input.
macro_rules! keywords {
    ($(#[$meta:meta])* pub enum $name:ident { $($(#[$about:meta])* $variant:ident = $word:literal),+ $(,)? }) => {
        $(#[$meta])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $name { $($(#[$about])* $variant),+ }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),+];
            pub const WORDS: &[&str] = &[$($word),+];

            pub const fn word(self) -> &'static str {
                Self::WORDS[self as usize]
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.word())
            }
        }

        impl std::str::FromStr for $name {
            type Err = $crate::text::Invalid;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                $crate::text::position_of(text, Self::WORDS).map(|at| Self::ALL[at])
            }
        }
    };
}

/// Which of `words` the user meant.
pub fn position_of(text: &str, words: &[&str]) -> Result<usize, Invalid> {
    if let Some(at) = words.iter().position(|&word| word == text) {
        return Ok(at);
    }
    let fold =
        |byte: u8| if matches!(byte, b'-' | b' ') { b'_' } else { byte.to_ascii_lowercase() };
    let same = |word: &&str| word.bytes().map(fold).eq(text.trim().bytes().map(fold));
    words.iter().position(same).ok_or_else(|| not_one_of(text, words))
}

pub fn not_one_of(text: &str, words: &[&str]) -> Invalid {
    Invalid::new(format!("{} is not one of: {}", quoted(text), words.join(", ")))
}

/// The known name that `text` is probably a misspelling of.
pub fn nearest<'a>(text: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let text: String = text.to_lowercase().chars().take(80).collect();
    let distance = |name: &'a str| (strsim::damerau_levenshtein(&text, &name.to_lowercase()), name);
    let close =
        names.into_iter().map(distance).filter(|&(edits, name)| edits <= 1 + name.len() / 4);
    close.min().map(|(_, name)| name)
}

/// A stricter `nearest`, for many names: with half its letters changed, a text is another word.
pub fn slip_for<'a>(text: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    nearest(text, names)
        .filter(|near| 2 * strsim::damerau_levenshtein(&text.to_lowercase(), near) < text.len())
}

/// Says that `name` is no known `kind`, with the nearest one or else all of them.
pub fn unknown(kind: &str, name: &str, names: &[&str]) -> Invalid {
    Invalid::new(match nearest(name, names.iter().copied()) {
        Some(near) => format!("unknown {kind} {}; did you mean \"{near}\"?", quoted(name)),
        None => format!("unknown {kind} {}; expected one of: {}", quoted(name), names.join(", ")),
    })
}

/// Characters that steer a terminal, reorder a line or cannot be seen.
pub fn is_hidden(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}')
        || matches!(c, '\u{2060}'..='\u{2069}' | '\u{feff}')
}

/// `text` with hidden characters spelt out.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_hidden) {
        return Cow::Borrowed(text);
    }
    text.chars()
        .map(|c| if is_hidden(c) { c.escape_unicode().to_string() } else { c.to_string() })
        .collect()
}

/// A user's text inside a message: quoted, printable and of bounded length.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", printable(&abridged(text, 140)))
}

/// One word of a command that the user may paste into this computer's shell.
pub fn shell_word(text: &str) -> Cow<'_, str> {
    if cfg!(windows) { windows_word(text) } else { posix_word(text) }
}

/// One word of a command for PowerShell. The Command Prompt reads it in the same way, unless it
/// has a character that must be spelt out, and even then runs none of it.
pub fn windows_word(text: &str) -> Cow<'_, str> {
    let plain = |c: char| c.is_ascii_alphanumeric() || "_-+=:./".contains(c);
    // PowerShell splits a word such as `-a.b`, which it takes for one of its own parameters.
    let is_parameter = text.starts_with('-') && !text.starts_with("--") && text != "-";
    if !text.is_empty() && text.chars().all(plain) && !is_parameter {
        return Cow::Borrowed(text);
    }
    // The Command Prompt expands `%NAME%` even inside quotes, and PowerShell ends them at curly ones.
    let has_variable = text.matches('%').count() > 1;
    let is_live = |c: char| "$`\"“”„".contains(c) || is_hidden(c) || (c == '%' && has_variable);
    let spelt = |c: char| if is_live(c) { format!("$([char]{})", u32::from(c)) } else { c.into() };
    Cow::Owned(format!("\"{}\"", joined(text.chars().map(spelt), "")))
}

/// One word of a command for a POSIX shell.
pub fn posix_word(text: &str) -> Cow<'_, str> {
    let plain = |c: char| c.is_ascii_alphanumeric() || "_-+=:,./%@".contains(c);
    if !text.is_empty() && text.chars().all(plain) && !text.starts_with('=') {
        return Cow::Borrowed(text);
    }
    if !text.contains(is_hidden) {
        return Cow::Owned(format!("'{}'", text.replace('\'', r"'\''")));
    }
    // Only the $'…' form can spell a control character without containing it.
    let mut word = String::from("$'");
    for byte in text.bytes() {
        let _ = if plain(byte.into()) {
            word.write_char(byte.into())
        } else {
            write!(word, "\\{byte:03o}")
        };
    }
    Cow::Owned(word + "'")
}

/// A file's name alone. Reports leave out folders, which can contain the user's name.
pub fn without_folders(file: &str) -> &str {
    file.rsplit(['/', '\\']).next().unwrap_or(file)
}

/// The items of a list that has spaces or commas between them.
pub fn items_of(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || c == ',').filter(|item| !item.is_empty())
}

pub fn joined(items: impl IntoIterator<Item = impl Display>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

/// `1234567` as `1,234,567`.
pub fn grouped(number: impl Display) -> String {
    let digits = number.to_string();
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    joined(groups, ",")
}

/// `1 round`, `6,000 rounds`.
pub fn counted(number: impl Display, noun: &str) -> String {
    let number = grouped(number);
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

pub fn percent(share: f64, decimals: usize) -> String {
    format!("{:.decimals$}%", 100.0 * share)
}

/// `perfect_pairs` as `perfect pairs`.
pub fn spaced(word: impl Display) -> String {
    word.to_string().replace('_', " ")
}

/// The first `most` characters, and an ellipsis if there were more.
pub fn abridged(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}

/// A probability as `1 in 7,311,616`.
pub fn odds(chance: f64) -> String {
    match 1.0 / chance {
        against if against < 1.5 => "better than even".into(),
        against if against < 1e12 => format!("1 in {}", grouped(against.round())),
        against => format!("less than 1 in 10^{}", against.log10().floor().min(300.0)),
    }
}
