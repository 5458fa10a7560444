//! A round on a page: its cards, its money, and where it differs from what was due.

use crate::core::{Card, RecordedCard, Suit};
use crate::game::Amount;
use crate::record::Round;
use crate::report::FindingRow;
use crate::report::seats::{CARDS_SHOWN, around_difference, rows};
use crate::report::words::money::{exact, signed};
use crate::text::{joined, printable, spaced};
use maud::{Markup, html};

pub fn card(seen: Option<RecordedCard>, is_marked: bool) -> Markup {
    let is_red = seen.and_then(|seen| seen.suit).is_some_and(Suit::is_red);
    html! { span.card.red[is_red].wrong[is_marked] { (seen.map_or("?".into(), RecordedCard::symbol)) } " " }
}

pub fn of_finding(finding: &FindingRow) -> Markup {
    let (draws, first) = around_difference(&finding.draws);
    let currency = finding.currency.as_deref();
    html! {
        dl.rows {
            @if let Some(round) = &finding.record { (facts(round, currency)) }
            @if first.is_some() {
                dt { "Shown" } dd { @for (at, &(seen, _)) in draws.iter().enumerate() { (card(seen, Some(at) == first)) } }
                dt { "Should be" } dd { @for (at, &(_, dealt)) in draws.iter().enumerate() { (card(Some(dealt.into()), Some(at) == first)) } }
            } @else if let Some((recorded, expected)) = finding.recorded.as_ref().zip(finding.expected.as_ref()) {
                dt { "Recorded" } dd { code { (printable(recorded)) } }
                dt { "Should be" } dd { code { (printable(expected)) } }
            }
            @if let Some(owed) = &finding.owed {
                dt { "Owed" } dd { b { (owed) " " (printable(&currency.unwrap_or_default().to_uppercase())) } }
            }
        }
    }
}

/// `due` is what the rules pay on the round's stakes.
pub fn of_record(round: &Round, due: Option<&str>) -> Markup {
    html! { dl.rows { (facts(round, round.currency.as_deref())) @if let Some(due) = due { dt { "Due" } dd { (printable(due)) } } } }
}

fn facts(round: &Round, currency: Option<&str>) -> Markup {
    let money = |amount: &Amount| exact(&amount.meant(), currency);
    let bets = round
        .bets()
        .map(|(name, wager)| format!("{name} {}", joined(wager.stake.iter().map(money), "")));
    let before = [
        ("Bet ID", round.reference().map(ToString::to_string)),
        ("Time", round.played_at().map(|time| time.to_string())),
    ];
    let after = [
        ("Play", round.actions.as_ref().map(|actions| joined(actions.iter().map(spaced), ", "))),
        ("Bet", round.stake.as_ref().map(money)),
        ("Other bets", Some(joined(bets, ", "))),
        ("Total bet", round.wagered.as_ref().map(money)),
        ("Paid", round.payout.as_ref().map(money)),
        ("Profit", round.net.as_ref().map(|net| signed(&net.amount().meant(), currency))),
    ];
    let in_words = |facts: &[(&str, Option<String>)]| {
        html! {
            @for (label, text) in facts {
                @if let Some(text) = text.as_ref().filter(|text| !text.is_empty()) { dt { (label) } dd { (printable(text)) } }
            }
        }
    };
    html! {
        (in_words(&before))
        @for row in rows(round) {
            dt { (row.label) } dd { @for &seen in row.cards.iter().take(CARDS_SHOWN) { (card(Some(seen), false)) } (row.remark) }
        }
        @for (number, own) in (1..).zip(round.each_box()) { dt { "On box " (number) } dd { (printable(&of_box(&own, currency))) } }
        (in_words(&after))
    }
}

/// Such as `hit, stand; bet 10; paid 20`.
fn of_box(own: &Round, currency: Option<&str>) -> String {
    let money = |what: &str, amount: &Option<Amount>| {
        amount.as_ref().map(|it| format!("{what} {}", exact(&it.meant(), currency)))
    };
    let play = Some(joined(own.actions().iter().map(spaced), ", ")).filter(|play| !play.is_empty());
    let bet =
        money("bet", &own.stake).or(money("total bet", &own.wagered)).unwrap_or("no bet".into());
    let bets = own.bets().filter_map(|(name, wager)| money(&name.to_string(), &wager.stake));
    joined(play.into_iter().chain([bet]).chain(bets).chain(money("paid", &own.payout)), "; ")
}

pub fn in_a_row<'a>(cards: impl Iterator<Item = &'a Card>) -> Markup {
    html! { p { @for &dealt in cards { (card(Some(dealt.into()), false)) } } }
}
