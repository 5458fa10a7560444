use super::Context;
use super::commands::{add_commands, command_line};
use super::flags::{HtmlFlag, RecordFlags, TableFlags};
use crate::record::Input;
use crate::report::{html, report_text};
use crate::verdict::Verdict;
use crate::verify::{Extent, Options};
use crate::{Job, Request, check};
use anyhow::Result;

const EXAMPLE: &str = "\
Example:
  bjverify deal --profile stake --server-seed demo --client-seed me --shoes 20 | bjverify epoch -";

/// Check every round of every seed pair in a history
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct EpochArgs {
    /// The input is an excerpt: list missing nonces and seed pairs, and do not count them against it
    #[arg(long)]
    pub allow_gaps: bool,
    #[command(flatten)]
    pub page: HtmlFlag,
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
        let options = Options { given, extent, ..Options::default() };
        Ok(Request { supplied, options, job: self.page.job() })
    }

    pub(super) fn run(self, context: &mut Context) -> Result<Verdict> {
        let request = self.request(context)?;
        self.answer(&request, context)
    }

    pub(super) fn answer(&self, request: &Request, context: &mut Context) -> Result<Verdict> {
        answer(context.files.records(&self.records.files)?, request, &self.page, context)
    }
}

impl HtmlFlag {
    pub(super) fn job(&self) -> Job<'static> {
        if self.html.is_some() { Job::Proof } else { Job::Verdict }
    }
}

/// Runs a check, and gives its result with the commands that only a command line has.
pub(super) fn answer<'a>(
    inputs: impl IntoIterator<Item = Result<Input<'a>>>,
    request: &Request,
    page: &HtmlFlag,
    context: &Context,
) -> Result<Verdict> {
    context.files.check_side_outputs(&[("--html", &page.html)])?;
    let mut report = check(inputs, request)?;
    add_commands(&mut report.hints, &context.arguments);
    if let Some(audit) = &mut report.audit {
        audit.command = command_line(&context.arguments);
    }
    context.write_beside(&page.html, || Ok(html(&report).unwrap_or_default()))?;
    for warning in &report.warnings {
        context.out.warn(warning);
    }
    context.out.warn_of_unread(&report.unread_files);
    context.out.show_result(&report, || report_text(&report))?;
    Ok(report.verdict)
}
