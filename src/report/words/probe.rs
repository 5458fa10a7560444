//! The opening of a probe's result.

use super::{sentence, sums};
use crate::audit::Test;
use crate::report::parts::ProbeMoney;
use crate::report::result::{ProbePart, Report};
use crate::report::rows::{CheckRow, Status};
use crate::text::{counted, joined, shell_word};
use crate::verdict::Verdict;

pub const NOT_PROVEN: [&str; 4] = [
    "that no race can be won: one that was lost a few times may be won under load, or from nearer the server",
    "anything about calls, fields or currencies that the adapter does not reach, or drops",
    "that the seeds cannot be foreseen: the hash of a counter looks as random as any",
    "that the table treats other accounts, or higher stakes, as it treated this one",
];

pub const ANSWERS_IN_TURN: &str = "Every answer came in the order asked. If the adapter waits for each answer before it sends the next request, the requests never raced.";
const MAY_BE_THE_ADAPTERS: &str = "The table was seen only through the adapter, so rule out a slip there before you report a finding.";

pub fn opening(report: &Report, part: &ProbePart) -> Vec<String> {
    let with = |status| report.checks.iter().filter(|check| check.status == status).count();
    let (passed, skipped, open) =
        (with(Status::Pass), with(Status::Skipped), with(Status::Incomplete));
    let faults = part.causes.iter().filter(|cause| cause.verdict == Verdict::Fail);
    let faults: Vec<String> = faults.map(|it| format!("{} ({}).", it.title, it.severity)).collect();
    let all = report.checks.len();
    let mut lines = vec![match (with(Status::Fail), open) {
        (0, 0) if passed == all => format!("The table passed all {all} tests."),
        (0, 0) => format!("The table passed all {passed} tests that apply to it."),
        (0, _) => {
            format!("No test failed, but {open} of the {all} tests could not be run or judged.")
        }
        (count, _) => format!(
            "The table has {}, and so failed {count} of {all} tests.",
            counted(faults.len(), "fault")
        ),
    }];
    lines.extend(faults);
    if !report.owed.is_empty() {
        lines.push(format!("The test account is owed {}.", sums(&report.owed)));
    }
    if passed + skipped < all {
        lines.push(format!(
            "{passed} passed, {skipped} did not apply, and {open} could not be run or judged."
        ));
    }
    lines.extend(
        part.figures.halted.iter().map(|halt| sentence(&format!("the probe ended early: {halt}"))),
    );
    let ProbeMoney { currency, staked, net, .. } = &part.figures.money;
    let has_payouts = report.coverage.payouts.checked > 0;
    let net = if has_payouts { format!(", for a net of {net}") } else { String::new() };
    lines.push(format!(
        "It played {} under {}, and staked {staked}{}{net}.",
        counted(report.counts.rounds, "round"),
        counted(report.counts.epochs, "seed pair"),
        joined(currency.iter().map(|name| format!(" {name}")), "")
    ));
    // A failure is among the findings.
    if let Some(report) = part.verification.as_ref().filter(|it| it.verdict != Verdict::Fail) {
        lines.push(format!("This program then verified them. {}", joined(&report.summary, " ")));
    }
    if !part.figures.requests_overlapped && has_raced(&report.checks) {
        lines.push(ANSWERS_IN_TURN.into());
    }
    if report.verdict == Verdict::Fail {
        lines.push(MAY_BE_THE_ADAPTERS.into());
    }
    if report.verdict != Verdict::Pass {
        let seed = shell_word(&part.figures.seed);
        lines.push(format!("To send the same client seeds again, use --seed {seed}"));
    }
    lines
}

/// Whether any test that sends requests at once was tried.
pub fn has_raced(tests: &[CheckRow]) -> bool {
    let is_race = |row: &CheckRow| Test::named(&row.id.to_string()).is_ok_and(Test::is_race);
    tests.iter().any(|row| row.checked > 0 && is_race(row))
}
