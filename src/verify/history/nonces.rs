//! Whether the records account for every nonce.

use crate::core::Nonce;
use crate::profile::{Key, Origin};
use crate::record::{Announced, Doubt};
use crate::text::joined;
use crate::verdict::Check;
use crate::verify::{
    Checked, Extent, Finding, Gap, Mismatch, NoncePlan, Note, Options, Reason, ResolvedEpoch,
    Tally, Whereabouts,
};
use anyhow::Result;
use std::collections::HashMap;
use std::ops::RangeInclusive;

impl NoncePlan {
    /// Why these nonces are missing, if the plan's gaps, alone or end to end, cover them all.
    fn reason(&self, epoch: u64, gap: &RangeInclusive<Nonce>) -> Option<String> {
        reason_for(gap, |nonce| {
            let mut of_epoch = self.known_gaps.iter().filter(|known| known.epoch == epoch);
            let known = of_epoch.find(|known| known.nonces.contains(&nonce))?;
            Some((*known.nonces.end(), known.reason.clone()))
        })
    }

    /// How many of an epoch's missing nonces the plan excuses.
    pub fn excused(&self, epoch: &ResolvedEpoch) -> u64 {
        let gaps = self.known_gaps.iter().filter(|gap| gap.epoch == epoch.number());
        gaps.map(|gap| epoch.epoch.lacks_among(&gap.nonces)).fold(0, u64::saturating_add)
    }
}

/// Finds the captures that contain fewer rounds or epochs than their headers announce.
pub struct Announcements<'a> {
    /// In the order of the input.
    shortfalls: Vec<Reason>,
    is_short: HashMap<&'a Announced, bool>,
}

impl<'a> Announcements<'a> {
    pub fn of(epochs: &[ResolvedEpoch<'a>], options: &Options) -> Self {
        let announcing =
            epochs.iter().filter_map(|it| Some((it, it.epoch.header.rest.announced.as_deref()?)));
        let mut held: HashMap<&Announced, (u64, u64)> = HashMap::new();
        for (epoch, announced) in announcing.clone() {
            let (epochs, rounds) = held.entry(announced).or_default();
            *epochs += 1;
            *rounds = rounds.saturating_add(options.nonce_plan.excused(epoch));
            *rounds = rounds.saturating_add(epoch.epoch.rounds.len() as u64);
        }
        let mut all = Self { shortfalls: Vec::new(), is_short: HashMap::new() };
        for (_, announced) in announcing {
            if let Some((epochs, rounds)) = held.remove(announced) {
                let shortfall = shortfall(announced, epochs, rounds);
                all.is_short.insert(announced, shortfall.is_some());
                all.shortfalls.extend(shortfall);
            }
        }
        all
    }

    pub fn is_short(&self, epoch: &ResolvedEpoch) -> bool {
        epoch.details().announced.as_deref().is_some_and(|announced| self.is_short[announced])
    }

    pub fn check(&self, options: &Options, tally: &mut Tally) {
        for shortfall in self.shortfalls.iter().cloned() {
            if options.extent == Extent::Excerpt {
                tally.note(Note::Excerpt(shortfall));
            } else {
                tally.record_overall(Check::Nonces, shortfall);
            }
        }
    }
}

fn shortfall(announced: &Announced, epochs: u64, rounds: u64) -> Option<Reason> {
    match (announced.rounds, announced.epochs) {
        (Some(announced), _) if announced > rounds => {
            Some(Reason::FewerRoundsThanAnnounced { announced, held: rounds })
        }
        (_, Some(announced)) if announced > epochs => {
            Some(Reason::FewerEpochsThanAnnounced { announced, held: epochs })
        }
        _ => None,
    }
}

/// The epochs of one seed pair and game that differ only in their inputs. An input such as a block
/// hash may change with every round, so their nonces are accounted for together.
pub struct Families<'a>(HashMap<usize, Vec<&'a ResolvedEpoch<'a>>>);

impl<'a> Families<'a> {
    pub fn of(epochs: &'a [ResolvedEpoch<'a>]) -> Self {
        let (mut heads, mut members) = (HashMap::new(), HashMap::<_, Vec<_>>::new());
        for epoch in epochs.iter().filter(|epoch| !epoch.table.scheme.inputs.is_empty()) {
            let pair = (
                epoch.epoch.account,
                epoch.commitment(),
                epoch.epoch.header.client_seed(),
                epoch.table.game,
            );
            let head = *heads.entry(pair).or_insert(epoch.index);
            members.entry(epoch.index).or_default();
            members.entry(head).or_default().push(epoch);
        }
        Self(members)
    }

