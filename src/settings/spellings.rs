//! The ways in which a person may have miscopied a seed or a name.

use crate::core::{Name, PublicInputs};
use crate::text::is_hidden;
use unicode_normalization::UnicodeNormalization;

const MAX_LOOKALIKES: usize = 200;

/// Groups of characters that look alike, Cyrillic and Greek ones included, with commas between.
const GROUPS: &str =
    "0OoОоΟο,1lI|iі,2Z,5S,8BВ,6G,9g,-_–—,aа,cс,eе,pр,xх,yу,AА,CС,EЕ,HН,KК,MМ,'’, \u{a0}";

/// The text without what copying or a phone's keyboard may have added to it.
pub fn cleanings(text: &str) -> Vec<String> {
    let unquoted = text.trim().trim_matches(['"', '\'']);
    let bare = unquoted.trim_start_matches("0x").trim_start_matches("0X");
    let mut texts = vec![
        text.trim().into(),
        text.chars().filter(|&c| !c.is_whitespace() && !is_hidden(c)).collect(),
        bare.into(),
        text.to_lowercase(),
        bare.to_lowercase(),
    ];
    texts.retain(|other| other != text);
    texts
}

/// A name without its case, accents, spaces and punctuation.
pub fn letters_of(name: &str) -> String {
    name.nfkd().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The same text with spaces, case or accents handled differently.
pub fn respellings(text: &str) -> Vec<String> {
    let mut letters = text.chars();
    let first = letters.next().unwrap_or_default();
    let other_case: String = if first.is_uppercase() {
        first.to_lowercase().collect()
    } else {
        first.to_uppercase().collect()
    };
    let mut texts = cleanings(text);
    texts.extend([
        text.to_uppercase(),
        other_case + letters.as_str(),
        format!("{text} "),
        format!(" {text}"),
        text.nfc().collect(),
        text.nfd().collect(),
    ]);
    texts.retain(|other| other != text);
    texts
}

/// The respellings, and the text with a character (or all its copies) swapped for a lookalike.
pub fn lookalikes(text: &str) -> impl Iterator<Item = String> {
    let swaps = text.char_indices().flat_map(move |(at, found)| {
        let group = GROUPS.split(',').find(|group| group.contains(found)).unwrap_or_default();
        group.chars().filter(move |&other| other != found).flat_map(move |other| {
            let is_first_of_many = text.find(found) == Some(at) && text.rfind(found) != Some(at);
            let all = is_first_of_many.then(|| text.replace(found, &other.to_string()));
            let one = format!("{}{other}{}", &text[..at], &text[at + found.len_utf8()..]);
            all.into_iter().chain([one])
        })
    });
    respellings(text).into_iter().chain(swaps).take(MAX_LOOKALIKES)
}

/// Copies of the public inputs, each with one value respelt, and the name of that value.
pub fn respelt_values(public: &PublicInputs) -> impl Iterator<Item = (Name, PublicInputs)> {
    let clients = public.client.iter().flat_map(|client| respellings(client.text()));
    let clients = clients
        .map(|text| (Name::Client, PublicInputs { client: text.parse().ok(), ..public.clone() }));
    let inputs = public.inputs.0.iter().flat_map(move |(name, value)| {
        respellings(value).into_iter().map(move |text| {
            let mut respelt = public.clone();
            respelt.inputs.0.insert(name.clone(), text);
            (Name::Other(name.clone()), respelt)
        })
    });
    clients.chain(inputs)
}
