//! Whether the seeds were fixed before their rounds, and revealed after them, by the records' times.

use crate::record::Time;
use crate::verdict::Check;
use crate::verify::{Mismatch, ResolvedEpoch, SeedEvent, Tally};
use anyhow::Result;
use jiff::SignedDuration;

/// The recorder dates the seeds and the table may date the rounds, each by its own clock.
const CLOCKS_MAY_DIFFER: SignedDuration = SignedDuration::from_mins(2);
/// Less is allowed for a reveal, since a whole seed pair may last under a minute.
const REVEAL_MAY_DIFFER: SignedDuration = SignedDuration::from_secs(5);

impl SeedEvent {
    fn is_misdated(self, dated: &Time, round: &Time) -> bool {
        match self {
            Self::CommitmentSeen | Self::ClientSeedDrawn => {
                is_before(round, dated, CLOCKS_MAY_DIFFER)
            }
            Self::Revealed => is_before(dated, round, REVEAL_MAY_DIFFER),
        }
    }
}

fn is_before(one: &Time, other: &Time, by_more_than: SignedDuration) -> bool {
    let times = one.timestamp().zip(other.timestamp());
    one.is_surely_before(other) == Some(true)
        && times.is_some_and(|(one, other)| other.duration_since(one) > by_more_than)
}

/// Gives a seed pair at most one finding.
pub fn check(epoch: &ResolvedEpoch, tally: &mut Tally) -> Result<()> {
    let header = epoch.details();
    let events = [
        (SeedEvent::CommitmentSeen, &header.commitment_seen),
        (SeedEvent::ClientSeedDrawn, &header.client_seed_drawn),
        (SeedEvent::Revealed, &header.revealed_at),
    ];
    let date = |(event, time): (SeedEvent, &Option<_>)| Some((event, Time::of(time.as_ref()?)));
    let dates: Vec<(SeedEvent, Time)> = events.into_iter().filter_map(date).collect();
    if dates.is_empty() {
        return Ok(());
    }
    for stored in epoch.history.rounds(&epoch.epoch.rounds) {
        let Some(round) = stored?.round.played_at() else { continue };
        let misdated = dates.iter().find(|(event, dated)| event.is_misdated(dated, &round));
        if let Some((event, dated)) = misdated.cloned() {
            let mismatch = Mismatch::Misdated { event, dated, round };
            tally.record(Check::SeedOrder, mismatch, || epoch.at());
            break;
        }
    }
    Ok(())
}
