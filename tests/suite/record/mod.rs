//! Reading and writing records.

mod baccarat_imports;
mod bad_input;
mod copies;
mod folders;
mod grammar;
pub mod imports;
mod key_order;
mod lines;
mod saved_files;
mod sheets;
mod tables;
mod workbooks;
