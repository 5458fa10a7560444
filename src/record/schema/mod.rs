//! What a record says: the types of the `bjverify/1` format.

pub mod bets;
pub mod copy;
pub mod epoch;
pub mod hands;
pub mod inputs;
pub mod json_schema;
pub mod net;
pub mod request;
pub mod round;
pub mod time;
