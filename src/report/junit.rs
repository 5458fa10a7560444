//! A result as JUnit XML, in the form that both Jenkins' xUnit schema and GitLab take.

use super::result::{Part, Report};
use super::rows::{CheckRow, FindingRow, LiveRow, Status};
use crate::text::{joined, printable};
use crate::verdict::Verdict;
use maud::{Markup, PreEscaped, html};

struct JunitCase {
    name: String,
    status: Status,
    /// The code of the case's first finding, or else its verdict.
    kind: &'static str,
    message: String,
    lines: Vec<String>,
}

/// A case for each vector, or else for each check.
pub fn report_junit(report: &Report) -> String {
    let command = match report.part {
        Part::Verdict => "epoch",
        _ => report.job,
    };
    let mut cases: Vec<JunitCase> = match &report.part {
        Part::Vectors(vectors) => {
            vectors.iter().map(|(name, finding)| of_vector(name, finding.as_ref())).collect()
        }
        _ => report.checks.iter().map(|row| of_check(row, report)).collect(),
    };
    // If no case explains the verdict, add one, so that the file is green only for a pass.
    let status = Status::of(report.verdict, true);
    if report.verdict != Verdict::Pass && cases.iter().all(|case| case.status != status) {
        let (kind, message) = (report.verdict.word(), joined(&report.summary, " "));
        let lines = report.summary.clone();
        cases.push(JunitCase { name: "verdict".into(), status, kind, message, lines });
    }
    let with = |status| cases.iter().filter(|case| case.status == status).count();
    let (failures, errors) = (with(Status::Fail) + with(Status::Flag), with(Status::Incomplete));
    // Every time is 0, since the same input must give the same bytes.
    let xml = html! {
        (PreEscaped(r#"<?xml version="1.0" encoding="UTF-8"?>"#)) "\n"
        testsuites name="bjverify" tests=(cases.len()) failures=(failures) errors=(errors) time="0" { "\n"
            testsuite name={ "bjverify " (command) } tests=(cases.len()) failures=(failures) errors=(errors) skipped=(with(Status::Skipped)) time="0" { "\n"
                @for case in &cases { (test_case(case, command)) "\n" }
            } "\n"
        } "\n"
    };
    xml.into_string()
}

/// Missing proof is an error and not a skip, since a server shows a skip as green.
fn test_case(case: &JunitCase, command: &str) -> Markup {
    let (message, text) =
        (in_xml(&case.message), joined(case.lines.iter().map(|line| in_xml(line)), "\n"));
    html! {
        testcase name=(in_xml(&case.name)) classname={ "bjverify." (command) } time="0" {
            @match case.status {
                Status::Pass => @if !text.is_empty() { system-out { (text) } },
                Status::Skipped => skipped message=(message) {},
                Status::Incomplete => error type=(case.kind) message=(message) { (text) },
                Status::Fail | Status::Flag => failure type=(case.kind) message=(message) { (text) },
            }
        }
    }
}

/// XML has no way to write these two characters, even escaped.
fn in_xml(text: &str) -> String {
    printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

fn of_vector(name: &str, finding: Option<&FindingRow>) -> JunitCase {
    JunitCase {
        name: name.into(),
        status: Status::of(finding.map_or(Verdict::Pass, |finding| finding.verdict), true),
        kind: finding.map_or("", |finding| finding.code),
        message: joined(finding.map(|finding| &finding.message), ""),
        lines: finding.into_iter().map(in_a_line).collect(),
    }
}

fn of_check(row: &CheckRow, report: &Report) -> JunitCase {
    let is_own = |finding: &&FindingRow| {
        let has_test =
            |test: &LiveRow| finding.live.iter().any(|live| live.tests.contains(&test.tests[0]));
        finding.check == row.id
            || finding.rule.is_some_and(|rule| row.id == rule)
            || row.live.iter().any(has_test)
    };
    let findings: Vec<&FindingRow> = report.findings.iter().filter(is_own).collect();
    let control = row.live.iter().map(|live| live.control.clone());
    let lines = control.chain([row.count_and_remarks()]);
    let of_findings =
        findings.iter().filter(|_| row.live.is_none()).map(|finding| in_a_line(finding));
    JunitCase {
        name: row.name(),
        status: row.status,
        kind: findings.first().map_or(row.verdict.word(), |first| first.code),
        message: findings.first().map_or(row.count_and_remarks(), |first| first.message.clone()),
        lines: lines.chain(of_findings).chain(row.exchange_lines()).collect(),
    }
}

fn in_a_line(finding: &FindingRow) -> String {
    let place = Some(finding.place_in_input()).filter(|place| !place.is_empty());
    joined(place.iter().chain([&finding.message]), ": ")
}
