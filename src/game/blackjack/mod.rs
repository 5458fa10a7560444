//! Blackjack: its rules, its engine, its bets, and the replay of a recorded round.

mod bets;
mod boxes;
mod chart;
mod chart_text;
mod claim;
mod engine;
mod hand;
mod replay;
mod rules;
mod seats;

pub use boxes::{BoxPlace, MOST_BOXES, play_boxes};
pub use chart::{Cell, Chart, Composition, Play};
pub use chart_text::value_name;
pub use claim::{
    BlackjackClaim, HandClaim, Interpretation, Interpretations, MOST_RECORDED_HANDS, NotedPlay,
};
pub use engine::{
    Action, Actions, BlackjackRound, DealerNeed, MOST_HANDS, Outcome, Turn, times_taken,
};
pub use hand::Hand;
pub(super) use replay::replay;
pub use rules::{
    Double, DrawsWhenAllBust, Insurance, InsuranceStake, Rules, SplitBy, SplitDeal, SplitFirst,
    Surrender, Ties,
};
