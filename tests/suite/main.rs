//! One test program, so that it is linked once. Its folders mirror those of `src/`.

mod support;

mod analysis;
mod audit;
mod cli;
mod core;
mod diagnose;
mod fast;
mod form;
mod game;
mod live;
mod profile;
mod real_data;
mod record;
mod report;
mod review;
mod vectors;
mod verify;
