//! Who may act: accounts and sessions.

use super::races::overlap;
use super::retries::is_unchanged;
use super::{Attempt, Tried, actions, broken, held_if, refusal, states};
use crate::game::blackjack::Action;
use crate::live::probe::ledger::Outcome;
use crate::live::probe::rig::Rig;
use crate::live::protocol::{Answer, Method, Request};
use crate::live::state::State;
use std::time::Duration;

pub fn other_account(rig: &mut Rig, hand: &State, _: Attempt) -> Tried {
    let live = &mut rig.live;
    let Some(account) = live.hello.accounts.iter().find(|name| **name != live.account) else {
        invalid!("the adapter names no second account");
    };
    let stranger = live.adapter.login(account)?;
    // A table that takes no round id would play that account's own round.
    if !live
        .adapter
        .call(Some(&stranger), &Method::Current.into())?
        .result(Method::Current)?
        .is_null()
    {
        invalid!("the second account has a round in play; finish it");
    }
    for request in actions(hand, &[Action::Hit, Action::Double, Action::Stand])? {
        let answer = rig.ask_as(&stranger, &request)?;
        let now = rig.now(hand)?;
        if !is_unchanged(hand, &now) {
            return broken(format!("another account took round {} from {hand} to {now}", hand.id));
        }
        refusal(answer, Method::Act)?;
    }
    held_if(true)
}

pub fn bet_after_logout(rig: &mut Rig, _: Attempt) -> Tried {
    let ended = rig.session.clone();
    rig.ask(&Method::Logout.into())?.result(Method::Logout)?;
    let answer = rig.bet().and_then(|bet| rig.ask_as(&ended, &bet));
    rig.session = rig.live.login()?;
    match answer? {
        Answer::Done(_) => broken("a bet was taken in a session that had logged out"),
        answer => refusal(answer, Method::Bet),
    }
}

/// Both bet at once. Then one bets while the other settles the round, at varied offsets.
pub fn two_sessions(rig: &mut Rig, attempt: Attempt) -> Tried {
    if rig.second_session.is_none() {
        let newer = rig.live.login()?;
        rig.second_session = Some(std::mem::replace(&mut rig.session, newer));
    }
    let (one, other) =
        (rig.session.clone(), rig.second_session.clone().unwrap_or(rig.session.clone()));
    if let Answer::Refused(_) = rig.ask_as(&other, &Method::Balance.into())? {
        return Ok(Outcome::Skipped("a login ends the account's other session".into()));
    }
    let mut dealt =
        states(&rig.race(&[(&one, &rig.bet()?), (&other, &rig.bet()?)], Duration::ZERO)?);
    let open = dealt.iter().find(|state| state.is_open).cloned();
    if open.is_some() {
        for session in [&one, &other] {
            dealt.extend(states(&[rig.ask_as(session, &rig.bet()?)?]));
        }
    }
    if let Some(overlap) = overlap(&dealt) {
        return broken(overlap);
    }
    let Some(open) = open.filter(|state| state.offers(Action::Stand)) else {
        return held_if(!dealt.is_empty() && !rig.live.table.game.has_decisions());
    };
    let (stand, bet) = (Request::act(&open.id, Action::Stand)?, rig.bet()?);
    let mut race = [(&one, &stand), (&other, &bet)];
    race.rotate_left(attempt.number % 2);
    let offset = Duration::from_millis(attempt.number as u64 / 2 % 4 * 3);
    let seen = states(&rig.race(&race, offset)?);
    let has_next = seen.iter().any(|state| state.id != open.id);
    match rig.current()? {
        Some(current) if has_next && current.id == open.id => {
            broken(format!("another round was dealt, and round {} is still in play", open.id))
        }
        _ => held_if(true),
    }
}
