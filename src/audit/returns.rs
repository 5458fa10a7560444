//! The exact return, held against fair rounds, real shoes and the casino's claim.

use super::{Plan, Progress, Sheet};
use crate::analysis::{Gate, Player, RtpClaim, Simulation, Source, stock_seeds};
use crate::game::{Bet, Game, to_f64};
use crate::record::Percent;
use crate::text::{grouped, joined};
use crate::verdict::Verdict;
use crate::verify::{Check, Fault};
use anyhow::{Context, Result};
use schemars::JsonSchema;
use serde::Serialize;

const FAIR_ROUNDS: u64 = 30_000_000;
const REAL_ROUNDS: u64 = 1_000_000;

/// Returns are per initial bet, as fractions of 1.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Return {
    pub game: Game,
    /// The baccarat bet that the figures are for. Blackjack's are for basic strategy.
    pub bet: Option<Bet>,
    pub exact_rtp: f64,
    pub deviation: f64,
    pub average_wager: f64,
    pub claim: Option<Percent>,
    pub fair_rounds: Option<Simulated>,
    pub real_shoes: Option<Simulated>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Simulated {
    pub rounds: u64,
    pub rtp: f64,
    pub standard_error: f64,
    #[serde(skip)]
    pub trace: Vec<(u64, f64)>,
}

pub fn check(
    player: &Player,
    plan: &Plan,
    claim: Option<&Percent>,
    is_quick: bool,
    progress: &dyn Progress,
    sheet: &mut Sheet,
) -> Result<Return> {
    let (exact, exact_rtp) = (&player.exact, to_f64(&player.exact.rtp));
    let of = player.bet.map_or("under basic strategy".into(), |bet| format!("on {bet}"));
    sheet.detail(Check::Claim, format!("the exact return {of} is {:.6}%", 100.0 * exact_rtp));
    match claim.map(|claim| RtpClaim::new(claim.clone(), &exact.rtp)) {
        Some(claim) if claim.verdict() == Verdict::Pass => {
            sheet.tally.pass(Check::Claim);
            sheet.detail(Check::Claim, claim.describe());
        }
        Some(claim) => sheet.tally.find(
            Fault::new(
                Check::Claim,
                claim.verdict(),
                claim.describe() + claim.caveat(player.table),
            )
            .between(format!("{:.6}%", 100.0 * exact_rtp), claim.published),
        ),
        None => sheet.tally.skip(Check::Claim, "no published return was given; pass --claim"),
    }
    let (server, client) = stock_seeds(player.table, "audit")?;
    let (server, client) = (
        plan.server_seed.as_ref().unwrap_or(&server),
        plan.client_seed.as_ref().unwrap_or(&client),
    );
    let seeds = player.table.seed_pair(server, client).context("the plan's [simulation]")?;
    let mut simulate = |check, name, rounds, sources| {
        if is_quick {
            sheet.tally.skip(check, "--quick leaves out the simulations");
        }
        (!is_quick).then(|| simulate(player, check, name, rounds, sources, progress, sheet))
    };
    let fair_rounds = simulate(
        Check::FairRounds,
        "fair rounds",
        plan.fair_rounds.unwrap_or(FAIR_ROUNDS),
        [Source::Fair(0), Source::Fair(1 << 63)],
    );
    let rounds = plan.real_rounds.unwrap_or(REAL_ROUNDS);
    let real_shoes = simulate(
        Check::RealShoes,
        "rounds from real shoes",
        rounds,
        [Source::Shuffle(&seeds, 0), Source::Shuffle(&seeds, rounds)],
    );
    let (deviation, average_wager) = (exact.deviation, exact.average_wager);
    Ok(Return {
        game: player.table.game,
        bet: player.bet,
        exact_rtp,
        deviation,
        average_wager,
        claim: claim.cloned(),
        fair_rounds,
        real_shoes,
    })
}

/// A statistic beyond its gate is measured again on fresh rounds, and flagged only if it is beyond it twice.
fn simulate(
    player: &Player,
    check: Check,
    name: &str,
    rounds: u64,
    sources: [Source; 2],
    progress: &dyn Progress,
    sheet: &mut Sheet,
) -> Simulated {
    let run = |source| {
        progress.begin(name, rounds);
        let simulation = Simulation::run(player, source, rounds, &|done| progress.advance(done));
        // A plain generator's cards say nothing about the casino, so only its return is judged.
        let gates: Vec<Gate> = simulation
            .gates()
            .into_iter()
            .take(if check == Check::FairRounds { 1 } else { usize::MAX })
            .collect();
        (simulation, gates)
    };
    let (first, gates) = run(sources[0]);
    let measured =
        joined(gates.iter().map(|gate| format!("{} {}", gate.name, gate.measured)), "; ");
    sheet.detail(
        check,
        format!(
            "{} rounds return {:.4}%: {measured}",
            grouped(first.sample.results.rounds),
            100.0 * first.rtp()
        ),
    );
    let again = if gates.iter().any(|gate| gate.holds == Some(false)) {
        run(sources[1]).1
    } else {
        Vec::new()
    };
    let mut holds = gates.iter().any(|gate| gate.holds.is_some());
    for (gate, again) in gates.iter().zip(&again).filter(|(gate, _)| gate.holds == Some(false)) {
        if again.holds == Some(false) {
            holds = false;
            let message = format!(
                "in {name}, the test of {} is beyond its gate of {} twice: {}, then {}",
                gate.name, gate.limit, gate.measured, again.measured
            );
            sheet.tally.find(Fault::new(check, Verdict::Flag, message));
        } else {
            sheet.detail(
                check,
                format!(
                    "{} was beyond its gate, and within it on fresh rounds ({})",
                    gate.name, again.measured
                ),
            );
        }
    }
    if holds {
        sheet.tally.pass_many(check, first.sample.results.rounds)
    } else {
        sheet.tally.skip(check, "too few rounds to judge")
    }
    Simulated {
        rounds: first.sample.results.rounds,
        rtp: first.rtp(),
        standard_error: first.standard_error(),
        trace: first.trace,
    }
}
