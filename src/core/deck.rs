//! The cards before the shuffle: how many decks, and the order of each.

use super::{Card, Rank, RecordedCard, Suit};
use crate::text::{Invalid, items_of, joined, quoted};
use std::fmt::{self, Display};
use std::str::FromStr;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Decks {
    Finite(u8),
    Infinite,
}

impl Decks {
    pub const MOST: u8 = 8;

    pub fn count(self) -> Option<u8> {
        if let Self::Finite(count) = self { Some(count) } else { None }
    }
}

impl Display for Decks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.count().map_or("infinite".into(), |count| count.to_string()).fmt(f)
    }
}

impl FromStr for Decks {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        match text.trim().parse() {
            Ok(count @ 1..=Self::MOST) => Ok(Self::Finite(count)),
            _ if text.trim().eq_ignore_ascii_case("infinite") => Ok(Self::Infinite),
            _ => invalid!(
                "{} is not a valid number of decks; give 1 to {}, or infinite for unlimited decks",
                quoted(text),
                Self::MOST
            ),
        }
    }
}

/// One deck in its order before the shuffle.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Deck(pub [Card; 52]);

keywords! {
    /// How ranks and suits alternate through an unshuffled deck.
    pub enum Pattern {
        /// All of one suit, then all of the next.
        BySuit = "by suit",
        /// All of one rank, then all of the next.
        ByRank = "by rank",
        /// Rank and suit both advance with every card.
        Diagonal = "diagonal",
    }
}

/// A deck's layout, leaving open which suit comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct RankOrder {
    pattern: Pattern,
    ranks: [Rank; 13],
}

impl Pattern {
    /// The index of the rank, and of the suit, at this place in the deck.
    fn rank_and_suit(self, place: usize) -> (usize, usize) {
        match self {
            Self::BySuit => (place % 13, place / 13),
            Self::ByRank => (place / 4, place % 4),
            Self::Diagonal => (place % 13, place % 4),
        }
    }

    fn usual_ranks(self) -> [Rank; 13] {
        if self == Self::BySuit { Rank::FROM_ACE } else { Rank::FROM_TWO }
    }
}

impl Deck {
    /// The layouts that casinos commonly use.
    pub const LAYOUTS: [RankOrder; 5] = [
        RankOrder { pattern: Pattern::BySuit, ranks: Rank::FROM_ACE },
        RankOrder { pattern: Pattern::ByRank, ranks: Rank::FROM_TWO },
        RankOrder { pattern: Pattern::BySuit, ranks: Rank::FROM_TWO },
        RankOrder { pattern: Pattern::ByRank, ranks: Rank::FROM_ACE },
        RankOrder { pattern: Pattern::Diagonal, ranks: Rank::FROM_TWO },
    ];

    pub fn laid_out(layout: RankOrder, suits: [Suit; 4]) -> Self {
        Self(std::array::from_fn(|place| {
            let (rank, suit) = layout.pattern.rank_and_suit(place);
            Card::new(layout.ranks[rank], suits[suit])
        }))
    }

    /// This deck under each of the 24 orders of suits, including its own.
    pub fn in_every_order_of_suits(&self) -> impl Iterator<Item = Self> {
        let fours =
            (0..256).map(|code: usize| [6, 4, 2, 0].map(|shift| Suit::ALL[code >> shift & 3]));
        let orders = fours.filter(|suits| Suit::ALL.iter().all(|suit| suits.contains(suit)));
        orders.map(|suits| {
            Self(self.0.map(|card| Card::new(card.rank(), suits[card.suit() as usize])))
        })
    }

    /// The order of ranks and of suits, supposing that the deck follows this pattern.
    fn read_as(&self, pattern: Pattern) -> (RankOrder, [Suit; 4]) {
        let (mut ranks, mut suits) = (Rank::FROM_ACE, [Suit::Clubs; 4]);
        for (place, card) in self.0.iter().enumerate() {
            let (rank, suit) = pattern.rank_and_suit(place);
            (ranks[rank], suits[suit]) = (card.rank(), card.suit());
        }
        (RankOrder { pattern, ranks }, suits)
    }
}

impl Display for Deck {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for &pattern in Pattern::ALL {
            let (layout, suits) = self.read_as(pattern);
            if Self::laid_out(layout, suits) != *self {
                continue;
            }
            let ranks = match layout.ranks {
                ranks if ranks == pattern.usual_ranks() => String::new(),
                Rank::FROM_ACE => " from A".into(),
                Rank::FROM_TWO => " from 2".into(),
                ranks => format!(" {}", joined(ranks, "").replace("10", "T")),
            };
            return write!(f, "{pattern}{ranks} {}", joined(suits, ""));
        }
        f.write_str(&joined(self.0, " "))
    }
}

/// Reads what follows a pattern's name: optional ranks and then the suits, as in `from 2 CDHS`.
fn from_pattern(pattern: Pattern, text: &str) -> Option<Deck> {
    let words: Vec<&str> = text.split_whitespace().collect();
    let (suits, ranks) = words.split_last()?;
    let ranks = match ranks {
        [] => pattern.usual_ranks(),
        ["from", "A"] => Rank::FROM_ACE,
        ["from", "2"] => Rank::FROM_TWO,
        [listed] => {
            let ranks = listed.matches(|_| true).map(Rank::from_name);
            ranks.collect::<Option<Vec<_>>>()?.try_into().ok()?
        }
        _ => return None,
    };
    let suits: Vec<Suit> = suits.chars().filter_map(Suit::from_char).collect();
    Some(Deck::laid_out(RankOrder { pattern, ranks }, suits.try_into().ok()?))
}

fn from_cards(cards: Vec<RecordedCard>) -> Option<Deck> {
    let cards: Vec<Card> = cards.into_iter().map(RecordedCard::card).collect::<Option<_>>()?;
    cards.try_into().ok().map(Deck)
}

impl FromStr for Deck {
    type Err = Invalid;

    /// Takes a pattern and four suits, such as `by suit CDHS`, or 52 cards.
    fn from_str(text: &str) -> Result<Self, Invalid> {
        let after = |&pattern: &Pattern| Some((pattern, text.strip_prefix(pattern.word())?));
        let deck = match Pattern::ALL.iter().find_map(after) {
            Some((pattern, rest)) => from_pattern(pattern, rest),
            None if text.starts_with("by ") => None,
            None => from_cards(items_of(text).map(str::parse).collect::<Result<_, _>>()?),
        };
        match deck {
            Some(deck) if Card::all().all(|card| deck.0.contains(&card)) => Ok(deck),
            _ => invalid!(
                "a deck is \"by suit\", \"by rank\" or \"diagonal\" and the four suits (\"by suit CDHS\"), or each of the 52 cards once"
            ),
        }
    }
}
