//! Plays rounds into a record, as an honest casino would.

mod dealer;
mod settle;

pub use dealer::{Dealer, Decisions};
pub use settle::Stakes;
