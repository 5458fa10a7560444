//! A setting that explains one round is no likely cause if as many other rounds are right only
//! without it.

use super::{Hint, RoundsChanged, Slip};
use crate::record::History;
use crate::settings::SettingOverrides;
use crate::verify::{Options, RoundObserver, VerifiedRound, verify_observed};
use std::collections::BTreeSet;
use std::sync::LazyLock;

/// Each is an epoch's index and a round's.
#[derive(Default)]
struct FailedRounds(BTreeSet<(usize, u32)>);

impl RoundObserver for FailedRounds {
    fn observe(&mut self, verified: &VerifiedRound) {
        let result = verified.result;
        if verified.cards_match == Some(false)
            || result.play.fails()
            || result.money.checked.fails()
        {
            self.0.insert((verified.epoch.index, verified.stored.index));
        }
    }

    fn merge(&mut self, mut other: Self) {
        self.0.append(&mut other.0);
    }
}

/// Counts what each hint of a setting would fix and break, and keeps those that fix more.
pub fn drop_contradicted(hints: &mut Vec<Hint>, history: &History, options: &Options) {
    let failed_under = |given: SettingOverrides| {
        let options =
            Options { given, progress: None, keeps_all_findings: false, ..options.clone() };
        verify_observed(history, &options).ok().map(|(_, FailedRounds(rounds))| rounds)
    };
    let failed_now = LazyLock::new(|| failed_under(options.given.clone()).unwrap_or_default());
    hints.retain_mut(|hint| {
        let Slip::Setting { change, in_history, .. } = &mut hint.slip else { return true };
        let Some(failed) = failed_under(options.given.clone().trying(change)) else { return true };
        let (fixed, broken) =
            (failed_now.difference(&failed).count(), failed.difference(&failed_now).count());
        *in_history = Some(RoundsChanged { fixed, broken });
        broken == 0 || fixed > broken
    });
}
