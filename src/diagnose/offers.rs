//! Infers the rules that were only assumed from the actions that a live table offered.

use crate::profile::{Key, Origin};
use crate::settings::{SettingChange, SettingOverrides};
use crate::verdict::{Check, Verdict};
use crate::verify::{Options, Verified, verify};

/// The rules that decide only what the player is offered.
pub const SHOWN_BY_OFFERS: [Key; 9] = [
    Key::Surrender,
    Key::Insurance,
    Key::DoubleAfterSplit,
    Key::Double,
    Key::MaxHands,
    Key::SplitBy,
    Key::ResplitAces,
    Key::HitSplitAces,
    Key::Split21Plays,
];

/// The user's settings with the rules that the offers show. `None` if they show nothing new.
///
/// Each step takes the single change under which the most rounds' play passes. A table that offers
/// an action only now and then fits no rule, and so still fails.
pub fn settled_by_offers(verified: &Verified, options: &Options) -> Option<SettingOverrides> {
    let play = verified.tally().of(Check::Play);
    if !verified.tally().has_offers || play.worst == Verdict::Pass {
        return None;
    }
    let passing_rounds = |given: &SettingOverrides| {
        let options = Options { given: given.clone(), progress: None, ..options.clone() };
        verify(verified.history, &options).map_or(0, |it| it.tally().of(Check::Play).passed)
    };
    let (mut settled, mut most) = (None::<SettingOverrides>, play.passed);
    let mut changes = candidates(verified);
    while most < play.all() {
        let (base, mut best) = (settled.as_ref().unwrap_or(&options.given), None);
        for change in &changes {
            let given = base.clone().trying(change);
            let passing = passing_rounds(&given);
            if passing > most {
                (most, best) = (passing, Some((given, change.of)));
            }
        }
        let Some((given, key)) = best else { break };
        changes.retain(|change| change.of != key);
        settled = Some(given);
    }
    settled
}

/// The other real values of each rule that is assumed at every blackjack table of the input.
fn candidates(verified: &Verified) -> Vec<SettingChange> {
    let all_tables = verified.epochs.iter().map(|epoch| &epoch.table);
    let tables: Vec<_> = all_tables.filter(|table| table.game.has_decisions()).collect();
    let Some(first) = tables.first() else { return Vec::new() };
    let mut changes = Vec::new();
    for key in SHOWN_BY_OFFERS {
        if tables.iter().all(|table| table.origin(key) == Origin::Assumed) {
            let values = key.real_values(first).into_iter();
            let others = values.filter(|value| first.get(key).as_ref() != Some(value));
            changes.extend(others.map(|value| SettingChange::setting(key, value)));
        }
    }
    changes
}
