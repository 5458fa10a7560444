//! Ends one seed pair and starts the next. The commitment is read before the client seed is drawn.

use super::Capture;
use super::file::{OpeningBalance, Pending, ResumeMark, Rotation};
use crate::core::{Commitment, ServerSeed};
use crate::game::{Amount, Fraction, Printed, decimal};
use crate::live::protocol::{Method, Reveal, Seeds, TableAnswer, TableRequest};
use crate::live::random_hex;
use crate::record::{Announced, Header, RetiredSeed, Round};
use crate::report::words::OTHER_CLIENT_SEED;
use crate::text::{counted, grouped};
use anyhow::{Context, Result};
use serde_json::json;

impl Capture<'_> {
    pub(super) fn rotate(&mut self) -> Result<()> {
        let before = self.seeds()?;
        let seen = self.clock.now();
        self.close_if_retired(&before)?;
        if self.file.saved.open_pair().is_none() && !self.has_epochs_left() {
            return Ok(());
        }
        let request = TableRequest::rotate(&random_hex(32)?)?;
        let rotation = Rotation { before, seen, drawn: self.clock.now() };
        let pending = Pending { request, rotation: Some(rotation.clone()) };
        let reveal: Reveal = self.save_and_ask(&pending)?.read(Method::Rotate)?;
        let retired = &rotation.before.commitment;
        let seed = reveal.server_seed.map_or_else(|| self.revealed(retired), |it| Ok(Some(it)))?;
        self.record_rotation(&pending.request, &rotation, seed)
    }

    /// Writes the outcome of a rotation that the table has made.
    pub(super) fn record_rotation(
        &mut self,
        request: &TableRequest,
        rotation: &Rotation,
        seed: Option<ServerSeed>,
    ) -> Result<()> {
        self.close(seed.clone(), Some(&rotation.before), true)?;
        // The balance is unknown if the last run was cut off during this rotation.
        let missing = match self.balance.take().filter(|_| self.file.saved.fault.is_none()) {
            Some(before) => self.missing_since(&before, &Fraction::ZERO)?,
            None => None,
        };
        // After a theft, a new pair's opening balance would count the sum a second time. But the
        // first rotation must open a pair, or the theft would have none to be recorded under.
        if self.has_epochs_left() && (missing.is_none() || self.file.saved.pair.is_none()) {
            self.open_after_rotation(request, rotation, seed)?;
        }
        if let Some(sum) = missing {
            let fault = format!("the wallet lost {} while the seeds were changed", decimal(&sum));
            self.stop_for_theft(fault, sum)?;
        }
        self.file.forget_pending()
    }

    /// `seed` is the server seed of the pair that the rotation retired.
    fn open_after_rotation(
        &mut self,
        request: &TableRequest,
        rotation: &Rotation,
        seed: Option<ServerSeed>,
    ) -> Result<()> {
        let before = &rotation.before;
        let now = self.seeds()?;
        let has_our_seed = now.client_seed.as_ref().is_some_and(|seed| request.asks_for(seed));
        let asked_for = request.params["client_seed"].as_str().and_then(|seed| seed.parse().ok());
        let was_promised = before.next_commitment.as_ref() == Some(&now.commitment);
        let retired = RetiredSeed {
            server_seed: seed,
            commitment: Some(before.commitment.clone()),
            next_commitment: before.next_commitment.clone(),
            client_seed: before.client_seed.clone(),
        };
        let history = Header {
            commitment_seen: (has_our_seed && was_promised).then(|| json!(rotation.seen).into()),
            client_seed_drawn: has_our_seed.then(|| json!(rotation.drawn).into()),
            client_seed_requested: asked_for.filter(|_| self.live.table.scheme.has_client_seed()),
            previous: (self.file.saved.epochs == 0 && retired.next_commitment.is_some())
                .then(|| retired.into()),
            ..Header::default()
        };
        // The check for a theft may have read the wallet already.
        let balance = self.balance.clone().map_or_else(|| self.read_balance(), Ok)?;
        self.open(now, balance, &history)?;
        self.is_just_resumed = false;
        Ok(())
    }

    fn open(&mut self, seeds: Seeds, balance: Printed, history: &Header) -> Result<()> {
        let saved = &self.file.saved;
        // Anything may have moved the wallet while nobody watched.
        let has_moved = |before: &Printed| !balance.follows_from(before, &Fraction::ZERO);
        let was_moved = self.is_just_resumed && saved.balance.as_ref().is_some_and(has_moved);
        let name =
            saved.start.as_ref().and_then(|(first, _)| first.announced.as_ref()?.capture.clone());
        let capture = Some(name.map_or_else(|| random_hex(16), Ok)?);
        let opening = OpeningBalance {
            account: self.live.account.clone(),
            balance: balance.clone(),
            promised: seeds.next_commitment,
            max_loss: self.max_loss.clone().map(Amount::of),
            first_nonce: seeds.nonce.filter(|_| !self.live.has_profile),
        };
        let mut header = Header {
            commitment: Some(seeds.commitment),
            // If the table does not show the client seed, the cards will prove that it used ours.
            client_seed: seeds.client_seed.or(history.client_seed_requested.clone()),
            inputs: seeds.inputs,
            epoch: Some(saved.epochs),
            announced: Some(Box::new(Announced { capture, ..Announced::default() })),
            currency: self.live.hello.currency.clone(),
            sole_use_of_wallet: Some(!self.is_wallet_shared && !was_moved),
            opening_balance: Some(Box::new(balance)),
            max_stake: Some(Box::new(self.live.hello.max_stake.clone())),
            extra: Some(ResumeMark::Opens(opening).into()),
            ..self.live.header()
        };
        header.fill_from(history);
        self.file.write(&header, None, self.live)?;
        if header.client_seed_requested.is_some()
            && header.client_seed_requested != header.client_seed
        {
            self.stop(OTHER_CLIENT_SEED.into(), Header::default())?;
        }
        self.look_for_leak()
    }

    /// `last_seen` is the pair as it stood when it was retired. If the capture did not see the next
    /// one, it makes no claim about which that was.
    pub(super) fn close(
        &mut self,
        seed: Option<ServerSeed>,
        last_seen: Option<&Seeds>,
        saw_next: bool,
    ) -> Result<()> {
        let Some(pair) = self.file.saved.open_pair().cloned() else { return Ok(()) };
        let number = self.file.saved.epochs;
        // The table's own count, which reveals a nonce that it skipped at the very end.
        let counted_to = last_seen.and_then(|seeds| seeds.nonce?.checked_sub(1));
        let states_range = !self.live.has_long_shoes()
            && pair.last_nonce.is_some()
            && !self.is_wallet_shared
            && self.live.table.scheme.has_nonce();
        let mark = if self.has_epochs_left() { ResumeMark::Closes } else { ResumeMark::Ends };
        let how = if seed.is_some() { "revealed" } else { "not revealed" };
        if seed.is_none() {
            self.warn(&format!(
                "the table did not reveal seed pair {}, so its cards cannot be checked",
                number - 1
            ));
        }
        let header = Header {
            server_seed: seed,
            next_commitment: pair.promised.filter(|_| saw_next),
            last_nonce: pair.last_nonce.max(counted_to).filter(|_| states_range),
            extra: Some(mark.into()),
            ..pair.label
        };
        self.file.write(&header, None, self.live)?;
        self.terms.progress.milestone(&format!(
            "Seed pair {} of {} is {how}; {} so far",
            grouped(number),
            grouped(self.schedule.epochs.max(number)),
            counted(self.file.saved.rounds, "round")
        ));
        Ok(())
    }

    pub(super) fn revealed(&mut self, commitment: &Commitment) -> Result<Option<ServerSeed>> {
        match self.ask(&TableRequest::revealed(commitment))? {
            TableAnswer::Refused(_) | TableAnswer::Lacking => Ok(None),
            answer => Ok(answer
                .read::<Option<Reveal>>(Method::Revealed)?
                .and_then(|reveal| reveal.server_seed)),
        }
    }

    /// The open pair's commitment, if the table now uses a different one.
    fn retired_commitment(&self, in_use: Option<&Commitment>) -> Option<Commitment> {
        let ours = self.file.saved.open_pair()?.label.commitment.clone()?;
        (ours != *in_use?).then_some(ours)
    }

    /// Closes the open pair if somebody else, or the table itself, has rotated it.
    pub(super) fn close_if_retired(&mut self, now: &Seeds) -> Result<()> {
        let Some(ours) = self.retired_commitment(Some(&now.commitment)) else { return Ok(()) };
        self.warn("the table's seed pair is no longer the capture's, so that epoch ends here");
        let seed = self.revealed(&ours)?;
        self.close(seed, None, false)
    }

    /// Follows a table that rotates its seeds by itself after some number of rounds.
    pub(super) fn follow_table(&mut self, round: &Round) -> Result<()> {
        let Some(ours) = self.retired_commitment(round.commitment.as_ref()) else { return Ok(()) };
        let now = self.seeds()?;
        // A round that only names another commitment is written as it is, for the audit to find.
        if round.commitment.as_ref() != Some(&now.commitment) {
            return Ok(());
        }
        self.warn("the table changed its seed pair by itself, so that epoch ends here");
        // A table that picks the client seed for its new pair has picked the cards.
        let kept = self.file.saved.open_pair().and_then(|pair| pair.label.client_seed.clone());
        let client_seed_requested = kept.filter(|_| !self.is_wallet_shared);
        let seed = self.revealed(&ours)?;
        self.close(seed, None, true)?;
        // The round has been paid already, so the wallet before it is the last one read.
        let balance = self.file.saved.balance.clone().context("the capture has no balance")?;
        self.open(now, balance, &Header { client_seed_requested, ..Header::default() })
    }
}
