//! The list of a history's hands, which can be filtered, searched and opened.

use crate::record::Round;
use crate::report::html::rounds::{card, of_record};
use crate::report::seats::rows as seats;
use crate::report::{HandList, ListedHand, Standing};
use crate::text::{counted, grouped, printable};
use maud::{Markup, html};

/// A row that is not open has room for about this many of the player's cards.
const CARDS_IN_ROW: usize = 4;

keywords! {
    pub enum Filter { All = "All", Problems = "Problems", Mistakes = "Mistakes", Won = "Won", Lost = "Lost" }
}

impl Filter {
    fn passes(self, hand: &ListedHand) -> bool {
        match self {
            Self::All => true,
            Self::Problems => hand.standing >= Standing::InDoubt,
            Self::Mistakes => !hand.mistakes.is_empty(),
            Self::Won => hand.is_won,
            Self::Lost => hand.is_lost,
        }
    }
}

/// The page fills in the rows.
pub fn controls(HandList(hands): &HandList) -> Markup {
    html! {
        section #hands {
            h2 { "Your hands" }
            div.filters role="radiogroup" aria-label="Which hands to list" {
                @for &filter in Filter::ALL {
                    @let count = hands.iter().filter(|hand| filter.passes(hand)).count();
                    @if count > 0 {
                        label { input type="radio" name="hand-filter" value=(filter) checked[filter == Filter::All]; " " (filter) " (" (grouped(count)) ")" }
                    }
                }
            }
            div.field { label for="hand-search" { "Find a nonce, bet number or date" } input #hand-search type="search"; }
            div #hand-rows {}
        }
    }
}

pub fn rows(HandList(hands): &HandList, filter: Filter, search: &str, count: usize) -> Markup {
    let search = search.trim().to_lowercase();
    let mut found: Vec<&ListedHand> =
        hands.iter().filter(|hand| filter.passes(hand) && hand.labels.contains(&search)).collect();
    // Nonce 7 comes before 17 and 70.
    found.sort_by_key(|hand| !search.is_empty() && hand.labels.split(' ').next() != Some(&search));
    let names_pairs =
        hands.first().zip(hands.last()).is_some_and(|(first, last)| first.pair != last.pair);
    html! {
        @for hand in found.iter().take(count) { (row(hand, names_pairs)) }
        p.faint { (grouped(found.len().min(count))) " of " (counted(found.len(), "hand")) }
        @if found.len() > count { button #more-hands type="button" { "Show more hands" } }
    }
}

fn name(record: &Round) -> String {
    let nonce = record.nonce.map(|nonce| format!("Nonce {nonce}"));
    nonce.or(record.played_at().map(|time| time.to_string())).unwrap_or("Hand".into())
}

fn row(hand: &ListedHand, names_pair: bool) -> Markup {
    let record = hand.record();
    let (standing, tone) = match hand.standing {
        Standing::CardsMatch => ("Cards match", "pass"),
        Standing::CardsNotChecked => ("Cards not checked", "skipped"),
        Standing::InDoubt => ("In doubt", "incomplete"),
        Standing::Wrong => ("Wrong", "fail"),
    };
    let cards = seats(&record).first().map_or(&[][..], |seat| seat.cards);
    html! {
        details.hand {
            summary {
                span.name { (printable(&name(&record))) }
                span.cards { @for &seen in cards.iter().take(CARDS_IN_ROW) { (card(Some(seen), false)) } @if cards.len() > CARDS_IN_ROW { "…" } }
                span.standing { span.status.(tone) { (standing) } @if !hand.mistakes.is_empty() { " " span.status.flag { "Mistake" } } }
                span.net { (printable(hand.net.as_deref().unwrap_or_default())) }
            }
            (of_record(&record, hand.due.as_deref()))
            @for remark in hand.findings.iter().chain(&hand.mistakes) { p { (printable(remark)) } }
            @if names_pair { p.faint { "Seed pair " (hand.pair) } }
        }
    }
}
