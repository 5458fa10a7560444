//! The ways in which blackjack tables differ.

use crate::core::End;
use crate::game::{BankerThirdCard, Deal, Face};

keywords! {
    /// Which two cards may double. The ranges are hard totals.
    pub enum Double { Any = "any", NineToEleven = "9-11", TenToEleven = "10-11" }
}

keywords! {
    pub enum Surrender {
        None = "none",
        /// A dealer's natural still takes the whole stake.
        Late = "late",
        /// Before the peek, so that half comes back even against a natural.
        Early = "early",
    }
}

keywords! {
    /// The insurance stake, as a share of the initial bet. Half is rounded as the table rounds.
    pub enum InsuranceStake { Half = "half", UpToHalf = "up_to_half" }
}

keywords! {
    /// What happens when totals are equal. Two naturals do not count as a tie.
    pub enum Ties { Push = "push", Lose = "lose" }
}

keywords! {
    /// When insurance is offered.
    pub enum Insurance { Ace = "ace", AceUnlessNatural = "ace_unless_natural", None = "none" }
}

keywords! {
    /// Whether the dealer draws to a total when every hand has bust.
    pub enum DrawsWhenAllBust { Never = "false", Always = "true", AfterSplit = "after_split" }
}

keywords! {
    /// What two cards must share to be split.
    pub enum SplitBy { Value = "value", Rank = "rank" }
}

keywords! {
    /// When split hands get their second cards.
    pub enum SplitDeal {
        /// Each when its turn comes.
        InTurn = "in_turn",
        /// Both at once, the hand that kept the first card before the new one.
        Together = "together",
        /// Both at once, the new hand first.
        TogetherReversed = "together_reversed",
    }
}

keywords! {
    /// One of the two hands of a split: the first keeps the first card.
    pub enum SplitFirst { First = "first", Second = "second" }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Rules {
    pub deal: Deal,
    /// The end of the shoe from which the house takes its own cards.
    pub dealer_from: End,
    pub dealer_hits_soft_17: bool,
    pub banker_third_card: BankerThirdCard,
    pub dealer_draws_when_all_bust: DrawsWhenAllBust,
    pub peek: bool,
    pub insurance: Insurance,
    /// Whether a natural may take even money where it is offered insurance.
    pub even_money: bool,
    pub surrender: Surrender,
    pub double: Double,
    pub double_after_split: bool,
    pub max_hands: u8,
    pub split_by: SplitBy,
    pub split_deal: SplitDeal,
    pub split_plays_first: SplitFirst,
    /// Whether a two-card 21 after a split still waits for a decision.
    pub split_21_plays: bool,
    pub resplit_aces: bool,
    pub hit_split_aces: bool,
    pub insurance_stake: InsuranceStake,
    /// A hand of this many cards that has not bust ends, and wins unless the dealer has a natural.
    /// 0 if no hand does.
    pub charlie: u8,
    pub ties: Ties,
    pub natural_always_wins: bool,
    pub split_21_is_natural: bool,
}

impl Rules {
    pub const STANDARD: Self = Self {
        deal: Deal::Alternate,
        dealer_from: End::Front,
        dealer_hits_soft_17: false,
        banker_third_card: BankerThirdCard::Fifth,
        dealer_draws_when_all_bust: DrawsWhenAllBust::Never,
        peek: true,
        insurance: Insurance::Ace,
        even_money: true,
        surrender: Surrender::None,
        double: Double::Any,
        double_after_split: true,
        max_hands: 4,
        split_by: SplitBy::Value,
        split_deal: SplitDeal::InTurn,
        split_plays_first: SplitFirst::First,
        split_21_plays: false,
        resplit_aces: false,
        hit_split_aces: false,
        insurance_stake: InsuranceStake::Half,
        charlie: 0,
        ties: Ties::Push,
        natural_always_wins: false,
        split_21_is_natural: false,
    };

    /// A dealer with no hole card has nothing to peek at.
    pub fn peeks(&self) -> bool {
        self.peek && self.deal != Deal::NoHole
    }

    /// Whether two cards are alike enough to be split.
    #[inline]
    pub fn are_a_pair<C: Face>(&self, one: C, other: C) -> bool {
        match self.split_by {
            SplitBy::Value => one.value() == other.value(),
            SplitBy::Rank => one.rank() == other.rank(),
        }
    }

    #[inline]
    pub fn is_charlie(&self, cards: usize) -> bool {
        cards == usize::from(self.charlie)
    }

    pub fn dealer_draws(&self, total: u8, soft: bool) -> bool {
        total < 17 + u8::from(soft & self.dealer_hits_soft_17)
    }

    /// Whether two cards of this total may double. Split aces never do.
    pub fn may_double(&self, total: u8, soft: bool, after_split: bool) -> bool {
        let in_range = match self.double {
            Double::Any => true,
            Double::NineToEleven => !soft && (9..=11).contains(&total),
            Double::TenToEleven => !soft && (10..=11).contains(&total),
        };
        in_range & (self.double_after_split | !after_split)
    }

    /// How many hands a pair of this value may become.
    pub fn most_hands(&self, value: u8) -> u8 {
        if value == 1 && !self.resplit_aces { self.max_hands.min(2) } else { self.max_hands }
    }
}
