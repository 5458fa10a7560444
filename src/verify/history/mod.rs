//! The checks that span rounds and epochs, and the run that applies all checks to a history.

pub mod balances;
pub mod chain;
pub mod conventions;
pub mod dates;
pub mod declared;
pub mod harm;
pub mod links;
pub mod nonces;
pub mod observer;
pub mod player_view;
mod questions;
pub mod run;
pub mod seeds;
mod shared_table;
pub mod shoe;
