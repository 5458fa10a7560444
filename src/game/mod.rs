//! Blackjack and baccarat. This layer knows cards, not seeds.

pub mod baccarat;
pub mod blackjack;

mod bets;
mod chart;
mod chart_text;
mod hand;
mod money;
mod paytable;
mod played;
mod rules;
mod source;

pub use bets::{Bet, Category};
pub use chart::{Cell, Chart, Composition, Play};
pub use hand::Hand;
pub use money::{Amount, Fraction, Rounding, decimal, fraction, to_f64};
pub use paytable::{Multiplier, Odds, Paytable};
pub use played::Played;
pub use rules::{Deal, Double, Game, Insurance, Rules, SplitBy, SplitDeal, SplitFirst, Surrender};
pub use source::{CardSource, OutOfCards, Run, Seat};
