//! A record held against its replay. The result is a pure function of the settings and the records.

mod chain;
mod claims;
mod feed;
mod finding;
mod links;
mod locate;
mod nonces;
mod order;
mod payout;
mod replay;
mod report;
mod run;
mod seeds;
mod settings;
mod shoe;
mod summary;
mod tally;

pub use finding::{Check, Fault, Finding};
pub use nonces::{Coverage, KnownGap};
pub use order::put_in_order;
pub use payout::Totals;
pub use replay::{Replay, replay, rule_of};
pub use report::{CheckResult, Counts, EpochRow, Gap, Hint, Report, Status};
pub use run::{
    Options, Outcome, Prepared, Sighting, Witness, prepare, prepare_all, verify, verify_part,
};
pub use seeds::check_commitment;
pub use summary::sentence;
pub use tally::Tally;
