//! Where a round gets its cards.

use super::Deal;
use crate::core::Card;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Seat {
    /// One of the player's hands, by its present place at the table.
    Player(usize),
    /// The dealer, or the banker.
    House,
}

/// A round asks for each card by seat, so that it can run on a record's own cards as well as on a shoe.
pub trait CardSource {
    type Error;

    /// The card that will be at index `nth` of the seat's hand.
    fn draw(&mut self, seat: Seat, nth: usize) -> Result<Card, Self::Error>;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct OutOfCards;

/// Cards in draw order.
#[derive(Debug, Clone, Copy)]
pub struct Run<'a> {
    pub cards: &'a [Card],
    pub next: usize,
}

impl CardSource for Run<'_> {
    type Error = OutOfCards;

    #[inline]
    fn draw(&mut self, _: Seat, _: usize) -> Result<Card, OutOfCards> {
        let card = *self.cards.get(self.next).ok_or(OutOfCards)?;
        self.next += 1;
        Ok(card)
    }
}

impl Deal {
    /// The seats of the opening cards, in draw order.
    pub fn opening(self) -> &'static [Seat] {
        const PLAYER: Seat = Seat::Player(0);
        match self {
            Self::Alternate => &[PLAYER, Seat::House, PLAYER, Seat::House],
            Self::Pairs => &[PLAYER, PLAYER, Seat::House, Seat::House],
            Self::NoHole => &[PLAYER, Seat::House, PLAYER],
        }
    }

    /// The player's two cards, the house's first, and its second if it gets one now.
    #[inline(always)]
    pub(super) fn open<S: CardSource>(
        self,
        source: &mut S,
    ) -> Result<([Card; 2], Card, Option<Card>), S::Error> {
        let first = source.draw(Seat::Player(0), 0)?;
        let (second, up) = if self == Self::Pairs {
            (source.draw(Seat::Player(0), 1)?, source.draw(Seat::House, 0)?)
        } else {
            let up = source.draw(Seat::House, 0)?;
            (source.draw(Seat::Player(0), 1)?, up)
        };
        let hole = if self == Self::NoHole { None } else { Some(source.draw(Seat::House, 1)?) };
        Ok(([first, second], up, hole))
    }
}
