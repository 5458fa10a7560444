//! A round that takes several rows: one for each bet, each hand of a split, or each box.

use super::row::Entry;
use crate::core::RecordedCard;
use crate::game::Amount;
use crate::game::blackjack::{Action, MOST_BOXES};
use crate::record::{Bets, BoxRecord, Flat, HandRecord, Header, Net, Round};
use crate::text::Invalid;

/// Two rounds in a row seldom have the same dealer's cards, if those are at least this unlikely.
const SAME_BY_CHANCE: f64 = 0.001;

#[derive(Clone, Copy, PartialEq)]
pub enum Joint {
    Bet,
    Hand,
}

/// What is known of how a table's rows are told apart.
#[derive(Clone, Copy)]
pub struct Numbering {
    /// False where one nonce deals a whole shoe of rounds.
    pub is_round_per_nonce: bool,
    /// Whether the later row's nonce or dealer is a merged cell that starts above it.
    pub is_merged: bool,
}

/// How `next`, which has the same nonce or none, goes on with the round of `first`, if it does.
pub fn joint(first: &Entry, next: &Entry, numbering: Numbering) -> Option<Joint> {
    let (one, other) = (&first.flat.round, &next.flat.round);
    let counters = first.counter.as_ref().zip(next.counter.as_ref());
    let is_same_nonce =
        one.nonce.is_some() && (other.nonce.is_none() || numbering.is_round_per_nonce);
    if first.flat.header != next.flat.header
        || (next.on_box.is_some() && first.on_box != next.on_box)
    {
        return None;
    }
    let has_same_cards = other.length() == 0 || one.seated().eq(other.seated());
    if has_same_cards && has_other_bets(one, other) {
        return Some(Joint::Bet);
    }
    let is_said =
        is_same_nonce || numbering.is_merged || counters.is_some_and(|(one, other)| one == other);
    let says_split = next.says_split || (first.says_split && one.hands().len() == 1);
    let is_unlikely = other.house().iter().map(|card| card.as_noted().chance()).product::<f64>()
        <= SAME_BY_CHANCE;
    let lacks_bet = one.stake.is_some() && other.stake.is_none() && other.dealer.is_none();
    // A row with suits that is there twice is a repeat.
    let is_repeat = has_same_cards && other.seated().all(|card| card.suit.is_some()) && !says_split;
    let is_one_round = is_said || says_split || is_unlikely || lacks_bet;
    // A nonce that was dealt twice would start with the same cards. These may be two boxes.
    let is_beside = is_same_nonce && first.on_box.is_none() && has_other_opening(one, other);
    (is_beside || (is_one_round && !is_repeat && may_be_split(one, other))).then_some(Joint::Hand)
}

fn has_other_opening(one: &Round, other: &Round) -> bool {
    let [hand] = other.hands() else { return false };
    let is_other = |earlier: &HandRecord| earlier.cards().get(..2) != hand.cards().get(..2);
    one.house().len() > 1
        && one.house() == other.house()
        && !one.hands().is_empty()
        && one.hands().iter().all(is_other)
}

/// Whether `next` is another box of the round that has the boxes `earlier` and `latest`.
pub fn is_next_box(earlier: &[Entry], latest: &Entry, next: &Entry, numbering: Numbering) -> bool {
    let first = earlier.first().unwrap_or(latest);
    let (one, other) = (&first.flat.round, &next.flat.round);
    let is_new_box =
        earlier.iter().chain([latest]).all(|it| it.on_box.is_some() && it.on_box != next.on_box);
    let has_same_dealer = one.house().iter().zip(other.house()).all(|(one, other)| one == other);
    let is_same_round = match (one.nonce, other.nonce) {
        (Some(one), Some(other)) if one != other => false,
        (Some(_), Some(_)) if numbering.is_round_per_nonce => true,
        _ => {
            has_same_dealer
                && first
                    .counter
                    .as_ref()
                    .zip(next.counter.as_ref())
                    .is_none_or(|(one, other)| one == other)
        }
    };
    // Players who share a table have the same seeds and the same dealer.
    let is_same_table = match &next.flat.header.account {
        account if *account == first.flat.header.account => first.flat.header == next.flat.header,
        account => {
            has_same_dealer
                && other.house().len() > 1
                && next.flat.header
                    == Header { account: account.clone(), ..first.flat.header.clone() }
        }
    };
    next.on_box.is_some()
        && other.hands.is_some()
        && one.hands.is_some()
        && is_new_box
        && is_same_round
        && is_same_table
}

