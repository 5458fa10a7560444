//! The cells of an xlsx workbook. calamine reads their values and formats. It does not tell which
//! rows are hidden, or whether formulas were worked out, so those come from the XML.

use super::cell::{Cell, Kind, Row};
use super::workbook::{Archive, BoundedBook, UNREADABLE};
use super::xml::{Node, walk};
use crate::record::grammar::amounts::currency_in;
use crate::text::quoted;
use anyhow::{Context, Result};
use calamine::{DataRef, Reader as _, SheetType, SheetVisible, Style, Xlsx};
use std::collections::HashMap;
use std::io::{self, Cursor, Read, Seek, SeekFrom};

/// A sheet is read twice, and the zip's index and buffers take some more.
const MOST_READINGS: u64 = 4;

type Workbook<'a> = Xlsx<LimitedFile<'a>>;

/// Limits the total bytes read, since a thousand sheets can all point to one part of the file.
struct LimitedFile<'a> {
    file: Cursor<&'a [u8]>,
    bytes_left: u64,
}

impl Read for LimitedFile<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.file.read(buffer)?;
        let left = self.bytes_left.checked_sub(length as u64);
        self.bytes_left = left.ok_or_else(|| {
            io::Error::other("this workbook's sheets repeat each other; save it as CSV")
        })?;
        Ok(length)
    }
}

impl Seek for LimitedFile<'_> {
    fn seek(&mut self, place: SeekFrom) -> io::Result<u64> {
        self.file.seek(place)
    }
}

#[derive(Default)]
struct Contents {
    /// The part of the zip file that has each sheet, by the sheet's name.
    parts: HashMap<String, String>,
    /// A library that writes formulas asks the spreadsheet to work them out, and saves 0 meanwhile.
    is_uncalculated: bool,
}

#[derive(Clone, Copy, Default)]
struct Marks {
    is_hidden: bool,
    is_formula: bool,
}

pub fn read(packed: &[u8], archive: &mut Archive, bounded: &mut BoundedBook) -> Result<()> {
    let bytes_left = MOST_READINGS * packed.len() as u64 + (16 << 10);
    let mut workbook =
        Xlsx::new(LimitedFile { file: Cursor::new(packed), bytes_left }).context(UNREADABLE)?;
    let contents = contents(archive)?;
    let sheets = workbook.sheets_metadata().to_vec();
    for about in sheets.into_iter().filter(|about| about.typ == SheetType::WorkSheet) {
        bounded
            .book
            .start_sheet(Some(about.name.clone()), about.visible != SheetVisible::Visible)?;
        let read = read_sheet(&mut workbook, archive, &contents, &about.name, bounded);
        read.with_context(|| format!("sheet {}", quoted(&about.name)))?;
    }
    Ok(())
}

fn contents(archive: &mut Archive) -> Result<Contents> {
    let (mut contents, mut targets) = (Contents::default(), HashMap::new());
    walk(archive, "xl/_rels/workbook.xml.rels", |node| {
        if let Node::Start("Relationship", link) = node {
            targets.extend(link.get("Id").zip(link.get("Target")));
        }
        Ok(())
    })?;
    walk(archive, "xl/workbook.xml", |node| {
        match node {
            Node::Start("sheet", sheet) => {
                let target = sheet.get("id").and_then(|id| targets.get(&id)).context(UNREADABLE)?;
                let part = target.strip_prefix('/').map_or(format!("xl/{target}"), String::from);
                contents.parts.insert(sheet.get("name").unwrap_or_default(), part);
            }
            Node::Start("calcPr", settings) => {
                contents.is_uncalculated = settings.is_set("fullCalcOnLoad")
            }
            _ => {}
        }
        Ok(())
    })?;
    Ok(contents)
}

/// One for each cell, in the order of the file, which is the order in which calamine gives them.
fn marks(archive: &mut Archive, part: &str) -> Result<Vec<Marks>> {
    let (mut marks, mut is_hidden) = (Vec::<Marks>::new(), false);
    walk(archive, part, |node| {
        match node {
            Node::Start("row", row) => is_hidden = row.is_set("hidden"),
            Node::Start("c", _) => marks.push(Marks { is_hidden, is_formula: false }),
            Node::Start("f", _) => {
                marks.last_mut().into_iter().for_each(|cell| cell.is_formula = true)
            }
            Node::End("sheetData") => marks.push(Marks::default()),
            _ => {}
        }
        Ok(())
    })?;
    Ok(marks)
}

fn read_sheet(
    workbook: &mut Workbook,
    archive: &mut Archive,
    contents: &Contents,
    name: &str,
    bounded: &mut BoundedBook,
) -> Result<()> {
    let merges = workbook.merge_cells_by_sheet_name(name).context(UNREADABLE)?;
    let rows_below: HashMap<(u32, u32), u32> =
        merges.iter().map(|it| (it.start, it.end.0.saturating_sub(it.start.0))).collect();
    let mut marks = marks(archive, contents.parts.get(name).context(UNREADABLE)?)?.into_iter();
    let mut cells = workbook.worksheet_cells_reader(name).context(UNREADABLE)?;
    let mut row = Row::default();
    while let Some((found, style)) = cells.next_cell_with_style_id().context(UNREADABLE)? {
        let (place @ (index, column), marks) =
            (found.get_position(), marks.next().unwrap_or_default());
        let mut cell = cell_of(column as usize, found.get_value());
        bounded.count(&cell.text, 1)?;
        if marks.is_formula && contents.is_uncalculated && matches!(&*cell.text, "" | "0") {
            cell.kind = Kind::NotCalculated;
        } else if cell.kind == Kind::Number {
            cell.currency = cells.styles().get(style).and_then(currency_of);
        }
        if row.number != index + 1 {
            let next = Row { is_hidden: marks.is_hidden, ..Row::new(index + 1) };
            bounded.book.push(std::mem::replace(&mut row, next))?;
        }
        let rows_below = rows_below.get(&place).copied().unwrap_or_default();
        row.cells.extend((!cell.is_blank()).then_some(Cell {
            is_formula: marks.is_formula,
            rows_below,
            ..cell
        }));
        super::book::refuse_too_many_columns(row.cells.len())?;
    }
    bounded.book.push(row)
}

/// In a format, `[$€-407]` is a euro sign, and `[$-409]` only a language.
fn currency_of(style: &Style) -> Option<String> {
    currency_in(&style.number_format.as_ref()?.format_code.replace("[$", "[")).map(String::from)
}

fn cell_of(column: usize, value: &DataRef) -> Cell {
    match *value {
        DataRef::Float(number) if number.is_finite() => Cell::of_number(column, number),
        DataRef::DateTime(time) => {
            let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
            let date = format!("{year:04}-{month:02}-{day:02}");
            let hour = format!("{hour:02}:{minute:02}:{second:02}");
            let text = match time.as_f64() {
                days if days < 1.0 => hour,
                days if days.fract() == 0.0 => date,
                _ => format!("{date} {hour}"),
            };
            Cell { kind: Kind::Date, ..Cell::of_text(column, text) }
        }
        _ => Cell::of_text(column, calamine::Data::from(value.clone()).to_string()),
    }
}
