//! Other rounds that a player may have meant by the one written down.

use super::{Hint, Slip, SuspectRound};
use crate::core::RecordedCard;
use crate::game::blackjack::Action;
use crate::game::{Amount, Fraction};
use crate::record::{HandRecord, Round};
use crate::verdict::Check;

/// A slip, and the round without it.
type Misreading = (Slip, Round);

/// In a history, the other rounds would reveal a habit of writing amounts wrongly. So only a lone
/// round is suspected of that.
pub fn hint(case: &SuspectRound, failed: Check, is_lone: bool) -> Option<Hint> {
    let misreadings = match failed {
        Check::Payout if is_lone => [doubles(&case.round), amounts(&case.round)].concat(),
        Check::Payout => doubles(&case.round),
        Check::Play => decisions(&case.round),
        Check::Cards => orders(&case.round),
        _ => Vec::new(),
    };
    misreadings.into_iter().find_map(|(slip, round)| {
        let meant = SuspectRound { round, ..case.clone() };
        meant.passes().then(|| Hint::new(slip, meant.retry()))
    })
}

/// The decisions that could have made this hand.
fn plays_of(hand: &HandRecord) -> Vec<Vec<Action>> {
    let hits = vec![Action::Hit; hand.cards().len().saturating_sub(2)];
    let mut plays = vec![hits.clone(), [hits, vec![Action::Stand]].concat()];
    if hand.cards().len() == 3 {
        plays.insert(0, vec![Action::Double]);
    }
    plays
}

fn doubles(round: &Round) -> Vec<Misreading> {
    let mut plays = Vec::new();
    match round.hands() {
        _ if round.actions.is_some() => {}
        [hand] => plays = plays_of(hand),
        [first, second] => {
            for one in plays_of(first) {
                for other in plays_of(second) {
                    plays.push([&[Action::Split], &one[..], &other[..]].concat());
                    plays.push([&[Action::Split], &other[..], &one[..]].concat());
                }
            }
        }
        _ => {}
    }
    plays.retain(|actions| actions.contains(&Action::Double));
    let hands: Vec<_> =
        round.hands().iter().map(|hand| HandRecord { doubled: None, ..hand.clone() }).collect();
    let played =
        |actions| Round { actions: Some(actions), hands: Some(hands.clone()), ..round.clone() };
    plays.into_iter().map(|actions| (Slip::Doubled, played(actions))).collect()
}

fn amounts(round: &Round) -> Vec<Misreading> {
    let (Some(stake), Some(payout), None) = (&round.stake, &round.payout, &round.bets) else {
        return Vec::new();
    };
    let (marked, played) = round.doubles_shown();
    let units = Fraction::from(round.hands().len().max(1) + marked.max(played));
    let mut misreadings = Vec::new();
    let first_bet = Amount::of(stake.meant() / &units);
    if units != Fraction::ONE && !first_bet.is_number {
        misreadings.push((Slip::TotalStake, Round { stake: Some(first_bet), ..round.clone() }));
    }
    // A payout of 0 is not read as a profit of 0, since that would excuse a casino that kept the
    // stake.
    if !payout.value.is_zero() {
        let with_stake = Amount::of(payout.meant() + stake.meant() * units);
        misreadings
            .push((Slip::ProfitAsPayout, Round { payout: Some(with_stake), ..round.clone() }));
    }
    misreadings
}

fn decisions(round: &Round) -> Vec<Misreading> {
    let Some(actions) = &round.actions else { return Vec::new() };
    let with = |actions: Vec<Action>| Round { actions: Some(actions), ..round.clone() };
    let mut misreadings = Vec::new();
    if let Some(fewer) = actions.strip_suffix(&[Action::Stand]) {
        misreadings.push((Slip::NeedlessStand, with(fewer.to_vec())));
    }
    misreadings.push((Slip::MissingStand, with([actions, &[Action::Stand][..]].concat())));
    misreadings
}

fn orders(round: &Round) -> Vec<Misreading> {
    fn swap_first_two(cards: &mut Option<Vec<RecordedCard>>) {
        if let Some([first, second, ..]) = cards.as_deref_mut() {
            std::mem::swap(first, second);
        }
    }
    let changes: [fn(&mut Round); 5] = [
        |round| {
            if let Some([first, ..]) = round.hands.as_deref_mut() {
                swap_first_two(&mut first.cards);
            }
        },
        |round| swap_first_two(&mut round.dealer),
        |round| round.hands.as_deref_mut().unwrap_or_default().reverse(),
        |round| std::mem::swap(&mut round.player, &mut round.banker),
        |round| {
            if let Some([hand]) = round.hands.as_deref_mut() {
                std::mem::swap(&mut hand.cards, &mut round.dealer);
            }
        },
    ];
    let changed = changes.into_iter().map(|change| {
        let mut other = round.clone();
        change(&mut other);
        other
    });
    changed.filter(|other| other != round).map(|other| (Slip::CardOrder, other)).collect()
}
