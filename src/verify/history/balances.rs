//! Whether each balance follows from the first one and the rounds since.

use crate::core::{Commitment, Nonce};
use crate::game::{Fraction, Printed};
use crate::record::Stored;
use crate::verdict::Check;
use crate::verify::{
    ByCurrency, Checked, Extent, Mismatch, Reason, ResolvedEpoch, Tally, Whereabouts,
};

/// Identifies a round, to tell whether two balances are consecutive.
#[derive(Debug, Clone, PartialEq)]
pub enum RoundOrdinal {
    /// The first round under this seed.
    OfSeed(Commitment),
    /// A round of an epoch. `turn` counts the earlier rounds of its shoe.
    InEpoch { epoch: usize, nonce: Nonce, turn: usize },
}

/// A balance: after a round, or before the first of a seed pair.
#[derive(Debug, Clone)]
pub struct BalanceMark {
    /// The ordinals by which the previous mark may refer to this one. `next` is the following one.
    names: [Option<RoundOrdinal>; 2],
    next: Option<RoundOrdinal>,
    balance: Printed,
    /// The error says why the round's money is not known.
    net: Result<Fraction, Reason>,
    currency: Option<String>,
    is_sole_use: bool,
    epoch_number: u64,
    at: Whereabouts,
}

/// A round's place among the rounds of its epoch.
pub struct RoundPlace {
    pub nonce: Nonce,
    /// How many rounds of its shoe came before it. `None` if some may be left out.
    pub turn: Option<usize>,
    pub ends_shoe: bool,
    pub extent: Extent,
}

impl BalanceMark {
    pub fn new(
        epoch: &ResolvedEpoch,
        stored: &Stored,
        place: RoundPlace,
        net: Result<Fraction, Reason>,
    ) -> Option<Self> {
        let (round, header) = (&stored.round, epoch.details());
        let balance = (**round.balance.as_ref()?).clone();
        let RoundPlace { nonce, turn, ends_shoe, extent } = place;
        let in_epoch = |nonce, turn| RoundOrdinal::InEpoch { epoch: epoch.index, nonce, turn };
        let opens_epoch = turn == Some(0) && nonce == epoch.table.first_nonce;
        let is_last = epoch.epoch.rounds.last().is_some_and(|last| last.nonce == nonce);
        // In an excerpt, the shoe or the epoch may continue after the last round given.
        let is_whole = extent == Extent::Whole;
        let next = match turn {
            Some(turn) if !ends_shoe => Some(in_epoch(nonce, turn + 1)),
            _ if !ends_shoe || (!is_whole && epoch.table.cut_place().is_some()) => None,
            _ if !is_last => nonce.checked_add(1).map(|next| in_epoch(next, 0)),
            _ if header.last_nonce.map_or(is_whole, |last| last == nonce) => {
                epoch.next_commitment().map(RoundOrdinal::OfSeed)
            }
            _ => None,
        };
        let of_seed = opens_epoch.then(|| epoch.commitment()).flatten().map(RoundOrdinal::OfSeed);
        Some(Self {
            names: [turn.map(|turn| in_epoch(nonce, turn)), of_seed],
            next,
            balance,
            net,
            currency: epoch.currency_of(round),
            is_sole_use: header.sole_use_of_wallet == Some(true),
            epoch_number: epoch.number(),
            at: Whereabouts { exhibit: None, ..epoch.at_exhibit(stored, Default::default()) },
        })
    }

    fn opening(epoch: &ResolvedEpoch) -> Option<Self> {
        let header = epoch.details();
        let balance = (**header.opening_balance.as_ref()?).clone();
        let nonce = header.first_nonce.unwrap_or(epoch.table.first_nonce);
        let opens_epoch = nonce == epoch.table.first_nonce;
        let of_seed = opens_epoch.then(|| epoch.commitment()).flatten().map(RoundOrdinal::OfSeed);
        Some(Self {
            names: [of_seed, None],
            next: Some(RoundOrdinal::InEpoch { epoch: epoch.index, nonce, turn: 0 }),
            balance,
            net: Ok(Fraction::ZERO),
            currency: header.currency.clone(),
            is_sole_use: header.sole_use_of_wallet == Some(true),
            epoch_number: epoch.number(),
            at: epoch.at(),
        })
    }
}

