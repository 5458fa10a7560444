//! Verification, with the mathematics, the statistics and a plan added to it.

mod against_plan;
mod client_seeds;
mod coverage;
mod luck;
mod picked_seeds;
mod plan;
mod returns;
mod steps;
mod survey;

pub use luck::{BankrollPoint, Totals};
pub use picked_seeds::{PickedSeeds, screen};
pub use plan::Plan;
pub use returns::{Return, Simulated};

use crate::analysis::{Player, Strategy};
use crate::core::Commitment;
use crate::diagnose::{command, diagnose};
use crate::game::{Chart, Game};
use crate::record::{History, Percent};
use crate::table::Table;
use crate::verify::{Check, Options, Outcome, Prepared, Report, Tally, verify};
use anyhow::Result;
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::BTreeMap;
use survey::Survey;

/// The union of the gates' chances of tripping on honest play. docs/audit.md has the sum.
pub const FALSE_FLAG_RATE: f64 = 0.013;

const NOT_PROVEN: [&str; 4] = [
    "when each commitment was first shown, and so that it came before the client seed",
    "how the live service behaves: races between requests, retries, sessions, tampered bets, and what a hand in play gives away",
    "that the money reached the player's balance, or that the casino deals everyone as it dealt this capture",
    "that no seed was picked: the screens only catch picking that is large enough for their power",
];

/// Hears how far the long stages have got.
pub trait Progress: Sync {
    fn begin(&self, _stage: &str, _total: u64) {}
    fn advance(&self, _done: u64) {}
}

impl Progress for () {}

pub struct Request<'a> {
    pub options: Options,
    pub plan: Option<Plan>,
    pub claim: Option<Percent>,
    /// What the input was converted from.
    pub original: Option<&'a History>,
    pub is_quick: bool,
    /// Those of the command, after the program's name.
    pub arguments: &'a [String],
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
#[schemars(title = "bjverify-result/1, from audit")]
pub struct Audit {
    #[serde(flatten)]
    pub report: Report,
    pub version: &'static str,
    /// The command that repeats the audit.
    pub command: String,
    pub inputs: Vec<InputHash>,
    /// Operator, auditor and date, as far as the plan names them.
    pub about: BTreeMap<&'static str, String>,
    /// Whether the simulations were left out.
    pub quick: bool,
    /// How often each thing happened. A plan's least counts use these names.
    pub figures: BTreeMap<String, u64>,
    /// One for each currency.
    pub totals: Vec<Totals>,
    /// One for each table.
    pub returns: Vec<Return>,
    pub picked_seeds: Option<PickedSeeds>,
    /// The most often that the statistics flag honest play.
    pub false_flag_rate: f64,
    /// Of the recorded cards, ace to king.
    pub rank_counts: [u64; 13],
    #[serde(skip)]
    pub bankroll: Vec<BankrollPoint>,
}

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct InputHash {
    pub file: String,
    pub sha256: Option<Commitment>,
}

/// The tally, with what each check measured.
struct Sheet<'a> {
    tally: &'a mut Tally,
    details: BTreeMap<Check, String>,
}

impl Sheet<'_> {
    fn detail(&mut self, check: Check, text: String) {
        self.details
            .entry(check)
            .and_modify(|known| *known += &format!("; {text}"))
            .or_insert(text);
    }
}

/// One player for each table, who follows basic strategy or makes the baccarat bet that the records make most.
pub struct Players<'a>(Vec<Player<'a>>);

impl<'a> Players<'a> {
    /// More tables than this are no one casino's.
    const MOST: usize = 8;

    pub fn new(
        epochs: &'a [Prepared],
        favourite: impl Fn(&Table) -> Option<crate::game::Bet>,
    ) -> Self {
        let mut players = Self(Vec::new());
        for table in epochs.iter().map(|epoch| &*epoch.table) {
            if players.at(table).is_none() && players.0.len() < Self::MOST {
                let bet = Player::choose_bet(
                    table,
                    favourite(table).filter(|_| table.game == Game::Baccarat),
                );
                players.0.extend(bet.map(|bet| {
                    Player::new(table, bet, &Strategy::Chart(Box::new(Chart::basic(&table.rules))))
                }));
            }
        }
        players
    }

