//! What records declare about the table, against the user's settings, the profile and each other.

use super::{Checked, Mismatch, Note, Prepared, Tally};
use crate::core::Name;
use crate::table::{Choice, Table, Unfairness};
use crate::verdict::{Check, Verdict};
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

pub fn check(epochs: &[Prepared], tally: &mut Tally) {
    // Epochs that declare the same share one table, and its faults are reported once.
    let mut judged: HashMap<*const Table, Verdict> = HashMap::new();
    let mut last_of_game = BTreeMap::new();
    for epoch in epochs {
        let table = &*epoch.table;
        let before = last_of_game.insert(table.game, table);
        let verdict = *judged.entry(Arc::as_ptr(&epoch.table)).or_insert_with(|| {
            let conflicts = table.conflicts.iter().cloned().map(Mismatch::Setting);
            let mut worst = Verdict::Pass;
            for mismatch in conflicts.chain(before.and_then(|before| first_change(before, table))) {
                worst = worst.max(mismatch.verdict());
                tally.record(Check::Settings, mismatch, || epoch.at());
            }
            worst
        });
        match verdict {
            Verdict::Pass => tally.pass_many(Check::Settings, 1),
            _ => tally.mark(epoch.index, verdict),
        }
    }
}

fn first_change(before: &Table, now: &Table) -> Option<Mismatch> {
    if before.profile.name != now.profile.name {
        let (before, now) = (before.profile.name.clone(), now.profile.name.clone());
        return Some(Mismatch::SettingChanges { of: Choice::Profile, before, now });
    }
    for setting in now.all().chain(before.all().filter_map(|then| now.setting(then.key))) {
        if let Some(before) = before.get(setting.key)
            && before != setting.value
        {
            return Some(Mismatch::SettingChanges {
                of: Choice::Setting(setting.key),
                before,
                now: setting.value,
            });
        }
    }
    None
}

/// Cards that match are still unfair if the shuffle that they match is.
pub fn check_shuffles(epochs: &[Prepared], tally: &mut Tally) {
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
