//! The top of a sheet's table, for asking what its columns hold.

use super::book::Sheet;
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
    /// Whether neither the heading nor the user says what the column holds.
    pub is_unknown: bool,
    pub first_cells: Vec<String>,
}

impl TablePreview {
    /// It must be made before the table settles its columns, which leaves none unknown.
    pub(super) fn of(table: &Table, tables: &[Table], sheets: &[Sheet]) -> Self {
        let has = |wanted: Column| {
            let mut labels =
                sheets.iter().flat_map(|sheet| &sheet.blocks).flat_map(|it| &it.labels);
            labels.any(|(column, _)| *column == wanted)
                || tables.iter().any(|table| table.has(|column| *column == wanted))
        };
        let cell = |row: usize, column: usize| {
            let cell = table.first_rows[row].cells.iter().find(|cell| cell.column == column);
            cell.map_or(String::new(), |cell| abridged(cell.trimmed(), 24))
        };
        let columns = table.columns.iter().map(|(&at, it)| ColumnPreview {
            heading: it.heading.clone(),
            is_unknown: it.column == Column::Unknown,
            first_cells: (0..table.first_rows.len()).map(|row| cell(row, at)).collect(),
        });
        Self {
            columns: columns.collect(),
            may_have_rounds: table.may_have_rounds(),
            has_server_seed: has(Column::Field("server_seed")),
            has_commitment: has(Column::Field("commitment")),
            has_client_seed: has(Column::Field("client_seed")),
            has_casino: has(Column::Casino) || has(Column::Field("profile")),
        }
    }
}
