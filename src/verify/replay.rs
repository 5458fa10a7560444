//! Plays a recorded round through the rules engine, with its shoe or without.

use super::feed::{Feed, Stop, ordinal, wrong_card};
use super::{Check, Fault, claims, payout};
use crate::core::{Card, Seen};
use crate::game::blackjack::{Action, Turn};
use crate::game::{
    Amount, BaccaratRound, Bet, BlackjackRound, Game, Hand, Paytable, Played, Rules, fraction,
};
use crate::record::{Reported, Round};
use crate::table::Table;
use crate::text::joined;
use crate::verdict::Verdict;
use std::cmp::Reverse;

/// For each count of hands, every order in which splits can have made their boundaries.
const SPLIT_ORDERS: [&[&[usize]]; 5] =
    [&[&[]], &[&[]], &[&[]], &[&[1], &[2]], &[&[1, 2], &[1, 3], &[2], &[3, 1], &[3, 2]]];

#[derive(Debug, Clone)]
pub struct Replay {
    /// What the record shows of each card, in draw order. `None` if it does not show the card, or not which one it was.
    pub drawn: Vec<Option<Seen>>,
    /// `Ok(None)` for a run of cards that cannot be played without its decisions.
    pub(super) end: Result<Option<Played>, Stop>,
    /// With no shoe, the engine was given stand-ins for these.
    pub(super) dealer_guessed: bool,
    pub(super) suits_guessed: bool,
}

impl Replay {
    /// Whether no card that it reached differs from the shoe.
    pub fn fits(&self) -> bool {
        match &self.end {
            Err(Stop::Fault(fault)) => fault.check != Check::Cards,
            Err(Stop::OutOfCards) => false,
            Err(Stop::Short(_)) | Ok(_) => true,
        }
    }

    pub fn is_whole(&self) -> bool {
        self.end.is_ok()
    }

    /// A run of cards that was paid at baccarat is one round, however many it lists.
    pub fn cards_used(&self, record: &Round) -> usize {
        match &self.end {
            Ok(Some(Played::Baccarat(round))) if record.is_settled() => {
                round.player.cards().len() + round.banker.cards().len()
            }
            _ => self.drawn.len(),
        }
    }

    pub fn shown(&self) -> impl Iterator<Item = Seen> {
        self.drawn.iter().flatten().copied()
    }

    /// Whether the cards drawn lie at this place. It is far cheaper than another replay.
    pub fn lies_at(&self, shoe: &[Card], start: usize, count: usize) -> bool {
        let fits = |(at, seen): (usize, &Option<Seen>)| {
            shoe.get(start + at).is_some_and(|&card| seen.is_none_or(|seen| seen.fits(card)))
        };
        self.drawn.iter().take(count).enumerate().all(fits)
    }

    /// What the record's play and payouts come to, for a replay that fits.
    pub(super) fn verdict(&self, table: &Table, record: &Round) -> Verdict {
        let settled = claims::check(table, record, self)
            .and_then(|played| payout::check(table, record, self, played));
        settled.map_or_else(|fault| fault.verdict, |_| Verdict::Pass)
    }
}

/// `shoe` is the whole shoe and the place at which the round starts.
pub fn replay(table: &Table, record: &Round, shoe: Option<(&[Card], usize)>) -> Replay {
    let run = |end| Replay {
        drawn: record.cards().iter().copied().map(Some).collect(),
        end,
        dealer_guessed: false,
        suits_guessed: false,
    };
    if let Some(Err(stop)) = shoe.map(|(shoe, start)| compare_run(record.cards(), shoe, start)) {
        return run(Err(stop));
    }
    let attempt = |splits| {
        let mut feed = Feed::new(table, record, shoe, splits);
        let end = match table.game {
            Game::Blackjack => Replayer::new(table, record, &mut feed)
                .play()
                .map(|round| round.map(Played::Blackjack)),
            Game::Baccarat => {
                play_baccarat(table, record, &mut feed).map(|round| round.map(Played::Baccarat))
            }
        };
        Replay {
            drawn: feed.drawn,
            end,
            dealer_guessed: feed.dealer_guessed,
            suits_guessed: feed.suits_guessed,
        }
    };
    let best = match SPLIT_ORDERS.get(record.hands().len()).unwrap_or(&SPLIT_ORDERS[0]) {
        [only] => attempt(only),
        orders => best_reading(
            table,
            record,
            orders.iter().copied().map(attempt).collect(),
            shoe.is_some(),
        ),
    };
    let is_run =
        record.house().is_empty() && (table.game == Game::Baccarat || matches!(best.end, Ok(None)));
    if is_run { Replay { suits_guessed: best.suits_guessed, ..run(best.end) } } else { best }
}

