//! Finding out why a round does not match.

mod hints;
mod identify;
