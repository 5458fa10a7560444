//! The capture against its plan, and never against its own header.

use super::survey::{PhaseSeen, Survey};
use super::{Plan, Request, Sheet};
use crate::core::Commitment;
use crate::game::decimal;
use crate::record::History;
use crate::text::{counted, grouped, joined, quoted};
use crate::verify::{Check, Fault, Options, Prepared, Tally};
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet};

const CHECKS: [Check; 5] =
    [Check::PlanEpochs, Check::PlanPhases, Check::PlanStakes, Check::PlanHash, Check::PlanCounts];

pub fn check(
    history: &History,
    epochs: &[Prepared],
    survey: &Survey,
    request: &Request,
    options: &Options,
    sheet: &mut Sheet,
) -> Result<()> {
    let tally = &mut *sheet.tally;
    if let Some(plan) = &request.plan {
        check_epochs(plan, epochs, options, tally);
        check_phases(plan, epochs, survey, options, tally);
        check_hashes(plan, history, request.original, tally)?;
        let figures = survey.figures();
        for (name, &least) in &plan.least {
            match figures.get(name).copied().unwrap_or_default() {
                seen if seen < least => {
                    let message = format!(
                        "the plan asks for at least {} of {name}, and the capture has {}; capture more rounds",
                        grouped(least),
                        grouped(seen)
                    );
                    tally.find(Fault::incomplete(Check::PlanCounts, message).between(least, seen));
                }
                _ => tally.pass(Check::PlanCounts),
            }
        }
    }
    let reason = if request.plan.is_some() { "the plan does not say" } else { "no plan was given" };
    CHECKS.into_iter().for_each(|check| tally.skip_if_idle(check, reason));
    Ok(())
}

/// An excerpt may hold less than the plan, but never more.
fn compare(
    check: Check,
    what: &str,
    planned: u64,
    held: u64,
    options: &Options,
    tally: &mut Tally,
) -> Option<Box<Fault>> {
    match held {
        _ if held == planned => tally.pass(check),
        _ if held < planned && options.allow_gaps => {
            tally.skip(check, "the input is an excerpt, and holds less than the plan")
        }
        _ => {
            return Some(
                Fault::fail(
                    check,
                    format!(
                        "the plan has {} {what}, but the capture has {}",
                        grouped(planned),
                        grouped(held)
                    ),
                )
                .between(planned, held),
            );
        }
    }
    None
}

fn check_epochs(plan: &Plan, epochs: &[Prepared], options: &Options, tally: &mut Tally) {
    if let Some(fault) = plan.epochs.and_then(|planned| {
        compare(Check::PlanEpochs, "epochs", planned, epochs.len() as u64, options, tally)
    }) {
        tally.find(fault);
    }
    for (epoch, planned) in epochs.iter().filter_map(|epoch| Some((epoch, plan.rounds_per_epoch?)))
    {
        let held = options.coverage.excused(epoch).saturating_add(epoch.epoch.rounds.len() as u64);
        if let Some(fault) =
            compare(Check::PlanEpochs, "rounds in an epoch", planned, held, options, tally)
        {
            tally.find(epoch.finding(fault, None));
        }
    }
}