/// Hands do not show the order of their resplits, so a record gets the reading that serves it best.
fn best_reading(
    table: &Table,
    record: &Round,
    mut readings: Vec<Replay>,
    has_shoe: bool,
) -> Replay {
    if readings.iter().any(Replay::is_whole) {
        readings.retain(Replay::is_whole);
    }
    let harm = |reading: &&Replay| {
        (reading.is_whole().then(|| reading.verdict(table, record)), Reverse(reading.drawn.len()))
    };
    let mut best = readings.iter().min_by_key(harm).expect("there is an order of splits").clone();
    // With no shoe to decide between them, a card's turn is known only where they all agree.
    for (at, card) in best.drawn.iter_mut().enumerate().filter(|_| !has_shoe) {
        card.take_if(|&mut card| {
            readings.iter().any(|reading| reading.drawn.get(at) != Some(&Some(card)))
        });
    }
    best
}

fn compare_run(cards: &[Seen], shoe: &[Card], start: usize) -> Result<(), Stop> {
    for (at, &seen) in cards.iter().enumerate() {
        let dealt = *shoe.get(start + at).ok_or(Stop::OutOfCards)?;
        if !seen.fits(dealt) {
            return Err(wrong_card(&format!("the {} card", ordinal(at)), start + at, dealt, seen));
        }
    }
    Ok(())
}

fn illegal(rule: impl Into<Option<Check>>, message: String) -> Stop {
    Stop::Fault(Fault::fail(Check::Play, message).under(rule))
}

fn symbols(cards: &[Card]) -> String {
    joined(cards.iter().map(|&card| Seen::from(card).symbol()), " ")
}

fn play_baccarat(
    table: &Table,
    record: &Round,
    feed: &mut Feed,
) -> Result<Option<BaccaratRound>, Stop> {
    let round = match BaccaratRound::play(table.rules.deal, feed) {
        Ok(round) => round,
        // A run of cards may be of any length.
        Err(Stop::Short(_) | Stop::OutOfCards) if !feed.is_seated() => return Ok(None),
        Err(Stop::Short(fault)) => return Err(Stop::Short(fault.under(Check::Tableau))),
        Err(stop) => return Err(stop),
    };
    for (name, side, recorded) in
        [("player", round.player, &record.player), ("banker", round.banker, &record.banker)]
    {
        if let Some(extra) = recorded.as_ref().and_then(|cards| cards.get(side.cards().len())) {
            let message = format!(
                "the {name} takes {}, but the drawing rules stop at {}",
                extra.symbol(),
                symbols(side.cards())
            );
            return Err(illegal(Check::Tableau, message));
        }
    }
    Ok(Some(round))
}

/// Takes the record's decisions at blackjack, or reads them off its hands.
struct Replayer<'a, 'b> {
    rules: &'a Rules,
    pays: &'a Paytable,
    record: &'a Round,
    feed: &'a mut Feed<'b>,
    round: BlackjackRound,
    actions: &'a [Action],
    /// How many of its own decisions each recorded hand has used.
    own_actions_used: [usize; crate::record::limits::HANDS],
}

impl<'a, 'b> Replayer<'a, 'b> {
    fn new(table: &'a Table, record: &'a Round, feed: &'a mut Feed<'b>) -> Self {
        let actions = record.actions.as_deref().unwrap_or_default();
        let (rules, pays) = (&table.rules, &table.pays);
        Self {
            rules,
            pays,
            record,
            feed,
            round: BlackjackRound::EMPTY,
            actions,
            own_actions_used: Default::default(),
        }
    }

