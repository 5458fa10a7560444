//! Compares each bet's exact return with its claim, and with simulated ideal and real shuffles.

use super::claims::Claims;
use super::problem::{AuditChecks, AuditProblem, Claimant};
use super::{AuditRequest, Plan, Players};
use crate::analysis::{
    BetOdds, CardSupply, Gate, Player, RtpClaim, Simulation, UnitBet, stock_seeds,
};
use crate::game::{Bet, Fraction, Game, to_f64};
use crate::profile::{Key, Origin};
use crate::progress::{Progress, Stage};
use crate::record::Percent;
use crate::settings::{Table, Unfairness};
use crate::verdict::{Check, Verdict};
use anyhow::{Context, Result};
use schemars::JsonSchema;
use serde::Serialize;

const FAIR_ROUNDS: u64 = 30_000_000;
const REAL_ROUNDS: u64 = 1_000_000;

/// Returns are per initial bet, as fractions of 1.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Return {
    pub game: Game,
    /// Null for blackjack's hand, as the audit's strategy plays it.
    pub bet: Option<Bet>,
    /// Whether this is the game's main bet.
    pub main: bool,
    /// In how many rounds of the input the bet was made.
    pub staked: u64,
    /// The exact return, given a uniform shuffle.
    pub exact_rtp: f64,
    /// The same for each unit wagered in all, which at blackjack includes doubles and splits.
    pub rtp_per_total_wagered: f64,
    pub deviation: f64,
    pub average_wager: f64,
    pub claim: Option<Percent>,
    /// pass or overstated. Null if there is no claim, or if a biased shuffle leaves it unconfirmed.
    pub claim_verdict: Option<Verdict>,
    pub fair_rounds: Option<Simulated>,
    pub real_shoes: Option<Simulated>,
    #[serde(skip)]
    pub claimed: Option<(RtpClaim, Claimant)>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Simulated {
    /// The simulated rounds in which the bet was made.
    pub rounds: u64,
    pub rtp: f64,
    pub standard_error: f64,
    /// The running return, for the chart. Empty except for a table's first bet.
    #[serde(skip)]
    pub trace: Vec<(u64, f64)>,
    /// The statistical tests. The tests of the shoes are listed under a table's first bet.
    #[serde(skip)]
    pub gates: Vec<Gate>,
    /// The second measurement of each test that failed once and then passed.
    #[serde(skip)]
    pub cleared: Vec<Gate>,
}

pub(super) fn check(
    players: &Players,
    claims: &Claims,
    plan: &Plan,
    request: &AuditRequest,
    checks: &mut AuditChecks,
) -> Result<Vec<Return>> {
    let mut returns = Vec::new();
    if players.has_too_many_tables {
        checks.record_overall(Check::Claim, AuditProblem::TooManyTables);
    }
    for (at, player) in players.all.iter().enumerate() {
        let mut rows: Vec<Return> =
            player.bets.iter().map(|bet| row(bet, player, players, claims, checks)).collect();
        if rows.iter().all(|row| row.claim.is_none()) {
            checks.record_overall(Check::Claim, AuditProblem::NoClaim);
        }
        if at < Players::MOST_SIMULATED {
            add_simulations(&mut rows, player, plan, request, checks)?;
        } else {
            checks.record_overall(Check::FairRounds, AuditProblem::TableNotSimulated);
            checks.record_overall(Check::RealShoes, AuditProblem::TableNotSimulated);
        }
        returns.append(&mut rows);
    }
    Ok(returns)
}

fn row(
    unit: &UnitBet,
    player: &Player,
    players: &Players,
    claims: &Claims,
    checks: &mut AuditChecks,
) -> Return {
    let (table, bet) = (player.table, unit.bet);
    let claimed =
        claims.on(bet, player, players).map(|(rtp, by)| (RtpClaim::new(rtp, &unit.rtp), by));
    let mut claim_verdict = None;
    if let Some((claim, by)) = &claimed {
        let checked = judge_claim(claim, *by, unit, table);
        let is_judged = checked != Some(AuditProblem::ShuffleIsNotUniform);
        claim_verdict = is_judged.then(|| claim.verdict());
        checks.record_overall(Check::Claim, checked);
    }
    Return {
        game: table.game,
        bet,
        main: bet == claims.main_bet(table),
        staked: bet.map_or(claims.survey.blackjack_rounds, |bet| claims.survey.times_staked(bet)),
        exact_rtp: to_f64(&unit.rtp),
        rtp_per_total_wagered: 1.0 + (to_f64(&unit.rtp) - 1.0) / unit.average_wager.max(1.0),
        deviation: unit.deviation,
        average_wager: unit.average_wager,
        claim: claimed.as_ref().map(|(claim, _)| claim.published.clone()),
        claim_verdict,
        fair_rounds: None,
        real_shoes: None,
        claimed,
    }
}

/// The name by which a cause says that it needs this bet's claim to be tested.
pub fn claim_name(bet: Option<Bet>) -> String {
    format!("claim.{}", bet.map_or("main", Bet::word))
}

/// A bet that returns more than it takes.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct LosingBet {
    /// Null for blackjack's hand.
    pub bet: Option<Bet>,
    pub exact_rtp: f64,
    /// Whether the figure depends on a rule, a price or a number of decks that is only assumed.
    pub rests_on_assumptions: bool,
}

