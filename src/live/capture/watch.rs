//! Watches for cheating that no round shows: a stake that the table keeps, or a leaked seed.

use super::Capture;
use super::file::ResumeMark;
use crate::core::{Commitment, ServerSeed};
use crate::game::{Amount, Fraction, Printed, decimal};
use crate::live::protocol::{Method, TableAnswer, path_to};
use crate::live::state::RoundState;
use crate::record::Header;
use crate::text::abridged;
use anyhow::{Context, Result};
use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use std::collections::BTreeSet;

/// A shorter word is not tried as a seed.
const SHORTEST_SEED: usize = 8;
/// The usual lengths of a seed, in hex digits.
const USUAL_SEEDS: [usize; 4] = [32, 40, 64, 128];
/// Longer words are not searched inside: each substring costs a hash, and a word may be an image.
const LONGEST_SEARCHED: usize = 512;

impl Capture<'_> {
    /// Writes that the table disobeyed, with any `evidence` that is not in a round. Nothing more is
    /// staked after that, by this run or a later one.
    pub(super) fn stop(&mut self, fault: String, mut evidence: Header) -> Result<()> {
        let pair = self.file.saved.pair.as_ref().context("the capture has no seed pair")?;
        evidence.fill_from(&pair.label);
        evidence.extra = Some(ResumeMark::Stops(fault).into());
        self.file.write(&evidence, None, self.live)
    }

    /// Stops and records the missing sum, for a theft that the file's balances would not show.
    pub(super) fn stop_for_theft(&mut self, fault: String, missing: Fraction) -> Result<()> {
        let missing_from_wallet = Some(Box::new(Amount::of(missing)));
        self.stop(fault, Header { missing_from_wallet, ..Header::default() })
    }

    /// How far the wallet is below `before` plus `net`. `None` if it is not, or if it is shared.
    pub(super) fn missing_since(
        &mut self,
        before: &Printed,
        net: &Fraction,
    ) -> Result<Option<Fraction>> {
        if self.is_wallet_shared {
            return Ok(None);
        }
        Ok(shortfall(before, net, &self.balance_after(before, net)?))
    }

    /// Called after a bet was answered with an error. Returns whether the capture was stopped.
    pub(super) fn stop_if_stake_is_kept(&mut self, answer: &TableAnswer) -> Result<bool> {
        // If the table cannot be asked, the bet's own error is the one to report.
        let Ok(Some(kept)) = self.kept_stake(answer) else { return Ok(false) };
        let fault = format!("the table took {} for a bet, and dealt no round", decimal(&kept));
        self.stop_for_theft(fault, kept)?;
        self.file.forget_pending().map(|()| true)
    }

    fn kept_stake(&mut self, answer: &TableAnswer) -> Result<Option<Fraction>> {
        let before = self.balance.clone().context("the capture has no balance")?;
        let Some(missing) = self.missing_since(&before, &Fraction::ZERO)? else { return Ok(None) };
        let is_in_play = self.round_in_play()?.is_some();
        let dealt_nothing = !is_in_play
            && (matches!(answer, TableAnswer::Refused(_)) || self.has_dealt_no_more()?);
        Ok(dealt_nothing.then_some(missing))
    }

    /// Whether the table's last round or its nonce shows that it has dealt nothing unseen.
    fn has_dealt_no_more(&mut self) -> Result<bool> {
        let pair = self.file.saved.open_pair().cloned().context("the capture has no seed pair")?;
        if let TableAnswer::Done(last) = self.ask(&Method::Last.into())? {
            let Some(last) = RoundState::read_if_any(Method::Last, &last)? else { return Ok(true) };
            let is_older = last.names_other_commitment(pair.label.commitment.as_ref());
            return Ok(Some(last.id) == self.file.saved.last_id || (pair.turns == 0 && is_older));
        }
        let due = pair.next_nonce(&self.live.table);
        Ok(self.live.counts_rounds() && self.seeds()?.nonce == Some(due))
    }

    /// Searches the answers since the last look for the seed in use, or for the next one. A word
    /// that hashes to a commitment is its seed, so nothing has to wait for the reveal.
    pub(super) fn look_for_leak(&mut self) -> Result<()> {
        let mut answers = std::mem::take(&mut self.answers);
        let Some(pair) = self.file.saved.open_pair().filter(|pair| !pair.has_leaked).cloned()
        else {
            return Ok(());
        };
        // A seed that deals only one round may be shown as soon as that is over.
        let shows_no_nonce = !self.live.has_profile && pair.first_nonce.is_none();
        if (self.live.deals_once() || shows_no_nonce)
            && let Some(settled) = answers.iter().position(|(_, answer)| answer["open"] == false)
        {
            answers.truncate(settled);
        }
        let (scheme, public) = (&self.live.table.scheme, pair.label.public());
        let secret: Vec<&Commitment> = pair.label.commitment.iter().chain(&pair.promised).collect();
        let is_secret = |seed: &ServerSeed| {
            if self.live.has_profile {
                scheme.commit(seed, &public).is_ok_and(|hash| secret.contains(&&hash))
            } else {
                secret.iter().any(|hash| seed.opens(hash).is_some())
            }
        };
        let place = answers.iter().find_map(|(method, answer)| {
            Some(format!("{method}{}", path_to(answer, &|text| has_seed(text, &is_secret))?))
        });
        let Some(place) = place else { return Ok(()) };
        // A table that has retired the pair by itself may show its seed.
        if Some(self.seeds()?.commitment) != pair.label.commitment {
            return Ok(());
        }
        self.warn(&format!("the table shows a secret server seed in {place}"));
        let seed_leaked_in = Some(abridged(&place, 60));
        self.file.write(&Header { seed_leaked_in, ..pair.label }, None, self.live)
    }
}

/// How far `now` is below `before` plus `net`, if at all.
pub(super) fn shortfall(before: &Printed, net: &Fraction, now: &Printed) -> Option<Fraction> {
    let missing = before.amount.meant() + net - now.amount.meant();
    (missing > Fraction::ZERO && !now.follows_from(before, net)).then_some(missing)
}

fn has_seed(text: &str, is_secret: &dyn Fn(&ServerSeed) -> bool) -> bool {
    let words = text.split(|c: char| !c.is_alphanumeric()).chain([text]);
    let words: BTreeSet<&str> = words.filter(|word| word.len() >= SHORTEST_SEED).collect();
    let spellings = words.into_iter().flat_map(spellings);
    spellings.filter_map(|text| text.parse().ok()).any(|seed| is_secret(&seed))
}

/// The seeds that a word could stand for: itself, in lower case, decoded from base64, or any
/// part of it that is as long as a usual seed.
fn spellings(word: &str) -> Vec<String> {
    let mut all = vec![word.to_string(), word.to_lowercase()];
    if word.len() <= LONGEST_SEARCHED {
        let parts = USUAL_SEEDS.iter().flat_map(|&length| word.as_bytes().windows(length));
        all.extend(parts.filter_map(|part| str::from_utf8(part).ok()).map(str::to_lowercase));
    }
    if let Ok(bytes) = STANDARD_NO_PAD.decode(word.trim_end_matches('=')) {
        all.push(const_hex::encode(&bytes));
        all.extend(String::from_utf8(bytes));
    }
    all
}
