//! The rules and the money.

pub mod engine;
mod money;
mod strategy;
