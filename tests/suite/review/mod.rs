//! A player's review.

mod card_odds;
mod totals;
