//! Keeps a wrong guess in a profile from adding failures to those of a real fault.

use super::assumptions::other_settings;
use crate::settings::{Choice, SettingChange, SettingOverrides};
use crate::verdict::Check;
use crate::verify::{Options, Tally, Verified, verify};

/// Each value that is tried costs a run through the whole input.
const ROUNDS_IN_ALL_RUNS: u64 = 2_000_000;

/// The user's settings, with other values for those that the profile marks as assumed. `None` if
/// no such value helps.
///
/// Each step takes the single change under which the most checks pass. The input must still fail
/// under it, since a guess never gives a pass.
pub fn settled_beside_a_fault(verified: &Verified, options: &Options) -> Option<SettingOverrides> {
    let mut runs_left = (ROUNDS_IN_ALL_RUNS / verified.tally().counts.rounds.max(1)).clamp(4, 500);
    let mut settled: Option<(SettingOverrides, Tally)> = None;
    loop {
        let (base, before) = match &settled {
            Some((given, tally)) => (given, tally),
            None => (&options.given, verified.tally()),
        };
        let (mut best, mut most) = (None, passes(before));
        for change in candidates(verified, before).iter().take(runs_left as usize) {
            runs_left -= 1;
            let given = base.clone().trying(change);
            let options = Options { given, progress: None, ..options.clone() };
            let Ok(after) = verify(verified.history, &options).map(Verified::into_tally) else {
                continue;
            };
            if passes(&after) > most && (1..=failures(before)).contains(&failures(&after)) {
                most = passes(&after);
                best = Some((options.given, after));
            }
        }
        if best.is_none() {
            return settled.map(|(given, _)| given);
        }
        settled = best;
    }
}

/// The values of one setting stay in their order, which has the usual ones first.
fn candidates(verified: &Verified, tally: &Tally) -> Vec<SettingChange> {
    let mut changes = Vec::new();
    for finding in tally.findings.listed().into_iter().filter(|finding| finding.checked.fails()) {
        let Some(epoch) = finding.at.epoch else { continue };
        let table = &verified.epochs[epoch].table;
        for (change, _) in other_settings(table, finding) {
            let is_guess =
                matches!(change.of, Choice::Setting(key) if table.is_marked_assumed(key));
            if is_guess && !changes.contains(&change) {
                changes.push(change);
            }
        }
    }
    changes
}

fn passes(tally: &Tally) -> u64 {
    Check::ALL.iter().map(|&check| tally.of(check).passed).sum()
}

fn failures(tally: &Tally) -> u64 {
    Check::ALL.iter().map(|&check| tally.of(check).failed).sum()
}
