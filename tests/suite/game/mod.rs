//! The rules and the money.

pub mod engine;
mod fraction;
mod money;
mod strategy;
