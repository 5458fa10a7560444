//! The names that casinos give a hand's values, and which values belong to one hand.

use crate::core::Commitment;
use crate::fix::UserOption;
use crate::form::{FormValues, matches_hash, nonce};
use crate::game::Game;
use crate::profile::Profile;
use crate::record::{says_unrevealed, words_of};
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
const PAIR_WORDS: [(&str, WhichPair); 8] = [
    ("previous", WhichPair::Previous),
    ("last", WhichPair::Previous),
    ("old", WhichPair::Previous),
    ("revealed", WhichPair::NotSaid),
    ("active", WhichPair::Active),
    ("current", WhichPair::Active),
    ("next", WhichPair::Next),
    ("new", WhichPair::Next),
];

/// Which seed pair a label speaks of. A dialog may show three.
#[derive(Debug, Clone, Copy, PartialEq)]
enum WhichPair {
    Previous,
    NotSaid,
    Active,
    Next,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Label {
    option: UserOption,
    pair: WhichPair,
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
    words_of(&spaced.to_lowercase().replace("seed", " seed "))
}

pub fn is_label_word(word: &str) -> bool {
    let is_known = |word: &String| {
        VALUE_WORDS.contains(&&**word) || PAIR_WORDS.iter().any(|(known, _)| known == word)
    };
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
        let pair = PAIR_WORDS
            .iter()
            .find(|(word, _)| says(&[word]))
            .map_or(WhichPair::NotSaid, |&(_, pair)| pair);
        Some(Self { option, pair, is_vague: is_hash && !says(&["server", "seed", "commitment"]) })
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
            .any(|(label, _)| self.only(label.option, &[label.pair]).is_none() && !label.is_vague)
    }

    /// The value for the first of these seed pairs that has one. `None` if the text gives that pair two different values.
    fn only(&self, option: UserOption, pairs: &[WhichPair]) -> Option<&str> {
        let of_pair = |pair| {
            let wanted = Label { option, pair, is_vague: false };
            self.values
                .iter()
                .filter(move |(label, _)| *label == wanted)
                .map(|(_, value)| value.as_str())
        };
        let (pair, first) = pairs.iter().find_map(|&pair| Some((pair, of_pair(pair).next()?)))?;
        of_pair(pair).all(|value| value == first).then_some(first)
    }

    /// The values that surely belong to one hand. One from another seed pair would make an honest
    /// hand fail, so any that is in doubt is left for the player to give.
    fn of_one_hand(&self) -> [(UserOption, Option<&str>); 4] {
        use UserOption::{ClientSeed, Nonce};
        use WhichPair::*;
        let server = self.only(UserOption::ServerSeed, &[Previous, NotSaid]);
        let hashes = self.values.iter().filter(|(label, _)| label.option == UserOption::Commitment);
        let matching = hashes
            .map(|(_, hash)| hash.as_str())
            .find(|hash| server.is_some_and(|seed| matches_hash(seed, hash)));
        let mentions = |pair| self.values.iter().any(|(label, _)| label.pair == pair);
        let has_two_pairs = server.is_some() && (mentions(Previous) || mentions(Active));
        let pairs: &[WhichPair] = if has_two_pairs { &[Previous] } else { &[NotSaid, Active] };
        // The active pair's nonce counts its bets, and is not the nonce of a hand.
        let nonce_pairs: &[WhichPair] =
            if has_two_pairs || mentions(Active) { &[Previous] } else { &[NotSaid] };
        [
            (UserOption::ServerSeed, server),
            (UserOption::Commitment, matching.or(self.only(UserOption::Commitment, pairs))),
            (ClientSeed, self.only(ClientSeed, pairs)),
            (Nonce, self.only(Nonce, nonce_pairs)),
        ]
    }

    /// `None` if there is no seed and no hash.
    pub fn into_form(self) -> Result<Option<FormValues>, Invalid> {
        let values = self.of_one_hand();
        if values[..3].iter().all(|(_, value)| value.is_none()) {
            return Ok(None);
        }
        let mut game = self.game;
        if let Some(name) = self.only(UserOption::Game, &[WhichPair::NotSaid]) {
            game = Game::ALL.iter().copied().find(|game| name.to_lowercase().contains(game.word()));
            if game.is_none() {
                invalid!(
                    "this is a bet on {}, and only blackjack and baccarat can be checked here; use the casino's own verifier for it",
                    quoted(name)
                );
            }
        }
        let named =
            self.only(UserOption::Casino, &[WhichPair::NotSaid]).and_then(Profile::of_casino);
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
