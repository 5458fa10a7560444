//! Turns a probe's tests into a result.

use super::live_causes::{self, LiveFailure};
use super::parts::ProbeFigures;
use super::result::{Part, ProbePart, Report};
use super::rows::{CheckId, CheckRow, FindingRow};
use super::words::{self, Wording};
use crate::audit::LiveTest;
use crate::settings::Table;
use crate::verdict::Verdict;
use crate::verify::Whereabouts;

impl Report {
    /// `verification` is the result for all the rounds that were played.
    pub fn of_probe(
        table: &Table,
        tests: Vec<LiveTest>,
        failures: &[LiveFailure],
        figures: ProbeFigures,
        verification: Option<Self>,
    ) -> Self {
        let mut report = verification.clone().unwrap_or_default();
        let halt = figures.halted.iter().map(|_| Verdict::Incomplete);
        let verdicts = tests.iter().map(|test| test.verdict).chain(halt);
        report.verdict = verdicts.fold(report.verdict, Verdict::max);
        let causes = live_causes::of_probe(&tests, failures, &report.groups);
        let failed = causes.iter().filter_map(|cause| {
            live_causes::finding(cause, &tests, |test| CheckId::LiveTest(test.id.clone()))
        });
        let mut unjudged: Vec<&LiveTest> =
            tests.iter().filter(|test| test.verdict == Verdict::Incomplete).collect();
        unjudged.sort_by_key(|test| test.severity);
        report.findings = failed.chain(unjudged.into_iter().map(finding)).collect();
        report.findings_total = report.findings.len() as u64;
        report.checks = tests.iter().map(CheckRow::of_live_test).collect();
        (report.profile, report.game) = (Some(table.profile.name.clone()), Some(table.game));
        report.not_proven = words::probe::NOT_PROVEN.to_vec();
        report.lone_round = None;
        // The advice for a player does not fit whoever tests a table.
        (report.next_steps, report.support_message) = Default::default();
        let part = ProbePart { figures, causes, verification };
        report.summary = words::probe::opening(&report, &part);
        report.with(Part::Probe(Box::new(part)))
    }
}

fn finding(test: &LiveTest) -> FindingRow {
    let message = test.reason.clone().unwrap_or_default();
    let wording = Wording { message, live: Some(test.into()), ..Wording::default() };
    let check = CheckId::LiveTest(test.id.clone());
    FindingRow::new(check, test.code(), test.verdict, wording, &Whereabouts::default(), &[])
}
