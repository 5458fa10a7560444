//! Tells a row of headings from any other row, and finds the tables that it heads.

use super::cell::{Cell, Row};
use super::headings::Names;
use crate::record::schema::column::{Column, Owner, Part};

#[derive(Clone)]
pub struct Heading {
    /// The column's place in the sheet.
    pub at: usize,
    pub text: String,
    pub column: Column,
}

impl Heading {
    fn is_telling(&self) -> bool {
        !matches!(self.column, Column::Unknown | Column::Ignored | Column::Counter)
    }

    fn owner(&self) -> Option<Owner> {
        match self.column {
            Column::Cards(owner, part) if part != Part::Total => Some(owner),
            _ => None,
        }
    }
}

pub fn headings_of(cells: &[Cell], names: &Names) -> Vec<Heading> {
    let heading = |cell: &Cell| Heading {
        at: cell.column,
        text: cell.trimmed().into(),
        column: names.column(cell.trimmed()),
    };
    cells.iter().map(heading).collect()
}

pub fn count_telling(headings: &[Heading]) -> usize {
    headings.iter().filter(|heading| heading.is_telling()).count()
}

fn has_cards(headings: &[Heading]) -> bool {
    headings.iter().any(|it| it.owner().is_some() || it.column == Column::Field("cards"))
}

/// Whether these are the headings of rounds, and not a label such as "Client seed" beside "me".
pub fn heads_rounds(headings: &[Heading]) -> bool {
    let has_list = headings.iter().any(|it| it.column == Column::Field("cards"));
    has_cards(headings)
        && count_telling(headings) > if has_list || has_both_sides(headings) { 1 } else { 2 }
}

fn has_both_sides(headings: &[Heading]) -> bool {
    let mut owners = headings.iter().filter_map(Heading::owner);
    owners.next().is_some_and(|first| owners.any(|other| other != first))
}

/// `None` for a row of values. Some words, such as "Banker" and "Win", are both values and headings.
pub fn read(row: &Row, names: &Names) -> Option<Vec<Heading>> {
    // Most rows are rounds, and a cell with two cards shows that at little cost.
    if row.cells.iter().any(|cell| cell.card_count() > 1) {
        return None;
    }
    let headings = headings_of(&row.cells, names);
    let unknown = row.cells.iter().zip(&headings).filter(|(_, it)| it.column == Column::Unknown);
    let values = unknown.map(|(cell, _)| cell).filter(|cell| cell.is_value()).count();
    (count_telling(&headings) > 2 * values).then_some(headings)
}

/// The headings of two rows as one, where "Player" and "Dealer" stand over "Cards" and "Total".
pub fn under_groups(above: &Row, row: &Row, names: &Names) -> Option<Vec<Heading>> {
    if row.cells.iter().any(Cell::is_value) {
        return None;
    }
    let mut headings = Vec::new();
    for cell in &row.cells {
        let group = above.cells.iter().rfind(|group| group.column <= cell.column);
        let both = group.map(|group| format!("{} {}", group.trimmed(), cell.trimmed()));
        let is_cards = |text: &String| {
            !cell.is_copy
                && names.column(cell.trimmed()) != Column::Field("split")
                && matches!(names.column(text), Column::Cards(..))
        };
        headings
            .push(Cell::of_text(cell.column, both.filter(is_cards).unwrap_or(cell.text.clone())));
    }
    let is_grouped =
        headings.iter().zip(&row.cells).filter(|(one, own)| one.text != own.text).count() > 1;
    let is_alone = |group: &&Cell| row.cells.iter().all(|cell| cell.column != group.column);
    headings.extend(above.cells.iter().filter(is_alone).cloned());
    headings.sort_by_key(|cell| cell.column);

    Some(headings_of(&headings, names)).filter(|all| is_grouped && has_both_sides(all))
}

/// Cuts a row of headings into the tables that stand side by side.
pub fn side_by_side(headings: Vec<Heading>) -> Vec<Vec<Heading>> {
    let mut tables: Vec<Vec<Heading>> = Vec::new();
    for (at, heading) in headings.iter().enumerate() {
        let starts_table = tables.last().is_some_and(|table| {
            let follows_gap = heading.at > headings[at - 1].at + 1;
            let starts_again = follows_gap || heading.text == table[0].text;
            starts_again && has_both_sides(table) && has_both_sides(&headings[at..])
        });
        match tables.last_mut() {
            Some(table) if !starts_table => table.push(heading.clone()),
            _ => tables.push(vec![heading.clone()]),
        }
    }
    tables
}

/// The first column past a gap that follows all of a table's cards. People keep sums and seeds there.
pub fn aside_from(headings: &[Heading]) -> usize {
    let last_cards = headings.iter().rposition(|it| it.owner().is_some()).unwrap_or(0);
    let mut pairs = headings[last_cards..].windows(2);
    let before_gap = pairs.find(|pair| pair[1].at > pair[0].at + 1).map(|pair| &pair[0]);
    before_gap.or(headings.last()).map_or(0, |heading| heading.at + 2)
}
