//! Which part of a record a sheet's column gives.

use crate::game::Bet;

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Column {
    Field(&'static str),
    Rule(&'static str),
    /// Such as `inputs.game_id`.
    Input(String),
    /// Such as `tie_stake`.
    OfBet(Bet, &'static str),
    /// The name of a baccarat bet, or an amount that may or may not include doubles and splits.
    Bet,
    /// An amount that may or may not include the stake.
    Winnings,
    Ignored,
    Blank,
    Unknown,
}

/// The user's statement of which field a column contains, such as `Bet=wagered`.
#[derive(Debug, Clone)]
pub struct Renaming {
    pub(crate) heading: String,
    pub(crate) column: Column,
}
