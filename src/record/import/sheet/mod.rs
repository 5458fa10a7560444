//! A spreadsheet with a round in each row. A row is read as a flat record.

mod amounts;
mod columns;
pub(crate) mod csv;
mod draft;
mod faults;
mod rows;
pub(crate) mod workbook;

pub use amounts::{DecimalMark, typed_amount};

pub use faults::SheetFaults;

use crate::core::RecordedCard;
use crate::record::{List, Reader, limits};
use crate::text::grouped;
use anyhow::{Result, bail, ensure};
use columns::{Heading, Names};
use rows::Rows;
use std::ops::ControlFlow;

/// The header must be within this many rows of the top.
const TOP_ROWS: usize = 30;

#[derive(Debug, Clone, PartialEq)]
enum SheetCell<'a> {
    Text(std::borrow::Cow<'a, str>),
    /// Only a workbook tells numbers from text.
    Number(f64),
}

impl SheetCell<'_> {
    fn text(&self) -> std::borrow::Cow<'_, str> {
        match self {
            Self::Text(text) => text.as_ref().into(),
            // The exponent form makes sure that the number is refused as a nonce.
            Self::Number(number) if self.has_lost_digits() => format!("{number:E}").into(),
            Self::Number(number) => number.to_string().into(),
        }
    }

    /// A spreadsheet keeps only 15 digits of a number.
    fn has_lost_digits(&self) -> bool {
        matches!(self, Self::Number(number) if number.abs() >= 1e15)
    }

    fn is_blank(&self) -> bool {
        self.text().trim().is_empty()
    }
}

/// The rows from a header down. Faults are gathered, so that one message can give them all.
struct Sheet<'a> {
    reader: &'a mut Reader,
    rows: Rows,
    faults: SheetFaults,
}

impl<'a> Sheet<'a> {
    fn new(
        reader: &'a mut Reader,
        header: &[SheetCell],
        line: usize,
        mark: DecimalMark,
        mut faults: SheetFaults,
    ) -> Result<Self> {
        // A spreadsheet may save every blank column that was ever formatted.
        let header =
            &header[..header.iter().rposition(|cell| !cell.is_blank()).map_or(0, |at| at + 1)];
        refuse_too_many_columns(header.len())?;
        let names = Names::new(&reader.history.supplied.columns);
        let headings = Heading::read_all(header, &names, |fault| faults.add(line, fault));
        reader.headings.extend(headings.iter().map(|heading| heading.text.clone()));
        Ok(Self { reader, rows: Rows::new(headings, mark), faults })
    }

    /// Breaks once the sheet has so many faults that more would tell nothing new.
    fn read_row(&mut self, cells: &[SheetCell], line: usize) -> ControlFlow<()> {
        if cells.iter().all(SheetCell::is_blank) || self.rows.is_totals(cells) {
            return ControlFlow::Continue(());
        }
        let added = self.rows.read(cells).and_then(|flat| {
            // A row that lacks a column's values could only add faults that follow from that.
            if self.rows.has_unknown_column() {
                return Ok(());
            }
            self.reader.add_flat(flat, line).map_err(|fault| vec![fault])
        });
        for fault in added.err().into_iter().flatten() {
            self.faults.add(line, fault);
        }
        if self.faults.are_too_many() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn finish(self) -> Result<()> {
        self.faults.into_result()
    }
}

fn refuse_too_many_columns(count: usize) -> Result<()> {
    let most = limits::SHEET_COLUMNS;
    ensure!(count <= most, "a row has too many columns: the limit is {}", grouped(most));
    Ok(())
}

/// Picks the header: the first row with the most known headings, which must be at least two.
fn likeliest_header<T>(scored: impl Iterator<Item = (T, usize)>) -> Option<T> {
    let candidates = scored.filter(|&(_, known)| known >= 2);
    candidates.min_by_key(|&(_, known)| std::cmp::Reverse(known)).map(|(row, _)| row)
}

fn contains_cards(cell: impl AsRef<str>) -> bool {
    let are_cards = |List::<RecordedCard>(cards): List<RecordedCard>| {
        cards.len() > 1 && cards.iter().all(|card| card.suit.is_some())
    };
    cell.as_ref().trim_matches('"').parse().is_ok_and(are_cards)
}

/// Rows above the header are skipped, so they must not contain a round.
fn refuse_cards_above(mut cells: impl Iterator<Item = impl AsRef<str>>) -> Result<()> {
    if cells.any(contains_cards) {
        bail!(
            "a row with cards stands above this header, and would go unchecked; move the header to the top"
        );
    }
    Ok(())
}
