//! A recorded round as the rows of a table, for both the terminal and the page.

use crate::core::{Card, RecordedCard};
use crate::game::Hand;
use crate::game::baccarat::total_of;
use crate::record::Round;
use crate::text::joined;

pub const CARDS_SHOWN: usize = 24;

pub struct SeatRow<'a> {
    pub label: String,
    pub cards: &'a [RecordedCard],
    pub remark: String,
}

impl SeatRow<'_> {
    /// Such as `7♥ 9♥`. A forged hand may be longer than a line, and is cut short.
    pub fn symbols(&self) -> String {
        joined(self.cards.iter().take(CARDS_SHOWN).map(|card| card.symbol()), " ")
    }
}

pub fn rows(round: &Round) -> Vec<SeatRow<'_>> {
    // A forged hand may be longer than any real one.
    let total = |cards: &[RecordedCard]| {
        if (2..=21).contains(&cards.len()) {
            format!("({})", Hand::of(cards).total())
        } else {
            String::new()
        }
    };
    let mut rows = Vec::new();
    let of_boxes = (1..)
        .zip(round.boxes())
        .map(|(number, own)| (Some(number), own.hands.as_deref().unwrap_or_default()));
    for (on_box, hands) in [(None, round.hands())].into_iter().chain(of_boxes) {
        for (number, hand) in (1..).zip(hands) {
            let label = match (on_box, hands.len()) {
                (None, 1) => "Player".into(),
                (None, _) => format!("Hand {number}"),
                (Some(on_box), 1) => format!("Box {on_box}"),
                (Some(on_box), _) => format!("Box {on_box}, hand {number}"),
            };
            let doubled = if hand.doubled == Some(true) { " doubled" } else { "" };
            rows.push(SeatRow {
                label,
                cards: hand.cards(),
                remark: total(hand.cards()) + doubled,
            });
        }
    }
    if let Some(cards) = round.dealer.as_deref() {
        rows.push(SeatRow { label: "Dealer".into(), cards, remark: total(cards) });
    }
    for (label, cards) in [("Player", &round.player), ("Banker", &round.banker)] {
        let Some(cards) = cards.as_deref() else { continue };
        rows.push(SeatRow { label: label.into(), cards, remark: format!("({})", total_of(cards)) });
    }
    if rows.is_empty() {
        rows.push(SeatRow { label: "Cards".into(), cards: round.cards(), remark: String::new() });
    }
    rows
}

/// The draws around the first that differs: a long run is cut to fit a line.
pub fn around_difference(
    draws: &[(Option<RecordedCard>, Card)],
) -> (&[(Option<RecordedCard>, Card)], Option<usize>) {
    let first = draws.iter().position(|&(seen, card)| seen.is_some_and(|seen| !seen.fits(card)));
    let start = first.unwrap_or_default().saturating_sub(11);
    (&draws[start..draws.len().min(start + 16)], first.map(|first| first - start))
}
