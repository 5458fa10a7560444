//! Everything that decides how one game is dealt, played and paid.

use super::keys::{self, KEYS, Scope};
use super::{Burn, Cut, CutBoundary};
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
    pub key: String,
    pub value: String,
    pub origin: Origin,
    pub scope: Scope,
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
    origins: BTreeMap<String, Origin>,
}

impl Settings {
    /// What a profile has before its file says anything.
    pub fn standard(game: Game) -> Self {
        let decks = Decks::Finite(if game == Game::Blackjack { 6 } else { 8 });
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

    /// `key` is in the form that [`check_setting`](super::check_setting) returns, as in the methods below.
    pub fn get(&self, key: &str) -> Option<String> {
        match keys::find(key) {
            Some(key) => Some((key.get)(self)),
            None => self.pays.prices.get(&keys::price(key).ok()?).map(ToString::to_string),
        }
    }

    /// A key of the other game is left out, so that one set of flags can serve records of both.
    pub fn set(&mut self, key: &str, value: &str, origin: Origin) -> Result<(), Invalid> {
        if !keys::applies(key, self.game) {
            return Ok(());
        }
        match keys::find(key) {
            Some(known) => (known.set)(self, value.trim())?,
            None => drop(self.pays.prices.insert(keys::price(key)?, value.parse()?)),
        }
        self.origins.insert(key.into(), origin);
        Ok(())
    }

    pub fn applies(&self, key: &str) -> bool {
        keys::applies(key, self.game)
    }

    /// What a profile leaves unsaid about its table is assumed. Its protocol is what it says and no more.
    pub fn origin(&self, key: &str) -> Origin {
        let protocol = keys::find(key).is_some_and(|key| key.scope == Scope::Protocol);
        self.origins.get(key).copied().unwrap_or(if protocol {
            Origin::Stated
        } else {
            Origin::Assumed
        })
    }

    /// Whether a record may declare this value: the setting has it already, or is open.
    pub fn admits(&self, key: &str, value: &str) -> bool {
        let is_open = key == "cut_boundary" && self.cut_boundary == CutBoundary::Either;
        is_open
            || self.origin(key) == Origin::Assumed
            || self.get(key).is_none_or(|in_force| in_force == value)
    }

    pub(super) fn assume(&mut self, key: String) {
        self.origins.insert(key, Origin::Assumed);
    }

    pub fn all(&self) -> impl Iterator<Item = Setting> {
        let fixed = KEYS.iter().filter(|key| self.applies(key.name));
        let fixed = fixed.map(|key| (key.name.to_string(), (key.get)(self), key.scope));
        let prices = self.pays.prices.iter();
        let prices = prices.map(|(&(bet, category), price)| {
            (keys::price_key(bet, category), price.to_string(), Scope::Money)
        });
        fixed.chain(prices).map(|(key, value, scope)| Setting {
            origin: self.origin(&key),
            key,
            value,
            scope,
        })
    }

    /// Refuses settings that cannot deal together. The error names the key that is most likely at fault.
    pub fn check(&self) -> Result<(), (&'static str, Invalid)> {
        let Scheme { arrange, decks, counter, skip, ref message, .. } = self.scheme;
        let (endless, counts) =
            (arrange == Arrange::Independent, message.parts.contains(&Part::Counter));
        let burns_past_cut = self.cut_place().is_some_and(|cut| self.burn.longest() >= cut);
        let (key, cause) = match () {
            () if endless && decks != Decks::Infinite => {
                ("decks", "independent draws have no deck count; leave decks out")
            }
            () if !endless && decks == Decks::Infinite => {
                ("decks", "a shuffled shoe has 1 to 8 decks")
            }
            () if endless && self.cut != Cut::None => ("cut", "an endless deck has no cut card"),
            () if !counts && arrange != Arrange::RotationSort => {
                ("message", "the message needs a {counter}")
            }
            () if skip > 0 && counter != Counter::Stream => {
                ("skip", "only a stream can skip words")
            }
            () if burns_past_cut => ("cut", "the cut card must lie behind the burn"),
            () if self.game == Game::Blackjack => return Ok(()),
            () if self.rules.deal == Deal::NoHole => {
                ("deal", "baccarat is dealt alternate or pairs")
            }
            () if self.cut != Cut::None && decks == Decks::Finite(1) => (
                "decks",
                "baccarat with a cut card needs two decks or more, or a round could run past the last card",
            ),
            () => return Ok(()),
        };
        Err((key, Invalid(cause.into())))
    }

    /// How many cards lie before the cut card, burn included.
    pub fn cut_place(&self) -> Option<usize> {
        if let Cut::Percent(share) = self.cut {
            Some(self.scheme.size() * usize::from(share) / 100)
        } else {
            None
        }
    }

    /// The number of cards out at which the shoe ends, for a table that has both readings open or the later one.
    pub fn shoe_end(&self) -> Option<usize> {
        self.cut_place().map(|cut| cut + usize::from(self.cut_boundary != CutBoundary::At))
    }
}
