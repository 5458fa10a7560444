//! Punto banco, in which nobody makes a decision.

use crate::core::Card;
use crate::game::{CardSource, Face, Rules, Seat};
use std::cmp::Ordering;

keywords! {
    pub enum Winner { Player = "player", Banker = "banker", Tie = "tie" }
}

keywords! {
    /// Which card of the round the banker draws when the player stands.
    pub enum BankerThirdCard {
        Fifth = "fifth",
        /// The fifth card is the player's, drawn or not.
        Sixth = "sixth",
    }
}

pub fn total_of(cards: &[impl Face]) -> u8 {
    (cards.iter().map(|card| u32::from(card.value())).sum::<u32>() % 10) as u8
}

#[derive(Debug, Clone, Copy)]
pub struct Side<C = Card> {
    cards: [C; 3],
    len: u8,
}

impl<C: Face> Side<C> {
    pub fn of(first: C, second: C) -> Self {
        Self { cards: [first, second, C::FILLER], len: 2 }
    }

    pub fn cards(&self) -> &[C] {
        &self.cards[..usize::from(self.len)]
    }

    pub fn total(&self) -> u8 {
        total_of(self.cards())
    }

    pub fn is_natural(&self) -> bool {
        self.len == 2 && self.total() >= 8
    }

    pub fn is_pair(&self) -> bool {
        self.cards[0].rank() == self.cards[1].rank()
    }

    pub fn is_suited_pair(&self) -> bool {
        self.cards[0] == self.cards[1]
    }

    fn take(&mut self, third: C) {
        (self.cards[2], self.len) = (third, 3);
    }
}

#[derive(Debug, Clone, Copy)]
pub struct BaccaratRound<C = Card> {
    pub player: Side<C>,
    pub banker: Side<C>,
}

impl<C: Face> BaccaratRound<C> {
    pub fn winner(&self) -> Winner {
        match self.player.total().cmp(&self.banker.total()) {
            Ordering::Greater => Winner::Player,
            Ordering::Less => Winner::Banker,
            Ordering::Equal => Winner::Tie,
        }
    }

    pub fn play<S: CardSource<Card = C>>(rules: &Rules, source: &mut S) -> Result<Self, S::Error> {
        let ([first, second], up, hole) = rules.deal.open(source)?;
        let hole = hole.map_or_else(|| source.draw(Seat::House, 1), Ok)?;
        let (mut player, mut banker) = (Side::of(first, second), Side::of(up, hole));
        if !player.is_natural() && !banker.is_natural() {
            if player.total() <= 5 {
                player.take(source.draw(Seat::Player(0), 2)?);
            }
            if banker_draws(banker.total(), player.cards().get(2).map(|card| card.value() % 10)) {
                if player.cards().len() == 2 && rules.banker_third_card == BankerThirdCard::Sixth {
                    source.pass_over()?;
                }
                banker.take(source.draw(Seat::House, 2)?);
            }
        }
        Ok(Self { player, banker })
    }
}

fn banker_draws(total: u8, players_third: Option<u8>) -> bool {
    match (total, players_third) {
        (_, None) => total <= 5,
        (3, Some(third)) => third != 8,
        (4, Some(third)) => (2..=7).contains(&third),
        (5, Some(third)) => (4..=7).contains(&third),
        (6, Some(third)) => (6..=7).contains(&third),
        (_, Some(_)) => total <= 2,
    }
}
