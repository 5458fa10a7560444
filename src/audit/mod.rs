//! An audit: verification, plus exact returns, statistical tests and a comparison with a plan.

mod against_plan;
mod cause;
mod claims;
mod client_seeds;
mod coverage;
mod documents;
mod earlier;
mod example;
mod live_catalogue;
mod live_result;
mod live_test;
mod luck;
mod phases;
pub mod picked_seeds;
mod plan;
mod players;
mod problem;
mod remarks;
mod request;
mod returns;
mod situation;
mod stakes;
mod steps;
mod survey;
mod times;

pub use cause::{Cause, CauseAccount, CauseSource, Standing};
pub use claims::ClaimedReturn;
pub use client_seeds::PredictableSeeds;
pub use documents::{Document, Original, Role};
pub use earlier::EarlierAudit;
pub use example::Example;
pub use live_catalogue::{LiveFault, Test};
pub use live_result::LiveResult;
pub use live_test::{ExchangeRow, LiveTest};
pub use luck::Totals;
pub use phases::PhaseRow;
pub use picked_seeds::PickedSeeds;
pub use plan::{Phase, Plan};
pub use players::Players;
pub use problem::{AuditChecks, AuditProblem, Claimant, HashOf, PhaseFault, Planned, Screen};
pub use remarks::{CauseRemark, Observation};
pub use request::AuditRequest;
pub use returns::{LosingBet, Return, Simulated, claim_name};
pub use situation::{Situation, StakeRange, WrongHands, looks_rounded};
pub use steps::LiqdStep;
pub use survey::{Survey, category_name, figure_names_of, times_placed_name};
pub use times::SeedOrder;

use crate::game::Fraction;
use crate::review::card_odds::{self, CardOdds};
use crate::verdict::Check;
use crate::verify::{Options, Verified};
use anyhow::Result;
use claims::Claims;
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::BTreeMap;

/// A bound on the chance that any statistical test flags honest play. docs/statistics.md has the sum.
pub const FALSE_FLAG_RATE: f64 = 0.016;

/// What an audit measured.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Audited {
    /// The operator, auditor, date, id, environment and build, as far as the plan names them.
    pub about: BTreeMap<&'static str, String>,
    /// Whether the plan says that the audit may still change.
    pub provisional: bool,
    /// When the probe that `--live` names began.
    pub probed: Option<String>,
    /// Whether the simulations were left out.
    pub quick: bool,
    /// How blackjack is played for the returns and the screens.
    pub strategy: String,
    /// How often each thing happened. A plan's least counts use these names.
    pub figures: BTreeMap<String, u64>,
    /// The money wagered and returned, in each currency.
    pub totals: Vec<Totals>,
    /// The return of each bet that was placed or has its own claim, at each table.
    pub returns: Vec<Return>,
    /// The bets on which the house loses.
    pub losing_bets: Vec<LosingBet>,
    /// Empty if no record names a phase.
    pub phases: Vec<PhaseRow>,
    pub picked_seeds: Option<PickedSeeds>,
    /// An upper bound on the chance that the statistics flag honest play.
    pub false_flag_rate: f64,
    /// How often each rank is among the recorded cards, from ace to king.
    pub rank_counts: [u64; 13],
    /// The 31 steps of the published LIQD audit.
    pub liqd_steps: Vec<LiqdStep>,
    /// The files that the audit used besides its inputs.
    pub documents: Vec<Document>,
    /// The auditor's observations, from the plan.
    pub observations: Vec<Observation>,
    #[serde(skip)]
    pub remarks_on_causes: BTreeMap<String, CauseRemark>,
    #[serde(skip)]
    pub live: Option<LiveResult>,
    #[serde(skip)]
    pub since: Option<EarlierAudit>,
    #[serde(skip)]
    pub shows_liqd_steps: bool,
    #[serde(skip)]
    pub has_plan: bool,
    #[serde(skip)]
    pub card_odds: CardOdds,
    #[serde(skip)]
    pub client_seeds: PredictableSeeds,
    #[serde(skip)]
    pub seed_order: SeedOrder,
    /// The most copies of one card in one round.
    #[serde(skip)]
    pub most_copies: u8,
    /// The stakes at which cards were checked, from the lowest.
    #[serde(skip)]
    pub stakes: Vec<Fraction>,
    /// Every kind of hand that passed, with the range of its bets.
    #[serde(skip)]
    pub situations: BTreeMap<Situation, StakeRange>,
}

