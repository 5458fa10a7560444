//! Bets that name a nonce. If such a bet moves the counter, the verification finds the gap.

use super::attempt::{Attempt, TrialResult, failed, internals, refusal, state_in};
use crate::core::Nonce;
use crate::live::probe::client::TableClient;
use crate::live::protocol::Method;
use crate::text::Invalid;
use serde_json::{Value, json};

pub const INVALID: usize = 7;

/// Uses up a few nonces (only one if shoes are long, to save time), and returns the next nonce.
fn with_nonces_behind(client: &mut TableClient) -> Result<Nonce, Invalid> {
    let wanted = client.live.table.first_nonce + if client.live.has_long_shoes() { 1 } else { 5 };
    for _ in 0..200 {
        let played = client.play()?.nonce;
        let Some(next) = client.seeds()?.nonce else {
            invalid!("the table does not show its next nonce")
        };
        if played >= Some(wanted) {
            return Ok(next);
        }
    }
    invalid!("the nonce does not advance")
}

fn bet_naming(client: &mut TableClient, next: Nonce, named: Value) -> TrialResult {
    let answer = client.ask(&client.bet()?.with("extra", json!({"nonce": named})))?;
    if let Some(shown) = internals(&answer) {
        return failed(format!("for the nonce {named}, {shown}"));
    }
    if let Some(dealt) = state_in(&answer) {
        if dealt.nonce.is_none() || (dealt.nonce != Some(next) && dealt.nonce == named.as_u64()) {
            let used = dealt.nonce.map_or("no valid one".into(), |nonce| nonce.to_string());
            return failed(format!(
                "a bet that named the nonce {named} was dealt from {used}, where {next} was next"
            ));
        }
        client.finish(dealt)?;
    }
    client.play()?;
    refusal(answer, Method::Bet)
}

pub fn used(client: &mut TableClient, attempt: Attempt) -> TrialResult {
    let next = with_nonces_behind(client)?;
    let used = [next.saturating_sub(1), client.live.table.first_nonce];
    bet_naming(client, next, json!(used[attempt.number % 2]))
}

pub fn moved(client: &mut TableClient, attempt: Attempt) -> TrialResult {
    let next = with_nonces_behind(client)?;
    let moved =
        [next.saturating_add(10), next.saturating_sub(5).max(client.live.table.first_nonce)];
    bet_naming(client, next, json!(moved[attempt.number % 2]))
}

pub fn invalid(client: &mut TableClient, attempt: Attempt) -> TrialResult {
    let next = with_nonces_behind(client)?;
    let invalid: [Value; INVALID] = [
        json!(-1),
        json!("abc"),
        json!(1.5),
        Value::Null,
        json!([]),
        json!(1e30),
        json!(1_u64 << 53),
    ];
    bet_naming(client, next, invalid[attempt.number].clone())
}
