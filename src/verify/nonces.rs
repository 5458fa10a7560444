//! Whether the records account for every nonce.

use super::{Check, Fault, Finding, Gap, Options, Prepared, Tally};
use crate::core::{Nonce, Seen, traced_cards};
use crate::profile::Origin;
use crate::record::Announced;
use crate::text::{counted, grouped, joined};
use crate::verdict::Verdict;
use std::collections::HashMap;
use std::ops::RangeInclusive;

/// What a plan, rather than the records, says about the nonces.
#[derive(Debug, Clone, Default)]
pub struct Coverage {
    pub states_ranges: bool,
    pub known_gaps: Vec<KnownGap>,
}

#[derive(Debug, Clone)]
pub struct KnownGap {
    pub epoch: u64,
    pub nonces: RangeInclusive<Nonce>,
    pub reason: String,
}

impl Coverage {
    /// Why these nonces are missing, if the plan's gaps, alone or end to end, cover them all.
    fn reason(&self, epoch: u64, gap: &RangeInclusive<Nonce>) -> Option<String> {
        let (mut due, mut reasons) = (*gap.start(), Vec::new());
        loop {
            let known = self
                .known_gaps
                .iter()
                .find(|known| known.epoch == epoch && known.nonces.contains(&due))?;
            reasons.push(&known.reason);
            if known.nonces.end() >= gap.end() {
                return Some(joined(reasons, "; "));
            }
            due = known.nonces.end() + 1;
        }
    }

    /// How many of an epoch's missing nonces the plan excuses.
    pub fn excused(&self, epoch: &Prepared) -> u64 {
        let missing = |gap: &KnownGap| {
            let held =
                epoch.epoch.rounds.iter().filter(|entry| gap.nonces.contains(&entry.nonce)).count()
                    as u64;
            (gap.nonces.end() - gap.nonces.start()).saturating_add(1).saturating_sub(held)
        };
        self.known_gaps
            .iter()
            .filter(|gap| gap.epoch == epoch.number)
            .map(missing)
            .fold(0, u64::saturating_add)
    }
}

/// Holds each capture to the size that it announces, and says for each epoch whether its capture falls short.
pub fn check_announcements(epochs: &[Prepared], options: &Options, tally: &mut Tally) -> Vec<bool> {
    let mut held: HashMap<&Announced, (u64, u64)> = HashMap::new();
    for epoch in epochs {
        if let Some(announced) = &epoch.epoch.header.announced {
            let (epochs, rounds) = held.entry(announced).or_default();
            *epochs += 1;
            *rounds = rounds
                .saturating_add(epoch.epoch.rounds.len() as u64)
                .saturating_add(options.coverage.excused(epoch));
        }
    }
    let mut is_short: HashMap<&Announced, bool> = HashMap::new();
    let mut judge = |announced: &Announced| {
        let (epochs, rounds) = held[announced];
        let counts = [("round", announced.rounds, rounds), ("epoch", announced.epochs, epochs)];
        let Some((noun, Some(due), held)) =
            counts.into_iter().find(|(_, due, held)| due.is_some_and(|due| due > *held))
        else {
            return false;
        };
        let shortfall = format!("announces {} and holds {}", counted(due, noun), grouped(held));
        if options.allow_gaps {
            tally.note(format!("The input is an excerpt: it {shortfall}"));
        } else {
            tally.find(Fault::incomplete(
                Check::Nonces,
                format!("the file {shortfall}; if it is an excerpt, pass --allow-gaps"),
            ));
        }
        true
    };
    let announcements = epochs.iter().map(|epoch| epoch.epoch.header.announced.as_deref());
    announcements
        .map(|announced| {
            announced.is_some_and(|announced| {
                *is_short.entry(announced).or_insert_with(|| judge(announced))
            })
        })
        .collect()
}

