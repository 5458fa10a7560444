//! Keeps a wrong guess in a profile from adding failures to those of a real fault.

use super::assumptions::other_settings;
use crate::settings::{Choice, SettingChange, SettingOverrides};
use crate::verdict::Check;
use crate::verify::{Finding, Options, Tally, Verified, verify};
use std::collections::BTreeSet;

const FULL_RUNS: usize = 12;

/// The user's settings, with other values for those that the profile marks as assumed. `None` if
/// no such value helps.
///
/// A value is taken if it puts some failures right and nothing else wrong. The input must still
/// fail under it, since a guess never gives a pass.
pub fn settled_beside_a_fault(verified: &Verified, options: &Options) -> Option<SettingOverrides> {
    let mut best: Option<(SettingOverrides, Tally)> = None;
    for change in candidates(verified).iter().take(FULL_RUNS) {
        let (given, before) = match &best {
            Some((given, tally)) => (given, tally),
            None => (&options.given, verified.tally()),
        };
        let given = given.clone().trying(change);
        let options = Options { given, progress: None, ..options.clone() };
        let Ok(after) = verify(verified.history, &options).map(Verified::into_tally) else {
            continue;
        };
        if puts_some_right(before, &after) {
            best = Some((options.given, after));
        }
    }
    best.map(|(given, _)| given)
}

fn candidates(verified: &Verified) -> BTreeSet<SettingChange> {
    let mut changes = BTreeSet::new();
    for finding in failures(verified.tally()) {
        let Some(epoch) = finding.at.epoch else { continue };
        let table = &verified.epochs[epoch].table;
        let others = other_settings(table, finding).into_iter().map(|(change, _)| change);
        changes.extend(others.filter(
            |change| matches!(change.of, Choice::Setting(key) if table.is_marked_assumed(key)),
        ));
    }
    changes
}

fn failures(tally: &Tally) -> Vec<&Finding> {
    tally.findings.listed().into_iter().filter(|finding| finding.checked.fails()).collect()
}

fn puts_some_right(before: &Tally, after: &Tally) -> bool {
    // A value that only leaves a failure unchecked has put nothing right.
    let passes = |tally: &Tally| Check::ALL.iter().map(|&it| tally.of(it).passed).sum::<u64>();
    let (known, left) = (failures(before), failures(after));
    let place = |Finding { check, at, .. }: &Finding| (*check, at.epoch, at.round, at.nonce);
    passes(after) > passes(before)
        && !left.is_empty()
        && left.iter().all(|failure| known.iter().any(|old| place(old) == place(failure)))
}
