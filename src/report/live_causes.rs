//! A probe's failed tests, grouped by their cause. Three failed retries are one missing key.

use super::causes::{self, advised, unproven_id};
use super::groups::FindingGroup;
use super::rows::{CheckId, FindingRow, TestOfFinding};
use super::words::{Wording, listed, sentence};
use crate::audit::{Cause, LiveFault, LiveResult, LiveTest, Test};
use crate::text::{counted, joined};
use crate::verdict::{Check, Verdict};
use crate::verify::Whereabouts;

pub struct LiveFailure {
    pub test: Test,
    pub by: FailedBy,
}

pub enum FailedBy {
    /// The fault, and what the test saw.
    Fault(LiveFault, String),
    /// A fault that another test describes.
    SymptomOf(LiveFault),
    /// A fault in the rounds, and the test without which it did not show.
    Finding(Box<FindingRow>, Option<Test>),
}

/// `groups` are the findings in the probe's own rounds.
pub fn of_probe(
    tests: &[LiveTest],
    failures: &[LiveFailure],
    groups: &[FindingGroup],
) -> Vec<Cause> {
    let mut causes = of_rounds(failures, groups);
    // What needs no race is the easiest to repeat, so it is told first.
    let (races, others): (Vec<_>, Vec<_>) = failures.iter().partition(|it| it.test.is_race());
    for LiveFailure { test, by } in others.into_iter().chain(races) {
        if let FailedBy::Fault(fault, what) = by {
            add_fault(&mut causes, *fault, *test, what);
        }
    }
    for LiveFailure { test, by } in failures {
        let FailedBy::SymptomOf(fault) = by else { continue };
        if let Some(cause) = causes.iter_mut().find(|cause| cause.id == fault.cause_id()) {
            add_test(&mut cause.source.tests, *test);
        }
    }
    add_the_rest(&mut causes, tests);
    causes.iter_mut().for_each(|cause| cause.source.tests.sort());
    causes.iter_mut().for_each(add_command);
    causes::sort(&mut causes);
    causes
}

/// The causes in a saved result. That of an earlier release has only its tests.
pub fn of_saved(live: &LiveResult) -> Vec<Cause> {
    let mut causes: Vec<Cause> =
        live.causes.iter().filter(|it| it.verdict != Verdict::Incomplete).cloned().collect();
    let saved = causes.len();
    add_the_rest(&mut causes, &live.checks);
    causes[saved..].iter_mut().for_each(add_command);
    causes
}

fn of_rounds(failures: &[LiveFailure], groups: &[FindingGroup]) -> Vec<Cause> {
    let blamed = || {
        failures.iter().filter_map(|failure| match &failure.by {
            FailedBy::Finding(row, provoked_by) => Some((&**row, failure.test, *provoked_by)),
            _ => None,
        })
    };
    // A flag fails no test, but it is the probe's verdict. Seeds that come twice raise several.
    let has_bad_seeds =
        failures.iter().any(|it| matches!(it.by, FailedBy::Fault(LiveFault::SeedCommitments, _)));
    let is_own_cause = |group: &&FindingGroup| match group.first() {
        flag if flag.verdict == Verdict::Flag => !has_bad_seeds || flag.check == Check::Shuffle,
        first => blamed().any(|(row, ..)| row.kind() == first.kind()),
    };
    let place = FindingRow::place_without_file;
    let mut causes = causes::of_groups(groups.iter().filter(is_own_cause), "the probe", place);
    for (row, test, provoked_by) in blamed() {
        let Some(at) = causes::index_of(row, &causes) else { continue };
        let source = &mut causes[at].source;
        add_test(&mut source.tests, test);
        provoked_by.into_iter().for_each(|other| add_test(&mut source.provoked_by, other));
    }
    for cause in &mut causes {
        cause.source.check = None;
        if !cause.source.provoked_by.is_empty() {
            let tests = listed(&cause.source.provoked_by);
            cause.account.what_happened.push(format!(
                "It showed during {tests}, and not in ordinary play. That may be chance."
            ));
        }
    }
    causes
}

fn add_test(numbers: &mut Vec<String>, test: Test) {
    if numbers.iter().all(|known| known != test.number()) {
        numbers.push(test.number().into());
    }
}

