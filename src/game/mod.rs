//! One folder for each game, and what the games share. This layer knows cards, not seeds.

pub mod baccarat;
pub mod blackjack;

mod bets;
mod claim;
mod fraction;
mod money;
mod paytable;
mod played;
mod replay;
mod source;

pub use baccarat::{BaccaratRound, BankerThirdCard};
pub use bets::{Bet, Category};
pub use blackjack::{
    BlackjackRound, Cell, Chart, Composition, Double, DrawsWhenAllBust, Hand, Insurance,
    InsuranceStake, Interpretation, Play, Rules, SplitBy, SplitDeal, SplitFirst, Surrender, Ties,
};
pub use claim::{Moment, RoundClaim};
pub use fraction::{Fraction, fraction, to_f64};
pub use money::{Amount, Printed, Rounding, decimal, power_of_ten};
pub use paytable::{Multiplier, Odds, Paytable};
pub use played::Played;
pub use replay::{
    Dealt, Drawn, Halt, HandSoFar, Holder, Illegal, Missing, Replay, Stop, Surplus, WhichCard,
};
pub use source::{CardSource, Deal, Face, OutOfCards, Run, Seat, Unseen};

keywords! {
    /// Code that differs by game matches on every one, so the compiler lists what a new game needs.
    pub enum Game { Blackjack = "blackjack", Baccarat = "baccarat" }
}

impl Game {
    pub fn has_decisions(self) -> bool {
        match self {
            Self::Blackjack => true,
            Self::Baccarat => false,
        }
    }
}