/// Observes every balance of one account, in order.
#[derive(Default)]
pub struct Wallet {
    latest: Option<BalanceMark>,
    /// The balance that starts the current unbroken run, and the net result of the rounds since.
    start: Option<(Printed, Fraction)>,
    /// By how much the balances have fallen behind the rounds, in all.
    shortfall: ByCurrency,
    has_failed: bool,
    /// The number of unexplained changes in a wallet that may be shared, and the first of them.
    moved: u64,
    first_moved: Option<(u64, Nonce)>,
}

impl Wallet {
    /// Call this before observing the balances of the epoch's rounds.
    pub fn open(&mut self, epoch: &ResolvedEpoch, tally: &mut Tally) {
        if let Some(mark) = BalanceMark::opening(epoch) {
            self.observe(mark, tally);
        }
        let missing = epoch.details().missing_from_wallet.as_ref();
        if let Some(missing) = missing.filter(|it| !it.value.is_zero()).map(|it| it.meant()) {
            tally.owed.add(epoch.details().currency.clone(), &missing);
            tally.record(Check::Balance, Mismatch::MissingFromWallet(missing), || epoch.at());
        }
    }

    pub fn observe(&mut self, mark: BalanceMark, tally: &mut Tally) {
        if let Some(before) = self.latest.take() {
            let checked = self.reconcile(before, &mark);
            self.has_failed |= checked.fails();
            tally.record(Check::Balance, checked, || mark.at.clone());
        }
        self.latest = Some(mark);
    }

    fn reconcile(&mut self, before: BalanceMark, mark: &BalanceMark) -> Checked {
        let start = self.start.take();
        if before.next.is_none() || !mark.names.contains(&before.next) {
            return Reason::BalancesApart.into();
        }
        let is_sole_use = before.is_sole_use && mark.is_sole_use;
        let currencies = before.currency.as_ref().zip(mark.currency.as_ref());
        let is_one_wallet = currencies.is_none_or(|(one, other)| one.eq_ignore_ascii_case(other));
        let net = match &mark.net {
            Ok(net) if is_one_wallet => net,
            _ if !is_sole_use => return Reason::WalletMayBeShared.into(),
            Ok(_) => return Reason::BalanceNotFollowed.into(),
            Err(reason) => return reason.clone().into(),
        };
        let (due, recorded) = (before.balance.amount.meant() + net, mark.balance.amount.meant());
        let follows = mark.balance.follows_from(&before.balance, net);
        // Each step may hide a little in its last decimal, so the steps are added up too.
        let (first, since) = start.unwrap_or((before.balance, Fraction::ZERO));
        let since = since + net;
        let has_drifted = mark.balance.has_drifted_from(&first, &since);
        let due_by_first = first.amount.meant() + &since;
        if follows && !has_drifted {
            self.start = Some((first, since));
        } else if !is_sole_use {
            self.moved += 1;
            self.first_moved.get_or_insert((mark.epoch_number, mark.at.nonce.unwrap_or_default()));
        }
        if !is_sole_use {
            // Changes made while the wallet was shared do not count against later rounds.
            self.start.take_if(|_| mark.is_sole_use);
            return Reason::WalletMayBeShared.into();
        }
        self.shortfall.add(mark.currency.clone(), &(&due - &recorded));
        match (follows, has_drifted) {
            (false, _) => Mismatch::Balance { due, recorded }.into(),
            (true, true) => Mismatch::BalanceDrifts { due: due_by_first, recorded }.into(),
            (true, false) => Checked::Passed,
        }
    }

    /// Call this after the last round. `account` is whose wallet this is, if there are several.
    pub fn close(self, account: Option<&str>, tally: &mut Tally) {
        if self.has_failed {
            tally.owed.add_all(&self.shortfall.above(&ByCurrency::default()));
        }
        if let Some((epoch, nonce)) = self.first_moved {
            tally.note_moved_balance(account.map(String::from), epoch, nonce, self.moved);
        }
        if self.latest.is_some() && tally.of(Check::Balance).all() == 0 {
            tally.add(Check::Balance, &Reason::BalancesApart.into(), 1);
        }
    }
}
