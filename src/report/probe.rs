//! Turns a probe's tests into a result.

use super::parts::ProbeFigures;
use super::result::{Part, ProbePart, Report};
use super::rows::{CheckId, CheckRow, ExchangeRow, FindingRow};
use super::words::{self, Wording};
use crate::audit::LiveTest;
use crate::settings::Table;
use crate::verdict::Verdict;
use crate::verify::Whereabouts;
use std::cmp::Reverse;

impl Report {
    /// `verification` is the result for all the rounds that were played. `had_race` is whether any
    /// answer overtook another.
    pub fn of_probe(
        table: &Table,
        tests: Vec<(LiveTest, Vec<ExchangeRow>)>,
        figures: ProbeFigures,
        verification: Option<Self>,
        had_race: bool,
    ) -> Self {
        let mut report = verification.clone().unwrap_or_default();
        let not_passed =
            tests.iter().map(|(test, _)| test).filter(|test| test.verdict != Verdict::Pass);
        let mut not_passed: Vec<&LiveTest> = not_passed.collect();
        not_passed.sort_by_key(|test| (Reverse(test.verdict), test.severity));
        let halt = figures.halted.iter().map(|_| Verdict::Incomplete);
        let verdicts = not_passed.iter().map(|test| test.verdict).chain(halt);
        report.verdict = verdicts.fold(report.verdict, Verdict::max);
        report.findings = not_passed.into_iter().map(finding).collect();
        report.findings_total = report.findings.len() as u64;
        let rows =
            tests.into_iter().map(|(test, exchanges)| CheckRow::of_live_test(&test, exchanges));
        report.checks = rows.collect();
        (report.profile, report.game) = (Some(table.profile.name.clone()), Some(table.game));
        report.not_proven = words::probe::NOT_PROVEN.to_vec();
        report.lone_round = None;
        let part = ProbePart { figures, verification };
        report.summary = words::probe::opening(&report, &part, had_race);
        report.with(Part::Probe(Box::new(part)))
    }
}

fn finding(test: &LiveTest) -> FindingRow {
    let message = test.reason.clone().unwrap_or_default();
    let wording = Wording { message, live: Some(test.into()), ..Wording::default() };
    let check = CheckId::LiveTest(test.id.clone());
    FindingRow::new(check, test.code(), test.verdict, wording, &Whereabouts::default(), &[])
}
