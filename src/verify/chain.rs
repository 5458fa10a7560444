//! Whether each epoch's seed is the one that the epoch before it committed to.

use super::links::{Links, Order, retired, successors, used_again};
use super::seeds::check_commitment;
use super::{Check, Fault, Gap, Options, Prepared, Tally};
use crate::record::Mention;
use crate::verdict::Verdict;

pub fn check(
    epochs: &[Prepared],
    mentions: &[Mention],
    options: &Options,
    capture_is_short: &[bool],
    tally: &mut Tally,
) {
    let links = Links::new(epochs);
    for epoch in epochs {
        let promises =
            links.promise(links.seed_of(epoch)).zip(epoch.epoch.header.next_commitment.as_ref());
        if let Some((first, second)) = promises.filter(|(first, second)| first != second) {
            let fault = Fault::fail(
                Check::Chain,
                "two records of this seed commit to different seeds as its next",
            );
            tally.find(epoch.finding(fault.between(first, second), None));
        }
    }
    let (successors, used_again) =
        (successors(epochs, mentions, &links), used_again(epochs, mentions, &links));
    let mut ends = Vec::new();
    for seed in links.seeds() {
        let (epoch, mut successors) =
            (links.epoch(seed), successors.range((seed, 0)..(seed + 1, 0)).peekable());
        let is_linked = links.next(seed).is_some_and(|next| links.leads(seed, next));
        ends.extend(
            (!is_linked && successors.peek().is_none() && !used_again.contains(&seed))
                .then_some(epoch),
        );
        // Other files may hold the seeds between two neighbours, but nothing lies between two numbers.
        let holds = |next, order| {
            links.next(seed) == Some(next)
                || (order == Order::Neighbours && links.leads(seed, next))
        };
        match successors.find(|&(&(_, next), &order)| !holds(next, order)) {
            Some((&(_, next), &order)) => {
                check_break(epoch, &epochs[next], order, options, capture_is_short[seed], tally)
            }
            None if used_again.contains(&seed) => {
                let message = "the next commitment is that of a seed which has been used already, so its cards would be known";
                tally.find(epoch.finding(Fault::new(Check::Chain, Verdict::Flag, message), None));
            }
            None => tally.pass_many(Check::Chain, is_linked.into()),
        }
    }
    // One epoch is the last of all, and points outside the input or nowhere.
    ends.sort_by_key(|epoch| epoch.epoch.header.next_commitment.is_none());
    ends.pop();
    let has_chain = links.seeds().any(|seed| links.promise(seed).is_some());
    for epoch in ends.into_iter().filter(|_| has_chain) {
        let message = "nothing in the input follows from this epoch, so it does not form one chain; add what is missing, or pass --allow-gaps";
        if options.allow_gaps {
            list_gap(epoch, None, tally)
        } else {
            tally.find(epoch.finding(Fault::incomplete(Check::Chain, message), None))
        }
    }
}

/// `next` follows `epoch`, which does not commit to it.
fn check_break(
    epoch: &Prepared,
    next: &Prepared,
    order: Order,
    options: &Options,
    capture_is_short: bool,
    tally: &mut Tally,
) {
    let are_consecutive = order == Order::Numbered;
    let are_numbered_apart = !are_consecutive
        && epoch
            .epoch
            .header
            .epoch
            .zip(next.epoch.header.epoch)
            .is_some_and(|(one, next)| one < next);
    let fault = match (&epoch.epoch.header.next_commitment, &next.commitment) {
        (Some(promised), Some(used)) => {
            // Two games may have a chain each.
            let may_be_honest =
                !are_consecutive && (capture_is_short || epoch.table.game != next.table.game);
            let cure = if are_consecutive {
                ""
            } else {
                "; an epoch is missing, out of order or replaced. For an excerpt, pass --allow-gaps"
            };
            let message = format!(
                "this is not the seed that epoch {} committed to as its next{cure}",
                epoch.number
            );
            Fault::new(
                Check::Chain,
                if may_be_honest { Verdict::Incomplete } else { Verdict::Fail },
                message,
            )
            .between(promised, used)
        }
        _ if are_numbered_apart => Fault::incomplete(
            Check::Chain,
            format!(
                "the epochs between {} and this one are missing; for an excerpt, pass --allow-gaps",
                epoch.number
            ),
        ),
        _ => return tally.skip(Check::Chain, "the records give no next_commitment"),
    };
    if !are_consecutive {
        list_gap(epoch, Some(next).filter(|_| are_numbered_apart), tally);
    }
    if are_consecutive || !options.allow_gaps {
        tally.find(next.finding(fault, None));
    }
}

fn list_gap(after: &Prepared, before: Option<&Prepared>, tally: &mut Tally) {
    tally.skip(Check::Chain, "some epochs are missing, and are listed");
    let first = after.number.saturating_add(1);
    let reason =
        before.is_none().then(|| format!("an unknown number after epoch {}", after.number));
    tally.gap(Gap {
        of: "epochs",
        epoch: None,
        first,
        last: before.map_or(first, |before| before.number - 1),
        reason,
    });
}

pub fn check_previous(epoch: &Prepared, tally: &mut Tally) {
    let Some(previous) = &epoch.epoch.header.previous else { return };
    let opened = previous.server_seed.as_ref().zip(previous.commitment.as_ref());
    let opened = opened.map(|(seed, commitment)| {
        check_commitment(&epoch.table, seed, commitment, "the seed before this epoch")
    });
    if let Some(Err(fault)) = opened {
        return tally.find(epoch.finding(fault, None));
    }
    if retired(epoch).is_some_and(|retired| Some(retired) == epoch.commitment) {
        let message =
            "the seed that was retired before this epoch is its own, so its cards would be known";
        return tally.find(epoch.finding(Fault::new(Check::Chain, Verdict::Flag, message), None));
    }
    match previous.next_commitment.as_ref().zip(epoch.commitment.as_ref()) {
        Some((promised, used)) if promised == used => tally.pass(Check::Chain),
        Some((promised, used)) => {
            let fault = Fault::fail(
                Check::Chain,
                "this is not the seed that was committed to before the capture began",
            );
            tally.find(epoch.finding(fault.between(promised, used), None));
        }
        None => {}
    }
}
