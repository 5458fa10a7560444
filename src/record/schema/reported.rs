//! Results, as a record states them.

use crate::game::blackjack::Outcome;
use crate::record::in_json;

keywords! {
    /// How a record says that a hand or a bet ended.
    pub enum Reported {
        Blackjack = "blackjack",
        Win = "win",
        Push = "push",
        Lose = "lose",
        Bust = "bust",
        Surrender = "surrender",
        /// Something came back: a win or a push.
        Paid = "paid",
        /// A loss or a push.
        NoWin = "no_win",
    }
}

in_json!(Reported);

impl Reported {
    pub fn fits(self, outcome: Outcome) -> bool {
        match self {
            Self::Blackjack => matches!(outcome, Outcome::Natural | Outcome::EvenMoney),
            Self::Win => matches!(outcome, Outcome::Win | Outcome::Natural | Outcome::EvenMoney),
            Self::Push => outcome == Outcome::Push,
            Self::Lose => matches!(outcome, Outcome::Lose | Outcome::Bust),
            Self::Bust => outcome == Outcome::Bust,
            Self::Surrender => outcome == Outcome::Surrender,
            Self::NoWin => !Self::Win.fits(outcome),
            Self::Paid => !matches!(outcome, Outcome::Lose | Outcome::Bust),
        }
    }
}
