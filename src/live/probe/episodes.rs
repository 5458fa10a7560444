//! The end of every try: its open rounds are finished, and the wallet is reconciled.

use super::client::TableClient;
use super::log::{Episode, Exchange, ProbedRound, TrialOutcome, WalletCheck};
use crate::audit::Test;
use crate::game::Fraction;
use crate::live::protocol::{Method, TableAnswer};
use crate::live::state::{RoundState, net};
use crate::text::Invalid;

impl TableClient<'_> {
    fn episode_start(&self) -> usize {
        self.log.episodes.last().map_or(0, |episode| episode.exchanges.end)
    }

    /// Ends the episode, logs it, and returns the outcome that was logged.
    pub fn conclude(
        &mut self,
        test: Option<Test>,
        outcome: Result<TrialOutcome, Invalid>,
    ) -> TrialOutcome {
        let wallet = self.finish_open_rounds(test).and_then(|()| self.reconcile());
        let outcome = match (outcome, &wallet, &self.stuck) {
            (Ok(failed @ TrialOutcome::Failed(_)), ..) => failed,
            (_, _, Some(Invalid { message: stuck, .. })) if test == Some(Test::StackedSplits) => {
                TrialOutcome::Failed(stuck.clone())
            }
            (Err(Invalid { message: cause, .. }), ..) => TrialOutcome::Unknown(cause),
            (_, Err(Invalid { message: cause, .. }), _) => TrialOutcome::Unknown(cause.clone()),
            (Ok(outcome), Ok(_), _) => outcome,
        };
        if wallet.is_err() {
            self.wallet = None;
        }
        let rounds = self.log.rounds.iter().filter_map(|dealt| dealt.state.valid_round());
        self.staked =
            rounds.fold(Fraction::ZERO, |sum, round| sum + round.staked(&self.live.table));
        self.log.episodes.push(Episode {
            test,
            exchanges: self.episode_start()..self.log.exchanges.len(),
            outcome: outcome.clone(),
            conflict: self.conflict.take(),
            wallet: wallet.unwrap_or(WalletCheck::Unknown),
        });
        outcome
    }

    fn finish_open_rounds(&mut self, test: Option<Test>) -> Result<(), Invalid> {
        if let Some(stuck) = &self.stuck {
            return Err(stuck.clone());
        }
        if test.is_some() || self.has_broken_bet() {
            self.current()?;
        }
        let rounds = self.log.fresh_rounds().iter().rev().map(|dealt| &dealt.state);
        for open in rounds.filter(|state| state.is_open).cloned().collect::<Vec<RoundState>>() {
            if self.finish(open)?.is_open {
                self.ask(&Method::Last.into())?;
            }
        }
        let in_use = self.log.pairs.last().and_then(|pair| pair.commitment());
        let mut rounds =
            self.log.fresh_rounds().iter().filter_map(|dealt| dealt.state.valid_round());
        if in_use.is_none() || rounds.any(|round| round.commitment.as_ref() != in_use) {
            self.seeds()?;
        }
        Ok(())
    }

    /// Whether a bet broke off, so that it may have dealt a round that nobody saw.
    fn has_broken_bet(&self) -> bool {
        self.log.exchanges[self.episode_start()..].iter().any(Exchange::is_broken_bet)
    }

    fn reconcile(&mut self) -> Result<WalletCheck, Invalid> {
        let of_round = |state: &RoundState| {
            net(state.valid_round().filter(|_| !state.is_open)?, &self.live.table)
        };
        let mut rounds = self.log.fresh_rounds().iter();
        let fresh =
            rounds.try_fold(Fraction::ZERO, |sum, dealt| Some(sum + of_round(&dealt.state)?));
        let (Some((trusted, earlier)), Some(fresh)) = (self.wallet.clone(), fresh) else {
            self.wallet = Some((self.balance()?, Fraction::ZERO));
            return Ok(WalletCheck::Unknown);
        };
        // The sum carries on while the balance agrees, so no small shortfall hides in rounding.
        let net = earlier + &fresh;
        let (mut poller, pace) = (self.poller, self.live.adapter.pace);
        let balance = poller.balance(&trusted, &net, pace, || self.balance())?;
        self.poller = poller;
        if balance.follows_from(&trusted, &net) {
            self.wallet = Some((trusted, net));
            return Ok(WalletCheck::AddsUp);
        }
        let moved = balance.amount.meant() - (trusted.amount.meant() + &net - &fresh);
        self.wallet = Some((balance, Fraction::ZERO));
        if self.has_broken_bet() && !self.has_seen_every_round()? {
            return Ok(WalletCheck::Unknown);
        }
        Ok(WalletCheck::Off { due: fresh, moved })
    }

    /// Whether the table's nonce, or else its last round, shows that the probe has missed no round.
    fn has_seen_every_round(&mut self) -> Result<bool, Invalid> {
        let (seeds, log) = (self.seeds()?, &self.log);
        let is_under_pair = |dealt: &&ProbedRound| log.pair_of(dealt) + 1 == log.pairs.len();
        let fresh = log.fresh_rounds().len();
        let earlier = log.rounds[..log.rounds.len() - fresh].iter().filter(is_under_pair);
        let last_nonce = earlier.filter_map(|dealt| dealt.state.nonce).max();
        let first_due =
            last_nonce.map_or(self.live.table.first_nonce, |last| last.saturating_add(1));
        let exchanges = &log.exchanges[self.episode_start()..];
        let has_rotated = exchanges.iter().any(|it| it.request.method == Method::Rotate);
        if self.live.counts_rounds()
            && (fresh == 0 || !has_rotated)
            && seeds.nonce == first_due.checked_add(fresh as u64)
        {
            return Ok(true);
        }
        // This call is not logged, since the last round may be from before the probe.
        let last = self.live.adapter.call(Some(&self.session), &Method::Last.into())?;
        let (TableAnswer::Done(last), 0) = (last, fresh) else { return Ok(false) };
        let Some(last) = RoundState::read_if_any(Method::Last, &last)? else { return Ok(true) };
        let is_older = last.names_other_commitment(Some(&seeds.commitment));
        Ok(self.log.round(&last.id).is_some() || (self.log.rounds.is_empty() && is_older))
    }
}
