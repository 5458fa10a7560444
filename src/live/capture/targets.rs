//! Plays for a plan's least counts, where a decision or a bet can bring one about.

use crate::audit::{Survey, figure_names_of};
use crate::core::Rank;
use crate::game::Bet;
use crate::game::blackjack::Action;
use crate::live::Connection;
use crate::live::state::RoundState;
use crate::record::{Flat, Header, Round};
use crate::verify::{Extent, Options, verify_observed};
use anyhow::Result;
use std::collections::BTreeMap;

/// By the names of an audit's figures.
pub type TargetCounts = BTreeMap<String, u64>;

/// What an audit will count for this round.
pub fn figures_of(round: &Round, live: &Connection) -> Result<TargetCounts> {
    let flat = Flat { header: Header::of_table(&live.table), round: round.clone() };
    let options = Options { given: live.given.clone(), extent: Extent::Lone, ..Options::default() };
    Ok(verify_observed::<Survey>(&flat.into_history()?, &options)?.1.figures())
}

/// Whether the game and its bets can give this figure.
pub fn can_happen(figure: &str, live: &Connection) -> bool {
    match Bet::ALL.iter().find(|&&bet| figure_names_of(bet).any(|name| name == figure)) {
        Some(Bet::Insurance) => live.table.pays.offers(Bet::Insurance),
        Some(bet) => live.bets.contains(bet),
        None => live.table.game.has_decisions() || figure.starts_with("rounds"),
    }
}

pub struct Targets<'a> {
    pub least: &'a TargetCounts,
    pub held: Option<&'a TargetCounts>,
}

impl Targets<'_> {
    pub fn unmet(&self) -> impl Iterator<Item = (&String, u64, u64)> {
        let held =
            |name: &String| self.held.and_then(|held| held.get(name)).copied().unwrap_or_default();
        let all = self.least.iter().map(move |(name, &least)| (name, held(name), least));
        all.filter(|(_, held, least)| held < least)
    }

    fn lacks(&self, figure: &str) -> bool {
        self.unmet().any(|(name, ..)| name == figure)
    }

    /// Whether it, or one way to win it, has not been seen often enough.
    pub fn wants(&self, bet: Bet) -> bool {
        figure_names_of(bet).any(|name| self.lacks(&name))
    }

    /// The rarest first.
    pub fn action(&self, state: &RoundState, offers: &[Action]) -> Option<Action> {
        let is_split = state.hands().len() > 1;
        let has_aces = state.hands().first()?.cards().first()?.rank == Rank::ACE;
        let for_split_double = self.lacks("doubles_after_split");
        let wanted = [
            (Action::Insurance, self.wants(Bet::Insurance)),
            (
                Action::Split,
                self.lacks("splits")
                    || if has_aces { self.lacks("split_aces") } else { for_split_double },
            ),
            (
                Action::Double,
                self.lacks("doubled_rounds")
                    || self.lacks("doubled_hands")
                    || (is_split && for_split_double),
            ),
            (Action::Surrender, self.lacks("surrenders")),
        ];
        wanted
            .into_iter()
            .find(|(action, is_wanted)| *is_wanted && offers.contains(action))
            .map(|(action, _)| action)
    }
}
