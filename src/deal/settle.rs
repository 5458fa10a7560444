//! Pays a round, and writes it down as a casino would.

use crate::core::{Card, RecordedCard};
use crate::game::blackjack::{Action, Turn};
use crate::game::{
    Amount, BaccaratRound, Bet, BlackjackRound, Category, Fraction, Hand, SplitFirst,
};
use crate::record::{BetName, Bets, HandRecord, Round, Wager};
use crate::settings::Table;
use crate::text::Invalid;

/// What is staked before the deal.
#[derive(Debug, Clone, Default)]
pub struct Stakes {
    /// Blackjack's initial bet. Baccarat has none.
    pub hand: Option<Fraction>,
    pub bets: Vec<(Bet, Fraction)>,
}

fn recorded(cards: &[Card]) -> Option<Vec<RecordedCard>> {
    Some(cards.iter().copied().map(RecordedCard::from).collect())
}

/// `category` says how a bet ended, or `None` until the round is over.
fn wagers(
    table: &Table,
    staked: &[(Bet, Fraction)],
    category: impl Fn(Bet) -> Option<Category>,
) -> Result<Option<Bets>, Invalid> {
    let wager = |&(bet, ref stake): &(Bet, Fraction)| {
        let pay = |category| Amount::of(table.pays.pay(stake, &table.pays.bet(bet, category)));
        let (stake, payout) = (Some(Amount::of(stake.clone())), category(bet).map(pay));
        (BetName::Known(bet), Wager { stake, payout, ..Wager::default() })
    };
    Bets::new(staked.iter().map(wager).collect())
}

fn with_total(record: Round) -> Round {
    Round { payout: record.sum_of_payouts().map(Amount::of), ..record }
}

impl Stakes {
    /// The same stake on each bet, and on the hand unless the bets are baccarat's.
    pub fn level(stake: &Fraction, bets: impl IntoIterator<Item = Bet>) -> Self {
        let bets: Vec<_> = bets.into_iter().map(|bet| (bet, stake.clone())).collect();
        let has_hand = bets.iter().all(|(bet, _)| bet.game().has_decisions());
        Self { hand: has_hand.then(|| stake.clone()), bets }
    }

    pub fn total(&self) -> Fraction {
        let on_bets = self.bets.iter().map(|(_, stake)| stake);
        on_bets.chain(&self.hand).fold(Fraction::ZERO, |sum, stake| sum + stake)
    }

    pub fn settle_baccarat(&self, table: &Table, round: &BaccaratRound) -> Result<Round, Invalid> {
        let bets = wagers(table, &self.bets, |bet| Some(bet.at_baccarat(round)))?;
        let (player, banker) = (recorded(round.player.cards()), recorded(round.banker.cards()));
        Ok(with_total(Round { player, banker, bets, ..Round::default() }))
    }

    pub fn settle_boxes(
        &self,
        table: &Table,
        rounds: &[BlackjackRound],
        actions: Vec<Vec<Action>>,
    ) -> Result<Round, Invalid> {
        let settle =
            |(round, actions)| self.settle_blackjack(table, round, actions).map(Into::into);
        let boxes = Some(rounds.iter().zip(actions).map(settle).collect::<Result<_, _>>()?);
        Ok(with_total(Round {
            boxes,
            dealer: recorded(rounds[0].dealer.cards()),
            ..Round::default()
        }))
    }

    /// A round that is not over shows only the dealer's up-card, and no payout.
    pub fn settle_blackjack(
        &self,
        table: &Table,
        round: &BlackjackRound,
        actions: Vec<Action>,
    ) -> Result<Round, Invalid> {
        let (pays, is_over) = (&table.pays, round.turn == Turn::Over);
        let stake = self.hand.clone().unwrap_or_default();
        let pay = |hand: &Hand| {
            let staked = &stake * Fraction::from(1 + u8::from(hand.doubled));
            Amount::of(pays.pay(&staked, &pays.hand(round.outcome(hand, &table.rules))))
        };
        let record = |hand: &Hand| {
            let (cards, payout) = (recorded(hand.cards()), is_over.then(|| pay(hand)));
            HandRecord { cards, doubled: Some(hand.doubled), payout, ..HandRecord::default() }
        };
        let mut hands: Vec<HandRecord> = round.hands().iter().map(record).collect();
        if table.split_listed_first == SplitFirst::Second {
            hands.reverse();
        }
        let mut staked = self.bets.clone();
        // A stake that rounds to nothing would read as insurance declined.
        if round.insured && (!pays.half(&stake).is_zero() || stake.is_zero()) {
            staked.push((Bet::Insurance, pays.half(&stake)));
        }
        let dealer = round.dealer.cards();
        Ok(with_total(Round {
            actions: Some(actions),
            stake: Some(Amount::of(stake)),
            hands: Some(hands),
            dealer: recorded(if is_over { dealer } else { &dealer[..1] }),
            bets: wagers(table, &staked, |bet| is_over.then(|| bet.at_blackjack(round)))?,
            ..Round::default()
        }))
    }
}

impl Round {
    /// The sum of the stakes on the round's hands and bets.
    pub fn staked(&self, table: &Table) -> Fraction {
        let stake = self.stake.as_ref().map(Amount::meant).unwrap_or_default();
        let mut staked = &stake * Fraction::from(self.hands().len() + self.doubles());
        for (_, wager) in self.bets() {
            staked += wager.stake.as_ref().map(Amount::meant).unwrap_or_default();
        }
        if self.is_insured() && self.bet(Bet::Insurance).is_none_or(|wager| wager.stake.is_none()) {
            staked += table.pays.half(&stake);
        }
        self.each_box().fold(staked, |sum, own| sum + own.total_bet(table))
    }

    /// The total bet, as far as the record shows it without a replay.
    pub fn total_bet(&self, table: &Table) -> Fraction {
        let stated = self.wagered.iter().chain(&self.stake).map(Amount::meant);
        stated.fold(self.staked(table), Fraction::max)
    }

    /// The total bet and the profit on it. `None` unless the record gives both.
    pub fn bet_and_net(&self, table: &Table) -> Option<(Fraction, Fraction)> {
        let bet = Some(self.total_bet(table)).filter(|bet| !bet.is_zero())?;
        Some((bet.clone(), self.total_paid(table)? - bet))
    }

    /// All that came back, in whichever form the record gives it.
    pub fn total_paid(&self, table: &Table) -> Option<Fraction> {
        let by_profit = || Some(self.total_bet(table) + self.net.as_ref()?.amount().meant());
        let payout = self.payout.as_ref().map(Amount::meant).or_else(by_profit);
        payout.or_else(|| self.sum_of_payouts())
    }
}
