use super::Context;
use super::files::read_history;
use super::flags::{RecordFlags, TableFlags};
use crate::diagnose::diagnose;
use crate::record::History;
use crate::report::report_text;
use crate::verdict::Verdict;
use crate::verify::{Check, Options, verify};
use anyhow::Result;

const EXAMPLE: &str = "\
Example:
  bjverify deal --profile stake --server-seed demo --client-seed me --shoes 20 | bjverify epoch -";

/// Check every round of every seed pair in a history
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct EpochArgs {
    /// The input is an excerpt: list missing nonces and epochs, and do not count them against it
    #[arg(long)]
    pub allow_gaps: bool,
    #[command(flatten)]
    pub records: RecordFlags,
    #[command(flatten)]
    pub table: TableFlags,
}

impl EpochArgs {
    pub(super) fn options(&self, context: &mut Context) -> Result<Options> {
        Ok(Options {
            given: self.table.given(&mut context.files)?,
            allow_gaps: self.allow_gaps,
            ..Options::default()
        })
    }

    pub(super) fn run(self, context: &mut Context) -> Result<Verdict> {
        let options = self.options(context)?;
        let supplied = self.records.supplied(&mut context.files)?;
        check(
            &read_history(&self.records.files, supplied, &options.given, false, context)?,
            &options,
            context,
        )
    }
}

pub(super) fn check(history: &History, options: &Options, context: &Context) -> Result<Verdict> {
    let mut outcome = verify::<()>(history, options)?;
    context.out.warn_if_unfair(outcome.epochs.iter().map(|epoch| &*epoch.table));
    let hints = diagnose(&mut outcome, history, options, &context.arguments);
    let report = outcome.report(history, Check::of_records(), hints);
    context.out.show_result(&report, || report_text(&report))?;
    Ok(report.verdict)
}
