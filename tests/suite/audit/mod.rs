//! Audits.

mod bets;
pub mod checks;
mod report;
pub mod retest;
pub mod screens;
