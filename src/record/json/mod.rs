//! The serde plumbing with which records are read.

#[macro_use]
pub mod fields;

pub mod amounts;
pub mod errors;
pub mod lists;
pub mod opaque;
pub mod values;
