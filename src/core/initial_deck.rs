//! An order of the shoe that the house makes in secret, commits to, and reveals as text.

use super::{Card, Deck, RecordedCard};
use crate::text::{Invalid, joined, quoted};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct InitialDeck {
    /// `None` if each card is one character.
    pub separator: Option<String>,
    pub cards: CardSpelling,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum CardSpelling {
    Names,
    /// 0 to 51, by the order of the scheme's deck.
    Numbers,
    /// A character for each card of the scheme's deck.
    Alphabet(Vec<char>),
}

impl InitialDeck {
    /// The name of the input in which the house reveals the order.
    pub const INPUT: &str = "initial_deck";

    pub fn read(&self, text: &str, deck: &Deck) -> Result<Vec<Card>, Invalid> {
        let items: Vec<&str> = match &self.separator {
            Some(separator) => text.split(separator).collect(),
            None => text.matches(|_| true).collect(),
        };
        let card = |(number, item): (usize, &str)| match self.card(item.trim(), deck) {
            Some(card) => Ok(card),
            None => invalid!(
                "{}: item {number}, {}, is not a card; copy the whole order as the casino reveals it",
                Self::INPUT,
                quoted(item)
            ),
        };
        (1..).zip(items).map(card).collect()
    }

    fn card(&self, item: &str, deck: &Deck) -> Option<Card> {
        let number = match &self.cards {
            CardSpelling::Names => return item.parse::<RecordedCard>().ok()?.card(),
            CardSpelling::Numbers => item.parse().ok()?,
            CardSpelling::Alphabet(letters) => {
                let letter: char = item.parse().ok()?;
                letters.iter().position(|&known| known == letter)?
            }
        };
        deck.0.get(number).copied()
    }

    /// The first `size` cards of unshuffled decks, spelt as the house would reveal them.
    pub fn fresh(&self, deck: &Deck, size: usize) -> String {
        let spell = |place: usize| match &self.cards {
            CardSpelling::Names => deck.0[place % 52].to_string(),
            CardSpelling::Numbers => (place % 52).to_string(),
            CardSpelling::Alphabet(letters) => letters[place % 52].to_string(),
        };
        joined((0..size).map(spell), self.separator.as_deref().unwrap_or_default())
    }
}

/// Whether each of the 52 cards is there equally often.
pub fn is_whole_decks(cards: &[Card]) -> bool {
    let copies = |card: Card| cards.iter().filter(|&&other| other == card).count();
    Card::all().all(|card| 52 * copies(card) == cards.len())
}