    /// Epochs of one family are checked together, by the first of them. The others get none.
    pub fn under(&self, epoch: &'a ResolvedEpoch<'a>) -> Vec<&'a ResolvedEpoch<'a>> {
        self.0.get(&epoch.index).cloned().unwrap_or_else(|| vec![epoch])
    }
}

fn at_nonce(epoch: &ResolvedEpoch, nonce: Nonce) -> Whereabouts {
    Whereabouts { nonce: Some(nonce), ..epoch.at() }
}

pub fn check(
    family: &[&ResolvedEpoch],
    options: &Options,
    announcements: &Announcements,
    tally: &mut Tally,
) -> Result<()> {
    let Some(&epoch) = family.first() else { return Ok(()) };
    let is_whole = options.extent == Extent::Whole;
    if !epoch.table.scheme.has_nonce() {
        if is_whole && family.iter().all(|epoch| epoch.epoch.rounds.is_empty()) {
            tally.list(Finding::new(Check::Cards, Reason::EmptyEpoch, epoch.at()));
        }
        tally.add(Check::Nonces, &Reason::SchemeHasNoNonce.into(), 1);
        return Ok(());
    }
    if options.extent == Extent::Lone {
        return check_lone(epoch, tally);
    }
    if epoch.epoch.lacks_nonces() {
        tally.add(Check::Nonces, &Reason::NoNonce.into(), 1);
        return Ok(());
    }
    let table = &epoch.table;
    let (mut own, mut others, mut elsewhere) = (Vec::new(), Vec::new(), Vec::new());
    for ResolvedEpoch { epoch, .. } in family {
        own.extend(epoch.shoes().map(|shoe| shoe[0].nonce));
        others.extend(epoch.header.rest.other_nonces());
        elsewhere.extend(epoch.header.rest.unread_nonces());
        elsewhere.extend(epoch.sibling_nonces().iter().filter(|_| table.shared_nonces));
    }
    own.sort_unstable();
    elsewhere.splice(..0, others.iter().copied());
    let mut all = [&own[..], &elsewhere].concat();
    all.sort_unstable();
    let starts_at = |it: &&&ResolvedEpoch| it.details().first_nonce.unwrap_or(table.first_nonce);
    let first = first_nonce(family.iter().min_by_key(starts_at).unwrap_or(&epoch), options, tally);
    let last = last_nonce(family);

    let mut faults: Vec<(Nonce, Checked)> = Vec::new();
    if let Some(&other) = others.first()
        && !table.shared_nonces
    {
        faults.push((other, Mismatch::NoncesAreNotShared.into()));
    }
    if let Some(&twice) = elsewhere.iter().find(|nonce| own.binary_search(nonce).is_ok()) {
        faults.push((twice, Mismatch::NonceOfOtherBet(twice).into()));
    }
    if let Some(pair) = own.windows(2).find(|pair| pair[0] == pair[1]) {
        faults.push((pair[0], Mismatch::NonceUnderTwoInputs(pair[0]).into()));
    }
    faults.extend(out_of_range(&all, first, last));
    if is_whole {
        for member in family {
            faults.extend(shoes_with_recorded_gaps(member, options, tally));
        }
    }
    let gaps = gaps(&all, first, last);
    for gap in &gaps {
        let excuse = options.nonce_plan.reason(epoch.number(), gap);
        if excuse.is_some() || options.extent == Extent::Excerpt {
            tally.add(Check::Nonces, &Reason::NoncesLeftOut.into(), 1);
        } else {
            faults.push((*gap.start(), judge_gap(epoch, gap.clone(), options, announcements)));
        }
        let excuse = excuse.or_else(|| recorded_reason(epoch, gap));
        tally.gap(Gap::Nonces { epoch: epoch.number(), nonces: gap.clone(), excuse });
    }

    if !faults.iter().any(|(_, fault)| fault.fails()) {
        tally.pass_many(Check::Nonces, own.len() as u64);
    }
    for (nonce, fault) in faults {
        tally.record(Check::Nonces, fault, || at_nonce(epoch, nonce));
    }
    if all.is_empty() && gaps.is_empty() && is_whole {
        tally.list(Finding::new(Check::Cards, Reason::EmptyEpoch, epoch.at()));
    }
    Ok(())
}

