//! The things that must happen in some round for every rule and price of a table to show.

mod baccarat;
mod blackjack;

use super::play::VectorPlay;
use crate::analysis::BetOdds;
use crate::game::{Bet, Category, Game, Insurance};
use crate::settings::Table;

pub struct Scenario {
    pub id: String,
    pub why: String,
    pub is_in: Box<dyn Fn(&VectorPlay) -> bool>,
}

/// The scenarios that the table's rules allow.
pub fn scenarios(table: &Table) -> Vec<Scenario> {
    let mut all = match table.game {
        Game::Blackjack => blackjack::scenarios(table.rules),
        Game::Baccarat => baccarat::scenarios(),
    };
    let can_be_made = |&bet: &Bet| bet != Bet::Insurance || offers_insurance(table);
    for bet in table.pays.bets().filter(can_be_made) {
        let odds = BetOdds::of(bet, table);
        let categories = bet.categories().iter().copied().chain([Category::Lose]);
        for category in categories.filter(|&category| !odds.chance(category).is_zero()) {
            all.push(Scenario {
                id: format!("pays/{bet}/{category}"),
                why: format!("the bet {bet} ends as {category}"),
                is_in: Box::new(move |play| play.category(bet) == Some(category)),
            });
        }
    }
    all
}

pub fn offers_insurance(table: &Table) -> bool {
    table.rules.insurance != Insurance::None && table.pays.offers(Bet::Insurance)
}