/// The bets on which the house loses, of those that were played or that the profile states.
pub(super) fn losing_bets(players: &Players) -> Vec<LosingBet> {
    let mut losing: Vec<LosingBet> = Vec::new();
    for Player { table, bets, .. } in &players.all {
        let is_assumed = |key| table.origin(key) == Origin::Assumed;
        let has_assumed_price = |bet| Key::prices_of_wins(bet).any(is_assumed);
        let stated = table.pays.bets().filter(|&bet| !has_assumed_price(bet));
        let stated = stated.map(|bet| (Some(bet), BetOdds::of(bet, table).rtp(&table.pays)));
        for (bet, rtp) in bets.iter().map(|unit| (unit.bet, unit.rtp.clone())).chain(stated) {
            if rtp > Fraction::ONE && losing.iter().all(|known| known.bet != bet) {
                let rests_on_assumptions = match bet {
                    Some(bet) => has_assumed_price(bet) || is_assumed(Key::Decks),
                    None => table.has_assumed_rules(),
                };
                losing.push(LosingBet { bet, exact_rtp: to_f64(&rtp), rests_on_assumptions });
            }
        }
    }
    losing
}

fn judge_claim(
    claim: &RtpClaim,
    by: Claimant,
    unit: &UnitBet,
    table: &Table,
) -> Option<AuditProblem> {
    match claim.verdict() {
        Verdict::Pass if Unfairness::of(table).is_some() => {
            AuditProblem::ShuffleIsNotUniform.into()
        }
        Verdict::Pass => None,
        _ => AuditProblem::Overstated {
            bet: unit.bet,
            claim: claim.clone(),
            by,
            exact: to_f64(&unit.rtp),
            rests_on_assumptions: table.has_assumed_rules(),
        }
        .into(),
    }
}

fn add_simulations(
    rows: &mut [Return],
    player: &Player,
    plan: &Plan,
    request: &AuditRequest,
    checks: &mut AuditChecks,
) -> Result<()> {
    let (stock_server, mut public) = stock_seeds(player.table, "audit")?;
    let server = plan.server_seed.as_ref().unwrap_or(&stock_server);
    public.client = plan.client_seed.clone().or(public.client);
    let seeds = player.table.seed_pair(server, &public).context("the plan's [simulation]")?;
    if request.is_quick {
        checks.record_overall(Check::FairRounds, AuditProblem::Quick);
        checks.record_overall(Check::RealShoes, AuditProblem::Quick);
        return Ok(());
    }
    let rounds = plan.fair_rounds.unwrap_or(FAIR_ROUNDS);
    let sources = [CardSupply::Fair(0), CardSupply::Fair(1 << 63)];
    let fair = simulate(player, Check::FairRounds, rounds, sources, request.progress, checks);
    let rounds = plan.real_rounds.unwrap_or(REAL_ROUNDS);
    let sources = [CardSupply::Shuffle(&seeds, 0), CardSupply::Shuffle(&seeds, rounds)];
    let real = simulate(player, Check::RealShoes, rounds, sources, request.progress, checks);
    for (row, (fair, real)) in rows.iter_mut().zip(fair.into_iter().zip(real)) {
        (row.fair_rounds, row.real_shoes) = (Some(fair), Some(real));
    }
    Ok(())
}

/// All bets are played on the same rounds. A statistic beyond its gate (its limit) is measured
/// again on fresh rounds, and flagged only if it fails both times.
fn simulate(
    player: &Player,
    check: Check,
    rounds: u64,
    sources: [CardSupply; 2],
    progress: &dyn Progress,
    checks: &mut AuditChecks,
) -> Vec<Simulated> {
    let is_fair = check == Check::FairRounds;
    let run = |source| {
        progress.begin(
            Stage::Playing(if is_fair { "fair rounds" } else { "rounds from real shoes" }),
            rounds,
        );
        Simulation::run(player, source, rounds, progress)
    };
    let is_beyond = |gate: &Gate| gate.holds == Some(false);
    let first = run(sources[0]);
    let mut measured = measure(&first, is_fair);
    let is_any_beyond = measured.iter().flat_map(|of_bet| &of_bet.gates).any(is_beyond);
    let again = if is_any_beyond { measure(&run(sources[1]), is_fair) } else { Vec::new() };

    let mut is_flagged = false;
    for ((of_bet, again), unit) in measured.iter_mut().zip(again).zip(&player.bets) {
        let both = of_bet.gates.iter().cloned().zip(again.gates);
        for (first, again) in both.filter(|(first, _)| is_beyond(first)) {
            if is_beyond(&again) {
                is_flagged = true;
                let bet = unit.bet.filter(|_| first.name == "return");
                let twice = AuditProblem::BeyondGateTwice { simulation: check, bet, first, again };
                checks.record_overall(check, twice);
            } else {
                of_bet.cleared.push(again);
            }
        }
    }
    let is_judged = |gate: &Gate| gate.holds.is_some();
    if !is_flagged && measured.iter().flat_map(|of_bet| &of_bet.gates).any(is_judged) {
        checks.pass_many(check, first.sample.results.rounds);
    }
    if measured.iter().any(|of_bet| !is_judged(&of_bet.gates[0])) {
        checks.record_overall(check, AuditProblem::TooFewRounds);
    }
    measured
}

/// Returns a result for each bet. The first of its gates is the one on its return.
fn measure(simulation: &Simulation, is_fair: bool) -> Vec<Simulated> {
    let results = &simulation.sample.results;
    let mut measured = Vec::new();
    for unit in &simulation.player.bets {
        let mut gates = vec![simulation.gate_on_return(unit)];
        if is_fair && unit.bet.is_none() {
            gates.push(simulation.gate_on_return_per_wager(unit));
        }
        measured.push(Simulated {
            rounds: unit.rounds(results),
            rtp: unit.measured_rtp(results),
            standard_error: unit.standard_error(results),
            trace: Vec::new(),
            gates,
            cleared: Vec::new(),
        });
    }
    measured[0].trace.clone_from(&simulation.trace);
    // A plain generator's cards say nothing about the casino.
    if !is_fair {
        measured[0].gates.extend(simulation.gates_on_shoes());
    }
    measured
}
