//! The opening paragraph: the answer, what it covers, and what it rests on.

mod answer;
mod limits;

use super::result::Report;
use super::words::{self, listed};
use crate::diagnose::Diagnosis;
use crate::record::UncheckedBet;
use crate::text::{counted, grouped};
use crate::verify::{Tally, Verified};

/// Who reads a result. A player is "you" and plays hands. An auditor checks other people's rounds.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Reader {
    Player,
    Auditor,
}

pub struct Opening<'a> {
    pub report: &'a Report,
    pub verified: &'a Verified<'a>,
    pub diagnosis: &'a Diagnosis,
    pub reader: Reader,
}

impl Opening<'_> {
    pub fn lines(&self) -> Vec<String> {
        let others = self
            .other_bets(&self.verified.history.unchecked_bets, self.report.coverage.other_nonces);
        [self.answer(), others, self.limits()].concat()
    }

    /// `other_nonces` counts the bets of which the records may give only a nonce.
    pub fn other_bets(&self, bets: &[UncheckedBet], other_nonces: u64) -> Vec<String> {
        let others: Vec<&UncheckedBet> = bets.iter().filter(|bet| !bet.is_unread_hand()).collect();
        // With no hand to check, the answer has counted them already.
        let has_hands = self.report.counts.rounds + self.report.counts.unchecked > 0;
        let count = if has_hands { other_nonces.max(others.len() as u64) } else { 0 };
        // A finding names the unread hands that have a nonce.
        let without_cards =
            ((bets.len() - others.len()) as u64).saturating_sub(self.report.counts.unchecked);
        words::account::without_cards(without_cards)
            .into_iter()
            .chain(words::account::not_checked(count))
            .chain(words::account::unverifiable(&others))
            .collect()
    }

    fn tally(&self) -> &Tally {
        self.verified.tally()
    }

    fn is_lone(&self) -> bool {
        self.report.counts.rounds == 1
    }

    fn noun(&self) -> &'static str {
        if self.reader == Reader::Player { "hand" } else { "round" }
    }

    /// Such as `85 blackjack hands`.
    fn hands(&self) -> String {
        counted(
            self.report.counts.rounds,
            &format!("{} {}", listed(&self.report.games), self.noun()),
        )
    }

    /// `this hand`, `all 85 blackjack hands` or `3 of 85 blackjack hands`.
    fn some_hands(&self, count: u64) -> String {
        match self.report.counts.rounds {
            1 => format!("this {}", self.noun()),
            2 if count == 2 => format!("both {} {}s", listed(&self.report.games), self.noun()),
            all if all == count => format!("all {}", self.hands()),
            _ => format!("{} of {}", grouped(count), self.hands()),
        }
    }
}