fn check_phases(
    plan: &Plan,
    epochs: &[Prepared],
    survey: &Survey,
    options: &Options,
    tally: &mut Tally,
) {
    if plan.phases.is_empty() {
        return;
    } else if survey.phases.keys().all(Option::is_none) {
        return tally.find(Fault::incomplete(
            Check::PlanPhases,
            "the plan has phases, but no record says which it belongs to; give each epoch its phase",
        ));
    }
    if let Some(epoch) = epochs.iter().find(|epoch| epoch.epoch.has_records_that_differ_on("phase"))
    {
        let message =
            "the records of this seed pair name different phases; give each round its own";
        return tally.find(epoch.finding(Fault::incomplete(Check::PlanPhases, message), None));
    }
    // For each phase, the excused rounds that are surely its own, and those of epochs that it shares.
    let mut excused: BTreeMap<&String, [u64; 2]> = BTreeMap::new();
    for epoch in epochs {
        let phases: BTreeSet<&String> = survey.phases_of(epoch).collect();
        for &phase in &phases {
            let count = &mut excused.entry(phase).or_default()[usize::from(phases.len() > 1)];
            *count = count.saturating_add(options.coverage.excused(epoch));
        }
    }
    for (name, seen) in survey
        .phases
        .iter()
        .filter(|(name, _)| name.as_ref().is_none_or(|name| !plan.phases.contains_key(name)))
    {
        let name =
            name.as_deref().map_or("no phase".into(), |name| format!("phase {}", quoted(name)));
        tally.find(Fault::fail(
            Check::PlanPhases,
            format!(
                "the capture has {} of {name}, which is not in the plan",
                counted(seen.rounds, "round")
            ),
        ));
    }
    let none = PhaseSeen::default();
    for (name, planned) in &plan.phases {
        let (seen, phase) = (
            survey.phases.get(&Some(name.clone())).unwrap_or(&none),
            format!("phase {}", quoted(name)),
        );
        let [own, shared] = excused.get(name).copied().unwrap_or_default();
        let held = seen.rounds.saturating_add(own);
        let rests_on_gap = planned.rounds.is_some_and(|rounds| {
            shared > 0 && (held..=held.saturating_add(shared)).contains(&rounds)
        });
        if rests_on_gap {
            tally.skip(
                Check::PlanPhases,
                "a known gap lies in an epoch of several phases, and may belong to either",
            );
        }
        let rounds = planned.rounds.filter(|_| !rests_on_gap);
        let miscount = rounds.and_then(|rounds| {
            compare(Check::PlanPhases, &format!("rounds in {phase}"), rounds, held, options, tally)
        });
        miscount.into_iter().for_each(|fault| tally.find(fault));
        let mut judge = |check, wrong: u64, what: &str| match wrong {
            0 => tally.pass_many(
                check,
                if check == Check::PlanStakes { seen.rounds } else { seen.rounds.min(1) },
            ),
            _ => tally.find(Fault::fail(
                check,
                format!("in {} of {phase}, {what}", counted(wrong, "round")),
            )),
        };
        if seen.mislabelled > 0 {
            judge(Check::PlanPhases, seen.mislabelled, "the label is not that of the epoch");
        }
        match planned.side_bets {
            Some(true) => judge(
                Check::PlanPhases,
                seen.rounds - seen.with_side_bets,
                "the planned side bets are missing",
            ),
            Some(false) => judge(
                Check::PlanPhases,
                seen.with_side_bets,
                "there are side bets that the plan does not have",
            ),
            None => {}
        }
        let Some(stake) = &planned.stake else { continue };
        let others = || {
            seen.stakes.iter().filter_map(|(found, &count)| {
                Some((found.as_ref().filter(|&found| *found != stake.value)?, count))
            })
        };
        let found = joined(others().take(3).map(|(found, _)| decimal(found)), " or ");
        judge(
            Check::PlanStakes,
            others().map(|(_, count)| count).sum(),
            &format!("the stake is {found}, where the plan has {stake}"),
        );
        if seen.stakes.contains_key(&None) {
            tally.find(Fault::incomplete(
                Check::PlanStakes,
                format!("some rounds of {phase} give no stake"),
            ));
        }
    }
}

fn check_hashes(
    plan: &Plan,
    history: &History,
    original: Option<&History>,
    tally: &mut Tally,
) -> Result<()> {
    let hashes = |history: &History| {
        history
            .inputs
            .iter()
            .filter_map(|input| input.sha256.clone())
            .collect::<BTreeSet<Commitment>>()
    };
    let (own, pinned) = (hashes(history), plan.sha256.iter().cloned().collect::<BTreeSet<_>>());
    let said: BTreeSet<Commitment> =
        history.epochs.iter().filter_map(|epoch| epoch.header.converted_from.clone()).collect();
    let differs = |what: &str, pinned: &BTreeSet<Commitment>, found: &BTreeSet<Commitment>| {
        Fault::fail(
            Check::PlanHash,
            format!("{what} is not the file that the plan pins: its SHA-256 differs"),
        )
        .between(joined(pinned, " "), joined(found, " "))
    };
    let mut pinned_original: BTreeSet<Commitment> = plan.original_sha256.iter().cloned().collect();
    if pinned == own {
        tally.pass_many(Check::PlanHash, own.len() as u64);
    } else if !pinned.is_empty() && pinned == said && pinned_original.is_empty() {
        pinned_original.clone_from(&pinned);
    } else if !pinned.is_empty() {
        tally.find(differs("the input", &pinned, &own));
    }
    match original {
        Some(original) if !pinned_original.is_empty() && hashes(original) != pinned_original => tally.find(differs("the original", &pinned_original, &hashes(original))),
        Some(original) if original.content_hash()? != history.content_hash()? => {
            tally.find(Fault::fail(Check::PlanHash, "the input does not hold the same records as the original"));
        }
        _ if pinned_original.is_empty() => {}
        Some(_) => tally.pass(Check::PlanHash),
        None if !said.is_empty() && said != pinned_original => tally.find(differs("what the input was converted from", &pinned_original, &said)),
        // The plan pins this very file, so it vouches for the conversion too.
        None if pinned == own => {}
        None => tally.find(Fault::incomplete(
            Check::PlanHash,
            "the plan pins the original, and only the input itself says that it came from there; pass --original FILE, or pin the input's own sha256",
        )),
    }
    Ok(())
}
