use super::Context;
use super::commands::{add_commands, command_line};
use super::flags::{AnswerFlag, HtmlFlag, JunitFlag, RecordFlags, TableFlags};
use crate::destination::OutputKind;
use crate::record::Input;
use crate::report::{Detail, Part, findings_csv, html, report_junit, report_text};
use crate::verdict::Verdict;
use crate::verify::{Extent, Options};
use crate::{Job, Request, check};
use anyhow::Result;
use std::path::PathBuf;
use std::sync::Arc;

const EXAMPLE: &str = "\
Example:
  bjverify deal --profile stake --server-seed demo --client-seed me --shoes 20 | bjverify epoch -";

/// Check every hand in your bet history
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLE)]
pub struct EpochArgs {
    /// The files are only part of your history, so missing bets do not count against the casino
    #[arg(long)]
    pub allow_gaps: bool,
    #[command(flatten)]
    pub page: HtmlFlag,
    #[command(flatten)]
    junit: JunitFlag,
    #[command(flatten)]
    pub records: RecordFlags,
    #[command(flatten)]
    answers: AnswerFlag,
    #[command(flatten)]
    pub table: TableFlags,
}

impl EpochArgs {
    pub(super) fn request(&self, context: &mut Context) -> Result<Request<'static>> {
        let given = self.table.given(&mut context.files)?;
        let extent = if self.allow_gaps { Extent::Excerpt } else { Extent::Whole };
        let mut supplied = self.records.supplied(&mut context.files)?;
        self.answers.supply(&mut supplied);
        let options = Options { given, extent, ..Options::default() };
        Ok(Request { supplied, options, job: self.page.job() })
    }

    pub(super) fn run(self, context: &mut Context) -> Result<Verdict> {
        let request = self.request(context)?;
        self.answer(request, None, context)
    }

    pub(super) fn answer(
        &self,
        mut request: Request,
        findings: Option<PathBuf>,
        context: &mut Context,
    ) -> Result<Verdict> {
        let (html, junit) = (self.page.html.clone(), self.junit.junit.clone());
        let inputs = context.files.records(&self.records.files)?;
        let bar = Arc::new(context.out.progress(false));
        request.options.progress = Some(bar.clone());
        let inputs = inputs.map(|input| Ok(bar.reading(input?)));
        answer(inputs, &request, &Beside { html, junit, findings }, context)
    }
}

impl HtmlFlag {
    pub(super) fn job(&self) -> Job<'static> {
        if self.html.is_some() { Job::Proof } else { Job::Verdict }
    }
}

/// The files to write beside a result.
#[derive(Default)]
pub(super) struct Beside {
    pub html: Option<PathBuf>,
    pub junit: Option<PathBuf>,
    pub findings: Option<PathBuf>,
}

/// Runs a check, and gives its result with the commands that only a command line has.
pub(super) fn answer<'a>(
    inputs: impl IntoIterator<Item = Result<Input<'a>>>,
    request: &Request,
    beside: &Beside,
    context: &mut Context,
) -> Result<Verdict> {
    let page = context.files.claim_beside("--html", &beside.html, OutputKind::Page)?;
    let junit = context.files.claim_beside("--junit", &beside.junit, OutputKind::Junit)?;
    let findings =
        context.files.claim_beside("--findings", &beside.findings, OutputKind::Findings)?;
    let report = check(inputs, request);
    request.options.progress.iter().for_each(|bar| bar.end());
    let mut report = report?;
    let of_steps = report.next_steps.iter_mut().map(|step| &mut step.fixes);
    for fixes in report.findings.iter_mut().map(|finding| &mut finding.fixes).chain(of_steps) {
        fixes.retain(|fix| context.invocation.can_apply(fix));
    }
    add_commands(&mut report.hints, &context.arguments);
    if let Part::Audit(audit) = &mut report.part {
        audit.command = command_line(&context.arguments);
        audit.command_to_share = context.invocation.to_share(audit, &context.files);
    }
    context.out.write_beside(&page, || Ok(html(&report).unwrap_or_default()))?;
    if let Part::Audit(audit) = &report.part {
        context.out.write_beside(&findings, || findings_csv(audit))?;
    }
    context.out.write_beside(&junit, || Ok(report_junit(&report)))?;
    for warning in &report.warnings {
        context.out.warn(warning);
    }
    context.out.warn_of_unread(&report.unread_files);
    let detail = if let Part::Audit(_) = report.part { Detail::Full } else { context.out.detail() };
    context.out.show_result(&report, || report_text(&report, detail))?;
    Ok(report.verdict)
}
