//! Requests that are sent at once, each with its own idempotency key.

use super::attempt::{Attempt, TrialResult, actions, failed, passed_if, refusal, state_in, states};
use crate::game::blackjack::{Action, times_taken};
use crate::game::{Hand, decimal};
use crate::live::probe::client::TableClient;
use crate::live::protocol::{Method, TableAnswer};
use crate::live::state::{RoundState, hand_of, payout};
use crate::text::counted;
use std::time::Duration;

const RACERS: usize = 4;

/// Finds rounds that overlap. With no action between the deals, only the last may be open.
pub fn overlap(dealt: &[RoundState]) -> Option<String> {
    let place = |state: &RoundState| Some((state.nonce?, state.valid_round()?.position));
    for one in dealt {
        for other in dealt.iter().filter(|other| other.id != one.id) {
            let (id, other_id) = (&one.id, &other.id);
            if place(one).is_some() && place(one) == place(other) {
                return Some(format!(
                    "rounds {id} and {other_id} were dealt from the same nonce and place"
                ));
            }
            let is_later = place(one).is_some() && place(other) > place(one);
            if one.is_open && (other.is_open || is_later) {
                return Some(format!("round {other_id} was dealt while round {id} was in play"));
            }
        }
    }
    None
}

pub fn bets(client: &mut TableClient, _: Attempt) -> TrialResult {
    let bets = (0..RACERS).map(|_| client.bet()).collect::<Result<Vec<_>, _>>()?;
    let dealt = states(&client.at_once(&bets, Duration::ZERO)?);
    overlap(&dealt).map_or_else(|| passed_if(!dealt.is_empty()), failed)
}

pub fn second_bet(client: &mut TableClient, hand: &RoundState, _: Attempt) -> TrialResult {
    let answer = client.ask(&client.bet()?)?;
    match state_in(&answer).filter(|second| second.id != hand.id) {
        Some(second) => {
            failed(format!("round {} was dealt while round {} was in play", second.id, hand.id))
        }
        None => refusal(answer, Method::Bet),
    }
}

fn not_refused(answers: &[TableAnswer]) -> usize {
    answers.iter().filter(|answer| !matches!(answer, TableAnswer::Refused(_))).count()
}

/// Each hit is a separate request and no retry, so the table may accept any number of them.
pub fn hits(client: &mut TableClient, hand: &RoundState, _: Attempt) -> TrialResult {
    let answers = client.at_once(&actions(hand, &[Action::Hit; RACERS])?, Duration::ZERO)?;
    let drawn = client.now(hand)?.players_cards().saturating_sub(hand.players_cards());
    // A split hand draws its second card when its turn comes.
    let unasked = hand.hands().iter().filter(|hand| hand.cards().len() == 1).count();
    let taken = not_refused(&answers);
    if drawn > taken + unasked {
        let (hits, cards) = (counted(taken, "accepted hit"), counted(drawn, "card"));
        return failed(format!("{hits} drew {cards}"));
    }
    passed_if(drawn > 0)
}

pub fn hits_after_split(
    client: &mut TableClient,
    hand: &RoundState,
    attempt: Attempt,
) -> TrialResult {
    let split = client.act(hand, Action::Split)?;
    if split.offers(Action::Hit) { hits(client, &split, attempt) } else { passed_if(false) }
}

/// Whether the round paid anything. A repeated payout shows only on such a round.
pub fn pays(state: &RoundState) -> bool {
    !state.is_open && state.valid_round().and_then(payout).is_some_and(|paid| !paid.is_zero())
}

pub fn stands(client: &mut TableClient, hand: &RoundState, _: Attempt) -> TrialResult {
    let answers = client.at_once(&actions(hand, &[Action::Stand; RACERS])?, Duration::ZERO)?;
    passed_if(states(&answers).iter().any(pays))
}

pub fn stand_and_double(
    client: &mut TableClient,
    hand: &RoundState,
    attempt: Attempt,
) -> TrialResult {
    let mut both = actions(hand, &[Action::Stand, Action::Double])?;
    both.rotate_left(attempt.number % 2);
    passed_if(!states(&client.at_once(&both, Duration::ZERO)?).is_empty())
}

/// A stake that is taken twice shows in the wallet, and a split too many when the round is verified.
pub fn same_action(client: &mut TableClient, hand: &RoundState, action: Action) -> TrialResult {
    let answers = client.at_once(&actions(hand, &[action; RACERS])?, Duration::ZERO)?;
    let now = client.now(hand)?;
    let listed = now.valid_round().and_then(|round| round.actions.as_deref());
    match times_taken(listed.unwrap_or_default(), Action::Double) {
        doubles @ 2.. => failed(format!("round {} has {doubles} doubles on one hand", hand.id)),
        _ => passed_if(
            answers.iter().any(TableAnswer::is_done) && now.players_cards() > hand.players_cards(),
        ),
    }
}

pub fn bust_and_stand(
    client: &mut TableClient,
    hand: &RoundState,
    attempt: Attempt,
) -> TrialResult {
    let is_hit_first = attempt.number.is_multiple_of(2);
    let mut both = actions(hand, &[Action::Hit, Action::Stand])?;
    both.rotate_left(usize::from(!is_hit_first));
    // At a table where the stand keeps winning the race, the hit gets a growing head start.
    let start_ms = if is_hit_first { attempt.misses.saturating_sub(8).pow(2) / 4 } else { 0 };
    let seen = states(&client.at_once(&both, Duration::from_millis(start_ms as u64))?);
    let is_bust = |state: &RoundState| {
        state.hands().first().and_then(hand_of).as_ref().is_some_and(Hand::is_bust)
    };
    let has_bust = seen.iter().any(is_bust);
    match seen.iter().find(|state| pays(state)).and_then(|paid| payout(paid.valid_round()?)) {
        Some(paid) if has_bust => {
            failed(format!("round {} bust, and was paid {}", hand.id, decimal(&paid)))
        }
        _ => passed_if(has_bust || (!is_hit_first && !seen.is_empty())),
    }
}
