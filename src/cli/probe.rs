use super::Context;
use super::adapter::AdapterFlags;
use super::flags::{HtmlFlag, JunitFlag};
use crate::game::Amount;
use crate::live::probe::{Terms, probe, probe_html, probe_junit, probe_text};
use crate::verdict::Verdict;
use anyhow::Result;
use std::path::PathBuf;

const WARNING: &str = "\
This stakes money, and sends requests that no honest client would. Run it only on a table that you
own or have leave to test, with accounts that nothing else is using. It also rotates their seeds.

Example:
  bjverify probe -- bjverify dealer --profile liqd";

/// Test a live table that you own or may test: races, retries, sessions, tampering, leaks. Stakes money
#[derive(Debug, clap::Args)]
#[command(after_help = WARNING)]
pub struct ProbeArgs {
    /// The most to stake in all, unless the table takes a bet above its limit [default: 3,000 least stakes]
    #[arg(long, value_name = "AMOUNT", allow_negative_numbers = true)]
    budget: Option<Amount>,
    /// How often to try each race
    #[arg(long, value_name = "N", default_value = "8", value_parser = clap::value_parser!(u16).range(1..=500))]
    tries: u16,
    /// Also write the rounds that were played, as a record
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    output: Option<PathBuf>,
    #[command(flatten)]
    page: HtmlFlag,
    #[command(flatten)]
    junit: JunitFlag,
    #[command(flatten)]
    adapter: AdapterFlags,
}

impl ProbeArgs {
    pub(super) fn run(self, context: &mut Context) -> Result<Verdict> {
        let mut live = self.adapter.connect(context)?;
        let outputs = [
            ("--html", &self.page.html),
            ("--junit", &self.junit.junit),
            ("--output", &self.output),
        ];
        context.files.check_side_outputs(&outputs)?;
        let progress = context.out.progress(false);
        let terms = Terms {
            budget: self.budget.map(|budget| budget.value),
            tries: self.tries.into(),
            progress: &progress,
        };
        let probed =
            probe(&mut live, &terms).inspect_err(|_| context.out.quote_adapter(&live.log()))?;
        if let Some(halt) = &probed.halted {
            context.out.quote_adapter(&live.log());
            context.out.warn(&format!("the probe ended early: {halt}"));
        }
        drop(live);
        // The result comes first, so that a file which cannot be written does not lose it.
        context.out.show_result(&probed, || probe_text(&probed))?;
        context.write_beside(&self.page.html, || Ok(probe_html(&probed)))?;
        context.write_beside(&self.junit.junit, || probe_junit(&probed))?;
        context.write_beside(&self.output, || Ok(probed.record.clone()))?;
        Ok(probed.verdict)
    }
}
