//! Everything that decides how one game is dealt, played and paid.

use super::{Burn, Cut, CutBoundary, Key, Scope};
use crate::core::{Arrange, Counter, Decks, Nonce, Part, Scheme};
use crate::game::{Deal, Game, Paytable, Rules, SplitFirst};
use crate::text::Invalid;
use std::collections::BTreeMap;

keywords! {
    /// Where a setting came from. An earlier origin overrides a later one.
    pub enum Origin {
        /// By a flag.
        Given = "given",
        /// By the profile, whose source says so.
        Stated = "stated",
        /// By the record.
        Declared = "declared",
        /// By nobody.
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
    pub first_nonce: Nonce,
    /// Whether other games use up nonces too.
    pub shared_nonces: bool,
    /// The most nonces that a seed pair may use, or 0 for no limit.
    pub shoe_limit: u64,
    pub burn: Burn,
    pub cut: Cut,
    pub cut_boundary: CutBoundary,
    pub rules: Rules,
    /// Which hand of a split a record lists first.
    pub split_listed_first: SplitFirst,
    pub pays: Paytable,
    origins: BTreeMap<Key, Origin>,
}

impl Settings {
    /// What a profile has before its file says anything.
    pub fn standard(game: Game) -> Self {
        let decks = Decks::Finite(match game {
            Game::Blackjack => 6,
            Game::Baccarat => 8,
        });
        Self {
            game,
            scheme: Scheme { decks, ..Scheme::default() },
            seed_bytes: 0,
            client_seeds: ClientSeeds::Any,
            first_nonce: 0,
            shared_nonces: false,
            shoe_limit: 0,
            burn: Burn::Cards(0),
            cut: Cut::None,
            cut_boundary: CutBoundary::Either,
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

    /// A key of another game is left out, so that one set of flags can serve records of all.
    pub fn set(&mut self, key: Key, value: &str, origin: Origin) -> Result<(), Invalid> {
        if self.applies(key) {
            key.write(self, value.trim())?;
            self.origins.insert(key, origin);
        }
        Ok(())
    }

    pub fn applies(&self, key: Key) -> bool {
        key.game().is_none_or(|game| game == self.game)
    }

    /// What a profile leaves unsaid about its table is assumed. Its protocol is what it says.
    pub fn origin(&self, key: Key) -> Origin {
        let unsaid = if key.scope() == Scope::Protocol { Origin::Stated } else { Origin::Assumed };
        self.origins.get(&key).copied().unwrap_or(unsaid)
    }

    /// Whether a record may declare this value: the setting has it already, or is open.
    pub fn admits(&self, key: Key, value: &str) -> bool {
        let is_open = key == Key::CutBoundary && self.cut_boundary == CutBoundary::Either;
        is_open
            || self.origin(key) == Origin::Assumed
            || self.get(key).is_none_or(|in_force| in_force == value)
    }

    pub(super) fn assume(&mut self, key: Key) {
        self.origins.insert(key, Origin::Assumed);
    }

    pub fn all(&self) -> impl Iterator<Item = Setting> {
        let fixed = Key::FIXED.iter().copied().filter(|&key| self.applies(key));
        let prices = self.pays.prices.keys().map(|&(bet, category)| Key::Price(bet, category));
        fixed.chain(prices).filter_map(|key| {
            Some(Setting { key, value: self.get(key)?, origin: self.origin(key) })
        })
    }

    /// Refuses settings that cannot deal together, and names the key that is likeliest at fault.
    pub fn check(&self) -> Result<(), (Key, Invalid)> {
        let Scheme { arrange, decks, counter, skip, ref message, .. } = self.scheme;
        let refuse = |key, cause: &str| Err((key, Invalid(cause.into())));
        let is_endless = arrange == Arrange::Independent;
        if is_endless && decks != Decks::Infinite {
            return refuse(Key::Decks, "independent draws have no deck count; leave decks out");
        }
        if !is_endless && decks == Decks::Infinite {
            return refuse(Key::Decks, "a shuffled shoe has 1 to 8 decks");
        }
        if is_endless && self.cut != Cut::None {
            return refuse(Key::Cut, "an endless deck has no cut card");
        }
        if !message.parts.contains(&Part::Counter) && arrange != Arrange::RotationSort {
            return refuse(Key::Message, "the message needs a {counter}");
        }
        if skip > 0 && counter != Counter::Stream {
            return refuse(Key::Skip, "only a stream can skip words");
        }
        if self.cut_place().is_some_and(|cut| self.burn.longest() >= cut) {
            return refuse(Key::Cut, "the cut card must lie behind the burn");
        }
        match self.game {
            Game::Baccarat if self.rules.deal == Deal::NoHole => {
                refuse(Key::Deal, "baccarat is dealt alternate or pairs")
            }
            Game::Baccarat if self.cut != Cut::None && decks == Decks::Finite(1) => refuse(
                Key::Decks,
                "baccarat with a cut card needs two decks or more, or a round could run past the last card",
            ),
            Game::Baccarat | Game::Blackjack => Ok(()),
        }
    }

    /// How many cards lie before the cut card, burn included.
    pub fn cut_place(&self) -> Option<usize> {
        if let Cut::Percent(share) = self.cut {
            Some(self.scheme.size() * usize::from(share) / 100)
        } else {
            None
        }
    }

    /// The number of cards out at which the shoe ends, for a table that has both readings open or
    /// the later one.
    pub fn shoe_end(&self) -> Option<usize> {
        self.cut_place().map(|cut| cut + usize::from(self.cut_boundary != CutBoundary::At))
    }
}
