//! Live tables.

mod adapters;
mod capture;
mod probe;
mod recorder;
