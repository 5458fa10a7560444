//! A recorded round of blackjack, and how its hands and bets ended.

use super::{
    Action, BlackjackRound, BoxPlace, DealerNeed, Hand, Insurance, MOST_HANDS, Outcome, Rules,
    SplitFirst, Surrender, Turn,
};
use crate::core::{Rank, RecordedCard};
use crate::game::bets::won_if;
use crate::game::{Bet, Category, Deal, Unseen};
use smallvec::{SmallVec, smallvec};

/// A forged record may have more hands than any table allows.
pub const MOST_RECORDED_HANDS: usize = 16;

#[derive(Debug)]
pub struct BlackjackClaim<'a> {
    /// In table order. Empty, like `dealer`, if the record gives only the draw order.
    pub hands: Vec<HandClaim<'a>>,
    /// It may stop early: see [`may_hide_dealer`](Self::may_hide_dealer).
    pub dealer: &'a [RecordedCard],
    pub hole: Option<RecordedCard>,
    /// In the order played. Without them, play is read off the hands.
    pub actions: Option<&'a [Action]>,
    /// The decision on insurance, where the actions do not give it.
    pub on_insurance: Option<Action>,
    /// Present for a person's notes, which may leave out any decision.
    pub noted: Option<NotedPlay<'a>>,
    /// Present if this is one of several boxes.
    pub among_boxes: Option<BoxPlace>,
}

/// What a person says of the play, besides what the hands show.
#[derive(Debug, Clone, Copy)]
pub struct NotedPlay<'a> {
    /// Any part of what was played.
    pub actions: &'a [Action],
    /// At least this many hands doubled.
    pub doubles: usize,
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
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Interpretation {
    /// The boundaries between the recorded hands, in the order in which splits made them.
    pub splits: &'static [usize],
    /// Whether a two-card hand surrendered rather than stood.
    pub surrenders: bool,
    /// A bit for each hand that doubled although the record does not say so.
    pub doubles: u8,
    /// Insurance or even money that was taken although the record does not say so.
    pub on_insurance: Option<Action>,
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
        if let Some(noted) = self.noted.filter(|_| !self.hands.is_empty()) {
            self.add_unmentioned(noted, &mut all);
        }
        all
    }

    /// Any hand of three cards may have doubled, and any round against an ace may be insured.
    fn add_unmentioned(&self, noted: NotedPlay, all: &mut Interpretations) {
        let mut open = 0;
        for (at, hand) in self.hands.iter().enumerate().take(MOST_HANDS) {
            if hand.cards.len() == 3 && hand.actions.is_none() && !hand.doubles {
                let doubled =
                    |it: Interpretation| Interpretation { doubles: it.doubles | 1 << at, ..it };
                all.extend(all.clone().into_iter().map(doubled));
                open += 1;
            }
        }
        let marked = self.hands.iter().filter(|hand| hand.doubles).count();
        let to_place = noted.doubles.saturating_sub(marked).min(open);
        all.retain(|it| it.doubles.count_ones() as usize >= to_place);
        if self.faces_an_ace() && self.on_insurance.is_none() {
            let uninsured = all.clone().into_iter().filter(|it| it.on_insurance.is_none());
            let insured = |it| Interpretation { on_insurance: Some(Action::Insurance), ..it };
            all.extend(uninsured.map(insured));
        }
    }

    /// Whether the hits and doubles that a person mentions come in that order under this reading.
    pub fn keeps_noted_order(&self, interpretation: Interpretation, rules: &Rules) -> bool {
        let Some(noted) = self.noted.filter(|_| self.hands.len() > 1) else { return true };
        let mut played = Vec::new();
        for (at, hand) in self.hands.iter().enumerate() {
            if hand.doubles || u32::from(interpretation.doubles) >> at & 1 == 1 {
                played.push(Action::Double);
            } else {
                played.extend(hand.cards.iter().skip(2).map(|_| Action::Hit));
            }
        }
        if rules.split_plays_first == SplitFirst::Second {
            played.reverse();
        }
        let mut played = played.iter();
        let mut draws =
            noted.actions.iter().filter(|it| matches!(it, Action::Hit | Action::Double));
        draws.all(|action| played.any(|other| other == action))
    }

    /// What some box must have needed, for the dealer to have the cards that are shown.
    pub fn dealer_need_shown(&self, rules: &Rules) -> DealerNeed {
        match self.dealer.len() {
            3.. => DealerNeed::Total,
            2 if rules.deal == Deal::NoHole => DealerNeed::SecondCard,
            _ => DealerNeed::Nothing,
        }
    }

    /// A casino may show only the up-card. A person may also stop at the second card.
    pub fn may_hide_dealer(&self) -> bool {
        match self.noted {
            Some(_) => self.dealer.len() <= 2 && !self.hands.is_empty(),
            None => self.dealer.len() == 1,
        }
    }

    /// Whether a person says that they drew cards, but wrote down only the two that they were dealt.
    pub fn lacks_drawn_cards(&self) -> bool {
        let draws = |action: &Action| matches!(action, Action::Hit | Action::Split);
        matches!(&self.hands[..], [hand] if hand.cards.len() == 2)
            && self.noted.is_some_and(|noted| noted.doubles > 0 || noted.actions.iter().any(draws))
    }

    /// Also true if the up-card was not written down.
    fn faces_an_ace(&self) -> bool {
        self.dealer.first().is_none_or(|up| up.rank == Rank::ACE)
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
            && rules.even_money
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
