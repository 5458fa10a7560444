//! What a result says, in each form of output.

mod proofs;
mod results;
mod wording;
