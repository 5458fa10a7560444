//! What records declare about the table, against the user's settings, the profile and each other.

use crate::core::Name;
use crate::profile::Origin;
use crate::record::Stored;
use crate::settings::{Choice, Table, Unfairness};
use crate::verdict::{Check, Verdict};
use crate::verify::{Checked, Finding, Mismatch, Note, Reason, ResolvedEpoch, Tally, by_account};
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

/// What is wrong with each table in itself.
type Faults = HashMap<*const Table, Vec<Checked>>;

pub fn check(epochs: &[ResolvedEpoch], tally: &mut Tally) {
    let mut faults = Faults::new();
    for of_account in by_account(epochs) {
        check_account(of_account, &mut faults, tally);
    }
}

fn faults_of(table: &Table) -> Vec<Checked> {
    let conflicts =
        table.conflicts.iter().map(|conflict| Mismatch::Setting(conflict.clone()).into());
    let unusual = Some(table.unusual(Origin::Declared)).filter(|all| !all.is_empty());
    conflicts.chain(unusual.map(|all| Reason::UnusualSettings(all.into()).into())).collect()
}

fn check_account(epochs: &[ResolvedEpoch], faults: &mut Faults, tally: &mut Tally) {
    // Epochs that declare the same settings share one table, whose faults are reported once.
    let mut judged: HashMap<*const Table, Verdict> = HashMap::new();
    let (mut last_of_game, mut last_of_profile) = (BTreeMap::new(), BTreeMap::new());
    for epoch in epochs {
        let table = &*epoch.table;
        let of_same_profile = last_of_profile.insert((table.game, &table.profile.name), table);
        let before = match last_of_game.insert(table.game, epoch) {
            Some(before) if !is_from_another_casino(before, epoch) => Some(&*before.table),
            _ => of_same_profile,
        };
        let verdict = *judged.entry(Arc::as_ptr(&epoch.table)).or_insert_with(|| {
            let own = faults.entry(Arc::as_ptr(&epoch.table)).or_insert_with(|| faults_of(table));
            let change = before.and_then(|before| first_change(before, table));
            let mut worst = Verdict::Pass;
            for checked in own.iter().cloned().chain(change.map(Checked::from)) {
                worst = worst.max(checked.verdict());
                tally.record(Check::Settings, checked, || epoch.at());
            }
            worst
        });
        match verdict {
            Verdict::Pass => tally.pass_many(Check::Settings, 1),
            _ => tally.mark(epoch.index, verdict),
        }
        if let Some(name) = replaced_input(epoch) {
            let mut finding =
                Finding::new(Check::Settings, Reason::UnusualInput(name.clone()), epoch.at());
            for Stored { round, .. } in epoch.history.rounds(&epoch.epoch.rounds).flatten() {
                finding.at_stake.bet.add(epoch.currency_of(&round), &round.total_bet(table));
            }
            tally.list(finding);
        }
    }
}

/// A player may bring files from several casinos. A change of casino within one file, or along one
/// chain of seeds, is a single casino changing how it deals.
fn is_from_another_casino(before: &ResolvedEpoch, now: &ResolvedEpoch) -> bool {
    let file = |it: &ResolvedEpoch| (it.epoch.input, it.details().part);
    let is_linked =
        || before.epoch.header.next_commitment().is_some_and(|it| Some(it) == now.commitment());
    before.table.profile.casino != now.table.profile.casino
        && file(before) != file(now)
        && !is_linked()
}

/// An input that the profile presets, but to which the record alone gives another value. Every
/// value deals a different shoe, so the casino could have picked one.
fn replaced_input<'a>(epoch: &'a ResolvedEpoch) -> Option<&'a Name> {
    let scheme = &epoch.table.scheme;
    let is_replaced = |name: &Name, preset: &String| {
        let recorded = epoch.epoch.header.inputs().0.remove(name.word());
        let is_given = epoch.history.supplied.inputs.0.contains_key(name.word());
        recorded.is_some_and(|value| value != *preset) && !is_given && !scheme.binds(name)
    };
    let mut presets = scheme.inputs.iter().filter_map(|it| Some((&it.name, it.preset.as_ref()?)));
    presets.find(|(name, preset)| is_replaced(name, preset)).map(|(name, _)| name)
}

fn first_change(before: &Table, now: &Table) -> Option<Mismatch> {
    // Tables of two games are never compared, so most are the very same one.
    if std::ptr::eq(before, now) {
        return None;
    }
    if before.profile.name != now.profile.name {
        let (before, now) = (before.profile.name.clone(), now.profile.name.clone());
        return Some(Mismatch::SettingChanges { of: Choice::Profile, before, now });
    }
    for setting in now.all().chain(before.all().filter_map(|then| now.setting(then.key))) {
        if let Some(before) = before.get(setting.key)
            && before != setting.value
        {
            let of = Choice::Setting(setting.key);
            return Some(Mismatch::SettingChanges { of, before, now: setting.value });
        }
    }
    None
}

/// Cards that match are still unfair if the shuffle that they match is.
pub fn check_shuffles(epochs: &[ResolvedEpoch], tally: &mut Tally) {
    if tally.of(Check::Cards).passed == 0 {
        return;
    }
    let mut is_uniform: HashMap<*const Table, bool> = HashMap::new();
    for epoch in epochs.iter().filter(|epoch| epoch.has_seeds) {
        let is_uniform = *is_uniform.entry(Arc::as_ptr(&epoch.table)).or_insert_with(|| {
            for name in epoch.table.trusted_inputs() {
                tally.note(Note::TrustedInput(name.clone()));
            }
            if !epoch.table.scheme.deals_from(&Name::Client) {
                tally.note(Note::NoSeedOfPlayers);
            }
            let Some(unfairness) = Unfairness::of(&epoch.table) else { return true };
            tally.record_overall(Check::Shuffle, Mismatch::UnfairShuffle(unfairness));
            false
        });
        if is_uniform {
            tally.add(Check::Shuffle, &Checked::Passed, 1);
        } else {
            tally.mark(epoch.index, Verdict::Flag);
        }
    }
}
