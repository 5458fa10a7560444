//! Counts what happened in rounds that were played at a live table, as an audit will count it.

use super::Connection;
use crate::audit::Survey;
use crate::record::{Flat, Round};
use crate::verify::{Options, verify_observed};
use anyhow::Result;
use std::collections::BTreeMap;

fn figures_of(round: &Round, live: &Connection) -> Result<BTreeMap<String, u64>> {
    let flat = Flat { header: live.header(), round: round.clone() };
    let options = Options::for_one_round(live.given.clone());
    Ok(verify_observed::<Survey>(&flat.into_history()?, &options)?.1.figures())
}

/// A round that cannot be read counts for nothing.
pub fn add_round(figures: &mut BTreeMap<String, u64>, round: &Round, live: &Connection) {
    for (name, count) in figures_of(round, live).unwrap_or_default() {
        *figures.entry(name).or_default() += count;
    }
}
