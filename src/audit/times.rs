//! What the records' times say about the order of things.

use crate::record::{Header, Time};
use crate::verdict::Check;
use crate::verify::{AuditMismatch, AuditReason, Checked, Prepared, Tally};

/// In how many epochs the recorder saw the commitment first, and in how many it was shown none.
#[derive(Debug, Clone, Copy, Default)]
pub struct SeedOrder {
    pub commitment_first: u64,
    pub not_shown: u64,
}

pub fn check_seed_order(epochs: &[Prepared], tally: &mut Tally) -> SeedOrder {
    let mut order = SeedOrder::default();
    for epoch in epochs {
        let checked = seed_order(&epoch.epoch.header);
        order.commitment_first += u64::from(checked.is_passed());
        order.not_shown += u64::from(checked == AuditReason::CommitmentNotShownFirst.into());
        tally.record(Check::SeedOrder, checked, || epoch.at());
    }
    order
}

fn seed_order(header: &Header) -> Checked {
    let Some(drawn) = header.client_seed_drawn.as_ref().map(Time::of) else {
        return AuditReason::NoTimesOfSeeds.into();
    };
    let Some(seen) = header.commitment_seen.as_ref().map(Time::of) else {
        return AuditReason::CommitmentNotShownFirst.into();
    };
    match seen.is_after(&drawn) {
        Some(true) => AuditMismatch::CommitmentSeenLate { seen, drawn }.into(),
        Some(false) => Checked::Passed,
        None => AuditReason::NoTimesOfSeeds.into(),
    }
}
