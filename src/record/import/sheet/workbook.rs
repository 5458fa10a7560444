//! Sheets saved as xlsx. Each one that has rounds is read, and the others are named.

use super::columns::Names;
use super::{
    DecimalMark, Sheet, SheetCell, SheetFaults, TOP_ROWS, contains_cards, likeliest_header,
    refuse_cards_above, refuse_too_many_columns,
};
use crate::fix::UserOption;
use crate::record::{Reader, limits};
use crate::text::{grouped, quoted};
use anyhow::{Context, Result, ensure};
use calamine::{DataRef, Reader as _, SheetType, Xlsx};
use std::borrow::Cow;
use std::io::{self, Cursor, Read, Seek, SeekFrom};
use std::ops::ControlFlow;

/// How a zip file, and so a workbook, starts.
pub const SIGNATURE: &[u8] = b"PK\x03\x04";

const UNREADABLE: &str = "this is no xlsx workbook, or it is damaged; unpack it if it is a zip of records, or save it as xlsx or CSV";

const NO_HEADER: &str =
    "no header row such as Nonce, My cards, Dealer cards; add one, or say what its columns hold";

/// A sheet may be read twice, and the zip's index and buffers take some more.
const MOST_READINGS: u64 = 4;

type Workbook<'a> = Xlsx<LimitedFile<'a>>;

/// A row's non-blank cells, by column. Rows and columns count from 0.
struct SheetRow {
    index: u32,
    cells: Vec<(usize, SheetCell<'static>)>,
}

impl SheetRow {
    fn texts(&self) -> impl Iterator<Item = Cow<'_, str>> {
        self.cells.iter().map(|(_, cell)| cell.text())
    }

    /// The row's number as a spreadsheet shows it.
    fn number(&self) -> usize {
        self.index as usize + 1
    }

    /// The row with its blank cells put back, at least `width` wide.
    fn spread(&self, width: usize) -> Vec<SheetCell<'static>> {
        let width = self.cells.iter().map(|(column, _)| column + 1).fold(width, usize::max);
        let mut cells = vec![SheetCell::Text("".into()); width];
        for (column, cell) in &self.cells {
            cells[*column] = cell.clone();
        }
        cells
    }
}

/// Limits the total bytes read, since a thousand sheets can all point to one part of the file.
struct LimitedFile<'a> {
    file: Cursor<&'a [u8]>,
    bytes_left: u64,
}

impl Read for LimitedFile<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.file.read(buffer)?;
        let left = self.bytes_left.checked_sub(length as u64);
        self.bytes_left = left.ok_or_else(|| io::Error::other("its sheets repeat each other"))?;
        Ok(length)
    }
}

impl Seek for LimitedFile<'_> {
    fn seek(&mut self, place: SeekFrom) -> io::Result<u64> {
        self.file.seek(place)
    }
}

pub fn read(reader: &mut Reader, bytes: impl Read) -> Result<()> {
    let mut packed = Vec::new();
    bytes.take(limits::WORKBOOK_BYTES + 1).read_to_end(&mut packed)?;
    let size = packed.len() as u64;
    let most =
        (size * limits::WORKBOOK_RATIO).clamp(limits::SMALL_WORKBOOK_BYTES, limits::WORKBOOK_BYTES);
    ensure!(
        size <= most && unpacked_size(&packed, most).context(UNREADABLE)? <= most,
        "this workbook unpacks to over the limit of {} MiB for a file of its size; save it as CSV",
        most >> 20
    );
    let file =
        LimitedFile { file: Cursor::new(&packed), bytes_left: MOST_READINGS * size + (16 << 10) };
    let mut workbook = Xlsx::new(file).context(UNREADABLE)?;
    let sheets = workbook.sheets_metadata().to_vec();
    ensure!(
        sheets.len() <= limits::WORKBOOK_SHEETS,
        "this workbook is over the limit of {} sheets; save those with rounds as CSV",
        grouped(limits::WORKBOOK_SHEETS)
    );
    let mut has_records = false;
    for about in sheets.into_iter().filter(|about| about.typ == SheetType::WorkSheet) {
        let title = format!("sheet {}", quoted(&about.name));
        has_records |= read_sheet(reader, &mut workbook, &about.name).context(title)?;
    }
    if !has_records {
        invalid!(fix: UserOption::Column, "it has {NO_HEADER}");
    }
    Ok(())
}