/// A plan's gap at the doubt's nonce excuses it, and so does checking an excerpt.
pub fn list_doubts(epoch: &ResolvedEpoch, options: &Options, tally: &mut Tally) {
    let header = epoch.details();
    for Doubt { nonce, reason, at_stake } in header.doubts() {
        let reason = Reason::RecorderWasCutOff(reason.to_string().into());
        let excuse = options.nonce_plan.reason(epoch.number(), &(*nonce..=*nonce));
        if excuse.is_some() || options.extent == Extent::Excerpt {
            tally.note(Note::Excused(reason));
        } else {
            let mut finding = Finding::new(Check::Balance, reason, at_nonce(epoch, *nonce));
            finding.at_stake.owed.add(header.currency.clone(), &at_stake.meant());
            tally.list(finding);
        }
    }
}

/// The last nonce, if any record states one. A record that states none counts up to its last round.
fn last_nonce(family: &[&ResolvedEpoch]) -> Option<Nonce> {
    family.iter().find_map(|member| member.details().last_nonce)?;
    let end = |ResolvedEpoch { epoch, .. }: &ResolvedEpoch| {
        epoch.header.rest.last_nonce.or(epoch.rounds.last().map(|entry| entry.nonce))
    };
    family.iter().filter_map(|member| end(member)).max()
}

/// A record may say that it starts late, unless the user or a plan says where it must.
fn first_nonce(epoch: &ResolvedEpoch, options: &Options, tally: &mut Tally) -> Nonce {
    let protocols = epoch.table.first_nonce;
    let is_fixed =
        options.nonce_plan.states_ranges || epoch.table.origin(Key::FirstNonce) == Origin::Given;
    match epoch.details().first_nonce {
        Some(first) if first != protocols && !is_fixed => {
            tally.note(Note::OwnFirstNonce { epoch: epoch.number(), first, protocols });
            first
        }
        _ => protocols,
    }
}

/// Why these nonces are missing, if the record's own gaps, alone or end to end, cover them all.
fn recorded_reason(epoch: &ResolvedEpoch, gap: &RangeInclusive<Nonce>) -> Option<String> {
    reason_for(gap, |nonce| {
        epoch.epoch.gap_at(nonce).map(|known| (known.last_nonce, known.reason.to_string()))
    })
}

/// For a nonce, `known` returns the last nonce and the reason of the known gap that contains it.
fn reason_for(
    gap: &RangeInclusive<Nonce>,
    known: impl Fn(Nonce) -> Option<(Nonce, String)>,
) -> Option<String> {
    let (mut due, mut reasons) = (*gap.start(), Vec::new());
    loop {
        let (last, reason) = known(due)?;
        reasons.push(reason);
        if last >= *gap.end() {
            return Some(joined(reasons, "; "));
        }
        due = last + 1;
    }
}

