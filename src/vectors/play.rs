//! One round played through by the rules engine, with what was offered at each decision.

use crate::deal::Stakes;
use crate::game::blackjack::{Action, Actions, Turn};
use crate::game::{BaccaratRound, Bet, BlackjackRound, Category, Fraction, Game, Hand, Run};
use crate::record::Round;
use crate::settings::Table;
use crate::text::Invalid;

#[derive(Clone)]
pub struct OfferedDecision {
    pub hand: Hand,
    /// How many hands the player had at that moment.
    pub hands: usize,
    pub offers: Actions,
    pub taken: Action,
}

#[derive(Clone)]
pub enum VectorPlay {
    Blackjack(BlackjackRound, Vec<OfferedDecision>),
    Baccarat(BaccaratRound),
}

impl VectorPlay {
    /// `None` if the shoe runs out, or `choose` gives up.
    pub fn of(
        table: &Table,
        mut run: Run,
        mut choose: impl FnMut(&BlackjackRound) -> Option<Action>,
    ) -> Option<Self> {
        let rules = &table.rules;
        if table.game == Game::Baccarat {
            return BaccaratRound::play(rules, &mut run).ok().map(Self::Baccarat);
        }
        let (mut round, mut decisions) = (BlackjackRound::EMPTY, Vec::new());
        round.deal(rules, &mut run).ok()?;
        while round.turn != Turn::Over {
            let (offers, taken) = (round.legal(rules), choose(&round)?);
            if round.carries_out(taken) {
                let (hand, hands) = (*round.hand(), round.hands().len());
                decisions.push(OfferedDecision { hand, hands, offers, taken });
            }
            round.apply(taken, rules, &mut run).ok()?;
        }
        Some(Self::Blackjack(round, decisions))
    }

    /// `None` for insurance that was not taken.
    pub fn category(&self, bet: Bet) -> Option<Category> {
        match self {
            Self::Blackjack(round, _) if bet == Bet::Insurance && !round.insured => None,
            Self::Blackjack(round, _) => Some(bet.at_blackjack(round)),
            Self::Baccarat(round) => Some(bet.at_baccarat(round)),
        }
    }

    /// For each decision, all that could have been done.
    pub fn offers(&self) -> Option<Vec<Vec<Action>>> {
        let Self::Blackjack(_, decisions) = self else { return None };
        Some(decisions.iter().map(|decision| decision.offers.iter().collect()).collect())
    }

    /// The round's record, with this stake on every bet that the table has.
    pub fn record(&self, table: &Table, stake: &Fraction) -> Result<Round, Invalid> {
        let stakes = Stakes::level(stake, table.pays.bets_before_deal());
        match self {
            Self::Blackjack(round, decisions) => {
                stakes.settle_blackjack(table, round, decisions.iter().map(|it| it.taken).collect())
            }
            Self::Baccarat(round) => stakes.settle_baccarat(table, round),
        }
    }
}
