//! Searches, within a fixed budget, for other values of assumed settings that explain the whole
//! input.

use crate::game::{Bet, Fraction, Halt, Multiplier, Rounding, fraction};
use crate::profile::{Key, Origin, Profile};
use crate::record::{History, Round};
use crate::settings::{Choice, SettingChange, SettingOverrides, Table};
use crate::verdict::{Check, Verdict};
use crate::verify::{
    Checked, Finding, Mismatch, Options, Reason, Tally, Verified, resolve_epoch, verify,
    verify_shoes,
};
use std::collections::{BTreeSet, HashSet, VecDeque};
use std::sync::Arc;

/// A probe checks one shoe; a full run checks everything.
const PROBES: usize = 1500;
const FULL_RUNS: usize = 12;
const CHANGES_AT_ONCE: usize = 3;
const MOST_ROUNDS_IN_PROBE: usize = 512;

type Changes = BTreeSet<SettingChange>;

/// The other values that real tables use, for the settings that could explain this finding. Each
/// comes with the origin of the current value.
pub fn alternatives(table: &Table, finding: &Finding) -> Vec<(SettingChange, Origin)> {
    let (profiles, settings) = (|| other_profiles(table, finding), other_settings(table, finding));
    match finding.check {
        Check::Settings | Check::Chain | Check::SeedPair => settings,
        // Any casino with the rule in question would fit, so the rule itself is the likelier cause.
        Check::Play | Check::Payout => [settings, profiles()].concat(),
        _ => [profiles(), settings].concat(),
    }
}

fn other_profiles(table: &Table, finding: &Finding) -> Vec<(SettingChange, Origin)> {
    let could_pay = |profile: &Arc<Profile>| {
        profile.settings(Some(table.game)).is_ok_and(|other| {
            let rounding = other.pays.rounding.to_string();
            finding.record().is_none_or(|round| could_round(&rounding, round))
        })
    };
    let others = Profile::all().filter(|other| other.name != table.profile.name).filter(could_pay);
    let changes = others.map(|it| SettingChange { of: Choice::Profile, value: it.name.clone() });
    changes.map(|change| (change, table.profile_origin)).collect()
}

pub fn other_settings(table: &Table, finding: &Finding) -> Vec<(SettingChange, Origin)> {
    let mut changes = Vec::new();
    if let Checked::NotChecked(Reason::JustUnderPrice(mismatch)) = &finding.checked
        && let Mismatch::Payout { prices, .. } = &**mismatch
    {
        return prices.iter().map(|price| (price.clone(), Origin::Assumed)).collect();
    }
    let Some(mismatch) = finding.checked.mismatch() else { return changes };
    for &key in Key::FIXED.iter().filter(|&&key| table.applies(key) && mismatch.suspects(key)) {
        let in_force = table.get(key);
        let is_worth_trying = |value: &String| match key {
            _ if in_force.as_ref() == Some(value) => false,
            Key::Rounding => finding.record().is_some_and(|round| could_round(value, round)),
            Key::Deck => table.origin(key) == Origin::Assumed && has_wrong_suit(mismatch),
            // Verification already accepts either side of the cut card.
            Key::CutBoundary => false,
            _ => true,
        };
        let values = key.real_values(table).into_iter().filter(is_worth_trying);
        changes.extend(values.map(|value| (SettingChange::setting(key, value), table.origin(key))));
    }
    if let Mismatch::Payout { prices, .. } = mismatch {
        for price in prices {
            if let Choice::Setting(key) = price.of
                && is_plausible_price(table, key, &price.value)
            {
                changes.push((price.clone(), table.origin(key)));
            }
        }
    }
    changes
}

fn has_wrong_suit(mismatch: &Mismatch) -> bool {
    let Mismatch::Replay(stop) = mismatch else { return false };
    matches!(stop.halt, Halt::WrongCard { dealt, recorded, .. } if dealt.rank() == recorded.rank)
}

