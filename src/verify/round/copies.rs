//! Counts the copies of each card. Too many for the shoe is a fault even without the seed.

use crate::core::{Decks, RecordedCard};
use crate::verify::{Checked, Mismatch};

pub struct Copies {
    decks: Decks,
    of_card: [u8; 52],
    of_rank: [u8; 13],
}

impl Copies {
    pub fn new(decks: Decks) -> Self {
        Self { decks, of_card: [0; 52], of_rank: [0; 13] }
    }

    /// Takes a round's cards out of the shoe. A failure resets the count, to blame one round only.
    pub fn take(&mut self, cards: impl Iterator<Item = RecordedCard>) -> Checked {
        let Some(decks) = self.decks.count() else { return Checked::Passed };
        for card in cards {
            if let Some(mismatch) = self.take_one(card, decks) {
                *self = Self::new(self.decks);
                return mismatch.into();
            }
        }
        Checked::Passed
    }

    fn take_one(&mut self, recorded: RecordedCard, decks: u8) -> Option<Mismatch> {
        if let Some(card) = recorded.card() {
            self.of_card[card.index()] += 1;
            if self.of_card[card.index()] > decks {
                return Some(Mismatch::TooManyCopies { card: recorded, most: decks });
            }
        }
        if recorded.is_any_ten {
            return None;
        }
        let of_rank = &mut self.of_rank[usize::from(recorded.rank.number() - 1)];
        *of_rank += 1;
        let card = RecordedCard { suit: None, ..recorded };
        (*of_rank > 4 * decks).then_some(Mismatch::TooManyCopies { card, most: 4 * decks })
    }
}
