//! Habits that run through a whole table of notes: what a column of money means, and whether every
//! round was written down. If notes fail only for want of one, the result asks instead of accusing.

use super::numbering::find_nonces;
use crate::record::{History, Meaning, Reading, Subject, TableId};
use crate::verdict::Check;
use crate::verify::{Extent, Options, RoundObserver, Tally, VerifiedRound, verify_observed};
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet};

/// A heading with a documented meaning is doubted only if this many rounds speak against it.
const DOCUMENTED_HEADINGS: [&str; 2] = ["stake", "payout"];
const ROUNDS_AGAINST_DOCUMENTED: usize = 2;

/// Sets the history's nonces and readings, and whether the options doubt its gaps.
pub fn allow_for_habits(history: &mut History, options: &mut Options) -> Result<()> {
    if !history.sources.has_notes && !history.sources.has_open_stakes {
        return Ok(());
    }
    find_nonces(history, options)?;
    let (tally, mut as_headed) = try_out(history, options)?;
    let may_skip = !history.sources.has_casino
        && options.extent == Extent::Whole
        && !options.nonce_plan.states_ranges
        && history.supplied.answers.to(Subject::SkippedRounds) != Some(false);
    if may_skip && failures_of_order(&tally) > 0 {
        let excerpt = Options { extent: Extent::Excerpt, doubts_gaps: true, ..options.clone() };
        let (with_gaps, wrong) = try_out(history, &excerpt)?;
        if failures_of_order(&with_gaps) < failures_of_order(&tally) {
            (*options, as_headed) = (excerpt, wrong);
        }
    }
    if !as_headed.0.is_empty() {
        history.readings = likeliest_readings(history, options, &as_headed)?;
    }
    Ok(())
}

fn try_out(history: &History, options: &Options) -> Result<(Tally, WrongMoney)> {
    let options = Options { progress: None, keeps_all_findings: false, ..options.clone() };
    let (verified, wrong) = verify_observed(history, &options)?;
    Ok((verified.into_tally(), wrong))
}

fn failures_of_order(tally: &Tally) -> u64 {
    let checks = [Check::Nonces, Check::Position, Check::CutCard, Check::Cards];
    checks.into_iter().map(|check| tally.of(check).failed).sum()
}

/// For each table, the reading that leaves the fewest rounds wrong, and makes no right one wrong.
fn likeliest_readings(
    history: &mut History,
    options: &Options,
    as_headed: &WrongMoney,
) -> Result<BTreeMap<TableId, Reading>> {
    let mut best: BTreeMap<TableId, (usize, Reading)> = BTreeMap::new();
    let none_wrong = BTreeSet::new();
    for reading in other_readings() {
        let may_apply =
            as_headed.0.iter().filter(|(_, table)| table.fewest_to_doubt(reading).is_some());
        history.readings = may_apply.map(|(&id, _)| (id, reading)).collect();
        if history.readings.is_empty() {
            continue;
        }
        let (_, tried) = try_out(history, options)?;
        for id in history.readings.keys() {
            let (before, after) =
                (&as_headed.0[id], tried.0.get(id).map_or(&none_wrong, |it| &it.rounds));
            let put_right = before.rounds.len().saturating_sub(after.len());
            if after.is_subset(&before.rounds)
                && before.fewest_to_doubt(reading).is_some_and(|fewest| put_right >= fewest)
                && best.get(id).is_none_or(|&(most, _)| put_right > most)
            {
                best.insert(*id, (put_right, reading));
            }
        }
    }
    Ok(best.into_iter().map(|(id, (_, reading))| (id, reading)).collect())
}

/// Those that change one column come first, and so win a tie.
fn other_readings() -> impl Iterator<Item = Reading> {
    let payouts =
        [Meaning::Net, Meaning::Winnings, Meaning::UnsignedNet, Meaning::Payout].map(Some);
    let with = move |stake| payouts.map(|payout| Reading { stake, payout });
    let total = Some(Meaning::Wagered);
    [Reading { stake: total, payout: None }].into_iter().chain(with(None)).chain(with(total))
}

/// The rounds whose money fails, in each table that has a column of uncertain meaning.
#[derive(Default)]
struct WrongMoney(BTreeMap<TableId, WrongInTable>);

#[derive(Default)]
struct WrongInTable {
    /// Each is an epoch's index and a round's.
    rounds: BTreeSet<(usize, u32)>,
    stake_column: Option<String>,
    payout_column: Option<String>,
}

impl WrongInTable {
    /// How many rounds a reading must put right. `None` if the table lacks one of its columns.
    fn fewest_to_doubt(&self, reading: Reading) -> Option<usize> {
        let fewest = |meaning: Meaning| {
            let heading =
                if meaning.is_staked() { &self.stake_column } else { &self.payout_column };
            let is_documented = DOCUMENTED_HEADINGS.contains(&&*heading.as_ref()?.to_lowercase());
            let is_against = is_documented && meaning != Meaning::Payout;
            Some(if is_against { ROUNDS_AGAINST_DOCUMENTED } else { 1 })
        };
        reading.meanings().try_fold(1, |most: usize, meaning| Some(most.max(fewest(meaning)?)))
    }

    fn add(&mut self, other: Self) {
        self.rounds.extend(other.rounds);
        self.stake_column = self.stake_column.take().or(other.stake_column);
        self.payout_column = self.payout_column.take().or(other.payout_column);
    }
}

impl RoundObserver for WrongMoney {
    fn observe(&mut self, verified: &VerifiedRound) {
        let stored = verified.stored;
        let noted = stored.round.noted.as_ref().filter(|_| verified.result.money.checked.fails());
        if let Some(noted) = noted {
            self.0.entry(stored.table()).or_default().add(WrongInTable {
                rounds: [(verified.epoch.index, stored.index)].into(),
                stake_column: noted.stake_column.clone(),
                payout_column: noted.payout_column.clone(),
            });
        }
    }

    fn merge(&mut self, other: Self) {
        for (id, table) in other.0 {
            self.0.entry(id).or_default().add(table);
        }
    }
}
