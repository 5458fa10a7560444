//! What a check can find, and how the outcomes of all checks add up to a verdict.

pub mod audited;
pub mod by_currency;
pub mod checked;
pub mod findings;
pub mod mismatch;
pub mod tally;
