//! Plays rounds by a chart or a list of decisions.

use crate::core::{Card, Nonce};
use crate::deal::Stakes;
use crate::game::blackjack::{Action, Turn, play_boxes};
use crate::game::{BaccaratRound, BlackjackRound, Chart, Game, OutOfCards, Run};
use crate::record::Round;
use crate::settings::Table;
use crate::text::{Invalid, joined};

/// How the player decides at blackjack.
pub enum Decisions {
    Chart(Box<Chart>),
    /// So many boxes, each played by the chart.
    OnBoxes(usize, Box<Chart>),
    /// The actions of a single round. Insurance is declined unless it is listed.
    Listed(Vec<Action>),
}

pub struct Dealer<'a> {
    pub table: &'a Table,
    pub decisions: Decisions,
    pub stakes: Stakes,
}

impl From<OutOfCards> for Invalid {
    fn from(_: OutOfCards) -> Self {
        Self::new(
            "the round would run past the last card of the shoe, and no rule says how it goes on; use more decks or an earlier cut",
        )
    }
}

impl Dealer<'_> {
    /// Deals the nonce's first round, or with `whole_shoe` every round up to the cut card.
    pub fn deal(
        &self,
        nonce: Nonce,
        shoe: &[Card],
        whole_shoe: bool,
    ) -> Result<Vec<Round>, Invalid> {
        let mut run = self.table.run(shoe);
        let end = if whole_shoe { self.table.shoe_end().unwrap_or_default() } else { 0 };
        let mut rounds = Vec::new();
        while rounds.is_empty() || run.next < end {
            let position = self.table.cut_place().map(|_| run.next as u64);
            let round = self.play(&mut run).or_else(|cause| invalid!("nonce {nonce}: {cause}"))?;
            let nonce = self.table.scheme.has_nonce().then_some(nonce);
            rounds.push(Round { nonce, position, ..round });
        }
        Ok(rounds)
    }

    fn play(&self, run: &mut Run) -> Result<Round, Invalid> {
        let Self { table, stakes, .. } = self;
        match table.game {
            Game::Blackjack if let Decisions::OnBoxes(count, chart) = &self.decisions => {
                let (rounds, taken) = play_boxes(*count, &table.rules, run, |round| {
                    chart.choose(round, &table.rules)
                })?;
                stakes.settle_boxes(table, &rounds, taken)
            }
            Game::Blackjack => {
                let (round, actions) = self.play_blackjack(run)?;
                stakes.settle_blackjack(table, &round, actions)
            }
            Game::Baccarat => {
                stakes.settle_baccarat(table, &BaccaratRound::play(&table.rules, run)?)
            }
        }
    }

    fn play_blackjack(&self, run: &mut Run) -> Result<(BlackjackRound, Vec<Action>), Invalid> {
        let rules = &self.table.rules;
        let (mut round, mut taken) = (BlackjackRound::EMPTY, Vec::new());
        let listed: &[Action] =
            if let Decisions::Listed(actions) = &self.decisions { actions } else { &[] };
        let mut listed = listed.iter().copied().peekable();
        round.deal(rules, run)?;
        while round.turn != Turn::Over {
            let legal = round.legal(rules);
            let action = match &self.decisions {
                Decisions::Chart(chart) | Decisions::OnBoxes(_, chart) => {
                    Some(chart.choose(&round, rules))
                }
                Decisions::Listed(_) if round.awaits_peek => {
                    listed.next_if_eq(&Action::Surrender).or(Some(Action::Stand))
                }
                Decisions::Listed(_) => listed.next_if(|&action| legal.contains(action)),
            };
            let declined = (round.turn == Turn::Insurance).then_some(Action::NoInsurance);
            let Some(action) = action.or(declined) else {
                let (hand, up) = (joined(round.hand().cards(), " "), round.dealer.first());
                let fault =
                    listed.next().map_or("the list of actions ends too soon".into(), |action| {
                        format!("{action} is not allowed")
                    });
                invalid!("{fault}: {hand} against {up} may {}", joined(legal.iter(), ", "));
            };
            if round.carries_out(action) {
                taken.push(action);
            }
            round.apply(action, rules, run)?;
        }
        match listed.next() {
            Some(action) => {
                invalid!("the round is over before {action}; remove it from the actions")
            }
            None => Ok((round, taken)),
        }
    }
}
