//! The names of settings. Profile files, `--rule` and a record's `rules` all go through this one list.

use super::{Origin, Settings};
use crate::game::{Bet, Category, Game};
use crate::text::{Invalid, joined, quoted, unknown};
use std::fmt::Display;
use std::str::FromStr;

/// What a setting bears on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// The way from seeds to cards, and the use of nonces and shoes.
    Protocol,
    /// Which cards a round gets.
    Cards,
    /// The rules of blackjack.
    Play,
    Money,
}

pub struct Key {
    pub name: &'static str,
    pub scope: Scope,
    /// The values that real tables use, which are tried when an assumed one does not fit.
    pub usual: &'static [&'static str],
    pub(super) get: fn(&Settings) -> String,
    pub(super) set: fn(&mut Settings, &str) -> Result<(), Invalid>,
}

macro_rules! key {
    ($name:literal, $scope:ident, $($field:ident).+, $usual:expr) => {
        key!($name, $scope, $($field).+, $usual, parse)
    };
    ($name:literal, $scope:ident, $($field:ident).+, $usual:expr, $parse:ident) => {
        Key {
            name: $name,
            scope: Scope::$scope,
            usual: $usual,
            get: |settings| settings.$($field).+.to_string(),
            set: |settings, value| $parse(value).map(|value| settings.$($field).+ = value),
        }
    };
}

const BOOLEAN: &[&str] = &["false", "true"];
const ENCODINGS: &[&str] = crate::core::Encoding::WORDS;
const ROUNDINGS: &[&str] = &[
    "none",
    "down:0.00000001",
    "down:0.000001",
    "down:0.01",
    "down:1",
    "nearest:0.00000001",
    "nearest:0.000001",
    "nearest:0.01",
    "nearest:1",
];

pub static KEYS: &[Key] = {
    use crate::game::{Deal, Double, Insurance, SplitBy, SplitDeal, SplitFirst, Surrender};
    &[
        key!("key", Protocol, scheme.key, ENCODINGS),
        key!("committed", Protocol, scheme.committed, ENCODINGS),
        key!("seed_bytes", Protocol, seed_bytes, &[], whole_number),
        key!("client_seeds", Protocol, client_seeds, &[]),
        key!("hash", Protocol, scheme.hash, &[]),
        key!("message", Protocol, scheme.message, &[]),
        key!("byte_order", Protocol, scheme.byte_order, &[]),
        key!("counter", Protocol, scheme.counter, &[]),
        key!("skip", Protocol, scheme.skip, &[], whole_number),
        key!("reduce", Protocol, scheme.reduce, &["scale", "lemire"]),
        key!("arrange", Protocol, scheme.arrange, &[]),
        key!("deck", Protocol, scheme.deck, &[]),
        key!("first_nonce", Protocol, first_nonce, &["0", "1"], whole_number),
        key!("shared_nonces", Protocol, shared_nonces, BOOLEAN, boolean),
        key!("shoe_limit", Protocol, shoe_limit, &[], whole_number),
        key!("burn", Protocol, burn, &["0", "1", "by_first_card"]),
        key!("cut", Protocol, cut, &[]),
        key!("cut_boundary", Protocol, cut_boundary, &[]),
        key!("decks", Cards, scheme.decks, &["8", "6", "4", "2", "1", "3", "5", "7"]),
        key!("deal", Cards, rules.deal, Deal::WORDS),
        key!("dealer_hits_soft_17", Play, rules.dealer_hits_soft_17, BOOLEAN, boolean),
        key!(
            "dealer_draws_when_all_bust",
            Play,
            rules.dealer_draws_when_all_bust,
            BOOLEAN,
            boolean
        ),
        key!("peek", Play, rules.peek, BOOLEAN, boolean),
        key!("insurance", Play, rules.insurance, Insurance::WORDS),
        key!("surrender", Play, rules.surrender, Surrender::WORDS),
        key!("double", Play, rules.double, Double::WORDS),
        key!("double_after_split", Play, rules.double_after_split, BOOLEAN, boolean),
        key!("max_hands", Play, rules.max_hands, &["4", "3", "2", "1"], hand_count),
        key!("split_by", Play, rules.split_by, SplitBy::WORDS),
        key!("split_deal", Play, rules.split_deal, SplitDeal::WORDS),
        key!("split_plays_first", Play, rules.split_plays_first, SplitFirst::WORDS),
        key!("split_listed_first", Play, split_listed_first, SplitFirst::WORDS),
        key!("split_21_plays", Play, rules.split_21_plays, BOOLEAN, boolean),
        key!("resplit_aces", Play, rules.resplit_aces, BOOLEAN, boolean),
        key!("hit_split_aces", Play, rules.hit_split_aces, BOOLEAN, boolean),
        key!("blackjack_pays", Money, pays.natural, &["3:2", "6:5"]),
        key!("rounding", Money, pays.rounding, ROUNDINGS),
    ]
};

