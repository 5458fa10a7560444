//! Rounds of a history, on which to try rules and prices.

use crate::game::blackjack::Outcome;
use crate::game::{Bet, Fraction, Game, Multiplier, Odds};
use crate::profile::{Key, Origin};
use crate::record::RoundIndex;
use crate::settings::{Choice, SettingChange, Table};
use crate::verdict::Check;
use crate::verify::{
    Checked, Extent, Mismatch, Paid, Reason, ResolvedEpoch, Tally, pieces, verify_shoes,
};
use std::collections::{BTreeMap, BTreeSet};

/// Enough to see all but the rarest prices, in a few seconds.
const MOST_ROUNDS: usize = 10_000;
const MOST_SHOES_DEALT: usize = 300;
const MOST_PRICES: usize = 30;

/// Settings, each with the value to try.
pub type TriedRules = BTreeMap<Key, String>;

/// How many rounds have the right cards, the right play and the right payout.
#[derive(Clone, Copy, Default)]
pub struct RoundsRight([u64; 3]);

impl RoundsRight {
    pub fn total(self) -> u64 {
        self.0.iter().sum()
    }

    /// In how many rounds these rules do better than the others. 0 unless they do better overall.
    pub fn lead_over(self, other: Self) -> u64 {
        let leads = self.0.iter().zip(other.0).map(|(own, other)| own.saturating_sub(other));
        leads.max().filter(|_| self.total() > other.total()).unwrap_or_default()
    }
}

pub struct Sample<'a>(Vec<(ResolvedEpoch<'a>, &'a [RoundIndex])>);

impl<'a> Sample<'a> {
    /// The first rounds, with no shoes. Most rules show in the play and the payouts alone.
    pub fn of_play(epochs: &[ResolvedEpoch<'a>]) -> Self {
        let (mut runs, mut room) = (Vec::new(), MOST_ROUNDS);
        for epoch in epochs {
            let Some(rounds) = pieces(epoch, room).next() else { continue };
            room = room.saturating_sub(rounds.len());
            runs.push((epoch.without_shoes(), rounds));
        }
        Self(runs)
    }

    /// The shoes in which a rule may decide who gets which card: at blackjack, those with a split.
    pub fn of_card_order(epochs: &[ResolvedEpoch<'a>]) -> Self {
        let mut shoes = Vec::new();
        for epoch in epochs {
            let may_show_order = |shoe: &&[RoundIndex]| {
                let mut rounds = epoch.history.rounds(shoe).flatten();
                epoch.table.game == Game::Baccarat || rounds.any(|it| it.round.hands().len() > 1)
            };
            let of_epoch = pieces(epoch, 1).take(MOST_ROUNDS).filter(may_show_order);
            let room = MOST_SHOES_DEALT - shoes.len();
            shoes.extend(of_epoch.take(room).map(|shoe| (epoch.clone(), shoe)));
        }
        Self(shoes)
    }

    fn verify(&self, rules: &TriedRules) -> impl Iterator<Item = (Table, Tally)> {
        self.0.iter().filter_map(move |(epoch, rounds)| {
            let mut table = (*epoch.table).clone();
            for (&key, value) in rules {
                table.settings.set(key, value, Origin::Stated).ok()?;
            }
            let tally = verify_shoes(&epoch.at_table(table.clone())?, rounds, Extent::Excerpt);
            Some((table, tally.ok()?))
        })
    }

    pub fn rounds_right(&self, rules: &TriedRules) -> RoundsRight {
        let mut right = RoundsRight::default();
        for (_, tally) in self.verify(rules) {
            for (count, check) in right.0.iter_mut().zip([Check::Cards, Check::Play, Check::Payout])
            {
                *count += tally.of(check).passed;
            }
        }
        right
    }

    pub fn bets_played(&self) -> BTreeSet<Bet> {
        self.verify(&TriedRules::new()).flat_map(|(_, tally)| tally.bets_seen).collect()
    }

    /// The prices that would put a wrong payout right, the most often needed first.
    pub fn prices_paid(&self, rules: &TriedRules) -> Vec<(Key, String)> {
        let mut times: BTreeMap<(Key, String), u64> = BTreeMap::new();
        for (table, tally) in self.verify(rules) {
            for finding in tally.findings.listed() {
                if let Checked::Failed(mismatch)
                | Checked::NotChecked(Reason::JustUnderPrice(mismatch)) = &finding.checked
                {
                    for price in prices_that_explain(mismatch, &table) {
                        *times.entry(price).or_default() += finding.times;
                    }
                }
            }
        }
        let mut prices: Vec<_> = times.into_iter().collect();
        prices.sort_by_key(|&(_, times)| std::cmp::Reverse(times));
        prices.into_iter().take(MOST_PRICES).map(|(price, _)| price).collect()
    }
}

fn prices_that_explain(mismatch: &Mismatch, table: &Table) -> Vec<(Key, String)> {
    let Mismatch::Payout { on, paid, due, prices } = mismatch else { return Vec::new() };
    let of_bet = |SettingChange { of, value }: &SettingChange| match of {
        Choice::Setting(key) => Some((*key, value.clone())),
        Choice::Profile | Choice::Game => None,
    };
    let of_hand = |part: &Paid| {
        let Paid::Hand { outcome, stake, .. } = part else { return None };
        let stake = Some(stake).filter(|stake| !stake.is_zero())?;
        let price = table.pays.hand(*outcome) + (paid.meant() - due) / stake;
        match outcome {
            _ if price <= Fraction::ONE => None,
            Outcome::Natural => Some((Key::BlackjackPays, Odds(price - Fraction::ONE).to_string())),
            Outcome::Win => Some((Key::Win, Multiplier(price).to_string())),
            _ => None,
        }
    };
    prices.iter().filter_map(of_bet).chain(on.parts().iter().filter_map(of_hand)).collect()
}
