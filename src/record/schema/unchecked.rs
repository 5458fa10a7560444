//! A bet that is in the input but cannot be verified. Its money still belongs to the account.

use crate::game::{Amount, Game};
use crate::record::grammar::words_of;
use crate::record::{Label, OpaqueJson, PackedList, Truth, limits};
use crate::text::abridged;
use std::collections::BTreeMap;

packed_record! {
    /// A settled bet on another game, or one whose cards cannot be read. Nothing checks it, and a review adds up its money.
    pub struct UncheckedBet {
        account: String as Label,
        id: OpaqueJson,
        time: OpaqueJson,
        /// The game's name at the casino.
        game: String as Label,
        /// A person dealt it from real cards or a real wheel.
        live_dealer: bool as Truth,
        currency: String as Label,
        wagered: Amount,
        /// All that came back.
        payout: Amount,
        /// What all that was wagered was worth, in the currency of the rounds' values.
        value: Amount,
    }
}

impl UncheckedBet {
    pub fn game_name(&self) -> &str {
        self.game.as_deref().unwrap_or("unnamed game")
    }

    pub fn is_live(&self) -> bool {
        self.live_dealer.unwrap_or_else(|| names_live_table(self.game_name()))
    }
}

/// The unchecked bets on one game.
#[derive(Debug, Clone)]
pub struct UncheckedGame {
    pub name: String,
    pub is_live: bool,
    pub bets: u64,
}

impl UncheckedGame {
    pub fn all_in(bets: &PackedList<UncheckedBet>) -> Vec<Self> {
        let mut games = BTreeMap::new();
        for bet in bets.iter() {
            let new = || Self { name: bet.game_name().into(), is_live: bet.is_live(), bets: 0 };
            games.entry((bet.game_name().to_string(), bet.live_dealer)).or_insert_with(new).bets +=
                1;
        }
        games.into_values().collect()
    }

    /// Whether this is the casino's own blackjack or baccarat, with cards that are missing or cannot be read.
    pub fn is_unread(&self) -> bool {
        !self.is_live && self.name.parse::<Game>().is_ok()
    }

    /// Whether this is blackjack or baccarat at some table, such as "Lightning Blackjack".
    pub fn is_card_table(&self) -> bool {
        card_game_in(&self.name).is_some()
    }
}

/// A game's name, cut short enough to be read back from a converted record.
pub(crate) fn game_label(name: &str) -> String {
    abridged(name, limits::LABEL_BYTES / 4 - 1)
}

/// The game of a table with a name such as "Blackjack VIP".
pub(crate) fn card_game_in(name: &str) -> Option<Game> {
    let name = words_of(name).concat();
    if name.contains("blackjack") || name == "bj" {
        Some(Game::Blackjack)
    } else {
        (name == "bac" || name.contains("bacc") || name.contains("bacar")).then_some(Game::Baccarat)
    }
}

/// "Lightning" is a brand of live tables.
pub(crate) fn names_live_table(name: &str) -> bool {
    let mut words = name.split(|c: char| !c.is_alphanumeric());
    words.any(|word| word.eq_ignore_ascii_case("live") || word.eq_ignore_ascii_case("lightning"))
}
