//! Requests that come again, or come late.

use super::attempt::{Attempt, TrialResult, actions, failed, passed_if, states};
use super::races::pays;
use crate::game::blackjack::Action;
use crate::live::probe::client::TableClient;
use crate::live::probe::log::leads_to;
use crate::live::protocol::{TableAnswer, TableRequest};
use crate::live::state::RoundState;
use crate::text::counted;
use serde_json::Value;
use std::time::Duration;

/// From no wait at all to about the time that a quick table takes to answer.
fn timeout(attempt: Attempt) -> Duration {
    Duration::from_millis([0, 1, 5, 25][attempt.number % 4])
}

pub fn is_unchanged(before: &RoundState, after: &RoundState) -> bool {
    before.is_open == after.is_open && leads_to(before, after) && leads_to(after, before)
}

fn one_round(dealt: &[RoundState]) -> TrialResult {
    match dealt.iter().find(|state| state.id != dealt[0].id) {
        Some(second) => failed(format!(
            "one bet, sent again with its key, dealt rounds {} and {}",
            dealt[0].id, second.id
        )),
        None => passed_if(!dealt.is_empty()),
    }
}

/// A table refuses any bet while a round is open, so only a retry after its end proves anything.
fn settle_and_retry(
    client: &mut TableClient,
    bet: &TableRequest,
    mut dealt: Vec<RoundState>,
) -> TrialResult {
    if let [first, ..] = &dealt[..]
        && dealt.iter().all(|state| state.id == first.id)
    {
        client.finish(first.clone())?;
        dealt.extend(states(&[client.ask(bet)?]));
    }
    one_round(&dealt)
}

pub fn bet_twice_at_once(client: &mut TableClient, attempt: Attempt) -> TrialResult {
    let bet = client.bet()?;
    let dealt = states(&client.at_once(&[bet.clone(), bet.clone()], timeout(attempt))?);
    settle_and_retry(client, &bet, dealt)
}

pub fn bet_again(client: &mut TableClient, _: Attempt) -> TrialResult {
    let bet = client.bet()?;
    let dealt = client.state_after(&bet)?;
    settle_and_retry(client, &bet, vec![dealt])
}

pub fn hit_twice_at_once(
    client: &mut TableClient,
    hand: &RoundState,
    attempt: Attempt,
) -> TrialResult {
    let hit = TableRequest::act(&hand.id, Action::Hit)?;
    client.at_once(&[hit.clone(), hit.clone()], timeout(attempt))?;
    // A client goes on retrying if both were turned away, or both answers came too late.
    client.ask(&hit)?;
    let now = client.now(hand)?;
    match now.players_cards().saturating_sub(hand.players_cards()) {
        drawn @ 2.. => {
            failed(format!("one hit, sent again with its key, drew {}", counted(drawn, "card")))
        }
        drawn => passed_if(drawn == 1 && now.is_open),
    }
}

pub fn act_again(client: &mut TableClient, hand: &RoundState, action: Action) -> TrialResult {
    let request = TableRequest::act(&hand.id, action)?;
    let first = client.state_after(&request)?;
    client.ask(&request)?;
    let now = client.now(hand)?;
    if !is_unchanged(&first, &now) {
        return failed(format!(
            "one {action}, sent again with its key, took the round from {first} to {now}"
        ));
    }
    passed_if(first.is_open || action == Action::Double)
}

pub fn stand_again(client: &mut TableClient, hand: &RoundState, _: Attempt) -> TrialResult {
    let stand = TableRequest::act(&hand.id, Action::Stand)?;
    let settled = client.state_after(&stand)?;
    client.ask(&stand)?;
    client.ask(&TableRequest::act(&hand.id, Action::Stand)?)?;
    passed_if(pays(&settled))
}

pub fn act_on_settled(client: &mut TableClient, hand: &RoundState, _: Attempt) -> TrialResult {
    if client.act(hand, Action::Stand)?.is_open {
        return passed_if(false);
    }
    for request in actions(hand, &[Action::Hit, Action::Double])? {
        client.ask(&request)?;
    }
    match client.current()? {
        Some(open) => {
            failed(format!("after an action on a settled round, round {} is in play", open.id))
        }
        None => passed_if(true),
    }
}

/// Sends an action that names the previous round, or on odd tries no round at all.
pub fn delayed(
    client: &mut TableClient,
    hand: &RoundState,
    action: Action,
    attempt: Attempt,
) -> TrialResult {
    let finished =
        client.log.rounds.iter().rev().map(|dealt| &dealt.state.id).find(|id| **id != hand.id);
    let (named, which) = match (attempt.number % 2, finished) {
        (0, Some(id)) => (id.clone(), format!("the finished round {id}")),
        _ => (Value::Null, "no round".into()),
    };
    let answer: TableAnswer = client.ask(&TableRequest::act(&named, action)?)?;
    let now = client.now(hand)?;
    if !is_unchanged(hand, &now) {
        failed(format!("a {action} that named {which} took round {} from {hand} to {now}", hand.id))
    } else if states(&[answer]).iter().any(|state| state.id == hand.id) {
        failed(format!("a {action} that named {which} was answered with round {}", hand.id))
    } else {
        // A table that refused every action would prove nothing.
        client.act(hand, Action::Stand).and_then(|_| passed_if(true))
    }
}
