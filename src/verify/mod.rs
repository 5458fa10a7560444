//! Evidence held against the seeds and the rules. The result is a pure function of the settings
//! and the records, and has no words: `report` finds those.

mod audited;
mod balances;
mod chain;
mod checked;
mod conventions;
mod copies;
mod epoch;
mod findings;
mod links;
mod lived;
mod mismatch;
mod nonces;
mod payout;
mod round;
mod run;
mod search;
mod seeds;
mod settings;
mod shoe;
mod stakes;
mod statements;
mod tally;
mod witness;

pub use audited::{
    AuditMismatch, AuditReason, CardEvent, CardTest, Claimant, HashOf, Holding, LiveTest,
    PhaseFault, Planned, Screen, VectorMismatch,
};
pub use checked::Checked;
pub use epoch::{Extent, Options, Prepared, excuse_commitment, prepare, prepare_all};
pub use findings::{Exhibit, Finding, FindingKind, LISTED, Whereabouts, representative};
pub use lived::{Account, Lived};
pub use mismatch::{
    ClientSeedChange, Correction, Link, Mismatch, Paid, Reason, SeedSlip, Topic, Whose,
};
pub use nonces::{KnownGap, NoncePlan};
pub use payout::Sums;
pub use round::check_commitment;
pub use run::{Verified, pieces, verify, verify_shoes};
pub use search::draw_order;
pub use tally::{Count, Counts, Gap, Note, Tally};
pub use witness::{Sighting, Witness};
