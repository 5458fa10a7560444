//! The form that a link carries: a typed hand as it is, or one round cut out of the files.

use super::form_values::{FormValues, PROFILE_TEXT};
use crate::fix::UserOption;
use crate::record::{excerpt, write_epoch};
use crate::report::{FindingRow, Report};
use crate::verdict::Verdict;

/// Cuts out the only round, or else the first that fails. Returns `None` unless `check` finds the
/// same in that round alone, since a fault may lie between rounds.
pub fn form_of(
    report: &Report,
    values: &FormValues,
    check: impl Fn(&FormValues) -> Option<Report>,
) -> Option<FormValues> {
    if !values.is_for_files() {
        return Some(values.clone());
    }
    let pairs = &report.proof()?.pairs;
    let is_failed_round = |row: &&FindingRow| row.verdict == Verdict::Fail && row.record.is_some();
    let failed = report.findings.iter().find(is_failed_round);
    let round = report.lone_round.as_ref().or_else(|| failed?.record.as_deref())?;
    let (_, header) =
        pairs.iter().find(|(pair, _)| failed.is_none_or(|row| row.epoch == Some(*pair)))?;

    let (header, round) = excerpt(header, round.clone());
    let mut record = Vec::new();
    write_epoch(&mut record, &header, [Ok(round)].into_iter(), true).ok()?;
    let kept = [
        UserOption::Profile.word(),
        PROFILE_TEXT,
        UserOption::Rule.word(),
        UserOption::Commitment.word(),
        UserOption::Answer.word(),
        UserOption::Exact.word(),
    ];
    let form = FormValues::for_record(str::from_utf8(&record).ok()?).keeping(values, &kept);

    let again = check(&form)?;
    let is_found_again = |row: &FindingRow| {
        again.findings.iter().any(|own| {
            (own.kind(), &own.expected, &own.recorded) == (row.kind(), &row.expected, &row.recorded)
        })
    };
    (again.verdict == report.verdict && failed.is_none_or(is_found_again)).then_some(form)
}
