//! Checks the evidence against the seeds and the rules. The result is a pure function of the
//! settings and the records. It has no text for people, which `report` adds.

mod epoch;
mod history;
mod outcome;
mod round;
mod search;
mod typed_seeds;
mod verified;

pub use epoch::{
    Extent, KnownGap, NoncePlan, Options, ResolvedEpoch, by_account, check_commitment,
    excuse_commitment, resolve_epoch, resolve_epochs,
};
pub use history::observer::{RoundObserver, VerifiedRound};
pub use history::player_view::{PlayerView, RoundMoney};
pub use history::run::{confirm_by_core, pieces, verify, verify_observed, verify_shoes};
pub use outcome::by_currency::{AtStake, ByCurrency, Mispaid};
pub use outcome::checked::Checked;
pub use outcome::count::Count;
pub use outcome::findings::{Exhibit, Finding, LISTED, Whereabouts, representative};
pub use outcome::mismatch::{
    ClientSeedChange, Disobedience, Link, Mismatch, Offer, Paid, SeedEvent, Topic, Whose,
};
pub use outcome::question::Question;
pub use outcome::reason::{Correction, NotASeed, Reason, SeedSlip};
pub use outcome::tally::{Counts, Gap, Note, Tally};
pub use round::requests::{disobedience, disobedience_in_bets};
pub use round::stakes::Sums;
pub use search::draw_order;
pub use verified::Verified;
