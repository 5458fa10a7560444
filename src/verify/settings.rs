//! What records declare about the table, against flags, the profile and each other.

use super::{Check, Fault, Prepared, Tally};
use crate::profile::Origin;
use crate::table::{Table, shuffle_fault};
use crate::verdict::Verdict;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

pub fn check(epochs: &[Prepared], tally: &mut Tally) {
    // Epochs that declare the same share one table, and its faults are reported once.
    let mut judged: HashMap<*const Table, Verdict> = HashMap::new();
    let mut last_of_game: BTreeMap<_, &Table> = BTreeMap::new();
    for epoch in epochs {
        let table = &*epoch.table;
        let before = last_of_game.insert(table.game, table);
        if let Some(&verdict) = judged.get(&Arc::as_ptr(&epoch.table)) {
            tally.mark(epoch.index, verdict);
            tally.pass_many(Check::Settings, u64::from(verdict == Verdict::Pass));
            continue;
        }
        let mut faults: Vec<Box<Fault>> = Vec::new();
        for conflict in &table.conflicts {
            let by = if conflict.origin == Origin::Given {
                "a flag gives"
            } else {
                "the profile states"
            };
            let message = format!(
                "the record declares {} as {}, but {by} {}",
                conflict.key, conflict.declared, conflict.in_force
            );
            let rule = conflict.key.contains("pays").then_some(Check::Paytable);
            faults.push(
                Fault::fail(Check::Settings, message)
                    .between(&conflict.in_force, &conflict.declared)
                    .under(rule),
            );
        }
        faults.extend(before.and_then(|before| first_change(before, table)).map(|(key, before, now)| {
            let message = format!("{key} changes from {before} to {now} between epochs; no commitment binds it, so the house could have chosen it late");
            Fault::new(Check::Settings, Verdict::Flag, message).between(before, now)
        }));
        let verdict = faults.iter().map(|fault| fault.verdict).max().unwrap_or_default();
        judged.insert(Arc::as_ptr(&epoch.table), verdict);
        tally.pass_many(Check::Settings, u64::from(faults.is_empty()));
        faults.into_iter().for_each(|fault| tally.find(epoch.finding(fault, None)));
    }
}

fn first_change(before: &Table, now: &Table) -> Option<(String, String, String)> {
    if before.profile.name != now.profile.name {
        return Some(("the profile".into(), before.profile.name.clone(), now.profile.name.clone()));
    }
    now.all().find_map(|setting| {
        let earlier = before.get(&setting.key).filter(|earlier| *earlier != setting.value)?;
        Some((setting.key, earlier, setting.value))
    })
}

/// Cards that match are still unfair if the shuffle that they match is.
pub fn check_shuffles(epochs: &[Prepared], tally: &mut Tally) {
    if tally.checked(Check::Cards) == 0 || tally.verdict_of(Check::Cards) == Verdict::Fail {
        return;
    }
    let mut is_uniform: HashMap<*const Table, bool> = HashMap::new();
    for epoch in epochs.iter().filter(|epoch| epoch.seeds.is_some()) {
        let is_uniform = *is_uniform.entry(Arc::as_ptr(&epoch.table)).or_insert_with(|| {
            let fault = shuffle_fault(&epoch.table)
                .map(|fault| Fault::new(Check::Shuffle, Verdict::Flag, fault));
            fault.map(|fault| tally.find(fault)).is_none()
        });
        if is_uniform { tally.pass(Check::Shuffle) } else { tally.mark(epoch.index, Verdict::Flag) }
    }
}
