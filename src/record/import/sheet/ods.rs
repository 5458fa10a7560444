//! The cells of an ods workbook. calamine does not give its merged cells, hidden rows or currencies,
//! and expands every repeated row in memory, so they are read from the XML.

use super::book::refuse_too_many_columns;
use super::cell::{Cell, Kind, Row};
use super::workbook::{Archive, BoundedBook};
use super::xml::{Element, Node, walk};
use crate::record::grammar::amounts::currency_in;
use anyhow::Result;
use std::collections::HashSet;

pub const CONTENT: &str = "content.xml";

/// The most spaces that one element may stand for.
const MOST_SPACES: u32 = 1000;

#[derive(Default)]
struct Position {
    style: Option<String>,
    /// The styles that hide a sheet.
    hiding: HashSet<String>,
    row: Row,
    rows_repeated: u32,
    cell: Cell,
    columns_repeated: u32,
    /// The cell's text as it is shown.
    shown: String,
    is_in_paragraph: bool,
    is_in_comment: bool,
}

pub fn read(archive: &mut Archive, bounded: &mut BoundedBook) -> Result<()> {
    let mut at = Position::default();
    walk(archive, CONTENT, |node| at.visit(node, bounded))
}

fn count(element: &Element, name: &str) -> u32 {
    element.get(name).and_then(|count| count.parse().ok()).unwrap_or(1).max(1)
}

impl Position {
    fn visit(&mut self, node: Node, bounded: &mut BoundedBook) -> Result<()> {
        match node {
            Node::Start("annotation", _) => self.is_in_comment = true,
            Node::End("annotation") => self.is_in_comment = false,
            _ if self.is_in_comment => {}
            Node::Start("style", style) => self.style = style.get("name"),
            Node::Start("table-properties", it)
                if it.get("display").as_deref() == Some("false") =>
            {
                self.hiding.extend(self.style.clone());
            }
            Node::Start("table", sheet) => {
                let is_hidden =
                    sheet.get("style-name").is_some_and(|style| self.hiding.contains(&style));
                bounded.book.start_sheet(sheet.get("name").or(Some(String::new())), is_hidden)?;
                self.row = Row::new(1);
            }
            _ if bounded.book.sheets.is_empty() => {}
            Node::Start("table-row", row) => {
                self.row.is_hidden = row.get("visibility").is_some_and(|it| it != "visible");
                (self.rows_repeated, self.cell.column) = (count(&row, "number-rows-repeated"), 0);
            }
            Node::End("table-row") => self.end_row(bounded)?,
            Node::Start("table-cell" | "covered-table-cell", cell) => self.start_cell(&cell),
            Node::End(name @ ("table-cell" | "covered-table-cell")) => {
                self.end_cell(name == "table-cell")?
            }
            Node::Start("p", _) => {
                self.shown.extend((!self.shown.is_empty()).then_some('\n'));
                self.is_in_paragraph = true;
            }
            Node::End("p") => self.is_in_paragraph = false,
            Node::Start("s", spaces) => {
                let spaces = " ".repeat(count(&spaces, "c").min(MOST_SPACES) as usize);
                bounded.count(&spaces, 1)?;
                self.shown += &spaces;
            }
            Node::Text(text) if self.is_in_paragraph => self.shown += text,
            _ => {}
        }
        Ok(())
    }

    fn start_cell(&mut self, element: &Element) {
        let column = self.cell.column;
        let number = element.get("value").and_then(|value| value.parse().ok());
        let cell = match (number, element.get("date-value"), element.get("boolean-value")) {
            (Some(number), ..) if element.get("value-type").as_deref() != Some("string") => {
                Cell::of_number(column, number)
            }
            (_, Some(date), _) => {
                Cell { kind: Kind::Date, ..Cell::of_text(column, date.replace('T', " ")) }
            }
            (.., truth) => Cell::of_text(column, truth.unwrap_or_default()),
        };
        let rows_below = count(element, "number-rows-spanned") - 1;
        self.cell = Cell { is_formula: element.get("formula").is_some(), rows_below, ..cell };
        self.columns_repeated = count(element, "number-columns-repeated");
        self.shown.clear();
    }

    /// A cell that a merged one covers may keep a value of its own, which nobody sees.
    fn end_cell(&mut self, is_seen: bool) -> Result<()> {
        let cell = &mut self.cell;
        match cell.kind {
            Kind::Number => cell.currency = currency_in(&self.shown).map(String::from),
            Kind::Text if cell.text.is_empty() => cell.text = std::mem::take(&mut self.shown),
            _ => {}
        }
        let columns = cell.column..cell.column.saturating_add(self.columns_repeated as usize);
        if is_seen && !cell.is_blank() {
            refuse_too_many_columns(columns.end)?;
            self.row.cells.extend(columns.clone().map(|column| Cell { column, ..cell.clone() }));
        }
        cell.column = columns.end;
        Ok(())
    }

    fn end_row(&mut self, bounded: &mut BoundedBook) -> Result<()> {
        let next = Row::new(self.row.number.saturating_add(self.rows_repeated));
        let row = std::mem::replace(&mut self.row, next);
        for cell in &row.cells {
            bounded.count(&cell.text, self.rows_repeated.into())?;
        }
        if !row.cells.is_empty() {
            for number in row.number..self.row.number {
                bounded.book.push(Row { number, ..row.clone() })?;
            }
        }
        Ok(())
    }
}
