//! The opening paragraph: the answer, what it covers, and what it rests on.

mod answer;
mod limits;

use super::result::Report;
use super::words::{account, listed};
use crate::diagnose::Diagnosis;
use crate::record::UncheckedGame;
use crate::text::{counted, grouped};
use crate::verify::{Counts, Tally, Verified};

/// Who reads a result. A player is "you" and plays hands. An auditor checks other people's rounds.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Audience {
    Player,
    Auditor,
}

impl Audience {
    /// Whoever checks several accounts is not their player.
    pub fn of(verified: &Verified) -> Self {
        if verified.history.has_several_accounts() { Self::Auditor } else { Self::Player }
    }
}

pub struct Opening<'a> {
    pub report: &'a Report,
    pub verified: &'a Verified<'a>,
    pub diagnosis: &'a Diagnosis,
    pub audience: Audience,
}

impl Opening<'_> {
    pub fn lines(&self) -> Vec<String> {
        let games = UncheckedGame::all_in(&self.verified.history.unchecked_bets);
        [self.answer(), self.other_bets(games, self.report.coverage.other_nonces), self.limits()]
            .concat()
    }

    /// `other_nonces` counts the bets of which the records may give only a nonce.
    pub fn other_bets(&self, games: Vec<UncheckedGame>, other_nonces: u64) -> Vec<String> {
        let (unread, others): (Vec<_>, Vec<_>) =
            games.into_iter().partition(UncheckedGame::is_unread);
        let bets = |games: &[UncheckedGame]| games.iter().map(|game| game.bets).sum::<u64>();
        let Counts { rounds, unchecked, .. } = self.report.counts;
        let mut lines = Vec::new();
        // With no hand to check, the answer has counted these bets already.
        if rounds + unchecked > 0 {
            // A finding names the unread hands that have a nonce.
            lines.extend(account::without_cards(bets(&unread).saturating_sub(unchecked)));
            lines.extend(account::not_checked(other_nonces.max(bets(&others))));
        }
        lines.extend(account::unverifiable(&others));
        lines
    }

    fn tally(&self) -> &Tally {
        self.verified.tally()
    }

    fn is_lone(&self) -> bool {
        self.report.counts.rounds == 1
    }

    fn noun(&self) -> &'static str {
        if self.audience == Audience::Player { "hand" } else { "round" }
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
