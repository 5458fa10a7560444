//! Tests a running table: races, retries, sessions, tampered requests, and what it gives away.

mod blame;
mod client;
mod entropy;
mod episodes;
mod judge;
mod leaks;
mod log;
mod result;
mod run;
mod timing;
mod trials;
mod verification;

pub use timing::chance_of_ranks;

use super::Connection;
use super::clock::Clock;
use crate::audit::Test;
use crate::game::Fraction;
use crate::progress::Progress;
use crate::report::Report;
use anyhow::Result;
use client::TableClient;
use run::Runner;
use verification::Verification;

/// In minimum bets. A probe stakes about a sixth of this budget.
const USUAL_BUDGET: u32 = 3000;

pub struct ProbeTerms<'a> {
    /// The most to stake in all.
    pub budget: Option<Fraction>,
    /// How often each race is tried.
    pub tries: usize,
    /// The tests to run, each once.
    pub tests: Vec<Test>,
    /// The client seeds are made from this.
    pub seed: String,
    pub progress: &'a dyn Progress,
}

pub struct Probed {
    pub report: Report,
    /// The rounds that were played, in bjverify/1.
    pub record: Vec<u8>,
}

/// An error means that nothing was staked. Whatever goes wrong later is part of the result.
pub fn probe(live: &mut Connection, terms: &ProbeTerms) -> Result<Probed> {
    let budget =
        terms.budget.clone().unwrap_or_else(|| live.least_stake() * Fraction::from(USUAL_BUDGET));
    let client = TableClient::new(live, budget, terms.seed.clone())?;
    let date = Clock::start().now_to_the_second();
    let mut runner = Runner::new(client, terms);
    runner.begin()?;
    let halt = runner.play();
    let halt = halt.or(runner.reveal().err());
    let verification = Verification::of(&runner.client.log, runner.client.live);
    let judgements = judge::all(&runner, &halt, &verification);
    let report = result::report(&runner.client, judgements, halt, date, verification.report.ok());
    Ok(Probed { report, record: verification.record })
}
