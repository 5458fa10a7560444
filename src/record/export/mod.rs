//! Writes records.

pub mod excerpt;
pub mod write;
