//! The parts of a sheet or a workbook that were not read. A result names each.

#[derive(Debug, Clone)]
pub struct LeftOut {
    /// An index into the history's inputs.
    pub input: usize,
    /// `None` for a CSV file.
    pub sheet: Option<String>,
    pub what: Omission,
}

#[derive(Debug, Clone)]
pub enum Omission {
    HiddenSheet,
    SheetWithoutRounds,
    /// Titles, totals and remarks, as runs from a first row to a last.
    Rows(Vec<(u32, u32)>),
    /// Columns that hold nothing to check, by heading or by letter.
    Columns(Vec<String>),
}
