//! Which part of a record a sheet's column gives.

use super::notes::ProfitStyle;
use crate::game::Bet;

keywords! {
    /// What a column of money holds.
    pub enum Meaning {
        /// The first bet.
        Stake = "stake",
        /// All that was bet on the round.
        Wagered = "wagered",
        /// All that came back.
        Payout = "payout",
        /// The profit, with a minus before a loss.
        Net = "net",
        /// The profit on a win, and 0 on a loss.
        Winnings = "winnings",
        /// The profit or the loss, with no sign.
        UnsignedNet = "unsigned_net",
    }
}

impl Meaning {
    /// Whether the column is about what was bet, and not about what came back.
    pub fn is_staked(self) -> bool {
        matches!(self, Self::Stake | Self::Wagered)
    }

    pub fn profit_style(self) -> Option<ProfitStyle> {
        match self {
            Self::Winnings => Some(ProfitStyle::WinsOnly),
            Self::UnsignedNet => Some(ProfitStyle::Unsigned),
            _ => None,
        }
    }
}

/// Whose cards a column has. `Player` is also the player at blackjack.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Owner {
    Player,
    Dealer,
    Banker,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Part {
    Whole,
    /// Some of the cards, such as the up-card or the cards that were drawn.
    Piece,
    /// One hand of a split.
    SplitHand,
    Total,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Column {
    /// A field of a flat record that has no variant of its own here.
    Field(&'static str),
    Rule(&'static str),
    /// Such as `inputs.game_id`.
    Input(String),
    Cards(Owner, Part),
    Money(Meaning),
    /// Money whose heading suggests this meaning, but which people also use for another.
    LikelyMoney(Meaning),
    /// What was lost, beside a column of wins.
    Loss,
    /// What the main bet returned, without the side bets.
    MainPayout,
    BalanceBefore,
    StakeOn(Bet),
    PayoutOf(Bet),
    /// The name of the row's bet.
    BetName,
    /// Win, lose or push.
    Result,
    /// Who won.
    Winner,
    Casino,
    /// The player's own number for the round.
    Counter,
    /// Which box of its round the row is about.
    Box,
    Ignored,
    Unknown,
}

/// The user's statement of what a column holds, such as `Bet=wagered`.
#[derive(Debug, Clone)]
pub struct Renaming {
    pub(crate) heading: String,
    pub(crate) column: Column,
}

impl Renaming {
    pub(crate) fn meaning(&self) -> Option<(&str, Meaning)> {
        match self.column {
            Column::Money(meaning) => Some((&self.heading, meaning)),
            _ => None,
        }
    }
}
