//! The whole account: what was won or lost, and which bets were not checked.

use super::money::MoneyFormat;
use super::{listed, sentence};
use crate::record::{UncheckedGame, currency_key};
use crate::review::{GameTotal, Period, Review};
use crate::text::{counted, grouped, quoted};
use std::cmp::Reverse;
use std::collections::BTreeMap;

const CURRENCIES_NAMED: usize = 4;
const TABLES_NAMED: usize = 2;

/// One total for each currency, the most played first.
pub fn by_currency<'a>(games: impl Iterator<Item = &'a GameTotal>) -> Vec<GameTotal> {
    let mut totals = BTreeMap::new();
    for game in games {
        let new = || GameTotal { currency: game.currency.clone(), ..GameTotal::default() };
        totals.entry(game.currency.as_deref().map(currency_key)).or_insert_with(new).add(game);
    }
    let mut totals: Vec<GameTotal> = totals.into_values().collect();
    totals.sort_by_key(|total| Reverse(total.bets));
    totals
}

/// Those totals, without any currency in which no bet gives its money.
pub fn with_known_money<'a>(games: impl Iterator<Item = &'a GameTotal>) -> Vec<GameTotal> {
    by_currency(games).into_iter().filter(|total| total.bets > total.bets_not_summed).collect()
}

pub fn format_of(total: &GameTotal, review: &Review) -> MoneyFormat {
    MoneyFormat::new(total.currency.as_deref(), &total.wagered, total.bets, review)
}

/// Such as `lost $5.00 and won 0.10 BTC`. `None` if no bet gives its money.
fn result<'a>(games: impl Iterator<Item = &'a GameTotal>, review: &Review) -> Option<String> {
    let mut totals = with_known_money(games);
    let others = totals.split_off(totals.len().min(CURRENCIES_NAMED));
    let named = totals.iter().map(|total| format_of(total, review).won_or_lost(&total.net));
    let others = (!others.is_empty()).then(|| format!("played in {} more", grouped(others.len())));
    (!totals.is_empty()).then(|| listed(named.chain(others)))
}

fn dates(period: Period) -> Option<String> {
    Some(match (period.from, period.to) {
        (Some(from), Some(to)) if from == to => format!("on {from}"),
        (Some(from), Some(to)) => format!("from {from} to {to}"),
        (Some(from), None) => format!("from {from} on"),
        (None, to) => format!("up to {}", to?),
    })
}

/// What was won or lost in all, in the games that are checked, and in the others.
pub fn results(review: &Review) -> Vec<String> {
    let of = |checked| review.games.iter().filter(move |game| game.checked == checked);
    let bets = |checked| of(checked).map(|game| game.bets - game.bets_not_summed).sum::<u64>();
    let (hands, games) = (counted(bets(true), "hand"), listed(review.checked_games()));
    let when = dates(review.period).map(|dates| format!("{dates}, ")).unwrap_or_default();
    let mut lines = Vec::new();
    if of(false).next().is_none() {
        let in_all = result(of(true), review);
        lines.extend(
            in_all.map(|result| sentence(&format!("{when}you {result} in {hands} of {games}"))),
        );
    } else {
        let all_bets = counted(bets(true) + bets(false), "bet");
        let in_all = result(review.games.iter(), review);
        let in_all =
            in_all.map(|result| sentence(&format!("{when}you {result} in all, on {all_bets}")));
        let checked =
            result(of(true), review).map(|result| format!("At {games} you {result}, in {hands}."));
        let others = result(of(false), review).filter(|_| checked.is_some());
        let others = others.map(|result| format!("On the other bets you {result}."));
        let sentences: Vec<String> = [in_all, checked, others].into_iter().flatten().collect();
        lines.extend((!sentences.is_empty()).then(|| sentences.join(" ")));
    }
    if !review.period.is_open() {
        lines.push("These sums are for the dates that you chose. The verdict is on every hand in the files.".into());
    }
    if let missing @ 1.. = review.games.iter().map(|game| game.bets_not_summed).sum::<u64>() {
        lines.push(format!(
            "The money of {} is not known, so no sum here includes it.",
            counted(missing, "bet")
        ));
    }
    lines
}

pub fn without_cards(hands: u64) -> Option<String> {
    (hands > 0).then(|| format!("Not checked: {} with no cards.", counted(hands, "more hand")))
}

pub fn not_checked(bets: u64) -> Option<String> {
    Some(match bets {
        0 => return None,
        1 => "1 bet on another game was not checked, so nothing here says that it was fair.".into(),
        _ => format!(
            "{} bets on other games were not checked, so nothing here says that they were fair.",
            grouped(bets)
        ),
    })
}

/// The tables that no one can verify, and why.
pub fn unverifiable(games: &[UncheckedGame]) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(live) = at_tables(games.iter().filter(|game| game.is_live)) {
        lines.push(format!("The unchecked bets include {live}. No one can verify those: a live dealer uses real cards or a real wheel, and no seeds."));
    }
    if let Some(tables) =
        at_tables(games.iter().filter(|game| game.is_card_table() && !game.is_live))
    {
        lines.push(format!(
            "Your {tables} are among the unchecked bets, because those tables give no seeds."
        ));
    }
    lines
}

/// Such as `3 bets at "Lightning Blackjack"`. Card tables come first, since they look checkable.
fn at_tables<'a>(games: impl Iterator<Item = &'a UncheckedGame>) -> Option<String> {
    let mut tables: BTreeMap<&str, (bool, u64)> = BTreeMap::new();
    for game in games {
        tables.entry(&game.name).or_insert((game.is_card_table(), 0)).1 += game.bets;
    }
    let bets = counted(tables.values().map(|(_, bets)| bets).sum::<u64>(), "bet");
    let mut tables = Vec::from_iter(tables);
    tables.sort_by_key(|&(_, order)| Reverse(order));
    let more =
        (tables.len() > TABLES_NAMED).then(|| counted(tables.len() - TABLES_NAMED, "more table"));
    let names = tables.iter().take(TABLES_NAMED).map(|(name, _)| quoted(name)).chain(more);
    (!tables.is_empty()).then(|| format!("{bets} at {}", listed(names)))
}
