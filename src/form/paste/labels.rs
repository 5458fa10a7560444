//! The names that casinos give a hand's values, and which values belong to one hand.

use crate::core::{Commitment, ServerSeed};
use crate::fix::UserOption;
use crate::form::{FormValues, nonce};
use crate::game::Game;
use crate::profile::Profile;
use crate::record::says_unrevealed;
use crate::text::{Invalid, quoted};
use std::sync::Arc;

const VALUE_WORDS: [&str; 15] = [
    "server",
    "client",
    "player",
    "seed",
    "hash",
    "hashed",
    "unhashed",
    "sha",
    "sha256",
    "256",
    "commitment",
    "nonce",
    "game",
    "casino",
    "your",
];
const AGES: [(&str, Age); 8] = [
    ("previous", Age::Past),
    ("last", Age::Past),
    ("old", Age::Past),
    ("revealed", Age::Unsaid),
    ("active", Age::Active),
    ("current", Age::Active),
    ("next", Age::Next),
    ("new", Age::Next),
];

/// Which seed pair a label speaks of. A dialog may show three.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Age {
    Past,
    Unsaid,
    Active,
    Next,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Label {
    option: UserOption,
    age: Age,
    /// A bare "Hash" may be the hash of anything.
    is_vague: bool,
}

/// `serverSeedHash` and `Server seed (hashed)` alike as lower-case words.
fn words_in(name: &str) -> Vec<String> {
    let (mut spaced, mut previous) = (String::new(), ' ');
    for letter in name.chars() {
        spaced.extend((letter.is_uppercase() && previous.is_lowercase()).then_some(' '));
        spaced.push(letter);
        previous = letter;
    }
    let spaced = spaced.to_lowercase().replace("seed", " seed ");
    spaced
        .split(|it: char| !it.is_alphanumeric())
        .filter(|it| !it.is_empty())
        .map(String::from)
        .collect()
}

pub fn is_label_word(word: &str) -> bool {
    let is_known =
        |word: &String| VALUE_WORDS.contains(&&**word) || AGES.iter().any(|(age, _)| age == word);
    let words = words_in(word);
    !words.is_empty() && words.iter().all(is_known)
}

impl Label {
    pub fn read(name: &str) -> Option<Self> {
        if name.len() > 60 || !is_label_word(name) {
            return None;
        }
        let words = words_in(name);
        let says = |wanted: &[&str]| words.iter().any(|word| wanted.contains(&word.as_str()));
        let is_hash = says(&["hash", "hashed", "sha", "sha256", "commitment"]);
        let is_players = says(&["client", "player"]);
        let option = match (is_hash, says(&["seed"])) {
            _ if says(&["nonce"]) => UserOption::Nonce,
            (true, _) if !is_players => UserOption::Commitment,
            (false, true) if is_players => UserOption::ClientSeed,
            (false, true) if says(&["server", "revealed", "unhashed"]) => UserOption::ServerSeed,
            _ if words == ["game"] => UserOption::Game,
            _ if words == ["casino"] => UserOption::Casino,
            _ => return None,
        };
        let age = AGES.iter().find(|(word, _)| says(&[word])).map_or(Age::Unsaid, |&(_, age)| age);
        Some(Self { option, age, is_vague: is_hash && !says(&["server", "seed", "commitment"]) })
    }

    /// A placeholder, or a value that the casino shows cut short, is as good as none.
    fn takes(self, value: &str) -> bool {
        let is_whole = !value.is_empty() && !value.contains('…') && !value.contains("...");
        is_whole
            && match self.option {
                UserOption::Nonce => nonce(value).is_ok(),
                UserOption::Commitment => value.parse::<Commitment>().is_ok(),
                UserOption::ServerSeed => !value.contains(' ') && !says_unrevealed(value),
                _ => true,
            }
    }
}

#[derive(Default)]
pub struct LabelledValues {
    values: Vec<(Label, String)>,
    pub casino: Option<Arc<Profile>>,
    /// The only game that the text mentions.
    game: Option<Game>,
}