/// Counts up to just over `most`, by unzipping, since a zip file may lie about its sizes.
fn unpacked_size(packed: &[u8], most: u64) -> Result<u64> {
    let mut archive = zip::ZipArchive::new(Cursor::new(packed))?;
    let mut size = 0;
    for at in 0..archive.len() {
        let room = (most + 1).saturating_sub(size);
        size += io::copy(&mut archive.by_index(at)?.take(room), &mut io::sink())?;
    }
    Ok(size)
}

/// Passes each non-blank row to `take` until it breaks. Only one row is in memory at a time.
fn each_row(
    workbook: &mut Workbook,
    sheet: &str,
    mut take: impl FnMut(SheetRow) -> ControlFlow<()>,
) -> Result<()> {
    let mut cells = workbook.worksheet_cells_reader(sheet).context(UNREADABLE)?;
    // Many cells can share one long text.
    let (mut row, mut size) = (None::<SheetRow>, 0);
    while let Some(found) = cells.next_cell().context(UNREADABLE)? {
        let ((index, column), cell) = (found.get_position(), cell_of(found.get_value()));
        size += cell.text().len() as u64;
        ensure!(size <= limits::WORKBOOK_BYTES, "its cells hold too much text");
        if cell.is_blank() {
            continue;
        }
        if row.take_if(|row| row.index != index).is_some_and(|whole| take(whole).is_break()) {
            return Ok(());
        }
        let filled = &mut row.get_or_insert(SheetRow { index, cells: Vec::new() }).cells;
        refuse_too_many_columns(filled.len().max(column as usize) + 1)?;
        filled.push((column as usize, cell));
    }
    let _ = row.map(take);
    Ok(())
}

fn cell_of(value: &DataRef) -> SheetCell<'static> {
    match *value {
        DataRef::Float(number) if number.is_finite() => SheetCell::Number(number),
        DataRef::DateTime(time) => {
            let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
            let date = format!("{year:04}-{month:02}-{day:02}");
            let hour = format!("{hour:02}:{minute:02}:{second:02}");
            SheetCell::Text(match time.as_f64() {
                days if days < 1.0 => hour.into(),
                days if days.fract() == 0.0 => date.into(),
                _ => format!("{date} {hour}").into(),
            })
        }
        _ => SheetCell::Text(calamine::Data::from(value.clone()).to_string().into()),
    }
}

/// Returns whether the sheet has rounds.
fn read_sheet(reader: &mut Reader, workbook: &mut Workbook, name: &str) -> Result<bool> {
    let names = Names::new(&reader.history.supplied.columns);
    let (mut top, mut has_cards) = (Vec::new(), false);
    each_row(workbook, name, |row| {
        has_cards |= row.texts().any(contains_cards);
        if top.len() < TOP_ROWS {
            top.push(row);
        } else if has_cards {
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(())
    })?;
    let scored = top.iter().enumerate().map(|(at, row)| (at, names.count_known(row.texts())));
    let heads_rounds =
        |&at: &usize| has_cards || top[at].texts().any(|text| names.is_for_cards(&text));
    let Some(header_at) = likeliest_header(scored).filter(heads_rounds) else {
        if has_cards {
            invalid!(fix: UserOption::Column, "it has cards, which would go unchecked, but {NO_HEADER}");
        }
        reader.history.other_sheets.extend((!top.is_empty()).then(|| name.to_string()));
        return Ok(false);
    };
    let (header, number) = (top[header_at].spread(0), top[header_at].number());
    refuse_cards_above(top[..header_at].iter().flat_map(SheetRow::texts))
        .with_context(|| format!("row {number}"))?;

    let (mark, faults) = (DecimalMark::LikelyPoint, SheetFaults::by("row"));
    let (mut sheet, mut rows_seen) = (Sheet::new(reader, &header, number, mark, faults)?, 0);
    each_row(workbook, name, |row| {
        rows_seen += 1;
        if rows_seen <= header_at + 1 {
            return ControlFlow::Continue(());
        }
        sheet.read_row(&row.spread(header.len()), row.number())
    })?;
    sheet.finish().map(|()| true)
}
