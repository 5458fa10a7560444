//! Plays rounds, and writes them down as a casino would.

use super::{BetName, Bets, HandRecord, Round, Wager};
use crate::control::Control;
use crate::core::{Card, Nonce, Seen};
use crate::game::blackjack::{Action, Turn};
use crate::game::{
    Amount, BaccaratRound, Bet, BlackjackRound, Category, Chart, Fraction, Game, OutOfCards, Run,
    SplitFirst,
};
use crate::table::Table;
use crate::text::{Invalid, joined};

/// How the player decides at blackjack.
pub enum Decisions {
    Chart(Box<Chart>),
    /// For one round. Insurance is declined unless it is listed.
    Listed(Vec<Action>),
}

pub struct Dealer<'a> {
    pub table: &'a Table,
    pub decisions: Decisions,
    pub stake: Fraction,
    /// Each is placed with the same stake.
    pub bets: Vec<Bet>,
}

impl From<OutOfCards> for Invalid {
    fn from(_: OutOfCards) -> Self {
        Self("the round would run past the last card of the shoe, and no rule says how it goes on; use more decks or an earlier cut".into())
    }
}

fn seen(cards: &[Card]) -> Option<Vec<Seen>> {
    Some(cards.iter().copied().map(Seen::from).collect())
}

impl Dealer<'_> {
    /// The rounds of one nonce: its first, or else all up to the cut card.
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
            rounds.push(Round {
                nonce: self.table.scheme.has_nonce().then_some(nonce),
                position,
                ..round
            });
        }
        Ok(rounds)
    }

    fn play(&self, run: &mut Run) -> Result<Round, Invalid> {
        let (record, bets) = match self.table.game {
            Game::Blackjack => self.deal_blackjack(run)?,
            Game::Baccarat => self.deal_baccarat(run)?,
        };
        let of_hands = record.hands().iter().map(|hand| &hand.payout);
        let payouts = of_hands.chain(bets.iter().map(|(_, wager)| &wager.payout)).flatten();
        let total = payouts.fold(Fraction::ZERO, |sum, payout| sum + &payout.value);
        Ok(Round { bets: Bets::new(bets)?, payout: Some(Amount::of(total)), ..record })
    }

    fn settle(&self, bet: Bet, stake: Fraction, category: Category) -> (BetName, Wager) {
        let pays = &self.table.pays;
        let payout = Some(Amount::of(pays.pay(&stake, &pays.bet(bet, category))));
        (BetName::Known(bet), Wager { stake: Some(Amount::of(stake)), payout, ..Wager::default() })
    }

    fn deal_baccarat(&self, run: &mut Run) -> Result<(Round, Vec<(BetName, Wager)>), Invalid> {
        let round = BaccaratRound::play(self.table.rules.deal, run)?;
        let (player, banker) = (seen(round.player.cards()), seen(round.banker.cards()));
        let settle = |&bet: &Bet| self.settle(bet, self.stake.clone(), bet.at_baccarat(&round));
        Ok((Round { player, banker, ..Round::default() }, self.bets.iter().map(settle).collect()))
    }

    fn deal_blackjack(&self, run: &mut Run) -> Result<(Round, Vec<(BetName, Wager)>), Invalid> {
        let (round, actions) = self.play_blackjack(run)?;
        let pays = &self.table.pays;
        let mut hands = Vec::new();
        for hand in round.hands() {
            let staked = &self.stake * Fraction::from(1 + u8::from(hand.doubled));
            hands.push(HandRecord {
                cards: seen(hand.cards()),
                doubled: Some(hand.doubled),
                payout: Some(Amount::of(
                    pays.pay(&staked, &pays.hand(round.outcome(hand, &self.table.rules))),
                )),
                ..HandRecord::default()
            });
        }
        if self.table.split_listed_first == SplitFirst::Second {
            hands.reverse();
        }
        let settle = |bet: Bet, stake| self.settle(bet, stake, bet.at_blackjack(&round));
        let mut bets: Vec<_> =
            self.bets.iter().map(|&bet| settle(bet, self.stake.clone())).collect();
        // A stake that rounds to nothing would read as insurance declined.
        if round.insured && (!pays.half(&self.stake).is_zero() || self.stake.is_zero()) {
            bets.push(settle(Bet::Insurance, pays.half(&self.stake)));
        }
        let record = Round {
            actions: Some(actions),
            stake: Some(Amount::of(self.stake.clone())),
            hands: Some(hands),
            dealer: seen(round.dealer.cards()),
            ..Round::default()
        };
        Ok((record, bets))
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
                Decisions::Chart(chart) => Some(chart.choose(&round, rules)),
                Decisions::Listed(_) if round.awaits_peek => {
                    listed.next_if_eq(&Action::Surrender).or(Some(Action::Stand))
                }
                Decisions::Listed(_) => listed.next_if(|&action| legal.contains(action)),
            };
            let Some(action) =
                action.or((round.turn == Turn::Insurance).then_some(Action::NoInsurance))
            else {
                let (hand, up, legal) = (
                    joined(round.hand().cards(), " "),
                    round.dealer.first(),
                    joined(legal.iter(), ", "),
                );
                let fault = listed
                    .next()
                    .map_or(format!("the list in {} ends too soon", Control::Actions), |action| {
                        format!("{action} is not allowed")
                    });
                invalid!("{fault}: {hand} against {up} may {legal}");
            };
            if action == Action::Surrender || !round.awaits_peek {
                taken.push(action);
            }
            round.apply(action, rules, run)?;
        }
        match listed.next() {
            Some(action) => {
                invalid!("the round is over before {action}; remove it from {}", Control::Actions)
            }
            None => Ok((round, taken)),
        }
    }
}
