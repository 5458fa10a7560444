//! What a record says about its round besides the cards: totals, results, doubles, insurance.

use super::feed::{Stop, table_order};
use super::{Check, Fault, Replay};
use crate::core::Seen;
use crate::game::{Bet, BlackjackRound, Played};
use crate::record::{HandRecord, Round};
use crate::table::Table;
use std::fmt::Display;

/// Fails if the record gives a value and it is not the true one.
pub fn claim<T: PartialEq + Display>(
    check: Check,
    what: &str,
    recorded: Option<T>,
    actual: T,
) -> Result<(), Box<Fault>> {
    match recorded.filter(|recorded| *recorded != actual) {
        Some(recorded) => {
            let message =
                format!("{what} is recorded as {recorded}, but the replay gives {actual}");
            Err(Fault::fail(check, message).between(actual, recorded))
        }
        None => Ok(()),
    }
}

/// An empty insurance bet beside a real stake is how some records say that it was declined.
pub fn has_insurance_bet(record: &Round) -> bool {
    let is_zero =
        |amount: &Option<crate::game::Amount>| amount.as_ref().map(|amount| amount.value.is_zero());
    record.bet(Bet::Insurance).is_some_and(|bet| {
        is_zero(&bet.stake) != Some(true) || is_zero(&record.stake) == Some(true)
    })
}

/// The round as played, if the record shows enough to play it.
pub fn check<'a>(
    table: &Table,
    record: &Round,
    replay: &'a Replay,
) -> Result<Option<&'a Played>, Box<Fault>> {
    match &replay.end {
        Ok(Some(Played::Blackjack(round))) => check_blackjack(table, record, round, replay)?,
        Ok(None) if record.describes_play() => {
            let message = "what the record says of the play was not checked, since cards alone do not show it; give the actions, or the hands";
            return Err(Fault::incomplete(Check::Play, message));
        }
        Ok(_) => {}
        Err(Stop::Fault(fault) | Stop::Short(fault)) => return Err(fault.clone()),
        Err(Stop::OutOfCards) => unreachable!("a round that runs out of cards is refused first"),
    }
    Ok(replay.end.as_ref().ok().and_then(Option::as_ref))
}

fn check_blackjack(
    table: &Table,
    record: &Round,
    round: &BlackjackRound,
    replay: &Replay,
) -> Result<(), Box<Fault>> {
    let flag = |what, recorded, actual, rule| {
        claim(Check::Play, what, recorded, actual).map_err(|fault| fault.under(rule))
    };
    flag(
        "the offer of insurance",
        record.insurance_offered,
        round.insurance_offered,
        Check::InsuranceOffer,
    )?;
    flag("the taking of insurance", record.insured, round.insured, Check::InsuranceOffer)?;
    if has_insurance_bet(record) && !round.insured {
        let why = if round.insurance_offered {
            "the actions decline it"
        } else {
            "the rules do not offer it here"
        };
        return Err(Fault::fail(
            Check::Play,
            format!("the record has an insurance bet, but {why}"),
        )
        .under(Check::InsuranceOffer));
    }
    flag("\"split\"", record.split, round.is_split(), Check::Splits)?;
    let may_have_doubled = |hand: &HandRecord| {
        hand.cards().len() == 3 && hand.doubled.is_none() && hand.actions.is_none()
    };
    let is_doubled = round.hands().iter().any(|hand| hand.doubled);
    if record.doubled == Some(true)
        && !is_doubled
        && record.actions.is_none()
        && record.hands().iter().any(may_have_doubled)
    {
        let message =
            "the round is marked as doubled, but no split hand is; say which, or give the actions";
        return Err(Fault::incomplete(Check::Play, message).under(Check::Doubles));
    }
    flag("\"doubled\"", record.doubled, is_doubled, Check::Doubles)?;
    for (recorded, hand) in table_order(table, record).zip(round.hands()) {
        flag("the hand's \"doubled\"", recorded.doubled, hand.doubled, Check::Doubles)?;
        claim(Check::Play, "the hand's total", recorded.total, hand.total().into())?;
        let outcome = round.outcome(hand);
        if (hand.is_bust() || !replay.dealer_guessed)
            && recorded.result.is_some_and(|result| !result.fits(outcome))
        {
            claim(
                Check::Play,
                "the hand's result",
                recorded.result.map(|result| result.word()),
                outcome.word(),
            )?;
        }
    }
    if let Some((hole, &dealt)) = record.hole.zip(round.dealer.cards().get(1)) {
        let dealt =
            Seen { suit: Some(dealt.suit()).filter(|_| !replay.suits_guessed), ..dealt.into() };
        claim(Check::Cards, "the hole card", Some(hole).filter(|hole| !hole.fits(dealt)), dealt)?;
    }
    let shown_total = match round.dealer.first().value() {
        _ if record.house().len() != 1 => round.dealer.total(),
        1 => 11,
        value => value,
    };
    claim(Check::Play, "the dealer's total", record.dealer_total, shown_total.into())
}
