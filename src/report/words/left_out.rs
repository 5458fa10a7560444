//! Names what was left out of a sheet or a workbook.

use super::listed;
use crate::record::{History, LeftOut, Omission};
use crate::text::{grouped, quoted, without_folders};

const MOST_NAMED: usize = 30;

pub fn note(left_out: &LeftOut, history: &History) -> String {
    let file = history.inputs.get(left_out.input).filter(|_| history.inputs.len() > 1);
    let file = file.map(|file| quoted(without_folders(&file.name)));
    let sheet = left_out.sheet.as_ref().map(|sheet| format!("the sheet {}", quoted(sheet)));
    let place = match (sheet, file) {
        (Some(sheet), Some(file)) => format!("{sheet} of {file}"),
        (sheet, file) => sheet.or(file).unwrap_or("the sheet".into()),
    };
    match &left_out.what {
        Omission::HiddenSheet => format!("{place} is hidden, and was not read"),
        Omission::SheetWithoutRounds => format!("{place} has no rows of hands, and was not read"),
        Omission::Rows(runs) => {
            let run = |&(first, last): &(u32, u32)| {
                if first == last { first.to_string() } else { format!("{first} to {last}") }
            };
            let rows = first_of(runs.iter().map(run).collect());
            match runs[..] {
                [(first, last)] if first == last => {
                    format!("in {place}, row {rows} is not a hand, and was not checked")
                }
                _ => format!("in {place}, rows {rows} are not hands, and were not checked"),
            }
        }
        Omission::Columns(names) => {
            let columns = first_of(names.iter().map(|name| quoted(name)).collect());
            match names.len() {
                1 => format!("in {place}, the column {columns} was not checked"),
                _ => format!("in {place}, the columns {columns} were not checked"),
            }
        }
    }
}

fn first_of(mut items: Vec<String>) -> String {
    if items.len() > MOST_NAMED {
        let more = items.split_off(MOST_NAMED).len();
        items.push(format!("{} more", grouped(more)));
    }
    listed(items)
}
