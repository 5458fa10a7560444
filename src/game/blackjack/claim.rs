//! A recorded round of blackjack, and how its hands and bets ended.

use super::{Action, BlackjackRound, Hand, Outcome, Rules, Surrender, Turn};
use crate::core::Seen;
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
    /// Whether insurance was taken, where the actions do not say.
    pub insures: bool,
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
    /// Hands show neither the order of their resplits, nor a surrender.
    pub fn ways(&self, rules: &Rules) -> &'static [Way] {
        use Way::Splits;
        match &self.hands[..] {
            [hand] if self.may_have_surrendered(hand, rules) => &[Way::Plain, Way::Surrender],
            [_, _, _] => &[Splits(&[1]), Splits(&[2])],
            [_, _, _, _] => {
                &[Splits(&[1, 2]), Splits(&[1, 3]), Splits(&[2]), Splits(&[3, 1]), Splits(&[3, 2])]
            }
            _ => &[Way::Plain],
        }
    }

    fn may_have_surrendered(&self, hand: &HandClaim, rules: &Rules) -> bool {
        let is_told = self.actions.is_some() || hand.actions.is_some() || hand.surrenders.is_some();
        rules.surrender == Surrender::Late && hand.cards.len() == 2 && !is_told
    }
}

impl BlackjackRound<Seen> {
    pub fn known_outcome(&self, hand: &Hand<Seen>) -> Result<Outcome, Unseen> {
        if self.turn == Turn::Over || hand.is_bust() { Ok(self.outcome(hand)) } else { Err(Unseen) }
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
