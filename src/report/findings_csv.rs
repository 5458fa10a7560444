//! Every finding of an audit, as a sheet.

use super::causes::index_of;
use super::parts::AuditPart;
use super::words::advice::HOUSE_LOSES;
use crate::record::Time;
use crate::text::{joined, printable};
use anyhow::Result;

/// Without the byte-order mark, Excel does not read the file as UTF-8.
/// A later run knows its own sheets by this start, so further columns follow it.
pub const FINDINGS_HEADER: &str = "\u{feff}number,cause,severity,status,verdict,check,file,line,epoch,nonce,round,id,time,rounds,recorded,expected,owed,currency,message";

/// Marks as text whatever a spreadsheet would run as a formula. A spreadsheet that splits cells at
/// `;` ignores our quotation marks, so each part counts as a cell.
fn as_text(cell: &str) -> String {
    let mark = |part: &str| {
        let start = part.trim_start_matches(|c: char| c == '"' || c.is_whitespace());
        if start.starts_with(['=', '+', '-', '@']) { format!("'{part}") } else { part.into() }
    };
    joined(printable(cell).split(';').map(mark), ";")
}

pub fn findings_csv(audit: &AuditPart) -> Result<Vec<u8>> {
    let header = format!("{FINDINGS_HEADER},account,title");
    let mut sheet = csv::WriterBuilder::new()
        .quote_style(csv::QuoteStyle::NonNumeric)
        .from_writer(format!("{header}\n").into_bytes());
    for (number, row) in (1_u64..).zip(&audit.all_findings) {
        let cause = index_of(row, &audit.causes).map(|at| &audit.causes[at]);
        let cells = [
            number.to_string(),
            joined(cause.map(|it| &it.id), ""),
            joined(cause.map(|it| it.severity), ""),
            joined(cause.map(|it| &it.status), ""),
            row.verdict.to_string(),
            row.check.to_string(),
            joined(row.file.as_deref().map(|file| audit.short_name(file)), ""),
            joined(row.line, ""),
            joined(row.epoch, ""),
            joined(row.nonce, ""),
            joined(row.round, ""),
            joined(row.bet_number.as_ref().or(row.id.as_ref()), ""),
            joined(row.time.as_ref().map(Time::of), ""),
            joined(row.rounds, ""),
            joined(&row.recorded, ""),
            joined(&row.expected, ""),
            joined(&row.owed, ""),
            joined(&row.currency, ""),
            row.message.clone(),
            joined(&row.account, ""),
            joined(cause.map(|it| &it.title), ""),
        ];
        sheet.write_record(cells.iter().map(|cell| as_text(cell)))?;
    }
    // `all_findings` lacks the bets on which the house loses, since they fail no check.
    let losing_bets = audit.causes.iter().filter(|cause| cause.code == HOUSE_LOSES);
    for (number, cause) in (audit.all_findings.len() + 1..).zip(losing_bets) {
        let cell = |heading: &str| match heading.trim_start_matches('\u{feff}') {
            "number" => number.to_string(),
            "cause" => cause.id.clone(),
            "severity" => cause.severity.to_string(),
            "status" => cause.status.clone(),
            "verdict" => cause.verdict.to_string(),
            "message" => cause.account.what_happened.join(" "),
            "title" => cause.title.clone(),
            _ => String::new(),
        };
        sheet.write_record(header.split(',').map(|heading| as_text(&cell(heading))))?;
    }
    Ok(sheet.into_inner()?)
}
