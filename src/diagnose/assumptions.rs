//! Searches, within a fixed budget, for other values of assumed settings that explain the whole input.

use crate::game::{Amount, Fraction, Multiplier, Rounding, fraction};
use crate::profile::{KEYS, Origin, Profile, Scope};
use crate::record::{History, Round};
use crate::table::{Given, Table};
use crate::verdict::Verdict;
use crate::verify::{Check, Finding, Options, Outcome, Tally, prepare, verify, verify_part};
use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};

/// A probe checks one shoe; a full run checks everything.
const PROBES: usize = 1500;
const FULL_RUNS: usize = 12;
const CHANGES_AT_ONCE: usize = 3;

/// A key, which may be `profile`, and its new value.
pub type Change = (String, String);

pub fn apply<'a>(given: &Given, changes: impl IntoIterator<Item = &'a Change>) -> Given {
    changes.into_iter().fold(given.clone(), |given, (key, value)| match key.as_str() {
        "profile" => Given { profile: Profile::built_in(value).ok(), ..given },
        _ => given.with(key, value),
    })
}

/// The other values that real tables use, for the settings that could bear on this finding.
pub fn alternatives(table: &Table, finding: &Finding) -> Vec<(Change, Origin)> {
    let check = finding.fault.check;
    let bears = |name: &str, scope: Scope| match (check, scope) {
        (Check::Nonces, _) => name.ends_with("nonce") || name.ends_with("nonces"),
        (Check::Commitment, _) => name == "committed",
        (Check::Payout, _) => matches!(scope, Scope::Money | Scope::Play),
        (Check::Cards | Check::Play | Check::Position | Check::CutCard, _) => {
            scope != Scope::Money && !name.contains("nonce")
        }
        _ => false,
    };
    let mut changes = Vec::new();
    if !matches!(check, Check::Settings | Check::Chain | Check::SeedPair) {
        let others = Profile::names().filter(|&name| name != table.profile.name);
        changes.extend(others.map(|name| (("profile".into(), name.into()), table.profile_origin)));
    }
    for key in KEYS.iter().filter(|key| table.applies(key.name) && bears(key.name, key.scope)) {
        let (in_force, origin) = (table.get(key.name), table.origin(key.name));
        let others = key.usual.iter().filter(|&&value| in_force.as_deref() != Some(value));
        let others = others.filter(|value| {
            key.name != "rounding"
                || finding.record.as_ref().is_some_and(|round| could_round(value, round))
        });
        changes.extend(others.map(|&value| ((key.name.into(), value.into()), origin)));
    }
    let prices =
        finding.fault.implied.iter().filter(|(key, value)| is_plausible_price(table, key, value));
    changes.extend(prices.map(|price| (price.clone(), table.origin(&price.0))));
    changes
}

/// A table that pays in whole units takes its stakes in them too.
fn could_round(rounding: &str, round: &Round) -> bool {
    let Ok(Rounding::Down(unit) | Rounding::Nearest(unit)) = rounding.parse() else { return true };
    let mut stakes =
        round.stake.iter().chain(round.bets().filter_map(|(_, wager)| wager.stake.as_ref()));
    stakes.all(|stake: &Amount| (&stake.value / &unit).is_int())
}

/// Some price explains any payout, so only a round figure near the usual one counts.
fn is_plausible_price(table: &Table, key: &str, value: &str) -> bool {
    let (Some(Ok(Multiplier(usual))), Ok(Multiplier(price))) =
        (table.get(key).map(|usual| usual.parse()), value.parse())
    else {
        return false;
    };
    // Many tables pay 9:1 on every way of winning 21+3.
    if key.starts_with("pays.21+3") && price == Fraction::from(10) {
        true
    } else if usual <= Fraction::from(3) {
        (&price * Fraction::from(100)).is_int()
            && price >= &usual * fraction(95, 100_u8)
            && price <= usual * fraction(105, 100_u8)
    } else {
        price.is_int() && price >= &usual / Fraction::from(2) && price <= usual * Fraction::from(2)
    }
}

fn first_failure(tally: &Tally) -> Option<&Finding> {
    tally.findings().next().filter(|finding| finding.fault.verdict == Verdict::Fail)
}

pub fn explain<W>(
    outcome: &Outcome<W>,
    history: &History,
    options: &Options,
) -> Option<Vec<Change>> {
    let mut search = Search {
        history,
        options,
        probes: PROBES,
        full_runs: FULL_RUNS,
        baseline: &outcome.tally,
        tried: HashSet::new(),
    };
    search.mend(&BTreeSet::new(), first_failure(&outcome.tally)?).map(Vec::from_iter)
}

