//! Whether two accounts of a round say the same, so that only the fuller one needs checking.

use crate::core::RecordedCard;
use crate::game::{Amount, Bet, Fraction, fraction};
use crate::record::{Precision, Round, Wager};

pub fn adds_nothing_to(round: &Round, fuller: &Round) -> bool {
    if round.boxes.is_some() || fuller.boxes.is_some() {
        has_fields_of(round, fuller)
    } else if !has_cards_of(round, fuller) {
        false
    } else if round.is_notes() {
        has_money_of(round, fuller)
    } else {
        !fuller.is_notes() && (has_fields_of(round, fuller) || is_unfinished_copy(round, fuller))
    }
}

/// Whether `fuller` has every field of `round`, as a capture has those of the site's own history.
fn has_fields_of(round: &Round, fuller: &Round) -> bool {
    let content = |round: &Round| Round {
        note: None,
        extra: None,
        copies: None,
        noted: None,
        ..round.clone().without_labels()
    };
    let fuller_alone = content(fuller);
    let mut both = fuller_alone.clone();
    both.fill_from(&content(round)).is_empty()
        && both == fuller_alone
        && round.copies().iter().all(|copy| fuller.copies().contains(copy))
}

fn is_unfinished_copy(round: &Round, finished: &Round) -> bool {
    !round.is_settled()
        && round.length() < finished.length()
        && finished.actions().starts_with(round.actions())
        && (round.stake.is_none() || round.stake == finished.stake)
}

/// The dealer's cards may stop early, and so may the player's in a round with no payout.
fn has_cards_of(round: &Round, fuller: &Round) -> bool {
    let starts = |cards: &[RecordedCard], all: &[RecordedCard]| {
        let is_in = |(card, other): (&RecordedCard, &RecordedCard)| {
            card.fits(*other) && (card.suit.is_none() || other.suit.is_some())
        };
        cards.len() <= all.len() && cards.iter().zip(all).all(is_in)
    };
    let of_player = |cards: &[RecordedCard], all: &[RecordedCard]| {
        starts(cards, all) && (cards.len() == all.len() || !round.is_settled())
    };
    let mut hands = round.hands().iter().zip(fuller.hands());
    let [player, fuller_player] =
        [round, fuller].map(|it| it.player.as_deref().unwrap_or_default());
    round.hands().len() == fuller.hands().len()
        && hands.all(|(hand, other)| of_player(hand.cards(), other.cards()))
        && of_player(player, fuller_player)
        && starts(round.house(), fuller.house())
        && starts(round.cards(), fuller.cards())
}

/// Notes may give another of a round's amounts than the other account, and may have rounded it.
fn has_money_of(notes: &Round, fuller: &Round) -> bool {
    let unit = Precision::of(notes).map_or(Fraction::ZERO, |it| it.payout_unit.max(it.stake_unit));
    let agrees = |own: Option<Amount>, others: &[Option<Fraction>]| {
        let Some(own) = own else { return true };
        let is_near = |other: &Fraction| own.matches(other) || (own.meant() - other).abs() < unit;
        others.iter().flatten().any(is_near)
    };
    let meant = |amount: &Option<Amount>| amount.as_ref().map(Amount::meant);
    let (first, total) = bets_of(fuller);
    let net = fuller.net.as_ref().map(|net| net.amount().meant());
    let payout = meant(&fuller.payout).or(fuller.sum_of_payouts());
    let profit = net.clone().or(payout.as_ref().zip(total.as_ref()).map(|(paid, bet)| paid - bet));
    let payout = payout.or(net.zip(total.as_ref()).map(|(net, bet)| net + bet));
    let has_bet = |(name, wager): &(_, Wager)| {
        let other = fuller.bets().find(|(other, _)| other == name).map(|(_, other)| other);
        other.is_some_and(|other| {
            agrees(wager.stake.clone(), &[meant(&other.stake)])
                && agrees(wager.payout.clone(), &[meant(&other.payout), payout.clone()])
        })
    };
    agrees(notes.stake.clone(), &[first, total.clone()])
        && agrees(notes.wagered.clone(), &[total])
        && agrees(notes.payout.clone(), std::slice::from_ref(&payout))
        && agrees(notes.net.as_ref().map(|net| net.amount()), &[profit])
        && notes.bets().all(has_bet)
        && (notes.result.is_none() || notes.result == fuller.result || fuller.is_settled())
}

/// The first bet and the total bet, as far as the round shows them without a replay.
fn bets_of(round: &Round) -> (Option<Fraction>, Option<Fraction>) {
    let insurance = if round.is_insured() { fraction(1, 2_u8) } else { Fraction::ZERO };
    let units = Fraction::from(round.hands().len().max(1) + round.doubles()) + insurance;
    let side_bets = round.bets().filter(|(name, _)| name.known() != Some(Bet::Insurance));
    let on_bets = side_bets.filter_map(|(_, wager)| wager.stake.as_ref());
    let on_bets = on_bets.fold(Fraction::ZERO, |sum, stake| sum + stake.meant());
    match (round.stake.as_ref().map(Amount::meant), round.wagered.as_ref().map(Amount::meant)) {
        (Some(first), None) => (Some(first.clone()), Some(first * units + on_bets)),
        (None, Some(total)) => (Some((&total - on_bets) / units), Some(total)),
        (None, None) => (None, Some(on_bets).filter(|sum| !sum.is_zero())),
        both => both,
    }
}