/// A table that pays in whole units takes its stakes in them too.
fn could_round(rounding: &str, round: &Round) -> bool {
    let Ok(Rounding::Down(unit) | Rounding::Nearest(unit)) = rounding.parse() else { return true };
    let mut stakes =
        round.stake.iter().chain(round.bets().filter_map(|(_, wager)| wager.stake.as_ref()));
    stakes.all(|stake| (&stake.value / &unit).is_whole())
}

/// Any payout is explained by some price, so only a real table's price counts. A round figure near
/// the assumed price counts too, since failing it would be to accuse on a guess.
fn is_plausible_price(table: &Table, key: Key, value: &str) -> bool {
    let usual = table.get(key).and_then(|usual| usual.parse().ok());
    let (Some(Multiplier(usual)), Ok(Multiplier(price))) = (usual, value.parse()) else {
        return false;
    };
    // If a source gives the prices, another category's price means that the category is wrong.
    let is_of_sibling =
        |bet: Bet| bet.categories().iter().any(|&won| table.pays.bet(bet, won) == price);
    if table.is_marked_assumed(key) && key.bet().is_some_and(is_of_sibling) {
        return false;
    }
    let (is_round, range) = if usual <= Fraction::from(3) {
        let is_in_hundredths = (&price * Fraction::from(100)).is_whole();
        (is_in_hundredths, &usual * fraction(95, 100_u8)..=usual * fraction(105, 100_u8))
    } else {
        (price.is_whole(), &usual / Fraction::from(2)..=usual * Fraction::from(2))
    };
    key.is_real(value, table) || (is_round && range.contains(&price))
}

/// The first failure, or else the first sign that an assumed profile or price is the wrong one.
fn first_trouble(tally: &Tally) -> Option<&Finding> {
    tally.findings.listed().into_iter().find(|finding| match finding.checked {
        Checked::NotChecked(Reason::OtherEncoding(_) | Reason::JustUnderPrice(_)) => true,
        _ => finding.checked.fails(),
    })
}

/// The epoch of the first problem, and the changes that remove all problems.
pub fn explain(verified: &Verified, options: &Options) -> Option<(usize, Vec<SettingChange>)> {
    let trouble = first_trouble(verified.tally())?;
    let mut search = SettingSearch {
        history: verified.history,
        options,
        baseline: verified.tally(),
        probes: PROBES,
        full_runs: FULL_RUNS,
        tried: HashSet::new(),
    };
    Some((trouble.at.epoch?, search.find_fix(&Changes::new(), trouble)?.into_iter().collect()))
}

struct SettingSearch<'a> {
    history: &'a History,
    options: &'a Options,
    baseline: &'a Tally,
    probes: usize,
    full_runs: usize,
    tried: HashSet<Changes>,
}

/// How many rounds of the shoe came before the finding's round.
fn turn(finding: &Finding) -> usize {
    finding.at.exhibit.as_ref().map_or(0, |exhibit| exhibit.turn)
}

/// The position of the wrong card, if the finding is about one.
fn wrong_place(finding: &Finding) -> Option<usize> {
    let Mismatch::Replay(stop) = finding.checked.mismatch()? else { return None };
    if let Halt::WrongCard { place, .. } = stop.halt { Some(place) } else { None }
}

/// Whether a change that turned the finding `latest` into `next` is worth building on.
fn is_progress(change: &SettingChange, latest: &Finding, next: &Finding) -> bool {
    let reached = (turn(next), wrong_place(next).unwrap_or(usize::MAX));
    let is_no_earlier = reached >= (turn(latest), wrong_place(latest).unwrap_or_default());
    // Tables that differ on splits often differ in several ways, none of which helps alone.
    let split_rules = [
        Key::SplitBy,
        Key::SplitDeal,
        Key::SplitPlaysFirst,
        Key::SplitListedFirst,
        Key::Split21Plays,
    ];
    let goes_with_others = split_rules.map(Choice::Setting).contains(&change.of);
    let may_be_split = latest.record().is_some_and(|round| round.hands().len() != 1);
    is_no_earlier && (next.checked != latest.checked || (goes_with_others && may_be_split))
}

