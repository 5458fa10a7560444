//! The top of a sheet's table, for asking what its columns hold.

use super::book::Sheet;
use super::cell::Row;
use super::table::Table;
use crate::record::schema::column::Column;
use crate::text::abridged;

#[derive(Debug, Clone)]
pub struct TablePreview {
    pub columns: Vec<ColumnPreview>,
    pub may_have_rounds: bool,
    /// Whether the table or a label anywhere in its file gives this value.
    pub has_server_seed: bool,
    pub has_commitment: bool,
    pub has_client_seed: bool,
    pub has_casino: bool,
}

#[derive(Debug, Clone)]
pub struct ColumnPreview {
    pub heading: String,
    /// The heading as a fix names it.
    pub key: String,
    /// Whether neither the heading nor the user says what the column holds.
    pub is_unknown: bool,
    pub first_cells: Vec<String>,
}

impl TablePreview {
    /// One for each table of a file. Call it before the tables settle their columns, which leaves none unknown.
    pub(super) fn all_in(tables: &[Table], sheets: &[Sheet]) -> Vec<Self> {
        let has = |wanted: Column| {
            let mut labels =
                sheets.iter().flat_map(|sheet| &sheet.blocks).flat_map(|it| &it.labels);
            labels.any(|(column, _)| *column == wanted)
                || tables.iter().any(|table| table.has(|column| *column == wanted))
        };
        let [has_server_seed, has_commitment, has_client_seed] =
            ["server_seed", "commitment", "client_seed"].map(|field| has(Column::Field(field)));
        let has_casino = has(Column::Casino) || has(Column::Field("profile"));
        let preview = |table: &Table| Self {
            columns: ColumnPreview::all_in(table),
            may_have_rounds: table.may_have_rounds(),
            has_server_seed,
            has_commitment,
            has_client_seed,
            has_casino,
        };
        tables.iter().map(preview).collect()
    }
}

impl ColumnPreview {
    fn all_in(table: &Table) -> Vec<Self> {
        let text = |row: &Row, column: usize| {
            let cell = row.cells.iter().find(|cell| cell.column == column);
            cell.map_or(String::new(), |cell| abridged(cell.trimmed(), 24))
        };
        let columns = table.columns.iter().map(|(&at, it)| Self {
            heading: it.heading.clone(),
            key: it.key(),
            is_unknown: it.column == Column::Unknown,
            first_cells: table.first_rows.iter().map(|row| text(row, at)).collect(),
        });
        columns.collect()
    }
}
