//! Internal: this library exists for bjverify's own front ends, tests and benchmarks.
//! What is promised is the command line and the file formats.
#![doc(hidden)]

// A module uses only those listed before it.
#[macro_use]
pub mod text;

pub mod control;

pub mod verdict;

pub mod core;

pub mod game;

pub mod fast;

pub mod profile;

pub mod table;

pub mod record;

pub mod analysis;

pub mod verify;

pub mod diagnose;

pub mod vectors;

pub mod audit;

pub mod report;

#[cfg(feature = "cli")]
pub mod cli;

use anyhow::{Result, bail};
use audit::{AuditRequest, Survey, audit};
use diagnose::diagnose;
use record::{History, Input, Supplied};
use report::Report;
use verify::{Extent, Options, verify};

/// All that a user asks for, besides the records.
#[derive(Default)]
pub struct Request<'a> {
    pub supplied: Supplied,
    pub options: Options,
    pub audit: Option<AuditRequest<'a>>,
}

/// The whole pipeline: bytes, evidence, readings, verdict, words. An error is bad input, and no
/// verdict.
pub fn check<'a>(
    inputs: impl IntoIterator<Item = Result<Input<'a>>>,
    request: &Request,
) -> Result<Report> {
    let mut options = request.options.clone();
    let history =
        History::read(inputs, &request.supplied, &options.given, request.audit.is_some())?;
    if options.extent == Extent::Lone && (history.round_count > 1 || history.epochs.len() > 1) {
        let rounds = text::counted(history.round_count, "round");
        bail!("the file holds {rounds}, and `round` checks one; use `bjverify epoch`");
    }
    let Some(audit_request) = &request.audit else {
        let mut verified = verify::<()>(&history, &options)?;
        let diagnosis = diagnose(&mut verified, &options);
        return Report::of_history(&verified, &diagnosis);
    };
    if let Some(plan) = &audit_request.plan {
        options.nonce_plan = plan.nonce_plan();
    }
    let mut verified = verify::<Survey>(&history, &options)?;
    let diagnosis = diagnose(&mut verified, &options);
    let measured = audit(&mut verified, audit_request, &options)?;
    Ok(Report::of_history(&verified, &diagnosis)?.with_audit(&verified, measured))
}
