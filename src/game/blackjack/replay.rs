//! Plays a recorded round through the engine, by its actions or else by what its hands show.

use super::seats::Seats;
use super::{
    Action, BlackjackClaim, BlackjackRound, Hand, HandClaim, Interpretation, MOST_RECORDED_HANDS,
    Rules, Turn,
};
use crate::core::RecordedCard;
use crate::game::replay::{Feed, Halt, HandSoFar, Holder, Illegal, Missing, Stop, Surplus};
use crate::verdict::Check;

/// `None` if the record has only cards and an empty list of actions, but the round needs some.
/// `watch` is called with each decision before it is carried out.
pub(in crate::game) fn replay(
    claim: &BlackjackClaim,
    interpretation: Interpretation,
    rules: &Rules,
    feed: &mut Feed,
    watch: impl FnMut(&BlackjackRound<RecordedCard>, Action),
) -> Result<Option<BlackjackRound<RecordedCard>>, Stop> {
    feed.among_boxes = claim.among_boxes;
    let mut replayer = Replayer {
        claim,
        interpretation,
        rules,
        seats: Seats::new(claim, interpretation.splits, feed),
        round: BlackjackRound::EMPTY,
        actions_left: claim.actions.unwrap_or_default(),
        own_actions_used: [0; MOST_RECORDED_HANDS],
    };
    let is_run = claim.hands.is_empty() && claim.actions == Some(&[]);
    match replayer.play_out(watch) {
        Ok(()) => replayer.finish().map(Some),
        // The player's hands are complete, and only the dealer's last cards are unknown.
        Err(Stop { halt: Halt::Unseen, .. }) if replayer.round.turn == Turn::Dealer => {
            replayer.finish().map(Some)
        }
        Err(Stop { halt: Halt::Short(_), .. }) if is_run => Ok(None),
        Err(stop) => {
            // An extra card on a finished hand shifts every later card, so report that first.
            replayer.check_finished_hands()?;
            Err(replayer.with_broken_rule(stop))
        }
    }
}

struct Replayer<'a, 'b> {
    claim: &'a BlackjackClaim<'a>,
    interpretation: Interpretation,
    rules: &'a Rules,
    seats: Seats<'a, 'b>,
    round: BlackjackRound<RecordedCard>,
    actions_left: &'a [Action],
    /// How many of its own actions each recorded hand has used.
    own_actions_used: [usize; MOST_RECORDED_HANDS],
}

fn hand_so_far(hand: &Hand<RecordedCard>) -> HandSoFar {
    HandSoFar { cards: hand.cards().to_vec(), total: hand.total() }
}

/// The check under which an audit reports this action, if the rules forbid it.
fn rule_of(action: Action) -> Check {
    match action {
        Action::Double => Check::Doubles,
        Action::Surrender => Check::Surrender,
        Action::Insurance | Action::NoInsurance | Action::EvenMoney => Check::InsuranceOffer,
        // Today only split aces are refused a hit. A rule that refuses others needs its own arm.
        Action::Split | Action::Hit | Action::Stand => Check::Splits,
    }
}

impl Replayer<'_, '_> {
    fn play_out(
        &mut self,
        mut watch: impl FnMut(&BlackjackRound<RecordedCard>, Action),
    ) -> Result<(), Stop> {
        self.round.deal(self.rules, &mut self.seats)?;
        while self.round.turn != Turn::Over {
            let action = match self.round.turn {
                Turn::Insurance => self.insurance_decision()?,
                _ if self.round.awaits_peek && !self.surrenders_next() => Action::Stand,
                _ => self.hand_decision()?,
            };
            watch(&self.round, action);
            self.round.apply(action, self.rules, &mut self.seats)?;
        }
        // Whether another box did need these cards can be told only from all the boxes.
        if self.claim.among_boxes.is_some() {
            self.round.play_dealer_for(
                self.claim.dealer_need_shown(self.rules),
                self.rules,
                &mut self.seats,
            )?;
        }
        Ok(())
    }

    fn insurance_decision(&mut self) -> Result<Action, Stop> {
        let action = match self.actions_left {
            [action @ (Action::Insurance | Action::NoInsurance | Action::EvenMoney), rest @ ..] => {
                self.actions_left = rest;
                *action
            }
            _ => self
                .interpretation
                .on_insurance
                .or(self.claim.on_insurance)
                .unwrap_or(Action::NoInsurance),
        };
        self.allowed(action)
    }

    #[inline]
    fn allowed(&self, action: Action) -> Result<Action, Stop> {
        let legal = self.round.legal(self.rules);
        if legal.contains(action) {
            return Ok(action);
        }
        let illegal = Illegal::Action { action, on: hand_so_far(self.round.hand()), legal };
        Err(Halt::Illegal(illegal).under(rule_of(action)))
    }

    fn surrenders_next(&self) -> bool {
        let next = match self.claim.actions {
            Some(_) => self.actions_left.first().copied(),
            None => self.seats.recorded(0).and_then(|hand| self.inferred_action(hand)),
        };
        next == Some(Action::Surrender)
    }

