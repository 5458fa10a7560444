//! Baccarat: its engine, its bets, and the replay of a recorded round.

mod bets;
mod claim;
mod engine;
mod facts;

pub use claim::BaccaratClaim;
pub(super) use claim::replay;
pub use engine::{BaccaratRound, BankerThirdCard, Side, Winner, total_of};
pub use facts::Fact;
