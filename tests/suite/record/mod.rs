//! Reading and writing records.

mod baccarat_imports;
mod bad_input;
mod folders;
pub mod imports;
mod key_order;
mod lines;
mod saved_files;
mod sheets;
