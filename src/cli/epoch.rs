use super::Context;
use super::commands::{add_commands, command_line};
use super::flags::{RecordFlags, TableFlags};
use crate::record::Input;
use crate::report::{Report, report_text};
use crate::verdict::Verdict;
use crate::verify::{Extent, Options};
use crate::{Request, check};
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
    pub(super) fn request(&self, context: &mut Context) -> Result<Request<'static>> {
        let given = self.table.given(&mut context.files)?;
        let extent = if self.allow_gaps { Extent::Excerpt } else { Extent::Whole };
        let supplied = self.records.supplied(&mut context.files)?;
        Ok(Request {
            supplied,
            options: Options { given, extent, ..Options::default() },
            audit: None,
        })
    }

    pub(super) fn run(self, context: &mut Context) -> Result<Verdict> {
        let request = self.request(context)?;
        let inputs = context.files.records(&self.records.files)?;
        show(&report(inputs, &request, context)?, context)
    }
}

/// The result, with the commands that only a command line has.
pub(super) fn report<'a>(
    inputs: impl IntoIterator<Item = Result<Input<'a>>>,
    request: &Request,
    context: &Context,
) -> Result<Report> {
    let mut report = check(inputs, request)?;
    add_commands(&mut report.hints, &context.arguments);
    if let Some(audit) = &mut report.audit {
        audit.command = command_line(&context.arguments);
    }
    Ok(report)
}

pub(super) fn show(report: &Report, context: &Context) -> Result<Verdict> {
    for warning in &report.warnings {
        context.out.warn(warning);
    }
    context.out.warn_of_unread(&report.unread_files);
    context.out.show_result(report, || report_text(report))?;
    Ok(report.verdict)
}