    fn play(mut self) -> Result<Option<BlackjackRound>, Stop> {
        if !self.feed.is_seated() && self.record.actions.is_none() {
            return Ok(None);
        }
        match self.play_out() {
            Ok(()) => {}
            // With no decisions and no hands, the record is a run of cards after all.
            Err(Stop::Short(_))
                if !self.feed.is_seated() && self.record.actions == Some(Vec::new()) =>
            {
                return Ok(None);
            }
            // A card that a finished hand should not have is the cause of whatever differs after it.
            Err(stop) => return self.no_extra_cards().and(Err(self.with_rule(stop))),
        }
        if let Some(action) = self.actions.first() {
            let rule = if matches!(action, Action::Insurance | Action::NoInsurance) {
                Some(Check::InsuranceOffer)
            } else {
                self.rule()
            };
            return Err(illegal(
                rule,
                format!("the record goes on with \"{action}\", but the round was over"),
            ));
        }
        self.no_extra_cards()?;
        if let Some(extra) = self.record.house().get(self.round.dealer.size()) {
            let (extra, held, total) =
                (extra.symbol(), symbols(self.round.dealer.cards()), self.round.dealer.total());
            let message = format!(
                "the dealer takes {extra}, but the rules end the dealer's hand at {held} ({total})"
            );
            return Err(illegal(self.dealer_rule(), message));
        }
        Ok(Some(self.round))
    }

    fn play_out(&mut self) -> Result<(), Stop> {
        self.round.deal(self.rules, self.feed)?;
        while self.round.turn != Turn::Over {
            let action = if self.round.turn == Turn::Insurance {
                self.insurance_decision()
            } else {
                self.hand_decision()?
            };
            self.round.apply(action, self.rules, self.feed)?;
        }
        Ok(())
    }

    fn insurance_decision(&mut self) -> Action {
        match self.actions {
            [action @ (Action::Insurance | Action::NoInsurance), rest @ ..] => {
                self.actions = rest;
                *action
            }
            _ if self.record.insured == Some(true) || claims::has_insurance_bet(self.record) => {
                Action::Insurance
            }
            _ => Action::NoInsurance,
        }
    }

    fn hand_decision(&mut self) -> Result<Action, Stop> {
        let (at, hand) = (self.round.active(), *self.round.hand());
        let span = self.feed.span(at);
        let recorded = (span.len() == 1).then(|| self.feed.recorded_hand(span.start));
        let own_actions = recorded.and_then(|hand| hand.actions.as_deref());
        let own_action =
            own_actions.map(|actions| actions.get(self.own_actions_used[span.start]).copied());
        let action = match (&self.record.actions, recorded) {
            (Some(_), _) => self.actions.split_off_first().copied(),
            (None, None) => Some(Action::Split),
            (None, Some(recorded)) => {
                own_action.unwrap_or_else(|| Some(self.read_off(recorded, &hand)))
            }
        };
        let held = || format!("{} ({})", symbols(hand.cards()), hand.total());
        let Some(action) = action else {
            return Err(Stop::Short(Fault::fail(
                Check::Play,
                format!("the actions stop while {} is still in play", held()),
            )));
        };
        let legal = self.round.legal(self.rules);
        if !legal.contains(action) {
            let rule = match action {
                Action::Double => Check::Doubles,
                Action::Surrender => Check::Surrender,
                Action::Insurance | Action::NoInsurance => Check::InsuranceOffer,
                Action::Split | Action::Hit | Action::Stand => Check::Splits,
            };
            let message = format!(
                "the record plays \"{action}\" on {}, where the rules allow only {}",
                held(),
                joined(legal.iter(), ", ")
            );
            return Err(illegal(rule, message));
        }
        if self.feed.is_seated() && (action == Action::Split) != (span.len() > 1) {
            return Err(illegal(
                Check::Splits,
                format!("the actions and the hands disagree on whether {} was split", held()),
            ));
        } else if own_action.is_some_and(|own| own != Some(action)) {
            return Err(illegal(
                None,
                format!("the round's actions and the hand's own disagree on {}", held()),
            ));
        }
        match recorded {
            Some(_) => self.own_actions_used[span.start] += 1,
            None if self.feed.is_seated() => self.feed.split(at),
            None => {}
        }
        Ok(action)
    }

    /// A hand is doubled only if it says so, or if it is the only one of a round that does.
    fn read_off(&self, recorded: &crate::record::HandRecord, hand: &Hand) -> Action {
        let doubled =
            recorded.doubled.or(self.record.doubled.filter(|_| self.record.hands().len() == 1));
        match () {
            () if doubled == Some(true) => Action::Double,
            () if recorded.cards().len() > hand.size() => Action::Hit,
            () if recorded.result == Some(Reported::Surrender)
                || self.got_half_back(recorded) == Some(true) =>
            {
                Action::Surrender
            }
            () => Action::Stand,
        }
    }

