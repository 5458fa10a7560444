//! Verification, with the mathematics, the statistics and a plan added to it.

mod against_plan;
mod client_seeds;
mod coverage;
mod luck;
mod picked_seeds;
mod plan;
mod returns;
pub mod steps;
mod survey;
mod times;

pub use client_seeds::ClientSeedCounts;
pub use luck::{BankrollPoint, Totals};
pub use picked_seeds::{PickedSeeds, screen};
pub use plan::{Phase, Plan};
pub use returns::{Return, Simulated};
pub use survey::{Survey, figure_names_of};
pub use times::SeedOrder;

use crate::analysis::{Player, Strategy};
use crate::game::{Bet, Chart, Fraction, Game};
use crate::progress::Progress;
use crate::record::{History, Percent};
use crate::review::card_odds::{self, CardOdds};
use crate::table::Table;
use crate::verify::{Note, Options, Prepared, Verified};
use anyhow::Result;
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::BTreeMap;

/// The union of the gates' chances of tripping on honest play. docs/audit.md has the sum.
pub const FALSE_FLAG_RATE: f64 = 0.014;

pub struct AuditRequest<'a> {
    pub plan: Option<Plan>,
    pub claim: Option<Percent>,
    /// What the input was converted from.
    pub original: Option<&'a History>,
    pub is_quick: bool,
    pub progress: &'a dyn Progress,
}

/// What an audit measured.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Audited {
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
    #[serde(skip)]
    pub has_plan: bool,
    #[serde(skip)]
    pub card_odds: CardOdds,
    #[serde(skip)]
    pub client_seeds: ClientSeedCounts,
    #[serde(skip)]
    pub seed_order: SeedOrder,
    /// Of one card in one round.
    #[serde(skip)]
    pub most_copies: u8,
    /// Those at which cards were checked, from the lowest.
    #[serde(skip)]
    pub stakes: Vec<Fraction>,
}

/// One player for each table, who follows basic strategy or makes the baccarat bet that the records make most.
pub struct Players<'a>(Vec<Player<'a>>);

impl<'a> Players<'a> {
    /// More tables than this are no one casino's.
    const MOST: usize = 8;

    pub fn new(epochs: &'a [Prepared], favourite: impl Fn(&Table) -> Option<Bet>) -> Self {
        let mut players = Self(Vec::new());
        for table in epochs.iter().map(|epoch| &*epoch.table) {
            if players.at(table).is_none() && players.0.len() < Self::MOST {
                let named = match table.game {
                    Game::Blackjack => None,
                    Game::Baccarat => favourite(table),
                };
                let bet = Player::choose_bet(table, named);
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
    if epochs[0].table.game == player.table.game {
        given.chain(declared).max()
    } else {
        declared.max()
    }
}

/// Adds an audit's own checks to the tally of a verification that a [`Survey`] has watched.
pub fn audit(
    verified: &mut Verified<Survey>,
    request: &AuditRequest,
    options: &Options,
) -> Result<Audited> {
    let plan = request.plan.clone().unwrap_or_default();
    let Verified { history, epochs, tally, witness: survey } = verified;
    let players = Players::new(epochs, |table| survey.favourite_bet(table));

    coverage::check(epochs, survey, tally);
    let card_odds = card_odds::check(&survey.cards, epochs, tally);
    let client_seeds = client_seeds::check(epochs, survey, &plan, tally);
    let seed_order = times::check_seed_order(epochs, tally);
    against_plan::check(history, epochs, survey, request, options, tally)?;
    let mut returns = Vec::new();
    for player in &players.0 {
        let claim = claim_for(player, &players, epochs, request.claim.iter().chain(&plan.claim));
        returns.push(returns::check(player, &plan, claim, request, tally)?);
    }
    let picked_seeds = picked_seeds::check(epochs, &players, request, tally);
    request.progress.end();
    if epochs.iter().any(|epoch| epoch.epoch.has_records_that_differ_on("currency")) {
        tally.note(Note::MixedCurrencies);
    }
    let (totals, bankroll) = luck::assess(epochs, survey, &players);
    Ok(Audited {
        about: plan.about,
        quick: request.is_quick,
        figures: survey.figures(),
        totals,
        returns,
        picked_seeds,
        false_flag_rate: FALSE_FLAG_RATE,
        rank_counts: survey.rank_counts,
        bankroll,
        card_odds,
        has_plan: request.plan.is_some(),
        client_seeds,
        seed_order,
        most_copies: survey.most_copies,
        stakes: survey.stakes.keys().cloned().collect(),
    })
}
