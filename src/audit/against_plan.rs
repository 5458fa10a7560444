//! Compares a capture with its plan. The capture's own header is not trusted for this.

use super::plan::Phase;
use super::problem::{AuditChecks, AuditProblem, HashOf, PhaseFault, Planned};
use super::survey::{PhaseSeen, is_counted_as_recorded};
use super::{AuditRequest, Document, Original, Plan, Role, Survey};
use crate::core::Commitment;
use crate::record::History;
use crate::verdict::Check;
use crate::verify::{Extent, Options, ResolvedEpoch};
use anyhow::Result;
use std::collections::{BTreeMap, BTreeSet};

const CHECKS: [Check; 5] =
    [Check::PlanEpochs, Check::PlanPhases, Check::PlanStakes, Check::PlanHash, Check::PlanCounts];

pub fn check(
    history: &History,
    epochs: &[ResolvedEpoch],
    survey: &Survey,
    request: &AuditRequest,
    documents: &[Document],
    options: &Options,
    checks: &mut AuditChecks,
) -> Result<()> {
    if let Some(plan) = &request.plan {
        check_epochs(plan, epochs, options, checks);
        check_phases(plan, epochs, survey, options, checks);
        check_hashes(plan, history, request.original.as_ref(), checks)?;
        check_profiles(plan, documents, checks);
        check_least_counts(plan, survey, checks);
    }
    let why_skipped =
        if request.plan.is_some() { AuditProblem::PlanIsSilent } else { AuditProblem::NoPlan };
    for check in CHECKS {
        if checks.counts.get(&check).is_none_or(|count| count.all() == 0) {
            checks.record_overall(check, why_skipped.clone());
        }
    }
    Ok(())
}

fn check_least_counts(plan: &Plan, survey: &Survey, checks: &mut AuditChecks) {
    let figures = survey.figures();
    for (figure, &least) in &plan.least {
        let seen = figures.get(figure).copied().unwrap_or_default();
        let uncounted = if is_counted_as_recorded(figure) { 0 } else { survey.unverified };
        let problem = (seen < least).then(|| AuditProblem::TooFew {
            figure: figure.clone(),
            least,
            seen,
            uncounted,
        });
        checks.record_overall(Check::PlanCounts, problem);
    }
}

/// Why the input may have fewer rounds or epochs than planned. `None` if nothing allows that.
type Excuse = Option<AuditProblem>;

/// `latest` is the seed pair that would take any further rounds.
fn excuse(latest: Option<&ResolvedEpoch>, options: &Options) -> Excuse {
    if options.extent == Extent::Excerpt {
        return Some(AuditProblem::ExcerptOfPlan);
    }
    latest.filter(|epoch| epoch.server_seed().is_none()).map(|_| AuditProblem::MayBeUnderWay)
}

fn latest<'a>(epochs: &'a [ResolvedEpoch]) -> Option<&'a ResolvedEpoch<'a>> {
    epochs.iter().max_by_key(|epoch| epoch.number())
}

/// An excuse covers a count below the plan's, but never one above it.
fn compare(of: Planned, planned: u64, recorded: u64, excuse: Excuse) -> Option<AuditProblem> {
    match excuse {
        _ if recorded == planned => None,
        Some(excuse) if recorded < planned => excuse.into(),
        _ => AuditProblem::Count { of, planned, recorded }.into(),
    }
}

fn check_epochs(
    plan: &Plan,
    epochs: &[ResolvedEpoch],
    options: &Options,
    checks: &mut AuditChecks,
) {
    let latest = latest(epochs);
    if let Some(planned) = plan.epochs {
        let problem =
            compare(Planned::Epochs, planned, epochs.len() as u64, excuse(latest, options));
        checks.record_overall(Check::PlanEpochs, problem);
    }
    let Some(planned) = plan.rounds_per_epoch else { return };
    for epoch in epochs {
        let recorded =
            options.nonce_plan.excused(epoch).saturating_add(epoch.epoch.rounds.len() as u64);
        // A recorder that lost a round may have played one more to make up for it.
        let checked = if epoch.epoch.rounds.len() as u64 == planned {
            None
        } else if recorded < planned && planned <= recorded.saturating_add(missed(epoch)) {
            AuditProblem::RoundsWereMissed.into()
        } else {
            let excuse = excuse(latest.filter(|latest| latest.index == epoch.index), options);
            compare(Planned::RoundsInEpoch, planned, recorded, excuse)
        };
        checks.record(Check::PlanEpochs, checked, || epoch.at());
    }
}