/// The round of each account that has a box, from the rows of all its boxes.
pub fn join_boxes(entries: &[Entry]) -> Result<Vec<Flat>, Invalid> {
    if entries.len() > MOST_BOXES {
        invalid!("this round is over the limit of {MOST_BOXES} boxes");
    }
    let mut dealer: Vec<RecordedCard> = Vec::new();
    let mut headers: Vec<&Header> = Vec::new();
    for Entry { flat, .. } in entries {
        let own = flat.round.house();
        if own.iter().zip(&dealer).any(|(one, other)| one != other) {
            invalid!(
                "the boxes of this round have different cards for the dealer; correct them, or the nonce"
            );
        }
        dealer.extend(own.iter().skip(dealer.len()));
        let is_known = flat.header.account.is_none() || headers.contains(&&flat.header);
        if headers.is_empty() || !is_known {
            headers.push(&flat.header);
        }
    }
    let dealer = Some(dealer).filter(|cards| !cards.is_empty());
    let of_account = |(at, header): (usize, &Header)| {
        // A row that names no account goes with the round's first.
        let is_own = |entry: &Entry| {
            entry.flat.header == *header || (at == 0 && entry.flat.header.account.is_none())
        };
        Flat {
            header: header.clone(),
            round: Round { dealer: dealer.clone(), ..round_of_boxes(entries, is_own) },
        }
    };
    Ok(headers.into_iter().enumerate().map(of_account).collect())
}

/// One account's round, with the boxes in the order of their numbers. Those of others have no money.
fn round_of_boxes(entries: &[Entry], is_own: impl Fn(&Entry) -> bool) -> Round {
    let own = || entries.iter().filter(|entry| is_own(entry)).map(|entry| &entry.flat.round);
    let mut round =
        Round { balance: own().rev().find_map(|it| it.balance.clone()), ..Round::default() };
    for row in own() {
        round.fill_from(row);
    }
    round.value = own()
        .try_fold(None, |total, it| Some(sum(total, Some(*it.value.clone()?))))
        .flatten()
        .map(Box::new);
    let mut in_order = Vec::from_iter(entries);
    in_order.sort_by_key(|entry| entry.on_box);
    let as_box = |entry: &Entry| {
        let whole = BoxRecord::from(entry.flat.round.clone());
        if is_own(entry) { whole } else { whole.without_money() }
    };
    let round = round.with_boxes(in_order.into_iter().map(as_box).collect());
    Round { payout: None, net: None, wagered: None, multiplier: None, ..round }
}

fn has_other_bets(one: &Round, other: &Round) -> bool {
    let has_main = |round: &Round| round.stake.is_some() || round.wagered.is_some();
    let has_any = |round: &Round| has_main(round) || round.bets.is_some();
    let shares_bet = other.bets().any(|(name, _)| one.bets().any(|(own, _)| own == name));
    has_any(one) && has_any(other) && !shares_bet && !(has_main(one) && has_main(other))
}

fn may_be_split(one: &Round, other: &Round) -> bool {
    let first_value = |round: &Round| Some(round.hands().first()?.cards().first()?.rank.value());
    let is_of_pair = first_value(one).is_some() && first_value(one) == first_value(other);
    let is_same_card = |(one, other): (&RecordedCard, &RecordedCard)| one == other;
    let is_row_per_hand =
        one.hands().len() == 1 || one.noted.as_ref().is_some_and(|it| it.rows.is_some());
    is_of_pair
        && is_row_per_hand
        && other.hands().len() == 1
        && one.house().iter().zip(other.house()).all(is_same_card)
}

