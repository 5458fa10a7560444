//! A blackjack round on several boxes, which share a dealer.

use crate::game::blackjack::{Action, MOST_BOXES};
use crate::game::{Amount, Fraction, Printed};
use crate::record::json::lists::Few;
use crate::record::{
    Bets, Decisions, Ending, HandRecord, Hands, Net, Noted, Reported, Round, Truth,
};
use crate::text::Invalid;

pub(crate) type BoxList = Few<BoxRecord, MOST_BOXES>;

packed_record! {
    /// One box. Each field means what it does in a round of one box.
    pub struct BoxRecord where validate {
        actions: Vec<Action> as Decisions,
        /// A box with no stake is another player's.
        stake: Amount,
        hands: Vec<HandRecord> as Hands,
        bets: Bets,
        payout: Amount,
        net: Box<Net>,
        wagered: Amount,
        multiplier: Printed,
        result: Reported as Ending,
        split: bool as Truth,
        doubled: bool as Truth,
        insurance_offered: bool as Truth,
        insured: bool as Truth,
        noted: Box<Noted>,
    }
}

fn validate(record: &BoxRecord) -> Result<(), Invalid> {
    if record.hands.as_ref().is_none_or(Vec::is_empty) {
        invalid!("a box has no hands; give its cards, or leave the box out");
    }
    Ok(())
}

/// Refuses what could belong to any of the boxes.
pub(super) fn validate_round(round: &Round) -> Result<(), Invalid> {
    if round.boxes().is_empty() {
        invalid!("the list of boxes is empty; give its boxes, or leave it out");
    } else if round.dealer.is_none() && !round.is_notes() {
        invalid!("the boxes need the dealer's cards too; give them beside \"boxes\"");
    }
    let of_whole_round = BoxRecord {
        payout: None,
        net: None,
        wagered: None,
        multiplier: None,
        noted: None,
        ..BoxRecord::from(round.clone())
    };
    let has_recorders =
        round.request.is_some() || round.bets_requested.is_some() || round.bets_booked.is_some();
    if of_whole_round != BoxRecord::default() || has_recorders {
        invalid!(
            "in a round with boxes, the stake, hands, actions, bets and result belong inside each box; move them there"
        );
    }
    Ok(())
}

impl BoxRecord {
    /// The box as another player's: only its cards and its play.
    pub(crate) fn without_money(self) -> Self {
        let Self { actions, mut hands, result, split, doubled, .. } = self;
        for hand in hands.iter_mut().flatten() {
            (hand.stake, hand.payout, hand.base_payout) = (None, None, None);
        }
        Self { actions, hands, result, split, doubled, ..Self::default() }
    }
}

impl From<Round> for BoxRecord {
    fn from(round: Round) -> Self {
        let Round {
            actions,
            stake,
            hands,
            bets,
            payout,
            net,
            wagered,
            multiplier,
            result,
            split,
            doubled,
            insurance_offered,
            insured,
            noted,
            ..
        } = round;
        Self {
            actions,
            stake,
            hands,
            bets,
            payout,
            net,
            wagered,
            multiplier,
            result,
            split,
            doubled,
            insurance_offered,
            insured,
            noted,
        }
    }
}

impl Round {
    pub fn boxes(&self) -> &[BoxRecord] {
        self.boxes.as_deref().unwrap_or_default()
    }

    /// Each box as a round of its own, with this round's dealer. Empty for a round of one box.
    pub fn each_box(&self) -> impl Iterator<Item = Round> {
        self.boxes().iter().cloned().map(|own| Round {
            id: self.id.clone(),
            time: self.time.clone(),
            bet_number: self.bet_number.clone(),
            nonce: self.nonce,
            dealer: self.dealer.clone(),
            hole: self.hole,
            source: self.source,
            max_win: self.max_win.clone(),
            phase: self.phase.clone(),
            currency: self.currency.clone(),
            actions: own.actions,
            stake: own.stake,
            hands: own.hands,
            bets: own.bets,
            payout: own.payout,
            net: own.net,
            wagered: own.wagered,
            multiplier: own.multiplier,
            result: own.result,
            split: own.split,
            doubled: own.doubled,
            insurance_offered: own.insurance_offered,
            insured: own.insured,
            noted: own.noted,
            ..Round::default()
        })
    }

    pub(crate) fn edit_each_box(&mut self, change: impl Fn(Round) -> Round) {
        if self.boxes.is_some() {
            self.boxes = Some(self.each_box().map(|own| change(own).into()).collect());
        }
    }

    /// The hands of all boxes, or else the round's own.
    pub fn all_hands(&self) -> impl Iterator<Item = &HandRecord> {
        self.hands().iter().chain(self.boxes().iter().flat_map(|own| own.hands.iter().flatten()))
    }

    pub fn has_stake(&self) -> bool {
        self.stake.is_some()
            || self.wagered.is_some()
            || self.hands().iter().any(|hand| hand.stake.is_some())
    }

    /// The player's own boxes: those with a stake. Notes that give no stake at all are only of their own.
    pub fn own_boxes(&self) -> Vec<bool> {
        let are_staked: Vec<bool> = self.each_box().map(|own| own.has_stake()).collect();
        if self.is_notes() && !are_staked.contains(&true) {
            vec![true; are_staked.len()]
        } else {
            are_staked
        }
    }

    /// The round with each hand on a box of its own. `None` if it has one hand, or says that it split.
    pub fn with_hands_as_boxes(&self) -> Option<Self> {
        let says_split = self.split == Some(true) || self.actions().contains(&Action::Split);
        if says_split || self.request.is_some() || !(2..=MOST_BOXES).contains(&self.hands().len()) {
            return None;
        }
        let units = Fraction::from(self.hands().len() + self.doubles());
        let share = self.wagered.as_ref().map(|total| Amount::of(total.meant() / units));
        let as_box = |hand: &HandRecord| BoxRecord {
            stake: hand.stake.clone().or(self.stake.clone()).or(share.clone()),
            hands: Some(vec![hand.clone()]),
            ..BoxRecord::default()
        };
        Some(self.clone().with_boxes(self.hands().iter().map(as_box).collect()))
    }

    /// The round with these boxes in the place of all that it says of one box. It keeps its totals.
    pub(crate) fn with_boxes(self, boxes: Vec<BoxRecord>) -> Self {
        Self {
            boxes: Some(boxes),
            actions: None,
            stake: None,
            hands: None,
            bets: None,
            result: None,
            split: None,
            doubled: None,
            insurance_offered: None,
            insured: None,
            bets_requested: None,
            bets_booked: None,
            ..self
        }
    }
}
