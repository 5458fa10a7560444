//! Blackjack: its rules, its engine and its bets.

mod bets;
mod chart;
mod chart_text;
mod engine;
mod hand;
mod rules;

pub use chart::{Cell, Chart, Composition, Play};
pub use engine::{Action, Actions, BlackjackRound, MOST_HANDS, Outcome, Turn};
pub use hand::Hand;
pub use rules::{Double, Insurance, Rules, SplitBy, SplitDeal, SplitFirst, Surrender};