/// `is_blank` is whether the later row has no payout, not even in a cell that it shares with the first.
pub fn join(
    round: &mut Round,
    mut next: Round,
    joint: Joint,
    is_blank: bool,
) -> Result<(), Invalid> {
    if round.payout.is_some() != next.payout.is_some() && round.net.is_some() != next.net.is_some()
    {
        invalid!(
            "one row of this round has a payout, but another has a profit or a loss; use the same kind of amount in both"
        );
    }
    for row in [&mut *round, &mut next] {
        narrow_to_its_stake(row, joint);
    }
    let rows = round.noted.as_ref().and_then(|noted| noted.rows).unwrap_or(1);
    let is_summed = round.gives_total() && next.gives_total();
    let was_blank = !round.gives_total();
    let noted = round.noted.get_or_insert_default();
    let blank_before = noted.blank_rows.unwrap_or(was_blank.into());
    noted.blank_rows = Some(blank_before + u64::from(is_blank)).filter(|&count| count > 0);
    noted.rows = Some(rows + u64::from(is_summed));
    noted.payout_column.take_if(|_| next.net.as_deref().is_some_and(Net::is_loss));
    round.payout = sum(round.payout.take(), next.payout.take());
    round.wagered = sum(round.wagered.take(), next.wagered.take());
    round.net = match (round.net.take(), next.net.take()) {
        (Some(one), Some(other)) => Some(Box::new(one.plus(&other))),
        (one, other) => one.or(other),
    };
    round.bets = Bets::new(round.bets().chain(next.bets()).cloned().collect())?;
    (round.multiplier, next.multiplier) = (None, None);
    round.balance = next.balance.take().or(round.balance.take());
    round.insured = round.insured.max(next.insured);
    if next.house().len() > round.house().len() {
        round.dealer = next.dealer.take();
    }
    if joint == Joint::Hand {
        join_stakes(round, next.stake.take());
        round.hands.get_or_insert_default().extend(next.hands.take().into_iter().flatten());
    }
    if let Some(actions) = next.actions.take() {
        round.actions.get_or_insert_default().extend(actions);
    }
    round.fill_from(&next);
    Ok(())
}

/// What a row says of its round is true only of its own hand or bet.
fn narrow_to_its_stake(row: &mut Round, joint: Joint) {
    let doubled = row.doubled.or(row.actions().contains(&Action::Double).then_some(true));
    match (joint, row.hands.as_deref_mut(), row.bets.as_mut().map(Bets::all_mut)) {
        (Joint::Hand, Some([hand]), _) => {
            (hand.result, hand.doubled) = (row.result.take().or(hand.result), doubled);
            row.doubled = None;
        }
        (Joint::Bet, _, Some([(_, wager)])) if row.stake.is_none() => {
            wager.result = row.result.take().or(wager.result)
        }
        _ => {}
    }
}

/// Hands with different stakes give what was bet on each, a double included.
fn join_stakes(round: &mut Round, next: Option<Amount>) {
    let hands = round.hands().len() as u64;
    if next.is_some() && round.stake != next {
        let so_far = round.stake.take().map(|stake| stake.times(hands));
        round.wagered = sum(so_far.or(round.wagered.take()), next);
        round.noted.get_or_insert_default().stake_column = None;
    } else if next.is_some() {
        *round.noted.get_or_insert_default().stake_rows.get_or_insert(1) += 1;
    }
}

fn sum(one: Option<Amount>, other: Option<Amount>) -> Option<Amount> {
    match (one, other) {
        (Some(one), Some(other)) => Some(one.plus(&other)),
        (one, other) => one.or(other),
    }
}
