//! The serde plumbing with which records are read.

/// The two items that every serde `Visitor` needs: what its errors say was expected, and its output.
macro_rules! expecting {
    ($what:literal => $value:ty) => {
        type Value = $value;

        fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
            f.write_str($what)
        }
    };
}

#[macro_use]
pub mod fields;

pub mod amounts;
pub mod cards;
pub mod errors;
pub mod lists;
pub mod opaque;
pub mod values;