    fn at(&self, table: &Table) -> Option<&Player<'a>> {
        let plays_alike = |one: &Table| {
            (&one.scheme, one.rules, &one.pays, one.burn, one.cut)
                == (&table.scheme, table.rules, &table.pays, table.burn, table.cut)
        };
        self.0.iter().find(|player| std::ptr::eq(player.table, table) || plays_alike(player.table))
    }
}

/// The highest return that is claimed for a player's table. One that names no game is the first epoch's game's.
fn claim_for<'a>(
    player: &Player,
    players: &Players,
    epochs: &'a [Prepared],
    given: impl Iterator<Item = &'a Percent>,
) -> Option<&'a Percent> {
    let at_table = epochs.iter().filter(|epoch| {
        players.at(&epoch.table).is_some_and(|at| std::ptr::eq(at.table, player.table))
    });
    let declared = at_table.filter_map(|epoch| epoch.epoch.header.claimed_rtp.as_ref());
    given.filter(|_| epochs[0].table.game == player.table.game).chain(declared).max()
}

pub fn audit(history: &History, request: &Request, progress: &dyn Progress) -> Result<Audit> {
    let plan = request.plan.clone().unwrap_or_default();
    let options = Options { coverage: plan.coverage(), ..request.options.clone() };
    let mut outcome = verify::<Survey>(history, &options)?;
    let hints = diagnose(&mut outcome, history, &options, request.arguments);
    let Outcome { epochs, tally, witness: survey, .. } = &mut outcome;
    let players = Players::new(epochs, |table| survey.favourite_bet(table));
    let mut sheet = Sheet { tally, details: BTreeMap::new() };

    coverage::check(epochs, survey, &mut sheet);
    client_seeds::check(epochs, survey, &plan, &mut sheet);
    against_plan::check(history, epochs, survey, request, &options, &mut sheet)?;
    let returns = players.0.iter().map(|player| {
        let claim = claim_for(player, &players, epochs, request.claim.iter().chain(&plan.claim));
        returns::check(player, &plan, claim, request.is_quick, progress, &mut sheet)
    });
    let returns = returns.collect::<Result<_>>()?;
    let picked_seeds = (!request.is_quick).then(|| screen(epochs, &players, progress)).flatten();
    picked_seeds::check(picked_seeds.as_ref(), request.is_quick, &mut sheet);
    if epochs.iter().any(|epoch| epoch.epoch.has_records_that_differ_on("currency")) {
        sheet.tally.note("Records of one seed pair name different currencies, and are totalled under the first; give each round its own".into());
    }
    let (totals, bankroll) = luck::assess(epochs, survey, &players);

    let (details, figures, rank_counts) = (sheet.details, survey.figures(), survey.rank_counts);
    let has_baccarat = epochs.iter().any(|epoch| epoch.table.game == Game::Baccarat);
    let mut report = outcome.report(history, steps::checks(has_baccarat), hints);
    for check in &mut report.checks {
        (check.steps, check.detail) = (Some(steps::of(check.id)), details.get(&check.id).cloned());
    }
    report.not_proven = NOT_PROVEN.to_vec();
    report.summary.extend(request.is_quick.then(|| {
        "This is a quick audit: the simulations and the screens for picked seeds were left out."
            .into()
    }));
    report.summary.extend(request.plan.is_none().then(|| {
        "No plan was given, so nothing but the records says how much they should hold.".into()
    }));
    Ok(Audit {
        report,
        version: env!("CARGO_PKG_VERSION"),
        command: command(request.arguments),
        inputs: history
            .inputs
            .iter()
            .map(|input| InputHash { file: input.name.clone(), sha256: input.sha256.clone() })
            .collect(),
        about: plan.about,
        quick: request.is_quick,
        figures,
        totals,
        returns,
        picked_seeds,
        false_flag_rate: FALSE_FLAG_RATE,
        rank_counts,
        bankroll,
    })
}
