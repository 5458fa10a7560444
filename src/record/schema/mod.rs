//! What a record says: the types of the `bjverify/1` format.

#[macro_use]
mod packing;

pub mod bets;
pub mod boxes;
pub mod column;
pub mod copy;
pub mod epoch;
pub mod hands;
pub mod inputs;
pub mod json_schema;
pub mod net;
pub mod notes;
pub mod reported;
pub mod request;
pub mod round;
pub mod time;
pub mod unchecked;
