//! A player's review.

mod account;
mod big_bets;
mod card_odds;
mod lessons;
mod totals;
