//! The first pass over a file's rows: it finds the tables, and keeps their rows for the second.

use super::cell::{Cell, Row};
use super::header::{self, Heading};
use super::headings::Names;
use super::labels::{Block, add_to_blocks, take_labels};
use super::table::Table;
use crate::record::history::store::{IN_MEMORY_BYTES, STORE_ERROR};
use crate::record::schema::column::{Column, Part};
use crate::record::{DecimalMark, Renaming, limits};
use crate::text::grouped;
use anyhow::{Context, Result, ensure};
use borsh::{BorshDeserialize, BorshSerialize};
use std::io::{BufReader, BufWriter, Seek};
use tempfile::SpooledTempFile;

#[derive(Default)]
pub struct Sheet {
    /// `None` for a CSV file.
    pub name: Option<String>,
    pub is_hidden: bool,
    pub has_cells: bool,
    pub blocks: Vec<Block>,
    /// The rows that are not rounds, as runs from a first row to a last.
    pub other_rows: Vec<(u32, u32)>,
    /// Those of them that look like rounds all the same, and how much they do so in all.
    pub strays: Vec<u32>,
    pub likeness: u32,
}

impl Sheet {
    pub fn leave_out(&mut self, row: &Row) {
        match self.other_rows.last_mut() {
            Some((_, last)) if (*last..=*last + 1).contains(&row.number) => *last = row.number,
            _ => self.other_rows.push((row.number, row.number)),
        }
        self.weigh_unread(row);
    }

    /// Takes note of how much these cells, which are not read, look like a round.
    pub fn weigh_unread(&mut self, row: &Row) {
        let likeness = row.likeness_to_round();
        self.likeness = self.likeness.saturating_add(likeness);
        self.strays.extend((likeness > 0).then_some(row.number));
    }
}

pub struct Book {
    pub names: Names,
    mark: DecimalMark,
    pub sheets: Vec<Sheet>,
    pub tables: Vec<Table>,
    /// The tables from this one on are those of the latest header.
    open: usize,
    /// The row before this one, if it has only words.
    above: Option<Row>,
    /// Merged cells that reach further down, each with its last row.
    merged: Vec<(Cell, u32)>,
    /// Each row of a table, after that table's index. A long file moves to a temporary one.
    spool: BufWriter<SpooledTempFile>,
    spooled: u64,
}

pub fn refuse_too_many_columns(count: usize) -> Result<()> {
    let most = limits::SHEET_COLUMNS;
    ensure!(
        count <= most,
        "a row has too many columns: the limit is {}; delete the columns that you do not need",
        grouped(most)
    );
    Ok(())
}

impl Book {
    /// `mark` is what the file's format suggests of its decimal mark.
    pub fn new(renamings: &[Renaming], mark: DecimalMark) -> Self {
        Self {
            names: Names::new(renamings),
            mark,
            sheets: Vec::new(),
            tables: Vec::new(),
            open: 0,
            above: None,
            merged: Vec::new(),
            spool: BufWriter::new(SpooledTempFile::new(IN_MEMORY_BYTES)),
            spooled: 0,
        }
    }

    pub fn start_sheet(&mut self, name: Option<String>, is_hidden: bool) -> Result<()> {
        let most = limits::WORKBOOK_SHEETS;
        ensure!(
            self.sheets.len() < most,
            "this workbook is over the limit of {} sheets; save those with rounds as CSV",
            grouped(most)
        );
        self.sheets.push(Sheet { name, is_hidden, ..Sheet::default() });
        (self.open, self.above) = (self.tables.len(), None);
        self.merged.clear();
        Ok(())
    }

    fn sheet(&mut self) -> &mut Sheet {
        self.sheets.last_mut().expect("a sheet is started before its rows")
    }

