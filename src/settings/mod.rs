//! The settings in force at a table: a profile, with the user's flags and a record's declarations.

mod bias;
mod resolve;
mod seeds;
pub mod spellings;

pub use bias::{DrawBias, Unevenness, Unfairness};
pub use resolve::{Choice, Conflict, Declared, SettingChange, SettingOverrides};

use crate::core::Card;
use crate::game::{Fraction, Multiplier, Rounding, Run, fraction};
use crate::profile::{Key, Origin, Profile, Scope, Settings};
use crate::text::counted;
use std::sync::Arc;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Table {
    pub profile: Arc<Profile>,
    pub profile_origin: Origin,
    pub settings: Settings,
    /// The record's declarations that contradict a flag or the profile.
    pub conflicts: Vec<Conflict>,
}

impl Table {
    /// Whether any rule is assumed, so that the computed return may differ from the real table's.
    pub fn has_assumed_rules(&self) -> bool {
        self.all().any(|setting| {
            setting.origin == Origin::Assumed && setting.key.scope() != Scope::Protocol
        })
    }

    /// The settings of this origin whose values neither the profile nor any real table uses.
    pub fn unusual(&self, origin: Origin) -> Vec<SettingChange> {
        let Ok(profile) = self.profile.settings(Some(self.game)) else { return Vec::new() };
        let unusual =
            self.all().filter(|it| it.origin == origin && !it.key.is_real(&it.value, profile));
        unusual.map(|setting| SettingChange::setting(setting.key, setting.value)).collect()
    }

    /// What a stake must return at this price. Unless a flag or the profile states the rounding, it
    /// is ignored where it would wipe out a win or reduce a returned stake.
    pub fn due(&self, stake: &Fraction, price: &Fraction) -> Fraction {
        let rounded = self.pays.pay(stake, price);
        let takes_all =
            self.pays.rounding != Rounding::None && *price >= Fraction::ONE && rounded <= *stake;
        if takes_all && matches!(self.origin(Key::Rounding), Origin::Declared | Origin::Assumed) {
            return stake * price;
        }
        rounded
    }

    /// Whether this price is at most 1% below one that the profile says the casino can change.
    pub fn may_be_repriced(&self, price: &SettingChange) -> bool {
        let Choice::Setting(key @ Key::Price(bet, category)) = price.of else { return false };
        let Ok(Multiplier(lower)) = price.value.parse() else { return false };
        let usual = self.pays.bet(bet, category);
        self.is_marked_assumed(key) && lower < usual && lower >= usual * fraction(99, 100_u8)
    }

    /// The shoe after the burn, ready for its first round.
    pub fn run<'a>(&self, shoe: &'a [Card]) -> Run<'a> {
        Run { cards: shoe, next: self.burn.end(shoe), dealer_from: self.rules.dealer_from }
    }

    /// Such as `LIQD blackjack, 8 decks`.
    pub fn title(&self) -> String {
        let decks = self.scheme.decks.count();
        let decks = decks.map_or("unlimited decks".into(), |count| counted(count, "deck"));
        let Profile { casino, name, .. } = &*self.profile;
        format!("{} {}, {decks}", casino.as_ref().unwrap_or(name), self.game)
    }
}

impl std::ops::Deref for Table {
    type Target = Settings;

    fn deref(&self) -> &Settings {
        &self.settings
    }
}