impl Audited {
    /// Applies what the plan says of this cause, under the most exact of its names.
    pub fn add_remark_to(&self, cause: &mut Cause) {
        if let Some(remark) = cause.names().iter().find_map(|name| self.remarks_on_causes.get(name))
        {
            remark.apply_to(cause);
        }
    }
}

/// Makes an audit's own checks, from what a [`Survey`] gathered while the rounds were verified.
pub fn audit(
    verified: &Verified,
    survey: &mut Survey,
    request: &AuditRequest,
    options: &Options,
) -> Result<(Audited, AuditChecks)> {
    let plan = request.plan.clone().unwrap_or_default();
    let (history, epochs, tally) = (verified.history, &verified.epochs, verified.tally());
    let mut all_checks = AuditChecks::default();
    let (cards, checks) = (tally.of(Check::Cards), &mut all_checks);
    coverage::check(epochs, survey, cards, checks);
    let survey = &*survey;
    let claims =
        Claims { given: request.claims.iter().chain(&plan.claims).collect(), epochs, survey };
    claims.check_names()?;
    if let Some(live) = &request.live {
        live.check(epochs, checks)?;
    }
    if let Some(earlier) = &request.since {
        earlier.check_subject(epochs, plan.about.get("operator"))?;
    }
    let (strategy, strategy_name) = request.strategy.clone().unzip();
    let players = Players::new(epochs, |table| claims.bets_at(table), strategy.as_ref());
    let documents = documents::with_built_in_profiles(&request.documents, epochs);

    let card_odds = card_odds::check(&survey.cards, epochs, tally);
    card_odds.add_to(checks);
    let client_seeds = client_seeds::check(epochs, survey, &plan, cards, checks);
    let seed_order = times::check_seed_order(epochs, checks);
    against_plan::check(history, epochs, survey, request, &documents, options, checks)?;
    let returns = returns::check(&players, &claims, &plan, request, checks)?;
    let picked_seeds = picked_seeds::check(verified, &players, survey, request, checks);
    request.progress.end();
    let totals = luck::assess(epochs, &survey.by_currency, &players);
    let figures = survey.figures();
    let evidence = steps::StepInputs {
        epochs,
        survey,
        figures: &figures,
        plan: &plan,
        returns: &returns,
        tally,
        checks,
    };
    let measured = Audited {
        liqd_steps: evidence.steps(),
        about: plan.about.clone(),
        provisional: plan.is_provisional,
        probed: request.live.as_ref().and_then(|live| live.date.clone()),
        quick: request.is_quick,
        strategy: strategy_name.unwrap_or("basic strategy".into()),
        figures,
        totals,
        returns,
        losing_bets: returns::losing_bets(&players),
        phases: phases::rows(survey, &plan),
        picked_seeds,
        false_flag_rate: FALSE_FLAG_RATE,
        rank_counts: survey.rank_counts,
        documents,
        observations: plan.remarks.observations.clone(),
        remarks_on_causes: plan.remarks.on_causes.clone(),
        live: request.live.clone(),
        since: request.since.clone(),
        shows_liqd_steps: plan
            .shows_liqd_steps
            .unwrap_or_else(|| epochs.iter().any(steps::is_of_liqd)),
        card_odds,
        has_plan: request.plan.is_some(),
        client_seeds,
        seed_order,
        most_copies: survey.most_copies,
        situations: survey.situations.clone(),
        stakes: survey.stakes.keys().cloned().collect(),
    };
    Ok((measured, all_checks))
}
