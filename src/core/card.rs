//! Cards, and the ways in which people spell them.

use crate::text::{Invalid, quoted};
use std::fmt::{self, Display};
use std::str::FromStr;

keywords! {
    pub enum Suit { Clubs = "C", Diamonds = "D", Hearts = "H", Spades = "S" }
}

impl Suit {
    pub fn symbol(self) -> char {
        ['♣', '♦', '♥', '♠'][self as usize]
    }

    pub fn is_red(self) -> bool {
        matches!(self, Self::Diamonds | Self::Hearts)
    }

    pub fn from_char(c: char) -> Option<Self> {
        match c {
            'C' | 'c' | '♣' | '♧' => Some(Self::Clubs),
            'D' | 'd' | '♦' | '♢' => Some(Self::Diamonds),
            'H' | 'h' | '♥' | '♡' => Some(Self::Hearts),
            'S' | 's' | '♠' | '♤' => Some(Self::Spades),
            _ => None,
        }
    }
}

/// Ace 1 to king 13.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Rank(u8);

impl Rank {
    pub const ACE: Self = Self(1);
    pub const TEN: Self = Self(10);
    pub const FROM_ACE: [Self; 13] = Self::in_order_from(1);
    pub const FROM_TWO: [Self; 13] = Self::in_order_from(2);
    const NAMES: [&str; 13] = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"];

    const fn in_order_from(lowest: u8) -> [Self; 13] {
        let (mut ranks, mut at) = ([Self::ACE; 13], 0);
        while at < 13 {
            ranks[at as usize] = Self((lowest - 1 + at) % 13 + 1);
            at += 1;
        }
        ranks
    }

    pub fn new(number: u8) -> Option<Self> {
        (1..=13).contains(&number).then_some(Self(number))
    }

    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (1..=13).map(Self)
    }

    pub fn number(self) -> u8 {
        self.0
    }

    /// Ace 1, ten and court cards 10.
    pub fn value(self) -> u8 {
        self.0.min(10)
    }

    pub fn from_name(name: &str) -> Option<Self> {
        match name.as_bytes() {
            b"A" | b"a" => Some(Self::ACE),
            [digit @ b'2'..=b'9'] => Some(Self(digit - b'0')),
            b"10" | b"T" | b"t" => Some(Self(10)),
            b"J" | b"j" => Some(Self(11)),
            b"Q" | b"q" => Some(Self(12)),
            b"K" | b"k" => Some(Self(13)),
            _ => None,
        }
    }
}

impl Display for Rank {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Self::NAMES[usize::from(self.0 - 1)])
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Card(u8);

impl Card {
    /// A placeholder for the places of an array that are not yet dealt.
    pub const FILLER: Self = Self::new(Rank(2), Suit::Clubs);

    pub const fn new(rank: Rank, suit: Suit) -> Self {
        Self(rank.0 << 2 | suit as u8)
    }

    /// The 52 cards, in the order of [`Card::index`].
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (4..56).map(Self)
    }

    /// Some card with this blackjack value (1 to 10), for when only the value matters.
    pub const fn of_value(value: u8) -> Self {
        Self::new(Rank(value), Suit::Clubs)
    }

    pub fn index(self) -> usize {
        usize::from(self.0 - 4)
    }

    pub fn rank(self) -> Rank {
        Rank(self.0 >> 2)
    }

    pub fn suit(self) -> Suit {
        Suit::ALL[usize::from(self.0 & 3)]
    }

    pub fn value(self) -> u8 {
        self.rank().value()
    }
}

impl Display for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        RecordedCard::from(*self).fmt(f)
    }
}

/// A card as a record gives it: the suit may be missing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct RecordedCard {
    pub rank: Rank,
    pub suit: Option<Suit>,
    /// A person wrote 10 with no suit, which may stand for a jack, a queen or a king.
    pub is_any_ten: bool,
}

/// The sum of the cards' values with each ace as 1. A record may list more cards than a `Hand` holds.
pub fn hard_total(cards: &[RecordedCard]) -> u64 {
    cards.iter().map(|card| u64::from(card.rank.value())).sum()
}

