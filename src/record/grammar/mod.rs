//! The one grammar for cards, actions, results, amounts and yes or no. Flags, prompts, sheets, JSON
//! and the page all read through it. A text that could mean two things is an error that says so.

pub mod actions;
pub mod amounts;
pub mod cards;
pub mod words;

/// The runs of letters and digits in a text.
pub fn runs_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// Those runs in lower case.
pub fn words_of(text: &str) -> Vec<String> {
    runs_in(text).map(str::to_lowercase).collect()
}

/// Finds a word in a table that gives each meaning with its words, separated by spaces.
pub fn look_up<T: Clone>(word: &str, table: &[(T, &str)]) -> Option<T> {
    let entry = table.iter().find(|(_, words)| is_among(word, words));
    entry.map(|(meaning, _)| meaning.clone())
}

/// `words` are separated by spaces.
pub fn is_among(word: &str, words: &str) -> bool {
    words.split_ascii_whitespace().any(|known| known == word)
}
