//! The interpretations of a round on several boxes, and of split hands that may have been boxes.

use super::interpretations::{combine, fitting_results, leave_open};
use super::unmentioned::narrowed_by_money;
use crate::game::{Dealt, Fraction};
use crate::record::{Evidence, Round, Subject};
use crate::verify::round::boxes::{check_together, evidence_of_box};
use crate::verify::round::{BoxResult, RoundResult, RoundTerms};
use crate::verify::{Question, Reason};
use std::sync::Arc;

/// The most ways to play all the boxes that are tried.
const MOST_COMBINATIONS: usize = 1024;

/// A result for each way to combine the interpretations of the boxes, as far as the money allows.
pub fn best_results(
    evidence: &Evidence,
    mut shoe: Result<Dealt, Reason>,
    terms: RoundTerms,
) -> Vec<RoundResult> {
    let rounds: Vec<Arc<Round>> = evidence.round.each_box().map(Arc::new).collect();
    let of_box = |at| evidence_of_box(&rounds, at, evidence.round, terms.table);
    let of_boxes: Vec<Evidence> = (0..rounds.len()).map(of_box).collect();
    // Without all the cards of one box, the places of the others' cards are not known.
    if of_boxes.iter().any(|own| own.claim.lacks_drawn_cards()) {
        shoe = Err(Reason::DrawnCardsNotGiven);
    }
    let (mut combinations, mut is_cut_short) = (vec![Vec::new()], false);
    for ((round, own), is_own) in rounds.iter().zip(&of_boxes).zip(evidence.round.own_boxes()) {
        let mut results = fitting_results(own, shoe.clone(), terms);
        if round.gives_total() || !own.money.is_in_a_total {
            results = narrowed_by_money(results, own, terms);
        }
        is_cut_short |= combinations.len() * results.len() > MOST_COMBINATIONS;
        results.truncate(MOST_COMBINATIONS / combinations.len());
        let with = |(boxes, result): (&Vec<BoxResult>, &RoundResult)| {
            let next = BoxResult { round: round.clone(), is_own, result: result.clone() };
            [&boxes[..], &[next]].concat()
        };
        combinations = results
            .iter()
            .flat_map(|result| combinations.iter().map(move |boxes| (boxes, result)))
            .map(with)
            .collect();
    }
    let check = |boxes| check_together(evidence, &of_boxes, boxes, shoe.clone(), terms);
    let mut results: Vec<RoundResult> = combinations.into_iter().map(check).collect();
    // The dealer's draw rules out a surrender, or a stand, where the two would differ in that.
    if results.iter().any(|result| result.replay.end.is_ok()) {
        results.retain(|result| result.replay.end.is_ok());
    }
    let mut results = narrowed_by_money(results, evidence, terms);
    if is_cut_short && results[0].money.checked.fails() {
        results = vec![leave_open(results.swap_remove(0), Reason::SeveralPlays, false)];
    }
    results
}

/// If a round fails as a split but would be legal with its hands on boxes of their own, that result
/// with a question.
pub fn instead_of_split(
    as_split: &[RoundResult],
    round: &Round,
    shoe: Result<Dealt, Reason>,
    terms: RoundTerms,
) -> Option<RoundResult> {
    let answer = terms.answers().to(Subject::Boxes);
    // Nothing but the seeds can show that a casino's own record means something else than it says.
    let may_ask = (round.is_notes() || shoe.is_ok()) && answer != Some(false);
    if !may_ask || !as_split.iter().all(RoundResult::fails) {
        return None;
    }
    let as_boxes = round.with_hands_as_boxes()?;
    let mut result = combine(best_results(&Evidence::of(&as_boxes, terms.table), shoe, terms));
    let is_legal = |it: &RoundResult| !it.cards.fails() && !it.play.fails();
    if !is_legal(&result) || (as_split.iter().any(is_legal) && result.fails()) {
        return None;
    }
    let has_shared_stake =
        round.stake.is_none() && round.hands().iter().any(|hand| hand.stake.is_none());
    let has_lost_claims = round.bets.is_some()
        || (!round.is_notes()
            && (round.actions.is_some() || round.result.is_some() || round.is_insured()));
    if has_lost_claims || (result.fails() && (has_shared_stake || answer.is_none())) {
        let reason = if answer.is_none() { Question::Boxes.into() } else { Reason::BoxesUnclear };
        result = leave_open(result, reason, false);
        result.money.owed = Fraction::ZERO;
    }
    if answer.is_none() {
        result.play = result.play.and(Reason::EarlierDoubt.into());
    }
    result.money.ask(Question::Boxes, &Fraction::ZERO, terms.answers());
    Some(result)
}
