//! What a review, an audit or a proof gets to see of each round as it is verified.

use super::round::{Reading, Terms};
use super::{Prepared, Reason, Sums, search, stakes};
use crate::game::{Amount, Bet, Fraction, Moment, Played};
use crate::record::{Evidence, Money, Stored};
use crate::table::Table;
use std::borrow::Cow;

/// A round as verification saw it.
pub struct Sighting<'a> {
    pub epoch: &'a Prepared<'a>,
    pub stored: &'a Stored,
    /// If its cards and play hold.
    pub played: Option<&'a Played>,
    /// `None` if they were not held against a shoe.
    pub cards_match: Option<bool>,
    /// If its payouts were checked and hold.
    pub sums: Option<&'a Sums>,
    pub reading: &'a Reading,
    pub(super) terms: Terms<'a>,
}

/// Gathers more from the rounds as they are verified, so that they need not be replayed again.
pub trait Witness: Default + Send {
    fn see(&mut self, _: &Sighting) {}

    /// Takes in what was seen of the rounds that follow.
    fn merge(&mut self, _: Self) {}
}

impl Witness for () {}

/// A round as the player met it, whether or not the seeds give its cards.
pub struct Lived<'a> {
    evidence: Evidence<'a>,
    reading: Cow<'a, Reading>,
    pub table: &'a Table,
}

/// What a round did to the player's money.
#[derive(Debug, Clone)]
pub struct Account {
    /// Blackjack's. It is 1 if the record gives no stake.
    pub initial_bet: Fraction,
    pub has_stake: bool,
    /// Those besides the hands, insurance included.
    pub bets: Vec<(Bet, Fraction)>,
    pub wagered: Fraction,
    /// By what was paid, or where the record does not say, by what was due.
    pub net: Fraction,
}

impl<'a> Sighting<'a> {
    pub fn lived(&self) -> Lived<'a> {
        let table = self.terms.table;
        let evidence = Evidence::of(&self.stored.round, table);
        let reading = match self.cards_match {
            // The replay stopped at the first wrong card.
            Some(false) => {
                Cow::Owned(search::read_round(&evidence, Err(Reason::NoSeed), self.terms))
            }
            _ => Cow::Borrowed(self.reading),
        };
        Lived { evidence, reading, table }
    }
}

impl Lived<'_> {
    /// `None` for a run of cards, and for play that breaks the rules or stops short.
    pub fn played(&self) -> Option<&Played> {
        self.reading.replay.played().filter(|_| !self.reading.play.fails())
    }

    pub fn decisions(&self) -> Vec<Moment> {
        self.evidence.claim.decisions(self.reading.way, &self.table.rules, self.evidence.listed)
    }

    /// Whether another play of the same cards holds too.
    pub fn is_play_open(&self) -> bool {
        self.reading.is_play_open
    }

    /// `None` unless each stake is known, with its odds and what came of it.
    pub fn account(&self) -> Option<Account> {
        let (played, mut money) = (self.played()?, &self.evidence.money);
        let (no_money, mut has_stake) = (Money::default(), true);
        let mut initial_bet = Fraction::ZERO;
        if let Some(round) = played.with_hands() {
            match stakes::initial_bet(money, round, self.table) {
                Some(bet) => initial_bet = bet,
                None => (initial_bet, has_stake, money) = (Fraction::ONE, false, &no_money),
            }
        }
        let stakes = stakes::list(money, Some(&initial_bet), Some(played), self.table);
        let mut bets = Vec::new();
        for stake in &stakes {
            match stake.on {
                stakes::On::Hand => {}
                stakes::On::Bet(bet) => bets.push((bet, stake.amount.clone()?)),
                stakes::On::Unknown => return None,
            }
        }
        let returned = |sum: Fraction, stake: &stakes::Stake| {
            let due = || Some(stake.due.as_ref().ok()?.amount.clone());
            Some(sum + stake.paid.map(Amount::meant).or_else(due)?)
        };
        let paid = match stakes::paid_in_all(money, &stakes) {
            Some(paid) => paid.meant(),
            None => stakes.iter().try_fold(Fraction::ZERO, returned)?,
        };
        let wagered = stakes::wagered(&stakes).filter(|_| !stakes.is_empty())?;
        Some(Account { initial_bet, has_stake, bets, net: paid - &wagered, wagered })
    }
}
