//! Plays rounds, and writes them down as a casino would.

use super::{BetName, Bets, HandRecord, Round, Wager};
use crate::core::{Card, Nonce, Seen};
use crate::game::blackjack::{Action, Turn};
use crate::game::{
    Amount, BaccaratRound, Bet, BlackjackRound, Chart, Fraction, Game, OutOfCards, Played, Run,
    fraction,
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

impl Dealer<'_> {
    /// The rounds of one nonce: its first, or else all up to the cut card.
    pub fn deal(
        &self,
        nonce: Nonce,
        shoe: &[Card],
        whole_shoe: bool,
    ) -> Result<Vec<Round>, Invalid> {
        let mut run = Run { cards: shoe, next: self.table.burn.end(shoe) };
        let end = self.table.shoe_end().filter(|_| whole_shoe).unwrap_or_default();
        let mut rounds = Vec::new();
        while rounds.is_empty() || run.next < end {
            let position = self.table.cut_place().map(|_| run.next as u64);
            let round = self.play(&mut run).or_else(|cause| invalid!("nonce {nonce}: {cause}"))?;
            rounds.push(Round { nonce: Some(nonce), position, ..round });
        }
        Ok(rounds)
    }

    fn play(&self, run: &mut Run) -> Result<Round, Invalid> {
        let seen = |cards: &[Card]| Some(cards.iter().copied().map(Seen::from).collect());
        let pays = &self.table.pays;
        let (mut record, mut total) = (Round::default(), Fraction::ZERO);
        let mut pay = |stake: &Fraction, multiplier: Fraction| {
            let payout = pays.pay(stake, &multiplier);
            total += &payout;
            Some(Amount::of(payout))
        };
        let mut stakes: Vec<(Bet, Fraction)> =
            self.bets.iter().map(|&bet| (bet, self.stake.clone())).collect();
        let played = if self.table.game == Game::Baccarat {
            let round = BaccaratRound::play(self.table.rules.deal, run)?;
            (record.player, record.banker) =
                (seen(round.player.cards()), seen(round.banker.cards()));
            Played::Baccarat(round)
        } else {
            let (round, actions) = self.play_blackjack(run)?;
            let hands = round.hands().iter().map(|hand| HandRecord {
                cards: seen(hand.cards()),
                doubled: Some(hand.doubled),
                payout: pay(
                    &(&self.stake * Fraction::from(1 + u8::from(hand.doubled))),
                    pays.hand(round.outcome(hand)),
                ),
                ..HandRecord::default()
            });
            let mut hands: Vec<HandRecord> = hands.collect();
            if self.table.split_listed_first == crate::game::SplitFirst::Second {
                hands.reverse();
            }
            (record.actions, record.stake) = (Some(actions), Some(Amount::of(self.stake.clone())));
            (record.hands, record.dealer) = (Some(hands), seen(round.dealer.cards()));
            stakes.extend(round.insured.then(|| (Bet::Insurance, &self.stake * fraction(1, 2_u8))));
            Played::Blackjack(round)
        };
        let settle = |(bet, stake): (Bet, Fraction)| {
            let payout = pay(&stake, pays.bet(bet, played.category(bet)));
            (
                BetName::Known(bet),
                Wager { stake: Some(Amount::of(stake)), payout, ..Wager::default() },
            )
        };
        record.bets = Bets::new(stakes.into_iter().map(settle).collect())?;
        Ok(Round { payout: Some(Amount::of(total)), ..record })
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
                let fault = listed.next().map_or("--actions ends too soon".into(), |action| {
                    format!("{action} is not allowed")
                });
                invalid!("{fault}: {hand} against {up} may {legal}");
            };
            round.apply(action, rules, run)?;
            taken.push(action);
        }
        match listed.next() {
            Some(action) => invalid!("the round is over before {action}; remove it from --actions"),
            None => Ok((round, taken)),
        }
    }
}
