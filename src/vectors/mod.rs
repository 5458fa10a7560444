//! Known answers: checking files of them, and making one for any profile.

mod check;
mod emit;

pub use check::{Vector, check};
pub use emit::emit;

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
