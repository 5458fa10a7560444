//! Internal: this library exists for bjverify's own front ends, tests and benchmarks.
//! What is promised is the command line and the file formats.
#![doc(hidden)]

// A module uses only those listed before it.
pub mod fix;

#[macro_use]
pub mod text;

pub mod progress;

pub mod verdict;

pub mod core;

pub mod game;

pub mod fast;

pub mod profile;

pub mod settings;

pub mod record;

pub mod deal;

pub mod analysis;

pub mod verify;

pub mod extra_checks;

pub mod diagnose;

pub mod vectors;

pub mod review;

pub mod audit;

pub mod report;

pub mod form;

#[cfg(feature = "cli")]
pub mod destination;

#[cfg(feature = "cli")]
pub mod live;

#[cfg(feature = "cli")]
pub mod cli;

#[cfg(feature = "web")]
pub mod web;

use anyhow::{Context, Result, bail};
use audit::{AuditRequest, audit};
use diagnose::{Diagnosis, allow_for_habits, diagnose, settled_beside_a_fault, settled_by_offers};
use form::FormValues;
use progress::Progress;
use record::{History, Input, UserSeeds, parse_json};
use report::Report;
use review::{Period, review};
use settings::SettingOverrides;
use std::sync::Arc;
use vectors::{Compared, Vector, VectorProblem};
use verdict::Check;
use verify::{Extent, Options, RoundObserver, Verified, verify_observed};

/// All that a user asks for, besides the records.
#[derive(Default)]
pub struct Request<'a> {
    pub supplied: UserSeeds,
    pub options: Options,
    pub job: Job<'a>,
}

impl<'a> Request<'a> {
    pub fn of_form(
        values: &FormValues,
        job: Job<'a>,
        progress: Option<Arc<dyn Progress>>,
    ) -> Result<Self> {
        let options = Options {
            given: values.given()?,
            extent: values.extent(),
            progress,
            ..Options::default()
        };
        Ok(Self { supplied: values.supplied()?, options, job })
    }
}

/// What the result contains besides the verdict.
#[derive(Default)]
pub enum Job<'a> {
    #[default]
    Verdict,
    /// What a stranger needs to repeat the check.
    Proof,
    Review(Period),
    /// A proof and a list of the hands, with a review if there is more than one bet.
    Everything,
    Audit(Box<AuditRequest<'a>>),
}

/// The whole pipeline: reads the inputs, verifies them, and words the result. An error means bad
/// input, and is not a verdict.
pub fn check<'a>(
    inputs: impl IntoIterator<Item = Result<Input<'a>>>,
    request: &Request,
) -> Result<Report> {
    let mut options = request.options.clone();
    let is_audit = matches!(request.job, Job::Audit(_));
    let mut history = History::read(inputs, &request.supplied, &options.given, is_audit)?;
    if !is_audit {
        options.extent = options.extent.for_input(&history, &options.given);
    }
    if options.extent == Extent::Lone && (history.round_count > 1 || history.epochs.len() > 1) {
        let rounds = text::counted(history.round_count, "round");
        bail!("the file has {rounds}, and `round` checks only one; use `bjverify epoch` for many");
    }
    if let Job::Audit(audit_request) = &request.job
        && let Some(plan) = &audit_request.plan
    {
        options.nonce_plan = plan.nonce_plan();
    }
    allow_for_habits(&mut history, &mut options)?;
    match &request.job {
        Job::Verdict => {
            let (verified, diagnosis, ()) = examine(&history, &mut options)?;
            Report::of_history(&verified, &diagnosis)
        }
        Job::Proof => {
            let (verified, diagnosis, exhibits) = examine(&history, &mut options)?;
            Report::of_history(&verified, &diagnosis)?.with_proof(&verified, &diagnosis, exhibits)
        }
        Job::Review(period) => {
            let (verified, diagnosis, diary) = examine(&history, &mut options)?;
            Report::of_review(&verified, &diagnosis, review(&verified, diary, *period, false)?)
        }
        Job::Everything => {
            let (verified, diagnosis, (diary, (exhibits, hands))) =
                examine(&history, &mut options)?;
            let report = if history.round_count + history.unchecked_bets.len() > 1 {
                let review = review(&verified, diary, Period::default(), true)?;
                Report::of_review(&verified, &diagnosis, review)?
            } else {
                Report::of_history(&verified, &diagnosis)?
            };
            report.with_hands(hands).with_proof(&verified, &diagnosis, exhibits)
        }
        // This lets the linker leave the audit out of the page, whose size is limited.
        Job::Audit(_) if cfg!(target_family = "wasm") => bail!("an audit needs the program"),
        Job::Audit(audit_request) => {
            let (verified, diagnosis, mut survey) = examine(&history, &mut options)?;
            // The audit has a bar of its own.
            options.progress.take().inspect(|bar| bar.end());
            let (measured, checks) = audit(&verified, &mut survey, audit_request, &options)?;
            Report::of_audit(&verified, &diagnosis, &survey, measured, &checks)
        }
    }
}

/// [`check()`] for what a form holds, and for the files that go with it.
pub fn check_form<'a>(
    values: &'a FormValues,
    files: impl IntoIterator<Item = Input<'a>>,
    job: Job,
    progress: Option<Arc<dyn Progress>>,
) -> Result<Report> {
    let inputs = values.inputs()?.into_iter().chain(files).map(Ok);
    check(inputs, &Request::of_form(values, job, progress)?)
}

/// The form for a link to this result, if one hand alone gives the same result.
pub fn link_to(report: &Report, values: &FormValues) -> Option<FormValues> {
    form::link::form_of(report, values, |hand| check_form(hand, [], Job::Verdict, None).ok())
}

/// Tests this program against files of known answers, each given as a name and its text. With no
/// files it uses the built-in answers, which no setting changes.
pub fn check_vectors(files: &[(String, String)], given: &SettingOverrides) -> Result<Report> {
    let mut compared = Compared::default();
    let mut check_file = |name: &str, text: &str, given: &SettingOverrides| {
        let listed = parse_json::<Vec<Vector>>(text).with_context(|| name.to_string())?;
        compared.add_file(name, &listed, given)
    };
    if files.is_empty() {
        for (name, text) in vectors::BUILT_IN {
            check_file(name, text, &SettingOverrides::default())?;
        }
    }
    for (name, text) in files {
        check_file(name, text, given)?;
    }
    if compared.vectors.is_empty() {
        compared.checks.record_overall(Check::Cards, VectorProblem::NoVectors);
    }
    Ok(Report::of_vectors(&compared))
}

/// Verifies a history while a `W` observes its rounds, and looks for the cause of any mismatch.
fn examine<'a, W: RoundObserver>(
    history: &'a History,
    options: &mut Options,
) -> Result<(Verified<'a>, Diagnosis, W)> {
    let (mut verified, mut observer) = verify_observed(history, options)?;
    if let Some(given) = settled_by_offers(&verified, options) {
        options.given = given;
        (verified, observer) = verify_observed(history, options)?;
    }
    let (mut verified, mut diagnosis) = diagnose(verified, options);
    if let Some(given) = settled_beside_a_fault(&verified, options) {
        options.given = given;
        (verified, observer) = verify_observed(history, options)?;
        (verified, diagnosis) = diagnose(verified, options);
    }
    Ok((verified, diagnosis, observer))
}
