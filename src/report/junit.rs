//! A result as JUnit XML, for a CI server.

use super::{CheckRow, FindingRow, Report, Status};
use crate::text::{joined, printable};
use crate::verdict::Verdict;
use anyhow::Result;
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

pub struct JunitCase {
    pub name: String,
    pub verdict: Verdict,
    pub is_skipped: bool,
    /// What sort of failure it would be.
    pub kind: String,
    pub message: String,
    pub lines: Vec<String>,
}

/// XML has no way to write these two, even escaped.
fn in_xml(text: &str) -> String {
    printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

impl JunitCase {
    /// Missing proof is an error and not a skip, since a server shows a skip as green.
    fn status(&self) -> TestCaseStatus {
        let mut status = match self.verdict {
            Verdict::Pass if self.is_skipped => TestCaseStatus::skipped(),
            Verdict::Pass => return TestCaseStatus::success(),
            Verdict::Incomplete => TestCaseStatus::non_success(NonSuccessKind::Error),
            _ => TestCaseStatus::non_success(NonSuccessKind::Failure),
        };
        status.set_type(&self.kind).set_message(in_xml(&self.message));
        status
    }
}

/// If no case accounts for the verdict, one more does, so that the file is green only for a pass.
pub fn junit(
    command: &str,
    mut cases: Vec<JunitCase>,
    verdict: Verdict,
    summary: &str,
) -> Result<String> {
    if verdict != Verdict::Pass && cases.iter().all(|case| case.verdict != verdict) {
        let (kind, message) = (verdict.to_string(), summary.into());
        cases.push(JunitCase {
            name: "verdict".into(),
            verdict,
            is_skipped: false,
            kind,
            message,
            lines: Vec::new(),
        });
    }
    let mut suite = TestSuite::new(format!("bjverify {command}"));
    for case in cases {
        let mut test = TestCase::new(in_xml(&case.name), case.status());
        test.set_classname(format!("bjverify.{command}"));
        if !case.lines.is_empty() {
            test.set_system_out(joined(case.lines.iter().map(|line| in_xml(line)), "\n"));
        }
        suite.add_test_case(test);
    }
    let mut report = quick_junit::Report::new("bjverify");
    report.add_test_suite(suite);
    Ok(report.to_string()?)
}

/// A case for each vector, or else for each check.
pub fn report_junit(command: &str, report: &Report) -> Result<String> {
    let of_vector = |(name, finding): &(String, Option<FindingRow>)| JunitCase {
        name: name.clone(),
        verdict: finding.as_ref().map(|finding| finding.verdict).unwrap_or_default(),
        is_skipped: false,
        kind: joined(finding.iter().map(|finding| finding.check), ""),
        message: joined(finding.iter().map(|finding| &finding.message), ""),
        lines: finding.iter().map(in_a_line).collect(),
    };
    let mut cases: Vec<JunitCase> = report.vectors.iter().map(of_vector).collect();
    if cases.is_empty() {
        let is_shown = |row: &&CheckRow| report.audit.as_ref().is_none_or(|it| it.concerns(row.id));
        cases.extend(report.checks.iter().filter(is_shown).map(|row| of_check(row, report)));
    }
    junit(command, cases, report.verdict, &joined(&report.summary, " "))
}

fn of_check(row: &CheckRow, report: &Report) -> JunitCase {
    let is_own = |finding: &&FindingRow| finding.check == row.id || finding.rule == Some(row.id);
    let findings: Vec<&FindingRow> = report.findings.iter().filter(is_own).collect();
    let count = format!("{} checked, {} wrong", row.checked, row.failed);
    let message = findings.first().map(|first| &first.message).or(row.reason.as_ref());
    let measured = joined([&count].into_iter().chain(&row.reason).chain(&row.detail), "; ");
    JunitCase {
        name: row.id.to_string(),
        verdict: row.verdict,
        is_skipped: row.status == Status::Skipped,
        kind: row.verdict.to_string(),
        message: message.unwrap_or(&count).clone(),
        lines: [measured].into_iter().chain(findings.into_iter().map(in_a_line)).collect(),
    }
}

fn in_a_line(finding: &FindingRow) -> String {
    let place = Some(finding.place_in_input()).filter(|place| !place.is_empty());
    joined(place.iter().chain([&finding.message]), ": ")
}