/// How many nonces lie in the gaps that the recorder reported, and have no round. Each gap is a
/// finding of its own, unless the plan excuses it.
fn missed(epoch: &ResolvedEpoch) -> u64 {
    let gaps = epoch.epoch.header.rest.gaps().iter();
    gaps.map(|gap| epoch.epoch.lacks_among(&gap.nonces())).fold(0, u64::saturating_add)
}

/// A phase's missing rounds that the plan excuses: `own` in epochs of that phase alone, and
/// `shared` in epochs of several phases.
#[derive(Clone, Copy, Default)]
struct Excused {
    own: u64,
    shared: u64,
}

fn check_phases(
    plan: &Plan,
    epochs: &[ResolvedEpoch],
    survey: &Survey,
    options: &Options,
    checks: &mut AuditChecks,
) {
    if plan.phases.is_empty() {
        return;
    }
    if survey.phases.keys().all(Option::is_none) {
        return checks.record_overall(Check::PlanPhases, AuditProblem::NoPhases);
    }
    let has_two_phases = |epoch: &&ResolvedEpoch| epoch.epoch.has_records_that_differ_on("phase");
    if let Some(epoch) = epochs.iter().find(has_two_phases) {
        return checks.record(Check::PlanPhases, AuditProblem::PhasesDiffer, || epoch.at());
    }
    let mut excused: BTreeMap<&String, Excused> = BTreeMap::new();
    for epoch in epochs {
        let phases: BTreeSet<&String> = survey.phases_of(epoch).collect();
        for &phase in &phases {
            let Excused { own, shared } = excused.entry(phase).or_default();
            let count = if phases.len() == 1 { own } else { shared };
            *count = count.saturating_add(options.nonce_plan.excused(epoch));
        }
    }
    for (phase, seen) in &survey.phases {
        if phase.as_ref().is_none_or(|name| !plan.phases.contains_key(name)) {
            let problem =
                AuditProblem::UnplannedPhase { phase: phase.clone(), rounds: seen.rounds };
            checks.record_overall(Check::PlanPhases, problem);
        }
    }
    let unseen = PhaseSeen::default();
    let missed = epochs.iter().map(missed).fold(0, u64::saturating_add);
    for (name, planned) in &plan.phases {
        let seen = survey.phases.get(&Some(name.clone())).unwrap_or(&unseen);
        if let Some(rounds) = planned.rounds {
            let Excused { own, shared } = excused.get(name).copied().unwrap_or_default();
            let recorded = seen.rounds.saturating_add(own);
            let problem =
                if shared > 0 && (recorded..=recorded.saturating_add(shared)).contains(&rounds) {
                    Some(AuditProblem::GapAmongPhases)
                } else if seen.rounds == rounds {
                    None
                } else if recorded < rounds && rounds <= recorded.saturating_add(missed) {
                    Some(AuditProblem::RoundsWereMissed)
                } else {
                    let excuse = excuse(latest(epochs), options);
                    compare(Planned::RoundsInPhase(name.clone()), rounds, recorded, excuse)
                };
            checks.record_overall(Check::PlanPhases, problem);
        }
        check_bets_of_phase(name, planned, seen, checks);
    }
}

