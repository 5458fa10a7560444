//! Every finding of an audit, as a sheet.

use super::build::finding_row;
use super::causes::{id, severity};
use super::{AuditReport, FindingRow};
use crate::record::Time;
use crate::text::{joined, printable};
use crate::verdict::Severity;
use crate::verify::{Finding, ResolvedEpoch, Tally};
use anyhow::Result;
use std::cmp::Reverse;

/// Without the byte-order mark, Excel does not read the file as UTF-8.
pub const FINDINGS_HEADER: &str = "\u{feff}number,cause,severity,status,verdict,check,file,line,epoch,nonce,round,id,time,rounds,recorded,expected,owed,currency,message";

#[derive(Debug, Clone)]
pub struct Listed {
    cause: String,
    severity: Severity,
    currency: Option<String>,
    row: FindingRow,
}

/// The gravest first. `None` unless the tally kept all.
pub fn listed(tally: &Tally, epochs: &[ResolvedEpoch]) -> Option<Vec<Listed>> {
    let list = |finding: &Finding| {
        let in_epoch = finding.at.epoch.zip(finding.record());
        Listed {
            cause: id(finding),
            severity: severity(finding),
            currency: in_epoch.and_then(|(epoch, round)| epochs[epoch].currency_of(round)),
            row: FindingRow { record: None, ..finding_row(finding, epochs) },
        }
    };
    let mut all: Vec<Listed> = tally.findings.all()?.map(list).collect();
    all.sort_by_cached_key(|Listed { cause, severity, row, .. }| {
        (*severity, Reverse(row.verdict), cause.clone(), row.epoch, row.nonce, row.round)
    });
    Some(all)
}

/// Marks as text whatever a spreadsheet would run as a formula. One that splits cells at `;` does
/// not heed our quotation marks, so each part counts as a cell.
fn as_text(cell: &str) -> String {
    let mark = |part: &str| {
        let start = part.trim_start_matches(|c: char| c == '"' || c.is_whitespace());
        if start.starts_with(['=', '+', '-', '@']) { format!("'{part}") } else { part.into() }
    };
    joined(printable(cell).split(';').map(mark), ";")
}

pub fn findings_csv(audit: &AuditReport) -> Result<Vec<u8>> {
    let mut sheet = csv::WriterBuilder::new()
        .quote_style(csv::QuoteStyle::NonNumeric)
        .from_writer(format!("{FINDINGS_HEADER}\n").into_bytes());
    for (number, Listed { cause, severity, currency, row }) in (1_u64..).zip(&audit.all_findings) {
        let status = audit.causes.iter().find(|it| it.id == *cause).map(|it| &it.status);
        let cells = [
            number.to_string(),
            cause.clone(),
            severity.to_string(),
            joined(status, ""),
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
            joined(currency, ""),
            row.message.clone(),
        ];
        sheet.write_record(cells.iter().map(|cell| as_text(cell)))?;
    }
    Ok(sheet.into_inner()?)
}
