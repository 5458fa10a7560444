//! A table at which several accounts are dealt from one shoe.

use crate::core::{ClientSeed, Commitment, Nonce};
use crate::game::{Game, Halt, Holder, Illegal};
use crate::record::{History, Round};
use crate::settings::Table;
use crate::verdict::Check;
use crate::verify::round::RoundResult;
use crate::verify::search::leave_open;
use crate::verify::{Mismatch, Reason, ResolvedEpoch, Tally};
use anyhow::Result;
use std::collections::{BTreeMap, HashMap};

/// Whether other players' boxes may have taken cards that the record does not show.
pub fn may_lack_boxes(round: &Round, table: &Table) -> bool {
    table.is_shared() && table.game == Game::Blackjack && round.boxes.is_none()
}

/// A dealer who draws on after the player's last hand is over may be drawing for other boxes.
pub fn allowing_for_other_boxes(result: RoundResult) -> RoundResult {
    let draws_on = matches!(result.replay.halt(), Some(Halt::Illegal(Illegal::DrawsOn { holder: Holder::Dealer, finished, .. })) if finished.total < 17);
    if draws_on && !result.cards.is_passed() {
        leave_open(result, Reason::OtherBoxesNotGiven, true)
    } else {
        result
    }
}

/// Two accounts' records of one round must show the same deal. Each alone could have boxes added to it.
pub fn check_agreement(
    epochs: &[ResolvedEpoch],
    history: &History,
    tally: &mut Tally,
) -> Result<()> {
    let mut by_seeds: HashMap<(Option<Commitment>, Option<ClientSeed>), usize> = HashMap::new();
    let mut tables: BTreeMap<usize, Vec<&ResolvedEpoch>> = BTreeMap::new();
    for epoch in epochs.iter().filter(|it| it.shared_seed.is_some() && it.table.is_shared()) {
        let first = by_seeds
            .entry((epoch.commitment(), epoch.epoch.header.client_seed()))
            .or_insert(epoch.index);
        tables.entry(*first).or_default().push(epoch);
    }
    tables.values().try_for_each(|seated| check_seed_pair(seated, history, tally))
}

fn check_seed_pair(seated: &[&ResolvedEpoch], history: &History, tally: &mut Tally) -> Result<()> {
    let mut first_seen: HashMap<(Nonce, Option<u64>), (&ResolvedEpoch, Deal)> = HashMap::new();
    for &epoch in seated {
        let mut conflict = None;
        for stored in history.rounds(&epoch.epoch.rounds) {
            let round = stored?.round;
            // Where a shoe deals many rounds, only a position says which one this is.
            let position = epoch.table.cut_place().map(|_| round.position);
            if position == Some(None) || (round.nonce.is_none() && epoch.table.scheme.has_nonce()) {
                continue;
            }
            let (nonce, deal) = (round.nonce.unwrap_or_default(), Deal::of(&round));
            let (other, seen) =
                first_seen.entry((nonce, position.flatten())).or_insert((epoch, deal.clone()));
            if other.index != epoch.index && !seen.agrees_with(&deal) {
                conflict = conflict.or(Some((nonce, *other)));
            }
        }
        let Some((nonce, other)) = conflict else { continue };
        for (own, with) in [(epoch, other), (other, epoch)] {
            let with = with.account().map(String::from);
            tally
                .record(Check::SeedPair, Mismatch::SharedRoundDiffers { nonce, with }, || own.at());
        }
    }
    Ok(())
}

/// What all the players of a round see alike.
#[derive(Clone)]
struct Deal {
    /// 0 if the record shows only its own hand.
    boxes: usize,
    /// By value, since notes may give no more.
    house: Vec<u8>,
}

impl Deal {
    fn of(round: &Round) -> Self {
        Self {
            boxes: round.boxes().len(),
            house: round.house().iter().map(|card| card.rank.value()).collect(),
        }
    }

    fn agrees_with(&self, other: &Self) -> bool {
        (self.boxes == other.boxes || self.boxes.min(other.boxes) == 0)
            && self.house.iter().zip(&other.house).all(|(one, other)| one == other)
    }
}
