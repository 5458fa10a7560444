//! A recorded round of blackjack, and how its hands and bets ended.

use super::{Action, BlackjackRound, Hand, Insurance, MOST_HANDS, Outcome, Rules, Surrender, Turn};
use crate::core::{Rank, RecordedCard};
use crate::game::bets::won_if;
use crate::game::{Bet, Category, Unseen};
use smallvec::{SmallVec, smallvec};

/// A forged record may have more hands than any table allows.
pub const MOST_RECORDED_HANDS: usize = 16;

#[derive(Debug)]
pub struct BlackjackClaim<'a> {
    /// In table order. Empty, like `dealer`, if the record gives only the draw order.
    pub hands: Vec<HandClaim<'a>>,
    /// If there is only one card, the rest were not seen.
    pub dealer: &'a [RecordedCard],
    pub hole: Option<RecordedCard>,
    /// In the order played. Without them, play is read off the hands.
    pub actions: Option<&'a [Action]>,
    /// The decision on insurance, where the actions do not give it.
    pub on_insurance: Option<Action>,
    /// The record's format does not mark doubles or insurance, so either may have happened.
    pub is_unmarked: bool,
    /// The record does not say whether its stake includes doubles and insurance.
    pub has_vague_stake: bool,
}

#[derive(Debug)]
pub struct HandClaim<'a> {
    pub cards: &'a [RecordedCard],
    /// The hand's own decisions, after any split.
    pub actions: Option<&'a [Action]>,
    pub doubles: bool,
    /// `None` if the record does not tell.
    pub surrenders: Option<bool>,
}

/// One way to fill in what a record does not say. The default assumes nothing extra.
#[derive(Debug, Clone, Copy, Default)]
pub struct Interpretation {
    /// The boundaries between the recorded hands, in the order in which splits made them.
    pub splits: &'static [usize],
    /// Whether a two-card hand surrendered rather than stood.
    pub surrenders: bool,
    /// A bit for each hand that doubled although the record does not say so.
    pub doubles: u8,
    /// Insurance or even money that was taken although the record does not say so.
    pub on_insurance: Option<Action>,
    /// Whether the recorded stake is the total bet rather than the initial bet.
    pub stake_is_total: bool,
}

/// Stored inline, since nearly every claim has only one interpretation.
pub type Interpretations = SmallVec<[Interpretation; 2]>;

impl BlackjackClaim<'_> {
    /// Every reading of the claim. Finished hands do not show resplit order, surrender or even
    /// money.
    pub fn interpretations(&self, rules: &Rules) -> Interpretations {
        let plain = Interpretation::default();
        let in_orders = |orders: &[&'static [usize]]| {
            orders.iter().map(|&splits| Interpretation { splits, ..plain }).collect()
        };
        let mut all: Interpretations = match &self.hands[..] {
            [hand] if self.may_have_surrendered(hand, rules) => {
                smallvec![plain, Interpretation { surrenders: true, ..plain }]
            }
            [hand] if self.may_have_taken_even_money(hand, rules) => {
                smallvec![plain, Interpretation { on_insurance: Some(Action::EvenMoney), ..plain }]
            }
            [_, _, _] => in_orders(&[&[1], &[2]]),
            [_, _, _, _] => in_orders(&[&[1, 2], &[1, 3], &[2], &[3, 1], &[3, 2]]),
            _ => smallvec![plain],
        };
        if self.is_unmarked && self.actions.is_none() {
            self.add_unmarked(&mut all);
        }
        all
    }

    /// Any hand of three cards may have doubled, and any round against an ace may be insured.
    fn add_unmarked(&self, all: &mut Interpretations) {
        for (at, hand) in self.hands.iter().enumerate().take(MOST_HANDS) {
            if hand.cards.len() == 3 && hand.actions.is_none() && !hand.doubles {
                let doubled =
                    |it: Interpretation| Interpretation { doubles: it.doubles | 1 << at, ..it };
                all.extend(all.clone().into_iter().map(doubled));
            }
        }
        if self.faces_an_ace() && self.on_insurance.is_none() {
            let insured = |it| Interpretation { on_insurance: Some(Action::Insurance), ..it };
            all.extend(all.clone().into_iter().map(insured));
        }
        if self.has_vague_stake {
            let adds_a_stake =
                |it: &Interpretation| it.doubles != 0 || it.on_insurance == Some(Action::Insurance);
            let as_total = |it| Interpretation { stake_is_total: true, ..it };
            all.extend(all.clone().into_iter().filter(adds_a_stake).map(as_total));
        }
    }

    fn faces_an_ace(&self) -> bool {
        self.dealer.first().is_some_and(|up| up.rank == Rank::ACE)
    }

    fn may_have_surrendered(&self, hand: &HandClaim, rules: &Rules) -> bool {
        let is_recorded =
            self.actions.is_some() || hand.actions.is_some() || hand.surrenders.is_some();
        let has_decision = hand.cards.len() == 2 && !Hand::of(hand.cards).is_two_card_21();
        rules.surrender != Surrender::None && has_decision && !is_recorded
    }

    fn may_have_taken_even_money(&self, hand: &HandClaim, rules: &Rules) -> bool {
        let is_recorded =
            self.on_insurance.is_some() || self.actions.is_some_and(|all| !all.is_empty());
        let is_offered = rules.insurance == Insurance::Ace
            && self.faces_an_ace()
            && hand.cards.len() == 2
            && Hand::of(hand.cards).is_two_card_21();
        is_offered && !is_recorded
    }
}

impl BlackjackRound<RecordedCard> {
    pub fn known_outcome(
        &self,
        hand: &Hand<RecordedCard>,
        rules: &Rules,
    ) -> Result<Outcome, Unseen> {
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
        let suited = |card: RecordedCard| card.card().ok_or(Unseen);
        Ok(bet.at_the_deal([suited(first)?, suited(second)?], suited(self.dealer.first())?))
    }
}
