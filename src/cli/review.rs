use super::{Context, epoch};
use crate::verdict::Verdict;
use crate::{Job, Request};
use anyhow::Result;

const EXAMPLE: &str = "\
It needs no revealed seed. --html draws your bankroll, and marks your mistakes on the strategy chart.

Example:
  bjverify deal --profile stake --server-seed demo --client-seed me --shoes 300 | bjverify review -";

/// Was I cheated, unlucky, or playing badly? Check a history, and say where the money went
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLE)]
#[group(skip)]
pub struct ReviewArgs {
    #[command(flatten)]
    epoch: epoch::EpochArgs,
}

impl ReviewArgs {
    pub(super) fn run(self, context: &mut Context) -> Result<Verdict> {
        let request = self.epoch.request(context)?;
        self.epoch.answer(&Request { job: Job::Review, ..request }, None, context)
    }
}
