//! Live tables. Nothing here opens a socket: a separate program, the adapter, talks to the table.

mod adapter;
pub mod capture;
mod clock;
mod connection;
pub mod dealer;
mod figures;
mod log_file;
mod pace;
pub mod probe;
mod process;
mod protocol;
mod random;
mod secrets;
mod state;
mod strategy;
mod system;
mod wallet;

pub use connection::Connection;
pub use pace::Pace;
pub use random::random_hex;
