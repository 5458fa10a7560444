//! Which steps of the published LIQD audit (ProvablyFair.org, PF-2026-LQ01) each check covers.

use crate::game::Game;
use crate::verdict::Check::{self, *};

/// In the order of the report: seeds, cards and rules, money, the plan, the return.
const STEPS: [(Check, &[u8]); 43] = [
    (Commitment, &[1]),
    (Chain, &[2]),
    (SeedPair, &[3]),
    (Nonces, &[4]),
    (ShoeLimit, &[]),
    (ClientSeedEffect, &[7]),
    (ClientSeeds, &[26]),
    (SeedOrder, &[]),
    (Settings, &[23]),
    (Position, &[6]),
    (CutCard, &[]),
    (Cards, &[6]),
    (Shuffle, &[6]),
    (DrawBias, &[6]),
    (DeckModel, &[30]),
    (CardOdds, &[]),
    (Play, &[6]),
    (Soft17, &[11]),
    (Doubles, &[12]),
    (Peek, &[13]),
    (Surrender, &[14]),
    (Splits, &[27]),
    (InsuranceOffer, &[28]),
    (Tableau, &[11]),
    (Payout, &[8]),
    (Naturals, &[9]),
    (Insurance, &[10]),
    (PerfectPairs, &[15]),
    (TwentyOnePlusThree, &[16]),
    (BaccaratBets, &[8]),
    (Paytable, &[23]),
    (BetsAtDeal, &[29]),
    (ExchangeRate, &[21]),
    (Stakes, &[22]),
    (PlanEpochs, &[5]),
    (PlanPhases, &[24]),
    (PlanStakes, &[31]),
    (PlanHash, &[25]),
    (PlanCounts, &[]),
    (FairRounds, &[17]),
    (RealShoes, &[18]),
    (Claim, &[20]),
    (PickedSeeds, &[19]),
];

/// The checks of an audit of these games.
pub fn checks(games: &[Game]) -> impl Iterator<Item = Check> {
    let has_baccarat = games.contains(&Game::Baccarat);
    let all = STEPS.into_iter().map(|(check, _)| check);
    all.filter(move |check| has_baccarat || !matches!(check, Tableau | BaccaratBets))
}

pub fn of(check: Check) -> &'static [u8] {
    STEPS.into_iter().find(|&(listed, _)| listed == check).map_or(&[], |(_, steps)| steps)
}
