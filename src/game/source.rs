//! Where a round gets its cards.

use crate::core::{Card, End, Rank, RecordedCard};

keywords! {
    /// Who gets the opening cards.
    pub enum Deal {
        /// Player, house, player, house.
        Alternate = "alternate",
        /// Player, player, house, house.
        Pairs = "pairs",
        /// Player, dealer, player. The dealer's second card comes after the hands are played.
        NoHole = "no_hole",
    }
}

/// What the engines need of a card. A record's cards may lack their suits, and can still be played.
pub trait Face: Copy + PartialEq {
    /// A placeholder for the places of an array that are not yet dealt. It is never read.
    const FILLER: Self;

    fn rank(self) -> Rank;

    #[inline]
    fn value(self) -> u8 {
        self.rank().value()
    }
}

impl Face for Card {
    const FILLER: Self = Card::FILLER;

    #[inline]
    fn rank(self) -> Rank {
        Card::rank(self)
    }
}

impl Face for RecordedCard {
    const FILLER: Self = RecordedCard::new(Rank::ACE, None);

    fn rank(self) -> Rank {
        self.rank
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Seat {
    /// One of the player's hands, by its present place at the table.
    Player(usize),
    /// The dealer, or the banker.
    House,
}

/// A round asks for each card by seat, so that it can run on a record's own cards as well as on a
/// shoe.
pub trait CardSource {
    type Card: Face;
    type Error;

    /// The card that will be at index `nth` of the seat's hand.
    fn draw(&mut self, seat: Seat, nth: usize) -> Result<Self::Card, Self::Error>;

    /// The house's second card at the deal, or `None` if it lies face down and nobody saw it.
    #[inline(always)]
    fn draw_hole(&mut self) -> Result<Option<Self::Card>, Self::Error> {
        self.draw(Seat::House, 1).map(Some)
    }

    /// Leaves the next card unused.
    fn pass_over(&mut self) -> Result<(), Self::Error> {
        self.draw(Seat::Player(0), 2).map(drop)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct OutOfCards;

/// The answer depends on a card or a suit that the record does not show.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Unseen;

/// The cards of a shoe, of which those before `next` are out.
#[derive(Debug, Clone, Copy)]
pub struct Run<'a> {
    pub cards: &'a [Card],
    pub next: usize,
    pub dealer_from: End,
}

impl<'a> Run<'a> {
    /// Cards in draw order.
    pub fn of(cards: &'a [Card]) -> Self {
        Self { cards, next: 0, dealer_from: End::Front }
    }
}

impl CardSource for Run<'_> {
    type Card = Card;
    type Error = OutOfCards;

    #[inline]
    fn draw(&mut self, seat: Seat, _: usize) -> Result<Card, OutOfCards> {
        let card = *self.cards.get(self.next).ok_or(OutOfCards)?;
        if seat == Seat::House && self.dealer_from == End::End {
            return self.cards.split_off_last().copied().ok_or(OutOfCards);
        }
        self.next += 1;
        Ok(card)
    }
}

/// The player's two cards, the house's first, and its second if it gets one now and that is known.
type OpeningCards<C> = ([C; 2], C, Option<C>);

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

    #[inline(always)]
    pub(super) fn open<S: CardSource>(
        self,
        source: &mut S,
    ) -> Result<OpeningCards<S::Card>, S::Error> {
        let first = source.draw(Seat::Player(0), 0)?;
        let (second, up) = if self == Self::Pairs {
            (source.draw(Seat::Player(0), 1)?, source.draw(Seat::House, 0)?)
        } else {
            let up = source.draw(Seat::House, 0)?;
            (source.draw(Seat::Player(0), 1)?, up)
        };
        let hole = if self == Self::NoHole { None } else { source.draw_hole()? };
        Ok(([first, second], up, hole))
    }
}
