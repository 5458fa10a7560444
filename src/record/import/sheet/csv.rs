//! Sheets saved as text.

use super::columns::Names;
use super::{
    DecimalMark, Sheet, SheetCell, SheetFaults, TOP_ROWS, likeliest_header, refuse_cards_above,
};
use crate::fix::UserOption;
use crate::record::import::text::utf8;
use crate::record::json::fields::RECIPE;
use crate::record::{Reader, limits};
use anyhow::{Context, Result, bail};
use std::io::{BufRead, Read};

const DELIMITERS: [char; 3] = [',', ';', '\t'];

/// Where the header is, and how cells are separated.
struct CsvLayout {
    /// The header's line, counted from 1.
    line: usize,
    delimiter: char,
    /// A space follows each delimiter, and is no part of the cell.
    is_padded: bool,
}

impl CsvLayout {
    fn of(top: &[&str], names: &Names) -> Option<Self> {
        let layouts = top.iter().zip(1..).flat_map(|(&text, line)| {
            DELIMITERS.map(|delimiter| {
                let mut rest = text.split(delimiter).skip(1);
                let is_padded = rest.all(|cell| cell.is_empty() || cell.starts_with(' '));
                (Self { line, delimiter, is_padded }, names.count_known(text.split(delimiter)))
            })
        });
        likeliest_header(layouts)
    }
}

pub fn read(reader: &mut Reader, start: &[u8], rest: impl BufRead) -> Result<()> {
    if start.contains(&0) {
        bail!(
            "this is not a text file, or it is UTF-16 with no byte-order mark; save it as JSON, xlsx or \"CSV UTF-8\""
        );
    }
    let top = String::from_utf8_lossy(start).replace("\r\n", "\n");
    let top: Vec<&str> = top.split(['\r', '\n']).take(TOP_ROWS).collect();
    let Some(layout) = CsvLayout::of(&top, &Names::new(&reader.history.supplied.columns)) else {
        invalid!(
            fix: UserOption::Column,
            "unknown format. bjverify reads its own JSON, LIQD's and Housebets' captures, Stake's archive, BC.Game's bet records, and sheets with a header row such as \
             nonce,hands,dealer. If a sheet has other headings, say what its columns hold. {RECIPE}"
        );
    };
    let above = top[..layout.line - 1].iter().flat_map(|text| text.split(layout.delimiter));
    refuse_cards_above(above).with_context(|| format!("line {}", layout.line))?;

    let mut text =
        std::io::BufReader::new(Tidied::new(start.chain(rest).chain(&b"\n"[..]), &layout));
    for _ in 1..layout.line {
        text.skip_until(b'\n')?;
    }
    read_rows(reader, text, &layout)
}

fn read_rows(reader: &mut Reader, text: impl Read, layout: &CsvLayout) -> Result<()> {
    let mut rows = csv::ReaderBuilder::new()
        .delimiter(layout.delimiter as u8)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.take(limits::CSV_LINE_BYTES));
    // Returns the row's line, or `None` at the end.
    let mut next = |row: &mut csv::ByteRecord| {
        if !rows.read_byte_record(row)? {
            return Ok(None);
        }
        // A row's own position would include the blank lines before it.
        let inside = row.as_slice().iter().filter(|&&byte| byte == b'\n').count();
        let line = (layout.line + rows.position().line() as usize)
            .saturating_sub(2 + inside)
            .max(layout.line);
        if rows.get_ref().limit() == 0 {
            bail!("line {line} is over the limit of 1 MiB; is a quotation mark left open?");
        }
        rows.get_mut().set_limit(limits::CSV_LINE_BYTES);
        Ok(Some(line))
    };
    // Semicolons come from the countries in which a point groups thousands.
    let mark =
        if layout.delimiter == ';' { DecimalMark::Unknown } else { DecimalMark::LikelyPoint };
    let mut row = csv::ByteRecord::new();
    let line = next(&mut row)?.context("the header went missing")?;
    let mut sheet = Sheet::new(reader, &cells(&row, line)?, line, mark, SheetFaults::by("line"))?;
    while let Some(line) = next(&mut row)? {
        if sheet.read_row(&cells(&row, line)?, line).is_break() {
            break;
        }
    }
    sheet.finish()
}

fn cells(row: &csv::ByteRecord, line: usize) -> Result<Vec<SheetCell<'_>>> {
    row.iter().map(|cell| Ok(SheetCell::Text(utf8(cell, line)?.into()))).collect()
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