    pub fn push(&mut self, mut row: Row) -> Result<()> {
        row.cells.retain(|cell| !cell.is_blank());
        let Some(last) = row.cells.last() else { return Ok(()) };
        refuse_too_many_columns(last.column.max(row.cells.len() - 1) + 1)?;
        self.sheet().has_cells = true;
        if self.sheet().is_hidden {
            return Ok(());
        }
        self.copy_merged_cells(&mut row);
        if let Some(above) = self.above.take().filter(|above| above.number + 1 == row.number) {
            if let Some(headings) = header::under_groups(&above, &row, &self.names) {
                if self.tables[self.open..].iter().all(|table| table.rows == 0) {
                    self.tables.truncate(self.open);
                }
                return self.open_tables(&row, headings);
            }
            // Words above a round are its header, even if none of them is known.
            if self.open == self.tables.len()
                && above.cells.len() > 2
                && row.likeness_to_round() > 0
            {
                self.open_tables(&above, header::headings_of(&above.cells, &self.names))?;
            }
        }
        let headings = header::read(&row, &self.names);
        let is_round = headings.is_none() && row.cells.iter().any(|cell| cell.card_count() > 0);
        self.above = (!row.cells.iter().any(Cell::is_value)).then(|| row.clone());
        // Beside a header or a round, only the cells that stand apart can be labels.
        let from = match (&headings, self.tables[self.open..].last()) {
            (Some(headings), _) if header::heads_rounds(headings) => header::aside_from(headings),
            (_, Some(table))
                if is_round || row.cells.iter().filter(|it| it.is_number()).count() > 1 =>
            {
                table.aside_from
            }
            _ => 0,
        };
        let labels = take_labels(&mut row.cells, from, &self.names);
        add_to_blocks(&mut self.sheet().blocks, row.number, labels);
        match headings.and_then(|_| header::read(&row, &self.names)) {
            Some(headings)
                if header::heads_rounds(&headings) || self.heads_other_table(&headings) =>
            {
                self.open_tables(&row, headings)
            }
            _ => self.add_to_tables(row),
        }
    }

    fn copy_merged_cells(&mut self, row: &mut Row) {
        self.merged.retain(|(cell, last)| {
            row.number <= *last && row.cells.iter().all(|own| own.column != cell.column)
        });
        let copies: Vec<Cell> =
            self.merged.iter().map(|(cell, _)| Cell { is_copy: true, ..cell.clone() }).collect();
        let starts = row.cells.iter().filter(|cell| cell.rows_below > 0);
        self.merged
            .extend(starts.map(|cell| (cell.clone(), row.number.saturating_add(cell.rows_below))));
        row.cells.extend(copies);
        row.cells.sort_by_key(|cell| cell.column);
    }

    /// A summary below the rounds does not end their table, since more may follow it.
    fn heads_other_table(&self, headings: &[Heading]) -> bool {
        let is_of_rounds = |it: &Heading| {
            matches!(
                it.column,
                Column::Cards(_, Part::Total)
                    | Column::Field("nonce" | "server_seed" | "commitment")
            )
        };
        header::count_telling(headings) > 1
            && (headings.iter().any(is_of_rounds)
                || !self.tables[self.open..].iter().any(Table::has_cards))
    }

    fn open_tables(&mut self, row: &Row, headings: Vec<Heading>) -> Result<()> {
        // Above a sheet's first header, even one row that may be a round is no passing mention.
        if self.tables.last().is_none_or(|table| table.sheet + 1 < self.sheets.len()) {
            let sheet = self.sheet();
            sheet.likeness = sheet.likeness.saturating_mul(2);
        }
        self.open = self.tables.len();
        self.merged.clear();
        for headings in header::side_by_side(headings) {
            self.tables.push(Table::new(self.sheets.len() - 1, row, headings, self.mark));
        }
        self.tables[self.open].first_column = 0;
        let most = limits::TABLES;
        ensure!(
            self.tables.len() <= most,
            "this file is over the limit of {} rows of headings; split it into smaller files",
            grouped(most)
        );
        Ok(())
    }

    fn add_to_tables(&mut self, mut row: Row) -> Result<()> {
        if self.open == self.tables.len() && !row.cells.is_empty() {
            self.sheet().leave_out(&row);
        }
        for (at, table) in self.tables.iter_mut().enumerate().skip(self.open).rev() {
            let first = row.cells.partition_point(|cell| cell.column < table.first_column);
            let part = Row { cells: row.cells.split_off(first), ..row };
            if !part.cells.is_empty() {
                table.add(&part);
                (at, part).serialize(&mut self.spool).context(STORE_ERROR)?;
                self.spooled += 1;
            }
        }
        Ok(())
    }

    /// The rows of the tables again, each with its table's index. It can be called more than once.
    pub fn replay(&mut self) -> Result<impl Iterator<Item = Result<(usize, Row)>> + use<'_>> {
        self.spool.rewind().context(STORE_ERROR)?;
        let mut bytes = BufReader::new(self.spool.get_mut());
        Ok((0..self.spooled)
            .map(move |_| BorshDeserialize::deserialize_reader(&mut bytes).context(STORE_ERROR)))
    }
}
