//! Spreadsheets, as people keep them. Every row is either read or named in the result.
//!
//! `csv`, `xlsx` and `ods` turn a file into typed cells. A `Book` finds the tables among them, and
//! surveys each column. Once all rows are in, each table settles what its columns mean. Only then
//! are its rows read as rounds, by `row`, and those of one round put together, by `joining`.

mod book;
mod cell;
pub(crate) mod csv;
mod faults;
mod header;
mod headings;
mod joining;
mod labels;
mod ods;
mod preview;
mod rounds;
mod row;
mod survey;
mod table;
pub(crate) mod workbook;
mod xlsx;
mod xml;

pub use faults::SheetFaults;
pub use preview::{ColumnPreview, TablePreview};
