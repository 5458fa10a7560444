//! The cost of each decision, against trying every card of a tiny shoe through the engine.

use crate::game::engine::rules;
use bjverify::analysis::{Situation, ValueCounts, worths};
use bjverify::core::{Card, RecordedCard};
use bjverify::game::blackjack::{Action, Actions, Turn};
use bjverify::game::*;

const SHOE: [u16; 10] = [3, 0, 0, 3, 0, 3, 0, 4, 0, 9];

/// Cards by value. The hole card is not seen, so the engine draws it last.
struct Values<'a>(std::slice::Iter<'a, u8>);

impl CardSource for Values<'_> {
    type Card = RecordedCard;
    type Error = OutOfCards;

    fn draw(&mut self, _: Seat, _: usize) -> Result<RecordedCard, OutOfCards> {
        self.0.next().map(|&value| Card::of_value(value).into()).ok_or(OutOfCards)
    }

    fn draw_hole(&mut self) -> Result<Option<RecordedCard>, OutOfCards> {
        Ok(None)
    }
}

fn play(
    rules: &Rules,
    cards: &[u8],
    actions: &[Action],
) -> Result<BlackjackRound<RecordedCard>, OutOfCards> {
    let (mut round, source) = (BlackjackRound::EMPTY, &mut Values(cards.iter()));
    round.deal(rules, source)?;
    actions.iter().try_for_each(|&action| round.apply(action, rules, source))?;
    Ok(round)
}

fn chance(value: u8, gone: &[u8]) -> f64 {
    let out = gone.iter().filter(|&&card| card == value).count() as f64;
    (f64::from(SHOE[usize::from(value - 1)]) - out)
        / (f64::from(SHOE.iter().sum::<u16>()) - gone.len() as f64)
}

/// The chance of a natural that the peek would have shown. The up-card is the second card.
fn peeked(rules: &Rules, cards: &[u8]) -> f64 {
    if rules.peeks() && matches!(cards[1], 1 | 10) { chance(11 - cards[1], cards) } else { 0.0 }
}

/// The mean result under the best play from here, with rounds that the peek ends counted as 0.
fn best(rules: &Rules, cards: &[u8], actions: &[Action]) -> f64 {
    let Ok(round) = play(rules, cards, actions) else {
        let possible = (1..=10).filter(|&value| chance(value, cards) > 0.0);
        return possible
            .map(|value| chance(value, cards) * best(rules, &[cards, &[value]].concat(), actions))
            .sum();
    };
    if round.turn != Turn::Over {
        let after = |action| best(rules, cards, &[actions, &[action]].concat());
        return round.legal(rules).iter().map(after).fold(f64::MIN, f64::max);
    }
    let pays = Paytable::standard(Game::Blackjack);
    let net = |hand: &Hand<RecordedCard>| {
        (to_f64(&pays.hand(round.outcome(hand, rules))) - 1.0)
            * if hand.doubled { 2.0 } else { 1.0 }
    };
    let net: f64 = round.hands().iter().map(net).sum();
    match round.dealer.size() {
        1 => net * (1.0 - peeked(rules, cards)),
        _ if round.dealer_natural() && rules.peeks() => 0.0,
        _ => net,
    }
}

#[track_caller]
fn agree(changes: &str, cards: &[u8], before: &[Action]) {
    let rules = rules(&format!("insurance=none {changes}"));
    let round = play(&rules, cards, before).unwrap();
    let situation = Situation::of(&round, &rules);
    let pays = Paytable::standard(Game::Blackjack);
    let priced = worths(&[situation], &ValueCounts::holding(SHOE), &rules, &pays)[0];
    for action in round.legal(&rules).iter() {
        let lost = best(&rules, cards, before) - best(&rules, cards, &[before, &[action]].concat());
        let (expected, found) =
            (lost / (1.0 - peeked(&rules, cards)), priced.judge(Actions::of([action])).cost);
        assert!(
            (expected - found).abs() < 1e-12,
            "{changes}, {cards:?}, {action}: {found} against {expected}"
        );
    }
}

const TABLES: [&str; 5] = [
    "",
    "dealer_hits_soft_17=true surrender=late",
    "peek=false surrender=late double_after_split=false",
    "deal=no_hole ties=lose",
    "charlie=5 peek=false surrender=early",
];

#[test]
fn every_action_on_an_unsplit_hand_costs_what_it_loses() {
    for changes in TABLES.map(|changes| format!("max_hands=1 {changes}")) {
        for up in [1, 6, 10] {
            for (first, second) in [(10, 6), (1, 6), (4, 6), (8, 8), (1, 1)] {
                agree(&changes, &[first, up, second], &[]);
            }
            agree(&changes, &[4, up, 8, 4], &[Action::Hit]);
        }
    }
}

#[test]
fn the_last_split_hand_is_priced_with_the_cards_of_the_first_out_of_the_shoe() {
    use Action::*;
    for changes in TABLES.map(|changes| format!("max_hands=2 {changes}")) {
        for up in [1, 6, 10] {
            agree(&changes, &[8, up, 8, 10, 4], &[Split, Stand]);
            agree(&changes, &[8, up, 8, 4, 6, 8], &[Split, Hit, Stand]);
            agree(&changes, &[4, up, 4, 10, 10, 6], &[Split, Hit]);
        }
    }
}

#[test]
fn a_split_of_aces_is_priced_with_the_room_that_it_leaves_to_split_again() {
    // Split aces have no other decision, so the solver's way of playing them is the best one.
    agree("max_hands=2", &[1, 6, 1], &[]);
    agree("max_hands=3 resplit_aces=true", &[1, 6, 1], &[]);
    agree("max_hands=3 resplit_aces=true", &[1, 6, 1, 1], &[Action::Split]);
    agree("max_hands=4 resplit_aces=true", &[1, 10, 1, 1], &[Action::Split]);
}