fn check_bets_of_phase(name: &str, planned: &Phase, seen: &PhaseSeen, checks: &mut AuditChecks) {
    let in_phase = |rounds, fault| AuditProblem::InPhase { phase: name.into(), rounds, fault };
    if seen.mislabelled > 0 {
        let problem = in_phase(seen.mislabelled, PhaseFault::Mislabelled);
        checks.record_overall(Check::PlanPhases, problem);
    }
    match (planned.side_bets, seen.with_side_bets) {
        (Some(true), with) if with < seen.rounds => {
            let problem = in_phase(seen.rounds - with, PhaseFault::SideBetsMissing);
            checks.record_overall(Check::PlanPhases, problem);
        }
        (Some(false), with @ 1..) => {
            checks.record_overall(Check::PlanPhases, in_phase(with, PhaseFault::SideBetsUnplanned))
        }
        (Some(_), _) => checks.pass_many(Check::PlanPhases, seen.rounds.min(1)),
        (None, _) => {}
    }
    let Some(stake) = &planned.stake else { return };
    let (mut found, mut rounds) = (Vec::new(), 0);
    for (other, count) in &seen.stakes {
        match other {
            Some(other) if *other != stake.value => {
                found.push(other.clone());
                rounds += count;
            }
            Some(_) => {}
            None => checks
                .record_overall(Check::PlanStakes, AuditProblem::PhaseWithoutStakes(name.into())),
        }
    }
    if found.is_empty() {
        checks.pass_many(Check::PlanStakes, seen.rounds - seen.stakes.get(&None).unwrap_or(&0));
    } else {
        let fault = PhaseFault::Stake { planned: stake.clone(), found };
        checks.record_overall(Check::PlanStakes, in_phase(rounds, fault));
    }
}

type Hashes = BTreeSet<Commitment>;

fn differs(of: HashOf, pinned: &Hashes, found: &Hashes) -> Option<AuditProblem> {
    let listed = |hashes: &Hashes| hashes.iter().cloned().collect();
    AuditProblem::Hash { of, pinned: listed(pinned), found: listed(found) }.into()
}

fn check_profiles(plan: &Plan, documents: &[Document], checks: &mut AuditChecks) {
    let pinned: Hashes = plan.profile_sha256.iter().cloned().collect();
    let profiles = documents.iter().filter(|document| document.role == Role::Profile);
    let found: Hashes = profiles.map(|profile| profile.sha256.clone()).collect();
    if pinned == found {
        checks.pass_many(Check::PlanHash, pinned.len() as u64);
    } else if !pinned.is_empty() {
        checks.record_overall(Check::PlanHash, differs(HashOf::Profile, &pinned, &found));
    }
}

fn check_hashes(
    plan: &Plan,
    history: &History,
    original: Option<&Original>,
    checks: &mut AuditChecks,
) -> Result<()> {
    let own: Hashes = history.inputs.iter().filter_map(|input| input.sha256.clone()).collect();
    let pinned: Hashes = plan.sha256.iter().cloned().collect();
    let headers = history.epochs.iter().map(|epoch| &epoch.header.rest);
    let declared: Hashes = headers.filter_map(|header| header.converted_from.clone()).collect();
    let mut pinned_original: Hashes = plan.original_sha256.iter().cloned().collect();
    if pinned == own {
        checks.pass_many(Check::PlanHash, own.len() as u64);
    } else if !pinned.is_empty() && pinned == declared && pinned_original.is_empty() {
        pinned_original.clone_from(&pinned);
    } else if !pinned.is_empty() {
        checks.record_overall(Check::PlanHash, differs(HashOf::Input, &pinned, &own));
    }
    let given: Option<Hashes> = original.map(|original| original.hashes.iter().cloned().collect());
    let read = original.and_then(|original| original.history.as_ref());
    // A plan that pins this very file vouches for its conversion too.
    let is_vouched_for = pinned == own;
    let checked = match (given, read) {
        (Some(given), _) if !pinned_original.is_empty() && given != pinned_original => {
            differs(HashOf::Original, &pinned_original, &given)
        }
        (_, Some(read)) if read.content_hash()? != history.content_hash()? => {
            AuditProblem::NotTheOriginal.into()
        }
        (Some(_), None) if !is_vouched_for => AuditProblem::OriginalNotRead.into(),
        _ if pinned_original.is_empty() => return Ok(()),
        (Some(_), _) => None,
        (None, _) if !declared.is_empty() && declared != pinned_original => {
            differs(HashOf::DeclaredSource, &pinned_original, &declared)
        }
        (None, _) if is_vouched_for => return Ok(()),
        (None, _) => AuditProblem::OriginalNotGiven.into(),
    };
    checks.record_overall(Check::PlanHash, checked);
    Ok(())
}
