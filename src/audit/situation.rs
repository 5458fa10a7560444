//! What kind of round it was. A fault that showed only in one kind is retested only by that kind.

use crate::core::RecordedCard;
use crate::game::blackjack::Action;
use crate::game::{Fraction, Hand, decimal};
use crate::record::{Round, in_json};
use std::cmp::Ordering;

keywords! {
    /// Something that happens in a round of correct play too.
    pub enum Circumstance {
        Split = "a split",
        Double = "a double",
        Surrender = "a surrender",
        Insurance = "insurance",
        Blackjack = "a blackjack",
        DealersBlackjack = "a dealer's blackjack",
        Bust = "a hand that bust",
        Win = "a hand that won",
        Push = "a hand that tied",
        Loss = "a hand that stood and lost",
        Tenths = "a payout with decimals",
        Hundredths = "a payout with 2 decimals or more",
        Thousandths = "a payout with 3 decimals or more",
    }
}

in_json!(Circumstance);

/// A set of circumstances.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Situation(u16);

impl Situation {
    /// From the player's moves, and from both sides' first cards.
    pub fn of_play(round: &Round) -> Self {
        use Circumstance::*;
        let is_natural =
            |cards: &[RecordedCard]| cards.len() == 2 && Hand::of(cards).is_two_card_21();
        let has_blackjack = matches!(round.hands(), [hand] if is_natural(hand.cards()));
        let mut situation =
            Self::default().with(Blackjack, has_blackjack).with(Insurance, round.is_insured());
        // At most tables, correct play ends here.
        if !round.hands().is_empty() && is_natural(round.house()) {
            return situation.with(DealersBlackjack, true);
        }
        for hand in round.hands() {
            situation = situation.with(Bust, Hand::of(hand.cards()).is_bust());
        }
        situation
            .with(Split, round.hands().len() > 1)
            .with(Double, round.doubles() > 0)
            .with(Surrender, round.actions().contains(&Action::Surrender))
    }

    /// Adds how the hands that stood fared against the dealer.
    pub fn with_outcomes(mut self, round: &Round) -> Self {
        use Circumstance::*;
        if [Blackjack, DealersBlackjack, Surrender].into_iter().any(|it| self.has(it)) {
            return self;
        }
        let dealer = Hand::of(round.house());
        let hands = round.hands().iter().map(|hand| Hand::of(hand.cards()));
        for hand in hands.filter(|hand| !hand.is_bust() && dealer.total() >= 17) {
            let outcome = match hand.total().cmp(&dealer.total()) {
                _ if dealer.is_bust() => Win,
                Ordering::Greater => Win,
                Ordering::Equal => Push,
                Ordering::Less => Loss,
            };
            self = self.with(outcome, true);
        }
        self
    }

    /// Adds how fine a payout is. Only a fine one shows wrong rounding.
    pub fn with_decimals_of(self, payout: &Fraction) -> Self {
        use Circumstance::*;
        let count = decimals(payout);
        self.with(Tenths, count >= 1).with(Hundredths, count >= 2).with(Thousandths, count >= 3)
    }

    fn with(self, circumstance: Circumstance, is_so: bool) -> Self {
        Self(self.0 | u16::from(is_so) << circumstance as u16)
    }

    pub fn has(self, circumstance: Circumstance) -> bool {
        self.0 >> circumstance as u16 & 1 == 1
    }

    /// What all of these situations have in common.
    pub fn shared_by(all: impl Iterator<Item = Self>) -> Vec<Circumstance> {
        let shared = all.reduce(|one, other| Self(one.0 & other.0)).unwrap_or_default();
        Circumstance::ALL.iter().copied().filter(|&it| shared.has(it)).collect()
    }
}

fn decimals(amount: &Fraction) -> usize {
    decimal(amount).split_once('.').map_or(0, |(_, digits)| digits.len())
}

/// Whether `paid` is what is `due`, less some of its decimals.
pub fn looks_rounded(paid: &Fraction, due: &Fraction) -> bool {
    let last_digit = Fraction::ONE / crate::game::power_of_ten(decimals(paid));
    decimals(paid) < decimals(due) && (paid - due).abs() < last_digit
}
