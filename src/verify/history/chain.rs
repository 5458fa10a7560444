//! Whether each epoch's seed is the one that the epoch before it committed to.

use super::links::{Links, Order, listings, retired, successors, used_again};
use super::nonces::Announcements;
use crate::record::History;
use crate::verdict::Check;
use crate::verify::{
    Checked, Extent, Gap, Link, Mismatch, Options, Reason, ResolvedEpoch, Tally, Whose,
    check_commitment, excuse_commitment,
};
use anyhow::Result;

struct ChainCheck<'a> {
    is_excerpt: bool,
    /// An input with no links at all can pass. One that omits only some of them cannot.
    has_links: bool,
    announcements: &'a Announcements<'a>,
    tally: &'a mut Tally,
}

/// Counts one link for each seed but the last.
pub fn check(
    epochs: &[ResolvedEpoch],
    history: &History,
    options: &Options,
    announcements: &Announcements,
    tally: &mut Tally,
) -> Result<()> {
    let links = Links::new(epochs);
    if !links.are_given() && epochs.iter().all(|epoch| epoch.epoch.header.epoch.is_none()) {
        // Nothing puts such seeds in an order, and there may be one for every round.
        for _ in links.seeds().skip(1) {
            tally.record_overall(Check::Chain, Reason::NoLinks);
        }
        return Ok(());
    }
    for epoch in epochs {
        if let (Some(first), Some(second)) =
            (links.promise(links.seed_of(epoch)), &epoch.next_commitment)
            && first != second
        {
            let mismatch = Mismatch::TwoPromises { first: first.clone(), second: second.clone() };
            tally.record(Check::Chain, mismatch, || epoch.at());
        }
    }
    let listings = listings(epochs, history, &links)?;
    let successors = successors(epochs, &listings, &links);
    let used_again = used_again(epochs, &listings, &links);
    let is_excerpt = options.extent == Extent::Excerpt;
    let mut chain = ChainCheck { is_excerpt, has_links: links.are_given(), announcements, tally };
    let mut loose_ends = Vec::new();
    for seed in links.seeds() {
        let epoch = links.epoch(seed);
        // Seeds that are neighbours in one file may have others between them in another file. Seeds
        // with consecutive numbers may not.
        let is_linked = |next, order| {
            links.next(seed) == Some(next)
                || (order == Order::Neighbours && links.leads(seed, next))
        };
        let mut due_next =
            successors.range((seed, 0)..(seed + 1, 0)).map(|(&(_, next), &order)| (next, order));
        if let Some((next, order)) = due_next.find(|&(next, order)| !is_linked(next, order)) {
            chain.does_not_lead_to(epoch, &epochs[next], order);
        } else if used_again.contains(&seed) {
            chain.tally.record(Check::Chain, Mismatch::PromisesUsedSeed, || epoch.at());
        } else if links.next(seed).is_some_and(|next| links.leads(seed, next)) {
            chain.tally.pass_many(Check::Chain, 1);
        } else {
            loose_ends.push(epoch);
        }
    }
    // The last epoch of all is expected to point outside the input, or nowhere.
    loose_ends.sort_by_key(|epoch| epoch.next_commitment.is_none());
    loose_ends.pop();
    for epoch in loose_ends {
        chain.leads_nowhere(epoch);
    }
    Ok(())
}

impl ChainCheck<'_> {
    fn does_not_lead_to(&mut self, epoch: &ResolvedEpoch, next: &ResolvedEpoch, order: Order) {
        let is_consecutive = order == Order::Numbered;
        let numbers = epoch.epoch.header.epoch.zip(next.epoch.header.epoch);
        let are_numbered_apart = !is_consecutive && numbers.is_some_and(|(one, next)| one < next);
        let checked: Checked = match (&epoch.next_commitment, &next.commitment) {
            (Some(promised), Some(used)) => {
                let (promised, used) = (promised.clone(), used.clone());
                let link = Link { from_epoch: epoch.number, promised, used, is_consecutive };
                // Two games may have a chain each, and a hash chain goes on while a player sits out.
                let may_be_honest = self.announcements.is_short(epoch)
                    || epoch.table.game != next.table.game
                    || epoch.table.hash_chain;
                if may_be_honest && !is_consecutive {
                    Reason::LinkMayBeHonest(Box::new(link)).into()
                } else {
                    Mismatch::BrokenLink(link).into()
                }
            }
            _ if are_numbered_apart => Reason::EpochsMissing { after: epoch.number }.into(),
            _ if !self.has_links => {
                return self.tally.record_overall(Check::Chain, Reason::NoLinks);
            }
            _ if is_consecutive || !self.is_excerpt => {
                return self.tally.record(Check::Chain, Reason::LinkWithheld, || epoch.at());
            }
            _ => Reason::EpochsLeftOut.into(),
        };
        if is_consecutive {
            return self.tally.record(Check::Chain, checked, || next.at());
        }
        let before = are_numbered_apart.then_some(next.number);
        self.tally.gap(Gap::Epochs { after: epoch.number, before });
        let checked = if self.is_excerpt { Reason::EpochsLeftOut.into() } else { checked };
        self.tally.record(Check::Chain, checked, || next.at());
    }

    fn leads_nowhere(&mut self, epoch: &ResolvedEpoch) {
        let reason = if !self.has_links {
            Reason::NoLinks
        } else if self.is_excerpt {
            self.tally.gap(Gap::Epochs { after: epoch.number, before: None });
            Reason::EpochsLeftOut
        } else {
            Reason::NotOneChain
        };
        self.tally.record(Check::Chain, reason, || epoch.at());
    }
}

/// Checks the seed that was retired just before this epoch.
pub fn check_previous(epoch: &ResolvedEpoch, tally: &mut Tally) {
    let Some(previous) = &epoch.details().previous else { return };
    if let (Some(seed), Some(commitment)) = (&previous.server_seed, &previous.commitment) {
        let public = &previous.public();
        let opened = check_commitment(&epoch.table, Whose::RetiredSeed, seed, public, commitment);
        if !opened.is_passed() {
            let excuse = excuse_commitment(&epoch.table, seed, public, commitment);
            tally.record(Check::Commitment, excuse.map_or(opened, Checked::from), || epoch.at());
        }
    }
    if epoch.commitment.is_some() && retired(epoch) == epoch.commitment {
        return tally.record(Check::Chain, Mismatch::RetiredSeedIsOwn, || epoch.at());
    }
    let checked = match (&previous.next_commitment, &epoch.commitment) {
        (Some(promised), Some(used)) if promised == used => Checked::Passed,
        (Some(promised), Some(used)) => {
            Mismatch::BrokenFirstLink { promised: promised.clone(), used: used.clone() }.into()
        }
        _ => return,
    };
    tally.record(Check::Chain, checked, || epoch.at());
}
