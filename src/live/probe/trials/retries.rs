//! Requests that come again, or come late.

use super::races::pays;
use super::{Attempt, Tried, actions, broken, held_if, states};
use crate::game::blackjack::Action;
use crate::live::probe::ledger::leads_to;
use crate::live::probe::rig::Rig;
use crate::live::protocol::{Answer, Request};
use crate::live::state::State;
use crate::text::counted;
use serde_json::Value;
use std::time::Duration;

/// From no wait at all to about the time that a quick table takes to answer.
fn timeout(attempt: Attempt) -> Duration {
    Duration::from_millis([0, 1, 5, 25][attempt.number % 4])
}

pub fn is_unchanged(before: &State, after: &State) -> bool {
    before.is_open == after.is_open && leads_to(before, after) && leads_to(after, before)
}

fn one_round(dealt: &[State]) -> Tried {
    match dealt.iter().find(|state| state.id != dealt[0].id) {
        Some(second) => broken(format!(
            "one bet, sent again with its key, dealt rounds {} and {}",
            dealt[0].id, second.id
        )),
        None => held_if(!dealt.is_empty()),
    }
}

/// A table refuses any bet while a round is in play, so the retry that tells comes after its end.
fn settle_and_retry(rig: &mut Rig, bet: &Request, mut dealt: Vec<State>) -> Tried {
    if let [first, ..] = &dealt[..]
        && dealt.iter().all(|state| state.id == first.id)
    {
        rig.finish(first.clone())?;
        dealt.extend(states(&[rig.ask(bet)?]));
    }
    one_round(&dealt)
}

pub fn bet_twice_at_once(rig: &mut Rig, attempt: Attempt) -> Tried {
    let bet = rig.bet()?;
    let dealt = states(&rig.at_once(&[bet.clone(), bet.clone()], timeout(attempt))?);
    settle_and_retry(rig, &bet, dealt)
}

pub fn bet_again(rig: &mut Rig, _: Attempt) -> Tried {
    let bet = rig.bet()?;
    let dealt = rig.state_after(&bet)?;
    settle_and_retry(rig, &bet, vec![dealt])
}

pub fn hit_twice_at_once(rig: &mut Rig, hand: &State, attempt: Attempt) -> Tried {
    let hit = Request::act(&hand.id, Action::Hit)?;
    rig.at_once(&[hit.clone(), hit.clone()], timeout(attempt))?;
    // A client goes on retrying if both were turned away, or both answers came too late.
    rig.ask(&hit)?;
    let now = rig.now(hand)?;
    match now.players_cards().saturating_sub(hand.players_cards()) {
        drawn @ 2.. => {
            broken(format!("one hit, sent again with its key, drew {}", counted(drawn, "card")))
        }
        drawn => held_if(drawn == 1 && now.is_open),
    }
}

pub fn act_again(rig: &mut Rig, hand: &State, action: Action) -> Tried {
    let request = Request::act(&hand.id, action)?;
    let first = rig.state_after(&request)?;
    rig.ask(&request)?;
    let now = rig.now(hand)?;
    if !is_unchanged(&first, &now) {
        return broken(format!(
            "one {action}, sent again with its key, took the round from {first} to {now}"
        ));
    }
    held_if(first.is_open || action == Action::Double)
}

pub fn stand_again(rig: &mut Rig, hand: &State, _: Attempt) -> Tried {
    let stand = Request::act(&hand.id, Action::Stand)?;
    let settled = rig.state_after(&stand)?;
    rig.ask(&stand)?;
    rig.ask(&Request::act(&hand.id, Action::Stand)?)?;
    held_if(pays(&settled))
}

pub fn act_on_settled(rig: &mut Rig, hand: &State, _: Attempt) -> Tried {
    if rig.act(hand, Action::Stand)?.is_open {
        return held_if(false);
    }
    for request in actions(hand, &[Action::Hit, Action::Double])? {
        rig.ask(&request)?;
    }
    match rig.current()? {
        Some(open) => {
            broken(format!("after an action on a settled round, round {} is in play", open.id))
        }
        None => held_if(true),
    }
}

/// Names the round before, and on the next try no round at all.
pub fn delayed(rig: &mut Rig, hand: &State, action: Action, attempt: Attempt) -> Tried {
    let finished =
        rig.ledger.rounds.iter().rev().map(|dealt| &dealt.state.id).find(|id| **id != hand.id);
    let (named, which) = match (attempt.number % 2, finished) {
        (0, Some(id)) => (id.clone(), format!("the finished round {id}")),
        _ => (Value::Null, "no round".into()),
    };
    let answer: Answer = rig.ask(&Request::act(&named, action)?)?;
    let now = rig.now(hand)?;
    if !is_unchanged(hand, &now) {
        broken(format!("a {action} that named {which} took round {} from {hand} to {now}", hand.id))
    } else if states(&[answer]).iter().any(|state| state.id == hand.id) {
        broken(format!("a {action} that named {which} was answered with round {}", hand.id))
    } else {
        // A table that refused every action would prove nothing.
        rig.act(hand, Action::Stand).and_then(|_| held_if(true))
    }
}