impl RecordedCard {
    pub const fn new(rank: Rank, suit: Option<Suit>) -> Self {
        Self { rank, suit, is_any_ten: false }
    }

    /// The card as a person's notes mean it.
    pub fn as_noted(self) -> Self {
        Self { is_any_ten: self.rank == Rank::TEN && self.suit.is_none(), ..self }
    }
    pub fn card(self) -> Option<Card> {
        self.suit.map(|suit| Card::new(self.rank, suit))
    }

    /// Whether the two can be the same card.
    pub fn fits(self, other: impl Into<Self>) -> bool {
        let other = other.into();
        self.may_have_rank_of(other)
            && self.suit.zip(other.suit).is_none_or(|(mine, theirs)| mine == theirs)
    }

    pub fn may_have_rank_of(self, other: Self) -> bool {
        self.rank == other.rank
            || ((self.is_any_ten || other.is_any_ten) && self.rank.value() == other.rank.value())
    }

    /// The chance that a random card matches this one.
    pub fn chance(self) -> f64 {
        match self.suit {
            Some(_) => 1.0 / 52.0,
            None if self.is_any_ten => 4.0 / 13.0,
            None => 1.0 / 13.0,
        }
    }

    /// `10♣`, for people to read.
    pub fn symbol(self) -> String {
        format!("{}{}", self.rank, String::from_iter(self.suit.map(Suit::symbol)))
    }

    /// The fast path for `10C`, which is how nearly every record spells a card. It looks the letters up
    /// in tables, since a CPU cannot predict a branch on a random card.
    #[inline]
    fn from_usual_spelling(text: &str) -> Option<Self> {
        const RANKS: [u8; 256] = places_from_one(b"A23456789TJQK");
        const SUITS: [u8; 256] = places_from_one(b"CDHS");
        let (rank, suit) = match *text.as_bytes() {
            [rank, suit] => (rank, suit),
            [b'1', b'0', suit] => (b'T', suit),
            _ => return None,
        };
        let suit = *Suit::ALL.get(usize::from(SUITS[usize::from(suit)]).checked_sub(1)?)?;
        Some(Self::new(Rank::new(RANKS[usize::from(rank)])?, Some(suit)))
    }
}

/// For each byte, its place among these letters from 1, or 0 if it is not one of them.
const fn places_from_one(letters: &[u8]) -> [u8; 256] {
    let (mut places, mut at) = ([0; 256], 0);
    while at < letters.len() {
        places[letters[at] as usize] = at as u8 + 1;
        at += 1;
    }
    places
}

impl From<Card> for RecordedCard {
    fn from(card: Card) -> Self {
        Self::new(card.rank(), Some(card.suit()))
    }
}

impl Display for RecordedCard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}{}", self.rank, self.suit.map_or("", Suit::word)))
    }
}

impl FromStr for RecordedCard {
    type Err = Invalid;

    /// Takes `10C`, `Tc`, `C10`, `♣10`, `10♣` and a bare `10`.
    fn from_str(text: &str) -> Result<Self, Invalid> {
        if let Some(card) = Self::from_usual_spelling(text) {
            return Ok(card);
        }
        // Phones put a variation selector after a suit symbol.
        let is_selector = |c: char| matches!(c, '\u{fe0e}' | '\u{fe0f}');
        let card = text.trim().trim_end_matches(is_selector);
        let is_suit = |c| Suit::from_char(c).is_some();
        let rank = card.strip_suffix(is_suit).or(card.strip_prefix(is_suit)).unwrap_or(card);
        match Rank::from_name(rank.trim_start_matches(is_selector)) {
            Some(rank) => Ok(Self::new(rank, card.chars().find_map(Suit::from_char))),
            None => invalid!(
                "unknown card {}; write a rank (A, 2 to 10, J, Q, K) and a suit (C, D, H, S), such as 10C",
                quoted(text)
            ),
        }
    }
}
