//! Plays that a record need not mention, and that only its money shows: a double, insurance, even
//! money and a surrender.
//!
//! A casino that pays short can look the same as one of these. So a play that explains a shortfall
//! is a question for the player, and one that explains a gain is taken as played.

use crate::game::Interpretation;
use crate::game::blackjack::Action;
use crate::record::{Evidence, Reported};
use crate::verify::round::{RoundResult, RoundTerms};
use crate::verify::{Mismatch, Question, Reason};

/// Drops the interpretations that the money rules out. All of `results` fit the cards equally well.
pub fn narrowed_by_money(
    mut results: Vec<RoundResult>,
    evidence: &Evidence,
    terms: RoundTerms,
) -> Vec<RoundResult> {
    if results.len() == 1 {
        return results;
    }
    let Some(least) = results.iter().filter(|it| !it.fails()).map(allowances).min() else {
        // The plainest reading whose play is legal comes first, and gives the finding.
        results.sort_by_key(|it| evidence.round.is_notes() && it.play.fails());
        if evidence.round.is_notes()
            && let Some(at) = nearest_double(&results)
        {
            results.swap(0, at);
        }
        return results;
    };
    let (mut fitting, others): (Vec<_>, Vec<_>) =
        results.into_iter().partition(|it| !it.fails() && allowances(it) == least);
    let is_rival = |it: &&RoundResult| {
        // The casino's own record must say that even money was taken, whoever gained by it.
        let is_casinos = !evidence.round.is_notes() && it.fails();
        (is_short(it) || is_casinos)
            && evidence.claim.keeps_noted_order(it.interpretation, &terms.table.rules)
    };
    let rivals: Vec<&RoundResult> = others.iter().filter(is_rival).collect();
    let without_surrender = rival_of_surrender(&others, evidence);
    let doubts = |it: &RoundResult| doubts(it.interpretation, &rivals, without_surrender);
    if fitting.iter().all(|it| !doubts(it).is_empty()) {
        let mut result = fitting.swap_remove(0);
        for (question, rival) in doubts(&result) {
            if question.subject().and_then(|subject| terms.answers().to(subject)) == Some(false) {
                return vec![rival.clone()];
            }
            result.money.ask(question, &rival.money.owed, terms.answers());
        }
        return vec![result];
    }
    // Another order of splits is another round, which the money cannot rule out.
    let is_other_order = |it: &RoundResult| {
        fitting.iter().all(|fit| fit.interpretation.splits != it.interpretation.splits)
    };
    let unexplained: Vec<_> = others.into_iter().filter(is_other_order).collect();
    fitting.into_iter().chain(unexplained).collect()
}

/// For a payout that no result fits: the index of a result with a double, if its payout is nearer
/// than that of the first result. A win of 39 on a bet of 10 is a double that was paid 1 short, not 19 too much.
fn nearest_double(results: &[RoundResult]) -> Option<usize> {
    let distance = |it: &RoundResult| match it.money.checked.mismatch() {
        Some(Mismatch::Payout { paid, due, .. }) if !it.play.fails() => {
            Some((paid.meant() - due).abs())
        }
        _ => None,
    };
    // A short payout stays short: a double that was lost must not turn it into an overpayment.
    let plainest = results.first().filter(|it| !is_short(it))?;
    let to_beat = distance(plainest)?;
    let own = plainest.interpretation;
    let doubled = results
        .iter()
        .enumerate()
        .filter(|(_, it)| Interpretation { doubles: own.doubles, ..it.interpretation } == own);
    let (least, at) = doubled.filter_map(|(at, it)| Some((distance(it)?, at))).min()?;
    (least < to_beat).then_some(at)
}

/// What must be assumed for this result to hold, the least likely first: a payout that was left out,
/// rounding, and a decision on insurance. The results that assume least are kept.
fn allowances(result: &RoundResult) -> (bool, bool, bool) {
    let is_withheld = result.money.checked == Reason::PayoutWithheld.into();
    (is_withheld, result.money.is_off(), result.interpretation.on_insurance.is_some())
}

/// The round as it stands with no surrender, if a person's notes then show a short payout or a win
/// that is called a loss. A casino that returns half of a bet has stated a surrender.
fn rival_of_surrender<'a>(
    others: &'a [RoundResult],
    evidence: &Evidence,
) -> Option<&'a RoundResult> {
    let round = evidence.round;
    let is_open =
        (round.is_notes() || round.noted.is_some()) && round.result != Some(Reported::Surrender);
    let is_wronged = |it: &RoundResult| is_short(it) || (it.play.fails() && round.result.is_some());
    others.iter().find(|it| is_open && !it.interpretation.surrenders && is_wronged(it))
}

fn is_short(result: &RoundResult) -> bool {
    result.money.is_off() && !result.money.owed.is_zero()
}

/// Each play that this interpretation assumes, with the first rival that does without it.
fn doubts<'a>(
    own: Interpretation,
    rivals: &[&'a RoundResult],
    without_surrender: Option<&'a RoundResult>,
) -> Vec<(Question, &'a RoundResult)> {
    let without = |question: Question, lacks_it: &dyn Fn(Interpretation) -> bool| {
        Some((question, *rivals.iter().find(|rival| lacks_it(rival.interpretation))?))
    };
    let insurance = match own.on_insurance {
        Some(Action::EvenMoney) => Question::EvenMoney,
        _ => Question::Insured,
    };
    let doubts = [
        without(Question::Doubled, &|rival| own.doubles & !rival.doubles != 0),
        without(insurance, &|rival| own.on_insurance.is_some() && rival.on_insurance.is_none()),
        without_surrender.filter(|_| own.surrenders).map(|rival| (Question::Surrendered, rival)),
    ];
    doubts.into_iter().flatten().collect()
}
