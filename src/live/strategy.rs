//! Basic strategy on what a table shows and offers.

use super::state::{RoundState, hand_of};
use crate::core::RecordedCard;
use crate::game::blackjack::{Action, Actions, times_taken};
use crate::game::{Chart, Composition, Hand, SplitFirst};
use crate::record::HandRecord;
use crate::settings::Table;
use crate::text::Invalid;

/// No round takes so many decisions, so a table that asks for more will never end it.
pub const MOST_DECISIONS: usize = 100;

/// A state does not say which split hand is in play, so it follows from the stands so far.
fn hand_in_play(state: &RoundState, asked: &[Action], table: &Table) -> Option<Hand<RecordedCard>> {
    let mut hands: Vec<&HandRecord> = state.hands().iter().collect();
    if (table.split_listed_first == SplitFirst::Second)
        != (table.rules.split_plays_first == SplitFirst::Second)
    {
        hands.reverse();
    }
    let recorded = state.valid_round().and_then(|round| round.actions.as_deref());
    let stands = times_taken(recorded.unwrap_or(asked), Action::Stand);
    let waits = |hand: &Hand<RecordedCard>| {
        hand.total() < 21 || (hand.is_two_card_21() && table.rules.split_21_plays)
    };
    let undoubled = hands.into_iter().filter(|hand| hand.doubled != Some(true));
    undoubled.filter_map(hand_of).filter(waits).nth(stands)
}

/// Chooses one of `offers`, a subset of the state's, and never insures. `asked` lists the round's
/// decisions so far.
pub fn basic(
    state: &RoundState,
    offers: &[Action],
    asked: &[Action],
    chart: &Chart,
    table: &Table,
) -> Result<Action, Invalid> {
    let legal = Actions::of(offers.iter().copied());
    let mut choice = Action::Stand;
    if legal.contains(Action::NoInsurance) {
        choice = Action::NoInsurance;
    } else if let (Some(hand), Some(up)) =
        (hand_in_play(state, asked, table), state.house().first())
    {
        let pair = hand.pair_value().filter(|_| legal.contains(Action::Split));
        let cell =
            chart.cell(hand.total(), hand.is_soft(), pair, up.rank.value(), Composition::default);
        choice = cell.choose(legal);
    }
    match offers.first() {
        _ if legal.contains(choice) => Ok(choice),
        Some(&first) => Ok(first),
        None => invalid!("round {} is open, but the table offers no action", state.id),
    }
}
