//! Baccarat: its engine and its bets.

mod bets;
mod engine;

pub use engine::{BaccaratRound, Side, total_of};
