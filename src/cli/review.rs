use super::{Context, epoch};
use crate::review::Period;
use crate::verdict::Verdict;
use crate::{Job, Request};
use anyhow::{Result, ensure};
use jiff::civil::Date;

const EXAMPLE: &str = "\
A review works before the server seed is revealed. --html draws your bankroll, and shades your mistakes on the strategy chart.

Example:
  bjverify deal --profile stake --server-seed demo --client-seed me --shoes 300 | bjverify review -";

/// Was I cheated, unlucky, or playing badly? Check your history, and see where the money went
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLE)]
#[group(skip)]
pub struct ReviewArgs {
    /// Add up only the bets from this day or month on, such as 2024-02-19 or 2024-02
    #[arg(long, value_name = "DATE", value_parser = |text: &str| Period::days_of(text).map(|(first, _)| first))]
    from: Option<Date>,
    /// Add up only the bets until the end of this day or month
    #[arg(long, value_name = "DATE", value_parser = |text: &str| Period::days_of(text).map(|(_, last)| last))]
    to: Option<Date>,
    #[command(flatten)]
    epoch: epoch::EpochArgs,
}

impl ReviewArgs {
    pub(super) fn run(self, context: &mut Context) -> Result<Verdict> {
        let (from, to) = (self.from, self.to);
        ensure!(
            from.zip(to).is_none_or(|(from, to)| from <= to),
            "--from is after --to; swap them"
        );
        let request = self.epoch.request(context)?;
        self.epoch.answer(
            Request { job: Job::Review(Period { from, to }), ..request },
            None,
            context,
        )
    }
}
