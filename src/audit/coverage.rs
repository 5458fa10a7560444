//! Reports the rules one by one, each with the rounds that bore on it.

use super::Sheet;
use super::survey::Survey;
use crate::game::{Bet, decimal};
use crate::profile::price_key;
use crate::table::DrawBias;
use crate::text::{counted, grouped, joined};
use crate::verdict::Verdict;
use crate::verify::{Check, Fault, Prepared, rule_of};

pub fn check(epochs: &[Prepared], survey: &mut Survey, sheet: &mut Sheet) {
    sheet.tally.merge(std::mem::take(&mut survey.tally));
    let figures = survey.figures();
    let figure = |name: &str| figures.get(name).copied().unwrap_or_default();
    let details = [
        (
            Check::Splits,
            format!(
                "{}, {} of aces",
                counted(figure("splits"), "split"),
                grouped(figure("split_aces"))
            ),
        ),
        (
            Check::Doubles,
            format!(
                "{}, {} after a split",
                counted(figure("doubled_rounds"), "doubled round"),
                grouped(figure("doubles_after_split"))
            ),
        ),
        (Check::Naturals, counted(figure("player_naturals"), "player natural")),
        (Check::Peek, counted(figure("dealer_naturals"), "dealer natural")),
        (Check::Surrender, counted(figure("surrenders"), "surrender")),
        (
            Check::DeckModel,
            format!(
                "a card repeats in {}, at most {} times",
                counted(figure("rounds_with_a_repeated_card"), "round"),
                survey.most_copies
            ),
        ),
    ];
    for (check, text) in details {
        if sheet.tally.checked(check) > 0 {
            sheet.detail(check, text);
        }
    }
    for &bet in Bet::ALL.iter().filter(|&&bet| survey.times_placed(bet) > 0) {
        let won = bet.categories().iter().map(|category| {
            format!("{} {category}", grouped(figure(&format!("{bet}.{category}"))))
        });
        sheet.detail(
            rule_of(bet),
            format!(
                "{}: {}",
                counted(survey.times_placed(bet), &format!("{bet} bet")),
                joined(won, ", ")
            ),
        );
    }
    sheet.tally.skip_if_idle(Check::Doubles, "no round doubled after a split");
    sheet.tally.skip_if_idle(Check::ExchangeRate, "no record gives an exchange rate");
    check_draws(epochs, sheet);
    check_paytable(epochs, survey, sheet);
    check_stakes(survey, sheet);
}

fn check_draws(epochs: &[Prepared], sheet: &mut Sheet) {
    let Some(bias) = epochs.first().and_then(|epoch| DrawBias::of(&epoch.table.scheme)) else {
        return sheet.tally.skip(Check::DrawBias, "the shuffle draws no numbers");
    };
    let (draws, rejected) = (sheet.tally.draws, sheet.tally.rejected_words);
    sheet.detail(Check::DrawBias, bias.describe());
    if bias.rejection_rate > 0.0 && draws > 0 {
        let expected = bias.rejection_rate * draws as f64;
        let unshown = if rejected == 0 {
            ", so these rounds cannot show that the casino rejects at all"
        } else {
            ""
        };
        sheet.detail(
            Check::DrawBias,
            format!(
                "{} rejected in {}, {expected:.4} expected{unshown}",
                counted(rejected, "word"),
                counted(draws, "draw")
            ),
        );
    }
    let rounds = if sheet.tally.verdict_of(Check::Cards) == Verdict::Pass {
        sheet.tally.checked(Check::Cards)
    } else {
        0
    };
    sheet.tally.pass_many(Check::DrawBias, rounds);
}

/// A declared price that contradicts the profile has already failed. What is left is whether each bet placed has all of its prices.
fn check_paytable(epochs: &[Prepared], survey: &Survey, sheet: &mut Sheet) {
    let mut missing = None;
    for (epoch, prices) in
        epochs.iter().filter_map(|epoch| Some((epoch, epoch.epoch.header.paytable.as_ref()?)))
    {
        let placed = epoch.table.pays.bets().filter(|&bet| survey.times_placed(bet) > 0);
        let mut keys = placed
            .flat_map(|bet| bet.categories().iter().map(move |&category| price_key(bet, category)));
        match keys.find(|key| !prices.0.0.contains_key(key) && !key.ends_with(".push")) {
            Some(key) => missing = missing.or(Some((epoch, key))),
            None => sheet.tally.pass_many(Check::Paytable, epoch.epoch.rounds.len() as u64),
        }
    }
    if let Some((epoch, key)) = missing {
        sheet.tally.find(epoch.finding(
            Fault::incomplete(Check::Paytable, format!("the declared paytable leaves out {key}")),
            None,
        ));
    } else {
        sheet.tally.skip_if_idle(Check::Paytable, "the records declare no paytable");
    }
    let unseen = survey
        .figures()
        .into_iter()
        .filter(|(name, count)| *count == 0 && name.contains('.'))
        .map(|(name, _)| name)
        .collect::<Vec<_>>();
    if !unseen.is_empty() {
        sheet.detail(
            Check::Paytable,
            format!("never won, so never seen paid: {}", unseen.join(", ")),
        );
    }
}

/// The stake is no input to the shuffle, so cards that match at every stake were dealt without regard to it.
fn check_stakes(survey: &Survey, sheet: &mut Sheet) {
    let (Some(lowest), Some(highest), 2..) =
        (survey.stakes.keys().next(), survey.stakes.keys().last(), survey.stakes.len())
    else {
        return sheet.tally.skip(Check::Stakes, "cards were checked at fewer than two stakes");
    };
    let total = |column: usize| survey.stakes.values().map(|counts| counts[column]).sum();
    if sheet.tally.verdict_of(Check::Cards) == Verdict::Fail {
        sheet.tally.blame(Check::Stakes, total(1));
    }
    sheet.tally.pass_many(Check::Stakes, total(0));
    sheet.detail(Check::Stakes, format!("stakes from {} to {}", decimal(lowest), decimal(highest)));
}
