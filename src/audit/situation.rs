//! What kind of hand it was. A fault that showed only in one kind is retested only by that kind.

use crate::core::RecordedCard;
use crate::game::blackjack::Action;
use crate::game::{Fraction, Hand, decimal, power_of_ten};
use crate::record::{HandRecord, Round, in_json};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::cmp::{Ordering, Reverse};

keywords! {
    /// Something that happens in a round of correct play too.
    pub enum Circumstance {
        Split = "a split",
        SplitAces = "split aces",
        Double = "a double",
        Surrender = "a surrender",
        Insurance = "insurance",
        Blackjack = "a blackjack",
        DealersBlackjack = "a dealer's blackjack",
        Bust = "a hand that bust",
        Win = "a hand that won",
        Push = "a hand that tied",
        Loss = "a hand that stood and lost",
        Soft = "a soft total",
        TwentyOne = "a total of 21",
        FiveCards = "5 cards or more",
        DealersAce = "an ace as the dealer's up card",
        DealersLowStart = "a dealer who started under 17",
        DealersBust = "a dealer who bust",
        Tenths = "a payout with decimals",
        Hundredths = "a payout with 2 decimals or more",
        Thousandths = "a payout with 3 decimals or more",
    }
}

in_json!(Circumstance);

/// The circumstances of one hand.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Situation(u32);

/// The lowest and the highest of some bets. Both are `None` if no bet was recorded.
#[derive(Debug, Clone, Default)]
pub struct StakeRange {
    pub least: Option<Fraction>,
    pub greatest: Option<Fraction>,
}

impl StakeRange {
    pub fn include(&mut self, stake: &Fraction) {
        if self.least.as_ref().is_none_or(|least| stake < least) {
            self.least = Some(stake.clone());
        }
        if self.greatest.as_ref().is_none_or(|greatest| stake > greatest) {
            self.greatest = Some(stake.clone());
        }
    }
}

/// A kind of hand in which a fault showed.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct WrongHands {
    pub circumstances: Vec<Circumstance>,
    pub times: u64,
}

impl WrongHands {
    /// The commonest kind comes first.
    pub fn of(situations: &[Situation]) -> Vec<Self> {
        let mut sorted = situations.to_vec();
        sorted.sort();
        let kind = |same: &[Situation]| Self {
            circumstances: same[0].circumstances(),
            times: same.len() as u64,
        };
        let mut kinds: Vec<Self> = sorted.chunk_by(PartialEq::eq).map(kind).collect();
        kinds.sort_by_key(|kind| Reverse(kind.times));
        kinds
    }

    pub fn is_like(&self, situation: Situation) -> bool {
        self.circumstances.iter().all(|&it| situation.has(it))
    }
}

fn starts_with_ace(cards: &[RecordedCard]) -> bool {
    cards.get(..1).is_some_and(|first| Hand::of(first).is_soft())
}

impl Situation {
    /// From the player's moves, and from both sides' first cards.
    pub fn of_play(round: &Round, hand: &HandRecord) -> Self {
        use Circumstance::*;
        let (cards, dealer, is_split) = (hand.cards(), round.house(), round.hands().len() > 1);
        let own = Hand::of(cards);
        let situation = Self::default()
            .with(Blackjack, !is_split && own.is_two_card_21())
            .with(Insurance, round.is_insured());
        // At most tables, correct play ends here.
        if Hand::of(dealer).is_two_card_21() {
            return situation.with(DealersBlackjack, true);
        }
        situation
            .with(Bust, own.is_bust())
            .with(Split, is_split)
            .with(SplitAces, is_split && starts_with_ace(cards))
            .with(Double, if is_split { hand.doubled == Some(true) } else { round.doubles() > 0 })
            .with(Surrender, round.actions().contains(&Action::Surrender))
            .with(DealersLowStart, dealer.get(..2).is_some_and(|it| Hand::of(it).total() < 17))
    }

    /// The play, and how the hand fared against the dealer.
    pub fn of_settled(round: &Round, hand: &HandRecord) -> Self {
        use Circumstance::*;
        let (own, dealer) = (Hand::of(hand.cards()), Hand::of(round.house()));
        let situation = Self::of_play(round, hand).with(DealersAce, starts_with_ace(round.house()));
        if [Blackjack, DealersBlackjack, Surrender].into_iter().any(|it| situation.has(it)) {
            return situation;
        }
        let outcome = match own.total().cmp(&dealer.total()) {
            _ if dealer.is_bust() => Win,
            Ordering::Greater => Win,
            Ordering::Equal => Push,
            Ordering::Less => Loss,
        };
        situation
            .with(outcome, !own.is_bust() && dealer.total() >= 17)
            .with(Soft, own.is_soft())
            .with(TwentyOne, own.total() == 21)
            .with(FiveCards, own.size() >= 5)
            .with(DealersBust, dealer.is_bust())
    }

    /// How many decimals a payout has. Wrong rounding shows only in a payout that has enough.
    pub fn of_payout(payout: &Fraction) -> Self {
        use Circumstance::*;
        let count = decimals(payout);
        Self::default()
            .with(Tenths, count >= 1)
            .with(Hundredths, count >= 2)
            .with(Thousandths, count >= 3)
    }

    pub fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    fn with(self, circumstance: Circumstance, is_so: bool) -> Self {
        Self(self.0 | u32::from(is_so) << circumstance as u32)
    }

    /// A payout is listed only by its most decimals, which imply the fewer.
    fn circumstances(self) -> Vec<Circumstance> {
        use Circumstance::*;
        let is_implied = |it| {
            (it == Tenths && self.has(Hundredths)) || (it == Hundredths && self.has(Thousandths))
        };
        Circumstance::ALL.iter().copied().filter(|&it| self.has(it) && !is_implied(it)).collect()
    }

    fn has(self, circumstance: Circumstance) -> bool {
        self.0 >> circumstance as u32 & 1 == 1
    }
}

fn decimals(amount: &Fraction) -> usize {
    decimal(amount).split_once('.').map_or(0, |(_, digits)| digits.len())
}

/// Whether `paid` is what is `due`, less some of its decimals.
pub fn looks_rounded(paid: &Fraction, due: &Fraction) -> bool {
    let last_digit = Fraction::ONE / power_of_ten(decimals(paid));
    decimals(paid) < decimals(due) && (paid - due).abs() < last_digit
}