struct Search<'a> {
    history: &'a History,
    options: &'a Options,
    baseline: &'a Tally,
    probes: usize,
    full_runs: usize,
    tried: HashSet<BTreeSet<Change>>,
}

impl Search<'_> {
    fn options(&self, changes: &BTreeSet<Change>) -> Options {
        Options { given: apply(&self.options.given, changes), ..self.options.clone() }
    }

    /// Finds the fewest further changes that mend `failure`, then goes on to whatever still fails.
    fn mend(&mut self, made: &BTreeSet<Change>, failure: &Finding) -> Option<BTreeSet<Change>> {
        let mut queue = VecDeque::from([(made.clone(), failure.clone())]);
        while let Some((changes, latest)) = queue.pop_front() {
            let epoch = prepare(
                self.history,
                failure.epoch_index?,
                &self.options(&changes).given,
                &mut HashMap::new(),
            )
            .ok()?;
            for (change, _) in alternatives(&epoch.table, &latest)
                .into_iter()
                .filter(|(_, origin)| *origin == Origin::Assumed)
            {
                // Tables that differ on splits often differ in several ways, none of which helps alone.
                let goes_with_others = change.0.starts_with("split_");
                let changes: BTreeSet<Change> = changes.iter().cloned().chain([change]).collect();
                if !self.tried.insert(changes.clone()) {
                    continue;
                }
                self.probes = self.probes.checked_sub(1)?;
                let Some(probed) = self.probe(&changes, failure) else { continue };
                match first_failure(&probed) {
                    None => {
                        self.full_runs = self.full_runs.checked_sub(1)?;
                        if let Some(explanation) = self.run_in_full(changes) {
                            return Some(explanation);
                        }
                    }
                    Some(next) if changes.len() < made.len() + CHANGES_AT_ONCE => {
                        let is_no_earlier = (next.round, next.fault.place.unwrap_or(usize::MAX))
                            >= (latest.round, latest.fault.place.unwrap_or_default());
                        let has_moved = next.fault.message != latest.fault.message;
                        if is_no_earlier
                            && (has_moved
                                || (goes_with_others
                                    && latest
                                        .record
                                        .as_ref()
                                        .is_some_and(|round| round.hands().len() != 1)))
                        {
                            queue.push_back((changes, next.clone()));
                        }
                    }
                    Some(_) => {}
                }
            }
        }
        None
    }

    /// Checks the failing epoch's seeds, and the failing shoe as far as the failure. `None` if the settings cannot deal it.
    fn probe(&self, changes: &BTreeSet<Change>, failure: &Finding) -> Option<Tally> {
        let options = self.options(changes);
        let epoch =
            prepare(self.history, failure.epoch_index?, &options.given, &mut HashMap::new())
                .ok()?;
        let rounds = &epoch.epoch.rounds;
        let nonce = failure
            .nonce
            .filter(|_| failure.record.is_some())
            .or(rounds.first().map(|entry| entry.nonce));
        let shoe = &rounds[rounds.partition_point(|entry| Some(entry.nonce) < nonce)..];
        let length = shoe
            .iter()
            .take(256)
            .position(|entry| failure.round.is_none_or(|round| entry.index == round))
            .map_or(0, |at| at + 1);
        verify_part(&epoch, &shoe[..length], &options)
            .ok()
            .filter(|tally| !self.hides_the_failure(tally))
    }

    /// A rule under which the round merely stops short has explained nothing.
    fn hides_the_failure(&self, tally: &Tally) -> bool {
        let is_newly_open = |check| {
            tally.verdict_of(check) == Verdict::Incomplete
                && !self
                    .baseline
                    .findings()
                    .any(|f| (f.fault.check, f.fault.verdict) == (check, Verdict::Incomplete))
        };
        [Check::Play, Check::Position].into_iter().any(is_newly_open)
    }

    fn run_in_full(&mut self, changes: BTreeSet<Change>) -> Option<BTreeSet<Change>> {
        let tally = verify::<()>(self.history, &self.options(&changes)).ok()?.tally;
        match first_failure(&tally) {
            None => (!self.hides_the_failure(&tally)).then_some(changes),
            Some(failure) => self.mend(&changes, failure),
        }
    }
}
