//! What a result says, in each form of output.

mod forms;
mod proofs;
mod results;
mod screens;
mod wording;
