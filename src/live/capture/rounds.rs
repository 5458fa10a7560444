//! Plays one round, and writes it down.

use super::Capture;
use super::book::Pending;
use super::schedule::Stretch;
use crate::game::blackjack::{Action, times_taken};
use crate::game::{Amount, Fraction};
use crate::live::protocol::Request;
use crate::live::state::{State, doubles, is_insured, net, staked};
use crate::live::strategy::{MOST_DECISIONS, basic, hand_of};
use crate::record::{HandRecord, Header, Round, Stakes};
use anyhow::{Context, Result, ensure};
use serde_json::json;

/// Whether the hands are not those that these decisions make, as when a table plays for the player.
fn departs_from(round: &Round, asked: &[Action]) -> bool {
    let taken = |action| times_taken(asked, action);
    let cards: usize = round.hands().iter().map(|hand| hand.cards().len()).sum();
    let due = 2 + 2 * taken(Action::Split) + taken(Action::Hit) + taken(Action::Double);
    // The peek for a natural may cut a decision off.
    let dealer = HandRecord { cards: round.dealer.clone(), ..HandRecord::default() };
    let is_natural = hand_of(&dealer).is_some_and(|hand| hand.is_two_card_21());
    let differs = cards != due || doubles(round) > taken(Action::Double);
    round.hands.is_some()
        && ((differs && !is_natural) || (is_insured(round) && taken(Action::Insurance) == 0))
}

impl Capture<'_> {
    pub(super) fn stretch(&self) -> &Stretch {
        let held = &self.book.held;
        let before = held.epochs.saturating_sub(1) * self.schedule.rounds_per_epoch;
        self.schedule.at(before + held.pair.as_ref().map_or(0, |pair| pair.turns))
    }

    pub(super) fn next_stakes(&self) -> Result<Stakes> {
        let (stretch, targets) = (self.stretch(), self.targets());
        let mut bets = stretch.bets.clone();
        for &bet in self.live.bets.iter().filter(|&&bet| targets.wants(bet)) {
            if !(bet.is_side_bet() && stretch.forbids_side_bets) {
                bets.push(bet);
            }
        }
        Ok(self.live.stakes(&stretch.stake, bets)?)
    }

    pub(super) fn play(&mut self) -> Result<()> {
        let stakes = self.next_stakes()?;
        let request = self.untaken.take().map_or_else(|| Request::bet(&stakes), Ok)?;
        let (state, asked) = self.send(request).and_then(|dealt| self.play_out(dealt))?;
        let mut round = state.round?;
        if departs_from(&round, &asked) {
            round.note = Some(json!({"the table gave these actions": round.actions}).into());
            round.actions = Some(asked);
        }
        if stakes.hand.is_some() && !stakes.bets.is_empty() {
            round.bets_requested = Some(stakes.bets.iter().map(|&(bet, _)| bet).collect());
        }
        let booked = round.stake.as_ref().map(Amount::meant);
        let is_as_asked = booked.is_none() || stakes.hand.is_none() || booked == stakes.hand;
        round.stake = round.stake.or(stakes.hand.map(Amount::of));
        self.record(round)?;
        ensure!(
            is_as_asked,
            "the table booked round {} at another stake than was asked for",
            state.id
        );
        Ok(())
    }

    fn send(&mut self, request: Request) -> Result<State> {
        let method = request.method;
        let answer = self.save_and_ask(&Pending { request, rotation: None })?;
        Ok(State::read(method, &answer.result(method)?)?)
    }

    /// Gives the settled round, and the decisions that it took from here.
    pub(super) fn play_out(&mut self, mut state: State) -> Result<(State, Vec<Action>)> {
        let mut asked = Vec::new();
        while state.is_open {
            ensure!(asked.len() < MOST_DECISIONS, "round {} does not end", state.id);
            let action = self.decide(&state, &asked)?;
            let next = self.send(Request::act(&state.id, action)?)?;
            ensure!(
                next.id == state.id,
                "an action on round {} was answered with round {}",
                state.id,
                next.id
            );
            asked.push(action);
            state = next;
        }
        Ok((state, asked))
    }

    fn decide(&self, state: &State, asked: &[Action]) -> Result<Action> {
        let (round, table) = (state.round.clone()?, &self.live.table);
        let one_more =
            staked(&round, table) + round.stake.map_or(Fraction::ZERO, |stake| stake.meant());
        let mut offers = state.offers.clone();
        if !self.can_afford(&one_more) {
            offers.retain(|action| {
                !matches!(action, Action::Double | Action::Split | Action::Insurance)
            });
        }
        match self.targets().action(state, &offers) {
            Some(action) => Ok(action),
            None => Ok(basic(state, &offers, asked, &self.live.chart, table)?),
        }
    }

    pub(super) fn record(&mut self, mut round: Round) -> Result<()> {
        round.time.get_or_insert_with(|| json!(self.clock.now()).into());
        round.phase.clone_from(&self.stretch().phase);
        self.follow_table(&round)?;
        let before = self.book.held.balance.clone().context("the capture has no balance")?;
        let net = net(&round, &self.live.table).unwrap_or_default();
        let (mut patience, pace) = (self.patience, self.live.adapter.pace);
        let balance = patience.balance(&before, &net, pace, || self.read_balance())?;
        self.patience = patience;

        let pair = self.book.held.open_pair().context("the capture has no seed pair")?;
        // Anything may have moved the wallet while nobody watched.
        let was_moved = self.is_after_break && !balance.follows_from(&before, &net);
        let header =
            Header { sole_use_of_wallet: was_moved.then_some(false), ..pair.label.clone() };
        round.balance = Some(Box::new(balance));
        self.book.write(&header, Some(round), self.live)?;
        self.is_after_break = false;
        self.terms.progress.advance(1);
        Ok(())
    }
}
