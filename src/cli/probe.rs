use super::Context;
use super::adapter::AdapterFlags;
use super::flags::{HtmlFlag, JunitFlag};
use crate::audit::Test;
use crate::destination::OutputKind;
use crate::game::Amount;
use crate::live::probe::{ProbeTerms, Probed, probe};
use crate::live::random_hex;
use crate::report::Detail;
use crate::report::{Part, html, report_junit, report_text};
use crate::verdict::Verdict;
use anyhow::{Result, ensure};
use std::path::PathBuf;

const WARNING: &str = "\
This bets real money, and sends requests that no honest client would. Run it only on a table that you
own or have permission to test, with accounts that nothing else is using. It also rotates their seeds.

Example:
  bjverify probe -- bjverify dealer --profile liqd";

/// Test a live table that you own or may test: races, retries, sessions, tampering, leaks. Bets real money
#[derive(Debug, clap::Args)]
#[command(after_help = WARNING)]
pub struct ProbeArgs {
    /// The most to bet in all, unless the table takes a bet above its limit [default: 3,000 minimum bets]
    #[arg(long, value_name = "AMOUNT", allow_negative_numbers = true)]
    budget: Option<Amount>,
    /// How often to try each race
    #[arg(long, value_name = "N", default_value = "8", value_parser = clap::value_parser!(u16).range(1..=500))]
    tries: u16,
    /// Run only this test, named by its number or its id, such as RACE-010; repeat it for more
    #[arg(long, value_name = "TEST", value_delimiter = ',', value_parser = Test::named)]
    only: Vec<Test>,
    /// Leave out this test; repeat it for more. A test that is left out makes the result incomplete
    #[arg(long, value_name = "TEST", value_delimiter = ',', value_parser = Test::named)]
    skip: Vec<Test>,
    /// Make the client seeds from this text, to repeat a probe. The table must not know it [default: random]
    #[arg(long, value_name = "TEXT")]
    seed: Option<String>,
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
        let is_chosen = |test: &Test| {
            (self.only.is_empty() || self.only.contains(test)) && !self.skip.contains(test)
        };
        let tests: Vec<Test> = Test::ALL.iter().copied().filter(is_chosen).collect();
        ensure!(!tests.is_empty(), "--skip leaves no test to run");
        let mut live = self.adapter.connect(context)?;
        live.require_profile()?;
        let page = context.files.claim_beside("--html", &self.page.html, OutputKind::Page)?;
        let junit = context.files.claim_beside("--junit", &self.junit.junit, OutputKind::Junit)?;
        let rounds =
            context.files.claim_beside("--output", &self.output, OutputKind::ProbeRounds)?;
        let progress = context.out.progress(false);
        let terms = ProbeTerms {
            budget: self.budget.map(|budget| budget.value),
            tries: self.tries.into(),
            tests,
            seed: self.seed.map_or_else(|| random_hex(32), Ok)?,
            progress: &progress,
        };
        let Probed { report, record } =
            probe(&mut live, &terms).inspect_err(|_| context.out.quote_adapter(&live.log()))?;
        if let Part::Probe(part) = &report.part
            && let Some(halt) = &part.figures.halted
        {
            context.out.quote_adapter(&live.log());
            context.out.warn(&format!("the probe ended early: {halt}"));
        }
        drop(live);
        // A probe costs money, so an output that cannot be written must not lose the others.
        let written = [
            context.out.show_result(&report, || report_text(&report, Detail::Full)),
            context.out.write_beside(&rounds, || Ok(&record)),
            context.out.write_beside(&page, || Ok(html(&report).unwrap_or_default())),
            context.out.write_beside(&junit, || Ok(report_junit(&report))),
        ];
        written.into_iter().collect::<Result<()>>()?;
        Ok(report.verdict)
    }
}
