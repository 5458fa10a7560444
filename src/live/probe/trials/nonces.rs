//! Bets that name a nonce. A counter that one has moved shows when the rounds are verified.

use super::{Attempt, Tried, broken, internals, refusal, states};
use crate::core::Nonce;
use crate::live::probe::rig::Rig;
use crate::live::protocol::Method;
use crate::text::Invalid;
use serde_json::{Value, json};

pub const INVALID: usize = 7;

/// Plays until a few nonces lie behind, and gives the next. Long shoes take too long for more than one.
fn with_nonces_behind(rig: &mut Rig) -> Result<Nonce, Invalid> {
    let wanted = rig.live.table.first_nonce + if rig.live.has_long_shoes() { 1 } else { 5 };
    for _ in 0..200 {
        let played = rig.play()?.nonce;
        let Some(next) = rig.seeds()?.nonce else {
            invalid!("the table does not show its next nonce")
        };
        if played >= Some(wanted) {
            return Ok(next);
        }
    }
    invalid!("the nonce does not advance")
}

fn bet_naming(rig: &mut Rig, next: Nonce, named: Value) -> Tried {
    let answer = rig.ask(&rig.bet()?.with("extra", json!({"nonce": named})))?;
    if let Some(shown) = internals(&answer) {
        return broken(format!("for the nonce {named}, {shown}"));
    }
    if let Some(dealt) = states(std::slice::from_ref(&answer)).pop() {
        if dealt.nonce.is_none() || (dealt.nonce != Some(next) && dealt.nonce == named.as_u64()) {
            let used = dealt.nonce.map_or("no valid one".into(), |nonce| nonce.to_string());
            return broken(format!(
                "a bet that named the nonce {named} was dealt from {used}, where {next} was next"
            ));
        }
        rig.finish(dealt)?;
    }
    rig.play()?;
    refusal(answer, Method::Bet)
}

pub fn used(rig: &mut Rig, attempt: Attempt) -> Tried {
    let next = with_nonces_behind(rig)?;
    let used = [next.saturating_sub(1), rig.live.table.first_nonce];
    bet_naming(rig, next, json!(used[attempt.number % 2]))
}

pub fn moved(rig: &mut Rig, attempt: Attempt) -> Tried {
    let next = with_nonces_behind(rig)?;
    let moved = [next.saturating_add(10), next.saturating_sub(5).max(rig.live.table.first_nonce)];
    bet_naming(rig, next, json!(moved[attempt.number % 2]))
}

pub fn invalid(rig: &mut Rig, attempt: Attempt) -> Tried {
    let next = with_nonces_behind(rig)?;
    let invalid: [Value; INVALID] = [
        json!(-1),
        json!("abc"),
        json!(1.5),
        Value::Null,
        json!([]),
        json!(1e30),
        json!(1_u64 << 53),
    ];
    bet_naming(rig, next, invalid[attempt.number].clone())
}