    fn hand_decision(&mut self) -> Result<Action, Stop> {
        if self.claim.lacks_drawn_cards() {
            return Err(Halt::Unseen.into());
        }
        let at = self.round.active();
        let on = || hand_so_far(self.round.hand());
        let recorded = self.seats.recorded(at);
        let by_hand = recorded.map_or(Some(Action::Split), |hand| self.inferred_action(hand));
        let action = match self.claim.actions {
            Some(_) => self.actions_left.split_off_first().copied().or(self.unwritten_stand()),
            None => by_hand,
        };
        let Some(action) = action else {
            let missing = Halt::Short(Missing::Decision { on: on() });
            return Err(if self.may_be_over() { Halt::Unseen } else { missing }.into());
        };
        self.allowed(action)?;
        if !self.seats.is_seated() {
            return Ok(action);
        }
        if (action == Action::Split) != recorded.is_none() {
            return Err(Halt::Illegal(Illegal::SplitDisputed { on: on() }).under(Check::Splits));
        }
        match recorded {
            Some(hand) if hand.actions.is_some() && by_hand != Some(action) => {
                return Err(Halt::Illegal(Illegal::ActionDisputed { on: on() }).into());
            }
            Some(_) => self.own_actions_used[self.seats.span(at).start] += 1,
            None => self.seats.split(at),
        }
        Ok(action)
    }

    /// Beside a bare list of cards, a person may leave out the last stand.
    fn unwritten_stand(&self) -> Option<Action> {
        self.claim.noted.filter(|noted| !noted.actions.is_empty()).map(|_| Action::Stand)
    }

    /// Infers the next decision from the recorded hand. `None` if its own actions have run out.
    fn inferred_action(&self, recorded: &HandClaim) -> Option<Action> {
        if let Some(actions) = recorded.actions {
            return actions.get(self.used_by(self.round.active())).copied();
        }
        let at = self.seats.span(self.round.active()).start;
        let doubles_unmarked = u32::from(self.interpretation.doubles) >> at & 1 == 1;
        Some(if recorded.doubles || doubles_unmarked {
            Action::Double
        } else if recorded.cards.len() > self.round.hand().size() {
            Action::Hit
        } else if recorded.surrenders == Some(true) || self.interpretation.surrenders {
            Action::Surrender
        } else {
            Action::Stand
        })
    }

    /// Whether an unseen hole card could have made a natural, and ended the round at the deal.
    fn may_be_over(&self) -> bool {
        let (dealer, hand) = (&self.round.dealer, self.round.hand());
        let is_at_the_deal = hand.size() == 2 && !self.round.is_split();
        let may_be_natural = dealer.size() == 1 && matches!(dealer.first().rank.value(), 1 | 10);
        is_at_the_deal && may_be_natural && self.rules.peeks()
    }

    /// Returns the round, or fails if the record has cards or actions left over.
    fn finish(&self) -> Result<BlackjackRound<RecordedCard>, Stop> {
        // People write "stand" after a 21 or a double too, where the hand ends by itself.
        let is_harmless = self.claim.noted.is_some() && self.actions_left == [Action::Stand];
        if let Some(&action) = self.actions_left.first().filter(|_| !is_harmless) {
            let rule = Some(rule_of(action)).filter(|&rule| rule == Check::InsuranceOffer);
            let rule = rule.or(self.rule_that_ended_play());
            return Err(Halt::Illegal(Illegal::ActionAfterRound(action)).under(rule));
        }
        self.check_finished_hands()?;
        if let Some(&with) = self.claim.dealer.get(self.round.dealer.size()) {
            let finished = hand_so_far(&self.round.dealer);
            let illegal = Illegal::DrawsOn { holder: Holder::Dealer, finished, with };
            return Err(Halt::Illegal(illegal).under(self.dealers_rule()));
        }
        Ok(self.round)
    }

    fn check_finished_hands(&self) -> Result<(), Stop> {
        for (at, hand) in self.round.hands().iter().enumerate() {
            if self.seats.is_seated()
                && self.round.is_finished(at, self.rules)
                && let Some(with) = self.surplus(at, hand)
            {
                let rule =
                    if hand.doubled { Some(Check::Doubles) } else { self.rule_that_ended_play() };
                let illegal = Illegal::HandGoesOn { finished: hand_so_far(hand), with };
                return Err(Halt::Illegal(illegal).under(rule));
            }
        }
        Ok(())
    }

    fn surplus(&self, at: usize, hand: &Hand<RecordedCard>) -> Option<Surplus> {
        let Some(recorded) = self.seats.recorded(at) else { return Some(Surplus::Split) };
        if let Some(&card) = recorded.cards.get(hand.size()) {
            return Some(Surplus::Card(card));
        }
        recorded.actions?.get(self.used_by(at)).copied().map(Surplus::Action)
    }

    /// How many of its own actions the hand at this place has used.
    fn used_by(&self, at: usize) -> usize {
        self.own_actions_used[self.seats.span(at).start]
    }

    fn rule_that_ended_play(&self) -> Option<Check> {
        if self.round.dealer_natural() {
            Some(Check::Peek)
        } else {
            self.round.is_split().then_some(Check::Splits)
        }
    }

    fn dealers_rule(&self) -> Option<Check> {
        let dealer = &self.round.dealer;
        (dealer.is_soft() && dealer.total() == 17 && self.round.dealer_plays(self.rules))
            .then_some(Check::Soft17)
    }

    fn with_broken_rule(&self, stop: Stop) -> Stop {
        let rule = match (&stop.halt, self.round.turn) {
            (Halt::Short(_), Turn::Dealer) => self.dealers_rule(),
            (Halt::WrongCard { .. } | Halt::Inconsistent { .. }, Turn::Hand) => {
                self.round.is_split().then_some(Check::Splits)
            }
            _ => stop.rule,
        };
        Stop { rule, ..stop }
    }
}
