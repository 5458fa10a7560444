//! What only the user can settle. Each answer leads to a pass or to a fail.

use crate::game::Amount;
use crate::record::{Meaning, Subject};

#[derive(Debug, Clone, PartialEq)]
pub enum Question {
    /// The money is right only within the digits that were written. This is the amount that came back.
    Rounded(Option<Amount>),
    /// A loss or a shortfall is right only after this play, which the record does not mention.
    Doubled,
    Insured,
    EvenMoney,
    Surrendered,
    /// A column of money is right only with another meaning than its heading suggests.
    Column {
        heading: String,
        suggested: Meaning,
        fitting: Meaning,
    },
    /// Hands that make no legal split are right as boxes.
    Boxes,
    /// Rounds are missing from a person's notes.
    SkippedRounds,
}

impl Question {
    /// `None` for a column, whose answer is a meaning and not yes or no.
    pub fn subject(&self) -> Option<Subject> {
        Some(match self {
            Self::Rounded(_) => Subject::Rounded,
            Self::Doubled => Subject::Doubled,
            Self::Insured => Subject::Insured,
            Self::EvenMoney => Subject::EvenMoney,
            Self::Surrendered => Subject::Surrendered,
            Self::Boxes => Subject::Boxes,
            Self::SkippedRounds => Subject::SkippedRounds,
            Self::Column { .. } => return None,
        })
    }
}
