//! Finds the settings that a result depends on, and that only the record itself declares.

use crate::game::Bet;
use crate::profile::{Key, Origin, Scope};
use crate::record::RoundIndex;
use crate::settings::{Choice, SettingChange, Table};
use crate::verdict::Check;
use crate::verify::{
    AtStake, Extent, Options, ResolvedEpoch, Tally, Verified, pieces, verify, verify_shoes,
};
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

/// Rounds are checked again in batches of this size, since the first batch usually decides.
const ROUNDS_AT_ONCE: usize = 64;

#[derive(Debug, Clone)]
pub struct UnusualDeclaredRule {
    pub key: Key,
    pub declared: String,
    /// `None` for a bet that the profile does not price.
    pub usual: Option<String>,
}

/// The declared values that real tables use, that differ from the profile, and that matter.
pub fn find(verified: &Verified, options: &Options) -> Vec<UnusualDeclaredRule> {
    let mut by_table: HashMap<*const Table, Vec<UnusualDeclaredRule>> = HashMap::new();
    let mut found: Vec<UnusualDeclaredRule> = Vec::new();
    for epoch in &verified.epochs {
        let departures = by_table
            .entry(Arc::as_ptr(&epoch.table))
            .or_insert_with(|| departures(&epoch.table, verified.tally()));
        for candidate in departures {
            let UnusualDeclaredRule { key, declared, .. } = &*candidate;
            let is_known = options.given.tried.contains_key(key)
                || found.iter().any(|known| known.key == *key && known.declared == *declared);
            if !is_known && affects(epoch, candidate, options.extent) {
                found.push(candidate.clone());
            }
        }
    }
    found
}

fn departures(table: &Table, tally: &Tally) -> Vec<UnusualDeclaredRule> {
    let Ok(profile) = table.profile.settings(Some(table.game)) else { return Vec::new() };
    // Insurance can be taken without being listed.
    let may_be_staked = |bet: Bet| bet == Bet::Insurance || tally.bets_seen.contains(&bet);
    let mut departures = Vec::new();
    for setting in table.all().filter(|setting| setting.origin == Origin::Declared) {
        let (key, usual) = (setting.key, profile.get(setting.key));
        if usual.as_ref() != Some(&setting.value)
            && key.is_real(&setting.value, profile)
            && key.bet().is_none_or(may_be_staked)
        {
            departures.push(UnusualDeclaredRule { key, declared: setting.value, usual });
        }
    }
    departures
}

/// How much money depends on declared values that no real table uses. The history is checked again
/// with the usual values, and the money that only then comes into question is the answer.
pub fn stake_on_unusual_settings(verified: &Verified, options: &Options) -> Option<AtStake> {
    verified.tally().findings.listed().iter().find(|it| it.checked.is_unusual_settings())?;
    let (mut given, mut seen) = (options.given.clone(), HashSet::new());
    let tables = verified.epochs.iter().map(|epoch| &epoch.table);
    for table in tables.filter(|table| seen.insert(Arc::as_ptr(table))) {
        let Ok(profile) = table.profile.settings(Some(table.game)) else { continue };
        for SettingChange { of, .. } in table.unusual(Origin::Declared) {
            let Choice::Setting(key) = of else { continue };
            let usual = profile.get(key).or_else(|| key.real_values(profile).into_iter().next());
            given.tried.extend(usual.map(|value| (key, value)));
        }
    }
    let as_usual = verify(verified.history, &Options { given, ..options.clone() }).ok()?;
    Some(as_usual.tally().money_in_question().above(&verified.tally().money_in_question()))
}

/// Whether more rounds would fail, or be in doubt, under the usual value.
fn affects(epoch: &ResolvedEpoch, rule: &UnusualDeclaredRule, extent: Extent) -> bool {
    // The commitment and nonces are not checked shoe by shoe, and the other keys move every card.
    if rule.key.scope() == Scope::Protocol && rule.key != Key::CutBoundary {
        return true;
    }
    let mut table = (*epoch.table).clone();
    let value = rule.usual.as_deref().unwrap_or("0");
    if table.settings.set(rule.key, value, Origin::Declared).is_err() || table.check().is_err() {
        return true;
    }
    let Some(as_usual) = epoch.at_table(table) else { return true };
    let failures = |epoch: &ResolvedEpoch, entries: &[RoundIndex]| {
        let Ok(tally) = verify_shoes(epoch, entries, extent) else { return u64::MAX };
        let failed: u64 = Check::of_records().map(|check| tally.of(check).failed).sum();
        let of_rounds = tally.findings.listed().into_iter().filter(|it| it.record().is_some());
        failed + of_rounds.map(|finding| finding.times).sum::<u64>()
    };
    pieces(epoch, ROUNDS_AT_ONCE).any(|entries| {
        let with_usual = failures(&as_usual, entries);
        with_usual > 0 && with_usual > failures(epoch, entries)
    })
}
