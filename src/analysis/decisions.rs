//! What each action is worth at one moment of a round, given its cards so far out of a full shoe.

use super::hands::{Gone, ValueCounts, all_hands};
use super::optimal::BestPlay;
use super::splits::Split;
use super::upcard::Upcard;
use crate::core::RecordedCard;
use crate::game::blackjack::{Action, Actions};
use crate::game::{
    Bet, BlackjackRound, Category, Composition, Face, Paytable, Rules, SplitBy, Surrender, to_f64,
};
use borsh::{BorshDeserialize, BorshSerialize};
use rayon::prelude::*;

/// What the player can see at a decision that affects the odds. The fields are in this order so
/// that sorting groups the situations that share intermediate results.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, BorshSerialize, BorshDeserialize,
)]
pub struct Situation {
    up: u8,
    /// The cards of the player's other hands.
    others: Composition,
    hand: Composition,
    pub legal: Actions,
    /// `None` unless the hand may be split.
    splitting: Option<Splitting>,
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, BorshSerialize, BorshDeserialize,
)]
struct Splitting {
    pair: u8,
    /// The cards on the table that could have paired with this hand's, its own included.
    pair_cards_out: u8,
    /// Other hands that wait for their second card.
    waiting: usize,
    /// How many splits the round may still make.
    splits_left: usize,
}

impl Situation {
    pub fn of(round: &BlackjackRound<RecordedCard>, rules: &Rules) -> Self {
        let others = || (0..round.hands().len()).filter(|&at| at != round.active());
        let others = || others().map(|at| &round.hands()[at]);
        let (hand, legal, up) = (round.hand(), round.legal(rules), round.dealer.first());
        let splitting = legal.contains(Action::Split).then(|| {
            let pairs = |card: &&RecordedCard| rules.are_a_pair(hand.first(), **card);
            let on_the_table = round.hands().iter().flat_map(|hand| hand.cards()).chain([&up]);
            let pair = hand.first().value();
            Splitting {
                pair,
                pair_cards_out: on_the_table.filter(pairs).count() as u8,
                waiting: others().filter(|other| other.size() == 1).count(),
                splits_left: usize::from(rules.most_hands(pair)) - round.hands().len(),
            }
        });
        let others = Composition::of(others().flat_map(|it| it.cards()).map(|card| card.value()));
        let hand = Composition::of(hand.cards().iter().map(|card| card.value()));
        Self { up: up.value(), others, hand, legal, splitting }
    }

    fn beside(&self) -> Gone {
        (self.others.plus(self.up, 1), self.others.size() + 1)
    }
}

/// Each action's expected value in initial bets. Only the differences are meaningful.
#[derive(Debug, Clone, Copy)]
pub struct Worths {
    by_action: [f64; Action::ALL.len()],
    legal: Actions,
    /// The chance that the round got past the peek, by which the solver's values are scaled.
    past_the_peek: f64,
    surrenders_early: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Judgement {
    pub played: Action,
    pub best: Action,
    /// In initial bets.
    pub cost: f64,
}

impl Worths {
    /// `played` is every action that fits the record. The player is credited with the best of them.
    pub fn judge(&self, played: Actions) -> Judgement {
        let worth = |action: Action| self.by_action[action as usize];
        let by_worth = |&one: &Action, &other: &Action| worth(one).total_cmp(&worth(other));
        let best_of = |actions: Actions| actions.iter().max_by(by_worth).unwrap_or(Action::Stand);
        let (played, best) = (best_of(played), best_of(self.legal));
        // An early surrender is chosen before the peek, and the rest of the hand after it.
        let after_the_peek = match played {
            _ if !self.surrenders_early => best,
            Action::Surrender => played,
            _ => best_of(Actions::of(self.legal.iter().filter(|&it| it != Action::Surrender))),
        };
        let cost = (worth(best) - worth(after_the_peek))
            + (worth(after_the_peek) - worth(played)) / self.past_the_peek;
        Judgement { played, best, cost }
    }
}

/// The worths of each situation, in the same order. `situations` must be sorted.
pub fn worths(
    situations: &[Situation],
    shoe: &ValueCounts,
    rules: &Rules,
    pays: &Paytable,
) -> Vec<Worths> {
    let hands = all_hands();
    let against_one_card = |situations: &[Situation]| {
        let mut upcard = Upcard::new(&hands, shoe, rules, super::Winnings::of(pays));
        upcard.set_upcard(situations[0].up);
        let unsplit = BestPlay::new(&mut upcard);
        let insurance_pays = to_f64(&pays.bet(Bet::Insurance, Category::Win));
        let mut pricer = Pricer { upcard, unsplit, insurance_pays };
        situations.iter().map(|situation| pricer.worths(situation)).collect::<Vec<_>>()
    };
    situations.par_chunk_by(|one, next| one.up == next.up).flat_map_iter(against_one_card).collect()
}

struct Pricer<'a> {
    upcard: Upcard<'a>,
    unsplit: BestPlay,
    insurance_pays: f64,
}