impl LabelledValues {
    /// Returns whether `name` is a label.
    pub fn add(&mut self, name: &str, value: &str) -> bool {
        let Some(label) = Label::read(name) else { return false };
        // Only a client seed may have spaces of its own.
        let value = if label.option == UserOption::ClientSeed { value } else { value.trim() };
        self.values.extend(label.takes(value).then(|| (label, value.into())));
        true
    }

    pub fn note_game_in(&mut self, text: &str) {
        let text = text.to_lowercase();
        let mut games = Game::ALL.iter().filter(|game| text.contains(game.word()));
        self.game = games.next().copied().filter(|_| games.next().is_none()).or(self.game);
    }

    pub fn has_several_hands(&self) -> bool {
        self.values
            .iter()
            .any(|(label, _)| self.only(label.option, &[label.age]).is_none() && !label.is_vague)
    }

    /// The value of the first of these ages that has any, unless it has different ones.
    fn only(&self, option: UserOption, ages: &[Age]) -> Option<&str> {
        let of_age = |age| {
            let wanted = Label { option, age, is_vague: false };
            self.values
                .iter()
                .filter(move |(label, _)| *label == wanted)
                .map(|(_, value)| value.as_str())
        };
        let (age, first) = ages.iter().find_map(|&age| Some((age, of_age(age).next()?)))?;
        of_age(age).all(|value| value == first).then_some(first)
    }

    /// The values that surely belong to one hand. One from another seed pair would make an honest
    /// hand fail, so any that is in doubt is left for the player to give.
    fn of_one_hand(&self) -> [(UserOption, Option<&str>); 4] {
        use Age::*;
        use UserOption::{ClientSeed, Nonce};
        let server = self.only(UserOption::ServerSeed, &[Past, Unsaid]);
        let is_opened = |hash: &&str| {
            let pair = server.and_then(|it| it.parse::<ServerSeed>().ok()).zip(hash.parse().ok());
            pair.is_some_and(|(seed, hash)| seed.opens(&hash).is_some())
        };
        let hashes = self.values.iter().filter(|(label, _)| label.option == UserOption::Commitment);
        let opened = hashes.map(|(_, hash)| hash.as_str()).find(is_opened);
        let has_age = |age| self.values.iter().any(|(label, _)| label.age == age);
        let has_two_pairs = server.is_some() && (has_age(Past) || has_age(Active));
        let ages: &[Age] = if has_two_pairs { &[Past] } else { &[Unsaid, Active] };
        // The active pair's nonce counts its bets, and is not the nonce of a hand.
        let nonce_ages: &[Age] = if has_two_pairs || has_age(Active) { &[Past] } else { &[Unsaid] };
        [
            (UserOption::ServerSeed, server),
            (UserOption::Commitment, opened.or(self.only(UserOption::Commitment, ages))),
            (ClientSeed, self.only(ClientSeed, ages)),
            (Nonce, self.only(Nonce, nonce_ages)),
        ]
    }

    /// `None` if there is no seed and no hash.
    pub fn into_form(self) -> Result<Option<FormValues>, Invalid> {
        let values = self.of_one_hand();
        if values[..3].iter().all(|(_, value)| value.is_none()) {
            return Ok(None);
        }
        let mut game = self.game;
        if let Some(name) = self.only(UserOption::Game, &[Age::Unsaid]) {
            game = Game::ALL.iter().copied().find(|game| name.to_lowercase().contains(game.word()));
            if game.is_none() {
                invalid!(
                    "this is a bet on {}, and only blackjack and baccarat can be checked here; use the casino's own verifier for it",
                    quoted(name)
                );
            }
        }
        let named = self.only(UserOption::Casino, &[Age::Unsaid]).and_then(Profile::of_casino);
        let casino = self.casino.clone().or(named);
        if let Some(casino) = &casino {
            casino.settings(game)?;
        }
        let table = [
            (UserOption::Profile, casino.as_ref().map(|casino| casino.name.as_str())),
            (UserOption::Game, game.map(Game::word)),
        ];
        let given =
            values.into_iter().chain(table).filter_map(|(option, value)| Some((option, value?)));
        Ok(Some(FormValues::for_hand().all_entered(given)))
    }
}
