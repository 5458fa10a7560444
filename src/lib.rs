//! Internal: this library exists for bjverify's own tests and benchmarks.
//! What is promised is the command line and the file formats.
#![doc(hidden)]

// A module uses only those listed before it.
#[macro_use]
pub mod text;

pub mod verdict;

pub mod core;

pub mod game;

pub mod fast;

pub mod profile;

pub mod table;

pub mod record;

pub mod analysis;

pub mod verify;

pub mod diagnose;

pub mod vectors;

pub mod audit;

pub mod report;

pub mod cli;
