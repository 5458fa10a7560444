//! The 31 steps of the published LIQD audit (ProvablyFair.org, PF-2026-LQ01), and what each takes.
//! A step is covered only if its checks pass and the input gave them all that the step tests.

use super::problem::{AuditChecks, Claimant};
use super::{Plan, Return, Survey};
use crate::core::Decks;
use crate::game::{Bet, Category};
use crate::profile::Origin;
use crate::verdict::Check::{self, *};
use crate::verdict::Verdict;
use crate::verify::{Count, ResolvedEpoch, Tally};
use schemars::JsonSchema;
use serde::Serialize;
use std::collections::BTreeMap;

const STEPS: [(&str, &[Check]); 31] = [
    ("Revealed seeds match their commitments", &[Commitment]),
    ("Each next seed was committed to in advance", &[Chain]),
    ("One seed pair in each epoch", &[SeedPair]),
    ("No nonce is missing or repeated", &[Nonces]),
    ("Each epoch has its planned size", &[PlanEpochs]),
    ("Every round is dealt again from its seeds", &[Position, Cards, Shuffle, DrawBias, Play]),
    ("The client seed changes the cards", &[ClientSeedEffect]),
    ("Each hand's payout", &[Payout]),
    ("The payout of a natural", &[Naturals]),
    ("The payout of insurance", &[Insurance]),
    ("The dealer's soft 17", &[Soft17]),
    ("Doubling after a split", &[Doubles]),
    ("The dealer's peek", &[Peek]),
    ("Surrender", &[Surrender]),
    ("Perfect Pairs", &[PerfectPairs]),
    ("21+3", &[TwentyOnePlusThree]),
    ("Fair rounds meet the exact return", &[FairRounds]),
    ("Real shoes are even, and meet it too", &[RealShoes]),
    ("No sign of picked seeds", &[PickedSeeds]),
    ("The published return", &[Claim]),
    ("Nothing is lost in exchange", &[ExchangeRate]),
    ("The stake does not change the cards", &[Stakes]),
    ("Every price of the side bets is declared and seen paid", &[Paytable]),
    ("The phases are as planned", &[PlanPhases]),
    ("The data and the rules are pinned", &[PlanHash]),
    ("Chosen client seeds deal as they should", &[ClientSeeds]),
    ("Splits", &[Splits]),
    ("When insurance is offered", &[InsuranceOffer]),
    ("Side bets are fixed at the deal", &[BetsAtDeal]),
    ("The number of decks", &[DeckModel]),
    ("The stakes are as planned", &[PlanStakes]),
];

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct LiqdStep {
    pub step: u8,
    pub name: &'static str,
    pub checks: &'static [Check],
    pub covered: bool,
    /// What the input lacks for this step, besides passing checks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lacks: Option<&'static str>,
}

pub(super) struct StepInputs<'a> {
    pub epochs: &'a [ResolvedEpoch<'a>],
    pub survey: &'a Survey,
    pub figures: &'a BTreeMap<String, u64>,
    pub plan: &'a Plan,
    pub returns: &'a [Return],
    pub tally: &'a Tally,
    pub checks: &'a AuditChecks,
}

impl StepInputs<'_> {
    fn count(&self, check: Check) -> Count {
        self.tally.of(check).plus(self.checks.counts.get(&check))
    }

    pub fn steps(&self) -> Vec<LiqdStep> {
        let passes = |&check: &Check| {
            let count = self.count(check);
            count.passed > 0 && count.worst == Verdict::Pass
        };
        let of_step = |(step, (name, checks)): (u8, (_, &'static [Check]))| {
            let lacks = self.need(step).filter(|(is_met, _)| !is_met).map(|(_, lack)| lack);
            let covered = lacks.is_none() && checks.iter().all(passes);
            LiqdStep { step, name, checks, covered, lacks }
        };
        (1..).zip(STEPS).map(of_step).collect()
    }

    /// Whether the input has what a step needs besides its checks, and what it lacks if not.
    fn need(&self, step: u8) -> Option<(bool, &'static str)> {
        let saw = |figure: &str| self.figures.get(figure).is_some_and(|&count| count > 0);
        let is_whole = |check| self.count(check).not_checked == 0;
        Some(match step {
            1 => (is_whole(Commitment), "a revealed seed for every commitment"),
            5 => (self.plan.rounds_per_epoch.is_some(), "a plan with rounds_per_epoch"),
            6 => (is_whole(Cards) && is_whole(Play), "the seeds and the play of every round"),
            8 => (is_whole(Payout), "the payout of every round"),
            9 => (saw("winning_naturals"), "a natural that won"),
            10 => (saw("insurance.win"), "insurance that won"),
            20 => (self.has_published_return(), "the main bet's published return"),
            23 => (self.saw_every_price(), "a win in every category of each side bet"),
            25 if self.plan.sha256.is_empty() && self.plan.original_sha256.is_empty() => {
                (false, "a plan that pins the data")
            }
            25 => (self.are_rules_pinned(), "rules that a built-in or pinned profile fixes alone"),
            26 => {
                (self.has_chosen_seeds(), "a phase with chosen client seeds whose cards all match")
            }
            28 => (saw("insurance_bets"), "insurance that was taken"),
            30 => (
                self.has_one_deck() || saw("rounds_with_a_repeated_card"),
                "a card twice in one round, to rule out a single deck",
            ),
            _ => return None,
        })
    }

    fn has_published_return(&self) -> bool {
        let is_published = |row: &Return| matches!(row.claimed, Some((_, Claimant::Casino)));
        self.returns.iter().any(|row| row.main && is_published(row))
    }

    fn saw_every_price(&self) -> bool {
        let is_placed = |bet: &&Bet| bet.is_side_bet() && self.survey.times_placed(**bet) > 0;
        let placed: Vec<Bet> = Bet::ALL.iter().filter(is_placed).copied().collect();
        let was_paid =
            |bet, category: Category| self.survey.categories.contains_key(&(bet, category));
        let is_whole = |&bet: &Bet| bet.categories().iter().all(|&it| was_paid(bet, it));
        !placed.is_empty() && placed.iter().all(is_whole)
    }

    /// A built-in profile is pinned by the program's version, and a record's own terms by its hash.
    fn are_rules_pinned(&self) -> bool {
        let Some(table) = self.epochs.first().map(|epoch| &epoch.table) else { return false };
        let pins_profile = table.profile.path.is_none() || !self.plan.profile_sha256.is_empty();
        pins_profile && table.all().all(|setting| setting.origin != Origin::Given)
    }

    fn has_chosen_seeds(&self) -> bool {
        let chosen = self.plan.phases.iter().filter(|(_, phase)| phase.chosen_client_seeds);
        let mut seen = chosen.filter_map(|(name, _)| self.survey.phases.get(&Some(name.clone())));
        let has_effect = self.count(ClientSeedEffect).passed > 0;
        has_effect && seen.any(|phase| phase.matched == phase.rounds)
    }

    fn has_one_deck(&self) -> bool {
        self.epochs.iter().all(|epoch| epoch.table.scheme.decks == Decks::Finite(1))
    }
}

pub(super) fn is_of_liqd(epoch: &ResolvedEpoch) -> bool {
    let profile = &epoch.table.profile;
    profile.casino.as_ref().unwrap_or(&profile.name).eq_ignore_ascii_case("liqd")
}
