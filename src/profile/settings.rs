//! Everything that decides how one game is dealt, played and paid.

use super::{Burn, Cut, CutBoundary, Key, Scope};
use crate::core::{Card, Decks, End, Nonce, Scheme};
use crate::game::{Game, Paytable, Rules, SplitFirst};
use crate::text::Invalid;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::LazyLock;

keywords! {
    /// Where a setting came from. An earlier origin overrides a later one.
    pub enum Origin {
        /// The user gave it with a flag.
        Given = "given",
        /// The profile states it, from a published source.
        Stated = "stated",
        /// The record declares it.
        Declared = "declared",
        /// Nobody has said, so a default is assumed.
        Assumed = "assumed",
    }
}

keywords! {
    pub enum ClientSeeds {
        Any = "any",
        /// 1 to 64 printable characters, with no spaces.
        Printable = "printable",
    }
}

/// One setting, spelt as a flag would give it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Setting {
    pub key: Key,
    pub value: String,
    pub origin: Origin,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Settings {
    pub game: Game,
    pub scheme: Scheme,
    /// The length of a decoded server seed, or 0 for any.
    pub seed_bytes: u16,
    pub client_seeds: ClientSeeds,
    /// Whether each server seed is the commitment of the next.
    pub hash_chain: bool,
    pub first_nonce: Nonce,
    /// Whether other games use up nonces too.
    pub shared_nonces: bool,
    /// The most nonces that a seed pair may use, or 0 for no limit.
    pub shoe_limit: u64,
    pub burn: Burn,
    pub cut: Cut,
    pub cut_boundary: CutBoundary,
    /// Whether several players are dealt from one shoe. Use [`is_shared`](Self::is_shared).
    pub(super) shared_table: bool,
    pub rules: Rules,
    /// Which hand of a split a record lists first.
    pub split_listed_first: SplitFirst,
    pub pays: Paytable,
    origins: BTreeMap<Key, Origin>,
}

impl Settings {
    /// The defaults, before a profile's file is applied.
    pub fn standard(game: Game) -> &'static Self {
        static OF_GAME: LazyLock<Vec<Settings>> =
            LazyLock::new(|| Game::ALL.iter().copied().map(Settings::usual).collect());
        &OF_GAME[game as usize]
    }

    fn usual(game: Game) -> Self {
        let decks = Decks::Finite(match game {
            Game::Blackjack => 6,
            Game::Baccarat => 8,
        });
        Self {
            game,
            scheme: Scheme { decks, ..Scheme::default() },
            seed_bytes: 0,
            client_seeds: ClientSeeds::Any,
            hash_chain: false,
            first_nonce: 0,
            shared_nonces: false,
            shoe_limit: 0,
            burn: Burn::Cards(0),
            cut: Cut::None,
            cut_boundary: CutBoundary::Either,
            shared_table: false,
            rules: Rules::STANDARD,
            split_listed_first: SplitFirst::First,
            pays: Paytable::standard(game),
            origins: BTreeMap::new(),
        }
    }

    /// `None` for a bet that the table does not offer.
    pub fn get(&self, key: Key) -> Option<String> {
        key.read(self)
    }

    /// Ignores a key of another game, so that one set of flags works for records of every game.
    pub fn set(&mut self, key: Key, value: &str, origin: Origin) -> Result<(), Invalid> {
        if self.applies(key) {
            key.write(self, if key.is_template() { value } else { value.trim() })?;
            self.origins.insert(key, origin);
        }
        Ok(())
    }

    pub fn applies(&self, key: Key) -> bool {
        key.game().is_none_or(|game| game == self.game)
    }

    /// A table rule that the profile omits is assumed. An omitted protocol setting counts as
    /// stated.
    pub fn origin(&self, key: Key) -> Origin {
        let if_omitted =
            if key.scope() == Scope::Protocol { Origin::Stated } else { Origin::Assumed };
        self.origins.get(&key).copied().unwrap_or(if_omitted)
    }

    /// Whether a record may declare this value: the setting has it already, or is undecided.
    pub fn admits(&self, key: Key, value: &str) -> bool {
        let is_open = key == Key::CutBoundary && self.cut_boundary == CutBoundary::Either;
        is_open
            || self.origin(key) == Origin::Assumed
            || self.get(key).is_none_or(|in_force| in_force == value)
    }

    pub(super) fn assume(&mut self, key: Key) {
        self.origins.insert(key, Origin::Assumed);
    }

    /// Whether the profile lists the key under `assumed`, rather than just omitting it.
    pub fn is_marked_assumed(&self, key: Key) -> bool {
        self.origins.get(&key) == Some(&Origin::Assumed)
    }

    /// A rare setting that still has its default is not listed.
    fn is_left_out(&self, key: Key) -> bool {
        key.is_rare()
            && self.origins.get(&key).is_none_or(|&origin| origin == Origin::Stated)
            && self.get(key) == Self::standard(self.game).get(key)
    }

    pub(super) fn keys(&self) -> impl Iterator<Item = Key> {
        let fixed = Key::FIXED.iter().copied().filter(|&key| self.applies(key));
        let prices = self.pays.prices.keys().map(|&(bet, category)| Key::Price(bet, category));
        fixed.chain(prices)
    }

    pub fn all(&self) -> impl Iterator<Item = Setting> {
        self.keys().filter(|&key| !self.is_left_out(key)).filter_map(|key| self.setting(key))
    }

    pub fn setting(&self, key: Key) -> Option<Setting> {
        Some(Setting { key, value: self.get(key)?, origin: self.origin(key) })
    }

    /// Whether a flag or the profile says that the table is shared. A record's word is not enough,
    /// since a casino could explain any missing card by another player.
    pub fn is_shared(&self) -> bool {
        self.shared_table && self.origin(Key::SharedTable) <= Origin::Stated
    }

    /// How many cards must be shuffled for a round of `cards` cards. With a cut card, or a dealer
    /// who draws from the end, the whole shoe must be.
    pub fn depth_for(&self, cards: usize) -> usize {
        let reaches_far = self.cut != Cut::None || self.rules.dealer_from == End::End;
        if reaches_far { self.scheme.size() } else { self.burn.longest() + cards }
    }

    /// Where a round that gives no position may start. With no cut card, that is after the burn.
    pub fn starts(&self, shoe: &[Card]) -> Range<usize> {
        let first = self.burn.end(shoe);
        self.shoe_end().map_or(first..first + 1, |end| 0..end)
    }

    /// How many cards lie before the cut card, burn included.
    pub fn cut_place(&self) -> Option<usize> {
        let Cut::Percent(share) = self.cut else { return None };
        Some(self.scheme.size() * usize::from(share) / 100)
    }

    /// How many cards are out when the shoe ends. `CutBoundary::Either` gives the later end.
    pub fn shoe_end(&self) -> Option<usize> {
        self.cut_place().map(|cut| cut + usize::from(self.cut_boundary != CutBoundary::At))
    }
}
