//! How a vector can differ from this program.

use crate::core::{Card, RecordedCard};
use crate::extra_checks::Problem;
use crate::game::blackjack::Actions;
use crate::verdict::{Check, Verdict};
use crate::verify::{Checked, Mismatch, Reason};

#[derive(Debug, Clone, PartialEq)]
pub enum VectorProblem {
    Card {
        place: usize,
        given: RecordedCard,
        dealt: Option<Card>,
    },
    Digest {
        counter: u64,
        made: String,
        given: String,
    },
    Draw {
        at: usize,
        made: String,
        given: String,
    },
    Offers {
        at: usize,
        given: Actions,
        legal: Actions,
    },
    /// The rules ask for more decisions than the vector's, fewer, or others.
    OtherDecisions,
    Verdict {
        expected: Verdict,
        on: Option<Check>,
        found: Verdict,
    },
    /// Found by verifying the vector as a record.
    Mismatch(Box<Mismatch>),
    NotChecked(Reason),
    NoVectors,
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
