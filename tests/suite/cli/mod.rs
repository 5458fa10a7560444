//! The command line.

mod commands;
mod manual;
mod outputs;
mod process;
#[cfg(unix)]
mod repeating;
