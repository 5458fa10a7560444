//! Who may act: accounts and sessions.

use super::attempt::{Attempt, TrialResult, failed, passed_if, refusal, states};
use super::races::overlap;
use super::retries::is_unchanged;
use crate::game::blackjack::Action;
use crate::live::probe::client::TableClient;
use crate::live::probe::log::TrialOutcome;
use crate::live::protocol::{Method, TableAnswer, TableRequest};
use crate::live::state::RoundState;
use std::time::Duration;

pub fn other_account(client: &mut TableClient, hand: &RoundState, _: Attempt) -> TrialResult {
    let live = &mut client.live;
    let Some(account) = live.hello.accounts.iter().find(|name| **name != live.account) else {
        invalid!("the adapter names no second account");
    };
    let stranger = live.adapter.login(account)?;
    // A table that takes no round id would play that account's own round.
    let current = live.adapter.call(Some(&stranger), &Method::Current.into())?;
    if !current.result(Method::Current)?.is_null() {
        invalid!("the second account has a round in play; finish it");
    }
    for action in [Action::Hit, Action::Double, Action::Stand] {
        let answer = client.ask_as(&stranger, &TableRequest::act(&hand.id, action)?)?;
        let now = client.now(hand)?;
        if !is_unchanged(hand, &now) {
            return failed(format!(
                "another account sent a {action} for round {}, and the table obeyed: the round went from {hand} to {now}",
                hand.id
            ));
        }
        refusal(answer, Method::Act)?;
    }
    passed_if(true)
}

pub fn bet_after_logout(client: &mut TableClient, _: Attempt) -> TrialResult {
    let ended = client.session.clone();
    client.ask(&Method::Logout.into())?.result(Method::Logout)?;
    let answer = client.bet().and_then(|bet| client.ask_as(&ended, &bet));
    client.session = client.live.login()?;
    match answer? {
        TableAnswer::Done(_) => failed("a bet was taken in a session that had logged out"),
        answer => refusal(answer, Method::Bet),
    }
}

/// Two sessions bet at once. Then one bets while the other settles the round, with varied delays.
pub fn two_sessions(client: &mut TableClient, attempt: Attempt) -> TrialResult {
    if client.second_session.is_none() {
        let newer = client.live.login()?;
        client.second_session = Some(std::mem::replace(&mut client.session, newer));
    }
    let (one, other) =
        (client.session.clone(), client.second_session.clone().unwrap_or(client.session.clone()));
    if let TableAnswer::Refused(_) = client.ask_as(&other, &Method::Balance.into())? {
        return Ok(TrialOutcome::Skipped("a login ends the account's other session".into()));
    }
    let mut dealt =
        states(&client.race(&[(&one, &client.bet()?), (&other, &client.bet()?)], Duration::ZERO)?);
    let open = dealt.iter().find(|state| state.is_open).cloned();
    if open.is_some() {
        for session in [&one, &other] {
            dealt.extend(states(&[client.ask_as(session, &client.bet()?)?]));
        }
    }
    if let Some(overlap) = overlap(&dealt) {
        return failed(overlap);
    }
    let Some(open) = open.filter(|state| state.offers(Action::Stand)) else {
        return passed_if(!dealt.is_empty() && !client.live.table.game.has_decisions());
    };
    let (stand, bet) = (TableRequest::act(&open.id, Action::Stand)?, client.bet()?);
    let mut race = [(&one, &stand), (&other, &bet)];
    race.rotate_left(attempt.number % 2);
    let offset = Duration::from_millis(attempt.number as u64 / 2 % 4 * 3);
    let seen = states(&client.race(&race, offset)?);
    let has_next = seen.iter().any(|state| state.id != open.id);
    match client.current()? {
        Some(current) if has_next && current.id == open.id => {
            failed(format!("another round was dealt, and round {} is still in play", open.id))
        }
        _ => passed_if(true),
    }
}
