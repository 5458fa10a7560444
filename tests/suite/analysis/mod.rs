//! Exact returns and simulation.

mod decision_costs;
mod endless_deck;
pub mod simulate;
mod solver;
mod tails;
