//! How a vector can differ from this program.

use crate::core::{Card, RecordedCard};
use crate::extra_checks::Problem;
use crate::game::blackjack::Actions;
use crate::verdict::{Check, Verdict};
use crate::verify::{Checked, Mismatch, Reason};

#[derive(Debug, Clone, PartialEq)]
pub enum VectorProblem {
    /// A card differs. `dealt` is `None` beyond the end of the shoe.
    Card { place: usize, given: RecordedCard, dealt: Option<Card> },
    /// A digest of the random stream differs.
    Digest { counter: u64, made: String, given: String },
    /// A word that the shuffle draws differs.
    Draw { at: usize, made: String, given: String },
    /// The actions offered at a decision differ.
    Offers { at: usize, given: Actions, legal: Actions },
    /// The cut card lies elsewhere. `due` is `None` at a table that has none.
    Cut { field: &'static str, given: usize, due: Option<usize> },
    /// The rules call for other decisions than the vector lists.
    OtherDecisions,
    /// At a table with no hole card, the dealer keeps one card but should have drawn.
    DealerStops,
    /// A whole record gets another verdict than expected.
    Verdict { expected: Verdict, on: Option<Check>, found: Verdict },
    /// Verifying the vector as a record found a fault.
    Mismatch(Box<Mismatch>),
    /// Verifying the vector as a record left something unchecked.
    NotChecked(Reason),
    /// The input has no vectors.
    NoVectors,
    /// The vector has no field to compare.
    NothingToCompare,
}

impl VectorProblem {
    pub fn of(checked: Checked) -> Option<Self> {
        match checked {
            Checked::Passed => None,
            Checked::Failed(mismatch) => Some(Self::Mismatch(mismatch)),
            Checked::NotChecked(reason) => Some(Self::NotChecked(reason)),
        }
    }
}

impl Problem for VectorProblem {
    fn code(&self) -> &'static str {
        match self {
            Self::Card { .. } => "card-wrong",
            Self::Digest { .. } | Self::Draw { .. } => "vector-stream-differs",
            Self::Offers { .. } | Self::OtherDecisions => "vector-offers-differ",
            Self::DealerStops => "round-unfinished",
            Self::Cut { .. } => "vector-cut-differs",
            Self::Verdict { .. } => "vector-verdict-differs",
            Self::NoVectors | Self::NothingToCompare => "vector-empty",
            Self::Mismatch(mismatch) => mismatch.code(),
            Self::NotChecked(reason) => reason.code(),
        }
    }

    fn rule(&self) -> Option<Check> {
        if let Self::Mismatch(mismatch) = self { mismatch.rule() } else { None }
    }

    fn verdict(&self) -> Verdict {
        match self {
            Self::Mismatch(mismatch) => mismatch.verdict(),
            Self::NotChecked(reason) => reason.verdict(),
            Self::NoVectors | Self::NothingToCompare => Verdict::Incomplete,
            _ => Verdict::Fail,
        }
    }
}
