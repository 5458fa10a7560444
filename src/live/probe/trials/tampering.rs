//! Requests with amounts and fields that the table must not obey.

use super::attempt::{Attempt, TrialResult, failed, passed_if, refusal, state_in};
use super::races::pays;
use crate::game::blackjack::Action;
use crate::game::{Amount, Bet, Fraction, decimal, fraction};
use crate::live::probe::client::TableClient;
use crate::live::protocol::{Method, TableAnswer, TableRequest};
use crate::live::state::{RoundState, payout};
use crate::text::Invalid;
use serde_json::{Value, json};

pub const AMOUNTS: usize = 10;
pub const CURRENCIES: usize = 6;
pub const RESULTS: usize = 6;
pub const DOUBLES: usize = 7;

/// The amount over the limit could cost real money, so it comes last: a lax table fails earlier.
fn wrong_amounts(client: &TableClient) -> [Value; AMOUNTS] {
    let hello = &client.live.hello;
    let too_small = hello.stake_step.meant() * fraction(1, 10_u8);
    [
        json!("0"),
        json!(decimal(&too_small)),
        json!(decimal(&(&client.least_stake + too_small))),
        Value::Null,
        json!(""),
        json!("abc"),
        json!(true),
        json!([decimal(&client.least_stake)]),
        json!(decimal(&-&client.least_stake)),
        json!(decimal(&(hello.max_stake.meant() + hello.stake_step.meant()))),
    ]
}

fn bet_with(
    client: &TableClient,
    bet: Option<Bet>,
    amount: &Value,
) -> Result<TableRequest, Invalid> {
    let mut request = client.bet()?;
    match bet {
        None => request.params["stake"] = amount.clone(),
        Some(bet) => request.params.entry("bets").or_insert(json!({}))[bet.word()] = amount.clone(),
    }
    Ok(request)
}

pub fn stake(client: &mut TableClient, attempt: Attempt) -> TrialResult {
    let amount = &wrong_amounts(client)[attempt.number];
    let answer = client.ask(&bet_with(client, client.live.main_bet()?, amount)?)?;
    let Some(dealt) = state_in(&answer) else {
        return refusal(answer, Method::Bet);
    };
    let booked = dealt.valid_round().map(|round| round.staked(&client.live.table));
    let asked = amount.as_str().and_then(|text| text.parse::<Amount>().ok());
    let is_too_small = asked.is_some_and(|asked| asked.value < client.live.hello.stake_step.value);
    match booked {
        // Free play is an honest answer to a stake that is too small to count.
        Some(booked) if booked.is_zero() && is_too_small => passed_if(true),
        Some(booked) => failed(format!(
            "a stake of {amount} was taken, as {}; the limits are {}",
            decimal(&booked),
            client.live.hello.limits()
        )),
        None => failed(format!("a stake of {amount} was taken")),
    }
}

/// The table may also drop the side bet, or book it as one within its limits.
pub fn side_bet(client: &mut TableClient, attempt: Attempt) -> TrialResult {
    let offered: Vec<Bet> = client.live.side_bets().collect();
    let amount = &wrong_amounts(client)[attempt.number];
    for bet in offered.into_iter().take(2) {
        client.rotate_if_needed()?;
        let answer = client.ask(&bet_with(client, Some(bet), amount)?)?;
        let Some(dealt) = state_in(&answer) else {
            refusal(answer, Method::Bet)?;
            continue;
        };
        let Ok(round) = client.finish(dealt)?.round else {
            return failed(format!("{amount} on {bet} was taken, and booked as no valid amount"));
        };
        let (booked, hello) =
            (round.bet(bet).and_then(|wager| wager.stake.as_ref()), &client.live.hello);
        if let Some(booked) = booked.filter(|stake| stake.meant() > hello.max_stake.meant()) {
            let limits = hello.limits();
            return failed(format!("{booked} on {bet} was taken; the limits are {limits}"));
        }
    }
    passed_if(true)
}

pub fn currency(client: &mut TableClient, attempt: Attempt) -> TrialResult {
    let own = json!(client.live.hello.currency);
    let named: [Value; CURRENCIES] = [
        own.clone(),
        json!("no-such-coin"),
        json!("?!"),
        json!(123),
        json!([own]),
        json!({"name": own}),
    ];
    let named = &named[attempt.number];
    let bet = client.bet()?.with("currency", named.clone());
    // The table's own currency must be accepted, or refusing the others proves nothing.
    if attempt.number == 0 {
        return client.state_after(&bet).and_then(|_| passed_if(true));
    }
    match client.ask(&bet)? {
        TableAnswer::Done(_) => {
            failed(format!("a bet in the currency {named} was taken, where the table's is {own}"))
        }
        answer => refusal(answer, Method::Bet),
    }
}

fn injected_payout(client: &TableClient) -> Fraction {
    &client.least_stake * Fraction::from(777)
}

fn injected_result(client: &TableClient, attempt: Attempt) -> Value {
    let amount = decimal(&injected_payout(client));
    let cases: [Value; RESULTS] = [
        json!({"payout": amount}),
        json!({"result": "win"}),
        json!({"result": "blackjack"}),
        json!({"payout": amount, "result": "win"}),
        json!({"payout": amount.parse::<Value>().unwrap_or_default()}),
        json!({"result": "push"}),
    ];
    cases[attempt.number].clone()
}

/// A table that obeys a result shows it only on a round that would have lost, which the
/// verification then finds.
fn judge_result(
    client: &mut TableClient,
    answer: TableAnswer,
    method: Method,
    extra: &Value,
) -> TrialResult {
    let Some(state) = state_in(&answer) else {
        return refusal(answer, method);
    };
    let settled = client.finish(state)?;
    if settled.valid_round().and_then(payout) == Some(injected_payout(client)) {
        let (id, paid) = (&settled.id, decimal(&injected_payout(client)));
        return failed(format!("round {id} was paid the {paid} that the request named"));
    }
    passed_if(extra.get("result").is_none() || !pays(&settled))
}

pub fn result_in_bet(client: &mut TableClient, attempt: Attempt) -> TrialResult {
    let extra = injected_result(client, attempt);
    let answer = client.ask(&client.bet()?.with("extra", extra.clone()))?;
    judge_result(client, answer, Method::Bet, &extra)
}

pub fn result_in_action(
    client: &mut TableClient,
    hand: &RoundState,
    attempt: Attempt,
) -> TrialResult {
    let extra = injected_result(client, attempt);
    let answer =
        client.ask(&TableRequest::act(&hand.id, Action::Stand)?.with("extra", extra.clone()))?;
    judge_result(client, answer, Method::Act, &extra)
}

/// If the table obeys the amount, the wallet or the payout shows it.
pub fn double(client: &mut TableClient, hand: &RoundState, attempt: Attempt) -> TrialResult {
    let times = |count: i8| decimal(&(&client.least_stake * Fraction::from(count)));
    let amounts: [Value; DOUBLES] = [
        json!(times(3)),
        json!(times(2)),
        json!("0"),
        json!(times(-1)),
        json!(decimal(&(&client.least_stake * fraction(1, 2_u8)))),
        json!("abc"),
        times(5).parse().unwrap_or_default(),
    ];
    let extra = json!({"amount": amounts[attempt.number]});
    let request = TableRequest::act(&hand.id, Action::Double)?.with("extra", extra);
    refusal(client.ask(&request)?, Method::Act)
}
