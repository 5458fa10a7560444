//! What a check can find, and how the outcomes of all checks add up to a verdict.

pub mod by_currency;
pub mod checked;
pub mod codes;
pub mod count;
pub mod findings;
pub mod mismatch;
pub mod question;
pub mod reason;
pub mod tally;