impl SettingSearch<'_> {
    fn given(&self, changes: &Changes) -> SettingOverrides {
        changes.iter().fold(self.options.given.clone(), SettingOverrides::trying)
    }

    /// A rule inferred from the table's offers is still a guess. For example, the offers look the
    /// same under early and late surrender.
    fn was_inferred(&self, change: &SettingChange, so_far: &Changes) -> bool {
        matches!(change.of, Choice::Setting(key) if self.options.given.tried.contains_key(&key))
            && so_far.iter().all(|made| made.of != change.of)
    }

    /// Finds the fewest further changes that fix `trouble`, then goes on to whatever still fails.
    fn find_fix(&mut self, made: &Changes, trouble: &Finding) -> Option<Changes> {
        let mut queue = VecDeque::from([(made.clone(), trouble.clone())]);
        while let Some((so_far, latest)) = queue.pop_front() {
            let epoch =
                resolve_epoch(self.history, trouble.at.epoch?, &self.given(&so_far)).ok()?;
            for (change, origin) in alternatives(&epoch.table, &latest) {
                let mut changes = so_far.clone();
                changes.insert(change.clone());
                let is_open = origin == Origin::Assumed || self.was_inferred(&change, &so_far);
                if !is_open || !self.tried.insert(changes.clone()) {
                    continue;
                }
                self.probes = self.probes.checked_sub(1)?;
                let Some(probed) = self.probe(&changes, trouble) else { continue };
                let explanation = match first_trouble(&probed) {
                    None => self.run_in_full(changes),
                    Some(next) if turn(next) > turn(trouble) => self.find_fix(&changes, next),
                    Some(next) => {
                        if changes.len() < made.len() + CHANGES_AT_ONCE
                            && is_progress(&change, &latest, next)
                        {
                            queue.push_back((changes, next.clone()));
                        }
                        None
                    }
                };
                if explanation.is_some() {
                    return explanation;
                }
            }
        }
        None
    }

    /// Checks the epoch's seeds and the failing shoe. `None` if these settings cannot explain it.
    fn probe(&self, changes: &Changes, trouble: &Finding) -> Option<Tally> {
        let epoch = resolve_epoch(self.history, trouble.at.epoch?, &self.given(changes)).ok()?;
        let mut rounds = &epoch.epoch.rounds[..];
        if let (Some(nonce), Some(_)) = (trouble.at.nonce, trouble.record()) {
            rounds = &rounds[rounds.partition_point(|entry| entry.nonce < nonce)..];
        }
        let rounds = &rounds[..rounds.len().min(MOST_ROUNDS_IN_PROBE)];
        let shoe = rounds.chunk_by(|one, next| one.nonce == next.nonce).next().unwrap_or_default();
        let tally = verify_shoes(&epoch, shoe, self.options.extent).ok()?;
        (!self.hides_the_failure(&tally)).then_some(tally)
    }

    /// A rule has explained nothing if it just leaves the round unfinished or its position unknown.
    fn hides_the_failure(&self, tally: &Tally) -> bool {
        let is_open = |tally: &Tally, check| {
            let mut of_check = tally.findings.listed().into_iter().filter(|it| it.check == check);
            of_check.any(|finding| finding.verdict() == Verdict::Incomplete)
        };
        let is_newly_open = |check| is_open(tally, check) && !is_open(self.baseline, check);
        is_newly_open(Check::Play) || is_newly_open(Check::Position)
    }

    fn run_in_full(&mut self, changes: Changes) -> Option<Changes> {
        self.full_runs = self.full_runs.checked_sub(1)?;
        let options = Options { given: self.given(&changes), ..self.options.clone() };
        let tally = verify(self.history, &options).ok()?.into_tally();
        match first_trouble(&tally) {
            None => (!self.hides_the_failure(&tally)).then_some(changes),
            Some(trouble) => self.find_fix(&changes, trouble),
        }
    }
}