/// In an epoch that is meant to be whole, only a shoe with a recorded gap may leave rounds out.
fn shoes_with_recorded_gaps(
    epoch: &ResolvedEpoch,
    options: &Options,
    tally: &Tally,
) -> Vec<(Nonce, Checked)> {
    let mut faults = Vec::new();
    let lacks_rounds = |shoe: Nonce| {
        let is_listed = |gap: &Gap| matches!(gap, Gap::Rounds { nonce, .. } if *nonce == shoe);
        tally.gaps_total > tally.gaps.len() as u64 || tally.gaps.iter().any(is_listed)
    };
    for nonce in epoch.epoch.shoes().map(|shoe| shoe[0].nonce) {
        let nonces = nonce..=nonce;
        if let Some(reason) = recorded_reason(epoch, &nonces)
            && lacks_rounds(nonce)
            && options.nonce_plan.reason(epoch.number(), &nonces).is_none()
        {
            faults.push((nonce, Reason::RecorderMissed { nonces, reason: reason.into() }.into()));
        }
    }
    faults
}

fn judge_gap(
    epoch: &ResolvedEpoch,
    gap: RangeInclusive<Nonce>,
    options: &Options,
    announcements: &Announcements,
) -> Checked {
    let range_is_stated = epoch.details().last_nonce.is_some() || options.nonce_plan.states_ranges;
    if let Some(reason) = recorded_reason(epoch, &gap) {
        Reason::RecorderMissed { nonces: gap, reason: reason.into() }.into()
    } else if epoch.table.is_shared() {
        Reason::MayHaveSatOut.into()
    } else if epoch.table.shared_nonces && !range_is_stated {
        Reason::NoncesMayBeOthers(gap).into()
    } else if announcements.is_short(epoch) {
        Reason::NoncesOfShortFile(gap).into()
    } else {
        Mismatch::NoncesMissing(gap).into()
    }
}

/// A lone round may omit other nonces, but must agree with what its own header says of them.
fn check_lone(epoch: &ResolvedEpoch, tally: &mut Tally) -> Result<()> {
    let header = epoch.details();
    let Some(&entry) = epoch.epoch.rounds.first() else { return Ok(()) };
    let Some(nonce) = epoch.history.round(entry)?.round.nonce else { return Ok(()) };
    let first = header.first_nonce.unwrap_or_default();
    if let Some((_, fault)) = out_of_range(&[nonce], first, header.last_nonce) {
        tally.record(Check::Nonces, fault, || at_nonce(epoch, nonce));
    } else if header.other_nonces().contains(&nonce) || header.unread_nonces().contains(&nonce) {
        tally.record(Check::Nonces, Mismatch::NonceOfOtherBet(nonce), || at_nonce(epoch, nonce));
    }
    Ok(())
}

fn is_in_range(nonce: Nonce, first: Nonce, last: Option<Nonce>) -> bool {
    first <= nonce && last.is_none_or(|last| nonce <= last)
}

fn out_of_range(nonces: &[Nonce], first: Nonce, last: Option<Nonce>) -> Option<(Nonce, Checked)> {
    let nonce = *nonces.iter().find(|&&nonce| !is_in_range(nonce, first, last))?;
    Some((nonce, Mismatch::NonceOutOfRange { nonce, first, last }.into()))
}

/// The ranges from `first` to `last`, or to the highest nonce, that the sorted `nonces` leave out.
fn gaps(nonces: &[Nonce], first: Nonce, last: Option<Nonce>) -> Vec<RangeInclusive<Nonce>> {
    let mut gaps = Vec::new();
    let mut due = first;
    for &nonce in nonces.iter().filter(|&&nonce| is_in_range(nonce, first, last)) {
        if due < nonce {
            gaps.push(due..=nonce - 1);
        }
        let Some(next) = nonce.checked_add(1) else { return gaps };
        due = next;
    }
    gaps.extend(last.filter(|&last| due <= last).map(|last| due..=last));
    gaps
}
