//! Verdicts on honest and forged records.

mod accounts;
mod boxes;
mod captures;
pub mod chains;
pub mod completeness;
mod coverage;
mod excuses;
mod house_rules;
mod locating;
mod notes;
mod notes_property;
pub mod partial_records;
mod payouts;
pub mod placement;
mod play;
mod properties;
