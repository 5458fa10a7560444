//! What the recorder asked of a live table in one round, and what it was offered.

use crate::game::blackjack::Action;
use crate::game::{Amount, Printed};
use crate::record::json::lists::Few;
use crate::record::{Bets, List, limits};
use crate::text::Invalid;

pub(crate) type DecisionList = Few<Decision, { limits::LIST_ITEMS }>;

packed_record! {
    /// What the recorder asked for. The round must be just that.
    pub struct RoundRequest {
        /// Blackjack's initial bet.
        stake: Amount,
        /// All other bets, each with its stake.
        bets: Bets,
        /// What the wallet held before the bet.
        balance: Printed,
        /// Every decision that the table asked for, in order.
        decisions: Vec<Decision> as DecisionList,
    }
}

packed_record! {
    /// One choice at blackjack.
    pub struct Decision where validate {
        /// All that the table offered.
        offered: Vec<Action> as List<Action>,
        /// What the recorder chose.
        action: Action,
    }
}

fn validate(decision: &Decision) -> Result<(), Invalid> {
    if decision.action.is_none() {
        invalid!("a decision needs its action, such as hit or stand");
    }
    Ok(())
}

impl RoundRequest {
    pub fn actions(&self) -> Vec<Action> {
        self.decisions.iter().flatten().filter_map(|decision| decision.action).collect()
    }

    pub fn add_decision(&mut self, offered: &[Action], action: Action) {
        let decision = Decision { offered: Some(offered.into()), action: Some(action) };
        self.decisions.get_or_insert_default().push(decision);
    }
}
