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
mod text;
mod vectors;
mod verify;

/// Cargo.toml turns off the library's own tests, so one in `src/` would never run.
#[test]
fn every_test_is_in_this_suite() {
    for (path, source) in support::sources() {
        assert!(!source.contains("#[test]"), "move the tests of {path:?} to tests/suite");
    }
}
