//! The shoe on the table.

use crate::core::{self, Card, Nonce, SeedPair};
use crate::game::Run;
use crate::settings::Table;

#[derive(Clone)]
pub struct DealerShoe {
    pub nonce: Nonce,
    /// The shoe's cards, without any that the dealer has drawn from the end.
    cards: Vec<Card>,
    pub next: usize,
}

impl DealerShoe {
    pub fn new(table: &Table, seeds: &SeedPair, nonce: Nonce) -> Self {
        let cards = core::cards(&table.scheme, seeds, nonce);
        Self { nonce, next: table.run(&cards).next, cards }
    }

    pub fn deal<T>(&mut self, table: &Table, deal: impl FnOnce(&mut Run) -> T) -> T {
        let mut run = Run { next: self.next, ..table.run(&self.cards) };
        let dealt = deal(&mut run);
        let left = run.cards.len();
        self.next = run.next;
        self.cards.truncate(left);
        dealt
    }

    /// Whether another round may start in this shoe.
    pub fn has_room(&self, table: &Table) -> bool {
        table.shoe_end().is_some_and(|end| self.next < end)
    }
}
