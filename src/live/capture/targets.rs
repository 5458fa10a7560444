//! Chooses decisions and bets that help to reach a plan's minimum counts.

use crate::audit::figure_names_of;
use crate::core::Rank;
use crate::game::Bet;
use crate::game::blackjack::Action;
use crate::live::Connection;
use crate::live::state::RoundState;

use std::collections::BTreeMap;

/// Counts, keyed by the names of an audit's figures.
pub type TargetCounts = BTreeMap<String, u64>;

pub fn is_figure_of(bet: Bet, figure: &str) -> bool {
    figure_names_of(bet).any(|name| name == figure)
}

/// Whether the game and its bets can give this figure.
pub fn can_happen(figure: &str, live: &Connection) -> bool {
    match Bet::ALL.iter().find(|&&bet| is_figure_of(bet, figure)) {
        Some(Bet::Insurance) => live.table.pays.offers(Bet::Insurance),
        Some(bet) => live.bets.contains(bet),
        None => live.table.game.has_decisions() || figure.starts_with("rounds"),
    }
}

#[derive(serde::Serialize)]
pub struct Unmet {
    pub figure: String,
    pub held: u64,
    pub least: u64,
}

pub struct Targets<'a> {
    pub least: &'a TargetCounts,
    pub saved: Option<&'a TargetCounts>,
}

impl Targets<'_> {
    fn count(&self, figure: &str) -> u64 {
        self.saved.and_then(|saved| saved.get(figure)).copied().unwrap_or_default()
    }

    pub fn unmet(&self) -> Vec<Unmet> {
        let unmet = self.least.iter().filter(|(figure, _)| self.lacks(figure));
        unmet
            .map(|(name, &least)| Unmet { figure: name.clone(), held: self.count(name), least })
            .collect()
    }

    fn lacks(&self, figure: &str) -> bool {
        self.least.get(figure).is_some_and(|&least| self.count(figure) < least)
    }

    /// Whether this bet, or one way to win it, has not been seen often enough.
    pub fn wants(&self, bet: Bet) -> bool {
        figure_names_of(bet).any(|name| self.lacks(&name))
    }

    /// The offered action that helps to reach a target, trying the rarest first.
    pub fn action(&self, state: &RoundState, offers: &[Action]) -> Option<Action> {
        let is_split = state.hands().len() > 1;
        let has_aces = state.hands().first()?.cards().first()?.rank == Rank::ACE;
        let for_split_double = self.lacks("doubles_after_split");
        let for_split = if has_aces { self.lacks("split_aces") } else { for_split_double };
        let for_double = self.lacks("doubled_rounds") || self.lacks("doubled_hands");
        let wanted = [
            (Action::Insurance, self.wants(Bet::Insurance)),
            (Action::Split, self.lacks("splits") || for_split),
            (Action::Double, for_double || (is_split && for_split_double)),
            (Action::Surrender, self.lacks("surrenders")),
        ];
        let mut wanted = wanted.into_iter().filter_map(|(action, wants)| wants.then_some(action));
        wanted.find(|action| offers.contains(action))
    }
}
