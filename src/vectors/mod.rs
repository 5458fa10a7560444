//! Known answers: checking files of them, and making one for any profile.

mod boxes;
mod check;
mod emit;
mod play;
mod problem;
mod rounds;
mod scenarios;
mod schema;

pub use check::{Compared, Vector};
pub use emit::{Emitted, emit};
pub use problem::VectorProblem;
pub use schema::vectors_schema;

macro_rules! built_in {
    ($($name:literal),+) => { [$((concat!("vectors/", $name), include_str!(concat!("../../vectors/", $name)))),+] };
}

pub const BUILT_IN: [(&str, &str); 6] = built_in!(
    "commitments.json",
    "streams.json",
    "draws.json",
    "shoes.json",
    "rounds.json",
    "forgeries.json"
);
