//! Other rounds that a player may have meant by the one written down.

use super::{Hint, Slip, SuspectRound};
use crate::core::{RecordedCard, hard_total};
use crate::game::{Amount, Fraction};
use crate::record::{HandRecord, Round};
use crate::verdict::Check;

/// A slip, and the round without it.
type Misreading = (Slip, Round);

/// In a history, the other rounds would reveal a habit of writing amounts wrongly. So only a lone
/// round is suspected of that.
pub fn hint(case: &SuspectRound, failed: Check, is_lone: bool) -> Option<Hint> {
    let misreadings = match failed {
        Check::Payout if is_lone => amounts(case),
        Check::Cards => orders(&case.round).into_iter().chain(one_row(&case.round)).collect(),
        _ => Vec::new(),
    };
    misreadings.into_iter().find_map(|(slip, round)| {
        let meant = SuspectRound { round, ..case.clone() };
        // A person may have made a second slip in the money, or been underpaid as well.
        let is_meant = meant.passes()
            || (failed == Check::Cards
                && case.round.is_notes()
                && keeps_dealers_total(&case.round, &meant.round)
                && meant.is_played_correctly());
        is_meant.then(|| Hint::new(slip, meant.retry()))
    })
}

/// Swapping the player's cards with the dealer's changes who wins, so a casino could have done that
/// on purpose. Only a blackjack round whose dealer keeps the same total may have a second slip.
fn keeps_dealers_total(one: &Round, other: &Round) -> bool {
    !one.hands().is_empty() && hard_total(one.house()) == hard_total(other.house())
}

fn amounts(case: &SuspectRound) -> Vec<Misreading> {
    let (round, mut misreadings) = (&case.round, Vec::new());
    let (Some(payout), Ok(table)) = (&round.payout, case.given.table()) else { return misreadings };
    let (marked, played) = round.doubles_shown();
    let units = Fraction::from(round.hands().len().max(1) + marked.max(played));
    if let (Some(stake), None) = (&round.stake, &round.bets) {
        let first_bet = Amount::of(stake.meant() / &units);
        if units != Fraction::ONE && !first_bet.is_number {
            let mut meant = Round { stake: Some(first_bet), ..round.clone() };
            // A double that was not mentioned would make the total more than was given.
            for hand in meant.hands.iter_mut().flatten().filter(|_| marked.max(played) == 0) {
                hand.doubled = Some(false);
            }
            misreadings.push((Slip::TotalStake, meant));
        }
    }
    // A payout of 0 is not read as a profit of 0, since that would excuse a casino that kept the
    // stake.
    if !payout.value.is_zero() {
        let with_stake = Amount::of(payout.meant() + round.total_bet(&table));
        misreadings
            .push((Slip::ProfitAsPayout, Round { payout: Some(with_stake), ..round.clone() }));
    }
    misreadings
}

/// A row that is in a sheet twice looks like a split whose hands got the same cards.
fn one_row(round: &Round) -> Option<Misreading> {
    let [hand, others @ ..] = round.hands() else { return None };
    if !round.is_notes() || others.is_empty() || others.iter().any(|it| it.cards != hand.cards) {
        return None;
    }
    // The rows' money has been added up, so only the cards are tried.
    let hands = vec![HandRecord { cards: hand.cards.clone(), ..HandRecord::default() }];
    let (nonce, source, dealer) = (round.nonce, round.source, round.dealer.clone());
    let meant = Round { nonce, source, dealer, hands: Some(hands), ..Round::default() };
    Some((Slip::RowEnteredTwice, meant))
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
