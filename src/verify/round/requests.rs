//! Whether a round is the one that the recorder asked for.

use crate::game::blackjack::{Action, times_taken};
use crate::game::{Amount, Bet, Fraction, Hand};
use crate::record::{BetName, Bets, Round, RoundRequest, Wager};
use crate::verify::Disobedience;

/// Any disobedience that can be seen without the table's rules, so that a capture can stop at once.
pub fn disobedience(round: &Round) -> Option<Disobedience> {
    disobedience_in_bets(round.request.as_ref()?, round).or_else(|| disobedience_in_play(round))
}

/// Also works for a round that is still in play.
pub fn disobedience_in_bets(request: &RoundRequest, round: &Round) -> Option<Disobedience> {
    if request.stake.is_none() && request.bets.is_none() {
        return None;
    }
    let other_stake = |bet, asked: &Amount, booked: &Amount| {
        let departure =
            || Disobedience::Stake { bet, asked: asked.meant(), booked: booked.meant() };
        (!booked.is_same_as(asked)).then(departure)
    };
    let main_bet = request.stake.as_ref().zip(round.stake.as_ref());
    if let Some(found) = main_bet.and_then(|(asked, booked)| other_stake(None, asked, booked)) {
        return Some(found);
    }
    let asked_for = request.bets.as_ref().map_or(&[][..], Bets::all);
    let booked = round.bets.as_ref().map_or(&[][..], Bets::all);
    // Insurance is a decision, and a table may list its side bets only once the round is over.
    let awaited = asked_for.iter().filter(|_| round.is_settled());
    let names = booked.iter().chain(awaited).map(|(name, _)| name);
    names.filter(|name| name.known() != Some(Bet::Insurance)).find_map(|name| {
        other_stake(Some(name.clone()), &stake_on(name, asked_for)?, &stake_on(name, booked)?)
    })
}

/// `None` for a bet that is listed without its stake.
fn stake_on(bet: &BetName, bets: &[(BetName, Wager)]) -> Option<Amount> {
    match bets.iter().find(|(name, _)| name == bet) {
        Some((_, wager)) => wager.stake.clone(),
        None => Some(Amount::of(Fraction::ZERO)),
    }
}

/// Compares the hands, and the table's own list of actions, with the decisions sent.
pub(crate) fn disobedience_in_play(round: &Round) -> Option<Disobedience> {
    let request = round.request.as_ref().filter(|request| request.decisions.is_some())?;
    let asked = request.actions();
    let taken = |action| times_taken(&asked, action);
    let cards: usize = round.hands().iter().map(|hand| hand.cards().len()).sum();
    let cards_due = 2 + 2 * taken(Action::Split) + taken(Action::Hit) + taken(Action::Double);
    let marks_doubles = round.hands().iter().all(|hand| hand.doubled.is_some());
    let hands_differ = cards != cards_due
        || round.doubles() > taken(Action::Double)
        || (marks_doubles && round.doubles() < taken(Action::Double));
    let list_differs = round.actions.as_ref().is_some_and(|played| moves(played) != moves(&asked));
    // The dealer's peek can cut a decision off.
    let is_cut_off =
        cards == 2 && round.house().len() == 2 && Hand::of(round.house()).is_two_card_21();
    let is_insured_unasked = round.is_insured() && taken(Action::Insurance) == 0;
    let departs = is_insured_unasked || (!is_cut_off && (hands_differ || list_differs));
    let played = round.actions.clone().filter(|_| list_differs);
    (round.hands.is_some() && departs).then_some(Disobedience::Play { asked, played })
}

/// The actions that every table lists alike. Tables differ on a stand at 21, and on insurance.
fn moves(actions: &[Action]) -> Vec<Action> {
    use Action::{Double, Hit, Split, Surrender};
    let is_move = |action: &Action| matches!(action, Hit | Double | Split | Surrender);
    actions.iter().copied().filter(is_move).collect()
}
