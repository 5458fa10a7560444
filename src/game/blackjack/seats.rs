//! Finds, in a record's finished hands, the card that the engine asks for next.

use super::{BlackjackClaim, HandClaim};
use crate::core::RecordedCard;
use crate::game::replay::{Feed, Halt, Holder, Missing, Stop, WhichCard};
use crate::game::{CardSource, Seat};
use std::ops::Range;

pub(super) struct Seats<'a, 'b> {
    claim: &'a BlackjackClaim<'a>,
    feed: &'a mut Feed<'b>,
    /// The boundaries between recorded hands, in the order in which splits make them.
    split_order: &'a [usize],
    /// The boundaries made so far, from the left.
    made: Vec<usize>,
}

impl<'a, 'b> Seats<'a, 'b> {
    pub fn new(
        claim: &'a BlackjackClaim,
        split_order: &'a [usize],
        feed: &'a mut Feed<'b>,
    ) -> Self {
        Self { claim, feed, split_order, made: Vec::new() }
    }

    pub fn is_seated(&self) -> bool {
        !self.claim.hands.is_empty()
    }

    /// The recorded hands that a hand now at the table will become.
    pub fn span(&self, hand: usize) -> Range<usize> {
        let start = if hand == 0 { Some(&0) } else { self.made.get(hand - 1) };
        let count = self.claim.hands.len();
        *start.unwrap_or(&count)..*self.made.get(hand).unwrap_or(&count)
    }

    /// The recorded hand for a hand at the table, or `None` if that hand has yet to be split.
    pub fn recorded(&self, hand: usize) -> Option<&'a HandClaim<'a>> {
        match &self.claim.hands[self.span(hand)] {
            [only] => Some(only),
            _ => None,
        }
    }

    /// Follows the engine's split of this hand.
    pub fn split(&mut self, hand: usize) {
        let boundary = self.next_boundary(self.span(hand));
        self.made.insert(hand, boundary);
    }

    fn next_boundary(&self, span: Range<usize>) -> usize {
        let inside = self.split_order.iter().find(|&&at| span.start < at && at < span.end);
        inside.copied().unwrap_or(span.start + 1)
    }

    fn seated_card(&self, seat: Seat, nth: usize) -> Option<RecordedCard> {
        match seat {
            Seat::House if nth == 1 => self.claim.dealer.get(nth).copied().or(self.claim.hole),
            Seat::House => self.claim.dealer.get(nth).copied(),
            Seat::Player(hand) => {
                let span = self.span(hand);
                // The second card of a hand that will be split is the first card of another.
                let will_be_split = span.len() > 1 && nth > 0;
                let (at, nth) =
                    if will_be_split { (self.next_boundary(span), 0) } else { (span.start, nth) };
                self.claim.hands.get(at)?.cards.get(nth).copied()
            }
        }
    }

    /// `None` for a dealer's card that nothing shows.
    #[inline]
    fn take(&mut self, seat: Seat, nth: usize) -> Result<Option<RecordedCard>, Stop> {
        let holder = match seat {
            Seat::House => Holder::Dealer,
            Seat::Player(_) if self.made.is_empty() => Holder::Player,
            Seat::Player(hand) => Holder::SplitHand(self.span(hand).start),
        };
        let card = WhichCard { holder, nth };
        let seated = self.seated_card(seat, nth);
        let shown = if self.is_seated() { seated } else { self.feed.next_listed() };
        let may_be_unseen = seat == Seat::House && self.claim.may_hide_dealer();
        if shown.is_none() && !may_be_unseen {
            return Err(Halt::Short(Missing::Card(card)).into());
        }
        self.feed.take(card, seated)
    }
}

impl CardSource for Seats<'_, '_> {
    type Card = RecordedCard;
    type Error = Stop;

    fn draw(&mut self, seat: Seat, nth: usize) -> Result<RecordedCard, Stop> {
        Ok(self.take(seat, nth)?.ok_or(Halt::Unseen)?)
    }

    fn draw_hole(&mut self) -> Result<Option<RecordedCard>, Stop> {
        self.take(Seat::House, 1)
    }
}
