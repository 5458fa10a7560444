use super::{Context, epoch};
use crate::audit::{AuditRequest, Plan};
use crate::record::{History, Percent};
use crate::verdict::Verdict;
use crate::{Job, Request};
use anyhow::Result;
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
        let request = self.epoch.request(context)?;
        let plan =
            self.plan.as_ref().map(|path| context.files.parse(path, Plan::parse)).transpose()?;
        let mut original = None;
        if !self.original.is_empty() {
            let inputs = context.files.records(&self.original)?;
            original =
                Some(History::read(inputs, &request.supplied, &request.options.given, true)?);
        }
        let progress = context.out.progress(true);
        let audit = AuditRequest {
            plan,
            claim: self.claim,
            original: original.as_ref(),
            is_quick: self.quick,
            progress: &progress,
        };
        self.epoch.answer(&Request { job: Job::Audit(Box::new(audit)), ..request }, context)
    }
}