impl Pricer<'_> {
    fn worths(&mut self, situation: &Situation) -> Worths {
        let (rules, legal) = (self.upcard.rules, situation.legal);
        let at = self.upcard.hand_of(situation.hand.values());
        let natural = self.upcard.natural(self.upcard.gone(at, situation.beside()));
        let mut by_action = [0.0; Action::ALL.len()];
        if legal.contains(Action::NoInsurance) {
            let (against_natural, otherwise) = self.upcard.natural_wins();
            let insurance = (self.insurance_pays * natural - 1.0) / 2.0;
            let even_money = 1.0 - natural * against_natural - (1.0 - natural) * otherwise;
            // The house edge assumes a player who declines, so declining never counts as a mistake.
            by_action[Action::Insurance as usize] = insurance.min(0.0);
            by_action[Action::EvenMoney as usize] = even_money.min(0.0);
            return Worths { by_action, legal, past_the_peek: 1.0, surrenders_early: false };
        }
        let mut after_a_split = None;
        if situation.others != Composition::default() {
            self.upcard.forget();
            after_a_split = Some(BestPlay::onward_from(at, situation.beside(), &mut self.upcard));
        }
        let best = after_a_split.as_ref().unwrap_or(&self.unsplit);
        for action in legal.iter() {
            by_action[action as usize] = best.worth(at, action, &self.upcard);
        }
        if let Some(splitting) = situation.splitting {
            by_action[Action::Split as usize] = self.split(situation, splitting);
        }
        let past_the_peek = if rules.peeks() { 1.0 - natural } else { 1.0 };
        let surrenders_early = rules.surrender == Surrender::Early;
        Worths { by_action, legal, past_the_peek, surrenders_early }
    }

    /// The value of splitting this hand, allowing for the resplit that the waiting hands lose.
    fn split(&mut self, situation: &Situation, splitting: Splitting) -> f64 {
        let Splitting { pair, pair_cards_out, waiting, splits_left } = splitting;
        let (shoe, beside) = (self.upcard.shoe, situation.beside());
        let ranks =
            if pair == 10 && self.upcard.rules.split_by == SplitBy::Rank { 4.0 } else { 1.0 };
        let pair_cards =
            shoe.of_value[usize::from(pair - 1)] / ranks - shoe.step * f64::from(pair_cards_out);
        let beside = (beside.0.plus(pair, 1), beside.1 + 1);
        let mut worth = |hands, resplits| {
            let split = Split { pair, pair_cards, beside, hands, resplits };
            split.value(&mut self.upcard, &|at| self.unsplit.cells[at]).mean
        };
        // A pair that should not have been split should not be split again.
        let mut at_best = |hands, resplits| match (hands, resplits) {
            (0, _) => 0.0,
            (_, 0) => worth(hands, 0),
            _ => worth(hands, 0).max(worth(hands, resplits)),
        };
        at_best(waiting + 2, splits_left - 1) - at_best(waiting, splits_left)
    }
}
