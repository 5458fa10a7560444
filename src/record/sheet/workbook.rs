//! Sheets saved as xlsx. Each one that has rounds is read, and the others are named.

use super::columns::Names;
use super::{
    Cell, DecimalMark, Faults, Sheet, TOP_ROWS, holds_cards, likeliest_header, refuse_cards_above,
};
use crate::control::Control;
use crate::record::{Reader, limits};
use crate::text::quoted;
use anyhow::{Context, Result, bail, ensure};
use calamine::{DataRef, Reader as _, SheetType, Xlsx};
use std::collections::BTreeMap;
use std::io::{self, Cursor, Read};

/// How a zip file, and so a workbook, starts.
pub const SIGNATURE: &[u8] = b"PK\x03\x04";

const UNREADABLE: &str = "this is no xlsx workbook, or it is damaged; unpack it if it is a zip of records, or save it as xlsx or CSV";

const NO_HEADER: &str =
    "no header row such as Nonce, My cards, Dealer cards; add one, or name its headings with";

/// The cells that hold something, by row and then by column, both from 0.
type Grid = BTreeMap<u32, Vec<(usize, Cell<'static>)>>;

pub fn read(reader: &mut Reader, bytes: impl Read) -> Result<()> {
    let mut packed = Vec::new();
    bytes.take(limits::WORKBOOK_BYTES + 1).read_to_end(&mut packed)?;
    ensure!(
        packed.len() as u64 <= limits::WORKBOOK_BYTES
            && unpacked_size(&packed).context(UNREADABLE)? <= limits::WORKBOOK_BYTES,
        "this workbook unpacks to over the limit of {} MiB; save it as CSV",
        limits::WORKBOOK_BYTES >> 20
    );
    let mut workbook = Xlsx::new(Cursor::new(&packed[..])).context(UNREADABLE)?;
    let mut has_records = false;
    for about in workbook.sheets_metadata().to_vec() {
        if about.typ != SheetType::WorkSheet {
            continue;
        }
        let title = format!("sheet {}", quoted(&about.name));
        let grid = grid_of(&mut workbook, &about.name).context(UNREADABLE)?;
        if read_sheet(reader, &grid).with_context(|| title.clone())? {
            has_records = true;
        } else if !grid.is_empty() {
            reader.other_sheets.push(about.name);
        }
    }
    if !has_records {
        bail!("it has {NO_HEADER} {}", Control::Column);
    }
    Ok(())
}

/// As far as the limit. The sizes that a zip file states need not be true.
fn unpacked_size(packed: &[u8]) -> Result<u64> {
    let mut archive = zip::ZipArchive::new(Cursor::new(packed))?;
    let mut size = 0;
    for at in 0..archive.len() {
        let room = (limits::WORKBOOK_BYTES + 1).saturating_sub(size);
        size += io::copy(&mut archive.by_index(at)?.take(room), &mut io::sink())?;
    }
    Ok(size)
}

fn grid_of(workbook: &mut Xlsx<Cursor<&[u8]>>, sheet: &str) -> Result<Grid> {
    let (mut cells, mut grid) = (workbook.worksheet_cells_reader(sheet)?, Grid::new());
    // Many cells can share one long text.
    let mut size = 0;
    while let Some(found) = cells.next_cell()? {
        let ((row, column), cell) = (found.get_position(), cell_of(found.get_value()));
        size += cell.text().len() as u64;
        ensure!(size <= limits::WORKBOOK_BYTES, "its cells hold too much text");
        if !cell.is_blank() {
            ensure!(column < limits::WORKBOOK_COLUMNS, "a row has too many columns");
            grid.entry(row).or_default().push((column as usize, cell));
        }
    }
    Ok(grid)
}

fn cell_of(value: &DataRef) -> Cell<'static> {
    match *value {
        DataRef::Float(number) if number.is_finite() => Cell::Number(number),
        DataRef::DateTime(time) => {
            let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
            let date = format!("{year:04}-{month:02}-{day:02}");
            let hour = format!("{hour:02}:{minute:02}:{second:02}");
            Cell::Text(match time.as_f64() {
                days if days < 1.0 => hour.into(),
                days if days.fract() == 0.0 => date.into(),
                _ => format!("{date} {hour}").into(),
            })
        }
        _ => Cell::Text(calamine::Data::from(value.clone()).to_string().into()),
    }
}

/// Says whether the sheet is one of rounds.
fn read_sheet(reader: &mut Reader, grid: &Grid) -> Result<bool> {
    let names = Names::new(&reader.supplied.columns);
    let texts = |row: &u32| grid[row].iter().map(|(_, cell)| cell.text());
    let top = grid.keys().take(TOP_ROWS).map(|row| (row, names.count_known(texts(row))));
    let has_cards = grid.keys().flat_map(texts).any(holds_cards);
    let heads_rounds = |row: &&u32| has_cards || texts(row).any(|text| names.is_for_cards(&text));
    let Some(header_row) = likeliest_header(top).filter(heads_rounds) else {
        ensure!(
            !has_cards,
            "it has cards, which would go unchecked, but {NO_HEADER} {}",
            Control::Column
        );
        return Ok(false);
    };
    let number = |row: &u32| *row as usize + 1;
    refuse_cards_above(grid.range(..header_row).flat_map(|(row, _)| texts(row)))
        .with_context(|| format!("row {}", number(header_row)))?;

    let header = spread(&grid[header_row], 0);
    let (mark, faults) = (DecimalMark::LikelyPoint, Faults::by("row"));
    let mut sheet = Sheet::new(reader, &header, number(header_row), mark, faults);
    for (row, cells) in grid.range(header_row..).skip(1) {
        sheet.read_row(&spread(cells, header.len()), number(row));
    }
    sheet.finish().map(|()| true)
}

/// A row with its blank cells, of this width at least.
fn spread(filled: &[(usize, Cell<'static>)], width: usize) -> Vec<Cell<'static>> {
    let width = filled.iter().map(|(column, _)| column + 1).fold(width, usize::max);
    let mut cells = vec![Cell::Text("".into()); width];
    for (column, cell) in filled {
        cells[*column] = cell.clone();
    }
    cells
}
