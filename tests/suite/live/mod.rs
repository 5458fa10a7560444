//! Live tables.

mod adapters;
mod capture;
mod engagement;
mod probe;
mod recorder;
mod timing;
