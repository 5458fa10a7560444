//! Counts the rules one by one, each with the rounds that bore on it.

use super::Survey;
use crate::game::Category;
use crate::profile::Key;
use crate::settings::DrawBias;
use crate::verdict::{Check, Verdict};
use crate::verify::{AuditReason, ResolvedEpoch, Tally};

pub fn check(epochs: &[ResolvedEpoch], survey: &mut Survey, tally: &mut Tally) {
    tally.merge(std::mem::take(&mut survey.tally));
    tally.merge(std::mem::take(&mut survey.clock.tally));
    // Draws that are too uneven are flagged under `shuffle`.
    let bias = epochs.first().and_then(|epoch| DrawBias::of(&epoch.table.scheme));
    if bias.is_some_and(|bias| !bias.matters()) && tally.of(Check::Cards).worst == Verdict::Pass {
        tally.pass_many(Check::DrawBias, tally.of(Check::Cards).passed);
    }
    check_paytable(epochs, survey, tally);
    check_stakes(survey, tally);
}

/// A declared price that contradicts the profile has already failed. What is left is whether each
/// bet placed has all of its prices.
fn check_paytable(epochs: &[ResolvedEpoch], survey: &Survey, tally: &mut Tally) {
    let mut first_lack = None;
    for epoch in epochs {
        let Some(prices) = &epoch.epoch.header.rest.paytable else { continue };
        let placed = epoch.table.pays.bets().filter(|&bet| survey.times_placed(bet) > 0);
        let mut keys = placed.flat_map(|bet| {
            let wins = bet.categories().iter().filter(|&&category| category != Category::Push);
            wins.map(move |&category| Key::Price(bet, category))
        });
        match keys.find(|key| !prices.0.0.contains_key(key)) {
            Some(key) => first_lack = first_lack.or(Some((epoch, key))),
            None => tally.pass_many(Check::Paytable, epoch.epoch.rounds.len() as u64),
        }
    }
    if let Some((epoch, key)) = first_lack {
        tally.record(Check::Paytable, AuditReason::PaytableLacks(key), || epoch.at());
    }
}

/// The stake is no input to the shuffle, so cards that match at every stake were dealt without
/// regard to it.
fn check_stakes(survey: &Survey, tally: &mut Tally) {
    if survey.stakes.len() < 2 {
        return;
    }
    let total = |column: usize| survey.stakes.values().map(|counts| counts[column]).sum();
    if tally.of(Check::Cards).worst == Verdict::Fail {
        tally.blame(Check::Stakes, total(1));
    }
    tally.pass_many(Check::Stakes, total(0));
}
