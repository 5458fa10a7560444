use super::files::read_history;
use super::{Context, epoch};
use crate::audit::{Plan, Request, audit};
use crate::record::Percent;
use crate::report::{audit_text, html};
use crate::verdict::Verdict;
use crate::verify::Check;
use anyhow::{Result, ensure};
use std::path::PathBuf;

const EXAMPLE: &str = "\
Example:
  bjverify deal --profile stake --server-seed demo --client-seed me --shoes 500 |
    bjverify audit - --quick --claim 99.43%";

/// Audit a capture: every round, the mathematics and the statistics, with a report to hand over
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLE)]
#[group(skip)]
pub struct AuditArgs {
    /// A TOML file that says what the capture must hold
    #[arg(long, value_name = "FILE")]
    plan: Option<PathBuf>,
    /// The return that the casino publishes, such as 99.52%
    #[arg(long, value_name = "RTP")]
    claim: Option<Percent>,
    /// Also write the report as one self-contained page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Leave out the simulations
    #[arg(long)]
    quick: bool,
    /// The file that the input was converted from, for a plan that pins its hash; repeat it for more
    #[arg(long, value_name = "FILE", requires = "plan")]
    original: Vec<PathBuf>,
    #[command(flatten)]
    epoch: epoch::EpochArgs,
}

impl AuditArgs {
    pub(super) fn run(self, context: &mut Context) -> Result<Verdict> {
        ensure!(
            self.html.as_ref().is_none_or(|path| path.as_os_str() != "-"),
            "--html needs a file, since the result goes to standard output"
        );
        let options = self.epoch.options(context)?;
        let plan =
            self.plan.as_ref().map(|path| context.files.parse(path, Plan::parse)).transpose()?;
        let supplied = self.epoch.records.supplied(&mut context.files)?;
        let history = read_history(
            &self.epoch.records.files,
            supplied.clone(),
            &options.given,
            true,
            context,
        )?;
        let read_original =
            || read_history(&self.original, supplied, &options.given, true, context);
        let original = (!self.original.is_empty()).then(read_original).transpose()?;
        self.html.as_deref().map(|path| context.files.check_output(path)).transpose()?;

        let request = Request {
            options,
            plan,
            claim: self.claim,
            original: original.as_ref(),
            is_quick: self.quick,
            arguments: &context.arguments,
        };
        let audit = audit(&history, &request, &context.out.progress(true))?;
        let unfair =
            audit.report.findings.iter().filter(|finding| finding.fault.check == Check::Shuffle);
        unfair.for_each(|finding| context.out.warn(&finding.fault.message));
        if let Some(path) = &self.html {
            context.files.write(Some(path), &context.out, |out| {
                Ok(out.write_all(html(&audit).as_bytes())?)
            })?;
        }
        context.out.show_result(&audit, || audit_text(&audit))?;
        Ok(audit.report.verdict)
    }
}
