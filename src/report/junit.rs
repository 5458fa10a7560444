//! A result as JUnit XML, for a CI server.

use crate::text::{joined, printable};
use crate::verdict::Verdict;
use anyhow::Result;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

pub struct Case {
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

impl Case {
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
    mut cases: Vec<Case>,
    verdict: Verdict,
    summary: &str,
) -> Result<String> {
    if verdict != Verdict::Pass && cases.iter().all(|case| case.verdict != verdict) {
        let (kind, message) = (verdict.to_string(), summary.into());
        cases.push(Case {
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
    let mut report = Report::new("bjverify");
    report.add_test_suite(suite);
    Ok(report.to_string()?)
}
