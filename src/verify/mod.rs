//! Evidence held against the seeds and the rules. The result is a pure function of the settings
//! and the records, and has no words: `report` finds those.

mod audited;
mod balances;
mod by_currency;
mod caps;
mod chain;
mod checked;
mod conventions;
mod copies;
mod dates;
mod decisions;
mod epoch;
mod findings;
mod links;
mod lived;
mod mismatch;
mod nonces;
mod payout;
mod requests;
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
pub use by_currency::{AtStake, ByCurrency};
pub use checked::Checked;
pub use dates::SeedEvent;
pub use decisions::Offer;
pub use epoch::{Extent, Options, Prepared, excuse_commitment, prepare, prepare_all};
pub use findings::{Exhibit, Finding, FindingKind, LISTED, Whereabouts, representative};
pub use lived::{Account, Lived};
pub use mismatch::{
    ClientSeedChange, Correction, Link, Mismatch, Paid, Reason, SeedSlip, Topic, Whose,
};
pub use nonces::{KnownGap, NoncePlan};
pub use payout::Sums;
pub use requests::{Disobedience, disobedience, disobedience_in_bets};
pub use round::check_commitment;
pub use run::{Verified, pieces, verify, verify_shoes};
pub use search::draw_order;
pub use tally::{Count, Counts, Gap, Note, Tally};
pub use witness::{Sighting, Witness};
