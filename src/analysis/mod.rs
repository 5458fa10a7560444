//! What a table returns: exactly, and by simulation.

mod bets;
mod claim;
mod dealer_odds;
mod decisions;
mod hands;
mod optimal;
mod player;
mod results;
mod samples;
mod simulate;
mod solver;
mod splits;
pub mod statistics;
mod stock;
mod tests_of_shoes;
mod upcard;

pub use bets::BetOdds;
pub use claim::RtpClaim;
pub use dealer_odds::dealer_finishes;
pub use decisions::{Judgement, Situation, Worths, worths};
pub use hands::{Gone, ValueCounts};
pub use player::Player;
pub use results::{Results, UnitBet};
pub use simulate::{CardSupply, Gate, Simulation};
pub use solver::{Solution, Strategy, solve};
pub use stock::{renewed, stock_seeds};
pub use tests_of_shoes::{ChiSquare, ShoeTests};
pub use upcard::Winnings;
