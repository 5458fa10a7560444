//! A recorded round of blackjack, and how its hands and bets ended.

use super::{Action, BlackjackRound, Hand, Insurance, Outcome, Rules, Surrender, Turn};
use crate::core::{Rank, Seen};
use crate::game::bets::won_if;
use crate::game::{Bet, Category, Unseen, Way};

/// A forged record may have more hands than any table allows.
pub const MOST_RECORDED_HANDS: usize = 16;

#[derive(Debug)]
pub struct BlackjackClaim<'a> {
    /// In table order. Empty, like `dealer`, if the record gives only the draw order.
    pub hands: Vec<HandClaim<'a>>,
    /// One card alone means that the rest was not seen.
    pub dealer: &'a [Seen],
    pub hole: Option<Seen>,
    /// In the order played. Without them, play is read off the hands.
    pub actions: Option<&'a [Action]>,
    /// The decision on insurance, where the actions do not give it.
    pub on_insurance: Option<Action>,
}

#[derive(Debug)]
pub struct HandClaim<'a> {
    pub cards: &'a [Seen],
    /// The hand's own decisions, after any split.
    pub actions: Option<&'a [Action]>,
    pub doubles: bool,
    /// `None` if the record does not tell.
    pub surrenders: Option<bool>,
}

impl BlackjackClaim<'_> {
    /// Hands show neither the order of their resplits, nor a surrender, nor even money.
    pub fn ways(&self, rules: &Rules) -> &'static [Way] {
        use Way::Splits;
        match &self.hands[..] {
            [hand] if self.may_have_surrendered(hand, rules) => &[Way::Plain, Way::Surrender],
            [hand] if self.may_have_taken_even_money(hand, rules) => &[Way::Plain, Way::EvenMoney],
            [_, _, _] => &[Splits(&[1]), Splits(&[2])],
            [_, _, _, _] => {
                &[Splits(&[1, 2]), Splits(&[1, 3]), Splits(&[2]), Splits(&[3, 1]), Splits(&[3, 2])]
            }
            _ => &[Way::Plain],
        }
    }

    fn may_have_surrendered(&self, hand: &HandClaim, rules: &Rules) -> bool {
        let is_told = self.actions.is_some() || hand.actions.is_some() || hand.surrenders.is_some();
        let has_decision = hand.cards.len() == 2 && !Hand::of(hand.cards).is_two_card_21();
        rules.surrender != Surrender::None && has_decision && !is_told
    }

    fn may_have_taken_even_money(&self, hand: &HandClaim, rules: &Rules) -> bool {
        let is_told =
            self.on_insurance.is_some() || self.actions.is_some_and(|all| !all.is_empty());
        let is_offered = rules.insurance == Insurance::Ace
            && self.dealer.first().is_some_and(|up| up.rank == Rank::ACE)
            && hand.cards.len() == 2
            && Hand::of(hand.cards).is_two_card_21();
        is_offered && !is_told
    }
}

impl BlackjackRound<Seen> {
    pub fn known_outcome(&self, hand: &Hand<Seen>, rules: &Rules) -> Result<Outcome, Unseen> {
        let outcome = self.outcome(hand, rules);
        let needs_no_dealer = match outcome {
            Outcome::Bust | Outcome::EvenMoney => true,
            Outcome::Surrender => rules.surrender == Surrender::Early,
            _ => false,
        };
        if self.turn == Turn::Over || needs_no_dealer { Ok(outcome) } else { Err(Unseen) }
    }

    pub fn category(&self, bet: Bet) -> Result<Category, Unseen> {
        if bet == Bet::Insurance {
            self.dealer.cards().get(1).ok_or(Unseen)?;
            return Ok(won_if(self.dealer_natural()));
        }
        let [first, second] = self.opening;
        let suited = |seen: Seen| seen.card().ok_or(Unseen);
        Ok(bet.at_the_deal([suited(first)?, suited(second)?], suited(self.dealer.first())?))
    }
}
