//! What `capture` and `probe` share: the adapter, and how to treat it.

use super::Context;
use super::flags::TableFlags;
use super::interrupt::defer_interrupts;
use crate::game::{Amount, to_f64};
use crate::live::{Connection, Pace};
use crate::text::{Invalid, quoted};
use anyhow::Result;
use std::ffi::OsString;
use std::time::Duration;

fn positive(text: &str) -> Result<f64, Invalid> {
    match text.parse::<Amount>().map(|amount| to_f64(&amount.value)) {
        Ok(number) if (0.001..=1e6).contains(&number) => Ok(number),
        _ => invalid!("{} is not a number from 0.001 to 1000000", quoted(text)),
    }
}

#[derive(Debug, clap::Args)]
pub struct AdapterFlags {
    /// The account to play [default: the adapter's first]
    #[arg(long, value_name = "NAME", help_heading = "Adapter")]
    account: Option<String>,
    /// The most requests to send in a second [default: no limit]
    #[arg(long, value_name = "N", value_parser = positive, help_heading = "Adapter")]
    rate: Option<f64>,
    /// How long to wait for each answer
    #[arg(long, value_name = "SECONDS", default_value = "20", value_parser = positive, help_heading = "Adapter")]
    timeout: f64,
    /// The program that talks to the table, and its arguments
    #[arg(value_name = "ADAPTER", last = true, required = true)]
    adapter: Vec<OsString>,
    #[command(flatten)]
    table: TableFlags,
}

impl AdapterFlags {
    pub(super) fn connect(&self, context: &mut Context) -> Result<Connection> {
        let given = self.table.given(&mut context.files)?;
        let pace = Pace {
            interval: self.rate.map_or(Duration::ZERO, |rate| Duration::from_secs_f64(1.0 / rate)),
            timeout: Duration::from_secs_f64(self.timeout),
            interrupt: defer_interrupts(),
        };
        let opened = Connection::open(&self.adapter, given, self.account.as_deref(), pace);
        let live = opened.map_err(|(cause, log)| {
            context.out.quote_adapter(&log);
            cause
        })?;
        context.out.warn_if_unfair(&live.table);
        Ok(live)
    }
}
