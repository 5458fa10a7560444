//! Whether each balance follows from the one before it and the round between them.

use super::{Checked, Extent, Mismatch, Note, Prepared, Reason, Tally, Whereabouts};
use crate::core::{Commitment, Nonce};
use crate::game::{Fraction, Printed};
use crate::record::Stored;
use crate::verdict::Check;

/// Which round of a history it is, for telling whether two are neighbours.
#[derive(Debug, Clone, PartialEq)]
pub enum Turn {
    /// The first round under this seed.
    OfSeed(Commitment),
    InEpoch {
        epoch: usize,
        nonce: Nonce,
        turn: usize,
    },
}

/// A round that gives a balance.
#[derive(Debug, Clone)]
pub struct Mark {
    /// The names under which the round before can know it, and the name of the round after.
    names: [Option<Turn>; 2],
    next: Option<Turn>,
    balance: Printed,
    /// `None` if the round's money was not checked, or does not hold.
    net: Option<Fraction>,
    currency: Option<String>,
    is_sole_use: bool,
    epoch_number: u64,
    at: Whereabouts,
}

/// Where a round lies among those of its epoch.
pub struct Spot {
    pub nonce: Nonce,
    /// How many rounds of its shoe came before it. `None` if some may be left out.
    pub turn: Option<usize>,
    pub ends_shoe: bool,
    pub extent: Extent,
}

impl Mark {
    pub fn new(
        epoch: &Prepared,
        stored: &Stored,
        spot: Spot,
        net: Option<Fraction>,
    ) -> Option<Self> {
        let (round, header) = (&stored.round, &epoch.epoch.header.rest);
        let balance = (**round.balance.as_ref()?).clone();
        let Spot { nonce, turn, ends_shoe, extent } = spot;
        let in_epoch = |nonce, turn| Turn::InEpoch { epoch: epoch.index, nonce, turn };
        let opens_epoch = turn == Some(0) && nonce == epoch.table.first_nonce;
        let is_last = epoch.epoch.rounds.last().is_some_and(|last| last.nonce == nonce);
        // In an excerpt, a shoe of many rounds and an epoch may go on after their last round here.
        let is_whole = extent == Extent::Whole;
        let next = match turn {
            Some(turn) if !ends_shoe => Some(in_epoch(nonce, turn + 1)),
            _ if !ends_shoe || (!is_whole && epoch.table.cut_place().is_some()) => None,
            _ if !is_last => nonce.checked_add(1).map(|next| in_epoch(next, 0)),
            _ if header.last_nonce.map_or(is_whole, |last| last == nonce) => {
                epoch.next_commitment.clone().map(Turn::OfSeed)
            }
            _ => None,
        };
        let of_seed = epoch.commitment.clone().filter(|_| opens_epoch).map(Turn::OfSeed);
        Some(Self {
            names: [turn.map(|turn| in_epoch(nonce, turn)), of_seed],
            next,
            balance,
            net,
            currency: epoch.currency_of(round),
            is_sole_use: header.sole_use_of_wallet == Some(true),
            epoch_number: epoch.number,
            at: Whereabouts { exhibit: None, ..epoch.at_exhibit(stored, Default::default()) },
        })
    }
}

/// The two ends of a run of rounds, all of which between them have been reconciled.
#[derive(Debug, Clone, Default)]
pub struct Balances {
    ends: Option<Box<[Mark; 2]>>,
    /// How many balances moved otherwise in a wallet that may be shared, and where the first is.
    moved: u64,
    first_moved: Option<(u64, Nonce)>,
}

impl Tally {
    pub(super) fn see_balance(&mut self, mark: Mark) {
        let ends = Some(Box::new([mark.clone(), mark]));
        self.follow_balances(Balances { ends, ..Balances::default() });
    }

    /// Appends the rounds that come next.
    pub(super) fn follow_balances(&mut self, next: Balances) {
        let Some(next_ends) = next.ends else { return };
        let [mut first, last] = *next_ends;
        if let Some(ends) = self.balances.ends.take() {
            let [earliest, before] = *ends;
            self.reconcile(&before, &first);
            first = earliest;
        }
        self.balances.ends = Some(Box::new([first, last]));
        self.balances.moved += next.moved;
        self.balances.first_moved = self.balances.first_moved.or(next.first_moved);
    }

    fn reconcile(&mut self, before: &Mark, mark: &Mark) {
        let follows = before.next.is_some() && mark.names.contains(&before.next);
        if !follows {
            return self.add(Check::Balance, &Reason::BalancesApart.into(), 1);
        }
        let is_sole_use = before.is_sole_use && mark.is_sole_use;
        let currencies = before.currency.as_ref().zip(mark.currency.as_ref());
        let is_one_wallet = currencies.is_none_or(|(one, other)| one.eq_ignore_ascii_case(other));
        let Some(net) = mark.net.as_ref().filter(|_| is_one_wallet) else {
            let reason =
                if is_sole_use { Reason::BalanceNotFollowed } else { Reason::WalletMayBeShared };
            return self.record(Check::Balance, reason, || mark.at.clone());
        };
        let (due, recorded) = (before.balance.amount.meant() + net, mark.balance.amount.meant());
        let adds_up = mark.balance.follows_from(&before.balance, net);
        let checked: Checked = match (is_sole_use, adds_up) {
            (true, true) => Checked::Passed,
            (true, false) => Mismatch::Balance { due, recorded }.into(),
            (false, _) => Reason::WalletMayBeShared.into(),
        };
        if !adds_up && !checked.fails() {
            self.balances.moved += 1;
            let place = (mark.epoch_number, mark.at.nonce.unwrap_or_default());
            self.balances.first_moved.get_or_insert(place);
        }
        self.record(Check::Balance, checked, || mark.at.clone());
    }

    /// The check, if any round gives a balance or should.
    pub fn balance_check(&self) -> Option<Check> {
        (self.of(Check::Balance).all() > 0).then_some(Check::Balance)
    }

    /// Once all rounds are in.
    pub(super) fn note_balances(&mut self) {
        if let Some((epoch, nonce)) = self.balances.first_moved {
            self.notes.push(Note::BalanceMoved { epoch, nonce, count: self.balances.moved });
        }
        if self.balances.ends.is_some() && self.of(Check::Balance).all() == 0 {
            self.add(Check::Balance, &Reason::BalancesApart.into(), 1);
        }
    }
}
