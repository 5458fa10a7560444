//! Sheets saved as text.

use super::book::Book;
use super::cell::{Cell, DELIMITERS, Row};
use super::header::{count_telling, headings_of};
use super::headings::Names;
use super::rounds;
use crate::record::{DecimalMark, Reader, limits};
use anyhow::{Result, bail};
use std::io::{BufRead, Read};

/// The header that shows the delimiter must be within this many lines of the top, and this wide.
const TOP_LINES: usize = 200;
const FIRST_CELLS: usize = 200;

/// How cells are separated.
struct CsvLayout {
    delimiter: char,
    /// A space follows each delimiter, and is no part of the cell.
    is_padded: bool,
}

impl CsvLayout {
    /// By the first line, and the first delimiter, that give the most known headings, or else the most words.
    fn of(top: &str, names: &Names) -> Self {
        let (mut most, mut best) = ((0, 0), Self { delimiter: DELIMITERS[0], is_padded: false });
        for line in top.split(['\r', '\n']).filter(|line| !line.is_empty()).take(TOP_LINES) {
            for delimiter in DELIMITERS.into_iter().filter(|&delimiter| line.contains(delimiter)) {
                let cells: Vec<Cell> = line
                    .split(delimiter)
                    .take(FIRST_CELLS)
                    .map(|text| Cell::of_text(0, text))
                    .collect();
                let known = count_telling(&headings_of(&cells, names));
                let is_all_words = known == 0 && !cells.iter().any(Cell::is_value);
                let score = (known, if is_all_words { cells.len() } else { 0 });
                if score > most {
                    let is_padded = cells[1..]
                        .iter()
                        .all(|cell| cell.text.is_empty() || cell.text.starts_with(' '));
                    (most, best) = (score, Self { delimiter, is_padded });
                }
            }
        }
        best
    }
}

pub fn read(reader: &mut Reader, start: &[u8], rest: impl BufRead) -> Result<()> {
    if start.contains(&0) {
        bail!(
            "this is not a text file that bjverify can read; save it as JSON, xlsx or \"CSV UTF-8\""
        );
    }
    let renamings = &reader.history.supplied.columns;
    let layout = CsvLayout::of(&String::from_utf8_lossy(start), &Names::new(renamings));
    // Semicolons come from the countries in which a point groups thousands.
    let mark =
        if layout.delimiter == ';' { DecimalMark::Unknown } else { DecimalMark::LikelyPoint };
    let mut book = Book::new(renamings, mark);
    book.start_sheet(None, false)?;
    let text = Tidied::new(start.chain(rest).chain(&b"\n"[..]), &layout);
    let mut lines = csv::ReaderBuilder::new()
        .delimiter(layout.delimiter as u8)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.take(limits::CSV_LINE_BYTES));
    let mut record = csv::ByteRecord::new();
    while lines.read_byte_record(&mut record)? {
        // A row's own position would include the blank lines before it.
        let inside = record.as_slice().iter().filter(|&&byte| byte == b'\n').count() as u64;
        let line = lines.position().line().saturating_sub(1 + inside).max(1) as u32;
        if lines.get_ref().limit() == 0 {
            bail!("line {line} is over the limit of 1 MiB; is a quotation mark left open?");
        }
        lines.get_mut().set_limit(limits::CSV_LINE_BYTES);
        let filled = record.iter().enumerate().filter(|(_, text)| !text.is_empty());
        let cells =
            filled.map(|(at, text)| Cell::of_text(at, String::from_utf8_lossy(text))).collect();
        book.push(Row { width: Some(record.len()), cells, ..Row::new(line) })?;
    }
    rounds::read(book, reader)
}

/// Ends every line with a bare line feed, since the CSV reader counts only those. Also drops the
/// space after a delimiter, which would hide a quotation mark from the reader.
struct Tidied<R> {
    text: R,
    padded_delimiter: Option<u8>,
    previous: u8,
    is_quoted: bool,
}

impl<R> Tidied<R> {
    fn new(text: R, layout: &CsvLayout) -> Self {
        let padded_delimiter = layout.is_padded.then_some(layout.delimiter as u8);
        Self { text, padded_delimiter, previous: 0, is_quoted: false }
    }

    fn tidy(&mut self, byte: u8) -> Option<u8> {
        let previous = std::mem::replace(&mut self.previous, byte);
        self.is_quoted = (self.is_quoted != (byte == b'"')) && !matches!(byte, b'\r' | b'\n');
        match byte {
            b'\r' => Some(b'\n'),
            b'\n' if previous == b'\r' => None,
            b' ' if Some(previous) == self.padded_delimiter && !self.is_quoted => None,
            _ => Some(byte),
        }
    }
}

impl<R: Read> Read for Tidied<R> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        let (length, mut kept) = (self.text.read(buffer)?, 0);
        for at in 0..length {
            if let Some(byte) = self.tidy(buffer[at]) {
                buffer[kept] = byte;
                kept += 1;
            }
        }
        if kept == 0 && length > 0 { self.read(buffer) } else { Ok(kept) }
    }
}
