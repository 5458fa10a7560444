//! A recorded round as the rows of a table, for both the terminal and the page.

use crate::core::{Card, Seen};
use crate::game::Hand;
use crate::game::baccarat::total_of;
use crate::record::Round;

pub struct Row<'a> {
    pub label: String,
    pub cards: &'a [Seen],
    pub remark: String,
}

pub fn rows(round: &Round) -> Vec<Row<'_>> {
    // A forged hand may be longer than any real one.
    let total = |cards: &[Seen]| {
        if (2..=21).contains(&cards.len()) {
            format!("({})", Hand::of(cards).total())
        } else {
            String::new()
        }
    };
    let mut rows = Vec::new();
    for (at, hand) in round.hands().iter().enumerate() {
        let label =
            if round.hands().len() == 1 { "Player".into() } else { format!("Hand {}", at + 1) };
        let doubled = if hand.doubled == Some(true) { " doubled" } else { "" };
        rows.push(Row { label, cards: hand.cards(), remark: total(hand.cards()) + doubled });
    }
    rows.extend(round.dealer.as_deref().map(|cards| Row {
        label: "Dealer".into(),
        cards,
        remark: total(cards),
    }));
    for (label, cards) in [("Player", &round.player), ("Banker", &round.banker)] {
        rows.extend(cards.as_deref().map(|cards| Row {
            label: label.into(),
            cards,
            remark: format!("({})", total_of(cards)),
        }));
    }
    if rows.is_empty() {
        rows.push(Row { label: "Cards".into(), cards: round.cards(), remark: String::new() });
    }
    rows
}

/// The draws around the first that differs: a long run is cut to fit a line.
pub fn around_difference(
    draws: &[(Option<Seen>, Card)],
) -> (&[(Option<Seen>, Card)], Option<usize>) {
    let first = draws.iter().position(|&(seen, card)| seen.is_some_and(|seen| !seen.fits(card)));
    let start = first.unwrap_or_default().saturating_sub(11);
    (&draws[start..draws.len().min(start + 16)], first.map(|first| first - start))
}