fn parse<T: FromStr<Err = Invalid>>(text: &str) -> Result<T, Invalid> {
    text.parse()
}

fn whole_number<T: FromStr<Err: Display>>(text: &str) -> Result<T, Invalid> {
    text.parse().or_else(|cause| invalid!("{} is no whole number in range ({cause})", quoted(text)))
}

fn boolean(text: &str) -> Result<bool, Invalid> {
    crate::text::position_of(text, BOOLEAN).map(|at| at == 1)
}

fn hand_count(text: &str) -> Result<u8, Invalid> {
    crate::text::position_of(text, &["1", "2", "3", "4"]).map(|at| at as u8 + 1)
}

pub(super) fn find(name: &str) -> Option<&'static Key> {
    KEYS.iter().find(|key| key.name == name)
}

pub(super) fn applies(name: &str, game: Game) -> bool {
    match find(name) {
        Some(key) => {
            game == Game::Blackjack || (key.scope != Scope::Play && name != "blackjack_pays")
        }
        None => price(name).is_ok_and(|(bet, _)| bet.game() == game),
    }
}

/// The key of a price: `pays.tie`, `pays.21+3.flush`.
pub fn price_key(bet: Bet, category: Category) -> String {
    if category == Category::Win { format!("pays.{bet}") } else { format!("pays.{bet}.{category}") }
}

pub(super) fn price(name: &str) -> Result<(Bet, Category), Invalid> {
    let Some(rest) = name.strip_prefix("pays.") else {
        let names: Vec<&str> = KEYS.iter().map(|key| key.name).chain(["pays.BET"]).collect();
        return Err(unknown("key", name, &names));
    };
    let (bet, category) = rest.split_once('.').unwrap_or((rest, Category::Win.word()));
    let bet: Bet = bet.parse().map_err(|_| unknown("bet", bet, Bet::WORDS))?;
    match category.parse() {
        Ok(category) if bet.categories().contains(&category) => Ok((bet, category)),
        _ => invalid!(
            "{bet} is priced as {}",
            joined(bet.categories().iter().map(|&c| price_key(bet, c)), ", ")
        ),
    }
}

/// A key and value in their one spelling, so that equal settings are equal text.
pub fn check_setting(name: &str, value: &str) -> Result<(String, String), Invalid> {
    let (key, game) = match find(name) {
        Some(key) => (key.name.to_string(), Game::Blackjack),
        None => price(name).map(|(bet, category)| (price_key(bet, category), bet.game()))?,
    };
    static STANDARD: std::sync::LazyLock<[Settings; 2]> =
        std::sync::LazyLock::new(|| [Game::Blackjack, Game::Baccarat].map(Settings::standard));
    let mut settings = STANDARD[game as usize].clone();
    settings.set(&key, value, Origin::Given).or_else(|cause| invalid!("{key}: {cause}"))?;
    let value = settings.get(&key).unwrap_or_default();
    Ok((key, value))
}
