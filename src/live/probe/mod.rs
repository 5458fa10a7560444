//! Tests a running table: races, retries, sessions, tampered requests, and what it gives away.

mod catalogue;
mod client;
mod entropy;
mod episodes;
mod html;
mod judge;
mod leaks;
mod ledger;
mod result;
mod run;
mod text;
mod timing;
mod trials;
mod verification;

pub use catalogue::Test;
pub use html::probe_html;
pub use result::Probed;
pub use text::{probe_junit, probe_text};

use super::Connection;
use crate::game::Fraction;
use crate::progress::Progress;
use anyhow::Result;
use client::TableClient;
use run::Runner;
use verification::Verification;

/// In least stakes. A probe stakes about a sixth of it.
const USUAL_BUDGET: u32 = 3000;

pub struct ProbeTerms<'a> {
    /// The most to stake in all.
    pub budget: Option<Fraction>,
    /// Of each race.
    pub tries: usize,
    pub progress: &'a dyn Progress,
}

/// An error means that nothing was staked. Whatever goes wrong later is part of the result.
pub fn probe(live: &mut Connection, terms: &ProbeTerms) -> Result<Probed> {
    let budget =
        terms.budget.clone().unwrap_or_else(|| live.least_stake() * Fraction::from(USUAL_BUDGET));
    let mut runner = Runner::new(TableClient::new(live, budget)?, terms.tries, terms.progress);
    runner.begin()?;
    let halt = runner.play();
    let halt = halt.or(runner.reveal().err());
    let verification = Verification::of(&runner.client.ledger, runner.client.live);
    let judgements = judge::all(&runner, &halt, &verification);
    Ok(Probed::of(&runner.client, judgements, halt, verification))
}