/// Each test adds its first failure.
fn add_fault(causes: &mut Vec<Cause>, fault: LiveFault, test: Test, what: &str) {
    let (number, severity, control) = test.about();
    let mut cause = advised(fault.cause_id(), fault.word(), Verdict::Fail);
    cause.source.tests.push(number.into());
    cause
        .account
        .what_happened
        .push(format!("{} That fails test {number}, \"{control}\".", sentence(what)));
    // The tests of the wallet and of leaks are critical whatever they find, so their faults differ.
    if fault != LiveFault::WalletShort {
        cause.severity = severity;
    }
    match causes
        .iter_mut()
        .find(|known| causes::is_same(known, &cause) || fault.shows_as(&known.code))
    {
        Some(known) if known.source.tests.iter().any(|it| it == number) => {}
        Some(known) => {
            known.severity = known.severity.min(cause.severity);
            known.source.tests.push(number.into());
            known.account.what_happened.append(&mut cause.account.what_happened);
        }
        None => causes.push(cause),
    }
}

/// Adds the failed tests that have no cause yet, and one cause for all that were not judged.
fn add_the_rest(causes: &mut Vec<Cause>, tests: &[LiveTest]) {
    let is_explained = |test: &&LiveTest| {
        causes.iter().any(|it| it.source.tests.iter().any(|own| own == test.number()))
    };
    let failed = tests.iter().filter(|test| test.verdict == Verdict::Fail && !is_explained(test));
    let failed: Vec<(Test, String)> = failed
        .filter_map(|it| Some((Test::named(it.number()).ok()?, joined(&it.reason, ""))))
        .collect();
    let have_failed: Vec<Test> = failed.iter().map(|(test, _)| *test).collect();
    for (test, what) in failed {
        add_fault(causes, test.fault(&have_failed), test, &what);
    }
    causes.extend(unjudged(tests));
}

fn unjudged(tests: &[LiveTest]) -> Option<Cause> {
    let open: Vec<&LiveTest> =
        tests.iter().filter(|test| test.verdict == Verdict::Incomplete).collect();
    let mut cause = advised(unproven_id(Check::Live), open.first()?.code(), Verdict::Incomplete);
    let mut reasons = Vec::new();
    for test in &open {
        cause.source.tests.push(test.number().into());
        if !reasons.contains(&&test.reason) {
            reasons.push(&test.reason);
        }
    }
    cause.findings = open.len() as u64;
    cause.account.what_happened.push(format!(
        "{} of {} had no result.",
        counted(open.len(), "test"),
        tests.len()
    ));
    for reason in reasons {
        let numbers = open.iter().filter(|test| test.reason == *reason).map(|test| test.number());
        cause.account.what_happened.push(sentence(&format!(
            "{}: {}",
            listed(numbers),
            joined(reason, "")
        )));
    }
    Some(cause)
}

fn add_command(cause: &mut Cause) {
    let tests = joined(cause.source.tests.iter().chain(&cause.source.provoked_by), ",");
    if cause.verdict == Verdict::Fail && !tests.is_empty() {
        cause.account.how_to_repeat.push(format!(
            "`bjverify probe --only {tests}`, with your profile and adapter, tests it again."
        ));
    }
}

/// The one finding of a cause that failed some tests. `check` makes its check from its first test.
pub fn finding(
    cause: &Cause,
    all: &[LiveTest],
    check: impl Fn(&LiveTest) -> CheckId,
) -> Option<FindingRow> {
    let mut own = all.iter().filter(|test| cause.source.tests.iter().any(|it| it == test.number()));
    let test = own.find(|test| test.verdict == Verdict::Fail)?;
    let (tests, severity) = (cause.source.tests.clone(), cause.severity);
    let live = TestOfFinding { test: test.id.clone(), tests, severity, cause: cause.id.clone() };
    let message = format!("{}. {}", cause.title, joined(cause.account.what_happened.first(), ""));
    let wording = Wording { message, live: Some(live), ..Wording::default() };
    Some(FindingRow::new(
        check(test),
        test.code(),
        Verdict::Fail,
        wording,
        &Whereabouts::default(),
        &[],
    ))
}
