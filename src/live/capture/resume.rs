//! Finds out what became of the last request, without ever staking twice.

use super::Capture;
use super::file::{CUT_OFF_MARK, Pending, Rotation};
use crate::core::Nonce;
use crate::game::Amount;
use crate::live::protocol::{Method, Reveal, Seeds, TableAnswer, TableRequest};
use crate::live::state::RoundState;
use crate::record::{Header, RecordedGap, Round, RoundRequest};
use anyhow::Result;
use serde_json::json;

const ANSWER_LOST: &str =
    "the answer that settled a round was lost, and the table would not give it again";
const NOT_WATCHED: &str = "the table dealt it while the capture was stopped";

impl Capture<'_> {
    pub(super) fn catch_up(&mut self) -> Result<()> {
        let journal = self.file.pending()?;
        let saved = &self.file.saved;
        let (wallet, net, missed) =
            (saved.balance.clone(), &saved.net + &saved.doubted, saved.missed);
        let seeds = self.find_last_round(&journal)?;
        // A round that is known to be missing explains a wallet that has moved.
        let lacks_round = self.file.saved.missed > missed;
        if let Some(wallet) = wallet.filter(|_| !journal.is_empty() && !lacks_round) {
            self.doubt_wallet(&wallet, &(&self.file.saved.net - net))?;
        }
        self.file.forget_pending()?;
        self.close_if_retired(&seeds)
    }

    /// Finishes and records the journal's last round, and returns the seed pair in use.
    fn find_last_round(&mut self, journal: &[Pending]) -> Result<Seeds> {
        let latest = journal.iter().rfind(|pending| pending.request.method != CUT_OFF_MARK);
        let request = match latest {
            Some(Pending { request, rotation: Some(rotation) }) => {
                self.resume_rotation(request, rotation)?;
                None
            }
            pending => pending.map(|pending| pending.request.clone()),
        };
        self.read_balance()?;
        let seeds = self.seeds()?;
        let (latest, is_sure) = match (self.round_in_play()?, &request) {
            (Some(open), _) => (Some(open), true),
            (None, Some(request)) => self.ask_for_latest_round(request)?,
            (None, None) => (None, true),
        };
        match latest {
            Some(state) if state.round.as_ref().is_ok_and(|round| self.is_next(round, &seeds)) => {
                self.note_gap(state.nonce, None)?;
                self.doubt_round(journal, &state)?;
                // Anybody may have played on while the capture was stopped, so the round gets no request.
                let settled = self.play_out(state, &mut RoundRequest::default())?;
                self.record(settled.round?)?;
            }
            Some(state) if state.is_open => {
                self.warn("the account had a round in play that is not the capture's; it is finished, and not recorded");
                self.play_out(state, &mut RoundRequest::default())?;
                self.note_gap(seeds.nonce, Some(NOT_WATCHED))?;
            }
            _ if self.is_open_pair(&seeds) => self.note_unanswered(request, is_sure, &seeds)?,
            _ => {}
        }
        Ok(seeds)
    }

    fn is_open_pair(&self, seeds: &Seeds) -> bool {
        let ours = self.file.saved.open_pair().and_then(|pair| pair.label.commitment.as_ref());
        ours == Some(&seeds.commitment)
    }

    /// The account's latest round, and whether the table is known to have dealt none since.
    fn ask_for_latest_round(
        &mut self,
        request: &TableRequest,
    ) -> Result<(Option<RoundState>, bool)> {
        if let TableAnswer::Done(last) = self.ask(&Method::Last.into())? {
            return Ok((RoundState::read_if_any(Method::Last, &last)?, true));
        }
        // With no round in play, resending an action can stake nothing. Resending a bet could.
        if request.method == Method::Act
            && let TableAnswer::Done(again) = self.ask(request)?
        {
            let state = RoundState::read(Method::Act, &again)?;
            return Ok((Some(state).filter(|state| !state.is_open), false));
        }
        Ok((None, false))
    }

    /// Whether this is the round that the capture would have played next, and is not yet saved.
    fn is_next(&self, round: &Round, seeds: &Seeds) -> bool {
        let Some(pair) = self.file.saved.open_pair() else { return false };
        let on_a_bet = || round.bets().find_map(|(_, wager)| wager.stake.as_ref());
        let stake = round.stake.as_ref().or_else(on_a_bet);
        let is_later =
            self.live.has_long_shoes() || round.nonce.is_none() || round.nonce > pair.last_nonce;
        let is_under_pair = match &round.commitment {
            Some(_) => round.commitment == pair.label.commitment,
            None => self.is_open_pair(seeds) && round.nonce < seeds.nonce,
        };
        is_under_pair
            && is_later
            && pair.turns < self.schedule.rounds_per_epoch
            && round.id.as_ref().map(|id| id.value()) != self.file.saved.last_id
            && stake.map(Amount::meant).is_none_or(|stake| stake == self.staking_run().stake)
    }

    /// Records a gap for a request that gave no round, or keeps it to resend if it is an untaken
    /// bet.
    fn note_unanswered(
        &mut self,
        request: Option<TableRequest>,
        is_sure: bool,
        seeds: &Seeds,
    ) -> Result<()> {
        let gaps = self.file.saved.gaps;
        let may_be_lost = request.is_some() && !is_sure;
        self.note_gap(seeds.nonce, may_be_lost.then_some(ANSWER_LOST))?;
        if self.file.saved.gaps == gaps {
            self.untaken_bet = request.filter(|request| request.method == Method::Bet);
        }
        Ok(())
    }

    /// Records what is missing before the nonce `next`. Where nonces do not count rounds, only a
    /// `suspicion` tells of a gap.
    fn note_gap(&mut self, next: Option<Nonce>, suspicion: Option<&str>) -> Result<()> {
        let Some(pair) = self.file.saved.open_pair().cloned() else { return Ok(()) };
        let table = &self.live.table;
        let (first_nonce, last_nonce) = match (self.live.counts_rounds(), next) {
            (true, Some(next)) => {
                let due = pair.next_nonce(table);
                if next <= due {
                    return Ok(());
                }
                (due, next - 1)
            }
            _ if suspicion.is_none() => return Ok(()),
            _ => {
                let first = pair.last_nonce.unwrap_or(table.first_nonce);
                (first, next.unwrap_or(first).max(first))
            }
        };
        let reason = suspicion.unwrap_or(NOT_WATCHED);
        self.warn(&format!("a gap is recorded at nonce {first_nonce}: {reason}"));
        let gap = RecordedGap { first_nonce, last_nonce, reason: json!(reason).into() };
        self.file.write(&Header { gaps: Some(vec![gap]), ..pair.label }, None, self.live)
    }

    fn resume_rotation(&mut self, request: &TableRequest, rotation: &Rotation) -> Result<()> {
        let (retiring, now) = (&rotation.before.commitment, self.seeds()?);
        let was_made = now.commitment != *retiring;
        let mut seed = if was_made { self.revealed(retiring)? } else { None };
        let has_our_seed = now.client_seed.as_ref().is_none_or(|seed| request.asks_for(seed));
        if (was_made && !has_our_seed) || (!was_made && now.nonce != rotation.before.nonce) {
            // Somebody else has played or rotated, so the request is out of date.
            return Ok(());
        }
        if !was_made || (seed.is_none() && self.file.saved.open_pair().is_some()) {
            // A rotation stakes nothing. A table that knows the key gives its first answer again.
            let reveal: Reveal = match self.ask(request)? {
                TableAnswer::Refused(_) if was_made => Reveal::default(),
                answer => answer.read(Method::Rotate)?,
            };
            if was_made && self.seeds()?.commitment != now.commitment {
                return self.close(None, Some(&rotation.before), false);
            }
            seed = reveal.server_seed;
        }
        self.record_rotation(request, rotation, seed)
    }
}