pub fn check(epoch: &Prepared, options: &Options, capture_is_short: bool, tally: &mut Tally) {
    let (header, table) = (&epoch.epoch.header, &epoch.table);
    let mut nonces: Vec<Nonce> = epoch.epoch.rounds.iter().map(|entry| entry.nonce).collect();
    nonces.dedup();
    let (own, findings_before) = (nonces.len() as u64, tally.finding_count);
    let mut find =
        |nonce, fault| tally.find(Finding { nonce: Some(nonce), ..epoch.finding(fault, None) });

    let others = header.other_nonces.iter().flatten();
    if let Some(&other) = others.clone().next().filter(|_| !table.shared_nonces) {
        find(
            other,
            Fault::fail(
                Check::Nonces,
                "the record says that other games used nonces, but the profile gives this game its own",
            ),
        );
    }
    let siblings = epoch.epoch.sibling_nonces.iter().filter(|_| table.shared_nonces);
    let elsewhere: Vec<Nonce> =
        others.chain(header.unread_nonces.iter().flatten()).chain(siblings).copied().collect();
    if let Some(&twice) = elsewhere.iter().find(|nonce| nonces.binary_search(nonce).is_ok()) {
        find(twice, used_twice(twice));
    }
    nonces.extend(elsewhere);
    nonces.sort_unstable();

    // A record may say that it starts late, unless a flag or a plan says where it must.
    let is_fixed = options.coverage.states_ranges || table.origin("first_nonce") == Origin::Given;
    let first = header.first_nonce.filter(|_| !is_fixed).unwrap_or(table.first_nonce);
    if let Some((stray, fault)) = out_of_range(&nonces, first, header.last_nonce) {
        find(stray, fault);
    }
    if options.coverage.states_ranges && header.other_nonces.is_some() {
        tally.note("Some nonces are put down to other games, on the record's own word".into());
    }
    if first != table.first_nonce {
        tally.starts_late |= first > table.first_nonce;
        tally.note(format!(
            "Epoch {} covers nonces from {first}, as its record states; the protocol counts from {}",
            epoch.number, table.first_nonce
        ));
    }
    let is_stated = header.last_nonce.is_some() || options.coverage.states_ranges;
    let verdict = if capture_is_short || (table.shared_nonces && !is_stated) {
        Verdict::Incomplete
    } else {
        Verdict::Fail
    };
    let mut has_gaps = false;
    for gap in gaps(&nonces, first, header.last_nonce) {
        has_gaps = true;
        let reason = options.coverage.reason(epoch.number, &gap);
        if reason.is_none() && !options.allow_gaps {
            let message = describe_gap(
                epoch,
                &gap,
                verdict,
                tally.finding_count < super::tally::LISTED as u64,
            );
            tally.find(Finding {
                nonce: Some(*gap.start()),
                ..epoch.finding(Fault::new(Check::Nonces, verdict, message), None)
            });
        }
        tally.gap(Gap {
            of: "nonces",
            epoch: Some(epoch.number),
            first: *gap.start(),
            last: *gap.end(),
            reason,
        });
    }
    if has_gaps {
        tally.skip(Check::Nonces, "some are missing, and are listed");
    } else if own == 0
        && header.unread_nonces.is_none()
        && !epoch.epoch.has_no_card_game()
        && !options.allow_gaps
    {
        tally.find(epoch.finding(
            Fault::incomplete(
                Check::Cards,
                "the epoch has no rounds, so only its seed was checked",
            ),
            None,
        ));
    }
    tally.pass_many(Check::Nonces, if tally.finding_count == findings_before { own } else { 0 });
}

/// A lone round leaves out the other nonces, but must keep to what its own record says of them.
pub fn check_lone(epoch: &Prepared, tally: &mut Tally) {
    let header = &epoch.epoch.header;
    let Some(nonce) = epoch
        .history
        .load(&epoch.epoch.rounds)
        .ok()
        .and_then(|mut rounds| rounds.pop()?.round.nonce)
    else {
        return;
    };
    let mut elsewhere = header.other_nonces.iter().chain(&header.unread_nonces).flatten();
    let fault = out_of_range(&[nonce], header.first_nonce.unwrap_or_default(), header.last_nonce)
        .map(|(_, fault)| fault);
    if let Some(fault) =
        fault.or_else(|| elsewhere.any(|&other| other == nonce).then(|| used_twice(nonce)))
    {
        tally.find(Finding { nonce: Some(nonce), ..epoch.finding(fault, None) });
    }
}

fn used_twice(nonce: Nonce) -> Box<Fault> {
    Fault::fail(
        Check::Nonces,
        format!("nonce {nonce} is used by a round here and by another bet too"),
    )
}

fn out_of_range(
    nonces: &[Nonce],
    first: Nonce,
    last: Option<Nonce>,
) -> Option<(Nonce, Box<Fault>)> {
    let stray =
        *nonces.iter().find(|&&nonce| nonce < first || last.is_some_and(|last| nonce > last))?;
    let range =
        last.map_or(format!("start at {first}"), |last| format!("run from {first} to {last}"));
    Some((
        stray,
        Fault::fail(
            Check::Nonces,
            format!("nonce {stray} is out of range: this epoch's nonces {range}"),
        ),
    ))
}

/// The ranges from `first` to `last`, or to the highest nonce, that the sorted `nonces` leave out.
fn gaps(nonces: &[Nonce], first: Nonce, last: Option<Nonce>) -> Vec<RangeInclusive<Nonce>> {
    let (mut gaps, mut due) = (Vec::new(), Some(first));
    for &nonce in
        nonces.iter().filter(|&&nonce| nonce >= first && last.is_none_or(|last| nonce <= last))
    {
        gaps.extend(due.filter(|&due| due < nonce).map(|due| due..=nonce - 1));
        due = nonce.checked_add(1);
    }
    gaps.extend(due.zip(last).filter(|(due, last)| due <= last).map(|(due, last)| due..=last));
    gaps
}

fn describe_gap(
    epoch: &Prepared,
    gap: &RangeInclusive<Nonce>,
    verdict: Verdict,
    is_shown: bool,
) -> String {
    let (first, last, table) = (*gap.start(), *gap.end(), &epoch.table);
    let mut message = if first == last {
        format!("nonce {first} is missing")
    } else {
        format!("nonces {first} to {last} are missing")
    };
    if first == table.first_nonce {
        message += &format!(" (the protocol counts from {first})");
    }
    if verdict == Verdict::Incomplete {
        let why = if table.shared_nonces {
            "other games may have used them"
        } else {
            "the file holds less than it announces"
        };
        return format!("{message}; {why}, and --allow-gaps accepts an excerpt");
    }
    if let Some(seeds) = epoch.seeds.as_ref().filter(|_| is_shown) {
        let cards = traced_cards(&table.scheme, seeds, first, 4, |_| {});
        message += &format!(
            "; the shoe of nonce {first} starts {}",
            joined(cards.into_iter().map(|card| Seen::from(card).symbol()), " ")
        );
    }
    message + ". If the input is an excerpt, pass --allow-gaps"
}
