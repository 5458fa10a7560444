//! The decisions that a round shows, and none that is only guessed.

use crate::analysis::Situation;
use crate::core::RecordedCard;
use crate::game::blackjack::{Action, Actions, Turn};
use crate::game::{BlackjackRound, Face, Played, Rules, Surrender};
use crate::record::{Round, in_json};
use crate::verify::PlayerView;
use borsh::{BorshDeserialize, BorshSerialize};
use schemars::JsonSchema;
use serde::Serialize;

keywords! {
    /// The part of a strategy chart.
    #[derive(BorshSerialize, BorshDeserialize)]
    pub enum HandKind { Hard = "hard", Soft = "soft", Pair = "pair", Insurance = "insurance" }
}

in_json!(HandKind);

/// A cell of a strategy chart.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    JsonSchema,
    BorshSerialize,
    BorshDeserialize,
)]
pub struct ChartSpot {
    pub hand: HandKind,
    /// The hand's total, or the value of one card of a pair, with an ace as 1. It is 0 for insurance.
    pub total: u8,
    /// The value of the dealer's up-card, with an ace as 1.
    pub up: u8,
}

impl ChartSpot {
    fn of(round: &BlackjackRound<RecordedCard>, legal: Actions) -> Self {
        let held = round.hand();
        let (hand, total) = match round.turn {
            Turn::Insurance => (HandKind::Insurance, 0),
            _ if legal.contains(Action::Split) => (HandKind::Pair, held.first().value()),
            _ if held.is_soft() => (HandKind::Soft, held.total()),
            _ => (HandKind::Hard, held.total()),
        };
        Self { hand, total, up: round.dealer.first().value() }
    }
}

#[derive(Debug, Clone, Copy, BorshSerialize, BorshDeserialize)]
pub struct ReviewedDecision {
    pub situation: Situation,
    pub spot: ChartSpot,
    /// Each action that the record allows for.
    pub played: Actions,
}

pub fn decisions(player_view: &PlayerView, record: &Round) -> Vec<ReviewedDecision> {
    let Some(ending) = player_view.played().and_then(Played::with_hands) else { return Vec::new() };
    let is_told =
        record.actions.is_some() || record.hands().iter().any(|hand| hand.actions.is_some());
    let (rules, mut decisions) = (&player_view.table.rules, Vec::new());
    for (round, action) in player_view.decisions() {
        let situation = Situation::of(&round, rules);
        let may_be_natural = ending.dealer.size() == 1 && action == Action::Stand && !is_told;
        let is_cut_off = is_at_the_peek(&round, rules)
            && action != Action::Surrender
            && (ending.dealer_natural() || may_be_natural);
        let played = match (is_cut_off, rules.surrender) {
            _ if player_view.is_guessed(action) || situation.legal.iter().count() == 1 => continue,
            (false, _) => Actions::of([action]),
            // All that is known is that the hand was not surrendered.
            (true, Surrender::Early) => {
                Actions::of(situation.legal.iter().filter(|&it| it != Action::Surrender))
            }
            (true, _) => continue,
        };
        let spot = ChartSpot::of(&round, situation.legal);
        decisions.push(ReviewedDecision { situation, spot, played });
    }
    decisions
}

/// Whether this is the hand's first decision, which a dealer blackjack would have prevented.
fn is_at_the_peek(round: &BlackjackRound<RecordedCard>, rules: &Rules) -> bool {
    let is_first = round.turn == Turn::Hand && !round.is_split() && round.hand().size() == 2;
    is_first && rules.peeks() && matches!(round.dealer.first().value(), 1 | 10)
}
