//! Feeds the engine a record's own cards, and holds each against the shoe as it is drawn.

use super::{Check, Fault};
use crate::core::{Card, Seen, Suit};
use crate::game::{CardSource, Game, Seat, SplitFirst};
use crate::record::{HandRecord, Round};
use crate::table::Table;
use std::ops::Range;

/// Stands in for a dealer's card that nobody saw. It makes no natural.
const UNSEEN: Card = Card::of_value(7);

/// Why a replay ended before its round did.
#[derive(Debug, Clone)]
pub enum Stop {
    Fault(Box<Fault>),
    /// The record ends where the rules go on.
    Short(Box<Fault>),
    OutOfCards,
}

pub struct Feed<'a> {
    record: &'a Round,
    table: &'a Table,
    /// The whole shoe, and the place of the round's first card.
    shoe: Option<(&'a [Card], usize)>,
    /// For each hand now at the table, the recorded hands that it will become.
    spans: Vec<Range<usize>>,
    /// The boundaries between recorded hands, in the order in which splits made them.
    splits: &'a [usize],
    /// What the record shows of each card drawn.
    pub drawn: Vec<Option<Seen>>,
    pub dealer_guessed: bool,
    pub suits_guessed: bool,
}

impl<'a> Feed<'a> {
    pub fn new(
        table: &'a Table,
        record: &'a Round,
        shoe: Option<(&'a [Card], usize)>,
        splits: &'a [usize],
    ) -> Self {
        let spans = std::iter::once(0..record.hands().len()).collect();
        Self {
            record,
            table,
            shoe,
            spans,
            splits,
            drawn: Vec::with_capacity(12),
            dealer_guessed: false,
            suits_guessed: false,
        }
    }

    pub fn is_seated(&self) -> bool {
        !self.record.house().is_empty()
    }

    /// By its place at the table.
    pub fn recorded_hand(&self, at: usize) -> &'a HandRecord {
        table_order(self.table, self.record).nth(at).expect("spans lie within the recorded hands")
    }

    pub fn span(&self, hand: usize) -> Range<usize> {
        self.spans.get(hand).cloned().unwrap_or_default()
    }

    /// Where a span of several recorded hands is split next.
    fn boundary(&self, span: &Range<usize>) -> usize {
        self.splits
            .iter()
            .copied()
            .find(|&at| span.start < at && at < span.end)
            .unwrap_or(span.start + 1)
    }

    /// Follows the engine's split of this hand.
    pub fn split(&mut self, hand: usize) {
        let span = self.span(hand);
        let boundary = self.boundary(&span);
        self.spans.splice(hand..=hand, [span.start..boundary, boundary..span.end]);
    }

    fn seated_card(&self, seat: Seat, nth: usize) -> Option<Seen> {
        match (seat, &self.record.player) {
            (Seat::House, _) => {
                self.record.house().get(nth).copied().or(self.record.hole.filter(|_| nth == 1))
            }
            (Seat::Player(_), Some(cards)) => cards.get(nth).copied(),
            (Seat::Player(hand), None) => match self.span(hand) {
                // The second card of a hand that will be split is the first card of another.
                span if span.len() > 1 && nth > 0 => {
                    self.recorded_hand(self.boundary(&span)).cards().first().copied()
                }
                span => self.recorded_hand(span.start).cards().get(nth).copied(),
            },
        }
    }

    fn name(&self, seat: Seat, nth: usize) -> String {
        let owner = match (seat, self.table.game) {
            (Seat::House, Game::Blackjack) => "the dealer".into(),
            (Seat::House, Game::Baccarat) => "the banker".into(),
            (Seat::Player(hand), _) if self.spans.len() > 1 => {
                format!("split hand {}", self.span(hand).start + 1)
            }
            (Seat::Player(_), _) => "the player".into(),
        };
        format!("{owner}'s {} card", ordinal(nth))
    }
}

pub fn table_order<'a>(
    table: &Table,
    record: &'a Round,
) -> impl Iterator<Item = &'a HandRecord> + use<'a> {
    let (hands, reversed) = (record.hands(), table.split_listed_first == SplitFirst::Second);
    (0..hands.len()).map(move |at| &hands[if reversed { hands.len() - 1 - at } else { at }])
}

pub fn ordinal(index: usize) -> String {
    let names = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth"];
    names.get(index).map_or_else(|| format!("number {}", index + 1), ToString::to_string)
}

pub fn wrong_card(name: &str, place: usize, dealt: Card, recorded: Seen) -> Stop {
    let (shown, due) = (recorded.symbol(), Seen::from(dealt).symbol());
    let message = format!(
        "{name} is recorded as {shown}, but the seeds give {due} (place {place} of the shoe)"
    );
    let mut fault = Fault::fail(Check::Cards, message).between(dealt, recorded);
    fault.place = Some(place);
    Stop::Fault(fault)
}

impl CardSource for Feed<'_> {
    type Card = Card;
    type Error = Stop;

    fn draw(&mut self, seat: Seat, nth: usize) -> Result<Card, Stop> {
        let at = self.drawn.len();
        let listed = self.record.cards().get(at).copied();
        let shown = if self.is_seated() { self.seated_card(seat, nth) } else { listed };
        let may_be_unseen = match self.table.game {
            Game::Blackjack => seat == Seat::House && self.record.house().len() == 1,
            Game::Baccarat => !self.is_seated() && self.shoe.is_some(),
        };
        if shown.is_none() && !may_be_unseen {
            let message = format!(
                "the record stops before {}, which the rules call for",
                self.name(seat, nth)
            );
            return Err(Stop::Short(Fault::fail(Check::Play, message)));
        }
        self.drawn.push(shown.or(listed));
        if let Some((shoe, start)) = self.shoe {
            let dealt = *shoe.get(start + at).ok_or(Stop::OutOfCards)?;
            return match shown.filter(|shown| !shown.fits(dealt)) {
                Some(shown) => Err(wrong_card(&self.name(seat, nth), start + at, dealt, shown)),
                None => Ok(dealt),
            };
        }
        if let Some((shown, listed)) =
            shown.zip(listed).filter(|(shown, listed)| !shown.fits(*listed))
        {
            let (name, one, other) = (self.name(seat, nth), shown.symbol(), listed.symbol());
            let message =
                format!("{name} is {one} in the hand, but {other} in the record's own draw order");
            return Err(Stop::Fault(Fault::fail(Check::Cards, message).between(listed, shown)));
        }
        self.dealer_guessed |= shown.or(listed).is_none();
        Ok(shown.or(listed).map_or(UNSEEN, |seen| {
            self.suits_guessed |= seen.suit.is_none();
            Card::new(seen.rank, seen.suit.unwrap_or(Suit::Clubs))
        }))
    }
}
