//! One test program, so that it is linked once.

mod support;

mod audit;
mod bad_input;
mod captures;
mod cards;
mod chains;
mod commands;
mod completeness;
mod coverage;
mod endless_deck;
mod engine;
mod folders;
mod hints;
mod house_rules;
mod identify;
mod imports;
mod kernels;
mod locating;
mod manual;
mod money;
mod partial_records;
mod payouts;
mod placement;
mod play;
mod process;
mod profiles;
mod properties;
mod real_data;
mod results;
mod saved_files;
mod schemes;
mod simulate;
mod solver;
mod strategy;
