//! Plays one round, and writes it down.

use super::Capture;
use super::file::Pending;
use super::schedule::StakingRun;
use super::watch::shortfall;
use crate::deal::Stakes;
use crate::game::blackjack::Action;
use crate::game::{Fraction, decimal};
use crate::live::protocol::{Method, TableRequest};
use crate::live::state::{RoundState, net};
use crate::live::strategy::{MOST_DECISIONS, basic};
use crate::record::{Header, Round, RoundRequest};
use crate::report::words;
use crate::verify::{disobedience, disobedience_in_bets};
use anyhow::{Context, Result, ensure};
use serde_json::json;

/// How the table disobeyed in this round, in words. `pair` is the header of its seed pair.
fn fault_in(round: &Round, pair: &Header) -> Option<String> {
    if let Some(disobedience) = disobedience(round) {
        return Some(words::disobedience(&disobedience));
    }
    let (used, given) = round.client_seed.as_ref().zip(pair.client_seed.as_ref())?;
    (used != given).then(|| words::OTHER_CLIENT_SEED.into())
}

impl Capture<'_> {
    pub(super) fn staking_run(&self) -> &StakingRun {
        let saved = &self.file.saved;
        let before = saved.epochs.saturating_sub(1) * self.schedule.rounds_per_epoch;
        self.schedule.at(before + saved.pair.as_ref().map_or(0, |pair| pair.turns))
    }

    pub(super) fn next_stakes(&self) -> Result<Stakes> {
        let (staking_run, targets) = (self.staking_run(), self.targets());
        let mut bets = staking_run.bets.clone();
        for &bet in self.live.bets.iter().filter(|&&bet| targets.wants(bet)) {
            if !(bet.is_side_bet() && staking_run.forbids_side_bets) {
                bets.push(bet);
            }
        }
        Ok(self.live.stakes(&staking_run.stake, bets)?)
    }

    pub(super) fn play(&mut self) -> Result<()> {
        let stakes = self.next_stakes()?;
        let bet = self.untaken_bet.take().map_or_else(|| TableRequest::bet(&stakes), Ok)?;
        let mut request = bet.as_round_request(self.balance.clone());
        let answer = self.save_and_ask(&Pending { request: bet, rotation: None })?;
        if !answer.is_done() && self.stop_if_stake_is_kept(&answer)? {
            return Ok(());
        }
        let dealt = RoundState::read(Method::Bet, &answer.result(Method::Bet)?)?;
        let mut round = self.play_out(dealt, &mut request)?.round?;
        round.stake = round.stake.or(request.stake.clone());
        round.request = Some(Box::new(request));
        self.record(round)
    }

    /// Plays the round to its end and returns it. The decisions are added to `request`.
    pub(super) fn play_out(
        &mut self,
        mut state: RoundState,
        request: &mut RoundRequest,
    ) -> Result<RoundState> {
        while state.is_open {
            ensure!(request.actions().len() < MOST_DECISIONS, "round {} does not end", state.id);
            let action = self.decide(&state, request)?;
            let pending =
                Pending { request: TableRequest::act(&state.id, action)?, rotation: None };
            let answer = self.save_and_ask(&pending)?;
            let next = RoundState::read(Method::Act, &answer.result(Method::Act)?)?;
            ensure!(
                next.id == state.id,
                "an action on round {} was answered with round {}",
                state.id,
                next.id
            );
            request.add_decision(&state.offers, action);
            state = next;
        }
        Ok(state)
    }

    fn decide(&self, state: &RoundState, request: &RoundRequest) -> Result<Action> {
        let (round, table) = (state.round.clone()?, &self.live.table);
        let is_as_asked = disobedience_in_bets(request, &round).is_none();
        let one_more =
            round.staked(table) + round.stake.map_or(Fraction::ZERO, |stake| stake.meant());
        let mut offers = state.offers.clone();
        if !is_as_asked || self.ends_now() || !self.can_afford(&one_more) {
            offers.retain(|action| {
                !matches!(action, Action::Double | Action::Split | Action::Insurance)
            });
        }
        match self.targets().action(state, &offers) {
            Some(action) => Ok(action),
            None => Ok(basic(state, &offers, &request.actions(), &self.live.chart, table)?),
        }
    }

    pub(super) fn record(&mut self, mut round: Round) -> Result<()> {
        round.time.get_or_insert_with(|| json!(self.clock.now()).into());
        round.phase.clone_from(&self.staking_run().phase);
        if round.position.is_some() {
            self.live.note_position();
        }
        self.follow_table(&round)?;
        let before = self.file.saved.balance.clone().context("the capture has no balance")?;
        let known_net = net(&round, &self.live.table);
        let net = known_net.clone().unwrap_or_default();
        // A round that was in play when the capture was cut off has no request.
        let watched = round.request.as_ref().and_then(|request| request.balance.clone());
        let balance = self.balance_after(watched.as_ref().unwrap_or(&before), &net)?;

        let pair = self.file.saved.open_pair().context("the capture has no seed pair")?;
        // Anything may have moved the wallet while nobody watched.
        let was_moved = self.is_just_resumed
            && !match &watched {
                Some(watched) => watched.follows_from(&before, &Fraction::ZERO),
                None => balance.follows_from(&before, &net),
            };
        let header =
            Header { sole_use_of_wallet: was_moved.then_some(false), ..pair.label.clone() };
        let missing = watched
            .filter(|_| known_net.is_some() && !self.is_wallet_shared)
            .and_then(|watched| shortfall(&watched, &net, &balance));
        let balances_show_it = !was_moved && !pair.is_wallet_shared;
        let fault = fault_in(&round, &pair.label);
        round.balance = Some(Box::new(balance));
        self.file.write(&header, Some(round), self.live)?;
        self.is_just_resumed = false;
        self.terms.progress.advance(1);
        let theft = |sum| format!("the wallet lost {} more than the round did", decimal(sum));
        match (fault, missing) {
            (Some(fault), _) => self.stop(fault, Header::default())?,
            (None, Some(sum)) if balances_show_it => self.stop(theft(&sum), Header::default())?,
            (None, Some(sum)) => self.stop_for_theft(theft(&sum), sum.clone())?,
            (None, None) => {}
        }
        self.look_for_leak()
    }
}