    /// Only a surrender returns half the stake. `None` if the record does not give enough to tell.
    fn got_half_back(&self, recorded: &crate::record::HandRecord) -> Option<bool> {
        let record = self.record;
        if !self.round.legal(self.rules).contains(Action::Surrender) {
            return Some(false);
        } else if record
            .multiplier
            .as_ref()
            .is_some_and(|times| record.bets.is_none() && times.matches(&fraction(1, 2_u8)))
        {
            return Some(true);
        }
        let without_bets = || {
            record.bets().try_fold(record.wagered.as_ref()?.meant(), |rest, (_, wager)| {
                Some(rest - wager.stake.as_ref()?.meant())
            })
        };
        let stake = record
            .stake
            .as_ref()
            .or(recorded.stake.as_ref())
            .map(Amount::meant)
            .or_else(without_bets)?;
        let half = self.pays.pay(&stake, &fraction(1, 2_u8));
        // Rounded, it may equal a loss or a push, and then only a dealer who drew nothing points to it.
        if (half.is_zero() || half == stake) && record.house().len() != 2 {
            return None;
        } else if let Some(payout) = recorded.payout.as_ref().or(recorded.base_payout.as_ref()) {
            return Some(payout.matches(&half));
        }
        let with_bets = record.bets().try_fold(half, |sum, (name, wager)| {
            let price = |bet| self.pays.bet(bet, Played::Blackjack(self.round).category(bet));
            let due = || Some(self.pays.pay(&wager.stake.as_ref()?.meant(), &price(name.known()?)));
            Some(sum + wager.payout.as_ref().map(Amount::meant).or_else(due)?)
        });
        Some(record.payout.as_ref()?.matches(&with_bets?))
    }

    fn no_extra_cards(&self) -> Result<(), Stop> {
        let finished = self
            .round
            .hands()
            .iter()
            .enumerate()
            .filter(|&(at, _)| self.round.is_finished(at, self.rules));
        for (at, hand) in finished.filter(|_| self.feed.is_seated()) {
            let span = self.feed.span(at);
            let recorded = self.feed.recorded_hand(span.start);
            let unused_action = recorded
                .actions
                .as_ref()
                .and_then(|actions| actions.get(self.own_actions_used[span.start]));
            let more = match (recorded.cards().get(hand.size()), unused_action) {
                _ if span.len() > 1 => "a split".into(),
                (Some(card), _) => card.symbol(),
                (None, Some(action)) => format!("\"{action}\""),
                (None, None) => continue,
            };
            let message = format!(
                "the hand was finished at {} ({}), but the record goes on with {more}",
                symbols(hand.cards()),
                hand.total()
            );
            return Err(illegal(
                if hand.doubled { Some(Check::Doubles) } else { self.rule() },
                message,
            ));
        }
        Ok(())
    }

    /// The rule that ended the player's turn early, if one did.
    fn rule(&self) -> Option<Check> {
        if self.round.dealer_natural() {
            Some(Check::Peek)
        } else {
            self.round.is_split().then_some(Check::Splits)
        }
    }

    fn dealer_rule(&self) -> Option<Check> {
        (self.round.dealer.is_soft() && self.round.dealer.total() == 17).then_some(Check::Soft17)
    }

    fn with_rule(&self, stop: Stop) -> Stop {
        match stop {
            Stop::Short(fault) if self.round.turn == Turn::Dealer => {
                Stop::Short(fault.under(self.dealer_rule()))
            }
            Stop::Fault(fault)
                if fault.check == Check::Cards
                    && self.round.is_split()
                    && self.round.turn == Turn::Hand =>
            {
                Stop::Fault(fault.under(Check::Splits))
            }
            other => other,
        }
    }
}

/// The rule under which an audit reports a bet.
pub fn rule_of(bet: Bet) -> Check {
    match bet {
        Bet::Insurance => Check::Insurance,
        Bet::PerfectPairs => Check::PerfectPairs,
        Bet::TwentyOnePlusThree => Check::TwentyOnePlusThree,
        _ => Check::BaccaratBets,
    }
}
