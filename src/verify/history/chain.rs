//! Whether each epoch's seed is the one that the epoch before it committed to.

use super::links::{Links, Order, Seed, are_given, listings, retired, successors, used_again};
use super::nonces::Announcements;
use crate::game::Game;
use crate::record::{History, may_repeat};
use crate::verdict::Check;
use crate::verify::by_account;
use crate::verify::{
    Checked, Extent, Gap, Link, Mismatch, Options, Reason, ResolvedEpoch, Tally, Whose,
    check_commitment, excuse_commitment,
};
use anyhow::Result;
use std::collections::HashSet;

struct ChainCheck<'a> {
    is_excerpt: bool,
    /// An input with no links at all can pass. One that omits only some of them cannot.
    has_links: bool,
    announcements: &'a Announcements<'a>,
    tally: &'a mut Tally,
}

/// Counts one link for each seed but the last of each account.
pub fn check(
    epochs: &[ResolvedEpoch],
    history: &History,
    options: &Options,
    announcements: &Announcements,
    tally: &mut Tally,
) -> Result<()> {
    let (has_links, is_excerpt) = (are_given(epochs), options.extent == Extent::Excerpt);
    let has_order = has_links || epochs.iter().any(|epoch| epoch.epoch.header.number().is_some());
    let mut chain = ChainCheck { is_excerpt, has_links, announcements, tally };
    for of_account in by_account(epochs).filter(|epochs| has_links || epochs.len() > 1) {
        if has_order {
            check_account(of_account, history, &mut chain)?;
            continue;
        }
        // Nothing puts such seeds in an order, and there may be one for every round.
        let alike = may_repeat(|| of_account.iter(), ResolvedEpoch::commitment);
        let distinct: HashSet<_> = alike.iter().map(|epoch| epoch.commitment()).collect();
        let links = of_account.len() - alike.len() + distinct.len() - 1;
        if links > 0 {
            chain.tally.add(Check::Chain, &Reason::NoLinks.into(), links as u64);
        }
    }
    Ok(())
}

/// Whether the seeds can only be those of several players, whom the records do not tell apart.
fn are_of_several_players(epochs: &[ResolvedEpoch], listings: &[Vec<Seed>], links: &Links) -> bool {
    // A casino that slips seeds of its own into one player's chain breaks up only that chain.
    let has_several = |listing: &Vec<Seed>| {
        Game::ALL.iter().any(|&game| links.interleaved_chains(listing, game) > 1)
    };
    epochs.iter().all(ResolvedEpoch::may_be_of_any_player) && listings.iter().any(has_several)
}

fn check_account(
    epochs: &[ResolvedEpoch],
    history: &History,
    chain: &mut ChainCheck,
) -> Result<()> {
    let links = Links::new(epochs);
    for epoch in epochs {
        if let Some((first, second)) =
            links.promise(links.seed_of(epoch)).zip(epoch.next_commitment())
            && first != second
        {
            chain
                .tally
                .record(Check::Chain, Mismatch::TwoPromises { first, second }, || epoch.at());
        }
    }
    let listings = listings(epochs, history, &links)?;
    if are_of_several_players(epochs, &listings, &links) {
        chain.tally.record_overall(Check::Chain, Reason::SeveralChains);
        return Ok(());
    }
    let successors = successors(epochs, &listings, &links);
    let used_again = used_again(epochs, &listings, &links);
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
    loose_ends.sort_by_key(|epoch| epoch.next_commitment().is_none());
    loose_ends.pop();
    for epoch in loose_ends {
        chain.leads_nowhere(epoch);
    }
    Ok(())
}

impl ChainCheck<'_> {
    fn does_not_lead_to(&mut self, epoch: &ResolvedEpoch, next: &ResolvedEpoch, order: Order) {
        let is_consecutive = order == Order::Numbered;
        let numbers = epoch.epoch.header.number().zip(next.epoch.header.number());
        let are_numbered_apart = !is_consecutive && numbers.is_some_and(|(one, next)| one < next);
        let checked: Checked = match (epoch.next_commitment(), next.commitment()) {
            (Some(promised), Some(used)) => {
                let link = Link { from_epoch: epoch.number(), promised, used, is_consecutive };
                // Two games may have a chain each, and a hash chain or a shared table goes on while
                // a player sits out.
                let may_be_honest = self.announcements.is_short(epoch)
                    || epoch.table.game != next.table.game
                    || epoch.table.hash_chain
                    || epoch.table.is_shared();
                if may_be_honest && !is_consecutive {
                    Reason::LinkMayBeHonest(Box::new(link)).into()
                } else {
                    Mismatch::BrokenLink(link).into()
                }
            }
            _ if are_numbered_apart => Reason::EpochsMissing { after: epoch.number() }.into(),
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
        let before = are_numbered_apart.then_some(next.number());
        self.tally.gap(Gap::Epochs { after: epoch.number(), before });
        let checked = if self.is_excerpt { Reason::EpochsLeftOut.into() } else { checked };
        self.tally.record(Check::Chain, checked, || next.at());
    }

    fn leads_nowhere(&mut self, epoch: &ResolvedEpoch) {
        let reason = if !self.has_links {
            Reason::NoLinks
        } else if self.is_excerpt {
            self.tally.gap(Gap::Epochs { after: epoch.number(), before: None });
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
    if epoch.commitment().is_some() && retired(epoch) == epoch.commitment() {
        return tally.record(Check::Chain, Mismatch::RetiredSeedIsOwn, || epoch.at());
    }
    let checked = match (&previous.next_commitment, &epoch.commitment()) {
        (Some(promised), Some(used)) if promised == used => Checked::Passed,
        (Some(promised), Some(used)) => {
            Mismatch::BrokenFirstLink { promised: promised.clone(), used: used.clone() }.into()
        }
        _ => return,
    };
    tally.record(Check::Chain, checked, || epoch.at());
}
